//! The position as the search sees it: the flags, plus a Zobrist key and the candidate moves, all kept
//! up to date move by move.

use super::value::MAX_PLY;
use crate::game::{Game, Side};
use crate::gomoku::Position;
use crate::gomoku::flags::{Cell, CellSet, Flags};
use crate::simd::{Widest, with_instructions};
use once_cell::sync::Lazy;

/// Zobrist hashing: a position's key is the XOR of a random key for each of its stones. The generator
/// (`SplitMix64`) is spelled out so that no upgrade of a dependency can change a search.
static ZOBRIST_KEYS: Lazy<[[u64; 2]; Cell::COUNT]> = Lazy::new(|| {
    let mut state = 0u64;
    let mut next = || {
        state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (state ^ state >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    };
    std::array::from_fn(|_| [next(), next()])
});
const TURN_KEY: u64 = 0xD6E8_FEB8_6659_FD93;

/// What a move changes besides the flags. It is undone by going back to the copy before.
#[derive(Clone, Default)]
struct State {
    key: u64,
    near_stones: CellSet,
}

pub(super) struct SearchBoard {
    flags: Flags,
    instructions: Widest,
    zobrist_keys: &'static [[u64; 2]; Cell::COUNT],
    states: Vec<State>,
    /// The moves since the root.
    path: Vec<Cell>,
    mover: Side,
    empty: CellSet,
    empty_at_root: usize,
    /// The last move that counts, from the root, if the game is drawn before the board is full.
    last_ply: usize,
}

impl SearchBoard {
    pub(super) fn new(position: &Position) -> Self {
        let flags = Flags::new(position, MAX_PLY);
        let mover = position.side_to_move();
        let key = if mover == Side::First { 0 } else { TURN_KEY };
        let mut root = State { key, ..State::default() };
        let empty: CellSet = position.empty_points().map(Cell::from).collect();
        for (point, side) in position.stones() {
            let cell = Cell::from(point);
            root.key ^= ZOBRIST_KEYS[cell.index()][side];
            root.near_stones.insert_near(cell);
        }
        // A dead stone is keyed as a stone of both colours, which nothing else can be.
        for cell in position.dead_stones().map(Cell::from) {
            root.key ^= ZOBRIST_KEYS[cell.index()][0] ^ ZOBRIST_KEYS[cell.index()][1];
        }
        Self {
            flags,
            instructions: Widest::detect(),
            zobrist_keys: &ZOBRIST_KEYS,
            states: vec![root; MAX_PLY + 1],
            path: Vec::with_capacity(MAX_PLY),
            mover,
            empty,
            empty_at_root: empty.iter().count(),
            last_ply: usize::MAX,
        }
    }

    /// Makes the game a draw once only so many `points` are empty. A game that is already past
    /// that is evidently played to the end.
    pub(super) fn draw_with_points_left(&mut self, points: usize) {
        if (1..self.empty_at_root).contains(&points) {
            self.last_ply = self.empty_at_root - points;
        }
    }

    /// Whether a five that is so many `plies` away would come before the game is drawn.
    pub(super) fn is_in_time(&self, plies: usize) -> bool {
        self.ply() + plies <= self.last_ply
    }

    /// The most moves that the game can still have.
    pub(super) fn plies_left(&self) -> usize {
        self.empty_at_root.min(self.last_ply).saturating_sub(self.ply())
    }

    pub(super) fn play(&mut self, cell: Cell) {
        debug_assert!(self.empty.contains(cell));
        with_instructions!(self.instructions, |_set| self.flags.place(cell, self.mover));
        let (key, near_stones) = (self.key_after(cell), self.state().near_stones);
        self.path.push(cell);
        let state = &mut self.states[self.path.len()];
        *state = State { key, near_stones };
        state.near_stones.insert_near(cell);
        self.empty.remove(cell);
        self.mover = !self.mover;
    }

    pub(super) fn undo(&mut self) {
        self.empty.insert(self.flags.lift());
        self.path.pop();
        self.mover = !self.mover;
    }

    fn state(&self) -> &State {
        &self.states[self.ply()]
    }

    pub(super) fn flags(&self) -> &Flags {
        &self.flags
    }

    pub(super) fn path(&self) -> &[Cell] {
        &self.path
    }

    pub(super) fn empty(&self) -> CellSet {
        self.empty
    }

    pub(super) fn mover(&self) -> Side {
        self.mover
    }

    /// The number of moves played since the root.
    pub(super) fn ply(&self) -> usize {
        self.path.len()
    }

    pub(super) fn key(&self) -> u64 {
        self.state().key
    }

    pub(super) fn key_after(&self, cell: Cell) -> u64 {
        self.key() ^ self.zobrist_keys[cell.index()][self.mover] ^ TURN_KEY
    }

    /// The key of the position before each move of a line. It may be of any length.
    pub(super) fn keys_along(&self, line: &[Cell]) -> impl Iterator<Item = u64> {
        let movers = [self.mover, !self.mover].into_iter().cycle();
        line.iter().zip(movers).scan(self.key(), |key, (cell, mover)| {
            let next = *key ^ self.zobrist_keys[cell.index()][mover] ^ TURN_KEY;
            Some(std::mem::replace(key, next))
        })
    }

    /// The mover's own previous move, if it was made in this search.
    pub(super) fn own_last_move(&self) -> Option<Cell> {
        Some(self.path[self.ply().checked_sub(2)?])
    }

    pub(super) fn empty_cells(&self) -> usize {
        self.empty_at_root - self.ply()
    }

    /// The empty cells near a stone. Every cell that makes a four is among them.
    pub(super) fn candidates(&self) -> CellSet {
        self.empty & self.state().near_stones
    }

    /// The empty cells that are not candidates.
    pub(super) fn remote_cells(&self) -> CellSet {
        self.empty - self.state().near_stones
    }
}
