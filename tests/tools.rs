//! `flagstone solve`, `book` and `bench`, as a user runs them.
#![cfg(feature = "cli")]

mod common;

use std::path::PathBuf;

/// The exit status, standard output and standard error.
fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
    let output = common::feed(command.args(arguments), input.as_ref());
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn scratch(name: &str) -> String {
    let path =
        PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{}-{name}", std::process::id()));
    path.to_str().unwrap().into()
}

#[test]
fn arguments_files_and_input_are_solved_in_order() {
    let file = scratch("positions.txt");
    std::fs::write(&file, "# a comment\n\n1 2 1 2 1 2").unwrap();
    let result = run(&["solve", "4455", &file, "-"], "2,7,3,7,4\n");
    std::fs::remove_file(file).unwrap();
    assert_eq!(result, (0, "4455 18\n121212 18\n27374 -18\n".into(), String::new()));
}

#[test]
fn all_shows_each_column() {
    let (_, out, _) = run(&["solve", "--all", "--size", "4x4", "start", "1111"], "");
    assert_eq!(out, "start 0 0 0 0 0\n1111 0 x 0 0 0\n");
    assert_eq!(run(&["solve", "--size", "12x4", "10,10,11,11,9,9"], "").1, "10,10,11,11,9,9 21\n");
}

#[test]
fn bad_lines_are_named_and_the_rest_solved() {
    let long = "4".repeat(5000);
    let (status, out, err) =
        run(&["solve"], format!("4444444\n408\n12121212\n4 4 5 5\n44x\n1212121\n{long}\n27374"));
    assert_eq!((status, out.as_str()), (1, "4455 18\n27374 -18\n"));
    let expected = "\
standard input, line 1: move 7 (column 4): column full
standard input, line 2: move 2 (column 0): no such column: columns are 1 to 7
standard input, line 3: move 8 (column 2): game already won
standard input, line 5: move 3: expected a column number, found \"x\"
standard input, line 6: move 7 (column 1): game already won by this move
standard input, line 7: the line is longer than 4096 bytes
";
    assert_eq!(err, expected);
    let (status, out, err) = run(&["solve", "no-such-file", "4455"], "");
    assert!(
        status == 1 && out == "4455 18\n" && err.starts_with("no-such-file is neither "),
        "{err}"
    );
}

#[test]
fn check_reports_differences() {
    assert_eq!(run(&["solve", "--check"], "4455 18\n27374\t-18\n").0, 0);
    assert_eq!(run(&["solve", "--check"], "").0, 1);
    let (status, _, err) = run(&["solve", "--check"], "4455 17\n4455\n");
    assert_eq!(status, 1);
    assert!(
        err.contains("line 1: the score is 18, not 17")
            && err.contains("line 2: expected the moves"),
        "{err}"
    );
}

#[test]
fn files_from_windows_read_the_same() {
    let text = "\u{feff}4455\r\n27374\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, b"4455\r27374"] {
        assert_eq!(run(&["solve"], bytes), (0, "4455 18\n27374 -18\n".into(), String::new()));
    }
}

#[test]
fn a_killed_book_build_resumes_to_the_same_scores() {
    let file = scratch("part.book");
    let arguments = [
        "book",
        &file,
        "--from",
        "1234567123456713",
        "--stones",
        "19",
        "--hash-mb",
        "4",
        "--threads",
        "2",
    ];
    // The best move of an entry may be any of several, so those three bits are left out.
    let entries = |bytes: &[u8]| -> Vec<u64> {
        bytes[12..]
            .as_chunks()
            .0
            .iter()
            .map(|&entry| u64::from_le_bytes(entry) & !(7 << 6))
            .collect()
    };
    assert_eq!(run(&arguments, "").0, 0);
    let whole = std::fs::read(&file).unwrap();
    assert!(entries(&whole).len() > 50 && entries(&whole).is_sorted());

    // A kill leaves entries in no order, and perhaps part of one.
    let mut killed = whole[..12 + 8 * 20 + 3].to_vec();
    killed[12..12 + 8 * 20].rotate_left(8 * 7);
    std::fs::write(&file, &killed).unwrap();
    assert_eq!(run(&["book", &file, "--sort"], "").1, format!("{file}: 20 entries\n"));
    assert_eq!(std::fs::read(&file).unwrap(), whole[..12 + 8 * 20]);
    std::fs::write(&file, &killed).unwrap();
    assert_eq!(run(&arguments, "").0, 0);
    assert_eq!(entries(&std::fs::read(&file).unwrap()), entries(&whole));
    std::fs::remove_file(file).unwrap();
}

#[test]
fn another_file_is_never_taken_for_a_book() {
    let file = scratch("notes.txt");
    assert_eq!(run(&["book", &file, "--sort"], "").0, 1);
    for (contents, cause) in
        [("my notes", "not a Flagstone book"), ("FLAGBOOK\x02\0\0\0", "version 2")]
    {
        std::fs::write(&file, contents).unwrap();
        let (status, _, err) = run(&["book", &file], "");
        assert!(status == 1 && err.contains(cause), "{err}");
        assert_eq!(std::fs::read_to_string(&file).unwrap(), contents);
    }
    std::fs::remove_file(file).unwrap();
}

#[test]
fn bench_gives_the_same_node_count_on_every_machine() {
    // A change to the search changes this number, and the commit's own bench count with it.
    assert!(run(&["bench", "--depth", "6"], "").1.contains("\nnodes 23649\n"));
}
