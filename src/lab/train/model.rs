//! The network in floating point, for one rule: its outputs, and the gradient of their loss.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::lessons::Lesson;
use super::rows::{Row, ZERO, add, add_scaled, dot};
use crate::gomoku::Rule;
use crate::gomoku::flags::{Cell, Knights};
use crate::gomoku::nnue::layout::{
    CELL_LIMIT, ONE, POOLING, QUERIES, ROWS, Role, Sources, WIDTH, head, knight_sources,
    pattern_sources,
};
use crate::gomoku::search::{Sight, Situation};
use std::fmt;

/// How much the value's loss counts beside the policy's, whose gradient is much the larger.
const VALUE_WEIGHT: f32 = 3.0;
const CLIP: f32 = CELL_LIMIT as f32 / ONE as f32;

/// Sums of cross-entropies.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    value: f64,
    policy: f64,
    positions: u64,
    moves: u64,
    moves_guessed: u64,
}

impl Loss {
    /// What the gradient is of.
    #[cfg(test)]
    pub(super) fn total(self) -> f64 {
        f64::from(VALUE_WEIGHT) * self.value + self.policy
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (positions, moves) = (self.positions.max(1) as f64, self.moves.max(1) as f64);
        let (value, policy) = (self.value / positions, self.policy / moves);
        let guessed = 100.0 * self.moves_guessed as f64 / moves;
        write!(f, "value {value:.4}, policy {policy:.3}, {guessed:.1}% guessed")
    }
}

/// The neurons for one position. Pairs of rows have the mover's view first.
pub(super) struct Neurons {
    pooled: [Row; 2],
    hidden: [Row; 1],
    deep: [Row; 1],
    queries: [Row; 2 * QUERIES],
    pub(super) value: f32,
}

pub(super) struct Model {
    rule: Rule,
    /// For each count of knights, and then for each pattern.
    sources: Vec<Sources>,
    table: Vec<Row>,
    vectors: Vec<[Row; 2]>,
    table_gradient: Vec<Row>,
    vector_gradient: Vec<[Row; 2]>,
    /// The clipped vectors of the latest position's cells, and the policy of its choices.
    cells: Vec<[Row; 2]>,
    pub(super) policy: Vec<f32>,
    /// Each cell's likeness to each query, and later the slope by that. It is zero between passes.
    likenesses: Vec<[f32; QUERIES]>,
}

impl Model {
    pub(super) fn new(rule: Rule) -> Self {
        let sources: Vec<_> = knight_sources(rule).chain(pattern_sources(rule)).collect();
        let zeros = vec![[ZERO; 2]; sources.len()];
        Self {
            rule,
            sources,
            table: Vec::new(),
            vectors: zeros.clone(),
            table_gradient: vec![ZERO; ROWS],
            vector_gradient: zeros,
            cells: Vec::new(),
            policy: Vec::new(),
            likenesses: vec![[0.0; QUERIES]; Cell::COUNT],
        }
    }

    /// Takes the network's rows.
    #[inline(always)]
    pub(super) fn load(&mut self, table: Vec<Row>) {
        let vectors = self.vectors.as_flattened_mut().iter_mut();
        for (vector, rows) in vectors.zip(self.sources.as_flattened()) {
            *vector = ZERO;
            for &row in rows.iter().flatten() {
                add(vector, &table[row]);
            }
        }
        self.table = table;
    }

    /// The gradient of the network's rows, over all that was learned since the last call.
    #[inline(always)]
    pub(super) fn gradient(&mut self) -> Vec<Row> {
        let mut gradient = std::mem::replace(&mut self.table_gradient, vec![ZERO; ROWS]);
        let slopes = self.vector_gradient.as_flattened_mut().iter_mut();
        for (slope, rows) in slopes.zip(self.sources.as_flattened()) {
            for &row in rows.iter().flatten() {
                add(&mut gradient[row], slope);
            }
            *slope = ZERO;
        }
        gradient
    }

    #[inline(always)]
    pub(super) fn forward(&mut self, lesson: &Lesson) -> Neurons {
        let mut pooled = [ZERO; 2];
        self.cells.resize(lesson.situation.cells.len(), [ZERO; 2]);
        for (cell, sight) in self.cells.iter_mut().zip(&lesson.situation.cells) {
            for (view, side) in [lesson.mover, !lesson.mover].into_iter().enumerate() {
                let mut sum = ZERO;
                for vector in vectors_of(sight) {
                    add(&mut sum, &self.vectors[vector][side]);
                }
                for (x, pooled) in sum.iter_mut().zip(&mut pooled[view]) {
                    *x = x.clamp(0.0, CLIP);
                    *pooled += *x * *x / POOLING as f32;
                }
                cell[view] = sum;
            }
        }
        let rows = &self.table[Role::of(self.rule, lesson.mover).first_head_row()..];
        let hidden = apply(rows, &head::HIDDEN, &pooled, 0.0);
        let deep = apply(rows, &head::DEEP, &hidden, 0.0);
        let [[value, ..]] = apply(rows, &head::VALUE, &deep, f32::MIN);
        let queries = apply(rows, &head::QUERY, &hidden, f32::MIN);
        self.set_policy(&lesson.situation, &queries);
        Neurons { pooled, hidden, deep, queries, value }
    }

    #[inline(always)]
    fn set_policy(&mut self, situation: &Situation, queries: &[Row; 2 * QUERIES]) {
        for (cell, sight) in self.cells.iter().zip(&situation.cells) {
            let likenesses = self.likenesses[sight.cell.index()].iter_mut();
            for (likeness, query) in likenesses.zip(queries.as_chunks::<2>().0) {
                *likeness = dot(cell, query);
            }
        }
        self.policy.clear();
        for choice in &situation.cells[..situation.choices] {
            let terms =
                terms_of(choice.cell).map(|(cell, query)| self.likenesses[cell.index()][query]);
            self.policy.push(terms.iter().sum());
        }
        self.likenesses.fill([0.0; QUERIES]);
    }

    /// Adds a lesson's loss.
    pub(super) fn test(&mut self, lesson: &Lesson, loss: &mut Loss) {
        let value = self.forward(lesson).value;
        self.compare(lesson, value, loss);
    }

    /// Adds a lesson's loss. Returns its slope by the value, and leaves those by the policy there.
    #[inline(always)]
    fn compare(&mut self, lesson: &Lesson, value: f32, loss: &mut Loss) -> f32 {
        if let Some(best) = lesson.situation.played {
            let most = self.policy.iter().copied().fold(f32::MIN, f32::max);
            let shortfall = most - self.policy[best];
            // The floor keeps the slopes clear of the slow, subnormal numbers.
            self.policy.iter_mut().for_each(|x| *x = (*x - most).max(-20.0).exp());
            let sum: f32 = self.policy.iter().sum();
            self.policy.iter_mut().for_each(|x| *x /= sum);
            self.policy[best] -= 1.0;
            loss.policy += f64::from(shortfall + sum.ln());
            loss.moves += 1;
            loss.moves_guessed += u64::from(shortfall <= 0.0);
        } else {
            self.policy.clear();
        }
        loss.value +=
            f64::from(value.max(0.0) + (-value.abs()).exp().ln_1p() - lesson.chance * value);
        loss.positions += 1;
        VALUE_WEIGHT * (1.0 / (1.0 + (-value).exp()) - lesson.chance)
    }

    /// Adds a lesson's loss, and its gradient.
    #[inline(always)]
    pub(super) fn learn(&mut self, lesson: &Lesson, loss: &mut Loss) {
        let Neurons { pooled, hidden, deep, queries, value } = self.forward(lesson);
        let (mut by_value, mut by_queries) = ([ZERO], [ZERO; 2 * QUERIES]);
        by_value[0][0] = self.compare(lesson, value, loss);
        for (choice, slope) in lesson.situation.cells.iter().zip(&self.policy) {
            for (cell, query) in terms_of(choice.cell) {
                self.likenesses[cell.index()][query] += slope;
            }
        }
        for (cell, sight) in self.cells.iter().zip(&lesson.situation.cells) {
            let slopes = self.likenesses[sight.cell.index()];
            for (by_query, slope) in by_queries.as_chunks_mut::<2>().0.iter_mut().zip(slopes) {
                add_scaled(&mut by_query[0], slope, &cell[0]);
                add_scaled(&mut by_query[1], slope, &cell[1]);
            }
        }

        let first = Role::of(self.rule, lesson.mover).first_head_row();
        let (rows, gradient) = (&self.table[first..], &mut self.table_gradient[first..]);
        let by_deep = reverse(rows, gradient, &head::VALUE, &deep, &by_value);
        let mut by_hidden = reverse(rows, gradient, &head::DEEP, &hidden, &by_deep);
        add(&mut by_hidden[0], &reverse(rows, gradient, &head::QUERY, &hidden, &by_queries)[0]);
        let by_pooled = reverse(rows, gradient, &head::HIDDEN, &pooled, &by_hidden);

        for (cell, sight) in self.cells.iter().zip(&lesson.situation.cells) {
            let by_likenesses = self.likenesses[sight.cell.index()];
            for (view, side) in [lesson.mover, !lesson.mover].into_iter().enumerate() {
                let mut slope = ZERO;
                for (query, by_likeness) in by_likenesses.into_iter().enumerate() {
                    add_scaled(&mut slope, by_likeness, &queries[2 * query + view]);
                }
                for i in 0..WIDTH {
                    let x = cell[view][i];
                    let through = slope[i] + by_pooled[view][i] * x * (2.0 / POOLING as f32);
                    slope[i] = if x <= 0.0 || x >= CLIP { 0.0 } else { through };
                }
                for vector in vectors_of(sight) {
                    add(&mut self.vector_gradient[vector][side], &slope);
                }
            }
        }
        self.likenesses.fill([0.0; QUERIES]);
    }
}

/// The places among a model's vectors of those that add up to a cell's.
#[inline(always)]
fn vectors_of(sight: &Sight) -> [usize; 5] {
    let [a, b, c, d] = sight.patterns.map(|pattern| Knights::COUNT + pattern.index());
    [a, b, c, d, sight.knights.index()]
}

/// The likenesses that add up to a move's policy, as cells and queries.
#[inline(always)]
fn terms_of(cell: Cell) -> [(Cell, usize); 9] {
    let [sides, corners] = cell.neighbours();
    std::array::from_fn(|term| match term {
        0 => (cell, 0),
        1..=4 => (sides[term - 1], 1),
        _ => (corners[term - 5], 2),
    })
}

#[inline(always)]
fn apply<const IN: usize, const OUT: usize>(
    rows: &[Row],
    layer: &head::Layer,
    inputs: &[Row; IN],
    floor: f32,
) -> [Row; OUT] {
    let mut outputs: [Row; OUT] = std::array::from_fn(|row| rows[layer.biases.start + row]);
    let neurons = rows[layer.weights.clone()].as_chunks::<IN>().0;
    for (output, weights) in outputs.as_flattened_mut().iter_mut().zip(neurons) {
        *output = (*output + dot(weights, inputs)).max(floor);
    }
    outputs
}

/// Adds a layer's gradient, given the slopes by its outputs, and returns the slopes by its inputs.
/// Those are all clipped at zero, so an input that is zero gets none.
#[inline(always)]
fn reverse<const IN: usize, const OUT: usize>(
    rows: &[Row],
    gradient: &mut [Row],
    layer: &head::Layer,
    inputs: &[Row; IN],
    slopes: &[Row; OUT],
) -> [Row; IN] {
    let mut by_inputs = [ZERO; IN];
    for (first, &slope) in layer.weights.clone().step_by(IN).zip(slopes.as_flattened()) {
        for part in 0..IN {
            add_scaled(&mut gradient[first + part], slope, &inputs[part]);
            add_scaled(&mut by_inputs[part], slope, &rows[first + part]);
        }
    }
    for (row, slopes) in layer.biases.clone().zip(slopes) {
        add(&mut gradient[row], slopes);
    }
    for (slope, &input) in by_inputs.as_flattened_mut().iter_mut().zip(inputs.as_flattened()) {
        *slope = if input > 0.0 { *slope } else { 0.0 };
    }
    by_inputs
}
