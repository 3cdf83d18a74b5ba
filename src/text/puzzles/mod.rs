//! Puzzles in the text mode: where they come from, how they are solved, and what is kept of that.

mod describe;
mod progress;
mod solving;
mod supply;

pub(super) use progress::remember_game;

use self::progress::Progress;
use self::solving::Solving;
use self::supply::Supply;
use super::session::Session;
use super::{BoardGame, Home};
use crate::game::GameKind;
use crate::puzzle::{Provable, Set};
use crate::record::{AnyRecord, Record, with_record};
use strum::VariantArray;

/// Which puzzles to solve.
pub(crate) enum Puzzles {
    /// With a seed, if their order is to be repeatable.
    Set(Set, Option<u64>),
    /// Those of a file, in order.
    Problems(Vec<AnyRecord>),
    /// The wins that either side missed in these games.
    MissedWins(Vec<AnyRecord>),
    /// The wins that people missed in the games played here: those of this set's game, or else of
    /// the game that was played last.
    OwnMissedWins(Option<Set>),
}

/// A game, and the sides whose moves are looked at.
type Watched<R> = (R, [bool; 2]);

impl Puzzles {
    /// What the menu offers, and under which words.
    pub(super) fn offered() -> Vec<(&'static str, Self)> {
        let sets = Set::VARIANTS.iter().map(|&set| (set.title(), Self::Set(set, None)));
        sets.chain([("Wins that I missed", Self::OwnMissedWins(None))]).collect()
    }

    pub(super) fn begin(self, home: &Home) -> Result<Box<dyn Session>, String> {
        let both_sides = |games: Vec<_>| games.into_iter().map(|game| (game, [true; 2])).collect();
        match self {
            Self::Set(set, seed) => with_record!(set.new_game(), |empty| {
                let supply = Supply::of_set(set, empty.position(), seed);
                Ok(Box::new(Solving::new(home, empty.position().clone(), supply)))
            }),
            Self::Problems(games) => from_games(home, both_sides(games), false),
            Self::MissedWins(games) => from_games(home, both_sides(games), true),
            Self::OwnMissedWins(set) => {
                let mut games = home.read::<Progress>()?.games();
                games.retain(|(game, _)| set.is_none_or(|set| kind(game) == kind(&set.new_game())));
                let latest = games.first().map(|(game, _)| kind(game));
                games.retain(|(game, _)| Some(kind(game)) == latest);
                from_games(home, games, true)
            }
        }
    }
}

fn kind(game: &AnyRecord) -> GameKind {
    if matches!(game, AnyRecord::Gomoku(_)) { GameKind::Gomoku } else { GameKind::Connect4 }
}

fn from_games(
    home: &Home,
    games: Vec<Watched<AnyRecord>>,
    missed: bool,
) -> Result<Box<dyn Session>, String> {
    fn open<G: BoardGame + Provable>(
        home: &Home,
        games: Vec<Watched<Record<G>>>,
        missed: bool,
    ) -> Box<dyn Session> {
        let board = games[0].0.position_after(0);
        let supply =
            if missed { Supply::of_missed_wins(games) } else { Supply::of_problems(games) };
        Box::new(Solving::new(home, board, supply))
    }
    let (mut gomoku, mut connect4) = (Vec::new(), Vec::new());
    for (game, sides) in games {
        match game {
            AnyRecord::Gomoku(game) => gomoku.push((game, sides)),
            AnyRecord::Connect4(game) => connect4.push((game, sides)),
        }
    }
    match (gomoku.is_empty(), connect4.is_empty()) {
        (false, true) => Ok(open(home, gomoku, missed)),
        (true, false) => Ok(open(home, connect4, missed)),
        (true, true) => Err("There is no finished game to look through yet".into()),
        (false, false) => {
            Err("the file has both Gomoku and Connect Four; --game N takes one game".into())
        }
    }
}
