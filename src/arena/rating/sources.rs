//! Gathers the games to rate from the folders of matches, from game files, and from folders of those.

use super::pool::{Pool, PoolBuilder};
use crate::notation::moves::strings;
use crate::player::Playable;
use crate::record::{self, Assumptions, Record, with_record};
use crate::run::Fingerprints;
use crate::run::journal::{self, Kind};
use crate::storage::FileError;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

/// The files in a folder that are read. The other formats hold no players or no results.
const EXTENSIONS: [&str; 5] = ["jsonl", "psq", "rec", "rif", "sgf"];

/// The games of the sources so far.
#[derive(Default)]
pub(crate) struct Sources {
    pool: PoolBuilder,
    games: usize,
    /// Each game as its hash and as which copy of that it is in its own source. So a game that two
    /// sources hold, as a shard and the merged folder do, counts once, and a true repeat counts again.
    seen: HashSet<(u64, u32)>,
    copies_in_source: HashMap<u64, u32>,
    repeated: usize,
    unusable: usize,
    boards: BTreeSet<String>,
    fingerprints: Fingerprints,
    warnings: Vec<String>,
}

impl Sources {
    pub(crate) fn read(&mut self, path: &Path, assumptions: Assumptions) -> Result<(), FileError> {
        self.copies_in_source.clear();
        if path.join(Kind::Match.settings_file()).exists() {
            return self.read_match(path);
        } else if path.is_dir() {
            return self.read_folder(path, assumptions);
        }
        for loaded in record::load(path, assumptions)? {
            with_record!(&loaded.record, |record| self.add(record));
        }
        Ok(())
    }

    fn read_match(&mut self, folder: &Path) -> Result<(), FileError> {
        let fingerprints = Fingerprints::in_settings(&journal::read_settings(folder)?.1);
        if let Err(cause) = self.fingerprints.join(fingerprints, false) {
            let cause = format!("{cause}, and both are rated as one player");
            self.warnings.push(FileError::new(folder, cause).to_string());
        }
        let add = |entry: journal::Entry| {
            with_record!(&entry.game.record()?, |record| self.add(record));
            Ok(())
        };
        journal::read_games(folder, add).map(drop)
    }

    fn read_folder(&mut self, folder: &Path, assumptions: Assumptions) -> Result<(), FileError> {
        let failure = |cause| FileError::new(folder, cause);
        let mut paths = Vec::new();
        for entry in folder.read_dir().map_err(failure)? {
            let entry = entry.map_err(failure)?;
            let (path, kind) = (entry.path(), entry.file_type().map_err(failure)?);
            let extension = path.extension().unwrap_or_default();
            let is_game_file = EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // A link to a folder is not followed, since it may lead back here.
            paths.extend(((kind.is_dir() || is_game_file) && !is_hidden).then_some(path));
        }
        paths.sort();
        paths.iter().try_for_each(|path| self.read(path, assumptions))
    }

    fn add<G: Playable>(&mut self, record: &Record<G>) {
        let [first, second] = &record.players;
        let has_two_players = !first.is_empty() && !second.is_empty() && first != second;
        let Some(ending) = record.ending().filter(|_| has_two_players) else {
            self.unusable += 1;
            return;
        };
        let (size, rule) = record.position().size_and_rule();
        let (board, moves) =
            (format!("{} {size} {rule}", G::KIND), strings(record.position().moves()));
        let mut hasher = DefaultHasher::new();
        (&board, &record.players, &moves, ending.outcome.word()).hash(&mut hasher);
        record.moves().for_each(|(.., note)| note.time.unwrap_or_default().hash(&mut hasher));
        let copy = self.copies_in_source.entry(hasher.finish()).or_default();
        *copy += 1;
        if self.seen.insert((hasher.finish(), *copy)) {
            let opening = moves[..record.opening_length()].join(" ");
            self.pool.add(&record.players, &opening, ending.outcome);
            self.boards.insert(board);
            self.games += 1;
        } else {
            self.repeated += 1;
        }
    }

    /// The pool, how many games it has, and what its reader should know.
    pub(crate) fn finish(mut self) -> (Pool, usize, Vec<String>) {
        for (count, cause) in [
            (self.unusable, "for lack of a result or of two different names"),
            (self.repeated, "as copies of games in an earlier file or folder"),
        ] {
            self.warnings.extend((count > 0).then(|| format!("games left out {cause}: {count}")));
        }
        if self.boards.len() > 1 {
            let boards = Vec::from_iter(self.boards).join(", ");
            self.warnings.push(format!("these are rated together: {boards:.300}"));
        }
        (self.pool.finish(), self.games, self.warnings)
    }
}
