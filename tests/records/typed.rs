//! What people type or paste, as a file and as an argument.

use super::common::{self, Conversation};
use super::{assert_has, convert, converted, gomoku, run};
use flagstone::game::Outcome::Win;
use flagstone::gomoku::{Rule, WHITE};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

#[test]
fn every_command_takes_pasted_text() {
    let here = tempdir().unwrap();
    for (text, options) in [
        ("1. h8 i9 2. j6", ""),
        ("1.h8 2.i9 3.j6", ""),
        ("1) H8, 2) I9, 3) J6 *", ""),
        ("1. h8 i9 2.\nj6", ""),
        ("https://www.gomocalc.com/#/h8i9j6", ""),
        ("playok.com/p/?g=gm+h8i9j6#3", ""),
        ("https://www.playok.com/p/?g=gm.W0JsYWNrICJhIl0KCjEuIGg4IGk5IDIuIGo2ICo%3D", ""),
        ("https://renjuportal.com/board?mvs=778699", ""),
        ("7,7 8,8 9,5", ""),
        ("(7, 7), (8, 8), (9, 5)", ""),
        ("7,7\n8,8\n9,5", "--rule renju"),
        ("(;B[hh];W[ig];B[jj])", ""),
    ] {
        assert_eq!(converted(options, text), "h8i9j6\n", "{text}");
        assert_eq!(
            convert(here.path(), &format!("'{text}' {options}"), "").1,
            "h8i9j6\n",
            "{text}"
        );
    }
    for text in ["'1. h8 i9 2. j6'", "gomocalc.com/#/h8i9j6", "h8 i9 j6"] {
        let output = |command, input| run(here.path(), &format!("{command} {text}"), input).1;
        assert_has(&output("analyze --json --nodes 100", ""), &[r#"["h8","i9","j6"]"#]);
        assert_has(&output("review --json --nodes 100", ""), &[r#""move":"j6""#]);
        assert_has(&output("play", "moves"), &["3. black j6"]);
    }
    assert_has(&convert(here.path(), "https://example.com/game/5", "").2, &["holds no moves"]);
    assert_has(&convert(here.path(), "'1. h8 oops'", "").2, &["found \"oops\""]);
    assert_has(&run(here.path(), "play renju", "").2, &["gomoku and connect4"]);
}

#[test]
fn numbered_lists_end_at_a_result_or_at_the_next_game() {
    assert_eq!(
        converted("", "1. h8 i9\n2. j8 i7\n1. a1\n\n2. b2 0-1\nc3d4\n1. 4 4 2. 5"),
        "h8i9j8i7\na1b2\nc3d4\n445\n"
    );
    assert_eq!(gomoku("a.txt", "1. h8 i9 2. j8 0-1").ending().unwrap().outcome, Win(WHITE));
    assert_eq!(gomoku("a.txt", "renjuportal.com/board?mv=77").position().rule(), Rule::Renju);
}

#[test]
fn pairs_of_numbers_need_an_option_if_they_fit_both_games() {
    assert_eq!(converted("--rule renju", "7,7 6,6 7,6"), "h8g7h7\n");
    assert_eq!(converted("--size 15", "7,7 6,6 7,6"), "h8g7h7\n");
    assert_eq!(converted("--size 7x6", "7,7 6,6 7,6"), "776676\n");
    assert_eq!(converted("--size 7x6", "4,4\n4,5"), "44\n45\n");
    assert_eq!(converted("", "7,7,6,6\n4,4"), "7766\n44\n");
    let (ok, _, errors) = run(Path::new("."), "analyze '7,7 6,6 7,6'", "");
    assert!(!ok && errors.contains("give --rule"), "{errors}");
}

#[test]
fn a_score_is_never_taken_for_a_move() {
    let here = tempdir().unwrap();
    for options in ["", "--all"] {
        let scores = run(here.path(), &format!("solve 44 445 start {options}"), "").1;
        let (ok, output, errors) = run(here.path(), "solve", &scores);
        assert!(
            !ok && output.is_empty() && errors.matches("may be a score").count() == 3,
            "{errors}"
        );
    }
    fs::write(here.path().join("s.txt"), "4453 2\n").unwrap();
    for command in [
        "convert s.txt",
        "analyze 4453 2",
        "convert 4453,2",
        "convert '12,1,10 2' --size 12x6",
        "match connect4 --engine random --engine random --games 2 --openings s.txt",
    ] {
        let (ok, _, errors) = run(here.path(), command, "");
        assert!(!ok && errors.contains("may be a score"), "{command}: {errors}");
    }
    assert_eq!(converted("", "4 4 5\n4 4\n44 55\n44 55 3"), "445\n44\n4455\n44553\n");
}

#[test]
fn separators_and_sizes_are_the_same_everywhere() {
    let here = tempdir().unwrap();
    for (command, expected) in
        [("solve", "4455 "), ("convert", "4455"), ("analyze --json", "5x5"), ("play", "5x5")]
    {
        let (ok, output, errors) = run(here.path(), &format!("{command} '4;4;5;5' --size 5"), "");
        assert!(ok && output.contains(expected), "{command}: {output}{errors}");
    }
    assert_has(&run(here.path(), "play connect4 --size 5", "").1, &["5x5"]);
}

#[test]
fn a_pipe_gets_an_answer_after_each_line() {
    let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
    command.args(["analyze", "-", "--json", "--nodes", "100"]);
    let mut pipe = Conversation::of(command);
    assert_has(&pipe.ask("h8i9"), &[r#"["h8","i9"]"#]);
    assert_has(&pipe.ask("# next\nh8"), &[r#"["h8"]"#, "stdin, game 2"]);
    assert_has(&pipe.ask("1. a1 b2 1-0"), &[r#"["a1","b2"]"#]);
}

#[test]
fn one_game_is_taken_without_reading_to_the_end() {
    let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
    command.args(["convert", "-", "--game", "2"]);
    assert_eq!(Conversation::of(command).ask("h8i9\na1b2"), "a1b2");
}

#[test]
fn openings_that_look_like_points_draw_a_warning() {
    for (openings, warns) in
        [("7,7, 6,6, 7,6", true), ("0,0, 1,1", false), ("6,6, 5,5\n0,0, -1,1", false)]
    {
        let here = tempdir().unwrap();
        fs::write(here.path().join("o.txt"), openings).unwrap();
        let command =
            "match gomoku --size 15 --engine random --engine random --games 2 --openings o.txt";
        let (ok, _, errors) = run(here.path(), command, "");
        assert!(ok && errors.contains("look like points") == warns, "{errors}");
    }
}
