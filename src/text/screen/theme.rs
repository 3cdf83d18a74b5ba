//! The colours and characters that this terminal can show.

use crate::game::Side;
use crate::text::grid::{Grid, Tone};
use crate::text::view::Mood;
use ratatui::style::{Color, Style};
use std::env;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colours {
    None,
    Sixteen,
    Indexed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Theme {
    pub(super) colours: Colours,
    pub(super) unicode: bool,
    /// Whether a character that is wider than its column is cut off there, as in xterm.
    pub(super) clips: bool,
}

impl Theme {
    pub(super) fn from_environment() -> Self {
        let variable = |name| env::var(name).ok().filter(|value: &String| !value.is_empty());
        let term = variable("TERM").unwrap_or_default();
        let colours = if variable("NO_COLOR").is_some() || term.starts_with("vt") {
            Colours::None
        } else if term.contains("256") || variable("COLORTERM").is_some() || cfg!(windows) {
            Colours::Indexed
        } else {
            Colours::Sixteen
        };
        let locale =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).unwrap_or_default();
        let utf8 = locale.to_ascii_lowercase().replace('-', "").contains("utf8");
        // The Linux console's fonts lack the block characters.
        let unicode = cfg!(windows) || utf8 && term != "linux";
        Self { colours, unicode, clips: variable("XTERM_VERSION").is_some() }
    }

    /// Whether stones can be drawn as discs, which only their colour tells apart.
    pub(super) fn has_discs(self) -> bool {
        self.unicode && self.colours != Colours::None
    }

    pub(super) fn colour(self, indexed: u8, basic: Color) -> Color {
        match self.colours {
            Colours::None => Color::Reset,
            Colours::Sixteen => basic,
            Colours::Indexed => Color::Indexed(indexed),
        }
    }

    /// The lines of the grid or the empty holes, on the board's own colour.
    pub(super) fn board(self, grid: &Grid) -> Style {
        let (marks, ground) = if grid.has_gravity {
            let holes = if self.has_discs() { Color::Black } else { Color::Gray };
            (
                self.colour(if self.has_discs() { 233 } else { 153 }, holes),
                self.colour(26, Color::Blue),
            )
        } else {
            (self.colour(94, Color::Black), self.colour(179, Color::Yellow))
        };
        Style::new().fg(marks).bg(ground)
    }

    /// The letters and numbers around the board.
    pub(super) fn coordinates(self, grid: &Grid) -> Style {
        let colour = if grid.has_gravity {
            self.colour(231, Color::White)
        } else {
            self.colour(52, Color::Black)
        };
        self.board(grid).fg(colour)
    }

    fn stone_colour(self, grid: &Grid, side: Side) -> Color {
        match (grid.has_gravity, side) {
            (false, Side::First) => self.colour(16, Color::Black),
            (false, Side::Second) => self.colour(231, Color::White),
            (true, Side::First) => self.colour(41, Color::LightGreen),
            (true, Side::Second) => self.colour(212, Color::LightMagenta),
        }
    }

    /// A small stone, or its letter, on the board.
    pub(super) fn stone(self, grid: &Grid, side: Side) -> Style {
        self.board(grid).fg(self.stone_colour(grid, side))
    }

    /// Text on a stone. Without colour, Black's is reversed.
    pub(super) fn on_stone(self, grid: &Grid, side: Side) -> Style {
        let is_dark = side == Side::First && !grid.has_gravity;
        let ink =
            if is_dark { self.colour(231, Color::White) } else { self.colour(16, Color::Black) };
        let style = Style::new().fg(ink).bg(self.stone_colour(grid, side));
        if self.colours == Colours::None && side == Side::First { style.reversed() } else { style }
    }

    /// A label where there is no stone.
    pub(super) fn label(self, grid: &Grid, tone: Tone) -> Style {
        let ground = match tone {
            Tone::Plain => return self.coordinates(grid).bold(),
            Tone::Best => self.colour(51, Color::LightCyan),
            Tone::Good => self.colour(151, Color::Green),
            // Red would pass for a pink disc.
            Tone::Bad if grid.has_gravity => self.colour(245, Color::Gray),
            Tone::Bad => self.colour(210, Color::LightRed),
        };
        let style = Style::new().fg(self.colour(16, Color::Black)).bg(ground);
        if tone == Tone::Best { style.bold() } else { style }
    }

    /// Marks that must stand out from the board.
    pub(super) fn alert(self, grid: &Grid) -> Style {
        let colour = if grid.has_gravity {
            self.colour(226, Color::LightYellow)
        } else {
            self.colour(124, Color::Red)
        };
        self.board(grid).fg(colour).bold()
    }

    /// What lies under the stones of the winning line.
    pub(super) fn winning(self) -> Style {
        if self.colours == Colours::None {
            Style::new().reversed()
        } else {
            Style::new().bg(self.colour(160, Color::Red))
        }
    }

    /// What lies under the stone of the last move.
    pub(super) fn last_move(self, grid: &Grid) -> Style {
        let indexed = if grid.has_gravity { 75 } else { 166 };
        Style::new().bg(self.colour(indexed, Color::Cyan))
    }

    /// What lies under the cursor.
    pub(super) fn cursor(self, grid: &Grid) -> Style {
        let indexed = if grid.has_gravity { 220 } else { 114 };
        Style::new()
            .bg(self.colour(indexed, if grid.has_gravity { Color::Yellow } else { Color::Green }))
    }

    /// What lies where the opening rule allows no stone.
    pub(super) fn barred(self) -> Style {
        if self.colours == Colours::None {
            Style::new().dim()
        } else {
            Style::new().bg(self.colour(137, Color::DarkGray))
        }
    }

    /// The news that a game or a puzzle has ended.
    pub(super) fn banner(self, mood: Mood) -> Style {
        let colour = match mood {
            Mood::Won => self.colour(77, Color::Green),
            Mood::Lost => self.colour(203, Color::Red),
            Mood::Neutral => self.colour(220, Color::Yellow),
        };
        Style::new().fg(colour).bold()
    }

    pub(super) fn accent(self) -> Style {
        Style::new().fg(self.colour(172, Color::Yellow)).bold()
    }
}
