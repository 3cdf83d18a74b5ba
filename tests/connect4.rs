//! Connect Four through the library's public interface.

use flagstone::connect4::{Column, Engine, GREEN, MoveError, Position, Size, Solver};
use flagstone::game::{Game, Outcome, Side};
use flagstone::search::{Limits, Score};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use std::collections::HashSet;

fn position(moves: &str) -> Position {
    Position::parse(Size::default(), moves).unwrap()
}

fn children(position: &Position) -> impl Iterator<Item = Position> {
    position.legal_moves().into_iter().map(|column| {
        let mut next = position.clone();
        next.play(column).unwrap();
        next
    })
}

#[test]
fn the_referee_reaches_the_known_numbers_of_positions() {
    let mut level = vec![position("")];
    for count in [7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275] {
        let stones =
            |p: &Position| p.size().columns().map(|c| p.stones_in(c).to_vec()).collect::<Vec<_>>();
        let mut seen = HashSet::new();
        level = level.iter().flat_map(children).filter(|next| seen.insert(stones(next))).collect();
        assert_eq!(level.len(), count);
    }
}

#[test]
fn a_win_is_noticed_and_can_be_undone() {
    let mut game = position("76654554144");
    assert_eq!(game.outcome(), Some(Outcome::Win(GREEN)));
    assert_eq!(
        game.winning_line().unwrap(),
        [(3, 3), (4, 2), (5, 1), (6, 0)].map(|(x, y)| (Column(x), y))
    );
    assert_eq!(game.play(Column(0)), Err(MoveError::AlreadyWon));
    assert_eq!(game.undo(), Some(Column(3)));
    assert_eq!(game, position("7665455414"));
}

#[test]
fn a_full_board_is_a_draw() {
    let game = Position::parse("4x4".parse().unwrap(), "1212 2121 3434 4343").unwrap();
    assert_eq!((game.outcome(), game.legal_moves()), (Some(Outcome::Draw), vec![]));
    assert_eq!(Engine::new().search(&game, &Limits::default()), None);
}

#[test]
fn wide_boards_separate_their_moves() {
    let game = Position::parse("12x4".parse().unwrap(), "12, 1 10").unwrap();
    assert_eq!(game.moves(), [Column(11), Column(0), Column(9)]);
    assert_eq!(game.to_string(), "12,1,10");
}

/// The published result of a board: 0 for a draw, or the move on which it is won.
fn check_published_values(boards: &[(u32, u32, i32)]) {
    let mut solver = Solver::new(64 << 20).unwrap();
    for &(width, height, last_move) in boards {
        let size = Size::new(width, height).unwrap();
        let spare = (size.area() as i32 - last_move) / 2 + 1;
        let expected = if last_move == 0 {
            0
        } else if last_move % 2 == 1 {
            spare
        } else {
            -spare
        };
        assert_eq!(solver.solve(&Position::new(size)), expected, "{size}");
    }
}

#[test]
fn small_boards_have_their_published_values() {
    check_published_values(&[
        (4, 4, 0),
        (4, 5, 0),
        (4, 6, 0),
        (4, 7, 0),
        (5, 4, 0),
        (5, 5, 0),
        (6, 4, 24),
        (7, 4, 0),
    ]);
}

#[test]
#[ignore = "slow without a release build"]
fn boards_up_to_36_cells_have_their_published_values() {
    let draws = [(4, 8, 0), (4, 9, 0), (5, 6, 0), (5, 7, 0), (6, 5, 0), (7, 5, 0)];
    check_published_values(&[&draws[..], &[(8, 4, 32), (9, 4, 36), (6, 6, 36)]].concat());
}

#[test]
fn a_lost_engine_still_blocks() {
    let report = Engine::new().search(&position("27374"), &Limits::nodes(100)).unwrap();
    assert_eq!(report.score, Score::Loss(2));
    assert!([Column(0), Column(4)].contains(&report.best_move));
}

#[test]
fn the_heuristic_beats_random_play_on_large_boards() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for size in ["9x7", "16x7", "8x15"] {
        let (mut game, mut engine) = (Position::new(size.parse().unwrap()), Engine::with_seed(1));
        while let Some(report) = engine.search(&game, &Limits::nodes(3000)) {
            game.play(report.best_move).unwrap();
            if let Some(&reply) = game.legal_moves().choose(&mut rng) {
                game.play(reply).unwrap();
            }
        }
        assert_eq!(game.outcome(), Some(Outcome::Win(GREEN)), "{size} {game}");
    }
}

#[test]
fn the_opening_has_its_published_scores() {
    let mut solver = Solver::new(1 << 20).unwrap();
    assert_eq!(solver.solve_columns(&position("")), [-2, -1, 0, 1, 0, -1, -2].map(Some));
    assert_eq!(solver.solve_columns(&position("4")), [-4, -2, -2, -1, -2, -2, -4].map(Some));
    assert_eq!(solver.nodes(), 0);
    let report = Engine::new().search(&position(""), &Limits::nodes(1)).unwrap();
    assert_eq!((report.best_move, report.score), (Column(3), Score::Win(41)));
}

#[test]
fn positions_that_other_books_got_wrong_score_the_same_without_ours() {
    let mut solver = Solver::new(16 << 20).unwrap();
    for pair in [["662144373551", "226744515337"], ["413116166565", "475772722323"]] {
        let mut scores = HashSet::new();
        for uses_book in [true, false] {
            solver.set_book(uses_book);
            scores.extend(pair.map(|moves| solver.solve(&position(moves))));
        }
        assert_eq!(scores.len(), 1, "{pair:?}");
    }
}

/// Plays from the empty board against opponents that err more or less often, and checks that the
/// engine's result is exact at every move, and so never gets worse.
fn check_perfect_play(games: u64, limits: impl Fn() -> Limits) {
    let mut judge = Solver::new(256 << 20).unwrap();
    for game_number in 0..games {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(game_number);
        let (mut engine, mut game) = (Engine::with_seed(game_number), position(""));
        let (side, mistakes_in_ten) =
            (Side::after(game_number as usize), [0, 1, 2, 4, 10][game_number as usize / 2 % 5]);
        while game.outcome().is_none() {
            let best = judge.solve(&game);
            if game.side_to_move() == side {
                let report = engine.search(&game, &limits()).unwrap();
                let is_forced_move = children(&game)
                    .filter(|next| !children(next).any(|end| end.winning_line().is_some()))
                    .count()
                    == 1;
                assert!(report.score.is_forced() || is_forced_move, "{game}: {report}");
                game.play(report.best_move).unwrap();
                assert_eq!(-judge.solve(&game), best, "{game}");
            } else {
                let mut replies: Vec<_> = children(&game).collect();
                replies.shuffle(&mut rng);
                let errs = rng.random_ratio(mistakes_in_ten, 10);
                game = replies.into_iter().find(|next| errs || -judge.solve(next) == best).unwrap();
            }
        }
        assert!(side != GREEN || game.outcome() == Some(Outcome::Win(GREEN)), "{game}");
    }
}

#[test]
fn the_engine_plays_perfectly_from_the_empty_board() {
    check_perfect_play(10, || Limits::nodes(150_000));
}

#[test]
#[ignore = "a benchmark: it goes by the clock, and needs a release build"]
fn a_thousand_games_at_100_ms_are_perfect() {
    check_perfect_play(1000, || Limits::time(std::time::Duration::from_millis(100)));
}
