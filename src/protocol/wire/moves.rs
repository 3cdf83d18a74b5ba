//! Each game's moves and boards on the wire.

use super::command::Keyword;
use crate::connect4::{self, Column};
use crate::game::Game;
use crate::gomoku::{self, Point};
use crate::record::MaybeGomoku;
use std::ops::Not;
use std::str::FromStr;

/// The protocol knows whose a stone is, but not its colour. The number is its field in `BOARD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
pub(crate) enum Owner {
    Engine = 1,
    Opponent = 2,
}

impl Not for Owner {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Engine { Self::Opponent } else { Self::Engine }
    }
}

/// How the protocol spells a game. Reports hold moves as people write them, hence `FromStr`.
pub trait Wire: Game<Move: FromStr> + MaybeGomoku {
    /// The command that names the board.
    fn start_command(&self) -> String;

    /// The value of `INFO rule`, if the game has several.
    fn rule_code(&self) -> Option<u32>;

    fn wire(next: Self::Move) -> String;

    /// Several moves on one line.
    fn write_moves(moves: &[Self::Move]) -> String {
        moves.iter().map(|&next| Self::wire(next)).collect::<Vec<_>>().join(" ")
    }

    /// `None` for a line that is not a move, and an error for a move that no board has.
    fn read_move(line: &str) -> Option<Result<Self::Move, String>>;

    /// A move in the line of play of a report.
    fn read_reported(word: &str) -> Option<Self::Move> {
        word.parse().ok()
    }

    /// The lines between `BOARD` and `DONE`.
    fn board_lines(&self) -> Vec<String>;

    /// Asks for a move in this position, whatever the engine knew before.
    fn board_request(&self) -> String {
        Keyword::Board.block(self.board_lines())
    }

    /// Asks an engine with an empty board for a move in this position.
    fn first_request(&self) -> String {
        if self.board_lines().is_empty() { Keyword::Begin.alone() } else { self.board_request() }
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

impl Wire for gomoku::Position {
    fn start_command(&self) -> String {
        match (self.size().width(), self.size().height()) {
            (width, height) if width == height => Keyword::Start.with(width),
            (width, height) => Keyword::RectStart.with(format_args!("{width},{height}")),
        }
    }

    fn rule_code(&self) -> Option<u32> {
        Some(self.rule().code())
    }

    fn wire(point: Point) -> String {
        if point == Point::PASS { "-1,-1".into() } else { format!("{},{}", point.x, point.y) }
    }

    fn read_move(line: &str) -> Option<Result<Point, String>> {
        let (x, y) = line.split_once(',')?;
        Some(match (coordinate(x)?, coordinate(y)?) {
            (Ok(x), Ok(y)) if Point::new(x, y) != Point::PASS => Ok(Point::new(x, y)),
            _ if [x.trim(), y.trim()] == ["-1"; 2] => Err("passed, which is not allowed".into()),
            _ => Err(off_board(line)),
        })
    }

    /// Engines rely on playing order, so any set-up stones come first.
    fn board_lines(&self) -> Vec<String> {
        let set_up =
            self.stones().map(|(point, _)| point).filter(|point| !self.moves().contains(point));
        let set_up = set_up.map(|point| (point, self.stone_at(point) == Some(self.side_to_move())));
        let played = self.moves().iter().zip((0..self.moves().len()).rev());
        let line = |(point, is_own)| {
            let field = if is_own { Owner::Engine } else { Owner::Opponent } as u8;
            format!("{},{field}", Self::wire(point))
        };
        set_up.chain(played.map(|(&point, later)| (point, later % 2 == 1))).map(line).collect()
    }
}

impl Wire for connect4::Position {
    fn start_command(&self) -> String {
        Keyword::Start.with(format_args!("{},{}", self.size().width(), self.size().height()))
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

    /// Reports count columns from zero, as moves do.
    fn read_reported(word: &str) -> Option<Column> {
        Self::read_move(word)?.ok()
    }

    fn board_lines(&self) -> Vec<String> {
        self.moves().iter().map(|&column| Self::wire(column)).collect()
    }
}
