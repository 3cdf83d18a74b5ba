//! Board sizes.

use super::quoting::expected;

/// The width and height in `15` or `7x6`, or in SGF's `15:10`.
pub(crate) fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', ':']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides.ok_or_else(|| expected("a size such as 15 or 7x6", text))
}
