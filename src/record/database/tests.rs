use super::*;
use crate::game::{Game, after};
use crate::gomoku::{Point, Position, Rule, Size};
use crate::record::tree::Symmetry;
use crate::search::Score;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

/// Renju on 15x15: the centre with a comment and a board text, a reply that wins, and one at 61%.
const FILE: &[u8] = b"\x04\0\0\0\x03\0\0\0\0\x14\0\0\0\0\0\0charset=\"UTF-8\"\
    \x05\0\x02\x0f\x0f\x07\x07\x1c\0\xff\0\0\0\0@BTXT@76abc\x08one \"q\"\ntwo\
    \x07\0\x02\x0f\x0f\x07\x07\x06\x06\x05\0\x77\xd4\x8a\x03\0\
    \x07\0\x02\x0f\x0f\x07\x07\x06\x07\x05\0\xff\x88\xff\x33\0";

fn position(moves: &str) -> Position {
    format!("renju {moves}").parse().unwrap()
}

fn stones(moves: &str) -> Stones {
    Stones::of(&position(moves)).unwrap()
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn read(bytes: &[u8]) -> Result<Database, String> {
    codec::read(bytes, None).map(Database::from)
}

fn tag(database: &Database, moves: &str) -> Option<String> {
    database.entry(&stones(moves))?.evaluation.tag()
}

fn comment(database: &Database, moves: &str) -> Option<String> {
    database.entry(&stones(moves)).map(Entry::comment)
}

fn set_comment(database: &mut Database, moves: &str, text: &str) {
    database.edit(&stones(moves), |entry| entry.set_comment(text)).unwrap();
}

#[test]
fn a_file_is_read_and_made_again_byte_for_byte() {
    let mut made = Database::default();
    set_comment(&mut made, "h8", " one \"q\"\r\ntwo\n");
    made.set_board_text(&stones("h8"), point("i8"), "a bc").unwrap();
    made.improve(&stones("h8 i9"), Score::Loss(4), 0);
    let estimate = Evaluation { value: -120, depth: 12, bound: 3, ..Evaluation::default() };
    made.edit(&stones("h8 h9"), |entry| entry.evaluation = estimate);
    assert_eq!(made.to_bytes(false), FILE);

    let database = read(&made.to_bytes(true)).unwrap();
    assert_eq!(database.to_bytes(false), FILE);
    let shown = |it: &KnownMove| {
        format!(
            "{} {}{}",
            it.at,
            it.evaluation.tag().unwrap(),
            it.board_text.as_deref().unwrap_or("")
        )
    };
    let moves: Vec<_> = database.known_moves(&stones("h8")).iter().map(shown).collect();
    assert_eq!(moves[..4], ["g7 w5", "h7 64%abc", "i7 w5", "g8 64%abc"]);
    assert_eq!(moves.len(), 8);
}

#[test]
fn every_cut_of_a_file_is_refused() {
    for whole in [FILE.to_vec(), read(FILE).unwrap().to_bytes(true)] {
        // A frame's last bytes are its end mark and its checksum, which hold no entry.
        let last = whole.len() - if whole == FILE { 0 } else { 8 };
        assert!((1..last).all(|length| read(&whole[..length]).is_err()));
    }
    assert!(read(&[FILE, b"\0"].concat()).unwrap_err().contains("goes on after"));
    assert!(read(b"SQLite format 3\0").unwrap_err().contains("no position database"));
}

#[test]
fn an_old_file_has_its_text_in_a_code_page() {
    let text = "Чёрные выигрывают после этого хода";
    let (bytes, ..) = encoding_rs::WINDOWS_1251.encode(text);
    let length = (5 + bytes.len() as u16).to_le_bytes();
    let file =
        [b"\x01\0\0\0\x05\0\x02\x0f\x0f\x07\x07", &length[..], b"\xff\0\0\0\0", &bytes].concat();
    assert_eq!(comment(&read(&file).unwrap(), "h8").unwrap(), text);
}

#[test]
fn a_comment_stays_a_comment_whatever_it_says() {
    let mut database = Database::default();
    set_comment(&mut database, "h8", "@BTXT@76abc");
    assert_eq!(comment(&database, "h8").unwrap(), "@BTXT@76abc");
    assert!(database.known_moves(&stones("h8")).is_empty());
    assert!(database.edit(&stones("h8"), |it| it.set_comment(&"x".repeat(70_000))).is_err());
    set_comment(&mut database, "h8", "=1+1,\"\n");
    assert!(database.to_csv(None).ends_with("0,r-15-15-h8--w,(none),0,0,none,\"'=1+1,\"\"\"\n"));
}

#[test]
fn a_result_outlasts_an_estimate_and_a_deep_estimate_a_shallow_one() {
    let (mut database, here) = (Database::default(), stones("h8"));
    let mut after_storing = |score, depth| {
        database.improve(&here, score, depth);
        tag(&database, "h8").unwrap()
    };
    assert_eq!(after_storing(Score::Estimate(0), 20), "50%");
    assert_eq!(after_storing(Score::Estimate(-250), 15), "50%");
    assert_eq!(after_storing(Score::Estimate(-250), 21), "72%");
    assert_eq!(after_storing(Score::Loss(600), 1), "w*");
    assert_eq!(after_storing(Score::Loss(8), 1), "w9");
    assert_eq!(after_storing(Score::Loss(10), 30), "w9");
    assert_eq!(after_storing(Score::Estimate(5), 90), "w9");
}

#[test]
fn a_position_is_lost_only_when_every_defence_is() {
    // Black has an open three, which only g8 and k8 stop.
    let (three, mut database) = ("h8 a1 i8 a3 j8", Database::default());
    database.visit_line(&position(three));
    let (mut others, start) = (position(three).legal_moves(), stones(three));
    others.retain(|&at| ![point("g8"), point("k8")].contains(&at));
    for at in others.into_iter().chain([point("g8")]) {
        database.store(&start.after(at), Score::Win(3), 0);
    }
    assert_eq!((tag(&database, three), tag(&database, "h8 a1 i8 a3")), (None, None));
    assert_eq!(database.ruled_out(&position(three)).len(), 219);

    database.store(&start.after(point("k8")), Score::Win(9), 0);
    assert_eq!(tag(&database, three).unwrap(), "w11");
    assert_eq!(tag(&database, "h8 a1 i8 a3").unwrap(), "l12");
    assert_eq!(tag(&database, "h8 a1 i8"), None);
}

#[test]
fn a_four_has_one_defence_and_a_foul_wins_nothing() {
    let (four, mut database) = ("h8 g8 i8 a3 j8 a5 k8", Database::default());
    database.visit_line(&position(four));
    database.store(&stones(four).after(point("l8")), Score::Win(5), 0);
    assert_eq!(tag(&database, four).unwrap(), "w7");

    // The same stones can be reached without the foul, so the child may well be won.
    let before = "f8 a1 g8 a3 h6 o5 h7 o15";
    database.visit(&stones(before));
    database.store(&stones(before).after(point("h8")), Score::Loss(4), 0);
    assert_eq!(tag(&database, before), None);
}

#[test]
fn a_search_speaks_for_its_position_only_if_it_left_out_nothing_that_may_hold() {
    let (moves, mut database) = ("h8 i9 j8", Database::default());
    let (here, loses) = (position(moves), [(point("a1"), Score::Loss(4))]);
    database.store_search(&here, &loses, 5, &[point("i8")]);
    assert_eq!(
        (tag(&database, "h8 i9 j8 a1").unwrap(), tag(&database, moves)),
        ("l4".into(), None)
    );
    database.store_search(&here, &[(point("g8"), Score::Estimate(0))], 5, &[]);
    assert!(database.entry(&stones("h8 i9 j8 g8")).is_none());
    database.improve(&stones("h8 i9 j8 i8"), Score::Win(11), 0);
    database.store_search(&here, &loses, 5, &[point("i8")]);
    assert_eq!(tag(&database, moves).unwrap(), "w13");
}

#[test]
fn a_deletion_spares_what_another_line_reaches() {
    let mut database = Database::default();
    for line in ["h8 h9 i10 j7 k6", "h8 j7 i10 h9", "h8 h9 a1 b2"] {
        database.visit_line(&position(line));
    }
    let mut branch = database.branch(&stones("h8 j7"));
    assert_eq!((branch.len(), database.len()), (5, 9));
    assert_eq!(branch.delete_below(&stones("h8"), Filter::Won, true), 0);
    assert_eq!(database.delete_below(&stones("h8 h9"), Filter::All, false), 3);
    assert!(database.entry(&stones("h8 h9 i10 j7 k6")).is_some());
}

fn on_disk(path: &Path) -> Database {
    read(&std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn two_programs_lose_nothing_of_each_others() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    std::fs::write(&path, FILE).unwrap();
    let [ours, theirs] = [(); 2].map(|()| DatabaseFile::open(&path).unwrap());
    set_comment(&mut theirs.database(), "h8", "theirs");
    set_comment(&mut theirs.database(), "h8 a1", "new");
    theirs.database().delete(&stones("h8 i9"));
    set_comment(&mut ours.database(), "h8", "ours");
    ours.database().improve(&stones("h8 a1"), Score::Win(9), 0);
    theirs.save().unwrap();
    ours.save().unwrap();
    for database in [&on_disk(&path), &*ours.database()] {
        assert_eq!(comment(database, "h8").unwrap(), "ours\n\ntheirs");
        assert_eq!(
            comment(database, "h8 a1").zip(tag(database, "h8 a1")),
            Some(("new".into(), "l10".into()))
        );
        assert_eq!(comment(database, "h8 i9"), None);
    }

    // A program that merges nothing writes back what it read at the start.
    std::fs::write(&path, FILE).unwrap();
    set_comment(&mut ours.database(), "h8 b2", "later");
    drop(ours);
    let database = on_disk(&path);
    assert_eq!(
        (tag(&database, "h8 a1"), comment(&database, "h8 b2")),
        (Some("l10".into()), Some("later".into()))
    );
}

#[test]
fn an_open_file_saves_itself_but_never_over_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.db");
    let file = DatabaseFile::saving_every(&path, Duration::from_millis(1)).unwrap();
    set_comment(&mut file.database(), "h8", "first");
    let mut patience =
        std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(2))).take(100_000);
    assert!(patience.any(|()| path.exists()));
    assert_eq!(comment(&on_disk(&path), "h8").unwrap(), "first");

    std::fs::write(&path, &FILE[..50]).unwrap();
    set_comment(&mut file.database(), "h8", "second");
    assert!(patience.any(|()| file.take_warning().is_some()));
    assert!(file.close().unwrap_err().to_string().contains("a.db.unsaved.db"));
    assert_eq!(std::fs::read(&path).unwrap(), FILE[..50]);
    assert_eq!(comment(&on_disk(&folder.path().join("a.db.unsaved.db")), "h8").unwrap(), "second");
    assert!(DatabaseFile::open(&path).is_err());
}

/// Short games in the middle of a small board, where symmetries and transpositions are common.
fn games() -> impl Strategy<Value = Vec<Position>> {
    let game = proptest::collection::vec((2..5u8, 2..5u8), 1..7).prop_map(|points| {
        let empty = Position::new(Size::new(7, 7).unwrap(), Rule::Standard);
        points.iter().fold(empty, |game, &(x, y)| after(&game, Point::new(x, y)).unwrap_or(game))
    });
    proptest::collection::vec(game, 1..8)
}

/// The slow twin of a key: every image of the stones.
fn images(position: &Position) -> BTreeSet<BTreeSet<(Point, crate::game::Side)>> {
    let image = |it: Symmetry| {
        position.stones().map(|(at, side)| (it.point(at, position.size()), side)).collect()
    };
    Symmetry::all().map(image).into()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_key_and_a_board_text_are_shared_by_just_the_images(games in games(), x in 0..7u8, y in 0..2u8) {
        let (key, first) = (|game| Stones::of(game).unwrap().key(), &games[0]);
        for game in &games {
            prop_assert_eq!(key(game) == key(first), images(game) == images(first));
        }
        let (mut database, marked) = (Database::default(), after(first, Point::new(x, y)).unwrap());
        database.set_board_text(&Stones::of(first).unwrap(), Point::new(x, y), "A").unwrap();
        let known = database.known_moves(&Stones::of(first).unwrap());
        let found: Vec<_> = known.iter().filter(|it| it.board_text.is_some()).map(|it| it.at).collect();
        let mut alike = first.legal_moves();
        alike.retain(|&at| images(&after(first, at).unwrap()) == images(&marked));
        prop_assert_eq!(found, alike);
    }

    #[test]
    fn a_database_survives_a_tree(games in games()) {
        let mut database = Database::default();
        for (index, game) in (0..).zip(&games) {
            let stones = Stones::of(game).unwrap();
            database.visit_line(game);
            database.improve(&stones, Score::Estimate(40 * index - 100), 20);
            database.edit(&stones, |entry| entry.set_comment(&format!("game {index}"))).unwrap();
            database.set_board_text(&stones, Point::new(index as u8, 1), "A").unwrap();
        }
        let ((trees, unfit), mut again) = (database.trees().unwrap(), Database::default());
        prop_assert_eq!((trees[0].len(), unfit), (database.len() + 1, 0));
        prop_assert!(again.add_tree(&trees[0]).unwrap().is_empty());
        let contents = |database: &Database| {
            let entries = database.entries().into_iter().map(|(key, entry)| {
                let moves = database.known_moves(&key.stones().unwrap());
                format!("{key:?} {} {} {moves:?}", entry.evaluation, entry.comment())
            });
            entries.collect::<Vec<_>>()
        };
        prop_assert_eq!(contents(&again), contents(&database));
    }
}
