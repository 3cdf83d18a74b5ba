//! The heuristic search, for positions that the solver cannot settle in time.
//!
//! It is full-width alpha-beta with no extensions, so a win that it finds is the fastest, a loss the
//! slowest, and a search that reaches the full board is exact.

use crate::connect4::board::{Cell, Cells, Layout, Node};
use crate::search::{NodeCounter, Score};
use std::cmp::Reverse;

/// The value of a win that fills the board. Each cell left empty adds one.
const WIN: i32 = 30_000;
pub(super) const INFINITE: i32 = WIN + 200;
const MOST_ESTIMATE: i32 = 9999;
/// The widest board.
const MAX_MOVES: usize = 25;

// The worth of a live window by its stones, and of a threat by whether zugzwang favours its row.
const WINDOW_WORTH: [i32; 3] = [1, 3, 8];
const THREAT_IN_OWN_ROW: i32 = 90;
const THREAT_IN_OTHER_ROW: i32 = 35;
/// The worth of a win that following up is sure of. Its length is unknown, so it is no exact score.
const WIN_BY_ZUGZWANG: i32 = 3000;

/// What an earlier visit found: a value that is a lower bound if there is a `best` move, and an
/// upper bound unless that move reached beta.
#[derive(Clone, Copy, Default)]
struct Memo {
    check: u64,
    value: i16,
    depth: u8,
    is_upper: bool,
    best: Option<Cell>,
}

pub(super) struct Estimator<'a, C, const N: usize> {
    layout: &'a Layout<C, N>,
    memos: Vec<Memo>,
    pub(super) counter: NodeCounter,
}

impl<'a, C: Cells, const N: usize> Estimator<'a, C, N> {
    /// The most memory that the memos take.
    pub(super) const MEMO_BYTES: usize = 2 << 20;

    pub(super) fn new(layout: &'a Layout<C, N>, counter: NodeCounter, expected_nodes: u64) -> Self {
        let memos = (expected_nodes / 4).clamp(256, (Self::MEMO_BYTES / size_of::<Memo>()) as u64);
        Self { layout, memos: vec![Memo::default(); memos as usize], counter }
    }

    fn slot(&self, node: &Node<C, N>) -> (usize, u64) {
        let key = node.key();
        (((u128::from(key.place) * self.memos.len() as u128) >> 64) as usize, key.check)
    }

    /// The best move found in a position, if it is still remembered.
    pub(super) fn remembered_move(&self, node: &Node<C, N>) -> Option<Cell> {
        let (slot, check) = self.slot(node);
        let memo = self.memos[slot];
        // The memo may be that of the mirror image, so its move may be unplayable here.
        memo.best.filter(|&cell| memo.check == check && node.safe_moves(self.layout).contains(cell))
    }

    /// The fail-soft value of a position with no immediate win. `None` means that it was stopped.
    pub(super) fn search(
        &mut self,
        node: &Node<C, N>,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.counter.admit().then_some(())?;
        let moves = node.safe_moves(self.layout);
        if node.left == 0 {
            return Some(0);
        } else if !moves.any() {
            return Some(-(WIN + node.left - 2));
        } else if depth == 0 {
            return Some(evaluate(node, self.layout));
        }
        let (slot, check) = self.slot(node);
        let memo = self.memos[slot];
        let value = i32::from(memo.value);
        let settles = memo.best.is_some() && value >= beta || memo.is_upper && value <= alpha;
        if memo.check == check && u32::from(memo.depth) == depth && settles {
            return Some(value);
        }

        let mut order = [(0, Cell::default()); MAX_MOVES];
        let (order, first) = (&mut order[..moves.count() as usize], self.remembered_move(node));
        for (item, cell) in order.iter_mut().zip(moves.cells()) {
            let urge = node.urge(cell, &node.play(cell, self.layout), self.layout);
            *item = (if Some(cell) == first { i32::MAX } else { urge }, cell);
        }
        order.sort_by_key(|item| Reverse(item.0));

        let (mut value, mut best) = (-INFINITE, None);
        for &(_, cell) in &*order {
            let floor = alpha.max(value);
            value =
                value.max(-self.search(&node.play(cell, self.layout), depth - 1, -beta, -floor)?);
            if value > floor {
                best = Some(cell);
            }
            if value >= beta {
                break;
            }
        }
        self.memos[slot] =
            Memo { check, value: value as i16, depth: depth as u8, is_upper: value < beta, best };
        Some(value)
    }
}

/// A value from a search to `depth` as a score, in a position with `left` empty cells.
pub(super) fn to_score(value: i32, depth: u32, left: i32) -> Score {
    let plies = (left - (value.abs() - WIN)) as u32;
    match value {
        WIN.. => Score::Win(plies),
        _ if value <= -WIN => Score::Loss(plies),
        _ if depth as i32 >= left => Score::Draw,
        _ => Score::Estimate(value),
    }
}

/// The static estimate for the side to move, from live windows, threat flags and their rows.
pub(super) fn evaluate<C: Cells, const N: usize>(node: &Node<C, N>, layout: &Layout<C, N>) -> i32 {
    let rows = node.own_rows(layout);
    let [ours, theirs] =
        [(node.us, node.them, rows), (node.them, node.us, !rows)].map(|(side, other, rows)| {
            let windows = side.by_stones().into_iter().zip(WINDOW_WORTH);
            // A threat just above one of the opponent's is not reached in time.
            let threats = side.threats & !(other.threats << 1);
            windows.map(|(windows, worth)| windows.count() * worth).sum::<i32>()
                + (threats & rows).count() * THREAT_IN_OWN_ROW
                + (threats & !rows).count() * THREAT_IN_OTHER_ROW
        });
    let estimate = ours - theirs;
    let must_block = (node.playable(layout) & node.them.threats).any();
    let estimate = match if must_block { None } else { node.follow_up_bound(layout) } {
        Some(0) => estimate.min(0),
        Some(_) => estimate - WIN_BY_ZUGZWANG,
        None => estimate,
    };
    estimate.clamp(-MOST_ESTIMATE, MOST_ESTIMATE)
}
