//! Who plays whom in each game. A game's number alone decides it, which is what lets a match resume.

use crate::run::Shard;
use std::ops::Range;

/// The games of a match, in rounds. In a round, each pair of engines plays one opening twice.
/// A shard has whole rounds, and its games keep the numbers that they have in the whole match.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    pub(super) pairings: Vec<[usize; 2]>,
    games_each: usize,
    shard: Shard,
    /// The rounds that lacked their return games until the match was extended. The games that they
    /// had keep their numbers, so all the return games come after them.
    split_rounds: Vec<usize>,
    /// How many games the shard has.
    pub(crate) games: usize,
}

/// One game of the schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fixture {
    /// Counted from one.
    pub(super) number: usize,
    pub(super) round: usize,
    /// An index into [`Schedule::pairings`].
    pub(super) pairing: usize,
    /// The engine that has the first colour, or begins under an opening rule, and then the other.
    pub(super) seats: [usize; 2],
}

impl Schedule {
    /// In a gauntlet the first engine meets each of the others. Otherwise all meet all.
    pub(crate) fn new(engines: usize, gauntlet: bool, games_each: usize, shard: Shard) -> Self {
        let firsts = 0..if gauntlet { 1 } else { engines };
        let pairings = firsts.flat_map(|a| (a + 1..engines).map(move |b| [a, b])).collect();
        let all = Self { pairings, games_each, shard, split_rounds: Vec::new(), games: 0 };
        let rounds = (0..games_each.div_ceil(2)).filter(|&round| shard.has(round));
        Self { games: rounds.map(|round| all.games_in(round)).sum(), ..all }
    }

    pub(crate) fn with_split_rounds(self, split_rounds: Vec<usize>) -> Self {
        Self { split_rounds, ..self }
    }

    /// The number of the whole match's last game.
    pub(super) fn last_number(&self) -> usize {
        self.pairings.len() * self.games_each
    }

    /// How many games a round has. An odd total leaves the last round without its return games.
    fn games_in(&self, round: usize) -> usize {
        self.pairings.len() * (self.games_each - 2 * round).min(2)
    }

    /// The numbers of a round's games.
    pub(super) fn numbers_in(&self, round: usize) -> Range<usize> {
        let first = round * self.games_in_full_round() + 1;
        first..first + self.games_in(round)
    }

    pub(super) fn fixture(&self, number: usize) -> Option<Fixture> {
        let index = number.checked_sub(1).filter(|&index| index < self.last_number())?;
        let (round, place) =
            (index / self.games_in_full_round(), index % self.games_in_full_round());
        let pairings = self.pairings.len();
        let (pairing, leg) =
            if self.games_in(round) == pairings || self.split_rounds.contains(&round) {
                (place % pairings, place / pairings)
            } else {
                (place / 2, place % 2)
            };
        let [a, b] = self.pairings[pairing];
        let seats = if leg == 0 { [a, b] } else { [b, a] };
        self.shard.has(round).then_some(Fixture { number, round, pairing, seats })
    }

    fn games_in_full_round(&self) -> usize {
        2 * self.pairings.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn games(schedule: &Schedule) -> Vec<(usize, [usize; 2])> {
        (1..).map_while(|number| schedule.fixture(number)).map(|f| (f.round, f.seats)).collect()
    }

    #[test]
    fn each_pair_plays_each_round_with_both_colours() {
        let round = |round| [[0, 1], [1, 0], [0, 2], [2, 0]].map(|seats| (round, seats));
        assert_eq!(games(&Schedule::new(3, true, 4, Shard::WHOLE)), [round(0), round(1)].concat());
        assert_eq!(
            games(&Schedule::new(3, false, 3, Shard::WHOLE))[4..],
            [(0, [1, 2]), (0, [2, 1]), (1, [0, 1]), (1, [0, 2]), (1, [1, 2])]
        );
        assert_eq!(Schedule::new(2, false, 2, Shard::WHOLE).fixture(0), None);
    }
}
