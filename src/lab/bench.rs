//! A fixed search whose node count is the signature of the engine's behaviour.

use crate::game::Game;
use crate::gomoku::{Engine, Point, Position, Rule, Size};
use crate::search::{Limits, Report};

/// Openings and middle games from the engine's games against itself: rule, side of the board, moves.
const POSITIONS: &[(Rule, u32, &str)] = &[
    (Rule::Freestyle, 15, "g13g11i9j13i14k12k9h12"),
    (Rule::Freestyle, 15, "l7h7g3k3l3j4j5k4l4l5k5k6j6i7"),
    (Rule::Freestyle, 15, "c13d11d13a11f8e12d10f10f13e13e11e9h11g12h12h10c9f12g11c12d12i11"),
    (
        Rule::Freestyle,
        15,
        "c9h11e12e11c12d12f10f9g10h10h9f11g11g12h12e9e10c11d10c10i10g8i11i12i8j10j11k11l12k12",
    ),
    (Rule::Freestyle, 20, "c10h9f9g10f11g8g11f8e11d11"),
    (
        Rule::Freestyle,
        20,
        "c10i12g12h13j11f13g13g14h15j14i11f14f15g15h14h16i17g11k13f10f12d12e13e11",
    ),
    (Rule::Standard, 15, "b3g5c6d7e6d6d5c4e5"),
    (Rule::Standard, 15, "k13j11l13k11l11j12j13i13l10l12k12m10j10i14i12h11g11g12h13e12i10"),
    (Rule::Renju, 15, "b5b7e2e5d5c4f2f4"),
    (Rule::Renju, 15, "d10i7i8g10e8f11f10g11e11e12d13f12g12d12c10h10e13j8i9"),
    (Rule::Caro, 15, "o9o12o7l9k11k8m10j9i10j8l10j10"),
    (Rule::StandardCaro, 15, "j10h7f5g10h10g8f9g7g9f8e9h9j7j8h8i7"),
];

/// Searches each position in turn to `depth`, with an empty hash table.
pub(crate) fn search_all(depth: u32) -> impl Iterator<Item = (Position, Report<Point>)> {
    let mut engine = Engine::with_seed(0);
    let limits = Limits { hash_size: Some(16 << 20), ..Limits::depth(depth) };
    POSITIONS.iter().map(move |&(rule, side, moves)| {
        let position = replay(rule, side, moves).expect("the bench positions are legal");
        engine.new_game();
        let report = engine.search(&position, &limits).expect("no bench position is finished");
        (position, report)
    })
}

fn replay(rule: Rule, side: u32, moves: &str) -> Option<Position> {
    let mut position = Position::new(Size::new(side, side).ok()?, rule);
    Point::parse_list(moves).ok()?.into_iter().try_for_each(|point| position.play(point)).ok()?;
    Some(position)
}
