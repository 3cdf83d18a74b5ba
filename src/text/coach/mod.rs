//! Hints: a move, and in one line, the threat that it makes or stops or the win that it starts.

mod connect4;
mod gomoku;

use super::grid::{Content, Grid, Spot, Tone};
use super::view::counted;
use crate::game::{Game, Side};
use crate::search::Score;

/// About a fifth of a second in Gomoku, and the same advice each time.
pub(super) const HINT_NODES: u64 = 200_000;

pub(crate) struct Hint {
    pub(super) spots: Vec<Spot>,
    /// What is known of the other moves.
    pub(super) labels: Vec<(Spot, String, Tone)>,
    pub(super) text: String,
}

impl Hint {
    pub(super) fn mark(&self, grid: &mut Grid) {
        self.labels.iter().for_each(|(spot, text, tone)| grid.label(*spot, text, *tone));
        for &spot in &self.spots {
            let square = grid.at_mut(spot);
            (square.content, square.label) = (Content::Hint, None);
        }
    }
}

/// A game whose moves can be explained.
pub(crate) trait Coach: Game {
    /// The advice in a position that is not over.
    fn hint(&self) -> Option<Hint>;

    /// The most important thing that a legal move does, such as "blocks a four".
    fn deed(&self, next: Self::Move) -> String;

    /// A move as the subject of a sentence.
    fn place_of(next: Self::Move) -> String {
        next.to_string()
    }
}

/// What follows a deed if the result is forced. It counts the winner's moves.
pub(super) fn forced_result(score: Score) -> String {
    match score {
        Score::Win(1) | Score::Estimate(_) => String::new(),
        Score::Win(plies) => format!(" and wins in {}", plies.div_ceil(2)),
        Score::Loss(plies) => format!(", but loses in {} against best play", plies.div_ceil(2)),
        Score::Draw => " and holds the draw".into(),
    }
}

/// For a move that touches no threat: the winning rows through it that it helps or spoils. `grid` is
/// the board before it, and `names` has the row's and the opponent's.
fn rows_through(
    grid: &Grid,
    at: Spot,
    length: i8,
    mover: Side,
    [row, opponent]: [&str; 2],
) -> String {
    let content = |dx: i8, dy: i8| {
        let (x, y) = (at.x.checked_add_signed(dx)?, at.y.checked_add_signed(dy)?);
        (x < grid.width && y < grid.height).then(|| grid.at(Spot { x, y }).content)
    };
    let (mut own, mut spoiled) = (0, 0);
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
        let line: Vec<_> = (1 - length..length).map(|step| content(dx * step, dy * step)).collect();
        for run in line.windows(length as usize).filter(|run| !run.contains(&None)) {
            let has = |side| run.contains(&Some(Content::Stone(side)));
            own += usize::from(!has(!mover));
            spoiled += usize::from(has(!mover) && !has(mover));
        }
    }
    let rows = |count| counted(count, &format!("possible {row}"));
    match (own, spoiled) {
        (0, 0) => "is a waiting move".into(),
        _ if spoiled == 0 || grid.has_gravity && own > spoiled => format!("lies in {}", rows(own)),
        _ => format!("spoils {} for {opponent}", rows(spoiled)),
    }
}
