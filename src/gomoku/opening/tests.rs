//! The rules' tables against their texts, and the engine's part in them.

use super::symmetry::Symmetries;
use super::*;
use crate::game::{Game, Side};
use crate::gomoku::{BLACK, Engine, Point, Position, Rule, Size};
use crate::search::Limits;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use std::collections::BTreeSet;
use strum::VariantArray;

/// The opening after some actions. A bare point places a stone.
fn after(rule: &str, actions: &str) -> Result<Opening, String> {
    let mut opening = Opening::new(rule.parse()?, &Position::new(Size::default(), Rule::Renju))?;
    for text in actions.split(", ").filter(|text| !text.is_empty()) {
        opening.act(text.parse().map(Action::Place).or_else(|_| text.parse())?, None)?;
    }
    Ok(opening)
}

fn plan(opening: &Opening, nodes: u64, seed: u64) -> Vec<Action> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    strategy::plan(&mut Engine::with_seed(seed), opening, &Limits::nodes(nodes), rng).actions
}

#[test]
fn each_step_falls_to_the_right_player() {
    let ten = ('a'..='j').map(|column| format!("offer {column}1, ")).collect::<Vec<_>>().concat();
    let ten = format!("h8, stay, h9, stay, i9, stay, k11, offer ten, {ten}keep c1");
    // The last letter is the player who ends up with Black.
    for (rule, actions, seats) in [
        ("pro", "h8, h9, k8", "ABA A"),
        ("long-pro", "h8, a1, l8", "ABA A"),
        ("swap1", "b2, swap", "AB B"),
        ("swap1", "b2, stay, h8", "ABB A"),
        ("swap", "a1, b2, c3, swap", "AAAB B"),
        ("swap2", "a1, b2, c3, stay, h8", "AAABB A"),
        ("swap2", "a1, b2, c3, add two, d4, e5, stay", "AAABBBA A"),
        ("swap2", "a1, b2, c3, add two, d4, e5, swap, h8", "AAABBBAA B"),
        ("rif", "h8, i9, f6, swap, a1, offer h7, offer h6, keep h6", "AAABABBA B"),
        ("yamaguchi", "h8, i9, f6, declare 1, stay, a1, offer h7, keep h7", "AAAABBAB A"),
        ("soosyrv-8", "h8, i9, f6, stay, a1, declare 1, swap, offer h7, keep h7", "AAABBBABA B"),
        ("taraguchi-10", "h8, swap, h9, swap, i9, stay, k11, swap, l12, swap", "ABABABBABA A"),
        ("taraguchi-10", &ten, "ABBAABBAAAAAAAAAAAB A"),
    ] {
        let opening = after(rule, actions).unwrap();
        let taken: String = opening.history().iter().map(|it| ['A', 'B'][it.seat]).collect();
        assert_eq!(format!("{taken} {}", ['A', 'B'][opening.seat_of(BLACK)]), seats, "{actions}");
        assert_eq!(opening.step(), None, "{actions}");
    }
}

#[test]
fn a_wrong_step_is_refused_with_the_reason() {
    for (rule, actions, reason) in [
        ("pro", "h9", "stone 1 must be on the centre, h8"),
        ("pro", "h8, h9, j10", "stone 3 must be outside the 5x5 square, f6 to j10"),
        ("long-pro", "h8, h9, k8", "outside the 7x7 square, e5 to k11"),
        ("rif", "h8, h10", "stone 2 must be in the 3x3 square, g7 to i9"),
        ("rif", "h8, h9, h9", "h9 is occupied"),
        ("swap", "h8, h9, h10, add two", "swap to take black, or stay white"),
        ("rif", "h8, h9, h10, stay, h7, offer g8, offer i8", "i8 is symmetric to g8"),
        ("rif", "h8, h9, h10, stay, h7, offer g8, offer g8", "g8 is already offered"),
        ("rif", "h8, h9, h10, stay, h7, offer g8, offer g9, keep i8", "g8, g9"),
        ("soosyrv-8", "h8, h9, h10, stay, h7, declare 9", "1 to 8"),
        ("taraguchi-10", "h8, stay, h9, stay, i9, stay, l8", "stone 4 must be in the 7x7"),
        (
            "taraguchi-10",
            "h8, stay, h9, stay, i9, stay, k8, stay, m8",
            "stone 5 must be in the 9x9",
        ),
        ("sakata", "", "one of pro, long-pro, swap1, swap, swap2, rif"),
    ] {
        let refusal = after(rule, actions).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
    assert_eq!("Soosõrv 8".parse(), Ok(OpeningRule::Soosyrv8));
    assert_eq!("Taraguchi".parse(), Ok(OpeningRule::Taraguchi10));
}

#[test]
fn the_referee_accepts_offers_that_the_engine_would_not_make() {
    let opening = after("rif", "h8, h9, i8, stay, i9, offer g7, offer j7").unwrap();
    let images: Vec<_> =
        Symmetries::of_stones(opening.position()).images(Point::new(6, 6)).collect();
    assert_eq!(images, opening.offers());
}

#[test]
fn every_legal_opening_has_one_of_26_names() {
    let name = |moves: &str| opening_name(&moves.parse().unwrap());
    let mut names = BTreeSet::new();
    let centre = after("rif", "h8").unwrap();
    for second in centre.options() {
        for third in centre.after(&[second], None).unwrap().options() {
            names.insert(
                opening_name(centre.after(&[second, third], None).unwrap().position()).unwrap(),
            );
        }
    }
    assert_eq!(names.len(), 26);
    for (moves, named) in [
        ("h8 h9 i9", "Kagetsu (D4)"),
        ("h8 g8 g9 a1", "Kagetsu (D4)"),
        ("h8 h9 h6", "Zuisei (D11)"),
        ("h8 i9 i7", "Hogetsu (I7)"),
        ("h8 i9 g6", "Meigetsu (I12)"),
        ("h8 g7 j10", "Suisei (I13)"),
    ] {
        assert_eq!(name(moves).as_deref(), Some(named));
    }
    assert_eq!(
        ["h8 h9", "h8 h10 h9", "h7 h8 h9", "white:a1 h8 h9 i9"].map(name),
        [const { None }; 4]
    );
}

#[test]
fn the_engine_finishes_a_turn_from_any_step_and_undo_retraces_it() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for &rule in OpeningRule::VARIANTS {
        for (side, nodes) in [(9, 0), (9, 300), (15, 1), (20, 300)] {
            let board = Position::new(Size::new(side, side).unwrap(), Rule::Renju);
            let (mut opening, mut earlier) = (Opening::new(rule, &board).unwrap(), Vec::new());
            while let Some(&action) = opening.options().choose(rng) {
                let planned = opening.after(&plan(&opening, nodes, 1), None).unwrap();
                assert_ne!(planned.seat_to_act(), opening.seat_to_act());
                earlier.push(opening.clone());
                assert_eq!(action.to_string().parse(), Ok(action));
                opening.act(action, None).unwrap();
            }
            assert!(
                opening.step().is_none() && opening.position().moves().len() >= rule.least_stones()
            );
            while opening.undo().is_some() {
                assert_eq!(earlier.pop().as_ref(), Some(&opening));
            }
        }
    }
}

#[test]
fn the_engine_takes_the_better_side_and_keeps_the_worst_offer() {
    for (rule, actions, expected) in [
        ("swap1", "a1", "stay"),
        ("swap", "h8, a1, i8", "swap"),
        ("soosyrv-8", "h8, h9, i9, stay, a1, declare 1", "stay"),
        ("taraguchi-10", "h8, stay, h9, stay, i9, stay, e5", "offer ten"),
        ("taraguchi-10", "h8, stay, h9, stay, j6, stay, i9, stay, d4", "stay"),
        ("rif", "h8, h9, i9, stay, g7, offer a1, offer j8", "keep a1"),
    ] {
        assert_eq!(
            plan(&after(rule, actions).unwrap(), 10_000, 1)[0].to_string(),
            expected,
            "{actions}"
        );
    }
}

#[test]
fn the_engines_openings_vary() {
    let start = after("soosyrv-8", "").unwrap();
    let opened = |seed| start.after(&plan(&start, 2000, seed), None).unwrap();
    assert_eq!(opened(0).seat_to_act(), Some(Side::Second));
    let names: BTreeSet<_> = (0..12).map(|seed| opening_name(opened(seed).position())).collect();
    assert!(names.len() >= 6, "{names:?}");
}
