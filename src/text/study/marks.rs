//! What stands on the study board besides the stones.

use super::state::{State, StudyGame};
use super::worth::Worth;
use crate::record::{Mark, Property};
use crate::text::grid::{Content, Grid, Spot, Tone};

/// A move whose chance is this much below the best one's is shown as bad.
const MUCH_WORSE: f64 = 0.15;

impl<G: StudyGame> State<G> {
    /// Each kind of mark covers those before it. Threats are shown on request, so none covers them.
    pub(super) fn grid(&self) -> Grid {
        let mut grid = self.position.grid(self.settings.shows_threats);
        grid.expects_labels = true;
        for stone in self.tree().stones_at(self.here()).0 {
            if let Some(number) = stone.number.filter(|_| self.settings.shows_numbers) {
                let (x, y) = stone.cell;
                grid.label(Spot { x, y }, &number.to_string(), Tone::Plain);
            }
        }
        let known = self.known_moves();
        let in_tree =
            self.tree().continuations(self.here()).into_iter().filter_map(|it| it.1.played);
        let branches = in_tree.chain(known.iter().map(|it| it.0)).map(|at| (at, "*".to_owned()));
        let stored = known.iter().filter_map(|it| Some((it.0, it.2.clone()?)));
        let noted = self.tree().node(self.here()).properties.iter().filter_map(symbol);
        let plain = |(at, text)| (at, text, Tone::Plain);
        for (at, text, tone) in
            branches.map(plain).chain(self.chances_of_moves()).chain(stored.chain(noted).map(plain))
        {
            let spot = self.position.spot_of(at);
            if spot.y < grid.height && !matches!(grid.at(spot).content, Content::Threat(..)) {
                grid.label(spot, &text, tone);
            }
        }
        grid
    }

    /// The database's, and then the engine's. An old estimate gets no colour.
    fn chances_of_moves(&self) -> Vec<(G::Move, String, Tone)> {
        let stored = self
            .known_moves()
            .into_iter()
            .filter_map(|(at, after, _)| Some((at, Worth::stored(after)?)));
        let (proven, old): (Vec<_>, Vec<_>) = stored.partition(|(_, worth)| worth.proven.is_some());
        let live = self.rated().into_iter().map(|(moves, worth)| (moves[0], worth));
        let rated: Vec<_> = proven.into_iter().chain(live).collect();
        let best = rated.iter().map(|(_, worth)| worth.chance).fold(0.0, f64::max);
        let tone = |chance: f64| match chance {
            _ if chance >= best && chance > 0.0 => Tone::Best,
            // Red and green would pass for the discs of Connect Four.
            _ if G::HAS_GRAVITY => Tone::Plain,
            _ if chance > (best - MUCH_WORSE).max(0.0) => Tone::Good,
            _ => Tone::Bad,
        };
        let old = old.into_iter().map(|(at, worth)| (at, worth.label(), Tone::Plain));
        old.chain(rated.into_iter().map(|(at, worth)| (at, worth.label(), tone(worth.chance))))
            .collect()
    }
}

/// A label, or a mark in ASCII.
fn symbol<M: Copy>(property: &Property<M>) -> Option<(M, String)> {
    let (at, text) = match property {
        Property::Label(at, text) => (at, text.as_str()),
        Property::Mark(at, Mark::Triangle) => (at, "^"),
        Property::Mark(at, Mark::Circle) => (at, "()"),
        Property::Mark(at, Mark::Square | Mark::Selected) => (at, "[]"),
        Property::Mark(at, _) => (at, "><"),
        _ => return None,
    };
    Some((*at, text.into()))
}
