//! The network in floating point, for one rule: its outputs, and the gradient of their loss.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::lessons::Lesson;
use super::rows::{Row, ZERO, add, add_scaled, dot};
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::Patterns;
use crate::gomoku::network::layout::{CELL_LIMIT, ONE, POOLING, ROWS, Role, Views, WIDTH, head};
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
    query: [Row; 2],
    pub(super) value: f32,
}

pub(super) struct Model {
    rule: Rule,
    /// For each pattern and side, the rows that add up to its vector.
    sources: Vec<[(usize, Option<usize>); 2]>,
    table: Vec<Row>,
    vectors: Vec<[Row; 2]>,
    table_gradient: Vec<Row>,
    vector_gradient: Vec<[Row; 2]>,
    /// The clipped vectors of the latest position's cells, and the policy of its choices.
    cells: Vec<[Row; 2]>,
    pub(super) policy: Vec<f32>,
}

impl Model {
    pub(super) fn new(rule: Rule) -> Self {
        let views = Views::new();
        let source = |pattern, side| {
            let (arm_row, class_row) = views.rows(pattern, side);
            (arm_row, class_row.map(|row| Role::of(rule, side).first_class_row() + row))
        };
        let patterns = Patterns::of(rule).all().iter();
        let sources: Vec<_> = patterns.map(|&p| Side::BOTH.map(|side| source(p, side))).collect();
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
        }
    }

    /// Takes the network's rows.
    #[inline(always)]
    pub(super) fn load(&mut self, table: Vec<Row>) {
        let vectors = self.vectors.as_flattened_mut().iter_mut();
        for (vector, &(arm_row, class_row)) in vectors.zip(self.sources.as_flattened()) {
            *vector = table[arm_row];
            add(vector, class_row.map_or(&ZERO, |row| &table[row]));
        }
        self.table = table;
    }

    /// The gradient of the network's rows, over all that was learned since the last call.
    #[inline(always)]
    pub(super) fn gradient(&mut self) -> Vec<Row> {
        let mut gradient = std::mem::replace(&mut self.table_gradient, vec![ZERO; ROWS]);
        let slopes = self.vector_gradient.as_flattened_mut().iter_mut();
        for (slope, &(arm_row, class_row)) in slopes.zip(self.sources.as_flattened()) {
            add(&mut gradient[arm_row], slope);
            if let Some(row) = class_row {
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
        for (cell, patterns) in self.cells.iter_mut().zip(&lesson.situation.cells) {
            for (view, side) in [lesson.mover, !lesson.mover].into_iter().enumerate() {
                let mut sum = ZERO;
                for pattern in patterns {
                    add(&mut sum, &self.vectors[pattern.index()][side]);
                }
                for x in &mut sum {
                    *x = x.clamp(0.0, CLIP);
                }
                add_scaled(&mut pooled[view], 1.0 / POOLING as f32, &sum);
                cell[view] = sum;
            }
        }
        let rows = &self.table[Role::of(self.rule, lesson.mover).first_head_row()..];
        let hidden = apply(rows, &head::HIDDEN, &pooled, 0.0);
        let deep = apply(rows, &head::DEEP, &hidden, 0.0);
        let [[value, ..]] = apply(rows, &head::VALUE, &deep, f32::MIN);
        let query = apply(rows, &head::QUERY, &hidden, f32::MIN);
        self.policy.clear();
        for cell in &self.cells[..lesson.situation.choices] {
            self.policy.push(dot(cell, &query));
        }
        Neurons { pooled, hidden, deep, query, value }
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
        let Neurons { pooled, hidden, deep, query, value } = self.forward(lesson);
        let (mut by_value, mut by_query) = ([ZERO], [ZERO; 2]);
        by_value[0][0] = self.compare(lesson, value, loss);
        for (cell, &slope) in self.cells.iter().zip(&self.policy) {
            add_scaled(&mut by_query[0], slope, &cell[0]);
            add_scaled(&mut by_query[1], slope, &cell[1]);
        }

        let first = Role::of(self.rule, lesson.mover).first_head_row();
        let (rows, gradient) = (&self.table[first..], &mut self.table_gradient[first..]);
        let by_deep = reverse(rows, gradient, &head::VALUE, &deep, &by_value);
        let mut by_hidden = reverse(rows, gradient, &head::DEEP, &hidden, &by_deep);
        add(&mut by_hidden[0], &reverse(rows, gradient, &head::QUERY, &hidden, &by_query)[0]);
        let by_pooled = reverse(rows, gradient, &head::HIDDEN, &pooled, &by_hidden);

        for (index, (cell, patterns)) in self.cells.iter().zip(&lesson.situation.cells).enumerate()
        {
            let by_policy = self.policy.get(index).copied().unwrap_or(0.0);
            for (view, side) in [lesson.mover, !lesson.mover].into_iter().enumerate() {
                let mut slope = ZERO;
                for i in 0..WIDTH {
                    let through = by_pooled[view][i] / POOLING as f32 + by_policy * query[view][i];
                    let is_clipped = cell[view][i] <= 0.0 || cell[view][i] >= CLIP;
                    slope[i] = if is_clipped { 0.0 } else { through };
                }
                for pattern in patterns {
                    add(&mut self.vector_gradient[pattern.index()][side], &slope);
                }
            }
        }
    }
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
