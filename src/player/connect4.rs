//! The built-in players' knowledge of Connect Four, and its engine as a player.

use super::playable::{Content, Playable, Style, best_of, gain_in_rows};
use super::{Choice, Forfeit, Observer, Player};
use crate::connect4::{Column, Engine, Position};
use crate::game::{Game, GameKind, after, wins};
use crate::record::{AnyRecord, Record};
use crate::search::Limits;

impl Playable for Position {
    const MINIMAX_DEPTH: u32 = 4;
    const KIND: GameKind = GameKind::Connect4;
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
    const OPENING_STONES: u8 = 6;
    const EVEN: u32 = 20;

    fn size_and_rule(&self) -> (String, String) {
        (self.size().to_string(), "standard".into())
    }

    fn into_any(record: Record<Self>) -> AnyRecord {
        record.into()
    }

    fn parse_opening(&self, line: &str) -> Result<Vec<Column>, String> {
        self.size().parse_columns(line)
    }

    fn opening_line(&self) -> String {
        self.to_string()
    }

    fn symmetry_key(&self) -> Vec<u16> {
        // Each column is its stones from the bottom, and then a number that is neither side's.
        let column = |column| self.stones_in(column).iter().map(|&side| side as u16).chain([2]);
        let columns: Vec<_> = self.size().columns().collect();
        let mirrored: Vec<_> = columns.iter().copied().rev().flat_map(column).collect();
        mirrored.min(columns.into_iter().flat_map(column).collect())
    }

    fn unaided_depth(&self) -> Option<u32> {
        Some(self.empty_cells() as u32 - 1)
    }

    fn engine(seed: u64) -> Box<dyn Player<Self> + Send> {
        Box::new(EnginePlayer(Engine::with_seed(seed)))
    }

    /// A win, or else a move that leaves the opponent none, with the most gain.
    fn greediest(&self) -> Vec<Column> {
        best_of(self.options(), |&column| {
            let next = after(self, column).expect("options can be played");
            let is_safe = !self.size().columns().any(|reply| wins(&next, reply));
            (wins(self, column), is_safe, self.gain(column))
        })
    }

    fn gain(&self, next: Column) -> i32 {
        let (size, row) = (self.size(), self.stones_in(next).len() as u8);
        gain_in_rows(4, self.side_to_move(), |dx, dy| {
            let (x, y) = (next.0.wrapping_add_signed(dx), row.wrapping_add_signed(dy));
            match self.stones_in(Column(x)).get(usize::from(y)) {
                Some(&owner) => Content::Stone(owner),
                None if x < size.width() && y < size.height() => Content::Empty,
                None => Content::Wall,
            }
        })
    }
}

struct EnginePlayer(Engine);

impl Player<Position> for EnginePlayer {
    fn new_game(&mut self, _: &Position, seed: u64) -> Result<(), Forfeit> {
        self.0.set_seed(seed);
        self.0.new_game();
        Ok(())
    }

    fn choose(
        &mut self,
        position: &Position,
        limits: &Limits,
        observe: Observer<Column>,
    ) -> Result<Choice<Column>, Forfeit> {
        Choice::searched(self.0.search_observed(position, limits, observe))
    }
}
