//! The engine's part in an opening rule.
//!
//! Every rule with a swap is "one cuts, the other chooses". So before a swap the engine makes the
//! position as even as it can, and at a swap it takes the better side. Where Black must offer n
//! fifth moves, White keeps the worst, and so four stones are worth as much as Black's nth best move.

use super::balance::{NO_EDGE, Target, balance};
use super::symmetry::Symmetries;
use super::{Action, Branch, Opening, OpeningRule, Step, swap2};
use crate::game::{Game, after};
use crate::gomoku::{BLACK, Engine, Point, Position, Scope, win_chance};
use crate::search::{Clock, Limits};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

/// With fewer nodes for each, it is better to look at fewer openings.
const NODES_PER_CANDIDATE: f64 = 8000.0;
const NODES_PER_SECOND: u64 = 1_000_000;
/// The most fifth moves that the engine rates in looking for an even one.
const MOST_FIFTHS: usize = 10;
/// The fourth moves that it picks from, and how much worse than the best one may be and come first.
const FOURTHS: usize = 6;
const VARIETY: f64 = 0.1;

/// What the engine does in one turn.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) actions: Vec<Action>,
    /// Black's chance of winning, if the choice rests on one.
    pub(crate) chance: Option<f64>,
}

impl Plan {
    fn imbalance(&self) -> f64 {
        self.chance.map_or(0.0, |chance| (chance - 0.5).abs())
    }

    fn after(mut self, first: Action) -> Self {
        self.actions.insert(0, first);
        self
    }
}

/// A move, and Black's chance of winning after it.
#[derive(Clone, Copy)]
struct Rated {
    point: Point,
    chance: f64,
}

/// The whole turn of the player whose step it is, within the limits of one move.
pub(crate) fn plan(
    engine: &mut Engine,
    opening: &Opening,
    limits: &Limits,
    rng: &mut impl Rng,
) -> Plan {
    let mut thinker = Thinker { engine, rng, limits: limits.part(100), spent: 0.0 };
    let (mut now, mut whole) = (opening.clone(), Plan { actions: Vec::new(), chance: None });
    while let Some(step) = now.step().filter(|_| now.seat_to_act() == opening.seat_to_act()) {
        let Plan { actions, chance } = thinker.decide(&now, step);
        now = now.after(&actions, None).expect("the engine picks from the options");
        whole.actions.extend(actions);
        whole.chance = whole.chance.or(chance);
    }
    whole
}

/// White's choice among some empty points, which need not be a legal set of offers.
pub(crate) fn keep(
    engine: &mut Engine,
    position: &Position,
    offers: &[Point],
    limits: &Limits,
    rng: &mut impl Rng,
) -> Plan {
    Thinker { engine, rng, limits: limits.part(100), spent: 0.0 }.keep(position, offers)
}

/// Shares one move's time and nodes among many searches. A `share` is a part of the whole.
struct Thinker<'a, R> {
    engine: &'a mut Engine,
    rng: &'a mut R,
    limits: Limits,
    spent: f64,
}

impl<R: Rng> Thinker<'_, R> {
    fn left(&self) -> f64 {
        (1.0 - self.spent).max(0.0)
    }

    fn spend(&mut self, share: f64) -> Limits {
        self.spent = (self.spent + share).min(1.0);
        Limits {
            turn_time: self.limits.turn_time.map(|time| time.mul_f64(self.spent)),
            nodes: self.limits.nodes.map(|nodes| (nodes as f64 * share) as u64),
            ..self.limits.clone()
        }
    }

    /// Some actions, at least one, that are allowed from this step on.
    fn decide(&mut self, now: &Opening, step: Step) -> Plan {
        let (position, options) = (now.position(), now.options());
        if options.len() == 1 {
            return Plan { actions: options, chance: None };
        } else if now.rule() == OpeningRule::Swap2 && (step.is_swap() || now.history().is_empty()) {
            let limits = self.spend(self.left());
            let answer =
                swap2::answer(self.engine, position, &limits, self.rng).expect("it is not over");
            let actions = swap2::actions(position.moves().len(), &answer.stones);
            let chance = Some(for_black(position, win_chance(answer.report.score)));
            return Plan { actions: actions.expect("no row ends a game so early"), chance };
        }
        match step {
            Step::Swap(_) | Step::SwapOr(..) => self.choose_colour(now, step),
            Step::Offer(_) => self.offer(now, self.left()),
            Step::Keep => self.keep(position, &now.offers()),
            _ if now.swap_follows() => self.even_out(now),
            _ => {
                let best = self.rank(position, &free_points(now), 1, self.left())[0];
                let actions = vec![Action::Place(best.point)];
                // The search lets the next stone go anywhere, which a further step would not.
                let is_last = now.after(&actions, None).is_ok_and(|next| next.step().is_none());
                Plan { actions, chance: is_last.then_some(best.chance) }
            }
        }
    }

    /// The best `count` of some points for the side to move, best first. Those that there was no
    /// time to rate are the nearest to the last stone, and count as even.
    fn rank(
        &mut self,
        position: &Position,
        points: &[Point],
        count: usize,
        share: f64,
    ) -> Vec<Rated> {
        let excluded: Vec<_> = position.empty_points().filter(|it| !points.contains(it)).collect();
        let (limits, scope) = (self.spend(share), Scope { lines: count, excluded: &excluded });
        let lines = self.engine.search_lines(position, &limits, scope, |_| {});
        let rated = lines.iter().map(|line| Rated {
            point: line.best_move,
            chance: for_black(position, win_chance(line.score)),
        });
        let mut rest = points.to_vec();
        rest.retain(|&point| lines.iter().all(|line| line.best_move != point));
        rest.sort_by_key(|point| position.moves().last().map(|&last| point.distance(last)));
        rated
            .chain(rest.into_iter().map(|point| Rated { point, chance: 0.5 }))
            .take(count)
            .collect()
    }

    /// Black's best fifth moves, none symmetric to another or to one of the `offered`. With three
    /// stones on the board, they are those after White's best fourth.
    fn fifths(
        &mut self,
        position: &Position,
        offered: &[Point],
        count: usize,
        share: f64,
    ) -> Vec<Rated> {
        let mut points: Vec<_> = position.empty_points().collect();
        if position.side_to_move() != BLACK {
            let fourth = self.rank(position, &points, 1, 0.3 * share)[0].point;
            let next = after(position, fourth).expect("the point is empty");
            return self.fifths(&next, offered, count, 0.7 * share);
        }
        let symmetries = Symmetries::of_stones(position);
        points.shuffle(self.rng);
        let mut distinct = offered.to_vec();
        for point in points {
            if !symmetries.images(point).any(|image| distinct.contains(&image)) {
                distinct.push(point);
            }
        }
        self.rank(position, &distinct[offered.len()..], count, share)
    }

    fn offer(&mut self, now: &Opening, share: f64) -> Plan {
        let offered = now.offers();
        let due = now.fifth_moves().map_or(1, |counts| counts.end() - offered.len());
        let mut fifths = self.fifths(now.position(), &offered, due, share);
        let chance = fifths.last().map(|worst| worst.chance);
        // Their order would tell White which to keep.
        fifths.shuffle(self.rng);
        Plan { actions: fifths.iter().map(|fifth| Action::Offer(fifth.point)).collect(), chance }
    }

    fn keep(&mut self, position: &Position, offers: &[Point]) -> Plan {
        let worst = self.rank(position, offers, offers.len(), self.left())[offers.len() - 1];
        Plan { actions: vec![Action::Keep(worst.point)], chance: Some(worst.chance) }
    }

    fn choose_colour(&mut self, now: &Opening, step: Step) -> Plan {
        let after = |action| now.after(&[action], None);
        let ten = Action::Branch(Branch::OfferTen);
        if let Ok(branched) = after(ten) {
            let offers = self.offer(&branched, 0.3 * self.left());
            if offers.chance > Some(0.5 + NO_EDGE) {
                return offers.after(ten);
            }
        }
        let stayed = after(Action::Stay).expect("a swap may be declined");
        if stayed.seat_to_act() == now.seat_to_act() && stayed.swap_follows() {
            // To stay is to cut, and to swap is to make the opponent cut. Swapping risks nothing,
            // so the engine stays only for variety, and only with a cut that it finds even.
            let cut = self.rng.random::<bool>().then(|| self.even_out(&stayed));
            let cut =
                cut.filter(|cut| cut.imbalance() < NO_EDGE).map(|cut| cut.after(Action::Stay));
            return cut.unwrap_or(Plan { actions: vec![Action::Swap], chance: None });
        }
        // A player who stays may have stones to choose in this turn too.
        let (position, share) = (now.position(), 0.7 * self.left());
        let chance = match now.fifth_moves().map(|counts| *counts.end()) {
            Some(count) => self.fifths(position, &[], count, share)[count - 1].chance,
            None => self.rank(position, &position.legal_moves(), 1, share)[0].chance,
        };
        let stays = (chance > 0.5) == (step.colour() == BLACK);
        Plan {
            actions: vec![if stays { Action::Stay } else { Action::Swap }],
            chance: Some(chance),
        }
    }

    /// Stones, and perhaps a number of fifth moves, after which neither colour is the better.
    fn even_out(&mut self, now: &Opening) -> Plan {
        if now.fifth_moves().is_none() {
            return self.even_stones(now);
        }
        let mut fourths = Vec::new();
        if now.position().moves().len() == 3 && now.stones_due() > 0 {
            fourths = self.rank(now.position(), &free_points(now), FOURTHS, 0.2 * self.left());
            for fourth in &mut fourths {
                fourth.chance += self.rng.random_range(0.0..VARIETY);
            }
            fourths.sort_by(|a, b| a.chance.total_cmp(&b.chance));
        }
        let nodes = Clock::start(&self.limits, 1).expected_nodes(NODES_PER_SECOND) as f64;
        let most = match now.stones_due() {
            0 => 1,
            _ if fourths.is_empty() => 26,
            _ => fourths.len(),
        };
        let tries = ((nodes * self.left() / NODES_PER_CANDIDATE) as usize).clamp(1, most);
        let share = self.left() / tries as f64;
        let mut best = self.candidate(now, fourths.first(), share);
        for index in 1..tries {
            if best.imbalance() < NO_EDGE || self.limits.stop.is_raised() {
                break;
            }
            let next = self.candidate(now, fourths.get(index), share);
            if next.imbalance() < best.imbalance() {
                best = next;
            }
        }
        best
    }

    /// This fourth move, or else random stones, with the number of fifth moves that suits them best.
    fn candidate(&mut self, now: &Opening, fourth: Option<&Rated>, share: f64) -> Plan {
        let (mut trial, mut actions) = (now.clone(), Vec::new());
        for _ in 0..now.stones_due() {
            let random = *free_points(&trial).choose(self.rng).expect("every region has room");
            let action = Action::Place(fourth.map_or(random, |fourth| fourth.point));
            trial.act(action, None).expect("the point is free");
            actions.push(action);
        }
        let counts = trial.fifth_moves().filter(|_| trial.position().moves().len() >= 3);
        // Later stones can even out any first two.
        let Some(counts) = counts else { return Plan { actions, chance: None } };
        let most = MOST_FIFTHS.clamp(*counts.start(), *counts.end());
        let fifths = self.fifths(trial.position(), &[], most, share);
        let (count, fifth) = most_even((1..).zip(fifths).skip(counts.start() - 1));
        if matches!(trial.step(), Some(Step::Declare(..))) {
            actions.push(Action::Declare(count));
        }
        Plan { actions, chance: Some(fifth.chance) }
    }

    /// Stones that leave an even game, with no fifth moves to come.
    fn even_stones(&mut self, now: &Opening) -> Plan {
        let (position, free) = (now.position(), free_points(now));
        if now.rule() == OpeningRule::Taraguchi10 {
            // The fourth stone was chosen so that one of the best fifth moves would be even.
            let fifths = self.rank(position, &free, 2 * MOST_FIFTHS, 0.7 * self.left());
            let (_, Rated { point, chance }) = most_even(fifths.into_iter().enumerate());
            if (chance - 0.5).abs() < VARIETY {
                return Plan { actions: vec![Action::Place(point)], chance: Some(chance) };
            }
        }
        let excluded: Vec<_> = position.empty_points().filter(|it| !free.contains(it)).collect();
        let target = Target { stones: now.stones_due(), chance: 0.5, excluded: &excluded };
        let limits = self.spend(self.left());
        let report =
            balance(self.engine, position, target, &limits, self.rng).expect("there is room");
        let chance = Some(for_black(position, win_chance(report.score)));
        Plan { actions: report.line().into_iter().map(Action::Place).collect(), chance }
    }
}

/// Where the next stone may go.
fn free_points(now: &Opening) -> Vec<Point> {
    now.options().into_iter().filter_map(Action::stone).collect()
}

/// Black's chance, from that of the side to move.
fn for_black(position: &Position, chance: f64) -> f64 {
    if position.side_to_move() == BLACK { chance } else { 1.0 - chance }
}

fn most_even(moves: impl Iterator<Item = (usize, Rated)>) -> (usize, Rated) {
    let miss = |(_, rated): &(usize, Rated)| (rated.chance - 0.5).abs();
    moves.min_by(|a, b| miss(a).total_cmp(&miss(b))).expect("there are moves")
}
