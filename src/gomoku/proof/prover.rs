//! The questions that can be asked about a position, and the threads that answer them.

use super::searcher::{Budget, Goal, Kind, Searcher, Shared};
use super::table::{Numbers, Table};
use super::tree::Proof;
use crate::game::{Game, Outcome, Side, after};
use crate::gomoku::nnue::Evaluator;
use crate::gomoku::{Point, Position};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

/// The search recurses once for each ply, and a line may fill the largest board.
const STACK_BYTES: usize = 64 << 20;
/// The nodes that each move of a listing gets in the first round.
const FIRST_ROUND_NODES: u64 = 10_000;

#[derive(Debug)]
pub(crate) enum Answer {
    /// The proof, and the most moves that the attacker needs in it, the five among them.
    Win(Proof, u16),
    /// There is no win of the kind that was asked for.
    None,
    /// The budget ran out.
    Unknown,
}

/// The moves that do what was asked, and those about which the budget left a doubt.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) moves: Vec<Point>,
    pub(crate) undecided: Vec<Point>,
}

/// All that it is asked must be on one board and under one rule, since its keys hold neither, and
/// of games that are not over. The questions share its budget.
pub(crate) struct Prover<'a> {
    table: Table,
    threads: u64,
    budget: Budget<'a>,
    nodes: AtomicU64,
}

impl<'a> Prover<'a> {
    /// It is `None` if the system has no room for the table.
    pub(crate) fn new(table_bytes: usize, threads: u16, budget: Budget<'a>) -> Option<Self> {
        let table = Table::new(table_bytes)?;
        Some(Self { table, threads: threads.into(), budget, nodes: AtomicU64::new(0) })
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// The table's entries that would take the longest to find again. A search may be running.
    pub(crate) fn snapshot(&self, entries: usize) -> Vec<(u64, u64)> {
        self.table.costliest(entries)
    }

    pub(crate) fn restore(&self, snapshot: &[(u64, u64)]) {
        for &(key, data) in snapshot {
            self.table.restore(key, data);
        }
    }

    /// Whether the side to move wins. Once that is known, only an interrupt stops the writing of the
    /// proof, so that no limit throws a finished search away.
    pub(crate) fn prove(&self, position: &Position, goal: Goal) -> Answer {
        let attacker = position.side_to_move();
        match self.wins(position, attacker, goal, self.budget) {
            Some(true) => {
                let budget = Budget { nodes: u64::MAX, deadline: None, ..self.budget };
                let found =
                    self.race(position, attacker, goal, budget, 1, |s| s.extract(position, goal));
                found.map_or(Answer::Unknown, |(proof, moves)| Answer::Win(proof, moves))
            }
            Some(false) => Answer::None,
            None => Answer::Unknown,
        }
    }

    /// The fastest win that the budget finds, and whether it is known that none is faster.
    pub(crate) fn shortest(&self, position: &Position, goal: Goal) -> (Answer, bool) {
        let mut best = self.prove(position, goal);
        while let Answer::Win(_, moves) = best {
            match self.prove(position, goal.within(moves - 1)) {
                Answer::None => return (best, true),
                Answer::Unknown => break,
                faster @ Answer::Win(..) => best = faster,
            }
        }
        (best, false)
    }

    /// Every first move that wins.
    pub(crate) fn winning_moves(&self, position: &Position, goal: Goal) -> Listing {
        self.list(position, position.side_to_move(), goal.after_a_move())
    }

    /// Whether the side that has just moved wins against every defence.
    pub(crate) fn has_won(&self, position: &Position, goal: Goal) -> Option<bool> {
        self.wins(position, !position.side_to_move(), goal, self.budget)
    }

    /// Every move after which the opponent has no such win.
    pub(crate) fn defences(&self, position: &Position, goal: Goal) -> Listing {
        self.list(position, !position.side_to_move(), goal)
    }

    /// The moves with which the side to move gets its way. They are searched in rounds of growing
    /// length, so that a hard one does not take the whole budget from the others.
    fn list(&self, position: &Position, attacker: Side, goal: Goal) -> Listing {
        let mut listing = Listing { moves: Vec::new(), undecided: position.legal_moves() };
        let mut share = FIRST_ROUND_NODES;
        while !listing.undecided.is_empty() && !self.budget.is_spent(self.nodes()) {
            listing.undecided.retain(|&point| {
                let next = after(position, point).expect("the move is legal");
                let nodes = self.budget.nodes.min(self.nodes().saturating_add(share));
                let wins = match next.outcome() {
                    Some(outcome) => Some(outcome == Outcome::Win(attacker)),
                    None => self.wins(&next, attacker, goal, Budget { nodes, ..self.budget }),
                };
                if wins == Some(attacker == position.side_to_move()) {
                    listing.moves.push(point);
                }
                wins.is_none()
            });
            share = share.saturating_mul(4);
        }
        listing.moves.sort();
        listing.undecided.sort();
        listing
    }

    /// Whether `attacker` wins, whoever is to move.
    fn wins(
        &self,
        position: &Position,
        attacker: Side,
        goal: Goal,
        budget: Budget,
    ) -> Option<bool> {
        let solve = |s: &mut Searcher| s.search(goal, Numbers::UNBOUNDED);
        let entry = loop {
            let nodes = budget.nodes.min(self.table.nodes_until_full().unwrap_or(u64::MAX));
            let round = Budget { nodes, ..budget };
            match self.race(position, attacker, goal, round, self.threads, solve) {
                Some(entry) => break entry,
                None if budget.is_spent(self.nodes()) => return None,
                None => self.table.grow(),
            }
        };
        Some((entry.numbers == Numbers::SUCCESS) == (position.side_to_move() == attacker))
    }

    /// Gives the same job to each thread, and takes the first result. They share only the table.
    fn race<T: Send>(
        &self,
        position: &Position,
        attacker: Side,
        goal: Goal,
        budget: Budget,
        threads: u64,
        job: impl Fn(&mut Searcher) -> Option<T> + Sync,
    ) -> Option<T> {
        let evaluator = (goal.kind != Kind::Vcf).then(|| Evaluator::built_in(position.rule()));
        let (evaluator, is_done) = (evaluator.as_deref(), &AtomicBool::new(false));
        let shared = Shared { table: &self.table, evaluator, budget, nodes: &self.nodes, is_done };
        let work = &|thread| {
            let mut searcher = Searcher::new(shared, position, attacker, thread);
            let result = job(&mut searcher);
            is_done.fetch_or(result.is_some(), Relaxed);
            searcher.report_nodes();
            result
        };
        thread::scope(|scope| {
            let start = |thread| {
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                builder.spawn_scoped(scope, move || work(thread)).ok()
            };
            // A system that refuses some threads only makes the search slower.
            let started: Vec<_> = (0..threads).map_while(start).collect();
            assert!(!started.is_empty(), "the system refused to start a thread");
            started.into_iter().find_map(|thread| thread.join().expect("the search has panicked"))
        })
    }
}
