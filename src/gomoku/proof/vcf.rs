//! Victory by continuous fours (VCF): a depth-first search of every four, and the defences to one.

use super::searcher::{Goal, Searcher};
use super::table::{Entry, Numbers};
use crate::gomoku::flags::{Cell, CellSet, Rank};
use std::iter::successors;

/// One four of a VCF. In caro a four may have two blocks, so a VCF is a tree. It is stored in
/// pre-order, and named by the index of its first four.
#[derive(Clone, Copy)]
pub(super) struct Four {
    /// The block that this four answers, unless it is the first.
    pub(super) block: Option<Cell>,
    pub(super) cell: Cell,
    /// How many fours its subtree has, itself among them.
    size: usize,
    /// The attacker's moves from here, the five among them.
    moves: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vcf {
    /// It is on top of the stack of fours, from this index.
    Found(usize),
    Absent,
    /// The nodes ran out.
    Undecided,
}

impl Searcher<'_> {
    /// Spends up to `nodes` on a VCF for the side to move, who must have no five to make.
    pub(super) fn vcf(&mut self, goal: Goal, nodes: u64) -> Option<Vcf> {
        let first = self.fours.len();
        self.vcf_until = self.nodes.saturating_add(nodes);
        match self.try_fours(goal.by_fours(), None, None) {
            Some(true) => Some(Vcf::Found(first)),
            Some(false) => Some(Vcf::Absent),
            None => (!self.is_stopped).then_some(Vcf::Undecided),
        }
    }

    /// Replaces the VCF on top of the stack with a shorter one, if `nodes` find one. A depth-first
    /// search plays needless fours, and each of those gives the defender more ways to interfere.
    pub(super) fn shorten(&mut self, first: usize, goal: Goal, nodes: u64) -> Option<()> {
        let until = self.nodes + nodes;
        for moves in 3..self.fours[first].moves {
            match self.vcf(goal.within(moves), until.saturating_sub(self.nodes))? {
                Vcf::Absent => continue,
                Vcf::Found(shorter) => drop(self.fours.drain(first..shorter)),
                Vcf::Undecided => {}
            }
            break;
        }
        Some(())
    }

    /// Whether some four wins. `previous` is the mover's last four, and `block` the reply to it.
    fn try_fours(
        &mut self,
        goal: Goal,
        previous: Option<Cell>,
        block: Option<Cell>,
    ) -> Option<bool> {
        let (flags, us) = (&self.board.flags, self.board.mover);
        if goal.moves < 2 || !flags.has_four(us) {
            return Some(false);
        }
        let key = self.board.key ^ goal.key(us);
        let known = self.shared.table.get(key);
        if known.is_some_and(|entry| entry.numbers == Numbers::FAILURE) {
            return Some(false);
        }
        // A stored win is played out again, since the caller needs its fours.
        let (hash_move, first) = (known.and_then(|entry| entry.best), self.candidates.len());
        for cell in flags.fours(us).filter(|&cell| self.board.is_safe(cell)) {
            if self.is_known_to_fail(goal, cell) {
                continue;
            }
            let rank = flags.rank(cell, us);
            let follows = previous.is_some_and(|four| four.shares_five_with(cell));
            let promise = match () {
                () if hash_move == Some(cell) => 32,
                () if rank >= Rank::FourThree => 2 * rank as u32,
                () => u32::from(follows),
            };
            self.candidates.push((promise << 8 | self.noise(cell), cell));
        }
        self.candidates[first..].sort_unstable_by_key(|&(promise, cell)| (!promise, cell.index()));

        let (nodes, mut wins, mut best) = (self.nodes, Some(false), None);
        for index in first..self.candidates.len() {
            let cell = self.candidates[index].1;
            wins = self.try_four(goal, Four { block, cell, size: 1, moves: 2 });
            if wins != Some(false) {
                best = Some(cell);
                break;
            }
        }
        self.candidates.truncate(first);
        let numbers = if wins? { Numbers::SUCCESS } else { Numbers::FAILURE };
        self.shared.table.put(key, Entry { numbers, best }, self.nodes - nodes);
        wins
    }

    /// Whether the table refutes a four before it is played. Fours that have nothing to do with each
    /// other can come in any order, so most of a long search meets positions that it has seen.
    fn is_known_to_fail(&self, goal: Goal, four: Cell) -> bool {
        let us = self.board.mover;
        self.board.flags.legal_block_after(four, us).is_some_and(|block| {
            let key = self.board.key_after_both(four, block) ^ goal.after_a_move().key(us);
            self.shared.table.get(key).is_some_and(|entry| entry.numbers == Numbers::FAILURE)
        })
    }

    /// Whether a four wins against every block. Only then does it stay on the stack.
    fn try_four(&mut self, goal: Goal, four: Four) -> Option<bool> {
        if self.nodes >= self.vcf_until {
            return None;
        }
        self.admit()?;
        let (index, us, goal) = (self.fours.len(), self.board.mover, goal.after_a_move());
        self.fours.push(four);
        let wins = self.after(Some(four.cell), |s| {
            for block in s.board.flags.blocks(us).iter().map(Some) {
                let answer = s.fours.len();
                s.shared.table.prefetch(s.board.key_after(block) ^ goal.key(us));
                if !s.after(block, |s| s.try_fours(goal, Some(four.cell), block))? {
                    return Some(false);
                }
                s.fours[index].moves = s.fours[index].moves.max(s.fours[answer].moves + 1);
            }
            Some(s.board.flags.has(us, Rank::Five))
        });
        if wins == Some(true) {
            self.fours[index].size = self.fours.len() - index;
        } else {
            self.fours.truncate(index);
        }
        wins
    }

    /// The fours and blocks of the VCF at `first`, against the longest defence.
    pub(super) fn longest_line(&self, first: usize) -> Vec<Cell> {
        let next = |&index: &usize| self.answers(index).max_by_key(|&it| self.fours[it].moves);
        let fours = successors(Some(first), next).map(|index| self.fours[index]);
        fours.flat_map(|four| four.block.into_iter().chain([four.cell])).collect()
    }

    /// The four that follows when the one at `index` is blocked on this cell.
    pub(super) fn answer(&self, index: usize, block: Cell) -> Option<usize> {
        self.answers(index).find(|&child| self.fours[child].block == Some(block))
    }

    /// The fours that answer the blocks of the one at `index`.
    fn answers(&self, index: usize) -> impl Iterator<Item = usize> {
        let within = move |next: usize| (next < index + self.fours[index].size).then_some(next);
        successors(within(index + 1), move |&child| within(child + self.fours[child].size))
    }

    /// Whether the VCF at `index` wins from the current position, move for move.
    fn still_wins(&mut self, index: usize) -> bool {
        let (cell, us) = (self.fours[index].cell, self.board.mover);
        self.board.flags.rank(cell, us) >= Rank::Four
            && self.board.is_safe(cell)
            && self.after(Some(cell), |s| {
                s.board.flags.blocks(us).iter().all(|block| {
                    let answer = s.answer(index, block);
                    answer.is_some_and(|next| s.after(Some(block), |s| s.still_wins(next)))
                })
            })
    }

    /// Those of `cells` on which the mover stops the opponent's VCF at `threat`.
    pub(super) fn defences_among(&mut self, cells: &CellSet, threat: usize) -> CellSet {
        let stops = |&cell: &Cell| {
            self.board.is_legal(cell) && !self.after(Some(cell), |s| s.still_wins(threat))
        };
        cells.iter().filter(stops).collect()
    }

    /// Adds the cells where a stone is likely to stop the mover's VCF at `index`: those that it
    /// uses, and those that would let a block make a four. Fouls and caro allow rarer defences.
    pub(super) fn add_likely_defences(&mut self, index: usize, cells: &mut CellSet) {
        let (four, us) = (self.fours[index].cell, self.board.mover);
        cells.extend(self.board.flags.fours(!us).chain([four]));
        self.after(Some(four), |s| {
            cells.extend(s.board.flags.ranked(us, Rank::Five));
            for block in s.board.flags.blocks(us).iter() {
                cells.insert(block);
                if let Some(next) = s.answer(index, block) {
                    s.after(Some(block), |s| s.add_likely_defences(next, cells));
                }
            }
        });
    }
}
