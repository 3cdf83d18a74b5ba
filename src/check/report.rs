//! The verdicts, as text.

use super::manager::{Fault, Manager};
use std::fmt::Write;

/// Of a longer run of stones or messages, an exchange shows only the first and the last.
const LONGEST_RUN: usize = 12;
const MOST_LINES: usize = 40;
const INDENT: &str = "      ";

pub(super) enum Verdict {
    /// Perhaps with something that the author should know.
    Pass(Option<String>),
    Fail {
        fault: Fault,
        exchange: Vec<String>,
    },
    /// The check could not be made, for this reason.
    Skip(&'static str),
}

/// The result of one check.
pub(crate) struct Finding {
    pub(super) name: String,
    pub(super) claim: String,
    pub(super) verdict: Verdict,
}

impl Finding {
    pub(crate) fn is_failure(&self) -> bool {
        matches!(self.verdict, Verdict::Fail { .. })
    }

    fn is_minded_by(&self, manager: Manager) -> bool {
        matches!(&self.verdict, Verdict::Fail { fault, .. } if fault.minded_by.contains(&manager))
    }

    /// One line, and under a failure its cause, who would mind, and the exchange.
    pub(crate) fn text(&self) -> String {
        let line = |word| format!("{word}  {:<14} {}", self.name, self.claim);
        match &self.verdict {
            Verdict::Pass(None) => line("pass") + "\n",
            Verdict::Pass(Some(note)) => format!("{} ({note})\n", line("pass")),
            Verdict::Skip(reason) => format!("{} ({reason})\n", line("skip")),
            Verdict::Fail { fault, exchange } => {
                let managers: Vec<_> = fault.minded_by.iter().map(Manager::to_string).collect();
                let head = [
                    format!("cause: {}", fault.cause),
                    format!("would mind: {}", managers.join(", ")),
                ];
                head.into_iter()
                    .chain(excerpt(exchange))
                    .fold(line("FAIL") + "\n", |text, detail| {
                        text + INDENT + &printable(&detail) + "\n"
                    })
            }
        }
    }
}

/// A line for each manager.
pub(crate) fn summary(findings: &[Finding], managers: &[Manager]) -> String {
    let mut text = String::new();
    for &manager in managers {
        let minded = findings.iter().filter(|finding| finding.is_minded_by(manager));
        let names: Vec<_> = minded.map(|finding| finding.name.as_str()).collect();
        let verdict = if names.is_empty() {
            "no fault found".into()
        } else {
            format!("fails {}", names.join(", "))
        };
        let _ = writeln!(text, "{manager:<12}  {verdict}");
    }
    text
}

/// An engine's bytes must not reach the terminal as control codes.
fn printable(line: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    line.chars().take(240).map(shown).collect()
}

fn excerpt(exchange: &[String]) -> Vec<String> {
    // The mark, and the first word unless that is a number.
    let kind = |line: &str| -> String {
        line.chars()
            .enumerate()
            .take_while(|&(at, c)| at < 2 || c.is_alphabetic())
            .map(|(_, c)| c)
            .collect()
    };
    let mut lines = Vec::new();
    for run in exchange.chunk_by(|a, b| kind(a) == kind(b)) {
        let longest = if kind(&run[0]).starts_with('>') { LONGEST_RUN } else { 3 };
        match run {
            [first, between @ .., last] if run.len() > longest => {
                lines.extend([first.clone(), format!("  ({} more)", between.len()), last.clone()]);
            }
            _ => lines.extend_from_slice(run),
        }
    }
    if lines.len() > MOST_LINES {
        lines.splice(..=lines.len() - MOST_LINES, ["  (earlier lines left out)".into()]);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_exchange_is_shortened() {
        let stones = (0..100).map(|x| format!("> {x},0,1"));
        let exchange: Vec<_> = ["> BOARD".into()].into_iter().chain(stones).collect();
        assert_eq!(excerpt(&exchange), ["> BOARD", "> 0,0,1", "  (98 more)", "> 99,0,1"]);
        let game: Vec<_> =
            (0..100).flat_map(|x| [format!("> TURN {x}"), format!("< {x}")]).collect();
        let lines = excerpt(&game);
        assert_eq!((lines.len(), lines.last()), (MOST_LINES, game.last()));
    }

    #[test]
    fn control_codes_are_escaped() {
        assert_eq!(printable("< \x1b[2J\x01é"), r"< \u{1b}[2J\u{1}é");
    }
}
