//! Positions for tests: seeded random games, and positions typed as text.

use super::{BLACK, Point, Position, Rule, Size, WHITE};
use crate::game::{Game, Side, wins};
use proptest::prelude::{Strategy, any};
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use std::cell::RefCell;

/// A 15x15 position from each side's stones.
pub(super) fn set_up(rule: Rule, black: &str, white: &str, side_to_move: Side) -> Position {
    let stones = |text, side| Point::parse_list(text).unwrap().into_iter().map(move |p| (p, side));
    let stones = stones(black, BLACK).chain(stones(white, WHITE));
    Position::with_stones(Size::default(), rule, stones, side_to_move).unwrap()
}

/// Every position of a game that is not yet over, from the empty board on.
///
/// Each side tends to play near its own stones and declines to win, so that the board fills with
/// the threats, overlines and fouls that uniform play would rarely produce.
fn games(size: Size, rule: Rule, most_moves: usize) -> impl Strategy<Value = Vec<Position>> {
    let attempt = (any::<Index>(), 0..6, -2..=2_i8, -2..=2_i8);
    proptest::collection::vec(attempt, most_moves * 8).prop_map(move |attempts| {
        let mut position = Position::new(size, rule);
        let (mut positions, points) = (vec![position.clone()], size.points().collect::<Vec<_>>());
        for (choice, die, dx, dy) in attempts {
            let own: Vec<_> = position.moves().iter().rev().skip(1).step_by(2).collect();
            let point = if own.is_empty() || die == 0 {
                *choice.get(&points)
            } else {
                let near = choice.get(&own);
                Point::new(near.x.wrapping_add_signed(dx), near.y.wrapping_add_signed(dy))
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
    })
}

/// The seed is fixed, so a failure repeats without a file to remember it.
fn runner(cases: u32, rule: Rule) -> TestRunner {
    let rng_seed = RngSeed::Fixed(rule.code().into());
    TestRunner::new(Config { cases, rng_seed, failure_persistence: None, ..Config::default() })
}

/// Checks a property of `cases` random games under each of `rules`.
pub(super) fn check_games(
    size: Size,
    rules: &[Rule],
    cases: u32,
    most_moves: usize,
    property: impl FnMut(Vec<Position>),
) {
    let property = RefCell::new(property);
    for &rule in rules {
        let result = runner(cases, rule).run(&games(size, rule, most_moves), |game| {
            property.borrow_mut()(game);
            Ok(())
        });
        if let Err(TestError::Fail(cause, _) | TestError::Abort(cause)) = result {
            panic!("{size} {rule}: {cause}");
        }
    }
}

/// Checks a property of each position of such games.
pub(crate) fn check_positions(
    size: Size,
    rules: &[Rule],
    cases: u32,
    most_moves: usize,
    mut property: impl FnMut(Position),
) {
    check_games(size, rules, cases, most_moves, |game| game.into_iter().for_each(&mut property));
}

/// The positions of such games, for tests that pick among them.
pub(super) fn random_positions(
    size: Size,
    rules: &[Rule],
    cases: u32,
    most_moves: usize,
) -> Vec<Position> {
    let mut positions = Vec::new();
    check_games(size, rules, cases, most_moves, |game| positions.extend(game));
    positions
}

/// The empty points where `side` would win at once, by the referee.
pub(super) fn winning_points(position: &Position, side: Side) -> Vec<Point> {
    let live = Position::with_stones(position.size(), position.rule(), position.stones(), side);
    let position = live.unwrap().with_dead_stones(position.dead_stones()).unwrap();
    position.size().points().filter(|&point| wins(&position, point)).collect()
}
