//! A network arranged for one rule, so that a pattern's vector is a single look-up.

use super::Network;
use super::head::Head;
use super::layout::{Role, Sources, WIDTH, knight_sources, pattern_sources};
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{Knights, PatternId, Patterns};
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
    knight_vectors: Vec<Vector>,
    /// By the side to move.
    pub(super) heads: [Head; 2],
}

impl Evaluator {
    pub(crate) fn new(network: &Network, rule: Rule) -> Self {
        let row = |row: Option<usize>| row.map_or([0; WIDTH], |row| network.row(row));
        let vector = |sources: Sources| {
            Vector(sources.map(|rows| {
                let [a, b] = rows.map(row);
                from_fn(|i| a[i] + b[i])
            }))
        };
        Self {
            rule,
            patterns: Patterns::of(rule),
            vectors: pattern_sources(rule).map(vector).collect(),
            knight_vectors: knight_sources(rule).map(vector).collect(),
            heads: Side::BOTH.map(|side| Head::new(network, Role::of(rule, side), side)),
        }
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

    #[inline]
    pub(super) fn knight_vector(&self, knights: Knights) -> &Vector {
        &self.knight_vectors[knights.index()]
    }
}
