//! Every number that shapes the engine's play, declared once.
//!
//! Margins are in the units of an estimate, ordering scores in those of the network's policy, and
//! depths in sixteenths of a ply. None may be negative. A name in brackets is an alias that scripts
//! and tuning files may use. After each default comes the size of its SPSA perturbation.

/// A parameter, as a tuner sees it.
#[cfg(feature = "cli")]
pub(crate) struct Tunable {
    pub(crate) name: &'static str,
    pub(crate) aliases: &'static [&'static str],
    pub(crate) default: i32,
    pub(crate) perturbation: i32,
}

#[cfg(feature = "cli")]
impl Tunable {
    pub(crate) const MOST: i32 = MOST;
}

/// No parameter is larger, which keeps the search's arithmetic from overflowing.
#[cfg(any(feature = "cli", feature = "tuning"))]
const MOST: i32 = 9999;

macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident $(($alias:ident))? = $default:literal ~ $perturbation:literal,)*) => {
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
                    $(stringify!($name) $(| stringify!($alias))? => self.$name = value.clamp(0, MOST),)*
                    _ => return false,
                }
                true
            }
        }

        #[cfg(feature = "cli")]
        impl Tunable {
            pub(crate) const ALL: &[Self] = &[$(Self {
                name: stringify!($name),
                aliases: &[$(stringify!($alias))?],
                default: $default,
                perturbation: $perturbation,
            },)*];
        }
    };
}

parameters! {
    /// The bonus for following up one's own last move along a line.
    order_follow_up (urge_follow_up) = 29 ~ 8,
    // The most that each of a move's records can add to or take from its ordering score.
    order_history (urge_history) = 26 ~ 15,
    order_shape_history (urge_history_of_shapes) = 42 ~ 20,
    order_continuation_history (urge_history_of_reply) = 35 ~ 20,
    /// The sixteenths of those records that one search hands on to the next.
    history_kept = 10 ~ 4,
    // The bonus for the latest refutation under each kind of key.
    refutation_by_last_move (urge_by_last_move) = 21 ~ 14,
    refutation_by_own_move (urge_by_own_move) = 21 ~ 14,
    refutation_by_both_moves (urge_by_both_moves) = 11 ~ 14,
    refutation_by_own_threats (urge_by_own_threats) = 6 ~ 14,
    refutation_by_their_threats (urge_by_their_threats) = 8 ~ 10,

    // The 256ths of the errors under those keys by which an estimate is corrected.
    correction_by_last_move = 33 ~ 20,
    correction_by_own_move = 30 ~ 20,
    correction_by_both_moves = 19 ~ 20,
    correction_by_own_threats = 57 ~ 25,
    correction_by_their_threats = 38 ~ 25,
    /// The sixteenths of the errors that one search hands on to the next.
    correction_kept = 6 ~ 5,

    // What each promotion adds to the ordering score of a move.
    order_shared_three (urge_shared_three) = 3 ~ 10,
    order_sole_three (urge_sole_three) = 26 ~ 10,
    order_mixed_four (urge_mixed_four) = 17 ~ 12,
    order_pure_four (urge_pure_four) = 23 ~ 12,
    /// The least depth at which promotion is worth its time.
    promotion_depth = 32 ~ 0,

    /// The most fours tried in one VCF search, so that a board full of them cannot stall an iteration.
    vcf_budget (fours_per_hunt) = 200 ~ 0,
    /// How many plies of the best line are searched for a trap before their moves are.
    trap_plies = 4 ~ 0,
    /// How many promoted moves may follow each other past the horizon.
    promoted_moves = 2 ~ 1,
    /// The least estimate at which they are tried.
    promoted_lead = 37 ~ 100,

    /// How much depth a stored result may lack and still settle a node above the last ply.
    table_slack = 11 ~ 5,
    /// The 256ths of beta's size by which the pruning margins grow. Large estimates are rough.
    margin_growth = 57 ~ 25,
    /// Reverse futility: a node this far above beta, and this much more for each ply, is cut off.
    futility_base = 11 ~ 35,
    futility_margin = 80 ~ 18,
    /// The further margin under a threat, and when the estimate has fallen.
    futility_under_threat = 301 ~ 110,
    futility_when_worse = 56 ~ 30,
    /// The sixteenths of its lead over beta that such a node does not claim.
    futility_blend (futility_doubt) = 10 ~ 4,
    /// A node this far below alpha, and this much more for each ply, only gets a quiescence search.
    razor_base = 151 ~ 50,
    razor_margin = 146 ~ 40,
    razor_under_threat = 235 ~ 110,
    /// Late move pruning: the moves tried at depth zero, and sixteenths more per ply and ply squared.
    lmp_base (late_moves_base) = 2 ~ 1,
    lmp_per_ply (late_moves_per_ply) = 17 ~ 6,
    lmp_per_ply_squared (late_moves_per_ply_squared) = 2 ~ 2,
    /// A move whose score falls short of the best by this, and this more for each ply, is skipped.
    policy_margin_base (doubt_base) = 51 ~ 18,
    policy_margin_per_ply (doubt_per_ply) = 23 ~ 6,
    /// How much further it may fall short at a PV node.
    policy_margin_at_pv (doubt_when_exact) = 70 ~ 25,
    /// The late move reduction for each unit of log2(depth) times log2(move number), in sixteenths.
    lmr_growth (reduction_growth) = 50 ~ 15,
    /// The further reduction at a cut node.
    lmr_at_cut (reduction_at_cut) = 41 ~ 7,
    /// The further reduction when the estimate has fallen, and the most for one far below alpha.
    lmr_when_worse (reduction_when_worse) = 2 ~ 6,
    lmr_for_deficit (reduction_for_deficit) = 17 ~ 9,
    /// How much less a move is reduced at a PV node.
    lmr_less_at_pv (relief_when_exact) = 18 ~ 8,
    /// How much less still at the root, and how much less at a node that has been a PV node.
    lmr_less_at_root = 31 ~ 12,
    lmr_less_at_former_pv = 24 ~ 10,
    /// How much less a move is reduced if it makes a three or a supported four.
    lmr_less_for_threat (relief_for_threat) = 33 ~ 6,
    /// The further reduction for each 128 by which a move's score falls short of the best.
    lmr_for_policy (reduction_for_doubt) = 32 ~ 10,
    /// Internal iterative reduction: the depth that a node loses if it has no hash move.
    iir_reduction (reduction_when_new) = 6 ~ 6,
    /// The further reduction for a four that does nothing but put off a threat.
    lmr_for_delay (reduction_for_delay) = 22 ~ 10,
    /// The depth that a four costs with its block, an open three, and the answer to one.
    four_cost = 9 ~ 4,
    three_cost = 8 ~ 3,
    defence_cost = 11 ~ 3,
    /// How far past the horizon an open three is still answered.
    defence_overrun = 24 ~ 10,
    /// The least depth at which the hash move is tested for being singular.
    singular_depth = 136 ~ 20,
    /// How far below the stored value all other moves must stay for a move to be singular.
    singular_margin = 12 ~ 4,
    /// The depth that a singular move gains.
    singular_extension = 8 ~ 5,
    /// The depth that a hash move loses if it is not singular.
    negative_extension = 17 ~ 8,
    /// The first half-width of the aspiration window.
    aspiration = 35 ~ 12,

    /// How much less every late move is reduced.
    lmr_less_for_all (relief_for_all) = 0 ~ 0,
    // What a helper thread adds to that, and to `policy_margin_base`.
    helper_lmr_less (helper_relief) = 24 ~ 0,
    helper_policy_margin (helper_doubt) = 40 ~ 0,
}

impl Parameters {
    /// Those of a helper thread. A second search of the main thread's tree would add little, so a
    /// helper's is wider: it tries the moves that the main thread reduces or skips.
    pub(super) fn of_helper(&self) -> Self {
        Self {
            lmr_less_for_all: self.lmr_less_for_all + self.helper_lmr_less,
            policy_margin_base: self.policy_margin_base + self.helper_policy_margin,
            ..self.clone()
        }
    }
}
