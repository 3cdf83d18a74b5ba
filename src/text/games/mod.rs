//! What the text mode needs to know about each game: how it looks, and how to explain it.

mod connect4;
mod gomoku;

use super::Setup;
use super::grid::{Grid, Spot};
use super::view::counted;
use crate::game::Side;
use crate::record::tree::Board;
use crate::search::Score;
use crate::study::Studied;

/// A suggested move.
pub(crate) struct Hint {
    pub(super) spot: Spot,
    pub(super) text: String,
}

pub(crate) trait BoardGame: Studied + Board {
    /// How a move is typed, for prompts and errors.
    const MOVE_FORM: &str;

    fn empty_board(setup: &Setup) -> Self;

    /// Sets the size and rule of `setup` to this position's.
    fn describe_in(&self, setup: &mut Setup);

    /// The game, its size and its rule.
    fn title(&self) -> String;

    /// The stones, the last move, the winning line and Black's forbidden points.
    fn grid(&self, with_threats: bool) -> Grid;

    /// Where the stone of a move would lie, if it were played now.
    fn spot_of(&self, next: Self::Move) -> Spot;

    /// Where the stones of the moves so far lie, oldest first.
    fn played_spots(&self) -> Vec<Spot> {
        let mut earlier = self.clone();
        let mut spots = Vec::new();
        while let Some(played) = earlier.undo() {
            spots.push(earlier.spot_of(played));
        }
        spots.reverse();
        spots
    }

    fn stones_text(&self, side: Side) -> String;

    fn parse_move(text: &str) -> Option<Self::Move>;

    fn move_at(spot: Spot) -> Self::Move;

    /// Why a person may not play this move.
    fn refusal(&self, next: Self::Move) -> Option<String>;

    /// What a person may want explained about the last move.
    fn remark(&self) -> Option<String>;

    /// The advice in a position that is not over.
    fn hint(&self) -> Option<Hint>;
}

/// A forced result in words, counted in the winner's moves.
fn forced_result(score: Score) -> Option<String> {
    match score {
        Score::Win(1) => Some("wins".into()),
        Score::Win(plies) => Some(format!("wins in {}", plies.div_ceil(2))),
        Score::Loss(plies) => Some(format!("loses in {}", plies.div_ceil(2))),
        Score::Draw => Some("draws".into()),
        Score::Estimate(_) => None,
    }
}

/// A score in words that say whom it favours. `colours` has the mover's first.
pub(super) fn evaluation(score: Score, [mover, other]: [&str; 2]) -> String {
    let wins = |colour, plies: u32| {
        format!("{colour} wins in {}", counted(plies.div_ceil(2) as usize, "move"))
    };
    match score {
        Score::Win(plies) => wins(mover, plies),
        Score::Loss(plies) => wins(other, plies),
        Score::Draw => "a draw with best play".into(),
        Score::Estimate(0) => "even".into(),
        Score::Estimate(value) => {
            format!("+{} for {}", value.abs(), if value > 0 { mover } else { other })
        }
    }
}
