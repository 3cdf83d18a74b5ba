//! Where the next puzzle comes from.

use super::Watched;
use crate::game::Side;
use crate::puzzle::{Judge, Problem, Provable, Set};
use crate::record::Record;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeSet;

/// The next puzzle of a set is one of this many that are nearest to the rating.
const NEAREST: usize = 6;

/// Says which of several a position is, such as "problem 3 of 20".
type Origin = String;

pub(super) enum Supply<G: Provable> {
    Set {
        set: Set,
        problems: Vec<Problem<G>>,
        rng: Xoshiro256PlusPlus,
    },
    Problems(Box<dyn Iterator<Item = (G, Origin)> + Send>),
    MissedWins {
        /// Positions, each with the move that was played there and the number of its game.
        turns: Box<dyn Iterator<Item = (G, G::Move, usize)> + Send>,
        /// The game and the first move of each side's last missed win. One that stays on the board
        /// is often missed again and again.
        last: [Option<(usize, G::Move)>; 2],
    },
}

pub(super) struct Found<G> {
    pub(super) problem: Option<(Problem<G>, Origin)>,
    /// The problems before it in which no win was found.
    pub(super) skipped: Vec<Origin>,
}

impl<G: Provable> Supply<G> {
    pub(super) fn of_set(set: Set, empty: &G, seed: Option<u64>) -> Self {
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or_else(rand::random));
        Self::Set { set, problems: set.problems(empty), rng }
    }

    /// A problem is a game's last position. But moves that follow set-up stones are its solution.
    pub(super) fn of_problems(games: Vec<Watched<Record<G>>>) -> Self {
        let count = games.len();
        Self::Problems(Box::new((1..).zip(games).map(move |(number, (game, _))| {
            let start = game.position_after(0);
            let is_set_up = start.as_gomoku().is_some_and(|it| it.stones().next().is_some());
            (
                if is_set_up { start } else { game.position().clone() },
                format!("problem {number} of {count}"),
            )
        })))
    }

    pub(super) fn of_missed_wins(games: Vec<Watched<Record<G>>>) -> Self {
        let turns = (1..).zip(games).flat_map(|(number, (game, sides)): (usize, _)| {
            let moves = game.moves().enumerate().skip(game.opening_length());
            let own = moves.filter(|(_, (side, ..)): &(_, (Side, _, _))| sides[*side]);
            let turn = |(index, (_, played, _))| (game.position_after(index), played, number);
            own.map(turn).collect::<Vec<_>>()
        });
        Self::MissedWins { turns: Box::new(turns), last: [None; 2] }
    }

    pub(super) fn set(&self) -> Option<Set> {
        if let Self::Set { set, .. } = *self { Some(set) } else { None }
    }

    pub(super) fn next(
        &mut self,
        judge: &mut Judge<G>,
        rating: i32,
        done: &BTreeSet<u32>,
    ) -> Found<G> {
        let mut skipped = Vec::new();
        let problem = match self {
            Self::Set { problems, rng, .. } => {
                // Those that are done come round again only when no others are left.
                let is_done = |problem: &Problem<G>| done.contains(&Problem::id(&problem.position));
                problems
                    .sort_by_cached_key(|it| (is_done(it), (it.rating as i32).abs_diff(rating)));
                let alike =
                    problems.iter().take(NEAREST).filter(|it| is_done(it) == is_done(&problems[0]));
                let count = alike.count();
                let problem = (count > 0).then(|| problems.remove(rng.random_range(0..count)));
                problem.map(|problem| (problem, "puzzle".into()))
            }
            Self::Problems(positions) => loop {
                let Some((position, origin)) = positions.next().filter(|_| !judge.is_stopped())
                else {
                    break None;
                };
                match judge.solution(&position) {
                    Some(solution) => break Some((Problem::graded(position, &solution), origin)),
                    None => skipped.push(origin),
                }
            },
            Self::MissedWins { turns, last } => loop {
                let Some((position, played, game)) = turns.next().filter(|_| !judge.is_stopped())
                else {
                    break None;
                };
                if let Some((problem, first)) = judge.missed_win(&position, played)
                    && last[position.side_to_move()].replace((game, first)) != Some((game, first))
                    && !done.contains(&Problem::id(&position))
                {
                    let number = position.moves().len() + 1;
                    break Some((problem, format!("missed at move {number} of game {game}")));
                }
            },
        };
        Found { problem, skipped }
    }
}
