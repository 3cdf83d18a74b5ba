//! Our own format for a whole tree of either game. Its nodes are a flat list, so that no reader has
//! to recurse.

use super::reading::{self, Problem, Reading};
use super::replay::judged;
use super::sgf;
use crate::game::{GameKind, Side};
use crate::notation::expected;
use crate::record::tree::Board;
use crate::record::{NodeId, Ply, Property, Tree};
use crate::storage::json;
use crate::{connect4, gomoku};
use serde::{Deserialize, Serialize};
use std::error::Error;

/// Raised when a field changes its meaning, or a kind of property is added.
const VERSION: u32 = 1;
const PASS: &str = "pass";

#[derive(Serialize, Deserialize)]
struct StoredTree {
    version: u32,
    game: GameKind,
    rule: String,
    size: String,
    #[serde(default)]
    players: [String; 2],
    result: Option<String>,
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    detail: String,
    /// The root comes first, and a parent before its children.
    tree: Vec<StoredNode>,
}

#[derive(Serialize, Deserialize)]
struct StoredNode {
    /// The parent's index, unless that is the node before this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Side>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    played: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    properties: Vec<Property<String>>,
}

pub(super) fn write<G: Board>(tree: &Tree<G>) -> String {
    let mut indices = vec![0; tree.len()];
    let stored = |(index, id): (usize, NodeId)| {
        indices[id.index()] = index;
        let node = tree.node(id);
        let name = |ply: Ply<G::Move>| ply.played.map_or(PASS.into(), |at| at.to_string());
        let properties = node.properties.iter().map(|it| it.clone().map(|at| at.to_string()));
        StoredNode {
            parent: tree.parent(id).map(|it| indices[it.index()]).filter(|&it| it + 1 != index),
            side: node.ply.map(|ply| ply.side),
            played: node.ply.map(name),
            properties: properties.collect(),
        }
    };
    let ((width, height), rule) = (tree.board().sides(), tree.board().gomoku_rule());
    let ending = tree.ending.as_ref();
    json::line(&StoredTree {
        version: VERSION,
        game: if rule.is_some() { GameKind::Gomoku } else { GameKind::Connect4 },
        rule: rule.map_or("standard".into(), |rule| rule.to_string()),
        size: format!("{width}x{height}"),
        players: tree.players.clone(),
        result: ending.map(|ending| ending.outcome.word().into()),
        reason: ending.map(|ending| ending.reason.to_string()),
        detail: ending.map(|ending| ending.detail.clone()).unwrap_or_default(),
        tree: tree.nodes().enumerate().map(stored).collect(),
    })
}

/// Each tree in a text, however it is spread over lines. They end after an error of syntax.
pub(super) fn read(text: String) -> impl Iterator<Item = Reading> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let mut place = Some((0, 1));
    std::iter::from_fn(move || {
        let (offset, line) = place.take()?;
        let rest = text[offset..].trim_start();
        let line = line + text[offset..text.len() - rest.len()].matches('\n').count();
        let mut objects = serde_json::Deserializer::from_str(rest).into_iter();
        // The version is checked first, since a newer one may have any shape.
        let version = match objects.next()? {
            Ok(Versioned { version }) => version,
            Err(cause) => {
                return Some(Err(Problem::at(line, format!("not a tree of ours: {cause}"))));
            }
        };
        let object = &rest[..objects.byte_offset()];
        place = Some((text.len() - rest.len() + object.len(), line + object.matches('\n').count()));
        Some(if version == VERSION {
            parse(object).unwrap_or_else(|cause| Err(Problem::at(line, cause)))
        } else {
            let cause =
                format!("this is format version {version}, and this program reads {VERSION}");
            Err(Problem::at(line, cause))
        })
    })
}

fn parse(object: &str) -> Result<Reading, Box<dyn Error>> {
    let stored: StoredTree = serde_json::from_str(object)?;
    match stored.game {
        GameKind::Gomoku => {
            let board = gomoku::Position::new(stored.size.parse()?, stored.rule.parse()?);
            stored.on(board)
        }
        GameKind::Connect4 => {
            let board = connect4::Position::new(stored.size.parse()?);
            stored.on(board)
        }
    }
}

impl StoredTree {
    fn on<G: Board>(self, board: G) -> Result<Reading, Box<dyn Error>> {
        let (mut tree, mut ids) = (Tree::new(board), Vec::new());
        for (index, node) in self.tree.into_iter().enumerate() {
            let id = node.add_to(&mut tree, &ids);
            ids.push(id.map_err(|cause| format!("node {index}: {cause}"))?);
        }
        tree.players = self.players;
        if let Some(result) = self.result {
            let ending = tree.ending.insert(reading::ending(&result, self.reason.as_deref())?);
            ending.detail = self.detail;
        }
        Ok(judged(tree, &[], "", true))
    }
}

impl StoredNode {
    /// `ids` has the nodes before this one.
    fn add_to<G: Board>(
        self,
        tree: &mut Tree<G>,
        ids: &[NodeId],
    ) -> Result<NodeId, Box<dyn Error>> {
        let ply = match (self.side, self.played.as_deref()) {
            (None, None) => None,
            _ if ids.is_empty() => return Err("the root has no move".into()),
            (Some(side), Some(PASS)) => Some(Ply { side, played: None }),
            (Some(side), Some(text)) => Some(Ply { side, played: Some(tree.board().place(text)?) }),
            _ => return Err("a move and its side go together".into()),
        };
        let id = match self.parent.map_or(ids.last(), |index| ids.get(index)) {
            Some(&parent) => tree.add(parent, ply)?,
            None if self.parent.is_none() => NodeId::ROOT,
            None => return Err("its parent does not come before it".into()),
        };
        for property in self.properties {
            if let Property::Sgf(name, _) = &property
                && !sgf::can_carry(name)
            {
                return Err(expected("an SGF property that places no stone", name).into());
            }
            let property = property.try_map(|text| tree.board().place(&text))?;
            tree.node_mut(id).add(property);
        }
        Ok(id)
    }
}
