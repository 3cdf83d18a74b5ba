//! Reads public game records that the project does not hold. `docs/records.md` describes the
//! files. Run with `FLAGSTONE_DATA=FOLDER cargo test --test public_records -- --ignored`.
#![cfg(feature = "cli")]

use flagstone::game::{Game, Outcome};
use flagstone::gomoku::{BLACK, Position, WHITE};
use flagstone::record::{AnyRecord, Assumptions, Loaded, Record, load};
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
