//! Move ordering, by a weighted sum of features of threats and windows.
//!
//! The weights were tuned by SPSA to minimise the solver's nodes on random 7x6 positions.

use super::bitboard::{Bitboard, Cell};
use super::layout::Layout;
use super::node::Node;

impl<C: Bitboard, const N: usize> Node<C, N> {
    /// The move-ordering score of `cell`, which leads to `after`. The highest is tried first.
    #[inline(always)]
    pub(crate) fn ordering_score(&self, cell: Cell, after: &Self, layout: &Layout<C, N>) -> i32 {
        let info = layout.cell(cell);
        let (here, above) = (info.windows, layout.cell(cell.above()).windows);
        let (own, enemy) = (self.us.by_stones(), self.them.by_stones());
        let (own_after, enemy_after) = (after.them.by_stones(), after.us.by_stones());
        let (rows, playable) = (self.own_rows(layout), after.playable(layout));
        // A threat just above one of the opponent's is seldom reached.
        let threats = after.them.threats & !(after.us.threats << 1);
        let fresh = threats & !self.us.threats;

        // Each feature has a weight for an even number of empty cells, and one for an odd number.
        let features = [
            // Threats that must be blocked at once.
            ((threats & playable).count(), [172, 258]),
            // New threats in the rows that zugzwang gives the mover.
            ((fresh & rows).count(), [269, 265]),
            // New threats in the other rows.
            ((fresh & !rows).count(), [284, 195]),
            // Threats one cell above a playable one.
            ((threats & playable << 1).count(), [299, 372]),
            // Threats on top of each other.
            ((after.them.threats & after.them.threats << 1).count(), [208, 270]),
            // Own windows through the cell that were empty.
            ((here & own[0]).count(), [16, 26]),
            // Own windows through the cell that had one stone.
            ((here & own[1]).count(), [99, 81]),
            // The opponent's windows that the move kills: empty ones.
            ((here & enemy[0]).count(), [14, 12]),
            // Those with one stone.
            ((here & enemy[1]).count(), [44, 42]),
            // Those with two.
            ((here & enemy[2]).count(), [50, 47]),
            // The opponent's windows with two stones through the cell above, which the move opens.
            ((above & enemy_after[2]).count(), [3, 10]),
            // Those with one.
            ((above & enemy_after[1]).count(), [16, 25]),
            // Own windows with two stones through the cell above.
            ((above & own_after[2]).count(), [7, 11]),
            // Those with one.
            ((above & own_after[1]).count(), [-7, -3]),
            // Whether the cell is in one of the mover's rows.
            (i32::from(rows.contains(cell)), [-27, 48]),
            // Whether the move gives away an own threat, by letting it be blocked.
            (i32::from(self.us.threats.contains(cell.above())), [-364, -388]),
            // The opponent's safe replies.
            (after.safe_moves(layout).count(), [-67, -57]),
            // The empty cells above.
            (i32::from(info.cells_above), [-30, -17]),
            // Whether the move fills its column.
            (i32::from(info.cells_above == 0), [22, 91]),
            // New threats just above one of the opponent's.
            ((after.them.threats & !self.us.threats & !threats).count(), [65, -16]),
        ];
        let weigh =
            |parity: usize| features.iter().map(|(count, weight)| count * weight[parity]).sum();
        if self.empty & 1 == 0 { weigh(0) } else { weigh(1) }
    }
}
