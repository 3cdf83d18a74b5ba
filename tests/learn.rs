//! `flagstone learn`, as a user runs it.
#![cfg(feature = "cli")]

#[path = "common/matches.rs"]
mod matches;

use matches::Folder;
use serde_json::Value;

const LEARN: &str = "learn --games 8 --nodes 60";

fn log(folder: &Folder, run: &str) -> Vec<Value> {
    let text = folder.read(&format!("{run}/generations.jsonl"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

#[test]
fn kills_and_threads_change_no_generation() {
    let folder = Folder::new();
    let run = folder.succeed(&format!("{LEARN} --generations 3 --threads 1 --out whole"));
    let whole = log(&folder, "whole");
    assert_eq!(whole.len(), 4);
    assert!(whole[3]["positions"].as_u64() > Some(0) && whole[3]["cpu_hours"].as_f64() > Some(0.0));
    assert!(
        whole[1..].iter().all(|line| line["kept"] == (line["test"]["score"].as_f64() > Some(0.5)))
    );
    let best = whole.iter().rposition(|line| line["kept"] == true).unwrap();
    assert!(run.table.contains(&format!("network.bin: generation {best}, after")), "{run:?}");
    assert!(
        bytes(&folder, "whole/network.bin")
            == bytes(&folder, &format!("whole/generation-{best}/network.bin"))
    );
    for old in 0..3 {
        assert_eq!(folder.path(&format!("whole/generation-{old}")).exists(), old == best);
        assert!(!folder.path(&format!("whole/generation-{old}/games")).exists());
    }

    // These runs have no end, and each is killed in another stage.
    for (generation, file) in [(0, "games/games.jsonl"), (1, "state.json"), (2, "network.bin")] {
        let file = format!("parts/generation-{generation}/{file}");
        folder.kill_when(&format!("{LEARN} --threads 3 --out parts"), || {
            bytes_in(&folder, &file) > 0 || log(&folder, "parts").len() > generation
        });
    }
    folder.succeed(&format!("{LEARN} --generations 3 --out parts"));
    let timeless = |lines: &[Value]| {
        let mut lines = lines[..4].to_vec();
        for line in &mut lines {
            line["cpu_hours"] = 0.into();
        }
        lines
    };
    assert_eq!(timeless(&log(&folder, "parts")), timeless(&whole));
}

fn bytes_in(folder: &Folder, name: &str) -> u64 {
    folder.path(name).metadata().map_or(0, |file| file.len())
}

#[test]
fn a_fed_game_is_used_once_and_only_when_its_shard_is_finished() {
    let folder = Folder::new();
    for part in 1..=2 {
        folder.succeed(&format!("selfplay --size 9 --games 6 --nodes 60 --labels --shard {part}/2 --out in/run/shard-{part}"));
    }
    let second = folder.read("in/run/shard-2/games.jsonl");
    folder.write("in/run/shard-2/games.jsonl", second.lines().next().unwrap());
    std::fs::create_dir(folder.path("in/damaged")).unwrap();
    folder.write("in/damaged/selfplay.json", "notes");
    folder.succeed("selfplay --size 5 --games 33 --nodes 10 --out in/large");
    let run = folder.succeed(&format!("{LEARN} --generations 1 --feed in --out run"));
    assert_eq!(run.messages.matches("not fed: ").count(), 2, "{run:?}");
    assert!(run.messages.contains("it has 33 games, and a generation takes 32"), "{run:?}");

    folder.write("in/run/shard-2/games.jsonl", second);
    folder.succeed("merge in/run/shard-1 in/run/shard-2 --out in/run/all");
    folder.succeed(&format!("{LEARN} --generations 3 --feed in --out run"));
    let fed = |line: &Value| {
        let games =
            line["fed"].as_array().unwrap().iter().map(|part| part["games"].as_u64().unwrap());
        (games.sum::<u64>(), line["leagues"].get("9x9 freestyle").is_some())
    };
    let fed: Vec<_> = log(&folder, "run").iter().map(fed).collect();
    assert_eq!(fed, [(0, false), (3, true), (3, true), (0, false)]);
}

#[test]
fn learning_stops_on_time_and_keeps_what_is_not_its_own() {
    let folder = Folder::new();
    let refused = |options: &str, cause: &str| {
        let run = folder.run(&format!("{LEARN} {options}"));
        assert!(run.status == Some(1) && run.messages.contains(cause), "{options}: {run:?}");
    };
    let mut network = include_bytes!("samples/network-v2.bin").to_vec();
    folder.write("first", &network);
    folder.succeed(&format!("{LEARN} --time 0s --from first --out run"));
    assert!(bytes(&folder, "run/network.bin") == network && log(&folder, "run").is_empty());

    network[100] ^= 1;
    folder.write("network.bin", &network);
    refused("--from network.bin --out run", "the --from network is not of the run here");
    refused("--out .", "that no run of `learn` wrote");
    assert!(bytes(&folder, "network.bin") == network);
    refused("--feed absent --out run", "absent: ");
    folder.kill_when(&format!("{LEARN} --out run"), || {
        let has_begun = !log(&folder, "run").is_empty();
        if has_begun {
            refused("--out run", "another run is writing it");
        }
        has_begun
    });
    folder.write("run/generations.jsonl", "{\"version\":9}\n");
    refused("--out run", "generations.jsonl, line 1: this is format version 9");
}

#[test]
fn a_run_of_the_first_version_goes_on() {
    let folder = Folder::new();
    for generation in ["run/generation-0", "run/generation-2"] {
        std::fs::create_dir_all(folder.path(generation)).unwrap();
        folder
            .write(&format!("{generation}/network.bin"), include_bytes!("samples/network-v2.bin"));
    }
    let saved_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    folder.write(
        "run/generations.jsonl",
        saved_on_windows(include_str!("samples/learn-v1/generations.jsonl")),
    );
    folder.write(
        "run/generation-2/state.json",
        saved_on_windows(include_str!("samples/learn-v1/state.json")),
    );
    folder.succeed("learn --generations 2 --out run");
    let lines = log(&folder, "run");
    assert!(
        lines.len() == 3
            && lines[2]["recipe"]["games"] == 8
            && lines[2]["positions"].as_u64() > Some(0)
    );
}
