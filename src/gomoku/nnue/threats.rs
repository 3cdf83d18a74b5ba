//! The second look at the forcing cells, with the vectors of their contexts and neighbours added.
//!
//! One stone can change the context of a cell far away, and there are only about a dozen forcing
//! cells. So this is not incremental.
#![allow(clippy::inline_always, reason = "only inlined code gets the wider instructions")]

use super::Evaluator;
use super::evaluator::Vector;
use super::layout::{BLOCK, BYTE_ONE, CELL_LIMIT, ONE};
use crate::game::Side;
use crate::gomoku::flags::{Cell, Flags, ForcingCell, ForcingCells};
use crate::simd::{Block, Blocks};

/// Where the vectors are: the network's, each version's, and which version each cell has.
#[derive(Clone, Copy)]
pub(super) struct Sources<'a> {
    pub(super) evaluator: &'a Evaluator,
    pub(super) versions: &'a [Vector],
    pub(super) latest: &'a [u16; Cell::COUNT],
}

/// In every vector here, the view of the side that has the forcing move comes first.
pub(super) struct Threats {
    cells: ForcingCells,
    /// For each side, the clipped vectors of its forcing cells, block by block.
    activations: [Vec<Vector>; 2],
}

impl Threats {
    /// With room for `blocks` in all.
    pub(super) fn new(blocks: usize) -> Self {
        let activations = Side::BOTH.map(|_| Vec::with_capacity(blocks));
        Self { cells: ForcingCells::default(), activations }
    }

    /// Looks at a position. For the mover's cells and then the opponent's, it writes the sums of
    /// the squares to `pooled`: the blocks of the owner's view, and then those of the other's.
    #[inline(always)]
    pub(super) fn set(
        &mut self,
        v: impl Blocks,
        blocks: usize,
        (flags, mover): (&Flags, Side),
        sources: Sources<'_>,
        pooled: &mut [Block],
    ) {
        let mut either = *flags.forcing(mover);
        either |= *flags.forcing(!mover);
        self.cells.set(v, &either, |cell| flags.at(cell));
        for (owner, pooled) in [mover, !mover].into_iter().zip(pooled.chunks_exact_mut(2 * blocks))
        {
            let (count, activations) = (self.cells.of(owner).len(), &mut self.activations[owner]);
            if activations.len() < count * blocks {
                activations.resize(count * blocks, Vector([[0; BLOCK]; 2]));
            }
            for block in 0..blocks {
                let mut sums = [v.repeat([0; 2]); 2];
                for (forcing, activations) in
                    self.cells.of(owner).zip(activations.chunks_exact_mut(blocks))
                {
                    let version = usize::from(sources.latest[forcing.cell.index()]);
                    let own = &sources.versions[version * blocks + block].0;
                    let added = added_to(v, forcing, sources.evaluator, [blocks, block]);
                    let views = [
                        v.add_saturating(v.load(&own[owner]), added[0]),
                        v.add_saturating(v.load(&own[!owner]), added[1]),
                    ];
                    for (view, sum) in sums.iter_mut().enumerate() {
                        let clipped = v.clip(views[view], CELL_LIMIT);
                        activations[block].0[view] = v.store(clipped);
                        *sum = v.add_saturating(*sum, v.square(clipped));
                    }
                }
                (pooled[block], pooled[blocks + block]) = (v.store(sums[0]), v.store(sums[1]));
            }
        }
    }

    /// Passes each forcing cell of `owner` to `visit`, with its dot product with a query.
    #[inline(always)]
    pub(super) fn multiply(
        &self,
        v: impl Blocks,
        owner: Side,
        query: &[Block],
        mut visit: impl FnMut(Cell, i32),
    ) {
        let blocks = query.len() / 2;
        let activations = self.activations[owner].chunks_exact(blocks);
        for (forcing, activations) in self.cells.of(owner).zip(activations) {
            let mut sum = v.multiply_pairs(v.repeat([0; 2]), v.repeat([0; 2]));
            for (block, activation) in activations.iter().enumerate() {
                for (view, activation) in activation.0.iter().enumerate() {
                    let query = v.load(&query[view * blocks + block]);
                    sum = v.add_sums(sum, v.multiply_pairs(v.load(activation), query));
                }
            }
            visit(forcing.cell, v.total(sum));
        }
    }
}

/// One block of the sum of a cell's contexts and neighbours, in each view.
#[inline(always)]
fn added_to<V: Blocks>(
    v: V,
    forcing: ForcingCell<'_>,
    evaluator: &Evaluator,
    [blocks, block]: [usize; 2],
) -> [V::Words; 2] {
    let mut lines = [v.repeat([0; 2]); 4];
    for (line, context) in lines.iter_mut().zip(forcing.contexts()) {
        *line = v.load(&evaluator.contexts[context.index() * blocks + block].0);
    }
    // With saturation the order matters. This one gives the same when the board is turned over.
    let (straight, diagonal) = (v.add_bytes(lines[0], lines[1]), v.add_bytes(lines[2], lines[3]));
    let mut views = v.split_bytes(v.add_bytes(straight, diagonal));
    // The compiler turns these doublings into one shift.
    for _ in 0..(ONE / BYTE_ONE).ilog2() {
        views = [v.add(views[0], views[0]), v.add(views[1], views[1])];
    }
    forcing.each_neighbour(
        v,
        #[inline(always)]
        |neighbour| {
            let added = &evaluator.neighbours[neighbour.index() * blocks + block].0;
            for (view, added) in views.iter_mut().zip(added) {
                *view = v.add_saturating(*view, v.load(added));
            }
        },
    );
    views
}
