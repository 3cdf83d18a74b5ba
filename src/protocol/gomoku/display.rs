//! The lines from which a GUI or a client follows a search while it runs.

use crate::gomoku::{Point, Position, win_chance};
use crate::protocol::wire::{Reply, Wire, report};
use crate::search::{Report, Score};

/// What to show. All but messages must be asked for: Piskvork would take any `INFO` for a reply.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Detail {
    /// Marks on the board for the best move and for those that lose.
    pub(super) markers: bool,
    /// Each line of play with its score.
    pub(super) lines: bool,
    /// The same as a message, in the form that Rapfi's clients read.
    pub(super) progress: bool,
}

impl Detail {
    pub(super) fn from_bits(bits: u64) -> Self {
        Self { markers: bits & 1 != 0, lines: bits & 2 != 0, progress: false }
    }

    /// The Yixin-Board of 2018 asks for markers alone.
    pub(super) fn is_of_old_gui(self) -> bool {
        self.markers && !self.lines
    }
}

pub(super) struct Display<'a> {
    detail: Detail,
    say: &'a mut dyn FnMut(&str),
    shown: Vec<(Point, Score, u32)>,
    nodes_shown: Option<u64>,
}

impl<'a> Display<'a> {
    pub(super) fn new(detail: Detail, say: &'a mut dyn FnMut(&str)) -> Self {
        Self { detail, say, shown: Vec::new(), nodes_shown: None }
    }

    /// Shows the best lines, best first, unless they are on show already.
    pub(super) fn show(&mut self, lines: &[Report<Point>]) {
        let gist: Vec<_> = lines.iter().map(|l| (l.best_move, l.score, l.depth)).collect();
        let nodes = lines.first().map(|line| line.nodes);
        if self.detail.progress && (gist != self.shown || nodes != self.nodes_shown) {
            for (rank, line) in (1..).zip(lines) {
                let rank = Some(rank).filter(|_| lines.len() > 1);
                (self.say)(&Reply::Message.with(report::progress(line, rank)));
            }
            self.nodes_shown = nodes;
        }
        if gist == self.shown {
            return;
        }
        for (index, line) in lines.iter().enumerate() {
            if self.detail.lines {
                self.show_line(index, lines.len(), line);
            }
            if self.detail.markers {
                self.mark(index, line);
            }
        }
        self.shown = gist;
    }

    fn show_line(&mut self, index: usize, count: usize, line: &Report<Point>) {
        let fields = [
            format!("PV {index}"),
            format!("NUMPV {count}"),
            format!("DEPTH {}", line.depth),
            format!("EVAL {}", line.score),
            format!("WINRATE {:.3}", win_chance(line.score)),
            format!("BESTLINE {}", Position::write_moves(&line.line())),
            "PV DONE".into(),
        ];
        for field in fields {
            (self.say)(&format!("INFO {field}"));
        }
    }

    fn mark(&mut self, index: usize, line: &Report<Point>) {
        let (point, loses) = (line.best_move, |score| matches!(score, Score::Loss(_)));
        if loses(line.score) && !self.shown.iter().any(|old| old.0 == point && loses(old.1)) {
            (self.say)(&format!("MESSAGE REALTIME LOSE {}", Position::wire(point)));
        }
        if index == 0 && self.shown.first().is_none_or(|old| old.0 != point) {
            (self.say)(&format!("MESSAGE REALTIME BEST {}", Position::wire(point)));
        }
    }
}
