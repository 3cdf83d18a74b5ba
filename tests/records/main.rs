//! Game files, through the library and through `flagstone convert`.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod database;
mod formats;
mod keeping;
mod random;
mod trees;
mod typed;

use flagstone::game::{Game, Outcome};
use flagstone::gomoku::{BLACK, Position, Rule, WHITE};
use flagstone::record::{AnyRecord, Assumptions, Loaded, Reason, Record, load, save};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

const JSONL: &str = include_str!("../samples/games-v1.jsonl");
const PSQ: &str = include_str!("../samples/game-v1.psq");

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<Loaded>, String> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    load(&folder.path().join(name), Assumptions::default()).map_err(|error| error.to_string())
}

fn gomoku(name: &str, bytes: impl AsRef<[u8]>) -> Record<Position> {
    match read(name, bytes).unwrap().remove(0).record {
        AnyRecord::Gomoku(record) => record,
        AnyRecord::Connect4(_) => panic!("not Gomoku"),
    }
}

fn moves(record: &Record<Position>) -> String {
    record.moves().map(|(_, point, _)| point.to_string()).collect()
}

fn written(name: &str, record: &AnyRecord) -> String {
    let folder = tempdir().unwrap();
    save(&folder.path().join(name), record).unwrap();
    fs::read_to_string(folder.path().join(name)).unwrap()
}

fn convert(folder: &Path, arguments: &str, input: &str) -> (bool, String, String) {
    run(folder, &format!("convert {arguments}"), input)
}

/// What `convert` prints for some input, which it must accept.
#[track_caller]
fn converted(options: &str, input: &str) -> String {
    let (ok, output, errors) = convert(Path::new("."), format!("- {options}").trim(), input);
    assert!(ok, "{errors}");
    output
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// Runs `flagstone` in a folder: whether it succeeded, its output, and its messages. Arguments are
/// quoted as in a shell.
fn run(folder: &Path, arguments: &str, input: &str) -> (bool, String, String) {
    let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
    command.current_dir(folder).env("FLAGSTONE_HOME", folder);
    command.args(shell_words::split(arguments).unwrap());
    let output = common::feed(&mut command, input.as_bytes());
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.success(), text(output.stdout), text(output.stderr))
}

#[test]
fn version_1_is_read_and_written_unchanged() {
    let games = read("games.jsonl", JSONL).unwrap();
    let lines: String = games.iter().map(|game| written("game.jsonl", &game.record)).collect();
    assert_eq!(lines, JSONL);
    assert_eq!(written("game.psq", &games[0].record), PSQ);
    assert_eq!(written("again.psq", &gomoku("game.psq", PSQ).into()), PSQ);
}

#[test]
fn sgf_keeps_everything_and_another_reader_agrees() {
    let games = read("games.jsonl", JSONL).unwrap();
    for game in [&games[0], &games[2]] {
        assert_eq!(AnyRecord::from(gomoku("a.sgf", written("a.sgf", &game.record))), game.record);
    }
    let trees = sgf_parse::parse(&written("a.sgf", &games[0].record)).unwrap();
    let [sgf_parse::GameTree::Unknown(root)] = &trees[..] else { panic!("{trees:?}") };
    root.validate().unwrap();
    let property = |node: usize, name| {
        root.main_variation().nth(node).unwrap().get_property(name).unwrap().to_string()
    };
    let found = [property(0, "PW"), property(0, "RE"), property(3, "B"), property(3, "C")];
    assert_eq!(found, [r"PW[白\]\\]", "RE[W+T]", "B[jh]", "C[120ms, score -35]"]);
}

#[test]
fn files_as_people_have_them_give_the_same_game() {
    let psq = "Piskvorky 15x15, 11:11, 0\n8,8,10\n9,9,20\nNAME\nb\n0\n";
    let rec = "NAME\nb\n7,7,10\n8,8,20\n";
    let sgf = "(;GM[4]SZ[15]PB[NAME]PW[b]\n;B[hh]C[10ms]\n;W[ig]C[20ms])\n";
    for (name, template) in [("a.PSQ", psq), ("a.Rec", rec), ("a.SGF", sgf), ("no-extension", psq)]
    {
        for (player, legacy) in [
            ("José Müller", encoding_rs::WINDOWS_1252),
            ("Conceição", encoding_rs::WINDOWS_1252),
            ("Irène", encoding_rs::WINDOWS_1252),
            ("李四", encoding_rs::GBK),
            ("弈心", encoding_rs::GBK),
            // Its last byte is that of `]`.
            ("五子乚", encoding_rs::GBK),
        ] {
            let text = template.replace("NAME", player);
            let clean = gomoku(name, &text);
            assert_eq!((moves(&clean), clean.players[0].as_str()), ("h8i9".into(), player));
            let marked = format!("\u{feff}{text}");
            for bytes in [
                text.replace('\n', "\r\n").into_bytes(),
                text.replace('\n', "\r").into_bytes(),
                format!("\n{}", text.replace('\n', " \n\n")).into_bytes(),
                text.trim_end().into(),
                marked.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                legacy.encode(&text).0.into_owned(),
            ] {
                assert_eq!(gomoku(name, &bytes), clean, "{name}: {}", bytes.escape_ascii());
            }
        }
    }
}

#[test]
fn typed_moves_may_have_any_case_and_separators() {
    for text in
        ["h8i9j10", "H8 I9 J10\n", "h8, i9,j10,", "# mine\n\nh8\ti9;j10 # odd", "h8\ni9\nj10"]
    {
        assert_eq!(moves(&gomoku("a.txt", text)), "h8i9j10", "{text}");
    }
    let untimed = gomoku("a.psq", "Piskvorky 15x15, 0:0, 0\n8,8\n9, 9\n0\n");
    assert_eq!(untimed, gomoku("a.txt", "h8i9"));
}

#[test]
fn sgf_gives_the_main_line_of_each_game() {
    let text = "From: a (friend)\n(;GM[1](;B[aa](;W[bb]C[)\\]];B[cc])(;W[dd]))(;B[ee]))\n\
                (;GM[5]SZ[9:7]B[aa]W[bb]B[cc];)";
    let games = read("a.sgf", text).unwrap();
    let lists: Vec<_> = games.iter().map(|game| written("a.txt", &game.record)).collect();
    assert_eq!(lists, ["a15b14c13\n", "a7b6c5\n"]);
}

#[test]
fn set_up_stones_are_a_position_with_a_side_to_move() {
    let record = gomoku("a.sgf", "(;GM[4]AB[hh:jh]AW[aa][bb][cc]AE[cc]PL[W])");
    assert_eq!((record.position().stones().count(), record.position().side_to_move()), (5, WHITE));
    assert_eq!(written("a.txt", &record.into()), "h8b14i8a15j8\n");
    let uneven = gomoku("a.sgf", "(;AB[hh:jh]PL[B])");
    assert_eq!(uneven.position().side_to_move(), BLACK);
    let refusal = save(&tempdir().unwrap().path().join("a.psq"), &uneven.into()).unwrap_err();
    assert!(refusal.to_string().contains("use sgf or jsonl"), "{refusal}");
}

#[test]
fn trailers_give_names_rule_and_result() {
    let ending = |name, slot, trailer: &str| {
        let record = gomoku(name, format!("Piskvorky 15x15, 11:11, {slot}\n8,8,0\n{trailer}"));
        (record.players[0].clone(), record.position().rule(), record.ending().map(|e| e.outcome))
    };
    let (black, white) = (Some(Outcome::Win(BLACK)), Some(Outcome::Win(WHITE)));
    assert_eq!(ending("a.psq", 1, "x\ny\n-1"), ("y".into(), Rule::Freestyle, None));
    assert_eq!(ending("a.psq", 0, "x\ny\n15"), ("x".into(), Rule::Freestyle, black));
    assert_eq!(ending("a.psq", 0, "x\ny\n-1\n2,Renju"), ("x".into(), Rule::Renju, black));
    assert_eq!(
        ending("0_1_2_2.psq", 0, "x\ny\n-1\n1,Caro"),
        ("x".into(), Rule::StandardCaro, white)
    );
    assert_eq!(ending("a.psq", 0, "x\ny\n-1\n0,Standard1").2, Some(Outcome::Draw));
}

#[test]
fn an_illegal_last_move_is_reported_and_the_game_kept() {
    let psq = "Piskvorky 15x15, 11:11, 0\n8,8,0\n8,8,5\nx\ny\n-1\n1,Renju";
    for (name, text, kept, warning) in [
        ("a.psq", psq, "h8\n", "line 3: move 2: h8 is occupied"),
        ("a.sgf", "(;B[hh]\n;W[zz])", "h8\n", "line 2: move 2: zz is off the 15x15 board"),
        ("a.txt", "4444444", "444444\n", "line 1: move 7: column full"),
        ("a.txt", "12121212", "1212121\n", "line 1: move 8: game already won"),
    ] {
        let game = read(name, text).unwrap().remove(0);
        assert_eq!(written("a.txt", &game.record), kept);
        assert!(game.warning.as_ref().unwrap().to_string().contains(warning), "{:?}", game.warning);
    }
    assert_eq!(gomoku("a.psq", psq).ending().unwrap().reason, Reason::Illegal);
}

#[test]
fn anything_else_is_refused_with_file_line_and_cause() {
    let header = "Piskvorky 15x15, 11:11, 0\n";
    let (nested, deep_json) =
        (format!("(;{}", "(".repeat(100_000)), format!("{{\"version\":{}", "[".repeat(9999)));
    for (name, text, message) in [
        ("a.psq", "", "line 1: there is no game"),
        ("a.psq", "8,8,0\n", "line 1: expected a header"),
        ("a.psq", "Piskvorky 99x99, 0:0, 0", "line 1: size 99x99 is out of range"),
        ("a.psq", &format!("{header}8,8,0\nB,9,0\n1,1,0\n"), "line 3: expected a move"),
        ("a.psq", &format!("{header}8,8,0\n9,"), "line 3: expected a move"),
        ("a.psq", &format!("{header}8,8\n0,9\n1,1\n"), "line 3: move 2: 0,9 is off the 15x15"),
        ("a.psq", &PSQ.replace("stone 1", "stone 2"), "line 9: expected Flagstone 1,"),
        ("a.rec", "x\ny\n", "line 2: no move follows"),
        ("a.sgf", "(;GM[3])", "line 1: expected Gomoku"),
        ("a.sgf", "(;B[hh]\n;B[ii];W[aa])", "line 2: move 2: B moves twice"),
        ("a.sgf", "\n(;B[hh];W[ii]", "line 2: the game that begins here has no closing )"),
        ("a.sgf", "(;B[hh]\nC[oh)", "line 2: the value that begins here has no closing ]"),
        ("a.sgf", "(;B[hh])\n;W[ii])", "line 2: this move is outside"),
        ("a.sgf", &nested, "line 1: variations are nested over the limit"),
        ("a.txt", "h8i9\nh8 9i", "line 2: expected a point"),
        ("a.txt", "408", "line 1: move 2: no such column: columns are 1 to 7"),
        ("a.txt", "h8\n\0\x01", "line 2: this is binary data"),
        ("a.txt", "d8a1e8a3f8a5h8a7i8a9g8b1b2", "line 1: move 12: the game is over under the free"),
        ("a.jsonl", &JSONL[..300], "line 2: the line is cut short"),
        ("a.jsonl", r#"{"version":2}"#, "line 1: this is format version 2"),
        ("a.jsonl", &deep_json, "line 1: invalid type"),
    ] {
        let error = read(name, text).unwrap_err();
        assert!(error.contains(&format!("{name}, {message}")), "{error}");
    }
    let huge = tempfile::NamedTempFile::new().unwrap();
    fs::write(&huge, "(;").unwrap();
    huge.as_file().set_len(257 << 20).unwrap();
    let error = load(huge.path(), Assumptions::default()).unwrap_err().to_string();
    assert!(error.ends_with("over the limit of 256 MiB"), "{error}");
}

#[test]
fn convert_goes_on_after_a_bad_game_and_takes_rule_and_size() {
    let here = tempdir().unwrap();
    let (ok, games, errors) = convert(here.path(), "- missing.psq", "4 4 5\nh8 \x1b[2J\nh8\n");
    assert_eq!((ok, games.as_str(), errors.lines().count()), (false, "445\nh8\n", 2));
    assert!(errors.contains("stdin, line 2") && !errors.contains('\x1b'), "{errors}");
    assert_eq!(convert(here.path(), "-", &"h8h8h8\n".repeat(999)).2.lines().count(), 11);
    let six = "d8a1e8a3f8a5h8a7i8a9g8t20b2\n";
    assert_eq!(
        convert(here.path(), "- --rule 1 --size 20", six),
        (true, six.into(), String::new())
    );
    assert_eq!(convert(here.path(), "- --size 12x6", "12 1 10").1, "12,1,10\n");
    assert!(convert(here.path(), "- --to sgf", "44").2.contains("only as jsonl"));
}

#[test]
fn convert_writes_files_and_folders_and_replaces_nothing_unasked() {
    let here = tempdir().unwrap();
    let content = |name| fs::read_to_string(here.path().join(name)).unwrap();
    assert!(convert(here.path(), "- --out all.sgf", "h8i9\na1b2").0);
    assert!(convert(here.path(), "all.sgf --to psq", "").2.contains("name a folder"));
    assert!(convert(here.path(), "all.sgf all.sgf --to psq --out each", "").0);
    assert_eq!(fs::read_dir(here.path().join("each")).unwrap().count(), 4);
    assert_eq!(moves(&gomoku("a.psq", content("each/all-0002.psq"))), "a1b2");

    let before = content("all.sgf");
    assert!(convert(here.path(), "- --out all.sgf", "c3").2.contains("--force"));
    assert_eq!(content("all.sgf"), before);
    assert!(convert(here.path(), "- --out all.sgf --force", "c3").0);
    assert_eq!(convert(here.path(), "all.sgf", "").1, "c3\n");
}
