//! Each row of the network as a sum of factors that it shares with like rows.
//!
//! A rare pattern so borrows from common ones, and a rule with few games from the other rules.
//! Each row also has a factor of its own, which decays unless the games speak for it.
//! In training that goes on from a network, the factors are changes to its rows.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::rows::{self, Row, ZERO, add};
use crate::game::Side;
use crate::gomoku::flags::Arm;
use crate::gomoku::nnue::Network;
use crate::gomoku::nnue::layout::{ARM_ROWS, ROLE_ROWS, ROWS, pair_index};
use rand::RngExt;
use std::collections::HashMap;

/// The decay of a row's own factor over one epoch. More games thus let rows differ more.
const OWN_DECAY_PER_EPOCH: f32 = 800.0;
/// The most of that in one step, which binds only when there are very few games.
const MOST_OWN_DECAY: f32 = 2.0;
const SHARED_DECAY: f32 = 0.02;

/// What the rows that share a factor have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Likeness {
    /// Both arms up to the first stone of this side.
    UpTo(Side, usize),
    /// This many cells of both arms.
    Inner(usize, usize),
    /// One whole arm.
    Arm(usize),
    /// The place among a role's rows.
    Place(usize),
}

/// The first [`ROWS`] factors are the rows' own.
pub(super) struct Factors {
    /// A row, and a shared factor that is part of it.
    links: Vec<(usize, usize)>,
    count: usize,
    /// The rows that the factors add to, if training goes on from a network.
    base: Option<Vec<Row>>,
}

fn arm_pairs(arms: impl Iterator<Item = Arm> + Clone) -> impl Iterator<Item = [Arm; 2]> {
    arms.clone().flat_map(move |a| arms.clone().filter(move |&b| b <= a).map(move |b| [a, b]))
}

fn row_of([a, b]: [Arm; 2]) -> usize {
    pair_index(a.index(), b.index())
}

impl Factors {
    pub(super) fn new(base: Option<&Network>) -> Self {
        let of_arms = arm_pairs(Arm::all()).filter(|arms| arms.iter().any(|arm| arm.has_stone()));
        let of_arms = of_arms.flat_map(|arms| {
            let up_to = |side| {
                let cut = |arm: Arm| Arm::from_cells(arm.cells().take_while(|&c| c != Some(side)));
                Likeness::UpTo(side, row_of(arms.map(cut)))
            };
            let inner = |cells| {
                let cut = |arm: Arm| Arm::from_cells(arm.cells().take(cells));
                Likeness::Inner(cells, row_of(arms.map(cut)))
            };
            let [a, b] = arms.map(|arm| Likeness::Arm(arm.index()));
            [up_to(Side::First), up_to(Side::Second), inner(2), inner(3), a, b]
                .map(|likeness| (row_of(arms), likeness))
        });
        let of_roles =
            (ARM_ROWS..ROWS).map(|row| (row, Likeness::Place((row - ARM_ROWS) % ROLE_ROWS)));
        let mut numbers = HashMap::new();
        let links = of_arms.chain(of_roles).map(|(row, likeness)| {
            let next = ROWS + numbers.len();
            (row, *numbers.entry(likeness).or_insert(next))
        });
        let links = links.collect();
        Self { links, count: ROWS + numbers.len(), base: base.map(rows::of) }
    }

    /// Each factor's pull towards zero in one step.
    pub(super) fn decays(&self, steps_per_epoch: usize) -> Vec<f32> {
        let own = (OWN_DECAY_PER_EPOCH / steps_per_epoch as f32).min(MOST_OWN_DECAY);
        (0..self.count).map(|factor| if factor < ROWS { own } else { SHARED_DECAY }).collect()
    }

    /// Values to begin from. With a base they are zero. Without one, that holds for the rows' own
    /// factors and for biases, and the rest are small and random.
    pub(super) fn first_values(&self, chance: &mut impl RngExt) -> Vec<Row> {
        if self.base.is_some() {
            return vec![ZERO; self.count];
        }
        let mut spreads = vec![0.0; self.count];
        for &(row, factor) in &self.links {
            spreads[factor] = match rows::place_in_head(row) {
                None => 0.05,
                Some(_) if rows::joins_neurons(row) => 0.15,
                Some(_) => 0.0,
            };
        }
        let row = |spread: f32| std::array::from_fn(|_| spread * chance.random_range(-1.0..1.0));
        spreads.into_iter().map(row).collect()
    }

    /// The network's rows.
    #[inline(always)]
    pub(super) fn sums(&self, values: &[Row]) -> Vec<Row> {
        let mut table = values[..ROWS].to_vec();
        for (row, base) in table.iter_mut().zip(self.base.iter().flatten()) {
            add(row, base);
        }
        for &(row, factor) in &self.links {
            add(&mut table[row], &values[factor]);
        }
        table
    }

    /// The factors' gradient, from that of the network's rows.
    #[inline(always)]
    pub(super) fn share(&self, mut gradient: Vec<Row>) -> Vec<Row> {
        gradient.resize(self.count, ZERO);
        let (own, shared) = gradient.split_at_mut(ROWS);
        for &(row, factor) in &self.links {
            add(&mut shared[factor - ROWS], &own[row]);
        }
        gradient
    }

    /// Keeps the rows of patterns with no stone from being positive, as the layout asks.
    pub(super) fn constrain(&self, values: &mut [Row]) {
        for row in arm_pairs(Arm::all().filter(|arm| !arm.has_stone())).map(row_of) {
            let base = self.base.as_ref().map_or(ZERO, |base| base[row]);
            values[row] = std::array::from_fn(|i| values[row][i].min(0.0 - base[i]));
        }
    }
}
