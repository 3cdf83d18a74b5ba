//! Stores what a search has found, and backs wins and losses up to the positions before them.

use super::{Database, Evaluation, Stones};
use crate::game::{Game, after};
use crate::gomoku::{BLACK, Point, Position};
use crate::search::Score;

/// A shallower estimate is quicker to find again than it is worth keeping.
const LEAST_DEPTH: u32 = 12;

impl Database {
    /// Stores a search's best moves with their scores, best first. It did not consider `excluded`.
    pub(crate) fn store_search(
        &mut self,
        position: &Position,
        best: &[(Point, Score)],
        depth: u32,
        excluded: &[Point],
    ) {
        let Ok(stones) = Stones::of(position) else { return };
        let is_kept = |score: Score| score.is_forced() || depth >= LEAST_DEPTH;
        for &(at, score) in best.iter().filter(|(_, score)| is_kept(*score)) {
            let for_opponent = match score {
                Score::Win(plies) => Score::Loss(plies.saturating_sub(1)),
                Score::Loss(plies) => Score::Win(plies.saturating_sub(1)),
                Score::Estimate(_) | Score::Draw => score.a_move_earlier(),
            };
            self.visit_line(position);
            self.store(&stones.after(at), for_opponent, depth.saturating_sub(1));
        }
        // The best move speaks for the position only if those that were left out are known to lose.
        let left_out = excluded.iter().filter(|&&at| stones.is_free(at));
        let scores =
            left_out.map(|&at| self.loss_by(&stones, at)).chain([best.first().map(|it| it.1)]);
        let scores: Option<Vec<_>> = scores.collect();
        let score = scores.and_then(|all| all.into_iter().max_by_key(|score| score.sort_key()));
        if let Some(score) = score.filter(|&score| is_kept(score)) {
            self.store(&stones, score, depth);
        }
    }

    /// Gives an entry to each position of a game, so that there is a way to the last.
    pub(crate) fn visit_line(&mut self, position: &Position) {
        let mut position = position.clone();
        loop {
            if let Ok(stones) = Stones::of(&position) {
                self.visit(&stones);
            }
            if position.undo().is_none() {
                return;
            }
        }
    }

    /// Stores a position's score for the side to move, unless more is known. A win or a loss then
    /// goes on to the parents that it decides: one winning move is enough to win a position, but it
    /// is lost only if every legal move loses.
    pub(crate) fn store(&mut self, stones: &Stones, score: Score, depth: u32) {
        self.improve(stones, score, depth);
        let mut pending = vec![(stones.clone(), score)];
        while let Some((child, score)) = pending.pop() {
            if !matches!(score, Score::Win(_) | Score::Loss(_)) {
                continue;
            }
            for (at, parent) in child.parents() {
                if self.entry(&parent).is_none() {
                    continue;
                }
                let position = parent.position();
                let is_foul = parent.mover() == BLACK && position.foul_at(at).is_some();
                let decided = match score {
                    _ if is_foul || position.outcome().is_some() => None,
                    Score::Loss(_) => Some(score.a_move_earlier()),
                    _ => self.slowest_loss(&parent, &position),
                };
                if let Some(score) = decided.filter(|&score| self.improve(&parent, score, 0)) {
                    pending.push((parent, score));
                }
            }
        }
    }

    /// Stores a score and no more. It returns whether that was news.
    pub(crate) fn improve(&mut self, stones: &Stones, score: Score, depth: u32) -> bool {
        self.edit(stones, |entry| {
            let better = entry.evaluation.or_better(Evaluation::of(score, depth));
            std::mem::replace(&mut entry.evaluation, better) != better
        })
    }

    /// The score of a move, if it is known to lose.
    fn loss_by(&self, stones: &Stones, at: Point) -> Option<Score> {
        let after = self.entry(&stones.after(at))?.evaluation.proven()?;
        matches!(after, Score::Win(_)).then(|| after.a_move_earlier())
    }

    /// `None` unless each legal move is known to lose, or leaves the opponent a five to make.
    fn slowest_loss(&self, stones: &Stones, position: &Position) -> Option<Score> {
        let (us, them) = (position.side_to_move(), !position.side_to_move());
        let fives: Vec<_> =
            position.empty_points().filter(|&at| position.would_win(at, them)).collect();
        let leaves_five = |at| {
            let next = after(position, at).filter(|next| next.outcome().is_none())?;
            fives.iter().any(|&five| next.would_win(five, them)).then_some(Score::Loss(2))
        };
        let losses =
            position.open_points(us).map(|at| leaves_five(at).or(self.loss_by(stones, at)));
        losses.collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|score| score.sort_key())
    }

    /// The moves that are known to lose, unless all are, or the position is decided anyway. A search
    /// that leaves them out can prove the rest lost.
    pub(crate) fn settled_moves(&self, stones: &Stones, position: &Position) -> Vec<Point> {
        let legal = position.legal_moves().into_iter();
        let (lost, open): (Vec<_>, Vec<_>) =
            legal.partition(|&at| self.loss_by(stones, at).is_some());
        let is_decided = self.entry(stones).is_some_and(|it| it.evaluation.proven().is_some());
        if is_decided || open.is_empty() { Vec::new() } else { lost }
    }

    /// The moves that an engine should not play. If some are labelled `!`, or else if some win, that
    /// is all the others. Otherwise it is those that lose or are labelled `x`, unless that is all.
    pub(crate) fn ruled_out(&self, position: &Position) -> Vec<Point> {
        let Ok(stones) = Stones::of(position) else { return Vec::new() };
        let merit = |at: Point| {
            let after = self.entry(&stones.after(at)).map(|it| it.evaluation).unwrap_or_default();
            match (after.letter(), after.proven()) {
                (Some('!'), _) => (2, 0),
                (_, Some(Score::Loss(plies))) => (1, -i64::from(plies)),
                (Some('x' | 'X'), _) => (-1, 0),
                (_, Some(Score::Win(_))) => (-2, 0),
                _ => (0, 0),
            }
        };
        let rated: Vec<_> = position.legal_moves().into_iter().map(|at| (at, merit(at))).collect();
        let best = rated.iter().map(|&(_, merit)| merit).max();
        rated.iter().filter(|&&(_, merit)| Some(merit) < best).map(|&(at, _)| at).collect()
    }
}
