//! `flagstone rate`.
#![cfg(feature = "cli")]

#[path = "common/matches.rs"]
mod matches;

use matches::Folder;

const ROUND_ROBIN: &str =
    "match connect4 --nodes 9999 --engine level:1 --engine level:2 --engine greedy";

/// What follows the first line and any other tables.
fn list(table: &str) -> &str {
    &table[table.find("Rating list").expect(table)..]
}

#[test]
fn a_match_prints_the_list_of_its_folder_and_of_its_file() {
    for options in ["--games 8", "--games 7 --gauntlet --concurrency 2"] {
        let folder = Folder::new();
        let run = folder.succeed(&format!("{ROUND_ROBIN} {options} --out out"));
        for paths in ["out", "out/games.jsonl", "."] {
            let rated = folder.succeed(&format!("rate {paths}"));
            assert_eq!((list(&rated.table), rated.messages.as_str()), (list(&run.table), ""));
        }
        let twice = folder.succeed("rate out out/games.jsonl");
        assert_eq!(list(&twice.table), list(&run.table));
        assert!(twice.messages.contains("as copies of games"), "{twice:?}");
    }
}

#[test]
fn game_files_are_pooled_by_name_and_anchored() {
    let folder = Folder::new();
    let game =
        |black, white, result| format!("(;GM[4]SZ[15]PB[{black}]PW[{white}]RE[{result}];B[hh])\n");
    folder.write("a.sgf", game("Ann", "Bo", "B+R").repeat(3) + &game("Bo", "Ann", "B+R"));
    folder.write("b.sgf", game("Bo", "Cy", "0") + &game("Cy", "Bo", "W+R") + &game("", "Bo", "0"));
    let run = folder.succeed("rate a.sgf b.sgf --anchor Cy=1500");
    for row in [
        "6 games, 3 players",
        "1. Ann 4 +3 =0 -1 75.0% +1882 (",
        "3. Cy 2 +0 =1 -1 25.0% +1500 (anchor)",
        "2. Bo 1/4 - 1.5/2",
    ] {
        assert!(run.has_row(row), "{row} in {run:?}");
    }
    assert!(run.messages.contains("two different names: 1"), "{run:?}");
    let report: serde_json::Value =
        serde_json::from_str(&folder.succeed("rate . --json").table).unwrap();
    assert_eq!(report["ratings"][0]["elo"].as_f64().map(f64::round), Some(191.0));
    assert_eq!(report["ratings"][1]["against"]["Cy"]["draws"], 1);

    folder.write("moves.txt", "h8i9");
    for (words, message) in [
        ("rate a.sgf --anchor Cy=1500", "the anchor Cy has no games; the players are Ann, Bo"),
        ("rate a.sgf --anchor Bo=1 --anchor Bo=2", "Bo is an anchor twice"),
        ("rate a.sgf --anchor Bo", "expected NAME=ELO"),
        ("rate moves.txt", "no finished game between two named players"),
        ("rate nowhere", "nowhere: "),
    ] {
        let run = folder.run(words);
        assert!(run.status != Some(0) && run.messages.contains(message), "{run:?}");
    }
}
