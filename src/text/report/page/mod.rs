//! Reviews as one web page that needs no other file. Without its script, the page still shows each
//! game's last position, its graph and all the comments.

use super::colour;
use super::review::{comparison, named, outlook, result, summary};
use crate::game::Side;
use crate::notation::moves::strings;
use crate::record::{NodeId, Tree};
use crate::study::Review;
use crate::study::diagram::{Diagram, escaped};
use crate::text::games::BoardGame;
use std::fmt::Write;

const STYLE: &str = include_str!("page.css");
/// No text of a game is ever put into it: it only shows and hides what the page has.
const SCRIPT: &str = include_str!("page.js");
const GRAPH: (f64, f64) = (600.0, 140.0);

/// A whole page around the `sections` of its games.
pub(crate) fn page(title: &str, sections: &str) -> String {
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{}</title>
<style>
{STYLE}</style>
</head>
<body>
{sections}<script>
{SCRIPT}</script>
</body>
</html>
"#,
        escaped(title)
    )
}

/// One game. `comments` are its file's own, each with the number of its move.
pub(crate) fn section<G: BoardGame>(review: &Review<G>, comments: &[(usize, String)]) -> String {
    let (title, tree) = (review.record.position().title(), Tree::of(&review.record));
    let title = review
        .record
        .position()
        .opening_name()
        .map_or(title.clone(), |name| format!("{title}. Opening: {name}"));
    let mut board = Diagram::of(&tree, tree.end_of_line(NodeId::ROOT));
    for index in 0..review.stages.len() {
        if let Some(better) = review.better_move(index) {
            let spot = review.record.position_after(index).spot_of(better);
            board.add_better_move((spot.x, spot.y), index + 1);
        }
    }
    let moves: String =
        (0..review.stages.len()).map(|number| item(review, number, comments)).collect();
    format!(
        r#"<section>
<h1>{}</h1>
<p>{}. {}</p>
<div class="game">
<div class="board">
{}<nav hidden><button data-step="-9999">First</button><button data-step="-1">Back</button><button data-step="1">Next</button><button data-step="9999">Last</button></nav>
</div>
<div class="story">
{}<p class="key">The chance of {}. A red dot is a turning point, and a green ring on the board is the better move.</p>
<ol>
{moves}</ol>
</div>
</div>
</section>
"#,
        escaped(&result(review)),
        escaped(&title),
        escaped(&summary(review)),
        board.finish(&title, &[]),
        graph(review),
        colour::<G>(Side::First),
    )
}

/// What there is to say about the position after so many moves.
fn item<G: BoardGame>(review: &Review<G>, number: usize, comments: &[(usize, String)]) -> String {
    let marked = number.checked_sub(1).filter(|&index| !review.stages[index].marks.is_empty());
    let heading = number.checked_sub(1).map_or("Start".into(), |index| named(review, index));
    let class = if marked.is_some() { r#" class="marked""# } else { "" };
    let said = match marked {
        Some(index) => strings(&review.stages[index].marks).join(", and "),
        None => outlook(review, number).unwrap_or_default(),
    };
    let mut html = format!(r#"<li data-at="{number}"{class}><b>{heading}</b> {said}"#);
    for (lead, text) in marked.into_iter().flat_map(|index| comparison(review, index)) {
        let _ = write!(html, "<p>{lead}{}</p>", escaped(&text));
    }
    for (_, comment) in comments.iter().filter(|(at, _)| *at == number) {
        let _ = write!(html, "<blockquote>{}</blockquote>", escaped(comment));
    }
    html + "</li>\n"
}

fn graph<G: BoardGame>(review: &Review<G>) -> String {
    let ((width, height), mut line, mut points) = (GRAPH, String::new(), String::new());
    let step = width / review.stages.len() as f64;
    for (number, chance) in review.chances().enumerate() {
        let (left, y) = (step * number as f64, 6.0 + (height - 12.0) * (1.0 - chance));
        let x = left + step / 2.0;
        let _ = write!(line, "{x:.1},{y:.1} ");
        if number > 0 && !review.stages[number - 1].marks.is_empty() {
            let _ = writeln!(points, r#"<circle cx="{x:.1}" cy="{y:.1}" r="5"/>"#);
        }
        let _ = writeln!(
            points,
            r#"<rect data-at="{number}" x="{left:.1}" width="{step:.1}" height="{height}"><title>Move {number}: {:.0}%</title></rect>"#,
            100.0 * chance
        );
    }
    let ([first, second], middle) = (G::KIND.colours(), height / 2.0);
    format!(
        r#"<svg class="graph" viewBox="0 0 {width} {height}" role="img">
<path d="M0 {middle}H{width}"/><text x="6" y="18">{first} wins</text><text x="6" y="{}">{second} wins</text>
<polyline points="{line}"/>
{points}</svg>
"#,
        height - 8.0
    )
}
