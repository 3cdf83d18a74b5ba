//! The running totals of a match. They grow by a few bytes a game, however long the games are.

use super::elo::{Elo, Pentanomial};
use super::rating::{Encounter, Pool};
use super::schedule::{Fixture, Schedule};
use super::sprt::{Hypothesis, Sprt};
use crate::game::{Outcome, Side};
use crate::record::{Ending, Reason};
use crate::run::journal::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// Wins, draws and losses.
#[derive(
    Clone, Copy, Debug, Default, derive_more::Add, derive_more::AddAssign, serde::Serialize,
)]
pub(super) struct Results {
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) losses: u64,
}

impl Results {
    pub(super) fn of(outcome: Outcome, side: Side) -> Self {
        let count = |counted| u64::from(outcome == counted);
        Self {
            wins: count(Outcome::Win(side)),
            draws: count(Outcome::Draw),
            losses: count(Outcome::Win(!side)),
        }
    }

    /// The same games, for the opponent.
    pub(super) fn reversed(self) -> Self {
        Self { wins: self.losses, losses: self.wins, ..self }
    }

    pub(super) fn half_points(self) -> u64 {
        2 * self.wins + self.draws
    }

    pub(super) fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, which is a half before any game.
    pub(super) fn score(self) -> f64 {
        if self.games() == 0 { 0.5 } else { self.half_points() as f64 / (2 * self.games()) as f64 }
    }
}

/// An engine's results against one opponent, or against all.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) by_colour: [Results; 2],
    pub(super) pairs: Pentanomial,
}

impl Tally {
    pub(super) fn total(&self) -> Results {
        self.by_colour[0] + self.by_colour[1]
    }

    pub(super) fn elo(&self) -> Elo {
        Elo::new(self.total().score(), self.pairs)
    }
}

/// All that is counted for one engine.
#[derive(Clone, Debug, Default)]
pub(super) struct Standing {
    pub(super) tally: Tally,
    pub(super) faults: BTreeMap<Reason, u64>,
    pub(super) longest_move_ms: u64,
}

pub(crate) struct Standings {
    pub(super) names: Vec<String>,
    pub(super) sprt: Option<Sprt>,
    pub(super) schedule: Schedule,
    pub(super) engines: Vec<Standing>,
    /// For the first engine of each pairing.
    pub(super) pairings: Vec<Tally>,
    /// By round and pairing: the half points from a game that waits for its return game.
    unpaired: HashMap<(usize, usize), u64>,
    /// A hash of the players and the moves of each game.
    hashes: HashSet<u64>,
    pub(super) adjudicated: usize,
    /// Under an opening rule, those of whichever engine began.
    pub(super) first_seat: Results,
    /// By game number.
    is_played: Vec<bool>,
    played: usize,
}

impl Standings {
    pub(crate) fn new(names: Vec<String>, schedule: Schedule, sprt: Option<Sprt>) -> Self {
        Self {
            engines: vec![Standing::default(); names.len()],
            names,
            sprt,
            pairings: vec![Tally::default(); schedule.pairings.len()],
            schedule,
            unpaired: HashMap::new(),
            hashes: HashSet::new(),
            adjudicated: 0,
            first_seat: Results::default(),
            is_played: Vec::new(),
            played: 0,
        }
    }

    /// Counts a game, or says why it is none of this match's.
    pub(crate) fn add(&mut self, entry: &Entry) -> Result<Fixture, String> {
        let (number, game) = (entry.number, &entry.game);
        let fixture = self.schedule.fixture(number);
        let fixture = fixture.ok_or_else(|| format!("this match has no game {number}"))?;
        let ending = game.ending()?.ok_or("the game has no result")?;
        let [a, b] = fixture.seats;
        let have_names =
            |seats: &[usize; 2]| seats.iter().map(|&engine| &self.names[engine]).eq(&game.players);
        let by_colour = [[a, b], [b, a]].into_iter().find(have_names);
        let by_colour =
            by_colour.ok_or_else(|| format!("game {number} has other players in this match"))?;
        if self.has_played(number) {
            return Err(format!("game {number} is here twice"));
        }
        self.is_played.resize(self.is_played.len().max(number + 1), false);
        self.is_played[number] = true;
        self.played += 1;
        self.adjudicated += usize::from(ending.reason == Reason::Adjudicated);

        for side in Side::BOTH {
            let seat = if by_colour[side] == a { Side::First } else { Side::Second };
            self.add_for(by_colour[side], [seat, side], &ending, entry);
            if seat == Side::First && (game.opening_rule.is_some() || !entry.swap2.is_empty()) {
                self.first_seat += Results::of(ending.outcome, side);
            }
        }
        let first = self.schedule.pairings[fixture.pairing][0];
        let side = if by_colour[0] == first { Side::First } else { Side::Second };
        self.add_to_pairing(fixture, side, Results::of(ending.outcome, side));

        let mut hasher = DefaultHasher::new();
        by_colour.hash(&mut hasher);
        let moves = game.opening.iter().chain(game.moves.iter().map(|next| &next.played));
        moves.for_each(|next| next.hash(&mut hasher));
        self.hashes.insert(hasher.finish());
        Ok(fixture)
    }

    fn add_for(&mut self, engine: usize, [seat, side]: [Side; 2], ending: &Ending, entry: &Entry) {
        let (standing, &Ending { outcome, reason, .. }) = (&mut self.engines[engine], ending);
        standing.tally.by_colour[side] += Results::of(outcome, side);
        if reason.is_fault() && outcome == Outcome::Win(!side) {
            *standing.faults.entry(reason).or_default() += 1;
        }
        let moves = (entry.game.opening.len()..).zip(&entry.game.moves);
        let own =
            moves.filter(|&(index, _)| Side::after(index) == side).filter_map(|(_, next)| next.ms);
        let name = &self.names[engine];
        let steps = entry.game.steps.iter().filter(|it| it.seat == seat).filter_map(|it| it.ms);
        // The first release kept only these.
        let answers = entry.swap2.iter().filter(|it| it.player == *name).map(|it| it.ms);
        let in_opening = steps.chain(answers);
        standing.longest_move_ms = own.chain(in_opening).fold(standing.longest_move_ms, u64::max);
    }

    /// `side` and `results` are those of the pairing's first engine.
    fn add_to_pairing(&mut self, fixture: Fixture, side: Side, results: Results) {
        let tally = &mut self.pairings[fixture.pairing];
        tally.by_colour[side] += results;
        let key = (fixture.round, fixture.pairing);
        let Some(earlier) = self.unpaired.remove(&key) else {
            self.unpaired.insert(key, results.half_points());
            return;
        };
        let mut pair = Pentanomial::default();
        pair.0[(earlier + results.half_points()) as usize] = 1;
        tally.pairs += pair;
        let [first, second] = self.schedule.pairings[fixture.pairing];
        self.engines[first].tally.pairs += pair;
        self.engines[second].tally.pairs += pair.reversed();
    }

    pub(super) fn has_played(&self, number: usize) -> bool {
        self.is_played.get(number) == Some(&true)
    }

    /// The games that are not yet played, in order.
    pub(super) fn missing(&self) -> impl Iterator<Item = Fixture> + use<> {
        let (schedule, is_played) = (self.schedule.clone(), self.is_played.clone());
        let numbers = (1..=schedule.last_number())
            .filter(move |&number| is_played.get(number) != Some(&true));
        numbers.filter_map(move |number| schedule.fixture(number))
    }

    pub(crate) fn played(&self) -> usize {
        self.played
    }

    /// How many games differ in their players or their moves.
    pub(super) fn distinct(&self) -> usize {
        self.hashes.len()
    }

    pub(super) fn verdict(&self) -> Option<Hypothesis> {
        self.sprt?.verdict(self.pairings[0].pairs)
    }

    /// About how many more games the match will take.
    pub(crate) fn games_to_go(&self) -> usize {
        let for_sprt = self.sprt.map(|sprt| 2.0 * sprt.pairs_to_go(self.pairings[0].pairs));
        (self.schedule.games - self.played).min(for_sprt.map_or(usize::MAX, |games| games as usize))
    }

    /// Whether the SPRT has ended the match before its last game.
    pub(crate) fn is_decided_early(&self) -> bool {
        self.verdict().is_some() && self.played < self.schedule.games
    }

    /// The games, for a rating list.
    pub(super) fn pool(&self) -> Pool {
        let mut pool = Pool::default();
        for (&engines, tally) in self.schedule.pairings.iter().zip(&self.pairings) {
            let (results, pairs) = (tally.total(), tally.pairs);
            let names = engines.map(|engine| self.names[engine].as_str());
            pool.add_encounter(names, Encounter { results, pairs, singles: [0; 3] });
        }
        for (&(_, pairing), &half_points) in &self.unpaired {
            let mut single = Encounter::default();
            single.singles[half_points as usize] = 1;
            let names = self.schedule.pairings[pairing].map(|engine| self.names[engine].as_str());
            pool.add_encounter(names, single);
        }
        pool
    }

    /// Whether every game is played, or the SPRT needs no more.
    pub(crate) fn is_complete(&self) -> bool {
        self.played == self.schedule.games || self.verdict().is_some()
    }
}
