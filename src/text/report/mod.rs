//! Analyses and reviews in words, for the command line and for both front ends. All is ASCII, and
//! fits in 80 columns.

mod analysis;
pub(super) mod chart;
pub(crate) mod page;
mod review;

pub(crate) use analysis::analysis;
pub(crate) use review::{remarks, review};

use super::games::BoardGame;
use super::view::counted;
use crate::game::Side;
use crate::notation::moves::strings;
use crate::search::Score;
use std::fmt::Display;

const WIDTH: usize = 79;

fn colour<G: BoardGame>(side: Side) -> &'static str {
    G::KIND.colours()[side]
}

fn percent<G: BoardGame>(score: Score) -> String {
    format!("{:.0}%", 100.0 * G::win_chance(score))
}

/// What a score of `side` means, and whether it is proven. Only a solver knows that no faster
/// win exists.
pub(super) fn verdict<G: BoardGame>(position: &G, side: Side, score: Score) -> String {
    let wins = |winner, plies: u32| {
        let bound = if position.is_solved_exactly() || plies <= 2 { "in" } else { "within" };
        let moves = counted(plies.div_ceil(2) as usize, "move");
        format!("a forced win for {} {bound} {moves}", colour::<G>(winner))
    };
    match score {
        Score::Win(plies) => wins(side, plies),
        Score::Loss(plies) => wins(!side, plies),
        Score::Draw => "a forced draw".into(),
        Score::Estimate(_) => {
            format!("an estimated {} for {}", percent::<G>(score), colour::<G>(side))
        }
    }
}

/// A line with the name of the opening, if it has one.
fn opening<G: BoardGame>(position: &G) -> String {
    position.opening_name().map(|name| format!("Opening: {name}\n")).unwrap_or_default()
}

fn spaced(items: &[impl Display]) -> String {
    strings(items).join(" ")
}

/// Lines that begin with `lead`, and go on under the end of it.
pub(super) fn paragraph(lead: &str, text: &str) -> String {
    let indent = " ".repeat(lead.len());
    let options = textwrap::Options::new(WIDTH).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(
        text,
        options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation),
    ) + "\n"
}
