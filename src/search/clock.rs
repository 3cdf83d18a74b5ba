//! Turns limits into deadlines, and tells a search when they have passed.

use super::{Limits, StopSignal};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

const DEFAULT_TURN: Duration = Duration::from_secs(1);
/// Even with no time at all, a search gets these nodes, so that its move is sensible.
const FREE_NODES: u64 = 256;
/// A best move that has stood for this many iterations is settled.
const SETTLED_AFTER: u32 = 10;

/// The time planned for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Budget {
    /// No new iteration starts after this, if the best move is settled.
    soft: Duration,
    /// The search is cut off here.
    hard: Duration,
}

impl Budget {
    fn plan(limits: &Limits, own_moves_left: u32) -> Option<Self> {
        let turn = limits.turn_time.map(Self::for_turn);
        let share =
            limits.time_left.map(|left| Self::for_match(left, limits.increment, own_moves_left));
        match (turn, share) {
            (Some(a), Some(b)) => Some(Self { soft: a.soft.min(b.soft), hard: a.hard.min(b.hard) }),
            (None, None) if limits.depth.is_none() && limits.nodes.is_none() => {
                Some(Self::for_turn(DEFAULT_TURN))
            }
            _ => turn.or(share),
        }
    }

    /// Unused turn time is lost, so all of it is spent but a margin for delivering the reply.
    fn for_turn(turn: Duration) -> Self {
        let margin = (turn / 25 + Duration::from_millis(1)).min(Duration::from_millis(60));
        let hard = turn.saturating_sub(margin);
        Self { soft: hard, hard }
    }

    /// Spends a fixed share of what is left, which favours the early middle game. The reserve
    /// pays for the manager's own delay on each remaining move: some allow no tolerance.
    fn for_match(left: Duration, increment: Duration, own_moves_left: u32) -> Self {
        let reserve = Duration::from_millis(50 + 3 * u64::from(own_moves_left));
        let usable = left.saturating_sub(reserve);
        let soft = usable / (2 * own_moves_left.clamp(3, 18)) + increment / 3;
        let hard = soft.saturating_mul(8).min(usable / 2);
        Self { soft: soft.min(hard), hard }
    }

    /// The last moment to start an iteration, when the best move has stood for `stability` of them.
    /// Time goes where it can change the move: a deeper search replaces nearly half of the new
    /// best moves, and few of the settled ones.
    fn last_start(self, stability: u32) -> Duration {
        let stretched = self.soft.saturating_mul(SETTLED_AFTER + 2);
        (stretched / (stability.min(SETTLED_AFTER) + 2)).min(self.hard)
    }
}

impl Limits {
    /// The first `percent` of what one move may spend, with a deadline that is the same for every
    /// search that gets these limits.
    pub(crate) fn part(&self, percent: u32) -> Self {
        const MOVES_OF_A_LONG_GAME: u32 = 100;
        let budget = Budget::plan(self, MOVES_OF_A_LONG_GAME);
        let turn_time = match (self.turn_time, self.time_left) {
            (Some(turn), None) => Some(turn),
            _ => budget.map(|budget| budget.last_start(SETTLED_AFTER / 2)),
        };
        Self {
            turn_time: turn_time.map(|time| time / 100 * percent),
            time_left: None,
            nodes: self.nodes.map(|nodes| (u128::from(nodes) * u128::from(percent) / 100) as u64),
            started: self.started.or_else(|| Some(Instant::now())),
            ..self.clone()
        }
    }
}

/// The deadlines and limits of one search.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    started: Instant,
    budget: Option<Budget>,
    max_depth: u32,
    max_nodes: u64,
    /// The nodes that may be searched before the first poll of the clock.
    free_nodes: u64,
    stop: StopSignal,
}

impl Clock {
    /// `own_moves_left` is the most moves that the searching side may still have to make.
    pub(crate) fn start(limits: &Limits, own_moves_left: u32) -> Self {
        Self {
            started: limits.started.unwrap_or_else(Instant::now),
            budget: Budget::plan(limits, own_moves_left),
            max_depth: limits.depth.unwrap_or(u32::MAX).max(1),
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            free_nodes: FREE_NODES,
            stop: limits.stop.clone(),
        }
    }

    /// A clock for one part of the search, which may use this percentage of its time and nodes.
    pub(crate) fn share(&self, percent: u32) -> Self {
        let part = |budget: Budget| {
            let end = budget.soft.saturating_mul(3).min(budget.hard) / 100 * percent;
            Budget { soft: end, hard: end }
        };
        let max_nodes = match self.max_nodes {
            u64::MAX => u64::MAX,
            nodes => nodes / 100 * u64::from(percent),
        };
        Self { budget: self.budget.map(part), max_nodes, free_nodes: 0, ..self.clone() }
    }

    /// The same clock, with no more than this many nodes.
    pub(crate) fn within_nodes(self, nodes: u64) -> Self {
        Self { max_nodes: self.max_nodes.min(nodes), ..self }
    }

    pub(crate) fn max_nodes(&self) -> u64 {
        self.max_nodes
    }

    pub(crate) fn max_depth(&self) -> u32 {
        self.max_depth
    }

    /// When the search is cut off, if time limits it.
    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.budget?.hard)
    }

    /// What the stop signal raises.
    pub(crate) fn stop_flag(&self) -> &AtomicBool {
        self.stop.flag()
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// About how many nodes the search will visit. A node limit that is likely to come before the
    /// deadline decides this alone, so that such a search repeats exactly whatever the clock says.
    pub(crate) fn expected_nodes(&self, nodes_per_second: u64) -> u64 {
        let in_time =
            self.budget.map(|budget| (budget.hard.as_secs_f64() * nodes_per_second as f64) as u64);
        in_time.map_or(self.max_nodes, |nodes| nodes.min(self.max_nodes))
    }

    /// Whether to start the iteration at `depth`. The best move has stood for `stability` of them.
    pub(super) fn allows_iteration(&self, depth: u32, stability: u32) -> bool {
        let in_time = |budget: Budget| self.elapsed() < budget.last_start(stability);
        depth <= self.max_depth && !self.stop.is_raised() && self.budget.is_none_or(in_time)
    }

    pub(crate) fn must_stop(&self) -> bool {
        self.stop.is_raised() || self.budget.is_some_and(|budget| self.elapsed() >= budget.hard)
    }
}

/// Counts one thread's nodes, and polls the clock every so often.
#[derive(Debug)]
pub(crate) struct NodeCounter {
    clock: Clock,
    nodes: u64,
    next_poll: u64,
    expired: bool,
}

impl NodeCounter {
    /// Short, because a node that touches a fresh page of the table can take a millisecond.
    const INTERVAL: u64 = 64;

    pub(crate) fn new(clock: Clock) -> Self {
        let next_poll = clock.free_nodes.min(clock.max_nodes);
        Self { clock, nodes: 0, next_poll, expired: false }
    }

    /// Counts a node, unless the search must stop: then it returns false, now and ever after.
    #[inline]
    pub(crate) fn admit(&mut self) -> bool {
        if self.nodes >= self.next_poll && self.poll() {
            return false;
        }
        self.nodes += 1;
        true
    }

    /// Counts nodes that were searched elsewhere.
    pub(crate) fn add(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    #[cold]
    fn poll(&mut self) -> bool {
        self.expired = self.expired || self.nodes >= self.clock.max_nodes || self.clock.must_stop();
        if !self.expired {
            self.next_poll = (self.nodes + Self::INTERVAL).min(self.clock.max_nodes);
        }
        self.expired
    }

    /// Whether a node was refused. Values computed since then mean nothing.
    pub(crate) fn expired(&self) -> bool {
        self.expired
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.nodes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    fn plan(turn: Option<u64>, left: Option<u64>) -> Budget {
        let limits =
            Limits { turn_time: turn.map(ms), time_left: left.map(ms), ..Limits::default() };
        Budget::plan(&limits, 100).unwrap()
    }

    #[test]
    fn no_limit_means_one_second_but_depth_or_nodes_mean_no_clock() {
        assert_eq!(plan(None, None), plan(Some(1000), None));
        assert_eq!(Budget::plan(&Limits::depth(3), 100), None);
        assert_eq!(Budget::plan(&Limits::nodes(3), 100), None);
    }

    #[test]
    fn deadlines_stay_within_both_limits() {
        let times = [0, 1, 2, 30, 200, 5000, 180_000, u64::MAX];
        for turn in times {
            for left in times {
                let budget = plan(Some(turn), Some(left));
                assert!(budget.soft <= budget.hard, "{turn} {left}");
                assert!(budget.hard <= ms(turn) && budget.hard <= ms(left) / 2, "{turn} {left}");
            }
        }
    }

    #[test]
    fn an_ample_match_clock_leaves_the_whole_turn() {
        assert_eq!(plan(Some(200), Some(1_000_000)), Budget { soft: ms(191), hard: ms(191) });
    }

    #[test]
    fn a_new_best_move_gets_more_of_the_match_clock_and_any_gets_the_whole_turn() {
        let starts = |budget: Budget| [0, 4, 10, 50].map(|stability| budget.last_start(stability));
        assert_eq!(starts(plan(None, Some(36_350))), [6000, 2000, 1000, 1000].map(ms));
        assert_eq!(starts(plan(Some(5000), Some(36_350))), [4940, 2000, 1000, 1000].map(ms));
        assert_eq!(starts(plan(Some(200), None)), [ms(191); 4]);
    }

    #[test]
    fn the_match_clock_lasts_a_full_board_of_slowest_moves() {
        let mut left = ms(10_000);
        for moves_left in (1..=200).rev() {
            let spent = Budget::for_match(left, Duration::ZERO, moves_left).hard + ms(2);
            left = left.checked_sub(spent).expect("the flag fell");
        }
        assert!(left < ms(500), "{left:?} went unused");
    }

    #[test]
    fn an_increment_is_spent_but_never_in_advance() {
        let soft = |left, increment| Budget::for_match(ms(left), ms(increment), 100).soft;
        assert_eq!(soft(18_350, 3000), soft(18_350, 0) + ms(1000));
        assert_eq!(soft(1350, 60_000), ms(500));
    }

    #[test]
    fn a_short_turn_expects_few_nodes_whatever_the_node_limit() {
        let expected = |nodes| {
            Clock::start(&Limits { nodes: Some(nodes), ..Limits::time(ms(1042)) }, 1)
                .expected_nodes(1000)
        };
        assert_eq!([expected(500), expected(1 << 40)], [500, 999]);
    }

    #[test]
    fn a_node_limit_is_exact() {
        for limit in [0, 1, 255, 256, 257, 1000] {
            let mut counter = NodeCounter::new(Clock::start(&Limits::nodes(limit), 1));
            while counter.admit() {}
            assert!(counter.expired() && !counter.admit());
            assert_eq!(counter.nodes(), limit);
        }
    }

    #[test]
    fn a_raised_signal_stops_the_count() {
        let limits = Limits::depth(99);
        let mut counter = NodeCounter::new(Clock::start(&limits, 1));
        limits.stop.raise();
        while counter.admit() {}
        assert_eq!(counter.nodes(), FREE_NODES);
    }
}
