//! Reads public game records that the project does not hold. `docs/records.md` describes the
//! files. Run with `FLAGSTONE_DATA=FOLDER cargo test --test public_records -- --ignored`.
#![cfg(feature = "cli")]

use flagstone::game::{Game, Outcome};
use flagstone::gomoku::{BLACK, Position, Rule, WHITE};
use flagstone::record::{
    AnyRecord, AnyTree, Assumptions, Loaded, Property, Record, Tree, load, save_tree,
};
use std::path::{Path, PathBuf};
use std::process::Command;

fn records() -> PathBuf {
    Path::new(&std::env::var_os("FLAGSTONE_DATA").expect("FLAGSTONE_DATA names the folder"))
        .join("records")
}

/// Each game in a file, and whether its last move was left out.
fn games(path: &Path) -> Vec<(Record<Position>, bool)> {
    let gomoku = |game: Loaded| match game.record {
        AnyRecord::Gomoku(record) => (record, game.warning.is_some()),
        AnyRecord::Connect4(_) => panic!("{}", path.display()),
    };
    load(path, Assumptions::default()).unwrap().into_iter().map(gomoku).collect()
}

/// The winner as the judge numbers it.
fn winner(record: &Record<Position>) -> &'static str {
    match record.ending().map(|ending| ending.outcome) {
        Some(Outcome::Win(BLACK)) => "1",
        Some(Outcome::Win(WHITE)) => "2",
        Some(Outcome::Draw) => "0",
        None => "?",
    }
}

#[test]
#[ignore = "needs FLAGSTONE_DATA"]
fn each_sample_has_its_size_length_and_winner() {
    for (name, expected) in [
        ("psq/piskvork_1x0-16(2).psq", "20 16 2"),
        ("psq/2005_0102AIBe01.rec", "20 30 2"),
        ("psq/2012_0x8-6(1).psq", "20 6 ?"),
        ("psq/2012_1x7-13(2).psq", "20 13 ?"),
        ("psq/2012_2x8-20(1).psq", "20 20 2"),
        ("psq/2019_Freestyle1_0_0_10_2.psq", "20 38 2"),
        ("psq/2024_Standard1_0_0_1_1.psq", "15 129 1"),
        ("psq/2024_Caro_0_0_1_1.psq", "15 55 1"),
        ("psq/2024_Renju_0_0_10_2.psq", "15 26 2"),
        ("psq/2021_Renju2_4_5_4_1.psq", "15 19 1"),
        ("psq/2021_Renju3_7_2_7_2.psq", "15 38 2"),
        ("psq/2021_Renju1_0_10_11_0.psq", "15 200 0"),
        ("psq/2021_Renju1_0_3_8_2.psq", "15 18 2"),
        ("psq/2021_Renju1_2_0_9_2.psq", "15 22 2"),
        ("psq/2021_Renju1_9_3_6_2.psq", "15 28 2"),
        ("psq/2021_Renju3_7_10_9_2.psq", "15 22+1 2"),
        ("psq/2021_Renju1_7_8_0_1.psq", "15 21 1"),
        ("psq/2021_Renju1_5_3_0_2.psq", "15 14 2"),
        ("sgf/plain_gm1.sgf", "15 16 ?"),
        ("sgf/zjrenju_gm5.sgf", "15 11 ?"),
        ("sgf/two_games_variations.sgf", "15 16 ?, 15 11 ?"),
        ("sgf/gowrite_variations.sgf", "15 2 ?"),
        ("sgf/renlib_export_gbk.sgf", "15 3 ?"),
    ] {
        let summary = |(record, warned): &(Record<Position>, bool)| {
            let (width, extra) =
                (record.position().size().width(), if *warned { "+1" } else { "" });
            format!("{width} {}{extra} {}", record.moves().len(), winner(record))
        };
        let found: Vec<_> = games(&records().join(name)).iter().map(summary).collect();
        assert_eq!(found.join(", "), expected, "{name}");
    }
}

#[test]
#[ignore = "needs FLAGSTONE_DATA"]
fn gomocup_games_give_their_winner_even_when_renamed() {
    let folder = tempfile::tempdir().unwrap();
    let mut tar = Command::new("tar");
    tar.arg("-xzf").arg(records().join("gomocup-renju.tar.gz")).current_dir(&folder);
    assert!(tar.status().unwrap().success());
    let list = std::fs::read_to_string(records().join("gomocup-renju.tsv")).unwrap();
    let renamed = folder.path().join("game.psq");
    for row in list.lines().skip(1) {
        let row: Vec<_> = row.split('\t').collect();
        std::fs::copy(folder.path().join(row[0]), &renamed).unwrap();
        for path in [&folder.path().join(row[0]), &renamed] {
            let (record, warned) = games(path).remove(0);
            assert_eq!(warned, row[3].starts_with("bad move"), "{}", row[0]);
            let length = record.position().moves().len() + usize::from(warned);
            assert_eq!(
                (length.to_string().as_str(), winner(&record)),
                (row[2], row[4]),
                "{}",
                row[0]
            );
        }
    }
    assert_eq!(list.lines().count(), 1081);
}

fn tree(path: &Path) -> Tree<Position> {
    match load(path, Assumptions::default()).unwrap().remove(0).into_tree() {
        AnyTree::Gomoku(tree) => tree,
        AnyTree::Connect4(_) => panic!("{}", path.display()),
    }
}

/// The numbers of moves, leaves, comments and nodes with labels, and then the main line.
fn shape(tree: &Tree<Position>) -> String {
    let nodes = || tree.nodes().map(|id| tree.node(id));
    let is_label = |property: &Property<_>| matches!(property, Property::Label(..));
    let line = tree.main_line().filter_map(|id| tree.node(id).ply);
    format!(
        "{} {} {} {} {}",
        nodes().filter_map(|node| node.ply).count(),
        tree.nodes().filter(|&id| tree.children(id).next().is_none()).count(),
        nodes().filter_map(flagstone::record::Node::comment).count(),
        nodes().filter(|node| node.properties.iter().any(is_label)).count(),
        line.map(|ply| ply.played.map_or("-".into(), |at| at.to_string())).collect::<String>(),
    )
}

#[test]
#[ignore = "needs FLAGSTONE_DATA"]
fn each_library_has_its_shape_and_survives_sgf() {
    let row = |row| ('a'..='o').flat_map(move |column| [column, '1', row]);
    let top_rows: String = row('5').chain(row('4')).collect();
    let folder = tempfile::tempdir().unwrap();
    for (name, expected) in [
        ("renlib/Allrenjuopenings.lib", "39884 4223 953 0 h8h9h10h11i10"),
        ("renlib/I7.lib", "2076 262 93 0 h8i9i7g10g9"),
        ("renlib/lib_3_is_pass.lib", "4 1 1 0 h8i9-k8"),
        ("renlib/lib_comment.lib", "2 1 2 0 h8g7"),
        ("renlib/lib_documented.lib", "13 4 2 0 h8f9h10h9g9i7"),
        ("renlib/lib_single_stone_15xB.lib", "2 2 0 0 b15"),
        ("renlib/lib_two_top_rows.lib", &format!("31 2 0 0 {top_rows}")),
        ("renlib/merges_all.lib", "30 4 30 0 h8h9h10h11h12h13h14h15"),
        ("renlib/nocomments.lib", "21 4 0 0 h8h9f9i11h10i8i9j8i10j11j10"),
        ("renlib/null_move2.lib", "17 4 2 0 h8h9j9-i8j8i9i10k10h7"),
        ("renlib/pos_4th_is_a_pass.lib", "5 1 1 0 h8i8g8-j8"),
        ("renlib/4th_is_a_pass.pos", "5 1 0 0 h8i8g8-j8"),
        ("renlib/pos_two_top_rows.pos", &format!("30 1 0 0 {top_rows}")),
        ("renlib/realcore_test.pos", "10 1 0 0 h8h9h7h6i8g8f7i7g6f5"),
        ("sgf/yamaguchi_fifth_moves.sgf", "15538 4035 0 5038 d12"),
        ("sgf/lfz_test6.sgf", "10 1 0 0 h8i9i7g9j7g8j9g7g6h10"),
        ("other/yixin.sav", "5 1 0 0 h8i9i7g10g9"),
    ] {
        let original = tree(&records().join(name));
        assert_eq!(shape(&original), expected, "{name}");
        let mut copy = original.clone();
        for name in ["copy.sgf", "copy.lib"] {
            save_tree(&folder.path().join(name), &copy.into()).unwrap();
            copy = tree(&folder.path().join(name));
        }
        // A byte that could not be read is written as a question mark.
        let contents = |tree: &Tree<Position>| -> Vec<_> {
            let comment = |id| tree.node(id).comment().map(|text| text.replace('\u{fffd}', "?"));
            tree.nodes().map(|id| (tree.node(id).ply, comment(id))).collect()
        };
        assert!(shape(&copy) == expected && contents(&copy) == contents(&original), "{name}");
    }
    assert_eq!(shape(&tree(&records().join("sgf/gowrite_1.sgf"))), "13 2 0 2 j10j11j12");
}

#[test]
#[ignore = "needs FLAGSTONE_DATA"]
fn databases_give_names_rules_and_results_by_colour() {
    let playok = games(&records().join("other/playok.txt"));
    let first = &playok[0].0;
    assert!(first.position().to_string().starts_with("15x15 standard h13i13j13h12g10"));
    assert_eq!((playok.len(), first.moves().len(), winner(first)), (120, 37, "1"));
    assert_eq!(first.players[0], "player1");
    // Where a five is on the board, the result that the file gives by seat must name its colour.
    let fives =
        playok.iter().filter_map(|(game, _)| Some((game.position().outcome()?, game.ending()?)));
    let (agreed, others): (Vec<_>, Vec<_>) = fives.partition(|(shown, it)| *shown == it.outcome);
    assert!(agreed.len() > 100 && others.len() <= 1, "{} and {}", agreed.len(), others.len());

    let renjunet = games(&records().join("other/renjunet.rif"));
    let summary = |(game, _): &(Record<Position>, bool)| {
        (game.moves().len(), winner(game), game.position().rule())
    };
    let found: Vec<_> = renjunet.iter().map(summary).collect();
    assert_eq!(found, [(7, "0", Rule::Renju), (0, "2", Rule::Renju)]);
}
