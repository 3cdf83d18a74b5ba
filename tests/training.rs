//! `flagstone train` and `flagstone tune`, as a user runs them.
#![cfg(feature = "cli")]

#[path = "common/matches.rs"]
mod matches;

use matches::Folder;

const TRAIN: &str = "train games --epochs 12 --learning-rate 0.01";
const TUNE: &str = "tune --size 11 --nodes 60 --pairs 96";

fn with_games() -> Folder {
    let folder = Folder::new();
    folder.succeed("selfplay --size 9 --games 32 --nodes 100 --out games");
    folder
}

/// Starts a command, and kills it once it has written `file`.
fn kill_after(folder: &Folder, command: &str, file: &str) {
    folder.kill_when(command, || folder.path(file).exists());
}

/// In the order printed: each epoch has one for its training and one for the held-out games.
fn policy_losses(messages: &str) -> Vec<f32> {
    messages.split("policy ").skip(1).map(|rest| rest[..5].parse().unwrap()).collect()
}

#[test]
fn training_lowers_the_loss_and_resumes_to_the_same_network() {
    let folder = with_games();
    let messages = folder.succeed(&format!("{TRAIN} --threads 1 --out whole")).messages;
    let losses = policy_losses(&messages);
    assert!(losses[22] < losses[0] - 0.5, "{messages}");

    kill_after(&folder, &format!("{TRAIN} --out parts"), "parts.part");
    folder.succeed(&format!("{TRAIN} --threads 3 --out parts"));
    let [whole, parts] = ["whole", "parts"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert!(whole.starts_with(b"FLAGNET\x09") && whole == parts);
    assert!(!folder.path("parts.part").exists());
}

#[test]
fn training_goes_on_from_a_network_and_resumes_only_from_the_same_one() {
    let folder = with_games();
    let first = policy_losses(&folder.succeed(&format!("{TRAIN} --out first")).messages);
    let run = folder.succeed("train games --epochs 1 --from first --out second");
    let [held_out_before, in_training, _] = policy_losses(&run.messages)[..] else {
        panic!("{run:?}")
    };
    assert!((held_out_before - first[23]).abs() < 0.05, "{first:?} {run:?}");
    assert!(in_training < first[0] - 0.5, "{first:?} {run:?}");

    kill_after(&folder, "train games --epochs 9999 --from first --out third", "third.part");
    for other in ["--from second ", ""] {
        let run = folder.run(&format!("train games --epochs 9999 {other}--out third"));
        assert!(run.messages.contains("third.part: it is from other games"), "{run:?}");
    }
}

#[test]
fn each_table_of_a_split_network_learns_only_from_its_own_rules_and_resumes() {
    let folder = with_games();
    folder.succeed("selfplay --size 9 --rule caro --games 16 --nodes 100 --out caro");
    folder.write("one", include_bytes!("samples/network-v2.bin"));
    let train = |games: &str, options: &str| format!("train {games} --epochs 3 {options}");
    let tables = |games: &str, options: &str, out: &str| {
        folder.succeed(&train(games, &format!("{options} --out {out}")));
        let bytes = std::fs::read(folder.path(out)).unwrap();
        let rows = bytes.strip_prefix(b"FLAGNET\x0a\x20\x00").unwrap();
        rows.chunks(rows.len() / 3).map(<[u8]>::to_vec).collect::<Vec<_>>()
    };
    let same = |a: &[Vec<u8>], b: &[Vec<u8>]| [0, 1, 2].map(|table| a[table] == b[table]);
    let first = tables("games", "--from one --split", "first");
    assert!(first[0] != first[1] && first[1] == first[2]);
    let second = tables("caro", "--from first", "second");
    assert_eq!(same(&first, &second), [true, true, false]);

    let both = "--from one --split";
    kill_after(&folder, &train("games caro", &format!("{both} --out both")), "both.caro.part");
    assert_eq!(same(&tables("games caro", both, "both"), &second), [true; 3]);
    assert!(
        ["freestyle", "caro"].iter().all(|it| !folder.path(&format!("both.{it}.part")).exists())
    );
}

#[test]
fn training_names_what_it_cannot_use() {
    let folder = with_games();
    let refused = |command: &str, cause: &str| {
        let run = folder.run(command);
        assert!(run.status == Some(1) && run.messages.contains(cause), "{command}: {run:?}");
    };
    folder.write("net.part", "notes");
    refused("train games --out net", "net.part: it is from other games");
    assert_eq!(folder.read("net.part"), "notes");
    refused("train games --from net.part --out other", "net.part: it is not a Flagstone network");
    refused("train games --from absent --out other", "absent: ");
    folder.play("gomoku --games 1 --opening-stones 0", &["random", "greedy"]);
    refused("train out --out other", "from a match, not from self-play");
    let games = folder.read("games/games.jsonl");
    folder.write("games/games.jsonl", games.replacen("\"move\":\"", "\"move\":\"z9", 1));
    refused("train games --out other", "games.jsonl, line 1: ");
    folder.write("games/games.jsonl", "");
    refused("train games --out other", "no games to learn from");
}

#[test]
fn training_loses_no_file_and_no_work() {
    let folder = with_games();
    let refused = |command: &str, cause: &str| {
        let run = folder.run(command);
        assert!(run.status == Some(1) && run.messages.contains(cause), "{command}: {run:?}");
        assert!(!run.messages.contains("epoch 1"), "{command}: {run:?}");
    };
    let games = folder.read("games/games.jsonl");
    refused("train games --out games/games.jsonl", "add --force");
    assert_eq!(folder.read("games/games.jsonl"), games);
    refused("train games --out absent/net", "cannot write there");
    refused(&format!("{TUNE} --out absent/state"), "cannot write there");
    folder.write("net", "notes");
    folder.succeed("train games --epochs 1 --out net --force");
    folder.succeed("train games --epochs 1 --from net --out ./net");

    let endless = "train games --epochs 9999 --out long";
    folder.kill_when(endless, || {
        let has_begun = folder.path("long.part").exists();
        if has_begun {
            refused(endless, "another run is writing it");
            refused(&format!("{TUNE} --out long"), "another run is writing it");
        }
        has_begun
    });
    let mut bytes = std::fs::read(folder.path("long.part")).unwrap();
    bytes[5000] ^= 1;
    folder.write("long.part", bytes);
    refused(endless, "long.part: it is damaged");
    assert!(!folder.path("long").exists());
}

#[test]
fn a_game_counts_once_and_too_few_are_not_tested_on() {
    let folder = Folder::new();
    for part in 1..=2 {
        folder.succeed(&format!(
            "selfplay --size 9 --games 6 --nodes 100 --shard {part}/2 --out s{part}"
        ));
    }
    folder.succeed("merge s1 s2 --out all");
    let run = folder.succeed("train s1 all s2 --epochs 1 --out net");
    assert!(run.table.contains("from 6 games"), "{run:?}");
    assert!(run.messages.contains("too few games to hold any out"), "{run:?}");
}

#[test]
fn a_wider_network_begins_where_the_narrow_one_was_and_plays() {
    let folder = with_games();
    folder.write("narrow", include_bytes!("samples/network-v2.bin"));
    let [narrow, wide] = [32, 64].map(|width| {
        let options = format!("--epochs 1 --learning-rate 0.0005 --width {width} --out w{width}");
        policy_losses(&folder.succeed(&format!("train games --from narrow {options}")).messages)[0]
    });
    assert!((narrow - wide).abs() < 0.1, "{narrow} {wide}");
    assert!(std::fs::read(folder.path("w64")).unwrap().starts_with(b"FLAGNET\x09\x40\x00"));
    folder.succeed("selfplay --size 9 --games 32 --nodes 100 --network w64 --out wide");
    assert_ne!(folder.read("wide/games.jsonl"), folder.read("games/games.jsonl"));
}

#[test]
fn games_of_the_first_version_train() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("old")).unwrap();
    folder.write("old/selfplay.json", include_str!("samples/selfplay-v1/selfplay.json"));
    folder.write("old/games.jsonl", include_str!("samples/selfplay-v1/games.jsonl"));
    let run = folder.succeed("train old --epochs 1 --out net");
    assert!(run.table.contains("trained on") && !run.table.contains("on 0 positions"), "{run:?}");
}

#[test]
fn tuning_moves_the_parameters_alike_on_any_threads_and_after_a_kill() {
    let folder = Folder::new();
    let whole = folder.succeed(&format!("{TUNE} --threads 1 --out whole")).table;
    // So few games may move no value by a whole unit, but the file keeps thousandths.
    let state: serde_json::Value = serde_json::from_str(&folder.read("whole")).unwrap();
    let values = state["thousandths"].as_object().unwrap();
    assert!(values.values().any(|value| value.as_i64().unwrap() % 1000 != 0), "{state}");
    assert_eq!(whole.matches(" (from ").count(), values.len(), "{whole}");
    kill_after(&folder, &format!("{TUNE} --out parts"), "parts");
    assert_eq!(folder.succeed(&format!("{TUNE} --threads 3 --out parts")).table, whole);
    assert_eq!(folder.read("parts"), folder.read("whole"));
    let refusal = folder.run(&format!("{TUNE} --seed 2 --out parts")).messages;
    assert!(refusal.contains("seed was 1, and now is 2"), "{refusal}");
}

#[test]
fn tuning_steps_follow_the_rate_and_a_run_keeps_its_rate_and_lead() {
    let folder = Folder::new();
    // The pairs of one round are all played with the defaults, so the rate changes no game.
    let tune = "tune --size 11 --nodes 60 --pairs 16 --winning-lead 300";
    let values = |rate: &str| -> Vec<i64> {
        folder.succeed(&format!("{tune} --learning-rate {rate} --out {rate}"));
        let state: serde_json::Value = serde_json::from_str(&folder.read(rate)).unwrap();
        state["thousandths"].as_object().unwrap().values().map(|v| v.as_i64().unwrap()).collect()
    };
    let [low, middle, high] = ["0.001", "0.002", "0.004"].map(values);
    let distance = |a: &[i64], b: &[i64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<i64>();
    let ratio = distance(&middle, &high) as f64 / distance(&low, &middle) as f64;
    assert!((1.8..2.2).contains(&ratio), "{ratio}");
    let refusal = folder.run(&format!("{tune} --out 0.001")).messages;
    assert!(refusal.contains("learning-rate was 0.001, and now is not set"), "{refusal}");
    let other_lead = format!("{tune}0 --learning-rate 0.001 --out 0.001");
    let refusal = folder.run(&other_lead).messages;
    assert!(refusal.contains("winning-lead was 300, and now is 3000"), "{refusal}");
}

#[test]
fn tuning_of_the_first_version_is_read() {
    let folder = Folder::new();
    folder.write("state", include_str!("samples/tuning-v1.json"));
    let run = folder.succeed("tune --size 7 --nodes 60 --pairs 96 --out state");
    assert!(run.table.contains("aspiration = 77 (from"));
    assert!(run.table.contains("policy_margin_base = 61 (from"));
}
