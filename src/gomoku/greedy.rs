//! The classic opponent that does not search: it goes down a list of priorities, which with the
//! flag arrays is one look-up for each point.

use super::flags::{Cell, Flags, Rank};
use super::point::Direction;
use super::{Point, Position};
use crate::game::{Game, Side};

#[derive(Clone, Copy)]
enum Aim {
    Make(Rank),
    Block(Rank),
}

/// Most urgent first. A bare four is not here: it only spends a threat.
const PRIORITIES: [Aim; 10] = [
    Aim::Make(Rank::Five),
    Aim::Block(Rank::Five),
    Aim::Make(Rank::WinningFour),
    Aim::Make(Rank::FourThree),
    Aim::Block(Rank::WinningFour),
    Aim::Block(Rank::FourThree),
    Aim::Make(Rank::DoubleThree),
    Aim::Block(Rank::DoubleThree),
    Aim::Make(Rank::SupportedFour),
    Aim::Make(Rank::SupportedThree),
];

/// Rates a point for the side to move: by its priority, then by what it builds and spoils along
/// all four lines. More is better.
pub(crate) fn urgency(position: &Position) -> impl Fn(Point) -> (usize, u32) + use<> {
    let (flags, us) = (Flags::new(position, 0), position.side_to_move());
    move |point| {
        let cell = Cell::from(point);
        let is_threat = !flags.is_forbidden(cell, !us);
        let priority = PRIORITIES.iter().rev().rposition(|&aim| match aim {
            Aim::Make(rank) => flags.rank(cell, us) == rank,
            Aim::Block(rank) => is_threat && flags.rank(cell, !us) == rank,
        });
        let worth = |side: Side| {
            let classes = Direction::ALL.map(|line| flags.at(cell).classes[side].along(line));
            classes.iter().map(|&class| (class as u32).pow(2)).sum::<u32>()
        };
        let spoiled = if is_threat { worth(!us) } else { 0 };
        (priority.map_or(0, |index| index + 1), 5 * worth(us) + 4 * spoiled)
    }
}
