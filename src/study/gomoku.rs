//! Gomoku, for study.

use super::analyser::{Analysis, Line, Studied, Threat};
use crate::game::{Game, Side};
use crate::gomoku::nnue::Network;
use crate::gomoku::{self, Engine, Forbidden, Point, Position, Scope};
use crate::search::{Limits, Report, Score};
use std::cmp::Reverse;

/// The lines of one search all have its depth, nodes and time.
fn analysis_of(reports: &[Report<Point>]) -> Analysis<Point> {
    let (depth, nodes, time) =
        reports.first().map(|it| (it.depth, it.nodes, it.time)).unwrap_or_default();
    Analysis { lines: reports.iter().cloned().map(Line::from).collect(), depth, nodes, time }
}

impl Studied for Position {
    type Engine = Engine;

    const USUAL_LINES: usize = 3;

    fn study_engine(network: Option<&Network>) -> Engine {
        let mut engine = Engine::with_seed(0);
        network.inspect(|network| engine.set_network(network));
        engine
    }

    fn is_solved_exactly(&self) -> bool {
        false
    }

    fn analysis(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        count: usize,
        besides: Option<Point>,
    ) -> Analysis<Point> {
        let scope = Scope { lines: count, excluded: besides.as_slice() };
        analysis_of(&engine.search_lines(self, limits, scope, |_| {}))
    }

    fn win_chance(score: Score) -> f64 {
        gomoku::win_chance(score)
    }

    fn threats_of(&self, side: Side) -> Vec<Threat> {
        let mut threats = self.threats(side);
        threats.sort_by_key(|&(point, threat)| (Reverse(threat), point));
        let named = |(point, threat): (Point, gomoku::Threat)| Threat {
            makes: threat.to_string(),
            at: point.to_string(),
            row: None,
        };
        threats.into_iter().map(named).collect()
    }

    fn forbidden_points(&self) -> Vec<Forbidden> {
        let in_play = self.empty_points().filter(|_| self.outcome().is_none());
        in_play.filter_map(|point| self.explain_foul(point)).collect()
    }
}
