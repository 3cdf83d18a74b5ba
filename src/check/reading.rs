//! How strictly each manager reads an engine's output.
//!
//! The habits are replayed by a reader that forgives all it can. What a real manager would not
//! have forgiven is noted here, so that one stray line fails one check and not every one.

use super::manager::Fault;
use super::manager::Manager::{self, CGomokuCli, Judge, Piskvork, Pygomo, Qpiskvork};
use crate::notation::lines::LineEnds;
use crate::protocol::wire::{Wire, trimmed};

/// A move, or why no board has it.
type Spoken<M> = Result<M, String>;

/// A side of the output that is watched during every habit, and has a line of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter)]
pub(super) enum Aspect {
    Replies,
    Chatter,
    Stderr,
    LineEnds,
}

impl Aspect {
    /// Those that can find a fault in it.
    pub(super) fn readers(self) -> &'static [Manager] {
        match self {
            Self::Replies => &[Piskvork, Judge, CGomokuCli, Qpiskvork, Pygomo],
            Self::Chatter => &[Piskvork, CGomokuCli, Qpiskvork, Pygomo],
            Self::Stderr => &[Piskvork],
            Self::LineEnds => &[Judge, CGomokuCli, Qpiskvork],
        }
    }

    pub(super) fn name_and_claim(self) -> (&'static str, &'static str) {
        match self {
            Self::Replies => ("replies", "OK and each move stand alone on their lines"),
            Self::Chatter => ("chatter", "every other line is a MESSAGE or DEBUG with some text"),
            Self::Stderr => ("stderr", "standard error stays empty"),
            Self::LineEnds => ("line-ends", "lines are written whole, and end in LF or in CRLF"),
        }
    }
}

/// A line in quotes, short and safe to print.
pub(super) fn quoted(line: &str) -> String {
    format!("{:?}", format!("{line:.60}"))
}

fn begins_with(line: &str, start: &str) -> bool {
    line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// For a line that says `OK`. Piskvork ignores only the case, and c-gomoku-cli nothing.
pub(super) fn ok_fault(line: &str) -> Option<Fault> {
    let minded_by: &[_] = match line {
        "OK" => return None,
        _ if line.eq_ignore_ascii_case("OK") => &[CGomokuCli],
        _ if line.starts_with(' ') => &[Piskvork, CGomokuCli, Qpiskvork],
        _ if line.trim().eq_ignore_ascii_case("OK") => &[Piskvork, CGomokuCli],
        _ => &[Piskvork, CGomokuCli, Pygomo],
    };
    Some(Fault::new(format!("it said {} for OK", quoted(line)), minded_by))
}

/// The move on a line, even if words follow it, and the fault if they do or if a space leads.
pub(super) fn read_move<G: Wire>(line: &str) -> Option<(Spoken<G::Move>, Option<Fault>)> {
    let fault =
        |what, minded_by| Fault::new(format!("the move {} {what}", quoted(line)), minded_by);
    if let Some(chosen) = G::read_move(line) {
        let indented = line.starts_with(' ').then(|| fault("begins with a space", &[Qpiskvork]));
        return Some((chosen, indented));
    }
    let chosen = G::read_move(trimmed(line).split_whitespace().next()?)?;
    Some((chosen, Some(fault("has more on its line", &[Judge, CGomokuCli, Pygomo]))))
}

/// For a line that answers nothing. Piskvork takes it for the reply unless it is a message.
/// qpiskvork goes by the first letter, and ends the game on one that is in ERROR or UNKNOWN.
/// pygomo keeps all but four kinds of line as the reply to its next command.
pub(super) fn chatter_fault(line: &str, awaits_ok: bool) -> Option<Fault> {
    let minds = [
        (Piskvork, !begins_with(line, "MESSAGE ") && !begins_with(line, "DEBUG ")),
        (CGomokuCli, awaits_ok && line.starts_with("ERROR")),
        (Qpiskvork, line.starts_with(['E', 'R', ' ', 'U', 'N', 'W'])),
        (
            Pygomo,
            !["MESSAGE", "INFO ", "ERROR", "REALTIME"]
                .iter()
                .any(|kind| begins_with(line.trim(), kind)),
        ),
    ];
    let minded_by: Vec<_> = minds.iter().filter(|(_, minds)| *minds).map(|&(who, _)| who).collect();
    (!minded_by.is_empty())
        .then(|| Fault::new(format!("it said {}, unasked", quoted(line)), &minded_by))
}

/// Whether pygomo finds a depth, a score and a line in the text of a message. It knows Rapfi's two
/// forms, which are given here with `#` for a word that ends in a digit, or in a digit and a unit.
pub(super) fn is_search_info(text: &str) -> bool {
    const FORMS: [&str; 3] = [
        "depth #-# ev # n # n/ms # tm # pv #",
        "depth #-# multipv # ev # n # n/ms # tm # pv #",
        "depth #-# | eval # | time # | #",
    ];
    let text = text.to_ascii_lowercase();
    let is_value = |word: &str| {
        word.trim_end_matches(['k', 'm', 'g', 's']).ends_with(|c: char| c.is_ascii_digit())
    };
    let fits = |wanted, word: &str| match wanted {
        "#" => is_value(word),
        "#-#" => word.split_once('-').is_some_and(|(a, b)| is_value(a) && is_value(b)),
        _ => word == wanted,
    };
    FORMS.iter().any(|form| {
        let mut words = text.split_whitespace();
        form.split(' ').all(|wanted| words.next().is_some_and(|word| fits(wanted, word)))
    })
}

/// Piskvork gives an engine one pipe for both streams.
pub(super) fn stderr_fault(errors: &[String]) -> Option<Fault> {
    let is_minded =
        |line| chatter_fault(line, false).and_then(|it| it.among(&[Piskvork])).is_some();
    let line = errors.iter().find(|line| !line.is_empty() && is_minded(line))?;
    Some(Fault::new(format!("it wrote {} to standard error", quoted(line)), &[Piskvork]))
}

pub(super) fn framing_fault(
    (LineEnds { lf, cr, crlf }, is_torn): (LineEnds, bool),
) -> Option<Fault> {
    if cr && !lf && !crlf {
        Some(Fault::new("its lines end in CR alone", &[Judge, CGomokuCli]))
    } else if crlf && lf {
        Some(Fault::new("some lines end in LF and others in CRLF", &[Qpiskvork]))
    } else {
        is_torn.then(|| Fault::new("a line came in two pieces", &[Qpiskvork]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gomoku::{Point, Position};

    fn minded_by(fault: Option<Fault>) -> Vec<Manager> {
        fault.map(|fault| fault.minded_by).unwrap_or_default()
    }

    #[test]
    fn each_manager_minds_its_own_kind_of_reply() {
        assert_eq!(minded_by(ok_fault("OK")), []);
        assert_eq!(minded_by(ok_fault("ok")), [CGomokuCli]);
        assert_eq!(minded_by(ok_fault("OK - ready")), [Piskvork, CGomokuCli, Pygomo]);
        for (line, managers) in [
            ("7, 8 ", &[][..]),
            (" 7,8", &[Qpiskvork]),
            ("7,8 eval 3", &[Judge, CGomokuCli, Pygomo]),
        ] {
            let (chosen, fault) = read_move::<Position>(line).unwrap();
            assert_eq!((chosen, minded_by(fault)), (Ok(Point::new(7, 8)), managers.to_vec()));
        }
        assert!(read_move::<Position>("MESSAGE 7,8").is_none());
    }

    #[test]
    fn each_manager_minds_its_own_kind_of_chatter() {
        for (line, managers) in [
            ("message hello", &[][..]),
            ("DEBUG 1", &[Pygomo]),
            ("MESSAGE", &[Piskvork]),
            ("Welcome", &[Piskvork, Qpiskvork, Pygomo]),
            ("ERROR no book", &[Piskvork, CGomokuCli, Qpiskvork]),
        ] {
            assert_eq!(minded_by(chatter_fault(line, true)), managers, "{line}");
        }
        assert_eq!(minded_by(chatter_fault("ERROR no book", false)), [Piskvork, Qpiskvork]);
    }

    #[test]
    fn search_info_has_one_of_rapfis_forms() {
        assert!(is_search_info("depth 9-14 multipv 2 ev +M7 n 12K n/ms 800 tm 15 pv h8 i9"));
        assert!(is_search_info("Depth 9-14 | Eval -35 | Time 12ms | H8 I9"));
        assert!(!is_search_info("depth 9 score 35 nodes 12000 time 15 pv h8 i9"));
        assert!(!is_search_info("depth 9-14 ev draw n 12 n/ms 800 tm 15 pv h8"));
    }

    #[test]
    fn a_stray_cr_in_a_message_is_no_line_end() {
        let only_cr = LineEnds { cr: true, ..LineEnds::default() };
        assert_eq!(minded_by(framing_fault((only_cr, false))), [Judge, CGomokuCli]);
        assert_eq!(framing_fault((LineEnds { lf: true, ..only_cr }, false)), None);
        assert_eq!(minded_by(framing_fault((LineEnds::default(), true))), [Qpiskvork]);
    }
}
