//! The panel beside the study board. Most of what it shows can be clicked.

use crate::game::Side;
use crate::text::grid::columns;
use crate::text::screen::theme::{Colours, Theme};
use crate::text::study::command::Command;
use crate::text::study::view::{Link, View};
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::symbols::bar;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Sparkline, SparklineBar, Wrap};

const BUTTONS: &[&str] =
    &["prove", "comment", "promote", "prune", "undo", "setup", "open", "save", "help"];
const SET_UP_BUTTONS: &[&str] = &["done", "cancel", "clear", "turn"];
/// The engine's lines get this many rows even while there are none, so that nothing below jumps.
const LEAST_LINES: usize = 3;
const ASCII_BARS: bar::Set<'static> = bar::Set {
    full: "#",
    seven_eighths: "#",
    three_quarters: "#",
    five_eighths: "=",
    half: "=",
    three_eighths: "=",
    one_quarter: "_",
    one_eighth: "_",
    empty: " ",
};

pub(super) struct Panel<'a, 'b> {
    pub(super) frame: &'a mut Frame<'b>,
    pub(super) theme: Theme,
    /// The rows that are still free.
    pub(super) room: Rect,
    /// What a click does, and where.
    pub(super) links: &'a mut Vec<(Rect, Command)>,
}

/// Each word's row and column, when they are written in rows of this width from column `x` on.
fn flow(links: &[Link], mut x: u16, gap: u16, width: u16) -> Vec<(u16, u16)> {
    let mut row = 0;
    let place = |link: &Link| {
        let length = columns(&link.text).min(width.into()) as u16;
        if x > 0 && x + length > width {
            (row, x) = (row + 1, 0);
        }
        x += length + gap;
        (row, x - length - gap)
    };
    links.iter().map(place).collect()
}

impl Panel<'_, '_> {
    pub(super) fn draw(mut self, view: &View) {
        let words = if view.is_setting_up { SET_UP_BUTTONS } else { BUTTONS };
        let button = |word: &&str| {
            Some(Link { text: format!("[{word}]"), command: Command::parse(word).ok()? })
        };
        let buttons: Vec<_> = words.iter().filter_map(button).collect();
        let rows = flow(&buttons, 0, 1, self.room.width).last().map_or(0, |&(row, _)| row + 1);
        let place = self.bottom(rows);
        self.words(place, "", &buttons, None);

        self.text(&view.status, self.theme.accent());
        for line in &view.activity {
            self.text(line, Style::new());
        }
        if view.is_setting_up {
            return;
        }
        let most_lines = usize::from(self.room.height / 2);
        for index in 0..view.lines.len().max(LEAST_LINES).min(most_lines) {
            let place = self.top(1);
            view.lines.get(index).into_iter().for_each(|line| self.link(place, line, Style::new()));
        }
        let graph = self.bottom((self.room.height / 4).min(8));
        self.graph(graph, view);
        for (lead, links) in [("Next: ", &view.next), ("Known: ", &view.known)] {
            let rows =
                flow(links, lead.len() as u16, 2, self.room.width).last().map_or(0, |it| it.0 + 1);
            let place = self.top(rows.min((self.room.height / 3).max(1)));
            self.words(place, lead, links, None);
        }
        self.top(u16::from(self.room.height > 6));
        self.words(self.room, "", &view.line, Some(view.index));
    }

    fn top(&mut self, rows: u16) -> Rect {
        let taken = Rect { height: rows.min(self.room.height), ..self.room };
        self.room =
            Rect { y: taken.bottom(), height: self.room.height - taken.height, ..self.room };
        taken
    }

    fn bottom(&mut self, rows: u16) -> Rect {
        let height = rows.min(self.room.height);
        self.room.height -= height;
        Rect { y: self.room.bottom(), height, ..self.room }
    }

    fn text(&mut self, text: &str, style: Style) {
        let text = Paragraph::new(text).style(style).wrap(Wrap { trim: true });
        let place = self.top(text.line_count(self.room.width) as u16);
        self.frame.render_widget(text, place);
    }

    /// What does not fit is cut off between words, since half a point's name is another point's.
    fn link(&mut self, place: Rect, link: &Link, style: Style) {
        let mut text = link.text.as_str();
        while columns(text) > place.width.into()
            && let Some((start, _)) = text.rsplit_once(' ')
        {
            text = start;
        }
        self.frame.render_widget(Line::styled(text, style), place);
        self.links.push((place, link.command.clone()));
    }

    /// Writes links like running text, and scrolls to keep the chosen one in sight.
    fn words(&mut self, area: Rect, lead: &str, links: &[Link], chosen: Option<usize>) {
        let places =
            flow(links, lead.len() as u16, if lead.is_empty() { 1 } else { 2 }, area.width);
        let (Some(&(last, _)), false) = (places.last(), area.is_empty()) else { return };
        let wanted = chosen.map_or(0, |index| places[index].0).saturating_sub(area.height / 2);
        let first = wanted.min((last + 1).saturating_sub(area.height));
        self.frame.render_widget(Span::styled(lead, Style::new().dim()), area);
        for (index, (link, (row, x))) in links.iter().zip(places).enumerate() {
            if (first..first + area.height).contains(&row) {
                let place =
                    Rect::new(area.x + x, area.y + row - first, columns(&link.text) as u16, 1);
                let style =
                    if chosen == Some(index) { Style::new().reversed() } else { Style::new() };
                self.link(place.intersection(area), link, style);
            }
        }
    }

    /// The first side's chance along the line, as its colour rising into the other's.
    fn graph(&mut self, area: Rect, view: &View) {
        let (count, theme) = (view.chances.len(), self.theme);
        if count < 2 || area.is_empty() {
            return;
        }
        let [first, second] =
            Side::BOTH.map(|side| theme.stone(&view.grid, side).fg.unwrap_or_default());
        // Pure black would be lost on a dark terminal.
        let first = if view.grid.has_gravity { first } else { theme.colour(239, Color::DarkGray) };
        let width = usize::from(area.width).min(4 * count);
        let mut bars = Vec::new();
        for column in 0..width {
            // A column may stand for several positions, or a position have several columns.
            let (from, to) = (column * count / width, (column + 1) * count / width);
            let index = if (from..to).contains(&view.index) { view.index } else { from };
            let style = match (index == view.index, theme.colours) {
                (true, Colours::None) => Style::new().reversed(),
                (true, _) => Style::new()
                    .fg(theme.colour(172, Color::Yellow))
                    .bg(theme.colour(223, Color::LightYellow)),
                (false, _) => Style::new().fg(first).bg(second),
            };
            let height = view.chances[index].map(|(chance, _)| (1000.0 * chance) as u64);
            bars.push(SparklineBar::from(height).style(height.map(|_| style)));
            let place = Rect { x: area.x + column as u16, width: 1, ..area };
            self.links.push((place, view.line[index].command.clone()));
        }
        let symbols = if theme.unicode { bar::NINE_LEVELS } else { ASCII_BARS };
        let graph =
            Sparkline::default().data(bars).max(1000).bar_set(symbols).absent_value_symbol(".");
        self.frame.render_widget(graph, area);
    }
}
