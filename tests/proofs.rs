//! `flagstone prove` and `flagstone verify`, as a user or a script meets them.
#![cfg(feature = "cli")]

mod common;

use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

/// Black has a double three at h8, which renju forbids.
const DOUBLE_THREE: &str = "--black f8g8h6h7 --white a1a15o1o15";
const OPEN_THREE: &str = "h8a1i8a15j8";
/// A position in which the checkpoint of `tests/samples` has found no VCT.
const QUIET: &str = "h8h9i9i8 --rule renju --vct";
const PROOF: &str = include_str!("samples/proof-v1.sgf");

/// What the command prints if it succeeds, or else its errors.
fn run(folder: &TempDir, arguments: &str) -> Result<String, String> {
    let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
    let output = common::feed(command.current_dir(folder).args(arguments.split(' ')), b"");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn prove(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_str(&run(folder, &format!("prove {arguments} --json")).unwrap()).unwrap()
}

fn verify(text: &str) -> Result<String, String> {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("proof.sgf"), text).unwrap();
    run(&folder, "verify proof.sgf")
}

#[test]
fn the_answer_is_a_win_or_none_or_unknown() {
    let folder = TempDir::new().unwrap();
    let win = prove(&folder, &format!("{DOUBLE_THREE} --vct --shortest --all"));
    assert_eq!(
        [&win["result"], &win["moves"], &win["shortest"]],
        [&json!("win"), &json!(3), &json!(true)]
    );
    assert_eq!((&win["line"][0], &win["winning_moves"]), (&json!("h8"), &json!(["h8"])));
    assert_eq!(prove(&folder, &format!("{DOUBLE_THREE} --vcf"))["result"], "none");
    let unknown = prove(&folder, "gomoku --nodes 500");
    assert_eq!((&unknown["result"], &unknown["nodes"]), (&json!("unknown"), &json!(500)));
}

#[test]
fn the_defences_to_an_open_three_are_its_ends() {
    let answer = prove(&TempDir::new().unwrap(), &format!("{OPEN_THREE} --vcf --defend"));
    assert_eq!((&answer["attacker"], &answer["defences"]), (&json!("black"), &json!(["g8", "k8"])));
}

#[test]
fn a_file_gives_a_line_for_each_position_and_a_proof_for_each_win() {
    let folder = TempDir::new().unwrap();
    let games = format!("{OPEN_THREE}o1\nh8i9\n{OPEN_THREE}o15\n");
    fs::write(folder.path().join("games.txt"), games).unwrap();
    let out = run(&folder, "prove games.txt --vcf --out proofs.sgf").unwrap();
    let wins: Vec<_> = out.lines().map(|line| line.contains("black has a VCF in 2")).collect();
    assert_eq!(wins, [true, false, true], "{out}");
    assert_eq!(run(&folder, "verify proofs.sgf").unwrap().matches("proven, black wins").count(), 2);
}

#[test]
fn a_proof_is_plain_sgf_and_replaces_a_file_only_on_request() {
    let (folder, command) = (TempDir::new().unwrap(), format!("prove {DOUBLE_THREE} --out p.sgf"));
    let text = || fs::read_to_string(folder.path().join("p.sgf")).unwrap();
    fs::write(folder.path().join("p.sgf"), "mine").unwrap();
    assert!(run(&folder, &command).unwrap_err().contains("--force"));
    assert_eq!(text(), "mine");
    run(&folder, &format!("{command} --force")).unwrap();
    assert_eq!(sgf_parse::parse(&text()).unwrap().len(), 1);
    assert!(run(&folder, "verify p.sgf").is_ok());
}

#[test]
fn the_stored_proof_is_accepted_until_it_is_damaged() {
    assert!(verify(PROOF).unwrap().contains("proven, black wins"));
    for (old, new, cause) in [
        ("AW[", "AW[ai][aj][ak][", "is not answered"),
        ("B[hh]", "B[cc]", "is not answered"),
        ("W[]", "W[cc]", "is not answered"),
        ("W[]", "B[]", "out of turn"),
        ("W[]", "W[]AB[cc]", "set up inside the proof"),
        ("RU[freestyle]", "RU[renju]", "after h8, the game is over"),
        ("PROOF[1]", "PROOF[2]", "version 2"),
    ] {
        let error = verify(&PROOF.replace(old, new)).unwrap_err();
        assert!(error.contains(cause), "{new}: {error}");
    }
}

#[test]
fn a_transposition_counts_only_if_its_position_is_proven() {
    let start = "(;GM[4]SZ[15]AB[fh][gh][hh][bb][cb][db]AW[ab][ao][oo]PL[B]";
    let (four, win) = ("B[eb];W[fb]", "B[ih];W[eh];B[jh]");
    assert!(verify(&format!("{start}(;{four};{win})(;{four}))")).is_ok());
    let error = verify(&format!("{start}(;{four})(;{four}))")).unwrap_err();
    assert!(error.contains("after e14, the defence f14 is not answered"), "{error}");
}

#[test]
fn a_run_goes_on_from_its_checkpoint() {
    let folder = TempDir::new().unwrap();
    let nodes = |more: &str| prove(&folder, &format!("{QUIET}{more}"))["nodes"].as_u64().unwrap();
    let whole = nodes("");
    nodes(&format!(" --checkpoint run.json --nodes {}", whole / 2));
    assert!(nodes(" --checkpoint run.json") < whole * 3 / 4);
    fs::write(folder.path().join("old.json"), include_str!("samples/prove-v1.json")).unwrap();
    assert_eq!(nodes(" --checkpoint old.json"), 1);
    assert!(run(&folder, "prove h8 --checkpoint old.json").unwrap_err().contains("position was"));
    let damaged = include_str!("samples/prove-v1.json").replace("[[1", "[[2");
    fs::write(folder.path().join("old.json"), damaged).unwrap();
    let refusal = run(&folder, "prove h8h9i9i8 --rule renju --checkpoint old.json").unwrap_err();
    assert!(refusal.contains("checksum"), "{refusal}");
}

#[test]
fn bad_input_is_named() {
    let folder = TempDir::new().unwrap();
    for (arguments, cause) in [
        ("prove --black h8 --white h8", "h8 is occupied"),
        ("prove --black h8,zz", "--black: expected a point"),
        ("prove --black h8i8j8k8l8", "the game is over"),
        ("prove h8i9 --move 3", "there is no move 3"),
        ("prove 4453", "Connect Four"),
        ("prove h8 --out proof.psq", ".sgf"),
        ("verify missing.sgf", "missing.sgf"),
        ("verify h8i9", "is not answered"),
    ] {
        let error = run(&folder, arguments).unwrap_err();
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}
