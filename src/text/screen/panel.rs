//! The panel beside a game's board: the players, what is to be done, the moves and the buttons.

use super::theme::Theme;
use crate::game::Side;
use crate::text::view::{Banner, View};
use ratatui::Frame;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Paragraph, Widget, Wrap};

pub(super) const LEAST_WIDTH: u16 = 30;
pub(super) const MOST_WIDTH: u16 = 46;
pub(super) const LEAST_HEIGHT: u16 = 21;

const ASCII_BORDER: border::Set<'static> = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "=",
    horizontal_bottom: "=",
};

/// Commands that can be clicked, and where each is drawn.
#[derive(Default)]
pub(super) struct Buttons(Vec<(Rect, String)>);

impl Buttons {
    pub(super) fn at(&self, click: Position) -> Option<&str> {
        self.0.iter().find(|(place, _)| place.contains(click)).map(|(_, word)| word.as_str())
    }

    /// Sets buttons in rows from the top of `area`, and returns how many rows they need.
    fn arrange(words: &[impl AsRef<str>], area: Rect) -> (Self, u16) {
        let (mut at, mut places) = (area.as_position(), Vec::new());
        for word in words.iter().map(AsRef::as_ref) {
            let width = word.len() as u16 + 2;
            if at.x + width > area.right() && at.x > area.x {
                at = Position::new(area.x, at.y + 1);
            }
            places.push((Rect::new(at.x, at.y, width, 1).intersection(area), word.to_owned()));
            at.x += width + 1;
        }
        (Self(places), at.y - area.y + u16::from(!words.is_empty()))
    }

    fn draw(&self, frame: &mut Frame<'_>, style: Style) {
        for (place, word) in &self.0 {
            frame.render_widget(Span::styled(format!("[{word}]"), style), *place);
        }
    }
}

/// Fills an area from the top down. What comes too late to fit is left out.
struct Column<'a, 'b> {
    frame: &'a mut Frame<'b>,
    rest: Rect,
}

impl Column<'_, '_> {
    fn take(&mut self, rows: u16) -> Rect {
        let taken = Rect { height: rows.min(self.rest.height), ..self.rest };
        self.rest =
            Rect { y: taken.bottom(), height: self.rest.height - taken.height, ..self.rest };
        taken
    }

    fn put(&mut self, widget: impl Widget, rows: u16) {
        let area = self.take(rows);
        self.frame.render_widget(widget, area);
    }

    fn write(&mut self, lines: Vec<Line<'_>>) {
        let text = Paragraph::new(lines).wrap(Wrap { trim: false });
        let rows = text.line_count(self.rest.width) as u16;
        self.put(text, rows);
    }
}

pub(super) fn draw(
    frame: &mut Frame<'_>,
    area: Rect,
    view: &View,
    message: &str,
    theme: Theme,
) -> Buttons {
    let (_, button_rows) = Buttons::arrange(&view.buttons, area);
    let mut column = Column { frame, rest: area };
    column.write(players(view, theme));
    column.write(
        view.opening.iter().map(|opening| Line::from(format!("Opening: {opening}"))).collect(),
    );
    if let Some(Banner { text, mood }) = &view.banner {
        let border = if theme.unicode { border::THICK } else { ASCII_BORDER };
        let block = Block::bordered().border_set(border);
        let banner = Paragraph::new(text.to_uppercase()).centered().block(block);
        column.put(banner.style(theme.banner(*mood)), 3);
    } else {
        column.take(1);
    }
    column.write(vec![Line::styled(view.status.as_str(), theme.accent())]);
    let (mut buttons, rows) = Buttons::arrange(&view.choices, column.rest);
    buttons.draw(column.frame, theme.accent().reversed());
    column.take(rows);
    let thought = view.thought.as_deref().filter(|_| view.banner.is_none());
    column.write(
        thought.into_iter().chain([message]).filter(|it| !it.is_empty()).map(Line::from).collect(),
    );

    let list = column.take(column.rest.height.saturating_sub(button_rows));
    if list.height > 2 {
        draw_moves(column.frame, Rect { y: list.y + 1, height: list.height - 2, ..list }, view);
    }
    let (usual, _) = Buttons::arrange(&view.buttons, column.rest);
    usual.draw(column.frame, Style::new());
    buttons.0.extend(usual.0);
    buttons
}

fn players(view: &View, theme: Theme) -> Vec<Line<'static>> {
    let mut lines = Vec::new();
    for (side, shown) in Side::BOTH.into_iter().zip(&view.sides) {
        let stone = if theme.has_discs() { '●' } else { view.grid.letter(side) };
        let name = Span::raw(format!(" {} ({})", shown.colour, shown.name));
        lines.push(Line::from(vec![
            Span::styled(if view.to_move == Some(side) { ">" } else { " " }, theme.accent()),
            Span::styled(format!(" {stone} "), theme.stone(&view.grid, side)),
            if view.to_move == Some(side) { name.bold() } else { name },
        ]));
        lines.push(Line::from(format!("     {}", shown.details())));
    }
    lines
}

/// The part of the move list that holds the move on the board.
fn draw_moves(frame: &mut Frame<'_>, area: Rect, view: &View) {
    let rows = usize::from(area.height);
    let first =
        view.shown.saturating_sub(rows.div_ceil(2)).min(view.moves.len().saturating_sub(rows));
    let lines = view.moves.iter().enumerate().skip(first).take(rows).map(|(index, text)| {
        Line::styled(
            text.as_str(),
            if index + 1 == view.shown { Style::new().reversed() } else { Style::new() },
        )
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()), area);
}
