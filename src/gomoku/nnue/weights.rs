//! A network's weights, and their file.
//!
//! A file is the seven bytes `FLAGNET`, a version byte, the width, and then the rows of
//! [`super::layout`]. The numbers are little-endian integers of 16 bits. Each weight is in quarters of
//! the engine's unit, so that training can go on from a file without losing its small steps to rounding.
//!
//! Version 10 is a split network, which has a table of those rows for each [`Family`] of rules.
//! Its rows are [`packed`] to ten bits a weight.
//!
//! Version 9 has one table for all rules. Earlier versions also lack some rows, which then
//! count as zero. Version 8 has no diagonals, version 7 no neighbours either, and version 6 no
//! contexts. Its buckets are no larger than a role's head. Before that there are no buckets, version
//! 4 has only the first two leaps, and versions 2 and 3 have one. Version 2 also has steps sixteen
//! times as large, and no width: it is always 32.

use super::layout::{BLOCK, Shape, WEIGHT_LIMIT};
use super::packed::{self, PackedRow};
use super::{Bucket, Family};
use std::borrow::Cow;
use std::sync::Arc;

const MAGIC: &[u8] = b"FLAGNET";
const ONE_TABLE_VERSION: u8 = 9;
const SPLIT_VERSION: u8 = 10;
const ROW_BYTES: usize = 2 * BLOCK;
static BUILT_IN: &[u8] = include_bytes!("network.bin");

/// A valid file. Clones share its bytes.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Network {
    bytes: Arc<Cow<'static, [u8]>>,
    shape: Shape,
    header_bytes: usize,
    /// The steps of the present version that a stored one stands for.
    unit: i16,
}

/// The weights for one family of rules.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    rows: Rows<'a>,
    pub(crate) shape: Shape,
    unit: i16,
}

#[derive(Clone, Copy)]
enum Rows<'a> {
    Plain(&'a [[u8; ROW_BYTES]]),
    Packed(&'a [PackedRow]),
}

impl Network {
    /// The steps into which a file divides the engine's unit.
    pub(crate) const FINENESS: i16 = 4;
    /// How many blocks wide the built-in network is.
    pub(super) const BUILT_IN_BLOCKS: usize =
        if BUILT_IN[MAGIC.len()] == 2 { 1 } else { BUILT_IN[MAGIC.len() + 1] as usize / BLOCK };

    /// The network in the program. A test checks its weights.
    ///
    /// # Panics
    /// In a build for tuning, if `FLAGSTONE_NETWORK` names a file that cannot take its place.
    pub(crate) fn built_in() -> Self {
        #[cfg(feature = "tuning")]
        if let Some(path) = std::env::var_os("FLAGSTONE_NETWORK") {
            let network = Self::read(path.as_ref());
            return network.unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        }
        Self::with_header(Cow::Borrowed(BUILT_IN)).expect("the built-in network is valid")
    }

    pub(crate) fn read(path: &std::path::Path) -> Result<Self, String> {
        std::fs::read(path).map_err(|cause| cause.to_string()).and_then(Self::from_bytes)
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        let network = Self::with_header(Cow::Owned(bytes))?;
        let limit = WEIGHT_LIMIT * Self::FINENESS / network.unit;
        let tables = Family::ALL.map(|family| network.table(family));
        let rows = tables.iter().flat_map(|it| (0..it.shape.rows()).map(|row| it.stored_row(row)));
        match rows.flatten().find(|it| !(-limit..=limit).contains(it)) {
            Some(weight) => Err(format!("it is damaged: a weight of {weight} is too large")),
            None => Ok(network),
        }
    }

    /// Checks the header and the length, but no weight.
    fn with_header(bytes: Cow<'static, [u8]>) -> Result<Self, String> {
        let (width, after_magic, unit) = match bytes.strip_prefix(MAGIC) {
            Some(&[2, ..]) => (BLOCK, 1, 16),
            Some(&[3..=SPLIT_VERSION, low, high, ..]) => {
                (u16::from_le_bytes([low, high]).into(), 3, 1)
            }
            Some(&[version, _, _, ..]) => {
                return Err(format!(
                    "it has version {version}, and this program reads 2 to {SPLIT_VERSION}"
                ));
            }
            _ => return Err("it is not a Flagstone network".into()),
        };
        let shape = Shape::with_width(width).map_err(|cause| format!("it is damaged: {cause}"))?;
        let header_bytes = MAGIC.len() + after_magic;
        let rows = match bytes[MAGIC.len()] {
            SPLIT_VERSION => Family::ALL.len() * shape.rows(),
            ONE_TABLE_VERSION => shape.rows(),
            8 => shape.end_of_neighbours() + Bucket::COUNT * shape.rows_of_a_head(),
            7 => shape.end_of_contexts() + Bucket::COUNT * shape.rows_of_a_head(),
            6 => shape.end_of_leaps() + Bucket::COUNT * shape.role_head().rows(),
            5 => shape.end_of_leaps(),
            4 => shape.rows_with(2),
            _ => shape.rows_with(1),
        };
        let is_packed = bytes[MAGIC.len()] == SPLIT_VERSION;
        let row_bytes = if is_packed { size_of::<PackedRow>() } else { ROW_BYTES };
        let (found, wanted) = (bytes.len(), header_bytes + rows * row_bytes);
        if found != wanted {
            return Err(format!("it has {found} bytes, and such a network has {wanted}"));
        }
        let bytes = with_buckets_moved(&bytes, shape).map_or(bytes, Cow::Owned);
        Ok(Self { bytes: Arc::new(bytes), shape, header_bytes, unit })
    }

    /// A network of one table, from its [`fine_row`](Table::fine_row)s. Weights past the limit are
    /// clipped.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn from_fine_rows(shape: Shape, row: impl FnMut(usize) -> [i16; BLOCK]) -> Self {
        const LIMIT: i16 = WEIGHT_LIMIT * Network::FINENESS;
        let weights = (0..shape.rows()).flat_map(row).map(|weight| weight.clamp(-LIMIT, LIMIT));
        Self::from_rows(ONE_TABLE_VERSION, shape, weights.flat_map(i16::to_le_bytes))
    }

    /// A split network, from tables of one shape in the order of [`Family::ALL`].
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn from_tables(tables: [Table<'_>; Family::ALL.len()]) -> Self {
        let rows = tables.iter().flat_map(|it| (0..it.shape.rows()).map(|row| it.fine_row(row)));
        Self::from_rows(SPLIT_VERSION, tables[0].shape, rows.flat_map(packed::pack))
    }

    #[cfg(any(feature = "cli", test))]
    fn from_rows(version: u8, shape: Shape, rows: impl Iterator<Item = u8>) -> Self {
        let width = (shape.width() as u16).to_le_bytes();
        let bytes = MAGIC.iter().copied().chain([version]).chain(width).chain(rows);
        Self::with_header(bytes.collect()).expect("the header fits the rows")
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[cfg(feature = "cli")]
    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    /// Whether each family has a table of its own.
    pub(crate) fn is_split(&self) -> bool {
        self.bytes[MAGIC.len()] == SPLIT_VERSION
    }

    pub(crate) fn table(&self, family: Family) -> Table<'_> {
        let (bytes, length) = (&self.bytes[self.header_bytes..], self.shape.rows());
        let rows = if self.is_split() {
            Rows::Packed(&bytes.as_chunks().0[family as usize * length..][..length])
        } else {
            Rows::Plain(bytes.as_chunks().0)
        };
        Table { rows, shape: self.shape, unit: self.unit }
    }
}

impl Table<'_> {
    /// A row as the engine uses it.
    #[inline]
    pub(crate) fn row(&self, row: usize) -> [i16; BLOCK] {
        self.fine_row(row)
            .map(|weight| (weight + Network::FINENESS / 2) >> Network::FINENESS.ilog2())
    }

    /// The sum of two rows, as the engine uses it. It is rounded only once.
    #[inline]
    pub(super) fn sum_of_rows(&self, rows: [usize; 2]) -> [i16; BLOCK] {
        const HALF: i32 = Network::FINENESS as i32 / 2;
        let [a, b] = rows.map(|row| self.fine_row(row));
        std::array::from_fn(|i| {
            ((i32::from(a[i]) + i32::from(b[i]) + HALF) >> Network::FINENESS.ilog2()) as i16
        })
    }

    /// A row as training uses it, in a file's steps.
    #[inline]
    pub(crate) fn fine_row(&self, row: usize) -> [i16; BLOCK] {
        self.stored_row(row).map(|weight| weight * self.unit)
    }

    #[inline]
    fn stored_row(&self, row: usize) -> [i16; BLOCK] {
        match self.rows {
            Rows::Packed(rows) => packed::unpack(&rows[row]),
            Rows::Plain(rows) => {
                let bytes = rows.get(row).unwrap_or(&[0; ROW_BYTES]);
                std::array::from_fn(|i| i16::from_le_bytes([bytes[2 * i], bytes[2 * i + 1]]))
            }
        }
    }
}

/// The same network as a file of version 9, if the `old` one has its buckets elsewhere.
fn with_buckets_moved(old: &[u8], shape: Shape) -> Option<Vec<u8>> {
    // The old buckets' first row, and the places in a head that each of them has.
    let (first, places): (_, Vec<_>) = match old[MAGIC.len()] {
        6 => (shape.end_of_leaps(), shape.places_of_role_head().collect()),
        7 => (shape.end_of_contexts(), (0..shape.rows_of_a_head()).collect()),
        8 => (shape.end_of_neighbours(), (0..shape.rows_of_a_head()).collect()),
        _ => return None,
    };
    let header_bytes = MAGIC.len() + 3;
    let (kept, buckets) = old.split_at(header_bytes + first * ROW_BYTES);
    let mut new = kept.to_vec();
    new[MAGIC.len()] = ONE_TABLE_VERSION;
    new.resize(header_bytes + shape.rows() * ROW_BYTES, 0);
    let rows = Bucket::all().flat_map(|bucket| {
        places.iter().map(move |place| shape.head_offsets(bucket).start + place)
    });
    for (row, bytes) in rows.zip(buckets.chunks_exact(ROW_BYTES)) {
        new[header_bytes + row * ROW_BYTES..][..ROW_BYTES].copy_from_slice(bytes);
    }
    Some(new)
}
