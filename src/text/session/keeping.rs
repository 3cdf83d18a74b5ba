//! Writes a game to the scores, to the unfinished games, and to a file of the person's choice.

use super::Session;
use super::loading::Library;
use super::state::State;
use crate::game::{Outcome, Side};
use crate::record::formats::{Format, StoredGame, write};
use crate::record::tree::TooLarge;
use crate::record::{Ending, Reason, Record, Tree};
use crate::text::games::BoardGame;
use crate::text::home::{Kept, Unfinished};
use crate::text::puzzles::remember_game;
use crate::text::scores::{Finished, Results, Winner};
use std::path::PathBuf;

/// How many unfinished games are kept. The one played longest ago gives way.
const MOST_KEPT: usize = 20;

impl<G: BoardGame> State<G> {
    /// Tells of a storage fault, once, and returns whether there was none. Play goes on regardless.
    fn note_storage(&mut self, stored: Result<(), String>, loss: &str) -> bool {
        let Err(fault) = stored else { return true };
        if !self.faults.contains(&fault) {
            self.say(format!("{fault}. {loss}"));
            self.faults.push(fault);
        }
        false
    }

    /// Brings the unfinished games up to date with this one, and returns whether it is among them.
    pub(super) fn keep(&mut self) -> bool {
        if !self.has_person() {
            return false;
        }
        let context = &self.context;
        let kept = (!self.is_over()).then(|| Kept {
            id: context.id,
            setup: context.setup.clone(),
            seed: context.seed,
            helped: context.helped,
            scored: context.scored,
            record: StoredGame::of(&G::into_any(self.record_to_save())),
            part_of: self.record.part_of.0.as_ref().map(|path| path.to_string_lossy().into()),
        });
        let (is_begun, mut is_kept) = (self.record.moves().len() > 0, false);
        let stored = context.home.update(|Unfinished { games }| {
            // A game that has no move yet must not hide one that has.
            games.retain(|game| {
                game.id != context.id && game.record.moves.len() + game.record.opening.len() > 0
            });
            if let Some(kept) = kept.filter(|_| is_begun || games.is_empty()) {
                games.insert(0, kept);
                is_kept = true;
            }
            games.truncate(MOST_KEPT);
        });
        self.note_storage(stored, "This game is not kept for later: use save FILE.") && is_kept
    }

    /// Scores a game's first ending only, so that undoing a loss does not add a win.
    pub(super) fn add_to_scores(&mut self, ending: &Ending) {
        if std::mem::replace(&mut self.context.scored, true) {
            return;
        }
        let finished = Finished {
            game: G::KIND,
            players: Side::BOTH
                .map(|side| self.context.setup.seats[self.record.seat_of(side)].clone()),
            winner: if let Outcome::Win(side) = ending.outcome {
                Winner::of(side)
            } else {
                Winner::Nobody
            },
            moves: self.record.moves().len(),
            by_line: ending.reason == Reason::Line,
            helped: self.context.helped,
        };
        let stored = self.context.home.update(|Results { results }| results.push(finished));
        self.note_storage(stored, "This result is not in the scores.");
        if self.has_person() {
            let people = Side::BOTH.map(|side| self.is_person(side));
            let game = G::into_any(self.record.before_any_pass());
            let stored = remember_game(&self.context.home, &game, people);
            self.note_storage(stored, "This game gives no puzzles.");
        }
    }

    fn record_to_save(&self) -> Record<G> {
        let mut record = self.record.clone();
        record.players = Side::BOTH.map(|side| self.names[record.seat_of(side)].clone());
        record
    }

    /// The game, with all that its file had besides.
    pub(super) fn whole_tree(&self) -> Result<Tree<G>, TooLarge> {
        let record = self.record_to_save();
        self.library.as_ref().map_or_else(|| Ok(Tree::of(&record)), |it| it.with(&record))
    }

    pub(super) fn save(&mut self, path: Option<PathBuf>, replace: bool) -> Result<(), String> {
        let known = || self.saved_to.clone().or_else(|| self.library.as_ref()?.path.clone());
        let path = path.or_else(known).ok_or("Name a file: save FILE")?;
        let name = path.display();
        let format = match (Format::of_extension(&path), path.extension()) {
            (Some(format), _) => format,
            (None, None) if self.library.as_ref().is_some_and(Library::is_more_than_a_record) => {
                Format::Json
            }
            (None, None) => Format::Jsonl,
            (None, Some(_)) => {
                return Err(format!(
                    "Not saved: the name must end in one of {}",
                    Format::extensions()
                ));
            }
        };
        if path.exists() && !replace && self.saved_to.as_ref() != Some(&path) {
            return Err(format!("{name} exists. To replace it, type: save! {name}"));
        }
        let tree = self.whole_tree().map_err(|cause| format!("Not saved: {cause}"))?.into_any();
        let left_out =
            write(&path, &tree, format).map_err(|error| format!("Not saved: {error}"))?;
        self.say(format!("Saved to {name}."));
        if !left_out.is_empty() {
            self.say(format!("Left out: {left_out}."));
        }
        self.saved_to = Some(path);
        Ok(())
    }
}
