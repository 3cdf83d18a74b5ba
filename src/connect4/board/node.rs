//! A position in the search: move generation, copy-make, and its hash key.

use super::bitboard::{Bitboard, Cell, Windows};
use super::layout::Layout;
use crate::connect4::{Column, Position};
use crate::game::Game;

/// What one side can still make.
///
/// Each window has a two-bit count, kept as two planes: 0 if it is dead, and otherwise one more
/// than its stones. A window through one of the side's own threats counts as dead, since the threat
/// alone says all that it could.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SideState<C, const N: usize> {
    high: Windows<N>,
    low: Windows<N>,
    /// The empty cells that would complete a four.
    pub(crate) threats: C,
}

impl<C: Bitboard, const N: usize> SideState<C, N> {
    #[inline(always)]
    pub(crate) fn alive(&self) -> Windows<N> {
        self.high | self.low
    }

    /// The live windows with no stone, with one, and with two.
    #[inline(always)]
    pub(crate) fn by_stones(&self) -> [Windows<N>; 3] {
        [self.low - self.high, self.high - self.low, self.high & self.low]
    }

    #[inline(always)]
    pub(crate) fn can_win(&self) -> bool {
        self.threats.any() | self.alive().any()
    }

    #[inline(always)]
    fn kill(&mut self, windows: Windows<N>) {
        (self.high, self.low) = (self.high - windows, self.low - windows);
    }
}

/// The hash of a position. Its mirror image has the same one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    /// Chooses the bucket of the transposition table.
    pub(crate) index: u64,
    /// Tells apart the positions that share a bucket.
    pub(crate) signature: u64,
}

/// A position in which nobody has won yet, from the view of the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node<C, const N: usize> {
    pub(crate) us: SideState<C, N>,
    pub(crate) them: SideState<C, N>,
    /// The Zobrist keys of the columns' heights and the threats, in the left and the right half.
    cell_keys: [u64; 2],
    pub(super) stones: C,
    /// The number of empty cells.
    pub(crate) empty: i32,
}

impl<C: Bitboard, const N: usize> Node<C, N> {
    pub(crate) fn new(position: &Position, layout: &Layout<C, N>) -> Self {
        let fresh = SideState { high: Windows::NONE, low: layout.all_windows, threats: C::NONE };
        let empty = layout.size.area() as i32;
        let start = Self { us: fresh, them: fresh, cell_keys: [0; 2], stones: C::NONE, empty };
        let play = |node: Self, &column: &Column| node.play(node.free_cell(column, layout), layout);
        position.moves().iter().fold(start, play)
    }

    /// The lowest free cell of a column that is not full.
    pub(crate) fn free_cell(&self, column: Column, layout: &Layout<C, N>) -> Cell {
        (self.playable(layout) & layout.column_cells(column)).first()
    }

    /// The position after a move that does not win.
    #[inline(always)]
    pub(crate) fn play(&self, cell: Cell, layout: &Layout<C, N>) -> Self {
        let (info, turn) = (layout.cell(cell), (self.empty & 1) as usize);
        let stones = self.stones | C::of(cell);
        let mut cell_keys = self.cell_keys;
        toggle(&mut cell_keys, info.stone_key, true);

        let mut waiting = self.them;
        waiting.kill(info.windows);
        toggle(&mut cell_keys, info.threat_keys[1 - turn], waiting.threats.contains(cell));
        waiting.threats = waiting.threats & !stones;

        // Add one to the count of each live window through the cell.
        let SideState { high, low, threats } = self.us;
        let raised = self.us.alive() & info.windows;
        let mut mover = SideState { high: high | raised, low: low ^ raised, threats };
        layout.for_each_window(high & low & raised, |window| {
            let last = window & !stones;
            let threat = layout.cell(last.first());
            toggle(&mut cell_keys, threat.threat_keys[turn], !(mover.threats & last).any());
            mover.threats = mover.threats | last;
            mover.kill(threat.windows);
        });
        Self { us: waiting, them: mover, cell_keys, stones, empty: self.empty - 1 }
    }

    #[inline(always)]
    pub(crate) fn playable(&self, layout: &Layout<C, N>) -> C {
        (self.stones + layout.bottom) & layout.board
    }

    pub(crate) fn winning_moves(&self, layout: &Layout<C, N>) -> C {
        self.playable(layout) & self.us.threats
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    pub(crate) fn safe_moves(&self, layout: &Layout<C, N>) -> C {
        let playable = self.playable(layout);
        let blocks = playable & self.them.threats;
        let moves = if blocks.any() { blocks } else { playable };
        let moves = if blocks.several() { C::NONE } else { moves };
        moves & !(self.them.threats >> 1)
    }

    /// The rows where the mover's threats count most: those that it gets if the board fills up.
    #[inline(always)]
    pub(crate) fn own_rows(&self, layout: &Layout<C, N>) -> C {
        if self.empty & 1 == 1 { layout.follower_rows } else { !layout.follower_rows }
    }

    /// Each half of the board is hashed alone. A sum and a product ignore the order of the halves,
    /// so the mirror image gets the same key.
    #[inline(always)]
    pub(crate) fn key(&self) -> Key {
        let (ours, theirs) = (self.us.alive(), self.them.alive());
        let mut halves = self.cell_keys;
        for (half, hash) in halves.iter_mut().enumerate() {
            for word in 0..N {
                let ours = ours.0[half][word] ^ 0x9E37_79B9_7F4A_7C15;
                let theirs = theirs.0[half][word] ^ 0xBF58_476D_1CE4_E5B9;
                *hash = mul_fold(*hash ^ mul_fold(ours, theirs), 0x94D0_49BB_1331_11EB);
            }
        }
        let [left, right] = halves;
        Key { index: left.wrapping_mul(right), signature: left.wrapping_add(right) }
    }
}

#[inline(always)]
fn toggle(keys: &mut [u64; 2], key: [u64; 2], wanted: bool) {
    let mask = u64::from(wanted).wrapping_neg();
    *keys = [keys[0] ^ key[0] & mask, keys[1] ^ key[1] & mask];
}

/// Both halves of a full product, folded together: every input bit reaches every output bit.
#[inline(always)]
pub(super) fn mul_fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}
