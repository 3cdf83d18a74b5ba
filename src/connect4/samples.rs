//! For tests: seeded random positions, and a plain search of the referee's rules to judge them by.

use super::{Column, Position, Size};
use crate::game::{Game, Outcome, Side};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use std::collections::HashMap;

pub(super) fn size(width: u32, height: u32) -> Size {
    Size::new(width, height).unwrap()
}

/// The positions of a random game in which nobody takes a win, up to where every move would end it.
pub(super) fn random_game(size: Size, seed: u64) -> Vec<Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let next = |position: &Position| {
        let quiet: Vec<_> =
            position.children().filter(|child| child.1.outcome().is_none()).collect();
        quiet.choose(&mut rng).map(|child| child.1.clone())
    };
    std::iter::successors(Some(Position::new(size)), next).collect()
}

/// Positions with at most `most_empty` empty cells, from games in which both sides avoid a loss in
/// one. Without that, nearly all would be decided at once.
pub(super) fn endgames(size: Size, games: u64, most_empty: i32) -> Vec<Position> {
    let can_win = |position: &Position| {
        position.children().any(|c| matches!(c.1.outcome(), Some(Outcome::Win(_))))
    };
    let game = |seed| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        std::iter::successors(Some(Position::new(size)), move |position| {
            let mut calm: Vec<_> = position.children().map(|child| child.1).collect();
            calm.retain(|next| next.outcome().is_none() && !can_win(next));
            calm.choose(&mut rng).cloned()
        })
    };
    (0..games).flat_map(game).filter(|position| position.empty_cells() <= most_empty).collect()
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
