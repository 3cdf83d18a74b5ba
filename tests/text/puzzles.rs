//! `flagstone puzzles`, through the plain front end.

use super::{Home, assert_has};
use std::fs;

/// The solution of a set's first puzzle, for a newcomer. It comes from another data folder.
fn first_solution(set: &str) -> Vec<String> {
    let output = Home::new().run(&format!("puzzles {set} --seed 1"), "solution");
    let line = output.split_once("The win: ").unwrap().1.split_once('.').unwrap().0;
    line.split(' ').map(String::from).collect()
}

#[test]
fn solving_raises_the_rating_and_a_puzzle_is_not_offered_again() {
    let home = Home::new();
    let own_moves: Vec<_> = first_solution("connect4").into_iter().step_by(2).collect();
    let output = home.run("puzzles connect4 --seed 1", &own_moves.join("/"));
    assert_has(&output, &["you, rated 650", "to move and win in", "Solved. Rating 7"]);

    let again = home.run("puzzles connect4 --seed 1", "hint/solution/next/solution");
    let board = |output: &str| output.split_once("G green").unwrap().0.to_owned();
    assert_ne!(board(&again), board(&output));
    // A hint leaves a puzzle unrated, and giving up costs points.
    assert_has(&again, &["you, rated 7", "Hint: column", "The win", "The win", "(-"]);
    assert_eq!(again.matches("Rating").count(), 1);
    assert_has(&home.run("puzzles renju", ""), &["renju", "you, rated 650"]);
}

#[test]
fn a_users_problems_come_in_order_and_a_wrong_move_is_refuted() {
    let home = Home::new();
    let problems = "(;GM[4]AB[hh][ih][jh]AW[hm][im][jm]PL[B];B[gh])\n(;GM[4];B[aa];W[hh];B[ao];W[ih];B[oa];W[jh];B[oo];W[kh])";
    fs::write(home.0.path().join("mine.sgf"), problems).unwrap();
    assert_has(
        &home.run("puzzles mine.sgf", "h8/next/b2/retry/hint/k8/g8/l8/next"),
        &[
            "black to move and win in 2 moves (problem 1 of 2",
            "Refused: h8 is occupied",
            "type skip",
            "No: white answers b2 with ",
            "and wins in 2.",
            "makes an open or double four and wins in 2.",
            "Yes, k8 wins.",
            "Solved.\n",
            "No win was found in problem 2 of 2.",
            "no more puzzles",
        ],
    );
}

#[test]
fn a_mined_file_opens_on_its_own_board_and_under_its_own_rule() {
    let home = Home::new();
    let run = |board: &str, moves: &str| {
        let text = format!("# Flagstone puzzles 1: {board}, from 9 games\n{moves}\n{moves}\n");
        fs::write(home.0.path().join("mined.txt"), text).unwrap();
        home.run("puzzles mined.txt --game 2", "")
    };
    assert_has(&run("gomoku 17x17 renju", "h8a1i8a3j8q17"), &["17x17, renju", "win in 2"]);
    assert_has(&run("connect4 8x7 standard", "818181"), &["Connect Four 8x7", "win in 1"]);
}

#[test]
fn a_missed_win_becomes_a_puzzle_until_it_is_done() {
    let home = Home::new();
    home.run(
        "play connect4 --size 5x4 --first human:Ann --second human:Bob",
        "1/2/1/2/1/3/5/resign",
    );
    let output = home.run("puzzles --missed", "solution/next/1");
    assert_has(
        &output,
        &["pink to move and win in 8 moves (missed at move 6 of game 1", "The win"],
    );
    assert_has(&output, &["green to move and win in 1 move (missed at move 7 of game 1", "Solved"]);
    assert_has(&home.run("puzzles --missed", ""), &["no more puzzles"]);
    assert_has(
        &Home::new().run("puzzles --missed 1212135 --size 5x4", "skip"),
        &["missed at move 7"],
    );
}

#[test]
fn version_1_of_the_progress_still_opens() {
    let home = Home::new();
    fs::write(home.0.path().join("puzzles.json"), include_str!("../samples/puzzles-v1.json"))
        .unwrap();
    assert_has(&home.run("", "puzzles/2"), &["you, rated 1400"]);
    assert_has(&home.run("puzzles --missed", ""), &["missed at move 7"]);
}
