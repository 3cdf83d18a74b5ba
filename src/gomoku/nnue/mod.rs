//! The NNUE: an efficiently updatable neural network, which evaluates positions and orders moves.
//! It works in integers throughout.
//!
//! 1. An empty cell has seven features: the pattern of each of its lines, and the counts of the stones
//!    at three kinds of knight's move. Each feature has a vector for each side's view.
//! 2. A cell's seven vectors are added and clipped. That is where crossing threats combine.
//! 3. A cell with a forcing move is clipped a second time, with more vectors added: those of the
//!    contexts of its lines, and one for each forcing cell nearby on them. That is where threats on
//!    different cells combine.
//! 4. The sums of the squares, of all cells and of each side's forcing cells, feed a hidden layer.
//!    From that comes the value.
//! 5. The hidden layer also gives query vectors: for a move's cell, its sides, its corners, and each
//!    side's forcing cells. The move's policy is the sum of their dot products with those cells.
//!
//! [`layout`] says where each weight is, [`weights`] holds them as they are stored for each
//! [`family`] of rules, perhaps [`packed`], and [`evaluator`] arranges them by one rule's [`feature`]s.
//! [`accumulator`] is the incremental update during a search, [`threats`] is the third step, and
//! [`head`] has the layers after it, which differ by the position's [`bucket`].

mod accumulator;
mod bucket;
mod evaluator;
mod family;
mod feature;
mod head;
#[cfg(feature = "cli")]
mod input;
pub(crate) mod layout;
mod packed;
#[cfg(test)]
mod tests;
mod threats;
mod weights;

pub(crate) use accumulator::Accumulator;
pub(crate) use bucket::Bucket;
pub(crate) use evaluator::Evaluator;
pub(crate) use family::Family;
pub(crate) use feature::Feature;
pub(crate) use weights::{Network, Table};
#[cfg(feature = "cli")]
pub(crate) use {
    feature::FEATURES_OF_A_CELL,
    input::{EmptyBoard, Input},
};
