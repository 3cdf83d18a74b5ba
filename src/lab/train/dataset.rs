//! Training samples, packed so that tens of millions fit in memory.
//!
//! The samples of a game share its stones. Features are found when a sample is used.

use crate::game::Side;
use crate::gomoku::flags::{Cell, CellSet};
use crate::gomoku::nnue::{Bucket, EmptyBoard, Input};
use crate::gomoku::search::Bound;
use crate::gomoku::{Rule, Size};
use std::ops::Range;

/// One game in this many is kept from training, to show what was learned and not memorised.
const HELD_OUT_EVERY: usize = 32;

/// What the network should say of a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Target {
    /// The share of the point that the mover can expect, or a bound on it.
    pub(super) value: f32,
    pub(super) bound: Bound,
    pub(super) best_move: Option<Cell>,
}

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// Its index among the dataset's games.
    pub(super) game: u32,
    /// How many of the game's stones are on the board.
    pub(super) stones: u16,
    pub(super) mover: Side,
    pub(super) bucket: Bucket,
    /// Where its own cells begin: first those of `branch`, and then those of `defences`.
    pub(super) cells: u32,
    /// How many moves follow those stones. There are none in a position of the game itself.
    pub(super) branch: u8,
    /// How many moves there are to choose from, if a threat limits them.
    pub(super) defences: u16,
    pub(super) target: Target,
}

/// The samples of one game, before they join a [`Dataset`].
pub(super) struct GameSamples {
    pub(super) size: Size,
    pub(super) rule: Rule,
    pub(super) stones: Vec<(Cell, Side)>,
    pub(super) cells: Vec<Cell>,
    pub(super) samples: Vec<Sample>,
}

/// A game's run, and its number there. Games are used in this order, whatever their files' order.
pub(super) type GameId = (u32, u32);

struct Game {
    id: GameId,
    /// Its index among the dataset's boards.
    board: u16,
    first_stone: u32,
    samples: Range<u32>,
}

/// For each rule, indices of samples.
pub(super) type ByRule = [Vec<u32>; Rule::ALL.len()];

#[derive(Default)]
pub(crate) struct Dataset {
    boards: Vec<EmptyBoard>,
    games: Vec<Game>,
    stones: Vec<(Cell, Side)>,
    cells: Vec<Cell>,
    samples: Vec<Sample>,
}

impl Dataset {
    pub(super) fn push(&mut self, id: GameId, mut game: GameSamples) -> Result<(), &'static str> {
        if is_held_out(id) {
            // Bounds from inside the tree would say more about the search than about the network.
            game.samples.retain(|sample| sample.branch == 0);
        }
        let most = self.cells.len().max(self.stones.len()).max(self.samples.len());
        if most > (u32::MAX - (1 << 24)) as usize {
            return Err("there are too many positions for one training");
        }
        let known = self.boards.iter().position(|b| (b.size, b.rule) == (game.size, game.rule));
        let board = known.unwrap_or_else(|| {
            self.boards.push(EmptyBoard::new(game.size, game.rule));
            self.boards.len() - 1
        }) as u16;
        let (index, cells) = (self.games.len() as u32, self.cells.len() as u32);
        let (first_stone, first) = (self.stones.len() as u32, self.samples.len() as u32);
        let placed = |sample: Sample| Sample { game: index, cells: cells + sample.cells, ..sample };
        self.samples.extend(game.samples.into_iter().map(placed));
        self.stones.extend(game.stones);
        self.cells.extend(game.cells);
        self.games.push(Game { id, board, first_stone, samples: first..self.samples.len() as u32 });
        Ok(())
    }

    pub(crate) fn summary(&self) -> String {
        format!("{} positions from {} games", self.samples.len(), self.games.len())
    }

    /// How many positions each game has, with its board and rule.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (Size, Rule, usize)> {
        self.games.iter().map(|game| {
            let board = &self.boards[usize::from(game.board)];
            (board.size, board.rule, game.samples.len())
        })
    }

    /// The samples to train on, and those that are held out.
    pub(super) fn split(&self) -> [ByRule; 2] {
        let mut games: Vec<_> = self.games.iter().collect();
        games.sort_by_key(|game| game.id);
        let mut parts: [ByRule; 2] = Default::default();
        for game in games {
            let rule = self.boards[usize::from(game.board)].rule;
            parts[usize::from(is_held_out(game.id))][rule as usize].extend(game.samples.clone());
        }
        parts
    }

    pub(super) fn bucket_of(&self, index: u32) -> Bucket {
        self.samples[index as usize].bucket
    }

    /// Sets `input` to a sample's position. Returns the sample, and the moves to choose among.
    #[inline]
    pub(super) fn unpack(&self, index: u32, input: &mut Input) -> (Sample, CellSet) {
        let sample = self.samples[index as usize];
        let game = &self.games[sample.game as usize];
        let played = &self.stones[game.first_stone as usize..][..sample.stones.into()];
        let (branch, rest) = self.cells[sample.cells as usize..].split_at(sample.branch.into());
        let sides = [!sample.mover, sample.mover].into_iter().cycle();
        let stones = played.iter().copied().chain(branch.iter().rev().copied().zip(sides));
        input.set(&self.boards[usize::from(game.board)], stones);
        match &rest[..sample.defences.into()] {
            [] => (sample, input.candidates),
            defences => (sample, defences.iter().copied().collect()),
        }
    }
}

/// Games may come in pairs on one opening, and those must not be parted.
fn is_held_out((_, number): GameId) -> bool {
    number.div_ceil(2) as usize % HELD_OUT_EVERY == HELD_OUT_EVERY / 2
}
