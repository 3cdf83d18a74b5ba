//! A row of weights in block floating point: ten bits for each weight, and one exponent for all.
//!
//! At 16 bits a weight, the tables of a split network would not fit the 8 MB of a Gomocup entry. The
//! weights of a row are of like size, so this rounds them far less than one training moves them.
//! All rows have the same length, so the engine reads the program's own copy in place.

use super::layout::BLOCK;

/// The bytes that hold the lower two bits of every weight.
const LOW_BYTES: usize = BLOCK / 4;
/// Ten bits at the top of a 16-bit number leave so many below them.
const SPARE_BITS: u8 = 6;

/// First comes each weight's upper byte. Then byte `i` holds the next two bits of weights `i`,
/// `i + 8`, `i + 16` and `i + 24`, from its top down. The last byte shifts all weights to the right.
pub(super) type PackedRow = [u8; BLOCK + LOW_BYTES + 1];

/// This runs on the clock of a game's first move. The compiler vectorises the two loops, but not a
/// single one over all weights.
#[inline]
pub(super) fn unpack(row: &PackedRow) -> [i16; BLOCK] {
    let (mut weights, shift) = ([0; BLOCK], row[BLOCK + LOW_BYTES].min(SPARE_BITS));
    for quarter in 0..4 {
        for byte in 0..LOW_BYTES {
            let i = quarter * LOW_BYTES + byte;
            let low = i16::from(row[BLOCK + byte]) << (2 * quarter) & 0b1100_0000;
            weights[i] = (i16::from(row[i]) << 8 | low) >> shift;
        }
    }
    weights
}

/// Takes the finest step that holds the row. Steps are powers of two, so a row that is unpacked and
/// packed again stays as it is. Ties round to even, lest the weights drift over many trainings.
#[cfg(any(feature = "cli", test))]
pub(super) fn pack(weights: [i16; BLOCK]) -> PackedRow {
    const MOST_STEPS: i16 = i16::MAX >> SPARE_BITS;
    let steps = |weight: i16, exponent: u8| {
        (f32::from(weight) / f32::from(1_u8 << exponent)).round_ties_even() as i16
    };
    let exponent = (0..=SPARE_BITS)
        .find(|&exponent| weights.iter().all(|&it| steps(it, exponent).abs() <= MOST_STEPS))
        .expect("no weight is past the limit");
    let mut row = [0; _];
    for (i, weight) in weights.into_iter().enumerate() {
        let [low, high] = (steps(weight, exponent) << SPARE_BITS).to_le_bytes();
        row[i] = high;
        row[BLOCK + i % LOW_BYTES] |= low >> (i / LOW_BYTES * 2);
    }
    row[BLOCK + LOW_BYTES] = SPARE_BITS - exponent;
    row
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn a_row_keeps_its_weights_to_half_a_step_and_packs_again_to_the_same_bytes() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for largest in (0..2100).chain((2100..=32_000).step_by(13)) {
            let mut weights = [0; BLOCK].map(|_| rng.random_range(-largest..=largest));
            weights[rng.random_range(0..BLOCK)] = if rng.random() { largest } else { -largest };
            let (row, most_error) = (pack(weights), largest / 511 * i16::from(largest > 511));
            for (found, weight) in unpack(&row).into_iter().zip(weights) {
                assert!((found - weight).abs() <= most_error, "{weight} became {found}");
            }
            assert_eq!(pack(unpack(&row)), row);
        }
    }

    /// These bytes are part of version 10 of the file.
    #[test]
    fn the_bits_keep_their_places() {
        let (mut weights, mut row) = ([0; BLOCK], [0; _]);
        (weights[0], weights[9], weights[31]) = (2044, -8, 20);
        (row[0], row[9], row[31]) = (0x7F, 0xFF, 0x01);
        (row[32], row[33], row[39], row[40]) = (0b1100_0000, 0b0010_0000, 0b0000_0001, 4);
        assert_eq!((pack(weights), unpack(&row)), (row, weights));
    }
}
