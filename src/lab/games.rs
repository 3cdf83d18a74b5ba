//! Quick games between Gomoku engines in this process, for self-play and tuning.

use crate::arena::journal::{self, Kind};
use crate::game::{Game, Outcome};
use crate::gomoku::{Engine, Point, Position};
use crate::record::{AnyRecord, Ending, FileError, Note, Reason, Record};
use crate::search::{Limits, Score};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::path::Path;

/// A game this long is drawn. The rest of it would only fill the board.
const MOST_STONES: usize = 150;
/// More plies than any game has.
pub(super) const TO_THE_END: usize = usize::MAX;
const GLANCE_NODES: u64 = 300;
/// An opening is kept if a glance rates it within this of even.
const MOST_LEAN: i32 = 300;
/// A small board may have no such opening. The last one tried then serves.
const ATTEMPTS: usize = 50;

/// The source of chance for one piece of a seeded run.
pub(super) fn chance_for(seed: u64, piece: usize) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(crate::arena::derived_seed(seed, piece))
}

pub(super) fn limits(nodes: u64) -> Limits {
    Limits { memory: Some(64 << 20), ..Limits::nodes(nodes) }
}

/// A few random stones near each other, anywhere on the board, that leave both sides a chance.
pub(super) fn opening(empty: &Position, judge: &mut Engine, chance: &mut impl RngExt) -> Position {
    let mut position = empty.clone();
    for _ in 0..ATTEMPTS {
        position = scatter(empty, chance);
        judge.new_game();
        judge.set_seed(chance.random());
        let score = judge.search(&position, &limits(GLANCE_NODES)).map(|report| report.score);
        if matches!(score, Some(Score::Estimate(value)) if value.abs() <= MOST_LEAN) {
            break;
        }
    }
    position
}

fn scatter(empty: &Position, chance: &mut impl RngExt) -> Position {
    let (mut position, reach) = (empty.clone(), chance.random_range(2..=5));
    let spans = [empty.size().width(), empty.size().height()].map(|side| {
        let centre = chance.random_range(0..side);
        centre.saturating_sub(reach)..side.min(centre + reach + 1)
    });
    for _ in 0..chance.random_range(2..=8) {
        let [x, y] = spans.clone().map(|span| chance.random_range(span));
        // A point that is taken is passed over, and four stones a side cannot end a game.
        let _ = position.play(Point::new(x, y));
    }
    position
}

/// Plays to the end, or for `plies` moves. With two engines the first is Black, and one
/// engine plays both sides.
pub(super) fn play(
    opening: Position,
    engines: &mut [Engine],
    nodes: u64,
    plies: usize,
    seed: u64,
) -> Record<Position> {
    for engine in engines.iter_mut() {
        engine.new_game();
        engine.set_seed(seed);
    }
    let mut record = Record::new(opening);
    while record.ending().is_none() && record.moves().len() - record.opening_length() < plies {
        let position = record.position();
        let engine = &mut engines[position.side_to_move() as usize % engines.len()];
        let report = engine.search(position, &limits(nodes)).expect("the game is not over");
        let note = Note { score: Some(report.score), ..Note::default() };
        record.play(report.best_move, note).expect("the engine's moves can be played");
        if record.moves().len() >= MOST_STONES && !report.score.is_forced() {
            let detail = format!("the limit of {MOST_STONES} moves");
            record.declare(Ending { detail, ..Ending::new(Outcome::Draw, Reason::Draw) });
        }
    }
    record
}

/// What `digest` makes of each game of a self-play run and its number, in the order of the numbers.
/// Threads end their games in any order, which must not change what is done with them.
pub(super) fn read_self_play<T>(
    folder: &Path,
    digest: impl Fn(usize, Record<Position>) -> T,
) -> Result<Vec<T>, FileError> {
    if journal::read_settings(folder)?.0 != Kind::SelfPlay {
        return Err(FileError::new(folder, "these games are from a match, not from self-play"));
    }
    let mut games = Vec::new();
    journal::read_games(folder, |entry| {
        let AnyRecord::Gomoku(record) = entry.game.record()? else {
            return Err("this is not a game of Gomoku".into());
        };
        games.push((entry.number, digest(entry.number, record)));
        Ok(())
    })?;
    games.sort_by_key(|game| game.0);
    Ok(games.into_iter().map(|game| game.1).collect())
}
