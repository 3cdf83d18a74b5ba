//! Lists to choose from: the files of a folder, or the games of a file.

use super::{Subject, journal};
use crate::game::Game;
use crate::notation::moves::strings;
use crate::notation::printable;
use crate::record::formats::{Entry, Format, Source};
use crate::record::{Assumptions, FileError, Record, with_record};
use crate::text::Home;
use crate::text::view::counted;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

/// Listing all of a large collection would take many seconds.
const MOST_GAMES: usize = 5000;
/// Older unsaved work shows once the newer is saved or discarded.
const MOST_UNSAVED: usize = 9;
const MOVES_SHOWN: usize = 6;
/// The files that are read, but not written.
const OTHER_EXTENSIONS: [&str; 4] = ["db", "rec", "rif", "xml"];

pub(in crate::text) struct Picker {
    pub(in crate::text) title: String,
    items: Vec<(String, Subject)>,
}

impl Picker {
    /// Unsaved work, then folders, then files of games.
    pub(super) fn of_folder(folder: &Path, home: &Home) -> Result<Self, String> {
        let listed = folder.canonicalize().and_then(|folder| Ok((folder.read_dir()?, folder)));
        let (listed, folder) = listed.map_err(|cause| FileError::new(folder, cause).to_string())?;
        let unsaved = journal::unsaved(home).into_iter().take(MOST_UNSAVED).map(|study| {
            let minutes = study.modified.elapsed().unwrap_or_default().as_secs() / 60;
            let age = humantime::format_duration(Duration::from_secs(60 * minutes));
            (format!("Unsaved: {}, {age} ago", study.origin.name), Subject::Unsaved(study.path))
        });
        let is_of_games = |path: &Path| {
            let is_other = |it: &std::ffi::OsStr| {
                OTHER_EXTENSIONS.iter().any(|name| it.eq_ignore_ascii_case(name))
            };
            Format::of_extension(path).is_some() || path.extension().is_some_and(is_other)
        };
        let named = listed
            .flatten()
            .map(|file| (file.file_name().to_string_lossy().into_owned(), file.path()));
        let mut files: Vec<_> = named
            .filter(|(name, path)| !name.starts_with('.') && (path.is_dir() || is_of_games(path)))
            .collect();
        files.sort_by_cached_key(|(name, path)| (!path.is_dir(), name.to_lowercase()));
        let above = folder.parent().map(|parent| ("..".to_owned(), parent.to_owned()));
        let files = above.into_iter().chain(files).map(|(name, path)| {
            (if path.is_dir() { name + "/" } else { name }, Subject::file(path))
        });
        Ok(Self {
            title: printable(&folder.to_string_lossy()).into(),
            items: unsaved.chain(files).collect(),
        })
    }

    pub(super) fn of_games(
        source: &Source,
        games: impl Iterator<Item = Result<Entry, FileError>>,
        assumptions: Assumptions,
    ) -> Self {
        let item = |(number, game): (usize, Result<Entry, FileError>)| {
            let words = game.map_or_else(
                |error| error.cause().into(),
                |it| with_record!(&it.record, |it| described(it)),
            );
            (
                format!("Game {number}: {words}"),
                Subject::Games(source.clone(), NonZeroUsize::new(number), assumptions),
            )
        };
        let items: Vec<_> = (1..=MOST_GAMES).zip(games).map(item).collect();
        let title = match items.len() {
            MOST_GAMES => format!("The first {MOST_GAMES} games; open FILE --game N opens any"),
            count => counted(count, "game"),
        };
        Self { title, items }
    }

    pub(in crate::text) fn lines(&self) -> impl Iterator<Item = String> {
        self.items.iter().map(|(line, _)| printable(line).into())
    }

    pub(super) fn take(self, index: usize) -> Option<Subject> {
        self.items.into_iter().nth(index).map(|(_, subject)| subject)
    }
}

/// Such as "Ann - Bob, 1-0, 23 moves: h8 i9 j8".
fn described<G: Game>(record: &Record<G>) -> String {
    let (moves, has_names) =
        (record.position().moves(), record.players.iter().any(|it| !it.is_empty()));
    let facts = [
        has_names.then(|| record.players.join(" - ")),
        record.ending().map(|ending| ending.outcome.word().into()),
        Some(counted(moves.len(), "move")),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    format!("{}: {}", facts.join(", "), strings(&moves[..moves.len().min(MOVES_SHOWN)]).join(" "))
}
