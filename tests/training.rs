//! `flagstone train` and `flagstone tune`, as a user runs them.
#![cfg(feature = "cli")]

#[path = "common/matches.rs"]
mod matches;

use matches::{Folder, wait_until};
use std::process::Stdio;

const TRAIN: &str = "train games --epochs 12 --learning-rate 0.01";
const TUNE: &str = "tune --size 11 --nodes 60 --pairs 96";

fn with_games() -> Folder {
    let folder = Folder::new();
    folder.succeed("selfplay --size 9 --games 32 --nodes 100 --out games");
    folder
}

/// Starts a command, and kills it once it has written `file`.
fn kill_after(folder: &Folder, command: &str, file: &str) {
    let mut program = folder.program();
    let program = program.args(command.split(' ')).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = program.spawn().unwrap();
    wait_until(file, || folder.path(file).exists() || child.try_wait().unwrap().is_some());
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn training_lowers_the_loss_and_resumes_to_the_same_network() {
    let folder = with_games();
    let messages = folder.succeed(&format!("{TRAIN} --out whole")).messages;
    let words =
        messages.split("; on held-out games").filter_map(|part| part.rsplit_once("policy "));
    let losses: Vec<f32> = words.map(|(_, rest)| rest[..5].parse().unwrap()).collect();
    assert!(losses[11] < losses[0] - 0.5, "{messages}");

    kill_after(&folder, &format!("{TRAIN} --out parts"), "parts.part");
    folder.succeed(&format!("{TRAIN} --out parts"));
    let [whole, parts] = ["whole", "parts"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert!(whole.starts_with(b"FLAGNET\x02") && whole == parts);
    assert!(!folder.path("parts.part").exists());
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
    folder.play("gomoku --games 1 --opening-stones 0", &["random", "greedy"]);
    refused("train out --out other", "from a match, not from self-play");
    let games = folder.read("games/games.jsonl");
    folder.write("games/games.jsonl", games.replacen("\"move\":\"", "\"move\":\"z9", 1));
    refused("train games --out other", "games.jsonl, line 1: ");
    folder.write("games/games.jsonl", "");
    refused("train games --out other", "no finished games");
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
fn tuning_of_the_first_version_is_read() {
    let folder = Folder::new();
    folder.write("state", include_str!("samples/tuning-v1.json"));
    let run = folder.succeed("tune --size 7 --nodes 60 --pairs 96 --out state");
    assert!(run.table.contains("aspiration = 77 (from"));
}
