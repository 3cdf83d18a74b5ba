//! Goes through a game, and finds where it was decided.
//!
//! It works from the last move to the first. Each move is then already rated by the position that
//! it led to, and the search is spent on its alternatives. So what becomes clear late in a game
//! carries back to where it began, and a proof stays a proof.

use super::analyser::{Analyser, Line, Studied, sort_best_first};
use crate::game::Side;
use crate::record::Record;
use crate::search::Score;

/// The search for each move unless another is asked for: a few seconds for a whole game.
pub(crate) const REVIEW_NODES: u64 = 100_000;
/// The fall in the chance of winning that makes a move a mistake.
const MISTAKE: f64 = 0.2;
/// The least gain in the chance of winning for which one estimate is called better than a loss.
const BETTER: f64 = 0.05;
/// How much longer the search is where a game seems to turn.
const SECOND_LOOK: u32 = 4;

/// What was wrong with a move. It displays in words for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Mark {
    /// From here to the end, the opponent had a forced win.
    #[strum(to_string = "lost the game")]
    LostGame,
    /// There was a forced win, and none was found after this move.
    #[strum(to_string = "missed a win")]
    MissedWin,
    /// Neither, but it gave the opponent a forced win, or much of the chance of winning.
    #[strum(to_string = "a mistake")]
    Mistake,
}

/// One position of the game.
#[derive(Clone, Debug)]
pub(crate) struct Stage<M> {
    pub(crate) mover: Side,
    /// For the mover.
    pub(crate) score: Score,
    /// The best play from here, which is empty if the board shows the game to be over.
    pub(crate) best: Vec<M>,
    /// What was wrong with the move that was played here.
    pub(crate) marks: Vec<Mark>,
}

impl<M> Stage<M> {
    fn forced_winner(&self) -> Option<Side> {
        match self.score {
            Score::Win(_) => Some(self.mover),
            Score::Loss(_) => Some(!self.mover),
            _ => None,
        }
    }
}

pub(crate) struct Review<G: Studied> {
    pub(crate) record: Record<G>,
    /// The position before each move, and the last one.
    pub(crate) stages: Vec<Stage<G::Move>>,
}

impl<G: Studied> Review<G> {
    /// `progress` is told how many positions are done. It gives `None` if the analyser was stopped.
    pub(crate) fn of(
        record: Record<G>,
        analyser: &mut Analyser<G>,
        progress: &mut dyn FnMut(usize),
    ) -> Option<Self> {
        let count = record.moves().len() + 1;
        let unrated = |moves| Stage {
            mover: record.position_after(moves).side_to_move(),
            score: Score::Estimate(0),
            best: Vec::new(),
            marks: Vec::new(),
        };
        let mut review = Self { stages: (0..count).map(unrated).collect(), record };
        for index in (0..count).rev() {
            review.rate(index, analyser, 1);
            if index + 1 < count {
                review.look_again_if_it_turns(index, analyser);
            }
            if analyser.is_stopped() {
                return None;
            }
            progress(count - index);
        }
        review.mark();
        review.complete_lines(analyser);
        (!analyser.is_stopped()).then_some(review)
    }

    /// The move that was played from a stage, and the best play after it.
    pub(crate) fn played(&self, index: usize) -> Option<Line<G::Move>> {
        let (played, next) = (*self.record.position().moves().get(index)?, &self.stages[index + 1]);
        Some(Line {
            moves: [&[played], &next.best[..]].concat(),
            score: next.score.a_move_earlier(),
        })
    }

    /// What should have been played in place of a marked move. There is nothing if the position was
    /// hopeless, and the search has only failed to find the loss after the best move.
    pub(crate) fn better_move(&self, index: usize) -> Option<G::Move> {
        let stage = &self.stages[index];
        stage
            .best
            .first()
            .copied()
            .filter(|_| !stage.marks.is_empty() && self.fall(index) >= BETTER)
    }

    /// How much of the mover's chance a move gave away. A win that was proven counts for all of it.
    fn fall(&self, index: usize) -> f64 {
        match (self.stages[index].score, self.stages[index + 1].score.a_move_earlier()) {
            (Score::Win(_), Score::Win(_)) => 0.0,
            (Score::Win(_), _) => 1.0,
            (best, played) => G::win_chance(best) - G::win_chance(played),
        }
    }

    /// The side with a forced win in the last position, or that has won on the board.
    pub(crate) fn forced_winner(&self) -> Option<Side> {
        self.stages.last()?.forced_winner()
    }

    /// The chance of the side that began the game, at each stage.
    pub(crate) fn chances(&self) -> impl Iterator<Item = f64> {
        self.stages.iter().map(|stage| {
            let chance = G::win_chance(stage.score);
            if stage.mover == Side::First { chance } else { 1.0 - chance }
        })
    }

    fn rate(&mut self, index: usize, analyser: &mut Analyser<G>, effort: u32) {
        let (position, played) = (self.record.position_after(index), self.played(index));
        let other =
            analyser.alternative(&position, played.as_ref().map(|line| line.moves[0]), effort);
        let stage = &mut self.stages[index];
        // A second search may miss a win that the first one proved.
        let known = matches!(stage.score, Score::Win(_))
            .then(|| Line { moves: stage.best.clone(), score: stage.score })
            .filter(|line| !line.moves.is_empty());
        let mut lines: Vec<_> = [played, other, known].into_iter().flatten().collect();
        sort_best_first(&mut lines);
        (stage.best, stage.score) = match lines.into_iter().next() {
            Some(Line { moves, score }) => (moves, score),
            None => (Vec::new(), Score::at_the_end(&position)),
        };
    }

    /// Before a move is blamed, the side of the comparison that is only an estimate gets more time.
    fn look_again_if_it_turns(&mut self, index: usize, analyser: &mut Analyser<G>) {
        let (before, after) = (self.stages[index].score, self.stages[index + 1].score);
        match (before, after) {
            (Score::Estimate(_), Score::Win(_)) => self.rate(index, analyser, SECOND_LOOK),
            (Score::Win(_), Score::Estimate(_)) => {
                self.rate(index + 1, analyser, SECOND_LOOK);
                self.rate(index, analyser, 1);
            }
            _ => {}
        }
    }

    fn mark(&mut self) {
        let winner = self.forced_winner();
        let last_open = self.stages.iter().rposition(|stage| stage.forced_winner() != winner);
        // The moves that were given are nobody's fault.
        for index in self.record.opening_length()..self.stages.len() - 1 {
            let (after, fall) = (self.stages[index + 1].score.a_move_earlier(), self.fall(index));
            let stage = &mut self.stages[index];
            if winner.is_some() && last_open == Some(index) {
                stage.marks.push(Mark::LostGame);
            }
            if matches!(stage.score, Score::Win(_)) && !matches!(after, Score::Win(_)) {
                stage.marks.push(Mark::MissedWin);
            }
            let walks_into_loss = matches!(after, Score::Loss(_)) && fall >= BETTER;
            if stage.marks.is_empty() && (walks_into_loss || fall >= MISTAKE) {
                stage.marks.push(Mark::Mistake);
            }
        }
    }

    /// Plays out the forced wins on both sides of each marked move.
    fn complete_lines(&mut self, analyser: &mut Analyser<G>) {
        for index in 0..self.stages.len() {
            let is_shown =
                self.stages[index.saturating_sub(1)..=index].iter().any(|s| !s.marks.is_empty());
            let stage = &mut self.stages[index];
            if is_shown && matches!(stage.score, Score::Win(1..)) {
                let mut line = Line { moves: std::mem::take(&mut stage.best), score: stage.score };
                analyser.complete(&self.record.position_after(index), &mut line);
                stage.best = line.moves;
            }
        }
    }
}
