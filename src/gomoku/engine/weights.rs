//! What each combination of line classes is worth, in the evaluation and in the move order.

use super::parameters::Parameters;
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{Combination, LineClass, Rank};

/// The weights of one combination, for the side that has it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub(super) struct Weight {
    /// Its part in the evaluation.
    pub(super) worth: i32,
    /// The urge to play the cell.
    pub(super) attack: i16,
    /// The opponent's urge to play it first.
    pub(super) denial: i16,
}

#[derive(Clone)]
pub(super) struct Weights([[Weight; Combination::SLOTS]; 2]);

impl Weights {
    pub(super) fn new(rule: Rule, parameters: &Parameters) -> Box<Self> {
        let mut weights = Box::new(Self([[Weight::default(); Combination::SLOTS]; 2]));
        for side in Side::BOTH {
            let restricted = rule.restricts(side);
            for (combination, classes) in Combination::all(restricted) {
                // Most of Black's double threes are forbidden, so they are weighed as if all were.
                let rank = combination.rank();
                let foul = rank == Rank::Foul || restricted && rank == Rank::DoubleThree;
                weights.0[side][combination.index()] = if foul {
                    Weight { worth: parameters.worth_foul, attack: 0, denial: 0 }
                } else {
                    weigh(classes, parameters)
                };
            }
        }
        weights
    }

    #[inline]
    pub(super) fn of(&self, side: Side, combination: Combination) -> Weight {
        self.0[side][combination.index()]
    }
}

fn weigh(classes: [LineClass; 4], p: &Parameters) -> Weight {
    let lines = classes.map(|class| match class {
        LineClass::Dead | LineClass::One => (0, 0),
        LineClass::OpenOne => (p.worth_open_one, p.urge_open_one),
        LineClass::Two => (p.worth_two, p.urge_two),
        LineClass::OpenTwo => (p.worth_open_two, p.urge_open_two),
        LineClass::WideTwo => (p.worth_wide_two, p.urge_wide_two),
        LineClass::Three => (p.worth_three, p.urge_three),
        LineClass::OpenThree => (p.worth_open_three, p.urge_open_three),
        LineClass::WideThree => (p.worth_wide_three, p.urge_wide_three),
        LineClass::Four => (p.worth_four, p.urge_four),
        // Tactics settle these before an evaluation is trusted, so their weights are rough.
        _ => (2 * p.worth_four, 4 * p.urge_wide_three),
    });
    let attack = with_crossings(lines.map(|line| line.1), p.urge_crossing).min(9999);
    Weight {
        worth: with_crossings(lines.map(|line| line.0), p.worth_crossing),
        attack: attack as i16,
        denial: (attack * p.denial_percent / 100) as i16,
    }
}

/// Lines that cross on a cell are worth more than their sum, since one stone builds them all.
fn with_crossings([a, b, c, d]: [i32; 4], crossing: i32) -> i32 {
    let pairs = a * (b + c + d) + b * (c + d) + c * d;
    a + b + c + d + pairs * crossing / 256
}
