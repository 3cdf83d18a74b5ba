//! The boards and rules that learning covers, and how much it plays of each.

use crate::gomoku::{Position, Rule, Size};

/// A board's side, a rule, and its games in each round. Gomocup's main league, 20x20 freestyle, has
/// the most. Renju and caro have tables of weights that learn only from their own games.
const LEAGUES: [(u32, Rule, usize); 6] = [
    (20, Rule::Freestyle, 9),
    (15, Rule::Freestyle, 1),
    (15, Rule::Standard, 2),
    (15, Rule::Renju, 6),
    (15, Rule::StandardCaro, 4),
    (15, Rule::Caro, 1),
];

/// The empty board of a game. A round has a prime number of games, so that shards and the held-out
/// games, which take every so many, meet every league.
pub(super) fn empty_board(game: usize) -> Position {
    let round = LEAGUES.iter().flat_map(|league| std::iter::repeat_n(league, league.2));
    let round: Vec<_> = round.collect();
    let &(side, rule, _) = round[game % round.len()];
    Position::new(Size::new(side, side).expect("these sizes are valid"), rule)
}
