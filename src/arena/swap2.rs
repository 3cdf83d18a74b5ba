//! The swap2 opening. One player places three stones. The other takes a colour, or adds two stones
//! and passes that choice back.

use crate::game::Game;
use crate::player::{Forfeit, Player, Swap2, Terms};
use crate::record::Reason;
use crate::record::files::jsonl::strings;
use crate::search::StopSignal;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// One answer in the opening, as the log keeps it. No stones means a swap.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) player: String,
    stones: Vec<String>,
    pub(super) ms: u64,
}

/// How the opening went. Seat 0 is the player that began it.
pub(super) struct Negotiation {
    pub(super) steps: Vec<Step>,
    pub(super) spent: [Duration; 2],
    /// The seat that plays Black, or the one that forfeited and why.
    pub(super) black: Result<usize, (usize, Forfeit)>,
}

/// Plays the opening onto `position`, which must be empty.
pub(super) fn negotiate<G: Game>(
    position: &mut G,
    players: &mut [&mut dyn Player<G>; 2],
    names: [&str; 2],
    terms: &Terms,
    stop: &StopSignal,
) -> Negotiation {
    let (mut steps, mut spent, mut seat) = (Vec::new(), [Duration::ZERO; 2], 0);
    let black = loop {
        let answer = terms.timed(spent[seat], stop, |limits| players[seat].swap2(position, limits));
        let placed = answer.and_then(|(answer, time)| {
            spent[seat] += time;
            let stones = match &answer {
                Swap2::Swap => &[][..],
                Swap2::Place(stones) => stones,
            };
            steps.push(Step {
                player: names[seat].into(),
                stones: strings(stones),
                ms: time.as_millis() as u64,
            });
            place(position, stones).map(|()| stones.len())
        });
        match placed {
            Err(forfeit) => break Err((seat, forfeit)),
            Ok(0) => break Ok(seat),
            Ok(1) => break Ok(1 - seat),
            Ok(_) => seat = 1 - seat,
        }
    };
    Negotiation { steps, spent, black }
}

fn place<G: Game>(position: &mut G, stones: &[G::Move]) -> Result<(), Forfeit> {
    let (allowed, expected) = match position.moves().len() {
        0 => (3..=3, "three stones"),
        3 => (0..=2, "SWAP, or one or two stones"),
        _ => (0..=1, "SWAP or one stone"),
    };
    if !allowed.contains(&stones.len()) {
        let found = if stones.is_empty() { "SWAP".into() } else { strings(stones).join(" ") };
        return Err(Forfeit::new(
            Reason::Protocol,
            format!("expected {expected}, found {found:.80}"),
        ));
    }
    stones.iter().try_for_each(|&stone| {
        position
            .play(stone)
            .map_err(|cause| Forfeit::new(Reason::Illegal, format!("played {stone}: {cause}")))
    })
}
