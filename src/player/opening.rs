//! Asks players for their steps under an opening rule, on their clocks.

use super::{Forfeit, Playable, Player, Terms};
use crate::record::{Reason, Record};
use crate::search::{Limits, StopSignal};

/// As [`take_turn`](super::take_turn), for a record whose opening is not over. The player may take
/// some of its turn's steps, or all.
pub(crate) fn take_opening_turn<G: Playable>(
    record: &mut Record<G>,
    player: &mut dyn Player<G>,
    terms: &Terms,
    stop: &StopSignal,
) {
    let Some(opening) = record.unfinished_opening() else { return };
    let side = record.side_to_act();
    let terms = terms.credited(record.opening_times(side).count());
    let ask = |limits: &Limits| player.opening_turn(opening, record.position(), limits);
    let turn = terms.timed(record.time_spent(side), stop, ask).and_then(|(actions, time)| {
        record.take_steps(&actions, time).map_err(|cause| Forfeit::new(Reason::Illegal, cause))
    });
    if let Some(forfeit) = turn.err().filter(|_| !stop.is_raised()) {
        record.declare(forfeit.by(side));
    }
}
