//! A network's weights, and their file.
//!
//! A file is the seven bytes `FLAGNET` and a version byte, then the rows of [`super::layout`] as
//! little-endian 16-bit integers.

use super::layout::{NEURON_LIMIT, ROWS, WEIGHT_LIMIT, WIDTH};
use std::borrow::Cow;

const MAGIC: &[u8] = b"FLAGNET";
/// Raised whenever the layout changes.
const VERSION: u8 = 2;
const HEADER_BYTES: usize = MAGIC.len() + 1;
const ROW_BYTES: usize = 2 * WIDTH;

// With any valid file, the sums of the widest layer fit in 32 bits.
const _: () = assert!(2 * WIDTH as i64 * NEURON_LIMIT as i64 * (WEIGHT_LIMIT as i64) < 1 << 31);

/// The bytes of a valid file.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Network(Cow<'static, [u8]>);

impl Network {
    const BYTES: usize = HEADER_BYTES + ROWS * ROW_BYTES;

    /// The network in the program. A test checks that it is valid.
    ///
    /// # Panics
    /// In a build for tuning, if `FLAGSTONE_NETWORK` names a file that cannot take its place.
    pub(crate) fn built_in() -> Self {
        static FILE: &[u8] = include_bytes!("network.bin");
        const { assert!(FILE.len() == Self::BYTES && FILE[MAGIC.len()] == VERSION) };
        #[cfg(feature = "tuning")]
        if let Some(path) = std::env::var_os("FLAGSTONE_NETWORK") {
            let network = Self::read(path.as_ref());
            return network.unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        }
        Self(Cow::Borrowed(FILE))
    }

    pub(crate) fn read(path: &std::path::Path) -> Result<Self, String> {
        std::fs::read(path).map_err(|cause| cause.to_string()).and_then(Self::from_bytes)
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        let Some(&[version, ..]) = bytes.strip_prefix(MAGIC) else {
            return Err("it is not a Flagstone network".into());
        };
        if version != VERSION {
            return Err(format!("it has version {version}, and this program reads {VERSION}"));
        } else if bytes.len() != Self::BYTES {
            return Err(format!("it has {} bytes, and a network has {}", bytes.len(), Self::BYTES));
        }
        let network = Self(Cow::Owned(bytes));
        let mut weights = (0..ROWS).flat_map(|row| network.row(row));
        match weights.find(|weight| !(-WEIGHT_LIMIT..=WEIGHT_LIMIT).contains(weight)) {
            Some(weight) => Err(format!("it is damaged: a weight of {weight} is too large")),
            None => Ok(network),
        }
    }

    /// Weights past the limit are clipped.
    #[cfg(any(feature = "cli", test))]
    pub(crate) fn from_rows(row: impl FnMut(usize) -> [i16; WIDTH]) -> Self {
        let weights = (0..ROWS).flat_map(row).map(|w| w.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT));
        let header = MAGIC.iter().copied().chain([VERSION]);
        Self(header.chain(weights.flat_map(i16::to_le_bytes)).collect())
    }

    #[cfg(any(feature = "cli", test))]
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn row(&self, row: usize) -> [i16; WIDTH] {
        let bytes = &self.0[HEADER_BYTES + row * ROW_BYTES..][..ROW_BYTES];
        std::array::from_fn(|i| i16::from_le_bytes([bytes[2 * i], bytes[2 * i + 1]]))
    }
}
