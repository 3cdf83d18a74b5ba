//! What study needs from a game's engine, and the best lines of one position.

use crate::game::Side;
use crate::gomoku::Forbidden;
use crate::gomoku::nnue::Network;
use crate::player::Playable;
use crate::search::{Limits, Report, Score};
use std::time::Duration;

/// The nodes for each move that is added to a forced line. More are spent only where needed.
const COMPLETION_NODES: [u64; 3] = [20_000, 200_000, 2_000_000];
/// How many of the best lines are played out even if they do not win.
const COMPLETED_LINES: usize = 3;

/// A move and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line<M> {
    /// Never empty.
    pub(crate) moves: Vec<M>,
    /// For the side that plays the first.
    pub(crate) score: Score,
}

impl<M: Copy> From<Report<M>> for Line<M> {
    fn from(report: Report<M>) -> Self {
        Self { moves: report.line(), score: report.score }
    }
}

/// The best lines of a position, best first, and the search that found them.
#[derive(Clone, Debug)]
pub(crate) struct Analysis<M> {
    pub(crate) lines: Vec<Line<M>>,
    /// In plies. A Connect Four move that is solved counts as searched to the full board.
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
}

/// A cell where a stone would make a threat, or win.
pub(crate) struct Threat {
    /// What the stone would make, such as "open three".
    pub(crate) makes: String,
    /// The move, as people write it.
    pub(crate) at: String,
    /// In Connect Four the cell's row, from 1 at the bottom.
    pub(crate) row: Option<u8>,
}

/// Either game, as study sees it.
pub(crate) trait Studied: Playable {
    type Engine;

    /// How many lines an analysis shows unless told.
    const USUAL_LINES: usize;

    /// An engine that gives the same answers on every run. `network` replaces Gomoku's own.
    fn study_engine(network: Option<&Network>) -> Self::Engine;

    /// Whether this board is always solved, whatever the limits on time and nodes.
    fn is_solved_exactly(&self) -> bool;

    /// Up to `count` of the best moves, best first. If the last loses, so do all that are not
    /// listed. `besides` is left out, unless the answer is exact anyway.
    fn analysis(
        &self,
        engine: &mut Self::Engine,
        limits: &Limits,
        count: usize,
        besides: Option<Self::Move>,
    ) -> Analysis<Self::Move>;

    /// The lines of that.
    fn best_lines(
        &self,
        engine: &mut Self::Engine,
        limits: &Limits,
        count: usize,
        besides: Option<Self::Move>,
    ) -> Vec<Line<Self::Move>> {
        self.analysis(engine, limits, count, besides).lines
    }

    /// The share of the point that the side with this score can expect.
    fn win_chance(score: Score) -> f64;

    /// The threats of a side, most urgent first.
    fn threats_of(&self, side: Side) -> Vec<Threat>;

    fn forbidden_points(&self) -> Vec<Forbidden> {
        Vec::new()
    }
}

/// Puts the best line first. A move that is proven to draw makes no proof of the position while
/// another is only estimated, so at the top it then counts as an estimate.
pub(super) fn sort_best_first<M>(lines: &mut [Line<M>]) {
    lines.sort_by_key(|line| std::cmp::Reverse(line.score.sort_key()));
    if lines.iter().any(|line| !line.score.is_forced()) && lines[0].score == Score::Draw {
        lines[0].score = Score::Estimate(0);
    }
}

/// An engine, and what it may spend on each position.
pub(crate) struct Analyser<G: Studied> {
    engine: G::Engine,
    limits: Limits,
}

impl<G: Studied> Analyser<G> {
    pub(crate) fn new(limits: Limits, network: Option<&Network>) -> Self {
        Self { engine: G::study_engine(network), limits }
    }

    /// The best lines, with each forced win played out to the end of the game.
    pub(crate) fn analyse(&mut self, position: &G, count: usize) -> Analysis<G::Move> {
        let mut analysis = position.analysis(&mut self.engine, &self.limits, count, None);
        for (index, line) in analysis.lines.iter_mut().enumerate() {
            if index < COMPLETED_LINES || matches!(line.score, Score::Win(_)) {
                self.complete(position, line);
            }
        }
        analysis
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.limits.stop.is_raised()
    }

    /// The best move other than `played`, from a search `effort` times as long as usual.
    pub(crate) fn alternative(
        &mut self,
        position: &G,
        played: Option<G::Move>,
        effort: u32,
    ) -> Option<Line<G::Move>> {
        let limits = Limits {
            nodes: self.limits.nodes.map(|nodes| nodes.saturating_mul(effort.into())),
            turn_time: self.limits.turn_time.map(|time| Duration::saturating_mul(time, effort)),
            ..self.limits.clone()
        };
        position.best_lines(&mut self.engine, &limits, 1, played).pop()
    }

    /// Plays a forced line on to the end of the game, since a search stops where the rest is
    /// clear to it. It never adds a move that it cannot show to keep the result.
    pub(crate) fn complete(&mut self, start: &G, line: &mut Line<G::Move>) {
        let (mut position, mut due) = (start.clone(), line.score);
        for index in 0.. {
            if !due.is_forced() || position.outcome().is_some() || self.is_stopped() {
                return;
            }
            if index == line.moves.len() {
                let Some(next) = self.move_that_keeps(&position, due) else { return };
                line.moves.push(next);
            }
            position.play(line.moves[index]).expect("an engine's line is legal");
            due = match due {
                Score::Win(plies) => Score::Loss(plies.saturating_sub(1)),
                Score::Loss(plies) => Score::Win(plies.saturating_sub(1)),
                other => other,
            };
        }
    }

    fn move_that_keeps(&mut self, position: &G, due: Score) -> Option<G::Move> {
        let mut slower_win = None;
        for nodes in COMPLETION_NODES {
            let limits = Limits { nodes: Some(nodes), turn_time: None, ..self.limits.clone() };
            let best = position.best_lines(&mut self.engine, &limits, 1, None).pop()?;
            match (due, best.score) {
                (Score::Win(due), Score::Win(found)) if found > due => {
                    slower_win = Some(best.moves[0]);
                }
                (Score::Loss(_), _)
                | (Score::Win(_), Score::Win(_))
                | (Score::Draw, Score::Draw) => {
                    return Some(best.moves[0]);
                }
                _ => {}
            }
        }
        slower_win
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted<const N: usize>(scores: [Score; N]) -> [Score; N] {
        let mut lines = scores.map(|score| Line { moves: vec![()], score });
        sort_best_first(&mut lines);
        lines.map(|line| line.score)
    }

    #[test]
    fn a_draw_is_a_proof_only_if_no_other_move_is_a_guess() {
        use Score::{Draw, Estimate, Loss, Win};
        assert_eq!(sorted([Loss(2), Draw, Loss(8)]), [Draw, Loss(8), Loss(2)]);
        assert_eq!(sorted([Estimate(-5), Draw]), [Estimate(0), Estimate(-5)]);
        assert_eq!(
            sorted([Draw, Win(9), Estimate(5), Win(3)]),
            [Win(3), Win(9), Estimate(5), Draw]
        );
    }
}
