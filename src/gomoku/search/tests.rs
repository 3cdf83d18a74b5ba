//! The search against plain minimax, and its proofs against brute force.

use super::alphabeta::NodeType;
use super::board::SearchBoard;
use super::histories::Histories;
use super::parameters::Parameters;
use super::root::Root;
use super::searcher::{Mode, Searcher};
use super::tactics::Verdict;
use super::transposition::TranspositionTable;
use super::value::{Depth, Value, Window};
use crate::game::{Game, Outcome};
use crate::gomoku::flags::{Cell, Flags, Rank};
use crate::gomoku::nnue::Evaluator;
use crate::gomoku::proof::{Budget, VcfSolver};
use crate::gomoku::samples::{check_positions, random_positions, winning_points};
use crate::gomoku::{BLACK, Engine, Point, Position, Rule, Size};
use crate::search::{Clock, Deepening, Limits, Report, Score};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use std::sync::atomic::AtomicBool;

fn square(side: u32) -> Size {
    Size::new(side, side).unwrap()
}

fn with_board<T>(position: &Position, look: impl FnOnce(&mut SearchBoard) -> T) -> T {
    look(&mut SearchBoard::new(position))
}

fn after<T>(position: &mut Position, point: Point, look: impl FnOnce(&mut Position) -> T) -> T {
    position.play(point).unwrap();
    let seen = look(position);
    position.undo();
    seen
}

/// Minimax over the engine's candidates and evaluation, with the referee judging every move.
fn minimax(position: &mut Position, searcher: &mut Searcher<'_>, depth: u32) -> Value {
    let board = &searcher.board;
    match position.outcome() {
        Some(Outcome::Win(_)) => return Value::loss_at(board.ply()),
        Some(Outcome::Draw) => return Value::DRAW,
        None if depth == 0 => return searcher.evaluate(),
        None => {}
    }
    let (candidates, stuck) = (board.candidates(), Value::loss_at(board.ply() + 2));
    let moves = position.legal_moves().into_iter().filter(|&p| candidates.contains(p.into()));
    let values = moves.map(|point| {
        -searcher.after(point.into(), |s| after(position, point, |p| minimax(p, s, depth - 1)))
    });
    values.max().unwrap_or(stuck)
}

#[test]
fn plain_alpha_beta_agrees_with_minimax() {
    let parameters = Parameters::default();
    check_positions(square(6), Rule::ALL, 2, 30, |mut position| {
        if position.moves().len() % 7 != 2 {
            return;
        }
        let evaluator = Evaluator::built_in(position.rule());
        let mut table = TranspositionTable::new(1 << 20);
        table.begin_search(1 << 20, 100_000);
        let clock = Clock::start(&Limits::depth(9), 1);
        let mut histories = [Histories::new(), Histories::new()];
        let [searcher, mut plain] = histories.each_mut().map(|histories| {
            Searcher::new(&position, clock.clone(), &table, &evaluator, &parameters, histories)
        });
        let searcher = Searcher { mode: Mode::Plain, ..searcher };
        let mut root =
            Root::new(searcher, position.size(), &mut Xoshiro256PlusPlus::seed_from_u64(0));
        for depth in 1..=if position.moves().len() > 20 { 4 } else { 3 } {
            let expected = Score::from(minimax(&mut position, &mut plain, depth));
            assert_eq!(root.iterate(depth).unwrap().score, expected, "{depth} {position:?}");
        }
    });
}

#[test]
fn the_board_after_moves_equals_the_board_set_up() {
    let view = |board: &mut SearchBoard| (board.key(), board.candidates());
    check_positions(square(12), Rule::ALL, 1, 50, |ref position| {
        let played = with_board(&Position::new(position.size(), position.rule()), |board| {
            position.moves().iter().for_each(|&point| board.play(point.into()));
            view(board)
        });
        assert_eq!(played, with_board(position, view));
        let near = |point: Point| {
            position.stones().any(|(stone, _)| {
                let (dx, dy) = (stone.x.abs_diff(point.x), stone.y.abs_diff(point.y));
                dx.max(dy) <= 2 || dx.max(dy) == 3 && (dx == dy || dx * dy == 0)
            })
        };
        let empty = position.size().points().filter(|&point| position.stone_at(point).is_none());
        assert_eq!(played.1, empty.filter(|&point| near(point)).map(Cell::from).collect());
    });
}

/// Whether the mover, who is asked for each attacking move by `choose`, wins within `plies`
/// against every defence. Only the referee judges, so a poor `choose` can fail but not deceive.
fn wins(
    position: &mut Position,
    plies: u32,
    choose: &mut dyn FnMut(&Position) -> Option<Point>,
) -> bool {
    let us = position.side_to_move();
    if position.outcome().is_some() || plies == 0 {
        return position.outcome() == Some(Outcome::Win(us));
    }
    choose(position).is_some_and(|point| after(position, point, |p| loses(p, plies - 1, choose)))
}

fn loses(
    position: &mut Position,
    plies: u32,
    choose: &mut dyn FnMut(&Position) -> Option<Point>,
) -> bool {
    if position.outcome().is_some() || plies == 0 {
        return position.outcome() == Some(Outcome::Win(!position.side_to_move()));
    }
    let moves = position.legal_moves();
    moves.into_iter().all(|point| after(position, point, |p| wins(p, plies - 1, choose)))
}

/// The move that the flags alone call a win.
fn static_move(position: &Position) -> Option<Point> {
    match SearchBoard::new(position).verdict() {
        Verdict::Won(_, cell) => Some(cell.into()),
        _ => None,
    }
}

#[test]
fn static_verdicts_hold_against_every_defence() {
    let mut seen = [0; 6];
    check_positions(square(8), Rule::ALL, 6, 26, |mut position| {
        let choose = &mut static_move;
        let (Verdict::Won(value, _) | Verdict::Lost(value)) = SearchBoard::new(&position).verdict()
        else {
            assert_eq!(winning_points(&position, position.side_to_move()), []);
            return;
        };
        let (plies, holds) = match Score::from(value) {
            Score::Win(plies) => (plies, wins(&mut position, plies, choose)),
            Score::Loss(plies) => (plies, loses(&mut position, plies, choose)),
            other => panic!("{other}"),
        };
        assert!(holds, "{value:?} {position:?}");
        seen[plies as usize] += 1;
    });
    assert!([1, 2, 3, 5].iter().all(|&plies| seen[plies] >= 5), "{seen:?}");
}

#[test]
fn every_move_outside_a_defence_set_loses_as_claimed() {
    let mut seen = [0; 7];
    check_positions(square(10), Rule::ALL, 40, 30, |position| {
        with_board(&position, |board| {
            let (Verdict::Open, Some(threat)) = (board.verdict(), board.threat()) else { return };
            for point in position.legal_moves() {
                let cell = point.into();
                if !threat.defences.contains(cell)
                    && board.flags().rank(cell, board.mover()) < Rank::Four
                {
                    board.play(cell);
                    let lost =
                        matches!(board.verdict(), Verdict::Won(v, _) if -v <= threat.if_ignored);
                    assert!(lost, "{point} {position:?}");
                    board.undo();
                }
            }
            if let Score::Loss(plies) = threat.if_ignored.into() {
                seen[plies as usize] += 1;
            }
        });
    });
    assert!(seen[4] > 100 && seen[6] > 10, "{seen:?}");
}

#[test]
fn reported_results_hold_against_every_defence() {
    let mut engine = Engine::with_seed(0);
    let mut proofs = 0;
    check_positions(square(7), Rule::ALL, 10, 30, |mut position| {
        let report = engine.search(&position, &Limits::nodes(1500)).unwrap();
        assert!(position.legal_moves().contains(&report.best_move));
        // The fastest win is needed here, so the search goes on well past its first proof.
        let choose = &mut |position: &Position| {
            static_move(position)
                .or_else(|| Some(engine.search(position, &Limits::nodes(20_000))?.best_move))
        };
        let holds = match report.score {
            Score::Win(plies @ 7) => {
                after(&mut position, report.best_move, |p| loses(p, plies + 1, choose))
            }
            Score::Loss(plies @ (4 | 6)) => loses(&mut position, plies + 2, choose),
            _ => return,
        };
        assert!(holds, "{report} {position:?}");
        proofs += 1;
    });
    assert!(proofs > 20, "{proofs}");
}

/// Whether the mover reaches a static win by this many fours or fewer. Every four is tried.
fn wins_by_fours(board: &mut SearchBoard, fours: u32) -> bool {
    fn played(
        board: &mut SearchBoard,
        cell: Cell,
        look: impl FnOnce(&mut SearchBoard) -> bool,
    ) -> bool {
        board.play(cell);
        let seen = look(board);
        board.undo();
        seen
    }
    let cannot_escape = |board: &mut SearchBoard| match board.verdict() {
        Verdict::Lost(_) => true,
        Verdict::MustBlock(blocks) => {
            blocks.iter().all(|block| played(board, block, |b| wins_by_fours(b, fours - 1)))
        }
        Verdict::Won(..) | Verdict::Open => false,
    };
    match board.verdict() {
        Verdict::Won(..) => true,
        Verdict::Open if fours > 0 => {
            board.candidates().iter().any(|cell| played(board, cell, cannot_escape))
        }
        _ => false,
    }
}

#[test]
fn neither_colour_overlooks_a_trap_of_two_fours_in_renju() {
    let (mut engine, mut traps) = (Engine::with_seed(0), 0);
    let has_trap =
        |p: &mut Position| p.outcome().is_none() && wins_by_fours(&mut SearchBoard::new(p), 2);
    let games = random_positions(square(15), &[Rule::Renju], 150, 60).into_iter();
    for mut position in games.filter(|position| static_move(position).is_none()) {
        engine.new_game();
        let report = engine.search(&position, &Limits::depth(2)).unwrap();
        if position.side_to_move() == BLACK {
            let hopes = report.depth == 2 && !report.score.is_forced();
            let is_trapped = hopes && after(&mut position, report.best_move, has_trap);
            assert!(!is_trapped, "{report} {position:?}");
        } else if has_trap(&mut position) {
            assert!(matches!(report.score, Score::Win(_)), "{report} {position:?}");
            traps += 1;
        }
    }
    assert!(traps > 10, "{traps}");
}

#[test]
fn a_win_found_at_a_leaf_outlasts_a_search_that_skips_its_moves() {
    let narrow = Parameters { lmp_base: 1, lmp_per_ply: 0, ..Parameters::default() };
    let blind = Parameters { vcf_budget: 0, promoted_moves: 0, ..narrow.clone() };
    let (evaluator, mut wins) = (Evaluator::built_in(Rule::Freestyle), 0);
    let games = random_positions(square(15), &[Rule::Freestyle], 300, 60).into_iter();
    for position in games.filter(|position| static_move(position).is_none()) {
        if !matches!(SearchBoard::new(&position).verdict(), Verdict::Open) {
            continue;
        }
        let new_table = || {
            let mut table = TranspositionTable::new(1 << 16);
            table.begin_search(1 << 16, 1000);
            table
        };
        let table = new_table();
        let search = |table: &TranspositionTable, parameters, depth| {
            let (clock, histories) = (Clock::start(&Limits::depth(9), 1), &mut Histories::new());
            let mut searcher =
                Searcher::new(&position, clock, table, &evaluator, parameters, histories);
            let value = searcher.search(depth, Window::FULL, NodeType::Pv);
            (value.is_win(), searcher.pv.get(0).first().copied())
        };
        let at_leaf = search(&table, &narrow, Depth::plies(-9));
        // A win that the blind search finds by itself may be another one.
        if at_leaf.0 && !search(&new_table(), &blind, Depth(1)).0 {
            assert_eq!(search(&table, &blind, Depth(1)), at_leaf, "{position:?}");
            wins += 1;
        }
    }
    assert!(wins > 5, "{wins}");
}

/// A crowded board on which neither side has a short win.
fn crowded(rule: Rule, rng: &mut impl RngExt) -> Position {
    let mut position = Position::new(square(12), rule);
    for _ in 0..300 {
        let point = Point::new(rng.random_range(0..12), rng.random_range(0..12));
        if position.moves().len() < 60 && position.play(point).is_ok() {
            let flags = Flags::new(&position, 0);
            let ranks = [Rank::DoubleThree, Rank::FourThree, Rank::WinningFour, Rank::Five];
            if ranks.iter().any(|&rank| flags.has(!position.side_to_move(), rank)) {
                position.undo();
            }
        }
    }
    position
}

/// Positions whose VCF a search of one ply does not see.
fn hidden_vcfs() -> Vec<Position> {
    let budget = Budget { nodes: 2000, deadline: None, interrupted: &AtomicBool::new(false) };
    let is_hidden = |position: &Position| {
        let sees = || Engine::with_seed(0).search(position, &Limits::depth(1)).unwrap().score;
        position.outcome().is_none()
            && VcfSolver::default().solve(position, budget, &0.into()).is_some()
            && !sees().is_forced()
    };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut of_rule = |&rule| {
        let positions = (0..300).map(|_| crowded(rule, &mut rng));
        positions.filter(is_hidden).take(2).collect::<Vec<_>>()
    };
    Rule::ALL.iter().flat_map(&mut of_rule).collect()
}

#[test]
fn a_vcf_is_seen_at_once_and_carried_through_with_no_more_search() {
    let (full, hasty) = (Limits::nodes(60_000), Limits { depth: Some(1), ..Limits::nodes(60_000) });
    let positions = hidden_vcfs();
    assert!(positions.len() > 3, "{}", positions.len());
    for mut position in positions {
        let (mut engine, us, mut first) = (Engine::with_seed(0), position.side_to_move(), None);
        let see = |report: &Report<Point>| first = first.or(Some(report.score));
        let mut report = engine.search_observed(&position, &full, see).unwrap();
        assert!(matches!(first, Some(Score::Win(_))), "{position}");
        while let Score::Win(plies @ 2..) = report.score {
            position.play(report.best_move).unwrap();
            let defence = Engine::with_seed(0).best_lines(&position, &full, 1).remove(0);
            assert!(matches!(defence.score, Score::Loss(_)), "{position}");
            position.play(defence.best_move).unwrap();
            // Caro's second block is not on the stored line.
            let limits = if position.rule().is_caro() { &full } else { &hasty };
            let Some(next) = engine.search(&position, limits) else { break };
            assert!(matches!(next.score, Score::Win(left) if left < plies), "{position}");
            report = next;
        }
        let end = crate::game::after(&position, report.best_move).unwrap_or(position);
        assert_eq!(end.outcome(), Some(Outcome::Win(us)), "{end}");
    }
}

#[test]
fn a_short_search_reports_no_slower_result_than_is_already_proven() {
    let (mut engine, mut followed) = (Engine::with_seed(0), 0);
    for mut position in random_positions(square(12), Rule::ALL, 15, 40) {
        engine.new_game();
        let report = engine.search(&position, &Limits::nodes(2000)).unwrap();
        let Score::Win(plies @ 9..) = report.score else { continue };
        position.play(report.best_move).unwrap();
        let hasty = Limits { depth: Some(1), ..Limits::nodes(2000) };
        if let Score::Loss(left) = engine.search(&position, &hasty).unwrap().score {
            assert!(left < plies, "{left} after {plies}: {position}");
            followed += 1;
        }
    }
    assert!(followed > 20, "{followed}");
}

#[test]
fn a_forced_block_reports_a_loss_that_is_already_proven() {
    let (mut engine, mut blocks) = (Engine::with_seed(0), 0);
    for mut position in random_positions(square(12), Rule::ALL, 40, 30)
        .into_iter()
        .filter(|p| static_move(p).is_none())
    {
        engine.new_game();
        let report = engine.search(&position, &Limits::nodes(600)).unwrap();
        let Score::Win(9..) = report.score else { continue };
        position.play(report.best_move).unwrap();
        if matches!(SearchBoard::new(&position).verdict(), Verdict::MustBlock(_)) {
            let report = engine.search(&position, &Limits::nodes(600)).unwrap();
            assert!(matches!(report.score, Score::Loss(_)), "{report} {position:?}");
            blocks += 1;
        }
    }
    assert!(blocks > 20, "{blocks}");
}

#[test]
fn no_result_is_longer_than_the_empty_points_allow() {
    let mut engine = Engine::with_seed(0);
    let mut forced = 0;
    check_positions(square(6), Rule::ALL, 6, 36, |position| {
        let report = engine.search(&position, &Limits::nodes(1000)).unwrap();
        if let Score::Win(plies) | Score::Loss(plies) = report.score {
            assert!(plies as usize <= 36 - position.moves().len(), "{report} {position:?}");
            forced += 1;
        }
        let mut line = position.clone();
        for &point in [report.best_move].iter().chain(&report.continuation) {
            line.play(point).unwrap();
        }
    });
    assert!(forced > 100, "{forced}");
}

#[test]
fn under_an_early_draw_a_result_is_reported_only_if_it_comes_in_time() {
    let (mut engine, mut cut_short) = (Engine::with_seed(0), 0);
    check_positions(square(8), Rule::ALL, 3, 26, |position| {
        let mut score = |points, nodes| {
            engine.draw_with_points_left(points);
            engine.search(&position, &Limits::nodes(nodes)).unwrap().score
        };
        let (unlimited, empty) = (score(0, 1500), position.empty_points().count());
        let (Score::Win(plies @ 2..=7) | Score::Loss(plies @ 2..=7)) = unlimited else { return };
        // Only the fastest win now counts, and no slower one leads the search to it.
        assert!(score(empty - plies as usize, 50_000).is_forced(), "{position:?}");
        assert_eq!(score(empty, 1500), unlimited, "a game that goes on is not drawn: {position:?}");
        if plies <= 4 {
            // The block of a four is played at a glance, which need not reach the draw.
            let blocks = !winning_points(&position, !position.side_to_move()).is_empty();
            let late = score(empty + 1 - plies as usize, 1500);
            assert!(late == Score::Estimate(0) || (blocks && !late.is_forced()), "{position:?}");
            cut_short += 1;
        }
    });
    assert!(cut_short > 20, "{cut_short}");
    for position in hidden_vcfs() {
        engine.draw_with_points_left(position.empty_points().count() - 4);
        let score = engine.search(&position, &Limits::nodes(60_000)).unwrap().score;
        assert!(!matches!(score, Score::Win(_)), "{position}");
    }
}

#[test]
fn the_key_tells_a_dead_stone_from_a_live_one_and_from_none() {
    let (size, rule, point) = (Size::default(), Rule::Freestyle, Point::new(7, 7));
    let live = |side| Position::with_stones(size, rule, [(point, side)], BLACK).unwrap();
    let empty = Position::new(size, rule);
    let dead = empty.clone().with_dead_stones([point]).unwrap();
    let key = |position| with_board(&position, |board| board.key());
    assert!(![empty, live(BLACK), live(!BLACK)].map(key).contains(&key(dead)));
}

#[test]
fn a_new_game_leaves_nothing_of_what_earlier_searches_learned() {
    let search = |engine: &mut Engine, position: &Position| {
        engine.set_seed(0);
        let report = engine.search(position, &Limits::depth(6)).unwrap();
        (report.best_move, report.score, report.nodes)
    };
    let (mut veteran, mut helped) = (Engine::with_seed(0), 0);
    for position in random_positions(square(15), &[Rule::Freestyle], 1, 10).iter().skip(1) {
        let first = search(&mut Engine::with_seed(0), position);
        helped += u32::from(search(&mut veteran, position) != first);
        veteran.new_game();
        assert_eq!(search(&mut veteran, position), first);
    }
    assert!(helped > 2, "{helped}");
}
