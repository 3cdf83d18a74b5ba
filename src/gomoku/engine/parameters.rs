//! Every number that shapes the engine's play, declared once.
//!
//! Values are in the units of the evaluation, and depths in sixteenths of a ply.

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $default:expr,)*) => {
        #[derive(Clone, Debug)]
        pub(super) struct Parameters {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Parameters {
            #[cfg(feature = "tuning")]
            pub(super) fn by_name(&mut self, name: &str) -> Option<&mut i32> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)*
                    _ => None,
                }
            }
        }
    };
}

parameters! {
    // The worth of an empty cell, by what it makes along each line.
    worth_open_one = 0,
    worth_two = 2,
    worth_open_two = 6,
    worth_wide_two = 6,
    worth_three = 11,
    worth_open_three = 27,
    worth_wide_three = 41,
    worth_four = 71,
    /// For each two lines of a cell, the product of their worths times this, over 256.
    worth_crossing = 29,
    /// The percentage of its worth that a cell has for the side that is not to move.
    waiting_percent = 88,
    /// The worth of having the move.
    tempo = 297,
    /// The worth of a point that Black may never play on.
    worth_foul = -30,

    // The urge to try a move, by what it makes along each line.
    urge_open_one = 4,
    urge_two = 3,
    urge_open_two = 26,
    urge_wide_two = 41,
    urge_three = 28,
    urge_open_three = 55,
    urge_wide_three = 104,
    urge_four = 52,
    /// As `worth_crossing`.
    urge_crossing = 2,
    /// The urge to take a cell from the opponent, as a percentage of the opponent's own.
    denial_percent = 51,
    /// The urge to follow up one's own last move along a line.
    urge_follow_up = 14,
    /// The most that history can add to or take from an urge.
    urge_history = 57,

    // What each promotion adds to the urge of a move.
    urge_shared_three = 45,
    urge_sole_three = 50,
    urge_mixed_four = 80,
    urge_pure_four = 95,
    /// The least depth at which promotion is worth its time.
    promotion_depth = 32,

    /// How many promoted moves may follow each other past the horizon.
    promoted_moves = 3,

    /// A node this far above beta for each ply of depth is cut off.
    futility_margin = 83,
    /// A node this far below alpha for each ply of depth only looks for a win by fours.
    razor_margin = 179,
    /// Quiet moves searched at depth zero, and sixteenths more for each ply and ply squared.
    late_moves_base = 1,
    late_moves_per_ply = 17,
    late_moves_per_ply_squared = 3,
    /// The reduction for each unit of log2(depth) times log2(move number), in sixteenths.
    reduction_growth = 75,
    /// The further reduction at a node that is expected to fail high.
    reduction_at_cut = 22,
    /// How much less a move is reduced if it makes a three or a supported four.
    relief_for_threat = 13,
    /// How much less a move is reduced for each hundred of its urge.
    relief_for_urge = 14,
    /// The further reduction for a four that does nothing but put off a threat.
    reduction_for_delay = 37,
    /// The depth that the answer to an open three costs.
    defence_cost = 12,
    /// How far past the horizon an open three is still answered.
    defence_overrun = 29,
    /// How far below the stored value all other moves must stay for a move to be singular.
    singular_margin = 8,
    /// The depth that a singular move gains.
    singular_extension = 16,
    /// The first half-width of the aspiration window.
    aspiration = 40,
}
