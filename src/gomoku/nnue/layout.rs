//! Where each weight is. The weights of a family of rules are one table of rows, all of one length.

use super::Bucket;
use crate::game::Side;
use crate::gomoku::Rule;
use crate::gomoku::flags::{Arm, Knights, Leap, LineClass, LineContext, Neighbour, Patterns};
use std::ops::Range;

/// The numbers in a row, which is one SIMD block, and the neurons in each hidden layer.
pub(crate) const BLOCK: usize = 32;
/// The integer that stands for 1.0 in a vector, a neuron or a bias.
pub(crate) const ONE: i32 = 512;
/// The same in the vector of a context, which the engine keeps in bytes. A cell's sum of those stops
/// at 2.0. Training ignores that limit, which hardly changes the loss.
pub(crate) const BYTE_ONE: i32 = 64;
/// The integer that stands for 1.0 in the weights between neurons.
pub(crate) const WEIGHT_ONE: i32 = 2048;
/// Where a cell's vector is clipped.
pub(crate) const CELL_LIMIT: i16 = 2047;
/// The integer that stands for 1.0 in the square of a clipped vector. It must be this fine, since
/// many cells have the same small vector, and their rounding errors add up.
pub(crate) const SQUARE_ONE: i32 = ONE * ONE / (CELL_LIMIT as i32 + 1);
/// The sum of all cells' squares is divided by this.
pub(crate) const POOLING: i32 = 16;
/// The same for the forcing cells. That turns the unit of a square into that of a neuron.
#[cfg(feature = "cli")]
pub(crate) const FORCING_POOLING: i32 = ONE / SQUARE_ONE;
/// The sums that a head takes: of all cells, of the mover's forcing cells, and of the opponent's.
pub(crate) const POOLS: usize = 3;
/// A move's policy comes from its cell, the cells at its sides, and those at its corners.
pub(crate) const QUERIES: usize = 3;
/// After those come a query for the mover's forcing cells, and one for the opponent's.
pub(crate) const ALL_QUERIES: usize = QUERIES + 2;
/// Where neurons are clipped.
pub(crate) const NEURON_LIMIT: i32 = i16::MAX as i32;
/// No weight is larger, so that a few of them add up within 16 bits.
pub(crate) const WEIGHT_LIMIT: i16 = 8000;

/// The place of an unordered pair among all pairs.
pub(crate) const fn pair_index(a: usize, b: usize) -> usize {
    if a < b { pair_index(b, a) } else { a * (a + 1) / 2 + b }
}

/// An embedding is the vector of one feature. All rules share those of each two arms.
pub(crate) const ARM_EMBEDDINGS: usize = pair_index(Arm::COUNT, 0);
const CLASS_EMBEDDINGS: usize = LineClass::ALL.len() * LineClass::ALL.len();
/// Each role has its own for each two line classes, and for each count of stones at the first leap.
const ROLE_EMBEDDINGS: usize = CLASS_EMBEDDINGS + Knights::COUNT;

/// The size of a network, from which the place of every row follows.
///
/// The table begins with the embeddings of the arms. Then each role has its embeddings, and its
/// head: the layers that follow the sum over all cells. All roles share the rest: the embeddings
/// of the longer leaps, the contexts and the neighbours, what a diagonal adds to the embeddings of
/// the arms, and for each bucket what it adds to the rows of a head.
/// The weights from and to the forcing cells are the buckets' alone, so a role's head is smaller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    /// The rows in one embedding.
    blocks: usize,
}

/// A dense layer's rows within a head: the weights, neuron by neuron, and then the biases.
#[derive(Clone)]
pub(crate) struct LayerRows {
    pub(crate) weights: Range<usize>,
    pub(crate) biases: Range<usize>,
    /// The rows that one neuron's weights take.
    pub(crate) inputs: usize,
}

impl LayerRows {
    const fn new(start: usize, inputs: usize, outputs: usize) -> Self {
        let end = start + inputs / BLOCK * outputs;
        let biases = end..end + outputs.div_ceil(BLOCK);
        Self { weights: start..end, biases, inputs: inputs / BLOCK }
    }
}

/// The layers of a head.
pub(crate) struct HeadRows {
    /// From the sums over the cells, each with two views.
    pub(crate) hidden: LayerRows,
    pub(crate) deep: LayerRows,
    /// From `deep` to the log-odds that the mover wins.
    pub(crate) value: LayerRows,
    /// From `hidden` to the queries, each with two views.
    pub(crate) query: LayerRows,
}

impl HeadRows {
    const fn new(width: usize, pools: usize, queries: usize) -> Self {
        let hidden = LayerRows::new(0, pools * 2 * width, BLOCK);
        let deep = LayerRows::new(hidden.biases.end, BLOCK, BLOCK);
        let value = LayerRows::new(deep.biases.end, BLOCK, 1);
        let query = LayerRows::new(value.biases.end, BLOCK, queries * 2 * width);
        Self { hidden, deep, value, query }
    }

    pub(crate) fn layers(self) -> [LayerRows; 4] {
        [self.hidden, self.deep, self.value, self.query]
    }

    pub(crate) const fn rows(&self) -> usize {
        self.query.biases.end
    }
}

impl Shape {
    pub(crate) const MOST_BLOCKS: usize = 4;

    /// The shape with `width` channels in each side's view of a cell.
    pub(crate) fn with_width(width: usize) -> Result<Self, String> {
        let most = Self::MOST_BLOCKS * BLOCK;
        let fits = width.is_multiple_of(BLOCK) && (BLOCK..=most).contains(&width);
        let shape = fits.then_some(Self { blocks: width / BLOCK });
        shape.ok_or_else(|| format!("a width is a multiple of {BLOCK} up to {most}, not {width}"))
    }

    pub(crate) const fn blocks(self) -> usize {
        self.blocks
    }

    pub(crate) const fn width(self) -> usize {
        self.blocks * BLOCK
    }

    pub(crate) const fn head(self) -> HeadRows {
        HeadRows::new(self.width(), POOLS, ALL_QUERIES)
    }

    /// The part of a head that a role has: the first inputs of a layer's first neurons.
    pub(crate) const fn role_head(self) -> HeadRows {
        HeadRows::new(self.width(), 1, QUERIES)
    }

    /// For each row of a role's head, its place in a whole head.
    pub(crate) fn places_of_role_head(self) -> impl Iterator<Item = usize> {
        self.role_head().layers().into_iter().zip(self.head().layers()).flat_map(|(part, whole)| {
            let neurons = whole.weights.step_by(whole.inputs);
            let weights = neurons.flat_map(move |first| first..first + part.inputs);
            weights.take(part.weights.len()).chain(whole.biases.take(part.biases.len()))
        })
    }

    /// The rows that all roles share, which come first.
    pub(crate) const fn shared_rows(self) -> usize {
        ARM_EMBEDDINGS * self.blocks
    }

    pub(crate) const fn rows_of_a_head(self) -> usize {
        self.head().rows()
    }

    pub(crate) const fn rows_of_a_role(self) -> usize {
        ROLE_EMBEDDINGS * self.blocks + self.role_head().rows()
    }

    /// The first row of the longer leaps.
    pub(crate) const fn end_of_roles(self) -> usize {
        self.shared_rows() + Role::COUNT * self.rows_of_a_role()
    }

    /// The rows of a network that has only the first so many leaps and nothing after them, as earlier files do.
    pub(crate) const fn rows_with(self, leaps: usize) -> usize {
        self.end_of_roles() + (leaps - 1) * Knights::COUNT * self.blocks
    }

    /// The first row of the contexts.
    pub(crate) const fn end_of_leaps(self) -> usize {
        self.rows_with(Leap::ALL.len())
    }

    /// The first row of the neighbours.
    pub(crate) const fn end_of_contexts(self) -> usize {
        self.end_of_leaps() + 2 * LineContext::COUNT * self.blocks
    }

    /// The first row of the diagonals.
    pub(crate) const fn end_of_neighbours(self) -> usize {
        self.end_of_contexts() + 2 * Neighbour::COUNT * self.blocks
    }

    /// The first row of the buckets.
    pub(crate) const fn end_of_diagonals(self) -> usize {
        self.end_of_neighbours() + self.shared_rows()
    }

    pub(crate) const fn rows(self) -> usize {
        self.end_of_diagonals() + Bucket::COUNT * self.rows_of_a_head()
    }

    /// The first rows of a context's embeddings: the owner's view, and the other side's.
    pub(crate) fn context_embeddings(self, context: usize) -> [usize; 2] {
        [0, 1].map(|view| self.end_of_leaps() + (2 * context + view) * self.blocks)
    }

    /// The same for a neighbour.
    pub(crate) fn neighbour_embeddings(self, neighbour: usize) -> [usize; 2] {
        [0, 1].map(|view| self.end_of_contexts() + (2 * neighbour + view) * self.blocks)
    }

    /// The first row of the embedding of a count. `leap` is an index of [`Leap::ALL`], from 1.
    pub(crate) fn long_knights(self, leap: usize, knights: Knights) -> usize {
        self.rows_with(leap) + knights.index() * self.blocks
    }

    /// The first row of one of a role's embeddings.
    pub(crate) fn embedding_of(self, role: Role, embedding: usize) -> usize {
        self.shared_rows() + role as usize * self.rows_of_a_role() + embedding * self.blocks
    }

    pub(crate) fn head_of(self, role: Role) -> Range<usize> {
        let start = self.embedding_of(role, ROLE_EMBEDDINGS);
        start..start + self.role_head().rows()
    }

    /// What a bucket adds to the head of any role.
    pub(crate) fn head_offsets(self, bucket: Bucket) -> Range<usize> {
        let start = self.end_of_diagonals() + bucket.index() * self.rows_of_a_head();
        start..start + self.rows_of_a_head()
    }

    /// The first rows of the embeddings of each pattern under a rule: on a row or column, and then
    /// on a diagonal.
    ///
    /// A pattern with no stone has only the embedding of its arms, and that has nothing positive.
    /// So a cell far from all stones adds nothing, and one network serves every board.
    pub(crate) fn pattern_embeddings(self, rule: Rule) -> impl Iterator<Item = Embeddings> {
        // A side sees an arm with its own stones black.
        let swapped = |arm: Arm| Arm::from_cells(arm.cells().map(|cell| cell.map(|side| !side)));
        let views: Vec<_> = Arm::all().map(|arm| [arm.index(), swapped(arm).index()]).collect();
        Patterns::of(rule).all().iter().flat_map(move |pattern| {
            let [a, b] = pattern.arms.map(|arm| views[arm.index()]);
            let diagonal = Side::BOTH.map(|side| {
                let [ours, theirs] = [side, !side].map(|side| pattern.classes[side] as usize);
                let classes =
                    self.embedding_of(Role::of(rule, side), ours * LineClass::ALL.len() + theirs);
                let arms = pair_index(a[side], b[side]) * self.blocks;
                let with_stone = |row| pattern.has_stone().then_some(row);
                [Some(arms), with_stone(classes), with_stone(self.end_of_neighbours() + arms)]
            });
            [diagonal.map(|[arms, classes, _]| [arms, classes, None]), diagonal]
        })
    }

    /// The same for each count of knights at an index of [`Leap::ALL`]. With no stone they add nothing.
    pub(crate) fn knight_embeddings(
        self,
        rule: Rule,
        leap: usize,
    ) -> impl Iterator<Item = Embeddings> {
        Knights::all().map(move |knights| {
            Side::BOTH.map(|side| {
                let seen = knights.seen_by(side);
                let row = match leap {
                    0 => self.embedding_of(Role::of(rule, side), CLASS_EMBEDDINGS + seen.index()),
                    _ => self.long_knights(leap, seen),
                };
                [knights.has_stone().then_some(row), None, None]
            })
        })
    }
}

/// For each side's view, the first rows of the embeddings that add up to a feature's vector.
pub(crate) type Embeddings = [[Option<usize>; 3]; 2];

/// A side under a rule, as far as it has weights of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Freestyle,
    Standard,
    RenjuBlack,
    RenjuWhite,
    Caro,
}

impl Role {
    const COUNT: usize = 5;
    #[cfg(feature = "cli")]
    pub(crate) const ALL: [Self; Self::COUNT] =
        [Self::Freestyle, Self::Standard, Self::RenjuBlack, Self::RenjuWhite, Self::Caro];

    pub(crate) fn of(rule: Rule, side: Side) -> Self {
        match rule {
            Rule::Freestyle => Self::Freestyle,
            Rule::Standard => Self::Standard,
            Rule::Renju if rule.restricts(side) => Self::RenjuBlack,
            Rule::Renju => Self::RenjuWhite,
            Rule::Caro | Rule::StandardCaro => Self::Caro,
        }
    }
}
