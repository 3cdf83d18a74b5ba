//! Random openings that a short search finds even.

use super::Player;
use super::playable::{Chance, Playable};
use crate::search::{Limits, Score};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

/// A glance turns most openings away, so that few need the longer look.
const GLANCE_NODES: u64 = 400;
const LOOK_NODES: u64 = 5000;
/// Some boards have no even opening of a given length. The best of this many then serves.
const ATTEMPTS: usize = 200;

/// Adds `stones` random moves to `empty`, or fewer if that many keep ending the game. The result
/// depends on the seed alone, whatever the `judge`, which is the game's engine, searched before.
pub(crate) fn even_opening<G: Playable>(
    empty: &G,
    stones: usize,
    seed: u64,
    judge: &mut dyn Player<G>,
) -> G {
    let mut chance = Chance::seed_from_u64(seed);
    let mut best = (u32::MAX, empty.clone());
    for _ in 0..if stones == 0 { 0 } else { ATTEMPTS } {
        let opening = random_opening(empty, stones, &mut chance);
        let mut lean = lean_of(&opening, GLANCE_NODES, judge);
        if lean <= 2 * G::EVEN as u32 {
            lean = lean_of(&opening, LOOK_NODES, judge);
        }
        if lean <= G::EVEN as u32 {
            return opening;
        } else if lean <= best.0 {
            best = (lean, opening);
        }
    }
    best.1
}

fn random_opening<G: Playable>(empty: &G, stones: usize, chance: &mut Chance) -> G {
    let mut position = empty.clone();
    for _ in 0..stones {
        let Some(&next) = position.opening_options().choose(chance) else { break };
        if position.play(next).is_ok() && position.outcome().is_some() {
            position.undo();
        }
    }
    position
}

/// How far from even the judge finds a position.
fn lean_of<G: Playable>(position: &G, nodes: u64, judge: &mut dyn Player<G>) -> u32 {
    let limits = Limits { memory: Some(0), ..Limits::nodes(nodes) };
    let choice =
        judge.new_game(position, 0).and_then(|()| judge.choose(position, &limits, &mut |_| {}));
    match choice.map(|choice| choice.score) {
        Ok(Some(Score::Draw)) => 0,
        Ok(Some(Score::Estimate(value))) => value.unsigned_abs(),
        _ => u32::MAX,
    }
}
