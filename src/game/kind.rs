//! Which game it is.

/// One of the games, as files and command lines name it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[cfg_attr(feature = "records", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "records", serde(rename_all = "lowercase"))]
#[allow(missing_docs, reason = "clap would print them as help")]
pub enum GameKind {
    #[default]
    Gomoku,
    Connect4,
}

impl GameKind {
    pub(crate) fn title(self) -> &'static str {
        ["Gomoku", "Connect Four"][self as usize]
    }

    /// The names of the sides, in playing order.
    pub(crate) fn colours(self) -> [&'static str; 2] {
        [["black", "white"], ["green", "pink"]][self as usize]
    }
}
