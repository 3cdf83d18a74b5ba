//! What both games have in common: two sides, an outcome, and moves that can be undone.
//!
//! ```
//! use flagstone::game::Game;
//!
//! fn final_position<G: Game>(mut position: G) -> G {
//!     while let Some(&first) = position.legal_moves().first() {
//!         position.play(first).expect("it is legal");
//!     }
//!     position
//! }
//! assert!(final_position("4453".parse::<flagstone::connect4::Position>()?).outcome().is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod kind;

pub(crate) use kind::GameKind;

use std::fmt::{Debug, Display};
use std::ops::{Index, IndexMut, Not};

/// One of the two players, named by who begins. `!side` is the opponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "records", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "records", serde(rename_all = "lowercase"))]
pub enum Side {
    /// Black in Gomoku, green in Connect Four.
    First,
    /// White in Gomoku, pink in Connect Four.
    Second,
}

impl Side {
    /// Both sides, in playing order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The side whose turn it is after this many alternating moves.
    pub fn after(moves: usize) -> Self {
        Self::BOTH[moves % 2]
    }
}

impl Not for Side {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side won.
    Win(Side),
    /// The board filled up with no winner.
    Draw,
}

impl Outcome {
    /// The result as chess writes it: the points of the side that began, then the other's.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Win(side) => ["1-0", "0-1"][side],
            Self::Draw => "1/2-1/2",
        }
    }

    pub(crate) fn from_word(word: &str) -> Option<Self> {
        let all = [Self::Win(Side::First), Self::Win(Side::Second), Self::Draw];
        all.into_iter().find(|outcome| outcome.word() == word)
    }
}

/// A position in a two-player game, judged by the plain rules.
pub trait Game: Clone {
    /// A move. It displays in the notation that people use.
    type Move: Copy + Eq + Debug + Display;
    /// Why a move was refused.
    type Error: std::error::Error;

    /// Whose turn it is.
    fn side_to_move(&self) -> Side;

    /// The moves that the rules allow. There are none once the game is over.
    fn legal_moves(&self) -> Vec<Self::Move>;

    /// Plays a move for the side to move.
    ///
    /// # Errors
    /// If the move cannot be played. The position is then unchanged.
    fn play(&mut self, next: Self::Move) -> Result<(), Self::Error>;

    /// Takes back the last move and returns it, or `None` if no move was played.
    fn undo(&mut self) -> Option<Self::Move>;

    /// The moves played so far, oldest first.
    fn moves(&self) -> &[Self::Move];

    /// The result, once the game is over.
    fn outcome(&self) -> Option<Outcome>;
}

/// The position after a move, if that can be played.
pub(crate) fn after<G: Game>(position: &G, next: G::Move) -> Option<G> {
    after_all(position, [next]).ok()
}

/// The position after these moves, or the number of the first that cannot be played, and why.
pub(crate) fn after_all<G: Game>(
    position: &G,
    moves: impl IntoIterator<Item = G::Move>,
) -> Result<G, String> {
    let mut position = position.clone();
    for (number, next) in (1..).zip(moves) {
        position.play(next).map_err(|cause| format!("move {number}: {cause}"))?;
    }
    Ok(position)
}

/// Whether the side to move wins at once with this move.
pub(crate) fn wins<G: Game>(position: &G, next: G::Move) -> bool {
    after(position, next).and_then(|end| end.outcome())
        == Some(Outcome::Win(position.side_to_move()))
}
