//! Where each weight is. The whole network is one table of rows, and all rows have one width.

use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{Arm, LineClass, Pattern};

/// The numbers in one side's view of a cell, and the neurons in each hidden layer.
pub(crate) const WIDTH: usize = 32;
/// The integer that stands for 1.0 in a vector, a neuron or a bias.
pub(crate) const ONE: i32 = 128;
/// The integer that stands for 1.0 in the weights between neurons.
pub(crate) const WEIGHT_ONE: i32 = 512;
/// Where a cell's vector is clipped. The cells that one stone changes then add up within 16 bits.
pub(crate) const CELL_LIMIT: i16 = 511;
/// The sum over all cells is divided by this.
pub(crate) const POOLING: i32 = 8;
/// Where neurons are clipped. With [`WEIGHT_LIMIT`], it keeps every layer's sums within 32 bits.
pub(crate) const NEURON_LIMIT: i32 = 16383;
/// No stored number is larger.
pub(crate) const WEIGHT_LIMIT: i16 = 2000;

/// The place of an unordered pair among all pairs.
pub(crate) const fn pair_index(a: usize, b: usize) -> usize {
    if a < b { pair_index(b, a) } else { a * (a + 1) / 2 + b }
}

/// The table begins with a row for each two arms. All rules share those.
pub(crate) const ARM_ROWS: usize = pair_index(Arm::COUNT, 0);
/// Then each role has a row for each two line classes, and then its head.
pub(crate) const CLASS_ROWS: usize = LineClass::ALL.len() * LineClass::ALL.len();
pub(crate) const ROLE_ROWS: usize = CLASS_ROWS + head::ROWS;
pub(crate) const ROWS: usize = ARM_ROWS + Role::COUNT * ROLE_ROWS;

/// The rows of a head: the layers that follow the sum over all cells.
pub(crate) mod head {
    use super::WIDTH;
    use std::ops::Range;

    const fn after(before: Range<usize>, rows: usize) -> Range<usize> {
        before.end..before.end + rows
    }

    /// A layer's weights, neuron by neuron, and its biases.
    pub(crate) struct Layer {
        pub(crate) weights: Range<usize>,
        pub(crate) biases: Range<usize>,
    }

    const fn layer(before: Range<usize>, inputs: usize, outputs: usize) -> Layer {
        let weights = after(before, inputs / WIDTH * outputs);
        Layer { biases: after(0..weights.end, outputs.div_ceil(WIDTH)), weights }
    }

    /// From the mover's view and then the other's.
    pub(crate) const HIDDEN: Layer = layer(0..0, 2 * WIDTH, WIDTH);
    pub(crate) const DEEP: Layer = layer(HIDDEN.biases, WIDTH, WIDTH);
    /// From `DEEP` to the log-odds that the mover wins.
    pub(crate) const VALUE: Layer = layer(DEEP.biases, WIDTH, 1);
    /// From `HIDDEN` to the vector that good moves are like.
    pub(crate) const QUERY: Layer = layer(VALUE.biases, WIDTH, 2 * WIDTH);
    pub(crate) const ROWS: usize = QUERY.biases.end;
}

/// A side under a rule, as far as it has weights of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Freestyle,
    Standard,
    RenjuBlack,
    RenjuWhite,
    Caro,
}

impl Role {
    pub(crate) const COUNT: usize = 5;

    pub(crate) fn of(rule: Rule, side: Side) -> Self {
        match rule {
            Rule::Freestyle => Self::Freestyle,
            Rule::Standard => Self::Standard,
            Rule::Renju if rule.restricts(side) => Self::RenjuBlack,
            Rule::Renju => Self::RenjuWhite,
            Rule::Caro | Rule::StandardCaro => Self::Caro,
        }
    }

    pub(crate) fn first_class_row(self) -> usize {
        ARM_ROWS + self as usize * ROLE_ROWS
    }

    pub(crate) fn first_head_row(self) -> usize {
        self.first_class_row() + CLASS_ROWS
    }
}

/// Each arm as each side sees it, which is with its own stones black.
pub(crate) struct Views([[Arm; 2]; Arm::COUNT]);

impl Views {
    pub(crate) fn new() -> Self {
        let mut arms = Arm::all();
        let swapped = |arm: Arm| Arm::from_cells(arm.cells().map(|cell| cell.map(|side| !side)));
        Self(std::array::from_fn(|_| {
            let arm = arms.next().expect("there are that many arms");
            [arm, swapped(arm)]
        }))
    }

    /// The arms' row, and the classes' row counted from a role's first. Their sum is the vector.
    ///
    /// A pattern with no stone has no class row, and an arms' row with nothing positive. So a cell
    /// far from all stones adds nothing, and one network serves every size of board.
    pub(crate) fn rows(&self, pattern: Pattern, side: Side) -> (usize, Option<usize>) {
        let [a, b] = pattern.arms.map(|arm| self.0[arm.index()]);
        let [ours, theirs] = [side, !side].map(|side| pattern.classes[side] as usize);
        let class_row = pattern.has_stone().then_some(ours * LineClass::ALL.len() + theirs);
        (pair_index(a[side].index(), b[side].index()), class_row)
    }
}
