//! Quiescence search: the wins by force that are tried at the leaves, and for traps in renju.
//!
//! The attacker tries for a victory by continuous fours (VCF), and then promoted moves.
//! A win found here is a proof. Not finding one proves nothing, since only the likely moves
//! are tried.

use super::alphabeta::NodeType;
use super::searcher::Searcher;
use super::tactics::Verdict;
use super::transposition::{Bound, Entry};
use super::value::{Depth, MAX_PLY, Value, Window};
use crate::gomoku::flags::{Cell, CellSet, Rank};

/// What a VCF search may still spend.
struct VcfBudget {
    fours: i32,
    /// How many unlikely fours may be played along one line.
    unlikely_fours: u32,
}

impl Searcher<'_> {
    /// The value at the horizon: the static evaluation ("stand pat"), unless the mover wins by force.
    pub(super) fn quiescence(&mut self, window: Window, defending: bool) -> Value {
        let estimate = self.evaluate();
        if !self.is_selective() {
            return estimate;
        }
        let (value, bound) = if estimate >= window.beta {
            (estimate, Bound::Lower)
        } else {
            self.win_by_force(estimate).map_or((estimate, Bound::Exact), |win| (win, Bound::Lower))
        };
        // Under a threat, depth zero promises a search of the defences.
        if !defending || value.is_win() {
            // A later search of this node might skip the winning move, unless it is stored.
            let best_move = value.is_win().then(|| self.pv.get(self.board.ply())[0]);
            self.store(Entry { value, bound, depth: Depth::ZERO, best_move, was_pv: false });
        }
        value
    }

    /// The value of a win by force, in a position whose verdict is open.
    pub(super) fn win_by_force(&mut self, estimate: Value) -> Option<Value> {
        let hopeful = estimate >= Value(self.parameters.promoted_lead);
        self.vcf(0).or_else(|| hopeful.then(|| self.try_promoted_moves())?)
    }

    /// The first move of a win by fours for White in renju, near the root of the best line.
    ///
    /// Black's block of a bare four can make a foul of a point that has nothing to do with that
    /// four. The policy cannot see this coming, and by the leaves the chance may have passed.
    pub(super) fn trap(&mut self) -> Option<Cell> {
        let ply = self.board.ply();
        let can_trap = self.board.flags().rule().restricts(!self.board.mover());
        if !can_trap || ply as i32 >= self.parameters.trap_plies || !self.is_selective() {
            return None;
        }
        let win = self.vcf(0).or_else(|| self.vcf(1));
        let first = win.map(|_| self.pv.get(ply)[0]);
        self.pv.clear(ply);
        first
    }

    fn vcf(&mut self, unlikely_fours: u32) -> Option<Value> {
        self.try_fours(None, &mut VcfBudget { fours: self.parameters.vcf_budget, unlikely_fours })
    }

    /// Asks of each promoted move only whether it wins. That is cheap against an opponent with no
    /// fours: the replies are few, and one that holds is enough.
    fn try_promoted_moves(&mut self) -> Option<Value> {
        let (flags, us) = (self.board.flags(), self.board.mover());
        if self.promoted_moves_played >= self.parameters.promoted_moves || flags.has_four(!us) {
            return None;
        }
        let mut cells = CellSet::default();
        flags.promotions(us, |cell, _| cells.toggle_if(cell, !flags.is_forbidden(cell, us)));
        self.promoted_moves_played += 1;
        let win = cells.iter().find_map(|cell| {
            let defend = |s: &mut Self| s.search(Depth::ZERO, -Window::WIN_OR_NOT, NodeType::Cut);
            let value = -self.after(cell, defend);
            value.is_win().then(|| self.pv.end_with(self.board.ply(), cell)).and(Some(value))
        });
        self.promoted_moves_played -= 1;
        win
    }

    /// A four is likely if it has support, and lies on a line with the one before.
    fn try_fours(&mut self, previous: Option<Cell>, budget: &mut VcfBudget) -> Option<Value> {
        let (flags, us) = (self.board.flags(), self.board.mover());
        if !flags.has_four(us) {
            return None;
        }
        // A bare four leads nowhere, except against Black in renju, whose block may be forbidden.
        let least = if flags.rule().restricts(!us) { Rank::Four } else { Rank::SupportedFour };
        let forcing = *flags.forcing(us);
        forcing.iter().find_map(|cell| {
            let flags = self.board.flags();
            let rank = flags.rank(cell, us);
            let likely = rank >= least && previous.is_none_or(|four| four.shares_five_with(cell));
            let cost = u32::from(!likely);
            if rank < Rank::Four || cost > budget.unlikely_fours || flags.is_forbidden(cell, us) {
                return None;
            }
            budget.unlikely_fours -= cost;
            let win = self.try_four(cell, budget);
            budget.unlikely_fours += cost;
            win
        })
    }

    /// The value of a four, if it wins against every block.
    fn try_four(&mut self, four: Cell, budget: &mut VcfBudget) -> Option<Value> {
        if budget.fours == 0 || self.board.ply() + 2 >= MAX_PLY || !self.counter.admit() {
            return None;
        }
        budget.fours -= 1;
        let ply = self.board.ply();
        self.board.play(four);
        self.pv.clear(ply + 1);
        let value = match self.board.verdict() {
            Verdict::Lost(value) => Some(-value),
            Verdict::MustBlock(blocks) => {
                blocks.iter().try_fold(Value::INFINITE, |slowest, block| {
                    let value = self.attack_after(block, four, budget)?;
                    if value < slowest {
                        self.pv.extend_from(ply + 1, block);
                    }
                    Some(value.min(slowest))
                })
            }
            Verdict::Won(..) | Verdict::Open => None,
        };
        self.board.undo();
        value.inspect(|_| self.pv.extend_from(ply, four))
    }

    /// The attacker's value once the defender has blocked `four`, if the attack still wins.
    fn attack_after(&mut self, block: Cell, four: Cell, budget: &mut VcfBudget) -> Option<Value> {
        if !self.counter.admit() {
            return None;
        }
        self.board.play(block);
        let value = match self.board.verdict() {
            Verdict::Won(value, cell) => {
                self.pv.end_with(self.board.ply(), cell);
                Some(value)
            }
            // The block made a four. The attack goes on only if stopping that makes one too.
            Verdict::MustBlock(blocks) => blocks.iter().find_map(|cell| {
                let rank = self.board.flags().rank(cell, self.board.mover());
                (rank >= Rank::Four).then(|| self.try_four(cell, budget))?
            }),
            Verdict::Open => self.try_fours(Some(four), budget),
            Verdict::Lost(_) => None,
        };
        self.board.undo();
        value
    }
}
