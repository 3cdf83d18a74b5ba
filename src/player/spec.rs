//! How a player is named, on every command line and in stored files.

use super::external::{ExternalEngine, Launch};
use super::{BuiltIn, Playable, Player};
use crate::notation::printable;
use crate::search::StopSignal;
use serde_with::{DeserializeFromStr, DisplayFromStr, SerializeDisplay, serde_as};
use std::fmt;
use std::str::FromStr;

const UNNAMED: &str = "human";
const MAX_NAME_CHARS: usize = 24;

/// A player as it is named on the command line, and as it displays.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub(crate) enum PlayerSpec {
    Human(String),
    BuiltIn(BuiltIn),
    /// An external engine's command line.
    Command(String),
}

impl PlayerSpec {
    pub(crate) fn person() -> Self {
        Self::Human(UNNAMED.into())
    }

    /// The player for a name in a game file. A file never gets to name a command to run.
    pub(crate) fn for_recorded(name: &str) -> Self {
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

    pub(crate) fn is_human(&self) -> bool {
        matches!(self, Self::Human(_))
    }

    /// The name in results and scores.
    pub(crate) fn name(&self) -> String {
        match (self, self.config()) {
            (_, Ok(Some(PlayerConfig::Program(launch)))) => {
                printable(&launch.default_name()).into()
            }
            (Self::Human(text) | Self::Command(text), _) => text.clone(),
            (Self::BuiltIn(_), _) => self.to_string(),
        }
    }

    /// The name on the screen, where a level has one of its own.
    pub(crate) fn screen_name(&self) -> String {
        match self {
            Self::BuiltIn(BuiltIn::Level(level)) => {
                format!("level {} {}", level.number(), level.name())
            }
            _ => self.name(),
        }
    }

    /// Reads a player. Text that names no other kind is a command, with or without `cmd:`.
    pub(crate) fn parse_or_command(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (kind, detail) =
            text.split_once(':').map_or((text, None), |(kind, detail)| (kind, Some(detail)));
        match (BuiltIn::from_name(text), kind.to_ascii_lowercase().as_str(), detail) {
            (Some(player), ..) => Ok(Self::BuiltIn(player)),
            (_, "human", name) => Self::human(name.unwrap_or(UNNAMED)),
            (_, "level", Some(_)) => Err("levels are level:1 to level:10".into()),
            (_, "cmd", Some(line)) if !line.trim().is_empty() => {
                Ok(Self::Command(line.trim().into()))
            }
            _ => Ok(Self::Command(text.into())),
        }
    }

    /// How to make the player, unless it is a person.
    pub(crate) fn config(&self) -> Result<Option<PlayerConfig>, String> {
        Ok(match self {
            Self::Human(_) => None,
            Self::BuiltIn(player) => Some(PlayerConfig::BuiltIn(*player)),
            Self::Command(line) => Some(PlayerConfig::Program(Launch::parse(line)?)),
        })
    }
}

/// Where people play, a bare word is far more often a name or a slip than a program on the `PATH`.
/// So a command needs `cmd:`, or something that looks like a file.
impl FromStr for PlayerSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match Self::parse_or_command(text)? {
            Self::Command(line) if line == text.trim() && !line.contains(['/', '\\', '.']) => Err(
                "a player is human, human:NAME, level:N, random, greedy, minimax, engine or cmd:COMMAND".into()
            ),
            player => Ok(player),
        }
    }
}

impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human(name) if name == UNNAMED => f.write_str(UNNAMED),
            Self::Human(name) => write!(f, "human:{name}"),
            Self::BuiltIn(player) => player.fmt(f),
            Self::Command(line) => write!(f, "cmd:{line}"),
        }
    }
}

/// A computer player with its options, in the form that `match.json` holds.
#[serde_as]
#[derive(Clone, Debug, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PlayerConfig {
    BuiltIn(#[serde_as(as = "DisplayFromStr")] BuiltIn),
    Program(Launch),
}

impl PlayerConfig {
    /// `abandon` ends any wait for a program to start.
    pub(crate) fn player<G: Playable>(&self, abandon: &StopSignal) -> Box<dyn Player<G> + Send> {
        match self {
            Self::BuiltIn(player) => player.player(0),
            Self::Program(launch) => Box::new(ExternalEngine::new(launch.clone(), abandon.clone())),
        }
    }
}
