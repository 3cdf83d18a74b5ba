//! The text mode's line front end, and what it stores, as a user or a script meets them.
#![cfg(feature = "cli")]

mod common;
#[path = "text/opening_rules.rs"]
mod opening_rules;
#[path = "text/puzzles.rs"]
mod puzzles;

use std::fs;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

const TWO_PEOPLE: &str = "--first human:Ann --second human:Bob";

/// A data folder, which is also the working folder.
struct Home(TempDir);

impl Home {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
        command
            .args(arguments.split_whitespace())
            .env("FLAGSTONE_HOME", self.0.path())
            .current_dir(&self.0);
        command
    }

    /// The output for some lines of input, which `/` separates. The program must end well.
    fn run(&self, arguments: &str, lines: &str) -> String {
        let output =
            common::feed(&mut self.command(arguments), lines.replace('/', "\n").as_bytes());
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        assert!(output.status.success() && !output.stdout.contains(&0x1B));
        String::from_utf8(output.stdout).unwrap()
    }

    fn gomoku(&self, options: &str, lines: &str) -> String {
        self.run(&format!("play gomoku {TWO_PEOPLE} {options}"), lines)
    }

    fn connect4(&self, lines: &str) -> String {
        self.run(&format!("play connect4 {TWO_PEOPLE}"), lines)
    }
}

#[track_caller]
fn assert_has(output: &str, parts: &[&str]) {
    let mut rest = output;
    for part in parts {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in order in:\n{output}")).1;
    }
}

/// The moves that were announced.
fn moves(output: &str) -> Vec<&str> {
    output.lines().filter_map(|line| line.split_once(") plays ")?.1.split(' ').next()).collect()
}

/// The words of a player's row in the scores.
fn score_row(home: &Home, name: &str) -> Vec<String> {
    let table = home.run("scores", "");
    let row =
        table.lines().find(|line| line.starts_with(name)).unwrap_or_else(|| panic!("{table}"));
    row.split_whitespace().skip(1).map(String::from).collect()
}

#[test]
fn connect_four_is_played_to_a_marked_win() {
    let output = Home::new().connect4("7/6/6/5/4/5/5/4/1/4/4/3");
    assert_has(
        &output,
        &["green (Ann): 21 stones left", "pink (Bob): 21 stones left", "20 stones left"],
    );
    assert_has(&output, &["[G]", "[G]", "[G]", "[G]", "\nResult: Ann wins\n", "The game is over"]);
}

#[test]
fn a_full_board_is_a_draw() {
    let output = Home::new()
        .run(&format!("play connect4 {TWO_PEOPLE} --size 4x4"), "1/2/1/2/2/1/2/1/3/4/3/4/4/3/4/3");
    assert_has(&output, &["0 stones left", "\nResult: draw\n"]);
}

#[test]
fn a_refused_move_says_why_and_costs_no_turn() {
    let output = Home::new().connect4("1/1/1/1/1/1/1/0/8/x/2");
    assert_has(
        &output,
        &[
            "Refused: column 1 is full",
            "columns are 1 to 7",
            "columns are 1 to 7",
            "neither",
            "green (Ann) plays 2",
        ],
    );

    let output = Home::new().gomoku("--rule renju", "F8/f8/p1/a99/a1/g8/a3/h6/a5/h7/a7/h8/o15");
    assert_has(
        &output,
        &["renju", "f8 is occupied", "p1 is off the board", "a99 is off the board"],
    );
    assert_has(
        &output,
        &[" X  X  # ", "h8 is forbidden to black: double three", "black (Ann) plays o15"],
    );
}

#[test]
fn a_row_that_does_not_win_is_explained() {
    let six = Home::new().gomoku("--rule standard", "d8/a1/e8/a3/f8/a5/h8/a7/i8/a9/g8");
    assert_has(&six, &["6 in a row is an overline and does not win"]);
    let shut = Home::new().gomoku("--rule caro", "d8/c8/e8/i8/f8/a5/h8/a7/g8");
    assert_has(&shut, &["That five does not win"]);
    assert!(!six.contains("Result") && !shut.contains("Result"));
}

#[test]
fn hints_give_their_reason() {
    assert_has(&Home::new().gomoku("", "h8/h9/i8/i9/j8/hint"), &[" ? ", "blocks an open three"]);
    assert_has(
        &Home::new().gomoku("", "h8/a1/i8/a3/j8/a5/hint"),
        &["makes an open or double four and wins in 2"],
    );
    assert_has(&Home::new().gomoku("", "h8/a1/i8/threats"), &[" .  x  x  X (X) x  x  . "]);
    let output = Home::new().connect4("1/2/1/2/1/threats/hint");
    assert_has(&output, &[" g ", " ? ", "L1 L1 L1 L1 L1", "Hint: column 1 blocks a four"]);
}

#[test]
fn undo_goes_back_to_ones_own_turn_and_redo_returns() {
    let home = Home::new();
    let output = home.gomoku("", "undo/h8/a1/i8/a3/j8/a5/k8/undo/g8/a7/l8/redo");
    assert_has(&output, &["nothing to undo", "plays l8", "nothing to redo"]);
    assert!(!output.contains("Result"));

    let output = home.run("play gomoku --second greedy", "h8/a1/undo/moves/redo/moves");
    let lists: Vec<_> = output
        .split("> moves\n")
        .skip(1)
        .map(|rest| rest.split('>').next().unwrap().lines().count())
        .collect();
    assert_eq!(lists, [2, 4]);
    assert_has(
        &home.run("play gomoku --first greedy --second human", "undo"),
        &["nothing to undo"],
    );
}

#[test]
fn every_kind_of_computer_plays_without_input() {
    let outside = format!("cmd:{}", common::CONNECT4.replace(' ', "\\ "));
    for (first, second) in
        [("random", "greedy"), ("minimax", "level:1"), ("engine", outside.as_str())]
    {
        let home = Home::new();
        let mut command = home.command("play connect4 --size 5x4 --turn-time 9h");
        command.args(["--first", first, "--second", second]);
        let output = String::from_utf8(common::feed(&mut command, b"").stdout).unwrap();
        assert!(
            output.lines().last().unwrap().starts_with("Result: ") && !output.contains("forfeits"),
            "{output}"
        );
    }
}

#[test]
fn an_outside_engine_follows_an_undo_and_can_be_interrupted() {
    let home = Home::new();
    let against_engine = |options| {
        let mut command = home.command(options);
        command.args(["--second", &format!("cmd:{}", common::GOMOKU.replace(' ', "\\ "))]);
        command
    };
    // The engine would refuse c3 the second time if it still had it on its board.
    let output = common::feed(&mut against_engine("play gomoku --size 5"), b"c3\nundo\nc3\n");
    assert_eq!(moves(&String::from_utf8_lossy(&output.stdout)).len(), 4);

    let mut game = common::Conversation::of(against_engine("play gomoku --turn-time 9h --size 20"));
    game.send("c3");
    game.keep_sending("quit");
    assert!(game.says("The game is kept"));
}

#[test]
fn a_seed_repeats_a_game_and_seeds_differ() {
    let home = Home::new();
    for (game, lines) in [("gomoku", "h8/c3/m3/c13/m13"), ("connect4", "4/1/7/2/6")] {
        let play =
            |seed: u64| moves(&home.run(&format!("play {game} --seed {seed}"), lines)).join(" ");
        assert_eq!(play(1), play(1));
        let games: std::collections::BTreeSet<_> = (0..10).map(play).collect();
        assert!(games.len() >= 3, "{games:?}");
    }
}

#[test]
fn bad_options_name_their_fault() {
    for (options, cause) in [
        ("gomoku --first level:11", "level:1 to level:10"),
        ("gomoku --size 4", "5 to 26"),
        ("connect4 --rule renju", "Gomoku only"),
        ("gomoku --turn-time soon", "30s"),
        ("gomoku --second cmd:no-such-engine", "no-such-engine"),
        ("gomoku --opening-rule sakata", "one of pro, long-pro"),
        ("gomoku --opening-rule rif --rule caro", "rif is an opening rule of renju"),
        ("gomoku --opening-rule pro --size 7", "at least 9x9"),
        ("gomoku --opening-rule rif --second cmd:sh", "no commands for rif"),
        ("--continue", "no unfinished game"),
    ] {
        let home = Home::new();
        let output = common::feed(&mut home.command(&format!("play {options}")), b"");
        assert!(!output.status.success());
        assert_has(&String::from_utf8_lossy(&output.stderr), &[cause]);
    }
}

#[test]
fn a_person_can_lose_on_time_or_resign() {
    let home = Home::new();
    let mut game = common::Conversation::of(
        home.command(&format!("play gomoku {TWO_PEOPLE} --turn-time 50ms")),
    );
    assert!(std::iter::from_fn(|| game.receive()).any(|line| line == "Result: Bob wins"));
    assert_has(&home.connect4("4/resign"), &["pink resigned", "Result: Ann wins"]);
}

#[test]
fn quit_works_while_the_computer_thinks() {
    let home = Home::new();
    let mut game = common::Conversation::of(
        home.command("play gomoku --second engine --size 20 --turn-time 9h"),
    );
    game.send("c3");
    assert!(game.says("(X)") && game.says("is thinking"));
    game.keep_sending("quit");
    assert!(game.says("The game is kept"));
}

#[test]
fn an_unfinished_game_survives_the_end_of_input_and_a_kill() {
    let home = Home::new();
    assert_has(&home.connect4("1/2/1"), &["The game is kept"]);
    // A game with no move does not take its place.
    home.run("play gomoku", "");
    let mut game = common::Conversation::of(home.command("play --continue"));
    game.send("2\n1");
    assert!(game.says("plays 1"));
    drop(game);
    assert_has(&home.run("", "continue/2/1"), &["Result: Ann wins"]);
    assert_has(&home.run("", "2"), &["There is no unfinished game"]);
}

#[test]
fn a_game_is_saved_loaded_and_stepped_through() {
    let home = Home::new();
    fs::write(home.0.path().join("notes.sgf"), "mine").unwrap();
    let output = home
        .gomoku("--rule caro --size 9", "e5/e6/f5/save notes.sgf/save a game.sgf/save a game.sgf");
    assert_has(&output, &["notes.sgf exists", "Saved to a game.sgf", "Saved to a game.sgf"]);
    assert_eq!(fs::read_to_string(home.0.path().join("notes.sgf")).unwrap(), "mine");

    let output = home.run("play connect4", "load notes.sgf/load a game.sgf/first/next/g5/last/g5");
    assert_has(
        &output,
        &[
            "Not loaded",
            "9x9, caro",
            "After move 0 of 3",
            "After move 1 of 3",
            "earlier position",
            "white (Bob) plays g5",
        ],
    );
}

#[test]
fn the_menu_keeps_settings_and_starts_games_from_them() {
    let home = Home::new();
    let output = home.run("", "nonsense/settings/connect four/human:Ann/level:0/random/5x4///quit");
    assert_has(
        &output,
        &["New game", "Type a number", "Not accepted: levels are", "The settings are saved"],
    );
    assert_has(
        &home.run("", "1///////menu/4/6"),
        &["Connect Four 5x4", "pink (random)", "No game has been finished"],
    );
}

#[test]
fn scores_count_every_game_but_records_only_unhelped_ones() {
    let home = Home::new();
    home.connect4("1/2/1/2/1/3/7/3/1");
    home.connect4("1/2/1/2/1/5/undo/2/1/undo/1");
    assert_eq!(score_row(&home, "Ann"), ["2", "0", "0", "1", "1020", "4", "-", "1", "5", "moves"]);
    assert_eq!(score_row(&home, "Bob")[..5], ["0", "0", "2", "1", "980"]);
    assert_has(&home.run("scores", ""), &["green 2 wins, pink 0 wins, 0 draws"]);
}

#[test]
fn games_at_once_lose_no_result() {
    let home = Home::new();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| home.connect4(&"1/2/1/2/1/2/1/new/".repeat(3)));
        }
    });
    assert_eq!(score_row(&home, "Ann")[0], "24");
}

#[test]
fn damaged_and_newer_files_are_reported_and_left_alone() {
    for (contents, report) in
        [("{\"version\":1,\"res", "is damaged"), ("{\"version\":2}", "is from a newer")]
    {
        let home = Home::new();
        let files = ["scores.json", "settings.json", "unfinished.json"]
            .map(|name| home.0.path().join(name));
        for file in &files {
            fs::write(file, contents).unwrap();
        }
        let output = home.run("", "new/connect4/human:Ann/human:Bob////1/2/1/2/1/2/1");
        assert_has(
            &output,
            &[
                "settings.json ",
                report,
                "unfinished.json ",
                report,
                "Result: Ann wins",
                "scores.json ",
                report,
            ],
        );
        assert_eq!(output.matches("unfinished.json").count(), 1);
        assert!(files.iter().all(|file| fs::read_to_string(file).unwrap() == contents));
    }
}

#[test]
fn play_goes_on_where_nothing_can_be_written() {
    // Permissions do not bind the superuser, but nobody can make a folder inside a file.
    let home = Home::new();
    fs::write(home.0.path().join("file"), "").unwrap();
    let mut command = home.command(&format!("play connect4 {TWO_PEOPLE}"));
    let output = common::feed(command.env("FLAGSTONE_HOME", "file/home"), b"1\n2\n1\n2\n1\n2\n1\n");
    assert!(output.status.success());
    assert_has(
        &String::from_utf8_lossy(&output.stdout),
        &["cannot be written", "Result: Ann wins"],
    );
}

#[test]
fn version_1_files_still_open() {
    let home = Home::new();
    for file in
        fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/home-v1")).unwrap()
    {
        let file = file.unwrap();
        fs::copy(file.path(), home.0.path().join(file.file_name())).unwrap();
    }
    assert_eq!(
        score_row(&home, "Ann"),
        ["1", "0", "1", "1", "1004", "4", "level", "2", "1", "4", "moves"]
    );
    assert_has(
        &home.run("", "1///////"),
        &["[human:Ann]", "[level:7]", "[20x20]", "[renju]", "[30s]", "[5m]"],
    );
    assert_has(
        &home.run("play --continue", "moves"),
        &["9x9, caro", "white (Bob) to move", "1. black e5     1.5s"],
    );
}

#[test]
fn a_finished_game_offers_its_review() {
    let output = Home::new().run(
        &format!("play connect4 --size 5x4 {TWO_PEOPLE}"),
        "review/1/2/1/2/1/3/1/review/undo/pause/review",
    );
    let parts = [
        "The game is not over",
        "Type review to see",
        "Result: Ann wins",
        "green (Ann) against pink (Bob), 7 moves: green won",
        "The game was lost by move 6, pink in column 3.",
        "6 moves: unfinished",
    ];
    let places = parts.map(|part| output.find(part));
    assert!(places[0].is_some() && places.is_sorted(), "{places:?} {output}");
}

#[test]
fn a_quiet_moves_hint_names_something_in_one_line() {
    let game = "h8/hint/i9/hint/g10/hint/j7/hint/e6/hint/k11/hint";
    let output = Home::new().gomoku("", game) + &Home::new().connect4("4/4/4/4/4/hint/3/3/3/hint");
    let hints: Vec<_> = output.lines().filter(|line| line.starts_with("Hint: ")).collect();
    assert_eq!(hints.len(), 8);
    for hint in hints {
        let is_concrete =
            ["three", "four", "win", "threat", "possible five"].map(|it| hint.contains(it));
        assert!(is_concrete.contains(&true) && hint.len() <= 80, "{hint}");
    }
}

#[test]
fn retry_goes_back_to_the_losing_move_and_a_rematch_changes_colours() {
    let output = Home::new().run(
        &format!("play connect4 --size 5x4 {TWO_PEOPLE}"),
        "retry/1/2/1/2/1/3/1/try again from my mistake/1/rematch",
    );
    assert_has(
        &output,
        &["a game that you have lost", "or retry", "Result: Ann wins", "pink (Bob) to move"],
    );
    assert_has(
        &output,
        &["mistake was move 6, column 3.", "pink (Bob) plays 1", "green (Bob) to move"],
    );
}
