//! The standings as JSON, for scripts.

use super::standings::{Standings, Tally};
use super::table::{ranking, rating_list};
use crate::game::GameKind;
use crate::storage::json::{VERSION, line};
use serde_json::{Map, Value, json};

/// All that the table shows, as one line.
pub(crate) fn report(standings: &Standings, game: GameKind, size: &str, rule: &str) -> String {
    let engine = |engine: usize| {
        let standing = &standings.engines[engine];
        let faults =
            standing.faults.iter().map(|(reason, &count)| (reason.to_string(), count.into()));
        let mut row = row(&standing.tally);
        row["name"] = json!(standings.names[engine]);
        row["longest_move_ms"] = standing.longest_move_ms.into();
        row["faults"] = faults.collect::<Map<_, _>>().into();
        row
    };
    let pairing = |(engines, tally): (&[usize; 2], &Tally)| {
        let mut row = row(tally);
        row["engines"] = json!(engines.map(|engine| &standings.names[engine]));
        row
    };
    let pairings = standings.schedule.pairings.iter().zip(&standings.pairings);
    let sprt = standings.sprt.map(|sprt| {
        let mut test = json!(sprt);
        test["llr"] = sprt.ratio(standings.pairings[0].pairs).into();
        test["bounds"] = json!(sprt.bounds());
        test["accepted"] = json!(standings.verdict());
        test
    });
    line(&json!({
        "version": VERSION,
        "game": game,
        "size": size,
        "rule": rule,
        "planned": standings.schedule.games,
        "played": standings.played(),
        "distinct": standings.distinct(),
        "adjudicated": standings.adjudicated,
        "first_seat": Some(standings.first_seat).filter(|results| results.games() > 0),
        "complete": standings.is_complete(),
        "engines": ranking(standings).into_iter().map(engine).collect::<Value>(),
        "pairings": pairings.map(pairing).collect::<Value>(),
        "sprt": sprt,
        "ratings": rating_list(standings).map(|list| list.ratings),
    }))
}

fn row(tally: &Tally) -> Value {
    let mut row = json!(tally.total());
    row["games"] = tally.total().games().into();
    row["score"] = tally.total().score().into();
    row["by_colour"] = json!(tally.by_colour);
    row["pentanomial"] = json!(tally.pairs.0);
    row["elo"] = json!(tally.elo());
    row
}
