//! The formats of other programs, and the encodings of their text.

use super::{assert_has, convert, converted, gomoku, moves, read};
use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};
use flagstone::game::Outcome::{Draw, Win};
use flagstone::gomoku::{BLACK, Rule, WHITE};
use flagstone::record::{AnyRecord, Assumptions, load};
use std::fs;
use tempfile::tempdir;

pub const RIF: &str = r#"<?xml version="1.0"?>
<database><rules><rule id="7" name="Taraguchi-10"/><rule id="8" name="Gomoku - Swap 2"/></rules>
<players><player id="1" name="Mari" surname="Õun &amp; Co"/><player id="2" name="Li" surname="Wu"/></players>
<tournaments><tournament id="4" name="Cup" start="2023-02-03"/></tournaments>
<games>
<game id="1" tournament="4" round="2" rule="7" black="1" white="2" bresult="0" alt="j8">
<move>h8 i9 g6 g7
h6</move><info>1 &lt; 2</info></game>
<game id="2" tournament="4" rule="8" black="2" white="1" bresult="0.5"><move/></game>
</games></database>
"#;

pub const PLAYOK: &str = r#"[Event "?"]
[Date "2022.01.30"]
[Black "opener"]
[White "other"]
[Result "1-0"]
[GameType "61,15"]
[BlackElo "1200"]

1. h8 i9 2. j8 black 3.
k7 a1 1-0

[Black "opener"]
[White "other"]
[Result "1-0"]

1. h8 i9 2. j8 a1 3. a2 -- 4. black a3 1-0
"#;

/// A root with a comment; h8, marked and labelled; then h9 and a pass, i9, and a label on a15.
pub fn lib() -> Vec<u8> {
    let nodes =
        b"\x00\x08Hi\x08a\r\nb\0\x78\x11\x00\x01X\0\x68\x80\x00\x44\x69\xc0\x01\x43\x00\x01AB\0\0";
    with_header(nodes)
}

fn with_header(nodes: &[u8]) -> Vec<u8> {
    [b"\xffRenLib\xff\x03\x04", &[0xff; 10][..], nodes].concat()
}

/// The contents of a file after `convert` has made it from another.
fn via(from: &str, bytes: impl AsRef<[u8]>, to: &str, options: &str) -> Vec<u8> {
    let here = tempdir().unwrap();
    fs::write(here.path().join(from), bytes).unwrap();
    let (ok, _, errors) = convert(here.path(), &format!("{from} --out {to} {options}"), "");
    assert!(ok, "{errors}");
    fs::read(here.path().join(to)).unwrap()
}

fn as_sgf(name: &str, bytes: impl AsRef<[u8]>, options: &str) -> String {
    String::from_utf8(via(name, bytes, "out.sgf", options)).unwrap()
}

#[test]
fn a_lib_is_told_by_its_content_and_written_back_to_the_byte() {
    let sgf = as_sgf("unnamed", lib(), "");
    let tree =
        "RU[renju]C[Hi\na\nb]LB[hh:X]\n;B[hh]HO[1]LB[aa:AB]\n(;W[hg]\n;B[]START[])\n(;W[ig]))\n";
    assert!(sgf.ends_with(tree), "{sgf}");
    assert_eq!(via("a.sgf", sgf, "b.lib", ""), lib());
    assert_eq!(
        via("a.txt", "h8i9", "b.lib", "")[8..],
        *b"\x03\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\x78\x00\x69\x40"
    );
    assert_eq!(moves(&gomoku("old.lib", b"\x78\x20ok\x80\x00\x69\x40")), "h8i9");
}

#[test]
fn set_up_stones_keep_their_colours_in_a_lib() {
    let lib = via("a.sgf", "(;AB[aa][ba]AW[ca];B[hh](;;B[ii])(;W[jj]))", "b.lib", "");
    assert_eq!(via("a.lib", lib, "b.txt", ""), b"a15 c15 b15 pass h8 pass i7\n");
}

#[test]
fn a_cut_or_damaged_file_gets_a_clear_error() {
    let long = |step: &[u8]| step.repeat(50_000);
    let entities =
        "<!DOCTYPE d [<!ENTITY a \"aa\"><!ENTITY b \"&a;&a;\">]><database>&b;</database>";
    for (name, bytes, cause) in [
        ("a.lib", lib()[..12].to_vec(), "cut short"),
        ("a.lib", lib()[..25].to_vec(), "cut short"),
        ("a.lib", lib()[..38].to_vec(), "cut short"),
        ("a.lib", lib()[..39].to_vec(), "cut short"),
        ("a.lib", with_header(b"\x78\x00\x70\x40"), "damaged at byte 22: 0x70 is no point"),
        ("a.lib", with_header(b"\x78\x40\x69\x40"), "the tree has ended"),
        ("a.lib", with_header(&long(b"\x78\x00\x00\x00")), "over the limit of 2000 moves"),
        ("a.sgf", [&b"("[..], &long(b";B[];W[]"), b")"].concat(), "over the limit of 2000 moves"),
        (
            "a.sgf",
            [&b"(;AB"[..], &long(b"[aa:oo]"), b")"].concat(),
            "rectangles are over the limit",
        ),
        ("a.txt", long(b"pass\npass\n"), "the game is too long"),
        ("a.pos", b"\x05\x70\x71\x80".to_vec(), "promises 5 moves, and holds 3"),
        ("a.sav", b"15\n15\n3\n7 7\n".to_vec(), "promises 3 moves, and holds 1"),
        ("a.rif", entities.into(), "entities of its own"),
        ("a.rif", RIF[..RIF.find("</games>").unwrap()].into(), "cut short"),
        ("a.rif", [&b"<database>"[..], &long(b"<a>")].concat(), "nested too deep"),
        ("a.rif", RIF.replace("g6", "h8").into(), "game id 1: move 3: h8 is occupied"),
    ] {
        assert_has(&read(name, bytes).unwrap_err(), &[name, cause]);
    }
    let short_of_a_sibling = read("a.lib", &lib()[..40]).unwrap().remove(0);
    assert_has(&short_of_a_sibling.doubts[0].to_string(), &["may be cut short"]);
}

#[test]
fn a_file_in_another_format_gets_one_error_that_names_the_formats() {
    let here = tempdir().unwrap();
    for text in ["prose\n", "2024-01-02,Ann\n", "{\"name\":1}\n", "<html>\n", "\u{89}PNG\0\n"] {
        let (ok, _, errors) = convert(here.path(), "-", &text.repeat(99));
        assert!(!ok && errors.lines().count() == 1, "{errors}");
        assert_has(&errors, &["SGF", ".lib", "PlayOK"]);
    }
}

#[test]
fn pos_and_sav_count_rows_from_the_top() {
    let record = gomoku("a.pos", b"\x03\x70\x62\x00");
    assert_eq!((moves(&record), record.position().rule()), ("h8i9a15".into(), Rule::Renju));
    assert_eq!(via("a.txt", "h8 i9 pass a15", "b.pos", ""), b"\x04\x70\x62\xf0\x00");
    for name in ["game.sav", "unnamed"] {
        assert_eq!(moves(&gomoku(name, "15\n15\n3\n7 7\n6 7\n5 7\n")), "h8h9h10");
    }
    assert_eq!(converted("--to sav --size 9x7", "a1i7"), "7\n9\n2\n6 0\n0 8\n");
}

#[test]
fn renjunet_games_get_their_names_rule_and_details() {
    let sgf = as_sgf("unnamed", RIF, "");
    assert_has(
        &sgf,
        &["RU[Taraguchi-10]PB[Mari Õun & Co]PW[Li Wu]RE[W+]GC[1 < 2", "DT[2023-02-03]EV[Cup]RO[2]"],
    );
    assert_has(&sgf, &[";B[hj]5A[jh]", "RU[standard, Gomoku - Swap 2]PB[Li Wu]"]);
    let second = read("a.rif", RIF).unwrap().remove(1).record;
    assert!(matches!(second, AnyRecord::Gomoku(game) if game.ending().unwrap().outcome == Draw));
    let declared = RIF.replace("?>", " encoding=\"ISO-8859-1\"?>");
    assert_eq!(as_sgf("a.rif", encoding_rs::WINDOWS_1252.encode(&declared).0, ""), sgf);
}

#[test]
fn playok_names_and_results_go_by_seat() {
    let summary = |game: flagstone::record::Loaded| {
        let AnyRecord::Gomoku(game) = game.record else { panic!("not Gomoku") };
        (game.position().to_string(), game.players[0].clone(), game.ending().unwrap().outcome)
    };
    let found: Vec<_> = read("a.txt", PLAYOK).unwrap().into_iter().map(summary).collect();
    assert_eq!(found[0], ("15x15 standard h8i9j8k7a1".into(), "other".into(), Win(WHITE)));
    assert_eq!(found[1], ("15x15 standard h8i9j8a1a2a3".into(), "opener".into(), Win(BLACK)));
    assert_has(
        &as_sgf("a.txt", PLAYOK, "--game 1"),
        &["RU[standard, swap2]", "WR[1200]", "DT[2022-01-30]"],
    );
    assert_has(&read("a.txt", PLAYOK.replace("61,15", "20,8")).unwrap_err(), &["expected Gomoku"]);
}

#[test]
fn an_encoding_is_guessed_and_the_guess_is_told() {
    for (text, encoding) in [
        ("Иванов", WINDOWS_1251),
        ("この手で黒の勝ちになります", SHIFT_JIS),
        ("這是黑棋必勝的開局變化", BIG5),
        ("흑이 이기는 수순입니다", EUC_KR),
        ("Černý vyhrává, bílý už nemůže", WINDOWS_1250),
        ("这是黑棋必胜的开局变化", GBK),
    ] {
        let sgf = format!("(;PB[{text}];B[hh])");
        let bytes = encoding.encode(&sgf).0;
        assert_eq!(gomoku("a.sgf", &bytes).players[0], text);
        assert_has(
            &read("a.sgf", &bytes).unwrap()[0].doubts[0].to_string(),
            &[encoding.name(), "--encoding"],
        );
    }
}

#[test]
fn the_option_comes_before_ca_and_ca_before_a_guess() {
    let sgf = |declared| BIG5.encode(&format!("(;CA[{declared}]PB[林];B[hh])")).0.into_owned();
    assert_has(&as_sgf("a.sgf", sgf("big5"), ""), &["PB[林]"]);
    assert_has(&as_sgf("a.sgf", sgf("latin1"), "--encoding big5"), &["PB[林]"]);
    assert_has(&as_sgf("a.sgf", "(;CA[gb2312]PB[林];B[hh])", ""), &["PB[林]"]);

    let here = tempdir().unwrap();
    fs::write(here.path().join("a.sgf"), sgf("utf-8")).unwrap();
    let games =
        load(&here.path().join("a.sgf"), Assumptions::default().with_encoding("big5").unwrap());
    assert!(
        matches!(&games.unwrap()[0].record, AnyRecord::Gomoku(game) if game.players[0] == "林")
    );
    assert_has(&convert(here.path(), "a.sgf --encoding klingon", "").2, &["such as utf-8"]);
}

#[test]
fn half_a_character_does_not_swallow_the_next_move() {
    assert_eq!(
        moves(&gomoku("a.sgf", b"(;CA[gbk];B[hh]LB[ig:\xd6\xb1\xd6];W[ig];B[aa])")),
        "h8i9a15"
    );
}

#[test]
fn a_lib_keeps_its_code_page() {
    let text = "这是黑棋必胜的开局变化";
    let lib = via("a.sgf", format!("(;B[hh]C[{text}])"), "b.lib", "--lib-encoding gbk");
    assert_eq!(lib[22..lib.len() - 2], *GBK.encode(text).0);
    assert_eq!(via("a.lib", &lib, "b.lib", ""), lib);
    assert_eq!(via("a.lib", &lib, "b.lib", "--merge"), lib);
    assert_has(&as_sgf("a.lib", &lib, ""), &[text]);
    let here = tempdir().unwrap();
    let errors = |options| {
        convert(here.path(), &format!("- --force --out a.lib {options}"), "(;B[hh]C[林])").2
    };
    assert_has(&errors(""), &["--lib-encoding"]);
    assert_has(&errors("--lib-encoding latin1"), &["characters that the encoding lacks"]);
}
