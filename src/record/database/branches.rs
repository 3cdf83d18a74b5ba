//! The moves that a database knows in a position, and the branches that they begin.

use super::entry::TooLong;
use super::key::Key;
use super::{Database, Evaluation, Stones};
use crate::gomoku::Point;
use crate::search::Score;
use std::collections::{HashMap, HashSet};

/// A free point that leads to an entry, or has a board text.
#[derive(Clone, Debug)]
pub(crate) struct KnownMove {
    pub(crate) at: Point,
    /// Of the position after the move.
    pub(crate) evaluation: Evaluation,
    pub(crate) has_comment: bool,
    pub(crate) board_text: Option<String>,
}

/// Which moves a deletion is for, by their result for the side that plays them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Filter {
    #[strum(serialize = "")]
    All,
    #[strum(serialize = "w")]
    Won,
    #[strum(serialize = "l")]
    Lost,
    #[strum(serialize = "wl")]
    WonOrLost,
    #[strum(serialize = "nonwl")]
    NotWonOrLost,
    #[strum(serialize = "wld")]
    Decided,
    #[strum(serialize = "nonwld")]
    Undecided,
    #[strum(serialize = "wlnostep")]
    OfUnknownLength,
    /// Won or lost within so many plies.
    #[strum(serialize = "wlinstep")]
    Within(u32),
}

impl Filter {
    fn matches(self, after: Evaluation) -> bool {
        let result = after.proven();
        let is_won_or_lost = matches!(result, Some(Score::Win(_) | Score::Loss(_)));
        match self {
            Self::All => true,
            Self::Won => matches!(result, Some(Score::Loss(_))),
            Self::Lost => matches!(result, Some(Score::Win(_))),
            Self::WonOrLost => is_won_or_lost,
            Self::NotWonOrLost => !is_won_or_lost,
            Self::Decided => result.is_some(),
            Self::Undecided => result.is_none(),
            Self::OfUnknownLength => is_won_or_lost && after.plies().is_none(),
            Self::Within(most) => after.plies().is_some_and(|plies| plies <= most),
        }
    }
}

impl Database {
    /// Row by row, with every symmetric copy of a move.
    pub(crate) fn known_moves(&self, stones: &Stones) -> Vec<KnownMove> {
        let (reduced, mut board_texts) = (stones.reduced(), HashMap::new());
        for (stored, text) in
            self.get(&reduced.key).into_iter().flat_map(|it| it.notes().board_texts)
        {
            board_texts.extend(reduced.shown(stored).map(|at| (at, text.clone())));
        }
        let known = |(at, child): (Point, Stones)| {
            let (entry, board_text) = (self.entry(&child), board_texts.remove(&at));
            (entry.is_some() || board_text.is_some()).then(|| KnownMove {
                at,
                evaluation: entry.map(|entry| entry.evaluation).unwrap_or_default(),
                has_comment: entry.is_some_and(|entry| !entry.comment().is_empty()),
                board_text,
            })
        };
        stones.children().filter_map(known).collect()
    }

    /// Puts a text on a free point and its symmetric copies. An empty one takes the old one away.
    pub(crate) fn set_board_text(
        &mut self,
        stones: &Stones,
        at: Point,
        text: &str,
    ) -> Result<(), TooLong> {
        let reduced = stones.reduced();
        self.update(reduced.key.clone(), |entry| {
            entry.edit_notes(|notes| {
                notes.board_texts.retain(|&stored, _| reduced.shown(stored).all(|it| it != at));
                notes.board_texts.insert(reduced.stored(at), text.into());
            })
        })?;
        if !text.trim().is_empty() {
            self.visit(&stones.after(at));
        }
        Ok(())
    }

    /// Removes a position, and the board texts on the moves that lead to it.
    pub(crate) fn delete(&mut self, stones: &Stones) {
        self.set(stones.key(), None);
        for (at, parent) in stones.parents() {
            if self.entry(&parent).is_some_and(|entry| !entry.text.is_empty()) {
                self.set_board_text(&parent, at, "").expect("the text only gets shorter");
            }
        }
    }

    /// Removes the moves that match, with all that can be reached only through them, and returns how
    /// many positions that was. If `is_recursive`, it also looks below the moves that stay.
    pub(crate) fn delete_below(
        &mut self,
        stones: &Stones,
        filter: Filter,
        is_recursive: bool,
    ) -> usize {
        let (mut pending, mut seen, mut count) =
            (vec![(stones.clone(), filter)], HashSet::new(), 0);
        while let Some((parent, filter)) = pending.pop() {
            let own_key = parent.key();
            for (_, child) in parent.children() {
                let key = child.key();
                let Some(entry) = self.get(&key) else { continue };
                let is_another = |key: Key| key != own_key && self.get(&key).is_some();
                if !filter.matches(entry.evaluation) {
                    pending.extend((is_recursive && seen.insert(key)).then_some((child, filter)));
                } else if !child.parents().any(|(_, other)| is_another(other.key())) {
                    self.delete(&child);
                    pending.push((child, Filter::All));
                    count += 1;
                }
            }
        }
        count
    }

    /// A position, all that lies below it, and the ways to it.
    pub(crate) fn branch(&self, stones: &Stones) -> Self {
        let mut branch = Self::default();
        branch.set(stones.key(), self.entry(stones).cloned());
        for goes_down in [true, false] {
            let mut pending = vec![stones.clone()];
            while let Some(here) = pending.pop() {
                let next: Vec<_> =
                    if goes_down { here.children().collect() } else { here.parents().collect() };
                for (_, next) in next {
                    let is_new = branch.set(next.key(), self.entry(&next).cloned());
                    pending.extend(is_new.then_some(next));
                }
            }
        }
        branch
    }
}
