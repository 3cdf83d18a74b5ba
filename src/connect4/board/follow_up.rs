//! Follow-up, a static bound from zugzwang: what the mover gets if the opponent only replies.
//!
//! Call the mover the *leader* and the opponent the *follower*. The follower pairs off the empty
//! cells and answers each move with its partner. Most cells are paired with the one above, which
//! gives the follower every second row. A column with an odd number of empty cells has its lowest,
//! the *base*, left over; bases are paired with each other, and the leader may get any of them.
//!
//! That needs an even number of empty cells. With an odd number, the follower needs a threat in one
//! of the leader's rows. Pairing that column the other way round hands the follower the threat, and
//! the cells above it, whose number is odd, are never reached.
//!
//! If no window of the leader survives this, the leader cannot win; and if the follower is sure of
//! a four, the leader loses. These are the claimeven, baseinverse and aftereven rules of Victor
//! Allis's thesis (1988), without any search for the best way to combine them.

use super::bitboard::{Bitboard, Windows};
use super::layout::Layout;
use super::node::Node;

impl<C: Bitboard, const N: usize> Node<C, N> {
    /// An upper bound on the mover's score, if following up gives one. No threat may be playable.
    #[inline(always)]
    pub(crate) fn follow_up_bound(&self, layout: &Layout<C, N>) -> Option<i32> {
        let mut inverted = C::NONE;
        if self.empty & 1 == 1 {
            let threats = self.them.threats & !layout.follower_rows;
            if !threats.any() {
                return None;
            }
            inverted = layout.cell(threats.first()).column_cells;
        }
        let rows = layout.follower_rows ^ inverted;
        let bases = self.playable(layout) & rows;
        let claimed = rows & !self.stones & !bases;

        // The game ends at the follower's lowest claimed threat in a column.
        let claimed_threats = self.them.threats & claimed;
        let stops = claimed_threats | layout.sentinel_row;
        let unreached = layout.board & !(stops ^ (stops - layout.bottom));
        if (self.us.threats & !claimed & !unreached).any() {
            return None;
        }

        let [touching_claimed, touching_conceded] =
            self.windows_by_owner(claimed, inverted, layout);
        let mut survivors = self.us.alive() - touching_claimed;
        for threat in claimed_threats.cells() {
            survivors = survivors - layout.cell(threat).windows_above;
        }
        // The cells that are sure to be empty still when the follower wins.
        let mut spare_cells = -1;
        layout.for_each_window(self.them.alive() - touching_conceded, |window| {
            // A window that needs a cell above each of these comes too late.
            let (mut too_late, mut fewest_above) = (survivors, u8::MAX);
            for cell in (window & !self.stones).cells() {
                too_late = too_late & layout.cell(cell).windows_above;
                fewest_above = fewest_above.min(layout.cell(cell).cells_above);
            }
            survivors = survivors - too_late;
            spare_cells = spare_cells.max(i32::from(fewest_above));
        });
        if survivors.any() && !pairing_bases_refutes(survivors, bases, layout) {
            return None;
        }

        if claimed_threats.any() {
            // The leader must give up one column's last pair of cells, and may avoid all others.
            let columns = (claimed_threats & !unreached).count();
            spare_cells = spare_cells.max(unreached.count() + 2 * (columns - 1));
        }
        Some(if spare_cells < 0 { 0 } else { -(spare_cells / 2 + 1) })
    }

    /// The windows with an empty cell that the follower claims, and those with one that it concedes.
    #[inline(always)]
    fn windows_by_owner(&self, claimed: C, inverted: C, layout: &Layout<C, N>) -> [Windows<N>; 2] {
        let mut touching = [Windows::NONE; 2];
        // A full column gives its sentinel, which has no windows. So the length of this loop is
        // nearly constant, and well predicted.
        for lowest in ((self.stones + layout.bottom) & !inverted).cells() {
            let [to_follower, to_leader] = layout.cell(lowest).follow_up;
            touching = [touching[0] | to_follower, touching[1] | to_leader];
        }
        for cell in (inverted & !self.stones).cells() {
            let owner = &mut touching[usize::from(!claimed.contains(cell))];
            *owner = *owner | layout.cell(cell).windows;
        }
        touching
    }
}

/// Whether the bases can be paired so that each window holds both of some pair. It takes the first
/// useful partner for each, and so may miss a pairing that exists.
#[inline(always)]
fn pairing_bases_refutes<C: Bitboard, const N: usize>(
    mut windows: Windows<N>,
    mut bases: C,
    layout: &Layout<C, N>,
) -> bool {
    while bases.several() {
        let through_base = windows & layout.cell(bases.first()).windows;
        bases = bases.without_first();
        if !through_base.any() {
            continue;
        }
        for partner in bases.cells() {
            let refuted = through_base & layout.cell(partner).windows;
            if refuted.any() {
                windows = windows - refuted;
                bases = bases & !C::of(partner);
                break;
            }
        }
    }
    !windows.any()
}
