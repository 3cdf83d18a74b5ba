//! The position editor. Its stones are a draft until they go into the tree as one edit.

use super::command::{Command, SetUp};
use super::journal::Entry;
use super::state::{State, StudyGame};
use crate::game::Side;
use crate::record::tree::{Edit, NewNode};
use crate::record::{NodeId, Property};
use crate::text::grid::{Content, Grid, Spot};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// The most positions that are tried in looking for the order of a Connect Four position's moves.
const MOST_TRIES: usize = 200_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Draft {
    /// Each stone's column, row and side.
    stones: Vec<(u8, u8, Side)>,
    /// Unless the user or the position has said, White moves if Black has more stones.
    stated_mover: Option<Side>,
}

impl Draft {
    fn at(&self, Spot { x, y }: Spot) -> Option<Side> {
        self.stones.iter().find(|stone| (stone.0, stone.1) == (x, y)).map(|stone| stone.2)
    }

    fn height(&self, column: u8) -> u8 {
        self.stones.iter().filter(|stone| stone.0 == column).count() as u8
    }

    pub(super) fn mover(&self) -> Side {
        let first = self.stones.iter().filter(|stone| stone.2 == Side::First).count();
        self.stated_mover.unwrap_or(Side::after(usize::from(2 * first > self.stones.len())))
    }

    /// With gravity a new disc falls, and one that is taken away takes those above it along.
    fn put(&mut self, mut spot: Spot, side: Option<Side>, board: &Grid) -> Result<(), String> {
        if board.has_gravity {
            spot.y = spot.y.min(self.height(spot.x));
        }
        if spot.x >= board.width || spot.y >= board.height {
            return Err("there is no room for a stone there".into());
        }
        let clears_above = board.has_gravity && side.is_none();
        self.stones
            .retain(|&(x, y, _)| x != spot.x || y != spot.y && !(clears_above && y > spot.y));
        self.stones.extend(side.map(|side| (spot.x, spot.y, side)));
        Ok(())
    }

    /// From empty to the first side's, to the second's, and back.
    fn cycle(&mut self, spot: Spot, board: &Grid) -> Result<(), String> {
        let next = self
            .at(spot)
            .map_or(Some(Side::First), |side| (side == Side::First).then_some(Side::Second));
        self.put(spot, next, board)
    }

    pub(super) fn draw(&self, grid: &mut Grid) {
        for &(x, y, side) in &self.stones {
            if x < grid.width && y < grid.height {
                grid.at_mut(Spot { x, y }).content = Content::Stone(side);
            }
        }
    }

    /// Plays on until the board has just these discs, and returns whether it got there.
    fn reach<G: StudyGame>(&self, position: &mut G, tried: &mut HashSet<Vec<u8>>) -> bool {
        let columns = (0..position.sides().0 as u8).map(|x| G::move_at(Spot { x, y: 0 }));
        let tops: Vec<_> = columns.map(|column| (column, position.spot_of(column))).collect();
        if position.moves().len() == self.stones.len() {
            return true;
        } else if tried.len() > MOST_TRIES || !tried.insert(tops.iter().map(|it| it.1.y).collect())
        {
            return false;
        }
        for (column, spot) in tops {
            if self.at(spot) == Some(position.side_to_move()) && position.play(column).is_ok() {
                if self.reach(position, tried) {
                    return true;
                }
                position.undo();
            }
        }
        false
    }
}

impl<G: StudyGame> State<G> {
    pub(super) fn set_up(&mut self, command: SetUp) -> Result<(), String> {
        let board = self.tree().board().grid(false);
        let mut draft = self.draft.clone().unwrap_or_else(|| {
            let (stones, mover) = self.tree().stones_at(self.here());
            let stones = stones.iter().map(|it| (it.cell.0, it.cell.1, it.side)).collect();
            let counted = Draft { stones, stated_mover: None };
            Draft { stated_mover: Some(mover).filter(|&it| it != counted.mover()), ..counted }
        });
        match command {
            SetUp::Done | SetUp::Cancel if self.draft.is_none() => {
                return Err("no position is being set up".into());
            }
            SetUp::Begin => {}
            SetUp::Put(side, places) => {
                for (x, y) in self.typed_moves(&places)?.into_iter().flatten().map(G::cell) {
                    let top = draft.height(x).saturating_sub(side.is_none().into());
                    draft.put(Spot { x, y: if G::HAS_GRAVITY { top } else { y } }, side, &board)?;
                }
            }
            SetUp::Clear => draft = Draft::default(),
            SetUp::Turn if G::HAS_GRAVITY => return Err("the discs tell whose turn it is".into()),
            SetUp::Turn => draft.stated_mover = Some(!draft.mover()),
            SetUp::Done | SetUp::Cancel => {
                match command {
                    SetUp::Done if G::HAS_GRAVITY => self.add_as_moves(&draft)?,
                    SetUp::Done => self.add_as_set_up(&draft)?,
                    _ => {}
                }
                self.keep_draft(None);
                return Ok(());
            }
        }
        self.keep_draft(Some(draft));
        Ok(())
    }

    pub(super) fn obey_while_setting_up(&mut self, command: Command) -> Result<(), String> {
        let spots = match command {
            Command::MoveAt(spot) => vec![spot],
            Command::Moves(text) if !G::HAS_GRAVITY => self
                .typed_moves(&text)?
                .into_iter()
                .flatten()
                .map(|at| self.position.spot_of(at))
                .collect(),
            _ => {
                return Err("a position is being set up: done ends that, and so does cancel".into());
            }
        };
        let (mut draft, board) = (self.draft.clone(), self.tree().board().grid(false));
        if let Some(draft) = &mut draft {
            spots.into_iter().try_for_each(|spot| draft.cycle(spot, &board))?;
        }
        self.keep_draft(draft);
        Ok(())
    }

    fn keep_draft(&mut self, draft: Option<Draft>) {
        self.draft.clone_from(&draft);
        self.write_down(Entry::Draft(draft));
    }

    /// Adds a node that turns this position into the draft. An empty tree takes it as its start.
    fn add_as_set_up(&mut self, draft: &Draft) -> Result<(), String> {
        let tree = self.tree();
        let is_start = tree.children(NodeId::ROOT).next().is_none();
        let old = if is_start { tree.board() } else { &self.position }.grid(false);
        let spots = (0..old.width).flat_map(|x| (0..old.height).map(move |y| Spot { x, y }));
        let differs = |&spot: &Spot| match old.at(spot).content {
            Content::Stone(side) => draft.at(spot) != Some(side),
            _ => draft.at(spot).is_some(),
        };
        let stone = |spot| Property::SetUp(G::move_at(spot).to_string(), draft.at(spot));
        let mut properties: Vec<_> = spots.filter(differs).map(stone).collect();
        if !is_start && properties.is_empty() && draft.mover() == self.position.side_to_move() {
            return Ok(());
        }
        properties.push(Property::ToMove(draft.mover()));
        if is_start {
            let others = tree.node(NodeId::ROOT).properties.iter();
            let others =
                others.filter(|it| !matches!(it, Property::SetUp(..) | Property::ToMove(_)));
            properties.extend(others.map(|it| it.clone().map(|at| at.to_string())));
            return self.edit(&Edit::Annotate(properties));
        }
        let mut nodes = self.end_of_game(self.here());
        nodes.push(NewNode { properties, ..NewNode::default() });
        self.edit(&Edit::Play(nodes))
    }

    /// Connect Four has no set-up stones, so this finds a game that leads to the draft.
    fn add_as_moves(&mut self, draft: &Draft) -> Result<(), String> {
        let mut position = self.tree().board().clone();
        if !draft.reach(&mut position, &mut HashSet::new()) {
            return Err(
                "no game was found that leads here: the sides take turns, and green begins".into(),
            );
        }
        self.go_to(NodeId::ROOT);
        self.play(&position.moves().iter().copied().map(Some).collect::<Vec<_>>())
    }
}
