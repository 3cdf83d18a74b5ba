//! The colours and characters that this terminal can show.

use crate::game::Side;
use crate::text::view::Grid;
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
        Self { colours, unicode: cfg!(windows) || utf8 && term != "linux" }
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

    /// Empty cells, and the board's background.
    pub(super) fn board(self, grid: &Grid) -> Style {
        let (marks, ground) = if grid.has_gravity {
            (self.colour(25, Color::Gray), self.colour(17, Color::Blue))
        } else {
            (self.colour(94, Color::Black), self.colour(179, Color::Yellow))
        };
        Style::new().fg(marks).bg(ground)
    }

    pub(super) fn stone(self, grid: &Grid, side: Side) -> Style {
        let colour = match (grid.has_gravity, side) {
            (false, Side::First) => self.colour(16, Color::Black),
            (false, Side::Second) => self.colour(231, Color::White),
            (true, Side::First) => self.colour(41, Color::LightGreen),
            (true, Side::Second) => self.colour(212, Color::LightMagenta),
        };
        self.board(grid).fg(colour)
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

    /// The stones of the winning line.
    pub(super) fn winning(self, stone: Style) -> Style {
        if self.colours == Colours::None {
            stone.reversed()
        } else {
            stone.bg(self.colour(160, Color::Red))
        }
    }

    pub(super) fn accent(self) -> Style {
        Style::new().fg(self.colour(172, Color::Yellow)).bold()
    }
}
