//! What can be opened on the study board, and how.

use super::Settings;
use super::journal::{self, Origin};
use super::picker::Picker;
use super::starting::{resume, start, start_game};
use super::state::OpenTree;
use crate::game::GameKind;
use crate::gomoku::Position;
use crate::notation;
use crate::record::formats::{self, Source, overruled};
use crate::record::tree::{Board, with_tree};
use crate::record::{AnyTree, Assumptions};
use crate::storage::FileError;
use crate::storage::text::encoding_named;
use crate::text::Request;
use crate::text::command::file_named;
use clap::ValueEnum;
use std::num::NonZeroUsize;
use std::path::PathBuf;

pub(crate) enum Subject {
    /// The unsaved work that was left last, or else an empty board.
    Latest,
    Empty(GameKind, Assumptions),
    /// A game of a file or of typed text, by its number. With none, a file of several is listed.
    Games(Source, Option<NonZeroUsize>, Assumptions),
    /// The same, as it was saved: unsaved work on it is not looked for.
    Saved(Source, usize, Assumptions),
    /// Text that may be a game or the name of a file, and the board that it was pasted onto.
    Pasted(String, Assumptions),
    /// A game that was played or reviewed, and how many of its moves to show.
    Tree {
        tree: Box<AnyTree>,
        name: String,
        moves: usize,
    },
    /// A journal.
    Unsaved(PathBuf),
}

pub(super) enum Opened {
    Tree(Box<dyn OpenTree>),
    List(Picker),
}

impl From<Request> for Subject {
    fn from(request: Request) -> Self {
        Self::Games(request.source, request.game, request.assumptions)
    }
}

fn kind_of(board: Assumptions) -> GameKind {
    if board.rule.is_some() { GameKind::Gomoku } else { GameKind::Connect4 }
}

impl Subject {
    pub(super) fn empty() -> Self {
        Self::Empty(GameKind::Gomoku, Assumptions::default())
    }

    pub(crate) fn file(path: PathBuf) -> Self {
        Self::Games(Source::File(path), None, Assumptions::default())
    }

    /// What follows `open`.
    pub(super) fn typed(words: Option<PathBuf>) -> Result<Self, String> {
        match words.unwrap_or(".".into()) {
            folder if folder.is_dir() => Ok(Self::file(folder)),
            words => Request::typed(words).map(Self::from),
        }
    }

    /// What follows `new`. What it does not say stays as it is on the `old` board.
    pub(super) fn new_board(words: &str, old: Assumptions) -> Result<Self, String> {
        let (mut kind, mut board) = (kind_of(old), Assumptions::default());
        for word in words.split_whitespace() {
            if let Ok(named) = GameKind::from_str(word, true) {
                kind = named;
            } else if word.starts_with(|c: char| c.is_ascii_digit()) {
                board.size = Some(notation::size(word)?);
            } else {
                let rule = word
                    .parse()
                    .map_err(|cause| format!("{word} is no game, size or rule: {cause}"))?;
                (kind, board.rule) = (GameKind::Gomoku, Some(rule));
            }
        }
        if kind == kind_of(old) {
            (board.rule, board.size) = (board.rule.or(old.rule), board.size.or(old.size));
        }
        Ok(Self::Empty(kind, board))
    }

    /// The file of a tree on this board, or if it has none, the board.
    pub(super) fn as_saved(origin: &Origin, board: Assumptions) -> Self {
        let encoding = encoding_named(&origin.encoding).ok().filter(|&it| it != encoding_rs::UTF_8);
        match origin.file.clone().filter(|file| file.exists()) {
            Some(file) => Self::Saved(
                Source::File(file),
                origin.game.unwrap_or(1),
                Assumptions { encoding, ..board },
            ),
            None => Self::Empty(kind_of(board), board),
        }
    }

    pub(super) fn is_file_of(&self, origin: &Origin) -> bool {
        let Self::Games(source, game, _) = self else { return false };
        // A file of several games is listed first, and only then is one of them named.
        let is_same_game =
            game.map_or(origin.game.is_none(), |it| it.get() == origin.game.unwrap_or(1));
        origin.file.as_ref().is_some_and(|file| source.file().is(file)) && is_same_game
    }

    pub(super) fn open(self, settings: Settings) -> Result<Opened, String> {
        let unsaved = matches!(self, Self::Latest | Self::Games(..))
            .then(|| journal::unsaved(&settings.home));
        let is_meant =
            |it: &journal::Unsaved| matches!(self, Self::Latest) || self.is_file_of(&it.origin);
        if let Some(study) = unsaved.into_iter().flatten().find(is_meant) {
            // Work that cannot be read stays where it is, and must not keep the user from the board.
            let mut resumed = resume(&study.path, settings.clone());
            if let (Self::Games(.., asked), Ok(Opened::Tree(tree))) = (&self, &mut resumed) {
                let Assumptions { rule, size, .. } = tree.assumptions();
                if (asked.rule.or(rule), asked.size.or(size)) != (rule, size) {
                    tree.tell("it keeps the rule and the size that it had".into());
                }
            }
            return resumed.or_else(|fault| {
                let mut opened = self.open_as_saved(settings)?;
                if let Opened::Tree(tree) = &mut opened {
                    tree.tell(format!(
                        "Unsaved work cannot be read, and is left as it is: {fault}"
                    ));
                }
                Ok(opened)
            });
        }
        self.open_as_saved(settings)
    }

    fn open_as_saved(self, mut settings: Settings) -> Result<Opened, String> {
        let named = |name: &str| Origin { name: name.into(), ..Origin::default() };
        let in_words = |error: FileError| error.to_string();
        Ok(Opened::Tree(match self {
            Self::Latest => return Self::empty().open_as_saved(settings),
            Self::Empty(kind, board) => {
                let record = board.new_game(kind).map_err(|cause| cause.to_string())?;
                start((&record).into(), named("new study"), settings, None)
            }
            Self::Tree { tree, name, moves } => start(*tree, named(&name), settings, Some(moves)),
            Self::Unsaved(path) => return resume(&path, settings),
            Self::Pasted(text, board) => {
                let source = Request::new(&[file_named(&text).unwrap_or_default()])?.source;
                // Bare moves are taken to be of the board that they are pasted onto, if they fit it.
                let is_like_board = |(game, _): (formats::Entry, bool)| {
                    with_tree!(&game.tree, |it| overruled(it.board(), board).is_none())
                };
                let fits = matches!(source, Source::Typed(_))
                    && source.open(board).and_then(|games| games.only(1)).is_ok_and(is_like_board);
                return Self::Games(
                    source,
                    None,
                    if fits { board } else { Assumptions::default() },
                )
                .open(settings);
            }
            Self::Games(Source::File(folder), ..) if folder.is_dir() => {
                return Picker::of_folder(&folder, &settings.home).map(Opened::List);
            }
            // A database is too large a thing to edit as a tree, and is looked into instead.
            Self::Games(source, _, asked) if source.is_database() => {
                settings.open_database(Some(source.name()))?;
                let usual =
                    settings.database.as_ref().and_then(|file| file.database().usual_board());
                let rule = asked.rule.or(usual.as_ref().map(Position::rule));
                let size = asked.size.or(usual.map(|board| board.sides()));
                let mut opened = Self::Empty(GameKind::Gomoku, Assumptions { rule, size, ..asked })
                    .open(settings)?;
                if let Opened::Tree(tree) = &mut opened {
                    tree.obey(super::Command::Database(String::new()))?;
                }
                return Ok(opened);
            }
            Self::Games(source, Some(number), assumptions) => {
                return Self::Saved(source, number.get(), assumptions).open_as_saved(settings);
            }
            Self::Games(source, None, assumptions) => {
                let mut games = source.open(assumptions).map_err(in_words)?.peekable();
                let first = games.next().expect("a source gives at least an error");
                if games.peek().is_some() {
                    let all = std::iter::once(first).chain(games);
                    return Ok(Opened::List(Picker::of_games(&source, all, assumptions)));
                }
                start_game(first.map_err(in_words)?, &source, None, assumptions, settings)
            }
            Self::Saved(source, number, assumptions) => {
                let found = source.open(assumptions).and_then(|games| games.only(number));
                let (game, has_others) = found.map_err(in_words)?;
                start_game(game, &source, has_others.then_some(number), assumptions, settings)
            }
        }))
    }
}
