//! Ten levels of strength, from one that a child can beat to the engine with no handicap.
//!
//! The weak levels err as people do: they look one move ahead, and do not notice every move. The
//! others search, and differ in how far. None depends on the clock, so a seed repeats a game.

use super::playable::{Chance, Playable};
use super::{Choice, Forfeit, Observer, Player};
use crate::game::Outcome;
use crate::search::Limits;
use crate::{connect4, gomoku};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use std::fmt;

/// A level of strength, from 1 to 10. It displays as `level:5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    /// The level with this number, if it is from 1 to 10.
    pub fn new(number: u8) -> Option<Self> {
        (1..=10).contains(&number).then_some(Self(number))
    }

    /// The level with a name such as `level:5`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let (word, number) = name.split_once(':')?;
        Self::new(number.trim().parse().ok().filter(|_| word.eq_ignore_ascii_case("level"))?)
    }

    /// The level's number.
    pub fn number(self) -> u8 {
        self.0
    }

    pub(super) fn player<G: Playable>(self, seed: u64) -> Box<dyn Player<G> + Send> {
        let style = G::STYLES[usize::from(self.0 - 1)];
        Box::new(Handicapped {
            style,
            engine: G::engine(seed),
            chance: Chance::seed_from_u64(seed),
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("level:{}", self.0))
    }
}

/// How a level chooses its moves.
#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// Takes a win, or else the best-looking of the moves that it notices, which is this percentage.
    Glance(u32),
    /// Searches about this many nodes, but only glances at this percentage of its turns.
    Hasty(u64, u32),
    /// Searches about this many nodes, with no book and no solver.
    Search(u64),
    /// The whole engine, for about this many nodes.
    Full(u64),
}

/// A game that has levels. The trait cannot be named from outside the crate.
pub trait Graded {
    /// The style of each level, spaced by matches between neighbours.
    const STYLES: [Style; 10];

    /// A depth limit that keeps the engine from any book or solver, and hardly from anything else.
    fn unaided_depth(&self) -> Option<u32> {
        None
    }
}

impl Graded for gomoku::Position {
    const STYLES: [Style; 10] = [
        Style::Glance(15),
        Style::Glance(40),
        Style::Glance(100),
        Style::Hasty(100, 40),
        Style::Hasty(100, 12),
        Style::Search(300),
        Style::Search(1300),
        Style::Search(6000),
        Style::Search(35_000),
        Style::Full(250_000),
    ];
}

impl Graded for connect4::Position {
    const STYLES: [Style; 10] = [
        Style::Glance(25),
        Style::Glance(50),
        Style::Hasty(100, 70),
        Style::Hasty(100, 35),
        Style::Hasty(100, 11),
        Style::Search(200),
        Style::Search(1200),
        Style::Search(12_000),
        Style::Search(200_000),
        Style::Full(3_000_000),
    ];

    fn unaided_depth(&self) -> Option<u32> {
        Some(self.empty_cells() as u32 - 1)
    }
}

struct Handicapped<G> {
    style: Style,
    engine: Box<dyn Player<G> + Send>,
    chance: Chance,
}

impl<G: Playable> Handicapped<G> {
    fn glance(&mut self, position: &G, percent: u32) -> Result<Choice<G::Move>, Forfeit> {
        let (us, mut trial) = (position.side_to_move(), position.clone());
        let mut noticed = position.candidates();
        let win = noticed.iter().copied().find(|&next| {
            trial.play(next).is_ok() && {
                let wins = trial.outcome() == Some(Outcome::Win(us));
                trial.undo();
                wins
            }
        });
        noticed.shuffle(&mut self.chance);
        noticed.truncate((noticed.len() * percent as usize).div_ceil(100).max(2));
        let chosen = win.or_else(|| noticed.into_iter().max_by_key(|&next| position.gain(next)));
        chosen.map(Choice::new).ok_or_else(Forfeit::game_over)
    }
}

impl<G: Playable> Player<G> for Handicapped<G> {
    fn new_game(&mut self, start: &G, seed: u64) -> Result<(), Forfeit> {
        self.chance = Chance::seed_from_u64(seed);
        self.engine.new_game(start, seed)
    }

    fn choose(
        &mut self,
        position: &G,
        limits: &Limits,
        observe: Observer<G::Move>,
    ) -> Result<Choice<G::Move>, Forfeit> {
        let (nodes, depth) = match self.style {
            _ if position.outcome().is_some() => return Err(Forfeit::game_over()),
            Style::Glance(percent) => return self.glance(position, percent),
            Style::Hasty(_, percent) if self.chance.random_ratio(percent, 100) => {
                return self.glance(position, 100);
            }
            Style::Hasty(nodes, _) | Style::Search(nodes) => (nodes, position.unaided_depth()),
            Style::Full(nodes) => (nodes, None),
        };
        // A budget that varies makes the replies vary, well past the opening.
        let nodes = Some(self.chance.random_range(nodes * 3 / 4..=nodes * 5 / 4));
        self.engine.choose(position, &Limits { depth, nodes, ..limits.clone() }, observe)
    }
}
