//! The context of a forcing cell: what the other forcing cells on its lines threaten.
//!
//! An attack goes on from one forcing move to the next along the lines that they share, and it
//! fails where a forced answer makes a threat for the defender. A cell's own patterns show neither,
//! since they hold only stones. So the network is given this, a finer form of
//! [`promotion`](super::promotion), and learns its worth.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::{Cell, CellFlags, CellSet, LineClass};
use crate::game::Side;
use crate::gomoku::Direction;
use crate::simd::{Block, Blocks};

/// The least class of each grade above zero: an open two, an open three and a four. On one line, a
/// cell has the grade of its strongest class along the other three.
const GRADES_FROM: [LineClass; 3] = [LineClass::OpenTwo, LineClass::OpenThree, LineClass::Four];
const GRADES: usize = GRADES_FROM.len() + 1;
/// Up to how many of the owner's cells are counted, at each grade above zero.
const MOST_COUNTED: [usize; 3] = [1, 2, 2];
const COUNTS: usize = (MOST_COUNTED[0] + 1) * (MOST_COUNTED[1] + 1) * (MOST_COUNTED[2] + 1);
/// How far along the line a neighbour may be.
const REACH: i16 = 4;
/// Higher classes count as this one.
const HIGHEST_CLASS: usize = LineClass::OpenFour as usize;

/// One line through a cell where one side, its owner, has a forcing move.
///
/// Its neighbours are the forcing cells of either side, up to four away along the line. A stone
/// between does not hide one: the class already tells of that, and the test would cost time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LineContext(u16);

/// What a [`LineContext`] consists of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ContextParts {
    /// The owner's [`LineClass`] along the line, as an index.
    pub(crate) class: usize,
    /// The owner's grade on the cell itself.
    pub(crate) grade: usize,
    /// How many neighbours have each grade above zero for the owner.
    pub(crate) counts: [usize; 3],
    /// The opponent's highest grade on a neighbour.
    pub(crate) opposition: usize,
}

impl LineContext {
    pub(crate) const COUNT: usize = (HIGHEST_CLASS + 1) * GRADES * COUNTS * GRADES;

    /// The parts of every context, in the order of their indices.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn all() -> impl Iterator<Item = ContextParts> {
        (0..Self::COUNT).map(|mut rest| {
            let mut digit = |base: usize| {
                let digit = rest % base;
                rest /= base;
                digit
            };
            let (opposition, counts) = (digit(GRADES), MOST_COUNTED.map(|most| digit(most + 1)));
            ContextParts { opposition, counts, grade: digit(GRADES), class: rest }
        })
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

const LINES: usize = Direction::ALL.len();
const LANES: usize = size_of::<Block>() / size_of::<i16>();
/// The cells that are worked on at once, with a lane for each line of each.
const GROUP: usize = LANES / LINES;

/// What is known about some forcing cells. Whatever has two parts has one for each side.
#[derive(Clone, Default)]
#[repr(align(64))]
struct Group {
    /// At first the cell's index. Then its place if all lines of a direction are laid end to end,
    /// so that two cells are neighbours just if their places are close.
    places: Block,
    /// At first the cell's classes, and in the end the contexts.
    contexts: [[u16; LANES]; 2],
    /// What the cell adds to its neighbours' counts, which have four bits for each grade above zero.
    units: [Block; 2],
}

impl Group {
    /// Finds the places, the units, and the part of the contexts that needs no neighbour. The
    /// compiler turns such loops over the lanes into SIMD.
    ///
    /// The last group's spare lanes hold what was left in them, which does no harm.
    #[inline(always)]
    fn grade(&mut self) {
        const ROW: i16 = Cell::ROW as i16;
        // How a place grows with x and with y. The lines are far enough apart not to meet.
        let [per_x, per_y] = const { [spread([1, 64, 65, 65]), spread([64, 1, -64, 64])] };
        for (lane, place) in self.places.iter_mut().enumerate() {
            let (x, y) = (*place & (ROW - 1), *place >> ROW.ilog2() & (ROW - 1));
            *place = x * per_x[lane] + y * per_y[lane];
        }
        let own_bits = const { spread([0xF, 0xF0, 0xF00, 0xF000]) };
        for (contexts, units) in self.contexts.iter_mut().zip(&mut self.units) {
            for lane in 0..LANES {
                let along = highest_class(contexts[lane] & own_bits[lane]);
                let across = highest_class(contexts[lane] & !own_bits[lane]);
                let reaches = |grade: usize| i16::from(across >= GRADES_FROM[grade] as u16);
                let [two, three, four] = [reaches(0), reaches(1), reaches(2)];
                units[lane] = two + 0xF * three + 0xF0 * four;
                contexts[lane] =
                    along.min(HIGHEST_CLASS as u16) * GRADES as u16 + (two + three + four) as u16;
            }
        }
    }

    /// Completes the contexts, given the `counts` of the cells nearby, which include each cell itself.
    #[inline(always)]
    fn complete(&mut self, counts: &[Block; 2]) {
        let [twos, threes, fours] = MOST_COUNTED.map(|most| most as u16);
        for (owner, other) in [(0, 1), (1, 0)] {
            for (lane, context) in self.contexts[owner].iter_mut().enumerate() {
                let ours = (counts[owner][lane] - self.units[owner][lane]) as u16;
                let theirs = counts[other][lane] - self.units[other][lane];
                let higher = (ours >> 4 & 0xF).min(threes) + (threes + 1) * (ours >> 8).min(fours);
                let counted = (ours & 0xF).min(twos) + (twos + 1) * higher;
                let opposition =
                    u16::from(theirs > 0) + u16::from(theirs > 0xF) + u16::from(theirs > 0xFF);
                *context = (*context * COUNTS as u16 + counted) * GRADES as u16 + opposition;
            }
        }
    }
}

/// One cell's numbers, for every cell of a group.
const fn spread<T: Copy>(cell: [T; LINES]) -> [T; LANES] {
    let (mut lanes, mut lane) = ([cell[0]; LANES], 0);
    while lane < LANES {
        lanes[lane] = cell[lane % LINES];
        lane += 1;
    }
    lanes
}

/// The lanes of the cell with this number among all.
#[inline(always)]
fn lines_of<T: Copy>(lanes: &[T; LANES], cell: usize) -> [T; LINES] {
    lanes.as_chunks().0[cell % GROUP]
}

/// The highest of four classes, of four bits each.
#[inline(always)]
fn highest_class(classes: u16) -> u16 {
    (classes & 0xF).max(classes >> 4 & 0xF).max(classes >> 8 & 0xF).max(classes >> 12)
}

/// The forcing cells of a position, with their contexts.
///
/// There are so few that it is fastest to compare each with all the others, a group at a time.
pub(crate) struct ForcingCells {
    groups: Box<[Group; Cell::COUNT / GROUP]>,
    /// Each side's cells, with their numbers among all. Only the first `counts` mean anything.
    cells: Box<[[(Cell, u16); Cell::COUNT]; 2]>,
    counts: [usize; 2],
}

impl Default for ForcingCells {
    fn default() -> Self {
        let groups = Box::new(std::array::from_fn(|_| Group::default()));
        Self { groups, cells: Box::new([[Default::default(); _]; _]), counts: [0; 2] }
    }
}

impl ForcingCells {
    /// Makes these the `cells`, on which at least one side has a forcing move.
    #[inline(always)]
    pub(crate) fn set(
        &mut self,
        v: impl Blocks,
        cells: &CellSet,
        flags_at: impl Fn(Cell) -> CellFlags,
    ) {
        let (mut counts, mut all) = ([0; 2], 0);
        for cell in cells.iter() {
            let (flags, group) = (flags_at(cell), &mut self.groups[all % Cell::COUNT / GROUP]);
            group.places.as_chunks_mut().0[all % GROUP] = [cell.index() as i16; LINES];
            for side in Side::BOTH {
                group.contexts[side].as_chunks_mut().0[all % GROUP] =
                    [flags.classes[side].bits(); LINES];
                // Whose cell it is, is unpredictable, so it is kept or overwritten without a branch.
                self.cells[side][counts[side] % Cell::COUNT] = (cell, all as u16);
                counts[side] += usize::from(flags.ranks[side].is_forcing());
            }
            all += 1;
        }
        self.counts = counts;
        let groups = &mut self.groups[..all.div_ceil(GROUP)];
        for group in &mut *groups {
            group.grade();
        }
        for index in 0..groups.len() {
            let (places, mut counts) = (v.load(&groups[index].places), [v.repeat([0; 2]); 2]);
            for cell in 0..all {
                let other = &groups[cell / GROUP];
                let distances = v.subtract(places, v.repeat_four(lines_of(&other.places, cell)));
                for (counts, units) in counts.iter_mut().zip(&other.units) {
                    let units = v.repeat_four(lines_of(units, cell));
                    *counts = v.add(*counts, v.where_within(distances, REACH, units));
                }
            }
            groups[index].complete(&[v.store(counts[0]), v.store(counts[1])]);
        }
    }

    /// The cells where `owner` has a forcing move, with the context of each line.
    #[inline(always)]
    pub(crate) fn of(
        &self,
        owner: Side,
    ) -> impl ExactSizeIterator<Item = (Cell, [LineContext; LINES])> {
        self.cells[owner][..self.counts[owner]].iter().map(move |&(cell, number)| {
            let number = usize::from(number) % Cell::COUNT;
            (cell, lines_of(&self.groups[number / GROUP].contexts[owner], number).map(LineContext))
        })
    }
}
