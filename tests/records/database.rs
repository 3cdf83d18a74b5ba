//! Position databases: through `convert`, and through the engine as Yixin-Board drives it.

use super::{assert_has, common, convert};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

const LIBRARY: &str = "(;GM[4]RU[renju];B[hh]C[centre]LB[hg:A](;W[hg];B[if]C[花月])(;W[ig]))";
/// What Yixin-Board sends first, under renju.
const GUI: &str = "info show_detail 3 / info usedatabase 1 / start 15 / info rule 2";

/// The engine's replies, less `OK` and the words that all of them begin with.
fn engine(folder: &Path, script: &str) -> Vec<String> {
    let mut command = common::command(common::GOMOKU);
    let output = common::feed(command.current_dir(folder), script.replace(" / ", "\n").as_bytes());
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().filter(|&line| line != "OK");
    lines
        .map(|line| line.trim_start_matches("MESSAGE ").trim_start_matches("DATABASE ").into())
        .collect()
}

#[track_caller]
fn succeed(folder: &Path, arguments: &str) -> String {
    let (ok, output, errors) = convert(folder, arguments, "");
    assert!(ok, "{errors}");
    output
}

#[test]
fn what_the_gui_stores_is_there_in_the_next_run() {
    let folder = tempdir().unwrap();
    let edits = r#"yxedittextdatabase "a \"b\" / end"7,7 / done / yxeditlabeldatabase 7,8 五个字 / 7,7 / done"#;
    let search = "board / 7,7,1 / 0,0,2 / 7,8,1 / 0,2,2 / 7,9,1 / 7,5,2 / done";
    engine(folder.path(), &format!("{GUI} / {edits} / info max_depth 3 / {search} / end"));

    let lines = engine(folder.path(), &format!("{GUI} / yxquerydatabaseallt / 7,7 / done"));
    assert_eq!(
        lines[..4],
        ["LOAD START flagstone.db", "LOAD DONE", "REFRESH", "7 6 -1 0 0 0 0 五个字"]
    );
    assert_eq!(lines[7..], ["DONE", r#"TEXT "a \"b\""#, "end\""]);
    // The same position, turned and with its moves in another order. 30515 is `w3`.
    let moves = "9,7 / 2,0 / 8,7 / 5,7 / 7,7 / 0,0 / done";
    let lines = engine(folder.path(), &format!("{GUI} / yxquerydatabaseall / {moves}"));
    assert!(lines[3].starts_with("10 7 30515 -29998 "), "{lines:?}");
}

#[test]
fn no_file_is_made_unless_a_database_is_asked_for_and_may_be_written() {
    let folder = tempdir().unwrap();
    let work = "yxquerydatabaseallt / 7,7 / done / info max_node 500 / turn 7,7";
    let lines = engine(folder.path(), &format!("start 15 / {work}"));
    assert!(lines.iter().all(|line| !line.contains("REFRESH")), "{lines:?}");
    let edit = "yxedittvddatabase 1 87 0 0 / 7,7 / done";
    let lines =
        engine(folder.path(), &format!("{GUI} / info database_readonly 1 / {edit} / {work}"));
    assert_has(&lines.join("\n"), &["the database is read-only", "REFRESH"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn the_engine_plays_what_its_database_asks_for() {
    let folder = tempdir().unwrap();
    let label = "yxedittvddatabase 1 33 0 0 / 7,7 / 0,0 / done";
    let lines = engine(folder.path(), &format!("{GUI} / {label} / info max_depth 2 / turn 7,7"));
    assert_eq!(lines[2], "ONE 33 0 0 0 !");
    assert!(
        ["0,0", "0,14", "14,0", "14,14"].contains(&lines.last().unwrap().as_str()),
        "{lines:?}"
    );
}

#[test]
fn the_gui_can_import_split_export_and_delete() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("my lib.sgf"), LIBRARY).unwrap();
    let split = "yxboard / 7,7,1 / 6,8,2 / done / yxdbsplit / part.db";
    let rest = "yxdbtotxt / flagstone.db / yxdeletedatabaseall nonwl / 7,7 / done / yxdbtotxtall / all.csv";
    let script = format!("{GUI} / yxlibtodb / my lib.sgf / yxsavedatabase / {split} / {rest}");
    let lines = engine(folder.path(), &script).join("\n");
    assert_has(
        &lines,
        &["merged: 4", "SAVE DONE", "copied: 2", "is not replaced", "deleted: 3", "written: 1"],
    );
    assert_eq!(succeed(folder.path(), "part.db"), "h8i9\n");
}

#[test]
fn the_gui_of_2018_gets_only_the_lines_that_it_knows() {
    let script = "info show_detail 1 / info usedatabase 1 / start 15 / yxquerydatabaseallt / done";
    assert_eq!(engine(tempdir().unwrap().path(), script), ["REFRESH", "DONE"]);
}

#[test]
fn a_damaged_file_and_a_board_with_no_key_are_reported() {
    let folder = tempdir().unwrap();
    let damaged = b"\x09\0\0\0\x05\0\x02\x0f";
    fs::write(folder.path().join("flagstone.db"), damaged).unwrap();
    let query = "yxquerydatabaseall / 7,7 / done";
    let script = format!("{GUI} / {query} / yxsetdatabase / b.db / start 23 / {query} / {query}");
    let lines = engine(folder.path(), &script).join("\n");
    assert_has(&lines, &["flagstone.db: ", "at byte 4: it is cut short; it is left as it is"]);
    assert_eq!(lines.matches("up to 22x22, but not 23x23").count(), 1);
    assert_eq!(fs::read(folder.path().join("flagstone.db")).unwrap(), damaged);

    for (input, cause) in [
        ("flagstone.db", "cut short"),
        ("h8 --rule caro", "but not caro"),
        ("4453", "no Connect Four"),
    ] {
        let (ok, _, errors) = convert(folder.path(), &format!("{input} --out new.db"), "");
        assert!(
            !ok && errors.contains(cause) && !folder.path().join("new.db").exists(),
            "{errors}"
        );
    }
}

#[test]
fn libraries_and_databases_convert_and_merge() {
    let folder = tempdir().unwrap();
    let (folder, read) = (folder.path(), |name| fs::read(folder.path().join(name)).unwrap());
    fs::write(folder.join("a.sgf"), LIBRARY).unwrap();
    fs::write(folder.join("b.sgf"), include_str!("../samples/database-v1.sgf")).unwrap();
    for name in ["a", "b"] {
        succeed(folder, &format!("{name}.sgf --out {name}.db"));
    }
    succeed(folder, "a.db --out a.lib");
    succeed(folder, "a.lib --out again.db");
    assert_eq!(read("again.db"), read("a.db"));

    succeed(folder, "a.db b.db --out a.db --force");
    let merged = succeed(folder, "a.db --to sgf");
    assert_has(
        &merged,
        &["centre\n\nmine", "LB[hg:A][ig:w5]", ";W[ig]DB[119 -29996 7 3]", "B[if]C[花月]"],
    );
    fs::write(folder.join("c.sgf"), merged).unwrap();
    succeed(folder, "c.sgf --out c.db");
    assert_eq!(read("c.db"), read("a.db"));

    let (ok, _, errors) = convert(folder, "a.db --to sgf --out a.db --force", "");
    assert!(!ok && read("c.db") == read("a.db"), "{errors}");
    let (_, _, errors) = convert(folder, "'h8 pass i9' --out pass.db", "");
    assert_has(&errors, &["left out: 2 positions after a pass"]);
}
