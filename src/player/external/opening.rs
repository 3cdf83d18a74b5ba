//! An outside engine's part in an opening rule, as far as there are commands for it.

use super::session::Heard;
use super::{ExternalEngine, KnownBoard, illegal};
use crate::game::Game;
use crate::gomoku::Position;
use crate::gomoku::opening::{Action, Opening, OpeningRule, Step, swap2};
use crate::notation::moves::strings;
use crate::player::{Forfeit, Player, Swap2};
use crate::protocol::wire::{Keyword, Reply, Wire, soosyrv};
use crate::record::Reason;
use crate::search::Limits;

/// Refuses a rule that the protocol has no commands for.
pub(crate) fn check_rule(rule: OpeningRule) -> Result<(), String> {
    use OpeningRule::{LongPro, Pro, Soosyrv8, Swap, Swap2};
    if matches!(rule, Pro | LongPro | Swap | Swap2 | Soosyrv8) {
        return Ok(());
    }
    Err(format!(
        "the protocol has no commands for {rule}, only for pro, long-pro, swap, swap2 and soosyrv-8"
    ))
}

impl<G: Wire> ExternalEngine<G> {
    pub(super) fn take_steps(
        &mut self,
        opening: &Opening,
        position: &G,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        check_rule(opening.rule()).map_err(|cause| Forfeit::new(Reason::Protocol, cause))?;
        let options = opening.options();
        if opening.rule() == OpeningRule::Soosyrv8 {
            return self.soosyrv(opening, position, limits);
        } else if options.len() == 1 {
            return Ok(options);
        } else if !opening.history().is_empty() && !opening.step().is_some_and(Step::is_swap) {
            return self.place(opening, position, limits);
        }
        let stones = match self.swap2(position, limits)? {
            Swap2::Swap => Vec::new(),
            Swap2::Place(stones) => stones.into_iter().filter_map(G::to_point).collect(),
        };
        if opening.rule() == OpeningRule::Swap && position.moves().len() == 3 && stones.len() == 2 {
            // It would pass the choice back, and so finds nothing wrong with White.
            return Ok(vec![Action::Stay]);
        }
        swap2::actions(position.moves().len(), &stones).map_err(|expected| {
            let found = if stones.is_empty() { "SWAP".into() } else { strings(&stones).join(" ") };
            Forfeit::new(Reason::Protocol, format!("expected {expected}, found {found:.80}"))
        })
    }

    /// Asks for an ordinary move, with any points that the rule bars blocked meanwhile.
    fn place(
        &mut self,
        opening: &Opening,
        position: &G,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        let (options, points) = (opening.options(), opening.position().legal_moves());
        let barred = points.into_iter().filter(|&point| !options.contains(&Action::Place(point)));
        let barred: Vec<_> = barred.map(Position::wire).collect();
        let has_blocks = !barred.is_empty();
        if has_blocks {
            self.due += &Keyword::YxBlock.block(barred);
        }
        let choice = self.choose(position, limits, &mut |_| {});
        if has_blocks {
            self.due = Keyword::YxBlockReset.alone();
        }
        Ok(G::to_point(choice?.chosen).map(Action::Place).into_iter().collect())
    }

    fn soosyrv(
        &mut self,
        opening: &Opening,
        position: &G,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        let unasked =
            || Forfeit::new(Reason::Protocol, "there is no command for the rest of a turn");
        let request = soosyrv::request(opening).ok_or_else(unasked)?;
        let request = self.begin_negotiating(position, limits)? + &request;
        let mut actions = Vec::new();
        self.ask(&request, &self.timeout(limits), |line| {
            match Reply::Message.text_in(line).map(|text| soosyrv::read(text, &mut actions)) {
                Some(Ok(true)) => Heard::Answer(Ok(std::mem::take(&mut actions))),
                Some(Err(cause)) => Heard::Answer(Err(illegal(cause))),
                _ => Heard::Nothing,
            }
        })
    }

    /// The lines that go before a request about the opening.
    pub(super) fn begin_negotiating(
        &mut self,
        position: &G,
        limits: &Limits,
    ) -> Result<String, Forfeit> {
        if self.session.is_none() || matches!(self.board, KnownBoard::Moves(_)) {
            self.clear(position, &limits.stop)?;
        }
        self.board = KnownBoard::Negotiated;
        Ok(self.preamble(position, limits))
    }
}
