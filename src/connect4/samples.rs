//! For property tests: seeded random games, and minimax over the plain rules as their oracle.

use super::{Column, Position, Size};
use crate::game::{Game, Outcome, Side};
use proptest::prelude::any;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::RefCell;
use std::collections::HashMap;

pub(super) fn size(width: u32, height: u32) -> Size {
    Size::new(width, height).unwrap()
}

/// Checks a property of each position of some random games, which end where no move is `allowed`.
/// The seed is fixed, so a failure repeats without a file to remember it.
pub(super) fn check_games(
    size: Size,
    cases: u32,
    allowed: fn(&Position) -> bool,
    property: impl FnMut(&Position),
) {
    let mut config = Config::with_cases(cases);
    (config.rng_seed, config.failure_persistence) = (RngSeed::Fixed(1), None);
    let games = proptest::collection::vec(any::<Index>(), size.area());
    let property = RefCell::new(property);
    let result = TestRunner::new(config).run(&games, |choices| {
        let mut position = Position::new(size);
        for choice in choices {
            property.borrow_mut()(&position);
            let mut children: Vec<_> = position.children().map(|child| child.1).collect();
            children.retain(|next| next.outcome().is_none() && allowed(next));
            if children.is_empty() {
                break;
            }
            position = children.swap_remove(choice.index(children.len()));
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("on {size}: {failure}"));
}

/// Checks a property of positions with at most `most_empty` empty cells, from games in which both
/// sides avoid a loss in one. Without that, nearly all would be decided at once.
pub(super) fn check_endgames(
    size: Size,
    games: u32,
    most_empty: i32,
    mut property: impl FnMut(&Position),
) {
    let (mut checked, is_safe) = (0, |next: &Position| winning_columns(next).is_empty());
    check_games(size, games, is_safe, |position| {
        if position.empty_cells() <= most_empty {
            property(position);
            checked += 1;
        }
    });
    assert!(checked > 0, "no game on {size} came near enough to its end");
}

/// The columns after which the position passes a test, from the left.
pub(super) fn columns_where(position: &Position, test: fn(&Position) -> bool) -> Vec<Column> {
    let mut columns: Vec<_> = position.children().filter(|c| test(&c.1)).map(|c| c.0).collect();
    columns.sort_unstable();
    columns
}

pub(super) fn winning_columns(position: &Position) -> Vec<Column> {
    columns_where(position, |next| matches!(next.outcome(), Some(Outcome::Win(_))))
}

pub(super) fn mirrored(position: &Position) -> Position {
    let mut image = Position::new(position.size());
    for column in position.moves() {
        image.play(Column(position.size().width() - 1 - column.0)).unwrap();
    }
    image
}

/// Minimax over every move, remembering scores by the stones themselves.
#[derive(Default)]
pub(super) struct Oracle(HashMap<Vec<Vec<Side>>, i32>);

impl Oracle {
    pub(super) fn score(&mut self, position: &Position) -> i32 {
        match position.outcome() {
            Some(Outcome::Draw) => return 0,
            Some(Outcome::Win(_)) => return -(position.empty_cells() / 2 + 1),
            None => {}
        }
        let stones: Vec<_> =
            position.size().columns().map(|c| position.stones_in(c).to_vec()).collect();
        if let Some(&score) = self.0.get(&stones) {
            return score;
        }
        let score = position.children().map(|(_, next)| -self.score(&next)).max().unwrap();
        self.0.insert(stones, score);
        score
    }

    pub(super) fn score_of_move(&mut self, position: &Position, column: Column) -> i32 {
        -self.score(&position.children().find(|child| child.0 == column).unwrap().1)
    }
}
