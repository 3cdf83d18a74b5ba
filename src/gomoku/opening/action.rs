//! What a player can do under an opening rule, and the words for it in commands and files.

use crate::gomoku::Point;
use crate::notation::expected;
use std::str::FromStr;

/// The smallest thing that a player does. A turn may have several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Action {
    /// Places the next stone, whichever colour that is.
    #[display("place {_0}")]
    Place(Point),
    #[display("swap")]
    Swap,
    /// Declines to swap.
    #[display("stay")]
    Stay,
    Branch(Branch),
    /// Says how many fifth moves Black must offer.
    #[display("declare {_0}")]
    Declare(usize),
    #[display("offer {_0}")]
    Offer(Point),
    /// Makes an offer the fifth stone.
    #[display("keep {_0}")]
    Keep(Point),
}

/// What some rules allow in place of choosing a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Branch {
    /// In swap2: two more stones, and the other player chooses.
    #[display("add two")]
    AddTwo,
    /// In Taraguchi-10: ten fifth moves, and no more swaps.
    #[display("offer ten")]
    OfferTen,
}

impl Action {
    /// The stone that it puts on the board.
    pub(crate) fn stone(self) -> Option<Point> {
        match self {
            Self::Place(point) | Self::Keep(point) => Some(point),
            _ => None,
        }
    }
}

impl FromStr for Action {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase();
        let point = |word: &str| word.parse::<Point>().map_err(|cause| cause.to_string());
        Ok(match lower.split_whitespace().collect::<Vec<_>>()[..] {
            ["swap"] => Self::Swap,
            ["stay"] => Self::Stay,
            ["add", "two" | "2"] => Self::Branch(Branch::AddTwo),
            ["offer", "ten" | "10"] => Self::Branch(Branch::OfferTen),
            ["place", word] => Self::Place(point(word)?),
            ["offer", word] => Self::Offer(point(word)?),
            ["keep", word] => Self::Keep(point(word)?),
            ["declare", word] => {
                Self::Declare(word.parse().map_err(|_| expected("a number", word))?)
            }
            _ => return Err(expected("a step such as swap or place h8", text)),
        })
    }
}
