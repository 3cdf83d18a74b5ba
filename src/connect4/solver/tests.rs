//! The solver and the engine against minimax.

use super::null_window::NullWindowSearch;
use super::{SolveMode, Solver, TranspositionTable, solve};
use crate::connect4::board::{AnyLayout, with_layout};
use crate::connect4::samples::{Oracle, check_endgames, size};
use crate::connect4::score::in_plies;
use crate::connect4::{Engine, Position, Size};
use crate::game::Game;
use crate::search::{Clock, Limits};
use crate::simd::Baseline;
use std::num::NonZeroUsize;

fn sizes() -> [Size; 7] {
    [size(4, 4), size(5, 5), size(7, 6), size(6, 7), size(12, 4), size(9, 7), size(4, 18)]
}

fn unlimited() -> Clock {
    Clock::start(&Limits::nodes(u64::MAX), 1)
}

#[test]
fn scores_and_moves_agree_with_minimax() {
    for size in sizes() {
        // The table is tiny, so that entries are replaced all the time.
        let (table, mut oracle) = (TranspositionTable::new(256).unwrap(), Oracle::default());
        let mut checked = 0;
        with_layout!(&AnyLayout::new(size), |layout| {
            check_endgames(size, size.area() as u32 * 2, 9, |position| {
                let score = oracle.score(position);
                let solve = |mode| solve(position, layout, &table, unlimited(), mode);
                let [any, preferred] = [SolveMode::AnyMove, SolveMode::PreferredMove].map(solve);
                assert_eq!([any.score, preferred.score], [Some(score); 2], "{position}");
                assert_eq!(oracle.score_of_move(position, any.best.unwrap().0), score);

                // In a position that is lost at once, a block is preferred to the centre.
                let mut best = position.columns_by_preference();
                best.retain(|&column| oracle.score_of_move(position, column) == score);
                let hopeless = score == -(position.empty_cells() / 2);
                assert!(hopeless || preferred.best.unwrap().0 == best[0], "{position}");
                checked += 1;
            });
        });
        assert!(checked > 20, "{size}");
    }
}

#[test]
fn every_instruction_set_searches_the_same_tree() {
    let layout = AnyLayout::new(Size::default());
    let table = || TranspositionTable::new(1 << 16).unwrap();
    check_endgames(Size::default(), 10, 22, |position| {
        let (own_table, mode) = (table(), SolveMode::AnyMove);
        with_layout!(&layout, |layout| {
            let baseline = NullWindowSearch::new(Baseline, layout, &own_table, unlimited(), mode);
            let best = solve(position, layout, &table(), unlimited(), mode);
            assert_eq!(baseline.solve(position), best, "{position}");
        });
    });
}

#[test]
fn threads_change_no_score() {
    let mut solvers = [1, 3].map(|threads| {
        let mut solver = Solver::new(1 << 20).unwrap();
        solver.set_threads(NonZeroUsize::new(threads).unwrap());
        solver
    });
    check_endgames(Size::default(), 25, 27, |position| {
        if position.empty_cells() == 27 {
            assert_eq!(solvers[0].solve(position), solvers[1].solve(position), "{position}");
        }
    });
    assert!(solvers[0].nodes() > 20 * super::NODES_BEFORE_THREADS);
}

#[test]
fn a_forced_score_from_the_engine_is_exact_under_any_limit() {
    let (mut engine, mut forced, mut estimates) = (Engine::with_seed(0), 0, 0);
    for size in sizes() {
        let mut oracle = Oracle::default();
        check_endgames(size, 25, 10, |position| {
            let depths = [1, 2, 5, 11].map(Limits::depth).into_iter();
            for limits in depths.chain([1, 20, 90, 300, 100_000].map(Limits::nodes)) {
                let report = engine.search(position, &limits).unwrap();
                let mut line = position.clone();
                for &column in [report.best_move].iter().chain(&report.continuation) {
                    line.play(column).unwrap();
                }
                if report.score.is_forced() {
                    let score = oracle.score(position);
                    assert_eq!(report.score, in_plies(score, position.empty_cells()), "{position}");
                    assert_eq!(oracle.score_of_move(position, report.best_move), score);
                    forced += 1;
                } else {
                    assert!(
                        limits.depth != Some(11) && limits.nodes != Some(100_000),
                        "{position}"
                    );
                    estimates += 1;
                }
            }
        });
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
