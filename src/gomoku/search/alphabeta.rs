//! Alpha-beta: the principal variation search (PVS) of one node.
//!
//! Results are fail-soft. A won or lost value is a proof, on the side that its bound speaks for,
//! which takes two rules: pruning returns none unproven, and no move is skipped while all those tried
//! so far lose, not even a move far from the stones.

use super::context::Context;
use super::ordering::Candidate;
use super::searcher::Searcher;
use super::tactics::Verdict;
use super::transposition::{Bound, Entry};
use super::value::{Depth, MAX_PLY, Value, Window};
use crate::gomoku::flags::{Blocks, Cell, CellSet, Rank};
use std::ops::ControlFlow::{self, Break, Continue};

/// What the caller expects of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeType {
    /// An exact value: the node may be on the principal variation.
    Pv,
    /// That some move reaches beta.
    Cut,
    /// That no move exceeds alpha.
    All,
}

impl NodeType {
    fn of_child(self) -> Self {
        if self == Self::Cut { Self::All } else { Self::Cut }
    }
}

/// What stays fixed while a node's moves are tried.
#[derive(Clone, Copy)]
#[expect(clippy::struct_field_names, reason = "node type is the usual term")]
pub(super) struct Node {
    pub(super) depth: Depth,
    pub(super) window: Window,
    pub(super) node_type: NodeType,
    /// Whether the opponent has an open three.
    pub(super) defending: bool,
    /// The static evaluation.
    pub(super) estimate: Value,
    /// Whether that has risen since the mover's last turn.
    pub(super) improving: bool,
    /// Whether an earlier search had it as a PV node. Such a line may well be the best again.
    pub(super) was_pv: bool,
    /// The move to try first, which is usually the hash move, and the depth that it gains or loses.
    pub(super) first: Option<(Cell, Depth)>,
    /// A move to leave out, in the test of whether it is singular.
    pub(super) excluded: Option<Cell>,
}

/// The best of the moves tried so far.
pub(super) struct Best {
    pub(super) value: Value,
    /// Set only by a move that exceeds alpha.
    cell: Option<Cell>,
    tried: i32,
    /// The first few moves that fell short, for the history.
    failures: [Cell; 8],
}

impl Searcher<'_> {
    pub(super) fn search(&mut self, depth: Depth, window: Window, node_type: NodeType) -> Value {
        let ply = self.board.ply();
        self.pv.clear(ply);
        if !self.counter.admit() || self.board.plies_left() == 0 {
            return Value::DRAW;
        }
        if ply + 1 >= MAX_PLY {
            return self.evaluate();
        }
        if self.is_selective() {
            match self.board.verdict() {
                Verdict::Won(value, cell) => {
                    self.pv.end_with(ply, cell);
                    return value;
                }
                Verdict::Lost(value) => return value,
                Verdict::MustBlock(blocks) => return self.block(blocks, depth, window, node_type),
                Verdict::Open => {}
            }
            // Mate distance pruning. With no five on the board, nothing here is faster than a win
            // in 3 or a loss in 2.
            let (fastest_loss, fastest_win) = (Value::loss_at(ply + 2), Value::win_at(ply + 3));
            if fastest_win <= window.alpha {
                return fastest_win;
            }
            if fastest_loss >= window.beta {
                return fastest_loss;
            }
        }

        let entry = self.probe();
        let enough = self.depth_that_settles(depth);
        if let Some(entry) =
            entry.filter(|e| node_type != NodeType::Pv && e.settles(enough, window))
        {
            return entry.value;
        }
        let defending = self.is_selective() && self.board.faces_open_three();
        let horizon = if defending { Depth(-self.parameters.defence_overrun) } else { Depth::ZERO };
        if depth <= horizon {
            let value = self.quiescence(window, defending);
            return self.overlooked_proof(node_type, entry, value).unwrap_or(value);
        }
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let node = Node { node_type, was_pv, ..self.node(depth, window) };
        if let Some(value) = self.prune(node, entry) {
            return value;
        }
        let node = match self.with_first_move(node, entry) {
            Continue(node) => node,
            Break(value) => return value,
        };

        let best = self.try_moves(node);
        if let Some(proof) = self.overlooked_proof(node_type, entry, best.value) {
            return proof;
        }
        let bound = Bound::of(best.value, window);
        let was_pv = was_pv || node_type == NodeType::Pv;
        self.store(Entry { value: best.value, bound, depth, best_move: best.cell, was_pv });
        self.correct_estimate(node, best.value, bound);
        best.value
    }

    /// The stored proof, if the search of a PV node has found none as fast. That search is made for
    /// its line, and may skip or reduce a move that the proof rests on.
    fn overlooked_proof(
        &mut self,
        node_type: NodeType,
        entry: Option<Entry>,
        value: Value,
    ) -> Option<Value> {
        let entry = entry.filter(|_| node_type == NodeType::Pv)?;
        let proof = entry.proof().filter(|proof| proof.is_faster_than(value))?;
        let ply = self.board.ply();
        match entry.best_move {
            Some(cell) if proof.is_win() => self.pv.end_with(ply, cell),
            _ => self.pv.clear(ply),
        }
        Some(proof)
    }

    /// Learns from a result that shows the estimate to be wrong. Under a threat it is not trusted anyway.
    fn correct_estimate(&mut self, node: Node, value: Value, bound: Bound) {
        let error = value.0 - node.estimate.0;
        let is_shown = bound == Bound::Exact || (bound == Bound::Lower) == (error > 0);
        if is_shown && !node.defending && self.is_selective() && !self.counter.expired() {
            let (mover, context) = (self.board.mover(), Context::of(&self.board));
            self.histories.corrections.learn(mover, context, error, node.depth);
        }
    }

    /// The current position as a PV node.
    pub(super) fn node(&mut self, depth: Depth, window: Window) -> Node {
        let (ply, estimate) = (self.board.ply(), self.evaluate());
        self.estimates[ply] = estimate;
        Node {
            depth,
            window,
            node_type: NodeType::Pv,
            defending: self.is_selective() && self.board.faces_open_three(),
            estimate,
            improving: ply < 2 || estimate > self.estimates[ply - 2],
            was_pv: false,
            first: None,
            excluded: None,
        }
    }

    /// The node with the move to try first. Without one it gets less depth, which is internal
    /// iterative reduction (IIR). The singular test of the hash move may settle the node instead.
    fn with_first_move(
        &mut self,
        mut node: Node,
        entry: Option<Entry>,
    ) -> ControlFlow<Value, Node> {
        let seeks_trap = node.node_type == NodeType::Pv && entry.and_then(Entry::proof).is_none();
        if seeks_trap && let Some(four) = self.trap() {
            node.first = Some((four, Depth::ZERO));
        } else if let Some(entry @ Entry { best_move: Some(cell), .. }) = entry {
            node.first = Some((cell, self.singular_extension(node, entry, cell)?));
        } else if node.depth >= Depth::plies(4) && self.is_selective() {
            node.depth = node.depth - Depth(self.parameters.iir_reduction);
        }
        Continue(node)
    }

    /// Answers a four. That costs no depth, or spare fours would push a loss past the horizon.
    fn block(
        &mut self,
        blocks: Blocks,
        depth: Depth,
        mut window: Window,
        node_type: NodeType,
    ) -> Value {
        let next = if node_type == NodeType::Pv { node_type } else { node_type.of_child() };
        let (ply, mut best) = (self.board.ply(), -Value::INFINITE);
        self.estimates[ply] = self.estimates[ply.saturating_sub(2)];
        for cell in blocks.iter() {
            let value = -self.after(cell, |s| s.search(depth, -window, next));
            if value > best {
                best = value;
                window.alpha = window.alpha.max(value);
                self.pv.extend_from(ply, cell);
            }
            if best >= window.beta {
                break;
            }
        }
        best
    }

    /// Tries the hash move, then the candidates, and the remote cells only if all those lose.
    pub(super) fn try_moves(&mut self, node: Node) -> Best {
        let mut best =
            Best { value: -Value::INFINITE, cell: None, tried: 0, failures: Default::default() };
        if let Some((cell, extension)) = node.first
            && self.try_move(node, Candidate::ordinary(cell), extension, &mut best)
        {
            return best;
        }
        let threat = if self.is_selective() { self.board.threat() } else { None };
        let mut done = self.try_cells(node, &self.board.moves_under(threat.as_ref()), &mut best);
        if let Some(threat) = threat {
            best.value = best.value.max(threat.if_ignored);
        } else if !done && best.value.is_loss() && self.is_selective() {
            done = self.try_cells(node, &self.board.remote_cells(), &mut best);
        }
        if !done && best.value == -Value::INFINITE {
            // Every empty cell is forbidden, so Black's next move loses.
            best.value = Value::loss_at(self.board.ply() + 2);
        }
        best
    }

    /// Tries some moves in order, but for the node's first. Returns whether the node needs no more.
    fn try_cells(&mut self, node: Node, cells: &CellSet, best: &mut Best) -> bool {
        let (enough, least_score) = (self.late_move_limit(node), self.least_score(node));
        let tried = node.first.map(|first| first.0).or(node.excluded);
        let mut frame = self.list(cells, tried, node.depth, least_score);
        let done = loop {
            let may_prune = !best.value.is_loss();
            if may_prune && best.tried >= enough {
                break true;
            }
            match self.moves.pop_best(frame) {
                None if may_prune || !frame.has_unlikely_moves() => break false,
                None => self.widen(&mut frame),
                Some(candidate) if may_prune && candidate.score() < least_score => break true,
                Some(candidate) if self.try_move(node, candidate, Depth::ZERO, best) => break true,
                Some(_) => {}
            }
        };
        self.moves.close(frame);
        done
    }

    /// Searches one move, if it is legal. Returns whether the node needs no more.
    fn try_move(
        &mut self,
        node: Node,
        candidate: Candidate,
        extension: Depth,
        best: &mut Best,
    ) -> bool {
        let cell = candidate.cell();
        if self.board.flags().is_forbidden(cell, self.board.mover()) {
            return false;
        }
        let window = Window { alpha: node.window.alpha.max(best.value), ..node.window };
        let value = self.search_move(Node { window, ..node }, candidate, best.tried, extension);
        if self.counter.expired() {
            return true;
        }
        best.value = best.value.max(value);
        if value > window.alpha {
            best.cell = Some(cell);
            if node.node_type == NodeType::Pv {
                self.pv.extend_from(self.board.ply(), cell);
            }
        }
        if value >= window.beta {
            let failures = best.failures.get(..best.tried as usize).unwrap_or(&best.failures);
            self.histories.moves.learn(&self.board, cell, failures, node.depth);
            return true;
        }
        if let Some(slot) = best.failures.get_mut(best.tried as usize) {
            *slot = cell;
        }
        best.tried += 1;
        false
    }

    /// The value of the move that follows `tried` others. A later move is first searched with
    /// its late move reduction and a null window, and again in full only if it exceeds alpha.
    pub(super) fn search_move(
        &mut self,
        node: Node,
        candidate: Candidate,
        tried: i32,
        extension: Depth,
    ) -> Value {
        let cell = candidate.cell();
        if self.board.flags().rank(cell, self.board.mover()) == Rank::Five {
            self.pv.clear(self.board.ply() + 1);
            return Value::win_at(self.board.ply() + 1);
        }
        let depth = node.depth + extension - self.cost(node, cell);
        let reduction =
            self.late_move_reduction(node, candidate, tried).min(depth - Depth(1)).max(Depth::ZERO);
        let (alpha, probe) = (node.window.alpha, -Window::above(node.window.alpha));
        let is_pv = node.node_type == NodeType::Pv;
        self.after(cell, |s| {
            if reduction > Depth::ZERO {
                let value = -s.search(depth - reduction, probe, NodeType::Cut);
                if value <= alpha || value.is_win() && !is_pv {
                    return value;
                }
            }
            if tried > 0 || !is_pv {
                let value = -s.search(depth, probe, node.node_type.of_child());
                if value <= alpha || !is_pv {
                    return value;
                }
            }
            -s.search(depth, -node.window, NodeType::Pv)
        })
    }
}
