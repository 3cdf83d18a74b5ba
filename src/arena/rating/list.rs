//! The rating list, and its cross table.

use super::fit::{Fit, fit};
use super::pool::Pool;
use crate::arena::elo::Z_95;
use crate::arena::standings::Results;
use crate::arena::table::{columns, percent, results};
use crate::notation::printable;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::str::FromStr;

/// The work of a fit grows with the cube of the players.
const MOST_PLAYERS: usize = 1000;
/// A wider cross table cannot be read.
const MOST_CROSSED: usize = 30;

/// A rating that is given, as `NAME=ELO`.
#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    name: String,
    elo: f64,
}

impl FromStr for Anchor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let anchor = text.rsplit_once('=').and_then(|(name, elo)| {
            let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 10_000.0)?;
            Some(Self { name: name.into(), elo })
        });
        anchor.ok_or("expected NAME=ELO, such as rapfi=2300, with ELO within 10000 of zero")
    }
}

/// One player's row.
#[derive(Debug, Serialize)]
pub(crate) struct Rating {
    pub(super) name: String,
    pub(super) elo: f64,
    /// The 95% interval.
    pub(super) low: f64,
    pub(super) high: f64,
    anchor: bool,
    /// From one. Players of different groups are linked by no games.
    pub(super) group: usize,
    #[serde(flatten)]
    pub(super) results: Results,
    /// By the opponent's name.
    against: BTreeMap<String, Results>,
    /// The opponents from whom it took every point, and to whom nothing else ties its rating.
    pub(super) swept: BTreeSet<String>,
}

#[derive(Debug)]
pub(crate) struct RatingList {
    /// Group by group, the best first.
    pub(crate) ratings: Vec<Rating>,
}

impl RatingList {
    pub(crate) fn fit(pool: &Pool, anchors: &[Anchor]) -> Result<Self, String> {
        let count = pool.names.len();
        if count > MOST_PLAYERS {
            return Err(format!("there are {count} players, and a list holds {MOST_PLAYERS}"));
        }
        let mut given = vec![None; count];
        for Anchor { name, elo } in anchors {
            let unknown = || {
                let names = format!("{:.300}", pool.names.join(", "));
                printable(&format!("the anchor {name} has no games; the players are {names}"))
                    .into_owned()
            };
            if given[pool.number_of(name).ok_or_else(unknown)?].replace(*elo).is_some() {
                return Err(format!("{} is an anchor twice", printable(name)));
            }
        }
        let Fit { estimates, sweeps } = fit(pool, &given);
        let groups: Vec<_> = (0..count).filter(|&first| estimates[first].group == first).collect();
        let mut ratings: Vec<_> = estimates
            .iter()
            .enumerate()
            .map(|(player, estimate)| Rating {
                name: pool.names[player].clone(),
                elo: estimate.elo,
                low: estimate.elo - Z_95 * estimate.standard_error,
                high: estimate.elo + Z_95 * estimate.standard_error,
                anchor: given[player].is_some(),
                group: groups.partition_point(|&first| first <= estimate.group),
                results: Results::default(),
                against: BTreeMap::new(),
                swept: BTreeSet::new(),
            })
            .collect();
        for (&[a, b], encounter) in &pool.encounters {
            for (own, other, results) in
                [(a, b, encounter.results), (b, a, encounter.results.reversed())]
            {
                ratings[own].results += results;
                ratings[own].against.insert(pool.names[other].clone(), results);
            }
        }
        for [winner, loser] in sweeps {
            ratings[winner].swept.insert(pool.names[loser].clone());
        }
        // Equal ratings must not be told apart by rounding, which follows the order of the games.
        ratings.sort_by_key(|it| (it.group, (-1000.0 * it.elo).round() as i64, it.name.clone()));
        Ok(Self { ratings })
    }

    /// The list, the cross table and any warnings, each after a blank line.
    pub(crate) fn table(&self) -> String {
        let mut text = String::new();
        let groups = || self.ratings.chunk_by(|a, b| a.group == b.group);
        for group in groups() {
            let header = ["Rating list", "Games", "Results", "Score", "Elo (95% interval)"];
            text += &columns(header, (1..).zip(group).map(|(rank, rating)| row(rank, rating)));
            if group.len() <= MOST_CROSSED {
                text += &cross_table(group);
            }
        }
        if groups().count() > 1 {
            text +=
                "\nWarning: no game links these lists, so only anchors put them on one scale.\n";
        }
        for Rating { name, swept, .. } in self.ratings.iter().filter(|it| !it.swept.is_empty()) {
            let sweep = format!(
                "{name} took every point from {}",
                Vec::from_iter(swept.clone()).join(", ")
            );
            let _ = writeln!(
                text,
                "\nWarning: {}.\nOne draw with each is assumed, and the true gap may be any larger.",
                printable(&sweep)
            );
        }
        text
    }
}

fn ranked(rank: usize, rating: &Rating) -> String {
    format!("{rank}. {}", printable(&rating.name))
}

fn row(rank: usize, rating: &Rating) -> [String; 5] {
    let [elo, low, high] = [rating.elo, rating.low, rating.high].map(|elo| elo.round() as i64);
    let interval = if rating.anchor { "anchor".into() } else { format!("{low:+} to {high:+}") };
    let total = rating.results;
    let elo = format!("{elo:+} ({interval})");
    [ranked(rank, rating), total.games().to_string(), results(total), percent(total), elo]
}

/// Each row's points out of its games against each column.
fn cross_table(ratings: &[Rating]) -> String {
    // The last column of a table is taken for text, so an empty one ends each row.
    let line = |first, cells: Vec<String>| [vec![first], cells, vec![String::new()]].concat();
    let rows = (1..).zip(ratings).map(|(rank, own)| {
        let cell = |other: &Rating| match own.against.get(&other.name) {
            Some(results) => format!("{}/{}", results.half_points() as f64 / 2.0, results.games()),
            None => "-".into(),
        };
        line(ranked(rank, own), ratings.iter().map(cell).collect())
    });
    let ranks = (1..=ratings.len()).map(|rank| format!("{rank}.")).collect();
    columns(line("Cross table".into(), ranks), rows)
}
