//! The state of a training after an epoch.
//!
//! The file is a line with the format's version and the run's settings, then the number of epochs
//! done and the optimiser's three tables, all as little-endian numbers of four bytes.

use super::adam::Adam;
use crate::record::FileError;
use crate::record::files::replace_file;
use std::io::ErrorKind;
use std::path::Path;

const VERSION: u32 = 1;

pub(super) struct Checkpoint<'a> {
    pub(super) path: &'a Path,
    /// All that decides the training, in words.
    pub(super) run: &'a str,
}

impl Checkpoint<'_> {
    fn heading(&self) -> String {
        format!("Flagstone training, version {VERSION}: {}\n", self.run)
    }

    /// Restores the optimiser, and returns the epochs done. With no file, that is none.
    pub(super) fn read(&self, adam: &mut Adam) -> Result<usize, FileError> {
        let bytes = match std::fs::read(self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(0),
            other => other.map_err(|cause| FileError::new(self.path, cause))?,
        };
        let refusal =
            |cause| FileError::new(self.path, format!("{cause}; remove it to begin anew"));
        let body = bytes.strip_prefix(self.heading().as_bytes());
        let body =
            body.ok_or_else(|| refusal("it is from other games, options or another version"))?;
        let (words, length) = (body.as_chunks().0, adam.values.as_flattened().len());
        if body.len() != 4 * (1 + 3 * length) {
            return Err(refusal("it is damaged"));
        }
        let tables = [&mut adam.values, &mut adam.means, &mut adam.squares];
        for (number, &word) in tables.into_iter().flatten().flatten().zip(&words[1..]) {
            *number = f32::from_le_bytes(word);
        }
        Ok(u32::from_le_bytes(words[0]) as usize)
    }

    pub(super) fn write(&self, epochs: usize, adam: &Adam) -> Result<(), FileError> {
        let mut bytes = self.heading().into_bytes();
        bytes.extend((epochs as u32).to_le_bytes());
        let tables = [&adam.values, &adam.means, &adam.squares];
        bytes.extend(tables.into_iter().flatten().flatten().flat_map(|x| x.to_le_bytes()));
        replace_file(self.path, &bytes).map_err(|cause| FileError::new(self.path, cause))
    }
}

#[cfg(test)]
mod tests {
    use super::super::rows::ZERO;
    use super::*;

    #[test]
    fn the_first_version_is_read() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/training-v1.part");
        let mut adam = Adam::new(vec![ZERO]);
        assert_eq!(Checkpoint { path: &path, run: "a sample" }.read(&mut adam).unwrap(), 3);
        let tables = [adam.values, adam.means, adam.squares];
        assert_eq!(tables.map(|table| table[0][31].to_bits()), [0.5, -0.25, 2.0].map(f32::to_bits));
    }
}
