//! Trees in SGF and JSON, and the tools for libraries.

use super::{JSONL, assert_has, convert, converted, gomoku, moves, read, written};
use flagstone::game::Outcome::{Draw, Win};
use flagstone::gomoku::{BLACK, Rule, WHITE};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

const SGF: &str = include_str!("../samples/tree-0.2.0.sgf");
const JSON: &str = include_str!("../samples/tree-v1.json");

/// The SGF that `convert` prints, from the first move on, and on one line.
fn variations(options: &str, input: &str) -> String {
    converted(&format!("--to sgf {options}"), input).lines().skip(1).collect()
}

#[test]
fn aa_is_the_top_left() {
    assert_eq!(moves(&gomoku("a.sgf", "(;GM[4]SZ[15];B[hh];W[ig];B[aa])")), "h8i9a15");
    assert_eq!(variations("", "h8i9a15"), ";B[hh];W[ig];B[aa])");
    assert_eq!(variations("--size 9x7", "a1i7"), ";B[ag];W[ia])");
}

#[test]
fn sgf_from_version_0_1_is_the_game_that_was_saved() {
    let old = read("a.sgf", include_str!("../samples/games-0.1.0.sgf")).unwrap();
    let saved = read("a.jsonl", JSONL).unwrap();
    assert_eq!([&old[0].record, &old[1].record], [&saved[0].record, &saved[2].record]);
    assert!(!written("a.sgf", &old[0].record).contains("Flagstone:0.1.0"));
}

#[test]
fn each_stored_form_of_a_tree_is_read_and_written_unchanged() {
    let current = SGF.replace("0.2.0", env!("CARGO_PKG_VERSION"));
    let (gomoku, connect4) = JSON.split_at(JSON.find('\n').unwrap() + 1);
    assert_eq!(converted("--to json", JSON), JSON);
    assert_eq!(converted("--to sgf", SGF), current);
    assert_eq!(converted("--to sgf", gomoku), current);
    assert_eq!(converted("", connect4), "4453\n");
    let spread = format!("{:#}", serde_json::from_str::<serde_json::Value>(gomoku).unwrap());
    assert_eq!(converted("--to json", &spread), gomoku);
    for (from, to, cause) in [
        (r#""version":1"#, r#""version":2"#, "format version 2"),
        (r#""parent":1"#, r#""parent":9"#, "parent does not come before"),
        (r#""move":"h8""#, r#""move":"z8""#, "z8 is off the 15x15 board"),
        (r#"["XY""#, r#"["B""#, "places no stone"),
    ] {
        assert_has(&read("a.json", gomoku.replace(from, to)).unwrap_err(), &[cause]);
    }
}

#[test]
fn sgf_keeps_details_comments_labels_and_unknown_properties() {
    let text = "(;GM[4]EV[Open]DT[2024-05-01]BR[9d]XY[kept];B[hh]C[my note]LB[ii:A];W[ii])";
    let (ok, output, errors) = convert(Path::new("."), "- --to sgf", text);
    assert!(ok && errors.is_empty(), "{errors}");
    assert_has(
        &output,
        &["EV[Open]", "DT[2024-05-01]", "BR[9d]", "XY[kept]", "C[my note]LB[ii:A]"],
    );
}

#[test]
fn opening_rules_mean_renju_and_an_unknown_rule_is_reported_and_kept() {
    for name in ["Soosyrv-8", "Taraguchi-10", "Yamaguchi", "rif", "RIF"] {
        let text = format!("(;RU[{name}];B[hh])");
        assert_eq!(gomoku("a.sgf", &text).position().rule(), Rule::Renju);
        assert_has(&converted("--to sgf", &text), &[&format!("RU[{name}]")]);
    }
    let (ok, output, errors) = convert(Path::new("."), "- --to sgf", "(;RU[Tariff];B[hh])");
    assert!(ok && output.contains("RU[Tariff]"));
    assert_has(&errors, &["\"Tariff\" is not known", "freestyle"]);
    assert_has(
        &convert(Path::new("."), "- --rule caro", "(;RU[rif];B[hh])").2,
        &["--rule does not"],
    );
}

#[test]
fn results_are_read_as_programs_write_them() {
    for (result, outcome, again) in [
        ("B+Draw", Some(Draw), "0"),
        ("0-1", Some(Win(WHITE)), "W+"),
        ("White wins", Some(Win(WHITE)), "W+"),
        ("B+F", Some(Win(BLACK)), "B+F"),
        ("W+Resign", Some(Win(WHITE)), "W+R"),
        ("Black resigned", None, "Black resigned"),
        ("Void", None, "Void"),
    ] {
        let text = format!("(;RE[{result}];B[hh])");
        assert_eq!(gomoku("a.sgf", &text).ending().map(|it| it.outcome), outcome, "{result}");
        assert_has(&converted("--to sgf", &text), &[&format!("RE[{again}]")]);
    }
}

#[test]
fn a_pass_stays_in_the_tree_and_cuts_the_record_short() {
    let text = "(;B[hh];W[ii]\n;B[];W[jj])";
    let game = read("a.sgf", text).unwrap().remove(0);
    assert_eq!(written("a.txt", &game.record), "h8i7\n");
    assert_has(&game.warning.unwrap().to_string(), &["line 2: move 3 is a pass"]);
    assert_eq!(converted("", text), "h8 i7 pass j6\n");
    assert_eq!(variations("", "h8 i7 pass j6"), ";B[hh];W[ii];B[];W[jj])");
    assert_has(&convert(Path::new("."), "- --to psq", text).2, &["left out: 2 moves from a pass"]);
    assert_has(&read("a.txt", "h8 pass h8 i9").unwrap_err(), &["move 3: h8 is occupied"]);

    let outcome =
        |root| gomoku("a.sgf", format!("(;{root};B[tt];W[tt])")).ending().map(|it| it.outcome);
    assert_eq!([outcome("RU[renju]"), outcome("RU[standard]")], [Some(Draw), None]);
    assert_eq!(converted("", "(;SZ[20];B[tt])"), "t1\n");
}

#[test]
fn a_library_is_kept_whole_though_its_lines_are_illegal() {
    let text = "(;GM[4](;B[hh];B[hh];W[aa])(;B[ii];AW[aa]))";
    assert_eq!(variations("", text), "(;B[hh];B[hh];W[aa])(;B[ii];AW[aa]))");
    let warning = read("a.sgf", text).unwrap().remove(0).warning.unwrap().to_string();
    assert_has(&warning, &["move 2: B moves twice running; the main line stops"]);
}

#[test]
fn each_format_says_what_it_leaves_out() {
    let here = tempdir().unwrap();
    let text = "(;RU[renju]PB[Ann]RE[W+R]EV[Open];B[hh]C[5ms\nhi]LB[aa:A]TR[aa](;W[ig])(;W[hg]))";
    for (format, left_out) in [
        ("psq", "1 variation, 1 comment, 1 label, 1 mark, 1 detail such as event and date"),
        ("lib", "1 mark, 1 time, 1 name, 1 result, 1 detail such as event and date"),
        (
            "txt",
            "1 variation, 1 comment, 1 label, 1 mark, 1 time, 1 name, 1 result, 1 detail such as event and date, the rule",
        ),
    ] {
        let errors = convert(here.path(), &format!("- --out a.{format}"), text).2;
        assert_eq!(errors, format!("warning: left out: {left_out}\n"));
    }
    assert_eq!(convert(here.path(), "- --out a.json", text).2, "");
    assert_has(&convert(here.path(), "-", "h8 # mine").2, &["left out: 1 comment"]);
    assert_has(&convert(here.path(), "- --out a.png", "h8").2, &["a.png gets a list of moves"]);
}

#[test]
fn merging_shares_nodes_and_keeps_each_comment_once() {
    let games = "(;PB[Ann];B[hh]C[a];W[ig]C[b])(;B[hh]C[a];W[hg])(;B[hh]C[c];W[ig];B[aa])";
    assert_eq!(variations("--merge", games), ";B[hh]C[ac](;W[ig]C[b];B[aa])(;W[hg]))");
    assert_has(&convert(Path::new("."), "- --merge --to sgf", games).2, &["left out: 1 name"]);
    for (odd, cause) in [("(;SZ[9];B[aa])", "another size"), ("(;AB[aa];W[bb])", "other set-up")] {
        let (ok, _, errors) = convert(Path::new("."), "- --merge", &format!("{games}{odd}"));
        assert!(!ok && errors.contains(cause), "{errors}");
    }
}

#[test]
fn merging_matches_positions_under_symmetry_only_if_asked() {
    let leaves = |options, games| variations(options, games).matches(')').count();
    assert_eq!(leaves("--merge", "h8i9j9\nh8g7f7\nh8i9i10"), 5);
    assert_eq!(variations("--merge --symmetric", "h8i9j9\nh8g7f7\nh8i9i10"), ";B[hh];W[ig];B[jg])");
    // The stones are symmetric after four moves, though no symmetry keeps each of those moves.
    assert_eq!(leaves("--merge --symmetric", "g8g9i8i9a1\ng8g9i8i9o1"), 1);
    let labelled = "(;B[hh];W[hg])(;B[hh];W[hi]LB[hj:A];B[hk])";
    assert_eq!(variations("--merge --symmetric", labelled), ";B[hh];W[hg]LB[hf:A];B[he])");
    let json = converted("--merge --symmetric --to json", "435\n4531\n43");
    assert!(!json.contains("parent") && converted("", &json) == "4357\n", "{json}");
}

#[test]
fn turning_moves_stones_labels_and_marks() {
    for (options, image) in [
        ("--mirror", "i1h1"),
        ("--rotate 90", "a9a8"),
        ("--rotate 180", "i7h7"),
        ("--rotate 270", "g1g2"),
        ("--mirror --rotate 180", "a7b7"),
    ] {
        assert_eq!(converted(options, "(;SZ[9:7];B[ag];W[bg])").trim(), image, "{options}");
    }
    let turned = converted("--to sgf --rotate 90", "(;SZ[9:7]AW[aa];B[ba]LB[ca:A]AR[aa:ab])");
    assert_has(&turned, &["SZ[7:9]", "AW[ga]", "B[gb]", "LB[gc:A]", "AR[ga:fa]"]);
    assert_eq!(converted("--mirror", "123"), "765\n");
    assert_has(&convert(Path::new("."), "- --rotate 90", "123").2, &["only be mirrored"]);
}

#[test]
fn a_review_adds_to_the_tree_that_it_read() {
    let here = tempdir().unwrap();
    let file = here.path().join("a.sgf");
    fs::write(&file, "(;EV[Open];B[hh]C[mine](;W[ig];B[ii])(;W[hg]C[or this]))").unwrap();
    let review = || {
        assert!(super::run(here.path(), "review a.sgf --nodes 200 --sgf a.sgf --force", "").0);
        fs::read_to_string(&file).unwrap()
    };
    let reviewed = review();
    assert_has(&reviewed, &["EV[Open]", "C[mine\n\nan estimated", "W[hg]C[or this]"]);
    assert_eq!(review(), reviewed);
}
