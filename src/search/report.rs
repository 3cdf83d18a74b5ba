//! What a search found.

use crate::game::{Game, Outcome};
use std::fmt;
use std::time::Duration;

/// The worth of a position to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// A heuristic value; more is better. Displays as a plain number.
    Estimate(i32),
    /// A proven win within this many plies. Displays as `+M7`.
    Win(u32),
    /// A proven loss within this many plies. Displays as `-M6`.
    Loss(u32),
    /// A proven draw. Displays as `draw`.
    Draw,
}

impl Score {
    /// Whether the score is a proof and not an estimate.
    pub fn is_forced(self) -> bool {
        !matches!(self, Self::Estimate(_))
    }

    /// The reverse of `Display`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        match text.split_at_checked(2) {
            Some(("+M", plies)) => plies.parse().ok().map(Self::Win),
            Some(("-M", plies)) => plies.parse().ok().map(Self::Loss),
            _ if text == "draw" => Some(Self::Draw),
            _ => text.parse().ok().map(Self::Estimate),
        }
    }

    /// Orders scores from the fastest loss to the fastest win.
    pub(crate) fn sort_key(self) -> (i8, i64) {
        match self {
            Self::Loss(plies) => (-1, plies.into()),
            Self::Estimate(value) => (0, value.into()),
            Self::Draw => (0, 0),
            Self::Win(plies) => (1, -i64::from(plies)),
        }
    }

    /// The score of a game that is over.
    pub(crate) fn at_the_end(position: &impl Game) -> Self {
        match position.outcome() {
            Some(Outcome::Win(side)) if side == position.side_to_move() => Self::Win(0),
            Some(Outcome::Win(_)) => Self::Loss(0),
            _ => Self::Draw,
        }
    }

    /// The score of the move that led here, for the side that made it.
    pub(crate) fn a_move_earlier(self) -> Self {
        match self {
            Self::Estimate(value) => Self::Estimate(-value),
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Loss(plies) => Self::Win(plies + 1),
            Self::Draw => Self::Draw,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Estimate(value) => write!(f, "{value}"),
            Self::Win(plies) => write!(f, "+M{plies}"),
            Self::Loss(plies) => write!(f, "-M{plies}"),
            Self::Draw => f.write_str("draw"),
        }
    }
}

/// The state of a search after an iteration, or at its end.
///
/// Displays as `depth 12 score +M7 nodes 81234 time 187 pv h8 i9`, with the time in milliseconds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report<M> {
    /// The move to play.
    pub best_move: M,
    /// The play expected after it.
    pub continuation: Vec<M>,
    /// The worth of the move.
    pub score: Score,
    /// The last iteration that finished.
    pub depth: u32,
    /// The positions visited.
    pub nodes: u64,
    /// The time since the clock began to run.
    pub time: Duration,
}

impl<M> Report<M> {
    /// The same report, with its moves in another form.
    pub(crate) fn map_moves<T>(self, convert: impl Fn(M) -> T) -> Report<T> {
        let Self { best_move, continuation, score, depth, nodes, time } = self;
        let continuation = continuation.into_iter().map(&convert).collect();
        Report { best_move: convert(best_move), continuation, score, depth, nodes, time }
    }

    /// The move and the play expected after it.
    pub(crate) fn line(&self) -> Vec<M>
    where
        M: Copy,
    {
        [&[self.best_move], &self.continuation[..]].concat()
    }

    /// A move chosen without search.
    pub(crate) fn unsearched(best_move: M, score: Score) -> Self {
        let continuation = Vec::new();
        Self { best_move, continuation, score, depth: 0, nodes: 0, time: Duration::ZERO }
    }
}

impl<M: fmt::Display> fmt::Display for Report<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { best_move, continuation, score, depth, nodes, time } = self;
        let time = time.as_millis();
        write!(f, "depth {depth} score {score} nodes {nodes} time {time} pv {best_move}")?;
        continuation.iter().try_for_each(|next| write!(f, " {next}"))
    }
}
