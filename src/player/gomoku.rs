//! The built-in players' knowledge of Gomoku, and its engine as a player.

use super::playable::{Content, Playable, Rng, Style, best_of, gain_in_rows};
use super::{Choice, Forfeit, Observer, Player, Swap2};
use crate::game::{Game, GameKind, Side};
use crate::gomoku::opening::{Action, Opening, strategy, swap2};
use crate::gomoku::{Engine, Point, Position, greedy, win_chance};
use crate::notation::moves::strings;
use crate::record::{AnyRecord, Record};
use crate::search::{Limits, Score};
use rand::SeedableRng;

/// How far from the centre the stones of a generated opening may lie.
const OPENING_REACH: u8 = 4;
/// A turn under an opening rule compares many positions, so a smaller limit is raised to this.
const LEAST_OPENING_NODES: u64 = 40_000;
/// With a smaller chance of winning, the engine takes the draw that the opponent's pass offers.
const WORSE_THAN_A_DRAW: f64 = 0.45;

/// The legal points that pass a test, or failing any, all the options.
fn options_where(position: &Position, test: impl Fn(Point) -> bool) -> Vec<Point> {
    let mut points = position.options();
    if points.iter().any(|&point| test(point)) {
        points.retain(|&point| test(point));
    }
    points
}

impl Playable for Position {
    const MINIMAX_DEPTH: u32 = 2;
    const KIND: GameKind = GameKind::Gomoku;
    const STYLES: [Style; 10] = [
        Style::Glance(15),
        Style::Glance(40),
        Style::Glance(100),
        Style::Hasty(100, 16),
        Style::Search(110),
        Style::Search(380),
        Style::Search(1300),
        Style::Search(5500),
        Style::Search(22_000),
        Style::Full(250_000),
    ];
    const OPENING_STONES: u8 = 5;
    const EVEN: u32 = 40;

    fn size_and_rule(&self) -> (String, String) {
        (self.size().to_string(), self.rule().to_string())
    }

    fn into_any(record: Record<Self>) -> AnyRecord {
        record.into()
    }

    fn parse_opening(&self, line: &str) -> Result<Vec<Point>, String> {
        self.size().parse_opening(line)
    }

    fn looks_like_points(&self, opening: &str) -> bool {
        self.size().looks_like_points(opening)
    }

    fn opening_line(&self) -> String {
        strings(self.moves()).concat()
    }

    fn symmetry_key(&self) -> Vec<u16> {
        let (width, height) = (self.size().width(), self.size().height());
        let image = |symmetry: u8| {
            let moved = |(Point { x, y }, side): (Point, Side)| {
                let x = if symmetry & 1 == 0 { x } else { width - 1 - x };
                let y = if symmetry & 2 == 0 { y } else { height - 1 - y };
                let (x, y) = if symmetry & 4 == 0 { (x, y) } else { (y, x) };
                u16::from_be_bytes([x, 2 * y + side as u8])
            };
            let mut stones: Vec<_> = self.stones().map(moved).collect();
            stones.sort_unstable();
            stones
        };
        (0..if width == height { 8 } else { 4 }).map(image).min().unwrap_or_default()
    }

    fn engine(seed: u64) -> Box<dyn Player<Self> + Send> {
        Box::new(EnginePlayer { engine: Engine::with_seed(seed), seed })
    }

    fn options(&self) -> Vec<Point> {
        let legal = self.legal_moves();
        if legal.is_empty() && self.outcome().is_none() {
            return self.empty_points().collect();
        }
        legal
    }

    /// The points next to a stone. Every move that makes or stops a five is one.
    fn candidates(&self) -> Vec<Point> {
        let is_empty = self.stones().next().is_none();
        options_where(self, |Point { x, y }| {
            let around = |at: u8| at.saturating_sub(1)..=at + 1;
            let mut neighbours = around(x).flat_map(|x| around(y).map(move |y| Point::new(x, y)));
            neighbours.any(|point| self.stone_at(point).is_some())
                || (is_empty && Point::new(x, y) == self.size().centre())
        })
    }

    fn opening_options(&self) -> Vec<Point> {
        options_where(self, |point| point.distance(self.size().centre()) <= OPENING_REACH)
    }

    fn greediest(&self) -> Vec<Point> {
        if self.stones().next().is_none() {
            return vec![self.size().centre()];
        }
        let score = greedy::move_scorer(self);
        best_of(self.options(), |&point| score(point))
    }

    fn gain(&self, next: Point) -> i32 {
        gain_in_rows(5, self.side_to_move(), |dx, dy| {
            match Point::new(next.x.wrapping_add_signed(dx), next.y.wrapping_add_signed(dy)) {
                point if !self.size().contains(point) => Content::Wall,
                point => self.stone_at(point).map_or(Content::Empty, Content::Stone),
            }
        })
    }
}

struct EnginePlayer {
    engine: Engine,
    seed: u64,
}

impl Player<Position> for EnginePlayer {
    fn new_game(&mut self, _: &Position, seed: u64) -> Result<(), Forfeit> {
        self.seed = seed;
        self.engine.set_seed(seed);
        self.engine.new_game();
        Ok(())
    }

    fn choose(
        &mut self,
        position: &Position,
        limits: &Limits,
        observe: Observer<Point>,
    ) -> Result<Choice<Point>, Forfeit> {
        let choice = Choice::searched(self.engine.search_observed(position, limits, observe))?;
        let wants_a_draw = |score| score == Score::Draw || win_chance(score) < WORSE_THAN_A_DRAW;
        if position.moves().last() == Some(&Point::PASS) && choice.score.is_some_and(wants_a_draw) {
            return Ok(Choice { chosen: Point::PASS, score: Some(Score::Draw) });
        }
        Ok(choice)
    }

    fn opening_turn(
        &mut self,
        opening: &Opening,
        _: &Position,
        limits: &Limits,
    ) -> Result<Vec<Action>, Forfeit> {
        let rng = &mut Rng::seed_from_u64(self.seed ^ (opening.history().len() as u64) << 56);
        // Where no fifth moves can even a position out, the stones alone must, and each takes its share.
        let stones = if opening.fifth_moves().is_none() { opening.stones_due().max(1) } else { 1 };
        let nodes = limits.nodes.map(|nodes| nodes.max(LEAST_OPENING_NODES * stones as u64));
        Ok(strategy::plan(&mut self.engine, opening, &Limits { nodes, ..limits.clone() }, rng)
            .actions)
    }

    fn swap2(&mut self, position: &Position, limits: &Limits) -> Result<Swap2<Point>, Forfeit> {
        let rng = &mut Rng::seed_from_u64(self.seed);
        let answer = swap2::answer(&mut self.engine, position, limits, rng);
        let stones = answer.ok_or_else(Forfeit::game_over)?.stones;
        Ok(if stones.is_empty() { Swap2::Swap } else { Swap2::Place(stones) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_symmetry_key_knows_turned_boards_and_other_orders() {
        let key = |text: &str| text.parse::<Position>().unwrap().symmetry_key();
        for same in ["c1b3a1", "o1n3m1", "a1c2a3", "o15m14o13"] {
            assert_eq!(key(same), key("a1b3c1"), "{same}");
        }
        assert_ne!(key("b3a1c1"), key("a1b3c1"));
        assert_ne!(key("9x7 a1c2a3"), key("9x7 a1b3c1"));
    }
}
