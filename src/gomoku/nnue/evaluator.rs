//! A network arranged for one rule, so that a feature's vector is a single look-up.

use super::Network;
use super::feature::Feature;
use super::head::Head;
use super::layout::{BLOCK, Role};
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::Patterns;
use crate::simd::{Block, Widest, with_instructions};
use crate::sys;
use std::sync::{Arc, Mutex, PoisonError};

/// One block of channels: Black's view, then White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Vector(pub(super) [Block; 2]);

pub(crate) struct Evaluator {
    rule: Rule,
    pub(super) blocks: usize,
    pub(super) patterns: &'static Patterns,
    /// Each feature's vector, block by block.
    pub(super) vectors: Vec<Vector>,
    /// By the side to move.
    pub(super) heads: [Head; 2],
}

impl Evaluator {
    pub(crate) fn new(network: &Network, rule: Rule) -> Self {
        let (shape, patterns) = (network.shape(), Patterns::of(rule));
        let blocks = shape.blocks();
        let mut vectors = Vec::with_capacity(Feature::count(patterns) * blocks);
        sys::populate(vectors.spare_capacity_mut());
        // This is on the clock of a game's first move, so it gets the wider instructions too.
        with_instructions!(Widest::detect(), |_set| {
            for embeddings in Feature::embeddings(shape, rule) {
                for block in 0..blocks {
                    let mut vector = Vector([[0; BLOCK]; 2]);
                    for (view, rows) in vector.0.iter_mut().zip(embeddings) {
                        for row in rows.into_iter().flatten() {
                            let row = network.row(row + block);
                            view.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
                        }
                    }
                    vectors.push(vector);
                }
            }
        });
        let heads = Side::BOTH.map(|side| Head::new(network, Role::of(rule, side), side));
        Self { rule, blocks, patterns, vectors, heads }
    }

    /// That of the built-in network. Engines share it, and only the last rule's is kept for them:
    /// one for each rule would not fit a small memory limit.
    pub(crate) fn built_in(rule: Rule) -> Arc<Self> {
        static LATEST: Mutex<Option<Arc<Evaluator>>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|evaluator| evaluator.rule != rule);
        Arc::clone(latest.get_or_insert_with(|| Arc::new(Self::new(&Network::built_in(), rule))))
    }
}
