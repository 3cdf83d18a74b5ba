//! Decides whether a move wins, and plays the defence.

use super::{Problem, Provable};
use crate::game::{Outcome, after};
use crate::search::{Limits, Score, StopSignal};
use crate::study::{Analyser, Line};

/// The first search of a position, which settles most.
const NODES: u64 = 20_000;
/// The searches that follow, as multiples of it.
const EFFORTS: [u32; 3] = [1, 5, 25];
const PROVER_NODES: u64 = 400_000;
/// A defender with less chance than this may well be lost, though nothing could prove it.
const HOPELESS: f64 = 0.1;

/// What becomes of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict<M> {
    /// It wins. The defence is the longest that was found, and there is none if the game is over.
    Wins { defence: Option<M> },
    /// The move and the play that refutes it, with the score for the side that tried it.
    Fails(Line<M>),
    /// It looks like a win, but no proof was found.
    Unproven,
}

pub(crate) struct Judge<G: Provable> {
    analyser: Analyser<G>,
    stop: StopSignal,
}

impl<G: Provable> Judge<G> {
    pub(crate) fn new(stop: StopSignal) -> Self {
        let limits = Limits { stop: stop.clone(), ..Limits::nodes(NODES) };
        Self { analyser: Analyser::new(limits, None), stop }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.is_raised()
    }

    /// Judges a move that can be played.
    pub(crate) fn verdict(&mut self, position: &G, tried: G::Move) -> Verdict<G::Move> {
        let next = after(position, tried).expect("the move can be played");
        let Some(mut reply) = self.best_line(&next, &EFFORTS) else {
            if next.outcome() == Some(Outcome::Win(position.side_to_move())) {
                return Verdict::Wins { defence: None };
            }
            let score = Score::at_the_end(&next).a_move_earlier();
            return Verdict::Fails(Line { moves: vec![tried], score });
        };
        let wins = Verdict::Wins { defence: Some(reply.moves[0]) };
        match reply.score {
            Score::Loss(_) => return wins,
            Score::Estimate(_) if !self.is_stopped() && next.is_proven_lost(PROVER_NODES) => {
                return wins;
            }
            Score::Estimate(_) if G::win_chance(reply.score) < HOPELESS => {
                return Verdict::Unproven;
            }
            _ => self.analyser.complete(&next, &mut reply),
        }
        reply.moves.insert(0, tried);
        Verdict::Fails(Line { score: reply.score.a_move_earlier(), ..reply })
    }

    /// Searches for longer and longer, until the result is forced or the mover is plainly no worse.
    fn best_line(&mut self, position: &G, efforts: &[u32]) -> Option<Line<G::Move>> {
        let mut best = None;
        for &effort in efforts {
            let line = best.insert(self.analyser.alternative(position, None, effort)?);
            if line.score.is_forced() || effort > 1 && G::win_chance(line.score) > 0.5 {
                break;
            }
        }
        best
    }

    /// A win that a short search finds, played out against the longest defence.
    pub(super) fn quick_win(
        &mut self,
        position: &G,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Option<Line<G::Move>> {
        let mut line = self.best_line(position, &EFFORTS[..1])?;
        matches!(line.score, Score::Win(plies) if is_wanted(plies as usize / 2 + 1)).then(|| {
            self.analyser.complete(position, &mut line);
            line
        })
    }

    /// A win for the side to move, to the end of the game, if one can be found in a few seconds.
    pub(crate) fn solution(&mut self, position: &G) -> Option<Vec<G::Move>> {
        if position.outcome().is_some() {
            return None;
        }
        let found = self.quick_win(position, |_| true);
        let (nodes, line) =
            (if found.is_some() { NODES } else { 5 * PROVER_NODES }, found.as_ref());
        position.prove(line, nodes).or(found.map(|line| line.moves)).or_else(|| {
            let mut line = self.analyser.alternative(position, None, EFFORTS[2])?;
            self.analyser.complete(position, &mut line);
            matches!(line.score, Score::Win(_)).then_some(line.moves)
        })
    }

    /// The problem of a position in which `played` let a win go, and that win's first move.
    pub(crate) fn missed_win(
        &mut self,
        position: &G,
        played: G::Move,
    ) -> Option<(Problem<G>, G::Move)> {
        let win = self.quick_win(position, |moves| moves <= *super::problem::LENGTHS.end())?.moves;
        let is_missed =
            win[0] != played && matches!(self.verdict(position, played), Verdict::Fails(_));
        is_missed.then(|| (Problem::graded(position.clone(), &win), win[0]))
    }
}
