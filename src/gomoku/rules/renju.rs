//! Black's forbidden moves in renju, worked out from their definitions.
//!
//! The reading is that of Gomocup's judge: exactly five wins whatever else the move makes, and a
//! three counts only if a move that is itself no foul, and no five, makes it a straight four.

use super::point::{Direction, Point};
use super::rule::BLACK;
use super::stones::{Content, Stones};

/// Why a point is forbidden to Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Foul {
    /// Six or more in a row.
    #[strum(to_string = "overline")]
    Overline,
    /// Two fours at once, perhaps on one line.
    #[strum(to_string = "double four")]
    DoubleFour,
    /// Two open threes at once.
    #[strum(to_string = "double three")]
    DoubleThree,
}

/// A point that is forbidden to Black, and why.
#[derive(Debug)]
pub(crate) struct Forbidden {
    pub(crate) point: Point,
    pub(crate) foul: Foul,
    /// The stones of each overline, four or three, with the point itself.
    pub(crate) lines: Vec<Vec<Point>>,
}

/// The foul that Black would commit on an empty point. `stones` is left as it was.
pub(super) fn foul(stones: &mut Stones, point: Point) -> Option<Foul> {
    if makes_five(stones, point) {
        return None;
    }
    if Direction::ALL.iter().any(|&line| stones.row(point, BLACK, line).length > 5) {
        return Some(Foul::Overline);
    }
    with_black(stones, point, |stones| {
        if Direction::ALL.iter().map(|&line| fours(stones, point, line)).sum::<usize>() > 1 {
            return Some(Foul::DoubleFour);
        }
        // Shapes are counted first, so that the recursion runs only where it can matter.
        let shapes = Direction::ALL.map(|line| straight_four_points(stones, point, line));
        if shapes.iter().filter(|points| !points.is_empty()).count() < 2 {
            return None;
        }
        let threes =
            shapes.iter().filter(|points| points.iter().any(|&next| is_plain_move(stones, next)));
        (threes.count() > 1).then_some(Foul::DoubleThree)
    })
}

/// The black stones of each line that makes a foul on an empty point, that point among them.
pub(super) fn foul_lines(stones: &mut Stones, point: Point, foul: Foul) -> Vec<Vec<Point>> {
    with_black(stones, point, |stones| {
        let mut lines = Vec::new();
        for line in Direction::ALL {
            // The points that would make each line complete: as a five, or as a straight four.
            let mut completions = open_ends(stones, point, line);
            match foul {
                Foul::Overline => {
                    lines.extend(
                        Some(stones.row_points(point, BLACK, line)).filter(|row| row.len() > 5),
                    );
                    continue;
                }
                Foul::DoubleFour => {
                    completions.retain(|&end| stones.row(end, BLACK, line).length == 5);
                }
                Foul::DoubleThree => {
                    completions = straight_four_points(stones, point, line);
                    completions.retain(|&next| is_plain_move(stones, next));
                    completions.truncate(1);
                }
            }
            lines.extend(completions.into_iter().map(|gap| {
                stones.row_points(gap, BLACK, line).into_iter().filter(|&at| at != gap).collect()
            }));
        }
        // A straight four is found from both its ends.
        lines.dedup();
        lines
    })
}

/// Whether Black could play here without ending the game, by a foul or by a five.
fn is_plain_move(stones: &mut Stones, point: Point) -> bool {
    !makes_five(stones, point) && foul(stones, point).is_none()
}

fn with_black<T>(stones: &mut Stones, point: Point, look: impl FnOnce(&mut Stones) -> T) -> T {
    stones.set(point, Content::Stone(BLACK));
    let seen = look(stones);
    stones.set(point, Content::Empty);
    seen
}

fn makes_five(stones: &Stones, point: Point) -> bool {
    Direction::ALL.iter().any(|&line| stones.row(point, BLACK, line).length == 5)
}

/// The empty points at the ends of the row through `point`: only a stone there can lengthen it.
fn open_ends(stones: &Stones, point: Point, line: Direction) -> Vec<Point> {
    let ends = stones.row(point, BLACK, line).beyond.into_iter().flatten();
    ends.filter(|&end| stones.holds(end, Content::Empty)).collect()
}

/// How many points would complete exactly five through `point`.
fn five_points(stones: &Stones, point: Point, line: Direction) -> usize {
    let ends = open_ends(stones, point, line);
    ends.iter().filter(|&&end| stones.row(end, BLACK, line).length == 5).count()
}

fn is_straight_four(stones: &Stones, point: Point, line: Direction) -> bool {
    stones.row(point, BLACK, line).length == 4 && five_points(stones, point, line) == 2
}

/// A straight four has two ways to five but is one four; `X_XXX_X` is two.
fn fours(stones: &Stones, point: Point, line: Direction) -> usize {
    if is_straight_four(stones, point, line) { 1 } else { five_points(stones, point, line) }
}

fn straight_four_points(stones: &mut Stones, point: Point, line: Direction) -> Vec<Point> {
    let mut ends = open_ends(stones, point, line);
    ends.retain(|&end| with_black(stones, end, |stones| is_straight_four(stones, point, line)));
    ends
}
