//! The Gomoku dialect: Gomocup's protocol, and Yixin-Board's additions to it.

mod board;
#[cfg(feature = "records")]
mod database;
mod display;
mod soosyrv;
mod think;

use self::board::{PASS, RuleFlags, StoneList, each_line};
use self::display::Detail;
use super::dialect::{Decision, Dialect, FULL_BOARD, NO_BOARD, Refusal, exactly};
use super::wire::{DatabaseRequest, InfoKey, Keyword, Owner, Reply, Wire};
use crate::game::GameKind;
use crate::gomoku::nnue::Network;
use crate::gomoku::{Engine, Point, Position, Rule, Size, win_chance};
use crate::search::{Limits, Score};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::ffi::OsString;
use std::fmt::Write;

type Response = super::dialect::Response<Task>;

/// What the manager is waiting for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Task {
    Move,
    /// A move, after showing this many of the best.
    Lines(usize),
    /// Stones that leave the side to move this chance of winning.
    Balance {
        stones: usize,
        chance: f64,
    },
    Swap2,
    /// The same decision, in Yixin-Board's words.
    YixinSwap2,
    /// The answer to the pending question.
    Soosyrv,
}

pub(super) struct Gomoku {
    engine: Engine,
    /// Draws the candidates for an even opening.
    rng: Xoshiro256PlusPlus,
    /// As it was sent. Its meaning depends on the manager, which may show itself only later.
    rule_flags: RuleFlags,
    /// What `INFO show_detail` has asked for, if it has come.
    detail: Option<Detail>,
    has_shown_info: bool,
    /// Whether `INFO game_type` has named a tournament.
    is_tournament: bool,
    /// Applied again at each new game, so that the game repeats.
    seed: Option<u64>,
    /// `None` until the first `START`.
    board: Option<StoneList>,
    /// Whether the last change to the board was the engine's own move in a game.
    has_just_moved: bool,
    /// The points that the user has ruled out. They outlast `START`, which precedes every position.
    blocked: Vec<Point>,
    #[cfg(feature = "records")]
    database: database::DatabaseState,
    question: Option<soosyrv::Question>,
}

impl Gomoku {
    fn new(engine: Engine) -> Self {
        Self {
            engine,
            rng: Xoshiro256PlusPlus::seed_from_u64(rand::random()),
            rule_flags: RuleFlags { rule: Rule::default(), is_continuous: false },
            detail: None,
            has_shown_info: false,
            is_tournament: false,
            seed: None,
            board: None,
            has_just_moved: false,
            blocked: Vec::new(),
            #[cfg(feature = "records")]
            database: database::DatabaseState::default(),
            question: None,
        }
    }

    /// Yixin-Board begins with `INFO show_detail` and `YXSHOWINFO`. Either brings in its manners.
    fn is_yixin_board(&self) -> bool {
        self.detail.is_some() || self.has_shown_info
    }

    /// Rule 2 is renju to Yixin-Board, and the continuous game to everyone else.
    fn rule_flags(&self) -> RuleFlags {
        match self.rule_flags {
            RuleFlags { rule: Rule::Freestyle, is_continuous: true } if self.is_yixin_board() => {
                RuleFlags { rule: Rule::Renju, is_continuous: false }
            }
            rule_flags => rule_flags,
        }
    }

    /// Gomocup's judge draws a game of renju with 25 points left. Piskvork does so under every rule,
    /// but the two cannot be told apart, and to expect a draw that does not come would lose games.
    fn apply_draw_rule(&mut self) {
        let applies = self.is_tournament && self.rule_flags().rule == Rule::Renju;
        self.engine.draw_with_points_left(if applies { 25 } else { 0 });
    }

    fn board(&self) -> Result<StoneList, Refusal> {
        self.board.clone().ok_or_else(|| NO_BOARD.into())
    }

    fn adopt(&mut self, board: StoneList) {
        (self.board, self.has_just_moved) = (Some(board), false);
    }

    fn reseed(&mut self) {
        if let Some(seed) = self.seed {
            self.engine.set_seed(seed);
            self.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        }
    }

    fn start(&mut self, size: Size) -> Response {
        self.adopt(StoneList::new(size));
        // Yixin-Board sends START before every position, and has a command for forgetting.
        if !self.is_yixin_board() {
            self.engine.new_game();
        }
        self.reseed();
        Response::NewGame
    }

    /// Adopts a board to think about, if there is room for a move.
    fn ask(&mut self, board: StoneList, task: Task) -> Result<Response, Refusal> {
        if board.stone_count() == board.size().area() {
            return Err(FULL_BOARD.into());
        }
        self.adopt(board);
        Ok(Response::Think(task))
    }

    fn ask_for_move(&mut self, mut board: StoneList) -> Result<Response, Refusal> {
        board.give_move_to(Owner::Engine);
        self.ask(board, Task::Move)
    }

    fn forbidden_points(&self) -> Result<Response, Refusal> {
        let position = self.board()?.position(self.rule_flags());
        let mut reply = String::from("FORBID ");
        for point in position.size().points().filter(|&point| position.foul_at(point).is_some()) {
            let _ = write!(reply, "{:02}{:02}", point.x, point.y);
        }
        Ok(Response::line(reply + "."))
    }

    /// `TURN`, `PLAY` and `TAKEBACK`.
    fn change_stone(&mut self, keyword: Keyword, numbers: &[i64]) -> Result<Response, Refusal> {
        let mut board = self.board()?;
        let point = || board.point(exactly(numbers, format_args!("{keyword} x,y"))?);
        let point = (numbers != PASS).then(point).transpose()?;
        if keyword == Keyword::Takeback {
            match point {
                Some(point) => board.take_back(point)?,
                None => board.take_back_pass()?,
            }
            self.adopt(board);
            return Ok(Response::line(Reply::Ok));
        }
        let is_turn = keyword == Keyword::Turn;
        board.give_move_to(if is_turn { Owner::Opponent } else { Owner::Engine });
        match point {
            Some(point) => board.play(point, self.rule_flags())?,
            None => board.pass(),
        }
        if is_turn {
            return self.ask_for_move(board);
        }
        self.adopt(board);
        Ok(Response::line(point.map_or_else(|| "-1,-1".into(), Position::wire)))
    }

    fn ask_for_balance(&mut self, keyword: Keyword, numbers: &[i64]) -> Result<Response, Refusal> {
        let estimate = match *numbers {
            [] => 0,
            [value] => value.clamp(i32::MIN.into(), i32::MAX.into()) as i32,
            _ => return Err(format!("there are too many numbers: expected {keyword} v")),
        };
        let stones = if keyword == Keyword::YxBalanceOne { 1 } else { 2 };
        let chance = win_chance(Score::Estimate(estimate));
        self.ask(self.board()?, Task::Balance { stones, chance })
    }

    fn ask_for_swap2_step(&mut self, keyword: Keyword) -> Result<Response, Refusal> {
        let board = self.board()?;
        let (found, expected) =
            (board.stone_count(), 3 + 2 * usize::from(keyword == Keyword::YxSwap2Step3));
        match keyword {
            // The GUI has cleared its own board without a word.
            Keyword::YxSwap2Step1 => self.ask(StoneList::new(board.size()), Task::YixinSwap2),
            _ if found == expected => self.ask(board, Task::YixinSwap2),
            _ => Err(format!("{keyword} needs {expected} stones on the board, not {found}")),
        }
    }

    /// The commands that take no numbers.
    fn bare_command(&mut self, keyword: Keyword) -> Result<Response, Refusal> {
        match keyword {
            Keyword::Restart => Ok(self.start(self.board()?.size())),
            Keyword::Begin => self.ask_for_move(self.board()?),
            Keyword::YxShowForbid => self.forbidden_points(),
            Keyword::YxSearchDefend => self.ask(self.board()?, Task::Lines(usize::MAX)),
            Keyword::YxSwap2Step1 | Keyword::YxSwap2Step2 | Keyword::YxSwap2Step3 => {
                self.ask_for_swap2_step(keyword)
            }
            Keyword::YxSoosorvStep1 => self.ask_for_soosyrv_step(keyword, &[]),
            Keyword::YxShowInfo => {
                self.has_shown_info = true;
                let log2_kibibytes = Limits::MOST_TABLE_BYTES.ilog2() - 10;
                Ok(Response::Lines(vec![
                    format!("MESSAGE INFO MAX_THREAD_NUM {}", Limits::most_threads()),
                    format!("MESSAGE INFO MAX_HASH_SIZE {log2_kibibytes}"),
                ]))
            }
            Keyword::YxHashClear => {
                self.engine.new_game();
                Ok(Response::SILENCE)
            }
            Keyword::YxBlockReset => {
                self.blocked.clear();
                Ok(Response::SILENCE)
            }
            _ => Err(format!("{keyword} cannot stand here")),
        }
    }
}

/// The points of a block of `x,y` lines. They need not lie on the present board.
fn listed_points(lines: &[Vec<i64>]) -> Result<Vec<Point>, Refusal> {
    let side = Size::MAX_SIDE.into();
    let largest = StoneList::new(Size::new(side, side).map_err(|error| error.to_string())?);
    let mut points = Vec::new();
    each_line(lines, |numbers| largest.point(exactly(numbers, "x,y")?).map(|p| points.push(p)))?;
    Ok(points)
}

impl Dialect for Gomoku {
    type Task = Task;

    const PROGRAM: &str = "pbrain-flagstone";
    const GAME: GameKind = GameKind::Gomoku;
    const FIRST_COMMANDS: [&str; 2] = ["START 15", "TURN 7,7"];
    const OPTIONS: &str =
        "      --network FILE  Play with this network in place of the built-in one\n";

    fn from_arguments(mut arguments: impl Iterator<Item = OsString>) -> Result<Self, String> {
        let mut engine = Engine::new();
        while let Some(argument) = arguments.next() {
            let path = match argument.to_string_lossy().strip_prefix("--network") {
                Some("") => arguments.next(),
                Some(rest) if rest.starts_with('=') => Some(rest[1..].into()),
                _ => continue,
            };
            let path = path.filter(|path| !path.is_empty()).ok_or("--network needs a file")?;
            let network = Network::read(path.as_ref());
            engine.set_network(&network.map_err(|cause| format!("{}: {cause}", path.display()))?);
        }
        Ok(Self::new(engine))
    }

    fn knows(_: Keyword) -> bool {
        true
    }

    fn set(&mut self, key: &str, value: i128) -> bool {
        #[cfg(feature = "tuning")]
        if let (Some(name), Ok(value)) = (key.strip_prefix("tune_"), i32::try_from(value)) {
            return self.engine.tune(name, value);
        }
        match (key.parse(), u64::try_from(value)) {
            (Ok(InfoKey::ShowDetail), Ok(bits)) => {
                self.detail = Some(Detail::from_bits(bits));
                true
            }
            (Ok(InfoKey::Rule), Ok(bits)) => {
                let Some(rule_flags) = RuleFlags::from_bits(bits) else { return false };
                self.rule_flags = rule_flags;
                // The clock of the first move has not begun, unless its request came with this line.
                self.engine.prepare(self.rule_flags().rule);
                true
            }
            #[cfg(feature = "records")]
            (Ok(InfoKey::Usedatabase), Ok(is_on)) => {
                self.database.switch(is_on != 0);
                true
            }
            #[cfg(feature = "records")]
            (Ok(InfoKey::DatabaseReadonly), Ok(is_on)) => {
                self.database.is_read_only = is_on != 0;
                true
            }
            (Ok(InfoKey::GameType), Ok(kind @ 0..=3)) => {
                self.is_tournament = kind >= 2;
                true
            }
            (Ok(InfoKey::Seed), Ok(seed)) => {
                self.seed = Some(seed);
                self.reseed();
                true
            }
            _ => false,
        }
    }

    fn command(&mut self, keyword: Keyword, numbers: &[i64]) -> Result<Response, Refusal> {
        let size = |[width, height]: [u32; 2]| Size::new(width, height).map_err(|e| e.to_string());
        match (keyword, numbers) {
            (Keyword::Start, &[both]) => self.command(keyword, &[both, both]),
            // Yixin-Board gives the width first here, but the row first in every point.
            (Keyword::Start, &[columns, rows]) if self.is_yixin_board() => {
                self.command(Keyword::RectStart, &[rows, columns])
            }
            (Keyword::Start, _) => Ok(self.start(size(exactly(numbers, "START size")?)?)),
            (Keyword::RectStart, _) => {
                Ok(self.start(size(exactly(numbers, "RECTSTART width,height")?)?))
            }
            (Keyword::Turn | Keyword::Play | Keyword::Takeback, _) => {
                self.change_stone(keyword, numbers)
            }
            (Keyword::YxNBest, _) => match exactly(numbers, "YXNBEST n")? {
                [0] => Err("YXNBEST needs at least one line".into()),
                [lines] => self.ask(self.board()?, Task::Lines(lines as usize)),
            },
            (Keyword::YxBalanceOne | Keyword::YxBalanceTwo, _) => {
                self.ask_for_balance(keyword, numbers)
            }
            _ => exactly::<0>(numbers, keyword).and_then(|[]| self.bare_command(keyword)),
        }
    }

    fn block(&mut self, keyword: Keyword, lines: &[Vec<i64>]) -> Result<Response, Refusal> {
        let in_context = |cause| format!("{keyword} {cause}");
        if matches!(keyword, Keyword::YxBlock | Keyword::YxBlockUndo) {
            for point in listed_points(lines).map_err(in_context)? {
                self.blocked.retain(|&blocked| blocked != point);
                self.blocked.extend((keyword == Keyword::YxBlock).then_some(point));
            }
            return Ok(Response::SILENCE);
        }
        let size = self.board()?.size();
        match (keyword, lines.len()) {
            _ if keyword.is_soosyrv() => {
                self.ask_for_soosyrv_step(keyword, lines).map_err(in_context)
            }
            (Keyword::Swap2Board, 0 | 3 | 5) => {
                self.ask(StoneList::of_swap2(size, lines).map_err(in_context)?, Task::Swap2)
            }
            (Keyword::Swap2Board, count) => {
                Err(in_context(format!("takes 0, 3 or 5 stones, not {count}")))
            }
            (Keyword::Board, _) => {
                self.ask_for_move(StoneList::listed(size, lines).map_err(in_context)?)
            }
            _ => {
                self.adopt(StoneList::listed(size, lines).map_err(in_context)?);
                Ok(Response::SILENCE)
            }
        }
    }

    #[cfg(feature = "records")]
    fn database(
        &mut self,
        request: &DatabaseRequest,
        moves: &[Vec<i64>],
    ) -> Result<Vec<String>, Refusal> {
        self.answer_for_database(request, moves)
    }

    fn think(
        &mut self,
        task: Task,
        limits: &Limits,
        say: &mut dyn FnMut(&str),
    ) -> Result<Decision, Refusal> {
        self.apply_draw_rule();
        match task {
            Task::Swap2 | Task::YixinSwap2 => self.negotiate(task, limits),
            Task::Soosyrv => self.answer_soosyrv(limits),
            _ => self.play(task, limits, say),
        }
    }

    fn ponder(&mut self, limits: &Limits) {
        if let Some(board) = self.board.as_ref().filter(|_| self.has_just_moved) {
            log::debug!("pondering");
            self.engine.ponder(&board.position(self.rule_flags()), limits);
        }
    }
}
