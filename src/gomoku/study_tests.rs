//! Several lines, excluded moves and dead stones, against the referee.

use super::flags::{Flags, Rank};
use super::samples::{random_positions, set_up, winning_points};
use super::{BLACK, Engine, Point, Position, Rule, Scope, Size, WHITE};
use crate::game::{Game, Outcome, Side};
use crate::search::{Limits, Report, Score};

fn points(text: &str) -> Vec<Point> {
    Point::parse_list(text).unwrap()
}

fn lines(engine: &mut Engine, position: &Position, nodes: u64, scope: Scope) -> Vec<Report<Point>> {
    engine.search_lines(position, &Limits::nodes(nodes), scope, |_| {})
}

fn moves_where(lines: &[Report<Point>], test: impl Fn(Score) -> bool) -> Vec<Point> {
    let mut moves: Vec<_> = lines.iter().filter(|l| test(l.score)).map(|l| l.best_move).collect();
    moves.sort();
    moves
}

fn open_three(side_to_move: Side) -> Position {
    set_up(Rule::Freestyle, "h8 i8 j8", "a1 a7 o15", side_to_move)
}

#[test]
fn each_line_has_its_own_move_and_score() {
    let found = lines(&mut Engine::with_seed(0), &open_three(BLACK), 20_000, Scope::best(4));
    assert_eq!(found.len(), 4);
    assert_eq!(moves_where(&found[..2], |score| score == Score::Win(3)), points("g8 k8"));
    assert_eq!(moves_where(&found[2..], |score| score == Score::Win(3)), []);
    assert_ne!(found[2].best_move, found[3].best_move);
}

#[test]
fn every_move_is_rated_and_only_the_defences_hold() {
    let found = lines(&mut Engine::with_seed(0), &open_three(WHITE), 20_000, Scope::EVERY_MOVE);
    assert_eq!(found.len(), 225 - 6);
    assert_eq!(moves_where(&found, |score| score != Score::Loss(4)), points("g8 k8"));
    assert_eq!(moves_where(&found[..2], |_| true), points("g8 k8"));
}

#[test]
fn excluded_moves_prove_nothing_and_leave_no_trace() {
    let mut engine = Engine::with_seed(0);
    let excluded = points("g8 k8");
    let scope = Scope { lines: 1, excluded: &excluded };
    for nodes in [0, 20_000] {
        let best = &lines(&mut engine, &open_three(BLACK), nodes, scope)[0];
        assert!(!excluded.contains(&best.best_move) && best.score != Score::Win(3), "{best}");
        assert_eq!(best.depth > 2, nodes > 0);
    }
    assert_eq!(lines(&mut engine, &open_three(WHITE), 20_000, scope)[0].score, Score::Loss(4));
    let free = engine.search(&open_three(WHITE), &Limits::nodes(2000)).unwrap();
    assert!(excluded.contains(&free.best_move) && !free.score.is_forced(), "{free}");
}

#[test]
fn the_one_point_left_is_searched_however_remote() {
    let (mut engine, position) = (Engine::with_seed(0), open_three(BLACK));
    let mut excluded = position.legal_moves();
    assert_eq!(lines(&mut engine, &position, 999, Scope { lines: 2, excluded: &excluded }), []);
    excluded.retain(|&point| point != Point::new(14, 0));
    let found = lines(&mut engine, &position, 999, Scope { lines: 2, excluded: &excluded });
    assert_eq!(moves_where(&found, |_| true), points("o1"));
    assert!(found[0].depth > 0);
}

/// Whether `winner` wins within `plies` whatever the other side does, by the referee alone.
fn is_won(position: &mut Position, winner: Side, plies: u32) -> bool {
    if position.outcome().is_some() || plies == 0 {
        return position.outcome() == Some(Outcome::Win(winner));
    }
    let (mut moves, is_winner) = (position.legal_moves(), position.side_to_move() == winner);
    if moves.is_empty() {
        moves.extend(position.empty_points());
    }
    let wins = |point| {
        position.play(point).unwrap();
        let won = is_won(position, winner, plies - 1);
        position.undo();
        won
    };
    if is_winner { moves.into_iter().any(wins) } else { moves.into_iter().all(wins) }
}

/// Random positions in which every fifth stone is dead.
fn with_dead_stones(width: u32, games: u32, most_moves: usize) -> Vec<Position> {
    let kill = |position: Position| {
        let dead: Vec<Point> = position.moves().iter().copied().step_by(5).collect();
        let live = position.stones().filter(|stone| !dead.contains(&stone.0));
        let (size, rule, mover) = (position.size(), position.rule(), position.side_to_move());
        Position::with_stones(size, rule, live, mover).unwrap().with_dead_stones(dead).unwrap()
    };
    let positions =
        random_positions(Size::new(width, width).unwrap(), Rule::ALL, games, most_moves);
    positions.into_iter().map(kill).filter(|position| position.outcome().is_none()).collect()
}

#[test]
fn lines_are_legal_and_ordered_and_their_short_proofs_hold() {
    let mut engine = Engine::with_seed(0);
    let plain = random_positions(Size::new(6, 6).unwrap(), Rule::ALL, 3, 36);
    let positions = plain.into_iter().chain(with_dead_stones(6, 3, 36));
    let mut proofs = 0;
    for (index, position) in positions.filter(|p| p.empty_points().count() < 22).enumerate() {
        let excluded: Vec<_> = position.empty_points().skip(1).step_by(3).collect();
        let scope = Scope { lines: 1 + index % 4, excluded: &excluded };
        let found = lines(&mut engine, &position, 100 + 37 * (index as u64 % 40), scope);
        let chances = found.iter().map(|line| super::win_chance(line.score));
        assert!(chances.is_sorted_by(|a, b| a >= b), "{found:?}");
        let us = position.side_to_move();
        let ends_within = |point, winner, plies: u32| {
            let mut after = position.clone();
            after.play(point).unwrap();
            is_won(&mut after, winner, plies - 1)
        };
        for line in &found {
            assert!(!excluded.contains(&line.best_move));
            let mut played = position.clone();
            let mut moves = [line.best_move].into_iter().chain(line.continuation.iter().copied());
            moves.try_for_each(|point| played.play(point)).unwrap();
            let holds = match line.score {
                Score::Win(plies @ ..=5) => ends_within(line.best_move, us, plies),
                Score::Loss(plies @ ..=4) => position.legal_moves().into_iter().all(|point| {
                    let is_above = found.iter().any(|other| other.best_move == point);
                    point != line.best_move && (is_above || excluded.contains(&point))
                        || ends_within(point, !us, plies)
                }),
                _ => continue,
            };
            assert!(holds, "{line} {position:?}");
            proofs += 1;
        }
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn flags_and_referee_agree_about_dead_stones() {
    let (mut fives, mut fouls) = (0, 0);
    for position in with_dead_stones(10, 8, 70) {
        let flags = Flags::new(&position, 0);
        for side in Side::BOTH {
            let found: Vec<Point> = flags.ranked(side, Rank::Five).map(Point::from).collect();
            assert_eq!(found, winning_points(&position, side), "{position:?}");
            fives += found.len();
        }
        for point in position.empty_points() {
            let forbidden = position.foul_at(point).is_some();
            assert_eq!(flags.is_forbidden(point.into(), BLACK), forbidden, "{point} {position:?}");
            fouls += usize::from(forbidden);
        }
    }
    assert!(fives > 50 && fouls > 10, "{fives} {fouls}");
}

#[test]
fn a_dead_stone_takes_its_point_and_shuts_no_row() {
    let with_dead = |rule, dead| {
        set_up(rule, "h8 i8 j8 k8", "g8", BLACK).with_dead_stones(points(dead)).unwrap()
    };
    assert_eq!(winning_points(&with_dead(Rule::Freestyle, "l8"), BLACK), []);
    assert_eq!(winning_points(&with_dead(Rule::StandardCaro, "m8"), BLACK), points("l8"));
    assert!(with_dead(Rule::Freestyle, "l8").play(Point::new(11, 7)).is_err());
}

#[test]
fn dead_stones_can_leave_no_room_for_a_win() {
    let (mut engine, limits) = (Engine::with_seed(0), Limits::nodes(20_000));
    let position = set_up(Rule::Freestyle, "h8 i8 h9 i9", "a1 a7 o15 o1", BLACK);
    assert!(matches!(engine.search(&position, &limits).unwrap().score, Score::Win(_)));
    // A ring of dead stones leaves the same four no room for a five.
    let ring = |point: &Point| {
        let reach = (2 * point.x).abs_diff(15).max((2 * point.y).abs_diff(15));
        reach == 5
    };
    let walled_in = position.with_dead_stones(Size::default().points().filter(ring)).unwrap();
    let report = engine.search(&walled_in, &limits).unwrap();
    assert!(!report.score.is_forced(), "{report}");
}

#[test]
fn pondering_spares_the_next_search_its_work() {
    // White's only block leaves Black a win that takes some finding.
    let position = set_up(Rule::Freestyle, "h8 i8 h9 i9 a2 a3 a4 a5", "a1 o8 o15 o1", WHITE);
    let mut after = position.clone();
    after.play(Point::new(0, 5)).unwrap();
    let limits = Limits::depth(8);
    let cold = Engine::with_seed(0).search(&after, &limits).unwrap();
    let mut engine = Engine::with_seed(0);
    engine.ponder(&position, &limits);
    let warm = engine.search(&after, &limits).unwrap();
    assert!(matches!(warm.score, Score::Win(_)) && warm.nodes < cold.nodes, "{cold} {warm}");
}

#[test]
fn every_foul_is_explained_by_enough_lines_of_black_stones() {
    use super::Foul;
    let mut seen = std::collections::HashSet::new();
    let games = random_positions(Size::new(12, 12).unwrap(), &[Rule::Renju], 12, 80);
    for position in games.iter().step_by(4) {
        for found in position.empty_points().filter_map(|point| position.explain_foul(point)) {
            let (least, lengths) = match found.foul {
                Foul::Overline => (1, 6..=9),
                Foul::DoubleFour => (2, 4..=4),
                Foul::DoubleThree => (2, 3..=3),
            };
            let fits = |line: &Vec<Point>| {
                let black = line.iter().filter(|&&point| position.stone_at(point) == Some(BLACK));
                lengths.contains(&line.len())
                    && line.contains(&found.point)
                    && black.count() == line.len() - 1
            };
            assert!(
                found.lines.len() >= least && found.lines.iter().all(fits),
                "{found:?} {position:?}"
            );
            seen.insert(found.foul);
        }
    }
    assert_eq!(seen.len(), 3);
}
