//! The solver and the engine against plain search.

use super::proof::Prover;
use super::root::Root;
use super::{Solver, Table, Task, solve};
use crate::connect4::board::{AnyLayout, with_layout};
use crate::connect4::samples::{Oracle, endgames, size};
use crate::connect4::score::in_plies;
use crate::connect4::{Engine, Position, Size};
use crate::game::Game;
use crate::search::{Clock, Limits, NodeCounter};
use crate::simd::Baseline;
use std::num::NonZeroUsize;

fn sizes() -> [Size; 7] {
    [size(4, 4), size(5, 5), size(7, 6), size(6, 7), size(12, 4), size(9, 7), size(4, 18)]
}

fn unlimited() -> Clock {
    Clock::start(&Limits::nodes(u64::MAX), 1)
}

#[test]
fn scores_and_moves_agree_with_plain_search() {
    for size in sizes() {
        // The table is tiny, so that entries are replaced all the time.
        let (table, mut oracle) = (Table::new(256).unwrap(), Oracle::default());
        let positions = endgames(size, size.area() as u64 * 2, 9);
        assert!(positions.len() > 20, "{size}");
        with_layout!(&AnyLayout::new(size), |layout| {
            for position in positions {
                let score = oracle.score(&position);
                let solve = |task| solve(&position, layout, &table, unlimited(), task);
                let (any, preferred) =
                    (solve(Task::default()), solve(Task { preferred_move: true, shared: false }));
                assert_eq!([any.score, preferred.score], [Some(score); 2], "{size} {position}");
                assert_eq!(oracle.score_of_move(&position, any.best.unwrap().0), score);

                // In a position that is lost at once, a block is preferred to the centre.
                let mut best = position.columns_by_preference();
                best.retain(|&column| oracle.score_of_move(&position, column) == score);
                let hopeless = score == -(position.empty_cells() / 2);
                assert!(hopeless || preferred.best.unwrap().0 == best[0], "{size} {position}");
            }
        });
    }
}

#[test]
fn every_instruction_set_searches_the_same_tree() {
    let layout = AnyLayout::new(Size::default());
    let table = || Table::new(1 << 16).unwrap();
    for position in endgames(Size::default(), 10, 22) {
        with_layout!(&layout, |layout| {
            let own_table = table();
            let prover =
                Prover::new(Baseline, layout, &own_table, NodeCounter::new(unlimited()), false);
            let baseline = Root::new(&position, prover).solve(&position, Task::default());
            assert_eq!(solve(&position, layout, &table(), unlimited(), Task::default()), baseline);
        });
    }
}

#[test]
fn threads_change_no_score() {
    let mut solvers = [1, 3].map(|threads| {
        let mut solver = Solver::new(1 << 20).unwrap();
        solver.set_threads(NonZeroUsize::new(threads).unwrap());
        solver
    });
    for position in endgames(Size::default(), 25, 27).iter().filter(|p| p.empty_cells() == 27) {
        assert_eq!(solvers[0].solve(position), solvers[1].solve(position), "{position}");
    }
    assert!(solvers[0].nodes() > 20 * super::NODES_BEFORE_THREADS);
}

#[test]
fn a_forced_score_from_the_engine_is_exact_under_any_limit() {
    let (mut engine, mut forced, mut estimates) = (Engine::with_seed(0), 0, 0);
    for size in sizes() {
        let mut oracle = Oracle::default();
        for position in endgames(size, 25, 10) {
            let depths = [1, 2, 5, 11].map(Limits::depth).into_iter();
            for limits in depths.chain([1, 20, 90, 300, 100_000].map(Limits::nodes)) {
                let report = engine.search(&position, &limits).unwrap();
                let mut line = position.clone();
                for &column in [report.best_move].iter().chain(&report.continuation) {
                    line.play(column).unwrap();
                }
                if report.score.is_forced() {
                    let score = oracle.score(&position);
                    assert_eq!(
                        report.score,
                        in_plies(score, position.empty_cells()),
                        "{size} {position}"
                    );
                    assert_eq!(oracle.score_of_move(&position, report.best_move), score);
                    forced += 1;
                } else {
                    assert!(
                        limits.depth != Some(11) && limits.nodes != Some(100_000),
                        "{size} {position}"
                    );
                    estimates += 1;
                }
            }
        }
    }
    assert!(forced > 1000 && estimates > 1000, "{forced} {estimates}");
}

#[test]
fn the_size_of_the_board_may_change_between_positions() {
    let mut solver = Solver::new(1 << 20).unwrap();
    for (width, height, score) in [(6, 4, -1), (4, 6, 0), (6, 4, -1)] {
        assert_eq!(solver.solve(&Position::new(size(width, height))), score);
    }
}
