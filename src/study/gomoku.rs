//! Gomoku, for study.

use super::analyser::{Analysis, Line, Studied, Threat};
use super::{Explored, Proven, Recalled, Unproven, proving};
use crate::game::{Game, Side};
use crate::gomoku::nnue::Network;
use crate::gomoku::{self, BLACK, Engine, Forbidden, Point, Position, Scope};
use crate::record::Property;
use crate::record::database::{Database, DatabaseFile, Entry, Stones, Unfit};
use crate::search::{Limits, Report, Score, StopSignal};
use std::cmp::Reverse;
use std::time::Duration;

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

impl Explored for Position {
    fn keep_analysing(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        count: usize,
        excluded: &[Point],
        observe: &mut dyn FnMut(Analysis<Point>),
    ) {
        let limits = Limits { depth: Some(u32::MAX), ..limits.clone() };
        let scope = Scope { lines: count, excluded };
        let last = engine.search_lines(self, &limits, scope, |lines| observe(analysis_of(lines)));
        if !limits.stop.is_raised() {
            observe(analysis_of(&last));
        }
    }

    fn prove(
        &self,
        time: Duration,
        stop: &StopSignal,
        database: Option<&DatabaseFile>,
    ) -> Result<Proven<Self>, Unproven> {
        proving::prove(self, time, stop, database)
    }

    fn recall(&self, database: &Database) -> Result<Recalled<Point>, Unfit> {
        let stones = Stones::of(self)?;
        let (entry, mut moves) = (database.entry(&stones), database.known_moves(&stones));
        moves.retain(|known| self.side_to_move() != BLACK || self.foul_at(known.at).is_none());
        Ok(Recalled {
            evaluation: entry.map(|entry| entry.evaluation).unwrap_or_default(),
            comment: entry.map(Entry::comment).unwrap_or_default(),
            moves: moves.into_iter().map(|it| (it.at, it.evaluation, it.board_text)).collect(),
            excluded: database.settled_moves(&stones, self),
        })
    }

    fn remember(&self, database: &mut Database, analysis: &Analysis<Point>, excluded: &[Point]) {
        let best: Vec<_> = analysis.lines.iter().map(|line| (line.moves[0], line.score)).collect();
        database.store_search(self, &best, analysis.depth, excluded);
    }

    fn retract(&self, database: &mut Database, note: &Property<Point>) {
        let stored = Stones::of(self).ok().filter(|stones| database.entry(stones).is_some());
        let Some(stones) = stored else { return };
        // A text that only gets shorter cannot be too long.
        let _ = match note {
            Property::Comment(text) => database.edit(&stones, |entry| entry.remove_comment(text)),
            Property::Label(at, _) => database.set_board_text(&stones, *at, ""),
            _ => Ok(()),
        };
    }
}
