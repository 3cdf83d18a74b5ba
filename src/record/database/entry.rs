//! What is known of one position: an evaluation, a comment, and short texts on its empty points.

use crate::gomoku::{Point, win_chance};
use crate::search::Score;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// The value of a win with no ply to go.
const MATE: i16 = 30_000;
/// More plies than any board has points. A win this far away is one whose length is not known.
const UNKNOWN_PLIES: u32 = 500;
/// The value at which Rapfi shows odds of e to 1. Ours are stored on that scale, so that both
/// programs show the same chances.
const VALUE_PER_LOGIT: f64 = 200.0;
/// The depth that an exact value is worth, over one that is only a bound.
const EXACT_BONUS: i16 = 4;

/// A record's length is 16 bits, of which the evaluation takes five bytes.
const MAX_TEXT_BYTES: usize = u16::MAX as usize - 5;
const BOARD_TEXTS: &str = "@BTXT@";
const BEFORE_COMMENT: char = '\u{8}';
/// A board text's x and y are digits in this base.
const RADIX: u32 = 36;

/// The label is for the side that has just moved, but the value and the bound are for the side to
/// move. It displays as those numbers: label, value, depth and bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Evaluation {
    /// A character, or [`Self::NO_LABEL`]. With 0 the entry is a key and no more.
    pub(crate) label: i8,
    pub(crate) value: i16,
    pub(crate) depth: i16,
    /// From 0 to 3: none, upper, lower, exact.
    pub(crate) bound: u8,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self { label: Self::NO_LABEL, ..Self::NULL }
    }
}

impl Evaluation {
    pub(crate) const NO_LABEL: i8 = -1;
    pub(crate) const EXACT: u8 = 3;
    pub(crate) const NULL: Self = Self { label: 0, value: 0, depth: 0, bound: 0 };
    /// The depth shares 16 bits with the bound.
    pub(crate) const MAX_DEPTH: i16 = i16::MAX / 4;

    /// Of a position, from its score for the side to move.
    pub(crate) fn of(score: Score, depth: u32) -> Self {
        let mate = |plies: u32| MATE - plies.min(UNKNOWN_PLIES) as i16;
        let (label, value) = match score {
            Score::Win(plies) => (b'l' as i8, mate(plies)),
            Score::Loss(plies) => (b'w' as i8, -mate(plies)),
            Score::Draw => (b'd' as i8, 0),
            Score::Estimate(_) => {
                let odds = win_chance(score) / (1.0 - win_chance(score));
                (Self::NO_LABEL, (VALUE_PER_LOGIT * odds.ln()).round() as i16)
            }
        };
        Self { label, value, depth: depth.min(Self::MAX_DEPTH as u32) as i16, bound: Self::EXACT }
    }

    /// The reverse of `Display`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let [label, value, depth, bound] = *text.split(' ').collect::<Vec<_>>() else {
            return None;
        };
        let depth = depth.parse().ok().filter(|it: &i16| it.checked_mul(4).is_some())?;
        let bound = bound.parse().ok().filter(|&it| it <= Self::EXACT)?;
        Some(Self { label: label.parse().ok()?, value: value.parse().ok()?, depth, bound })
    }

    /// The label, if it is one that can be shown.
    pub(super) fn letter(self) -> Option<char> {
        u8::try_from(self.label).ok().filter(u8::is_ascii_graphic).map(char::from)
    }

    /// The result for the side to move, if the label says that it is decided.
    pub(crate) fn proven(self) -> Option<Score> {
        let plies = |value: i32| (i32::from(MATE) - value).clamp(0, UNKNOWN_PLIES as i32) as u32;
        match self.letter()?.to_ascii_lowercase() {
            'w' => Some(Score::Loss(plies(-i32::from(self.value)))),
            'l' => Some(Score::Win(plies(self.value.into()))),
            'd' => Some(Score::Draw),
            _ => None,
        }
    }

    /// The plies to the end of a win or a loss, counting the move that led here, if they are known.
    pub(crate) fn plies(self) -> Option<u32> {
        match self.proven()? {
            Score::Win(plies) | Score::Loss(plies) => (plies < UNKNOWN_PLIES).then_some(plies + 1),
            _ => None,
        }
    }

    /// The chance of the side that has just moved, if there is a result or an exact value.
    pub(crate) fn chance(self) -> Option<f64> {
        let estimate = 1.0 / (1.0 + (f64::from(self.value) / VALUE_PER_LOGIT).exp());
        let proven = self.proven().map(|score| 1.0 - win_chance(score));
        proven.or((self.bound == Self::EXACT).then_some(estimate))
    }

    /// What Yixin-Board shows on the move that leads here, such as `w5`, `l*` or `61%`.
    pub(crate) fn tag(self) -> Option<String> {
        let Some(letter) = self.letter() else {
            let chance = self.chance().filter(|_| self.label == Self::NO_LABEL)?;
            return Some(format!("{}%", ((100.0 * chance) as u8).min(99)));
        };
        Some(match (self.plies(), self.proven()) {
            (Some(plies), _) => format!("{letter}{plies}"),
            (None, Some(Score::Win(_) | Score::Loss(_))) => format!("{letter}*"),
            _ => letter.into(),
        })
    }

    /// This or `new`, whichever says more: a result over an estimate, then the shorter win or the
    /// deeper search. Of two results that disagree, the new one counts.
    pub(super) fn or_better(self, new: Self) -> Self {
        let worth = |it: Self| {
            let is_exact = it.bound == Self::EXACT;
            let depth = i32::from(it.depth + EXACT_BONUS * i16::from(is_exact));
            let is_decided = it.proven().is_some();
            (is_decided, if is_decided { i32::from(it.value).abs() } else { depth }, is_exact)
        };
        let kind = |it: Self| it.proven().map(|score| std::mem::discriminant(&score));
        let disagree = kind(self).zip(kind(new)).is_some_and(|(old, new)| old != new);
        let is_better = self.label == 0 || disagree || worth(new) > worth(self);
        let best = if is_better { new } else { self };
        // A person's own label, such as `!`, outlasts any estimate.
        let labelled = [best, self, new].into_iter().find(|it| it.letter().is_some());
        Self { label: labelled.unwrap_or(best).label, ..best }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {} {}", self.label, self.value, self.depth, self.bound)
    }
}

/// A text that an entry has no room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a position's comment and labels may have {MAX_TEXT_BYTES} bytes in all")]
pub(crate) struct TooLong;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) evaluation: Evaluation,
    /// The [`Notes`] as the file has them, so that those that are not edited are never altered.
    pub(super) text: Box<[u8]>,
}

/// An entry's text, taken apart.
#[derive(Debug, Default)]
pub(super) struct Notes {
    /// By their points in the key's image.
    pub(super) board_texts: BTreeMap<Point, String>,
    pub(super) comment: String,
}

/// A board text is one word.
fn word(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control(), "")
}

fn plain(comment: &str) -> String {
    comment.replace(|c: char| c.is_control() && !"\n\t".contains(c), "").trim().into()
}

impl Entry {
    pub(super) fn notes(&self) -> Notes {
        let text = String::from_utf8_lossy(&self.text);
        let (board_texts, comment) = match text.strip_prefix(BOARD_TEXTS) {
            Some(rest) => rest.split_once(BEFORE_COMMENT).unwrap_or((rest, "")),
            None => ("", &*text),
        };
        let board_text = |line: &str| {
            let mut letters = line.chars();
            let mut digit = || Some(letters.next()?.to_digit(RADIX)? as u8);
            let point = Point::new(digit()?, digit()?);
            Some((point, word(letters.as_str()))).filter(|(_, text)| !text.is_empty())
        };
        Notes {
            board_texts: board_texts.lines().filter_map(board_text).collect(),
            comment: plain(&comment.replace(BEFORE_COMMENT, "\n")),
        }
    }

    pub(super) fn edit_notes(&mut self, edit: impl FnOnce(&mut Notes)) -> Result<(), TooLong> {
        let mut notes = self.notes();
        edit(&mut notes);
        let digit = |at: u8| char::from_digit(at.into(), RADIX).unwrap_or('0').to_ascii_uppercase();
        let words = notes.board_texts.iter().map(|(at, text)| (at, word(text)));
        let words = words.filter(|(_, text)| !text.is_empty());
        let lines: Vec<_> =
            words.map(|(at, text)| format!("{}{}{text}", digit(at.x), digit(at.y))).collect();
        let (mut text, comment) = (String::new(), plain(&notes.comment));
        if !lines.is_empty() || comment.starts_with(BOARD_TEXTS) {
            text = format!("{BOARD_TEXTS}{}", lines.join("\n"));
            text.extend((!comment.is_empty()).then_some(BEFORE_COMMENT));
        }
        text += &comment;
        if text.len() > MAX_TEXT_BYTES {
            return Err(TooLong);
        }
        self.text = text.into_bytes().into();
        // Rapfi drops the text of an entry whose label is 0.
        self.evaluation = self.evaluation.or_better(Evaluation::default());
        Ok(())
    }

    pub(crate) fn comment(&self) -> String {
        self.notes().comment
    }

    pub(crate) fn set_comment(&mut self, comment: &str) -> Result<(), TooLong> {
        self.edit_notes(|notes| comment.clone_into(&mut notes.comment))
    }

    pub(super) fn add_comment(&mut self, comment: &str) -> Result<(), TooLong> {
        self.edit_notes(|notes| notes.comment = joined(&notes.comment, &plain(comment)))
    }

    /// Leaves the paragraphs that `comment` does not have.
    pub(crate) fn remove_comment(&mut self, comment: &str) -> Result<(), TooLong> {
        let (old, removed) = (self.comment(), plain(comment));
        let kept = old.split("\n\n").filter(|&ours| removed.split("\n\n").all(|it| it != ours));
        self.set_comment(&kept.collect::<Vec<_>>().join("\n\n"))
    }

    /// Replaces the text with the same in another encoding, if there is room.
    pub(super) fn recode(&mut self, text: String) {
        if text.len() <= MAX_TEXT_BYTES {
            self.text = text.into_bytes().into();
        }
    }

    /// Adds what `theirs` has changed since `base`, from which this entry has come too.
    pub(super) fn merge(&mut self, base: &Self, theirs: &Self) -> Result<(), TooLong> {
        let (ours, other) = (self.evaluation, theirs.evaluation);
        self.evaluation = three_way(&base.evaluation, &ours, &other, || ours.or_better(other));
        if theirs.text == self.text || theirs.text == base.text {
            return Ok(());
        } else if self.text == base.text {
            self.text.clone_from(&theirs.text);
            return Ok(());
        }
        let (base, theirs) = (base.notes(), theirs.notes());
        self.edit_notes(|ours| {
            let both = || joined(&ours.comment, &theirs.comment);
            ours.comment = three_way(&base.comment, &ours.comment, &theirs.comment, both);
            let all = [&base, &*ours, &theirs].map(|notes| &notes.board_texts);
            let points: BTreeSet<_> = all.iter().flat_map(|texts| texts.keys()).collect();
            let merged = points.into_iter().filter_map(|at| {
                let [base, ours, theirs] = all.map(|texts| texts.get(at));
                Some((*at, three_way(&base, &ours, &theirs, || ours.or(theirs))?.clone()))
            });
            ours.board_texts = merged.collect();
        })
    }

    /// The same for entries that may be missing. An edit outweighs a deletion.
    pub(super) fn three_way(
        base: Option<&Self>,
        ours: Option<&Self>,
        theirs: Option<&Self>,
    ) -> Option<Self> {
        three_way(&base.cloned(), &ours.cloned(), &theirs.cloned(), || {
            let mut merged = ours.or(theirs)?.clone();
            if let Some(theirs) = theirs {
                // Where the two comments cannot both be held, ours stays.
                let _ = merged.merge(base.unwrap_or(&Self::default()), theirs);
            }
            Some(merged)
        })
    }
}

/// The side that has changed, or if both have, the `conflict`'s solution.
fn three_way<T: PartialEq + Clone>(
    base: &T,
    ours: &T,
    theirs: &T,
    conflict: impl FnOnce() -> T,
) -> T {
    if ours == base {
        theirs.clone()
    } else if theirs == base || theirs == ours {
        ours.clone()
    } else {
        conflict()
    }
}

/// Both comments, unless one has all the paragraphs of the other.
fn joined(first: &str, second: &str) -> String {
    let mut paragraphs: Vec<_> = first.split("\n\n").collect();
    let known = paragraphs.clone();
    paragraphs.extend(second.split("\n\n").filter(|it| !known.contains(it)));
    paragraphs.join("\n\n")
}
