//! The Connect Four dialect. A move is one column, counted from zero.

use super::dialect::{Decision, Dialect, FULL_BOARD, NO_BOARD, Refusal, exactly, game_over};
use super::wire::{InfoKey, Keyword, Reply, Wire};
use crate::connect4::{Column, Engine, Position, Size};
use crate::game::{Game, GameKind, Outcome, Side};
use crate::search::Limits;
use std::ffi::OsString;

/// There is only one thing to think about: the next move.
type Response = super::dialect::Response<()>;

/// The moves as the manager has told them. Unlike a [`Position`], this goes on after a four, since
/// a move request in a finished game still gets a move.
#[derive(Clone, Debug)]
struct MoveList {
    size: Size,
    moves: Vec<Column>,
}

impl MoveList {
    fn has_room(&self, column: Column) -> bool {
        self.moves.iter().filter(|&&other| other == column).count() < self.size.height().into()
    }

    fn drop_stone(&mut self, numbers: &[i64], usage: &str) -> Result<Column, Refusal> {
        let ([number], last) = (exactly(numbers, usage)?, self.size.width() - 1);
        let column = u8::try_from(number).ok().filter(|&column| column <= last).map(Column);
        let column = column
            .ok_or_else(|| format!("there is no column {number}: columns are 0 to {last}"))?;
        if !self.has_room(column) {
            return Err(format!("column {number} is full"));
        }
        self.moves.push(column);
        Ok(column)
    }

    /// The position at the last move, or at the one that ended the game.
    fn position(&self) -> Position {
        let mut position = Position::new(self.size);
        let _ = self.moves.iter().try_for_each(|&column| position.play(column));
        position
    }
}

pub(super) struct Connect4 {
    engine: Engine,
    /// Applied again at each new game, so that the game repeats.
    seed: Option<u64>,
    /// `None` until the first `START`.
    board: Option<MoveList>,
}

impl Connect4 {
    fn board(&self) -> Result<MoveList, Refusal> {
        self.board.clone().ok_or_else(|| NO_BOARD.into())
    }

    fn start(&mut self, size: Size) -> Response {
        self.board = Some(MoveList { size, moves: Vec::new() });
        self.engine.new_game();
        self.seed.inspect(|&seed| self.engine.set_seed(seed));
        Response::NewGame
    }

    /// Adopts a board on which the engine is to move, if there is room for a move.
    fn ask_for_move(&mut self, board: MoveList) -> Result<Response, Refusal> {
        if board.moves.len() == board.size.area() {
            return Err(FULL_BOARD.into());
        }
        self.board = Some(board);
        Ok(Response::Think(()))
    }

    fn take_back(&mut self, numbers: &[i64]) -> Result<Response, Refusal> {
        let (mut board, [number]) = (self.board()?, exactly(numbers, "TAKEBACK column")?);
        match board.moves.pop() {
            None => Err("there is no move to take back".into()),
            Some(Column(last)) if u32::from(last) != number => {
                Err(format!("the last move was in column {last}, not {number}"))
            }
            Some(_) => {
                self.board = Some(board);
                Ok(Response::line(Reply::Ok))
            }
        }
    }
}

impl Dialect for Connect4 {
    type Task = ();

    const PROGRAM: &str = "connect4-flagstone";
    const GAME: GameKind = GameKind::Connect4;
    const FIRST_COMMANDS: [&str; 2] = ["START", "TURN 3"];

    fn from_arguments(_: impl Iterator<Item = OsString>) -> Result<Self, String> {
        Ok(Self { engine: Engine::new(), seed: None, board: None })
    }

    fn knows(keyword: Keyword) -> bool {
        !keyword.is_for_gomoku()
    }

    fn set(&mut self, key: &str, value: i128) -> bool {
        let seed = u64::try_from(value).ok().filter(|_| key.parse() == Ok(InfoKey::Seed));
        seed.inspect(|&seed| self.engine.set_seed(seed));
        self.seed = seed.or(self.seed);
        seed.is_some()
    }

    fn command(&mut self, keyword: Keyword, numbers: &[i64]) -> Result<Response, Refusal> {
        let alone = || exactly::<0>(numbers, keyword);
        match keyword {
            Keyword::Start if numbers.is_empty() => Ok(self.start(Size::default())),
            Keyword::Start | Keyword::RectStart => {
                let [width, height] = exactly(numbers, "START width,height")?;
                Ok(self.start(Size::new(width, height).map_err(|error| error.to_string())?))
            }
            Keyword::Restart => alone().and(self.board()).map(|board| self.start(board.size)),
            Keyword::Begin => self.ask_for_move(alone().and(self.board())?),
            Keyword::Takeback => self.take_back(numbers),
            Keyword::Turn => {
                let mut board = self.board()?;
                board.drop_stone(numbers, "TURN column")?;
                self.ask_for_move(board)
            }
            Keyword::Play => {
                let mut board = self.board()?;
                let column = board.drop_stone(numbers, "PLAY column")?;
                self.board = Some(board);
                Ok(Response::line(Position::wire(column)))
            }
            _ => Err(format!("{keyword} cannot stand here")),
        }
    }

    fn block(&mut self, _: Keyword, lines: &[Vec<i64>]) -> Result<Response, Refusal> {
        let mut board = MoveList { size: self.board()?.size, moves: Vec::new() };
        for (number, numbers) in (1..).zip(lines) {
            board
                .drop_stone(numbers, "one column")
                .map_err(|cause| format!("BOARD line {number}: {cause}"))?;
        }
        self.ask_for_move(board)
    }

    fn think(
        &mut self,
        (): (),
        limits: &Limits,
        _: &mut dyn FnMut(&str),
    ) -> Result<Decision, Refusal> {
        let mut board = self.board()?;
        let position = board.position();
        let (column, message) = if let Some(report) = self.engine.search(&position, limits) {
            (report.best_move, report.map_moves(|column| column.0).to_string())
        } else {
            let column =
                board.size.columns().find(|&column| board.has_room(column)).ok_or(FULL_BOARD)?;
            let us = Side::after(board.moves.len());
            (column, game_over(position.outcome() == Some(Outcome::Win(us))))
        };
        board.moves.push(column);
        self.board = Some(board);
        Ok(Decision { message, replies: vec![Position::wire(column)] })
    }
}
