//! The gradient against differences, and the integer network against the model.

use super::factors::Factors;
use super::lessons::{Lesson, lessons_of};
use super::model::{Loss, Model};
use super::rows::{self, Row};
use crate::game::{Game, Side};
use crate::gomoku::flags::{Arm, Cell, CellSet, Flags};
use crate::gomoku::nnue::layout::{ONE, WIDTH, pair_index};
use crate::gomoku::nnue::{Accumulator, Evaluator, Network};
use crate::gomoku::search::Situation;
use crate::gomoku::{Point, Position, Rule, Size};
use crate::lab::games::chance_for;
use crate::record::{Ending, Note, Reason, Record};
use crate::search::Score;
use rand::RngExt;

/// Quiet moves, so that each is a choice among all the cells near a stone.
const MOVES: &str = "h8 i9 g9 i7 i8 j8 h10 k9";

fn lesson(rule: Rule, stones: usize) -> (Position, Lesson) {
    let (mut position, moves) =
        (Position::new(Size::default(), rule), Point::parse_list(MOVES).unwrap());
    moves[..stones].iter().for_each(|&point| position.play(point).unwrap());
    let situation = Situation::before_each(position.clone(), &moves[stones..]).remove(0).unwrap();
    assert!(situation.played.is_some());
    (position, Lesson { situation, mover: Side::after(stones), chance: 0.8 })
}

/// Values with no zero among them, so that the roles differ and the biases count.
fn values(factors: &Factors) -> Vec<Row> {
    let chance = &mut chance_for(1, 0);
    let mut values = factors.first_values(chance);
    values.as_flattened_mut().iter_mut().for_each(|x| *x += chance.random_range(-0.1..0.1));
    factors.constrain(&mut values);
    values
}

#[test]
fn the_gradient_predicts_the_change_in_the_loss() {
    const STEP: f32 = 2e-4;
    let (factors, lesson) = (Factors::new(None), lesson(Rule::Renju, 5).1);
    let (values, mut model) = (values(&factors), Model::new(Rule::Renju));
    model.load(factors.sums(&values));
    model.learn(&lesson, &mut Loss::default());
    let gradient = factors.share(model.gradient());
    let steep = |row: usize| Some((row, (0..WIDTH).find(|&i| gradient[row][i].abs() > 0.05)?));
    let places: Vec<_> = (0..gradient.len()).filter_map(steep).step_by(5).collect();
    assert!(places.len() > 40, "{}", places.len());
    for (row, i) in places {
        let [down, up] = [-STEP, STEP].map(|step| {
            let (mut moved, mut loss) = (values.clone(), Loss::default());
            moved[row][i] += step;
            model.load(factors.sums(&moved));
            model.test(&lesson, &mut loss);
            loss.total() as f32
        });
        let (measured, slope) = ((up - down) / (2.0 * STEP), gradient[row][i]);
        assert!((measured - slope).abs() < 0.015 + 0.05 * slope.abs(), "{row}: {measured} {slope}");
    }
}

#[test]
fn the_integer_network_agrees_with_the_model() {
    let factors = Factors::new(None);
    let table = factors.sums(&values(&factors));
    // Rounded beforehand, so that only the arithmetic differs.
    let table: Vec<_> =
        table.iter().map(|r| r.map(|x| (x * ONE as f32).round() / ONE as f32)).collect();
    for (rule, stones) in Rule::ALL.iter().flat_map(|&rule| [(rule, 4), (rule, 5)]) {
        let ((position, lesson), mut model) = (lesson(rule, stones), Model::new(rule));
        model.load(table.clone());
        let value = model.forward(&lesson).value;

        let evaluator = Evaluator::new(&rows::rounded(&table), rule);
        let empty = position.size().points().filter(|&point| position.stone_at(point).is_none());
        let empty: CellSet = empty.map(Cell::from).collect();
        let mut network =
            Accumulator::new(&evaluator, &Flags::new(&position, 0), &empty, lesson.mover, 0);
        let exact = network.value(&[]) as f32 / Accumulator::VALUE_ONE as f32;
        assert!((exact - value).abs() < 0.03, "{rule} {exact} {value}");
        let played = CellSet::from_iter([Point::parse_list(MOVES).unwrap()[stones].into()]);
        let (mut exact, policy) = (f32::NAN, model.policy[lesson.situation.played.unwrap()]);
        network.policy(&[], &played, |_, policy| {
            exact = policy as f32 / Accumulator::POLICY_ONE as f32;
        });
        assert!((exact - policy).abs() < 0.06, "{rule} {exact} {policy}");
    }
}

#[test]
fn training_from_a_network_begins_at_it_and_keeps_empty_lines_from_counting() {
    let base = Network::built_in();
    let factors = Factors::new(Some(&base));
    let mut values = factors.first_values(&mut chance_for(1, 0));
    factors.constrain(&mut values);
    assert!(rows::rounded(&factors.sums(&values)) == base);

    values.fill([100.0; WIDTH]);
    factors.constrain(&mut values);
    let empty = Arm::from_cells([None; 4].into_iter()).index();
    assert_eq!(rows::rounded(&factors.sums(&values)).row(pair_index(empty, empty)), [0; WIDTH]);
}

/// A game of quiet moves with these scores, which has no result.
fn scored(scores: &[Score]) -> Record<Position> {
    let mut record = Record::new(Position::new(Size::default(), Rule::Freestyle));
    for (point, &score) in Point::parse_list(MOVES).unwrap().into_iter().zip(scores) {
        record.play(point, Note { score: Some(score), ..Note::default() }).unwrap();
    }
    record
}

/// The movers' chances, in the order of play.
fn percent(lessons: &[Lesson]) -> Vec<u8> {
    lessons.iter().rev().map(|lesson| (lesson.chance * 100.0).round() as u8).collect()
}

#[test]
fn a_proof_is_certain_and_earlier_positions_lean_towards_it() {
    let even = Score::Estimate(0);
    let mut record = scored(&[even, even, even, Score::Win(21), Score::Loss(20)]);
    record.declare(Ending::new(crate::game::Outcome::Win(Side::Second), Reason::Resign));
    let lessons = lessons_of(&record);
    assert_eq!(percent(&lessons), [33, 75, 15, 100, 0]);
    assert!(lessons[0].situation.played.is_none() && lessons[1].situation.played.is_some());
}

#[test]
fn without_a_result_the_last_score_stands_alone() {
    let lessons = lessons_of(&scored(&[Score::Estimate(0), Score::Estimate(5000)]));
    assert_eq!(percent(&lessons), [16, 99]);
}
