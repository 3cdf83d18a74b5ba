//! Loading and saving lose nothing: in the library, in `convert` and in the text mode.

use super::{assert_has, convert, converted, run};
use flagstone::record::{Assumptions, load, save, save_tree};
use std::fs;
use tempfile::{TempDir, tempdir};

const LIBRARY: &str = "(;RU[renju]EV[Open];B[hh]C[centre](;W[ig];B[ii])(;W[hg]LB[aa:A];B[aa]))";

/// A working folder with one file.
struct Folder(TempDir);

impl Folder {
    fn with(name: &str, text: &str) -> Self {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        Self(folder)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The output of `play` for some lines of input, which `/` separates.
    fn play(&self, options: &str, lines: &str) -> String {
        let (_, output, errors) =
            run(self.0.path(), &format!("play {options}"), &lines.replace('/', "\n"));
        output + &errors
    }
}

#[test]
fn the_library_never_saves_a_part_over_the_whole() {
    for (text, record_fits, tree_fits) in [
        ("(;PB[Ann];B[hh];W[ig])", true, true),
        (LIBRARY, false, true),
        ("(;B[hh];W[];B[ii])", false, true),
        ("(;B[hh];W[hh])", false, false),
        ("(;B[hh])(;B[ii])", false, false),
    ] {
        let folder = Folder::with("a.sgf", text);
        let (path, other) = (folder.0.path().join("./a.sgf"), folder.0.path().join("b.sgf"));
        let game = load(&folder.0.path().join("a.sgf"), Assumptions::default()).unwrap().remove(0);
        fs::write(&other, LIBRARY).unwrap();
        assert!(save(&other, &game.record).is_ok() && folder.text("b.sgf") != LIBRARY);
        assert_eq!(save(&path, &game.record).is_ok(), record_fits, "{text}");
        assert_eq!(folder.text("a.sgf") != text, record_fits);
        assert_eq!(save_tree(&path, &game.into_tree()).is_ok(), tree_fits, "{text}");
    }
}

#[test]
fn force_never_replaces_a_source_with_less() {
    let entry = super::JSONL.lines().next().unwrap().replacen('{', r#"{"index":3,"#, 1);
    for (name, text, command) in [
        ("x.sgf", "(;B[hh])(;B[hh];W[hh];B[aa])", "convert x.sgf --out x.sgf"),
        ("x.sgf", "(;B[hh];W[hh])", "convert x.sgf --out ./x.sgf"),
        ("x.sgf", "(;B[hh])(;B[ii])", "convert x.sgf --game 1 --out x.sgf"),
        ("x.sgf", "(;PB[Ann];B[hh])(;B[ii])", "convert x.sgf --merge --out x.sgf"),
        ("x.sgf", "(;B[hh])\nMy notes", "convert x.sgf --out x.sgf"),
        ("x.sgf", LIBRARY, "convert x.sgf --to moves --out x.sgf"),
        ("x.sgf", "(;B[hh];W[hh])", "convert x.sgf --to sgf --out ."),
        ("x.sgf", "(;B[hh])(;B[ii])", "review x.sgf --nodes 50 --game 2 --sgf x.sgf"),
        ("x.jsonl", &entry, "convert x.jsonl --out x.jsonl"),
    ] {
        let folder = Folder::with(name, text);
        let (ok, _, errors) = run(folder.0.path(), &format!("{command} --force"), "");
        assert!(!ok && errors.contains("left as it is"), "{command}: {errors}");
        assert_eq!(folder.text(name), text);
    }
    let folder = Folder::with("x.sgf", LIBRARY);
    assert!(convert(folder.0.path(), "x.sgf - --rule renju --merge --out x.sgf --force", "h8a1").0);
    assert_has(&folder.text("x.sgf"), &["EV[Open]", "LB[aa:A]", "(;W[ao])"]);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_mode_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with("real.txt", "old");
    let (real, link) = (folder.0.path().join("real.txt"), folder.0.path().join("link.txt"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("real.txt", &link).unwrap();
    let state = || {
        (
            folder.text("real.txt"),
            real.metadata().unwrap().permissions().mode() & 0o777,
            link.is_symlink(),
        )
    };
    assert!(convert(folder.0.path(), "h8 --out link.txt --force", "").0);
    assert_eq!(state(), ("h8\n".into(), 0o600, true));
    folder.play("a1", "save! link.txt");
    assert_eq!(state(), ("a1\n".into(), 0o600, true));
}

#[test]
fn the_text_mode_loads_shows_and_saves_the_whole_tree() {
    let folder = Folder::with("a.sgf", LIBRARY);
    let output = folder.play("--load a.sgf", "first/next/save!/save b.psq");
    assert_has(
        &output,
        &[
            "5 moves in all",
            "Comment: centre",
            "Next: i9, h9",
            "Saved to a.sgf",
            "Left out: 1 variation",
        ],
    );
    assert_eq!(folder.text("a.sgf"), converted("--to sgf", LIBRARY));

    assert_has(&folder.play("--load a.sgf", "undo/undo/h9/save! a.sgf"), &["Labels: a15 A"]);
    assert_eq!(converted("", &folder.text("a.sgf")), "h8h9\n");
    assert_has(&folder.text("a.sgf"), &["EV[Open]", "(;B[aa])", "(;W[ig]\n;B[ii])"]);
}

#[test]
fn the_text_mode_never_saves_a_part_over_the_whole() {
    let folder = Folder::with("a.sgf", LIBRARY);
    folder.play("--load a.sgf", "quit");
    assert_has(&folder.play("--continue", "save! a.sgf"), &["left as it is"]);
    assert_eq!(folder.text("a.sgf"), LIBRARY);

    let folder = Folder::with("a b.txt", "h8i9\na1b2\n");
    for (options, lines) in
        [("--load 'a b.txt' --game 2", ""), ("gomoku", "load \"a b.txt\" --game 2/")]
    {
        let output = folder.play(options, &format!("{lines}moves/save!"));
        assert_has(&output, &["game 2 of the file", "2. white b2", "left as it is"]);
    }
    assert_eq!(folder.text("a b.txt"), "h8i9\na1b2\n");
}

#[test]
fn a_bare_game_is_saved_as_far_as_it_stands() {
    let folder = Folder::with("a.txt", "h8i9j8\n");
    let output = folder.play("--load a.txt", "undo/undo/a1/save!/save x.png");
    assert_eq!(folder.text("a.txt"), "h8a1\n");
    assert!(!output.contains("variation") && !folder.0.path().join("x.png").exists());
    assert_has(&output, &["Not saved", ".sgf", ".lib"]);
}

#[test]
fn names_and_the_opening_outlast_the_text_mode() {
    let game = r#"{"version":1,"game":"gomoku","players":["Abcdefghij Klmnopqrst Uvwxyzab",""],"rule":"renju","size":"15x15","opening":["h8","i9"],"moves":[{"move":"j8","ms":5,"score":null}],"result":"1-0","reason":"timeout"}"#;
    let unfinished = game.replace(r#""1-0""#, "null").replace(r#""timeout""#, "null");
    let folder = Folder::with("a.jsonl", game);
    folder
        .play("--load a.jsonl", "save b.jsonl/undo/save c.jsonl/undo/undo/redo/redo/save d.jsonl");
    folder.play("--continue", "save e.jsonl");
    assert_eq!(folder.text("b.jsonl").trim(), game);
    for name in ["c.jsonl", "d.jsonl", "e.jsonl"] {
        assert_eq!(folder.text(name).trim(), unfinished, "{name}");
    }
}

#[test]
fn options_beside_load_are_obeyed_or_refused() {
    let folder = Folder::with("g.sgf", "(;B[hh])");
    let output = folder.play("--load g.sgf --second level:1 --rule renju --game-time 5m", "resume");
    assert_has(&output, &["15x15, renju", "white (level:1) plays", "left"]);
    let folder = Folder::with("g.sgf", "(;SZ[9]RU[caro];B[aa])");
    assert_has(&folder.play("--load g.sgf --rule renju", ""), &["error: --rule does not apply"]);
    assert_has(&folder.play("--load g.sgf --size 15", ""), &["error: --size does not apply"]);
    assert_has(&folder.play("--continue --second level:8", ""), &["cannot be used with"]);
}
