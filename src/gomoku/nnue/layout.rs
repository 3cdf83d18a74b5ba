//! Where each weight is. The whole network is one table of rows, and all rows have one width.

use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{Arm, Knights, LineClass, Patterns};

/// The numbers in one side's view of a cell, and the neurons in each hidden layer.
pub(crate) const WIDTH: usize = 32;
/// The integer that stands for 1.0 in a vector, a neuron or a bias.
pub(crate) const ONE: i32 = 128;
/// The integer that stands for 1.0 in the weights between neurons.
pub(crate) const WEIGHT_ONE: i32 = 512;
/// Where a cell's vector is clipped. The cells that one stone changes then add up within 16 bits.
pub(crate) const CELL_LIMIT: i16 = 511;
/// The integer that stands for 1.0 in the square of a clipped vector.
pub(crate) const SQUARE_ONE: i32 = ONE * ONE / (CELL_LIMIT as i32 + 1);
/// The sum of all cells' squares is divided by this.
pub(crate) const POOLING: i32 = 16;
/// A move's policy comes from its cell, the cells at its sides, and those at its corners.
pub(crate) const QUERIES: usize = 3;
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
/// Then each role has a row for each two line classes, one for each count of knights, and its head.
const CLASS_ROWS: usize = LineClass::ALL.len() * LineClass::ALL.len();
pub(crate) const ROWS_BEFORE_HEAD: usize = CLASS_ROWS + Knights::COUNT;
pub(crate) const ROLE_ROWS: usize = ROWS_BEFORE_HEAD + head::ROWS;
pub(crate) const ROWS: usize = ARM_ROWS + Role::COUNT * ROLE_ROWS;

/// The rows of a head: the layers that follow the sum over all cells.
pub(crate) mod head {
    use super::{QUERIES, WIDTH};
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
    /// From `HIDDEN` to the vectors that good moves and their neighbours are like.
    pub(crate) const QUERY: Layer = layer(VALUE.biases, WIDTH, QUERIES * 2 * WIDTH);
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

    fn first_class_row(self) -> usize {
        ARM_ROWS + self as usize * ROLE_ROWS
    }

    /// The row of knights as this role sees them. With no stone they add nothing.
    fn knight_row(self, knights: Knights) -> Option<usize> {
        knights.has_stone().then(|| self.first_class_row() + CLASS_ROWS + knights.index())
    }

    pub(crate) fn first_head_row(self) -> usize {
        self.first_class_row() + ROWS_BEFORE_HEAD
    }
}

/// For each side's view, the rows that add up to a vector.
pub(crate) type Sources = [[Option<usize>; 2]; 2];

/// The sources of each pattern's vector under a rule.
///
/// A pattern with no stone has no class row, and an arms' row with nothing positive. So a cell far
/// from all stones adds nothing, and one network serves every size of board.
pub(crate) fn pattern_sources(rule: Rule) -> impl Iterator<Item = Sources> {
    // A side sees an arm with its own stones black.
    let swapped = |arm: Arm| Arm::from_cells(arm.cells().map(|cell| cell.map(|side| !side)));
    let views: Vec<_> = Arm::all().map(|arm| [arm.index(), swapped(arm).index()]).collect();
    Patterns::of(rule).all().iter().map(move |pattern| {
        let [a, b] = pattern.arms.map(|arm| views[arm.index()]);
        Side::BOTH.map(|side| {
            let [ours, theirs] = [side, !side].map(|side| pattern.classes[side] as usize);
            let class_row =
                Role::of(rule, side).first_class_row() + ours * LineClass::ALL.len() + theirs;
            [Some(pair_index(a[side], b[side])), pattern.has_stone().then_some(class_row)]
        })
    })
}

/// The sources of the vector for each count of knights.
pub(crate) fn knight_sources(rule: Rule) -> impl Iterator<Item = Sources> {
    Knights::all().map(move |knights| {
        Side::BOTH.map(|side| [Role::of(rule, side).knight_row(knights.seen_by(side)), None])
    })
}
