//! Draws the board as large as fits, and tells which cell a click is on.

use super::theme::Theme;
use crate::text::view::{Content, Grid, Spot, Square};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

/// Columns at the left, for the numbers of the rows.
const MARGIN: u16 = 3;
const DISC: [&str; 2] = ["▟██▙", "▜██▛"];

/// Where the board lies on the screen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    /// The cells in view, with a spare column at the right for a bracket.
    pub(super) area: Rect,
    /// A cell is this many rows high and twice as many columns wide.
    scale: u16,
    /// The cell at the top left. A board that does not fit scrolls to keep the cursor in view.
    corner: Spot,
}

impl Placement {
    /// Fits the board into `room`, below a row of labels. It scrolls from `self` as little as it can.
    pub(super) fn refit(self, grid: &Grid, room: Rect, cursor: Spot) -> Self {
        let (columns, rows) =
            (room.width.saturating_sub(MARGIN + 1) / 2, room.height.saturating_sub(1));
        let (width, height) = (u16::from(grid.width), u16::from(grid.height));
        let scale =
            (columns / width).min(rows / height).clamp(1, if grid.has_gravity { 3 } else { 2 });
        let (across, down) = (width.min(columns / scale), height.min(rows / scale));
        // The first of `shown` cells out of `all`, as near to `old` as keeps `wanted` in view.
        let scroll = |old: u16, wanted: u16, shown: u16, all: u16| {
            old.min(wanted).max((wanted + 1).saturating_sub(shown)).min(all - shown.max(1))
        };
        let from_top = |y: u8| (height - 1).saturating_sub(y.into());
        let x = scroll(self.corner.x.into(), cursor.x.into(), across, width);
        let y = height - 1 - scroll(from_top(self.corner.y), from_top(cursor.y), down, height);
        let area = Rect::new(room.x + MARGIN, room.y + 1, across * scale * 2 + 1, down * scale);
        Self { area: area.intersection(room), scale, corner: Spot { x: x as u8, y: y as u8 } }
    }

    pub(super) fn spot_at(self, click: Position) -> Option<Spot> {
        let offset = (click.x.checked_sub(self.area.x)?, click.y.checked_sub(self.area.y)?);
        // The spare column belongs to the last cell.
        let column = offset.0.min(self.area.width.checked_sub(2)?);
        self.area.contains(click).then(|| Spot {
            x: self.corner.x + (column / (2 * self.scale)) as u8,
            y: self.corner.y - (offset.1 / self.scale) as u8,
        })
    }

    /// Every cell in view, and where its middle is drawn.
    fn cells(self) -> impl Iterator<Item = (Spot, Position)> {
        let Self { area, scale, corner } = self;
        let cell = move |(across, down): (u16, u16)| {
            let spot = Spot { x: corner.x + across as u8, y: corner.y - down as u8 };
            (
                spot,
                Position::new(area.x + (2 * across + 1) * scale, area.y + down * scale + scale / 2),
            )
        };
        let across = area.width.saturating_sub(1) / (2 * scale);
        (0..area.height / scale).flat_map(move |down| (0..across).map(move |x| (x, down))).map(cell)
    }

    /// `cursor` is marked only where a person can move.
    pub(super) fn draw(self, buffer: &mut Buffer, grid: &Grid, cursor: Option<Spot>, theme: Theme) {
        buffer.set_style(self.area, theme.board(grid));
        for (spot, at) in self.cells() {
            if spot.y == self.corner.y {
                let is_chosen = cursor.is_some_and(|cursor| cursor.x == spot.x);
                let label = grid.column_label(spot.x);
                // Two-digit labels run together at the smallest scale, so only the last digit shows.
                let label = if self.scale == 1 { &label[label.len() - 1..] } else { &label };
                buffer.set_string(at.x, self.area.y - 1, label, label_style(is_chosen, theme));
            }
            if spot.x == self.corner.x && !grid.has_gravity {
                let style = label_style(cursor.is_some_and(|cursor| cursor.y == spot.y), theme);
                buffer.set_string(self.area.x - MARGIN, at.y, format!("{:>2}", spot.y + 1), style);
            }
            self.draw_square(buffer, grid, grid.at(spot), at, theme);
        }
        // Brackets come last, since at the smallest scale neighbours share a column.
        for (_, at) in self.cells().filter(|(spot, _)| grid.at(*spot).is_last) {
            if self.draws_discs(theme) {
                buffer.set_string(at.x, at.y + 1, "^", theme.alert(grid));
            } else {
                bracket(buffer, at, ["(", ")"], theme.alert(grid));
            }
        }
        for (_, at) in self.cells().filter(|(spot, _)| Some(*spot) == cursor) {
            bracket(buffer, at, ["[", "]"], theme.alert(grid));
        }
    }

    fn draws_discs(self, theme: Theme) -> bool {
        self.scale == 3 && theme.has_discs()
    }

    fn draw_square(
        self,
        buffer: &mut Buffer,
        grid: &Grid,
        square: Square,
        at: Position,
        theme: Theme,
    ) {
        let style = match square.content {
            Content::Empty => theme.board(grid),
            Content::Stone(side) if square.is_winning => theme.winning(theme.stone(grid, side)),
            Content::Stone(side) | Content::Threat(Some(side), _) => theme.stone(grid, side).bold(),
            Content::Forbidden | Content::Hint | Content::Threat(None, _) => theme.alert(grid),
        };
        let symbol = match square.content {
            Content::Stone(_) if self.draws_discs(theme) => {
                (0..).zip(DISC).for_each(|(row, text)| {
                    buffer.set_string(at.x - 2, at.y - 1 + row, text, style);
                });
                return;
            }
            Content::Stone(_) if theme.has_discs() => '●',
            Content::Empty if theme.unicode => '·',
            // With colour to say whose it is, a threat can show how long a row it would make.
            Content::Threat(_, length) if theme.has_discs() => char::from(b'0' + length),
            content => grid.symbol(content),
        };
        buffer.set_string(at.x, at.y, symbol.to_string(), style);
    }
}

fn label_style(is_chosen: bool, theme: Theme) -> Style {
    if is_chosen { theme.accent().reversed() } else { Style::new() }
}

fn bracket(buffer: &mut Buffer, at: Position, [open, close]: [&str; 2], style: Style) {
    buffer.set_string(at.x - 1, at.y, open, style);
    buffer.set_string(at.x + 1, at.y, close, style);
}
