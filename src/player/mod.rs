//! Players of either game behind one trait, and the loop that plays a game between two of them.
//!
//! A player of your own needs one method:
//!
//! ```
//! use flagstone::connect4::{Column, PINK, Position, Size};
//! use flagstone::game::{Game, Outcome};
//! use flagstone::player::{BuiltIn, Choice, Forfeit, Observer, Player, Terms, play_game};
//! use flagstone::record::Record;
//! use flagstone::search::{Limits, StopSignal};
//!
//! struct Leftmost;
//!
//! impl Player<Position> for Leftmost {
//!     fn choose(
//!         &mut self,
//!         position: &Position,
//!         _: &Limits,
//!         _: Observer<Column>,
//!     ) -> Result<Choice<Column>, Forfeit> {
//!         Ok(Choice::new(position.legal_moves()[0]))
//!     }
//! }
//!
//! let mut record = Record::new(Position::new(Size::default()));
//! let mut minimax = BuiltIn::Minimax.player(1);
//! let terms = Terms::default();
//! play_game(&mut record, [&mut Leftmost, &mut *minimax], [terms; 2], &StopSignal::default());
//! assert_eq!(record.ending().unwrap().outcome, Outcome::Win(PINK));
//! ```

mod built_in;
mod connect4;
#[cfg(feature = "cli")]
pub(crate) mod external;
mod gomoku;
mod interface;
mod level;
mod minimax;
#[cfg(feature = "cli")]
pub(crate) mod opening;
mod playable;
mod referee;
#[cfg(feature = "cli")]
mod spec;

pub use built_in::BuiltIn;
pub use interface::{Choice, Forfeit, Observer, Player, Swap2};
pub use level::Level;
pub(crate) use playable::Playable;
pub use referee::{Terms, play_game, take_turn};
pub(crate) use referee::{move_limit, play_until};
#[cfg(feature = "cli")]
pub(crate) use spec::{PlayerConfig, PlayerSpec};
