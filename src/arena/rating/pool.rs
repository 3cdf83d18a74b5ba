//! Who met whom, and with what results.

use crate::arena::elo::Pentanomial;
use crate::arena::standings::Results;
use crate::game::{Outcome, Side};
use std::collections::{BTreeMap, HashMap};

/// The games between two players, for the first of them.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::arena) struct Encounter {
    pub(in crate::arena) results: Results,
    pub(in crate::arena) pairs: Pentanomial,
    /// How many of the games that have no return game gave 0, 1 and 2 half points.
    pub(in crate::arena) singles: [u64; 3],
}

impl Encounter {
    fn reversed(mut self) -> Self {
        self.singles.reverse();
        Self { results: self.results.reversed(), pairs: self.pairs.reversed(), ..self }
    }

    /// The games that are independent of each other: each kind of pair and of single game, as its
    /// number of games, its points, and how often it came about.
    pub(super) fn samples(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let of = |games| move |(halves, count)| (games, f64::from(halves) / 2.0, count as f64);
        (0..).zip(self.pairs.0).map(of(2.0)).chain((0_u8..).zip(self.singles).map(of(1.0)))
    }
}

/// Players, who are known by their names, and their encounters.
#[derive(Debug, Default)]
pub(crate) struct Pool {
    pub(super) names: Vec<String>,
    numbers: HashMap<String, usize>,
    /// By the players' places in `names`, the lower first.
    pub(super) encounters: BTreeMap<[usize; 2], Encounter>,
}

impl Pool {
    pub(super) fn number_of(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub(in crate::arena) fn add_encounter(&mut self, names: [&str; 2], encounter: Encounter) {
        if encounter.results.games() == 0 && encounter.samples().all(|(.., count)| count == 0.0) {
            return;
        }
        let [a, b] = names.map(|name| {
            self.number_of(name).unwrap_or_else(|| {
                self.numbers.insert(name.into(), self.names.len());
                self.names.push(name.into());
                self.names.len() - 1
            })
        });
        let (players, more) =
            if a < b { ([a, b], encounter) } else { ([b, a], encounter.reversed()) };
        let sum = self.encounters.entry(players).or_default();
        sum.results += more.results;
        sum.pairs += more.pairs;
        sum.singles.iter_mut().zip(more.singles).for_each(|(count, more)| *count += more);
    }
}

/// Makes a pool from games in any order. Two games are a pair if the same players had the same
/// opening with each colour.
#[derive(Default)]
pub(crate) struct PoolBuilder {
    pool: Pool,
    /// By players and opening: the first player's half points in games that lack a return game.
    unpaired: BTreeMap<([String; 2], String), Vec<usize>>,
}

impl PoolBuilder {
    pub(crate) fn add(&mut self, [first, second]: &[String; 2], opening: &str, outcome: Outcome) {
        let results = Results::of(outcome, Side::First);
        let mut encounter = Encounter { results, ..Encounter::default() };
        let half_points = results.half_points() as usize;
        let key = |a: &String, b: &String| ([a.clone(), b.clone()], opening.to_owned());
        match self.unpaired.get_mut(&key(second, first)).and_then(Vec::pop) {
            Some(opponents) => encounter.pairs.0[half_points + 2 - opponents] = 1,
            None => self.unpaired.entry(key(first, second)).or_default().push(half_points),
        }
        self.pool.add_encounter([first, second], encounter);
    }

    pub(crate) fn finish(mut self) -> Pool {
        for (([first, second], _), games) in self.unpaired {
            let mut encounter = Encounter::default();
            for half_points in games {
                encounter.singles[half_points] += 1;
            }
            self.pool.add_encounter([&first, &second], encounter);
        }
        self.pool
    }
}
