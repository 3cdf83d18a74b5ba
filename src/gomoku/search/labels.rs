//! Training labels from inside the search tree, as in `TreeStrap` (Veness and others, 2009).
//!
//! A search leaves a bound and often a best move for each inner node in the transposition table.
//! Walking the table afterwards collects them, at no cost to the search itself.

use super::Engine;
use super::board::SearchBoard;
use super::replay::Replay;
use super::tactics::Verdict;
use super::transposition::{Bound, Entry, TranspositionTable};
use super::value::Depth;
use crate::game::Game;
use crate::gomoku::flags::{Cell, Rank};
use crate::gomoku::{Point, Position};
use crate::search::Score;
use nom::branch::alt;
use nom::character::complete::{alphanumeric0, alphanumeric1, char, i32, u8, u16};
use nom::combinator::{all_consuming, value};
use nom::{IResult, Parser};
use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

/// A shallower search says too little that the network does not know.
const LEAST_DEPTH: Depth = Depth(3 * Depth::PLY.0);
/// The tenths of the bounds that are kept, at that depth and at each further ply. Of exact values it
/// is twice as many. The shallow labels of one game are many and alike, and would drown the others.
const TENTHS_KEPT: [u64; 4] = [2, 4, 7, 10];

/// What a search found out about one inner node.
///
/// As text, `12 h8i9 3>135j10` is the position after the game's first 12 moves and then h8 and i9.
/// A search of three plies rated it at least 135 for the side to move, by j10.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TreeLabel {
    /// How many moves of the game lead to the search's root.
    pub(crate) root: usize,
    /// The moves from there.
    pub(crate) branch: Vec<Point>,
    pub(crate) plies: u8,
    pub(crate) bound: Bound,
    value: i32,
    pub(crate) best_move: Option<Point>,
}

impl TreeLabel {
    pub(crate) fn score(&self) -> Score {
        super::value::Value(self.value).into()
    }
}

impl fmt::Display for TreeLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.root)?;
        self.branch.iter().try_for_each(|point| point.fmt(f))?;
        let sign = match self.bound {
            Bound::Upper => '<',
            Bound::Lower => '>',
            Bound::Exact => '=',
        };
        write!(f, " {}{sign}{}", self.plies, self.value)?;
        self.best_move.iter().try_for_each(|point| point.fmt(f))
    }
}

impl FromStr for TreeLabel {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let sign = |sign, bound| value(bound, char(sign));
        let bound =
            alt((sign('<', Bound::Upper), sign('>', Bound::Lower), sign('=', Bound::Exact)));
        let branch = alphanumeric1.map_res(Point::parse_list);
        let best_move = alphanumeric0.map_res(Point::parse_list);
        let number = i32.map_res(i16::try_from);
        let fields = (u16, char(' '), branch, char(' '), u8, bound, number, best_move);
        let parsed: IResult<_, _> = all_consuming(fields).parse(text);
        let (_, (root, _, branch, _, plies, bound, value, best_move)) = parsed.map_err(drop)?;
        let (root, value, best_move) = (root.into(), value.into(), best_move.first().copied());
        Ok(Self { root, branch, plies, bound, value, best_move })
    }
}

/// The labels of one game. A position that several searches reach keeps its deepest.
#[derive(Default)]
pub(crate) struct TreeLabels {
    labels: Vec<TreeLabel>,
    /// By Zobrist key, the greatest depth that was met, and the index of the label if one is kept.
    places: HashMap<u64, (Option<usize>, Depth)>,
}

impl TreeLabels {
    /// Adds what `engine` learned in its latest search, which was of `position`.
    pub(crate) fn collect(&mut self, engine: &Engine, position: &Position) {
        if let Some(table) = &engine.table {
            self.visit(&mut SearchBoard::new(position), table, position.moves().len());
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &TreeLabel> {
        self.labels.iter()
    }

    fn visit(&mut self, board: &mut SearchBoard, table: &TranspositionTable, root: usize) {
        let deep_entry = |key| table.probe(key, 0).filter(|entry| entry.depth >= LEAST_DEPTH);
        let (flags, mover) = (board.flags(), board.mover());
        let next: Vec<Cell> = match board.verdict() {
            _ if board.ply() > Replay::ROOM => return,
            Verdict::Won(..) | Verdict::Lost(_) => return,
            // A forced block is not stored, so a four is followed without asking the table.
            Verdict::MustBlock(blocks) => blocks.iter().collect(),
            Verdict::Open => {
                let is_new = |entry| self.keep(board, root, entry);
                if board.ply() > 0 && !deep_entry(board.key()).is_some_and(is_new) {
                    return;
                }
                let was_searched = |&cell: &Cell| {
                    flags.rank(cell, mover) >= Rank::Four
                        || deep_entry(board.key_after(cell)).is_some()
                };
                let choices = board.moves_under(board.threat().as_ref());
                choices
                    .iter()
                    .filter(was_searched)
                    .filter(|&c| !flags.is_forbidden(c, mover))
                    .collect()
            }
        };
        for cell in next {
            board.play(cell);
            self.visit(board, table, root);
            board.undo();
        }
    }

    /// Notes the entry of the current position, unless one as deep is known. Returns whether it did.
    fn keep(&mut self, board: &SearchBoard, root: usize, entry: Entry) -> bool {
        let known = self.places.get(&board.key()).copied();
        if known.is_some_and(|(_, depth)| depth >= entry.depth) {
            return false;
        }
        let label = TreeLabel {
            root,
            branch: board.path().iter().map(|&cell| cell.into()).collect(),
            plies: (entry.depth.0 / Depth::PLY.0) as u8,
            bound: entry.bound,
            value: entry.value.0,
            // With an upper bound, the stored move is left over from an earlier search.
            best_move: entry.best_move.filter(|_| entry.bound != Bound::Upper).map(Point::from),
        };
        let further = ((entry.depth - LEAST_DEPTH).0 / Depth::PLY.0) as usize;
        let tenths =
            TENTHS_KEPT.get(further).unwrap_or(&10) << u8::from(entry.bound == Bound::Exact);
        let next = (board.key() % 10 < tenths).then_some(self.labels.len());
        let index = known.and_then(|(index, _)| index).or(next);
        self.places.insert(board.key(), (index, entry.depth));
        match index.map(|index| self.labels.get_mut(index)) {
            Some(Some(shallower)) => *shallower = label,
            Some(None) => self.labels.push(label),
            None => {}
        }
        true
    }
}
