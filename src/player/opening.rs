//! Leads two players through an opening rule, on their clocks.

use super::{Forfeit, Player, Swap2, Terms};
use crate::game::Game;
use crate::gomoku::opening::rule::Opening;
use crate::notation::moves::strings;
use crate::record::Reason;
use crate::search::{Limits, StopSignal};
use std::time::Duration;

/// What a seat did at one step of the opening.
pub(crate) struct OpeningTurn {
    pub(crate) seat: usize,
    pub(crate) stones: Vec<String>,
    pub(crate) time: Duration,
}

/// A seat's terms, with the time for the game that these turns have left it.
pub(crate) fn terms_after(terms: &Terms, turns: &[OpeningTurn], seat: usize) -> Terms {
    let own = || turns.iter().filter(|turn| turn.seat == seat);
    let (terms, spent) = (terms.credited(own().count()), own().map(|turn| turn.time).sum());
    Terms { game_time: terms.game_time.map(|time| time.saturating_sub(spent)), ..terms }
}

/// Plays the opening onto `position`, and adds each answer to `turns`. Returns the seat that then
/// holds each colour, or the one that forfeited and why.
pub(crate) fn play_opening<G: Game>(
    mut opening: Opening,
    position: &mut G,
    players: &mut [&mut dyn Player<G>; 2],
    terms: &[Terms; 2],
    stop: &StopSignal,
    turns: &mut Vec<OpeningTurn>,
) -> Result<[usize; 2], (usize, Forfeit)> {
    while let Some(seat) = opening.seat_to_act() {
        let ask = |limits: &Limits| players[seat].swap2(position, limits);
        let terms = terms_after(&terms[seat], turns, seat);
        let turn = terms.timed(Duration::ZERO, stop, ask).and_then(|(answer, time)| {
            let stones = if let Swap2::Place(stones) = answer { stones } else { Vec::new() };
            turns.push(OpeningTurn { seat, stones: strings(&stones), time });
            opening.act(stones.len()).map_err(|expected| {
                let found =
                    if stones.is_empty() { "SWAP".into() } else { strings(&stones).join(" ") };
                Forfeit::new(Reason::Protocol, format!("expected {expected}, found {found:.80}"))
            })?;
            let place =
                |stone| position.play(stone).map_err(|cause| Forfeit::illegal(stone, cause));
            stones.into_iter().try_for_each(place)
        });
        turn.map_err(|forfeit| (seat, forfeit))?;
    }
    Ok(opening.seats())
}
