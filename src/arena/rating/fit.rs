//! Ratings by maximum likelihood, in the Bradley-Terry model with a draw as half a win.
//!
//! The model takes all games to be independent, and the two of a pair are not. That leaves the
//! ratings right, but not their errors. So these come from the sandwich estimator, which measures
//! how far the pairs really scatter.

use super::pool::{Encounter, Pool};
use crate::arena::elo::expected_score;

/// The slope of the log-odds of winning, for each point of Elo.
const LOGIT_PER_ELO: f64 = std::f64::consts::LN_10 / 400.0;

type Matrix = Vec<Vec<f64>>;

/// One player's rating.
pub(super) struct Estimate {
    pub(super) elo: f64,
    pub(super) standard_error: f64,
    /// The first of the players who are linked to this one by games.
    pub(super) group: usize,
}

pub(super) struct Fit {
    pub(super) estimates: Vec<Estimate>,
    /// The winner and the loser of each encounter that was given one draw more. One side took all
    /// the points there, and no other games hold the two together, so no finite gap is the likeliest.
    pub(super) sweeps: Vec<[usize; 2]>,
}

/// An encounter, as the likelihood sees it.
struct Link {
    players: [usize; 2],
    games: f64,
    points: f64,
}

/// `anchors` has the rating of each player whose rating is given. A group with none averages zero.
pub(super) fn fit(pool: &Pool, anchors: &[Option<f64>]) -> Fit {
    let count = pool.names.len();
    let (links, sweeps) = links(pool);
    let met =
        reachable(count, links.iter().flat_map(|&Link { players: [a, b], .. }| [[a, b], [b, a]]));
    let members = |player: usize| {
        let met = &met[player];
        (0..count).filter(move |&other| met[other])
    };
    let group = |player| members(player).next().unwrap_or(player);
    let anchor_near = |player| members(player).find_map(|member| anchors[member]);
    // Only differences can be found, so in a group without an anchor one player stays at zero.
    let is_fixed: Vec<_> = (0..count)
        .map(|p| anchors[p].is_some() || (anchor_near(p).is_none() && group(p) == p))
        .collect();
    let mut elos: Vec<_> =
        (0..count).map(|p| anchors[p].or_else(|| anchor_near(p)).unwrap_or(0.0)).collect();
    let response = maximise(&links, &is_fixed, &mut elos);

    let scatter_of = |(link, encounter): (&Link, &Encounter)| {
        let ([a, b], assumed_draws) = (link.players, link.games - encounter.results.games() as f64);
        let samples = encounter.samples().chain([(1.0, 0.5, assumed_draws)]);
        scatter(samples, expected_score(elos[a] - elos[b]))
    };
    let scatters: Vec<_> = links.iter().zip(pool.encounters.values()).map(scatter_of).collect();
    let estimate = |player: usize| {
        // How the rating moves with each player's points.
        let (mut elo, mut slopes) = (elos[player], response[player].clone());
        if anchor_near(player).is_none() {
            let size = members(player).count() as f64;
            for member in members(player) {
                elo -= elos[member] / size;
                slopes.iter_mut().zip(&response[member]).for_each(|(own, its)| *own -= its / size);
            }
        }
        let terms = links.iter().zip(&scatters);
        let variance: f64 = terms
            .map(|(&Link { players: [a, b], .. }, scatter)| {
                scatter * (slopes[a] - slopes[b]).powi(2)
            })
            .sum();
        Estimate { elo, standard_error: variance.sqrt(), group: group(player) }
    };
    Fit { estimates: (0..count).map(estimate).collect(), sweeps }
}

/// The encounters in the pool's order, and the [sweeps](Fit::sweeps) among them.
fn links(pool: &Pool) -> (Vec<Link>, Vec<[usize; 2]>) {
    let mut links: Vec<_> = pool
        .encounters
        .iter()
        .map(|(&players, encounter)| {
            let (games, halves) = (encounter.results.games(), encounter.results.half_points());
            Link { players, games: games as f64, points: halves as f64 / 2.0 }
        })
        .collect();
    let scored = links.iter().flat_map(|&Link { players: [a, b], games, points }| {
        [(points > 0.0).then_some([a, b]), (points < games).then_some([b, a])]
    });
    let scored = reachable(pool.names.len(), scored.flatten());
    let mut sweeps = Vec::new();
    for link in &mut links {
        let [a, b] = link.players;
        if scored[a][b] != scored[b][a] {
            sweeps.push(if scored[a][b] { [a, b] } else { [b, a] });
            (link.games, link.points) = (link.games + 1.0, link.points + 0.5);
        }
    }
    (links, sweeps)
}

/// For each player, whom a chain of steps leads to. Everybody reaches themselves.
fn reachable(count: usize, steps: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<bool>> {
    let mut next = vec![Vec::new(); count];
    steps.for_each(|[from, to]| next[from].push(to));
    let from = |start: usize| {
        let (mut is_reached, mut waiting) = (vec![false; count], vec![start]);
        while let Some(player) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[player], true) {
                waiting.extend_from_slice(&next[player]);
            }
        }
        is_reached
    };
    (0..count).map(from).collect()
}

/// Newton's method. Returns how each rating then moves with each player's points.
fn maximise(links: &[Link], is_fixed: &[bool], elos: &mut [f64]) -> Matrix {
    /// Far from the maximum the likelihood is nearly flat, and a full step would overshoot.
    const LONGEST_STEP: f64 = 200.0;
    let count = elos.len();
    let mut response = Matrix::new();
    for _ in 0..500 {
        let (mut surplus, mut slopes) = (vec![0.0; count], vec![vec![0.0; count]; count]);
        for &Link { players: [a, b], games, points } in links {
            let expected = expected_score(elos[a] - elos[b]);
            let slope = games * (expected * (1.0 - expected)).max(1e-9) * LOGIT_PER_ELO;
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                surplus[own] += sign * (points - games * expected);
                slopes[own][own] += slope;
                slopes[own][other] -= slope;
            }
        }
        response = inverse_among_free(slopes, is_fixed);
        let step = |row: &Vec<f64>| row.iter().zip(&surplus).map(|(a, b)| a * b).sum::<f64>();
        let steps: Vec<_> = response.iter().map(step).collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        let share = (LONGEST_STEP / longest).min(1.0);
        elos.iter_mut().zip(steps).for_each(|(elo, step)| *elo += share * step);
        if longest < 1e-4 {
            break;
        }
    }
    response
}

/// Gauss-Jordan elimination in place, with zeros for the fixed players' rows and columns. What is
/// left is positive definite, so it needs no pivoting.
fn inverse_among_free(mut matrix: Matrix, is_fixed: &[bool]) -> Matrix {
    for (player, &is_fixed) in is_fixed.iter().enumerate() {
        let mut own = std::mem::take(&mut matrix[player]);
        let pivot = std::mem::replace(&mut own[player], 1.0);
        for value in &mut own {
            *value = if is_fixed { 0.0 } else { *value / pivot };
        }
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[player]);
            row.iter_mut().zip(&own).for_each(|(value, own)| *value -= factor * own);
        }
        matrix[player] = own;
    }
    matrix
}

/// The variance of an encounter's points, from its samples' distances to the `expected` score.
///
/// Two more samples with the variance of independent, decisive games are mixed in, so that a short
/// run of like results is not taken for proof. One sample is allowed for the fitted rating.
fn scatter(samples: impl Iterator<Item = (f64, f64, f64)>, expected: f64) -> f64 {
    let (mut count, mut games, mut squares) = (0.0, 0.0, 0.0);
    for (size, points, times) in samples {
        (count, games) = (count + times, games + size * times);
        squares += (points - size * expected).powi(2) * times;
    }
    (squares * count + 2.0 * games * expected * (1.0 - expected)) / (count + 1.0)
}
