//! Hints in Gomoku.

use super::{Coach, HINT_NODES, Hint, forced_result, rows_through};
use crate::game::{Game, after};
use crate::gomoku::{Engine, Point, Position, Threat};
use crate::player::Playable;
use crate::search::{Limits, Score};
use crate::text::games::BoardGame;

/// For the search of what a side would do if the other passed.
const THREAT_NODES: u64 = 10_000;

impl Coach for Position {
    fn hint(&self) -> Option<Hint> {
        let mut engine = Engine::with_seed(0);
        let report = engine.search(self, &Limits::nodes(HINT_NODES))?;
        let (point, is_open) = (report.best_move, !report.score.is_forced());
        let hidden = || is_open.then(|| hidden_threat(&mut engine, self, point))?;
        let deed = tactic(self, point)
            .map(String::from)
            .or_else(hidden)
            .unwrap_or_else(|| self.deed(point));
        let text = format!("{point} {deed}{}", forced_result(report.score));
        Some(Hint { spots: vec![self.spot_of(point)], labels: Vec::new(), text })
    }

    fn deed(&self, point: Point) -> String {
        let us = self.side_to_move();
        let rows = || {
            let names = ["five", Self::KIND.colours()[!us]];
            let rows = rows_through(&self.grid(false), self.spot_of(point), 5, us, names);
            let touched = self.stones().find(|&(at, side)| side != us && at.distance(point) == 1);
            match touched {
                Some((at, _)) => format!("blocks a line through {at}, and {rows}"),
                None if point == self.size().centre() => format!("takes the centre, and {rows}"),
                None => rows,
            }
        };
        tactic(self, point)
            .map(String::from)
            .or_else(|| preparation(self, point))
            .unwrap_or_else(rows)
    }
}

fn threat_at(threats: &[(Point, Threat)], point: Point) -> Option<Threat> {
    threats.iter().find(|found| found.0 == point).map(|found| found.1)
}

/// The three, four or five that a move makes or stops.
fn tactic(position: &Position, point: Point) -> Option<&'static str> {
    let us = position.side_to_move();
    let strongest =
        |position: &Position| position.threats(!us).into_iter().map(|found| found.1).max();
    let here = |side| threat_at(&position.threats(side), point);
    let lessened =
        after(position, point).is_some_and(|next| strongest(&next) < strongest(position));
    let blocked = if lessened { strongest(position) } else { here(!us) };
    Some(match (here(us), blocked) {
        (Some(Threat::Five), _) => "makes five and wins",
        (_, Some(Threat::Five)) => "blocks a four",
        (Some(Threat::WinningFour), _) => "makes an open or double four",
        (Some(Threat::FourThree), _) => "makes a four and a three",
        (_, Some(Threat::WinningFour)) => "blocks an open three",
        (_, Some(Threat::FourThree)) => "stops a four-three",
        (Some(Threat::Four), _) => "makes a four",
        (Some(Threat::DoubleThree), _) => "makes two open threes",
        (_, Some(Threat::DoubleThree)) => "stops a double three",
        (Some(Threat::OpenThree), _) => "makes an open three",
        _ => return None,
    })
}

/// The forced win that a quiet move stops, or else the one that it threatens.
fn hidden_threat(engine: &mut Engine, position: &Position, point: Point) -> Option<String> {
    let mut win_after_a_pass = |position: &Position| {
        let (size, rule, mover) = (position.size(), position.rule(), !position.side_to_move());
        let passed = Position::with_stones(size, rule, position.stones(), mover).ok()?;
        let report = engine.search(&passed, &Limits::nodes(THREAT_NODES))?;
        let Score::Win(plies) = report.score else { return None };
        let start = if report.best_move == point {
            "there".into()
        } else {
            format!("at {}", report.best_move)
        };
        Some(format!("win in {}, starting {start}", plies.div_ceil(2)))
    };
    let opponent = Position::KIND.colours()[!position.side_to_move()];
    let stopped = win_after_a_pass(position).map(|win| format!("stops {opponent}'s {win}"));
    stopped.or_else(|| Some(format!("threatens a {}", win_after_a_pass(&after(position, point)?)?)))
}

/// The strongest threat that a move makes possible for its player, or impossible for the other.
fn preparation(position: &Position, point: Point) -> Option<String> {
    let (us, next) = (position.side_to_move(), after(position, point)?);
    let strongest_new = |side, without: &Position, with: &Position| {
        let old = without.threats(side);
        let new = with
            .threats(side)
            .into_iter()
            .filter(|&(at, threat)| threat_at(&old, at) < Some(threat));
        new.max_by_key(|&(at, threat)| (threat, std::cmp::Reverse(at.distance(point))))
    };
    let (gained, lost) = (strongest_new(us, position, &next), strongest_new(!us, &next, position));
    let strength = |found: Option<(Point, Threat)>| found.map(|(_, threat)| threat);
    if strength(lost) > strength(gained) {
        let opponent = Position::KIND.colours()[!us];
        return lost.map(|(at, threat)| format!("stops {opponent}'s {threat} at {at}"));
    }
    let article = |threat: Threat| if threat.to_string().starts_with('o') { "an" } else { "a" };
    gained.map(|(at, threat)| format!("prepares {} {threat} at {at}", article(threat)))
}
