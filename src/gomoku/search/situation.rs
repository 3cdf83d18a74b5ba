//! Positions as the search puts them to the network, for training it.

use super::board::Board;
use super::tactics::Verdict;
use super::value::MAX_PLY;
use crate::game::Game;
use crate::gomoku::flags::{Cell, Knights, PatternId, Patterns};
use crate::gomoku::point::Direction;
use crate::gomoku::{Point, Position};

/// What the network sees from one empty cell.
pub(crate) struct Sight {
    pub(crate) cell: Cell,
    pub(crate) patterns: [PatternId; 4],
    pub(crate) knights: Knights,
}

/// A position that the flags leave open.
pub(crate) struct Situation {
    /// Each empty cell that counts. The moves worth trying come first.
    pub(crate) cells: Box<[Sight]>,
    /// How many moves those are.
    pub(crate) choices: usize,
    /// The one of them that was played.
    pub(crate) played: Option<usize>,
}

impl Situation {
    /// The situation before each of some legal moves, or `None` where the flags decide the move.
    pub(crate) fn before_each(mut position: Position, moves: &[Point]) -> Vec<Option<Self>> {
        let mut situations = Vec::new();
        for part in moves.chunks(MAX_PLY) {
            let mut board = Board::new(&position);
            for &point in part {
                situations.push(Self::of(&board, point.into()));
                board.play(point.into());
                position.play(point).expect("the moves are legal");
            }
        }
        situations
    }

    fn of(board: &Board, played: Cell) -> Option<Self> {
        let Verdict::Open = board.verdict() else { return None };
        let (flags, table) = (board.flags(), Patterns::of(board.flags().rule()));
        let choices = board.moves_under(board.threat().as_ref());
        let others = board.empty() - choices;
        let sight = |cell| Sight {
            cell,
            patterns: Direction::ALL.map(|d| table.id(flags.lines().window(cell, d))),
            knights: Knights::of(flags.lines(), cell),
        };
        let sees_a_stone = |sight: &Sight| {
            sight.knights.has_stone()
                || sight.patterns.iter().any(|id| table.all()[id.index()].has_stone())
        };
        Some(Self {
            cells: choices
                .iter()
                .map(sight)
                .chain(others.iter().map(sight).filter(sees_a_stone))
                .collect(),
            choices: choices.iter().count(),
            played: choices.iter().position(|cell| cell == played),
        })
    }
}
