//! The main menu's items, and the settings behind them. Each front end draws them its own way.

use super::home::Defaults;
use super::{Home, Setup};

/// Scripts pick them by number, so new ones come last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Item {
    New,
    Continue,
    Load,
    Scores,
    Settings,
    Quit,
    Puzzles,
    Study,
}

impl Item {
    pub(super) const ALL: [Self; 8] = [
        Self::New,
        Self::Continue,
        Self::Load,
        Self::Scores,
        Self::Settings,
        Self::Quit,
        Self::Puzzles,
        Self::Study,
    ];

    pub(super) fn label(self) -> &'static str {
        ["New game", "Continue", "Load", "Scores", "Settings", "Quit", "Puzzles", "Study"]
            [self as usize]
    }

    /// The item with this number, or whose label begins with this text.
    pub(super) fn named(text: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        let is_named = |item: &Self| {
            text == (*item as usize + 1).to_string()
                || item.label().to_ascii_lowercase().starts_with(&text)
        };
        Self::ALL.into_iter().find(is_named).filter(|_| !text.is_empty())
    }
}

/// The stored defaults, or else the built-in ones and why.
pub(super) fn stored_setup(home: &Home) -> (Setup, Option<String>) {
    home.read::<Defaults>()
        .map_or_else(|fault| (Setup::default(), Some(fault)), |stored| (stored.setup, None))
}

/// Stores the defaults, and says how that went.
pub(super) fn store_setup(home: &Home, setup: &Setup) -> String {
    let stored = home.update(|settings: &mut Defaults| settings.setup = setup.clone());
    stored.map_or_else(
        |fault| format!("{fault}. The settings are not saved."),
        |()| "The settings are saved.".into(),
    )
}
