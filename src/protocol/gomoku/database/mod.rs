//! Yixin-Board's position database. The GUI only asks and draws: the engine keeps the file.

mod files;
mod positions;

use super::Gomoku;
use super::board::{PASS, StoneList, each_line};
use crate::game::Side;
use crate::gomoku::{Point, Position, Size};
use crate::protocol::dialect::{Refusal, exactly};
use crate::protocol::wire::{DatabaseRequest, DatabaseWord, Reply};
use crate::record::database::{DatabaseFile, Stones, Unfit};
use crate::search::Report;
use std::fmt::Display;
use std::path::Path;

/// What `INFO usedatabase 1` opens, in the working folder.
const USUAL_FILE: &str = "flagstone.db";

/// The database, if one was asked for.
#[derive(Default)]
pub(super) struct DatabaseState {
    file: Option<DatabaseFile>,
    pub(super) is_read_only: bool,
    /// What is to be said. `INFO` is never answered, so its news waits for the next command.
    replies: Vec<String>,
    /// The GUI asks at every move, and need not be told each time that its game has no key.
    told: Option<Unfit>,
}

/// A line that the GUI acts on.
fn for_gui(text: impl Display) -> String {
    Reply::Message.with(format_args!("DATABASE {text}"))
}

impl DatabaseState {
    /// `INFO usedatabase`.
    pub(super) fn switch(&mut self, is_on: bool) {
        if !is_on {
            self.close();
        } else if self.file.is_none() {
            self.open(Path::new(USUAL_FILE));
        }
    }

    /// The moves that the engine should not play.
    pub(super) fn ruled_out(&self, position: &Position) -> Vec<Point> {
        self.file.as_ref().map(|file| file.database().ruled_out(position)).unwrap_or_default()
    }

    pub(super) fn store(&self, position: &Position, lines: &[Report<Point>], excluded: &[Point]) {
        if let Some((file, best)) =
            self.file.as_ref().zip(lines.first()).filter(|_| !self.is_read_only)
        {
            let moves: Vec<_> = lines.iter().map(|line| (line.best_move, line.score)).collect();
            file.database().store_search(position, &moves, best.depth, excluded);
        }
    }

    /// A message for the GUI's log. It begins with our name, since the GUI would take one that began
    /// with a file's name such as `database.db` for marks to draw.
    fn tell(&mut self, text: impl Display) {
        self.replies.push(Reply::Message.with(format_args!("Flagstone: {text}")));
    }

    fn obey(&mut self, request: &DatabaseRequest, position: &Position) -> Result<(), Refusal> {
        let word = request.word;
        let Some(file) = self.file.as_ref().filter(|_| word != DatabaseWord::YxSetDatabase) else {
            if word == DatabaseWord::YxSetDatabase {
                self.open(files::named(&request.text)?);
            } else if !word.is_query() {
                self.tell("no database is open");
            }
            return Ok(());
        };
        if !word.takes_moves() {
            return self.obey_for_file(request, position);
        }
        match Stones::of(position) {
            _ if self.is_read_only && !word.is_query() => self.tell("the database is read-only"),
            Ok(stones) => {
                let database = &mut *file.database();
                let mut here = positions::Here { database, stones, position };
                if !self.is_read_only && word.is_query() {
                    here.browse(word);
                }
                self.replies.extend(here.obey(request)?);
            }
            Err(unfit) => {
                self.replies.extend(positions::nothing_known(word));
                if self.told.replace(unfit) != Some(unfit) || !word.is_query() {
                    self.tell(unfit);
                }
            }
        }
        Ok(())
    }
}

impl Gomoku {
    pub(super) fn answer_for_database(
        &mut self,
        request: &DatabaseRequest,
        moves: &[Vec<i64>],
    ) -> Result<Vec<String>, Refusal> {
        let in_context = |cause| format!("{} {cause}", request.word);
        // The GUI opens its database before it names a board.
        let board = self.board.clone().unwrap_or_else(|| StoneList::new(Size::default()));
        let position = if request.word.takes_moves() {
            self.position_after(&board, moves).map_err(in_context)?
        } else {
            board.position(self.rule_flags())
        };
        let database = &mut self.database;
        database.obey(request, &position).map_err(in_context)?;
        if let Some(warning) = database.file.as_ref().and_then(DatabaseFile::take_warning) {
            database.tell(warning);
        }
        let mut replies = std::mem::take(&mut database.replies);
        if self.detail.is_some_and(super::Detail::is_of_old_gui) {
            // It would take these for moves to mark, and write outside its board.
            let unknown = ["TEXT", "LOAD", "SAVE"].map(for_gui);
            replies.retain(|line| !unknown.iter().any(|start| line.starts_with(start)));
        }
        Ok(replies)
    }

    /// The position after a block of moves. They leave the engine's own board as it is.
    fn position_after(&self, board: &StoneList, moves: &[Vec<i64>]) -> Result<Position, Refusal> {
        let (mut stones, mut side) = (Vec::new(), Side::First);
        each_line(moves, |numbers| {
            if numbers != PASS {
                stones.push((board.point(exactly(numbers, "x,y")?)?, side));
            }
            side = !side;
            Ok(())
        })?;
        let position = Position::with_stones(board.size(), self.rule_flags().rule, stones, side);
        position.map_err(|_| "has a point twice".into())
    }
}
