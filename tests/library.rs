//! What the crate offers to other programs: its functions, and its choice of a network.

mod common;

use common::{GOMOKU, command, feed};
use flagstone::game::Game;
use flagstone::search::{Limits, Score};
use flagstone::{connect4, gomoku};
use std::path::{Path, PathBuf};
use std::process::Output;

const BUILT_IN: &[u8] = include_bytes!("../src/gomoku/nnue/network.bin");

fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

#[test]
fn a_gomoku_position_reads_back_from_its_text() {
    for text in
        ["15x15 freestyle", "20x9 renju h8i9", "15x15 caro black:h8i8 white:a1 white-first j8"]
    {
        assert_eq!(text.parse::<gomoku::Position>().unwrap().to_string(), text);
    }
    let error = |text: &str| text.parse::<gomoku::Position>().unwrap_err().to_string();
    assert_eq!(error("h8 h8"), "h8 is occupied");
    assert!(error("30 h8").contains("out of range") && error("chess").contains("chess"));
    assert!("chess".parse::<gomoku::Rule>().unwrap_err().to_string().contains("renju (4)"));
}

#[test]
fn connect_four_lines_come_best_first() {
    let position: connect4::Position = "4455".parse().unwrap();
    let lines = connect4::Engine::with_seed(0).best_lines(&position, &Limits::nodes(70_000), 9);
    assert_eq!(lines.len(), position.legal_moves().len());
    let mut winners = [0, 1].map(|index| (lines[index].best_move.to_string(), lines[index].score));
    winners.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(winners, [("3".into(), Score::Win(3)), ("6".into(), Score::Win(3))]);
    assert!(lines.is_sorted_by_key(|line| -connect4::win_chance(line.score)));
}

#[cfg(feature = "records")]
#[test]
fn a_saved_game_loads_in_every_format() {
    use flagstone::record::{AnyRecord, Assumptions, Record, load, save};
    let position: gomoku::Position = "h8 i9 j8".parse().unwrap();
    for name in ["game.txt", "game.psq", "game.sgf", "game.jsonl"] {
        let path = file(name, b"");
        save(&path, &Record::new(position.clone()).into()).unwrap();
        let games = load(&path, Assumptions::default()).unwrap();
        assert!(
            matches!(&games[0].record, AnyRecord::Gomoku(game) if *game.position() == position)
        );
    }
}

#[cfg(all(unix, feature = "cli"))]
#[test]
fn play_and_match_take_a_program_with_or_without_cmd() {
    let program = common::CONNECT4.replace(' ', "\\ ");
    let (home, prefixed) = (tempfile::tempdir().unwrap(), format!("cmd:{program}"));
    for (words, option, result) in [
        ("play connect4 --size 4x4 --turn-time 10s --first random", "--second", "Result: "),
        ("match connect4 --games 1 --nodes 100 --engine random", "--engine", "1 of 1 games"),
    ] {
        for player in [&program, &prefixed] {
            let mut front_end = command(env!("CARGO_BIN_EXE_flagstone"));
            front_end.env("FLAGSTONE_HOME", home.path()).args(words.split(' '));
            let text =
                String::from_utf8(feed(front_end.args([option, player]), b"").stdout).unwrap();
            assert!(text.contains(result) && text.contains("connect4-flagstone"), "{text}");
        }
    }
}

/// Each way of searching one position with the network in a file.
fn searches(network: &Path) -> Vec<Output> {
    let script = b"INFO seed 1\nINFO max_node 3000\nSTART 15\nBOARD\n7,7,1\n8,8,2\nDONE\n";
    let joined = format!("--network={}", network.display());
    #[cfg_attr(not(feature = "cli"), allow(unused_mut))]
    let mut outputs = vec![
        feed(command(GOMOKU).args(["--other", "--network"]).arg(network), script),
        feed(command(GOMOKU).args([&joined, "other"]), script),
    ];
    #[cfg(feature = "cli")]
    for words in [["analyze", "h8i9"], ["review", "-"]] {
        let mut front_end = command(env!("CARGO_BIN_EXE_flagstone"));
        outputs
            .push(feed(front_end.args(words).args(["--nodes=3000", "--json", &joined]), b"h8i9"));
    }
    outputs
}

#[test]
fn the_network_in_a_file_decides_the_search() {
    let found = |name, bytes: &[u8]| {
        searches(&file(name, bytes)).into_iter().map(|output| {
            assert!(output.status.success(), "{output:?}");
            let text = String::from_utf8(output.stdout).unwrap();
            let text: String = text.lines().filter(|line| !common::is_progress(line)).collect();
            text.split(" time ").next().unwrap().to_owned()
        })
    };
    let mut changed = BUILT_IN.to_vec();
    changed[1000..].fill(0);
    for ((first, second), changed) in
        found("a.bin", BUILT_IN).zip(found("b.bin", BUILT_IN)).zip(found("c.bin", &changed))
    {
        assert_eq!(first, second);
        assert_ne!(first, changed);
    }
}

#[test]
fn a_bad_network_is_named_and_nothing_is_played() {
    let cases = [
        (PathBuf::from("missing.bin"), "os error"),
        (file("text.bin", b"weights"), "not a Flagstone network"),
        (file("short.bin", &BUILT_IN[..1000]), "1000 bytes"),
    ];
    for (path, cause) in cases {
        for output in searches(&path) {
            let error = String::from_utf8(output.stderr).unwrap();
            assert!(error.contains(path.to_str().unwrap()) && error.contains(cause), "{error}");
            assert!(!output.status.success() && output.stdout.is_empty());
        }
    }
    assert!(!feed(command(GOMOKU).arg("--network"), b"").status.success());
}
