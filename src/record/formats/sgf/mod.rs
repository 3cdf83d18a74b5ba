//! Gomoku trees in SGF.

mod read;
mod syntax;
mod write;

pub(super) use read::read;
pub(super) use syntax::declared_encoding;
pub(super) use write::write;

use crate::game::Outcome;
use crate::record::{Detail, Ending, Mark, Property, Reason};
use crate::search::Score;

const COLOURS: [&str; 2] = ["B", "W"];
/// The comment on a move of the opening, as c-gomoku-cli has it.
const OPENING_COMMENT: &str = "opening move";
/// SGF has no property for the position to show first, so this one is our own.
const START: &str = "START";
/// These tell how to read the file, so a writer gives its own.
const OF_THE_FILE: [&str; 5] = ["FF", "GM", "CA", "AP", "SZ"];

const MARKS: [(Mark, &str); 6] = [
    (Mark::Circle, "CR"),
    (Mark::Square, "SQ"),
    (Mark::Triangle, "TR"),
    (Mark::Cross, "MA"),
    (Mark::Selected, "SL"),
    (Mark::RejectedFifth, "5A"),
];

const DETAILS: [(Detail, &str); 7] = [
    (Detail::Event, "EV"),
    (Detail::Date, "DT"),
    (Detail::Round, "RO"),
    (Detail::Place, "PC"),
    (Detail::BlackRank, "BR"),
    (Detail::WhiteRank, "WR"),
    (Detail::Comment, "GC"),
];

/// Whether a property of this name can be carried through without changing the game.
pub(super) fn can_carry(name: &str) -> bool {
    let is_name = name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let places_stones = COLOURS.contains(&name) || ["AB", "AW", "AE"].contains(&name);
    is_name && !name.is_empty() && !places_stones && !OF_THE_FILE.contains(&name)
}

/// Reads the first line of a move's comment, if it is one such as `12ms, score +M7`.
fn notes_of_play<M>(line: &str) -> Option<Vec<Property<M>>> {
    let note = |part: &str| match part.strip_prefix("score ") {
        _ if part == OPENING_COMMENT => Some(Property::Opening),
        Some(score) => Score::parse(score).map(Property::Score),
        None => part.strip_suffix("ms")?.parse().ok().map(Property::Ms),
    };
    line.trim().split(", ").map(note).collect()
}

/// Reads the first line of the game's comment, if it is one such as `timeout: detail`.
fn reason_and_detail(line: &str) -> Option<(Reason, &str)> {
    let (word, detail) = line.trim().split_once(": ").unwrap_or((line.trim(), ""));
    Some((Reason::from_word(word)?, detail))
}

/// The value of `RE`.
fn result_text(ending: &Ending) -> String {
    let Outcome::Win(side) = ending.outcome else { return "0".into() };
    let how = match ending.reason {
        Reason::Timeout => "T",
        Reason::Resign => "R",
        reason if reason.is_fault() => "F",
        _ => "",
    };
    format!("{}+{how}", COLOURS[side])
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}
