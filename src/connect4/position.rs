//! The referee: a position, the moves that led to it, and who has won.

use super::{Column, Size};
use crate::game::{Game, Outcome, Side, after};

/// A Connect Four position. Play it through the [`Game`] trait.
///
/// It displays as its moves, in the form that [`parse`](Self::parse) reads.
///
/// ```
/// use flagstone::connect4::{Column, GREEN, Position, Size};
/// use flagstone::game::{Game, Outcome};
///
/// let mut position = Position::parse(Size::default(), "121212")?;
/// position.play(Column(0))?;
/// assert_eq!(position.outcome(), Some(Outcome::Win(GREEN)));
/// assert_eq!(position.to_string(), "1212121");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    size: Size,
    /// Each column's stones, from the bottom.
    columns: Vec<Vec<Side>>,
    moves: Vec<Column>,
    outcome: Option<Outcome>,
}

impl Position {
    /// An empty board, with green to move.
    pub fn new(size: Size) -> Self {
        let columns = vec![Vec::new(); size.width().into()];
        Self { size, columns, moves: Vec::new(), outcome: None }
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The stones in a column, from the bottom. A column that is off the board has none.
    pub fn stones_in(&self, column: Column) -> &[Side] {
        self.columns.get(usize::from(column.0)).map_or(&[], Vec::as_slice)
    }

    /// The stones of the line that won the game, each as its column and its row from the bottom.
    pub fn winning_line(&self) -> Option<Vec<(Column, u8)>> {
        let last = *self.moves.last()?;
        let stones = self.stones_in(last);
        let (row, side) = (stones.len() as u8 - 1, stones.last());
        let run = |dx: i8, dy: i8| {
            let step = move |&(column, row): &(Column, u8)| {
                Some((Column(column.0.checked_add_signed(dx)?), row.checked_add_signed(dy)?))
            };
            std::iter::successors(Some((last, row)), step)
                .take_while(|&(column, row)| self.stones_in(column).get(usize::from(row)) == side)
        };
        [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().find_map(|(dx, dy)| {
            let length = run(dx, dy).count() + run(-dx, -dy).count() - 1;
            (length >= 4).then(|| {
                let mut line: Vec<_> = run(dx, dy).chain(run(-dx, -dy).skip(1)).collect();
                line.sort_unstable();
                line
            })
        })
    }

    pub(crate) fn empty_cells(&self) -> i32 {
        (self.size.area() - self.moves.len()) as i32
    }

    /// The legal moves from the centre outwards. Left and right are told apart by the stones, so
    /// that the mirror image of a position has the mirror image of its order.
    pub(crate) fn columns_by_preference(&self) -> Vec<Column> {
        let mut columns = self.legal_moves();
        if self.columns.iter().gt(self.columns.iter().rev()) {
            columns.reverse();
        }
        columns.sort_by_key(|column| (2 * column.0 + 1).abs_diff(self.size.width()));
        columns
    }

    /// Each legal move, in order of preference, and the position after it.
    pub(crate) fn children(&self) -> impl Iterator<Item = (Column, Self)> {
        self.columns_by_preference()
            .into_iter()
            .filter_map(|column| Some((column, after(self, column)?)))
    }

    fn is_full(&self, column: Column) -> bool {
        self.stones_in(column).len() == usize::from(self.size.height())
    }
}

impl Game for Position {
    type Move = Column;
    type Error = MoveError;

    fn side_to_move(&self) -> Side {
        Side::after(self.moves.len())
    }

    fn legal_moves(&self) -> Vec<Column> {
        self.size
            .columns()
            .filter(|&column| self.outcome.is_none() && !self.is_full(column))
            .collect()
    }

    fn play(&mut self, column: Column) -> Result<(), MoveError> {
        if column.0 >= self.size.width() {
            return Err(MoveError::NoSuchColumn { width: self.size.width() });
        } else if matches!(self.outcome, Some(Outcome::Win(_))) {
            return Err(MoveError::AlreadyWon);
        } else if self.is_full(column) {
            return Err(MoveError::ColumnFull);
        }
        let side = self.side_to_move();
        self.columns[usize::from(column.0)].push(side);
        self.moves.push(column);
        self.outcome = match self.winning_line() {
            Some(_) => Some(Outcome::Win(side)),
            None => (self.moves.len() == self.size.area()).then_some(Outcome::Draw),
        };
        Ok(())
    }

    fn undo(&mut self) -> Option<Column> {
        let column = self.moves.pop()?;
        self.columns[usize::from(column.0)].pop();
        self.outcome = None;
        Some(column)
    }

    fn moves(&self) -> &[Column] {
        &self.moves
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

/// Why a stone cannot be dropped. It displays for people, who count columns from one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The column is outside the board.
    #[error("no such column: columns are 1 to {width}")]
    NoSuchColumn {
        /// How many columns there are.
        width: u8,
    },
    /// The column has no room.
    #[error("column full")]
    ColumnFull,
    /// There are already four in a row.
    #[error("game already won")]
    AlreadyWon,
}
