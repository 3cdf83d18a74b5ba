//! What puzzles need beyond a game's engine: a second opinion on whether there is a win.

use crate::game::Game;
use crate::gomoku::proof::{Answer, Budget, Goal, Kind, Prover, check};
use crate::search::Score;
use crate::study::{Line, Studied};
use crate::{connect4, gomoku};
use std::sync::atomic::AtomicBool;

const TABLE_BYTES: usize = 16 << 20;

pub(crate) trait Provable: Studied {
    /// The longest line of a proof that the side to move wins, and as fast as the nodes can show.
    /// `found` is the win that the engine has found, if it has, played out to the end.
    fn prove(&self, found: Option<&Line<Self::Move>>, nodes: u64) -> Option<Vec<Self::Move>>;

    /// Whether the side to move can be shown to lose, where the engine has only an estimate.
    fn is_proven_lost(&self, nodes: u64) -> bool;
}

fn prover(nodes: u64) -> Option<Prover<'static>> {
    static NEVER: AtomicBool = AtomicBool::new(false);
    Prover::new(TABLE_BYTES, 1, Budget { nodes, deadline: None, interrupted: &NEVER })
}

impl Provable for gomoku::Position {
    fn prove(&self, found: Option<&Line<Self::Move>>, nodes: u64) -> Option<Vec<Self::Move>> {
        let goal = match found.map(|line| line.score) {
            Some(Score::Win(plies)) => Goal::new(Kind::Vct).within(plies as u16 / 2 + 1),
            _ => Goal::new(Kind::Vct),
        };
        let (Answer::Win(proof, _), _) = prover(nodes)?.shortest(self, goal) else { return None };
        check(&proof).ok()?;
        Some(proof.line().into_iter().map_while(|turn| turn).collect())
    }

    fn is_proven_lost(&self, nodes: u64) -> bool {
        let is_lost = |kind, nodes| prover(nodes)?.has_won(self, Goal::new(kind)).filter(|&it| it);
        is_lost(Kind::Vct, nodes).or_else(|| is_lost(Kind::Any, nodes / 2)).is_some()
    }
}

/// The engine is the solver, so its word is the proof.
impl Provable for connect4::Position {
    fn prove(&self, found: Option<&Line<Self::Move>>, _: u64) -> Option<Vec<Self::Move>> {
        found.filter(|_| self.outcome().is_none()).map(|line| line.moves.clone())
    }

    fn is_proven_lost(&self, _: u64) -> bool {
        false
    }
}
