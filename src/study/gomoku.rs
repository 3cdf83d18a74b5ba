//! Gomoku, for study.

use super::judge::{Line, Studied, Threat};
use crate::game::{Game, Side};
use crate::gomoku::nnue::Network;
use crate::gomoku::{self, Engine, Forbidden, Point, Position, Scope};
use crate::search::{Limits, Score};
use std::cmp::Reverse;

impl Studied for Position {
    type Engine = Engine;

    const NAME: &str = "gomoku";
    const USUAL_LINES: usize = 3;

    fn study_engine(network: Option<&Network>) -> Engine {
        let mut engine = Engine::with_seed(0);
        network.inspect(|network| engine.set_network(network));
        engine
    }

    fn terms(&self) -> (String, String) {
        (self.size().to_string(), self.rule().to_string())
    }

    fn is_solved_exactly(&self) -> bool {
        false
    }

    fn best_lines(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        count: usize,
        besides: Option<Point>,
    ) -> Vec<Line<Point>> {
        let scope = Scope { lines: count, excluded: besides.as_slice() };
        engine.search_lines(self, limits, scope, |_| {}).into_iter().map(Line::from).collect()
    }

    fn win_chance(score: Score) -> f64 {
        gomoku::win_chance(score)
    }

    fn threats_of(&self, side: Side) -> Vec<Threat> {
        let mut threats = if self.outcome().is_none() { self.threats(side) } else { Vec::new() };
        threats.sort_by_key(|&(point, threat)| (Reverse(threat), point));
        let named = |(point, threat): (Point, _)| {
            let makes = match threat {
                gomoku::Threat::Five => "five",
                gomoku::Threat::WinningFour => "open or double four",
                gomoku::Threat::FourThree => "four-three",
                gomoku::Threat::Four => "four",
                gomoku::Threat::DoubleThree => "double three",
                gomoku::Threat::OpenThree => "open three",
            };
            Threat { makes, at: point.to_string(), row: None }
        };
        threats.into_iter().map(named).collect()
    }

    fn forbidden_points(&self) -> Vec<Forbidden> {
        let in_play = self.empty_points().filter(|_| self.outcome().is_none());
        in_play.filter_map(|point| self.explain_foul(point)).collect()
    }
}
