//! A game's opening rule, for people: how its steps are typed, shown and told.

use super::state::State;
use super::{Session, Waiting};
use crate::game::Game;
use crate::gomoku::opening::{Action, Opening, Step, strategy};
use crate::gomoku::{Engine, Point};
use crate::notation::moves::strings;
use crate::record::Record;
use crate::search::Limits;
use crate::text::coach::{Coach, HINT_NODES, Hint};
use crate::text::games::BoardGame;
use crate::text::grid::{Grid, Tone};
use crate::text::human::Decision;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The letter that stands on an offer.
fn letter(index: usize) -> String {
    char::from(b'A' + index as u8).into()
}

/// What a person means by some text: a step in full, a colour, a number, an offer's letter, or points.
fn typed_actions(opening: &Opening, step: Step, text: &str) -> Option<Vec<Action>> {
    let lettered = |(index, _): &(usize, Point)| letter(*index).eq_ignore_ascii_case(text);
    let colour = ["black", "white"].iter().position(|name| name.eq_ignore_ascii_case(text));
    let single = match (step, colour) {
        (Step::Swap(by) | Step::SwapOr(by, ..), Some(colour)) => {
            Some(if colour == by as usize { Action::Stay } else { Action::Swap })
        }
        (Step::Declare(..), _) => text.parse().ok().map(Action::Declare),
        (Step::Keep, _) => {
            opening.offers().into_iter().enumerate().find(lettered).map(|it| Action::Keep(it.1))
        }
        _ => None,
    };
    if let Some(action) = single.or_else(|| text.parse().ok()) {
        return Some(vec![action]);
    }
    let points = Point::parse_list(text).ok().filter(|points| !points.is_empty())?;
    // To go on with one's own colour is to decline the swap.
    let stayed = opening.after(&[Action::Stay], None).ok();
    let stayed = stayed.filter(|stayed| stayed.seat_to_act() == opening.seat_to_act());
    let at = match stayed.as_ref().map_or(Some(step), Opening::step) {
        Some(Step::Offer(_)) => Action::Offer,
        Some(Step::Keep) => Action::Keep,
        _ => Action::Place,
    };
    Some(stayed.map(|_| Action::Stay).into_iter().chain(points.into_iter().map(at)).collect())
}

/// Actions in words. A run of one kind has its verb once, as in "place h8 i9, declare 3".
fn in_words(actions: &[Action], third_person: bool) -> String {
    let texts = strings(actions);
    let split: Vec<_> =
        texts.iter().map(|text| text.split_once(' ').unwrap_or((text, ""))).collect();
    let phrases = split.chunk_by(|a, b| a.0 == b.0 && a.1 != "ten").map(|run| {
        let objects: Vec<_> = run.iter().map(|(_, object)| *object).collect();
        let phrase =
            format!("{}{} {}", run[0].0, if third_person { "s" } else { "" }, objects.join(" "));
        phrase.trim_end().to_owned()
    });
    phrases.collect::<Vec<_>>().join(", ")
}

impl<G: BoardGame> State<G> {
    /// The opening, if a step of it is due on the board that is shown.
    fn live_opening(&self) -> Option<&Opening> {
        self.record.unfinished_opening().filter(|_| self.shown.is_none() && !self.is_over())
    }

    pub(super) fn take_typed_step(&mut self, text: &str) -> Result<(), String> {
        self.check_turn()?;
        let Some((opening, step)) = self.live_opening().and_then(|it| Some((it, it.step()?)))
        else {
            return Ok(());
        };
        let actions = typed_actions(opening, step, text)
            .ok_or_else(|| format!("Refused: the step now is to {}.", opening.instruction()))?;
        opening.after(&actions, None).map_err(|cause| format!("Refused: {cause}."))?;
        self.submit(Decision::Steps(actions));
        Ok(())
    }

    /// What was done under the opening rule since the game stood as `before`, if anything.
    pub(super) fn describe_steps_since(&self, before: &Record<G>) -> Option<String> {
        let known = before.unfinished_opening()?.history().len();
        let taken = &self.record.ruled_opening()?.history()[known..];
        let colour = self.record.seat_of(taken.first()?.seat);
        let actions: Vec<_> = taken.iter().map(|taken| taken.action).collect();
        let now = G::KIND.colours()[colour];
        let words = in_words(&actions, true).replace("swaps", &format!("swaps to {now}"));
        Some(format!("{} {}.", self.name(colour), words.replace("stays", &format!("stays {now}"))))
    }

    /// For the list of moves: what was done at a stone of the opening, besides placing it.
    pub(super) fn steps_at(&self, number: usize) -> Option<String> {
        let opening = self.record.ruled_opening()?;
        let actions: Vec<_> = opening.history().iter().map(|taken| taken.action).collect();
        let run = actions.chunk_by(|_, next| next.stone().is_none()).nth(number - 1)?;
        if let Action::Keep(kept) = run[0] {
            let mut others = opening.offers();
            others.retain(|&offer| offer != kept);
            let lead = if others.is_empty() { "" } else { "also " };
            return Some(lead.to_owned() + &strings(&others).join(" "));
        }
        let is_told = |action: &&Action| {
            matches!(action, Action::Swap | Action::Branch(_) | Action::Declare(_))
        };
        Some(in_words(&run.iter().filter(is_told).copied().collect::<Vec<_>>(), false))
    }

    pub(super) fn opening_title(&self, shown: &G) -> Option<String> {
        let rule = self.record.ruled_opening().map(|opening| opening.rule().to_string());
        rule.into_iter().chain(shown.opening_name()).reduce(|rule, name| format!("{rule}, {name}"))
    }

    /// The steps that are not points on the board, for a person who is to take one.
    pub(super) fn step_choices(&self) -> Vec<String> {
        let opening = self.live_opening().filter(|_| self.waiting() == Waiting::Person);
        let word = |action| match action {
            Action::Place(_) | Action::Offer(_) | Action::Keep(_) => None,
            Action::Declare(count) => Some(count.to_string()),
            _ => Some(action.to_string()),
        };
        opening.map(Opening::options).unwrap_or_default().into_iter().filter_map(word).collect()
    }

    /// Shows the offers, and where the next stone may not go.
    pub(super) fn mark_step(&self, grid: &mut Grid) {
        let Some(opening) = self.live_opening() else { return };
        let board = opening.position();
        for (index, offer) in opening.offers().into_iter().enumerate() {
            grid.label(board.spot_of(offer), &letter(index), Tone::Good);
        }
        if let Some(Step::Place(_, region)) = opening.step() {
            for point in board.size().points() {
                grid.at_mut(board.spot_of(point)).is_barred = !region.contains(board.size(), point);
            }
        }
    }

    pub(super) fn opening_hint(&self) -> Option<Hint> {
        let opening = self.live_opening()?;
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(self.context.seed);
        let plan =
            strategy::plan(&mut Engine::with_seed(0), opening, &Limits::nodes(HINT_NODES), rng);
        let spots = plan.actions.iter().filter_map(|action| match *action {
            Action::Offer(point) => Some(point),
            action => action.stone(),
        });
        let reason = match (plan.chance, &plan.actions[..]) {
            (Some(chance), _) => format!("black's chance is {:.0}%", 100.0 * chance),
            (_, [Action::Swap]) => "your opponent must then make it even".into(),
            _ if opening.position().moves().is_empty() => "every game begins there".into(),
            (_, &[Action::Place(point)]) if !opening.swap_follows() => {
                format!("it {}", opening.position().deed(point))
            }
            _ => "later stones can still make it even".into(),
        };
        let spots = spots.map(|point| opening.position().spot_of(point)).collect();
        Some(Hint {
            spots,
            labels: Vec::new(),
            text: format!("{}: {reason}", in_words(&plan.actions, false)),
        })
    }
}
