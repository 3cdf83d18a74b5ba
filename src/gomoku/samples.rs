//! Positions for tests: seeded random games, and positions typed as text.

use super::{BLACK, Point, Position, Rule, Size, WHITE};
use crate::game::{Game, Side, wins};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// A 15x15 position from each side's stones.
pub(super) fn set_up(rule: Rule, black: &str, white: &str, side_to_move: Side) -> Position {
    let stones = |text, side| Point::parse_list(text).unwrap().into_iter().map(move |p| (p, side));
    let stones = stones(black, BLACK).chain(stones(white, WHITE));
    Position::with_stones(Size::default(), rule, stones, side_to_move).unwrap()
}

/// Every position of one random game that is not yet over, from the empty board on.
///
/// Each side tends to play near its own stones and declines to win, so that the board fills with
/// the threats, overlines and fouls that uniform play would rarely produce.
pub(super) fn random_game(size: Size, rule: Rule, seed: u64, most_moves: usize) -> Vec<Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut position = Position::new(size, rule);
    let mut positions = vec![position.clone()];
    let points: Vec<Point> = size.points().collect();
    for _ in 0..most_moves * 8 {
        let own: Vec<Point> = position.moves().iter().rev().skip(1).step_by(2).copied().collect();
        let point = match own.choose(&mut rng) {
            Some(near) if rng.random_ratio(5, 6) => Point::new(
                near.x.wrapping_add_signed(rng.random_range(-2..=2)),
                near.y.wrapping_add_signed(rng.random_range(-2..=2)),
            ),
            _ => *points.choose(&mut rng).unwrap(),
        };
        if positions.len() > most_moves || position.play(point).is_err() {
            continue;
        }
        if position.outcome().is_some() {
            position.undo();
        } else {
            positions.push(position.clone());
        }
    }
    positions
}

/// The positions of `games` random games under every rule.
pub(super) fn random_positions(size: Size, games: u64, most_moves: usize) -> Vec<Position> {
    let games_of =
        |&rule| (0..games).flat_map(move |seed| random_game(size, rule, seed, most_moves));
    Rule::ALL.iter().flat_map(games_of).collect()
}

/// The empty points where `side` would win at once, by the referee.
pub(super) fn winning_points(position: &Position, side: Side) -> Vec<Point> {
    let live = Position::with_stones(position.size(), position.rule(), position.stones(), side);
    let position = live.unwrap().with_dead_stones(position.dead_stones()).unwrap();
    position.size().points().filter(|&point| wins(&position, point)).collect()
}
