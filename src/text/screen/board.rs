//! Draws a [`Grid`] as large as fits, and tells which cell a click is on. It knows of no game or page.

use super::disc::Disc;
use super::theme::{Colours, Theme};
use crate::text::grid::{Content, Grid, Label, Spot, Square, Tone, columns};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};

/// Where the board lies on the screen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placement {
    /// All that is drawn, with the letters and numbers around the cells.
    pub(super) area: Rect,
    /// The cells in view. Each ends with a column that parts it from its right neighbour, and one
    /// more such column begins the row.
    cells: Rect,
    /// A cell's height in rows.
    scale: u16,
    /// A cell's width in columns: twice its height, which looks square, unless labels need more.
    pitch: u16,
    /// The cell at the top left. A board that does not fit scrolls to keep the cursor in view.
    corner: Spot,
}

/// Columns at the left, for the numbers of the rows or for the frame.
fn margin(grid: &Grid) -> u16 {
    if grid.has_gravity { 1 } else { 3 }
}

impl Placement {
    /// The columns that the board needs at its smallest.
    pub(super) fn least_width(grid: &Grid) -> u16 {
        margin(grid) + 2 * u16::from(grid.width) + 2
    }

    /// Fits the board into the top left of `room`. It scrolls from `self` as little as it can.
    pub(super) fn refit(self, grid: &Grid, room: Rect, cursor: Spot) -> Self {
        let (columns, rows) =
            (room.width.saturating_sub(margin(grid) + 2), room.height.saturating_sub(1));
        let (width, height) = (u16::from(grid.width), u16::from(grid.height));
        let scale = (columns / 2 / width).min(rows / height).max(1);
        let is_spread = scale == 1 && 3 * width <= columns && grid.has_long_labels();
        let pitch = 2 * scale + u16::from(is_spread);
        let (across, down) = (width.min(columns / pitch), height.min(rows / scale));
        // The first of `shown` cells out of `all`, as near to `old` as keeps `wanted` in view.
        let scroll = |old: u16, wanted: u16, shown: u16, all: u16| {
            old.min(wanted).max((wanted + 1).saturating_sub(shown)).min(all - shown.max(1))
        };
        let from_top = |y: u8| (height - 1).saturating_sub(y.into());
        let x = scroll(self.corner.x.into(), cursor.x.into(), across, width);
        let y = height - 1 - scroll(from_top(self.corner.y), from_top(cursor.y), down, height);
        let cells = Rect::new(room.x + margin(grid), room.y + 1, across * pitch + 1, down * scale);
        // A last row, where there is room for it, closes the frame.
        let area = Rect::new(room.x, room.y, margin(grid) + cells.width + 1, cells.height + 2);
        let (area, cells) = (area.intersection(room), cells.intersection(room));
        Self { area, cells, scale, pitch, corner: Spot { x: x as u8, y: y as u8 } }
    }

    pub(super) fn spot_at(self, click: Position) -> Option<Spot> {
        let offset = (click.x.checked_sub(self.cells.x)?, click.y.checked_sub(self.cells.y)?);
        self.cells.contains(click).then(|| Spot {
            x: self.corner.x + (offset.0.saturating_sub(1) / self.pitch) as u8,
            y: self.corner.y - (offset.1 / self.scale) as u8,
        })
    }

    /// Every cell in view, and the characters of its stone, which is so many columns wide.
    fn in_view(self, width: u16) -> impl Iterator<Item = (Spot, Rect)> {
        let Self { cells, scale, pitch, corner, .. } = self;
        let cell = move |(across, down): (u16, u16)| {
            let spot = Spot { x: corner.x + across as u8, y: corner.y - down as u8 };
            let (x, y) = (cells.x + across * pitch + 1, cells.y + down * scale);
            (spot, Rect::new(x, y, width, scale))
        };
        let across = cells.width.saturating_sub(1) / pitch;
        (0..cells.height / scale)
            .flat_map(move |down| (0..across).map(move |x| (x, down)))
            .map(cell)
    }

    /// `cursor` is marked only where a person can move.
    pub(super) fn draw(self, buffer: &mut Buffer, grid: &Grid, cursor: Option<Spot>, theme: Theme) {
        let size = f32::from(self.scale);
        let radius = if grid.has_gravity { 0.84 * size } else { (size - 0.4).min(0.94 * size) };
        // A disc of an odd height has a character at its middle. One of an even height has four.
        let is_even = self.scale.is_multiple_of(2) && theme.has_discs();
        let width = 2 * self.scale - u16::from(!is_even);
        let disc =
            (self.scale > 1 && theme.has_discs()).then(|| Disc::new(width, self.scale, radius));
        buffer.set_style(self.area, theme.board(grid));
        let mut painter = Painter { buffer, grid, cursor, theme, disc, placement: self };
        // Each layer covers the one before, and at the smallest scale spills into its neighbours.
        let layers = [
            Painter::coordinates,
            Painter::ground,
            Painter::tint,
            Painter::square,
            Painter::brackets,
        ];
        for layer in layers {
            self.in_view(width).for_each(|(spot, place)| layer(&mut painter, spot, place));
        }
    }
}

/// The character in the middle of a cell, or just above and to the left of it.
fn middle(place: Rect) -> Position {
    Position::new(place.x + (place.width - 1) / 2, place.y + (place.height - 1) / 2)
}

struct Painter<'a> {
    buffer: &'a mut Buffer,
    grid: &'a Grid,
    cursor: Option<Spot>,
    theme: Theme,
    /// The shape of a stone, if it is larger than a character.
    disc: Option<Disc>,
    placement: Placement,
}

impl Painter<'_> {
    /// Writes text around `at`, as far as it is within the board.
    fn write(&mut self, at: Position, text: &str, style: Style) {
        let area = self.placement.area;
        let start = Position::new(at.x.saturating_sub((columns(text) as u16 - 1) / 2), at.y);
        if area.contains(start) {
            self.buffer.set_stringn(start.x, start.y, text, (area.right() - start.x).into(), style);
        }
    }

    fn coordinates(&mut self, spot: Spot, place: Rect) {
        let (Placement { cells, corner, pitch, .. }, at) = (self.placement, middle(place));
        let plain = self.theme.coordinates(self.grid);
        let style = |is_chosen| if is_chosen { plain.reversed() } else { plain };
        if spot.y == corner.y {
            let label = self.grid.column_label(spot.x);
            // Two-digit labels run together at the smallest scale, so only the last digit shows.
            let label = if pitch == 2 { &label[label.len() - 1..] } else { &label };
            let style = style(self.cursor.is_some_and(|cursor| cursor.x == spot.x));
            self.write(Position::new(at.x, cells.y - 1), label, style);
        }
        if spot.x == corner.x && !self.grid.has_gravity {
            let style = style(self.cursor.is_some_and(|cursor| cursor.y == spot.y));
            self.write(Position::new(cells.x - 2, at.y), &format!("{:>2}", spot.y + 1), style);
        }
    }

    /// Draws a cell as it is when empty.
    fn ground(&mut self, spot: Spot, place: Rect) {
        let (grid, theme) = (self.grid, self.theme);
        if theme.unicode && !grid.has_gravity {
            self.lines(spot, place);
        } else if !theme.has_discs() {
            self.write(middle(place), if theme.unicode { "○" } else { "." }, theme.board(grid));
        } else if self.disc.is_none() {
            self.small_stone(place, theme.board(grid));
        }
    }

    /// Draws the lines that meet in a point, as far as its cell reaches.
    fn lines(&mut self, spot: Spot, place: Rect) {
        let (grid, at, style) = (self.grid, middle(place), self.theme.board(self.grid));
        let (is_top, is_bottom) = (spot.y + 1 == grid.height, spot.y == 0);
        let (is_left, is_right) = (spot.x == 0, spot.x + 1 == grid.width);
        // Where a cell's middle lies between characters, its lines run along their edges.
        let is_between = place.width.is_multiple_of(2);
        let left = if is_left { at.x + u16::from(is_between) } else { place.x };
        let right = if is_right { at.x + 1 } else { place.x + self.placement.pitch };
        let top = if is_top { at.y + 1 } else { place.y };
        let bottom = if is_bottom { at.y + 1 } else { place.bottom() };
        for y in top..bottom {
            self.write(Position::new(at.x, y), if is_between { "▕" } else { "│" }, style);
        }
        if is_between {
            self.buffer.set_style(Rect::new(left, at.y, right - left, 1), Modifier::UNDERLINED);
            if grid.is_star(spot) {
                self.write(at, "▗▖", style);
                self.write(Position::new(at.x, at.y + 1), "▝▘", style);
            }
            return;
        }
        (left..right).for_each(|x| self.write(Position::new(x, at.y), "─", style));
        let third = |is_first: bool, is_last: bool| usize::from(!is_first) + usize::from(is_last);
        let crossings = [["┌", "┬", "┐"], ["├", "┼", "┤"], ["└", "┴", "┘"]];
        let crossing = crossings[third(is_top, is_bottom)][third(is_left, is_right)];
        // A dot must not pass for a small black stone.
        let Theme { colours, clips, .. } = self.theme;
        let is_distinct = self.disc.is_some() || colours == Colours::Indexed && !clips;
        let star = if is_distinct { "●" } else { "╋" };
        self.write(at, if grid.is_star(spot) { star } else { crossing }, style);
    }

    /// The large circle counts as one column, but most terminals let it reach into the next.
    fn small_stone(&mut self, place: Rect, style: Style) {
        self.write(middle(place), if self.theme.clips { "●" } else { "⬤ " }, style);
    }

    /// Colours the ground of a cell that should catch the eye.
    fn tint(&mut self, spot: Spot, place: Rect) {
        let (grid, theme) = (self.grid, self.theme);
        let tint = match grid.at(spot) {
            _ if theme.has_discs() && self.cursor == Some(spot) => theme.cursor(grid),
            square if square.is_winning => theme.winning(),
            square if theme.has_discs() && square.is_last => theme.last_move(grid),
            square if square.is_barred => {
                let cell = Rect { width: self.placement.pitch, ..place };
                return self.buffer.set_style(cell, theme.barred());
            }
            _ => return,
        };
        let width = place.width.max(1 + u16::from(theme.has_discs()));
        self.buffer.set_style(Rect { width, ..place }, tint);
    }

    /// Draws the stone or the mark of a cell, and its label.
    fn square(&mut self, spot: Spot, place: Rect) {
        let (grid, theme) = (self.grid, self.theme);
        let Square { content, label, .. } = grid.at(spot);
        let plain =
            |text: char, style: Style| Some((text.to_string(), Style { bg: None, ..style }));
        let (fill, text) = match (*content, label) {
            (Content::Stone(side), Some(Label { text, .. })) => {
                let style = theme.on_stone(grid, side);
                (style.bg, Some((text.clone(), style)))
            }
            (Content::Stone(side), None) if self.disc.is_some() => {
                (theme.stone(grid, side).fg, None)
            }
            (Content::Stone(side), None) if theme.has_discs() => {
                return self.small_stone(place, Style { bg: None, ..theme.stone(grid, side) });
            }
            (Content::Stone(side), None) => {
                (None, plain(grid.letter(side), theme.stone(grid, side)))
            }
            (_, Some(Label { text, tone: Tone::Plain })) => {
                (None, Some((text.clone(), Style { bg: None, ..theme.label(grid, Tone::Plain) })))
            }
            (_, Some(Label { text, tone })) => {
                let style = theme.label(grid, *tone);
                (style.bg, Some((text.clone(), style)))
            }
            (Content::Hint, None) => {
                let style = theme.label(grid, Tone::Best);
                (style.bg, Some(("?".into(), style)))
            }
            (Content::Empty, None) => (None, None),
            (Content::Forbidden, None) => (None, plain('#', theme.alert(grid))),
            (Content::Threat(owner, length), None) => {
                let style = owner.map_or(theme.alert(grid), |side| theme.stone(grid, side).bold());
                // With colour to say whose it is, a threat can show how long a row it would make.
                let digit = char::from(b'0' + length);
                (None, plain(if theme.has_discs() { digit } else { grid.symbol(*content) }, style))
            }
        };
        let hole = theme.board(grid).fg.filter(|_| grid.has_gravity);
        let fill = fill.or(hole).filter(|_| self.disc.is_some());
        if let (Some(disc), Some(colour)) = (&self.disc, fill) {
            disc.draw(self.buffer, place.as_position(), colour);
        }
        if let Some((text, style)) = text {
            // Where cells are two columns wide, a third character would cover the neighbour's.
            let is_cut = self.placement.pitch == 2 && text.len() == 3 && text.is_ascii();
            let is_number = matches!(content, Content::Stone(_));
            let text = if !is_cut {
                &text
            } else if is_number {
                &text[1..]
            } else {
                &text[..2]
            };
            let style = Style { bg: fill.or(style.bg), ..style };
            if style.bg.is_some() && theme.has_discs() && place.height <= 2 {
                // A small stone's middle is two columns wide, and must not be left lopsided.
                self.write(middle(place), "  ", style);
            }
            self.write(middle(place), text, style);
        }
    }

    /// Marks the last move and the cursor where stones are letters.
    fn brackets(&mut self, spot: Spot, place: Rect) {
        let square = self.grid.at(spot);
        let pair = match () {
            () if self.theme.has_discs() => return,
            () if self.cursor == Some(spot) => ["[", "]"],
            () if square.is_last => ["(", ")"],
            () => return,
        };
        let (at, style) = (middle(place), Style { bg: None, ..self.theme.alert(self.grid) });
        for (x, bracket) in [at.x - 1, at.x + 1].into_iter().zip(pair) {
            // A label that reaches here matters more.
            if self.buffer.cell((x, at.y)).is_some_and(|cell| " ─()".contains(cell.symbol())) {
                self.write(Position::new(x, at.y), bracket, style);
            }
        }
    }
}
