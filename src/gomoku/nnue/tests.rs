//! The accumulator against a count from nothing, and the file against damage.

use super::layout::{Role, Shape};
use super::{Accumulator, Bucket, Evaluator, Family, Network};
use crate::game::Game;
use crate::gomoku::flags::{Cell, CellSet, Flags};
use crate::gomoku::samples::check_positions;
use crate::gomoku::{Point, Position, Rule, Size};
use crate::simd::Widest;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

fn empty_cells(position: &Position) -> CellSet {
    let points = position.size().points();
    points.filter(|&point| position.stone_at(point).is_none()).map(Cell::from).collect()
}

fn after(moves: &str) -> Position {
    let mut position = Position::new(Size::default(), Rule::Freestyle);
    for point in Point::parse_list(moves).unwrap() {
        position.play(point).unwrap();
    }
    position
}

fn accumulator<'a>(evaluator: &'a Evaluator, position: &Position) -> Accumulator<'a> {
    let (flags, empty) = (Flags::new(position, 0), empty_cells(position));
    Accumulator::new(evaluator, &flags, &empty, position.side_to_move(), 40)
}

fn value_of(evaluator: &Evaluator, position: &Position) -> i32 {
    accumulator(evaluator, position).value(&[], &Flags::new(position, 0))
}

fn outputs(accumulator: &mut Accumulator<'_>, path: &[Cell], end: &Position) -> Vec<i32> {
    let flags = &Flags::new(end, 0);
    let mut outputs = vec![accumulator.value(path, flags)];
    accumulator.policy(path, flags, &empty_cells(end), |_, policy| outputs.push(policy));
    outputs
}

/// Tests run with overflow checks, so the extreme networks also prove the limits of the layout.
#[test]
fn every_instruction_set_follows_any_path_as_a_fresh_count_does() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let [narrow, wide, widest] = [32, 64, 128].map(|width| Shape::with_width(width).unwrap());
    let networks = [
        Network::built_in(),
        Network::from_fine_rows(wide, |_| std::array::from_fn(|_| rng.random_range(-3200..3200))),
        Network::from_fine_rows(widest, |_| [i16::MAX; _]),
        Network::from_fine_rows(narrow, |_| [i16::MIN; _]),
    ];
    for (network, rule) in
        networks.iter().flat_map(|n| Rule::ALL.iter().map(move |&rule| (n, rule)))
    {
        let evaluator = Evaluator::new(network, rule);
        for instructions in Widest::available() {
            let size = Size::new(rng.random_range(7..=26), rng.random_range(7..=26)).unwrap();
            let mut position = Position::new(size, rule);
            let mut followed = accumulator(&evaluator, &position);
            followed.instructions = instructions;
            for _ in 0..12 {
                for _ in 0..rng.random_range(0..3) {
                    position.undo();
                }
                for _ in 0..rng.random_range(0..4) {
                    let next = position.legal_moves().into_iter().choose(&mut rng);
                    next.inspect(|&point| position.play(point).unwrap());
                }
                let path: Vec<Cell> = position.moves().iter().map(|&point| point.into()).collect();
                let mut fresh = accumulator(&evaluator, &position);
                fresh.instructions = Widest::Baseline;
                let expected = outputs(&mut fresh, &[], &position);
                assert_eq!(outputs(&mut followed, &path, &position), expected, "{position:?}");
            }
        }
    }
}

#[test]
fn the_value_is_the_same_turned_over_or_on_a_larger_board() {
    let value = |position: &Position, side: u32, moved: fn(Point) -> Point| {
        let mut other = Position::new(Size::new(side, side).unwrap(), position.rule());
        position.moves().iter().for_each(|&point| other.play(moved(point)).unwrap());
        value_of(&Evaluator::built_in(position.rule()), &other)
    };
    check_positions(Size::new(7, 7).unwrap(), Rule::ALL, 1, 12, |position| {
        let usual = value(&position, 23, |p| Point::new(p.x + 8, p.y + 8));
        assert_eq!(value(&position, 23, |p| Point::new(14 - p.y, p.x + 8)), usual);
        assert_eq!(value(&position, 26, |p| Point::new(p.x + 9, p.y + 11)), usual);
    });
}

/// A file's buckets are in this order, so it must not change.
#[test]
fn the_bucket_follows_the_threats_and_the_phase() {
    let bucket =
        |position: &Position| Bucket::of(&Flags::new(position, 0), position.side_to_move());
    for (moves, index) in [
        ("h8", 0),
        ("a1 o15 a2 o1 a3 h1", 1),
        ("a1 o15 a2 o1 a3", 2),
        ("a1 o15 a2 o14 a3 o13", 3),
        ("h1 o15 h2 o1 h3 a1 i4 a15 j4", 4),
        ("h8 o15 h9 o1 h10", 6),
        ("h8 o15 h9 o14 a1 o13 h10", 7),
    ] {
        assert_eq!(bucket(&after(moves)).index(), index, "{moves}");
    }
    // On every third point, and no line has three stones of a side within five points.
    let mut position = Position::new(Size::new(20, 20).unwrap(), Rule::Freestyle);
    for stones in 0..49 {
        assert_eq!(bucket(&position).index(), 8 * usize::from(stones / 16).min(2));
        position.play(Point::new(stones % 7 * 3, stones / 7 * 3)).unwrap();
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let good = Network::built_in().bytes().to_vec();
    assert!(Network::from_bytes(good.clone()) == Ok(Network::built_in()));
    let cause = |damage: fn(&mut Vec<u8>)| {
        let mut bytes = good.clone();
        damage(&mut bytes);
        Network::from_bytes(bytes).err().unwrap()
    };
    assert!(cause(Vec::clear).contains("not a Flagstone network"));
    assert!(cause(|bytes| bytes[7] = 11).contains("version 11"));
    assert!(cause(|bytes| bytes.truncate(100)).contains("100 bytes"));
    assert!(cause(|bytes| bytes.splice(7..10, [4, 33, 0]).for_each(drop)).contains("not 33"));
}

#[test]
fn a_weight_past_the_limit_is_refused_in_the_first_row_and_the_last() {
    let single = Network::from_fine_rows(Shape::with_width(32).unwrap(), |_| [32_000; _]);
    let split = Network::from_tables(Family::ALL.map(|family| single.table(family)));
    // Each place is the upper byte of a weight.
    for (network, places) in [(&single, [11, 2_631_113]), (&split, [10, 5_056_653])] {
        assert!(Network::from_bytes(network.bytes().to_vec()).is_ok());
        for place in places {
            let mut bytes = network.bytes().to_vec();
            bytes[place] = 0x80;
            assert!(Network::from_bytes(bytes).err().unwrap().contains("too large"));
        }
    }
}

/// Gomocup allows 8 MB, and the rest of the engine for Windows takes 2.7.
#[test]
fn the_built_in_network_fits_a_gomocup_entry() {
    assert!(Network::built_in().bytes().len() < 5_200_000);
}

#[test]
fn files_of_each_version_give_the_same_evaluation() {
    let second = include_bytes!("../../../tests/samples/network-v2.bin");
    let weights = second[8..].as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
    let sixteenths = weights.flat_map(|weight| (16 * weight).to_le_bytes());
    let third: Vec<_> = b"FLAGNET\x03\x20\x00".iter().copied().chain(sixteenths).collect();
    let fourth = [b"FLAGNET\x04", &third[8..], &[0; 81 * 64]].concat();
    let fifth = [b"FLAGNET\x05", &fourth[8..], &[0; 81 * 64]].concat();
    // The freestyle head moves from its role to every bucket, which leaves their sum as it was.
    let (mut sixth, rows) =
        (fifth.clone(), Shape::with_width(32).unwrap().head_of(Role::Freestyle));
    let head: Vec<_> =
        sixth.splice(10 + 64 * rows.start..10 + 64 * rows.end, [0; 298 * 64]).collect();
    sixth.extend(head.repeat(24));
    sixth[7] = 6;
    // From here on a bucket has wider rows, of which that head is a part.
    let shape = Shape::with_width(32).unwrap();
    let mut bucket = vec![[0; 64]; 558];
    shape
        .places_of_role_head()
        .zip(head.as_chunks().0)
        .for_each(|(place, &row)| bucket[place] = row);
    let (embeddings, buckets) = (&sixth[8..fifth.len()], &bucket.as_flattened().repeat(24));
    let seventh = [b"FLAGNET\x07", embeddings, &vec![0; 2 * 3168 * 64], buckets].concat();
    let eighth = [b"FLAGNET\x08", embeddings, &vec![0; 2 * (3168 + 1792) * 64], buckets].concat();
    let added = vec![0; (2 * (3168 + 1792) + 7381) * 64];
    let ninth = [b"FLAGNET\x09", embeddings, &added, buckets].concat();
    let single = Network::from_bytes(ninth.clone()).unwrap();
    let tenth = Network::from_tables(Family::ALL.map(|it| single.table(it))).bytes().to_vec();
    let position = after("h8 i9 g9 i7 i8");
    for bytes in [second.to_vec(), third, fourth, fifth, sixth, seventh, eighth, ninth, tenth] {
        let evaluator = Evaluator::new(&Network::from_bytes(bytes).unwrap(), position.rule());
        // Version 0.1.0 rounded more coarsely, to what is -784 in this unit.
        assert_eq!(value_of(&evaluator, &position), -814);
    }
}

/// A file's tables are in this order, so it must not change.
#[test]
fn each_rule_reads_only_the_table_of_its_family() {
    let shape = Shape::with_width(32).unwrap();
    let singles = [40, 80, 120].map(|weight| Network::from_fine_rows(shape, |_| [weight; _]));
    let split = Network::from_tables(singles.each_ref().map(|it| it.table(Family::Freestyle)));
    let upper_bytes: Vec<_> = split.bytes()[10..].iter().step_by(41 * shape.rows()).collect();
    assert_eq!(upper_bytes, [&10, &20, &30]);
    for (&rule, own) in Rule::ALL.iter().zip([0, 0, 1, 2, 2]) {
        let mut position = Position::new(Size::default(), rule);
        position.play(Point::new(7, 7)).unwrap();
        let value = |network| value_of(&Evaluator::new(network, rule), &position);
        for (index, single) in singles.iter().enumerate() {
            assert_eq!(value(single) == value(&split), index == own, "{rule} {index}");
        }
    }
}
