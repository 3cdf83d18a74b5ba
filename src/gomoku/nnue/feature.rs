//! Numbers the network's inputs under one rule: each leap's counts, and then each pattern,
//! straight and diagonal. For training, the contexts and the neighbours follow.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::layout::{Embeddings, Shape};
use crate::game::Side;
use crate::gomoku::flags::{
    Cell, Knights, Leap, LineContext, Lines, Neighbour, PatternId, Patterns,
};
use crate::gomoku::{Direction, Rule};

/// A cell has the pattern of each of its lines, and then a count of the stones at each leap.
pub(crate) const FEATURES_OF_A_CELL: usize = Direction::ALL.len() + Leap::ALL.len();

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Feature(u16);

impl Feature {
    const FIRST_PATTERN: usize = Leap::ALL.len() * Knights::COUNT;

    /// How many there are up to the last pattern.
    pub(super) fn count(patterns: &Patterns) -> usize {
        Self::FIRST_PATTERN + 2 * patterns.all().len()
    }

    /// The embeddings of each of a rule's features, in their order.
    pub(crate) fn embeddings(shape: Shape, rule: Rule) -> impl Iterator<Item = Embeddings> {
        let knights = (0..Leap::ALL.len()).flat_map(move |it| shape.knight_embeddings(rule, it));
        let contexts = (0..LineContext::COUNT).map(move |it| shape.context_embeddings(it));
        let neighbours = (0..Neighbour::COUNT).map(move |it| shape.neighbour_embeddings(it));
        let added = contexts.chain(neighbours).map(|rows| rows.map(|row| [Some(row), None, None]));
        knights.chain(shape.pattern_embeddings(rule)).chain(added)
    }

    /// The features of an empty cell that has these `knights`.
    #[inline(always)]
    pub(super) fn of_cell(
        patterns: &Patterns,
        lines: &Lines,
        cell: Cell,
        knights: [Knights; Leap::ALL.len()],
    ) -> [Self; FEATURES_OF_A_CELL] {
        let mut features = [Self::default(); FEATURES_OF_A_CELL];
        let (of_lines, of_leaps) = features.split_at_mut(Direction::ALL.len());
        for (feature, direction) in of_lines.iter_mut().zip(Direction::ALL) {
            *feature = Self::pattern(patterns.id(lines.window(cell, direction)), direction);
        }
        for (leap, (feature, knights)) in of_leaps.iter_mut().zip(knights).enumerate() {
            *feature = Self((leap * Knights::COUNT + knights.index()) as u16);
        }
        features
    }

    /// No turn of the board makes a row of a diagonal, so a pattern need not be worth the same on both.
    #[inline]
    pub(super) fn pattern(pattern: PatternId, direction: Direction) -> Self {
        let is_diagonal = matches!(direction, Direction::Diagonal | Direction::Antidiagonal);
        Self((Self::FIRST_PATTERN + 2 * pattern.index() + usize::from(is_diagonal)) as u16)
    }

    /// The views of its vector are not Black's and White's, but the owner's and the other side's.
    #[cfg(feature = "cli")]
    #[inline]
    pub(super) fn context(patterns: &Patterns, context: LineContext) -> Self {
        Self((Self::count(patterns) + context.index()) as u16)
    }

    /// Its views are those of a [`context`](Self::context).
    #[cfg(feature = "cli")]
    #[inline]
    pub(super) fn neighbour(patterns: &Patterns, neighbour: Neighbour) -> Self {
        Self((Self::count(patterns) + LineContext::COUNT + neighbour.index()) as u16)
    }

    /// Whether this pattern gives either side an open three or better.
    #[cfg(feature = "cli")]
    #[inline]
    pub(super) fn threatens(self, patterns: &Patterns) -> bool {
        let [black, white] = patterns.all()[(self.index() - Self::FIRST_PATTERN) / 2].classes;
        black.max(white) >= crate::gomoku::flags::LineClass::OpenThree
    }

    /// This count, with one more stone of `side`.
    #[inline]
    pub(super) fn with_knight(self, side: Side) -> Self {
        Self(self.0 + Knights::default().with(side).index() as u16)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}
