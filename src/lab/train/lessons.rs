//! What there is to learn from a game: for each position, its worth and its best move.

use crate::game::{Game, Outcome, Side};
use crate::gomoku::search::Situation;
use crate::gomoku::{Position, Rule, win_chance};
use crate::lab::games::read_self_play;
use crate::record::{FileError, Record};
use crate::search::Score;
use std::path::Path;

/// A position's worth is its own score, and for this share the next position's worth. At 1 it would
/// be the game's result, which is true but noisy.
const FORESIGHT: f32 = 0.7;
/// One game in this many is kept from training, to show what was learned and not memorised.
const HELD_OUT_EVERY: usize = 32;

pub(super) struct Lesson {
    pub(super) situation: Situation,
    pub(super) mover: Side,
    /// The share of the point that the mover can expect.
    pub(super) chance: f32,
}

/// Lessons by rule.
#[derive(Default)]
pub(crate) struct Lessons {
    pub(super) for_training: [Vec<Lesson>; Rule::ALL.len()],
    pub(super) held_out: [Vec<Lesson>; Rule::ALL.len()],
    games: usize,
}

impl Lessons {
    /// Adds the games in the folder of a self-play run.
    pub(crate) fn read(&mut self, folder: &Path) -> Result<(), FileError> {
        let games = read_self_play(folder, |number, record| {
            (number, record.position().rule(), lessons_of(&record))
        })?;
        for (number, rule, lessons) in games {
            let is_held_out = number % HELD_OUT_EVERY == 0;
            let pile = if is_held_out { &mut self.held_out } else { &mut self.for_training };
            pile[rule as usize].extend(lessons);
            self.games += 1;
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.for_training.iter().all(Vec::is_empty)
    }

    pub(crate) fn summary(&self) -> String {
        let positions: usize = self.for_training.iter().chain(&self.held_out).map(Vec::len).sum();
        format!("{positions} positions from {} games", self.games)
    }
}

pub(super) fn lessons_of(record: &Record<Position>) -> Vec<Lesson> {
    let opening = record.opening_length();
    let moves = &record.position().moves()[opening..];
    let situations = Situation::before_each(record.position_after(opening), moves);
    let turns: Vec<_> = record.moves().skip(opening).zip(situations).collect();
    let for_side = |side, black: f32| if side == Side::First { black } else { 1.0 - black };
    // A detour has no result, so its last score stands alone.
    let mut worth_to_black = record.ending().map(|ending| match ending.outcome {
        Outcome::Win(side) => for_side(side, 1.0),
        Outcome::Draw => 0.5,
    });
    let lesson =
        |((mover, _, note), situation): ((Side, _, crate::record::Note), Option<Situation>)| {
            // A forced move is played at a glance, so its estimate would only blur the others.
            let score = note.score.filter(|score| score.is_forced() || situation.is_some())?;
            let foresight = if score.is_forced() { 0.0 } else { FORESIGHT };
            let own = for_side(mover, win_chance(score) as f32);
            let worth = own + foresight * (worth_to_black.unwrap_or(own) - own);
            worth_to_black = Some(worth);
            let mut situation = situation?;
            // The longest way to lose is no example of good play.
            situation.played.take_if(|_| matches!(score, Score::Loss(_)));
            Some(Lesson { situation, mover, chance: for_side(mover, worth) })
        };
    turns.into_iter().rev().filter_map(lesson).collect()
}
