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
    urge_follow_up = 32 ~ 8,
    // The most that each of a move's records can add to or take from its urge.
    urge_history = 25 ~ 15,
    urge_history_of_shapes = 42 ~ 20,
    urge_history_of_reply = 35 ~ 20,
    // The urge to repeat the latest refutation in a position that is alike in each way.
    urge_by_last_move = 19 ~ 14,
    urge_by_own_move = 25 ~ 14,
    urge_by_both_moves = 8 ~ 14,
    urge_by_own_threats = 12 ~ 14,
    urge_by_their_threats = 5 ~ 10,

    // The 256ths of the errors in such positions by which an estimate is corrected.
    correction_by_last_move = 33 ~ 20,
    correction_by_own_move = 28 ~ 20,
    correction_by_both_moves = 20 ~ 20,
    correction_by_own_threats = 52 ~ 25,
    correction_by_their_threats = 47 ~ 25,
    /// The sixteenths of the errors that one search hands on to the next.
    correction_kept = 10 ~ 5,

    // What each promotion adds to the urge of a move.
    urge_shared_three = 4 ~ 10,
    urge_sole_three = 22 ~ 10,
    urge_mixed_four = 19 ~ 12,
    urge_pure_four = 24 ~ 12,
    /// The least depth at which promotion is worth its time.
    promotion_depth = 32 ~ 0,

    /// The most fours tried in one hunt, so that a board full of them cannot stall an iteration.
    fours_per_hunt = 200 ~ 0,
    /// How many plies of the best line are searched for a trap before their moves are.
    trap_plies = 4 ~ 0,
    /// How many promoted moves may follow each other past the horizon.
    promoted_moves = 2 ~ 1,
    /// The least estimate at which they are tried.
    promoted_lead = 62 ~ 100,

    /// How much depth a stored result may lack and still settle a node above the last ply.
    table_slack = 11 ~ 5,
    /// The 256ths of beta's size by which the margins of guesses grow. Large estimates are rough.
    margin_growth = 40 ~ 25,
    /// A node this far above beta, and this much more for each ply, is cut off.
    futility_base = 28 ~ 35,
    futility_margin = 68 ~ 18,
    /// The further margin under a threat, and when the estimate has fallen.
    futility_under_threat = 315 ~ 110,
    futility_when_worse = 58 ~ 30,
    /// The sixteenths of its lead over beta that such a node does not claim.
    futility_doubt = 6 ~ 4,
    /// A node this far below alpha, and this much more for each ply, only looks for a win by force.
    razor_base = 143 ~ 50,
    razor_margin = 144 ~ 40,
    razor_under_threat = 215 ~ 110,
    /// Quiet moves searched at depth zero, and sixteenths more for each ply and ply squared.
    late_moves_base = 2 ~ 1,
    late_moves_per_ply = 25 ~ 6,
    late_moves_per_ply_squared = 1 ~ 2,
    /// A move whose urge falls short of the best by this, and this more for each ply, is skipped.
    doubt_base = 50 ~ 18,
    doubt_per_ply = 27 ~ 6,
    /// How much further it may fall short at a node that may be on the best line.
    doubt_when_exact = 43 ~ 25,
    /// The reduction for each unit of log2(depth) times log2(move number), in sixteenths.
    reduction_growth = 69 ~ 15,
    /// The further reduction at a node that is expected to fail high.
    reduction_at_cut = 46 ~ 7,
    /// The further reduction when the estimate has fallen, and the most for one far below alpha.
    reduction_when_worse = 9 ~ 6,
    reduction_for_deficit = 12 ~ 9,
    /// How much less a move is reduced at a node that may be on the best line.
    relief_when_exact = 13 ~ 8,
    /// How much less a move is reduced if it makes a three or a supported four.
    relief_for_threat = 22 ~ 6,
    /// The further reduction for each 128 by which a move's urge falls short of the best.
    reduction_for_doubt = 38 ~ 10,
    /// The depth that a node loses if no earlier search has seen it.
    reduction_when_new = 10 ~ 6,
    /// The further reduction for a four that does nothing but put off a threat.
    reduction_for_delay = 17 ~ 10,
    /// The depth that a four costs with its block, an open three, and the answer to one.
    four_cost = 9 ~ 4,
    three_cost = 9 ~ 3,
    defence_cost = 10 ~ 3,
    /// How far past the horizon an open three is still answered.
    defence_overrun = 21 ~ 10,
    /// The least depth at which the stored move is tested for being singular.
    singular_depth = 136 ~ 20,
    /// How far below the stored value all other moves must stay for a move to be singular.
    singular_margin = 10 ~ 4,
    /// The depth that a singular move gains.
    singular_extension = 8 ~ 5,
    /// The first half-width of the aspiration window.
    aspiration = 38 ~ 12,

    /// How much less every late move is reduced.
    relief_for_all = 0 ~ 0,
    // What a helper thread adds to that, and to `doubt_base`.
    helper_relief = 24 ~ 0,
    helper_doubt = 40 ~ 0,
}

impl Parameters {
    /// Those of a helper thread. A second search of the leader's tree would add little, so a
    /// helper's is wider: it tries the moves that the leader reduces or skips.
    pub(super) fn of_helper(&self) -> Self {
        Self {
            relief_for_all: self.relief_for_all + self.helper_relief,
            doubt_base: self.doubt_base + self.helper_doubt,
            ..self.clone()
        }
    }
}
