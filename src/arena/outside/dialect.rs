//! The manager's half of each game's protocol.

use crate::connect4::{self, Column};
use crate::game::Game;
use crate::gomoku::{self, Point};

/// How a game's positions and moves are spelled to an engine.
pub(crate) trait Dialect: Game {
    /// The command that names the board, without its line end.
    fn start_command(&self) -> String;

    /// The value of `INFO rule`, if the game has several.
    fn rule_code(&self) -> Option<u32>;

    fn wire(next: Self::Move) -> String;

    /// `None` for a line that is not a move, and an error for a move that no board has.
    fn read_move(line: &str) -> Option<Result<Self::Move, String>>;

    /// A move as people write it, which is how reports have it.
    fn read_typed(word: &str) -> Option<Self::Move>;

    /// The lines between `BOARD` and `DONE`.
    fn board_lines(&self) -> Vec<String>;

    /// Asks for a move in this position, whatever the engine knew before.
    fn board_request(&self) -> String {
        self.board_lines().iter().fold("BOARD\n".to_string(), |text, line| text + line + "\n")
            + "DONE\n"
    }

    /// Asks an engine with an empty board for a move in this position.
    fn first_request(&self) -> String {
        if self.board_lines().is_empty() { "BEGIN\n".into() } else { self.board_request() }
    }
}

/// `None` unless the text is a whole number, and an error if it is negative or huge.
fn coordinate(text: &str) -> Option<Result<u8, ()>> {
    let digits = text.trim().strip_prefix('-').unwrap_or(text.trim());
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.trim().parse().map_err(drop))
}

fn off_board(line: &str) -> String {
    format!("played {line:.24}, which is off the board")
}

impl Dialect for gomoku::Position {
    fn start_command(&self) -> String {
        match (self.size().width(), self.size().height()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        }
    }

    fn rule_code(&self) -> Option<u32> {
        Some(self.rule().code())
    }

    fn wire(point: Point) -> String {
        format!("{},{}", point.x, point.y)
    }

    fn read_move(line: &str) -> Option<Result<Point, String>> {
        let (x, y) = line.split_once(',')?;
        Some(match (coordinate(x)?, coordinate(y)?) {
            (Ok(x), Ok(y)) => Ok(Point::new(x, y)),
            _ => Err(off_board(line)),
        })
    }

    fn read_typed(word: &str) -> Option<Point> {
        word.parse().ok()
    }

    /// Engines rely on playing order, so any set-up stones come first.
    fn board_lines(&self) -> Vec<String> {
        let set_up =
            self.stones().map(|(point, _)| point).filter(|point| !self.moves().contains(point));
        let line = |point| {
            let field = if self.stone_at(point) == Some(self.side_to_move()) { 1 } else { 2 };
            format!("{},{field}", Self::wire(point))
        };
        set_up.chain(self.moves().iter().copied()).map(line).collect()
    }
}

impl Dialect for connect4::Position {
    fn start_command(&self) -> String {
        format!("START {},{}", self.size().width(), self.size().height())
    }

    fn rule_code(&self) -> Option<u32> {
        None
    }

    fn wire(column: Column) -> String {
        column.0.to_string()
    }

    fn read_move(line: &str) -> Option<Result<Column, String>> {
        Some(coordinate(line)?.map(Column).map_err(|()| off_board(line)))
    }

    fn read_typed(word: &str) -> Option<Column> {
        word.parse::<u8>().ok()?.checked_sub(1).map(Column)
    }

    fn board_lines(&self) -> Vec<String> {
        self.moves().iter().map(|&column| Self::wire(column)).collect()
    }
}
