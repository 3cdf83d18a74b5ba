//! Finds stones that leave a position with a given chance of winning.
//!
//! Random candidates each get a short search. After that, the one that may yet be nearest the target is
//! searched three times as long, again and again. So there is an answer whenever the search stops.

use crate::game::after_all;
use crate::gomoku::{Engine, Point, Position, Scope, win_chance};
use crate::search::{Clock, Limits, Report, Score};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

/// An edge in the chance of winning that is smaller than the search can measure.
pub(super) const NO_EDGE: f64 = 0.03;
const FIRST_SEARCH_NODES: u64 = 300;
/// The first searches take about a quarter of the search, at a rough speed.
const NODES_PER_CANDIDATE: u64 = 4000;
const NODES_PER_SECOND: u64 = 1_000_000;
const MOST_CANDIDATES: u64 = 1000;
/// A last stone is drawn from this many, which are the likeliest to meet the target.
const LAST_STONES: usize = 4;
/// How far a first search may misjudge a chance.
const FIRST_SEARCH_ERROR: f64 = 0.3;

/// What the stones should achieve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target<'a> {
    /// How many to play, from 1, each side in turn.
    pub(crate) stones: usize,
    /// The chance of winning that they should leave to the side that plays the first.
    pub(crate) chance: f64,
    /// Points that the first may not take.
    pub(crate) excluded: &'a [Point],
}

struct Candidate {
    stones: Vec<Point>,
    /// For the side that plays the first stone.
    score: Score,
    depth: u32,
    searches: u32,
    /// A longer search would find the same.
    is_settled: bool,
}

impl Candidate {
    /// The least and the most by which it may miss the target.
    fn miss(&self, target: f64) -> (f64, f64) {
        let miss = (win_chance(self.score) - target).abs();
        let error =
            if self.is_settled { 0.0 } else { FIRST_SEARCH_ERROR / f64::from(self.searches) };
        (miss - error, miss + error)
    }
}

/// Many short searches that share one budget.
struct SearchBudget<'a> {
    engine: &'a mut Engine,
    limits: Limits,
    clock: Clock,
    nodes: u64,
}

impl SearchBudget<'_> {
    fn is_spent(&self) -> bool {
        self.clock.must_stop() || self.limits.nodes.is_some_and(|most| self.nodes >= most)
    }

    fn search(&mut self, position: &Position, limits: &Limits, scope: Scope) -> Vec<Report<Point>> {
        let lines = self.engine.search_lines(position, limits, scope, |_| {});
        self.nodes += lines.first().map_or(0, |line| line.nodes).max(1);
        lines
    }

    /// The moves that have no forced result at depth 1, or failing any, all of them. They come in the
    /// order of how near that search finds them to leaving their player this chance.
    fn open_moves(&mut self, position: &Position, excluded: &[Point], chance: f64) -> Vec<Point> {
        let shallow =
            Limits { depth: Some(1), nodes: Some(20 * FIRST_SEARCH_NODES), ..self.limits.clone() };
        let mut lines = self.search(position, &shallow, Scope { excluded, ..Scope::EVERY_MOVE });
        if lines.iter().any(|line| !line.score.is_forced()) {
            lines.retain(|line| !line.score.is_forced());
        }
        let miss = |line: &Report<Point>| (win_chance(line.score) - chance).abs();
        lines.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
        lines.iter().map(|line| line.best_move).collect()
    }

    /// Adds random stones to the first, half the time nearby. The last is one of those that seem to
    /// meet the target. It stops short if the game ends.
    fn draw(
        &mut self,
        start: &Position,
        first: Point,
        target: Target<'_>,
        rng: &mut impl Rng,
    ) -> Vec<Point> {
        let mut stones = vec![first];
        while stones.len() < target.stones {
            let chance = if stones.len() % 2 == 0 { target.chance } else { 1.0 - target.chance };
            let mut moves = self.open_moves(&played(start, &stones), &[], chance);
            let is_near = |p: &Point| p.distance(first) <= 3;
            if rng.random() && moves.iter().any(is_near) {
                moves.retain(is_near);
            }
            if stones.len() + 1 == target.stones {
                moves.truncate(LAST_STONES);
            }
            let Some(&next) = moves.choose(rng) else { break };
            stones.push(next);
        }
        stones
    }

    /// Searches a candidate for longer than before. A search that is cut short counts for nothing,
    /// unless it is the first.
    fn deepen(&mut self, start: &Position, candidate: &mut Candidate) {
        let wanted = FIRST_SEARCH_NODES.saturating_mul(3u64.saturating_pow(candidate.searches));
        let left = self.limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(self.nodes));
        let limits = Limits { nodes: Some(wanted.min(left)), ..self.limits.clone() };
        let after = played(start, &candidate.stones);
        let best = self.search(&after, &limits, Scope::best(1)).pop();
        if self.is_spent() && candidate.searches > 0 {
            return;
        }
        candidate.searches += 1;
        candidate.is_settled = !self.is_spent()
            && best.as_ref().is_none_or(|best| best.score.is_forced() || best.nodes < wanted);
        candidate.depth = best.as_ref().map_or(0, |best| best.depth);
        let score = best.map_or_else(|| Score::at_the_end(&after), |best| best.score);
        candidate.score = candidate.stones.iter().fold(score, |score, _| score.a_move_earlier());
    }
}

fn played(start: &Position, stones: &[Point]) -> Position {
    after_all(start, stones.iter().copied()).expect("the engine listed them")
}

/// The stones that come nearest to the target, as the line of a report. There are fewer than asked
/// for only if the game ends first, and none if no move can be made.
pub(crate) fn balance(
    engine: &mut Engine,
    position: &Position,
    target: Target<'_>,
    limits: &Limits,
    rng: &mut impl Rng,
) -> Option<Report<Point>> {
    let limits = limits.part(100);
    let clock = Clock::start(&limits, 1);
    let affordable = clock.expected_nodes(NODES_PER_SECOND) / NODES_PER_CANDIDATE;
    let mut budget = SearchBudget { engine, limits, clock, nodes: 0 };
    let mut firsts = budget.open_moves(position, target.excluded, target.chance);
    if target.stones > 1 {
        firsts.shuffle(rng);
    } else {
        firsts.chunks_mut(LAST_STONES).for_each(|alike| alike.shuffle(rng));
    }

    let mut candidates: Vec<Candidate> = Vec::new();
    let draws = match target.stones {
        1 => firsts.len(),
        _ => affordable.clamp(8, MOST_CANDIDATES) as usize,
    };
    for &first in firsts.iter().cycle().take(draws) {
        let stones = budget.draw(position, first, target, rng);
        if candidates.iter().all(|known| known.stones != stones) {
            let mut candidate =
                Candidate { stones, score: Score::Draw, depth: 0, searches: 0, is_settled: false };
            budget.deepen(position, &mut candidate);
            candidates.push(candidate);
        }
        if budget.is_spent() {
            break;
        }
    }
    if candidates.iter().any(|candidate| candidate.stones.len() == target.stones) {
        candidates.retain(|candidate| candidate.stones.len() == target.stones);
    }
    let miss = |candidate: &Candidate| candidate.miss(target.chance);
    while !budget.is_spent() {
        let nearest = candidates.iter_mut().min_by(|a, b| miss(a).0.total_cmp(&miss(b).0))?;
        if nearest.is_settled {
            break;
        }
        budget.deepen(position, nearest);
    }
    let Candidate { stones, score, depth, .. } =
        candidates.into_iter().min_by(|a, b| miss(a).1.total_cmp(&miss(b).1))?;
    let (continuation, nodes, time) = (stones[1..].to_vec(), budget.nodes, budget.clock.elapsed());
    Some(Report { best_move: stones[0], continuation, score, depth, nodes, time })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;
    use crate::gomoku::samples::set_up;
    use crate::gomoku::{BLACK, Rule, WHITE};
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    fn find(position: &Position, target: Target<'_>, limits: &Limits) -> Report<Point> {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        balance(&mut Engine::with_seed(0), position, target, limits, rng).unwrap()
    }

    /// Two searches of one position can differ by a third of the point, so this takes a mean.
    #[test]
    fn a_fresh_search_finds_the_chance_that_was_aimed_at() {
        let replies = ["h9", "i9", "h10", "i10"];
        for stones in [1, 2] {
            let [low, high] = [0.25, 0.75].map(|chance| {
                let chances = replies.map(|reply| {
                    let position = set_up(Rule::Freestyle, "h8", reply, BLACK);
                    let target = Target { stones, chance, excluded: &[] };
                    let found = find(&position, target, &Limits::nodes(100_000));
                    assert!(
                        found.nodes <= 100_010 && found.continuation.len() == stones - 1,
                        "{found}"
                    );
                    let after = played(&position, &found.line());
                    let fresh =
                        Engine::with_seed(0).search(&after, &Limits::nodes(20_000)).unwrap();
                    (win_chance(fresh.score) - (stones % 2) as f64).abs()
                });
                chances.iter().sum::<f64>() / replies.len() as f64
            });
            assert!(low < 0.4 && high > 0.6, "{stones} {low} {high}");
        }
    }

    #[test]
    fn a_threat_is_answered_on_a_point_that_is_allowed() {
        let position = set_up(Rule::Freestyle, "h8 i8 j8", "a1 o1", WHITE);
        let [g8, k8] = [6, 10].map(|x| Point::new(x, 7));
        for (excluded, left) in [(g8, k8), (k8, g8)] {
            let target = Target { stones: 1, chance: 0.5, excluded: &[excluded] };
            assert_eq!(find(&position, target, &Limits::depth(2)).best_move, left);
        }
    }

    #[test]
    fn there_are_stones_even_with_no_time() {
        let empty = set_up(Rule::Renju, "", "", BLACK);
        for limits in [Limits::nodes(1), Limits::time(std::time::Duration::ZERO)] {
            let found = find(&empty, Target { stones: 3, chance: 0.5, excluded: &[] }, &limits);
            assert_eq!(played(&empty, &found.line()).moves().len(), 3);
        }
    }
}
