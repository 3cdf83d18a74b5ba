//! Who plays a side.

use crate::arena::outside::Launch;
use crate::player::BuiltIn;
use crate::record::files::printable;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

const UNNAMED: &str = "human";
const MAX_NAME_CHARS: usize = 24;

/// A player as it is named on the command line, and as it displays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) enum Seat {
    Human(String),
    BuiltIn(BuiltIn),
    /// An outside engine's command line.
    Command(String),
}

impl Seat {
    pub(super) fn person() -> Self {
        Self::Human(UNNAMED.into())
    }

    /// The seat for a name in a game file. A file never gets to name a command to run.
    pub(super) fn for_recorded(name: &str) -> Self {
        let computer = BuiltIn::from_name(name).map(Self::BuiltIn);
        let name: String = printable(name).chars().take(MAX_NAME_CHARS).collect();
        computer.unwrap_or_else(|| Self::human(&name).unwrap_or_else(|_| Self::person()))
    }

    fn human(name: &str) -> Result<Self, String> {
        let name = name.trim();
        let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        if !fits || name.chars().any(char::is_control) {
            return Err(format!("a name has 1 to {MAX_NAME_CHARS} printable characters"));
        }
        Ok(Self::Human(name.into()))
    }

    pub(super) fn is_human(&self) -> bool {
        matches!(self, Self::Human(_))
    }

    /// The name in results and scores.
    pub(super) fn name(&self) -> String {
        match self {
            Self::Human(name) => name.clone(),
            Self::Command(line) => Launch::parse(line)
                .map_or_else(|_| line.clone(), |launch| printable(&launch.default_name()).into()),
            Self::BuiltIn(_) => self.to_string(),
        }
    }
}

impl FromStr for Seat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (kind, detail) =
            text.split_once(':').map_or((text, None), |(kind, detail)| (kind, Some(detail)));
        match (kind.to_ascii_lowercase().as_str(), detail) {
            ("human", None) => Ok(Self::person()),
            ("human", Some(name)) => Self::human(name),
            ("level", _) => BuiltIn::from_name(text).map(Self::BuiltIn).ok_or("levels are level:1 to level:10".into()),
            ("cmd", Some(line)) if !line.trim().is_empty() => Ok(Self::Command(line.trim().into())),
            _ => BuiltIn::from_name(text).map(Self::BuiltIn).ok_or_else(|| {
                "a player is human, human:NAME, level:N, random, greedy, minimax, engine or cmd:COMMAND".into()
            }),
        }
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human(name) if name == UNNAMED => f.write_str(UNNAMED),
            Self::Human(name) => write!(f, "human:{name}"),
            Self::BuiltIn(player) => player.fmt(f),
            Self::Command(line) => write!(f, "cmd:{line}"),
        }
    }
}

impl TryFrom<String> for Seat {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Seat> for String {
    fn from(seat: Seat) -> Self {
        seat.to_string()
    }
}
