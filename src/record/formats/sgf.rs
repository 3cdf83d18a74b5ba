//! Gomoku games in SGF.

use super::reading::{Assumptions, Problem, Reading};
use super::replay::{Listed, replay, rule_advice};
use super::sgf_syntax::{MainLines, Property, escaped};
use crate::game::{Game, Outcome, Side};
use crate::gomoku::{BLACK, Point, Position, Rule, Size, WHITE};
use crate::notation::{self, expected};
use crate::record::{Ending, Note, Reason, Record};
use crate::search::Score;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

const COLOURS: [&str; 2] = ["B", "W"];
/// The comment on a move of the opening, as c-gomoku-cli has it.
const OPENING_COMMENT: &str = "opening move";

pub(super) fn read(text: &str, assumptions: Assumptions) -> impl Iterator<Item = Reading> {
    MainLines::new(text).map(move |properties| game(&properties?, assumptions))
}

fn game(properties: &[Property], assumptions: Assumptions) -> Reading {
    let find = |name| properties.iter().find(|p| p.name == name && !p.value.trim().is_empty());
    let text = |name| find(name).map_or("", |property| property.value.trim());
    // Gomoku is game 4, but programs made for Go write 1, and some for renju write 5.
    if let Some(kind) = find("GM").filter(|_| !matches!(text("GM"), "1" | "4" | "5")) {
        return Err(Problem::expected(kind.line, "Gomoku, which is GM[4], 1 or 5", &kind.value));
    }
    let size = match find("SZ") {
        Some(Property { line, value, .. }) => {
            let (width, height) =
                notation::size(value).map_err(|cause| Problem::at(*line, cause))?;
            Size::new(width, height).map_err(|cause| Problem::at(*line, cause))?
        }
        None => assumptions.gomoku_size(Size::default()).map_err(|cause| Problem::at(1, cause))?,
    };
    let stated = text("RU").parse().ok().or((text("RU") == "RIF").then_some(Rule::Renju));
    let start = start(properties, size, stated.or(assumptions.rule).unwrap_or_default())?;
    let advice = if stated.is_some() { String::new() } else { rule_advice(&start) };
    let moves = moves(properties, start.side_to_move());

    let (mut record, warning) = replay(start, moves, &advice)?;
    record.players = ["PB", "PW"].map(|name| text(name).into());
    if let Some(ending) = ending(text("RE"), text("GC")) {
        let is_shown = record.position().outcome() == Some(ending.outcome);
        if !is_shown || ending.reason != Reason::Unstated {
            record.declare(ending);
        }
    }
    Ok((record.into(), warning))
}

fn colour(name: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| name.eq_ignore_ascii_case(COLOURS[side]))
}

fn point(value: &str) -> Result<Point, String> {
    match value.trim().to_ascii_lowercase().as_bytes() {
        &[x @ b'a'..=b'z', y @ b'a'..=b'z'] => Ok(Point::new(x - b'a', y - b'a')),
        [] => Err("a pass is not a Gomoku move".into()),
        _ => Err(expected("a point such as hh", value)),
    }
}

/// The position before the first move, with any set-up stones.
fn start(properties: &[Property], size: Size, rule: Rule) -> Result<Position, Problem> {
    let (mut stones, mut stated_mover, mut first_mover) = (BTreeMap::new(), None, None);
    for Property { line, name, value, .. } in properties {
        let problem = |cause| Problem::at(*line, cause);
        match name.as_str() {
            "B" | "W" => first_mover = first_mover.or(colour(name)),
            "PL" if first_mover.is_none() => stated_mover = colour(value.trim()),
            "AB" | "AW" | "AE" if value.is_empty() => {}
            "AB" | "AW" | "AE" if first_mover.is_some() => {
                return Err(problem("set-up stones are read only before the first move".into()));
            }
            "AB" | "AW" | "AE" => {
                // Two corners stand for a rectangle of points.
                let (from, to) = value.split_once(':').unwrap_or((value, value));
                let (from, to) = (point(from).map_err(problem)?, point(to).map_err(problem)?);
                if let Some(point) = [from, to].into_iter().find(|&point| !size.contains(point)) {
                    return Err(problem(format!("the set-up stone {point} is off the board")));
                }
                for x in from.x.min(to.x)..=from.x.max(to.x) {
                    let rows = from.y.min(to.y)..=from.y.max(to.y);
                    stones.extend(rows.map(|y| (Point::new(x, y), colour(&name[1..]))));
                }
            }
            _ => {}
        }
    }
    let stones: Vec<_> =
        stones.into_iter().filter_map(|(point, side)| Some((point, side?))).collect();
    let black = stones.iter().filter(|stone| stone.1 == BLACK).count();
    let behind = if 2 * black > stones.len() { WHITE } else { BLACK };
    let mover = first_mover.or(stated_mover).unwrap_or(behind);
    Ok(Position::with_stones(size, rule, stones, mover).expect("the stones were checked"))
}

fn moves(properties: &[Property], mut turn: Side) -> Vec<Listed<Point>> {
    let mut moves = Vec::new();
    for node in properties.chunk_by(|a, b| a.node == b.node) {
        // A node holds several moves where a writer left out the `;` between them.
        let places: Vec<_> =
            (0..node.len()).filter(|&at| colour(&node[at].name).is_some()).collect();
        for (index, &at) in places.iter().enumerate() {
            let from = if index == 0 { 0 } else { at };
            let own = &node[from..places.get(index + 1).copied().unwrap_or(node.len())];
            let comment = own.iter().find(|p| p.name == "C").map_or("", |p| p.value.trim());
            // Remarks follow on further lines.
            let comment = comment.lines().next().unwrap_or_default();
            let played = match &node[at] {
                Property { name, value, .. } if name == COLOURS[turn] => point(value),
                Property { name, .. } => Err(format!("{name} moves twice running")),
            };
            let note = (comment != OPENING_COMMENT).then(|| note(comment));
            moves.push(Listed { line: node[at].line, played, note });
            turn = !turn;
        }
    }
    moves
}

/// Reads a comment such as `12ms, score +M7`. Any other is somebody's remark.
fn note(comment: &str) -> Note {
    let parts = || comment.split(", ");
    let time = parts().find_map(|part| part.strip_suffix("ms")?.parse().ok());
    let score = parts().find_map(|part| Score::parse(part.strip_prefix("score ")?));
    Note { time: time.map(Duration::from_millis), score }
}

/// The ending in a result such as `B+T`, and in a game comment such as `timeout: detail`.
fn ending(result: &str, comment: &str) -> Option<Ending> {
    let (outcome, reason) = match result.to_ascii_uppercase().split_once('+') {
        Some((winner, "T" | "TIME")) => (Outcome::Win(colour(winner)?), Reason::Timeout),
        Some((winner, "R" | "RESIGN")) => (Outcome::Win(colour(winner)?), Reason::Resign),
        Some((winner, _)) => (Outcome::Win(colour(winner)?), Reason::Unstated),
        None if result == "0" || result.eq_ignore_ascii_case("draw") => {
            (Outcome::Draw, Reason::Draw)
        }
        None => return None,
    };
    let (word, detail) = comment.split_once(": ").unwrap_or((comment, ""));
    Some(match Reason::from_word(word) {
        Some(reason) => Ending { outcome, reason, detail: detail.into() },
        None => Ending::new(outcome, reason),
    })
}

/// What a review says about a move.
pub(crate) struct Remark {
    pub(crate) lines: Vec<String>,
    /// Better play, to stand in place of the move and the rest. It is empty if the move was good.
    pub(crate) variation: Vec<Point>,
}

/// The game, with a remark on each of its first moves. The game itself stays the main line.
pub(crate) fn annotated(record: &Record<Position>, remarks: &[Remark]) -> String {
    let (mut text, mut variations) = (root(record), Vec::new());
    for (index, (side, point, note)) in record.moves().enumerate() {
        let remark = remarks.get(index);
        let variation = remark.map_or(&[][..], |remark| &remark.variation);
        let (branch, bad) = if variation.is_empty() { ("", "") } else { ("(", "BM[1]") };
        let _ = write!(text, "\n{branch};{}{}{bad}", COLOURS[side], value(point));
        variations.extend((!variation.is_empty()).then_some((side, variation)));

        let opening = (index < record.opening_length()).then(|| OPENING_COMMENT.to_string());
        let time = note.time.map(|time| format!("{}ms", time.as_millis()));
        let score = note.score.map(|score| format!("score {score}"));
        let parts: Vec<_> = [opening, time, score].into_iter().flatten().collect();
        let mut lines = Vec::from_iter((!parts.is_empty()).then(|| parts.join(", ")));
        lines.extend(remark.into_iter().flat_map(|remark| &remark.lines).map(|line| escaped(line)));
        if !lines.is_empty() {
            let _ = write!(text, "C[{}]", lines.join("\n"));
        }
    }
    for (side, variation) in variations.into_iter().rev() {
        text += ")\n(";
        for (&point, side) in variation.iter().zip([side, !side].into_iter().cycle()) {
            let _ = write!(text, ";{}{}", COLOURS[side], value(point));
        }
        text += ")";
    }
    text + ")\n"
}

fn value(point: Point) -> String {
    format!("[{}{}]", char::from(b'a' + point.x), char::from(b'a' + point.y))
}

/// The first node: all that is not a move.
fn root(record: &Record<Position>) -> String {
    let start = record.position_after(0);
    let (width, height) = (start.size().width(), start.size().height());
    let board = if width == height { width.to_string() } else { format!("{width}:{height}") };
    let (version, rule) = (env!("CARGO_PKG_VERSION"), start.rule());
    let mut text = format!("(;FF[4]GM[4]CA[UTF-8]AP[Flagstone:{version}]SZ[{board}]RU[{rule}]");
    for side in Side::BOTH.into_iter().filter(|&side| !record.players[side].is_empty()) {
        let _ = write!(text, "P{}[{}]", COLOURS[side], escaped(&record.players[side]));
    }
    if let Some(Ending { outcome, reason, detail }) = record.ending() {
        let _ = match (outcome, reason) {
            (Outcome::Draw, _) => write!(text, "RE[0]"),
            (Outcome::Win(side), Reason::Timeout) => write!(text, "RE[{}+T]", COLOURS[side]),
            (Outcome::Win(side), Reason::Resign) => write!(text, "RE[{}+R]", COLOURS[side]),
            (Outcome::Win(side), _) if reason.is_fault() => write!(text, "RE[{}+F]", COLOURS[side]),
            (Outcome::Win(side), _) => write!(text, "RE[{}+]", COLOURS[side]),
        };
        if !detail.is_empty() {
            let _ = write!(text, "GC[{reason}: {}]", escaped(&detail));
        } else if reason.is_fault() {
            let _ = write!(text, "GC[{reason}]");
        }
    }
    let stones = start.set_up_stones();
    for side in Side::BOTH.into_iter().filter(|&side| !stones[side].is_empty()) {
        let _ = write!(text, "\nA{}", COLOURS[side]);
        text.extend(stones[side].iter().map(|&point| value(point)));
    }
    if start != Position::new(start.size(), rule) {
        let _ = write!(text, "PL[{}]", COLOURS[start.side_to_move()]);
    }
    text
}
