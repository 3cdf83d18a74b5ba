//! The study board: a tree of variations, with the engine and the database looking on.
//!
//! A [`Study`] opens files and passes each [`command`] to the [`state`] of the tree that is open.
//! That shows itself as a [`view`], which either front end can draw. The [`journal`] keeps unsaved
//! work.

pub(super) mod command;
mod draft;
mod editing;
mod journal;
mod marks;
mod opening;
pub(super) mod picker;
pub(super) mod plain;
mod saving;
mod starting;
mod state;
mod thinking;
pub(super) mod view;
mod walking;
mod worth;

pub(crate) use opening::Subject;

use self::command::Command;
use self::opening::Opened;
use self::picker::Picker;
use self::state::OpenTree;
use self::view::View;
use super::Home;
use crate::gomoku::nnue::Network;
use crate::notation::printable;
use crate::record::database::DatabaseFile;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

/// The database in the data folder.
const USUAL_DATABASE: &str = "positions.db";

/// A larger table would hold up the first answer, since fresh memory is slow to touch.
const USUAL_TABLE_BYTES: u64 = 64 << 20;

/// What stays the same when another tree is opened.
#[derive(Clone)]
pub(crate) struct Settings {
    home: Home,
    database: Option<Arc<DatabaseFile>>,
    pub(crate) network: Option<Network>,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) table_bytes: u64,
    /// How many moves the engine rates, if not as many as the game usually has.
    pub(crate) lines: Option<NonZeroUsize>,
    is_engine_on: bool,
    shows_numbers: bool,
    shows_threats: bool,
}

impl Settings {
    /// With no database.
    pub(crate) fn new(home: &Home) -> Self {
        Self {
            home: home.clone(),
            database: None,
            network: None,
            threads: None,
            table_bytes: USUAL_TABLE_BYTES,
            lines: None,
            is_engine_on: true,
            shows_numbers: false,
            shows_threats: false,
        }
    }

    /// Opens a database in place of the one that is open. With no path, that is the data folder's.
    pub(crate) fn open_database(&mut self, path: Option<&Path>) -> Result<(), String> {
        let path =
            path.map_or_else(|| self.home.file_in("", USUAL_DATABASE), |it| Ok(it.into()))?;
        // It may be the same file, whose changes must be there to be read.
        let _ = self.database.as_deref().map(DatabaseFile::save_changes);
        let file = DatabaseFile::open(&path).map_err(|error| error.to_string())?;
        let closed = self.close_database();
        self.database = Some(Arc::new(file));
        closed
    }

    fn close_database(&mut self) -> Result<(), String> {
        self.database.take().map_or(Ok(()), |file| file.close().map_err(|error| error.to_string()))
    }
}

pub(crate) struct Study {
    tree: Box<dyn OpenTree>,
    /// A list from which the user is choosing what to open.
    pub(super) picker: Option<Picker>,
    said: Vec<String>,
}

impl Study {
    /// With the data folder's database. If that cannot be opened, the study goes on without.
    pub(crate) fn with_usual_database(
        mut settings: Settings,
        subject: Subject,
    ) -> Result<Self, String> {
        let fault = settings.open_database(None).err();
        let mut study = Self::begin(&settings, subject)?;
        study.said.extend(fault.map(|fault| format!("No database is open: {fault}")));
        Ok(study)
    }

    pub(crate) fn begin(settings: &Settings, subject: Subject) -> Result<Self, String> {
        match subject.open(settings.clone())? {
            Opened::Tree(tree) => Ok(Self { tree, picker: None, said: Vec::new() }),
            Opened::List(picker) => {
                Ok(Self { picker: Some(picker), ..Self::begin(settings, Subject::empty())? })
            }
        }
    }

    pub(super) fn view(&self) -> View {
        self.tree.view()
    }

    /// Takes in what the engine and the prover have found.
    pub(super) fn tick(&mut self) {
        self.tree.tick();
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.tree.is_thinking()
    }

    pub(super) fn is_proving(&self) -> bool {
        self.tree.is_proving()
    }

    /// What the user has yet to be told, as sentences.
    pub(super) fn take_said(&mut self) -> Vec<String> {
        let said = std::mem::take(&mut self.said).into_iter().chain(self.tree.take_said());
        said.map(|text| sentence(&text)).collect()
    }

    /// `Show`, `Help`, `Menu` and `Quit` are the front end's.
    pub(super) fn obey(&mut self, command: Command) {
        let picker = self.picker.take();
        let done = match command {
            Command::Pick(index) => match picker.and_then(|picker| picker.take(index)) {
                Some(subject) => self.open(subject),
                None => Err("there is no such line in the list".into()),
            },
            Command::Open(words) => Subject::typed(words).and_then(|subject| self.open(subject)),
            Command::Paste(text) => self.open(Subject::Pasted(text, self.tree.assumptions())),
            Command::New(words) => {
                Subject::new_board(&words, self.tree.assumptions()).and_then(|it| self.open(it))
            }
            Command::Discard => self.discard(),
            command => self.tree.obey(command),
        };
        self.said.extend(done.err());
    }

    fn open(&mut self, subject: Subject) -> Result<(), String> {
        if subject.is_file_of(self.tree.origin()) && !self.tree.is_saved() {
            return Err("it is open, with unsaved work; discard goes back to the file".into());
        }
        match subject.open(self.tree.settings().clone())? {
            Opened::List(picker) => self.picker = Some(picker),
            Opened::Tree(tree) => {
                if std::mem::replace(&mut self.tree, tree).leave(true) {
                    self.said.push("The unsaved work that you left is kept: open lists it".into());
                }
            }
        }
        Ok(())
    }

    fn discard(&mut self) -> Result<(), String> {
        let subject = Subject::as_saved(self.tree.origin(), self.tree.assumptions());
        if let Opened::Tree(tree) = subject.open(self.tree.settings().clone())? {
            std::mem::replace(&mut self.tree, tree).leave(false);
            self.said.push("The unsaved work is discarded".into());
        }
        Ok(())
    }

    /// Ends the study, and returns what the user should know.
    pub(super) fn close(&mut self) -> Vec<String> {
        if self.tree.leave(true) {
            self.said.push("The unsaved work is kept: flagstone study goes on with it".into());
        }
        self.said.extend(self.tree.settings().clone().close_database().err());
        self.take_said()
    }
}

/// With a full stop, and a capital unless it begins with a move or a file's name.
fn sentence(text: &str) -> String {
    let mut text = printable(text).into_owned();
    let first_word = text.split(' ').next().unwrap_or_default();
    if first_word.chars().all(|c| c.is_ascii_lowercase()) {
        text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    }
    text + "."
}
