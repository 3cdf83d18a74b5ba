//! One thread's state, and what it is asked to prove.

use super::board::{Board, mix};
use super::dfpn::Child;
use super::table::Table;
use super::vcf::Four;
use crate::game::Side;
use crate::gomoku::Position;
use crate::gomoku::flags::Cell;
use crate::gomoku::nnue::{Accumulator, Evaluator};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

/// The most nodes between two looks at the limits.
const POLL_NODES: u64 = 256;

/// Which moves the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    /// Fours.
    Vcf,
    /// Fours, and moves after which a VCF is threatened.
    Vct,
    /// All.
    Any,
}

/// The win that is looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    pub(super) kind: Kind,
    /// The most moves that the attacker may make, the five among them.
    pub(super) moves: u16,
}

impl Goal {
    const ANY_LENGTH: u16 = u16::MAX;

    pub(crate) fn new(kind: Kind) -> Self {
        Self { kind, moves: Self::ANY_LENGTH }
    }

    pub(crate) fn within(self, moves: u16) -> Self {
        Self { moves, ..self }
    }

    pub(super) fn by_fours(self) -> Self {
        Self { kind: Kind::Vcf, ..self }
    }

    /// What is left of the goal once the attacker has moved.
    pub(super) fn after_a_move(self) -> Self {
        if self.moves == Self::ANY_LENGTH { self } else { self.within(self.moves - 1) }
    }

    /// This is mixed into a position's key, so that one table serves every question.
    pub(super) fn key(self, attacker: Side) -> u64 {
        mix(u64::from(self.moves) << 32 | (self.kind as u64 + 1) << 16 | attacker as u64)
    }
}

/// When to give up.
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub(crate) nodes: u64,
    pub(crate) deadline: Option<Instant>,
    pub(crate) interrupted: &'a AtomicBool,
}

impl Budget<'_> {
    pub(super) fn is_spent(&self, nodes: u64) -> bool {
        nodes >= self.nodes
            || self.interrupted.load(Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// What the threads of one search have in common.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub(super) table: &'a Table,
    pub(super) evaluator: Option<&'a Evaluator>,
    pub(super) budget: Budget<'a>,
    /// The nodes of all threads.
    pub(super) nodes: &'a AtomicU64,
    /// Whether some thread has the answer.
    pub(super) is_done: &'a AtomicBool,
}

/// Its searches return `None` when they are cut short, and leave the board as they found it.
pub(super) struct Searcher<'a> {
    pub(super) shared: Shared<'a>,
    pub(super) board: Board,
    pub(super) attacker: Side,
    /// A search of fours alone needs no network.
    pub(super) network: Option<Accumulator<'a>>,
    /// Zero for the first thread. The others vary their choices by it, so as not to repeat its work.
    pub(super) thread: u64,
    pub(super) nodes: u64,
    /// The node count at which the current search of fours gives up.
    pub(super) vcf_until: u64,
    pub(super) is_stopped: bool,
    reported: u64,
    next_poll: u64,
    // These three are stacks, on which each node of the current line has a stretch.
    pub(super) children: Vec<Child>,
    pub(super) candidates: Vec<(u32, Cell)>,
    pub(super) fours: Vec<Four>,
}

impl<'a> Searcher<'a> {
    pub(super) fn new(
        shared: Shared<'a>,
        position: &Position,
        attacker: Side,
        thread: u64,
    ) -> Self {
        let (board, area) = (Board::new(position), position.size().area());
        let network = shared.evaluator.map(|evaluator| {
            Accumulator::new(evaluator, &board.flags, &board.empty, board.mover, area)
        });
        Self {
            shared,
            board,
            attacker,
            network,
            thread,
            nodes: 0,
            vcf_until: 0,
            is_stopped: false,
            reported: 0,
            next_poll: 0,
            children: Vec::with_capacity(32 * area),
            candidates: Vec::with_capacity(8 * area),
            fours: Vec::with_capacity(8 * area),
        }
    }

    /// Looks at the position after a turn.
    pub(super) fn after<T>(&mut self, turn: Option<Cell>, look: impl FnOnce(&mut Self) -> T) -> T {
        self.board.play(turn);
        let seen = look(self);
        self.board.undo(turn);
        seen
    }

    /// Counts a node, unless the search must stop.
    pub(super) fn admit(&mut self) -> Option<()> {
        if self.nodes >= self.next_poll && !self.is_stopped {
            let (total, budget) = (self.report_nodes(), self.shared.budget);
            self.is_stopped = budget.is_spent(total) || self.shared.is_done.load(Relaxed);
            self.next_poll = self.nodes + budget.nodes.saturating_sub(total).min(POLL_NODES);
        }
        (!self.is_stopped).then(|| self.nodes += 1)
    }

    /// Adds this thread's latest nodes to the total, and returns that.
    pub(super) fn report_nodes(&mut self) -> u64 {
        let latest = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.shared.nodes.fetch_add(latest, Relaxed) + latest
    }

    /// A number below 256 that differs between threads and cells. It is zero on the first thread.
    pub(super) fn noise(&self, cell: Cell) -> u32 {
        if self.thread == 0 {
            return 0;
        }
        (mix(self.board.key_after(Some(cell)) ^ self.thread) >> 56) as u32
    }
}
