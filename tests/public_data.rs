//! Checks against public data that the project does not hold. `docs/benchmarks.md` describes the
//! files. Run with `FLAGSTONE_DATA=FOLDER cargo test --test public_data -- --ignored`.

use flagstone::game::{Game, Outcome};
use flagstone::gomoku::{BLACK, Engine, Point, Position, Rule, Size};
use flagstone::search::{Limits, Score};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("FLAGSTONE_DATA").expect("FLAGSTONE_DATA names the folder"))
        .join(name)
}

/// The rows of a tab-separated file, without its header.
fn rows(name: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(data(name)).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(String::from).collect()).collect()
}

#[test]
#[ignore = "needs FLAGSTONE_DATA"]
fn forbidden_points_are_those_listed() {
    let rows = rows("renju-fouls.tsv");
    for row in &rows {
        let stones = Point::parse_list(&row[0])
            .unwrap()
            .into_iter()
            .zip([BLACK, !BLACK].into_iter().cycle());
        let position = Position::with_stones(Size::default(), Rule::Renju, stones, BLACK).unwrap();
        let fouls = position.size().points().filter(|&point| position.foul_at(point).is_some());
        let listed = BTreeSet::from_iter(Point::parse_list(row[1].trim_matches('-')).unwrap());
        assert_eq!(fouls.collect::<BTreeSet<_>>(), listed, "{}", row[0]);
    }
    assert_eq!(rows.len(), 400);
}

#[test]
#[ignore = "needs FLAGSTONE_DATA"]
fn the_engine_sees_each_published_vcf_and_plays_it_out() {
    let (rows, limits) = (rows("puzzles.tsv"), Limits::nodes(150_000));
    let vcfs: Vec<_> = rows.iter().filter(|row| row[4] == "vcf").collect();
    for row in &vcfs {
        let stones =
            |list, side| Point::parse_list(list).unwrap().into_iter().map(move |p| (p, side));
        let stones = stones(&row[1], BLACK).chain(stones(&row[2], !BLACK));
        let us = if row[3] == "black" { BLACK } else { !BLACK };
        let mut position = Position::with_stones(Size::default(), Rule::Renju, stones, us).unwrap();
        let mut engines = [Engine::with_seed(0), Engine::with_seed(0)];
        while let Some(report) = engines[0].search(&position, &limits) {
            let attacks = position.side_to_move() == us;
            assert!(!attacks || matches!(report.score, Score::Win(_)), "{}: {position}", row[0]);
            position.play(report.best_move).unwrap();
            engines.swap(0, 1);
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(us)), "{}", row[0]);
    }
    assert_eq!(vcfs.len(), 83);
}

/// How a recorded renju game ends, in the words of the list.
fn ending(psq: &str) -> String {
    let point = |line: &str| match line.split(',').map(str::parse::<u32>).collect::<Vec<_>>()[..] {
        [Ok(x), Ok(y), Ok(_)] => {
            Some(Point::new((x as u8).wrapping_sub(1), (y as u8).wrapping_sub(1)))
        }
        _ => None,
    };
    let mut position = Position::new(Size::default(), Rule::Renju);
    for (number, point) in (1..).zip(psq.lines().skip(1).map_while(point)) {
        if position.play(point).is_err() {
            return format!("bad move {number}");
        }
    }
    match (position.outcome(), position.winning_row().map(|row| row.len())) {
        (None, _) => "no line",
        (Some(Outcome::Win(BLACK)), Some(5)) => "black five",
        (_, Some(5)) => "white five",
        (_, Some(_)) => "white overline",
        _ => "foul or draw",
    }
    .into()
}

#[test]
#[ignore = "needs FLAGSTONE_DATA"]
fn gomocup_renju_games_end_as_listed() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gomocup-renju");
    std::fs::create_dir_all(&folder).unwrap();
    let archive = data("records/gomocup-renju.tar.gz");
    assert!(
        Command::new("tar")
            .arg("-xzf")
            .arg(archive)
            .arg("-C")
            .arg(&folder)
            .status()
            .unwrap()
            .success()
    );
    let rows = rows("records/gomocup-renju.tsv");
    for row in &rows {
        let psq = std::fs::read(folder.join(&row[0])).unwrap();
        assert_eq!(ending(&String::from_utf8_lossy(&psq)), row[3], "{}", row[0]);
    }
    assert_eq!(rows.len(), 1080);
    std::fs::remove_dir_all(folder).unwrap();
}
