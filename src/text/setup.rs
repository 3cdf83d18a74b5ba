//! The choices that make a game, and how a person reads and changes each.

use crate::game::GameKind;
use crate::gomoku::Rule;
use crate::gomoku::opening::OpeningRule;
use crate::notation::duration;
use crate::player::{BuiltIn, Level, PlayerSpec};
use crate::{connect4, gomoku};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;
use strum::IntoEnumIterator;

/// It is stored as the text of its fields, so that a file is checked as typed input is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<Field, String>", into = "BTreeMap<Field, String>")]
pub(crate) struct Setup {
    pub(crate) kind: GameKind,
    pub(crate) seats: [PlayerSpec; 2],
    pub(super) gomoku_size: gomoku::Size,
    pub(super) rule: Rule,
    pub(super) opening_rule: Option<OpeningRule>,
    pub(super) connect4_size: connect4::Size,
    pub(super) turn_time: Option<Duration>,
    pub(super) game_time: Option<Duration>,
}

impl Default for Setup {
    fn default() -> Self {
        let middle_level =
            PlayerSpec::BuiltIn(Level::new(5).map_or(BuiltIn::Greedy, BuiltIn::Level));
        Self {
            kind: GameKind::Gomoku,
            seats: [PlayerSpec::person(), middle_level],
            gomoku_size: gomoku::Size::default(),
            rule: Rule::default(),
            opening_rule: None,
            connect4_size: connect4::Size::default(),
            turn_time: None,
            game_time: None,
        }
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::EnumIter,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Field {
    Game,
    First,
    Second,
    GomokuSize,
    Rule,
    OpeningRule,
    Connect4Size,
    TurnTime,
    GameTime,
}

impl Field {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Game => "Game",
            Self::First => "First player",
            Self::Second => "Second player",
            Self::GomokuSize | Self::Connect4Size => "Size",
            Self::Rule => "Rule",
            Self::OpeningRule => "Opening rule",
            Self::TurnTime => "Time a move",
            Self::GameTime => "Time a game",
        }
    }

    /// The usual values, for stepping through. Others can be typed.
    pub(super) fn choices(self) -> Vec<String> {
        let words = |words: &str| words.split(' ').map(String::from).collect();
        match self {
            Self::Game => words("gomoku connect4"),
            Self::First | Self::Second => {
                let levels = (1..).map_while(Level::new).map(|level| level.to_string());
                let built_in = BuiltIn::ALL.iter().rev().map(BuiltIn::to_string);
                [PlayerSpec::person().to_string()]
                    .into_iter()
                    .chain(levels)
                    .chain(built_in)
                    .collect()
            }
            Self::GomokuSize => words("9x9 11x11 13x13 15x15 19x19 20x20"),
            Self::Rule => Rule::ALL.iter().map(Rule::to_string).collect(),
            Self::OpeningRule => [words("none"), OpeningRule::names()].concat(),
            Self::Connect4Size => words("5x4 6x5 7x6 8x7 9x7 10x8"),
            Self::TurnTime => words("none 5s 10s 30s 1m"),
            Self::GameTime => words("none 1m 3m 5m 10m 30m"),
        }
    }

    /// What may be typed, in words.
    pub(super) fn advice(self) -> String {
        match self {
            Self::First | Self::Second => "human, human:NAME, level:1 to level:10, engine, minimax, greedy, random or cmd:COMMAND".into(),
            Self::GomokuSize => "from 5x5 to 26x26".into(),
            Self::Connect4Size => "columns x rows, such as 7x6".into(),
            Self::TurnTime | Self::GameTime => "none, or a time such as 500ms, 30s or 5m".into(),
            Self::Game | Self::Rule | Self::OpeningRule => self.choices().join(", "),
        }
    }
}

impl Setup {
    /// The fields that matter to the chosen game.
    pub(super) fn fields(&self) -> Vec<Field> {
        let unused: &[Field] = match self.kind {
            GameKind::Gomoku => &[Field::Connect4Size],
            GameKind::Connect4 => &[Field::GomokuSize, Field::Rule, Field::OpeningRule],
        };
        Field::iter().filter(|field| !unused.contains(field)).collect()
    }

    pub(super) fn get(&self, field: Field) -> String {
        match field {
            Field::Game => self.kind.to_string(),
            Field::First => self.seats[0].to_string(),
            Field::Second => self.seats[1].to_string(),
            Field::GomokuSize => self.gomoku_size.to_string(),
            Field::Rule => self.rule.to_string(),
            Field::OpeningRule => self.opening_rule.map_or("none".into(), |rule| rule.to_string()),
            Field::Connect4Size => self.connect4_size.to_string(),
            Field::TurnTime => time_text(self.turn_time),
            Field::GameTime => time_text(self.game_time),
        }
    }

    /// Changes a field, or says why not.
    pub(crate) fn set(&mut self, field: Field, text: &str) -> Result<(), String> {
        let (text, expected) = (text.trim(), || format!("expected {}", field.advice()));
        let is_none = text.eq_ignore_ascii_case("none") || text == "0";
        let time = || {
            if is_none { Ok(None) } else { duration::parse(text).map(Some).ok_or_else(expected) }
        };
        match field {
            Field::Game => {
                let name = text.to_ascii_lowercase().replace([' ', '-'], "").replace("four", "4");
                self.kind = clap::ValueEnum::from_str(&name, true).map_err(|_| expected())?;
            }
            Field::First => self.seats[0] = text.parse()?,
            Field::Second => self.seats[1] = text.parse()?,
            Field::GomokuSize => self.gomoku_size = text.parse().map_err(|e| format!("{e}"))?,
            Field::Rule => self.rule = text.parse().map_err(|e| format!("{e}"))?,
            Field::OpeningRule => {
                self.opening_rule = if is_none { None } else { Some(text.parse()?) };
                self.rule =
                    self.opening_rule.and_then(OpeningRule::implied_rule).unwrap_or(self.rule);
            }
            Field::Connect4Size => self.connect4_size = text.parse().map_err(|e| format!("{e}"))?,
            Field::TurnTime => self.turn_time = time()?,
            Field::GameTime => self.game_time = time()?,
        }
        Ok(())
    }

    /// The rule and any opening rule as one answer, such as `renju, soosyrv-8`.
    pub(super) fn rules(&self) -> String {
        self.opening_rule
            .map_or(self.rule.to_string(), |opening| format!("{}, {opening}", self.rule))
    }

    /// Reads such an answer. Either part may be left out.
    pub(super) fn set_rules(&mut self, text: &str) -> Result<(), String> {
        let (first, rest) = text.trim().split_once([',', ' ']).unwrap_or((text, "none"));
        if text.parse::<OpeningRule>().is_ok() {
            return self.set(Field::OpeningRule, text);
        }
        let mut changed = self.clone();
        changed.set(Field::OpeningRule, rest)?;
        changed.set(Field::Rule, first)?;
        changed.opening_rule.map_or(Ok(()), |it| it.check(changed.gomoku_size, changed.rule))?;
        *self = changed;
        Ok(())
    }

    /// Moves a field to the next of its usual values, or to the one before.
    pub(super) fn cycle(&mut self, field: Field, forwards: bool) {
        let (choices, current) = (field.choices(), self.get(field));
        let index = choices.iter().position(|choice| *choice == current).unwrap_or(0);
        let next = (index + if forwards { 1 } else { choices.len() - 1 }) % choices.len();
        let accepted = self.set(field, &choices[next]);
        debug_assert_eq!(accepted, Ok(()));
    }
}

fn time_text(time: Option<Duration>) -> String {
    time.map_or_else(|| "none".into(), duration::format)
}

impl TryFrom<BTreeMap<Field, String>> for Setup {
    type Error = String;

    fn try_from(fields: BTreeMap<Field, String>) -> Result<Self, String> {
        let mut setup = Self::default();
        fields.iter().try_for_each(|(&field, text)| setup.set(field, text)).map(|()| setup)
    }
}

impl From<Setup> for BTreeMap<Field, String> {
    fn from(setup: Setup) -> Self {
        // The first release refuses a field that it does not know.
        let is_stored =
            |&field: &Field| field != Field::OpeningRule || setup.opening_rule.is_some();
        Field::iter().filter(is_stored).map(|field| (field, setup.get(field))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_value_reads_back() {
        let mut setup = Setup::default();
        for field in Field::iter() {
            for choice in field.choices() {
                setup.set(field, &choice).unwrap();
                assert_eq!(setup.get(field), choice);
            }
        }
    }
}
