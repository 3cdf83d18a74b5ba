//! The positions that the checks ask about.

use crate::arena::outside::Dialect;
use crate::connect4;
use crate::game::{Game, Outcome};
use crate::gomoku::{self, Point, Rule};
use crate::player::Playable;

/// Piskvork calls a draw with 25 points left, so this is the fullest board that it asks about.
const FEWEST_EMPTY_POINTS: usize = 26;

/// A game whose engines can be checked. Each method is called on the empty board.
pub(crate) trait Subject: Playable + Dialect {
    /// A few quiet stones, after which neither side can win in two moves.
    fn opening(&self) -> Self;

    /// A game that is nearly over, so that an engine that misplaces stones plays on one.
    fn crowded(&self) -> Self;

    /// Positions in which the rule decides the move: what another rule suggests loses at once.
    fn puzzles(&self) -> Vec<Self>;
}

/// Whether a move avoids losing at once, by a foul or to the reply.
pub(super) fn holds<G: Game>(position: &G, next: G::Move) -> bool {
    let loss = Some(Outcome::Win(!position.side_to_move()));
    let after = |position: &G, next| {
        let mut position = position.clone();
        position.play(next).ok().map(|()| position)
    };
    after(position, next).is_some_and(|played| {
        let loses_to = |reply| after(&played, reply).is_some_and(|end| end.outcome() == loss);
        played.outcome() != loss && !played.legal_moves().into_iter().any(loses_to)
    })
}

fn after<G: Game>(empty: &G, moves: impl IntoIterator<Item = G::Move>) -> G {
    let mut position = empty.clone();
    for next in moves {
        position.play(next).expect("the moves fit every board that can be checked");
    }
    position
}

fn after_typed<G: Dialect>(empty: &G, moves: &str) -> G {
    after(empty, moves.split(' ').map(|word| G::read_typed(word).expect("a move")))
}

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

impl Subject for gomoku::Position {
    fn opening(&self) -> Self {
        after_typed(self, "h8 i9 j7 f9")
    }

    /// Pairs of stones alternate along each row, and the next row is shifted by a pair, so that no
    /// line has three alike.
    fn crowded(&self) -> Self {
        let points = self.size().points();
        let (black, white): (Vec<_>, Vec<_>) =
            points.partition(|Point { x, y }| (x / 2 + y) % 2 == 0);
        let moves = black.into_iter().zip(white).flat_map(<[Point; 2]>::from);
        after(self, moves.take(self.size().area() - FEWEST_EMPTY_POINTS))
    }

    fn puzzles(&self) -> Vec<Self> {
        let games: &[_] = match self.rule() {
            Rule::Freestyle => &[ONLY_SIX_WINS],
            Rule::Standard => &[SIX_OR_BLOCK],
            Rule::Renju => &[SIX_OR_BLOCK, DOUBLE_FOUR, DOUBLE_THREE, ONLY_WHITE_SIX_WINS],
            Rule::Caro => &[SHUT_FIVE_OR_BLOCK, ONLY_SIX_WINS],
            Rule::StandardCaro => &[SHUT_FIVE_OR_BLOCK, SIX_OR_BLOCK],
        };
        games.iter().map(|moves| after_typed(self, moves)).collect()
    }
}

impl Subject for connect4::Position {
    fn opening(&self) -> Self {
        after_typed(self, "4 4")
    }

    /// Only the last column is open.
    fn crowded(&self) -> Self {
        let pairs =
            ["1 2 1 2 2 1 2 1 1 2 1 2", "3 4 3 4 4 3 4 3 3 4 3 4", "5 6 5 6 6 5 6 5 5 6 5 6"];
        after_typed(self, &pairs.join(" "))
    }

    fn puzzles(&self) -> Vec<Self> {
        ["1 2 1 2 1", "7 1 6 1 5"].map(|moves| after_typed(self, moves)).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::Size;

    fn empty(side: u32, rule: Rule) -> gomoku::Position {
        gomoku::Position::new(Size::new(side, side).unwrap(), rule)
    }

    fn assert_playable<G: Subject>(empty: &G) {
        for position in empty.puzzles().into_iter().chain([empty.opening(), empty.crowded()]) {
            assert!(position.legal_moves().into_iter().any(|next| holds(&position, next)));
        }
    }

    #[test]
    fn every_position_has_a_move_that_holds() {
        for &rule in Rule::ALL {
            assert_playable(&empty(15, rule));
            for side in 16..=Size::MAX_SIDE.into() {
                assert_eq!(empty(side, rule).crowded().outcome(), None);
            }
        }
        assert_playable(&connect4::Position::new(connect4::Size::default()));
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
            let holds_under =
                |rule: &Rule| holds(&after_typed(&empty(15, *rule), moves), point.parse().unwrap());
            let found: Vec<_> = Rule::ALL.iter().copied().filter(holds_under).collect();
            assert_eq!(found, rules, "{moves} {point}");
        }
    }
}
