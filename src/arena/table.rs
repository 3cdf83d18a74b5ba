//! The standings as text: one line while a match runs, and a table at its end.

use super::elo::Pentanomial;
use super::rating::RatingList;
use super::sprt::{Hypothesis, Sprt};
use super::standings::{Results, Standing, Standings};
use crate::notation::printable;
use comfy_table::{CellAlignment, Row, Table, presets};
use std::fmt::Write;

pub(super) fn results(results: Results) -> String {
    format!("+{} ={} -{}", results.wins, results.draws, results.losses)
}

pub(super) fn percent(results: Results) -> String {
    format!("{:.1}%", 100.0 * results.score())
}

fn name(standings: &Standings, engine: usize) -> String {
    printable(&standings.names[engine]).into()
}

/// The engines, best first.
pub(super) fn ranking(standings: &Standings) -> Vec<usize> {
    let score = |&engine: &usize| standings.engines[engine].tally.total().score();
    let mut engines: Vec<_> = (0..standings.engines.len()).collect();
    engines.sort_by(|a, b| score(b).total_cmp(&score(a)));
    engines
}

/// The score so far.
pub(crate) fn running_score(standings: &Standings) -> String {
    if let [tally] = &standings.pairings[..] {
        let ratio = standings.sprt.map(|sprt| format!(", {}", ratio_in_bounds(sprt, tally.pairs)));
        let (first, total) = (name(standings, 0), results(tally.total()));
        return format!("{first} {total}, Elo {}{}", tally.elo(), ratio.unwrap_or_default());
    }
    let score = |engine| {
        format!("{} {}", name(standings, engine), percent(standings.engines[engine].tally.total()))
    };
    ranking(standings).into_iter().map(score).collect::<Vec<_>>().join(", ")
}

/// The final report. `colours` names the sides.
pub(crate) fn table(standings: &Standings, colours: [&str; 2]) -> String {
    let (played, distinct) = (standings.played(), standings.distinct());
    let mut text = format!("{played} of {} games, {distinct} distinct\n", standings.schedule.games);
    if played == 0 {
        return text;
    }
    text += &engine_tables(standings, colours);
    if standings.pairings.len() > 1 {
        let header = ["Pairing", "Games", "Results", "Score", "Elo (95% interval)"];
        let pairings = standings.schedule.pairings.iter().zip(&standings.pairings);
        let rows = pairings.map(|(pairing, tally)| {
            let names = pairing.map(|engine| name(standings, engine)).join(" - ");
            let (total, elo) = (tally.total(), tally.elo().to_string());
            [names, total.games().to_string(), results(total), percent(total), elo]
        });
        text += &columns(header, rows);
    }
    text += &sprt_line(standings).unwrap_or_default();
    if standings.first_seat.games() > 0 {
        let (score, games) = (percent(standings.first_seat), results(standings.first_seat));
        let _ = writeln!(text, "\nThe engine that began scored {score}: {games}.");
    }
    if standings.adjudicated > 0 {
        let _ =
            writeln!(text, "\n{} of the {played} games were adjudicated.", standings.adjudicated);
    }
    if distinct < played {
        let _ = writeln!(text, "\nWarning: only {distinct} of the {played} games are distinct.");
        text += "Repeats make the intervals too narrow; more openings would help.\n";
    }
    text + &rating_list(standings).map(|list| list.table()).unwrap_or_default()
}

/// With more than two engines, the ratings that put them on one scale.
pub(super) fn rating_list(standings: &Standings) -> Option<RatingList> {
    (standings.pairings.len() > 1).then(|| RatingList::fit(&standings.pool(), &[]).ok())?
}

fn ratio_in_bounds(sprt: Sprt, pairs: Pentanomial) -> String {
    let (lower, upper) = sprt.bounds();
    format!("LLR {:.2} ({lower:.2} to {upper:.2})", sprt.ratio(pairs))
}

fn engine_tables(standings: &Standings, colours: [&str; 2]) -> String {
    let named = |engine| (name(standings, engine), &standings.engines[engine]);
    let engines = || ranking(standings).into_iter().map(named);
    let header = ["Engine", "Games", "Wins", "Draws", "Losses", "Score", "Elo (95% interval)"];
    let scores = engines().map(|(name, Standing { tally, .. })| {
        let total = tally.total();
        let [games, wins, draws, losses] =
            [total.games(), total.wins, total.draws, total.losses].map(|n| n.to_string());
        [name, games, wins, draws, losses, percent(total), tally.elo().to_string()]
    });
    let [first, second] = colours.map(|colour| format!("As {colour}"));
    let conduct = engines().map(|(name, Standing { tally, faults, longest_move_ms })| {
        let faults: Vec<_> =
            faults.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        let faults = if faults.is_empty() { "none".into() } else { faults.join(", ") };
        let [first, second] = tally.by_colour.map(results);
        [name, first, second, format!("{longest_move_ms} ms"), faults]
    });
    columns(header, scores)
        + &columns(["Engine", &first, &second, "Longest move", "Faults"], conduct)
}

fn sprt_line(standings: &Standings) -> Option<String> {
    let sprt = standings.sprt?;
    let ratio = ratio_in_bounds(sprt, standings.pairings[0].pairs);
    let (name, elo0, elo1) = (name(standings, 0), sprt.elo0, sprt.elo1);
    let verdict = match standings.verdict() {
        Some(Hypothesis::H1) => format!("H1 accepted: {name} gains more than {elo0} Elo"),
        Some(Hypothesis::H0) => format!("H0 accepted: {name} gains less than {elo1} Elo"),
        None => "undecided".into(),
    };
    Some(format!("\nSPRT {elo0},{elo1}: {ratio}, {verdict}\n"))
}

/// A blank line, then the rows in columns. All but the first and the last hold numbers.
pub(super) fn columns(header: impl Into<Row>, rows: impl Iterator<Item: Into<Row>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    let last = table.column_count() - 1;
    let numeric = table.column_iter_mut().take(last).skip(1);
    numeric.for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    format!("\n{}\n", table.trim_fmt())
}
