//! The judge against known answers, and the sets against the judge.

use super::mine::Miner;
use super::problem::LENGTHS;
use super::*;
use crate::game::{Game, Outcome, after_all};
use crate::record::with_record;
use crate::search::{Score, StopSignal};
use crate::{connect4, gomoku};
use std::collections::HashSet;
use strum::VariantArray;

fn judge<G: Provable>() -> Judge<G> {
    Judge::new(StopSignal::default())
}

#[test]
fn every_winning_column_is_accepted_and_every_other_refuted() {
    let mut solver = connect4::Solver::new(1 << 20).unwrap();
    for problem in Set::Connect4
        .problems(&connect4::Position::new(connect4::Size::default()))
        .iter()
        .step_by(60)
    {
        let (position, mut judge) = (&problem.position, judge());
        let scores = solver.solve_columns(position);
        for column in position.legal_moves() {
            let wins = scores[usize::from(column.0)] > Some(0);
            match judge.verdict(position, column) {
                Verdict::Fails(line) => {
                    let end = after_all(position, line.moves).unwrap().outcome().unwrap();
                    assert!(
                        !wins && end != Outcome::Win(position.side_to_move()),
                        "{position} {column}"
                    );
                }
                verdict => assert!(wins && verdict != Verdict::Unproven, "{position} {column}"),
            }
        }
    }
}

#[test]
fn a_needless_four_still_wins_and_a_quiet_move_is_refuted() {
    // Both sides have an open three, and Black also a closed one on the top row.
    let position: gomoku::Position = "black:h8i8j8a15b15c15 white:h3i3j3o1o5o9".parse().unwrap();
    let verdict = |tried: &str| judge().verdict(&position, tried.parse().unwrap());
    assert!(["g8", "k8"].map(verdict).iter().all(|it| matches!(it, Verdict::Wins { .. })));
    assert_eq!(verdict("d15"), Verdict::Wins { defence: "e15".parse().ok() });
    let Verdict::Fails(line) = verdict("m12") else { panic!("White's open four comes first") };
    assert!(matches!(line.score, Score::Loss(_)));
    let end = after_all(&position, line.moves).unwrap();
    assert_eq!(end.outcome(), Some(Outcome::Win(gomoku::WHITE)));
}

/// Plays the judge's solution against its own defence, for every so many of a set's problems.
fn solve_every<G: Provable>(problems: &[Problem<G>], step: usize) {
    for Problem { position, .. } in problems.iter().step_by(step) {
        let (mut now, mut judge) = (position.clone(), judge());
        while now.outcome().is_none() {
            let line = now.opening_line();
            let next = judge.solution(&now).unwrap_or_else(|| panic!("no win after {line}"))[0];
            let Verdict::Wins { defence } = judge.verdict(&now, next) else {
                panic!("{line} {next}")
            };
            now = after_all(&now, [next].into_iter().chain(defence)).unwrap();
        }
        assert_eq!(now.outcome(), Some(Outcome::Win(position.side_to_move())));
    }
}

fn check_set<G: Provable>(problems: &[Problem<G>]) {
    let ids: HashSet<_> = problems.iter().map(|problem| Problem::id(&problem.position)).collect();
    let lengths: HashSet<_> = problems.iter().map(|problem| problem.moves).collect();
    assert!(ids.len() == problems.len() && ids.len() >= 300);
    assert_eq!(lengths, LENGTHS.collect());
    solve_every(problems, 130);
}

#[test]
fn each_set_has_300_distinct_problems_of_every_length() {
    for set in Set::VARIANTS {
        with_record!(set.new_game(), |empty| check_set(&set.problems(empty.position())));
    }
}

#[test]
#[ignore = "it takes minutes"]
fn every_problem_can_be_solved() {
    for set in Set::VARIANTS {
        with_record!(set.new_game(), |empty| solve_every(&set.problems(empty.position()), 1));
    }
}

#[test]
fn mined_problems_read_back_and_are_wins_of_their_length() {
    let empty = gomoku::Position::new(gomoku::Size::default(), gomoku::Rule::Renju);
    let mut miner = Miner::new(empty.clone(), 11, 1);
    while miner.found() < 2 {
        miner.mine_a_game();
    }
    for line in miner.text().lines().skip(1) {
        let Problem { position, moves, .. } = Problem::read(&empty, line).unwrap();
        let claim =
            crate::study::Line { moves: Vec::new(), score: Score::Win(2 * moves as u32 - 1) };
        assert!(position.prove(Some(&claim), 200_000).is_some(), "{line}");
    }
}
