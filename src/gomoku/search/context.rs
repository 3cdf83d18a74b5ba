//! The keys of the history tables. Positions that share a key share what is learned in them.

use super::board::SearchBoard;
use crate::gomoku::flags::Cell;

/// The keys of one kind. Positions that share a key by chance only cost accuracy.
pub(super) const KEYS: usize = 1 << 12;

/// A position's key of each kind.
#[derive(Clone, Copy)]
pub(super) struct Context(pub(super) [usize; Self::KINDS]);

impl Context {
    pub(super) const KINDS: usize = 5;

    /// The keys for the last move, the move before it, both together, the mover's threats and the
    /// opponent's. A side's threats are the cells where it can make a three or better. They outlast
    /// most moves elsewhere, and with them an attack that the network does not see.
    #[inline]
    pub(super) fn of(board: &SearchBoard) -> Self {
        let number = |cell: Option<Cell>| cell.map_or(0, |cell| cell.index() as u64 + 1);
        let (last, before) = (number(board.path().last().copied()), number(board.own_last_move()));
        let threats = |side| board.flags().forcing(side).digest();
        let (ours, theirs) = (threats(board.mover()), threats(!board.mover()));
        Self([last, before, last << 16 | before, ours, theirs].map(key))
    }

    pub(super) fn last_move(self) -> usize {
        self.0[0]
    }
}

/// Fibonacci hashing: the top bits of the product depend on all of the word.
pub(super) fn key(word: u64) -> usize {
    (word.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - KEYS.ilog2())) as usize
}
