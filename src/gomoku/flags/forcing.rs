//! Finds the [`context`](super::context) of every forcing cell in a position, in SIMD.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::context::{COUNTS, GRADES, GRADES_FROM, HIGHEST_CLASS, MOST_COUNTED, REACH};
use super::{Cell, CellFlags, CellSet, LineContext, Neighbour};
use crate::game::Side;
use crate::gomoku::Direction;
use crate::simd::{Block, Blocks};

const LINES: usize = Direction::ALL.len();
const LANES: usize = size_of::<Block>() / size_of::<i16>();
/// The cells that are worked on at once, with a lane for each line of each.
const GROUP: usize = LANES / LINES;
/// The neighbours that are visited without a branch. Most cells have no more.
const BATCH: usize = 4;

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
    /// The two parts of a [`Neighbour`]'s index, but for the gap: as the owner's cell, and as its
    /// neighbour. The first is negative if the line's class is too low to have neighbours.
    as_owner: [Block; 2],
    as_neighbour: [Block; 2],
}

impl Group {
    /// Finds all that depends on one cell alone, which includes a part of its contexts. The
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
        let [mut grades, mut grades_along] = [[[0; LANES]; 2]; 2];
        for side in 0..2 {
            let (contexts, units) = (&mut self.contexts[side], &mut self.units[side]);
            for lane in 0..LANES {
                let along = highest_class(contexts[lane] & own_bits[lane]);
                let across = highest_class(contexts[lane] & !own_bits[lane]);
                let reaches = |grade: usize| i16::from(across >= GRADES_FROM[grade] as u16);
                let [two, three, four] = [reaches(0), reaches(1), reaches(2)];
                units[lane] = two + 0xF * three + 0xF0 * four;
                grades[side][lane] = two + three + four;
                let reaches = |grade: usize| i16::from(along >= GRADES_FROM[grade] as u16);
                grades_along[side][lane] = reaches(0) + reaches(1) + reaches(2);
                let class = along.min(HIGHEST_CLASS as u16);
                contexts[lane] = class * GRADES as u16 + grades[side][lane] as u16;
                self.as_owner[side][lane] =
                    (class as i16 - Neighbour::LEAST_CLASS as i16) * Neighbour::PER_CLASS as i16;
            }
        }
        for (owner, other) in [(0, 1), (1, 0)] {
            for (lane, part) in self.as_neighbour[owner].iter_mut().enumerate() {
                let ours = grades_along[owner][lane] * GRADES as i16 + grades[owner][lane];
                *part = (ours * GRADES as i16 + grades[other][lane]) * REACH;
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
    /// For each two groups in use, a bit for each lane that counts as a [`Neighbour`].
    graded: Vec<u64>,
}

impl Default for ForcingCells {
    fn default() -> Self {
        let groups = Box::new(std::array::from_fn(|_| Group::default()));
        let (cells, graded) =
            (Box::new([[Default::default(); _]; _]), Vec::with_capacity(Cell::COUNT / GROUP / 2));
        Self { groups, cells, counts: [0; 2], graded }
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
        self.graded.clear();
        let groups = &mut self.groups[..all.div_ceil(GROUP)];
        for (index, group) in groups.iter_mut().enumerate() {
            group.grade();
            let units = v.add(v.load(&group.units[0]), v.load(&group.units[1]));
            let in_use = u32::MAX >> (LINES * ((index + 1) * GROUP).saturating_sub(all));
            let graded = u64::from(in_use & !v.mask_below(units, 1));
            match self.graded.get_mut(index / 2) {
                Some(first) => *first |= graded << LANES,
                None => self.graded.push(graded),
            }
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

    /// The cells where `owner` has a forcing move.
    #[inline(always)]
    pub(crate) fn of(&self, owner: Side) -> impl ExactSizeIterator<Item = ForcingCell<'_>> {
        self.cells[owner][..self.counts[owner]].iter().map(move |&(cell, number)| ForcingCell {
            cell,
            owner,
            number: usize::from(number) % Cell::COUNT,
            all: self,
        })
    }
}

/// A cell where one side has a forcing move.
#[derive(Clone, Copy)]
pub(crate) struct ForcingCell<'a> {
    pub(crate) cell: Cell,
    owner: Side,
    number: usize,
    all: &'a ForcingCells,
}

impl ForcingCell<'_> {
    #[inline(always)]
    pub(crate) fn contexts(self) -> [LineContext; LINES] {
        lines_of(&self.all.groups[self.number / GROUP].contexts[self.owner], self.number)
            .map(LineContext)
    }

    /// Passes each of its neighbours to `visit`, and [`Neighbour::NONE`] any number of times.
    ///
    /// How many neighbours a cell has is unpredictable, and a missed branch costs more than several
    /// visits. So two groups are searched at once, and the visits come in whole batches.
    #[inline(always)]
    pub(crate) fn each_neighbour(self, v: impl Blocks, mut visit: impl FnMut(Neighbour)) {
        let Self { owner, number, all, .. } = self;
        let own = &all.groups[number / GROUP];
        let place = v.repeat_four(lines_of(&own.places, number));
        let as_owner = v.repeat_four(lines_of(&own.as_owner[owner], number));
        let strong_lines = u64::from(v.mask_below(as_owner, i16::MAX)) * (1 << LANES | 1);
        for (groups, graded) in all.groups.as_chunks::<2>().0.iter().zip(&all.graded) {
            // Once no bit of `near` is left, its trailing zeros point into the third block.
            let (mut indices, mut near) = ([[Neighbour::NONE.0 as i16; LANES]; 3], 0);
            for (half, group) in groups.iter().enumerate() {
                let distances = v.absolute(v.subtract(v.load(&group.places), place));
                let gaps = v.subtract(distances, v.repeat([1; 2]));
                near |= u64::from(v.mask_below(gaps, REACH)) << (half * LANES);
                let parts = v.add(as_owner, v.load(&group.as_neighbour[owner]));
                indices[half] = v.store(v.add(parts, gaps));
            }
            near &= graded & strong_lines;
            loop {
                for _ in 0..BATCH {
                    visit(Neighbour(indices.as_flattened()[near.trailing_zeros() as usize] as u16));
                    near &= near.wrapping_sub(1);
                }
                if near == 0 {
                    break;
                }
            }
        }
    }
}
