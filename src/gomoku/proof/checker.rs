//! Checks a proof against every legal defence, by the plain rules alone.
//!
//! Nothing here may use the flags, the network or the prover: a fault of theirs must not be able
//! to hide itself. A position is proven if one of these holds:
//!
//! - The attacker has won.
//! - The same position was proven earlier in the tree.
//! - The attacker is to move, and the tree has a move that leads to a proven position.
//! - The defender is to move, each listed turn leads to a proven position, and each other one
//!   loses: it is a foul, it leaves a five to be made, or the fours listed after a pass still win.

use super::tree::{Proof, Turn, spelled};
use crate::game::{Game, Outcome, Side};
use crate::gomoku::{Direction, Point, Position, Rule};
use std::collections::HashSet;

/// Why a tree is no proof, and the turns that lead to the position where it fails.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}, {cause}", if line.is_empty() {
    "at the start".into()
} else {
    format!("after {}", spelled(line).join(" "))
})]
pub(crate) struct Flaw {
    line: Vec<Turn>,
    cause: String,
}

/// Whether the tree proves that the side to move at its start wins.
pub(crate) fn check(proof: &Proof) -> Result<(), Flaw> {
    let mut checker = Checker {
        proof,
        attacker: proof.start.side_to_move(),
        position: proof.start.clone(),
        line: Vec::new(),
        proven: HashSet::new(),
    };
    if proof.start.outcome().is_some() {
        return Err(checker.flaw("the game is already over"));
    }
    checker.check_node(Proof::ROOT)
}

struct Checker<'a> {
    proof: &'a Proof,
    attacker: Side,
    position: Position,
    /// The listed turns that led to the position.
    line: Vec<Turn>,
    /// The side to move and the stones of each position whose check is finished. They are kept
    /// whole, since two positions could share a hash.
    proven: HashSet<(Side, Vec<(Point, Side)>)>,
}

impl Checker<'_> {
    fn flaw(&self, cause: impl Into<String>) -> Flaw {
        Flaw { line: self.line.clone(), cause: cause.into() }
    }

    /// Checks the current position, whose node this is.
    fn check_node(&mut self, node: usize) -> Result<(), Flaw> {
        let branches = &self.proof.nodes[node].branches;
        match self.position.outcome() {
            Some(_) if !branches.is_empty() => {
                return Err(self.flaw("the game is over, but the tree goes on"));
            }
            Some(Outcome::Win(side)) if side == self.attacker => return Ok(()),
            Some(Outcome::Win(_)) => return Err(self.flaw("the defender has won")),
            Some(Outcome::Draw) => return Err(self.flaw("the game is drawn")),
            None => {}
        }
        let mover = self.position.side_to_move();
        let key = (mover, self.position.stones().collect());
        if branches.is_empty() && self.proven.contains(&key) {
            return Ok(());
        }
        if branches.is_empty() && mover == self.attacker {
            return Err(match self.line.pop() {
                Some(defence) => self.unanswered(defence),
                None => self.flaw("there is no move"),
            });
        }
        for &(turn, child) in branches {
            self.check_branch(turn, child)?;
        }
        if mover != self.attacker {
            self.check_unlisted_defences(node)?;
        }
        self.proven.insert(key);
        Ok(())
    }

    fn check_branch(&mut self, turn: Turn, child: usize) -> Result<(), Flaw> {
        let (before, mover) = (self.position.clone(), self.position.side_to_move());
        let played = match turn {
            Some(point) => self.position.play(point),
            None if mover == self.attacker => return Err(self.flaw("the attacker passes")),
            None => Position::with_stones(before.size(), before.rule(), before.stones(), !mover)
                .map(|passed| self.position = passed),
        };
        played.map_err(|cause| self.flaw(format!("a move cannot be played: {cause}")))?;
        self.line.push(turn);
        self.check_node(child)?;
        self.line.pop();
        self.position = before;
        Ok(())
    }

    fn unanswered(&self, defence: Turn) -> Flaw {
        self.flaw(format!("the defence {} is not answered", spelled(&[defence]).concat()))
    }

    /// Tries every empty point that the node does not list.
    fn check_unlisted_defences(&mut self, node: usize) -> Result<(), Flaw> {
        let (proof, empty) = (self.proof, self.position.empty_points().collect::<Vec<_>>());
        let fives = self.fives_among(empty.iter().copied(), self.attacker);
        let threat = proof.child(node, None);
        for defence in empty.into_iter().filter(|&at| proof.child(node, Some(at)).is_none()) {
            let loses = self.wins_after(defence, |checker| {
                checker.can_make_five(&fives)
                    || threat.is_some_and(|fours| checker.fours_win(fours, defence))
            });
            if !loses {
                return Err(self.unanswered(Some(defence)));
            }
        }
        // Only in renju is a pass a legal defence.
        if self.position.rule() == Rule::Renju && threat.is_none() && fives.is_empty() {
            return Err(self.unanswered(None));
        }
        Ok(())
    }

    /// Whether the fours below `node` win from the current position, which has one stone more than
    /// the one that they were written for. The defender has just played `last`.
    ///
    /// A five that the defender could make before `last` would have failed the check already, so
    /// only the lines through `last` can hold one now.
    fn fours_win(&mut self, node: usize, last: Point) -> bool {
        let proof = self.proof;
        let Some(&(Some(four), next)) = proof.nodes[node].branches.first() else { return false };
        self.wins_after(four, |checker| {
            let fives = checker.fives_among(checker.in_line_with(four), checker.attacker);
            let counters = checker.fives_among(checker.in_line_with(last), !checker.attacker);
            let Some(&five) = fives.first().filter(|_| counters.is_empty()) else { return false };
            // Any reply off the point of the five leaves it, unless it shuts the row in caro.
            let mut blocks = vec![five];
            if checker.position.rule().is_caro() {
                blocks.extend(checker.in_line_with(five));
            }
            blocks.into_iter().all(|block| {
                checker.wins_after(block, |checker| {
                    let answer = proof.child(next, Some(block));
                    checker.can_make_five(&fives)
                        || answer.is_some_and(|node| checker.fours_win(node, block))
                })
            })
        })
    }

    /// Whether the attacker wins after a move: by that move, or else as `goes_on_to_win` finds.
    fn wins_after(&mut self, point: Point, goes_on_to_win: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.position.play(point).is_err() {
            return false;
        }
        let wins = match self.position.outcome() {
            Some(outcome) => outcome == Outcome::Win(self.attacker),
            None => goes_on_to_win(self),
        };
        self.position.undo();
        wins
    }

    fn can_make_five(&self, points: &[Point]) -> bool {
        points.iter().any(|&point| self.position.would_win(point, self.attacker))
    }

    fn fives_among(&self, points: impl IntoIterator<Item = Point>, side: Side) -> Vec<Point> {
        points.into_iter().filter(|&point| self.position.would_win(point, side)).collect()
    }

    /// The first empty point on each side of `centre` along each line. A row through the centre can
    /// be completed, or shut, on no other.
    fn in_line_with(&self, centre: Point) -> Vec<Point> {
        let first_empty = |line, sign: i8| {
            let ray =
                (1..).map_while(|steps| self.position.size().step(centre, line, sign * steps));
            ray.into_iter().find(|&point| self.position.stone_at(point).is_none())
        };
        let ends = Direction::ALL.map(|line| [first_empty(line, -1), first_empty(line, 1)]);
        ends.into_iter().flatten().flatten().collect()
    }
}
