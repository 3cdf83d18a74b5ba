//! Connect Four, for people.

use super::BoardGame;
use crate::connect4::{Column, MoveError, Position};
use crate::game::{Game, Side};
use crate::notation::moves;
use crate::player::Playable;
use crate::text::Setup;
use crate::text::grid::{Content, Grid, Spot};
use crate::text::view::counted;

fn spot((column, row): (Column, u8)) -> Spot {
    Spot { x: column.0, y: row }
}

/// The cell where a stone dropped in the column would land.
fn landing(position: &Position, column: Column) -> (Column, u8) {
    (column, position.stones_in(column).len() as u8)
}

impl BoardGame for Position {
    const MOVE_FORM: &str = "a column's number";

    fn empty_board(setup: &Setup) -> Self {
        Self::new(setup.connect4_size)
    }

    fn describe_in(&self, setup: &mut Setup) {
        (setup.kind, setup.connect4_size) = (Self::KIND, self.size());
    }

    fn title(&self) -> String {
        format!("Connect Four {}: four in a row wins", self.size())
    }

    fn grid(&self, with_threats: bool) -> Grid {
        let mut grid = Grid::new(self.size().width(), self.size().height(), true);
        for column in self.size().columns() {
            for (row, &side) in (0..).zip(self.stones_in(column)) {
                grid.at_mut(spot((column, row))).content = Content::Stone(side);
            }
        }
        if let Some(&last) = self.moves().last() {
            grid.at_mut(spot((last, landing(self, last).1 - 1))).is_last = true;
        }
        for cell in self.winning_line().unwrap_or_default() {
            grid.at_mut(spot(cell)).is_winning = true;
        }
        for side in Side::BOTH.into_iter().filter(|_| with_threats) {
            for cell in self.threats(side) {
                grid.add_threat(spot(cell), side, 4);
            }
        }
        grid
    }

    fn spot_of(&self, column: Column) -> Spot {
        spot(landing(self, column))
    }

    fn stones_text(&self, side: Side) -> String {
        let share = |stones: usize| (stones + 1 - side as usize) / 2;
        format!("{} left", counted(share(self.size().area()) - share(self.moves().len()), "stone"))
    }

    fn parse_move(text: &str) -> Option<Column> {
        moves::column(text).map(Column)
    }

    fn move_at(spot: Spot) -> Column {
        Column(spot.x)
    }

    fn refusal(&self, column: Column) -> Option<String> {
        self.clone().play(column).err().map(|cause| match cause {
            MoveError::ColumnFull => format!("column {column} is full"),
            MoveError::NoSuchColumn { width } => {
                format!("that is off the board: columns are 1 to {width}")
            }
            other => other.to_string(),
        })
    }

    fn remark(&self) -> Option<String> {
        None
    }
}
