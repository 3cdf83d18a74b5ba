//! Hints in Connect Four.

use super::{Coach, Hint, forced_result, rows_through};
use crate::connect4::{Column, Engine, Position};
use crate::game::{Game, Side, after_all};
use crate::player::Playable;
use crate::search::{Limits, Score};
use crate::text::games::BoardGame;
use crate::text::grid::Tone;

/// Shared among the columns: at most about a second, and the same advice each time.
const HINT_NODES: u64 = 2_800_000;

impl Coach for Position {
    fn hint(&self) -> Option<Hint> {
        let mut engine = Engine::with_seed(0);
        let limits = Limits::nodes(HINT_NODES / u64::from(self.size().width() + 1));
        let best = engine.search(self, &limits)?;
        let label = |column| {
            let (text, tone) = match engine.line_through(self, column, &limits, false).score {
                Score::Win(plies) => (format!("W{}", plies.div_ceil(2)), Tone::Good),
                Score::Loss(plies) => (format!("L{}", plies.div_ceil(2)), Tone::Bad),
                Score::Draw => ("=".into(), Tone::Good),
                Score::Estimate(_) => return None,
            };
            Some((self.spot_of(column), text, tone))
        };
        let labels = self.legal_moves().into_iter().filter_map(label).collect();
        let column = best.best_move;
        let result = forced_result(best.score).replace(" against best play", "");
        let text = format!("{} {}{result}", Self::place_of(column), self.deed(column));
        Some(Hint { spots: vec![self.spot_of(column)], labels, text })
    }

    fn deed(&self, column: Column) -> String {
        let (us, spot) = (self.side_to_move(), self.spot_of(column));
        let opponent = Self::KIND.colours()[!us];
        if self.threats(us).contains(&(column, spot.y)) {
            return "makes four and wins".into();
        } else if self.threats(!us).contains(&(column, spot.y)) {
            return "blocks a four".into();
        }
        let named = |(column, row): (Column, u8)| format!("column {column}, row {}", row + 1);
        // A move in another column stands in for a pass.
        let mut elsewhere = self.legal_moves().into_iter().filter(|&other| other != column);
        let stopped = elsewhere.find_map(|other| new_threats(self, &[other, column], !us).pop());
        match (&new_threats(self, &[column], us)[..], stopped) {
            ([_, _, ..], _) => "makes two threats at once".into(),
            (&[cell], _) => format!("threatens four at {}", named(cell)),
            (_, Some(cell)) => format!("stops a threat at {}", named(cell)),
            _ => rows_through(&self.grid(false), spot, 4, us, ["four", opponent]),
        }
    }

    fn place_of(column: Column) -> String {
        format!("column {column}")
    }
}

/// The cells where `side` would complete a four after these moves, and would not now.
fn new_threats(position: &Position, moves: &[Column], side: Side) -> Vec<(Column, u8)> {
    let mut threats =
        after_all(position, moves.iter().copied()).map_or(Vec::new(), |it| it.threats(side));
    let old = position.threats(side);
    threats.retain(|cell| !old.contains(cell));
    threats
}
