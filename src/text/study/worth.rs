//! A score of the engine's or an evaluation of the database's, as the study board puts it.

use super::state::StudyGame;
use crate::record::database::Evaluation;
use crate::search::Score;
use std::cmp::Ordering;

/// What a move is worth to its player.
#[derive(Clone, Copy)]
pub(super) struct Worth {
    pub(super) chance: f64,
    /// Its length is 0 where that is not known.
    pub(super) proven: Option<Score>,
}

impl Worth {
    pub(super) fn of<G: StudyGame>(score: Score) -> Self {
        Self { chance: G::win_chance(score), proven: score.is_forced().then_some(score) }
    }

    /// Of the move that leads to a position with this evaluation.
    pub(super) fn stored(after: Evaluation) -> Option<Self> {
        let plies = after.plies().unwrap_or(0);
        let proven = after.proven().map(|score| match score {
            Score::Win(_) => Score::Loss(plies),
            Score::Loss(_) => Score::Win(plies),
            other => other,
        });
        Some(Self { chance: after.chance()?, proven })
    }

    /// Of the position itself, to its side to move, if it is decided.
    pub(super) fn decided<G: StudyGame>(evaluation: Evaluation) -> Option<Self> {
        Some(Self::of::<G>(match (evaluation.proven()?, evaluation.plies()) {
            (Score::Win(_), None) => Score::Win(0),
            (Score::Loss(_), None) => Score::Loss(0),
            (score, _) => score,
        }))
    }

    /// In the winner's moves.
    pub(super) fn words(self) -> String {
        match self.proven {
            Some(Score::Win(0)) => "wins".into(),
            Some(Score::Loss(0)) => "loses".into(),
            Some(Score::Win(plies)) => format!("wins in {}", plies.div_ceil(2)),
            Some(Score::Loss(plies)) => format!("loses in {}", plies.div_ceil(2)),
            Some(_) => "draws".into(),
            None => format!("{}%", self.percent()),
        }
    }

    fn percent(self) -> u8 {
        ((100.0 * self.chance).round() as u8).clamp(1, 99)
    }

    /// What stands on its point, which may have room for only two characters.
    pub(super) fn label(self) -> String {
        match self.proven {
            Some(Score::Win(_)) => "W".into(),
            Some(Score::Loss(_)) => "L".into(),
            Some(_) => "D".into(),
            None => self.percent().to_string(),
        }
    }

    /// The better comes first, and of two results the faster win or the slower loss.
    pub(super) fn order(a: Option<Self>, b: Option<Self>) -> Ordering {
        let key = |it: Option<Self>| {
            it.map_or((0.005, None), |it| (it.chance, it.proven.map(Score::sort_key)))
        };
        key(b).partial_cmp(&key(a)).unwrap_or(Ordering::Equal)
    }
}
