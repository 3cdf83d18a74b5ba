//! The search's two measures: the value of a position and the depth left.

use crate::search::Score;
use std::ops::{Add, Neg, Sub};

/// The most plies from the root that a search may reach.
pub(super) const MAX_PLY: usize = 120;

/// The worth of a position to the side to move. Wins count down from `WIN` by their ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value(pub(super) i32);

impl Value {
    pub(super) const DRAW: Self = Self(0);
    pub(super) const INFINITE: Self = Self(Self::WIN + 1);
    const WIN: i32 = 30_000;
    const LEAST_WIN: i32 = Self::WIN - 1000;
    const MOST_ESTIMATE: i32 = 9999;

    /// A win by a five placed as move number `ply` from the root.
    pub(super) fn win_at(ply: usize) -> Self {
        Self(Self::WIN - ply as i32)
    }

    pub(super) fn loss_at(ply: usize) -> Self {
        -Self::win_at(ply)
    }

    /// A heuristic value, kept well clear of the proven values.
    pub(super) fn estimate(value: i32) -> Self {
        Self(value.clamp(-Self::MOST_ESTIMATE, Self::MOST_ESTIMATE))
    }

    pub(super) fn is_win(self) -> bool {
        self.0 >= Self::LEAST_WIN
    }

    pub(super) fn is_loss(self) -> bool {
        self.0 <= -Self::LEAST_WIN
    }

    pub(super) fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// Whether this win or loss ends the game sooner than `other`, as it does if that is an estimate.
    pub(super) fn is_faster_than(self, other: Self) -> bool {
        self.0.abs() > other.0.abs()
    }

    /// The same result, counted from a root that is `plies` further from the end.
    pub(super) fn delayed(self, plies: i32) -> Self {
        if self.is_decisive() { self - self.0.signum() * plies } else { self }
    }
}

impl From<Value> for Score {
    fn from(value: Value) -> Self {
        let plies = (Value::WIN - value.0.abs()) as u32;
        match value {
            _ if value.is_win() => Self::Win(plies),
            _ if value.is_loss() => Self::Loss(plies),
            Value(estimate) => Self::Estimate(estimate),
        }
    }
}

impl Neg for Value {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Value {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Value {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

/// The depth left to search, in sixteenths of a ply. Integers keep the search the same on every
/// machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Depth(pub(super) i32);

impl Depth {
    pub(super) const ZERO: Self = Self(0);
    pub(super) const PLY: Self = Self(16);

    pub(super) const fn plies(plies: i32) -> Self {
        Self(plies * Self::PLY.0)
    }

    /// `per_ply` for each ply of this depth.
    pub(super) fn scale(self, per_ply: i32) -> i32 {
        self.0 * per_ply / Self::PLY.0
    }
}

impl Add for Depth {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Depth {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

/// The values between which the caller wants an exact answer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) alpha: Value,
    pub(super) beta: Value,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: Value(-Value::INFINITE.0), beta: Value::INFINITE };

    /// The window that only asks whether the mover wins.
    pub(super) const WIN_OR_NOT: Self =
        Self { alpha: Value(Value::LEAST_WIN - 1), beta: Value(Value::LEAST_WIN) };

    /// The window that only asks whether the value exceeds `alpha`.
    pub(super) fn above(alpha: Value) -> Self {
        Self { alpha, beta: alpha + 1 }
    }
}

impl Neg for Window {
    type Output = Self;

    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
