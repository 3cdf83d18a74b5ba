//! What `convert` can write: a format of games, a database or a picture.

use crate::record::formats::Format;
use clap::ValueEnum;
use clap::builder::PossibleValue;
use once_cell::sync::Lazy;
use std::path::Path;

/// Each displays as its extension.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub(super) enum Target {
    Games(Format),
    #[display("db")]
    Database,
    #[display("svg")]
    Diagram,
}

impl Target {
    pub(super) fn of_extension(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let mut all = Self::value_variants().iter().copied();
        all.find(|target| extension.eq_ignore_ascii_case(target.to_string()))
    }

    pub(super) fn holds_one_game(self) -> bool {
        !matches!(self, Self::Games(format) if !format.holds_one_game())
    }

    pub(super) fn is_binary(self) -> bool {
        self == Self::Database || matches!(self, Self::Games(format) if format.is_binary())
    }
}

impl ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: Lazy<Vec<Target>> = Lazy::new(|| {
            let games = Format::value_variants().iter().copied().map(Target::Games);
            games.chain([Target::Database, Target::Diagram]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Games(format) => return format.to_possible_value(),
            Self::Database => {
                ("db", "The position database of Yixin and Rapfi, one for all the input")
            }
            Self::Diagram => ("svg", "A numbered diagram of the main line, one game to a file"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}
