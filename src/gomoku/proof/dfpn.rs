//! Depth-first proof-number search (df-pn), with the 1+epsilon trick.
//!
//! The network gives each new node its first numbers, so that likely moves are tried first. It
//! only orders the work: every move of the goal's kind is a child, and no result rests on it.

use super::searcher::{Goal, Kind, Searcher};
use super::table::{Entry, INFINITE, Numbers};
use super::vcf::Vcf;
use crate::gomoku::Rule;
use crate::gomoku::flags::{Cell, CellSet, LineClass, Rank};
use crate::gomoku::nnue::Accumulator;

/// The numbers of a sure move in an even position.
const UNIT: f32 = 64.0;
/// How far the logarithms of a move's probability, and of the odds of winning, move its numbers.
const POLICY_WEIGHT: f32 = 0.6;
const VALUE_WEIGHT: f32 = 0.8;
/// Composed problems mislead the network, so its log-odds count only up to this.
const MOST_LOG_ODDS: f32 = 6.0;
/// For the same reason no move counts as less likely than this, as a logarithm.
const MOST_SURPRISE: f32 = 6.0;
/// An attacking move that makes not even a closed three is this much less likely, as a logarithm.
const QUIET_PENALTY: f32 = 2.0;
/// A child is searched until it is worse than its best sibling by one part in this many.
const EPSILON_PARTS: u32 = 4;
/// Each choice of the attacker adds one part in this many to the proof number. Without that, spare
/// fours make endless lines that all look as good as the first, and hide a short win.
const CHOICE_PARTS: u32 = 4;
/// The nodes for a search of fours that can only save time, and on which no result depends.
const QUICK_VCF_NODES: u64 = 20;
/// The same at the root, where a long VCF is found far sooner by fours alone than among all moves.
const ROOT_VCF_NODES: u64 = 500_000;
/// The search for a threat gets one more node for this much of its node's threshold.
const THRESHOLD_PER_NODE: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Child {
    turn: Option<Cell>,
    /// As the side to move in the child sees them.
    numbers: Numbers,
}

impl Searcher<'_> {
    /// Searches until the position is solved, or one of its numbers reaches its threshold. An
    /// attacker's success with no move is a five or a VCF.
    pub(super) fn search(&mut self, goal: Goal, thresholds: Numbers) -> Option<Entry> {
        let (us, attacks) = (self.board.mover, self.board.mover == self.attacker);
        if goal.moves == 0 {
            return Some(if attacks { Numbers::FAILURE } else { Numbers::SUCCESS }.into());
        } else if self.board.flags.has(us, Rank::Five) {
            return Some(Numbers::SUCCESS.into());
        }
        self.admit()?;
        let (children, fours, nodes) = (self.children.len(), self.fours.len(), self.nodes);
        if attacks && goal.kind == Kind::Vcf {
            let wins = self.vcf(goal, u64::MAX)? != Vcf::Absent;
            self.fours.truncate(fours);
            return Some(if wins { Numbers::SUCCESS } else { Numbers::FAILURE }.into());
        }
        let key = self.board.key ^ goal.key(self.attacker);
        let known = self.shared.table.get(key);
        if known.is_some_and(|entry| entry.numbers.reach(thresholds)) {
            return known;
        }
        let entry = if attacks {
            self.attack(goal, thresholds, known.is_none())
        } else {
            self.defend(goal, thresholds, known.is_none())
        };
        self.children.truncate(children);
        self.fours.truncate(fours);
        entry.inspect(|&entry| self.shared.table.put(key, entry, self.nodes - nodes))
    }

    fn attack(&mut self, goal: Goal, thresholds: Numbers, is_new: bool) -> Option<Entry> {
        if goal.moves < 2 {
            return Some(Numbers::FAILURE.into());
        }
        let is_root = thresholds == Numbers::UNBOUNDED;
        let nodes = if is_root { ROOT_VCF_NODES } else { QUICK_VCF_NODES };
        if (is_new || is_root) && matches!(self.vcf(goal, nodes)?, Vcf::Found(_)) {
            return Some(Numbers::SUCCESS.into());
        }
        let (flags, us) = (&self.board.flags, self.board.mover);
        let cells = if flags.has(!us, Rank::Five) {
            flags.blocks(!us).iter().collect()
        } else if let Some(mut defences) = flags.defences_to_winning_four(!us) {
            defences.extend(flags.fours(us));
            defences
        } else {
            self.board.empty
        };
        // Where the choice is free, a move that makes not even a closed two is seldom a threat.
        let is_likely = |&cell: &Cell| flags.at(cell).classes[us].any_at_least(LineClass::Two);
        let likely = if cells == self.board.empty && goal.kind == Kind::Vct {
            cells.iter().filter(is_likely).collect()
        } else {
            cells
        };
        self.search_in_stages(
            [likely, cells - likely],
            goal.after_a_move(),
            thresholds,
            |s, stage| stage.iter().filter(|&cell| s.board.is_legal(cell)).collect(),
        )
    }

    /// Searches the moves that `select` takes from each stage, but only once all those of the stages
    /// before it have lost.
    fn search_in_stages(
        &mut self,
        stages: [CellSet; 2],
        goal: Goal,
        thresholds: Numbers,
        select: impl Fn(&mut Self, &CellSet) -> CellSet,
    ) -> Option<Entry> {
        let (first, mut entry) = (self.children.len(), Numbers::FAILURE.into());
        for stage in &stages {
            let cells = select(self, stage);
            self.add_children(&cells, goal);
            entry = self.search_children(first, goal, thresholds)?;
            if entry.numbers != Numbers::FAILURE {
                break;
            }
        }
        Some(entry)
    }

    fn defend(&mut self, goal: Goal, thresholds: Numbers, is_new: bool) -> Option<Entry> {
        let first = self.children.len();
        if self.board.flags.has(self.attacker, Rank::Five) {
            self.add_children(&self.board.flags.blocks(self.attacker).iter().collect(), goal);
            return self.search_children(first, goal, thresholds);
        } else if goal.kind == Kind::Vcf || goal.moves < 2 || self.board.empty == CellSet::default()
        {
            return Some(Numbers::SUCCESS.into());
        }
        // The search for the threat may take as long as the thresholds suggest. If that is not
        // enough, the node is put off, and gets more nodes when its turn comes again.
        let nodes = match thresholds.delta {
            INFINITE => u64::MAX,
            delta => QUICK_VCF_NODES + u64::from(delta / THRESHOLD_PER_NODE),
        };
        let threat = match self.after(None, |s| s.vcf(goal, nodes))? {
            Vcf::Found(threat) => Some(threat),
            Vcf::Absent if goal.kind == Kind::Vct => return Some(Numbers::SUCCESS.into()),
            Vcf::Absent => None,
            Vcf::Undecided => {
                return Some(
                    Numbers { phi: 1, delta: (2 * thresholds.delta).min(INFINITE - 1) }.into(),
                );
            }
        };
        if is_new && matches!(self.vcf(Goal::new(Kind::Vcf), QUICK_VCF_NODES)?, Vcf::Found(_)) {
            return Some(Numbers::SUCCESS.into());
        }
        let Some(threat) = threat else {
            let cells = self.board.empty.iter().filter(|&cell| self.board.is_legal(cell)).collect();
            self.add_children(&cells, goal);
            if self.board.flags.rule() == Rule::Renju {
                self.children.push(Child { turn: None, numbers: Numbers { phi: 1, delta: 1 } });
            }
            return self.search_children(first, goal, thresholds);
        };
        let mut likely = CellSet::default();
        self.after(None, |s| {
            s.shorten(threat, goal, QUICK_VCF_NODES)?;
            s.add_likely_defences(threat, &mut likely);
            Some(())
        })?;
        // Trying the threat against every cell is slow, so the unlikely ones wait until all the
        // likely ones have lost.
        self.search_in_stages([likely, self.board.empty - likely], goal, thresholds, |s, stage| {
            s.defences_among(stage, threat)
        })
    }

    /// Adds a child for each cell, with its numbers from the table or else from the network.
    fn add_children(&mut self, cells: &CellSet, goal: Goal) {
        let (first, goal_key) = (self.children.len(), goal.key(self.attacker));
        for turn in cells.iter().map(Some) {
            self.shared.table.prefetch(self.board.key_after(turn) ^ goal_key);
            self.children.push(Child { turn, numbers: Numbers { phi: 1, delta: 1 } });
        }
        // A forced move keeps the least numbers, so that the search goes straight through it.
        if self.children.len() > first + 1 {
            self.estimate(cells, first);
        }
        for child in &mut self.children[first..] {
            if let Some(entry) = self.shared.table.get(self.board.key_after(child.turn) ^ goal_key)
            {
                child.numbers = entry.numbers;
            }
        }
    }

    /// Gives first numbers to the children from `first` on, which are the moves to `cells`.
    fn estimate(&mut self, cells: &CellSet, first: usize) {
        let (us, attacks) = (self.board.mover, self.board.mover == self.attacker);
        let (Some(network), Some(path)) = (&mut self.network, self.board.alternating_path()) else {
            return;
        };
        let log_odds =
            network.value(path, &self.board.flags) as f32 / Accumulator::VALUE_ONE as f32;
        let lead = VALUE_WEIGHT * log_odds.clamp(-MOST_LOG_ODDS, MOST_LOG_ODDS);
        let (mut logits, mut count) = ([0.0_f32; Cell::COUNT], 0);
        network.policy(path, &self.board.flags, cells, |cell, policy| {
            let is_quiet = !self.board.flags.at(cell).classes[us].any_at_least(LineClass::Three);
            let penalty = if attacks && is_quiet { QUIET_PENALTY } else { 0.0 };
            logits[count] = policy as f32 / Accumulator::POLICY_ONE as f32 - penalty;
            count += 1;
        });
        let logits = &logits[..count];
        let best = logits.iter().copied().fold(f32::MIN, f32::max);
        let log_sum = best + logits.iter().map(|logit| (logit - best).exp()).sum::<f32>().ln();
        let number = |log: f32| ((UNIT * log.exp()) as u32).clamp(1, 1 << 16);
        for (index, (cell, logit)) in (first..).zip(cells.iter().zip(logits)) {
            let surprise = log_sum - logit;
            let noise = self.noise(cell) as f32 / 128.0;
            // An unlikely attack is soon refuted, but even an unlikely defence needs its answer.
            let phi = number(if attacks { lead - surprise } else { lead });
            let delta = number(POLICY_WEIGHT * (surprise.min(MOST_SURPRISE) + noise) - lead);
            self.children[index].numbers = Numbers { phi, delta };
        }
    }

    /// The loop of df-pn, over the children from `first` on.
    fn search_children(&mut self, first: usize, goal: Goal, thresholds: Numbers) -> Option<Entry> {
        let is_choice = self.board.mover == self.attacker && self.children.len() > first + 1;
        loop {
            let (mut best, mut least, mut second) = (first, INFINITE, INFINITE);
            let (mut sum, mut most) = (0, 0);
            for (index, child) in (first..).zip(&self.children[first..]) {
                let Numbers { phi, delta } = child.numbers;
                if delta == 0 {
                    return Some(Entry { numbers: Numbers::SUCCESS, best: child.turn });
                } else if delta < least {
                    (best, least, second) = (index, delta, least);
                } else {
                    second = second.min(delta);
                }
                // Only a solved node may have an infinite number.
                sum = (sum + phi).min(INFINITE - 1);
                most = most.max(phi);
            }
            // Siblings share much of their work through transpositions, so a plain sum counts too much.
            let sum = u32::midpoint(sum, most);
            let cost = if is_choice { least / CHOICE_PARTS } else { 0 };
            let phi = if least == INFINITE { least } else { (least + cost).min(INFINITE - 1) };
            let numbers = Numbers { phi, delta: sum };
            if numbers.reach(thresholds) {
                return Some(numbers.into());
            }
            let child = self.children[best];
            let phi = match thresholds.delta {
                INFINITE => INFINITE,
                delta => delta - sum + child.numbers.phi,
            };
            // This is the child's number at which this node's, with its cost, reaches the threshold.
            let room = match thresholds.phi {
                phi if is_choice && phi < INFINITE => phi - phi / (CHOICE_PARTS + 1),
                phi => phi,
            };
            let delta = room.min(second + second / EPSILON_PARTS + 1);
            let entry = self.after(child.turn, |s| s.search(goal, Numbers { phi, delta }))?;
            self.children[best].numbers = entry.numbers;
        }
    }
}
