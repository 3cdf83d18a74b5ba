//! What the text mode needs to know about each game: how it looks, and how to explain it.

mod connect4;
mod gomoku;

use super::Setup;
use super::coach::Coach;
use super::grid::{Grid, Spot};
use super::view::counted;
use crate::game::Side;
use crate::gomoku::opening::opening_name;
use crate::record::tree::Board;
use crate::search::Score;
use crate::study::Studied;

pub(crate) trait BoardGame: Studied + Board + Coach {
    /// How a move is typed, for prompts and errors.
    const MOVE_FORM: &str;

    fn empty_board(setup: &Setup) -> Self;

    /// Sets the size and rule of `setup` to this position's.
    fn describe_in(&self, setup: &mut Setup);

    /// The game, its size and its rule.
    fn title(&self) -> String;

    /// Such as "Kagetsu (D4)", if the first moves have a name.
    fn opening_name(&self) -> Option<String> {
        opening_name(self.as_gomoku()?)
    }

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

    fn typed_move(text: &str) -> Result<Self::Move, String> {
        let advice =
            || format!("{text:?} is neither {} nor a command. Type help.", Self::MOVE_FORM);
        Self::parse_move(text).ok_or_else(advice)
    }

    fn move_at(spot: Spot) -> Self::Move;

    /// Why a person may not play this move.
    fn refusal(&self, next: Self::Move) -> Option<String>;

    /// What a person may want explained about the last move.
    fn remark(&self) -> Option<String>;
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
