//! Proofs of forced wins: finding them, and checking them. `docs/proofs.md` is the manual.
//!
//! The side that tries to win is the attacker, and the other is the defender.
//!
//! - [`tree`] is a proof, and [`checker`] judges one. They know the plain rules and nothing else.
//! - [`vcf`] searches for a victory by continuous fours, and [`dfpn`] for any other win. They run on
//!   a [`searcher`], which has a [`board`] of its own and shares a [`table`].
//! - [`extract`] turns what the search has found into a proof.
//! - [`prover`] puts the user's questions to the search, and [`vcf_solver`] the engine's.

mod board;
mod checker;
mod dfpn;
mod extract;
mod prover;
mod searcher;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod vcf;
mod vcf_solver;

pub(crate) use checker::check;
pub(crate) use prover::{Answer, Listing, Prover};
pub(crate) use searcher::{Budget, Goal, Kind};
pub(crate) use tree::{Proof, Turn, spelled};
pub(crate) use vcf_solver::VcfSolver;
