//! The options that choose the board and the rule of a match, or of its openings.

use crate::arena::league::League;
use crate::game::GameKind;
use crate::gomoku::Rule;
use crate::notation;
use crate::record::{AnyRecord, Assumptions};
use std::error::Error;

#[derive(clap::Args)]
pub(super) struct BoardOptions {
    /// A Gomocup league: freestyle20, freestyle15, fastgame, standard, renju or caro. With -top, as
    /// in renju-top, its first division. Other options override what it sets
    #[arg(long, value_name = "LEAGUE")]
    pub(super) preset: Option<League>,
    /// The board, as 20 or 8x7 [default: 15x15, or 7x6]
    #[arg(long, value_parser = notation::size)]
    size: Option<(u32, u32)>,
    /// freestyle, standard, renju, caro or standard-caro [default: freestyle]
    #[arg(long)]
    rule: Option<Rule>,
}

impl BoardOptions {
    /// A game with no stones.
    pub(super) fn new_game(&self, game: GameKind) -> Result<AnyRecord, Box<dyn Error>> {
        self.new_game_under(game, None)
    }

    /// The same, under this rule unless the options name another.
    pub(super) fn new_game_under(
        &self,
        game: GameKind,
        usual: Option<Rule>,
    ) -> Result<AnyRecord, Box<dyn Error>> {
        let rule = self.rule.or(self.preset.map(|league| league.rule)).or(usual);
        let size = self.size.or(self.preset.map(|league| league.size));
        if game != GameKind::Gomoku && rule.is_some() {
            return Err("--rule and --preset are for Gomoku only".into());
        }
        Assumptions { rule, size, encoding: None }.new_game(game)
    }
}
