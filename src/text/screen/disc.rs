//! Round stones of any size, made of block characters.
//!
//! A character has two colours, and is about twice as high as it is wide. Each is divided into 8x8
//! samples, one bit of a word each, and shows the block that differs least from the disc there.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier};

const FULL: u64 = u64::MAX;

/// The samples for which `holds` is true, given their column and row from the top left.
fn samples(holds: impl Fn(u8, u8) -> bool) -> u64 {
    (0..64).filter(|bit| holds(bit % 8, bit / 8)).fold(0, |word, bit| word | 1 << bit)
}

/// The blocks that nearly every font has, and the samples that each covers.
fn blocks() -> impl Iterator<Item = (char, u64)> {
    let lower = (0..).zip(" ▁▂▃▄▅▆▇".chars()).map(|(n, it)| (it, samples(|_, y| y >= 8 - n)));
    let left = (1..).zip("▏▎▍▌▋▊▉".chars()).map(|(n, it)| (it, samples(|x, _| x < n)));
    let quarters =
        (0..).zip("▘▝▖▗".chars()).map(|(n, it)| (it, samples(|x, y| x / 4 + y / 4 * 2 == n)));
    lower.chain(left).chain(quarters)
}

/// One character of a disc.
struct Piece {
    offset: Position,
    block: char,
    /// Whether the block is the ground, and the rest of the character is the disc.
    is_inverse: bool,
}

pub(super) struct Disc(Vec<Piece>);

impl Disc {
    /// A disc in the middle of so many columns and rows. The radius is in columns.
    pub(super) fn new(columns: u16, rows: u16, radius: f32) -> Self {
        let blocks: Vec<_> = blocks().collect();
        let piece = |offset: Position| {
            let inside = samples(|x, y| {
                let across = f32::from(offset.x) + (f32::from(x) + 0.5) / 8.0;
                let down = f32::from(offset.y) + (f32::from(y) + 0.5) / 8.0;
                (across - f32::from(columns) / 2.0).hypot(2.0 * down - f32::from(rows)) <= radius
            });
            let both_ways = blocks.iter().flat_map(|&(block, covered)| {
                [(block, false, covered), (block, true, FULL ^ covered)]
            });
            let (block, is_inverse, covered) =
                both_ways.min_by_key(|(.., covered)| (covered ^ inside).count_ones())?;
            (covered != 0).then_some(Piece { offset, block, is_inverse })
        };
        Self(Rect::new(0, 0, columns, rows).positions().filter_map(piece).collect())
    }

    /// Draws it over whatever ground the buffer has there.
    pub(super) fn draw(&self, buffer: &mut Buffer, corner: Position, colour: Color) {
        for &Piece { offset, block, is_inverse } in &self.0 {
            let Some(cell) = buffer.cell_mut((corner.x + offset.x, corner.y + offset.y)) else {
                continue;
            };
            (cell.fg, cell.bg) = if is_inverse { (cell.bg, colour) } else { (colour, cell.bg) };
            cell.modifier = Modifier::empty();
            cell.set_char(block);
        }
    }
}
