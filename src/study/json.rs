//! Analyses and reviews for programs: one JSON object a line, as `docs/analysis.md` describes.

use super::{Analysis, Mark, Review, Studied};
use crate::game::{Outcome, Side};
use crate::gomoku::Forbidden;
use crate::notation::moves::strings;
use crate::search::Score;
use serde_json::{Value, json};

/// Raised when a field changes its meaning.
const VERSION: u32 = 1;

fn side_word(side: Side) -> &'static str {
    ["first", "second"][side]
}

/// One object with the fields of both.
fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

fn rating<G: Studied>(score: Score) -> Value {
    let (forced, plies) = match score {
        Score::Win(plies) => (Some("win"), Some(plies)),
        Score::Loss(plies) => (Some("loss"), Some(plies)),
        Score::Draw => (Some("draw"), None),
        Score::Estimate(_) => (None, None),
    };
    let win_chance = (G::win_chance(score) * 1000.0).round() / 1000.0;
    json!({ "forced": forced, "plies": plies, "win_chance": win_chance })
}

fn line<G: Studied>(moves: &[G::Move], score: Score) -> Value {
    let first = moves.first().map(ToString::to_string);
    merged(json!({ "move": first, "line": strings(moves) }), rating::<G>(score))
}

fn document<G: Studied>(source: &str, position: &G, body: Value) -> String {
    let (size, rule) = position.size_and_rule();
    let head = json!({
        "version": VERSION,
        "source": source,
        "game": G::KIND,
        "size": size,
        "rule": rule,
        "exact": position.is_solved_exactly(),
    });
    format!("{}\n", merged(head, body))
}

fn forbidden(Forbidden { point, foul, lines }: &Forbidden) -> Value {
    let lines: Vec<_> = lines.iter().map(|stones| strings(stones)).collect();
    json!({ "point": point.to_string(), "foul": foul.to_string(), "lines": lines })
}

/// The time is given only if `is_timed`, so that a search by nodes prints the same on every run.
pub(crate) fn analysis<G: Studied>(
    source: &str,
    position: &G,
    analysis: &Analysis<G::Move>,
    is_timed: bool,
) -> String {
    let Analysis { lines, depth, nodes, time } = analysis;
    let threats = Side::BOTH.into_iter().flat_map(|side| {
        position.threats_of(side).into_iter().map(move |threat| {
            json!({ "side": side_word(side), "makes": threat.makes, "move": threat.at, "row": threat.row })
        })
    });
    let body = json!({
        "moves": strings(position.moves()),
        "to_move": side_word(position.side_to_move()),
        "result": position.outcome().map(Outcome::word),
        "lines": lines.iter().map(|it| line::<G>(&it.moves, it.score)).collect::<Value>(),
        "depth": depth,
        "nodes": nodes,
        "ms": is_timed.then_some(time.as_millis() as u64),
        "threats": threats.collect::<Value>(),
        "forbidden": position.forbidden_points().iter().map(forbidden).collect::<Value>(),
    });
    document(source, position, body)
}

pub(crate) fn review<G: Studied>(source: &str, review: &Review<G>) -> String {
    let moves = review.stages.iter().enumerate().filter_map(|(index, stage)| {
        let played = review.played(index)?;
        Some(json!({
            "number": index + 1,
            "side": side_word(stage.mover),
            "played": line::<G>(&played.moves, played.score),
            "best": line::<G>(&stage.best, stage.score),
            "marks": stage.marks,
            "given": index < review.record.opening_length(),
        }))
    });
    let ending = review.record.ending();
    let losing_move = review.stages.iter().position(|stage| stage.marks.contains(&Mark::LostGame));
    let body = json!({
        "players": review.record.players,
        "result": ending.as_ref().map(|ending| ending.outcome.word()),
        "reason": ending.map(|ending| ending.reason.to_string()),
        "losing_move": losing_move.map(|index| index + 1),
        "moves": moves.collect::<Value>(),
    });
    document(source, review.record.position(), body)
}
