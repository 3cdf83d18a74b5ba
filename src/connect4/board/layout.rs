//! The masks and look-up tables for one size of board, and its Zobrist keys.

use super::bitboard::{Bitboard, Cell, Windows};
use super::node::mul_fold;
use crate::connect4::{Column, Size};

/// A layout in the narrowest types that hold it, so that large boards do not slow small ones.
pub(crate) enum AnyLayout {
    Small(Box<Layout<u64, 1>>),
    Large(Box<Layout<u128, 3>>),
}

/// Evaluates an expression with the concrete layout inside an [`AnyLayout`].
macro_rules! with_layout {
    ($any:expr, |$layout:ident| $body:expr) => {
        match $any {
            AnyLayout::Small($layout) => $body,
            AnyLayout::Large($layout) => $body,
        }
    };
}
pub(crate) use with_layout;

impl AnyLayout {
    pub(crate) fn new(size: Size) -> Self {
        if size.width() * (size.height() + 1) <= 64 {
            Self::Small(Box::new(Layout::new(size)))
        } else {
            Self::Large(Box::new(Layout::new(size)))
        }
    }
}

/// What is precomputed for one cell.
#[derive(Clone, Copy)]
pub(crate) struct CellInfo<C, const N: usize> {
    /// The windows that hold the cell.
    pub(crate) windows: Windows<N>,
    /// The windows that hold a cell above it.
    pub(super) windows_above: Windows<N>,
    /// With this as its column's lowest free cell, the windows that hold a free cell there which
    /// the follower gets, and those with one that the leader gets. See `follow_up`.
    pub(super) follow_up: [Windows<N>; 2],
    /// Zobrist keys for a stone here, each as seen from the left and from the right.
    pub(super) stone_key: [u64; 2],
    /// The same for a threat here, by whether its owner moves with an odd number of cells left.
    pub(super) threat_keys: [[u64; 2]; 2],
    pub(super) column_cells: C,
    pub(crate) column: Column,
    pub(crate) cells_above: u8,
}

pub(crate) struct Layout<C, const N: usize> {
    pub(crate) size: Size,
    pub(super) bottom: C,
    /// The unused bit on top of each column.
    pub(super) sentinel_row: C,
    pub(super) board: C,
    /// The top row, and every second row below it: the rows that go to whoever replies in the same
    /// column. On a board of even height they are the even rows, and the second player's.
    pub(crate) follower_rows: C,
    pub(super) all_windows: Windows<N>,
    cells: [CellInfo<C, N>; Cell::COUNT],
    window_cells: [[[C; 64]; N]; 2],
}

impl<C: Bitboard, const N: usize> Layout<C, N> {
    pub(super) fn new(size: Size) -> Self {
        let blank = CellInfo {
            windows: Windows::NONE,
            windows_above: Windows::NONE,
            follow_up: [Windows::NONE; 2],
            stone_key: [0; 2],
            threat_keys: [[0; 2]; 2],
            column_cells: C::NONE,
            column: Column(0),
            cells_above: 0,
        };
        let (width, height) = (size.width(), size.height());
        let row = |y| (0..width).fold(C::NONE, |row, x| row | C::of(cell_at(size, x, y)));
        let mut layout = Self {
            size,
            bottom: row(0),
            sentinel_row: row(height),
            board: row(height) - row(0),
            follower_rows: (0..height).rev().step_by(2).fold(C::NONE, |rows, y| rows | row(y)),
            all_windows: Windows::NONE,
            cells: [blank; Cell::COUNT],
            window_cells: [[[C::NONE; 64]; N]; 2],
        };
        layout.number_windows();
        for column in size.columns() {
            layout.describe_column(column);
        }
        layout
    }

    #[inline(always)]
    pub(crate) fn cell(&self, cell: Cell) -> &CellInfo<C, N> {
        &self.cells[cell.index()]
    }

    pub(crate) fn column_cells(&self, column: Column) -> C {
        self.cell(cell_at(self.size, column.0, 0)).column_cells
    }

    /// Calls `visit` with the cells of each window.
    #[inline(always)]
    pub(super) fn for_each_window(&self, windows: Windows<N>, mut visit: impl FnMut(C)) {
        windows.for_each(|half, word, bit| visit(self.window_cells[half][word][bit]));
    }

    fn number_windows(&mut self) {
        for (number, images) in window_pairs(self.size).enumerate() {
            let (word, bit) = (number / 64, number % 64);
            for (half, window) in images.into_iter().enumerate() {
                self.all_windows.0[half][word] |= 1 << bit;
                for cell in window {
                    self.cells[cell.index()].windows.0[half][word] |= 1 << bit;
                    let cells = &mut self.window_cells[half][word][bit];
                    *cells = *cells | C::of(cell);
                }
            }
        }
    }

    fn describe_column(&mut self, column: Column) {
        let (size, x) = (self.size, column.0);
        let column_cells = C::of(cell_at(size, x, size.height())) - C::of(cell_at(size, x, 0));
        // The windows with a cell above the current one, in the follower's rows and in the others.
        let mut above = [Windows::NONE; 2];
        for y in (0..size.height()).rev() {
            let cell = cell_at(size, x, y);
            // A side sees its own half of the board only, the middle column included.
            let keys = |kind: u64| {
                [x, size.width() - 1 - x].map(|x| {
                    let seen = 2 * x < size.width();
                    if seen { zobrist_key(kind << 8 | u64::from(cell_at(size, x, y).0)) } else { 0 }
                })
            };
            let windows = self.cell(cell).windows;
            self.cells[cell.index()] = CellInfo {
                windows,
                windows_above: above[0] | above[1],
                follow_up: [above[0], above[1] | windows],
                stone_key: keys(1),
                threat_keys: [keys(2), keys(3)],
                column_cells,
                column,
                cells_above: size.height() - 1 - y,
            };
            let rows = &mut above[usize::from(!self.follower_rows.contains(cell))];
            *rows = *rows | windows;
        }
    }
}

fn cell_at(size: Size, x: u8, y: u8) -> Cell {
    Cell(x * (size.height() + 1) + y)
}

/// Every window beside its mirror image, each pair once.
fn window_pairs(size: Size) -> impl Iterator<Item = [[Cell; 4]; 2]> {
    let (width, height) = (i16::from(size.width()), i16::from(size.height()));
    let starts = (0..width).flat_map(move |x| (0..height).map(move |y| (x, y)));
    let lines =
        starts.flat_map(|start| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|step| (start, step)));
    lines.filter_map(move |((x, y), (dx, dy))| {
        let fits = x + 3 * dx < width && (0..height).contains(&(y + 3 * dy));
        let image = |mirrored: bool| {
            let mut cells = [0, 1, 2, 3].map(|i| {
                let x = if mirrored { width - 1 - x - i * dx } else { x + i * dx };
                cell_at(size, x as u8, (y + i * dy) as u8).0
            });
            cells.sort_unstable();
            cells
        };
        let images = fits.then(|| [image(false), image(true)])?;
        (images[0] <= images[1]).then(|| images.map(|cells| cells.map(Cell)))
    })
}

/// A fixed hash in place of a random generator, so that node counts are the same everywhere.
fn zobrist_key(number: u64) -> u64 {
    mul_fold(mul_fold(number, 0x9E37_79B9_7F4A_7C15), 0xBF58_476D_1CE4_E5B9)
}
