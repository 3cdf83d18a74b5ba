//! Quick games between Gomoku engines in this process, for self-play and tuning.

use crate::game::{Game, Outcome, Side};
use crate::gomoku::nnue::Network;
use crate::gomoku::opening::generator::OpeningGenerator;
use crate::gomoku::search::TreeLabels;
use crate::gomoku::{Engine, Point, Position, Rule};
use crate::player::{Choice, Forfeit, Observer, Player, Terms, move_limit, play_until};
use crate::record::{AnyRecord, Ending, Reason, Record};
use crate::run::Shard;
use crate::run::journal::{self, Entry, Kind};
use crate::search::{Limits, Score, StopSignal};
use crate::storage::FileError;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

pub(super) const GAMES_FILE: &str = "games.jsonl";
/// A game this long is drawn. The rest of it would only fill the board.
const MOST_STONES: usize = 150;
/// More plies than any game has.
pub(super) const TO_THE_END: usize = usize::MAX;
const MEMORY: u64 = 64 << 20;
/// An opening is kept if a search of 300 nodes rates it within 300 of even.
const OPENINGS: OpeningGenerator<'_> = OpeningGenerator { searches: &[(300, 300)], attempts: 50 };

/// The random number generator for one piece of a seeded run.
pub(super) fn rng_for(seed: u64, piece: usize) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(crate::run::derived_seed(seed, piece))
}

pub(super) fn limits(nodes: u64) -> Limits {
    Limits { memory: Some(MEMORY), ..Limits::nodes(nodes) }
}

/// One thread's engines. Each rule has its own, since arranging a network for a rule takes time.
pub(super) struct Engines<'a> {
    networks: &'a [&'a Network],
    by_rule: [Vec<Engine>; Rule::ALL.len()],
}

impl<'a> Engines<'a> {
    pub(super) fn new(networks: &'a [&'a Network]) -> Self {
        Self { networks, by_rule: Default::default() }
    }

    /// An engine for each network.
    pub(super) fn under(&mut self, rule: Rule) -> &mut [Engine] {
        let engines = &mut self.by_rule[rule as usize];
        for network in &self.networks[engines.len()..] {
            let mut engine = Engine::new();
            engine.set_network(network);
            engines.push(engine);
        }
        engines
    }
}

/// How long an opening is.
#[derive(Clone, Copy)]
pub(super) enum Stones {
    /// From 2 to 8.
    Few,
    /// Up to 25, as some of Gomocup's have.
    Many,
}

/// Random stones near each other, anywhere on the board, that leave both sides a chance.
pub(super) fn opening(
    empty: &Position,
    stones: Stones,
    judge: &mut Engine,
    rng: &mut impl RngExt,
) -> Position {
    let (rng, mut attempts) = (RefCell::new(rng), 0);
    let propose = || {
        attempts += 1;
        // Four stones a side cannot end a game, so the last attempt is always playable.
        let stones = if attempts < OPENINGS.attempts { stones } else { Stones::Few };
        scatter(empty, stones, *rng.borrow_mut())
    };
    OPENINGS.generate(propose, |position, nodes| {
        judge.new_game();
        judge.set_seed(rng.borrow_mut().random());
        Some(judge.search(position, &limits(nodes))?.score)
    })
}

fn scatter(empty: &Position, stones: Stones, rng: &mut impl RngExt) -> Position {
    let (reaches, counts) = match stones {
        Stones::Few => (2..=5, 2..=8),
        Stones::Many => (2..=8, 9..=25),
    };
    let (mut position, reach) = (empty.clone(), rng.random_range(reaches));
    let spans = [empty.size().width(), empty.size().height()].map(|side| {
        let centre = rng.random_range(0..side);
        centre.saturating_sub(reach)..side.min(centre + reach + 1)
    });
    for _ in 0..rng.random_range(counts) {
        let [x, y] = spans.clone().map(|span| rng.random_range(span));
        // A point that is taken is passed over.
        let _ = position.play(Point::new(x, y));
    }
    position
}

/// An engine as a player, which may keep the labels from inside its searches.
struct SelfPlayer<'a> {
    engine: &'a mut Engine,
    labels: Option<&'a RefCell<TreeLabels>>,
}

impl Player<Position> for SelfPlayer<'_> {
    fn choose(
        &mut self,
        position: &Position,
        limits: &Limits,
        _: Observer<Point>,
    ) -> Result<Choice<Point>, Forfeit> {
        let report = self.engine.search(position, limits).expect("the game is not over");
        if let Some(labels) = self.labels {
            labels.borrow_mut().collect(self.engine, position);
        }
        Ok(report.into())
    }
}

/// What breaks a game off before its end.
#[derive(Clone, Copy)]
pub(super) enum Cutoff {
    /// This many moves after the opening. The game then has no result.
    Plies(usize),
    /// A lead that both sides see. The leader wins.
    Lead(u16),
}

/// The side that leads by at least `lead` in the scores of both the last two moves.
fn agreed_leader(record: &Record<Position>, lead: u16) -> Option<Side> {
    let lead = i32::from(lead);
    let mut leaders =
        record.moves().skip(record.moves().len().checked_sub(2)?).map(|(side, _, note)| match note
            .score?
        {
            Score::Estimate(value) if value.abs() >= lead => {
                Some(if value > 0 { side } else { !side })
            }
            Score::Win(_) => Some(side),
            Score::Loss(_) => Some(!side),
            Score::Estimate(_) | Score::Draw => None,
        });
    let leader = leaders.next()??;
    (leaders.next()? == Some(leader)).then_some(leader)
}

/// Plays until the cutoff or the end. With two engines the first is Black, and one engine plays
/// both sides.
pub(super) fn play(
    opening: Position,
    engines: &mut [&mut Engine],
    nodes: u64,
    cutoff: Cutoff,
    seed: u64,
    labels: Option<&RefCell<TreeLabels>>,
) -> Record<Position> {
    let mut players = Vec::new();
    for engine in engines {
        engine.new_game();
        engine.set_seed(seed);
        players.push(SelfPlayer { engine, labels });
    }
    let mut players: Vec<_> =
        players.iter_mut().map(|player| player as &mut dyn Player<_>).collect();
    let terms = Terms { nodes: Some(nodes), memory: Some(MEMORY), ..Terms::default() };
    let mut record = Record::new(opening);
    play_until(&mut record, &mut players, [terms; 2], &StopSignal::default(), |record| {
        match record.moves().last().and_then(|(.., note)| note.score) {
            Some(score) if !score.is_forced() => move_limit(record, MOST_STONES)?,
            _ => {}
        }
        match cutoff {
            Cutoff::Plies(plies) if record.moves().len() - record.opening_length() >= plies => {
                Break(None)
            }
            Cutoff::Plies(_) => Continue(()),
            Cutoff::Lead(lead) => agreed_leader(record, lead).map_or(Continue(()), |leader| {
                Break(Some(Ending::new(Outcome::Win(leader), Reason::Adjudicated)))
            }),
        }
    });
    // A seed must give the same file on every run.
    record.forget_times();
    record
}

/// The settings that all shards of a self-play run have in common, and this folder's shard.
pub(super) fn whole_run(folder: &Path) -> Result<(Value, Shard), FileError> {
    let (Kind::SelfPlay, mut settings) = journal::read_settings(folder)? else {
        return Err(FileError::new(folder, "these games are from a match, not from self-play"));
    };
    let shard: Option<Shard> = serde_json::from_value(settings["shard"].take())
        .map_err(|cause| FileError::new(folder, format!("its shard is damaged: {cause}")))?;
    if let Some(fields) = settings.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    Ok((settings, shard.unwrap_or(Shard::WHOLE)))
}

pub(super) fn gomoku_record(entry: &Entry) -> Result<Record<Position>, String> {
    match entry.game.record()? {
        AnyRecord::Gomoku(record) => Ok(record),
        AnyRecord::Connect4(_) => Err("this is not a game of Gomoku".into()),
    }
}

/// The games of a self-play run, by their numbers. Threads end their games in any order, which must
/// not change what is done with them.
pub(super) fn read_self_play(folder: &Path) -> Result<Vec<Record<Position>>, FileError> {
    whole_run(folder)?;
    let mut games = Vec::new();
    journal::read_games(folder, |entry| {
        games.push((entry.number, gomoku_record(&entry)?));
        Ok(())
    })?;
    games.sort_by_key(|game| game.0);
    Ok(games.into_iter().map(|game| game.1).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Note;

    /// The leader by 300 after moves with these scores. `?` is no score.
    fn leader(scores: &str) -> Option<Side> {
        let mut record = Record::new("".parse::<Position>().unwrap());
        for (x, score) in (0..).zip(scores.split(' ')) {
            let note = Note { time: None, score: Score::parse(score) };
            record.play(Point::new(x, 0), note).unwrap();
        }
        agreed_leader(&record, 300)
    }

    #[test]
    fn a_lead_counts_only_while_both_sides_see_it() {
        assert_eq!(leader("300 -300"), Some(Side::First));
        assert_eq!(leader("0 +M5 -400"), Some(Side::Second));
        assert_eq!(leader("-M4 500"), Some(Side::Second));
        for scores in ["900", "300 -299", "400 400", "? -400", "400 -400 0", "draw -400"] {
            assert_eq!(leader(scores), None, "{scores}");
        }
    }

    #[test]
    fn a_lead_ends_a_game_early_and_changes_no_move() {
        let game = |cutoff| {
            let start = "h8 a1 h9 a15 i9 o1".parse().unwrap();
            play(start, &mut [&mut Engine::new()], 300, cutoff, 1, None)
        };
        let (whole, short) = (game(Cutoff::Plies(TO_THE_END)), game(Cutoff::Lead(300)));
        assert!(short.moves().len() < whole.moves().len());
        assert!(short.moves().zip(whole.moves()).all(|(short, whole)| short.1 == whole.1));
        assert_eq!(short.ending().unwrap().outcome, whole.ending().unwrap().outcome);
    }
}
