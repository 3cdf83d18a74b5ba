//! The flags against the referee, against themselves from scratch, and against slow twins.

use super::context::{ContextParts, NeighbourParts};
use super::promotion::Band;
use super::{
    Cell, CellSet, Flags, ForcingCells, Knights, Leap, LineClass, LineContext, Neighbour,
    Promotion, Rank,
};
use crate::game::{Game, Side};
use crate::gomoku::Direction;
use crate::gomoku::samples::{
    check_games, check_positions, random_positions, set_up, winning_points,
};
use crate::gomoku::{BLACK, Point, Position, Rule, Size, WHITE};
use crate::simd::{Widest, with_instructions};
use std::collections::{HashMap, HashSet};

fn size(width: u32, height: u32) -> Size {
    Size::new(width, height).unwrap()
}

fn cell(text: &str) -> Cell {
    text.parse::<Point>().unwrap().into()
}

fn empty_points(position: &Position) -> impl Iterator<Item = Point> {
    position.size().points().filter(|&point| position.stone_at(point).is_none())
}

/// The class of `?` for Black in one row, where `|` is the edge of the board.
fn class_of(rule: Rule, row: &str) -> LineClass {
    let indent = if row.starts_with('|') { 0 } else { 6 };
    let places = || (indent..).map(|x| Point::new(x, 2)).zip(row.trim_start_matches('|').chars());
    let side = |mark| "XO".find(mark).map(Side::after);
    let stones = places().filter_map(|(point, mark)| Some((point, side(mark)?)));
    let position = Position::with_stones(size(26, 5), rule, stones, BLACK).unwrap();
    let centre = places().find(|place| place.1 == '?').unwrap().0;
    Flags::new(&position, 0).at(centre.into()).classes[BLACK].along(Direction::Row)
}

#[test]
fn line_classes_follow_the_rule() {
    use LineClass::*;
    // Freestyle, standard, renju, caro, standard caro.
    let rows = [
        ("XX?XX", [Five; 5]),
        ("XXX?XX", [Five, Dead, Overline, Five, Dead]),
        ("OXX?XXO", [Five, Five, Five, Dead, Dead]),
        ("|XX?XXO", [Five; 5]),
        ("XXX?", [OpenFour; 5]),
        ("XXX?.O", [OpenFour, OpenFour, OpenFour, Four, Four]),
        ("X.X?X.X", [OpenFour, OpenFour, TwinFour, OpenFour, OpenFour]),
        ("X.XXX?", [OpenFour, Four, Four, OpenFour, Four]),
        ("OXXX?", [Four; 5]),
        ("XX?", [WideThree; 5]),
        ("X.X?", [OpenThree; 5]),
        ("O.XX?.O", [Three, Three, Three, Dead, Dead]),
        ("X?", [WideTwo; 5]),
        ("X..?", [OpenTwo; 5]),
        ("OX?", [Two; 5]),
        ("?", [OpenOne; 5]),
        ("O?", [One; 5]),
        ("|.?..O", [Dead; 5]),
    ];
    for (row, expected) in rows {
        let classes: Vec<_> = Rule::ALL.iter().map(|&rule| class_of(rule, row)).collect();
        assert_eq!(classes, expected, "{row}");
    }
}

#[test]
fn placing_and_lifting_give_the_flags_of_a_fresh_start() {
    for size in [size(5, 5), size(26, 5), size(6, 26), size(26, 26), size(11, 11)] {
        check_games(size, Rule::ALL, 1, 110, |game| {
            let moves = game.last().unwrap().moves();
            let mut flags = Flags::new(&game[0], moves.len());
            for (index, &point) in moves.iter().enumerate() {
                flags.place(point.into(), Side::after(index));
                assert!(flags.same_as(&Flags::new(&game[index + 1], 0)), "{moves:?} {index}");
            }
            for (index, &point) in moves.iter().enumerate().rev() {
                assert_eq!(flags.lift(), point.into());
                assert!(flags.same_as(&Flags::new(&game[index], 0)), "{moves:?} {index}");
            }
        });
    }
}

#[test]
fn fives_and_counts_agree_with_the_referee() {
    let mut fives_seen = 0;
    let mut agree = |position: Position| {
        let flags = Flags::new(&position, 0);
        for side in Side::BOTH {
            let fives: Vec<Point> = flags.ranked(side, Rank::Five).map(Point::from).collect();
            assert_eq!(fives, winning_points(&position, side), "{position:?}");
            fives_seen += fives.len();
            let ranks: Vec<Rank> =
                empty_points(&position).map(|p| flags.rank(p.into(), side)).collect();
            for rank in
                [Rank::Foul, Rank::DoubleThree, Rank::FourThree, Rank::WinningFour, Rank::Five]
            {
                assert_eq!(flags.has(side, rank), ranks.contains(&rank));
            }
            assert_eq!(flags.has_four(side), ranks.iter().any(|&rank| rank >= Rank::Four));
        }
    };
    check_positions(size(9, 8), Rule::ALL, 3, 60, &mut agree);
    check_positions(size(26, 6), Rule::ALL, 1, 90, agree);
    assert!(fives_seen > 500, "{fives_seen}");
}

#[test]
fn fouls_agree_with_the_referee() {
    let (mut fouls, mut acquitted) = (0, 0);
    check_positions(size(12, 12), &[Rule::Renju], 40, 70, |position| {
        let flags = Flags::new(&position, 0);
        for point in empty_points(&position) {
            let forbidden = position.foul_at(point).is_some();
            assert_eq!(flags.is_forbidden(point.into(), BLACK), forbidden, "{point} {position:?}");
            assert!(!flags.is_forbidden(point.into(), WHITE));
            fouls += usize::from(forbidden);
            acquitted += usize::from(!forbidden && flags.is_suspect(point.into(), BLACK));
        }
    });
    assert!(fouls > 1000 && acquitted > 20, "{fouls} {acquitted}");
}

#[test]
fn blocks_are_exactly_the_moves_that_stop_every_five() {
    let mut with_two_blocks = 0;
    check_positions(size(8, 8), Rule::ALL, 8, 44, |position| {
        let (flags, us) = (Flags::new(&position, 0), position.side_to_move());
        if !flags.has(!us, Rank::Five) || flags.has(us, Rank::Five) {
            return;
        }
        let stops = |&point: &Point| {
            let mut after = position.clone();
            after.play(point).unwrap();
            winning_points(&after, !us).is_empty()
        };
        let expected: CellSet =
            position.legal_moves().into_iter().filter(stops).map(Cell::from).collect();
        assert_eq!(flags.blocks(!us).iter().collect::<CellSet>(), expected, "{position:?}");
        with_two_blocks += usize::from(expected.iter().count() == 2);
    });
    assert!(with_two_blocks > 0);
}

#[test]
fn the_block_of_a_four_is_known_before_it_is_made() {
    let mut known = 0;
    check_positions(size(9, 9), Rule::ALL, 6, 60, |position| {
        let (flags, us) = (Flags::new(&position, 0), position.side_to_move());
        for four in flags.fours(us).filter(|&four| !flags.is_forbidden(four, us)) {
            let next = crate::game::after(&position, four.into()).unwrap();
            if let (Some(block), None) = (flags.legal_block_after(four, us), next.outcome()) {
                assert!(next.would_win(block.into(), us), "{position} {four:?}");
                assert!(next.legal_moves().contains(&block.into()), "{position} {four:?}");
                known += 1;
            }
        }
    });
    assert!(known > 100, "{known}");
}

fn promotions(position: &Position, side: Side) -> Vec<(Point, Promotion)> {
    let mut found = Vec::new();
    Flags::new(position, 0)
        .promotions(side, |cell, promotion| found.push((cell.into(), promotion)));
    found
}

fn promotion_at(black: &str, white: &str, point: &str) -> Option<Promotion> {
    let found = promotions(&set_up(Rule::Freestyle, black, white, BLACK), BLACK);
    found.into_iter().find(|found| found.0 == cell(point).into()).map(|found| found.1)
}

#[test]
fn stand_ins_are_promoted_within_their_band() {
    // Column d makes a three or a four on d8, and column f on f8. Row 8 joins them with h8.
    let (d_three, d_four, f_three, f_four) = ("d10d11", "d10d11d12", "f5f6", "f4f5f6");
    let at = |black: &[&str], white, point| promotion_at(&black.concat(), white, point);

    assert_eq!(at(&[d_three], "", "d8"), None);
    assert_eq!(at(&[d_three, "g8"], "", "d8"), None);
    assert_eq!(at(&[d_three, "f8g8"], "", "d8"), Some(Promotion::SoleThree));
    for point in ["d8", "f8"] {
        assert_eq!(at(&[d_three, f_three, "g8"], "", point), Some(Promotion::SharedThree));
        assert_eq!(at(&[d_four, f_four, "g8"], "d13f3", point), Some(Promotion::PureFour));
        assert_eq!(at(&[d_four, f_four, "g8"], "d13f3e8h7h9e7g7", point), None);
    }
    assert_eq!(at(&[d_four, f_three, "g8"], "d13", "d8"), Some(Promotion::MixedFour));
    assert_eq!(at(&[d_four, f_three, "g8"], "d13", "f8"), None);
}

#[test]
fn the_alternating_shape_is_promising() {
    // b8, d8, f8 and h8 make x-x-x-x, with h8 standing in by its three down column h.
    assert_eq!(promotion_at("b8d8f8 h10h11", "", "h8"), Some(Promotion::SoleThree));
}

/// Promotion by its definition: put real stones on the stand-ins and ask for the class.
fn slow_promotion(position: &Position, side: Side, point: Point) -> Option<Promotion> {
    let flags = Flags::new(position, 0);
    let band = |point: Point, line| {
        let others = Direction::ALL.into_iter().filter(|&other| other != line);
        let best = others.map(|other| flags.at(point.into()).classes[side].along(other)).max();
        let band = if best >= Some(LineClass::Four) { Band::Four } else { Band::Three };
        let legal = flags.rank(point.into(), side) != Rank::Foul;
        let rooted = flags.at(point.into()).classes[side].along(line) >= LineClass::OpenTwo;
        (legal && rooted && best >= Some(LineClass::OpenThree)).then_some(band)
    };
    let own_band = Direction::ALL.into_iter().filter_map(|line| band(point, line)).max()?;
    let promising = |line, bands: &[Band]| {
        let step = |steps| position.size().step(point, line, steps);
        let stands_in =
            |&p: &Point| p == point || band(p, line).is_some_and(|b| bands.contains(&b));
        let stand_ins = (-7..=7).filter_map(step).filter(stands_in).map(|p| (p, side));
        let stones: Vec<_> = position.stones().chain(stand_ins).collect();
        let class_of_stone = |stone: Point| {
            let others = stones.iter().copied().filter(|other| other.0 != stone);
            let rest =
                Position::with_stones(position.size(), position.rule(), others, side).unwrap();
            Flags::new(&rest, 0).at(stone.into()).classes[side].along(line)
        };
        let mut inner =
            [-2, 2].into_iter().filter_map(step).filter(|&p| stones.contains(&(p, side)));
        let class = class_of_stone(point);
        (LineClass::OpenThree..=LineClass::OpenFour).contains(&class)
            || class == LineClass::Five
            || class == LineClass::Three && inner.any(|stone| class_of_stone(stone).is_open_three())
    };
    let steps: &[(&[Band], Promotion)] = match own_band {
        Band::Three => &[(&[], Promotion::SoleThree), (&[Band::Three], Promotion::SharedThree)],
        Band::Four => &[
            (&[], Promotion::PureFour),
            (&[Band::Four], Promotion::PureFour),
            (&[Band::Four, Band::Three], Promotion::MixedFour),
        ],
    };
    let lines = || Direction::ALL.into_iter().filter(|&line| band(point, line) == Some(own_band));
    steps.iter().find(|step| lines().any(|line| promising(line, step.0))).map(|step| step.1)
}

#[test]
fn promotion_agrees_with_its_definition() {
    let mut kinds_seen = std::collections::BTreeSet::new();
    check_positions(size(10, 10), Rule::ALL, 2, 30, |ref position| {
        for side in Side::BOTH {
            let slow = |point| Some((point, slow_promotion(position, side, point)?));
            let expected: Vec<_> = empty_points(position).filter_map(slow).collect();
            assert_eq!(promotions(position, side), expected, "{position:?}");
            kinds_seen.extend(expected.iter().map(|found| found.1));
        }
    });
    assert_eq!(kinds_seen.len(), 4);
}

fn grade_of(class: LineClass) -> usize {
    match class {
        class if class >= LineClass::Four => 3,
        class if class >= LineClass::OpenThree => 2,
        class => usize::from(class >= LineClass::OpenTwo),
    }
}

/// The context of a forcing cell and its neighbours, found by walking along its line.
fn slow_context(
    flags: &Flags,
    owner: Side,
    cell: Cell,
    line: Direction,
) -> (ContextParts, Vec<NeighbourParts>) {
    let grade = |cell: Cell, side: Side| {
        let across = Direction::ALL.into_iter().filter(|&other| other != line);
        grade_of(across.map(|other| flags.at(cell).classes[side].along(other)).max().unwrap())
    };
    let class = flags.at(cell).classes[owner].along(line).min(LineClass::OpenFour) as usize;
    let neighbours: Vec<_> = [-4, -3, -2, -1, 1, 2, 3, 4]
        .map(|steps| (cell.step(line, steps), steps.unsigned_abs() as usize - 1))
        .into_iter()
        .filter(|&(cell, _)| flags.at(cell).ranks.iter().any(|rank| rank.is_forcing()))
        .map(|(cell, gap)| {
            let along = grade_of(flags.at(cell).classes[owner].along(line));
            NeighbourParts { class, along, grades: [grade(cell, owner), grade(cell, !owner)], gap }
        })
        .filter(|neighbour| neighbour.grades != [0, 0])
        .collect();
    let count = |wanted| neighbours.iter().filter(|it| it.grades[0] == wanted).count();
    let context = ContextParts {
        class,
        grade: grade(cell, owner),
        counts: [count(1).min(1), count(2).min(2), count(3).min(2)],
        opposition: neighbours.iter().map(|it| it.grades[1]).max().unwrap_or(0),
    };
    (context, neighbours)
}

#[test]
fn contexts_and_neighbours_agree_with_a_walk_along_the_line() {
    let parts: Vec<_> = LineContext::all().collect();
    let indices: HashMap<_, _> = Neighbour::all().zip(0..).collect();
    let (mut contexts_seen, mut neighbours_seen) = (HashSet::new(), HashSet::new());
    let (mut cells, mut most_cells) = (ForcingCells::default(), 0);
    check_positions(size(11, 9), Rule::ALL, 3, 50, |position| {
        let flags = Flags::new(&position, 0);
        let either: CellSet =
            flags.forcing(BLACK).iter().chain(flags.forcing(WHITE).iter()).collect();
        most_cells = most_cells.max(either.iter().count());
        for instructions in Widest::available() {
            with_instructions!(instructions, |v| cells.set(v, &either, |cell| flags.at(cell)));
            for owner in Side::BOTH {
                assert!(cells.of(owner).map(|it| it.cell).eq(flags.forcing(owner).iter()));
                for forcing in cells.of(owner) {
                    let (contexts, neighbours): (Vec<_>, Vec<_>) = Direction::ALL
                        .map(|line| slow_context(&flags, owner, forcing.cell, line))
                        .into_iter()
                        .unzip();
                    assert_eq!(
                        forcing.contexts().map(|it| parts[it.index()]),
                        *contexts,
                        "{position:?}"
                    );
                    contexts_seen.extend(contexts);

                    let mut found = Vec::new();
                    with_instructions!(instructions, |v| forcing
                        .each_neighbour(v, |it| found.push(it.index())));
                    let mut expected: Vec<_> = neighbours
                        .iter()
                        .flatten()
                        .filter(|it| it.class >= LineClass::OpenTwo as usize)
                        .map(|it| indices[it])
                        .collect();
                    found.retain(|&index| index != Neighbour::NONE.index());
                    found.sort_unstable();
                    expected.sort_unstable();
                    assert_eq!(found, expected, "{position:?}");
                    neighbours_seen.extend(found);
                }
            }
        }
    });
    let seen = [contexts_seen.len(), neighbours_seen.len()];
    assert!(seen[0] > 400 && seen[1] > 400 && most_cells > 24, "{seen:?} {most_cells}");
}

#[test]
fn cells_share_a_five_only_along_a_line() {
    let points: Vec<Point> = size(26, 26).points().collect();
    for &a in &points {
        for &b in &points {
            let (dx, dy) = (a.x.abs_diff(b.x), a.y.abs_diff(b.y));
            let in_line = dx.max(dy) <= 4 && (dx == 0 || dy == 0 || dx == dy);
            assert_eq!(Cell::from(a).shares_five_with(b.into()), in_line, "{a} {b}");
        }
    }
}

#[test]
fn a_widened_set_has_the_neighbours_of_its_cells() {
    for cell in (0..Cell::COUNT).map(Cell::from_index) {
        let expected = cell.neighbours().into_iter().flatten().chain([cell]).collect();
        assert_eq!(CellSet::from_iter([cell]).widened(), expected, "{cell:?}");
    }
}

#[test]
fn knights_count_each_sides_stones_at_each_leap() {
    let leaps = [[1, 2], [1, 3], [2, 3]];
    assert_eq!(leaps.len(), Leap::ALL.len());
    for position in random_positions(size(26, 7), Rule::ALL, 1, 90).iter().step_by(29) {
        let counts = Knights::around(Flags::new(position, 0).lines().stones());
        for point in empty_points(position) {
            for ([m, n], counted) in leaps.into_iter().zip(counts[Cell::from(point).index()]) {
                let stones = position.stones().filter(|(stone, _)| {
                    [[m, n], [n, m]]
                        .contains(&[stone.x.abs_diff(point.x), stone.y.abs_diff(point.y)])
                });
                let expected = stones.fold([Knights::default(); 2], |[a, b], (_, side)| {
                    [a.with(side), b.with(!side)]
                });
                assert_eq!(Side::BOTH.map(|side| counted.seen_by(side)), expected);
            }
        }
    }
}
