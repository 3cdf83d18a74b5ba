//! The threats of a position, as the bitboards see them.

use super::board::{AnyLayout, Bitboard, Node, with_layout};
use super::{Column, Position};
use crate::game::{Game, Side};

impl Position {
    /// The empty cells that would complete a four for `side`, each as its column and its row from
    /// the bottom. There are none once the game is over.
    pub fn threats(&self, side: Side) -> Vec<(Column, u8)> {
        if self.outcome().is_some() {
            return Vec::new();
        }
        with_layout!(&AnyLayout::new(self.size()), |layout| {
            let node = Node::new(self, layout);
            let prospects = if side == self.side_to_move() { node.us } else { node.them };
            let facts = prospects.threats.cells().map(|cell| layout.cell(cell));
            facts.map(|cell| (cell.column, self.size().height() - 1 - cell.cells_above)).collect()
        })
    }
}
