//! A network arranged for one rule, so that a feature's vector is a single look-up.

use super::feature::Feature;
use super::head::Head;
use super::layout::{BLOCK, Role};
use super::{Bucket, Network};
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
    /// For each bucket. Only in renju do the sides differ, and then White's follow Black's.
    heads: Vec<Head>,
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
        let mut roles = Side::BOTH.map(|side| Role::of(rule, side)).to_vec();
        roles.dedup();
        let heads_of = |role| Bucket::all().map(move |bucket| Head::new(network, role, bucket));
        Self {
            rule,
            blocks,
            patterns,
            vectors,
            heads: roles.into_iter().flat_map(heads_of).collect(),
        }
    }

    #[inline]
    pub(super) fn head(&self, mover: Side, bucket: Bucket) -> &Head {
        let first = if mover == Side::First { 0 } else { self.heads.len() - Bucket::COUNT };
        &self.heads[first + bucket.index()]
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
