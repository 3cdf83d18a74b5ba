//! The network that estimates positions and orders moves. It works in integers throughout.
//!
//! 1. Each line through an empty cell has a pattern, and each pattern a vector for each side's view.
//!    So has the count of the stones a knight's move away.
//! 2. A cell's five vectors are added and clipped. That is where crossing threats combine.
//! 3. The sum of all cells' squares feeds a hidden layer, and from that comes the value.
//! 4. The hidden layer also gives three vectors to look for: in a move's cell, at its sides and at
//!    its corners. The move's policy is the likeness of those nine cells to them.
//!
//! [`layout`] says where each weight is, [`weights`] holds them as they are stored, [`evaluator`]
//! arranges them for one rule, [`accumulator`] keeps the sums current during a search, and [`head`]
//! has the layers after them.

mod accumulator;
mod evaluator;
mod head;
pub(crate) mod layout;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use accumulator::Accumulator;
pub(crate) use evaluator::Evaluator;
pub(crate) use weights::Network;
