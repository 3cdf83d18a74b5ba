//! `flagstone study`, through the line front end. `screen.rs` has the full screen.

use super::common::{self, Conversation};
use super::{Folder, assert_has};
use std::fs;
use std::process::Command;

const LIBRARY: &str = "(;GM[4]RU[renju];B[hh]C[centre](;W[hg];B[if]LB[ig:A])(;W[ig];B[je]))";
/// Black wins by threats, but not by fours alone.
const WON: &str = "h8 a1 i8 a7 h9 o15 i9 o1";

impl Folder {
    fn study_command(&self, arguments: &str) -> Command {
        let mut command = common::command(env!("CARGO_BIN_EXE_flagstone"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.env("FLAGSTONE_HOME", self.0.path().join("home"));
        command
    }

    /// The output for some lines of input, which ` / ` separates, with its lines unwrapped.
    fn session(&self, arguments: &str, lines: &str) -> String {
        let input = lines.replace(" / ", "\n");
        let output = common::feed(&mut self.study_command(arguments), input.as_bytes());
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        assert!(!output.stdout.contains(&0x1b));
        String::from_utf8(output.stdout).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The same with the engine off.
    fn study(&self, arguments: &str, lines: &str) -> String {
        self.session(&format!("study {arguments}"), &format!("engine / {lines}"))
    }

    /// An SGF file from its first move on.
    fn moves_of(&self, name: &str) -> String {
        let text = fs::read_to_string(self.0.path().join(name)).unwrap().replace('\n', "");
        text[text.find(";B[").unwrap()..].into()
    }
}

#[test]
fn a_library_is_walked_edited_and_saved() {
    let folder = Folder::with(&[("a.sgf", LIBRARY)]);
    let walked = folder.study("a.sgf", "next / next / down / last / goto 1 / next / h8");
    assert_has(
        &walked,
        &["Next: h9, i9 centre", "start 1.h8 [2.i9+] 3.j11", "[3.j11]", "h8 is occupied"],
    );
    assert!(!walked.contains("unsaved"), "{walked}");

    let edits = r"h8 i9 j8 pass / comment a\nb\\n ] / label k9 x:y / promote / first / h8 h9 / prune / undo / next / prune";
    assert_has(
        &folder.study("a.sgf", &format!("{edits} / save")),
        &["a.sgf (unsaved)", "Saved to "],
    );
    let expected = r";B[hh]C[centre](;W[ig](;B[jh];W[]C[ab\\n \]]LB[kg:x\:y])(;B[je]))(;W[hg]))";
    assert_eq!(folder.moves_of("a.sgf").replace("x:y", r"x\:y"), expected);
    assert_eq!(fs::read_dir(folder.0.path().join("home/studies")).unwrap().count(), 0);
}

#[test]
fn the_whole_tree_turns_with_the_board() {
    let folder = Folder::with(&[("a.sgf", LIBRARY)]);
    folder.study("a.sgf", "rotate / mirror / rotate / undo / save b");
    assert_eq!(folder.moves_of("b.sgf"), ";B[hh]C[centre](;W[gh];B[fi]LB[gi:A])(;W[gi];B[ej]))");
}

#[test]
fn no_save_loses_anything() {
    let two = format!("{LIBRARY}{LIBRARY}");
    let folder = Folder::with(&[("line.txt", "h8 i9"), ("two.sgf", &two)]);
    let said =
        folder.study("line.txt", "back / j9 / save / save two.sgf / save x.png / save x.psq");
    let refusals = [
        "it cannot hold 1 variation",
        "it exists",
        "must end in one of",
        "Written to x.psq, without 1 variation",
    ];
    assert_has(&said, &[&refusals[..], &["The unsaved work is kept"]].concat());
    assert_has(&folder.study("two.sgf --game 2", "a1 / save!"), &["the file holds more"]);
    let contents = |name| fs::read_to_string(folder.0.path().join(name)).unwrap();
    assert_eq!((contents("line.txt"), contents("two.sgf")), ("h8 i9".into(), two));
}

#[test]
fn analysis_past_a_resignation_keeps_the_result() {
    let folder = Folder::with(&[("a.sgf", "(;GM[4]RE[W+R];B[hh];W[ig])")]);
    folder.study("a.sgf", "j8 / save / promote / save b.sgf");
    let main_line = |name| folder.run(&format!("convert {name} --to jsonl")).out;
    assert!(main_line("a.sgf").contains("resign") && !main_line("a.sgf").contains("j8"));
    assert!(!main_line("b.sgf").contains("resign") && main_line("b.sgf").contains("j8"));
}

#[test]
fn unsaved_work_and_its_history_survive_a_kill() {
    let folder = Folder::with(&[("a.sgf", LIBRARY)]);
    let mut first = Conversation::of(folder.study_command("study a.sgf"));
    first.send("engine\nh8 a1\ncomment mine\nb2\nsetup\nblack c3\nhelp");
    assert!(first.says("unsaved work is kept for the next time"));
    // Another run does not take a study that is open.
    assert!(!folder.study("", "").contains("unsaved"));
    first.process.kill();

    fs::write(folder.0.path().join("a.sgf"), "(;GM[4];B[aa])").unwrap();
    let said = folder.session("study", "cancel / undo / save / save! b.sgf");
    assert_has(
        &said,
        &["Setting up", "This is your unsaved work", "another program has changed it"],
    );
    assert!(folder.moves_of("b.sgf").ends_with("(;W[ig];B[je])(;W[ao]C[mine]))"));
    assert!(!folder.study("", "").contains("unsaved"));
}

#[test]
fn version_1_of_a_journal_opens_and_a_damaged_one_is_left_alone() {
    let folder = Folder::with(&[]);
    let studies = folder.0.path().join("home/studies");
    let journal = include_str!("../samples/study-v1/1.jsonl");
    fs::create_dir_all(&studies).unwrap();
    fs::write(studies.join("1.json"), include_str!("../samples/study-v1/1.json")).unwrap();
    let damaged = journal.replace("promote", "demote");
    fs::write(studies.join("1.jsonl"), &damaged).unwrap();
    assert_has(&folder.study("", ""), &["cannot be read, and is left as it is", "1.jsonl, line 4"]);
    assert_eq!(fs::read_to_string(studies.join("1.jsonl")).unwrap(), damaged);

    // A kill may cut the last line short.
    fs::write(studies.join("1.jsonl"), format!("{journal}{{\"version\":1,")).unwrap();
    folder.session("study", "done");
    folder.study("", "save a.sgf");
    assert_eq!(folder.moves_of("a.sgf"), ";B[hh](;W[ig]C[note];AB[ao]PL[W])(;W[hg]))");
}

#[test]
fn work_is_kept_when_another_file_is_opened_until_it_is_discarded() {
    let folder = Folder::with(&[("a.sgf", LIBRARY), ("b.txt", "h8 i9\n4453\n"), ("c.png", "")]);
    let said = folder.study("a.sgf", "a1 / open / 4 / 2 / open a.sgf / discard");
    let parts = [
        "1. ../ 2. home/ 3. a.sgf 4. b.txt Type",
        "2. Game 2: 4 moves: 4 4 5 3",
        "b.txt, game 2: Connect Four",
        "This is your unsaved work",
    ];
    assert_has(&said, &parts);
    assert!(
        said.ends_with("Next: h8 black to move The unsaved work is discarded. study>"),
        "{said}"
    );
    assert_has(
        &folder.study("--rule renju", "gomocalc.com/#/h8i9"),
        &["pasted game: Gomoku 15x15, renju"],
    );
}

#[test]
fn a_position_is_set_up_in_either_game() {
    let folder = Folder::with(&[]);
    folder.study("gomoku", "black h8 i8 j8 / a1 a1 b2 / erase j8 / turn / done / h9 / save a.sgf");
    let text = fs::read_to_string(folder.0.path().join("a.sgf")).unwrap();
    assert_has(&text, &["AB[bn][hh][ih]AW[ao]PL[B]\n;B[hg])"]);

    let said =
        folder.study("connect4", "pink 4 / green 4 / done / clear / pink 3 / green 4 3 / done");
    assert_has(&said, &["No game was found that leads here", "Line: start 1:4 2:3 [3:3]"]);
}

#[test]
fn setting_up_keeps_the_side_to_move() {
    let folder = Folder::with(&[("a.sgf", "(;GM[4]AB[hh]AW[hf]PL[W])")]);
    folder.study("a.sgf", "setup / black a1 / white o1 / done / save");
    assert_has(&fs::read_to_string(folder.0.path().join("a.sgf")).unwrap(), &["[ao]", "PL[W]"]);
}

#[test]
fn a_database_loses_only_the_notes_that_the_user_retracts() {
    let folder = Folder::with(&[]);
    let stored = |lines| {
        folder.study("h8 --database k.db", lines);
        folder.session("convert k.db --to sgf", "")
    };
    assert_has(&stored("comment theirs / label a1 x / save k.db"), &["C[theirs]", ":x]"]);
    assert_has(
        &stored("comment draft / save k.db / comment ours / save k.db"),
        &["C[theirs ours]"],
    );
    assert_has(&stored("comment - / undo / save k.db"), &["C[theirs ours]", ":x]"]);
    let emptied = stored("comment - / label a1 / save k.db");
    assert!(!emptied.contains("theirs") && !emptied.contains(":x]"), "{emptied}");
}

#[test]
fn a_library_changes_its_encoding_only_on_request() {
    let folder = Folder::with(&[("a.sgf", "(;GM[4]CA[UTF-8];B[hh]C[黑棋必胜])")]);
    let mut convert = folder.study_command("convert a.sgf --out a.lib --lib-encoding gbk");
    assert!(convert.output().unwrap().status.success());
    let bytes = || fs::read(folder.0.path().join("a.lib")).unwrap();
    let original = bytes();
    let said = folder.study("a.lib --encoding gbk", "i9 / comment 👍 / save");
    assert_has(&said, &["its code page, GBK, lacks some of the text"]);
    assert_eq!(bytes(), original);
    let said = folder.study("a.lib --rule caro", "save!");
    assert_has(&said, &["It keeps the rule and the size that it had", "Its text is in UTF-8"]);
}

#[test]
fn a_move_against_the_rules_is_marked() {
    let folder = Folder::with(&[("a.sgf", "(;GM[4];B[hh](;W[ii])(;W[hh]))")]);
    assert!(!folder.study("a.sgf", "last").contains("against the rules"));
    assert_has(&folder.study("a.sgf", "last / down"), &["against the rules: h8 is occupied"]);
}

#[test]
fn a_proof_goes_into_the_tree_and_the_database() {
    let folder = Folder::with(&[]);
    let said = folder.study(WON, "prove 9h / back / save a.sgf");
    assert_has(&said, &["Proven: a forced win for black within ", "Known: o1 loses in "]);
    assert_has(&folder.moves_of("a.sgf"), &["Black wins. A pass shows the threat", ";W[]"]);

    // Another run, with the board mirrored and the moves in another order.
    let again = folder.study("g9 a15 h9 o7 g8 a1 h8 o1", "best / back / back");
    assert_has(&again, &["black to move: wins in ", "white to move: loses in "]);
    // One defence that loses does not lose the position.
    assert!(again.contains("a1 loses in") || again.contains("o1 loses in"), "{again}");
    assert_has(&again, &["white to move study>"]);
    assert!(!folder.study(&format!("{WON} --no-database"), "").contains("wins in"));
}

#[test]
fn the_engine_rates_the_best_moves_and_draws_the_graph() {
    let folder = Folder::with(&[]);
    let said = folder.session("study h8 a1 i8 a3 j8 a5 --lines 2", "show 9h / best");
    assert_has(
        &said,
        &[
            "8 . . . . . . W X X X W",
            "black wins |",
            "# | |",
            "depth ",
            "g8 wins in 2",
            "k8 wins in 2",
            "[7.",
        ],
    );
    let said = folder.session("study 1 2 1 2 1 --size 5x4", "show 9h / prove");
    assert_has(&said, &["solved", "2 loses in 1", "Proven: a forced "]);
    assert_has(&folder.study("h8 --rule caro", ""), &["Nothing is stored here", "but not caro"]);
}

#[test]
fn a_review_leads_to_the_board_at_its_first_turning_point() {
    let folder = Folder::with(&[("game.txt", "1 2 1 2 1 3 1")]);
    let said = folder.session("review game.txt --size 5x4 --study", "engine / down");
    assert_has(&said, &["review: Connect Four 5x4", "+] ", "Better: "]);
}

#[test]
fn the_menu_and_a_game_lead_to_the_board() {
    let folder = Folder::with(&[]);
    assert_has(
        &folder.session("", "study / h8 / menu / 8"),
        &["[1.h8]", "This is your unsaved work"],
    );
    let game = "play connect4 --size 5x4 --first human:Ann --second human:Bob";
    let said = folder.session(game, "1 / 2 / 1 / back / study / next");
    assert_has(&said, &["Ann - Bob", "start 1:1 [2:2] 3:1", "The game is kept"]);
    let said = folder.session(game, "1 / 2 / 1 / 2 / 1 / 3 / 1 / review / study / back");
    assert_has(&said, &["[6:3+] 7:1 Next: 1 lost the game"]);
}
