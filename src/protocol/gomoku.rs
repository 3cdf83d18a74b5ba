//! The Gomoku dialect: Gomocup's protocol, and a little of Yixin-Board's.

use super::dialect::{
    Choice, Dialect, FULL_BOARD, NO_BOARD, Refusal, Response, exactly, game_over,
};
use super::line::Keyword;
use crate::game::{Game, Outcome, Side};
use crate::gomoku::{Engine, Point, Position, Rule, Size};
use crate::search::Limits;
use std::fmt::Write;

/// The protocol knows whose a stone is, but not its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    Engine,
    Opponent,
}

/// The stones as the manager has told them. Unlike a [`Position`], this takes any stone at any
/// time, since managers go on after a five and take stones back in any order.
#[derive(Clone, Debug)]
struct Board {
    size: Size,
    stones: Vec<(Point, Owner)>,
    to_move: Owner,
}

impl Board {
    fn new(size: Size) -> Self {
        Self { size, stones: Vec::new(), to_move: Owner::Engine }
    }

    fn point(&self, [x, y]: [u32; 2]) -> Result<Point, Refusal> {
        let point = u8::try_from(x).ok().zip(u8::try_from(y).ok()).map(|(x, y)| Point::new(x, y));
        let point = point.filter(|&point| self.size.contains(point));
        point.ok_or_else(|| format!("{x},{y} is outside the {} board", self.size))
    }

    fn find(&self, point: Point) -> Option<usize> {
        self.stones.iter().position(|&(other, _)| other == point)
    }

    fn place(&mut self, point: Point, owner: Owner) -> Result<(), Refusal> {
        if self.find(point).is_some() {
            return Err(format!("{} is occupied", on_the_wire(point)));
        }
        self.stones.push((point, owner));
        self.to_move = if owner == Owner::Engine { Owner::Opponent } else { Owner::Engine };
        Ok(())
    }

    fn take_back(&mut self, point: Point) -> Result<(), Refusal> {
        let index = self.find(point).ok_or_else(|| format!("{} is empty", on_the_wire(point)))?;
        self.to_move = self.stones.remove(index).1;
        Ok(())
    }

    /// Places the stone of one line of a block.
    fn place_listed(&mut self, numbers: &[u32]) -> Result<(), Refusal> {
        let [x, y, field] = exactly(numbers, "x,y,field")?;
        let owner = match field {
            1 => Owner::Engine,
            2 => Owner::Opponent,
            _ => return Err(format!("field {field} is neither 1 (own) nor 2 (opponent)")),
        };
        self.place(self.point([x, y])?, owner)
    }

    /// Whoever moves with an even number of stones on the board is Black.
    fn position(&self, rule: Rule) -> Result<Position, Refusal> {
        let mover = Side::after(self.stones.len());
        let side_of = |owner| if owner == self.to_move { mover } else { !mover };
        let stones = self.stones.iter().map(|&(point, owner)| (point, side_of(owner)));
        Position::with_stones(self.size, rule, stones, mover).map_err(|error| error.to_string())
    }
}

fn on_the_wire(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}

pub(super) struct Gomoku {
    engine: Engine,
    rule: Rule,
    /// Whether the manager is Yixin-Board, which begins with `INFO show_detail` and calls renju 2.
    is_yixin_board: bool,
    /// Applied again at each new game, so that the game repeats.
    seed: Option<u64>,
    /// `None` until the first `START`.
    board: Option<Board>,
}

impl Gomoku {
    pub(super) fn new() -> Self {
        Self {
            engine: Engine::new(),
            rule: Rule::default(),
            is_yixin_board: false,
            seed: None,
            board: None,
        }
    }

    fn board(&self) -> Result<Board, Refusal> {
        self.board.clone().ok_or_else(|| NO_BOARD.into())
    }

    fn start(&mut self, size: Size) -> Response {
        self.board = Some(Board::new(size));
        self.engine.new_game();
        if let Some(seed) = self.seed {
            self.engine.set_seed(seed);
        }
        Response::NewGame
    }

    /// Adopts a board on which the engine is to move, if there is room for a move.
    fn ask_for_move(&mut self, board: Board) -> Result<Response, Refusal> {
        if board.stones.len() == board.size.area() {
            return Err(FULL_BOARD.into());
        }
        self.board = Some(Board { to_move: Owner::Engine, ..board });
        Ok(Response::Move)
    }

    fn forbidden_points(&self) -> Result<Response, Refusal> {
        let position = self.board()?.position(self.rule)?;
        let mut reply = String::from("FORBID ");
        for point in position.size().points().filter(|&point| position.foul_at(point).is_some()) {
            let _ = write!(reply, "{:02}{:02}", point.x, point.y);
        }
        Ok(Response::Line(reply + "."))
    }
}

impl Dialect for Gomoku {
    const PROGRAM: &str = "pbrain-flagstone";
    const GAME: &str = "Gomoku";
    const FIRST_COMMANDS: [&str; 2] = ["START 15", "TURN 7,7"];

    fn knows(_: Keyword) -> bool {
        true
    }

    fn set(&mut self, key: &str, value: i128) -> bool {
        #[cfg(feature = "tuning")]
        if let (Some(name), Ok(value)) = (key.strip_prefix("tune_"), i32::try_from(value)) {
            return self.engine.tune(name, value);
        }
        match (key, u64::try_from(value)) {
            ("show_detail", _) => {
                self.is_yixin_board = true;
                true
            }
            ("rule", Ok(2)) if self.is_yixin_board => self.set(key, Rule::Renju.code().into()),
            ("rule", Ok(bits)) => rule_from_bits(bits).map(|rule| self.rule = rule).is_some(),
            ("seed", Ok(seed)) => {
                self.seed = Some(seed);
                self.engine.set_seed(seed);
                true
            }
            _ => false,
        }
    }

    fn command(&mut self, keyword: Keyword, numbers: &[u32]) -> Result<Response, Refusal> {
        let size = |[width, height]: [u32; 2]| Size::new(width, height).map_err(|e| e.to_string());
        let alone = || exactly::<0>(numbers, keyword.name());
        let point_on =
            |board: &Board| board.point(exactly(numbers, &format!("{} x,y", keyword.name()))?);
        match (keyword, numbers) {
            (Keyword::Start, &[both]) => Ok(self.start(size([both, both])?)),
            (Keyword::Start, _) => Ok(self.start(size(exactly(numbers, "START size")?)?)),
            (Keyword::RectStart, _) => {
                Ok(self.start(size(exactly(numbers, "RECTSTART width,height")?)?))
            }
            (Keyword::Restart, _) => alone().and(self.board()).map(|board| self.start(board.size)),
            (Keyword::Begin, _) => self.ask_for_move(alone().and(self.board())?),
            (Keyword::YxShowForbid, _) => alone().and(self.forbidden_points()),
            (Keyword::Turn, _) => {
                let mut board = self.board()?;
                board.place(point_on(&board)?, Owner::Opponent)?;
                self.ask_for_move(board)
            }
            (Keyword::Play | Keyword::Takeback, _) => {
                let mut board = self.board()?;
                let point = point_on(&board)?;
                let reply = if keyword == Keyword::Play {
                    board.place(point, Owner::Engine).map(|()| on_the_wire(point))?
                } else {
                    board.take_back(point).map(|()| "OK".into())?
                };
                self.board = Some(board);
                Ok(Response::Line(reply))
            }
            _ => Err(format!("{} cannot stand here", keyword.name())),
        }
    }

    fn block(&mut self, keyword: Keyword, lines: &[Vec<u32>]) -> Result<Response, Refusal> {
        let mut board = Board::new(self.board()?.size);
        for (number, numbers) in (1..).zip(lines) {
            let in_context = |cause| format!("{} line {number}: {cause}", keyword.name());
            board.place_listed(numbers).map_err(in_context)?;
        }
        if keyword == Keyword::Board {
            return self.ask_for_move(board);
        }
        // The order of the lines says nothing. A side with a stone more has just moved.
        let own = board.stones.iter().filter(|stone| stone.1 == Owner::Engine).count();
        board.to_move = if 2 * own > board.stones.len() { Owner::Opponent } else { Owner::Engine };
        self.board = Some(board);
        Ok(Response::Silence)
    }

    fn think(&mut self, limits: &Limits) -> Result<Choice, Refusal> {
        let mut board = self.board()?;
        let position = board.position(self.rule)?;
        let (point, message) = match self.engine.search(&position, limits) {
            Some(report) => (report.best_move, report.to_string()),
            None => any_move(&position).ok_or(FULL_BOARD)?,
        };
        board.place(point, Owner::Engine)?;
        self.board = Some(board);
        Ok(Choice { message, reply: on_the_wire(point) })
    }
}

/// A move in a finished game, and the message that explains it.
fn any_move(position: &Position) -> Option<(Point, String)> {
    let us = position.side_to_move();
    let point = position.open_points(us).chain(position.open_points(!us)).next()?;
    Some((point, game_over(position.outcome() == Some(Outcome::Win(us)))))
}

/// The rule is a sum of bits, and one GUI offers each as a checkbox. Renju outranks the others.
fn rule_from_bits(bits: u64) -> Option<Rule> {
    match bits {
        5 | 12 | 13 => Some(Rule::Renju),
        _ => Rule::from_code(u32::try_from(bits).ok()?),
    }
}
