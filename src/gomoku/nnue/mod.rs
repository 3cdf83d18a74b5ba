//! The NNUE: an efficiently updatable neural network, which evaluates positions and orders moves.
//! It works in integers throughout.
//!
//! 1. An empty cell has seven features: the pattern of each of its lines, and the counts of the stones
//!    at three kinds of knight's move. Each feature has a vector for each side's view.
//! 2. A cell's seven vectors are added and clipped. That is where crossing threats combine.
//! 3. The sum of all cells' squares feeds a hidden layer, and from that comes the value.
//! 4. The hidden layer also gives three query vectors: for a move's cell, for its sides and for its
//!    corners. The move's policy is the sum of the dot products of those nine cells with them.
//!
//! [`layout`] says where each weight is, [`weights`] holds them as they are stored, [`evaluator`]
//! arranges them by one rule's [`feature`]s, [`accumulator`] is the incremental update during a search, and
//! [`head`] has the layers after it, which differ by the position's [`bucket`].

mod accumulator;
mod bucket;
mod evaluator;
mod feature;
mod head;
#[cfg(feature = "cli")]
mod input;
pub(crate) mod layout;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use accumulator::Accumulator;
pub(crate) use bucket::Bucket;
pub(crate) use evaluator::Evaluator;
pub(crate) use weights::Network;
#[cfg(feature = "cli")]
pub(crate) use {
    feature::{FEATURES_OF_A_CELL, Feature},
    input::{EmptyBoard, Input},
};
