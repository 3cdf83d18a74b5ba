//! Opening rules and passes, as people play and keep them.

use super::{Home, TWO_PEOPLE, assert_has, score_row};
use std::fs;

const SOOSYRV: &str = "h8 h9 h10/swap/h7/3/black/g8/g9/j12";

#[test]
fn each_step_is_asked_for_and_a_wrong_one_is_refused() {
    let home = Home::new();
    let lines = "h8/h10/h9 h10/swap/h7/9/2/g8/i8/g9/a1/B/a1/moves/resign";
    assert_has(
        &home.gomoku("--opening-rule soosyrv-8", lines),
        &[
            "renju",
            "black (Ann) to place stone 1, black, on the centre, h8",
            "Refused: stone 2 must be in the 3x3 square, g7 to i9.",
            "Opening: soosyrv-8, Kansei (D1)",
            "white (Bob) to swap to take black, or stay white",
            "Bob swaps to black.",
            "white (Ann) to place stone 4",
            "Refused: the step now is to declare how many fifth moves black must offer, 1 to 8.",
            "Bob stays black, offers g8.",
            "Refused: i8 is symmetric to g8",
            " B ",
            " A ",
            "Refused: the step now is to keep one of the fifth moves: g8, g9.",
            "white (Ann) plays a1",
            "3. black h10  swap\n",
            "4. white h7   declare 2\n",
            "5. black g9   also g8\n",
            "Result: Ann wins",
        ],
    );
    assert_eq!(score_row(&home, "Ann")[..3], ["1", "0", "0"]);
    assert_has(&home.run("scores", ""), &["black 0 wins, white 1 win"]);
}

#[test]
fn undo_takes_back_steps_and_swaps() {
    let output =
        Home::new().gomoku("--opening-rule swap1", "b2/swap/h8/undo/undo/redo/undo/undo/undo");
    let (swapped, asked) = ("white (Ann) to move", "white (Bob) to swap");
    assert_has(
        &output,
        &["plays h8", swapped, asked, swapped, asked, "stone 1", "nothing to undo"],
    );
}

#[test]
fn a_hint_gives_no_chance_that_the_next_step_would_change() {
    let output = Home::new().gomoku("--opening-rule pro", "h8/hint/h9/hint");
    let hints: Vec<_> = output.lines().filter(|line| line.contains("Hint: place ")).collect();
    assert_has(hints[0], &[": it "]);
    assert_has(hints[1], &[": black's chance is "]);
}

#[test]
fn the_weakest_level_plays_by_every_rule() {
    let rules = "pro long-pro swap1 swap swap2 rif yamaguchi soosyrv-8 taraguchi-10";
    for rule in rules.split(' ') {
        let players = "--first level:1 --second greedy --size 9 --seed 1";
        let output = Home::new().run(&format!("play gomoku --opening-rule {rule} {players}"), "");
        assert_has(&output, &["level:1 places ", "greedy ", "Result: "]);
        assert!(!output.contains("forfeits"), "{output}");
    }
}

#[test]
fn an_unfinished_opening_is_continued_and_saved_with_its_swaps_and_offers() {
    let home = Home::new();
    home.gomoku("--opening-rule soosyrv-8", SOOSYRV);
    home.run("play --continue", "save open.sgf/g9/a1/save game.sgf/save game.jsonl/save game.json");
    assert_has(
        &home.run("play open.sgf", ""),
        &["white (Ann) to keep one of the fifth moves: g8, g9, j12"],
    );

    let read = |name: &str| fs::read_to_string(home.0.path().join(name)).unwrap();
    assert_has(
        &read("game.sgf"),
        &["RU[soosyrv-8]PB[Bob]PW[Ann]", "STEPS[place ", "swap ", "keep 2", "5A[gh][jd]"],
    );
    for file in ["game.sgf", "game.json", "game.jsonl"] {
        assert_eq!(home.run(&format!("convert {file} --to jsonl"), ""), read("game.jsonl"));
    }
    assert_has(
        &home.run("convert game.sgf --mirror --to jsonl", ""),
        &["offer i8", "offer f12", "keep i9"],
    );
}

#[test]
fn the_samples_of_a_game_under_an_opening_rule_still_open() {
    let home = Home::new();
    fs::write(home.0.path().join("a.sgf"), include_str!("../samples/steps-0.2.0.sgf")).unwrap();
    fs::write(home.0.path().join("a.jsonl"), include_str!("../samples/steps-v1.jsonl")).unwrap();
    for file in ["a.sgf", "a.jsonl"] {
        let output = home.run(&format!("play {file}"), "moves");
        assert_has(
            &output,
            &["soosyrv-8, Kansei", "black (Bob)", "swap", "declare 3", "also g8 j12"],
        );
    }
}

#[test]
fn the_menu_takes_an_opening_rule_with_the_rule() {
    let home = Home::new();
    let output = home.run("", "settings/////caro, rif/standard, swap2///new////////");
    assert_has(
        &output,
        &["rif is an opening rule of renju", "[standard, swap2]", "Opening: swap2"],
    );
}

#[test]
fn renju_allows_a_pass_and_two_in_a_row_draw() {
    let home = Home::new();
    let output = home.gomoku("--rule renju", "h8/pass/h9/h10/pass/a1/hint/save a.sgf");
    assert_has(
        &output,
        &["not among the first three", "white (Bob) passes", "black (Ann) plays a1"],
    );
    for again in ["play --continue", "play a.sgf"] {
        let output = home.run(again, "pass/undo/pass/pass/moves");
        assert_has(&output, &["both passed", "Result: draw", "4. white pass", "7. black pass"]);
    }
    let freestyle = home.run(&format!("play gomoku {TWO_PEOPLE}"), "h8/h9/h10/pass");
    assert_has(&freestyle, &["Refused: only renju allows a pass"]);
}

#[test]
fn analysis_review_and_diagrams_name_the_opening() {
    for command in ["analyze", "review"] {
        let output = Home::new().run(&format!("{command} h8i9i7 --nodes 500"), "");
        assert_has(&output, &["\nOpening: Hogetsu (I7)\n"]);
    }
    assert_has(&Home::new().run("convert h8i9i7a1 --to svg", ""), &["Opening: Hogetsu (I7)"]);
}
