//! One position in words: the board, the best moves, the threats and the forbidden points.

use super::{colour, opening, paragraph, percent, spaced, verdict};
use crate::game::{Outcome, Side};
use crate::gomoku::{Forbidden, Foul, Point};
use crate::study::{Analysis, Line, Threat};
use crate::text::games::BoardGame;
use indicatif::HumanCount;
use std::fmt::Write;

/// An estimate's later moves mean little.
const MOVES_OF_AN_ESTIMATE: usize = 12;

/// The time is given only if `is_timed`, so that a search by nodes prints the same on every run.
pub(crate) fn analysis<G: BoardGame>(
    position: &G,
    analysis: &Analysis<G::Move>,
    is_timed: bool,
) -> String {
    let Analysis { lines, depth, nodes, time } = analysis;
    let (grid, mover) = (position.grid(true), position.side_to_move());
    let mut text = format!("{}\n{}\n", position.title(), grid.lines().join("\n"));
    let [first, second] =
        Side::BOTH.map(|side| format!("{} {}", grid.letter(side), colour::<G>(side)));
    let _ = writeln!(text, "{first}, {second}, ( ) last move; small letters and + mark threats");
    text += &(opening(position) + "\n");
    let Some(best) = lines.first() else {
        let result = match position.outcome() {
            Some(Outcome::Win(side)) => format!("{} has won", colour::<G>(side)),
            _ => "it is a draw".into(),
        };
        return text
            + &format!("The game is over: {result}. --move N goes back to an earlier position.\n");
    };
    let standing = verdict(position, mover, best.score);
    let _ = writeln!(text, "{} to move: {standing}\n", colour::<G>(mover));
    let _ = writeln!(text, "Best moves, with {}'s chance of winning:", colour::<G>(mover));
    text.extend(lines.iter().map(|line| best_move(position, line)));
    let time = if is_timed { format!(", {:.2} s", time.as_secs_f64()) } else { String::new() };
    let verb = if position.is_solved_exactly() { "Solved" } else { "Searched" };
    let _ = writeln!(text, "{verb} to depth {depth}: {} nodes{time}", HumanCount(*nodes));
    text + &threats(position) + &forbidden_points(&position.forbidden_points())
}

fn best_move<G: BoardGame>(position: &G, line: &Line<G::Move>) -> String {
    let lead = format!("  {:<3} {:>4}  ", line.moves[0].to_string(), percent::<G>(line.score));
    let (label, shown) = if line.score.is_forced() {
        (verdict(position, position.side_to_move(), line.score), usize::MAX)
    } else {
        ("estimate".into(), MOVES_OF_AN_ESTIMATE)
    };
    match &line.moves[..line.moves.len().min(shown)] {
        [_] => paragraph(&lead, &label),
        moves => paragraph(&lead, &format!("{label}: {}", spaced(moves))),
    }
}

fn threats<G: BoardGame>(position: &G) -> String {
    let place = |threat: &Threat| match threat.row {
        Some(row) => format!("column {} row {row}", threat.at),
        None => threat.at.clone(),
    };
    let mut text = String::new();
    for side in Side::BOTH {
        for alike in position.threats_of(side).chunk_by(|a, b| a.makes == b.makes) {
            let places: Vec<_> = alike.iter().map(place).collect();
            text += &paragraph(
                &format!("  {}, {}: ", colour::<G>(side), alike[0].makes),
                &places.join(", "),
            );
        }
    }
    if text.is_empty() {
        "\nNeither side has a threat.\n".into()
    } else {
        format!("\nThreats, by what a stone there would make:\n{text}")
    }
}

fn forbidden_points(points: &[Forbidden]) -> String {
    let explain = |Forbidden { point, foul, lines }: &Forbidden| {
        let lines: Vec<_> =
            lines.iter().map(|stones| format!("{} {}", spaced(stones), along(stones))).collect();
        let article = if *foul == Foul::Overline { "an" } else { "a" };
        paragraph(
            &format!("  {:<4}", point.to_string()),
            &format!("{article} {foul}: {}", lines.join(", and ")),
        )
    };
    let heading = (!points.is_empty()).then(|| "\nForbidden to black (#):\n".to_owned());
    heading.into_iter().chain(points.iter().map(explain)).collect()
}

fn along(stones: &[Point]) -> &'static str {
    match stones {
        [a, b, ..] if a.y == b.y => "in the row",
        [a, b, ..] if a.x == b.x => "in the column",
        _ => "on the diagonal",
    }
}
