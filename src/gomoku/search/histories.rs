//! What one thread learns in the searches of a game, besides what goes into the transposition table.

use super::correction_history::CorrectionHistory;
use super::evaluation_cache::EvaluationCache;
use super::history::MoveHistory;

pub(super) struct Histories {
    pub(super) moves: Box<MoveHistory>,
    pub(super) corrections: Box<CorrectionHistory>,
    pub(super) evaluations: EvaluationCache,
}

impl Histories {
    pub(super) fn new() -> Self {
        Self {
            moves: Box::new(MoveHistory::new()),
            corrections: Box::new(CorrectionHistory::new()),
            evaluations: EvaluationCache::new(),
        }
    }
}
