//! Opening rules as one state machine. A rule is a table of steps, and each step lists what the
//! player who then holds a colour may do. Seat 0 starts as Black, and a swap exchanges the colours.

use crate::game::Side;
use crate::gomoku::{BLACK, WHITE};

/// The steps of a rule. Play begins at the first.
#[derive(Clone, Copy)]
pub(crate) struct OpeningRule(&'static [Step]);

struct Step {
    /// The stones on the board when the step begins.
    stones: usize,
    colour: Side,
    actions: &'static [Action],
    /// The actions in words, for a player that did something else.
    expected: &'static str,
}

struct Action {
    /// The stones to place.
    places: usize,
    swaps: bool,
    /// The index of the step that follows, unless ordinary play does.
    next: Option<usize>,
}

impl OpeningRule {
    /// One player places three stones. The other takes a colour, or adds two stones and passes
    /// that choice back. To place no stone is to take Black, and to place one is to take White.
    pub(crate) const SWAP2: Self = Self(&[
        Step {
            stones: 0,
            colour: BLACK,
            actions: &[Action { places: 3, swaps: false, next: Some(1) }],
            expected: "three stones",
        },
        Step {
            stones: 3,
            colour: WHITE,
            actions: &[
                Action { places: 0, swaps: true, next: None },
                Action { places: 1, swaps: false, next: None },
                Action { places: 2, swaps: false, next: Some(2) },
            ],
            expected: "SWAP, or one or two stones",
        },
        Step {
            stones: 5,
            colour: BLACK,
            actions: &[
                Action { places: 0, swaps: false, next: None },
                Action { places: 1, swaps: true, next: None },
            ],
            expected: "SWAP or one stone",
        },
    ]);

    /// Whether a step begins with this many stones on the board.
    pub(crate) fn has_step_at(self, stones: usize) -> bool {
        self.0.iter().any(|step| step.stones == stones)
    }
}

/// An opening in progress. The default has no rule, and so is over from the start.
#[derive(Default)]
pub(crate) struct Opening {
    steps: &'static [Step],
    step: Option<&'static Step>,
    is_swapped: bool,
}

impl Opening {
    pub(crate) fn new(OpeningRule(steps): OpeningRule) -> Self {
        Self { steps, step: steps.first(), is_swapped: false }
    }

    /// The seat that now holds each colour.
    pub(crate) fn seats(&self) -> [usize; 2] {
        if self.is_swapped { [1, 0] } else { [0, 1] }
    }

    /// The seat whose step it is, until the opening is over.
    pub(crate) fn seat_to_act(&self) -> Option<usize> {
        self.step.map(|step| self.seats()[step.colour])
    }

    /// Takes the action that places this many stones, or says what the step allows.
    pub(crate) fn act(&mut self, stones: usize) -> Result<(), &'static str> {
        let step = self.step.ok_or("an ordinary move")?;
        let action =
            step.actions.iter().find(|action| action.places == stones).ok_or(step.expected)?;
        self.is_swapped ^= action.swaps;
        self.step = action.next.map(|index| &self.steps[index]);
        Ok(())
    }
}
