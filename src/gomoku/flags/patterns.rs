//! Numbers every line pattern that the network can tell apart.
//!
//! A pattern is the four cells on each side of an empty cell, up to any wall, together with both
//! sides' line classes. Where overlines matter, the classes bring in the fifth cell. A pattern and
//! its mirror image are one.

use super::LineClass;
use super::class::ClassTable;
use super::lines::{Content, Window};
use crate::game::Side;
use crate::gomoku::Rule;
use once_cell::sync::OnceCell;

/// Up to four cells on one side of a centre, nearest first. A wall ends them.
///
/// It is a number in bijective base three, with the nearest cell as its lowest digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Arm(u8);

impl Arm {
    pub(crate) const COUNT: usize = 121;
    pub(crate) const LENGTH: i32 = 4;

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn from_cells(cells: impl Iterator<Item = Option<Side>>) -> Self {
        let digit = |cell: Option<Side>| cell.map_or(1, |side| 2 + side as u8);
        Self(cells.zip([1, 3, 9, 27]).map(|(cell, place)| digit(cell) * place).sum())
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = Option<Side>> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let digit = rest.checked_sub(1)? % 3;
            rest = (rest - 1) / 3;
            Some(digit.checked_sub(1).map(|side| Side::BOTH[usize::from(side)]))
        })
    }

    pub(crate) fn has_stone(self) -> bool {
        // Each digit is one, at every length.
        !matches!(self.0, 0 | 1 | 4 | 13 | 40)
    }

    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }

    fn of(window: Window, sign: i32) -> Self {
        let contents = (1..=Self::LENGTH).map(|distance| window.at(sign * distance));
        let stone = |content| Side::BOTH.into_iter().find(|&side| Content::stone(side) == content);
        Self::from_cells(contents.take_while(|&content| content != Content::WALL).map(stone))
    }
}

/// What lies along one line through an empty cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// The greater comes first.
    pub(crate) arms: [Arm; 2],
    pub(crate) classes: [LineClass; 2],
}

impl Pattern {
    pub(crate) fn has_stone(self) -> bool {
        self.arms.iter().any(|arm| arm.has_stone())
    }
}

/// An index into [`Patterns::all`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PatternId(u16);

impl PatternId {
    pub(crate) fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The patterns of one rule.
pub(crate) struct Patterns {
    /// Each half window's number, which tells apart only what matters.
    before: [u16; Window::HALVES],
    after: [u16; Window::HALVES],
    halves: usize,
    ids: Vec<PatternId>,
    all: Vec<Pattern>,
}

impl Patterns {
    /// The patterns of a rule, numbered on first use.
    pub(crate) fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceCell<Box<Patterns>>; Rule::ALL.len()] =
            [const { OnceCell::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Box::new(Self::build(ClassTable::of(rule))))
    }

    pub(crate) fn all(&self) -> &[Pattern] {
        &self.all
    }

    #[inline]
    pub(crate) fn id(&self, window: Window) -> PatternId {
        let (before, after) = window.halves();
        self.ids[usize::from(self.before[before]) * self.halves + usize::from(self.after[after])]
    }

    fn build(classes: &ClassTable) -> Self {
        let has_fifths = classes.reach().any(|offset| offset > Arm::LENGTH);
        // A side sees nothing past an enemy stone or a wall, so behind most arms no fifth cell
        // matters. Each other arm has a number for each of that cell's four contents.
        let mut starts = [0; Arm::COUNT + 1];
        for arm in Arm::all() {
            let sees_past = |side: Side| arm.cells().all(|cell| cell != Some(!side));
            let is_whole = arm.cells().count() == Arm::LENGTH as usize;
            let is_open = has_fifths && is_whole && Side::BOTH.into_iter().any(sees_past);
            starts[arm.index() + 1] = starts[arm.index()] + if is_open { 4 } else { 1 };
        }
        let halves = starts[Arm::COUNT];
        let numbers = |arm: Arm| starts[arm.index()]..starts[arm.index() + 1];
        let number = |half: usize, sign: i32| {
            let window = Window::from_halves(half, half);
            let numbers = numbers(Arm::of(window, sign));
            (numbers.start + window.at(5 * sign).index() % numbers.len()) as u16
        };
        let [before, after]: [[u16; Window::HALVES]; 2] =
            [-1, 1].map(|sign| std::array::from_fn(|half| number(half, sign)));
        let [examples_before, examples_after] = [&before, &after].map(|numbers| {
            let mut examples = vec![None; halves];
            (0..).zip(numbers).for_each(|(half, &n)| examples[usize::from(n)] = Some(half));
            examples
        });

        let (mut ids, mut all) = (vec![PatternId::default(); halves * halves], Vec::new());
        for arms in Arm::all().flat_map(|a| Arm::all().take(a.index() + 1).map(move |b| [a, b])) {
            let first = all.len();
            for (a, b) in numbers(arms[0]).flat_map(|a| numbers(arms[1]).map(move |b| (a, b))) {
                let Some((left, right)) = examples_before[a].zip(examples_after[b]) else {
                    continue;
                };
                let window = Window::from_halves(left, right);
                let pattern =
                    Pattern { arms, classes: Side::BOTH.map(|side| classes.class(window, side)) };
                let index = (first..all.len()).find(|&i| all[i] == pattern).unwrap_or_else(|| {
                    all.push(pattern);
                    all.len() - 1
                });
                let id = PatternId(index.try_into().expect("no rule has that many patterns"));
                (ids[a * halves + b], ids[b * halves + a]) = (id, id);
            }
        }
        Self { before, after, halves, ids, all }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arm_is_its_cells() {
        assert!(Arm::all().all(|arm| Arm::from_cells(arm.cells()) == arm));
        assert!(Arm::all().all(|arm| arm.has_stone() == arm.cells().any(|cell| cell.is_some())));
        assert_eq!(Arm::all().filter(|arm| arm.cells().count() == 4).count(), 81);
    }

    #[test]
    fn every_window_has_the_pattern_that_it_shows() {
        for &rule in Rule::ALL {
            let (patterns, table) = (Patterns::of(rule), ClassTable::of(rule));
            for halves in (0..Window::HALVES * Window::HALVES).step_by(7) {
                let window = Window::from_halves(halves / Window::HALVES, halves % Window::HALVES);
                let (a, b) = (Arm::of(window, -1), Arm::of(window, 1));
                let classes = Side::BOTH.map(|side| table.class(window, side));
                let expected = Pattern { arms: [a.max(b), a.min(b)], classes };
                assert_eq!(patterns.all()[patterns.id(window).index()], expected);
            }
        }
    }
}
