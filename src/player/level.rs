//! Ten levels of strength, from one that a child can beat to the engine with no handicap.
//!
//! The weak levels err as people do: they look one move ahead, and do not notice every move. The
//! others search, and differ in how far. None depends on the clock, so a seed repeats a game.

use super::playable::{Playable, Rng, Style};
use super::{Choice, Forfeit, Observer, Player};
use crate::game::wins;
use crate::gomoku::opening::{Action, Opening};
use crate::search::Limits;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// A level of strength, from 1 to 10. It displays as `level:5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, derive_more::Display)]
#[display("{}", format!("level:{_0}"))]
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

    /// What the screen calls it.
    pub(crate) fn name(self) -> &'static str {
        const NAMES: [&str; 10] = [
            "Beginner",
            "Novice",
            "Learner",
            "Casual",
            "Amateur",
            "Club player",
            "Expert",
            "Master",
            "Grandmaster",
            "Champion",
        ];
        NAMES[usize::from(self.0 - 1)]
    }

    pub(super) fn player<G: Playable>(self, seed: u64) -> Box<dyn Player<G> + Send> {
        let style = G::STYLES[usize::from(self.0 - 1)];
        Box::new(Handicapped { style, engine: G::engine(seed), rng: Rng::seed_from_u64(seed) })
    }
}

struct Handicapped<G> {
    style: Style,
    engine: Box<dyn Player<G> + Send>,
    rng: Rng,
}

impl<G: Playable> Handicapped<G> {
    fn glance(&mut self, position: &G, percent: u32) -> Result<Choice<G::Move>, Forfeit> {
        let mut noticed = position.candidates();
        let win = noticed.iter().copied().find(|&next| wins(position, next));
        noticed.shuffle(&mut self.rng);
        noticed.truncate((noticed.len() * percent as usize).div_ceil(100).max(2));
        let chosen = win.or_else(|| noticed.into_iter().max_by_key(|&next| position.gain(next)));
        chosen.map(Choice::new).ok_or_else(Forfeit::game_over)
    }
}

impl<G: Playable> Player<G> for Handicapped<G> {
    fn new_game(&mut self, start: &G, seed: u64) -> Result<(), Forfeit> {
        self.rng = Rng::seed_from_u64(seed);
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
            Style::Hasty(_, percent) if self.rng.random_ratio(percent, 100) => {
                return self.glance(position, 100);
            }
            Style::Hasty(nodes, _) | Style::Search(nodes) => (nodes, position.unaided_depth()),
            Style::Full(nodes) => (nodes, None),
        };
        // A budget that varies makes the replies vary, well past the opening.
        let nodes = Some(self.rng.random_range(nodes * 3 / 4..=nodes * 5 / 4));
        self.engine.choose(position, &Limits { depth, nodes, ..limits.clone() }, observe)
    }

    /// Even the weakest levels search here, since an uneven opening is no game at all.
    fn opening_turn(
        &mut self,
        opening: &Opening,
        position: &G,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        let nodes = match self.style {
            Style::Glance(_) => 0,
            Style::Hasty(nodes, _) | Style::Search(nodes) | Style::Full(nodes) => nodes,
        };
        let limits = Limits { depth: None, nodes: Some(nodes), ..limits.clone() };
        self.engine.opening_turn(opening, position, &limits)
    }
}
