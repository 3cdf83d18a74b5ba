//! From a tree to SGF.

use super::syntax::escaped;
use super::{
    COLOURS, DETAILS, MARKS, OPENING_COMMENT, START, first_line, notes_of_play, reason_and_detail,
    result_text,
};
use crate::game::Side;
use crate::gomoku::{Point, Position, Size};
use crate::notation::printable;
use crate::record::formats::reading::rule_named;
use crate::record::{Detail, Node, NodeId, Property, Reason, Tree};

/// Those that need no comment, since the result or the board tells them.
const IMPLIED_REASONS: [Reason; 4] = [Reason::Line, Reason::Draw, Reason::Resign, Reason::Unstated];

/// A property's name, and one value as it is written.
type Value<'a> = (&'a str, String);

pub(in crate::record::formats) fn write(tree: &Tree<Position>) -> String {
    let (size, mut text) = (tree.board().size(), String::from("(;"));
    let has_sibling = |id| tree.parent(id).is_some_and(|it| tree.children(it).nth(1).is_some());
    push_values(&mut text, &header(tree));
    for id in tree.nodes() {
        let node = tree.node(id);
        if id != NodeId::ROOT {
            text += if has_sibling(id) { "\n(;" } else { "\n;" };
        }
        if let Some(ply) = node.ply {
            text.extend([COLOURS[ply.side], "["]);
            text.extend(ply.played.into_iter().flat_map(|at| letters(size, at)));
            text += "]";
        }
        if !node.properties.is_empty() {
            push_values(&mut text, &values(node, size, id == NodeId::ROOT));
        }
        if tree.children(id).next().is_none() {
            // A leaf ends every variation up to the first that has a younger sibling.
            for above in std::iter::successors(Some(id), |&id| tree.parent(id)) {
                text.extend(has_sibling(above).then_some(')'));
                if tree.next_sibling(above).is_some() {
                    break;
                }
            }
        }
    }
    text + ")\n"
}

/// A name stands once before a run of its values.
fn push_values(text: &mut String, values: &[Value<'_>]) {
    for run in values.chunk_by(|a, b| a.0 == b.0) {
        *text += run[0].0;
        text.extend(run.iter().flat_map(|(_, value)| ["[", value, "]"]));
    }
}

/// `aa` is the top left.
fn letters(size: Size, at: Point) -> [char; 2] {
    [at.x, size.height() - 1 - at.y].map(|index| char::from(b'a' + index))
}

/// A line of our own notes, and then someone's text. That is quoted if it could pass for notes.
fn with_notes(notes: &str, text: &str, is_like_notes: impl Fn(&str) -> bool) -> String {
    let text = escaped(text);
    match notes {
        "" if is_like_notes(first_line(&text).0) => format!("\\{text}"),
        "" => text,
        _ if text.is_empty() => notes.into(),
        _ => format!("{notes}\n{text}"),
    }
}

fn header(tree: &Tree<Position>) -> Vec<Value<'static>> {
    let detail = |wanted| {
        let texts =
            tree.node(NodeId::ROOT).properties.iter().filter_map(|property| match property {
                Property::Detail(detail, text) if *detail == wanted => Some(text.as_str()),
                _ => None,
            });
        Some(texts.collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
    };
    let (size, rule) = (tree.board().size(), tree.board().rule());
    let (width, height) = (size.width(), size.height());
    let rule = detail(Detail::Rule).unwrap_or_else(|| match detail(Detail::OpeningRule) {
        Some(opening) if rule_named(&opening) == Some(rule) => opening,
        Some(opening) => format!("{rule}, {opening}"),
        None => rule.to_string(),
    });
    let reason = match &tree.ending {
        Some(ending) if !ending.detail.is_empty() => {
            format!("{}: {}", ending.reason, ending.detail)
        }
        Some(ending) if !IMPLIED_REASONS.contains(&ending.reason) => ending.reason.to_string(),
        _ => String::new(),
    };
    let result = detail(Detail::Result).or_else(|| tree.ending.as_ref().map(result_text));
    let one_line = |text: &str| escaped(&printable(text));
    let comment = detail(Detail::Comment).unwrap_or_default();
    let values = [
        ("FF", "4".into()),
        ("GM", "4".into()),
        ("CA", "UTF-8".into()),
        ("AP", concat!("Flagstone:", env!("CARGO_PKG_VERSION")).into()),
        ("SZ", if width == height { width.to_string() } else { format!("{width}:{height}") }),
        ("RU", one_line(&rule)),
        ("PB", one_line(&tree.players[Side::First])),
        ("PW", one_line(&tree.players[Side::Second])),
        ("RE", one_line(&result.unwrap_or_default())),
        ("GC", with_notes(&one_line(&reason), &comment, |line| reason_and_detail(line).is_some())),
    ];
    values.into_iter().filter(|(_, value)| !value.is_empty()).collect()
}

/// All of a node but its move and what the header has, with the values of each name together.
fn values(node: &Node<Point>, size: Size, is_root: bool) -> Vec<Value<'_>> {
    let point = |at: &Point| String::from_iter(letters(size, *at));
    let (mut values, mut notes) = (Vec::new(), Vec::new());
    for property in &node.properties {
        match property {
            Property::Opening => notes.push(OPENING_COMMENT.into()),
            Property::Ms(time) => notes.push(format!("{time}ms")),
            Property::Score(score) => notes.push(format!("score {score}")),
            Property::Label(at, text) => values.push(("LB", point(at) + ":" + &escaped(text))),
            Property::Mark(at, mark) => {
                values.extend(MARKS.iter().find(|it| it.0 == *mark).map(|it| (it.1, point(at))));
            }
            Property::Arrow(from, to) => values.push(("AR", point(from) + ":" + &point(to))),
            Property::Line(from, to) => values.push(("LN", point(from) + ":" + &point(to))),
            Property::SetUp(at, stone) => {
                // The names are sorted below, so only the last word on each point may be written.
                let value = (stone.map_or("AE", |colour| ["AB", "AW"][colour]), point(at));
                values.retain(|old| !(["AB", "AW", "AE"].contains(&old.0) && old.1 == value.1));
                values.push(value);
            }
            Property::ToMove(mover) => values.push(("PL", COLOURS[*mover].into())),
            Property::Hotspot => values.push(("HO", "1".into())),
            Property::Start => values.push((START, String::new())),
            Property::Comment(_) => {}
            Property::Detail(Detail::Comment, _) if is_root => {}
            Property::Detail(detail, text) => {
                let name = DETAILS.iter().find(|it| it.0 == *detail);
                values.extend(name.map(|it| (it.1, escaped(text))));
            }
            Property::Sgf(name, text) => values.push((name, escaped(text))),
        }
    }
    let is_like_notes = |line: &str| notes_of_play::<Point>(line).is_some();
    let comment = with_notes(&notes.join(", "), &node.comment().unwrap_or_default(), is_like_notes);
    values.extend((!comment.is_empty()).then_some(("C", comment)));
    values.sort_by_key(|value| value.0);
    values
}
