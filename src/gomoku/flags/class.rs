//! Line classes: what a stone would make along one line. The tables are derived from the rule.
//!
//! A side sees nothing past the first enemy stone or wall, so the 1,024 patterns of half a window
//! fold into at most 94 views, and a whole window into a shape that indexes a small table.

use super::lines::{Content, Offsets, Window};
use crate::game::Side;
use crate::gomoku::Rule;
use once_cell::sync::OnceCell;

/// What a stone makes along one line. Each class is defined by those that one more stone reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LineClass {
    /// No five can ever include the stone.
    #[default]
    Dead,
    /// Can become a closed two.
    One,
    /// Can become an open two.
    OpenOne,
    /// Can become a closed three.
    Two,
    /// Can become an open three.
    OpenTwo,
    /// Can become an open three in four or more ways.
    WideTwo,
    /// Can become a four.
    Three,
    /// Can become an open four.
    OpenThree,
    /// Can become an open four in several ways.
    WideThree,
    /// Can become a five, but one enemy stone prevents that.
    Four,
    /// Can become a five whatever the enemy does.
    OpenFour,
    /// Two fours on one line, for Black in renju. For anyone else that is an open four.
    TwinFour,
    /// Six or more, for Black in renju. Elsewhere that is a five, or dead.
    Overline,
    /// Wins.
    Five,
}

impl LineClass {
    pub(crate) const ALL: [Self; 14] = [
        Self::Dead,
        Self::One,
        Self::OpenOne,
        Self::Two,
        Self::OpenTwo,
        Self::WideTwo,
        Self::Three,
        Self::OpenThree,
        Self::WideThree,
        Self::Four,
        Self::OpenFour,
        Self::TwinFour,
        Self::Overline,
        Self::Five,
    ];

    pub(crate) fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::WideThree)
    }

    /// The class without its grade of width, which changes no threat.
    fn ungraded(self) -> Self {
        match self {
            Self::WideTwo => Self::OpenTwo,
            Self::WideThree => Self::OpenThree,
            other => other,
        }
    }
}

const VIEWS: usize = 94;
/// At least `VIEWS` squared, and a power of two so that indexing needs no bounds check.
const SHAPES: usize = 1 << 14;

/// The class of every window under one rule.
pub(super) struct ClassTable {
    rule: Rule,
    /// How far along a line a stone can change another cell's class.
    reach: i32,
    /// For each pattern of a half window, each side's share of the shape index.
    before: [[u16; 2]; Window::HALVES],
    after: [[u16; 2]; Window::HALVES],
    classes: [[LineClass; SHAPES]; 2],
}

impl ClassTable {
    /// The table of a rule, built on first use.
    pub(super) fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceCell<Box<ClassTable>>; Rule::ALL.len()] =
            [const { OnceCell::new() }; Rule::ALL.len()];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    pub(super) fn reach(&self) -> Offsets {
        Offsets::within(self.reach)
    }

    /// What a stone of `side` would make on the centre of the window.
    #[inline]
    pub(super) fn class(&self, window: Window, side: Side) -> LineClass {
        self.classes[side][self.shape(window, side)]
    }

    /// The [`class`](Self::class) for each side.
    #[inline]
    pub(super) fn both_classes(&self, window: Window) -> [LineClass; 2] {
        // One addition serves both sides, since neither half of the word overflows.
        let word = |[black, white]: [u16; 2]| u32::from(black) | u32::from(white) << 16;
        let (before, after) = window.halves();
        let shapes = (word(self.before[before]) + word(self.after[after])) as usize;
        [self.classes[0][shapes % SHAPES], self.classes[1][(shapes >> 16) % SHAPES]]
    }

    /// The places where an enemy stone would lower the class by more than its grade of width.
    pub(super) fn spoilers(&self, window: Window, side: Side) -> Offsets {
        let class = self.class(window, side).ungraded();
        let spoilt = |offset| self.class(window.with(offset, Content::stone(!side)), side) < class;
        window.empties().filter(|&offset| spoilt(offset)).collect()
    }

    /// The places where one more stone of `side` would give a class that is `wanted`.
    pub(super) fn builders(
        &self,
        window: Window,
        side: Side,
        wanted: impl Fn(LineClass) -> bool,
    ) -> Offsets {
        let built = |offset| self.class(window.with(offset, Content::stone(side)), side);
        window.empties().filter(|&offset| wanted(built(offset))).collect()
    }

    #[inline]
    fn shape(&self, window: Window, side: Side) -> usize {
        let (before, after) = window.halves();
        usize::from(self.before[before][side] + self.after[after][side]) % SHAPES
    }

    fn build(rule: Rule) -> Box<Self> {
        let mut table = Box::new(Self {
            rule,
            // A fifth neighbour matters only as the stone that makes a five too long, or shuts it.
            reach: if rule == Rule::Freestyle { 4 } else { 5 },
            before: [[0; 2]; Window::HALVES],
            after: [[0; 2]; Window::HALVES],
            classes: [[LineClass::Dead; SHAPES]; 2],
        });
        for side in Side::BOTH {
            let mut examples = [[None; VIEWS]; 2];
            for half in 0..Window::HALVES {
                let window = Window::from_halves(half, half);
                let (before, after) = (table.view(window, side, -1), table.view(window, side, 1));
                table.before[half][side] = (before * VIEWS) as u16;
                table.after[half][side] = after as u16;
                examples[0][before] = Some(half);
                examples[1][after] = Some(half);
            }
            // Shapes are numbered from a side's own view, so equal rights give equal classes.
            if side == Side::Second && !rule.restricts(!side) {
                table.classes[side] = table.classes[!side];
                continue;
            }
            let mut known = vec![false; SHAPES];
            for &before in examples[0].iter().flatten() {
                for &after in examples[1].iter().flatten() {
                    table.derive(Window::from_halves(before, after), side, &mut known);
                }
            }
        }
        table
    }

    /// Numbers what `side` sees from the centre towards `sign`: its own stones up to the first
    /// obstacle, and in caro whether that obstacle is an enemy stone.
    fn view(&self, window: Window, side: Side, sign: i32) -> usize {
        // The leading one marks the length.
        let mut seen = 1;
        for distance in 1..=5 {
            let content =
                if distance > self.reach { Content::WALL } else { window.at(sign * distance) };
            if content != Content::EMPTY && content != Content::stone(side) {
                let shuts = self.rule.is_caro() && content != Content::WALL;
                return if shuts { 62 + seen } else { seen - 1 };
            }
            seen = seen << 1 | usize::from(content != Content::EMPTY);
        }
        seen - 1
    }

    /// Fills in the class of a window, after those of the windows with one more stone.
    fn derive(&mut self, window: Window, side: Side, known: &mut [bool]) -> LineClass {
        let shape = self.shape(window, side);
        if !known[shape] {
            let mut ways = [0; LineClass::ALL.len()];
            for offset in window.empties() {
                let next = window.with(offset, Content::stone(side));
                if self.shape(next, side) != shape {
                    ways[self.derive(next, side, known).ungraded() as usize] += 1;
                }
            }
            let class = self.classify(window, side, |class| ways[class as usize]);
            // A line makes the same when it is read from its other end.
            for shape in [shape, shape % VIEWS * VIEWS + shape / VIEWS] {
                (self.classes[side][shape], known[shape]) = (class, true);
            }
        }
        self.classes[side][shape]
    }

    /// `ways` counts the moves on this line that lead to a class.
    fn classify(&self, window: Window, side: Side, ways: impl Fn(LineClass) -> u8) -> LineClass {
        use LineClass::{
            Dead, Five, Four, One, OpenFour, OpenOne, OpenThree, OpenTwo, Overline, Three,
            TwinFour, Two, WideThree, WideTwo,
        };
        let (length, _) = row_through_centre(window, side);
        let restricted = self.rule.restricts(side);
        match () {
            () if self.wins(window, side) => Five,
            () if restricted && length > 5 => Overline,
            () if restricted && ways(Five) > 1 && length < 4 => TwinFour,
            () if ways(Five) > 1 && self.is_unstoppable(window, side) => OpenFour,
            () if ways(Five) > 0 => Four,
            () if ways(OpenFour) > 1 => WideThree,
            () if ways(OpenFour) > 0 => OpenThree,
            () if ways(Four) + ways(TwinFour) > 0 => Three,
            () if ways(OpenThree) > 3 => WideTwo,
            () if ways(OpenThree) > 0 => OpenTwo,
            () if ways(Three) > 0 => Two,
            () if ways(OpenTwo) > 0 => OpenOne,
            () if ways(Two) > 0 => One,
            () => Dead,
        }
    }

    fn wins(&self, window: Window, side: Side) -> bool {
        let (length, shut) = row_through_centre(window, side);
        self.rule.row_wins(side, length, shut)
    }

    /// Two ways to five are not always enough: in caro, one stone stops both in `_XXXX_O`.
    fn is_unstoppable(&self, window: Window, side: Side) -> bool {
        window.empties().all(|block| {
            let blocked = window.with(block, Content::stone(!side));
            blocked.empties().any(|next| self.wins(blocked.with(next, Content::stone(side)), side))
        })
    }
}

/// The length of the unbroken row through the centre, and whether enemy stones touch both ends.
fn row_through_centre(window: Window, side: Side) -> (usize, bool) {
    let [before, after] = [-1, 1].map(|sign| {
        let own = (1..=5).take_while(|step| window.at(sign * step) == Content::stone(side)).count();
        (own, own < 5 && window.at(sign * (own as i32 + 1)) == Content::stone(!side))
    });
    (before.0 + 1 + after.0, before.1 && after.1)
}
