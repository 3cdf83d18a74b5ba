//! Board sizes.

use crate::notation;
use std::str::FromStr;

/// The width and height of a board. The default is 7x6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{width}x{height}")]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// A board of `width` columns and `height` rows.
    ///
    /// # Errors
    /// Unless both are at least 4, and width x (height + 1) is at most 128.
    pub fn new(width: u32, height: u32) -> Result<Self, SizeError> {
        if width >= 4 && height >= 4 && u64::from(width) * (u64::from(height) + 1) <= 128 {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(SizeError(Some((width, height))))
        }
    }

    /// The number of columns.
    pub fn width(self) -> u8 {
        self.width
    }

    /// The number of rows.
    pub fn height(self) -> u8 {
        self.height
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// Every column, from the left.
    pub fn columns(self) -> impl DoubleEndedIterator<Item = super::Column> {
        (0..self.width).map(super::Column)
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 7, height: 6 }
    }
}

impl FromStr for Size {
    type Err = SizeError;

    /// Reads `7x6`: the width, then the height. A single number is both.
    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = notation::size(text).map_err(|_| SizeError(None))?;
        Self::new(width, height)
    }
}

/// A board size that is out of range, or text that is not a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.map_or("expected a size such as 7x6 (columns x rows)".into(), |(width, height)| format!(
    "size {width}x{height} is out of range: each side must be at least 4, \
     and width x (height + 1) at most 128"
)))]
pub struct SizeError(Option<(u32, u32)>);
