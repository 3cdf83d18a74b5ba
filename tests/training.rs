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

/// In the order printed: each epoch has one for its training and one for the held-out games.
fn policy_losses(messages: &str) -> Vec<f32> {
    messages.split("policy ").skip(1).map(|rest| rest[..5].parse().unwrap()).collect()
}

#[test]
fn training_lowers_the_loss_and_resumes_to_the_same_network() {
    let folder = with_games();
    let messages = folder.succeed(&format!("{TRAIN} --out whole")).messages;
    let losses = policy_losses(&messages);
    assert!(losses[22] < losses[0] - 0.5, "{messages}");

    kill_after(&folder, &format!("{TRAIN} --out parts"), "parts.part");
    folder.succeed(&format!("{TRAIN} --out parts"));
    let [whole, parts] = ["whole", "parts"].map(|name| std::fs::read(folder.path(name)).unwrap());
    assert!(whole.starts_with(b"FLAGNET\x02") && whole == parts);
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
