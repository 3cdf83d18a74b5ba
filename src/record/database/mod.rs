//! The position database of Yixin and Rapfi. `docs/database.md` is the manual.
//!
//! It maps a [`key`], which is a position's stones under symmetry, to an [`entry`]. There are no
//! links: [`branches`] finds a position's children by trying each empty point, and its parents by
//! lifting a stone. [`results`] stores what a search has found, [`codec`] is the `.db` format,
//! [`file`] shares one with other programs, and [`trees`] and [`csv`] convert it.

mod branches;
pub(crate) mod codec;
mod csv;
mod entry;
mod file;
mod key;
mod results;
#[cfg(test)]
mod tests;
mod trees;

pub(crate) use branches::{Filter, KnownMove};
pub(crate) use entry::{Entry, Evaluation};
pub(crate) use file::DatabaseFile;
pub(crate) use key::{Stones, Unfit};
pub(crate) use trees::EVALUATION_PROPERTY;

use self::key::Key;
use crate::gomoku::Position;
use std::collections::BTreeMap;
use std::sync::Arc;

type Entries = BTreeMap<Key, Entry>;

/// What this program has done to one position. `None` stands for no entry.
#[derive(Clone, Debug)]
struct Change {
    /// What was there before the first edit.
    original: Option<Entry>,
    now: Option<Entry>,
}

/// The entries as a file had them, and apart from those the changes. So a copy for saving is cheap,
/// and the changes can be made again to a file that another program has written meanwhile.
#[derive(Clone, Debug, Default)]
pub(crate) struct Database {
    saved: Arc<Entries>,
    changes: BTreeMap<Key, Change>,
    /// How many edits there have been, which tells whether there is anything to save.
    edits: u64,
}

impl From<Entries> for Database {
    fn from(entries: Entries) -> Self {
        Self { saved: Arc::new(entries), ..Self::default() }
    }
}

impl Database {
    pub(crate) fn entry(&self, stones: &Stones) -> Option<&Entry> {
        self.get(&stones.key())
    }

    fn get(&self, key: &Key) -> Option<&Entry> {
        self.changes.get(key).map_or_else(|| self.saved.get(key), |change| change.now.as_ref())
    }

    /// Replaces or removes an entry, and returns whether that changed anything.
    fn set(&mut self, key: Key, now: Option<Entry>) -> bool {
        let old = self.get(&key);
        if old == now.as_ref() {
            return false;
        }
        let original = old.cloned();
        self.changes.entry(key).or_insert(Change { original, now: None }).now = now;
        self.edits += 1;
        true
    }

    /// Edits an entry, which is made first if there is none.
    fn update<T>(&mut self, key: Key, edit: impl FnOnce(&mut Entry) -> T) -> T {
        let mut entry = self.get(&key).cloned().unwrap_or_default();
        let result = edit(&mut entry);
        self.set(key, Some(entry));
        result
    }

    pub(crate) fn edit<T>(&mut self, stones: &Stones, edit: impl FnOnce(&mut Entry) -> T) -> T {
        self.update(stones.key(), edit)
    }

    /// Gives a position an entry, so that the move to it shows. No move leads to the empty board.
    pub(crate) fn visit(&mut self, stones: &Stones) {
        if !stones.is_empty() {
            self.edit(stones, |_| {});
        }
    }

    /// Every entry, in the order of a file: by board, and then by the number of stones.
    fn entries(&self) -> Vec<(&Key, &Entry)> {
        let unchanged = self.saved.iter().filter(|(key, _)| !self.changes.contains_key(key));
        let changed = self.changes.iter().filter_map(|(key, it)| Some((key, it.now.as_ref()?)));
        let mut entries: Vec<_> = unchanged.chain(changed).collect();
        entries.sort_by_key(|&(key, _)| key);
        entries
    }

    pub(crate) fn len(&self) -> usize {
        let count = |(key, change): (&Key, &Change)| {
            isize::from(change.now.is_some()) - isize::from(self.saved.contains_key(key))
        };
        self.saved.len().saturating_add_signed(self.changes.iter().map(count).sum())
    }

    /// The empty board that the most entries are of.
    pub(crate) fn usual_board(&self) -> Option<Position> {
        let entries = self.entries();
        let most = entries.chunk_by(|a, b| a.0.board() == b.0.board()).max_by_key(|it| it.len())?;
        Some(Key(most[0].0.board().into()).stones()?.position())
    }

    /// Adds another database. Of two evaluations the better stays, and of two comments both.
    /// It returns how many of the other's texts were too long to be joined to these.
    pub(crate) fn merge(&mut self, other: &Self) -> usize {
        let mut too_long = 0;
        for (key, theirs) in other.entries() {
            let mut entry = self.get(key).unwrap_or(theirs).clone();
            too_long += usize::from(entry.merge(&Entry::default(), theirs).is_err());
            self.set(key.clone(), Some(entry));
        }
        too_long
    }

    /// Makes the changes to `theirs`, the entries that the file has by now.
    fn apply_to(&self, theirs: &mut Entries) {
        for (key, Change { original, now }) in &self.changes {
            let found = theirs.remove(key);
            // A program that never reads the file again writes back what it had at the start. That
            // is no edit of its own, and must not undo ours.
            let merged = if found == *original {
                now.clone()
            } else {
                Entry::three_way(self.saved.get(key), now.as_ref(), found.as_ref())
            };
            theirs.extend(merged.map(|entry| (key.clone(), entry)));
        }
    }

    /// Takes what was `written` for the file's entries. It was made from `copy`, an earlier state
    /// of this database, and the edits since then are kept.
    fn rebase(&mut self, copy: &Self, written: Entries) {
        for (key, Change { now, .. }) in &mut self.changes {
            *now = Entry::three_way(copy.get(key), now.as_ref(), written.get(key));
        }
        self.saved = Arc::new(written);
    }
}
