//! The formats that are written, and what each of them holds.

use super::left_out::{Part, Parts};
use super::reading::Assumptions;
use super::replay::{Replay, as_moves, main_line};
use super::{StoredGame, json, move_list, pos, psq, renlib, sav, sgf};
use crate::gomoku::{self, Rule};
use crate::record::tree::{Board, with_tree};
use crate::record::{AnyTree, Property, Tree};
use crate::{connect4, storage};
use encoding_rs::{Encoding, UTF_8};
use std::path::Path;

/// Each displays as its extension.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[allow(clippy::doc_markdown, reason = "clap prints these comments as help")]
pub(crate) enum Format {
    /// One game a line: h8i9j8, or column digits
    #[strum(to_string = "txt")]
    Moves,
    /// Piskvork's format, one game to a file
    Psq,
    /// Smart Game Format, which keeps everything of Gomoku
    Sgf,
    /// The format of games.jsonl: each game's main line, with times and scores
    Jsonl,
    /// Whole trees of either game
    Json,
    /// A RenLib library, one to a file
    Lib,
    /// A RenLib position, one to a file
    Pos,
    /// Yixin-Board's format, one game to a file
    Sav,
}

/// A tree as a file's contents.
pub(crate) struct Written {
    pub(crate) bytes: Vec<u8>,
    pub(crate) left_out: Parts,
    /// Whether it is a `.lib` with text in UTF-8, which `RenLib` would show garbled.
    pub(crate) needs_code_page: bool,
}

impl Written {
    fn new(bytes: impl Into<Vec<u8>>, left_out: Parts) -> Self {
        Self { bytes: bytes.into(), left_out, needs_code_page: false }
    }
}

impl Format {
    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Such as `.txt, .psq, .sgf`.
    pub(crate) fn extensions() -> String {
        format!(".{}", <Self as strum::VariantNames>::VARIANTS.join(", ."))
    }

    pub(crate) fn holds_one_game(self) -> bool {
        matches!(self, Self::Psq | Self::Lib | Self::Pos | Self::Sav)
    }

    pub(crate) fn is_binary(self) -> bool {
        matches!(self, Self::Lib | Self::Pos)
    }

    /// Which of a tree's parts it holds. A format for whole trees holds all.
    fn holds(self) -> Option<&'static [Part]> {
        use Part::{
            Cause, Comment, Highlight, Label, Name, Opening, Rule, Score, SetUp, Size, Time,
            Variation,
        };
        Some(match self {
            Self::Sgf | Self::Json => return None,
            Self::Jsonl => &[Size, Rule, Name, Part::Result, Cause, Time, Score, Opening, SetUp],
            Self::Psq => &[Size, Rule, Name, Part::Result, Time],
            Self::Lib => &[Size, Variation, Comment, Label, Highlight, SetUp],
            Self::Pos | Self::Sav => &[Size],
            Self::Moves => &[],
        })
    }

    /// What it would leave out of a tree. A rule or a size that the user gave as an assumption will
    /// be known again in the same way, and a result that the board shows needs no storing.
    pub(crate) fn left_out<G: Board>(self, tree: &Tree<G>, assumptions: Assumptions) -> Parts {
        main_line(tree, &[], "")
            .map_or_else(|_| Parts::of(tree), |it| self.lacks(tree, &it, assumptions))
    }

    fn lacks<G: Board>(self, tree: &Tree<G>, line: &Replay<G>, assumptions: Assumptions) -> Parts {
        let Some(held) = self.holds() else { return Parts::default() };
        let mut parts = Parts::of(tree);
        let usual_rule = if self.is_binary() { Rule::Renju } else { Rule::default() };
        let rule = tree.board().gomoku_rule();
        parts.add(
            Part::Rule,
            rule.iter().filter(|&&it| it != assumptions.rule.unwrap_or(usual_rule)).count(),
        );
        let usual_size = if rule.is_some() { (15, 15) } else { (7, 6) };
        parts.add(
            Part::Size,
            usize::from(tree.board().sides() != assumptions.size.unwrap_or(usual_size)),
        );

        let holds_passes = matches!(self, Self::Moves | Self::Pos | Self::Lib);
        let moves = tree.main_line().filter(|&id| tree.node(id).ply.is_some()).count();
        let written = line.record.moves().len() + if holds_passes { line.rest.len() } else { 0 };
        let lost = if self == Self::Lib { 0 } else { moves - written };
        let is_shown = lost == 0 && tree.ending == line.shown;
        let mut left_out =
            parts.without(held).without(if is_shown { &[Part::Result] } else { &[] });
        left_out.add(Part::LaterMove, lost);
        if self == Self::Jsonl {
            if line.record.ruled_opening().is_some() {
                // It holds the opening rule's name, its steps and the offers.
                left_out = left_out.less(&Parts::of(&Tree::of(&line.record)));
            }
            // It holds the stones before the first move, and no others.
            let later =
                tree.main_line().map(|id| tree.node(id)).skip_while(|node| node.ply.is_none());
            let stones = later
                .flat_map(|node| &node.properties)
                .filter(|it| matches!(it, Property::SetUp(..)));
            left_out.add(Part::SetUp, stones.count());
        }
        left_out
    }

    /// One tree as a file's contents, or why the format cannot hold it. A `.lib` is in
    /// `lib_encoding`, or else in that of the tree's file if the text fits it, or else in UTF-8.
    pub(crate) fn write(
        self,
        tree: &AnyTree,
        assumptions: Assumptions,
        lib_encoding: Option<&'static Encoding>,
    ) -> Result<Written, String> {
        let whole = |text| Written::new(text, Parts::default());
        match (self, tree) {
            (Self::Json, _) => Ok(whole(with_tree!(tree, |tree| json::write(tree)))),
            (Self::Sgf, AnyTree::Gomoku(tree)) => Ok(whole(sgf::write(tree))),
            (Self::Lib, AnyTree::Gomoku(tree)) => write_lib(tree, assumptions, lib_encoding),
            (_, AnyTree::Gomoku(tree)) => self.write_gomoku_line(tree, assumptions),
            (Self::Moves | Self::Jsonl, AnyTree::Connect4(tree)) => {
                self.write_connect4_line(tree, assumptions)
            }
            (_, AnyTree::Connect4(_)) => {
                Err("a Connect Four game can be kept only as jsonl, as json or as a list of moves"
                    .into())
            }
        }
    }

    fn write_gomoku_line(
        self,
        tree: &Tree<gomoku::Position>,
        assumptions: Assumptions,
    ) -> Result<Written, String> {
        let line = main_line(tree, &[], "").map_err(|problem| problem.cause)?;
        let (size, left_out) = (tree.board().size(), self.lacks(tree, &line, assumptions));
        let moves = || as_moves(&line.record).map(|moves| moves.into_iter().map(|(at, _)| at));
        let turns = || {
            let rest = line.rest.iter().map(|ply| ply.played);
            moves().map(|moves| moves.map(Some).chain(rest).collect::<Vec<_>>())
        };
        let bytes = match self {
            Self::Moves => move_list::write(&turns()?).into(),
            Self::Pos => pos::write(size, &turns()?)?,
            Self::Sav => sav::write(size, &moves()?.collect::<Vec<_>>()).into(),
            Self::Psq => psq::write(&line.record)?.into(),
            _ => storage::json::line(&StoredGame::of(&line.record.into())).into(),
        };
        Ok(Written::new(bytes, left_out))
    }

    fn write_connect4_line(
        self,
        tree: &Tree<connect4::Position>,
        assumptions: Assumptions,
    ) -> Result<Written, String> {
        let line = main_line(tree, &[], "").map_err(|problem| problem.cause)?;
        let left_out = self.lacks(tree, &line, assumptions);
        let text = match self {
            Self::Moves => format!("{}\n", line.record.position()),
            _ => storage::json::line(&StoredGame::of(&line.record.into())),
        };
        Ok(Written::new(text, left_out))
    }
}

fn write_lib(
    tree: &Tree<gomoku::Position>,
    assumptions: Assumptions,
    named: Option<&'static Encoding>,
) -> Result<Written, String> {
    let mut encoding = named.unwrap_or(tree.encoding).output_encoding();
    let mut library = renlib::write(tree, encoding)?;
    if library.misfits > 0 && named.is_none() {
        (library, encoding) = (renlib::write(tree, UTF_8)?, UTF_8);
    }
    let mut left_out = Format::Lib.left_out(tree, assumptions);
    left_out.add(Part::Characters, library.misfits);
    left_out.add(Part::Order, usize::from(library.has_stand_ins));
    let needs_code_page = encoding == UTF_8 && !library.is_ascii && named.is_none();
    Ok(Written { bytes: library.bytes, left_out, needs_code_page })
}
