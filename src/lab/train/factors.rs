//! Feature factorisation: each row of the network is a sum of factors that it shares with like rows.
//!
//! A rare pattern so borrows from common ones, and a rule with few games from the other rules.
//! Each row also has a factor of its own, which decays unless the games speak for it.
//! In training that goes on from a network, the factors are changes to its rows.

use super::adam::{Parameters, Step};
use super::eigenbasis::{Eigenbasis, Rotation};
use super::weights::{Weights, joins_neurons, place_in_head};
use crate::game::Side;
use crate::gomoku::flags::{
    Arm, ContextParts, Knights, Leap, LineClass, LineContext, Neighbour, NeighbourParts,
};
use crate::gomoku::nnue::Bucket;
use crate::gomoku::nnue::layout::{Shape, pair_index};
use crate::simd::{Floats, Row, Widest, with_instructions};
use rand::RngExt;
use rayon::prelude::*;
use std::array::from_fn;
use std::collections::HashMap;

/// The pull on a row's own factor. It is fixed for an epoch, so more games let the rows differ more.
const OWN_DECAY_PER_EPOCH: f32 = 800.0;
/// The most decay of a row's own factor in one step, which binds only when there are very few games.
const MOST_OWN_DECAY: f32 = 2.0;
const SHARED_DECAY: f32 = 0.02;
/// The rows that a thread takes at a time.
const ROWS_PER_TASK: usize = 512;

/// What the rows that share a factor have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Trait {
    /// Both arms up to the first stone of this side.
    UpTo(Side, usize),
    /// This many cells of both arms.
    Inner(usize, usize),
    /// One whole arm.
    Arm(usize),
    /// The place among a role's rows.
    Place(usize),
    /// At least so many stones of this side at this leap.
    AtLeast(usize, Side, u8),
    /// Just these stones at this leap.
    Knights(usize, usize),
    /// One view of the contexts that are alike in one of the ways of [`like_contexts`].
    Context(usize, usize, ContextParts),
    /// The same for the neighbours.
    Neighbour(usize, usize, NeighbourParts),
    /// This place in the heads of all buckets.
    Buckets(usize),
    /// This place in the heads of one phase of the game.
    Phase(usize, usize),
    /// This place in the heads of one kind of threats.
    Threats(usize, usize),
    /// This place in the head of just this bucket.
    Bucket(usize, usize),
}

/// The first factors are the rows' own, one for each, and the shared ones follow. All those of the
/// longer leaps, the forcing cells, the diagonals and the buckets come last and in their order,
/// since older checkpoints lack them.
pub(super) struct Factors {
    /// For each row, its factors.
    of_row: Vec<Vec<u32>>,
    /// For each factor, the rows that it is part of.
    rows_of: Vec<Vec<u32>>,
    /// The rows of the patterns with no stone, which the layout wants never to be positive.
    stoneless: Vec<usize>,
    /// How many factors come before those of the longer leaps.
    pub(super) in_version_1: usize,
    /// What the factors add to.
    base: Weights,
    /// If there is one, the buckets' factors and their part of `base` are in this basis.
    basis: Option<Eigenbasis>,
    instructions: Widest,
}

fn arm_pairs(arms: impl Iterator<Item = Arm> + Clone) -> impl Iterator<Item = [Arm; 2]> {
    arms.clone().flat_map(move |a| arms.clone().filter(move |&b| b <= a).map(move |b| [a, b]))
}

fn embedding_of([a, b]: [Arm; 2]) -> usize {
    pair_index(a.index(), b.index())
}

fn traits_of(arms: [Arm; 2]) -> [Trait; 6] {
    let up_to = |side| {
        let cut = |arm: Arm| Arm::from_cells(arm.cells().take_while(|&cell| cell != Some(side)));
        Trait::UpTo(side, embedding_of(arms.map(cut)))
    };
    let inner = |cells| {
        let cut = |arm: Arm| Arm::from_cells(arm.cells().take(cells));
        Trait::Inner(cells, embedding_of(arms.map(cut)))
    };
    let [a, b] = arms.map(|arm| Trait::Arm(arm.index()));
    [up_to(Side::First), up_to(Side::Second), inner(2), inner(3), a, b]
}

/// A context, with more or less of it left out.
fn like_contexts(whole: ContextParts) -> impl Iterator<Item = ContextParts> {
    let ContextParts { class, grade, counts, opposition } = whole;
    // Of a class only the kind of threat, and of the counts only the highest grade among them.
    let threat =
        [LineClass::OpenThree, LineClass::Four].partition_point(|&it| it as usize <= class);
    let highest = [counts.iter().rposition(|&count| count > 0).map_or(0, |it| it + 1), 0, 0];
    [
        (class, grade, counts, opposition),
        (class, grade, counts, 0),
        (class, 0, counts, 0),
        (class, grade, [0; 3], opposition),
        (class, 0, [0; 3], opposition),
        (class, 0, highest, opposition),
        (class, grade, highest, 0),
        (class, 0, highest, 0),
        (threat, grade, counts, 0),
        (threat, 0, counts, 0),
        (threat, 0, highest, opposition),
        (threat, 0, [0; 3], opposition),
    ]
    .map(|(class, grade, counts, opposition)| ContextParts { class, grade, counts, opposition })
    .into_iter()
}

/// The first row of each embedding of a context or a neighbour, once with each of its traits.
fn traits_of_forcing_cells(shape: Shape) -> Vec<(usize, Trait)> {
    let mut traits = Vec::new();
    for view in 0..2 {
        for (context, parts) in LineContext::all().enumerate() {
            let (row, likes) = (shape.context_embeddings(context)[view], like_contexts(parts));
            traits
                .extend((0..).zip(likes).map(|(way, like)| (row, Trait::Context(view, way, like))));
        }
        for (neighbour, parts) in Neighbour::all().enumerate() {
            let (row, likes) =
                (shape.neighbour_embeddings(neighbour)[view], like_neighbours(parts));
            traits.extend(
                (0..).zip(likes).map(|(way, like)| (row, Trait::Neighbour(view, way, like))),
            );
        }
    }
    traits
}

/// A neighbour, with more or less of it left out.
fn like_neighbours(whole: NeighbourParts) -> impl Iterator<Item = NeighbourParts> {
    let NeighbourParts { class, along, grades: [ours, theirs], gap } = whole;
    let threat =
        [LineClass::OpenThree, LineClass::Four].partition_point(|&it| it as usize <= class);
    [
        (class, [ours, theirs], gap),
        (class, [ours, theirs], 0),
        (threat, [ours, 0], gap),
        (threat, [0, theirs], gap),
        (threat, [ours, 0], 0),
        (threat, [0, theirs], 0),
    ]
    .map(|(class, grades, gap)| NeighbourParts { class, along, grades, gap })
    .into_iter()
}

impl Factors {
    pub(super) fn new(base: Weights) -> Self {
        let shape: Shape = base.shape;
        let mut of_row: Vec<_> = (0..shape.end_of_roles() as u32).map(|row| vec![row]).collect();
        let (mut rows_of, mut numbers, mut stoneless) =
            (of_row.clone(), HashMap::new(), Vec::new());
        of_row.resize(shape.rows(), Vec::new());
        let mut link = |row: usize, shared: Trait, block: usize| {
            let factor = *numbers.entry((shared, block)).or_insert_with(|| {
                rows_of.push(Vec::new());
                rows_of.len() - 1
            });
            rows_of[factor].push(row as u32);
            of_row[row].push(factor as u32);
            rows_of.len()
        };
        for arms in arm_pairs(Arm::all()) {
            for block in 0..shape.blocks() {
                let row = embedding_of(arms) * shape.blocks() + block;
                if arms.iter().any(|arm| arm.has_stone()) {
                    for shared in traits_of(arms) {
                        link(row, shared, block);
                    }
                } else {
                    stoneless.push(row);
                }
            }
        }
        let mut in_version_1 = 0;
        for row in shape.shared_rows()..shape.end_of_roles() {
            let place = (row - shape.shared_rows()) % shape.rows_of_a_role();
            in_version_1 = link(row, Trait::Place(place), 0);
        }
        for leap in 1..Leap::ALL.len() {
            for knights in Knights::all().filter(|knights| knights.has_stone()) {
                let at_least =
                    |side| (1..=knights.count(side)).map(move |n| Trait::AtLeast(leap, side, n));
                let own = Trait::Knights(leap, knights.index());
                for shared in Side::BOTH.into_iter().flat_map(at_least).chain([own]) {
                    for block in 0..shape.blocks() {
                        link(shape.long_knights(leap, knights) + block, shared, block);
                    }
                }
            }
        }
        for (row, shared) in traits_of_forcing_cells(shape) {
            for block in 0..shape.blocks() {
                link(row + block, shared, block);
            }
        }
        for arms in arm_pairs(Arm::all()).filter(|arms| arms.iter().any(|arm| arm.has_stone())) {
            let first = shape.end_of_neighbours() + embedding_of(arms) * shape.blocks();
            for shared in traits_of(arms) {
                for block in 0..shape.blocks() {
                    // The diagonals have the traits of the arms, but factors of their own.
                    link(first + block, shared, shape.blocks() + block);
                }
            }
        }
        for bucket in Bucket::all() {
            let (phase, threats) = bucket.phase_and_threats();
            for (place, row) in shape.head_offsets(bucket).enumerate() {
                link(row, Trait::Buckets(place), 0);
                link(row, Trait::Phase(phase, place), 0);
                link(row, Trait::Threats(threats, place), 0);
                link(row, Trait::Bucket(bucket.index(), place), 0);
            }
        }
        Self {
            of_row,
            rows_of,
            stoneless,
            in_version_1,
            base,
            basis: None,
            instructions: Widest::detect(),
        }
    }

    /// Chooses the basis, once, while the buckets' factors are still zero.
    pub(super) fn set_basis(&mut self, basis: Eigenbasis) {
        basis.rotate(Rotation::IntoBasis, &mut self.base.rows);
        self.basis = Some(basis);
    }

    /// Factors that leave the base as it is.
    pub(super) fn zeros(&self) -> Vec<Parameters> {
        vec![Parameters::default(); self.rows_of.len()]
    }

    /// Factors to train from nothing: small and random, but zero for the rows' own, for biases and for buckets.
    pub(super) fn random(&self, rng: &mut impl RngExt) -> Vec<Parameters> {
        let (shape, mut factors) = (self.base.shape, self.zeros());
        for (factor, rows) in factors.iter_mut().zip(&self.rows_of).skip(shape.end_of_roles()) {
            let row = rows[0] as usize;
            let spread = match place_in_head(shape, row) {
                None => 0.05,
                Some(_) if row < shape.end_of_roles() && joins_neurons(shape, row) => 0.15,
                Some(_) => 0.0,
            };
            factor.values = Row(from_fn(|_| spread * rng.random_range(-1.0..1.0)));
        }
        factors
    }

    /// Sets the network's rows from the factors.
    pub(super) fn sum(&self, factors: &[Parameters], weights: &mut Weights) {
        weights.rows.par_chunks_mut(ROWS_PER_TASK).enumerate().for_each(|(task, rows)| {
            with_instructions!(self.instructions, |v| {
                for (index, row) in (task * ROWS_PER_TASK..).zip(rows) {
                    let mut sum = v.load_row(&self.base.rows[index]);
                    for &factor in &self.of_row[index] {
                        sum = v.plus(sum, v.load_row(&factors[factor as usize].values));
                    }
                    *row = v.store_row(sum);
                }
            });
        });
        if let Some(basis) = &self.basis {
            basis.rotate(Rotation::Back, &mut weights.rows);
        }
    }

    /// Moves the factors one step, given the gradient of the network's rows. That is left in the
    /// factors' basis.
    pub(super) fn descend(
        &self,
        factors: &mut [Parameters],
        gradient: &mut [Row],
        step: Step,
        steps_per_epoch: usize,
    ) {
        if let Some(basis) = &self.basis {
            basis.rotate(Rotation::IntoBasis, gradient);
        }
        let own_factors = self.base.shape.end_of_roles();
        let own_decay = (OWN_DECAY_PER_EPOCH / steps_per_epoch as f32).min(MOST_OWN_DECAY);
        factors.par_chunks_mut(ROWS_PER_TASK).enumerate().for_each(|(task, factors)| {
            with_instructions!(self.instructions, |v| {
                for (index, factor) in (task * ROWS_PER_TASK..).zip(factors) {
                    let mut sum = v.splat(0.0);
                    for &row in &self.rows_of[index] {
                        sum = v.plus(sum, v.load_row(&gradient[row as usize]));
                    }
                    let decay = if index < own_factors { own_decay } else { SHARED_DECAY };
                    step.apply(factor, &v.store_row(sum), decay);
                }
            });
        });
        for &row in &self.stoneless {
            let (values, base) = (&mut factors[row].values.0, &self.base.rows[row].0);
            *values = from_fn(|i| values[i].min(0.0 - base[i]));
        }
    }
}
