//! The gradient against differences, the integer network against the model, and the targets.

use super::adam::{Parameters, Step};
use super::batch::{Batches, Net, Pass, VALUE_WEIGHT, chunks};
use super::checkpoint::Checkpoint;
use super::dataset::{Dataset, Target};
use super::factors::Factors;
use super::loss::Loss;
use super::model::Model;
use super::targets::samples_of;
use super::weights::Weights;
use crate::game::{Game, Outcome, Side};
use crate::gomoku::flags::{Arm, Cell, CellSet, Flags};
use crate::gomoku::nnue::layout::{BLOCK, BYTE_ONE, Shape, pair_index};
use crate::gomoku::nnue::{Accumulator, EmptyBoard, Evaluator, Family, Input, Network};
use crate::gomoku::samples::check_positions;
use crate::gomoku::search::Bound;
use crate::gomoku::{Point, Position, Rule, Size};
use crate::lab::games::rng_for;
use crate::record::{Ending, Note, Reason, Record};
use crate::search::Score;
use crate::simd::{Baseline, Row, Widest};
use rand::RngExt;

/// Quiet moves, so that each is a choice among all the cells near a stone.
const MOVES: &str = "h8 i9 g9 i7 i8 j8 h10 k9";
/// Before the last move, each side can make an open three on j8.
const CROSSING: &str = "h8 j9 i8 j10 c3";
const EVEN: Score = Score::Estimate(0);

/// A game of those moves with these scores, which has no result.
fn scored(rule: Rule, scores: &[Score]) -> Record<Position> {
    game(rule, MOVES, scores)
}

fn game(rule: Rule, moves: &str, scores: &[Score]) -> Record<Position> {
    let mut record = Record::new(Position::new(Size::default(), rule));
    for (point, &score) in Point::parse_list(moves).unwrap().into_iter().zip(scores) {
        record.play(point, Note { score: Some(score), ..Note::default() }).unwrap();
    }
    record
}

/// The labels' samples come first, and then the game's own from the last to the first.
fn dataset(record: &Record<Position>, labels: &[&str]) -> Dataset {
    let labels: Vec<_> = labels.iter().map(ToString::to_string).collect();
    let mut dataset = Dataset::default();
    dataset.push((0, 1), samples_of(record, &labels).unwrap()).unwrap();
    dataset
}

/// Weights with no zero among them, so that the roles and buckets differ and the biases count.
fn random_weights(width: usize) -> Weights {
    let (rng, mut weights) = (&mut rng_for(1, 0), Weights::zero(Shape::with_width(width).unwrap()));
    let factors = Factors::new(weights.clone());
    let mut parameters = factors.random(rng);
    for value in parameters.iter_mut().flat_map(|row| &mut row.values.0) {
        *value += rng.random_range(-0.1..0.1);
    }
    // A step of no length applies the layout's constraint.
    factors.descend(&mut parameters, &mut weights.rows, Step::new(1, 0.0), 1);
    factors.sum(&parameters, &mut weights);
    // A bucket's row is the sum of four factors, and should be no larger than one.
    let offsets = &mut weights.rows[weights.shape.end_of_diagonals()..];
    offsets.iter_mut().flat_map(|row| &mut row.0).for_each(|weight| *weight /= 4.0);
    weights
}

/// The value and the policy of a dataset's first sample.
fn outputs(weights: &Weights, dataset: &Dataset, rule: Rule) -> Vec<f32> {
    let (net, mut model, mut input) =
        (Net::new(weights.clone()), Model::default(), Input::default());
    let (sample, choices) = dataset.unpack(0, &mut input);
    model.slots.begin(net.under(rule));
    let value = model.value(Baseline, net.under(rule), &input, sample.mover, sample.bucket);
    model.set_policy(Baseline, net.under(rule), &choices);
    [vec![value], model.policy].concat()
}

fn assert_near(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b).abs() < tolerance),
        "{found:?} {expected:?}"
    );
}

#[test]
fn the_gradient_predicts_the_change_in_the_loss() {
    const STEP: f32 = 2e-4;
    let dataset = dataset(&game(Rule::Renju, CROSSING, &[Score::Estimate(400); 5]), &[]);
    let (mut net, batch) = (Net::new(random_weights(64)), [(Rule::Renju, &[0][..])]);
    let (mut batches, mut gradient) =
        (Batches::new(&dataset, 1), vec![Row::ZERO; net.weights.rows.len()]);
    batches.gradient(&net, &batch, Pass::Learn, &mut gradient);
    let steep = |row: usize| Some((row, (0..BLOCK).find(|&i| gradient[row].0[i].abs() > 0.05)?));
    let places: Vec<_> = (0..gradient.len()).filter_map(steep).step_by(3).collect();
    assert!(places.len() > 40, "{}", places.len());
    for (row, i) in places {
        let weight = net.weights.rows[row].0[i];
        let [down, up, _] = [-STEP, STEP, 0.0].map(|step| {
            net.weights.rows[row].0[i] = weight + step;
            let loss = batches.loss(&net, &batch);
            f64::from(VALUE_WEIGHT) * loss.value + loss.policy
        });
        let (measured, predicted) = ((up - down) as f32 / (2.0 * STEP), gradient[row].0[i]);
        assert!(
            (measured - predicted).abs() < 0.02 + 0.05 * predicted.abs(),
            "{row}: {measured} {predicted}"
        );
    }
}

#[test]
fn every_instruction_set_gives_the_same_gradient() {
    let dataset = dataset(&scored(Rule::Standard, &[EVEN; 8]), &["2 j10 3>135k11"]);
    let (net, [samples, _]) = (Net::new(random_weights(64)), dataset.split());
    let gradient = |instructions| {
        let (mut batches, mut gradient) =
            (Batches::new(&dataset, 1), vec![Row::ZERO; net.weights.rows.len()]);
        batches.instructions = instructions;
        batches.gradient(&net, &chunks(&samples), Pass::Learn, &mut gradient);
        gradient
    };
    let expected = gradient(Widest::Baseline);
    assert!(expected.iter().any(|&row| row != Row::ZERO));
    assert!(Widest::available().all(|instructions| gradient(instructions) == expected));
}

#[test]
fn the_integer_network_agrees_with_the_model() {
    for width in [32, 64] {
        // Rounded beforehand, so that only the arithmetic differs.
        let mut weights = random_weights(width);
        for weight in weights.rows.iter_mut().flat_map(|row| &mut row.0) {
            *weight = (*weight * BYTE_ONE as f32).round() / BYTE_ONE as f32;
        }
        // In the third Black can make a four, so it is in another bucket. In the last both sides'
        // forcing cells share lines.
        let positions = [(MOVES, 4), (MOVES, 5), ("h1 i4 h2 j2 h3 k4", 5), (CROSSING, 4)];
        for (rule, (moves, stones)) in
            Rule::ALL.iter().flat_map(|&rule| positions.map(|p| (rule, p)))
        {
            let record = game(rule, moves, &[EVEN; 6][..=stones]);
            let (position, dataset) = (record.position_after(stones), dataset(&record, &[]));
            let evaluator = Evaluator::new(&weights.rounded(), rule);
            let empty =
                position.size().points().filter(|&point| position.stone_at(point).is_none());
            let (empty, flags): (CellSet, _) =
                (empty.map(Cell::from).collect(), Flags::new(&position, 0));
            let mut network =
                Accumulator::new(&evaluator, &flags, &empty, position.side_to_move(), 0);
            let mut found = vec![network.value(&[], &flags) as f32 / Accumulator::VALUE_ONE as f32];
            network.policy(
                &[],
                &flags,
                &dataset.unpack(0, &mut Input::default()).1,
                |_, policy| {
                    found.push(policy as f32 / Accumulator::POLICY_ONE as f32);
                },
            );
            assert_near(&found, &outputs(&weights, &dataset, rule), 0.15);
        }
    }
}

#[test]
fn training_finds_the_forcing_cells_that_the_flags_hold() {
    let (mut input, mut found) = (Input::default(), 0);
    check_positions(Size::new(9, 9).unwrap(), Rule::ALL, 4, 50, |position| {
        let (board, flags) =
            (EmptyBoard::new(position.size(), position.rule()), Flags::new(&position, 0));
        input.set(&board, position.stones().map(|(point, side)| (point.into(), side)));
        for side in Side::BOTH {
            let cells = input.threats[side].iter().map(|&(index, _)| input.cells[index].0);
            assert!(cells.eq(flags.forcing(side).iter()), "{position:?}");
            found += input.threats[side].len();
        }
    });
    assert!(found > 1000, "{found}");
}

#[test]
fn a_widened_network_computes_the_same() {
    let (narrow, rule) = (random_weights(32), Rule::Freestyle);
    let wide = narrow.reshaped(Shape::with_width(96).unwrap(), &mut rng_for(1, 0));
    let dataset = dataset(&scored(rule, &[EVEN; 8]), &[]);
    assert_near(&outputs(&wide, &dataset, rule), &outputs(&narrow, &dataset, rule), 1e-3);
}

#[test]
fn training_from_a_network_begins_at_it_and_keeps_empty_lines_from_counting() {
    let network = Network::built_in();
    let base = network.table(Family::Renju);
    let (factors, mut weights) = (Factors::new(Weights::of(base)), Weights::zero(base.shape));
    let (mut parameters, mut no_gradient) = (factors.zeros(), weights.rows.clone());
    factors.sum(&parameters, &mut weights);
    let rounded = weights.rounded();
    let rounded = rounded.table(Family::Renju);
    assert!((0..base.shape.rows()).all(|row| rounded.fine_row(row) == base.fine_row(row)));

    parameters.fill(Parameters { values: Row([100.0; BLOCK]), ..Parameters::default() });
    factors.descend(&mut parameters, &mut no_gradient, Step::new(1, 0.0), 1);
    factors.sum(&parameters, &mut weights);
    let empty = Arm::from_cells([None; 4].into_iter()).index();
    let row = pair_index(empty, empty) * base.shape.blocks();
    assert_eq!(weights.rounded().table(Family::Renju).row(row), [0; BLOCK]);
}

/// The movers' chances, in the order of play.
fn percent(record: &Record<Position>) -> Vec<u8> {
    let samples = samples_of(record, &[]).unwrap().samples;
    samples.iter().rev().map(|sample| (sample.target.value * 100.0).round() as u8).collect()
}

#[test]
fn a_proof_is_certain_and_earlier_positions_lean_towards_it() {
    let mut record = scored(Rule::Freestyle, &[EVEN, EVEN, EVEN, Score::Win(21), Score::Loss(20)]);
    record.declare(Ending::new(Outcome::Win(Side::Second), Reason::Resign));
    assert_eq!(percent(&record), [19, 86, 7, 100, 0]);
    let samples = samples_of(&record, &[]).unwrap().samples;
    assert!(samples[0].target.best_move.is_none() && samples[1].target.best_move.is_some());
}

#[test]
fn without_a_result_the_last_score_stands_alone() {
    assert_eq!(percent(&scored(Rule::Freestyle, &[EVEN, Score::Estimate(5000)])), [8, 99]);
}

#[test]
fn a_label_stands_for_the_position_at_the_end_of_its_branch() {
    let record = scored(Rule::Freestyle, &[EVEN; 6]);
    let (mut labelled, mut played) = (Input::default(), Input::default());
    let (label, _) = dataset(&record, &["2 g9i7i8 3>0j8"]).unpack(0, &mut labelled);
    let (turn, _) = dataset(&record, &[]).unpack(0, &mut played);
    assert_eq!(labelled.cells, played.cells);
    assert_eq!((label.mover, label.bucket), (turn.mover, turn.bucket));
    assert_eq!(label.target, Target { bound: Bound::Lower, ..turn.target });
    for unfit in ["2 h8 3>0", "9 a1 3>0", "2 z26 3>0", "2 a1 3>99999", "words"] {
        assert!(samples_of(&record, &[unfit.into()]).is_err(), "{unfit}");
    }
}

#[test]
fn a_bound_pushes_a_value_to_its_side_and_hardest_when_broken() {
    let at = |bound, log_odds| {
        let mut loss = Loss::default();
        let target = Target { value: 0.6, bound, best_move: None };
        let gradient = loss.add_value(log_odds, target, Family::Freestyle);
        (loss.value as f32, gradient)
    };
    for (bound, broken) in [(Bound::Lower, -1.0), (Bound::Upper, 1.0)] {
        let [outside, inside] = [2.0, -2.0].map(|side| at(bound, side * broken).1 * broken);
        assert!(outside > 10.0 * inside && inside > 0.0, "{bound:?}: {outside} {inside}");
        let difference = (at(bound, 0.01).0 - at(bound, -0.01).0) / 0.02;
        assert_near(&[difference], &[at(bound, 0.0).1], 1e-3);
    }
}

#[test]
fn in_caro_a_bound_counts_less_and_an_exact_value_the_same() {
    let gradients = |bound| {
        let target = Target { value: 0.4, bound, best_move: None };
        [Family::Caro, Family::Freestyle].map(|it| Loss::default().add_value(0.0, target, it))
    };
    let [caro, freestyle] = gradients(Bound::Upper);
    assert!(0.0 < caro && caro < freestyle, "{caro} {freestyle}");
    assert_near(&gradients(Bound::Exact), &[0.1, 0.1], 1e-3);
}

fn sample_checkpoint(path: &std::path::Path) -> Checkpoint<'_> {
    Checkpoint { path, run: "a sample", steps_per_epoch: 10, factors_in_version_1: 1 }
}

#[test]
fn a_checkpoint_of_version_1_has_the_first_factors_and_the_rest_begin_at_zero() {
    let shape = Shape::with_width(32).unwrap();
    assert_eq!(
        (shape.end_of_roles(), Factors::new(Weights::zero(shape)).in_version_1),
        (10256, 12844)
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, include_bytes!("../../../tests/samples/training-v1.part")).unwrap();
    let mut rows = [Parameters { values: Row([1.0; BLOCK]), ..Parameters::default() }; 2];
    assert_eq!(sample_checkpoint(file.path()).read(&mut rows), Ok(30));
    assert_near(&rows.map(|row| row.values.0[31]), &[0.5, 0.0], 1e-9);
}

#[test]
fn checkpoints_of_both_versions_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("sample");
    let first = include_bytes!("../../../tests/samples/training-v1.part").as_slice();
    let second = include_bytes!("../../../tests/samples/training-v2.part").as_slice();
    for bytes in [first, second] {
        std::fs::write(path, bytes).unwrap();
        let (checkpoint, mut rows) = (sample_checkpoint(path), [Parameters::default()]);
        assert_eq!(checkpoint.read(&mut rows), Ok(30));
        assert_near(
            &[rows[0].values, rows[0].means, rows[0].squares].map(|row| row.0[31]),
            &[0.5, -0.25, 2.0],
            1e-9,
        );
        checkpoint.write(30, &rows).unwrap();
        assert_eq!(std::fs::read(path).unwrap(), second);
    }
}
