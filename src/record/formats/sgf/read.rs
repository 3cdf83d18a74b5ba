//! From SGF's tokens to trees.

use super::syntax::{Scanner, Token, Value};
use super::{
    COLOURS, DETAILS, MARKS, OF_THE_FILE, START, can_carry, first_line, notes_of_play,
    reason_and_detail, result_text,
};
use crate::game::{Outcome, Side};
use crate::gomoku::{BLACK, Point, Position, Rule, Size, WHITE};
use crate::notation::expected;
use crate::record::formats::reading::{Assumptions, Problem, Reading, rule_named};
use crate::record::formats::replay::{KEPT, judged, rule_advice};
use crate::record::{Detail, Ending, NodeId, Ply, Property, Reason, Tree};
use encoding_rs::Encoding;

/// This release counted rows from the bottom, and its files must go on meaning the same games.
const UPSIDE_DOWN_WRITER: &str = "Flagstone:0.1.0";
/// Two corners can stand for hundreds of points, so a small file could otherwise fill the memory.
const MAX_RECTANGLE_POINTS: usize = 1_000_000;

/// Each game in a text. They end after an error of syntax, since no later bracket can be trusted.
pub(in crate::record::formats) fn read(
    text: String,
    encoding: &'static Encoding,
    assumptions: Assumptions,
) -> impl Iterator<Item = Reading> {
    let mut place = Some((0, 1));
    std::iter::from_fn(move || {
        let (offset, line) = place.take()?;
        let mut scanner = Scanner::new(&text, encoding, offset, line);
        let mut next_game = || {
            if !scanner.find_game()? {
                return Ok(None);
            }
            let mut builder = Builder::new(&Header::read(scanner)?, assumptions);
            while let Some(token) = scanner.token()? {
                // A game that is wrong is still scanned to its end, where the next may begin.
                if let Err(problem) = builder.as_mut().map_or(Ok(()), |builder| builder.add(token))
                {
                    builder = Err(problem);
                }
            }
            place = Some((scanner.offset, scanner.line));
            let mut found = builder.and_then(Builder::finish)?;
            let is_text = |from: usize| text[from..].trim_start().starts_with(|c| c != '(');
            if is_text(offset) || is_text(scanner.offset) {
                found.doubts.push(Problem::new("the text around the games is skipped"));
                found.is_whole = false;
            }
            Ok(Some(found))
        };
        next_game().transpose()
    })
}

/// The values that the whole game depends on. They may stand anywhere on its main line.
struct Header<'a>(Vec<Value<'a>>);

impl<'a> Header<'a> {
    const NAMES: [&'static str; 8] = ["GM", "AP", "SZ", "RU", "PB", "PW", "RE", "GC"];

    fn read(mut scanner: Scanner<'a>) -> Result<Self, Problem> {
        let mut header = Self(Vec::new());
        // The main line takes the first branch each time, so it ends at the first closing bracket.
        while let Some(token) = scanner.token()?.filter(|token| !matches!(token, Token::Close)) {
            if let Token::Value(value) = token
                && Self::NAMES.contains(&&*value.name)
                && !value.text.trim().is_empty()
                && header.find(&value.name).is_none()
            {
                header.0.push(value);
            }
        }
        Ok(header)
    }

    fn find(&self, name: &str) -> Option<&Value<'a>> {
        self.0.iter().find(|value| value.name == name)
    }

    fn text(&self, name: &str) -> &str {
        self.find(name).map_or("", |value| value.text.trim())
    }

    fn size(&self, assumptions: Assumptions) -> Result<Size, Problem> {
        // Gomoku is game 4, but programs made for Go write 1, and some for renju write 5.
        if let Some(kind) = self.find("GM").filter(|_| !matches!(self.text("GM"), "1" | "4" | "5"))
        {
            return Err(Problem::expected(kind.line, "Gomoku, which is GM[4], 1 or 5", &kind.text));
        }
        match self.find("SZ") {
            Some(size) => size.text.parse().map_err(|cause| Problem::at(size.line, cause)),
            None => assumptions.gomoku_size(Size::default()).map_err(|cause| Problem::at(1, cause)),
        }
    }

    /// The rule, and what else `RU` says. We write an opening rule that does not imply the rule
    /// after it, as in `standard, swap2`.
    fn rule(&self) -> (Option<Rule>, (Detail, &str)) {
        let text = self.text("RU");
        let (first, opening) = text.split_once(", ").unwrap_or((text, ""));
        match (first.parse(), rule_named(text)) {
            (Ok(rule), _) => (Some(rule), (Detail::OpeningRule, opening)),
            (_, Some(rule)) => (Some(rule), (Detail::OpeningRule, text)),
            _ => (None, (Detail::Rule, text)),
        }
    }

    /// The ending, and what else `RE` and `GC` say.
    fn ending(&self) -> (Option<Ending>, [(Detail, &str); 2]) {
        let (result, comment) = (self.text("RE"), self.find("GC").map_or("", |value| &value.text));
        let Some((mut ending, says_more)) = ending(result) else {
            return (None, [(Detail::Result, result), (Detail::Comment, comment)]);
        };
        let (first, mut rest) = first_line(comment);
        match reason_and_detail(first).filter(|_| self.find("GC").is_some_and(|it| !it.is_quoted)) {
            Some((reason, detail)) => (ending.reason, ending.detail) = (reason, detail.into()),
            None => rest = comment,
        }
        let result = if says_more && result != result_text(&ending) { result } else { "" };
        (Some(ending), [(Detail::Result, result), (Detail::Comment, rest)])
    }
}

/// The ending in a result such as `B+T`, and whether the result has more to it, as `B+F` has.
fn ending(result: &str) -> Option<(Ending, bool)> {
    let lower = result.to_lowercase();
    let (who, how) = lower.split_once(['+', ' ']).unwrap_or((&lower, ""));
    let winner = match (who, how) {
        ("b" | "w", "draw") | ("0" | "draw" | "jigo" | "1/2-1/2" | "½-½" | "0.5-0.5", _) => {
            return Some((Ending::new(Outcome::Draw, Reason::Draw), false));
        }
        // A word after the colour need not say that it won.
        _ if lower.contains(' ') && !lower.contains('+') && !how.starts_with('w') => return None,
        ("b" | "black" | "1-0", _) => BLACK,
        ("w" | "white" | "0-1", _) => WHITE,
        _ => return None,
    };
    let reason = match how {
        "t" | "time" => Reason::Timeout,
        "r" | "resign" => Reason::Resign,
        _ => Reason::Unstated,
    };
    let says_more = reason == Reason::Unstated && !matches!(how, "" | "win" | "wins" | "won");
    Some((Ending::new(Outcome::Win(winner), reason), says_more))
}

fn colour(name: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| name.eq_ignore_ascii_case(COLOURS[side]))
}

/// A tree, as far as its tokens have come.
#[allow(clippy::struct_excessive_bools, reason = "they are independent")]
struct Builder {
    tree: Tree<Position>,
    /// The offsets of the values that the header took.
    taken: Vec<usize>,
    is_upside_down: bool,
    /// Whether we wrote it with all that a tree holds, so that an illegal line is there on purpose.
    is_library: bool,
    advice: String,
    current: NodeId,
    /// Whether the next `;` begins a node below the current one. The first is the root's own.
    has_begun: bool,
    /// Where each open variation branches off.
    forks: Vec<NodeId>,
    /// The line of each move of the main line, while that lasts.
    lines: Vec<usize>,
    is_on_main_line: bool,
    rectangle_points: usize,
    /// A move that is off the board. It is forgiven only as the last of a game.
    off_board: Option<Problem>,
    doubts: Vec<Problem>,
    /// The line of each value that ended in half a character.
    cut_values: Vec<usize>,
}

impl Builder {
    fn new(header: &Header<'_>, assumptions: Assumptions) -> Result<Self, Problem> {
        let ((stated, rule_detail), (ending, details)) = (header.rule(), header.ending());
        let rule = stated.or(assumptions.rule).unwrap_or_default();
        let mut tree = Tree::new(Position::new(header.size(assumptions)?, rule));
        (tree.players, tree.ending) = (["PB", "PW"].map(|name| header.text(name).into()), ending);
        let details = [rule_detail].into_iter().chain(details).filter(|(_, text)| !text.is_empty());
        let details = details.map(|(detail, text)| Property::Detail(detail, text.into()));
        tree.node_mut(NodeId::ROOT).properties.extend(details);

        let advice = if stated.is_some() { String::new() } else { rule_advice(tree.board()) };
        let unknown = header.find("RU").filter(|_| stated.is_none() && assumptions.rule.is_none());
        let unknown = unknown.map(|Value { line, text, .. }| {
            Problem::at(
                *line,
                format!("the rule {text:.24?} is not known; the game is read{advice}"),
            )
        });
        let writer = header.text("AP");
        Ok(Self {
            tree,
            taken: header.0.iter().map(|value| value.offset).collect(),
            is_upside_down: writer == UPSIDE_DOWN_WRITER,
            is_library: writer != UPSIDE_DOWN_WRITER && writer.starts_with("Flagstone:"),
            advice,
            current: NodeId::ROOT,
            has_begun: false,
            forks: Vec::new(),
            lines: Vec::new(),
            is_on_main_line: true,
            rectangle_points: 0,
            off_board: None,
            doubts: unknown.into_iter().collect(),
            cut_values: Vec::new(),
        })
    }

    fn add(&mut self, token: Token<'_>) -> Result<(), Problem> {
        let has_begun = std::mem::replace(&mut self.has_begun, true);
        match token {
            Token::Open => self.forks.push(self.current),
            Token::Close => {
                self.current = self.forks.pop().expect("the scanner pairs the brackets");
                self.is_on_main_line = false;
            }
            Token::Node if has_begun => self.descend().map_err(Problem::new)?,
            Token::Node => {}
            Token::Value(value) => {
                self.cut_values.extend(value.was_cut.then_some(value.line));
                match colour(&value.name) {
                    Some(side) => self.add_move(side, &value)?,
                    None => {
                        self.add_value(&value).map_err(|cause| Problem::at(value.line, cause))?;
                    }
                }
            }
        }
        Ok(())
    }

    fn descend(&mut self) -> Result<(), String> {
        self.current = self.tree.add(self.current, None).map_err(|cause| cause.to_string())?;
        Ok(())
    }

    fn add_move(&mut self, side: Side, value: &Value<'_>) -> Result<(), Problem> {
        self.off_board.take().map_or(Ok(()), Err)?;
        let text = value.text.trim();
        let played = match self.point(text) {
            Ok(point) => Some(point),
            // Small boards have no point `tt`, so it has long stood for a pass on them.
            Err(_) if text.is_empty() || text.eq_ignore_ascii_case("tt") => None,
            Err(cause) if self.is_on_main_line => {
                let cause = format!("move {}: {cause}", self.lines.len() + 1);
                self.off_board = Some(Problem::at(value.line, cause));
                return Ok(());
            }
            Err(cause) => return Err(Problem::at(value.line, cause)),
        };
        // A move gets a node of its own where the writer left out the `;` before it.
        let node = self.tree.node(self.current);
        let is_fresh = self.tree.children(self.current).next().is_none()
            && self.forks.last() != Some(&self.current);
        if self.current == NodeId::ROOT || node.ply.is_some() || !is_fresh || node.sets_up() {
            self.descend().map_err(|cause| Problem::at(value.line, cause))?;
        }
        self.tree.node_mut(self.current).ply = Some(Ply { side, played });
        self.lines.extend(self.is_on_main_line.then_some(value.line));
        Ok(())
    }

    fn add_value(&mut self, value: &Value<'_>) -> Result<(), String> {
        let (name, text) = (&*value.name, &*value.text);
        let is_blank_header = Header::NAMES.contains(&name) && text.trim().is_empty();
        if self.taken.contains(&value.offset) || OF_THE_FILE.contains(&name) || is_blank_header {
            return Ok(());
        }
        let mut properties = Vec::new();
        match name {
            "AB" | "AW" | "AE" if text.is_empty() => {}
            "AB" | "AW" | "AE" => {
                let points = self.points(text).map_err(|cause| format!("{name}: {cause}"))?;
                properties.extend(points.map(|point| Property::SetUp(point, colour(&name[1..]))));
            }
            "C" => {
                let (first, rest) = first_line(text);
                let notes = notes_of_play(first).filter(|_| !value.is_quoted);
                let comment = if notes.is_some() { rest } else { text };
                properties.extend(notes.into_iter().flatten());
                properties.extend((!comment.is_empty()).then(|| Property::Comment(comment.into())));
            }
            _ => match MARKS.iter().find(|mark| mark.1 == name).map(|it| (it.0, self.points(text)))
            {
                Some((mark, Ok(points))) => {
                    properties.extend(points.map(|at| Property::Mark(at, mark)));
                }
                _ => properties.push(self.property(name, text)),
            },
        }
        if self.rectangle_points > MAX_RECTANGLE_POINTS {
            return Err(format!("rectangles are over the limit of {MAX_RECTANGLE_POINTS} points"));
        }
        let node = self.tree.node_mut(self.current);
        for property in properties {
            node.add(property);
        }
        Ok(())
    }

    /// A value that makes one property. One that is not understood is carried through as it is.
    fn property(&self, name: &str, text: &str) -> Property<Point> {
        debug_assert!(can_carry(name));
        let (first, second) = text.split_once(':').unwrap_or_default();
        let ends = || self.point(first).ok().zip(self.point(second).ok());
        let known = match name {
            "LB" => self.point(first).ok().map(|at| Property::Label(at, second.into())),
            "AR" => ends().map(|(from, to)| Property::Arrow(from, to)),
            "LN" => ends().map(|(from, to)| Property::Line(from, to)),
            "PL" => colour(text.trim()).map(Property::ToMove),
            "HO" if text == "1" => Some(Property::Hotspot),
            START if text.is_empty() => Some(Property::Start),
            _ => {
                DETAILS.iter().find(|it| it.1 == name).map(|it| Property::Detail(it.0, text.into()))
            }
        };
        known.unwrap_or_else(|| Property::Sgf(name.into(), text.into()))
    }

    /// `aa` is the top left.
    fn point(&self, text: &str) -> Result<Point, String> {
        let size = self.tree.board().size();
        let letter =
            |byte: u8| byte.is_ascii_alphabetic().then(|| byte.to_ascii_lowercase() - b'a');
        let letters = <[u8; 2]>::try_from(text.trim().as_bytes()).map(|pair| pair.map(letter));
        match letters {
            Ok([Some(x), Some(y)]) if size.contains(Point::new(x, y)) => {
                Ok(Point::new(x, if self.is_upside_down { y } else { size.height() - 1 - y }))
            }
            Ok([Some(_), Some(_)]) => Err(format!("{} is off the {size} board", text.trim())),
            _ => Err(expected("a point such as hh", text)),
        }
    }

    /// One point, or the rectangle between two corners.
    fn points(&mut self, text: &str) -> Result<impl Iterator<Item = Point> + use<>, String> {
        let (from, to) = text.split_once(':').unwrap_or((text, text));
        let (from, to) = (self.point(from)?, self.point(to)?);
        let span = |from: u8, to: u8| from.min(to)..=from.max(to);
        let (columns, rows) = (span(from.x, to.x), span(from.y, to.y));
        self.rectangle_points += columns.len() * rows.len() - 1;
        Ok(columns.flat_map(move |x| rows.clone().map(move |y| Point::new(x, y))))
    }

    fn finish(mut self) -> Reading {
        let is_forgiven = !self.lines.is_empty() && !self.tree.has_variations();
        self.off_board.take_if(|_| !is_forgiven).map_or(Ok(()), Err)?;
        let mut found = judged(self.tree, &self.lines, &self.advice, self.is_library)?;
        if let Some(problem) = self.off_board {
            found.dropped.take().map_or(Ok(()), Err)?;
            found.dropped = Some(Problem { cause: problem.cause + KEPT, ..problem });
            found.is_whole = false;
        }
        found.doubts = self.doubts;
        found.doubts.extend(self.cut_values.first().map(|&line| {
            let count = self.cut_values.len();
            Problem::at(line, format!("half a character is dropped from the end of {count} values"))
        }));
        Ok(found)
    }
}
