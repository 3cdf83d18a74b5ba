//! The position as the prover sees it. Unlike the engine's, it allows a pass, and has room for a
//! line that fills the board.

use crate::game::{Game, Side};
use crate::gomoku::Position;
use crate::gomoku::flags::{Cell, CellSet, Flags, Rank};
use crate::simd::{Widest, with_instructions};

/// A number that looks random (`SplitMix64`). Saved runs hold keys made from it, so it must not change.
pub(super) const fn mix(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

const TURN_KEY: u64 = mix(2 * Cell::COUNT as u64);

fn stone_key(cell: Cell, side: Side) -> u64 {
    mix(2 * cell.index() as u64 + side as u64)
}

pub(super) struct Board {
    pub(super) flags: Flags,
    pub(super) empty: CellSet,
    pub(super) mover: Side,
    /// The Zobrist key of the stones and the side to move.
    pub(super) key: u64,
    /// The stones played since the root.
    path: Vec<Cell>,
    passes: usize,
    instructions: Widest,
}

impl Board {
    pub(super) fn new(position: &Position) -> Self {
        let (mover, room) = (position.side_to_move(), position.size().area());
        let stones = position.stones().map(|(point, side)| stone_key(point.into(), side));
        // A dead stone is keyed as a stone of both colours, which nothing else can be.
        let dead =
            position.dead_stones().flat_map(|at| Side::BOTH.map(|s| stone_key(at.into(), s)));
        Self {
            flags: Flags::new(position, room),
            empty: position.empty_points().map(Cell::from).collect(),
            mover,
            key: stones.chain(dead).fold([0, TURN_KEY][mover], |key, stone| key ^ stone),
            path: Vec::with_capacity(room),
            passes: 0,
            instructions: Widest::detect(),
        }
    }

    pub(super) fn key_after(&self, turn: Option<Cell>) -> u64 {
        self.key ^ TURN_KEY ^ turn.map_or(0, |cell| stone_key(cell, self.mover))
    }

    /// The key after a move and the reply to it.
    pub(super) fn key_after_both(&self, cell: Cell, reply: Cell) -> u64 {
        self.key ^ stone_key(cell, self.mover) ^ stone_key(reply, !self.mover)
    }

    pub(super) fn play(&mut self, turn: Option<Cell>) {
        self.key = self.key_after(turn);
        if let Some(cell) = turn {
            with_instructions!(self.instructions, |_set| self.flags.place(cell, self.mover));
            self.empty.remove(cell);
            self.path.push(cell);
        } else {
            self.passes += 1;
        }
        self.mover = !self.mover;
    }

    /// Takes back `turn`, which must be the latest.
    pub(super) fn undo(&mut self, turn: Option<Cell>) {
        self.mover = !self.mover;
        self.key = self.key_after(turn);
        if turn.is_some() {
            self.empty.insert(self.flags.lift());
            self.path.pop();
        } else {
            self.passes -= 1;
        }
    }

    /// The moves since the root, unless a pass has kept their colours from alternating.
    pub(super) fn alternating_path(&self) -> Option<&[Cell]> {
        (self.passes == 0).then_some(&self.path)
    }

    /// A cell where `side` would win at once.
    pub(super) fn five(&self, side: Side) -> Option<Cell> {
        self.flags.has(side, Rank::Five).then(|| self.flags.ranked(side, Rank::Five).next())?
    }

    pub(super) fn is_legal(&self, cell: Cell) -> bool {
        self.empty.contains(cell) && !self.flags.is_forbidden(cell, self.mover)
    }

    /// Whether the mover may play here without leaving the opponent a five.
    pub(super) fn is_safe(&self, cell: Cell) -> bool {
        let them = !self.mover;
        self.is_legal(cell)
            && (!self.flags.has(them, Rank::Five)
                || self.flags.blocks(them).iter().any(|b| b == cell))
    }
}
