//! The score table, worked out afresh from the list of finished games.

use super::home::{Document, Home};
use super::view::counted;
use crate::game::{GameKind, Side};
use crate::player::{BuiltIn, Level, PlayerSpec};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Write;
use strum::IntoEnumIterator;

/// Where a player who is not a level begins, and how far one game can move the rating.
const FIRST_RATING: f64 = 1000.0;
const RATING_STEP: f64 = 40.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Results {
    /// Oldest first.
    pub(super) results: Vec<Finished>,
}

impl Document for Results {
    const FILE: &str = "scores.json";
}

/// One finished game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Finished {
    pub(super) game: GameKind,
    pub(super) players: [PlayerSpec; 2],
    pub(super) winner: Winner,
    /// The moves of both sides.
    pub(super) moves: usize,
    /// Whether the winner made a row, and did not just outlast the loser.
    pub(super) by_line: bool,
    /// Whether a hint or an undo was used.
    pub(super) helped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Winner {
    First,
    Second,
    Nobody,
}

impl Winner {
    pub(super) fn of(side: Side) -> Self {
        [Self::First, Self::Second][side]
    }
}

/// The levels anchor the scale, 200 points apart.
fn rating_of(level: Level) -> f64 {
    200.0 * f64::from(level.number() + 1)
}

/// The share of the points that Elo's formula gives to the first of two ratings.
pub(super) fn expected_score(own: f64, opponent: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf((opponent - own) / 400.0))
}

#[derive(Clone, Debug, Default)]
struct Standing {
    wins: u32,
    draws: u32,
    losses: u32,
    helped: u32,
    /// The change from the first rating.
    gained: f64,
    level: Option<Level>,
    strongest_beaten: Option<Level>,
    streak: u32,
    longest_streak: u32,
    fastest_win: Option<usize>,
}

impl Standing {
    fn rating(&self) -> f64 {
        self.level.map_or(FIRST_RATING + self.gained, rating_of)
    }

    fn add(&mut self, game: &Finished, side: Side, opponent: &Self) {
        let (count, points) = match game.winner {
            Winner::Nobody => (&mut self.draws, 0.5),
            winner if winner == Winner::of(side) => (&mut self.wins, 1.0),
            _ => (&mut self.losses, 0.0),
        };
        *count += 1;
        let won = game.winner == Winner::of(side);
        if !won {
            self.streak = 0;
        }
        if game.helped {
            self.helped += 1;
            return;
        }
        let expected = expected_score(self.rating(), opponent.rating());
        self.gained += RATING_STEP * (points - expected);
        if won {
            self.streak += 1;
            self.longest_streak = self.longest_streak.max(self.streak);
            self.strongest_beaten = self.strongest_beaten.max(opponent.level);
            let own_moves = game.by_line.then(|| game.moves.div_ceil(2));
            self.fastest_win = self.fastest_win.into_iter().chain(own_moves).min();
        }
    }

    fn row(&self, name: &str) -> String {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        let Self { wins, draws, losses, helped, longest_streak, .. } = self;
        let (rating, level) =
            (self.rating(), (self.rating() / 200.0 - 1.0).round().clamp(1.0, 10.0));
        let beaten =
            or_dash(self.strongest_beaten.map(|level| format!("level {}", level.number())));
        let fastest = or_dash(self.fastest_win.map(|moves| counted(moves, "move")));
        format!(
            "{name:<16}{wins:>4}{draws:>6}{losses:>5}{helped:>7}{rating:>7.0}{level:>6}  {beaten:<9}{longest_streak:>6}  {fastest}"
        )
    }
}

fn standings(games: &[&Finished]) -> BTreeMap<String, Standing> {
    let mut standings = BTreeMap::<String, Standing>::new();
    for game in games {
        let names = game.players.each_ref().map(PlayerSpec::name);
        // A game against oneself says nothing of anyone's strength.
        let game = Finished { helped: game.helped || names[0] == names[1], ..(*game).clone() };
        let before = Side::BOTH.map(|side| {
            let standing = standings.entry(names[side].clone()).or_default();
            standing.level = match game.players[side] {
                PlayerSpec::BuiltIn(BuiltIn::Level(level)) => Some(level),
                _ => None,
            };
            standing.clone()
        });
        for side in Side::BOTH {
            standings.entry(names[side].clone()).or_default().add(&game, side, &before[!side]);
        }
    }
    standings
}

fn table(results: &[Finished]) -> String {
    if results.is_empty() {
        return "No game has been finished yet.\n".into();
    }
    let mut text = String::new();
    for kind in GameKind::iter() {
        let games: Vec<_> = results.iter().filter(|game| game.game == kind).collect();
        if games.is_empty() {
            continue;
        }
        let count = |winner| games.iter().filter(|game| game.winner == winner).count();
        let [first, second] = Side::BOTH.map(|side| {
            format!("{} {}", kind.colours()[side], counted(count(Winner::of(side)), "win"))
        });
        let draws = counted(count(Winner::Nobody), "draw");
        let _ = writeln!(text, "{}: {first}, {second}, {draws}", kind.title());
        text += "Player           Won Drawn Lost Helped Rating Level  Beat     Streak  Fastest\n";
        let mut rows: Vec<_> = standings(&games).into_iter().collect();
        let is_person = |name: &str| {
            games.iter().flat_map(|g| &g.players).any(|p| p.is_human() && p.name() == name)
        };
        rows.sort_by_cached_key(|(name, standing)| (!is_person(name), -standing.rating() as i64));
        for (name, standing) in rows {
            let _ = writeln!(text, "{}", standing.row(&name));
        }
        text += "\n";
    }
    text + "Helped: games with a hint or an undo, or against oneself. They set no record.\n"
}

/// The scores as text, or why they cannot be read.
pub(crate) fn report(home: &Home) -> Result<String, String> {
    home.read::<Results>().map(|stored| table(&stored.results))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn helped_games_count_but_set_no_record() {
        let game = |opponent: &str, winner, moves, helped| Finished {
            game: GameKind::Gomoku,
            players: ["human:Ann", opponent].map(|seat| seat.parse().unwrap()),
            winner,
            moves,
            by_line: true,
            helped,
        };
        let games = [
            game("level:4", Winner::First, 21, false),
            game("level:9", Winner::First, 9, true),
            game("level:2", Winner::First, 15, false),
            game("level:5", Winner::Second, 10, false),
            game("level:1", Winner::First, 31, false),
        ];
        let after = |count| standings(&games.iter().take(count).collect::<Vec<_>>());
        assert_eq!(after(1)["Ann"].rating().round() as i32, 1020);
        assert_eq!(after(2)["Ann"].rating().round() as i32, 1020);
        let row = after(5)["Ann"].row("Ann");
        let words: Vec<_> = row.split_whitespace().collect();
        assert_eq!(
            words,
            ["Ann", "4", "0", "1", "1", "1014", "4", "level", "4", "2", "8", "moves"]
        );
        assert_eq!(after(5)["level:5"].rating() as i32, 1200);
    }
}
