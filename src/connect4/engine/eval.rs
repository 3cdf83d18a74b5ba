//! The static evaluation.

use crate::connect4::board::{Bitboard, Layout, Node};

pub(super) const MAX_EVAL: i32 = 9999;

// The value of a live window by its stones, and of a threat by whether zugzwang favours its row.
const WINDOW_WEIGHTS: [i32; 3] = [1, 3, 8];
const THREAT_IN_OWN_ROW: i32 = 90;
const THREAT_IN_OTHER_ROW: i32 = 35;
/// The value of a win that following up is sure of. Its length is unknown, so it is no exact score.
const WIN_BY_ZUGZWANG: i32 = 3000;

/// The value for the side to move, from live windows, threats and the parity of their rows.
pub(super) fn evaluate<C: Bitboard, const N: usize>(
    node: &Node<C, N>,
    layout: &Layout<C, N>,
) -> i32 {
    let rows = node.own_rows(layout);
    let [ours, theirs] =
        [(node.us, node.them, rows), (node.them, node.us, !rows)].map(|(side, other, rows)| {
            let windows = side.by_stones().into_iter().zip(WINDOW_WEIGHTS);
            // A threat just above one of the opponent's is not reached in time.
            let threats = side.threats & !(other.threats << 1);
            windows.map(|(windows, weight)| windows.count() * weight).sum::<i32>()
                + (threats & rows).count() * THREAT_IN_OWN_ROW
                + (threats & !rows).count() * THREAT_IN_OTHER_ROW
        });
    let estimate = ours - theirs;
    let must_block = (node.playable(layout) & node.them.threats).any();
    let estimate = match if must_block { None } else { node.follow_up_bound(layout) } {
        Some(0) => estimate.min(0),
        Some(_) => estimate - WIN_BY_ZUGZWANG,
        None => estimate,
    };
    estimate.clamp(-MAX_EVAL, MAX_EVAL)
}
