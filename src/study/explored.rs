//! What the study board needs from a game, beyond analysis: a search with no end, proofs, and the
//! position database.

use super::{Analysis, Studied};
use crate::record::database::{Database, DatabaseFile, Evaluation, Unfit};
use crate::record::tree::Board;
use crate::record::{Property, Tree};
use crate::search::{Limits, Score, StopSignal};
use std::time::Duration;

/// What a database knows of a position.
pub(crate) struct Recalled<M> {
    pub(crate) evaluation: Evaluation,
    pub(crate) comment: String,
    /// Each known move, with the evaluation after it and its label.
    pub(crate) moves: Vec<(M, Evaluation, Option<String>)>,
    /// The moves that a search should leave out.
    pub(crate) excluded: Vec<M>,
}

/// A forced result, and the play that shows it.
pub(crate) struct Proven<G: Board> {
    pub(crate) score: Score,
    /// Its root stands for the position.
    pub(crate) tree: Tree<G>,
}

pub(crate) enum Unproven {
    /// The side to move has no forced win.
    NoWin,
    /// It has none by fours and threats, and the time ran out on the rest.
    NoWinByThreats,
    OutOfTime,
    Fault(String),
}

pub(crate) trait Explored: Studied + Board {
    /// Tells `observe` of ever deeper analyses, until the limits or a result end them. With no limit
    /// on nodes only the stop signal does.
    fn keep_analysing(
        &self,
        engine: &mut Self::Engine,
        limits: &Limits,
        count: usize,
        excluded: &[Self::Move],
        observe: &mut dyn FnMut(Analysis<Self::Move>),
    );

    /// Looks for a proof for the side to move, in a game that is not over, and stores it.
    fn prove(
        &self,
        time: Duration,
        stop: &StopSignal,
        database: Option<&DatabaseFile>,
    ) -> Result<Proven<Self>, Unproven>;

    fn recall(&self, _database: &Database) -> Result<Recalled<Self::Move>, Unfit> {
        Err(Unfit::Game)
    }

    fn remember(&self, _: &mut Database, _: &Analysis<Self::Move>, _excluded: &[Self::Move]) {}

    /// Takes a comment's paragraphs, or the label on a point, out of this position's entry.
    fn retract(&self, _: &mut Database, _note: &Property<Self::Move>) {}
}
