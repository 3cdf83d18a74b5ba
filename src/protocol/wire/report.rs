//! Finds the score, and if possible a whole report, in an engine's `MESSAGE`. Our own engines
//! print a [`Report`] there as it displays.

use super::Wire;
use crate::notation::moves::strings;
use crate::search::{Report, Score};
use std::fmt::Display;
use std::time::Duration;

/// A report in the form that Rapfi prints during a search, and that pygomo reads. `rank` is its
/// place among several lines. That form has no word for a proven draw, and a second depth for the
/// deepest line, which here is the line shown.
pub(crate) fn progress<M: Copy + Display>(report: &Report<M>, rank: Option<usize>) -> String {
    let (&Report { depth, score, nodes, time, .. }, line) = (report, strings(&report.line()));
    let (deepest, line) = (line.len().max(depth as usize), line.join(" "));
    let rank = rank.map(|rank| format!(" multipv {rank}")).unwrap_or_default();
    let score = if score == Score::Draw { Score::Estimate(0) } else { score };
    let (speed, time) = (u128::from(nodes) * 1000 / time.as_micros().max(1), time.as_millis());
    format!("depth {depth}-{deepest}{rank} ev {score} n {nodes} n/ms {speed} tm {time} pv {line}")
}

/// The protocol has no form for these, but most engines print a label and then its value.
pub(crate) fn read<G: Wire>(text: &str) -> (Option<Score>, Option<Report<G::Move>>) {
    let words = text.split([' ', '\t', '|', '=', ':', ',']).filter(|word| !word.is_empty());
    let after = |labels: &'static [&str]| {
        let is_label =
            move |word: &&str| labels.iter().any(|label| label.eq_ignore_ascii_case(word));
        words.clone().skip_while(move |word| !is_label(word)).skip(1)
    };
    let Some(score) = after(&["score", "eval", "ev"]).next().and_then(score) else {
        return (None, None);
    };
    let number = |labels| {
        let word = after(labels).next().unwrap_or_default();
        // `12-25` is a depth and its deepest line, and `12K` or `12s` has a unit.
        let digits = word.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let scale = match word[digits.len()..].to_ascii_lowercase().as_str() {
            "k" | "s" => 1000,
            "m" => 1_000_000,
            _ => 1,
        };
        digits.parse::<u64>().unwrap_or(0).saturating_mul(scale)
    };
    let last_field = text.rsplit('|').next().unwrap_or_default().split_whitespace();
    let mut line = after(&["pv"]).chain(last_field).map_while(G::read_reported);
    let report = line.next().map(|best_move| Report {
        best_move,
        continuation: line.collect(),
        score,
        depth: number(&["depth", "dep"]) as u32,
        nodes: number(&["nodes", "node", "nd", "n"]),
        time: Duration::from_millis(number(&["time", "tm"])),
    });
    (Some(score), report)
}

/// Some engines write a forced result with a `v`, for victory.
fn score(word: &str) -> Option<Score> {
    Score::parse(word).or_else(|| Score::parse(&word.replacen(['v', 'm'], "M", 1)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::Position;

    #[test]
    fn our_own_report_reads_back() {
        let text = "depth 12 score +M7 nodes 81234 time 187 pv h8 i9 j8";
        assert_eq!(read::<Position>(text).1.unwrap().to_string(), text);
    }

    #[test]
    fn progress_has_the_figures_of_the_report() {
        let text = "depth 2 score -35 nodes 81234 time 187 pv h8 i9 j8";
        let report = read::<Position>(text).1.unwrap();
        let shown = progress(&report, Some(3));
        assert_eq!(shown, "depth 2-3 multipv 3 ev -35 n 81234 n/ms 434 tm 187 pv h8 i9 j8");
        assert_eq!(read::<Position>(&shown).1, Some(report));
    }

    #[test]
    fn a_connect_four_line_has_the_columns_that_the_engine_named() {
        use crate::connect4::{Column, Position};
        let (_, report) = read::<Position>("depth 3 score 5 nodes 9 time 1 pv 3 0 6");
        assert_eq!(report.unwrap().line(), [3, 0, 6].map(Column));
    }

    #[test]
    fn other_styles_give_what_they_hold() {
        let (_, report) = read::<Position>("Depth 9-14 | Eval -35 | Time 12ms | H8 I9");
        assert_eq!(report.unwrap().to_string(), "depth 9 score -35 nodes 0 time 12 pv h8 i9");
        assert_eq!(read::<Position>("dep 3-3 ev -v6 pv \x01"), (Some(Score::Loss(6)), None));
        assert_eq!(read::<Position>("eval=40, n=3").0, Some(Score::Estimate(40)));
        assert_eq!(read::<Position>("the score is secret"), (None, None));
    }
}
