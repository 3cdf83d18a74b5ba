//! The state of a training, from which it resumes.
//!
//! The file is a line with the format's version and the run's settings, and then little-endian words
//! of four bytes: the steps done, the optimiser's three tables, and a checksum of those words.
//! Version 1 counts epochs and not steps, and has neither a checksum nor the last factors.

use super::adam::Parameters;
use crate::lab::checksum;
use crate::simd::Row;
use crate::storage::FileError;
use crate::storage::{read_if_present, replace_file};
use std::path::Path;

const VERSION: u32 = 2;
const TABLES: [fn(&mut Parameters) -> &mut Row; 3] =
    [|row| &mut row.values, |row| &mut row.means, |row| &mut row.squares];

pub(super) struct Checkpoint<'a> {
    pub(super) path: &'a Path,
    /// All that decides the training, in words.
    pub(super) run: &'a str,
    pub(super) steps_per_epoch: usize,
    pub(super) factors_in_version_1: usize,
}

impl Checkpoint<'_> {
    fn heading(&self, version: u32) -> String {
        format!("Flagstone training, version {version}: {}\n", self.run)
    }

    /// Restores the optimiser, and returns the steps done. With no file, that is none.
    pub(super) fn read(&self, factors: &mut [Parameters]) -> Result<usize, FileError> {
        let bytes = read_if_present(self.path, u64::MAX)
            .map_err(|cause| FileError::new(self.path, cause))?;
        let Some(bytes) = bytes else { return Ok(0) };
        let refusal =
            |cause| FileError::new(self.path, format!("{cause}; remove it to begin anew"));
        let body_of = |version| bytes.strip_prefix(self.heading(version).as_bytes());
        // What the file lacks begins at zero.
        factors.fill(Parameters::default());
        let (body, unit, factors) = match (body_of(VERSION), body_of(1)) {
            (Some(body), _) => (checked(body).unwrap_or_default(), 1, factors),
            (_, Some(body)) => {
                (body, self.steps_per_epoch, &mut factors[..self.factors_in_version_1])
            }
            _ => return Err(refusal("it is from other games, options or another version")),
        };
        if body.len() != 4 + size_of_val(factors) {
            return Err(refusal("it is damaged"));
        }
        let words = body.as_chunks().0;
        let mut numbers = words[1..].iter().map(|&word| f32::from_le_bytes(word));
        for table in TABLES {
            let places = factors.iter_mut().flat_map(|row| &mut table(row).0);
            places.zip(&mut numbers).for_each(|(place, number)| *place = number);
        }
        if !factors.iter().all(is_sound) {
            return Err(refusal("it is damaged"));
        }
        Ok(u32::from_le_bytes(words[0]) as usize * unit)
    }

    pub(super) fn write(&self, steps: usize, factors: &[Parameters]) -> Result<(), FileError> {
        let mut body = (steps as u32).to_le_bytes().to_vec();
        for table in TABLES {
            let numbers = factors.iter().flat_map(|&row| table(&mut { row }).0);
            body.extend(numbers.flat_map(f32::to_le_bytes));
        }
        let heading = self.heading(VERSION);
        let bytes = [heading.as_bytes(), &body, &(checksum(&body) as u32).to_le_bytes()].concat();
        replace_file(self.path, &bytes).map_err(|cause| FileError::new(self.path, cause))
    }
}

/// The bytes before the checksum, if it is right.
fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (body, &stored) = bytes.split_last_chunk()?;
    (checksum(body) as u32 == u32::from_le_bytes(stored)).then_some(body)
}

/// Whether training can have reached these numbers.
pub(super) fn is_sound(Parameters { values, means, squares }: &Parameters) -> bool {
    const MOST_VALUE: f32 = 1e4;
    values.0.iter().all(|value| value.abs() < MOST_VALUE)
        && means.0.iter().all(|mean| mean.is_finite())
        && squares.0.iter().all(|square| (0.0..f32::INFINITY).contains(square))
}
