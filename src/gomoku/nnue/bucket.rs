//! Output buckets: each kind of position has its own layers after the sum over all cells.
//!
//! A side that must answer a three looks for other things than one that is free to attack. Only
//! one bucket's layers run in a position, so the network knows more and computes no more.

use crate::game::Side;
use crate::gomoku::flags::{Flags, Rank};

/// The numbers of stones at which a later phase of the game begins.
const PHASES_FROM: [usize; 2] = [16, 32];

/// A kind of position: the phase of the game, and the threats on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bucket(u8);

impl Bucket {
    const KINDS_OF_THREATS: usize = 8;
    pub(crate) const COUNT: usize = (PHASES_FROM.len() + 1) * Self::KINDS_OF_THREATS;

    #[inline]
    pub(crate) fn of(flags: &Flags, mover: Side) -> Self {
        // Of the opponent's moves only the strongest counts, and each of these makes a four.
        let theirs = usize::from(flags.has_four(!mover))
            + (2 * usize::from(flags.has(!mover, Rank::WinningFour)))
                .max(usize::from(flags.has(!mover, Rank::FourThree)));
        let threats = 2 * theirs + usize::from(flags.has_four(mover));
        let phase = PHASES_FROM.iter().filter(|&&first| flags.stones() >= first).count();
        Self((phase * Self::KINDS_OF_THREATS + threats) as u8)
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// The phase and the threats, each as an index.
    #[cfg(feature = "cli")]
    pub(crate) fn phase_and_threats(self) -> (usize, usize) {
        (self.index() / Self::KINDS_OF_THREATS, self.index() % Self::KINDS_OF_THREATS)
    }
}
