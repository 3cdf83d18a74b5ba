//! Connect Four, for study.

use super::judge::{Line, Studied, Threat, sort_best_first};
use crate::connect4::{Column, Engine, Position, Size};
use crate::game::{Game, Side};
use crate::gomoku::nnue::Network;
use crate::search::{Limits, Score};

const SOLVER_TABLE_BYTES: u64 = 64 << 20;
/// The estimate that is shown as odds of e to 1. It is a guess, and was not fitted to games.
const ESTIMATE_PER_LOGIT: f64 = 120.0;

/// The line that begins with a move into `next`.
fn line_through(
    column: Column,
    next: &Position,
    engine: &mut Engine,
    limits: &Limits,
) -> Line<Column> {
    let rest = best_line(next, engine, limits);
    let score = rest.as_ref().map_or_else(|| Score::at_the_end(next), |line| line.score);
    let moves = [column].into_iter().chain(rest.into_iter().flat_map(|line| line.moves)).collect();
    Line { moves, score: score.a_move_earlier() }
}

fn best_line(position: &Position, engine: &mut Engine, limits: &Limits) -> Option<Line<Column>> {
    let report = engine.search(position, limits)?;
    if report.score.is_forced() || !position.is_solved_exactly() || limits.stop.is_raised() {
        return Some(report.into());
    }
    // With no limit, the engine gives an estimate only for a move that has no rival.
    let mut next = position.clone();
    next.play(report.best_move).ok()?;
    Some(line_through(report.best_move, &next, engine, limits))
}

impl Studied for Position {
    type Engine = Engine;

    const NAME: &str = "connect4";
    const USUAL_LINES: usize = usize::MAX;

    fn study_engine(_: Option<&Network>) -> Engine {
        Engine::with_seed(0)
    }

    fn terms(&self) -> (String, String) {
        (self.size().to_string(), "standard".into())
    }

    /// The usual board has a book, and a small one needs none.
    fn is_solved_exactly(&self) -> bool {
        const EASY_CELLS: usize = 30;
        self.size() == Size::default() || self.size().area() <= EASY_CELLS
    }

    fn best_lines(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        count: usize,
        besides: Option<Column>,
    ) -> Vec<Line<Column>> {
        let mut columns = self.legal_moves();
        columns.retain(|&column| Some(column) != besides);
        columns.sort_by_key(|column| (2 * column.0 + 1).abs_diff(self.size().width()));
        let mut each = limits.clone();
        if self.is_solved_exactly() {
            (each.nodes, each.turn_time, each.table) =
                (Some(u64::MAX), None, Some(SOLVER_TABLE_BYTES));
            if count == 1 {
                return best_line(self, engine, &each).into_iter().collect();
            }
        } else {
            let shares = columns.len().max(1) as u32;
            each.nodes = limits.nodes.map(|nodes| nodes / u64::from(shares));
            each.turn_time = limits.turn_time.map(|time| time / shares);
        }
        let line_of = |column| {
            let mut next = self.clone();
            next.play(column).ok().map(|()| line_through(column, &next, engine, &each))
        };
        let mut lines: Vec<_> = columns.into_iter().filter_map(line_of).collect();
        sort_best_first(&mut lines);
        lines.truncate(count);
        lines
    }

    fn win_chance(score: Score) -> f64 {
        match score {
            // Only a proof reads as certain.
            Score::Estimate(value) => {
                0.5 + 0.49 * (f64::from(value) / ESTIMATE_PER_LOGIT / 2.0).tanh()
            }
            Score::Win(_) => 1.0,
            Score::Draw => 0.5,
            Score::Loss(_) => 0.0,
        }
    }

    fn threats_of(&self, side: Side) -> Vec<Threat> {
        let is_playable =
            |&(column, row): &(Column, u8)| self.stones_in(column).len() == usize::from(row);
        let mut cells = self.threats(side);
        cells.sort_by_key(|cell| (!is_playable(cell), cell.0.0, cell.1));
        let named = |cell: (Column, u8)| Threat {
            makes: if is_playable(&cell) { "four now" } else { "four later" },
            at: cell.0.to_string(),
            row: Some(cell.1 + 1),
        };
        cells.into_iter().map(named).collect()
    }
}
