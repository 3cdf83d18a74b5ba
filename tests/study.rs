//! `flagstone analyze`, `review` and `study`, as a user or a script meets them.
#![cfg(feature = "cli")]

mod common;
mod study_board;

use flagstone::connect4::{self, Solver};
use flagstone::game::{Game, Outcome, Side};
use flagstone::gomoku::{self, Rule};
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

/// Black leaves an open three unused at move 7, and White overlooks a plain four at move 14.
const CARELESS_GAME: &str = "h8 a1 i8 o1 j8 h13 a8 g8 o15 i9 a15 i7 k8 o8 l8";
const FOUL_AT_H8: &str = "f8 a1 g8 a3 h6 o5 h7 o15";

/// A working folder.
struct Folder(TempDir);

struct Run {
    is_success: bool,
    out: String,
    errors: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files
            .iter()
            .try_for_each(|(name, text)| fs::write(folder.path().join(name), text))
            .unwrap();
        Self(folder)
    }

    fn run(&self, arguments: &str) -> Run {
        let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
        let output = common::feed(command.args(arguments.split(' ')).current_dir(&self.0), b"");
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            is_success: output.status.success(),
            out: text(output.stdout),
            errors: text(output.stderr),
        }
    }

    /// The output of a command that must end well, with its lines unwrapped.
    fn words(&self, arguments: &str) -> String {
        let Run { is_success, out, errors } = self.run(arguments);
        assert!(is_success && errors.is_empty(), "{errors}");
        assert!(
            arguments.contains("--json")
                || out.lines().all(|line| line.is_ascii() && line.len() < 80),
            "{out}"
        );
        out.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.words(&format!("{arguments} --json"))).unwrap()
    }
}

fn analysis(arguments: &str) -> Value {
    Folder::with(&[]).json(&format!("analyze {arguments}"))
}

fn review(moves: &str, options: &str) -> Value {
    Folder::with(&[("game.txt", moves)]).json(&format!("review game.txt {options}"))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn joined(list: &Value) -> String {
    items(list).iter().map(|item| item.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn gomoku_outcome(moves: &str, rule: Rule) -> Option<Outcome> {
    let mut position = gomoku::Position::new(gomoku::Size::default(), rule);
    gomoku::Point::parse_list(moves)
        .unwrap()
        .into_iter()
        .try_for_each(|p| position.play(p))
        .unwrap();
    position.outcome()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text}");
    }
}

#[test]
fn an_estimate_and_a_forced_result_are_told_apart() {
    let folder = Folder::with(&[]);
    let guess = folder.words("analyze h8i9h9 --nodes 3000");
    assert_has(&guess, &["white to move: an estimated ", "% for white", "% estimate"]);
    assert!(!guess.contains("forced"), "{guess}");
    let proof = folder.words("analyze h8a1i8a3j8a5k8 --nodes 3000");
    assert_has(&proof, &["white to move: a forced win for black in 1 move", "black, five: g8, l8"]);

    let found = analysis("h8 i9 h9 --nodes 3000 --lines 5");
    assert_eq!((&found["version"], &found["to_move"]), (&json!(1), &json!("second")));
    let chances: Vec<_> =
        items(&found["lines"]).iter().map(|it| it["win_chance"].as_f64().unwrap()).collect();
    assert!(chances.len() == 5 && chances.is_sorted_by(|a, b| a >= b) && chances[0] < 1.0);
    assert!(found["lines"][0]["forced"].is_null() && found["lines"][0]["plies"].is_null());
}

#[test]
fn a_forced_win_is_played_out_to_the_five() {
    for (name, rule) in
        [("freestyle", Rule::Freestyle), ("renju", Rule::Renju), ("caro", Rule::Caro)]
    {
        let moves = "h8 a1 i8 a7 h9 o15 i9 o1";
        let found = analysis(&format!("{moves} --rule {name} --nodes 200000"));
        assert_eq!(found["lines"][0]["forced"], "win", "{name}");
        for line in items(&found["lines"]).iter().filter(|line| line["forced"] == "win") {
            let game = format!("{moves} {}", joined(&line["line"]));
            assert_eq!(
                gomoku_outcome(&game, rule),
                Some(Outcome::Win(Side::First)),
                "{name} {game}"
            );
        }
    }
}

#[test]
fn each_foul_is_explained_by_its_lines() {
    let cases = [
        (FOUL_AT_H8, "h8 a double three: f8 g8 h8 in the row, and h6 h7 h8 in the column"),
        (
            "e8 a1 g8 a7 i8 o1 k8 o15",
            "h8 a double four: e8 g8 h8 i8 in the row, and g8 h8 i8 k8 in the row",
        ),
        ("e5 a2 f6 a7 g7 o1 i9 o14 j10 a15", "h8 an overline: e5 f6 g7 h8 i9 j10 on the diagonal"),
    ];
    for (moves, explanation) in cases {
        let text = Folder::with(&[]).words(&format!("analyze {moves} --rule renju --nodes 500"));
        assert_has(&text, &[explanation]);
    }
    let lines = json!([["f8", "g8", "h8"], ["h6", "h7", "h8"]]);
    let expected = json!([{"point": "h8", "foul": "double three", "lines": lines}]);
    assert_eq!(analysis(&format!("{FOUL_AT_H8} --rule renju --nodes 500"))["forbidden"], expected);
    assert_eq!(analysis(&format!("{FOUL_AT_H8} --nodes 500"))["forbidden"], json!([]));
}

#[test]
fn connect_four_is_solved_whatever_the_limit_and_says_whose_score_it_is() {
    let start =
        connect4::Position::parse(connect4::Size::default(), "2252576253462244111563").unwrap();
    let scores = Solver::new(1 << 20).unwrap().solve_columns(&start);
    let found = analysis(&format!("{start} --nodes 1"));
    assert_eq!(
        (items(&found["lines"]).len(), &found["exact"]),
        (scores.iter().flatten().count(), &json!(true))
    );
    for line in items(&found["lines"]) {
        let score = scores[line["move"].as_str().unwrap().parse::<usize>().unwrap() - 1].unwrap();
        assert_eq!(line["forced"], ["loss", "draw", "win"][(score.signum() + 1) as usize]);
    }
    let best = &found["lines"][0];
    let end =
        connect4::Position::parse(start.size(), &format!("{start} {}", joined(&best["line"])))
            .unwrap();
    assert!(
        end.outcome().is_some()
            && best["plies"]
                .as_u64()
                .is_none_or(|plies| plies as usize == items(&best["line"]).len())
    );

    let text = Folder::with(&[]).words("analyze 121212 --lines 1");
    assert_has(
        &text,
        &["green to move: a forced win for green in 1 move", "green, four now: column 1 row 4"],
    );
}

#[test]
fn a_large_connect_four_board_gets_estimates() {
    let found = analysis("connect4 --size 9x7 --nodes 20000");
    assert_eq!((items(&found["lines"]).len(), &found["exact"]), (9, &json!(false)));
    assert!(items(&found["lines"]).iter().all(|line| line["forced"].is_null()));
}

#[test]
fn any_position_of_any_game_in_a_file_can_be_chosen() {
    let folder = Folder::with(&[("games", &format!("h8i9\n{CARELESS_GAME}\n"))]);
    assert_has(
        &folder.words("analyze games --nodes 500"),
        &["games, game 1", "games, game 2", "black has won"],
    );
    let found = folder.json("analyze games --game 2 --move 6 --nodes 500");
    assert_eq!((items(&found["moves"]).len(), &found["lines"][0]["plies"]), (6, &json!(3)));
    for (options, error) in [
        ("--game 3", "no game 3: the last is 2"),
        ("--game 1 --move 3", "no move 3: the last is 2"),
    ] {
        let run = folder.run(&format!("analyze games {options}"));
        assert!(
            !run.is_success && run.errors.contains(error) && run.out.is_empty(),
            "{}",
            run.errors
        );
    }
}

#[test]
fn bad_positions_and_files_get_the_errors_of_convert() {
    for moves in ["44444444", "4081", "121212121", "h8h8i9", "h8z9i9", "hello"] {
        let folder = Folder::with(&[("bad.txt", moves)]);
        let expected = folder.run("convert bad.txt missing.sgf").errors;
        for command in ["analyze", "review"] {
            let run = folder.run(&format!("{command} bad.txt missing.sgf"));
            assert!(!run.is_success && run.errors == expected, "{}", run.errors);
        }
        let cause = expected.lines().next().unwrap().split_once("line 1: ").unwrap().1;
        assert_has(&folder.run(&format!("analyze {moves}")).errors, &[cause]);
    }
    let last_move_is_bad = Folder::with(&[]).run("analyze 4444444");
    assert!(
        !last_move_is_bad.is_success && last_move_is_bad.errors.ends_with("move 7: column full\n")
    );
}

#[test]
fn a_review_names_the_losing_move_and_the_missed_win() {
    let found = review(CARELESS_GAME, "--nodes 2000");
    let [missed, losing] = [6, 13].map(|index| &found["moves"][index]);
    assert_eq!(
        (joined(&missed["marks"]), &missed["best"]["plies"]),
        ("missed-win".into(), &json!(3))
    );
    assert_eq!(joined(&missed["best"]["line"]).len(), "g8 f8 k8".len());
    assert_eq!((joined(&losing["marks"]), &found["losing_move"]), ("lost-game".into(), &json!(14)));
    assert_eq!((&losing["played"]["plies"], &losing["best"]["move"]), (&json!(2), &json!("l8")));

    let text = Folder::with(&[("game.txt", CARELESS_GAME)]).words("review game.txt --nodes 500");
    let parts = [
        "15 moves: black won",
        "black wins |",
        "lost by move 14, white o8",
        "Move 7, black a8: missed a win",
    ];
    assert_has(&text, &parts);
    assert_has(
        &text,
        &[
            "Played: o8 leaves a forced win for black in 1 move: o8 l8 Better: l8 leaves an estimated",
        ],
    );
}

#[test]
fn a_foul_is_the_move_that_lost() {
    let folder = Folder::with(&[("game.txt", &format!("{FOUL_AT_H8} h8"))]);
    let text = folder.words("review game.txt --rule renju --nodes 2000");
    assert_has(
        &text,
        &["white won (foul)", "lost by move 9, black h8", "h8 is forbidden, and loses at once"],
    );
}

#[test]
fn a_connect_four_review_agrees_with_the_solver_on_every_move() {
    let (size, mut solver) = (connect4::Size::new(5, 4).unwrap(), Solver::new(1 << 20).unwrap());
    let mut seen = Vec::new();
    for game in ["3311224", "1213343525", "12345123452345112345", "3332224411554"] {
        let mut position = connect4::Position::new(size);
        let length = (1..=game.len())
            .rfind(|&length| connect4::Position::parse(size, &game[..length]).is_ok());
        let found = review(&game[..length.unwrap()], "--size 5x4 --nodes 1");
        let mut last_lost = None;
        for entry in items(&found["moves"]) {
            let signs: Vec<_> =
                solver.solve_columns(&position).into_iter().map(|it| it.map(i32::signum)).collect();
            let column = |line: &Value| line["move"].as_str().unwrap().parse::<u8>().unwrap() - 1;
            let [played, best] = ["played", "best"].map(|key| {
                let sign = signs[usize::from(column(&entry[key]))].unwrap();
                assert_eq!(entry[key]["forced"], ["loss", "draw", "win"][(sign + 1) as usize]);
                sign
            });
            let marks = joined(&entry["marks"]);
            assert_eq!(Some(best), signs.iter().copied().max().unwrap());
            assert_eq!(
                (marks.is_empty(), marks.contains("missed-win")),
                (played == best, best == 1 && played < 1)
            );
            if played < best {
                last_lost = entry["number"].as_u64().filter(|_| played == -1);
            }
            seen.push(marks);
            position.play(connect4::Column(column(&entry["played"]))).unwrap();
        }
        assert_eq!(found["losing_move"].as_u64(), last_lost, "{game}");
    }
    assert_has(&seen.concat(), &["lost-game", "missed-win", "mistake"]);
}

#[test]
fn annotated_sgf_keeps_the_game_and_adds_the_better_lines() {
    let timed = r"(;GM[4]SZ[15]RU[renju]PB[A\]n];B[fh]C[opening move];W[aa]C[12ms, score -5];B[gh];W[ac];B[hf];W[oe];B[hg];W[oo];B[hh])";
    let folder = Folder::with(&[("game.sgf", timed)]);
    folder.words("review game.sgf game.sgf --nodes 2000 --sgf out.sgf");
    let as_jsonl = |files| folder.run(&format!("convert {files} --to jsonl")).out;
    assert_eq!(as_jsonl("out.sgf"), as_jsonl("game.sgf game.sgf"));
    assert_has(&as_jsonl("out.sgf"), &[r#""opening":["f8"]"#, r#""ms":12,"score":-5"#]);

    let text = fs::read_to_string(folder.0.path().join("out.sgf")).unwrap();
    let games = sgf_parse::parse(&text).unwrap();
    let sgf_parse::GameTree::Unknown(root) = &games[1] else { panic!("it is not Gomoku") };
    let before_the_foul = root.main_variation().nth(8).unwrap();
    let branches: Vec<_> = before_the_foul.children().map(sgf_parse::SgfNode::serialize).collect();
    assert_eq!(branches.len(), 2);
    assert_has(&branches[0], &["B[hh]", "BM[1]", "lost the game"]);
    assert!(branches[1].starts_with("(;B[") && !branches[1].starts_with("(;B[hh]"), "{branches:?}");
}

#[test]
fn a_review_replaces_no_file_unless_told() {
    let folder =
        Folder::with(&[("game.txt", CARELESS_GAME), ("old.sgf", "mine"), ("c4.txt", "1212")]);
    let old = || fs::read_to_string(folder.0.path().join("old.sgf")).unwrap();
    let run = folder.run("review game.txt --sgf old.sgf");
    assert!(
        !run.is_success && run.errors.contains("--force") && run.out.is_empty() && old() == "mine"
    );
    let run = folder.run("review c4.txt --size 4x4 --sgf old.sgf --force");
    assert!(!run.is_success && run.errors.contains("Connect Four") && old() == "mine");
    folder.words("review game.txt --nodes 500 --sgf old.sgf --force");
    assert!(old().starts_with("(;FF[4]"));
}

#[test]
fn an_analysis_tells_its_work_and_its_time_only_if_that_was_the_limit() {
    let found = analysis("h8i9h9 --nodes 3000");
    assert!(found["depth"].as_u64() > Some(1) && found["ms"].is_null());
    assert!((2000..=3000).contains(&found["nodes"].as_u64().unwrap()), "{found}");
    let text = Folder::with(&[]).words("analyze h8i9h9 --nodes 3000");
    assert_has(&text, &[&format!("Searched to depth {}: ", found["depth"]), " nodes Threats"]);
    assert!(analysis("h8i9h9 --time-ms 20")["ms"].is_u64());
    assert_has(&Folder::with(&[]).words("analyze h8i9h9 --time-ms 20"), &[" nodes, ", " s "]);
}

#[test]
fn a_turning_point_is_shown_on_the_board() {
    let text = Folder::with(&[("game.txt", CARELESS_GAME)]).words("review game.txt --nodes 500");
    assert_has(&text, &["8 X . . . . . O X X X X ? . . (O) 7", "? the better one"]);
}

#[test]
fn moves_that_were_given_are_not_blamed() {
    let given = "(;GM[4];B[hh]C[opening move];W[aa]C[opening move];B[ih]C[opening move]\
        ;W[ac]C[opening move];B[jh]C[opening move];W[ae]C[opening move];B[kh];W[lh];B[gh])";
    let found = review(given, "--nodes 2000");
    assert!(items(&found["moves"]).iter().all(|it| items(&it["marks"]).is_empty()), "{found}");
    assert_eq!(
        (&found["moves"][5]["given"], &found["moves"][6]["given"]),
        (&json!(true), &json!(false))
    );
    let text = Folder::with(&[("game.sgf", given)]).words("review game.sgf --nodes 2000");
    assert_has(&text, &["the review starts at move 7", "from the end of the opening"]);
    assert!(review(&given.replace("C[opening move]", ""), "--nodes 2000")["losing_move"].is_u64());
}

#[test]
fn in_a_hopeless_position_no_move_is_called_better() {
    // So few nodes see that White is lost only after a move that does not even try.
    let folder =
        Folder::with(&[("game.txt", "h8 a1 i8 o1 h9 a15 i9 o15 j8 g8 j9 g9 h10 a8 g11 k7 f12")]);
    let text = folder.words("review game.txt --nodes 20 --sgf out.sgf");
    assert_has(&text, &["It was hopeless already: "]);
    let mut better = text.split("Better: ").skip(1).map(|rest| rest.split(" for ").next().unwrap());
    assert!(!better.any(|it| it.ends_with(" 1%")), "{text}");
}

/// The text of an XML document, which must be well formed, and the names of its elements.
fn text_and_elements(xml: &str) -> (String, Vec<String>) {
    use quick_xml::events::Event;
    let (mut reader, mut text, mut names) =
        (quick_xml::Reader::from_str(xml), String::new(), vec![]);
    loop {
        match reader.read_event().unwrap() {
            Event::Start(it) | Event::Empty(it) => names.push(format!("{:?}", it.name())),
            Event::Text(it) => text += &it,
            Event::GeneralRef(it) => text += quick_xml::escape::resolve_xml_entity(&it).unwrap(),
            Event::Eof => return (text, names),
            _ => {}
        }
    }
}

const MARKUP: &str = "</text><script>a&b</script>";

#[test]
fn a_diagram_numbers_the_stones_and_keeps_names_and_comments_as_text() {
    let game = format!("(;GM[4]PB[{MARKUP}];B[hh]C[\u{1}{MARKUP}];W[];B[ig]LB[aa:<i>])");
    let folder = Folder::with(&[("game.sgf", &game)]);
    let (text, elements) = text_and_elements(&folder.run("convert game.sgf --to svg").out);
    assert_has(
        &text,
        &[&format!("black: {MARKUP}"), &format!("1. {MARKUP}"), "2 is a pass", "<i>"],
    );
    assert!(elements.iter().all(|name| !name.contains("script")), "{elements:?}");

    // The third disc lies on the first, in the fourth column.
    let discs = folder.run("convert 454 --to svg").out;
    assert_has(
        &discs,
        &["\"1\">\n<circle cx=\"180\" cy=\"260\"", "\"3\">\n<circle cx=\"180\" cy=\"220\""],
    );
}

#[test]
fn a_page_has_every_move_and_needs_no_other_file() {
    let game = format!("(;GM[4]PW[{MARKUP}];B[hh];W[aa]C[{MARKUP}];B[ih];W[ac];B[jh];W[ae];B[ao])");
    let folder = Folder::with(&[("game.sgf", &game), ("c4.txt", "121212")]);
    folder.words("review game.sgf c4.txt --nodes 2000 --html page.html");
    let page = fs::read_to_string(folder.0.path().join("page.html")).unwrap();
    let count = |text| page.matches(text).count();
    assert_eq!(
        (count("<section>"), count("<li "), count("<g data-move"), count("<script>")),
        (2, 15, 13, 1)
    );
    assert_eq!(
        (count("&lt;script&gt;a&amp;b"), count("src="), count("href="), count("url(")),
        (2, 0, 0, 0)
    );
    assert_has(&page, &["<b>7, black a1</b> missed a win", "data-better=\"7\""]);

    let run = folder.run("review game.sgf --html game.sgf --force");
    assert!(!run.is_success && run.out.is_empty() && run.errors.contains("left as it is"));
}
