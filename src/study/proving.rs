//! Proves a Gomoku position for the study board, and stores the proof in a database.

use super::{Proven, Unproven, proof_file};
use crate::game::{Game, after};
use crate::gomoku::Position;
use crate::gomoku::proof::{Answer, Budget, Goal, Kind, Proof, Prover, check};
use crate::record::database::{DatabaseFile, Stones};
use crate::record::tree::Board;
use crate::record::{NodeId, Property};
use crate::search::{Score, StopSignal};
use std::time::{Duration, Instant};

const TABLE_BYTES: usize = 64 << 20;

/// Tries the kinds of win from the quickest to find, whose proofs are also the smallest.
pub(super) fn prove(
    position: &Position,
    time: Duration,
    stop: &StopSignal,
    database: Option<&DatabaseFile>,
) -> Result<Proven<Position>, Unproven> {
    let deadline = Instant::now().checked_add(time);
    let budget = Budget { nodes: u64::MAX, deadline, interrupted: stop.flag() };
    let no_room = || Unproven::Fault("there is no memory for its table".into());
    let prover = Prover::new(TABLE_BYTES, 1, budget).ok_or_else(no_room)?;
    for kind in [Kind::Vcf, Kind::Vct, Kind::Any] {
        match prover.prove(position, Goal::new(kind)) {
            Answer::Win(proof, moves) => return accept(&proof, moves, database),
            Answer::None => {}
            Answer::Unknown if kind == Kind::Any => return Err(Unproven::NoWinByThreats),
            Answer::Unknown => return Err(Unproven::OutOfTime),
        }
    }
    Err(Unproven::NoWin)
}

/// Checks a proof, stores it, and makes a tree of it.
fn accept(
    proof: &Proof,
    moves: u16,
    database: Option<&DatabaseFile>,
) -> Result<Proven<Position>, Unproven> {
    check(proof).map_err(|flaw| Unproven::Fault(flaw.to_string()))?;
    let mut tree =
        proof_file::to_tree(proof).map_err(|cause| Unproven::Fault(cause.to_string()))?;
    // The root stands for the user's own node, so its explanation goes to the first move.
    let explanation = tree.node(NodeId::ROOT).comment().map(Property::Comment);
    let first = tree.main_line().nth(1).unwrap_or(NodeId::ROOT);
    tree.node_mut(first).properties.extend(explanation);

    let score = Score::Win(2 * u32::from(moves) - 1);
    if let Some((file, stones)) = database.zip(Stones::of(&proof.start).ok()) {
        let mut storer = Storer { proof, file, plies: vec![0; proof.nodes.len()] };
        storer.store(Proof::ROOT, &proof.start);
        let mut database = file.database();
        database.visit_line(&proof.start);
        database.store(&stones, score, 0);
    }
    Ok(Proven { score, tree })
}

struct Storer<'a> {
    proof: &'a Proof,
    /// It is locked for one position at a time, so that the board stays live.
    file: &'a DatabaseFile,
    /// For each node that is done, the plies to the five against the longest defence.
    plies: Vec<u32>,
}

impl Storer<'_> {
    /// Stores each position from this one on, and returns its plies.
    fn store(&mut self, index: usize, position: &Position) -> u32 {
        let (node, is_attack) =
            (&self.proof.nodes[index], position.side_to_move() == self.proof.start.side_to_move());
        let mut plies = node.same_as.map_or(0, |earlier| self.plies[earlier]);
        for &(turn, child) in &node.branches {
            let next = turn.map_or_else(|| position.after_pass().ok(), |at| after(position, at));
            plies = plies.max(1 + self.store(child, &next.expect("the proof was checked")));
        }
        if !is_attack && position.outcome().is_none() {
            // Where only a foul is listed, Black could play elsewhere and allow the five.
            plies = plies.max(2);
        }
        if let Ok(stones) = Stones::of(position) {
            let score = if is_attack { Score::Win(plies) } else { Score::Loss(plies) };
            self.file.database().improve(&stones, score, 0);
        }
        self.plies[index] = plies;
        plies
    }
}
