//! Gomocup's leagues, as its announcement for 2024 gives them.

use crate::gomoku::Rule;
use std::str::FromStr;

/// A league's name, the side of its board, and its rule.
const LEAGUES: [(&str, u32, Rule); 6] = [
    ("freestyle20", 20, Rule::Freestyle),
    ("freestyle15", 15, Rule::Freestyle),
    ("fastgame", 20, Rule::Freestyle),
    ("standard", 15, Rule::Standard),
    ("renju", 15, Rule::Renju),
    ("caro", 15, Rule::StandardCaro),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct League {
    pub(crate) size: (u32, u32),
    pub(crate) rule: Rule,
    pub(super) turn_ms: u64,
    pub(super) match_ms: u64,
    pub(super) memory_mb: u32,
    /// The stones at which a game is drawn, if that is before the board is full.
    pub(crate) max_moves: Option<u16>,
}

impl FromStr for League {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        let unknown = || {
            let names = LEAGUES.map(|(name, ..)| name).join(", ");
            format!("the leagues are {names}; all but fastgame have a top division, as renju-top")
        };
        let top = text.strip_suffix("-top");
        let league = LEAGUES.into_iter().find(|league| league.0 == top.unwrap_or(&text));
        let (name, side, rule) = league.ok_or_else(unknown)?;
        let (turn_ms, match_ms) = match (name, top) {
            ("fastgame", None) => (5000, 120_000),
            ("fastgame", Some(_)) => return Err(unknown()),
            (_, None) => (30_000, 180_000),
            (_, Some(_)) => (300_000, 1_000_000),
        };
        let max_moves = (rule == Rule::Renju).then_some(200);
        Ok(Self { size: (side, side), rule, turn_ms, match_ms, memory_mb: 350, max_moves })
    }
}
