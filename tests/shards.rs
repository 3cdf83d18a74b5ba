//! Matches and self-play in shards, and `flagstone merge`.
#![cfg(feature = "cli")]

#[path = "common/matches.rs"]
mod matches;

use matches::Folder;

/// The node limit replaces the default clock, so that nobody can lose on time.
const MATCH: &str =
    "match connect4 --engine greedy --engine random --engine level:2 --games 9 --nodes 9999";
const SELFPLAY: &str = "selfplay --size 9 --rule renju --games 7 --nodes 200";

/// A table without its longest moves, which go by the clock.
fn untimed(table: &str) -> Vec<Vec<&str>> {
    let words = |line| str::split_whitespace(line).collect::<Vec<_>>();
    let mut lines: Vec<_> = table.lines().map(words).collect();
    for words in &mut lines {
        if let Some(unit) = words.iter().position(|&word| word == "ms") {
            words.remove(unit - 1);
        }
    }
    lines
}

#[test]
fn merged_shards_are_the_unsharded_run() {
    for command in [MATCH, SELFPLAY] {
        let folder = Folder::new();
        let whole = folder.succeed(&format!("{command} --out whole"));
        for part in 1..=3 {
            folder.succeed(&format!("{command} --shard {part}/3 --out part{part}"));
        }
        let merged = folder.succeed("merge part3 part1 part2 --out merged");
        assert_eq!(untimed(&merged.table), untimed(&whole.table));
        let games = |run: &str| {
            let listed = folder.succeed(&format!("convert {run}/games.jsonl --to moves")).table;
            let mut games: Vec<_> = listed.lines().map(String::from).collect();
            games.sort();
            games
        };
        assert_eq!(games("merged"), games("whole"));
    }
}

#[test]
fn missing_and_repeated_games_are_named_and_the_run_can_be_finished() {
    let cases = [(MATCH, "7-18, 25-27", "1-6, 19-24"), (SELFPLAY, "2-3, 5-6", "1, 4, 7")];
    for (command, missing, repeated) in cases {
        let folder = Folder::new();
        folder.succeed(&format!("{command} --shard 1/3 --out part"));
        let merged = folder.run("merge part part --out merged");
        let expected =
            format!("error: missing games: {missing}\nerror: repeated games: {repeated}\n");
        assert_eq!((merged.status, merged.messages), (Some(1), expected));
        let before = folder.read("merged/games.jsonl");
        folder.succeed(&format!("{command} --out merged"));
        assert!(folder.read("merged/games.jsonl").starts_with(&before));
        assert_eq!(folder.succeed("merge merged").messages, "");
    }
}

#[test]
fn folders_that_do_not_belong_together_are_refused() {
    let folder = Folder::new();
    folder.succeed(&format!("{SELFPLAY} --shard 1/2 --out a"));
    folder.succeed(&format!("{SELFPLAY} --shard 2/2 --seed 2 --out b"));
    for (command, cause) in [
        ("merge a b".into(), "b: not the same run as a: seed was 1, and now is 2"),
        ("merge a nowhere".into(), "nowhere: this is not the folder of a match or of self-play"),
        ("merge a --out a".into(), "shard was \"1/2\", and now is not set"),
        (format!("{MATCH} --out a"), "there are games here, but no match.json"),
        (format!("{MATCH} --shard 3/2 --out c"), "K from 1 to N"),
        (format!("{MATCH} --shard 1/2 --sprt 0,5 --out c"), "cannot be used with"),
    ] {
        let run = folder.run(&command);
        assert!(run.status != Some(0) && run.messages.contains(cause), "{command}: {run:?}");
    }
}

#[test]
fn self_play_of_the_first_version_resumes() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/selfplay.json", include_str!("samples/selfplay-v1/selfplay.json"));
    let game = include_str!("samples/selfplay-v1/games.jsonl");
    folder.write("out/games.jsonl", format!("{game}{}", &game[..40]));
    assert_eq!(folder.succeed(&format!("{SELFPLAY} --out out")).table, "7 of 7 games\n");
    assert!(folder.read("out/games.jsonl").starts_with(game));
    assert_eq!(folder.column("number").concat(), "1234567");
}

#[test]
fn games_that_share_the_last_line_are_reported_and_kept() {
    let folder = Folder::new();
    folder.succeed(&format!("{SELFPLAY} --out out"));
    let joined = folder.read("out/games.jsonl").replace('\n', "\r");
    folder.write("out/games.jsonl", &joined);
    let run = folder.run(&format!("{SELFPLAY} --out out"));
    assert!(run.messages.contains("games.jsonl, line 1: trailing characters"), "{run:?}");
    assert_eq!(folder.read("out/games.jsonl"), joined);
}

#[test]
fn extended_shards_merge_into_the_folder_of_the_shorter_run() {
    let folder = Folder::new();
    for games in [9, 12] {
        let command = MATCH.replace("--games 9", &format!("--games {games}"));
        for part in 1..=2 {
            folder.succeed(&format!("{command} --shard {part}/2 --out part{part}"));
        }
        folder.succeed("merge part1 part2 --out out");
        let (run, all) = (folder.succeed(&format!("{command} --out out")), 3 * games);
        assert!(run.messages.starts_with(&format!("Resuming: {all} of {all} ")), "{run:?}");
    }
}
