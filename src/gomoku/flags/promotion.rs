//! Promotion along a line: forcing moves that also build a second line together.
//!
//! An empty cell *stands in* for a stone on one line if it makes an open three or a four along
//! another, because its owner can play there with tempo. It must make at least an open two on the
//! line itself, so that every shape rests on a real stone. Where stones and stand-ins together make
//! a promising shape, which is any open three or better by the line classes, the stand-ins are
//! promoted within their band: threes stay below fours, and nothing is ever lowered.

use super::lines::{Content, Lines, Window};
use super::rank::Classes;
use super::{Cell, CellSet, Flags, LineClass, Rank};
use crate::game::Side;
use crate::gomoku::Direction;

/// The kind of threat that lets a cell stand in for a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Band {
    Three,
    Four,
}

impl Band {
    /// The band in which a cell stands in on `line`: that of its strongest threat along the others.
    fn of(classes: Classes, line: Direction) -> Option<Self> {
        let others = classes.with(line, LineClass::Dead);
        if classes.along(line) < LineClass::OpenTwo {
            None
        } else if others.any_at_least(LineClass::Four) {
            Some(Self::Four)
        } else {
            others.any_at_least(LineClass::OpenThree).then_some(Self::Three)
        }
    }
}

/// How far a cell is raised. The order is that of strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promotion {
    /// A three, in a shape that needs other threes as well.
    SharedThree,
    /// A three that completes the shape alone.
    SoleThree,
    /// A four, in a shape that needs threes as well. Those threes stay as they are.
    MixedFour,
    /// A four, in a shape that fours alone can build.
    PureFour,
}

impl Flags {
    /// Calls `visit` for each promoted cell of `side`, with its highest promotion.
    pub(crate) fn promotions(&self, side: Side, mut visit: impl FnMut(Cell, Promotion)) {
        // A bare three or four has nothing on a second line, and most forcing cells are bare.
        let is_bare = |cell| matches!(self.rank(cell, side), Rank::Three | Rank::Four);
        let mut cells = *self.forcing(side);
        self.forcing(side).iter().for_each(|cell| cells.toggle_if(cell, is_bare(cell)));
        if cells == CellSet::default() {
            return;
        }
        // Each band's stand-ins are laid out as lines, to be overlaid on the real ones.
        let mut stand_ins = [Lines::default(), Lines::default()];
        for cell in cells.iter() {
            for line in Direction::ALL {
                if let Some(band) = Band::of(self.at(cell).classes[side], line) {
                    stand_ins[band as usize].toggle_along(cell, line, Content::stone(side));
                }
            }
        }
        for cell in cells.iter() {
            let own_band =
                if self.rank(cell, side) >= Rank::Four { Band::Four } else { Band::Three };
            let lines = Direction::ALL.into_iter();
            let promotion = lines
                .filter(|&line| Band::of(self.at(cell).classes[side], line) == Some(own_band))
                .filter_map(|line| {
                    let others = stand_ins.each_ref().map(|band| band.window(cell, line));
                    self.promotion(self.lines.window(cell, line), side, own_band, others)
                })
                .max();
            if let Some(promotion) = promotion {
                visit(cell, promotion);
            }
        }
    }

    /// The promotion of the stand-in at the centre of a window, given all those on its line.
    fn promotion(
        &self,
        window: Window,
        side: Side,
        band: Band,
        [threes, fours]: [Window; 2],
    ) -> Option<Promotion> {
        let alone = || self.is_promising(window.with(0, Content::stone(side)), side);
        let with = |stand_ins| self.is_promising(window.overlaid(stand_ins), side);
        match band {
            Band::Three if alone() => Some(Promotion::SoleThree),
            Band::Three => with(threes).then_some(Promotion::SharedThree),
            Band::Four if alone() || with(fours) => Some(Promotion::PureFour),
            Band::Four => with(fours.overlaid(threes)).then_some(Promotion::MixedFour),
        }
    }

    /// Whether the stone at the centre of the window is part of a promising shape.
    fn is_promising(&self, window: Window, side: Side) -> bool {
        let class = |window| self.classes.class(window, side);
        match class(window) {
            // `X-X-X-X` is longer than a five, so only its inner stones see it as an open three.
            LineClass::Three => [-2, 2].into_iter().any(|inner| {
                window.at(inner) == Content::stone(side)
                    && class(window.shifted(inner)).is_open_three()
            }),
            LineClass::TwinFour | LineClass::Overline => false,
            class => class >= LineClass::OpenThree,
        }
    }
}
