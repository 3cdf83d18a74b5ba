//! Connect Four, for study.

use super::analyser::{Analysis, Line, Studied, Threat, sort_best_first};
use super::{Analyser, Explored, Proven, Unproven};
use crate::connect4::{self, Column, Engine, Position, Size};
use crate::game::{Game, Side};
use crate::gomoku::nnue::Network;
use crate::record::database::DatabaseFile;
use crate::record::{NodeId, Ply, Tree};
use crate::search::{Limits, Score, StopSignal};
use std::iter::successors;
use std::time::Duration;

const SOLVER_TABLE_BYTES: u64 = 64 << 20;
/// The first of the ever longer searches of the study board.
const FIRST_NODES: u64 = 20_000;

impl Studied for Position {
    type Engine = Engine;

    const USUAL_LINES: usize = usize::MAX;

    fn study_engine(_: Option<&Network>) -> Engine {
        Engine::with_seed(0)
    }

    /// The usual board has a book, and a small one needs none.
    fn is_solved_exactly(&self) -> bool {
        const EASY_CELLS: usize = 30;
        self.size() == Size::default() || self.size().area() <= EASY_CELLS
    }

    fn analysis(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        count: usize,
        besides: Option<Column>,
    ) -> Analysis<Column> {
        let exact = self.is_solved_exactly();
        let limits = Limits { hash_size: exact.then_some(SOLVER_TABLE_BYTES), ..limits.clone() };
        let found = if exact && count == 1 {
            Vec::from_iter(engine.exact_line(self, &limits))
        } else {
            engine.rank_columns(self, &limits, besides, exact)
        };
        // Each column had a search of its own.
        let estimates = found.iter().filter(|report| !report.score.is_forced());
        let depth = estimates.map(|report| report.depth).min().unwrap_or(self.empty_cells() as u32);
        let (nodes, time) =
            (found.iter().map(|it| it.nodes).sum(), found.iter().map(|it| it.time).sum());
        let mut lines: Vec<_> = found.into_iter().map(Line::from).collect();
        sort_best_first(&mut lines);
        lines.truncate(count);
        Analysis { lines, depth, nodes, time }
    }

    fn win_chance(score: Score) -> f64 {
        connect4::win_chance(score)
    }

    fn threats_of(&self, side: Side) -> Vec<Threat> {
        let is_playable =
            |&(column, row): &(Column, u8)| self.stones_in(column).len() == usize::from(row);
        let mut cells = self.threats(side);
        cells.sort_by_key(|cell| (!is_playable(cell), cell.0.0, cell.1));
        let named = |cell: (Column, u8)| Threat {
            makes: if is_playable(&cell) { "four now" } else { "four later" }.into(),
            at: cell.0.to_string(),
            row: Some(cell.1 + 1),
        };
        cells.into_iter().map(named).collect()
    }
}

impl Explored for Position {
    /// Each column has a search of its own, so all are searched again with more nodes.
    fn keep_analysing(
        &self,
        engine: &mut Engine,
        limits: &Limits,
        count: usize,
        _: &[Column],
        observe: &mut dyn FnMut(Analysis<Column>),
    ) {
        let rounds = successors(Some(FIRST_NODES), |nodes| nodes.checked_mul(3));
        for nodes in rounds.take_while(|&nodes| limits.nodes.is_none_or(|most| nodes <= most)) {
            let analysis = self.analysis(
                engine,
                &Limits { nodes: Some(nodes), ..limits.clone() },
                count,
                None,
            );
            if limits.stop.is_raised() {
                return;
            }
            let is_solved = analysis.lines.iter().all(|line| line.score.is_forced());
            observe(analysis);
            if is_solved {
                return;
            }
        }
    }

    /// A tree of every defence would be far too large, so this gives the best play of both sides.
    fn prove(
        &self,
        time: Duration,
        stop: &StopSignal,
        _: Option<&DatabaseFile>,
    ) -> Result<Proven<Self>, Unproven> {
        let limits = Limits { stop: stop.clone(), ..Limits::time(time) };
        let best = Analyser::new(limits, None).analyse(self, 1).lines.pop();
        let Line { moves, score } =
            best.filter(|it| it.score.is_forced()).ok_or(Unproven::OutOfTime)?;
        let (mut tree, mut at) = (Tree::new(Self::new(self.size())), NodeId::ROOT);
        for (earlier, column) in (self.moves().len()..).zip(moves) {
            let ply = Ply { side: Side::after(earlier), played: Some(column) };
            at = tree.add(at, Some(ply)).expect("no board holds that many moves");
        }
        Ok(Proven { score, tree })
    }
}
