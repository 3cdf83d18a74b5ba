//! The built-in players' knowledge of Connect Four, and its engine as a player.

use super::playable::{Content, Playable, best_of, gain_in_rows};
use super::{Choice, Forfeit, Observer, Player};
use crate::connect4::{Column, Engine, Position};
use crate::game::{Game, Outcome};
use crate::search::Limits;

/// Whether the side to move makes four in this column.
fn wins(position: &mut Position, column: Column) -> bool {
    position.play(column).is_ok() && {
        let won = matches!(position.outcome(), Some(Outcome::Win(_)));
        position.undo();
        won
    }
}

impl Playable for Position {
    const MINIMAX_DEPTH: u32 = 4;
    const EVEN: i32 = 20;

    fn engine(seed: u64) -> Box<dyn Player<Self> + Send> {
        Box::new(Searching(Engine::with_seed(seed)))
    }

    /// A win, or else a move that leaves the opponent none, with the most gain.
    fn greediest(&self) -> Vec<Column> {
        let mut position = self.clone();
        best_of(self.options(), |&column| {
            let won = wins(&mut position, column);
            position.play(column).expect("options can be played");
            let is_safe = !self.size().columns().any(|reply| wins(&mut position, reply));
            position.undo();
            (won, is_safe, self.gain(column))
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

struct Searching(Engine);

impl Player<Position> for Searching {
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
