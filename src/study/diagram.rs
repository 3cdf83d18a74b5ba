//! A position as a numbered diagram, in SVG.

use crate::game::{GameKind, Side};
use crate::notation::printable;
use crate::record::tree::{Board, Stone};
use crate::record::{Mark, NodeId, Property, Tree};
use std::fmt::Write;

/// The distance between two points, which is also the margin around the board.
const CELL: u32 = 40;
const LINE_HEIGHT: u32 = 22;
/// At least the width of an ordinary letter in the caption.
const LETTER_WIDTH: u32 = 9;
const RED: &str = "#c81e1e";

/// Someone's text, as text in XML or HTML.
pub(crate) fn escaped(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(printable).collect();
    // XML has no way to write these two.
    quick_xml::escape::escape(lines.join("\n").replace(['\u{fffe}', '\u{ffff}'], "")).into()
}

/// A board being drawn.
pub(crate) struct Diagram {
    columns: u32,
    rows: u32,
    has_gravity: bool,
    elements: String,
}

impl Diagram {
    /// The board with the stones of a node. Each that was played has its move's number as `data-move`.
    pub(crate) fn of<G: Board>(tree: &Tree<G>, id: NodeId) -> Self {
        let ((columns, rows), has_gravity) = (tree.board().sides(), G::HAS_GRAVITY);
        let mut diagram = Self { columns, rows, has_gravity, elements: String::new() };
        if has_gravity {
            diagram.frame();
        } else {
            diagram.grid();
        }
        let (stones, _) = tree.stones_at(id);
        let last = stones.iter().filter_map(|stone| stone.number).max();
        for stone in &stones {
            diagram.stone(stone, stone.number == last);
        }
        diagram
    }

    fn width(&self) -> u32 {
        CELL * (self.columns + 2)
    }

    fn height(&self) -> u32 {
        CELL * (self.rows + 2)
    }

    fn centre(&self, (column, row): (u8, u8)) -> (u32, u32) {
        let from_top = (self.rows - 1).saturating_sub(row.into());
        (CELL * u32::from(column) + 3 * CELL / 2, CELL * from_top + 3 * CELL / 2)
    }

    fn circle(&mut self, cell: (u8, u8), radius: u32, style: &str) {
        let (x, y) = self.centre(cell);
        let _ = writeln!(self.elements, r#"<circle cx="{x}" cy="{y}" r="{radius}" {style}/>"#);
    }

    fn text(&mut self, (x, y): (u32, u32), colour: &str, text: &str) {
        let (size, text) = (if text.chars().count() > 2 { 14 } else { 18 }, escaped(text));
        let _ = writeln!(
            self.elements,
            r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size}" fill="{colour}" text-anchor="middle">{text}</text>"#
        );
    }

    fn ground(&mut self, colour: &str) {
        let (width, height) = (self.width(), self.height());
        let _ =
            writeln!(self.elements, r#"<rect width="{width}" height="{height}" fill="{colour}"/>"#);
    }

    fn ground_colour(&self) -> &'static str {
        if self.has_gravity { "#1d4ea8" } else { "#e6bf74" }
    }

    fn grid(&mut self) {
        self.ground(self.ground_colour());
        let (columns, rows) = (self.columns as u8, self.rows as u8);
        let ((left, bottom), (right, top)) =
            (self.centre((0, 0)), self.centre((columns - 1, rows - 1)));
        let mut lines = String::new();
        for column in 0..columns {
            let (x, _) = self.centre((column, 0));
            let _ = write!(lines, "M{x} {top}V{bottom}");
            self.text((x, bottom + CELL), "#4a3610", &char::from(b'a' + column).to_string());
        }
        for row in 0..rows {
            let (_, y) = self.centre((0, row));
            let _ = write!(lines, "M{left} {y}H{right}");
            self.text((left - CELL, y), "#4a3610", &(row + 1).to_string());
        }
        let _ = writeln!(self.elements, r##"<path d="{lines}" stroke="#4a3610"/>"##);
        let centre = (columns % 2 == 1 && rows % 2 == 1).then_some((columns / 2, rows / 2));
        let corners = [(3, 3), (3, rows - 4), (columns - 4, 3), (columns - 4, rows - 4)];
        for star in corners.into_iter().filter(|_| columns.min(rows) >= 11).chain(centre) {
            self.circle(star, 4, r##"fill="#4a3610""##);
        }
    }

    fn frame(&mut self) {
        self.ground(self.ground_colour());
        for column in 0..self.columns as u8 {
            (0..self.rows as u8).for_each(|row| self.circle((column, row), 17, r#"fill="white""#));
            let (x, y) = self.centre((column, 0));
            self.text((x, y + CELL), "white", &(column + 1).to_string());
        }
    }

    fn stone<M>(&mut self, stone: &Stone<M>, is_last: bool) {
        let (fill, ink) = match (self.has_gravity, stone.side) {
            (false, Side::First) => ("#111", "white"),
            (false, Side::Second) => ("white", "#111"),
            (true, Side::First) => ("#2fc46a", "#111"),
            (true, Side::Second) => ("#ff8fcb", "#111"),
        };
        let radius = if self.has_gravity { 17 } else { 18 };
        let _ = writeln!(self.elements, r#"<g data-move="{}">"#, stone.number.unwrap_or(0));
        self.circle(stone.cell, radius, &format!(r##"fill="{fill}" stroke="#111""##));
        if let Some(number) = stone.number {
            self.text(self.centre(stone.cell), ink, &number.to_string());
            let shown = if is_last { "" } else { r#" display="none""# };
            let ring =
                format!(r#"class="last" fill="none" stroke="{RED}" stroke-width="3"{shown}"#);
            self.circle(stone.cell, radius, &ring);
        }
        self.elements += "</g>\n";
    }

    /// Marks where a move would have been better. It is hidden until a page shows it.
    pub(crate) fn add_better_move(&mut self, cell: (u8, u8), number: usize) {
        let ring = r##"fill="none" stroke="#0a7d33" stroke-width="5" display="none""##;
        self.circle(cell, 13, &format!(r#"data-better="{number}" {ring}"#));
    }

    /// Draws a label or a mark. In Connect Four it stands above its column.
    fn add_note<G: Board>(&mut self, property: &Property<G::Move>, stones: &[Stone<G::Move>]) {
        let (at, text) = match property {
            Property::Label(at, text) => (*at, text.chars().take(6).collect()),
            Property::Mark(at, Mark::Circle) => (*at, "○".to_owned()),
            Property::Mark(at, Mark::Square | Mark::Selected) => (*at, "□".to_owned()),
            Property::Mark(at, Mark::Triangle) => (*at, "△".to_owned()),
            Property::Mark(at, _) => (*at, "×".to_owned()),
            _ => return,
        };
        let (x, y) = self.centre(G::cell(at));
        if self.has_gravity {
            self.text((x, CELL / 2), "white", &text);
        } else if stones.iter().any(|stone| stone.at == at) {
            // The middle of a stone is for its number.
            self.text((x + CELL * 3 / 8, y - CELL * 3 / 8), RED, &text);
        } else {
            self.circle(G::cell(at), 13, &format!(r#"fill="{}""#, self.ground_colour()));
            self.text((x, y), RED, &text);
        }
    }

    /// The picture, with lines of text below the board.
    pub(crate) fn finish(mut self, title: &str, caption: &[String]) -> String {
        let (width, mut y) = (self.width(), self.height());
        let options = textwrap::Options::new(((width - CELL / 2) / LETTER_WIDTH) as usize);
        let mut words = String::new();
        for line in caption.iter().flat_map(|paragraph| textwrap::wrap(paragraph, &options)) {
            y += LINE_HEIGHT;
            let _ =
                writeln!(words, r#"<text x="10" y="{y}" font-size="14">{}</text>"#, escaped(&line));
        }
        let height = y + if caption.is_empty() { 0 } else { LINE_HEIGHT / 2 };
        self.elements += &words;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" role=\"img\">\n\
             <title>{}</title>\n<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>\n{}</svg>\n",
            escaped(title),
            self.elements
        )
    }
}

/// A file that shows the moves up to a node, its labels, the players and the comments on the way.
pub(crate) fn svg<G: Board>(tree: &Tree<G>, id: NodeId) -> String {
    let (mut diagram, (stones, _)) = (Diagram::of(tree, id), tree.stones_at(id));
    for property in &tree.node(id).properties {
        diagram.add_note::<G>(property, &stones);
    }
    let kind = if G::HAS_GRAVITY { GameKind::Connect4 } else { GameKind::Gomoku };
    let rule = tree.board().gomoku_rule().map(|rule| format!(", {rule}")).unwrap_or_default();
    let result = tree.ending.as_ref().filter(|_| id == tree.end_of_line(NodeId::ROOT));
    let result = result.map(|ending| format!(": {}", ending.outcome.word())).unwrap_or_default();
    let title = format!("{}{rule}{result}", kind.title());

    let named = Side::BOTH.into_iter().filter(|&side| !tree.players[side].is_empty());
    let mut caption = vec![title.clone()];
    caption.extend(named.map(|side| format!("{}: {}", kind.colours()[side], tree.players[side])));
    caption.extend(tree.opening_name(id).map(|name| format!("Opening: {name}")));
    let turns = tree.path_to(id).into_iter().filter_map(|id| tree.node(id).ply);
    let passes = (1..).zip(turns).filter(|(_, ply)| ply.played.is_none());
    caption.extend(passes.map(|(number, _): (u32, _)| format!("{number} is a pass.")));
    caption.extend(tree.comments_to(id).into_iter().map(|(number, text)| match number {
        0 => text,
        _ => format!("{number}. {text}"),
    }));
    diagram.finish(&title, &caption)
}
