//! `flagstone selfplay --detours-from`, as a user runs it.
#![cfg(feature = "cli")]

#[path = "common/matches.rs"]
mod matches;

use matches::Folder;
use serde_json::Value;

const GAMES: &str = "selfplay --size 11 --rule renju --games 6 --nodes 200";
const DETOURS: &str = "selfplay --games 40 --nodes 300 --detours-from";

fn with_games() -> Folder {
    let folder = Folder::new();
    folder.succeed(&format!("{GAMES} --out games"));
    folder
}

fn sorted_lines(folder: &Folder, run: &str) -> Vec<String> {
    let text = folder.read(&format!("{run}/games.jsonl"));
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    lines.sort();
    lines
}

fn list<'a>(game: &'a Value, field: &str) -> &'a [Value] {
    game[field].as_array().unwrap()
}

#[test]
fn a_detour_leaves_a_game_and_goes_on_for_a_few_moves() {
    let folder = with_games();
    assert_eq!(folder.succeed(&format!("{DETOURS} games --out out")).table, "40 of 40 games\n");
    let games = sorted_lines(&folder, "games");
    let games: Vec<Value> = games.iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    let (mut strays, mut unfinished) = (0, 0);
    for detour in folder.games() {
        let (start, plies) = (list(&detour, "opening"), list(&detour, "moves").len());
        let game = games.iter().find(|game| start.starts_with(list(game, "opening"))).unwrap();
        let played = list(game, "moves").iter().map(|turn| &turn["move"]);
        strays +=
            usize::from(list(game, "opening").iter().chain(played).zip(start).any(|(a, b)| a != b));
        unfinished += usize::from(detour["result"].is_null());
        assert!(plies == 6 || plies < 6 && !detour["result"].is_null(), "{detour}");
        assert_eq!([&detour["rule"], &detour["size"]], ["renju", "11x11"]);
    }
    assert!(strays > 25 && unfinished > 25, "{strays} {unfinished}");

    let summary = folder.succeed("train out --epochs 1 --out net").table;
    assert!(
        summary.contains("positions from 40 games") && !summary.contains(" 0 positions"),
        "{summary}"
    );
}

#[test]
fn detours_depend_on_the_games_and_not_on_their_folder_or_order() {
    let folder = with_games();
    folder.succeed(&format!("{DETOURS} games --threads 1 --out whole"));
    folder.succeed("merge games --out copy");
    let lines = folder.read("copy/games.jsonl");
    folder.write("copy/games.jsonl", lines.split_inclusive('\n').rev().collect::<String>());
    folder.succeed(&format!("{DETOURS} games --shard 1/2 --threads 3 --out a"));
    folder.succeed(&format!("{DETOURS} copy --shard 2/2 --out b"));
    folder.succeed("merge a b --out merged");
    assert_eq!(sorted_lines(&folder, "merged"), sorted_lines(&folder, "whole"));
}

#[test]
fn detours_name_what_they_cannot_use() {
    let folder = with_games();
    let refused = |command: &str, cause: &str| {
        let run = folder.run(command);
        assert!(run.status != Some(0) && run.messages.contains(cause), "{command}: {run:?}");
    };
    folder.succeed(&format!("{GAMES} --seed 2 --out others"));
    folder.succeed(&format!("{DETOURS} games --out detours"));
    refused(&format!("{DETOURS} others --out detours"), "detours-from was \"6 games, checksum");
    refused(
        "selfplay --size 11 --rule renju --games 40 --nodes 300 --out detours",
        "now is not set",
    );
    refused(&format!("{DETOURS} games --rule caro --out new"), "cannot be used with");
    refused(&format!("{DETOURS} absent --out new"), "absent: this is not the folder");
    folder.play("gomoku --games 1 --opening-stones 0", &["random", "greedy"]);
    refused(&format!("{DETOURS} out --out new"), "from a match, not from self-play");
    folder.write("games/games.jsonl", "");
    refused(&format!("{DETOURS} games --out new"), "no game here has a position that is near even");
    assert!(!folder.path("new").exists());
}
