//! Ends a game early, once both engines' scores agree on its result.

use crate::game::{Game, Outcome, Side};
use crate::record::{Ending, Reason, Record};
use crate::search::Score;
use serde::Serialize;
use std::str::FromStr;

/// The rules that a match has asked for.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Adjudication {
    /// Whether a forced result ends the game, once both engines report it.
    pub(crate) forced: bool,
    pub(crate) draws: Option<QuietStretch>,
}

/// What it takes for a game to be called drawn.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct QuietStretch {
    /// The fewest stones on the board.
    stones: usize,
    /// How many of the latest moves must be quiet, those of both sides counted.
    moves: usize,
    /// The largest estimate, either way, that is quiet.
    score: u32,
}

impl Default for QuietStretch {
    fn default() -> Self {
        Self { stones: 80, moves: 20, score: 50 }
    }
}

impl FromStr for QuietStretch {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<u32>, _> = text.split(',').map(|n| n.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[stones, moves @ 2..=u32::MAX, score]) => {
                Ok(Self { stones: stones as usize, moves: moves as usize, score })
            }
            _ => Err("expected STONES,MOVES,SCORE, such as 80,20,50, with at least 2 moves"),
        }
    }
}

/// The adjudication of one game, which is shown the record after each move.
pub(super) struct Adjudicator {
    rules: Adjudication,
    /// Each side's latest score. Some engines give none with a forced move.
    scores: [Option<Score>; 2],
    quiet_moves: usize,
}

impl Adjudicator {
    pub(super) fn new(rules: Adjudication) -> Self {
        Self { rules, scores: [None; 2], quiet_moves: 0 }
    }

    pub(super) fn after_move<G: Game>(&mut self, record: &Record<G>) -> Option<Ending> {
        let (side, _, note) = record.moves().last()?;
        self.scores[side] = note.score.or(self.scores[side]);
        let (outcome, detail) = self.forced().or_else(|| self.quiet(record, note.score))?;
        Some(Ending { detail, ..Ending::new(outcome, Reason::Adjudicated) })
    }

    fn forced(&self) -> Option<(Outcome, String)> {
        let (first, second) = self.scores[0].zip(self.scores[1]).filter(|_| self.rules.forced)?;
        let outcome = match (first, second) {
            (Score::Win(_), Score::Loss(_)) => Outcome::Win(Side::First),
            (Score::Loss(_), Score::Win(_)) => Outcome::Win(Side::Second),
            (Score::Draw, Score::Draw) => Outcome::Draw,
            _ => return None,
        };
        Some((outcome, format!("the engines agree on a forced result: {first} and {second}")))
    }

    fn quiet<G: Game>(
        &mut self,
        record: &Record<G>,
        latest: Option<Score>,
    ) -> Option<(Outcome, String)> {
        let QuietStretch { stones, moves, score } = self.rules.draws?;
        let is_quiet = match latest {
            Some(Score::Estimate(value)) => value.unsigned_abs() <= score,
            other => other == Some(Score::Draw),
        };
        self.quiet_moves = if is_quiet { self.quiet_moves + 1 } else { 0 };
        (self.quiet_moves >= moves && record.moves().len() >= stones)
            .then(|| (Outcome::Draw, format!("{moves} moves with scores within {score} of even")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::{Point, Position};
    use crate::record::Note;

    /// The move after which a game with these scores is ended, and its result. `?` is no score.
    fn verdict(forced: bool, draws: &str, scores: &str) -> Option<(u8, Outcome)> {
        let mut adjudicator = Adjudicator::new(Adjudication { forced, draws: draws.parse().ok() });
        let mut record = Record::new("".parse::<Position>().unwrap());
        (1..).zip(scores.split(' ')).find_map(|(number, score)| {
            let note = Note { time: None, score: Score::parse(score) };
            record.play(Point::new(number, 0), note).unwrap();
            Some((number, adjudicator.after_move(&record)?.outcome))
        })
    }

    #[test]
    fn a_forced_result_needs_both_engines() {
        let [first, second] = Side::BOTH.map(Outcome::Win);
        assert_eq!(verdict(true, "", "+M9 -900 +M7 -M6"), Some((4, first)));
        assert_eq!(verdict(true, "", "-M8 ? ? +M5"), Some((4, second)));
        assert_eq!(verdict(true, "", "draw 0 draw draw"), Some((4, Outcome::Draw)));
        assert_eq!(verdict(true, "", "+M9 +M9 5 -M6"), None);
        assert_eq!(verdict(false, "", "+M9 -M8"), None);
    }

    #[test]
    fn a_draw_needs_an_unbroken_stretch_and_enough_stones() {
        assert_eq!(verdict(false, "0,3,10", "0 5 11 -10 10 draw"), Some((6, Outcome::Draw)));
        assert_eq!(verdict(false, "5,2,10", "0 0 0 0 0 0"), Some((5, Outcome::Draw)));
        assert_eq!(verdict(false, "0,2,10", "0 ? 0 ? 0 +M9"), None);
    }
}
