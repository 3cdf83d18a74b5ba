//! Rules, sizes, results and scores as files and command lines spell them.

use super::error::expected;
use crate::game::{Outcome, Side};
use crate::gomoku::Rule;
use crate::record::Reason;
use crate::search::Score;

/// A rule by its name or its protocol number.
pub(crate) fn rule(text: &str) -> Result<Rule, String> {
    let text = text.trim();
    let named = Rule::ALL.iter().copied().find(|rule| rule.to_string().eq_ignore_ascii_case(text));
    named.or_else(|| Rule::from_code(text.parse().ok()?)).ok_or_else(|| {
        let all: Vec<_> =
            Rule::ALL.iter().map(|rule| format!("{rule} ({})", rule.code())).collect();
        expected(&format!("one of {}", all.join(", ")), text)
    })
}

/// The width and height in `15` or `7x6`, or in SGF's `15:10`.
pub(crate) fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', ':']).unwrap_or((text, text));
    let sides = width.trim().parse().ok().zip(height.trim().parse().ok());
    sides.ok_or_else(|| expected("a size such as 15 or 7x6", text))
}

/// The reverse of a score's `Display`.
pub(crate) fn score(text: &str) -> Option<Score> {
    match text.split_at_checked(2) {
        Some(("+M", plies)) => plies.parse().ok().map(Score::Win),
        Some(("-M", plies)) => plies.parse().ok().map(Score::Loss),
        _ if text == "draw" => Some(Score::Draw),
        _ => text.parse().ok().map(Score::Estimate),
    }
}

/// An outcome as in chess: the points of the side that began, then the other's.
pub(crate) fn result_word(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win(Side::First) => "1-0",
        Outcome::Win(Side::Second) => "0-1",
        Outcome::Draw => "1/2-1/2",
    }
}

pub(super) fn result(text: &str) -> Result<Outcome, String> {
    let all = [Outcome::Win(Side::First), Outcome::Win(Side::Second), Outcome::Draw];
    let found = all.into_iter().find(|&outcome| result_word(outcome) == text);
    found.ok_or_else(|| expected("the result 1-0, 0-1 or 1/2-1/2", text))
}

pub(super) fn reason(text: &str) -> Result<Reason, String> {
    Reason::from_word(text).ok_or_else(|| expected("a reason such as line or timeout", text))
}
