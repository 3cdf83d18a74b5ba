//! The answer for one position, as one line for people or for programs.

use crate::game::Side;
use crate::gomoku::Point;
use crate::gomoku::proof::{Answer, Kind, Listing, spelled};
use crate::notation::moves::strings;
use crate::notation::printable;
use crate::storage::json;
use indicatif::HumanCount;
use serde_json::json;
use std::time::Duration;

pub(super) enum List {
    Wins(Listing),
    Defences(Listing),
}

pub(super) struct Report {
    pub(super) kind: Kind,
    pub(super) attacker: Side,
    pub(super) answer: Answer,
    /// Whether no win is faster, if that was asked.
    pub(super) is_shortest: Option<bool>,
    pub(super) list: Option<List>,
    pub(super) nodes: u64,
}

impl Report {
    fn attacker(&self) -> &'static str {
        ["black", "white"][self.attacker]
    }

    fn named_list(&self) -> Option<(&'static str, &Listing)> {
        self.list.as_ref().map(|list| match list {
            List::Wins(listing) => ("winning_moves", listing),
            List::Defences(listing) => ("defences", listing),
        })
    }

    pub(super) fn json(&self, source: &str, time: Duration) -> String {
        let (result, line, moves) = match &self.answer {
            Answer::Win(proof, moves) => ("win", proof.line(), Some(moves)),
            Answer::None => ("none", Vec::new(), None),
            Answer::Unknown => ("unknown", Vec::new(), None),
        };
        let mut object = json!({
            "version": json::VERSION,
            "source": source,
            "kind": self.kind.to_string(),
            "attacker": self.attacker(),
            "result": result,
            "line": spelled(&line),
            "moves": moves,
            "nodes": self.nodes,
            "ms": time.as_millis() as u64,
        });
        if let Some(is_shortest) = self.is_shortest {
            object["shortest"] = is_shortest.into();
        }
        if let Some((name, listing)) = self.named_list() {
            object[name] = strings(&listing.moves).into();
            object["undecided"] = strings(&listing.undecided).into();
        }
        json::line(&object)
    }

    pub(super) fn text(&self, source: &str) -> String {
        let attacker = self.attacker();
        let win = match self.kind {
            Kind::Vcf => "VCF",
            Kind::Vct => "VCT",
            Kind::Any => "forced win",
        };
        let mut parts = vec![match &self.answer {
            Answer::Win(proof, moves) => {
                format!("{attacker} has a {win} in {moves}: {}", spelled(&proof.line()).join(" "))
            }
            Answer::None => format!("{attacker} has no {win}"),
            Answer::Unknown => format!("unknown whether {attacker} has a {win}"),
        }];
        if let (Answer::Win(..), Some(is_shortest)) = (&self.answer, self.is_shortest) {
            parts.push(
                if is_shortest { "none is faster" } else { "there may be a faster one" }.into(),
            );
        }
        if let Some((name, Listing { moves, undecided })) = self.named_list() {
            let words = |points: &[Point]| strings(points).join(" ");
            let none = if undecided.is_empty() { "none" } else { "none found" };
            let found = if moves.is_empty() { none.into() } else { words(moves) };
            parts.push(format!("{}: {found}", name.replace('_', " ")));
            parts.extend(
                (!undecided.is_empty()).then(|| format!("undecided: {}", words(undecided))),
            );
        }
        format!("{}: {} ({} nodes)\n", printable(source), parts.join("; "), HumanCount(self.nodes))
    }
}
