//! `flagstone match` with engines that behave: schedules, openings, statistics and resuming.
//!
//! Where results matter, a node limit replaces the default clock, so that nobody can lose on time.
#![cfg(feature = "cli")]

mod common;
#[path = "common/matches.rs"]
mod matches;

use flagstone::record::{Assumptions, load};
use matches::{Folder, mock};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashSet};

const TRIO: [&str; 3] = ["greedy", "minimax", "random"];

/// The games by number, without their times, which alone may differ between runs. A line that is
/// still being written, or that a kill cut short, is left out.
fn untimed(folder: &Folder) -> BTreeMap<u64, Value> {
    let mut games = BTreeMap::new();
    for line in folder.read("out/games.jsonl").split_inclusive('\n').filter(|l| l.ends_with('\n')) {
        let mut game: Value = serde_json::from_str(line).unwrap();
        game["moves"].as_array_mut().unwrap().iter_mut().for_each(|next| next["ms"] = Value::Null);
        assert_eq!(games.insert(game["number"].as_u64().unwrap(), game), None, "a repeated game");
    }
    games
}

#[test]
fn our_engines_play_every_rule_and_their_scores_are_kept() {
    for (options, program) in [
        ("gomoku --rule renju", common::GOMOKU),
        ("gomoku --rule caro --size 9x12", common::GOMOKU),
        ("gomoku --rule standard-caro --size 26 --opening-stones 0", common::GOMOKU),
        ("connect4", common::CONNECT4),
        ("connect4 --size 11x5", common::CONNECT4),
    ] {
        let (folder, program) = (Folder::new(), shell_words::quote(program));
        let options = format!("{options} --games 3 --nodes 2000");
        let run = folder.play(&options, &[&format!("{program} -- --name ours"), "random"]);
        assert!(run.has_row("ours 3 3 0 0 100.0% unbounded"), "{run:?}");
        assert!(run.has_row("ours +2 =0 -0 +1 =0 -0") && run.messages.is_empty(), "{run:?}");
        for game in folder.games() {
            let last = game["moves"].as_array().unwrap().last().unwrap();
            assert_eq!(
                (&game["reason"], &last["score"]),
                (&json!("line"), &json!("+M1")),
                "{game}"
            );
            assert!(last["ms"].is_u64() && game["transcript"].is_null(), "{game}");
        }
        let games = load(&folder.path("out/games.jsonl"), Assumptions::default());
        assert_eq!(games.unwrap().len(), 3);
    }
}

#[test]
fn a_gauntlet_gives_each_pair_each_opening_with_both_colours() {
    let folder = Folder::new();
    folder.write("openings", "0,0, 1,-1\r\nH8 a1");
    folder.play("gomoku --gauntlet --games 4 --openings openings --concurrency 3", &TRIO);
    let played: Vec<_> =
        folder.games().iter().map(|g| json!([g["opening"], g["players"]])).collect();
    let seats = [[0, 1], [1, 0], [0, 2], [2, 0]].map(|seats| seats.map(|engine| TRIO[engine]));
    let expected =
        [["h8", "i7"], ["h8", "a1"]].map(|opening| seats.map(|seats| json!([opening, seats])));
    assert_eq!(played, expected.concat());
}

#[test]
fn a_bad_opening_file_is_refused_before_any_game() {
    for (contents, message) in [
        (&b"h8\n\x89PNG\0\0"[..], "openings, line 2: this is binary data"),
        (b"0,0\n\n0,0, 8,0", "openings, line 3: the offset 8,0 is off the 15x15 board"),
        (b"0,0, 1", "line 1: the last offset has an x but no y"),
        (b"h8h8", "line 1: move 2: h8 is occupied"),
        (b"a1b1a2b2a3b3a4b4a5", "line 1: the opening ends the game"),
        (b"# none yet", "openings: there is no opening here"),
    ] {
        let folder = Folder::new();
        folder.write("openings", contents);
        let refusal = folder.refusal("gomoku --openings openings", &TRIO);
        assert!(refusal.contains(message) && !folder.path("out").exists(), "{refusal}");
    }
}

#[test]
fn generated_openings_differ_and_follow_the_seed() {
    for game in ["gomoku", "connect4"] {
        let openings = |options| {
            let folder = Folder::new();
            folder.play(&format!("{game} --games 8 {options}"), &["greedy", "random"]);
            folder.column("opening")
        };
        let first = openings("--seed 7");
        assert!(first.chunks(2).all(|pair| pair[0] == pair[1]));
        assert_eq!(openings("--seed 7 --concurrency 3"), first);
        assert_eq!(first.into_iter().chain(openings("--seed 8")).collect::<HashSet<_>>().len(), 8);
    }
}

#[test]
fn repeated_games_are_counted_with_a_warning() {
    let folder = Folder::new();
    folder.write("openings", "h8i9h9h10g8i8\nd4e5f4f6c5c3");
    let run = folder.play("gomoku --games 12 --nodes 300 --openings openings", &["engine"; 2]);
    assert!(run.has_row("gomoku 15x15 freestyle: 12 of 12 games, 4 distinct"), "{run:?}");
    assert!(
        run.has_row("Warning: only 4 of the 12 games") && run.has_row("engine-2 12 "),
        "{run:?}"
    );
}

#[test]
fn all_draws_give_an_interval() {
    let run =
        Folder::new().play("gomoku --games 10 --max-moves 7 --nodes 9999", &["greedy", "random"]);
    assert!(run.has_row("greedy 10 0 10 0 50.0% +0 (-146 to +146)"), "{run:?}");
}

#[test]
fn sprt_stops_early_and_stays_stopped() {
    for (engines, verdict) in
        [(["greedy", "random"], "H1 accepted"), (["random", "greedy"], "H0 accepted")]
    {
        let (folder, options) = (
            Folder::new(),
            "connect4 --sprt -10,30 --opening-stones 2 --concurrency 2 --nodes 9999",
        );
        let run = folder.play(options, &engines);
        assert!(run.table.contains(verdict) && folder.games().len() < 100, "{run:?}");
        assert_eq!(folder.play(options, &engines).table, run.table);
        let fixed = options.replace("--sprt -10,30", "--games 120");
        assert!(folder.play(&fixed, &engines).has_row("connect4 7x6 standard: 120 of 120 games"));
    }
}

#[test]
fn a_cut_log_is_resumed_with_exactly_the_missing_games() {
    let (folder, options) = (Folder::new(), "connect4 --games 4 --nodes 9999");
    folder.play(options, &TRIO);
    let (log, games) = (folder.read("out/games.jsonl"), untimed(&folder));
    let lines: Vec<_> = log.lines().collect();
    let kept = [0, 1, 2, 4, 7].map(|index| lines[index]).join("\n");
    for tail in
        ["", "\n", "\n{", &format!("\n{}", &lines[3][..90]), &format!("\n{}\n", &lines[3][..90])]
    {
        folder.write("out/games.jsonl", format!("{kept}{tail}"));
        assert!(folder.play(options, &TRIO).messages.starts_with("Resuming: 5 of 12"));
        assert!(folder.read("out/games.jsonl").starts_with(&kept));
        assert_eq!(untimed(&folder), games);
    }
}

#[test]
fn a_run_that_is_killed_again_and_again_loses_and_repeats_nothing() {
    let (whole, killed) = (Folder::new(), Folder::new());
    // No run comes near the end of so many games.
    let words = "match gomoku --games 1000000 --nodes 9999 --opening-stones 0 --concurrency 2 \
                 --engine greedy --engine minimax --engine random --out out";
    let mut kept = BTreeMap::new();
    for _ in 0..20 {
        let logged = || killed.read("out/games.jsonl").matches('\n').count();
        killed.kill_when(words, || logged() > kept.len());
        let games = untimed(&killed);
        assert!(kept.iter().all(|(number, game)| games.get(number) == Some(game)));
        kept = games;
    }
    // Games that were in progress at a kill leave gaps, which a further run must fill.
    let last = *kept.keys().last().unwrap();
    let [whole, killed] = [whole, killed].map(|folder| {
        let first_games = || untimed(&folder).into_iter().take_while(|game| game.0 <= last);
        folder.kill_when(words, || first_games().count() as u64 == last);
        first_games().collect::<Vec<_>>()
    });
    assert_eq!(killed, whole);
}

#[test]
#[should_panic(expected = "ended before the kill")]
fn a_run_that_ends_by_itself_does_not_pass_for_a_killed_one() {
    Folder::new().kill_when("match connect4 --games 1 --engine greedy --engine random", || false);
}

#[test]
fn a_folder_that_is_not_this_matchs_is_left_as_it_is() {
    let (folder, options) = (Folder::new(), "connect4 --games 2 --turn-ms 50");
    folder.play(options, &TRIO);
    let log = folder.read("out/games.jsonl");
    let refused = |options, engines: &[&str], message| {
        let files = || ["out/match.json", "out/games.jsonl"].map(|name| folder.read(name));
        let (before, refusal) = (files(), folder.refusal(options, engines));
        assert!(refusal.contains(message), "{refusal}");
        assert_eq!(files(), before);
    };
    refused("connect4 --games 2 --turn-ms 60", &TRIO, "turn-ms was 50, and now is 60");
    refused("connect4 --games 1 --turn-ms 50", &TRIO, "games was 2, and now is 1");
    refused("connect4 --games 4 --turn-ms 50 --seed 2", &TRIO, "seed was 1, and now is 2");
    refused("connect4 --games 2 --turn-ms 50 --adjudicate", &TRIO, "adjudicate was not set");
    refused(options, &["greedy -- --odds 2", "minimax", "random"], "engines 1 odds was not set");
    refused(options, &["greedy", "random", "minimax"], r#"engines 2 built-in was "minimax""#);
    folder.write("out/games.jsonl", format!("{{oops\n{log}"));
    refused(options, &TRIO, "games.jsonl, line 1: ");
    refused("connect4 --games 4 --turn-ms 50", &TRIO, "games.jsonl, line 1: ");
    folder.write("out/games.jsonl", log.repeat(2));
    refused(options, &TRIO, "line 7: game 1 is here twice");
    std::fs::remove_file(folder.path("out/match.json")).unwrap();
    refused(options, &TRIO, "there are games here, but no match.json");
}

#[test]
fn a_version_1_folder_is_resumed() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/match.json", include_str!("samples/match-v1/match.json"));
    folder.write("out/games.jsonl", include_str!("samples/match-v1/games.jsonl"));
    folder.succeed("match connect4 --games 2 --engine greedy --engine random --out out");
    assert_eq!(folder.column("opening"), [r#"["1","1","1","2","2","2"]"#; 2]);
}

#[test]
fn a_folder_with_fingerprints_and_a_split_round_is_resumed() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("out")).unwrap();
    let settings = include_str!("samples/match-v1-extended/match.json");
    folder.write("out/match.json", settings);
    folder.write("out/games.jsonl", include_str!("samples/match-v1-extended/games.jsonl"));
    let run = folder.play("connect4 --games 2 --tc 600+1 --adjudicate", &TRIO);
    assert!(run.messages.starts_with("Resuming: 4 of 6"), "{run:?}");
    assert_eq!(folder.read("out/match.json"), settings);
}

#[test]
fn more_games_carry_a_match_on() {
    let options = |games| format!("connect4 --nodes 9999 --games {games}");
    let [whole, even, odd] = [&[6][..], &[2, 4, 6], &[1, 3, 6]].map(|totals| {
        let (folder, mut kept) = (Folder::new(), String::new());
        for &games in totals {
            folder.play(&options(games), &TRIO);
            assert!(folder.read("out/games.jsonl").starts_with(&kept));
            kept = folder.read("out/games.jsonl");
        }
        assert!(folder.succeed("merge out").has_row("connect4 7x6 standard: 18 of 18"));
        folder
    });
    assert_eq!(untimed(&even), untimed(&whole));
    // After an odd total the return games come later, but they do come.
    let fixtures = |folder: &Folder| -> HashSet<_> {
        folder.column("opening").into_iter().zip(folder.column("players")).collect()
    };
    assert_eq!(fixtures(&odd), fixtures(&whole));
}

#[test]
fn an_undecided_sprt_goes_on_with_more_games() {
    let folder = Folder::new();
    let options = "connect4 --sprt -10,30 --opening-stones 2 --nodes 9999 --games";
    assert!(
        folder.play(&format!("{options} 4"), &["greedy", "random"]).table.contains("undecided")
    );
    let run = folder.play(&format!("{options} 400"), &["greedy", "random"]);
    assert!(run.messages.starts_with("Resuming: 4 of 400") && run.table.contains("H1"), "{run:?}");
}

#[test]
fn a_preset_gives_what_no_option_does() {
    for (options, expected) in [
        ("renju", json!(["15x15", "renju", 30_000, 180_000, 350, 200])),
        ("fastgame", json!(["20x20", "freestyle", 5000, 120_000, 350, null])),
        ("caro-top", json!(["15x15", "standard-caro", 300_000, 1_000_000, 350, null])),
        ("standard --size 9 --tc 1m", json!(["9x9", "standard", 30_000, 60_000, 350, null])),
    ] {
        let folder = Folder::new();
        folder.play(
            &format!("gomoku --games 1 --opening-stones 0 --preset {options}"),
            &["greedy", "random"],
        );
        let stored: Value = serde_json::from_str(&folder.read("out/match.json")).unwrap();
        let keys = ["size", "rule", "turn_ms", "match_ms", "memory_mb", "max_moves"];
        assert_eq!(json!(keys.map(|key| &stored[key])), expected);
    }
}

#[test]
fn an_adjudicated_game_is_the_start_of_the_whole_one_and_has_its_result() {
    let [whole, cut] = ["", " --adjudicate-forced"].map(|option| {
        let folder = Folder::new();
        let options = format!("gomoku --size 12 --games 4 --nodes 2000{option}");
        let run = folder.play(&options, &["engine", "engine -- --odds 0.1"]);
        (run, untimed(&folder).into_values())
    });
    let mut adjudicated = 0;
    for (whole, cut) in whole.1.zip(cut.1) {
        let [all, first] = [&whole, &cut].map(|game| game["moves"].as_array().unwrap());
        assert!(all.starts_with(first) && whole["result"] == cut["result"], "{whole} {cut}");
        assert_eq!(cut["reason"] == "adjudicated", first.len() < all.len(), "{cut}");
        adjudicated += usize::from(first.len() < all.len());
    }
    assert!(
        cut.0.has_row(&format!("{adjudicated} of the 4 games were adjudicated")),
        "{:?}",
        cut.0
    );
    assert!(!whole.0.table.contains("adjudicated") && cut.0.messages.is_empty());
}

#[test]
fn json_has_the_figures_of_the_table() {
    let (folder, options) = (Folder::new(), "connect4 --games 4 --nodes 9999");
    let (table, run) =
        (folder.play(options, &TRIO), folder.play(&format!("{options} --json"), &TRIO));
    assert_eq!(folder.succeed("merge out --json").table, run.table);
    let report: Value = serde_json::from_str(&run.table).unwrap();
    assert_eq!(
        json!([report["played"], report["complete"], report["sprt"]]),
        json!([12, true, null])
    );
    for place in 0..3 {
        let row = ["name", "games", "wins", "draws", "losses"]
            .map(|key| report["engines"][place][key].to_string());
        assert!(table.has_row(&row.join(" ").replace('"', "")), "{row:?} in {table:?}");
        let name = report["ratings"][place]["name"].as_str().unwrap();
        assert!(table.has_row(&format!("{}. {name} 8 ", place + 1)), "{table:?}");
    }
}

#[test]
fn built_in_players_open_by_swap2() {
    let folder = Folder::new();
    folder.play("gomoku --swap2 --games 4 --nodes 2000", &["engine", "greedy"]);
    assert_eq!(folder.column("reason"), ["line"; 4]);
    for (game, opener) in folder.games().iter().zip(["engine", "greedy"].repeat(2)) {
        let answers = game["swap2"].as_array().unwrap();
        let last = &answers[answers.len() - 1];
        let colour = usize::from(last["stones"] != json!([]));
        assert_eq!(
            (&answers[0]["player"], &game["players"][colour]),
            (&json!(opener), &last["player"])
        );
        assert_eq!(game["opening"].as_array().unwrap().len(), 2 * answers.len() - 1 + colour);
    }
    assert!(folder.read("out/match.json").contains(r#""openings": "swap2""#));
}

#[test]
fn outside_engines_open_by_the_rules_that_the_protocol_has_and_a_deputy_by_any() {
    let ours = shell_words::quote(env!("CARGO_BIN_EXE_pbrain-flagstone"));
    let deputised = format!("{ours} -- --opening-by random");
    for (rule, engine) in [
        ("pro", &*ours),
        ("long-pro", &ours),
        ("swap", &ours),
        ("soosyrv-8", &ours),
        ("taraguchi-10", &deputised),
    ] {
        let folder = Folder::new();
        let options = format!("gomoku --opening-rule {rule} --games 4 --nodes 300 --max-moves 8");
        let run = folder.play(&options, &[engine, "random"]);
        assert_eq!(folder.column("reason"), ["draw"; 4], "{run:?}");
        assert_eq!(folder.column("opening_rule"), [rule; 4]);
        assert!(run.has_row("The engine that began scored 50.0%: +0 =4 -0"), "{run:?}");
        // Reading the games replays their steps.
        folder.succeed("convert out/games.jsonl --to sgf");
    }
}

#[test]
fn a_pass_loses_unless_it_is_allowed() {
    let passer = mock(&["echo OK", "echo -1,-1"]);
    for (option, reason) in [("", "illegal"), (" --allow-pass", "draw")] {
        let folder = Folder::new();
        folder
            .play(&format!("gomoku --rule renju --games 1 --nodes 9{option}"), &[&passer, &passer]);
        assert_eq!(folder.column("reason"), [reason]);
        let listed = folder.succeed("convert out/games.jsonl").table;
        assert_eq!(listed.ends_with(" pass pass\n"), reason == "draw", "{listed}");
    }
}

#[test]
fn options_that_make_no_sense_are_named() {
    for (options, engines, message) in [
        ("gomoku", &["greedy"][..], "at least twice"),
        ("gomoku --name early", &TRIO, "--name must come after the --engine"),
        ("gomoku", &["greedy -- --info a=1", "random"], "does not apply to the built-in"),
        ("gomoku", &["x -- --info a", "random"], "--info takes KEY=VALUE"),
        ("gomoku", &["'x", "random"], "missing closing quote"),
        ("gomoku --size 4", &TRIO, "size 4x4 is out of range"),
        ("gomoku --rule pente", &TRIO, "one of freestyle (0), standard (1)"),
        ("gomoku --sprt 0,5", &TRIO, "exactly two engines"),
        ("gomoku --max-moves 4 --opening-stones 8", &TRIO, "leaves no move to play"),
        ("gomoku --tc 40/60", &TRIO, "expected seconds such as 10+0.1"),
        ("gomoku --turn-ms 0.5", &TRIO, "or a time such as 500ms"),
        ("gomoku", &["greedy -- --odds 0", "random"], "--odds takes a number"),
        ("gomoku --depth 2", &["engine -- --odds 2", "random"], "this match has neither"),
        ("gomoku --preset pente", &TRIO, "the leagues are freestyle20, "),
        ("gomoku --shuffle", &TRIO, "--openings <FILE>"),
        ("connect4 --preset renju", &TRIO, "for Gomoku only"),
        ("connect4 --swap2", &TRIO, "for Gomoku only"),
        ("gomoku --opening-rule rif --rule caro", &TRIO, "an opening rule of renju"),
        ("gomoku --opening-rule rif", &["./x", "random"], "with --opening-by engine"),
        ("gomoku", &["greedy -- --opening-by engine", "random"], "needs --opening-rule"),
        ("gomoku --allow-pass", &TRIO, "for renju only"),
    ] {
        let refusal = Folder::new().refusal(options, engines);
        assert!(refusal.contains(message), "{refusal}");
    }
}
