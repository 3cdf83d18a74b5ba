//! Several best lines (`MultiPV`). There are few moves, so each gets a search of its own.

use super::{Column, Engine, Position};
use crate::game::{Game, after};
use crate::search::{Limits, Report, Score};
use std::cmp::Reverse;

impl Engine {
    /// Up to `count` of the best moves, best first, each with its own score and line. The legal
    /// moves share the time and the nodes equally. There are none if the game is over.
    pub fn best_lines(
        &mut self,
        position: &Position,
        limits: &Limits,
        count: usize,
    ) -> Vec<Report<Column>> {
        let mut lines = self.rank_columns(position, limits, None, false);
        lines.truncate(count);
        lines
    }

    /// A line for every move but `excluded`, best first. If `exact`, each is searched to a proof.
    pub(crate) fn rank_columns(
        &mut self,
        position: &Position,
        limits: &Limits,
        excluded: Option<Column>,
        exact: bool,
    ) -> Vec<Report<Column>> {
        let mut columns = position.legal_moves();
        columns.retain(|&column| Some(column) != excluded);
        columns.sort_by_key(|column| (2 * column.0 + 1).abs_diff(position.size().width()));
        let (whole, shares) = (limits.part(100), columns.len().max(1) as u32);
        let each = Limits {
            nodes: whole.nodes.map(|nodes| nodes / u64::from(shares)),
            turn_time: whole.turn_time.map(|time| time / shares),
            depth: whole.depth.map(|depth| depth.saturating_sub(1)),
            started: None,
            ..whole
        };
        let line = |column| self.line_through(position, column, &each, exact);
        let mut lines: Vec<_> = columns.into_iter().map(line).collect();
        lines.sort_by_key(|line| Reverse(line.score.sort_key()));
        lines
    }

    /// The best line with its proven score, whatever `limits` say of time and nodes.
    pub(crate) fn exact_line(
        &mut self,
        position: &Position,
        limits: &Limits,
    ) -> Option<Report<Column>> {
        let unlimited = Limits { nodes: Some(u64::MAX), turn_time: None, ..limits.clone() };
        let report = self.search(position, &unlimited)?;
        if report.score.is_forced() || limits.stop.is_raised() {
            return Some(report);
        }
        // With no limit, the engine gives an estimate only for a move that has no rival.
        Some(self.line_through(position, report.best_move, limits, true))
    }

    /// The line that begins with a legal move.
    pub(crate) fn line_through(
        &mut self,
        position: &Position,
        column: Column,
        limits: &Limits,
        exact: bool,
    ) -> Report<Column> {
        let next = after(position, column).expect("the move is legal");
        let reply = if exact { self.exact_line(&next, limits) } else { self.search(&next, limits) };
        let Some(reply) = reply else {
            return Report::unsearched(column, Score::at_the_end(&next).a_move_earlier());
        };
        let (continuation, score) = (reply.line(), reply.score.a_move_earlier());
        Report { best_move: column, continuation, score, depth: reply.depth + 1, ..reply }
    }
}
