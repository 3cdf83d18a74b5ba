//! Every number that shapes the engine's play, declared once.
//!
//! Margins are in the units of an estimate, urges in those of the network's policy, and depths in
//! sixteenths of a ply. None may be negative. After each default comes how far tuning nudges it.

/// A parameter, as a tuner sees it.
#[cfg(feature = "cli")]
pub(crate) struct Tunable {
    pub(crate) name: &'static str,
    pub(crate) default: i32,
    pub(crate) nudge: i32,
}

#[cfg(feature = "cli")]
impl Tunable {
    pub(crate) const MOST: i32 = MOST;
}

/// No parameter is larger, which keeps the search's arithmetic from overflowing.
#[cfg(any(feature = "cli", feature = "tuning"))]
const MOST: i32 = 9999;

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:literal ~ $nudge:literal,)*) => {
        #[derive(Clone, Debug)]
        pub(super) struct Parameters {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        #[cfg(any(feature = "cli", feature = "tuning"))]
        impl Parameters {
            /// Returns whether there is a parameter of that name.
            pub(super) fn set(&mut self, name: &str, value: i32) -> bool {
                match name {
                    $(stringify!($name) => self.$name = value.clamp(0, MOST),)*
                    _ => return false,
                }
                true
            }
        }

        #[cfg(feature = "cli")]
        impl Tunable {
            pub(crate) const ALL: &[Self] =
                &[$(Self { name: stringify!($name), default: $default, nudge: $nudge },)*];
        }
    };
}

parameters! {
    /// The urge to follow up one's own last move along a line.
    urge_follow_up = 8 ~ 8,
    /// The urge to repeat the latest refutation of the opponent's move.
    urge_answer = 12 ~ 14,
    /// The most that history can add to or take from an urge.
    urge_history = 30 ~ 15,

    // What each promotion adds to the urge of a move.
    urge_shared_three = 8 ~ 10,
    urge_sole_three = 8 ~ 10,
    urge_mixed_four = 12 ~ 12,
    urge_pure_four = 16 ~ 12,
    /// The least depth at which promotion is worth its time.
    promotion_depth = 32 ~ 0,

    /// How many promoted moves may follow each other past the horizon.
    promoted_moves = 3 ~ 1,
    /// The least estimate at which they are tried.
    promoted_lead = 100 ~ 100,

    /// A node this far above beta, and this much more for each ply, is cut off.
    futility_base = 30 ~ 35,
    futility_margin = 60 ~ 18,
    /// The further margin under a threat, and when the estimate has fallen.
    futility_under_threat = 200 ~ 110,
    futility_when_worse = 25 ~ 30,
    /// The sixteenths of its lead over beta that such a node does not claim.
    futility_doubt = 5 ~ 4,
    /// A node this far below alpha, and this much more for each ply, only looks for a win by force.
    razor_base = 170 ~ 50,
    razor_margin = 150 ~ 40,
    razor_under_threat = 150 ~ 110,
    /// Quiet moves searched at depth zero, and sixteenths more for each ply and ply squared.
    late_moves_base = 2 ~ 1,
    late_moves_per_ply = 17 ~ 6,
    late_moves_per_ply_squared = 3 ~ 2,
    /// A move whose urge falls short of the best by this, and this more for each ply, is skipped.
    doubt_base = 50 ~ 18,
    doubt_per_ply = 16 ~ 6,
    /// How much further it may fall short at a node that may be on the best line.
    doubt_when_exact = 40 ~ 25,
    /// The reduction for each unit of log2(depth) times log2(move number), in sixteenths.
    reduction_growth = 55 ~ 15,
    /// The further reduction at a node that is expected to fail high.
    reduction_at_cut = 18 ~ 7,
    /// The further reduction when the estimate has fallen, and the most for one far below alpha.
    reduction_when_worse = 4 ~ 6,
    reduction_for_deficit = 8 ~ 9,
    /// How much less a move is reduced at a node that may be on the best line.
    relief_when_exact = 8 ~ 8,
    /// How much less a move is reduced if it makes a three or a supported four.
    relief_for_threat = 6 ~ 6,
    /// The further reduction for each 128 by which a move's urge falls short of the best.
    reduction_for_doubt = 24 ~ 10,
    /// The depth that a node loses if no earlier search has seen it.
    reduction_when_new = 6 ~ 6,
    /// The further reduction for a four that does nothing but put off a threat.
    reduction_for_delay = 28 ~ 10,
    /// The depth that a four costs with its block, an open three, and the answer to one.
    four_cost = 16 ~ 4,
    three_cost = 16 ~ 3,
    defence_cost = 12 ~ 3,
    /// How far past the horizon an open three is still answered.
    defence_overrun = 24 ~ 10,
    /// The least depth at which the stored move is tested for being singular.
    singular_depth = 96 ~ 20,
    /// How far below the stored value all other moves must stay for a move to be singular.
    singular_margin = 8 ~ 4,
    /// The depth that a singular move gains.
    singular_extension = 16 ~ 5,
    /// The first half-width of the aspiration window.
    aspiration = 40 ~ 12,
}
