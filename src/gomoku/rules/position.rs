//! The referee: a position, the moves that led to it, and who has won.

use super::point::{Direction, Point, Size};
use super::renju::{self, Foul};
use super::rule::{BLACK, Rule, WHITE};
use super::stones::{Content, Stones};
use crate::game::{Game, Outcome, Side};

/// A Gomoku position under one rule. Play it through the [`Game`] trait.
///
/// A renju foul is not among the [`legal_moves`](Game::legal_moves), but it can be played, and
/// loses, as it does in a tournament. Ask [`foul_at`](Self::foul_at) first to refuse it instead.
///
/// ```
/// use flagstone::game::{Game, Outcome};
/// use flagstone::gomoku::{BLACK, Point, Position, Rule, Size};
///
/// let mut position = Position::new(Size::default(), Rule::Freestyle);
/// for point in Point::parse_list("h8 a1 i8 a2 j8 a3 k8 a4 l8")? {
///     position.play(point)?;
/// }
/// assert_eq!(position.outcome(), Some(Outcome::Win(BLACK)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    stones: Stones,
    rule: Rule,
    side_to_move: Side,
    moves: Vec<Point>,
    empty_points: usize,
    outcome: Option<Outcome>,
}

impl Position {
    /// An empty board, with Black to move.
    pub fn new(size: Size, rule: Rule) -> Self {
        Self {
            stones: Stones::new(size),
            rule,
            side_to_move: BLACK,
            moves: Vec::new(),
            empty_points: size.area(),
            outcome: None,
        }
    }

    /// A position set up from stones in any order and number. They are not moves, and cannot be
    /// undone. If they hold a winning row, or a black overline in renju, the game is over.
    ///
    /// # Errors
    /// If a stone is off the board or on top of another.
    pub fn with_stones(
        size: Size,
        rule: Rule,
        stones: impl IntoIterator<Item = (Point, Side)>,
        side_to_move: Side,
    ) -> Result<Self, MoveError> {
        let mut position = Self { side_to_move, ..Self::new(size, rule) };
        for (point, side) in stones {
            position.check_vacant(point)?;
            position.stones.set(point, Content::Stone(side));
            position.empty_points -= 1;
        }
        position.outcome = position.judge_whole_board();
        Ok(position)
    }

    /// The same set-up with dead stones added, as in the continuous game: they take up their
    /// points, and are part of no line.
    pub(crate) fn with_dead_stones(
        mut self,
        points: impl IntoIterator<Item = Point>,
    ) -> Result<Self, MoveError> {
        debug_assert!(self.moves.is_empty(), "a move could be undone to before them");
        for point in points {
            self.check_vacant(point)?;
            self.stones.set(point, Content::Dead);
            self.empty_points -= 1;
        }
        self.outcome = self.judge_whole_board();
        Ok(self)
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.stones.size()
    }

    /// The rule in force.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Whose stone is on the point, if anyone's.
    pub fn stone_at(&self, point: Point) -> Option<Side> {
        self.stones.get(point)
    }

    /// Every stone, row by row.
    pub fn stones(&self) -> impl Iterator<Item = (Point, Side)> {
        self.size().points().filter_map(|point| Some((point, self.stone_at(point)?)))
    }

    /// The foul that Black would commit on this point, whoever is to move. It is `None` unless the
    /// rule is renju and the point is empty.
    pub fn foul_at(&self, point: Point) -> Option<Foul> {
        let applies = self.rule.restricts(BLACK) && self.check_vacant(point).is_ok();
        if applies { renju::foul(&mut self.stones.clone(), point) } else { None }
    }

    /// As [`foul_at`](Self::foul_at), with the lines that make the foul.
    pub(crate) fn explain_foul(&self, point: Point) -> Option<renju::Forbidden> {
        let foul = self.foul_at(point)?;
        let lines = renju::foul_lines(&mut self.stones.clone(), point, foul);
        Some(renju::Forbidden { point, foul, lines })
    }

    /// The stones of the row that won the game. It is `None` after a foul.
    pub fn winning_row(&self) -> Option<Vec<Point>> {
        let Some(Outcome::Win(winner)) = self.outcome else { return None };
        let (point, line) = self.find_winning_row(winner)?;
        Some(self.stones.row_points(point, winner, line))
    }

    /// The length of the longest unbroken row through a stone.
    pub(crate) fn longest_row(&self, stone: Point) -> usize {
        let length = |line| Some(self.stones.row(stone, self.stone_at(stone)?, line).length);
        Direction::ALL.into_iter().filter_map(length).max().unwrap_or(0)
    }

    /// The stones that were set up, and not played, row by row for each side.
    pub(crate) fn set_up_stones(&self) -> [Vec<Point>; 2] {
        let set_up = || self.stones().filter(|stone| !self.moves.contains(&stone.0));
        Side::BOTH
            .map(|side| set_up().filter(|stone| stone.1 == side).map(|stone| stone.0).collect())
    }

    pub(crate) fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| self.stones.holds(point, Content::Empty))
    }

    pub(crate) fn dead_stones(&self) -> impl Iterator<Item = Point> {
        self.size().points().filter(|&point| self.stones.holds(point, Content::Dead))
    }

    /// The empty points that `side` may play on, even if the game is over.
    pub(crate) fn open_points(&self, side: Side) -> impl Iterator<Item = Point> {
        self.empty_points().filter(move |&point| side == WHITE || self.foul_at(point).is_none())
    }

    /// Whether the point is empty, and a stone of `side` there would complete a winning row.
    pub(crate) fn would_win(&self, point: Point, side: Side) -> bool {
        self.check_vacant(point).is_ok() && self.winning_direction(point, side).is_some()
    }

    /// RIF's rules count a pass as a move, but not among the first three. Two in a row draw.
    fn pass(&mut self) -> Result<(), MoveError> {
        if self.rule != Rule::Renju || self.size().area() - self.empty_points < 3 {
            return Err(MoveError::NoPass);
        }
        self.outcome = (self.moves.last() == Some(&Point::PASS)).then_some(Outcome::Draw);
        self.moves.push(Point::PASS);
        self.side_to_move = !self.side_to_move;
        Ok(())
    }

    fn check_vacant(&self, point: Point) -> Result<(), MoveError> {
        if !self.size().contains(point) {
            Err(MoveError::OffBoard(point))
        } else if !self.stones.holds(point, Content::Empty) {
            Err(MoveError::Occupied(point))
        } else {
            Ok(())
        }
    }

    /// The direction in which a stone of `side` on `point` is part of a winning row.
    fn winning_direction(&self, point: Point, side: Side) -> Option<Direction> {
        Direction::ALL.into_iter().find(|&line| {
            let row = self.stones.row(point, side, line);
            let is_enemy =
                |end: &Option<Point>| end.and_then(|end| self.stone_at(end)) == Some(!side);
            self.rule.row_wins(side, row.length, row.beyond.iter().all(is_enemy))
        })
    }

    fn find_winning_row(&self, side: Side) -> Option<(Point, Direction)> {
        let mut own = self.stones().filter(|&(_, owner)| owner == side);
        own.find_map(|(point, _)| Some((point, self.winning_direction(point, side)?)))
    }

    fn judge_whole_board(&self) -> Option<Outcome> {
        let is_foul_overline = |(point, side)| {
            self.rule.restricts(side)
                && Direction::ALL.iter().any(|&line| self.stones.row(point, side, line).length > 5)
        };
        let sides = [!self.side_to_move, self.side_to_move];
        let winner = sides.into_iter().find(|&side| self.find_winning_row(side).is_some());
        let winner = winner.or_else(|| self.stones().any(is_foul_overline).then_some(WHITE));
        winner.map(Outcome::Win).or((self.empty_points == 0).then_some(Outcome::Draw))
    }
}

impl Game for Position {
    type Move = Point;
    type Error = MoveError;

    fn side_to_move(&self) -> Side {
        self.side_to_move
    }

    fn legal_moves(&self) -> Vec<Point> {
        if self.outcome.is_some() {
            Vec::new()
        } else {
            self.open_points(self.side_to_move).collect()
        }
    }

    fn play(&mut self, point: Point) -> Result<(), MoveError> {
        if self.outcome.is_some() {
            return Err(MoveError::GameOver);
        } else if point == Point::PASS {
            return self.pass();
        }
        self.check_vacant(point)?;
        let side = self.side_to_move;
        self.outcome = if self.winning_direction(point, side).is_some() {
            Some(Outcome::Win(side))
        } else if side == BLACK && self.foul_at(point).is_some() {
            Some(Outcome::Win(WHITE))
        } else {
            (self.empty_points == 1).then_some(Outcome::Draw)
        };
        self.stones.set(point, Content::Stone(side));
        self.empty_points -= 1;
        self.moves.push(point);
        self.side_to_move = !side;
        Ok(())
    }

    fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        if point != Point::PASS {
            self.stones.set(point, Content::Empty);
            self.empty_points += 1;
        }
        self.side_to_move = !self.side_to_move;
        self.outcome = None;
        Some(point)
    }

    fn moves(&self) -> &[Point] {
        &self.moves
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

/// Why a stone cannot be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The point is outside the board.
    #[error("{0} is off the board")]
    OffBoard(Point),
    /// The point already holds a stone.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The rule allows no pass here.
    #[error("only renju allows a pass, and not among the first three moves")]
    NoPass,
}
