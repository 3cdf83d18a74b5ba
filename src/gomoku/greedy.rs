//! The classic opponent that does not search: it goes down a list of priorities, which with the
//! flag arrays is one look-up for each point.

use super::flags::{Cell, Flags, Rank};
use super::{Direction, Point, Position};
use crate::game::{Game, Side};

#[derive(Clone, Copy)]
enum Priority {
    Make(Rank),
    Block(Rank),
}

/// Most urgent first. A bare four is not here: it only spends a threat.
const PRIORITIES: [Priority; 10] = [
    Priority::Make(Rank::Five),
    Priority::Block(Rank::Five),
    Priority::Make(Rank::WinningFour),
    Priority::Make(Rank::FourThree),
    Priority::Block(Rank::WinningFour),
    Priority::Block(Rank::FourThree),
    Priority::Make(Rank::DoubleThree),
    Priority::Block(Rank::DoubleThree),
    Priority::Make(Rank::SupportedFour),
    Priority::Make(Rank::SupportedThree),
];

/// Rates a point for the side to move: by its priority, then by what it builds and spoils along
/// all four lines. More is better.
pub(crate) fn move_scorer(position: &Position) -> impl Fn(Point) -> (usize, u32) + use<> {
    let (flags, us) = (Flags::new(position, 0), position.side_to_move());
    move |point| {
        let cell = Cell::from(point);
        let is_threat = !flags.is_forbidden(cell, !us);
        let priority = PRIORITIES.iter().rev().rposition(|&aim| match aim {
            Priority::Make(rank) => flags.rank(cell, us) == rank,
            Priority::Block(rank) => is_threat && flags.rank(cell, !us) == rank,
        });
        let worth = |side: Side| {
            let classes = Direction::ALL.map(|line| flags.at(cell).classes[side].along(line));
            classes.iter().map(|&class| (class as u32).pow(2)).sum::<u32>()
        };
        let spoiled = if is_threat { worth(!us) } else { 0 };
        (priority.map_or(0, |index| index + 1), 5 * worth(us) + 4 * spoiled)
    }
}
