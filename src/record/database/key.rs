//! Keys. A position's key lists its stones in whichever of the board's eight images compares lowest,
//! so that rotations, mirror images and transpositions all share one entry.

use crate::game::{Game, Side};
use crate::gomoku::{BLACK, Point, Position, Rule, Size, WHITE};
use crate::record::tree::Symmetry;
use std::cmp::Ordering;

/// Each stands in a key as its index here.
pub(super) const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// Rapfi takes a larger board for damage.
pub(super) const MAX_SIDE: u8 = 22;
/// Stands in a key in place of a stone.
pub(super) const PASS: [u8; 2] = [0xff; 2];

/// Why the format has no key for a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unfit {
    #[error("a database holds no Connect Four")]
    Game,
    #[error("a database holds freestyle, standard and renju, but not {0}")]
    Rule(Rule),
    #[error("a database holds square boards of up to {MAX_SIDE}x{MAX_SIDE}, but not {0}")]
    Size(Size),
    /// Rapfi writes a key for some of these, but reads it back as another position.
    #[error("a database holds no position after a pass, or with stones out of turn")]
    Turns,
}

/// As a file has it: the rule, the width and the height; then the black stones and the white ones,
/// each as x and y.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(pub(super) Box<[u8]>);

impl Key {
    /// The rule, the width and the height.
    pub(super) fn board(&self) -> [u8; 3] {
        [self.0[0], self.0[1], self.0[2]]
    }

    /// Black's and White's. Black has the odd one.
    pub(super) fn pairs(&self) -> [&[[u8; 2]]; 2] {
        let (pairs, _) = self.0[3..].as_chunks();
        pairs.split_at(pairs.len().div_ceil(2)).into()
    }

    /// `None` for a key of another program's that no position here has.
    pub(super) fn stones(&self) -> Option<Stones> {
        let [rule, width, height] = self.board();
        let size = Size::new(width.into(), height.into()).ok()?;
        let [black, white] = self.pairs();
        let all = black.iter().map(|it| (it, BLACK)).chain(white.iter().map(|it| (it, WHITE)));
        let all = all.map(|(&[x, y], side)| (Point::new(x, y), side));
        let mover = Side::after(black.len() + white.len());
        let stones = Stones::new(size, RULES[usize::from(rule)], all, mover).ok()?;
        (stones.key() == *self).then_some(stones)
    }
}

/// The order of a file, in which a position's parents come before it.
impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.board(), self.0.len(), &self.0).cmp(&(other.board(), other.0.len(), &other.0))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A position that has a key, the way up that it is being looked at.
#[derive(Clone, Debug)]
pub(crate) struct Stones {
    size: Size,
    rule: Rule,
    /// Black has as many as White, or one more.
    by_side: [Vec<Point>; 2],
}

impl Stones {
    pub(crate) fn new(
        size: Size,
        rule: Rule,
        stones: impl IntoIterator<Item = (Point, Side)>,
        mover: Side,
    ) -> Result<Self, Unfit> {
        if !RULES.contains(&rule) {
            return Err(Unfit::Rule(rule));
        } else if size.width() != size.height() || size.width() > MAX_SIDE {
            return Err(Unfit::Size(size));
        }
        let mut all = Self { size, rule, by_side: [Vec::new(), Vec::new()] };
        for (point, side) in stones {
            if !all.is_free(point) {
                return Err(Unfit::Turns);
            }
            all.by_side[side].push(point);
        }
        let in_turn = all.by_side[BLACK].len() == all.by_side[WHITE].len() + mover as usize;
        if in_turn { Ok(all) } else { Err(Unfit::Turns) }
    }

    pub(crate) fn of(position: &Position) -> Result<Self, Unfit> {
        let stones =
            Self::new(position.size(), position.rule(), position.stones(), position.side_to_move());
        stones.and_then(|it| position.dead_stones().next().map_or(Ok(it), |_| Err(Unfit::Turns)))
    }

    pub(super) fn position(&self) -> Position {
        let of = |side: Side| self.by_side[side].iter().map(move |&point| (point, side));
        Position::with_stones(self.size, self.rule, of(BLACK).chain(of(WHITE)), self.mover())
            .expect("each stone was put on a free point")
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_side[BLACK].is_empty()
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn mover(&self) -> Side {
        Side::after(self.by_side.iter().map(Vec::len).sum())
    }

    pub(crate) fn is_free(&self, point: Point) -> bool {
        self.size.contains(point) && !self.by_side.iter().any(|stones| stones.contains(&point))
    }

    /// The position after a move to a free point.
    pub(crate) fn after(&self, point: Point) -> Self {
        debug_assert!(self.is_free(point));
        let mut next = self.clone();
        next.by_side[self.mover()].push(point);
        next
    }

    /// Each free point, and the position after a move there.
    pub(super) fn children(&self) -> impl Iterator<Item = (Point, Self)> {
        self.size.points().filter(|&point| self.is_free(point)).map(|at| (at, self.after(at)))
    }

    /// Each stone that may have been the last, and the position without it.
    pub(super) fn parents(&self) -> impl Iterator<Item = (Point, Self)> {
        let side = !self.mover();
        (0..self.by_side[side].len()).map(move |index| {
            let mut parent = self.clone();
            (parent.by_side[side].swap_remove(index), parent)
        })
    }

    pub(super) fn key(&self) -> Key {
        self.reduced().key
    }

    pub(super) fn reduced(&self) -> Reduced {
        let (mut least, mut image, mut symmetries) = (Vec::new(), Vec::new(), Vec::new());
        // A key begins with the lowest black stone, which rules out most images before any sorting.
        let lowest =
            |it: Symmetry| self.by_side[BLACK].iter().map(|&at| it.point(at, self.size)).min();
        let candidates = images().map(|symmetry| (symmetry, lowest(symmetry)));
        let start = candidates.iter().filter_map(|&(_, lowest)| lowest).min();
        for (symmetry, _) in candidates.into_iter().filter(|&(_, lowest)| lowest == start) {
            image.clear();
            for stones in &self.by_side {
                let first = image.len();
                image.extend(stones.iter().map(|&stone| symmetry.point(stone, self.size)));
                image[first..].sort_unstable();
            }
            if symmetries.is_empty() || image < least {
                std::mem::swap(&mut least, &mut image);
                symmetries.clear();
            } else if image > least {
                continue;
            }
            symmetries.push(symmetry);
        }
        let rule = RULES.iter().position(|&rule| rule == self.rule).unwrap_or_default();
        let board = [rule as u8, self.size.width(), self.size.height()];
        let bytes = board.into_iter().chain(least.into_iter().flat_map(|Point { x, y }| [x, y]));
        Reduced { key: Key(bytes.collect()), size: self.size, symmetries }
    }
}

/// The eight symmetries, in the order in which the format tries them.
fn images() -> [Symmetry; 8] {
    let [same, mirror, flip, half_turn, diagonal, left, right, antidiagonal] = Symmetry::all();
    [same, right, half_turn, left, flip, mirror, diagonal, antidiagonal]
}

/// A position's key, and how the points of the one lie in the other.
pub(super) struct Reduced {
    pub(super) key: Key,
    size: Size,
    /// Those that turn the position into its key. A symmetric position has several.
    symmetries: Vec<Symmetry>,
}

impl Reduced {
    /// The point of the key under which the format notes a point of the position.
    pub(super) fn stored(&self, point: Point) -> Point {
        let first = self.symmetries[0];
        let keeps_key = |&symmetry: &Symmetry| {
            // No symmetry but the first keeps this point where it is, so its image tells them apart.
            let probe = Point::new(0, 1);
            let turned = symmetry.point(first.point(probe, self.size), self.size);
            self.symmetries.iter().any(|it| it.point(probe, self.size) == turned)
        };
        images().into_iter().filter(keeps_key).fold(first.point(point, self.size), |at, it| {
            std::cmp::min_by_key(at, it.point(at, self.size), |point| (point.y, point.x))
        })
    }

    /// The points of the position that a point of the key stands for.
    pub(super) fn shown(&self, stored: Point) -> impl Iterator<Item = Point> {
        let on_board = self.symmetries.iter().filter(move |_| self.size.contains(stored));
        on_board.map(move |symmetry| symmetry.inverse().point(stored, self.size))
    }
}
