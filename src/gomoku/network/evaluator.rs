//! A network arranged for one rule, so that a pattern's vector is a single look-up.

use super::Network;
use super::head::Head;
use super::layout::{Role, Views, WIDTH};
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{PatternId, Patterns};
use crate::simd::Block;
use std::array::from_fn;
use std::sync::{Arc, Mutex, PoisonError};

/// Black's view, then White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Vector(pub(super) [Block; 2]);

pub(crate) struct Evaluator {
    rule: Rule,
    pub(super) patterns: &'static Patterns,
    vectors: Vec<Vector>,
    /// By the side to move.
    pub(super) heads: [Head; 2],
}

impl Evaluator {
    pub(crate) fn new(network: &Network, rule: Rule) -> Self {
        let (patterns, views) = (Patterns::of(rule), Views::new());
        let vectors = patterns.all().iter().map(|&pattern| {
            Vector(Side::BOTH.map(|side| {
                let (arm_row, class_row) = views.rows(pattern, side);
                let first = Role::of(rule, side).first_class_row();
                let classes = class_row.map_or([0; WIDTH], |row| network.row(first + row));
                let arms = network.row(arm_row);
                from_fn(|i| arms[i] + classes[i])
            }))
        });
        let heads = Side::BOTH.map(|side| Head::new(network, Role::of(rule, side), side));
        Self { rule, patterns, vectors: vectors.collect(), heads }
    }

    /// That of the built-in network. Engines share it, and only the last rule's is kept for them:
    /// one for each rule would not fit a small memory limit.
    pub(crate) fn built_in(rule: Rule) -> Arc<Self> {
        static LATEST: Mutex<Option<Arc<Evaluator>>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|evaluator| evaluator.rule != rule);
        Arc::clone(latest.get_or_insert_with(|| Arc::new(Self::new(&Network::built_in(), rule))))
    }

    #[inline]
    pub(super) fn vector(&self, pattern: PatternId) -> &Vector {
        &self.vectors[pattern.index()]
    }
}
