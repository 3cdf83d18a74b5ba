//! The positions that the checks ask about.

use crate::connect4;
use crate::game::{Game, Outcome, after, after_all, wins};
use crate::gomoku::{self, Point, Rule, Size};
use crate::player::Playable;

/// Piskvork calls a draw with 25 points left, so this is the fullest board that it asks about.
const FEWEST_EMPTY_POINTS: usize = 26;

/// The positions for one board and rule.
#[derive(Clone)]
pub(super) struct Positions<G> {
    pub(super) empty: G,
    /// A few quiet stones, after which neither side can win in two moves.
    pub(super) opening: G,
    /// A game that is nearly over, so that an engine that misplaces stones plays on one.
    pub(super) crowded: G,
    /// Positions in which the rule decides the move: what another rule suggests loses at once.
    pub(super) puzzles: Vec<G>,
}

/// Whether a move avoids losing at once, by a foul or to the reply.
pub(super) fn holds<G: Game>(position: &G, next: G::Move) -> bool {
    after(position, next).is_some_and(|played| {
        played.outcome() != Some(Outcome::Win(!position.side_to_move()))
            && !played.legal_moves().into_iter().any(|reply| wins(&played, reply))
    })
}

fn after_typed<G: Playable>(empty: &G, moves: &str) -> G {
    empty.parse_opening(moves).and_then(|moves| after_all(empty, moves)).expect(FIT)
}

const FIT: &str = "the moves fit every board that can be checked";
/// Black can make six at g8, and White has an open four.
const ONLY_SIX_WINS: &str = "d8 c2 e8 d2 f8 e2 h8 f2 i8 o15";
/// Black can make six at g8, and White threatens five at g2.
const SIX_OR_BLOCK: &str = "d8 c2 e8 d2 f8 e2 h8 f2 i8 o15 b2 o1";
/// Black can make a five at g8 that White shuts at both ends, and White threatens five at e2.
const SHUT_FIVE_OR_BLOCK: &str = "e8 d8 f8 j8 h8 c2 i8 d2 o15 f2 o1 g2";
/// Black's best point under any other rule is h8, a double four.
const DOUBLE_FOUR: &str = "e8 d8 f8 h4 g8 a1 h5 a15 h6 o1 h7 o15";
/// Black's best point under any other rule is h8, a double three.
const DOUBLE_THREE: &str = "f8 a1 g8 a15 h6 o1 h7 o15";
/// White can make six at g8, and Black has an open four.
const ONLY_WHITE_SIX_WINS: &str = "c2 d8 d2 e8 e2 f8 o15 h8 o1 i8 f2";

pub(super) fn gomoku(size: Size, rule: Rule) -> Positions<gomoku::Position> {
    let empty = gomoku::Position::new(size, rule);
    // Pairs of stones alternate along each row, and the next row is shifted by a pair, so that no
    // line has three alike.
    let (black, white): (Vec<_>, Vec<_>) =
        size.points().partition(|Point { x, y }| (x / 2 + y) % 2 == 0);
    let crowd = black.into_iter().zip(white).flat_map(<[Point; 2]>::from);
    let puzzles: &[_] = match rule {
        Rule::Freestyle => &[ONLY_SIX_WINS],
        Rule::Standard => &[SIX_OR_BLOCK],
        Rule::Renju => &[SIX_OR_BLOCK, DOUBLE_FOUR, DOUBLE_THREE, ONLY_WHITE_SIX_WINS],
        Rule::Caro => &[SHUT_FIVE_OR_BLOCK, ONLY_SIX_WINS],
        Rule::StandardCaro => &[SHUT_FIVE_OR_BLOCK, SIX_OR_BLOCK],
    };
    Positions {
        opening: after_typed(&empty, "h8 i9 j7 f9"),
        crowded: after_all(&empty, crowd.take(size.area() - FEWEST_EMPTY_POINTS)).expect(FIT),
        puzzles: puzzles.iter().map(|moves| after_typed(&empty, moves)).collect(),
        empty,
    }
}

pub(super) fn connect4() -> Positions<connect4::Position> {
    let empty = connect4::Position::new(connect4::Size::default());
    Positions {
        opening: after_typed(&empty, "44"),
        // Only the last column is open.
        crowded: after_typed(&empty, "121221211212 343443433434 565665655656"),
        puzzles: ["12121", "71615"].map(|moves| after_typed(&empty, moves)).into(),
        empty,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_playable<G: Game>(Positions { opening, crowded, puzzles, .. }: Positions<G>) {
        for position in puzzles.into_iter().chain([opening, crowded]) {
            assert!(position.legal_moves().into_iter().any(|next| holds(&position, next)));
        }
    }

    #[test]
    fn every_position_has_a_move_that_holds() {
        for &rule in Rule::ALL {
            assert_playable(gomoku(Size::default(), rule));
            for side in 16..=Size::MAX_SIDE.into() {
                assert_eq!(gomoku(Size::new(side, side).unwrap(), rule).crowded.outcome(), None);
            }
        }
        assert_playable(connect4());
    }

    #[test]
    fn the_tempting_move_holds_only_under_some_rules() {
        use Rule::{Caro, Freestyle, Renju, Standard, StandardCaro};
        for (moves, point, rules) in [
            (ONLY_SIX_WINS, "g8", &[Freestyle, Caro][..]),
            (ONLY_SIX_WINS, "g2", &[]),
            (SIX_OR_BLOCK, "g8", &[Freestyle, Caro]),
            (SHUT_FIVE_OR_BLOCK, "g8", &[Freestyle, Standard, Renju]),
            (DOUBLE_FOUR, "h8", &[Freestyle, Standard, Caro, StandardCaro]),
            (DOUBLE_THREE, "h8", &[Freestyle, Standard, Caro, StandardCaro]),
            (ONLY_WHITE_SIX_WINS, "g8", &[Freestyle, Renju, Caro]),
        ] {
            let position = |rule| format!("{rule} {moves}").parse::<gomoku::Position>().unwrap();
            let holds_under = |rule: &Rule| holds(&position(*rule), point.parse().unwrap());
            let found: Vec<_> = Rule::ALL.iter().copied().filter(holds_under).collect();
            assert_eq!(found, rules, "{moves} {point}");
        }
    }
}
