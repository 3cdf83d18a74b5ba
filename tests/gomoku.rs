//! The rules and the engine, through the library's public interface.

use flagstone::game::{Game, Outcome, Side};
use flagstone::gomoku::{BLACK, Engine, Foul, MoveError, Point, Position, Rule, Size, WHITE};
use flagstone::search::{Limits, Report, Score};
use std::collections::BTreeSet;

fn point(text: &str) -> Point {
    text.parse().unwrap()
}

fn set_up(rule: Rule, black: &str, white: &str, to_move: Side) -> Position {
    let stones = |text, side| Point::parse_list(text).unwrap().into_iter().map(move |p| (p, side));
    let stones = stones(black, BLACK).chain(stones(white, WHITE));
    Position::with_stones(Size::default(), rule, stones, to_move).unwrap()
}

fn played(rule: Rule, moves: &str) -> Position {
    let mut position = Position::new(Size::default(), rule);
    Point::parse_list(moves).unwrap().into_iter().for_each(|p| position.play(p).unwrap());
    position
}

fn outcome_after(mut position: Position, next: &str) -> Option<Outcome> {
    position.play(point(next)).unwrap();
    position.outcome()
}

fn search(position: &Position, nodes: u64) -> Report<Point> {
    Engine::with_seed(1).search(position, &Limits::nodes(nodes)).unwrap()
}

const BLACK_WINS: Option<Outcome> = Some(Outcome::Win(BLACK));
const WHITE_WINS: Option<Outcome> = Some(Outcome::Win(WHITE));

#[test]
fn each_rule_judges_six_and_a_shut_five_its_own_way() {
    let by_rule = |black, white, side, next| -> Vec<_> {
        Rule::ALL
            .iter()
            .map(|&rule| outcome_after(set_up(rule, black, white, side), next))
            .collect()
    };
    let (row, ends) = ("d8e8f8h8i8", "c8j8");
    assert_eq!(by_rule(row, ends, BLACK, "g8"), [BLACK_WINS, None, WHITE_WINS, BLACK_WINS, None]);
    assert_eq!(by_rule(ends, row, WHITE, "g8"), [WHITE_WINS, None, WHITE_WINS, WHITE_WINS, None]);
    assert_eq!(
        by_rule("d8e8f8h8", "c8i8", BLACK, "g8"),
        [BLACK_WINS, BLACK_WINS, BLACK_WINS, None, None]
    );
    // Neither the edge nor a stone beyond a gap shuts a five.
    assert_eq!(by_rule("a8b8c8d8", "f8", BLACK, "e8"), [BLACK_WINS; 5]);
    assert_eq!(by_rule("d8e8f8h8", "c8j8", BLACK, "g8"), [BLACK_WINS; 5]);
}

#[test]
fn fouls_are_named() {
    let foul = |black, white| set_up(Rule::Renju, black, white, BLACK).foul_at(point("h8"));
    assert_eq!(foul("f8g8 h6h7", ""), Some(Foul::DoubleThree));
    assert_eq!(foul("f8g8 h6h7", "e8"), None);
    assert_eq!(foul("e8f8g8 h5h6h7", "d8h4"), Some(Foul::DoubleFour));
    assert_eq!(foul("e8 g8i8 k8", ""), Some(Foul::DoubleFour));
    assert_eq!(foul("e8f8g8i8j8", ""), Some(Foul::Overline));
    assert_eq!(foul("e8f8g8 h6h7", "d8"), None, "a four and a three");
    assert_eq!(foul("e8f8g8i8j8 h4h5h6h7", ""), None, "five outranks an overline");
    assert_eq!(foul("f8g8 h6h7 i9i10i11i12", "d8"), None, "the row's straight four is a five");
    assert_eq!(foul("f8g8 h6h7 i5i6i7", "d8"), None, "the row's straight four is a double four");
}

#[test]
fn a_win_in_the_corner_ends_the_game_and_names_its_row() {
    let mut position = played(Rule::Freestyle, "k15a1l15a3o15a5n15a7m15");
    assert_eq!(position.outcome(), BLACK_WINS);
    assert_eq!(position.winning_row(), Point::parse_list("k15l15m15n15o15").ok());
    assert_eq!(position.legal_moves(), []);
    assert_eq!(position.play(point("h8")), Err(MoveError::GameOver));
    assert_eq!(Engine::new().search(&position, &Limits::depth(1)), None);
}

#[test]
fn refused_and_undone_moves_leave_no_trace() {
    let mut position = played(Rule::Freestyle, "h8a1i8a3j8a5");
    let before = position.clone();
    assert_eq!(position.play(point("h8")), Err(MoveError::Occupied(point("h8"))));
    assert_eq!(position.play(point("p1")), Err(MoveError::OffBoard(point("p1"))));
    position.play(point("k8")).unwrap();
    assert_eq!(position.undo(), Some(point("k8")));
    assert_eq!(position, before);
    Point::parse_list("g8a7l8").unwrap().into_iter().for_each(|p| position.play(p).unwrap());
    assert_eq!(position.outcome(), None);
    assert_eq!(played(Rule::Freestyle, "").undo(), None);
}

#[test]
fn a_full_board_is_a_draw() {
    let size = Size::new(5, 5).unwrap();
    let sides = "XXOOXOOXXOXXOOXOOXXOXXOOX".chars().map(|c| if c == 'X' { BLACK } else { WHITE });
    let stones = size.points().zip(sides).take(24);
    let position = Position::with_stones(size, Rule::Freestyle, stones, BLACK).unwrap();
    assert_eq!(outcome_after(position, "e5"), Some(Outcome::Draw));
}

#[test]
fn the_search_plays_by_the_rule() {
    let best = |rule| search(&set_up(rule, "d8e8f8h8i8b2", "c3d4e5f6o15o1", BLACK), 5000).best_move;
    assert_eq!(best(Rule::Freestyle), point("g8"));
    assert_eq!(best(Rule::Standard), point("g7"));
}

#[test]
fn a_win_that_needs_an_overline_is_not_claimed() {
    // After h8 h9 i8, the four is open only if j8 may make six.
    let score =
        |rule| search(&set_up(rule, "f8g8k8h5h6h7 h8i8", "d8h4a1a15o1o15 h9", WHITE), 1).score;
    assert_eq!(score(Rule::Freestyle), Score::Loss(2));
    assert!(!score(Rule::Standard).is_forced() && !score(Rule::Renju).is_forced());
}

#[test]
fn estimates_and_proofs_are_told_apart() {
    assert!(!search(&played(Rule::Freestyle, "h8i9h9"), 30_000).score.is_forced());
    assert_eq!(search(&played(Rule::Freestyle, "h8a1i8a3j8a5k8"), 100).score, Score::Loss(2));
}

#[test]
fn a_forbidden_block_loses_but_is_not_played() {
    let position = set_up(Rule::Renju, "e7f7g8g9b2", "c3d4e5f6o15", BLACK);
    let report = search(&position, 1000);
    assert_eq!(report.score, Score::Loss(2));
    assert!(position.legal_moves().contains(&report.best_move));
}

#[test]
fn white_wins_by_forcing_a_foul() {
    let report = search(&set_up(Rule::Renju, "e7f7g8g9b2", "c3d4e5o15o13", WHITE), 5000);
    assert_eq!((report.best_move, report.score), (point("f6"), Score::Win(3)));
}

#[test]
fn spare_fours_do_not_hide_a_win() {
    let corners = "a1b1c1 o1o2o3 m15n15o15 a13a14a15";
    let report = search(&set_up(Rule::Freestyle, "g8h8 i9i10", corners, BLACK), 1_000_000);
    assert!(matches!(report.score, Score::Win(_)), "{report}");
}

#[test]
fn a_lost_side_still_blocks() {
    let position = played(Rule::Freestyle, "h8h7i7g9h6g5g7i6g8f8f6e5f5j10i10i11k9h10j12l10");
    assert_eq!(search(&position, 20_000).best_move, point("e7"));
    let open_four = set_up(Rule::Freestyle, "k10k12k13", "j9j10j11j12", BLACK);
    assert!([point("j8"), point("j13")].contains(&search(&open_four, 1000).best_move));
}

#[test]
fn one_node_is_enough_for_a_legal_move() {
    for moves in ["", "h8", "h8h7i8i7j8"] {
        let position = played(Rule::Renju, moves);
        assert!(position.legal_moves().contains(&search(&position, 1).best_move));
    }
}

#[test]
fn the_seed_chooses_among_equal_replies() {
    let position = played(Rule::Freestyle, "h8");
    let reply =
        |seed| Engine::with_seed(seed).search(&position, &Limits::nodes(2000)).unwrap().best_move;
    assert_eq!(reply(3), reply(3));
    assert!((0..12).map(reply).collect::<BTreeSet<_>>().len() > 2);
}

#[test]
fn more_threads_keep_to_the_limits_and_find_the_same_win() {
    let mut limits = Limits::nodes(20_000);
    limits.threads = std::num::NonZeroUsize::new(3);
    let mut position = set_up(Rule::Freestyle, "h8i8j9j10", "a1a3o1o3", BLACK);
    let mut engine = Engine::new();
    while let Some(report) = engine.search(&position, &limits) {
        let is_right = match report.score {
            Score::Win(_) => position.side_to_move() == BLACK,
            Score::Loss(_) => position.side_to_move() != BLACK,
            _ => false,
        };
        assert!(is_right, "{report}");
        position.play(report.best_move).unwrap();
    }
    let quiet = engine.search(&played(Rule::Renju, "h8i9"), &limits).unwrap();
    assert!(quiet.nodes >= 20_000 && !quiet.score.is_forced(), "{quiet}");
}
