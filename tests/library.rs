//! What the crate offers to other programs: its functions, and its choice of a network.

mod common;

use common::{GOMOKU, command, feed};
use std::path::{Path, PathBuf};
use std::process::Output;

const BUILT_IN: &[u8] = include_bytes!("../src/gomoku/nnue/network.bin");

fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

/// Each way of searching one position with the network in a file.
fn searches(network: &Path) -> Vec<Output> {
    let script = b"INFO seed 1\nINFO max_node 3000\nSTART 15\nBOARD\n7,7,1\n8,8,2\nDONE\n";
    let joined = format!("--network={}", network.display());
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
            text.split(" time ").next().unwrap().to_owned()
        })
    };
    let mut changed = BUILT_IN.to_vec();
    changed[BUILT_IN.len() / 2..].fill(0);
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
