//! Swap2 as Gomocup's protocol has it, where the number of stones in an answer tells the choice.

use super::balance::{NO_EDGE, Target, balance};
use super::{Action, Branch};
use crate::gomoku::{Engine, Point, Position, Scope, win_chance};
use crate::search::{Limits, Report};
use rand::Rng;

/// An answer, and the search that it rests on, whose score is for the side to move.
#[derive(Clone, Debug)]
pub(crate) struct Answer {
    /// Three to begin with. Later none to take Black, one to take White, or two to pass.
    pub(crate) stones: Vec<Point>,
    pub(crate) report: Report<Point>,
}

/// What an answer means with so many stones `placed`, or else the answers that there are.
pub(crate) fn actions(placed: usize, stones: &[Point]) -> Result<Vec<Action>, &'static str> {
    let choice = match (placed, stones.len()) {
        (0, 3) => None,
        (3, 0) | (5, 1) => Some(Action::Swap),
        (3, 1) | (5, 0) => Some(Action::Stay),
        (3, 2) => Some(Action::Branch(Branch::AddTwo)),
        (0, _) => return Err("three stones"),
        (3, _) => return Err("SWAP, or one or two stones"),
        _ => return Err("SWAP or one stone"),
    };
    Ok(choice.into_iter().chain(stones.iter().copied().map(Action::Place)).collect())
}

/// The answer to a position of none, three or five stones, unless the game is over.
pub(crate) fn answer(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    rng: &mut impl Rng,
) -> Option<Answer> {
    // Whoever places stones gets the side that the other does not want, so they had best be even.
    let mut even = |engine: &mut Engine, stones, limits: &Limits| {
        let report =
            balance(engine, position, Target { stones, chance: 0.5, excluded: &[] }, limits, rng)?;
        Some(Answer { stones: report.line(), report })
    };
    let placed = position.stones().count();
    if placed == 0 {
        return even(engine, 3, limits);
    }
    let mut limits = limits.part(100);
    let first_search = limits.part(if placed == 3 { 50 } else { 100 });
    let report = engine.search_lines(position, &first_search, Scope::best(1), |_| {}).pop()?;
    let edge = |report: &Report<Point>| win_chance(report.score) - 0.5;
    // With nothing to gain from either colour, it is better to let the opponent err in choosing.
    if placed == 3 && edge(&report).abs() < NO_EDGE {
        limits.nodes = limits.nodes.map(|nodes| nodes.saturating_sub(report.nodes));
        let pair = even(engine, 2, &limits).filter(|pair| edge(&pair.report).abs() < NO_EDGE);
        if pair.is_some() {
            return pair;
        }
    }
    let stones = if edge(&report) < 0.0 { Vec::new() } else { vec![report.best_move] };
    Some(Answer { stones, report })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::gomoku::samples::set_up;
    use crate::gomoku::{BLACK, Rule, WHITE};
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    fn stones(position: &Position, nodes: u64, seed: u64) -> Vec<Point> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        answer(&mut Engine::with_seed(0), position, &Limits::nodes(nodes), rng).unwrap().stones
    }

    #[test]
    fn the_better_side_is_taken() {
        let cases = [
            ("h8 i8", "a1", 0),
            ("a1 o15", "h8", 1),
            ("h8 i8 h9", "a1 o1", 0),
            ("a1 o1 a15", "h8 i8", 1),
        ];
        for (black, white, placed) in cases {
            let position = set_up(Rule::Freestyle, black, white, WHITE);
            assert_eq!(stones(&position, 20_000, 0).len(), placed, "{black} {white}");
        }
    }

    fn opening(seed: u64) -> Position {
        let mut position = set_up(Rule::Freestyle, "", "", BLACK);
        stones(&position, 100_000, seed).into_iter().try_for_each(|p| position.play(p)).unwrap();
        position
    }

    #[test]
    fn openings_vary_and_a_fresh_search_finds_most_of_them_even() {
        let openings = [0, 1, 2, 3, 4].map(opening);
        assert!(openings.windows(2).all(|pair| pair[0] != pair[1] && pair[0].moves().len() == 3));
        let chances = openings.map(|position| {
            win_chance(
                Engine::with_seed(0).search(&position, &Limits::nodes(10_000)).unwrap().score,
            )
        });
        let even = chances.iter().filter(|chance| (0.35..0.65).contains(*chance));
        assert!(even.count() >= 3, "{chances:?}");
    }

    #[test]
    fn an_even_opening_may_be_passed_back() {
        assert!((0..60).any(|seed| stones(&opening(seed), 50_000, seed).len() == 2));
    }
}
