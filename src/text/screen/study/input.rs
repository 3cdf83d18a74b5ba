//! The line for typing, with a caret, since a comment may be long and need mending in the middle.

use crate::notation::printable;
use crate::text::grid::columns;
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

#[derive(Default)]
pub(super) struct InputLine {
    before: String,
    after: String,
}

impl InputLine {
    pub(super) fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    pub(super) fn text(&self) -> String {
        self.before.clone() + &self.after
    }

    pub(super) fn take(&mut self) -> String {
        std::mem::take(self).text()
    }

    pub(super) fn insert(&mut self, text: &str) {
        self.before += &printable(text);
    }

    pub(super) fn edit(&mut self, key: KeyCode) {
        let Self { before, after } = self;
        match key {
            KeyCode::Char(typed) => self.insert(&typed.to_string()),
            KeyCode::Backspace => drop(before.pop()),
            KeyCode::Delete if !after.is_empty() => drop(after.remove(0)),
            KeyCode::Left => before.pop().into_iter().for_each(|moved| after.insert(0, moved)),
            KeyCode::Right if !after.is_empty() => before.push(after.remove(0)),
            KeyCode::Home => after.insert_str(0, &std::mem::take(before)),
            KeyCode::End => before.push_str(&std::mem::take(after)),
            _ => {}
        }
    }

    /// `advice` stands there while nothing is typed.
    pub(super) fn draw(&self, frame: &mut Frame<'_>, area: Rect, advice: &str) {
        // Up to a quarter of the row is kept for what follows the caret.
        let room = usize::from(area.width.saturating_sub(3));
        let room = room - columns(&self.after).min(room / 4);
        let starts = self.before.char_indices().rev().map(|(start, _)| &self.before[start..]);
        let before = starts.take_while(|end| columns(end) <= room).last().unwrap_or_default();
        let advice = if self.is_empty() { advice } else { "" };
        frame.render_widget(
            Line::from(vec![format!("> {before}{}", self.after).into(), advice.dim()]),
            area,
        );
        frame.set_cursor_position((area.x + 2 + columns(before) as u16, area.y));
    }
}
