//! Turns a solved position into a proof. What the table has lost is searched again.

use super::searcher::{Goal, Kind, Searcher};
use super::table::Numbers;
use super::tree::Proof;
use super::vcf::Vcf;
use crate::gomoku::flags::Cell;
use crate::gomoku::{Point, Position, Rule};
use std::cmp::Reverse;
use std::collections::HashMap;

/// The nodes that are spent on taking needless fours out of a VCF.
const SHORTENING_NODES: u64 = 1000;

type Branches = Vec<(Option<Cell>, usize)>;

/// A proof in which transpositions share their node.
#[derive(Default)]
struct Graph {
    nodes: Vec<Branches>,
    /// For each node, the plies to the five against the longest defence.
    plies: Vec<u16>,
    /// The fours after a pass are not in here, since the checker needs them written out in place.
    by_key: HashMap<u64, usize>,
}

impl Graph {
    fn add(&mut self, mut branches: Branches) -> usize {
        branches.sort_by_key(|&(turn, child)| (turn.is_none(), Reverse(self.plies[child])));
        self.plies.push(branches.iter().map(|it| self.plies[it.1] + 1).max().unwrap_or(0));
        self.nodes.push(branches);
        self.nodes.len() - 1
    }

    /// A node with one move, which ends the game.
    fn add_last_move(&mut self, cell: Cell) -> usize {
        let end = self.add(Vec::new());
        self.add(vec![(Some(cell), end)])
    }

    /// Copies a node and all below it to `target`. A node that was copied before becomes a reference.
    fn unfold(&self, node: usize, proof: &mut Proof, target: usize, copies: &mut [Option<usize>]) {
        proof.nodes[target].same_as = copies[node];
        if copies[node].is_none() {
            copies[node] = Some(target);
            for &(turn, child) in &self.nodes[node] {
                let copy = proof.add(target, turn.map(Point::from));
                self.unfold(child, proof, copy, copies);
            }
        }
    }
}

impl Searcher<'_> {
    /// The proof of the win that the side to move has, and the most moves that it takes.
    pub(super) fn extract(&mut self, start: &Position, goal: Goal) -> Option<(Proof, u16)> {
        let (mut graph, mut proof) = (Graph::default(), Proof::new(start.clone()));
        let root = self.prove(&mut graph, goal)?;
        graph.unfold(root, &mut proof, Proof::ROOT, &mut vec![None; graph.nodes.len()]);
        Some((proof, graph.plies[root].div_ceil(2)))
    }

    fn prove(&mut self, graph: &mut Graph, goal: Goal) -> Option<usize> {
        if let Some(five) = self.board.five(self.board.mover) {
            assert_eq!(self.board.mover, self.attacker, "a proven line lets the defender win");
            return Some(graph.add_last_move(five));
        }
        let (key, fours) = (self.board.key ^ goal.key(self.attacker), self.fours.len());
        if let Some(&node) = graph.by_key.get(&key) {
            return Some(node);
        }
        let node = if self.board.mover == self.attacker {
            self.prove_attack(graph, goal)?
        } else {
            self.prove_defences(graph, goal)?
        };
        self.fours.truncate(fours);
        graph.by_key.insert(key, node);
        Some(node)
    }

    fn prove_attack(&mut self, graph: &mut Graph, goal: Goal) -> Option<usize> {
        let entry = self.search(goal, Numbers::UNBOUNDED)?;
        assert_eq!(entry.numbers, Numbers::SUCCESS, "a proven line has a defence");
        if entry.best.is_none() {
            let first = self.short_vcf(goal)?.expect("a win with no stored move is a VCF");
            return Some(self.copy_fours(graph, first));
        }
        let child = self.after(entry.best, |s| s.prove(graph, goal.after_a_move()))?;
        Some(graph.add(vec![(entry.best, child)]))
    }

    fn prove_defences(&mut self, graph: &mut Graph, goal: Goal) -> Option<usize> {
        let (empty, mut branches) = (self.board.empty, Branches::new());
        let legal: Vec<_> = empty.iter().filter(|&it| self.board.is_legal(it)).map(Some).collect();
        let mut defences: Vec<_>;
        if self.board.five(self.attacker).is_some() {
            defences = self.board.flags.blocks(self.attacker).iter().map(Some).collect();
            if defences.is_empty() {
                return Some(self.finish(graph));
            }
        } else if let Some(threat) = self.after(None, |s| s.short_vcf(goal))? {
            branches.push((None, self.after(None, |s| s.copy_fours(graph, threat))));
            defences = self.defences_among(&empty, threat).iter().map(Some).collect();
            // The main line should be one that can be played, even where no move resists.
            if defences.is_empty() {
                defences.extend(legal.first());
            }
        } else {
            assert_eq!(goal.kind, Kind::Any, "a proven move threatens nothing");
            defences = legal;
            defences.extend((self.board.flags.rule() == Rule::Renju).then_some(None));
        }
        for defence in defences {
            branches.push((defence, self.after(defence, |s| s.prove(graph, goal))?));
        }
        Some(graph.add(branches))
    }

    #[allow(clippy::option_option, reason = "the outer one tells of a stop, as everywhere")]
    fn short_vcf(&mut self, goal: Goal) -> Option<Option<usize>> {
        let Vcf::Found(first) = self.vcf(goal, u64::MAX)? else { return Some(None) };
        self.shorten(first, goal, SHORTENING_NODES)?;
        Some(Some(first))
    }

    fn copy_fours(&mut self, graph: &mut Graph, index: usize) -> usize {
        let four = Some(self.fours[index].cell);
        let child = self.after(four, |s| {
            let mut branches = Branches::new();
            for block in s.board.flags.blocks(s.attacker).iter() {
                let next = s.answer(index, block).expect("a VCF answers each block");
                branches.push((Some(block), s.after(Some(block), |s| s.copy_fours(graph, next))));
            }
            if branches.is_empty() { s.finish(graph) } else { graph.add(branches) }
        });
        graph.add(vec![(four, child)])
    }

    /// Plays out a four that cannot be stopped: a block and the five, or else Black's foul.
    fn finish(&mut self, graph: &mut Graph) -> usize {
        let block = self.board.five(self.attacker).expect("the attacker has made a four");
        if !self.board.is_legal(block) {
            let node = graph.add_last_move(block);
            // Black could play elsewhere, so this is as long as a win by a five.
            graph.plies[node] = 2;
            return node;
        }
        let five = self.after(Some(block), |s| s.board.five(s.attacker));
        let child = graph.add_last_move(five.expect("no block stops every five"));
        graph.add(vec![(Some(block), child)])
    }
}
