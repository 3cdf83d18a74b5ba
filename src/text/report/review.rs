//! A reviewed game in words.

use super::chart::{Sample, chart};
use super::{colour, opening, paragraph, spaced, verdict};
use crate::game::{Outcome, Side};
use crate::notation::moves::strings;
use crate::notation::printable;
use crate::record::Reason;
use crate::record::tree::Remark;
use crate::search::Score;
use crate::study::{Mark, Review};
use crate::text::games::BoardGame;
use crate::text::grid::Content;
use crate::text::view::counted;
use std::fmt::Write;

pub(crate) fn review<G: BoardGame>(review: &Review<G>) -> String {
    let position = review.record.position();
    let mut text =
        format!("{}\n{}{}\n", position.title(), paragraph("", &result(review)), opening(position));
    let samples = review.chances().enumerate().map(|(index, chance)| Sample {
        chance,
        is_forced: review.stages[index].score.is_forced(),
        is_marked: index > 0 && !review.stages[index - 1].marks.is_empty(),
    });
    text += &chart(&samples.collect::<Vec<_>>(), G::KIND.colours());
    let _ = write!(text, "\n{}", paragraph("", &summary(review)));
    for (index, stage) in review.stages.iter().enumerate().filter(|(_, it)| !it.marks.is_empty()) {
        let kinds = strings(&stage.marks);
        let _ = writeln!(text, "\nMove {}: {}", named(review, index), kinds.join(", and "));
        for (lead, words) in comparison(review, index) {
            text += &paragraph(&format!("  {lead}"), &words);
        }
        text += &board_after(review, index);
    }
    text
}

/// The board after a marked move, with the better one on it.
fn board_after<G: BoardGame>(review: &Review<G>, index: usize) -> String {
    let mut grid = review.record.position_after(index + 1).grid(false);
    let mut legend = String::from("( ) the move that was played");
    if let Some(better) = review.better_move(index) {
        grid.at_mut(review.record.position_after(index).spot_of(better)).content = Content::Hint;
        legend += ", ? the better one";
    }
    format!("\n{}\n    {legend}\n", grid.lines().join("\n"))
}

/// What to write beside each move in a tree.
pub(crate) fn remarks<G: BoardGame>(review: &Review<G>) -> Vec<Remark<G::Move>> {
    let remark = |index: usize| {
        let stage = &review.stages[index];
        let mut lines = strings(&stage.marks);
        if stage.marks.is_empty() {
            lines.extend(outlook(review, index + 1));
        } else {
            lines.extend(comparison(review, index).map(|(lead, words)| lead.to_owned() + &words));
        }
        let variation = review.better_move(index).map_or(Vec::new(), |_| stage.best.clone());
        Remark { lines, variation }
    };
    (0..review.stages.len() - 1).map(remark).collect()
}

/// How the game stands after so many moves, unless it is over. Estimates are all given for one side,
/// so that they can be followed down the game.
pub(super) fn outlook<G: BoardGame>(review: &Review<G>, moves: usize) -> Option<String> {
    let stage = Some(&review.stages[moves]).filter(|stage| !stage.best.is_empty())?;
    let (side, score) = match stage.score {
        Score::Estimate(_) if stage.mover == Side::Second => {
            (Side::First, stage.score.a_move_earlier())
        }
        score => (stage.mover, score),
    };
    Some(verdict(review.record.position(), side, score))
}

/// Such as "23, black j9".
pub(super) fn named<G: BoardGame>(review: &Review<G>, index: usize) -> String {
    let (side, played) = (review.stages[index].mover, review.record.position().moves()[index]);
    let column = if review.record.position().grid(false).has_gravity { "in column " } else { "" };
    format!("{}, {} {column}{played}", index + 1, colour::<G>(side))
}

/// What the move that was played led to, and what the best one would have.
/// Each has the words that lead into it.
pub(super) fn comparison<G: BoardGame>(
    review: &Review<G>,
    index: usize,
) -> [(&'static str, String); 2] {
    let (stage, position) = (&review.stages[index], review.record.position());
    let played = review.played(index).expect("a marked stage has a move");
    let [played, best] =
        [(&played.moves, played.score), (&stage.best, stage.score)].map(|(moves, score)| {
            let (first, outlook) = (moves[0], verdict(position, stage.mover, score));
            match score {
                Score::Win(1) => format!("{first} wins at once"),
                Score::Loss(1) => format!("{first} is forbidden, and loses at once"),
                Score::Win(_) | Score::Loss(_) => {
                    format!("{first} leaves {outlook}: {}", spaced(moves))
                }
                Score::Draw | Score::Estimate(_) => format!("{first} leaves {outlook}"),
            }
        });
    let lead = review.better_move(index).map_or("It was hopeless already: ", |_| "Better: ");
    [("Played: ", played), (lead, best)]
}

pub(super) fn result<G: BoardGame>(review: &Review<G>) -> String {
    let player = |side: Side| match printable(&review.record.players[side]) {
        name if name.is_empty() => colour::<G>(side).to_owned(),
        name => format!("{} ({name})", colour::<G>(side)),
    };
    let how = match review.record.ending() {
        None => "unfinished".into(),
        Some(ending) => match (ending.outcome, ending.reason) {
            (Outcome::Draw, _) => "drawn".into(),
            (Outcome::Win(side), Reason::Line | Reason::Unstated) => {
                format!("{} won", colour::<G>(side))
            }
            (Outcome::Win(side), reason) => format!("{} won ({reason})", colour::<G>(side)),
        },
    };
    let moves = counted(review.record.moves().len(), "move");
    format!("{} against {}, {moves}: {how}", player(Side::First), player(Side::Second))
}

pub(super) fn summary<G: BoardGame>(review: &Review<G>) -> String {
    let (position, last) = (review.record.position(), &review.stages[review.stages.len() - 1]);
    let marked =
        |mark| review.stages.iter().enumerate().filter(move |(_, it)| it.marks.contains(&mark));
    let given = review.record.opening_length();
    let mut sentences = vec![match (marked(Mark::LostGame).next(), review.forced_winner()) {
        (Some((index, _)), _) => format!("The game was lost by move {}.", named(review, index)),
        (None, Some(winner)) => format!(
            "No move lost the game: {} had a forced win from {}, and never let it go.",
            colour::<G>(winner),
            if given > 0 { "the end of the opening" } else { "the start" }
        ),
        (None, None) => "No move lost the game on the board.".into(),
    }];
    if given > 0 {
        sentences.insert(
            0,
            format!("The opening was given, so the review starts at move {}.", given + 1),
        );
    }
    if position.outcome().is_none() {
        sentences
            .push(format!("The last position is {}.", verdict(position, last.mover, last.score)));
    }
    let missed: Vec<_> =
        marked(Mark::MissedWin).map(|(index, _)| (index + 1).to_string()).collect();
    sentences.push(match missed.len() {
        0 => "No missed win was found.".into(),
        1 => format!("A win was missed at move {}.", missed[0]),
        _ => format!("Wins were missed at moves {}.", missed.join(", ")),
    });
    if position.is_solved_exactly() {
        sentences.push("Every position was solved, so this is exact.".into());
    }
    sentences.join(" ")
}
