//! The flag arrays themselves, updated stone by stone and undone from a log.

use super::class::ClassTable;
use super::lines::{Content, Lines, Offsets, Window};
use super::rank::{Census, Classes, RankTable};
use super::{Cell, CellSet, Rank};
use crate::game::Side;
use crate::gomoku::Direction;
use crate::gomoku::{Position, Rule};

/// Both sides' flags on one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(8))]
pub(crate) struct CellFlags {
    pub(crate) classes: [Classes; 2],
    pub(crate) ranks: [Rank; 2],
}

impl CellFlags {
    /// The flags of a stone or a wall.
    pub(crate) fn blank() -> Self {
        Self { classes: [Classes::default(); 2], ranks: [Rank::Quiet; 2] }
    }

    /// The flags of an empty cell, from the stones alone.
    pub(crate) fn on(lines: &Lines, cell: Cell, rule: Rule) -> Self {
        let (table, mut classes) = (ClassTable::of(rule), [Classes::default(); 2]);
        for direction in Direction::ALL {
            let both = table.both_classes(lines.window(cell, direction));
            classes = Classes::both_with(classes, direction, both);
        }
        Self { classes, ranks: Side::BOTH.map(|side| RankTable::of(rule, side).get(classes[side])) }
    }

    /// What a stone of either side would make along each line, as one word.
    pub(crate) fn shapes(self) -> u32 {
        Classes::word(self.classes)
    }
}

/// What is known about the board as a whole. It is small enough to undo by copying.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Summary {
    forcing: [CellSet; 2],
    census: [Census; 2],
}

/// The most cells that one stone changes: its own, and ten along each line.
const MOST_CHANGES: usize = 41;

/// What it takes to lift one stone again.
#[derive(Clone)]
struct Undo {
    summary: Summary,
    stone: Content,
    changes: usize,
    /// The stone's own cell comes first.
    cells: [Cell; MOST_CHANGES],
    flags: [CellFlags; MOST_CHANGES],
}

/// The flags of every cell. Stones are lifted in the reverse order of their placing.
pub(crate) struct Flags {
    rule: Rule,
    pub(super) classes: &'static ClassTable,
    pub(super) ranks: [&'static RankTable; 2],
    pub(super) lines: Lines,
    cells: [CellFlags; Cell::COUNT],
    summary: Summary,
    log: Vec<Undo>,
    stones_at_first: usize,
    placed: usize,
}

impl Flags {
    /// Works out the flags of a position from nothing, with room to place `room` more stones.
    pub(crate) fn new(position: &Position, room: usize) -> Self {
        let rule = position.rule();
        let undo = Undo {
            summary: Summary::default(),
            stone: Content::EMPTY,
            changes: 0,
            cells: [Cell::default(); MOST_CHANGES],
            flags: [CellFlags::blank(); MOST_CHANGES],
        };
        let mut flags = Self {
            rule,
            classes: ClassTable::of(rule),
            ranks: Side::BOTH.map(|side| RankTable::of(rule, side)),
            lines: Lines::walled(position.size()),
            cells: [CellFlags::blank(); Cell::COUNT],
            summary: Summary::default(),
            log: vec![undo; room],
            stones_at_first: position.stones().count(),
            placed: 0,
        };
        for (point, side) in position.stones() {
            flags.lines.toggle(point.into(), Content::stone(side));
        }
        for point in position.dead_stones() {
            flags.lines.toggle(point.into(), Content::WALL);
        }
        for point in position.empty_points() {
            let cell = Cell::from(point);
            flags.cells[cell.index()] = CellFlags::on(&flags.lines, cell, rule);
            flags.summary.replace(cell, [Rank::Quiet; 2], flags.cells[cell.index()].ranks);
        }
        flags
    }

    /// Places a stone on an empty cell.
    #[allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]
    #[inline(always)]
    pub(crate) fn place(&mut self, cell: Cell, side: Side) {
        let undo = &mut self.log[self.placed];
        self.placed += 1;
        undo.summary.clone_from(&self.summary);
        undo.stone = Content::stone(side);
        self.lines.toggle(cell, undo.stone);
        (undo.cells[0], undo.flags[0]) = (cell, self.cells[cell.index()]);
        self.cells[cell.index()] = CellFlags::blank();

        // Which neighbours can change their rank is unpredictable, so each is noted, and the note
        // is kept or overwritten without a branch.
        let (mut changes, mut to_rank, mut noted) = (1, [cell; MOST_CHANGES], 0);
        let (table, reach) = (self.classes, self.classes.reach());
        Direction::each(
            #[inline(always)]
            |direction| {
                let line = self.lines.window(cell, direction);
                for offset in line.empties().and(&reach) {
                    let (neighbour, window) = (cell.step(direction, offset), line.shifted(offset));
                    let flags = &mut self.cells[neighbour.index()];
                    (undo.cells[changes], undo.flags[changes]) = (neighbour, *flags);
                    let (old, now) = (flags.classes, table.both_classes(window));
                    flags.classes = Classes::both_with(old, direction, now);
                    to_rank[noted] = neighbour;
                    noted += usize::from(Classes::may_change_rank(old, flags.classes));
                    changes += 1;
                }
            },
        );
        undo.changes = changes;

        self.summary.replace(cell, undo.flags[0].ranks, [Rank::Quiet; 2]);
        for &neighbour in &to_rank[..noted] {
            let flags = &mut self.cells[neighbour.index()];
            let ranks = [self.ranks[0].get(flags.classes[0]), self.ranks[1].get(flags.classes[1])];
            self.summary.replace(neighbour, flags.ranks, ranks);
            flags.ranks = ranks;
        }
    }

    /// Lifts the stone placed last, and returns its cell.
    #[inline]
    pub(crate) fn lift(&mut self) -> Cell {
        self.placed -= 1;
        let undo = &self.log[self.placed];
        for (cell, &flags) in undo.cells[..undo.changes].iter().zip(&undo.flags) {
            self.cells[cell.index()] = flags;
        }
        self.summary.clone_from(&undo.summary);
        self.lines.toggle(undo.cells[0], undo.stone);
        undo.cells[0]
    }

    pub(crate) fn rule(&self) -> Rule {
        self.rule
    }

    /// How many live stones are on the board.
    pub(crate) fn stones(&self) -> usize {
        self.stones_at_first + self.placed
    }

    pub(crate) fn lines(&self) -> &Lines {
        &self.lines
    }

    /// The places along a line at which a stone can change a cell's class.
    pub(crate) fn reach(&self) -> Offsets {
        self.classes.reach()
    }

    pub(crate) fn at(&self, cell: Cell) -> CellFlags {
        self.cells[cell.index()]
    }

    pub(crate) fn rank(&self, cell: Cell, side: Side) -> Rank {
        self.cells[cell.index()].ranks[side]
    }

    /// The cells where `side` would make an open three or better.
    pub(crate) fn forcing(&self, side: Side) -> &CellSet {
        &self.summary.forcing[side]
    }

    /// The cells where `side` has exactly this rank, which must be a forcing one.
    pub(crate) fn ranked(&self, side: Side, rank: Rank) -> impl Iterator<Item = Cell> {
        self.forcing(side).iter().filter(move |&cell| self.rank(cell, side) == rank)
    }

    /// The cells where `side` would make a four or better.
    pub(crate) fn fours(&self, side: Side) -> impl Iterator<Item = Cell> {
        self.forcing(side).iter().filter(move |&cell| self.rank(cell, side) >= Rank::Four)
    }

    /// Whether `side` has a cell of this rank: a foul, a double three, a four-three or better.
    pub(crate) fn has(&self, side: Side, rank: Rank) -> bool {
        self.summary.census[side].count(rank) > 0
    }

    /// Whether [`fours`](Self::fours) would find anything.
    pub(crate) fn has_four(&self, side: Side) -> bool {
        self.summary.census[side].has_four()
    }

    /// The classes of a cell on some lines, which need not be the current ones.
    pub(super) fn classes_on(&self, lines: &Lines, cell: Cell, side: Side) -> Classes {
        Direction::ALL.into_iter().fold(Classes::default(), |classes, direction| {
            classes.with(direction, self.classes.class(lines.window(cell, direction), side))
        })
    }

    /// The cells that `pick` chooses from the window around `cell`.
    pub(super) fn along(
        &self,
        cell: Cell,
        direction: Direction,
        pick: impl FnOnce(Window) -> Offsets,
    ) -> impl Iterator<Item = Cell> {
        pick(self.lines.window(cell, direction)).map(move |offset| cell.step(direction, offset))
    }

    /// Whether both hold the same flags, however they came by them.
    #[cfg(test)]
    pub(super) fn same_as(&self, other: &Self) -> bool {
        (&self.lines, &self.cells, &self.summary, self.stones())
            == (&other.lines, &other.cells, &other.summary, other.stones())
    }
}

impl Summary {
    #[allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]
    #[inline(always)]
    fn replace(&mut self, cell: Cell, old: [Rank; 2], new: [Rank; 2]) {
        for side in Side::BOTH {
            let (old, new) = (old[side], new[side]);
            self.census[side].replace(old, new);
            self.forcing[side].toggle_if(cell, old.is_forcing() != new.is_forcing());
        }
    }
}
