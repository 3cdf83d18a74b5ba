//! The stones as the manager has told them. Unlike a [`Position`], this takes any stone at any
//! time, since managers go on after a five and take stones back in any order.

use crate::game::{Game, Outcome, Side};
use crate::gomoku::{Point, Position, Rule, Size};
use crate::protocol::dialect::{Refusal, exactly};
use crate::protocol::wire::{Owner, Wire};
use std::ops::Not;

/// What stands for a pass in place of a point.
pub(super) const PASS: [i64; 2] = [-1, -1];

#[derive(Clone, Copy, Debug)]
struct Stone {
    point: Point,
    /// `None` if the manager listed the stone as dead.
    owner: Option<Owner>,
    /// In the continuous game, the move that made it part of a five, or a foul.
    killed_by: Option<Point>,
}

#[derive(Clone, Debug)]
pub(super) struct StoneList {
    size: Size,
    stones: Vec<Stone>,
    /// Who made each pass.
    passes: Vec<Owner>,
    to_move: Owner,
    /// In swap2, the colours stay open until one of the players moves.
    colours_are_open: bool,
}

impl StoneList {
    pub(super) fn new(size: Size) -> Self {
        Self {
            size,
            stones: Vec::new(),
            passes: Vec::new(),
            to_move: Owner::Engine,
            colours_are_open: false,
        }
    }

    /// The stones of a block of `x,y,field` lines. A side with a move more has just moved.
    pub(super) fn listed(size: Size, lines: &[Vec<i64>]) -> Result<Self, Refusal> {
        let mut board = Self::new(size);
        each_line(lines, |numbers| {
            if let Some(&[field @ (1 | 2)]) = numbers.strip_prefix(&PASS) {
                board.passes.extend(Owner::from_repr(field as usize));
                return Ok(());
            }
            let [x, y, field] = exactly(numbers, "x,y,field")?;
            let owner = Owner::from_repr(field as usize);
            if owner.is_none() && field != 3 {
                return Err(format!("field {field} is not 1 (own), 2 (opponent) or 3 (dead)"));
            }
            board.add(board.point([x, y])?, owner)
        })?;
        let owners = || {
            board.stones.iter().filter_map(|stone| stone.owner).chain(board.passes.iter().copied())
        };
        let count = |owner| owners().filter(|&it| it == owner).count();
        if count(Owner::Engine) > count(Owner::Opponent) {
            board.to_move = Owner::Opponent;
        }
        Ok(board)
    }

    /// The stones of a swap2 opening, with the engine to move. They are in playing order, unless
    /// fields divide them into two colours. Managers disagree about which field is which, but
    /// Black's is the one with a stone more.
    pub(super) fn of_swap2(size: Size, lines: &[Vec<i64>]) -> Result<Self, Refusal> {
        let with_field = |field| lines.iter().filter(|line| line.get(2) == Some(&field)).count();
        let white_field = [1, 2].into_iter().find(|&field| {
            (with_field(field), with_field(3 - field)) == (lines.len() / 2, lines.len() / 2 + 1)
        });
        let mut board = Self::new(size);
        each_line(lines, |numbers| {
            let (point, field) = match numbers {
                [_, _, 1 | 2] => numbers.split_at(2),
                [_, _, field] => return Err(format!("field {field} is neither 1 nor 2")),
                _ => (numbers, &[][..]),
            };
            let is_white =
                white_field.map_or(board.stones.len() % 2 == 1, |white| field == [white]);
            let owner = if is_white { Owner::Engine } else { Owner::Opponent };
            board.add(board.point(exactly(point, "x,y or x,y,field")?)?, Some(owner))
        })?;
        Ok(board)
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn stone_count(&self) -> usize {
        self.stones.len()
    }

    /// Makes `owner` the one to move next.
    pub(super) fn give_move_to(&mut self, owner: Owner) {
        if std::mem::take(&mut self.colours_are_open) && owner != self.to_move {
            self.swap_colours();
        }
        self.to_move = owner;
    }

    pub(super) fn swap_colours(&mut self) {
        self.stones.iter_mut().for_each(|stone| stone.owner = stone.owner.map(Owner::not));
        self.to_move = !self.to_move;
    }

    pub(super) fn leave_colours_open(&mut self) {
        self.colours_are_open = true;
    }

    pub(super) fn point(&self, [x, y]: [u32; 2]) -> Result<Point, Refusal> {
        let point = u8::try_from(x).ok().zip(u8::try_from(y).ok()).map(|(x, y)| Point::new(x, y));
        let point = point.filter(|&point| self.size.contains(point));
        point.ok_or_else(|| format!("{x},{y} is outside the {} board", self.size))
    }

    fn find(&self, point: Point) -> Option<usize> {
        self.stones.iter().position(|stone| stone.point == point)
    }

    fn add(&mut self, point: Point, owner: Option<Owner>) -> Result<(), Refusal> {
        if self.find(point).is_some() {
            return Err(format!("{} is occupied", Position::wire(point)));
        }
        self.stones.push(Stone { point, owner, killed_by: None });
        Ok(())
    }

    /// Plays for whoever is to move.
    pub(super) fn play(&mut self, point: Point, rule_flags: RuleFlags) -> Result<(), Refusal> {
        let dead = if rule_flags.is_continuous {
            self.killed_by(point, rule_flags.rule)
        } else {
            Vec::new()
        };
        self.add(point, Some(self.to_move))?;
        for stone in self.stones.iter_mut().filter(|stone| dead.contains(&stone.point)) {
            stone.killed_by = Some(point);
        }
        self.to_move = !self.to_move;
        Ok(())
    }

    pub(super) fn pass(&mut self) {
        self.passes.push(self.to_move);
        self.to_move = !self.to_move;
    }

    pub(super) fn take_back_pass(&mut self) -> Result<(), Refusal> {
        self.to_move = self.passes.pop().ok_or("there is no pass to take back")?;
        Ok(())
    }

    /// The row that a move would complete, or the move itself if it is a foul.
    fn killed_by(&self, point: Point, rule: Rule) -> Vec<Point> {
        let mut position = self.position(RuleFlags { rule, is_continuous: true });
        match (position.play(point), position.outcome()) {
            (Ok(()), Some(Outcome::Win(_))) => position.winning_row().unwrap_or(vec![point]),
            _ => Vec::new(),
        }
    }

    pub(super) fn take_back(&mut self, point: Point) -> Result<(), Refusal> {
        let index =
            self.find(point).ok_or_else(|| format!("{} is empty", Position::wire(point)))?;
        self.to_move = self.stones.remove(index).owner.unwrap_or(!self.to_move);
        for stone in &mut self.stones {
            stone.killed_by.take_if(|killer| *killer == point);
        }
        Ok(())
    }

    /// Whoever moves after an even number of passes and stones, live or dead, is Black.
    pub(super) fn position(&self, rule_flags: RuleFlags) -> Position {
        let mover = Side::after(self.stones.len() + self.passes.len());
        let mut finished_rows = Vec::new();
        loop {
            let side_of = |stone: &Stone| {
                let is_live = stone.killed_by.is_none() && !finished_rows.contains(&stone.point);
                let owner = stone.owner.filter(|_| is_live)?;
                Some(if owner == self.to_move { mover } else { !mover })
            };
            let live = self.stones.iter().filter_map(|stone| Some((stone.point, side_of(stone)?)));
            let dead = self.stones.iter().filter(|stone| side_of(stone).is_none());
            let position = Position::with_stones(self.size, rule_flags.rule, live, mover)
                .and_then(|position| position.with_dead_stones(dead.map(|stone| stone.point)))
                .expect("each stone was checked as it came");
            // A block may list a five as live, and a move may make two. Neither ends this game.
            match position.winning_row().filter(|_| rule_flags.is_continuous) {
                Some(row) => finished_rows.extend(row),
                None => return position,
            }
        }
    }
}

/// What `INFO rule` says.
#[derive(Clone, Copy, Debug)]
pub(super) struct RuleFlags {
    pub(super) rule: Rule,
    /// Whether play goes on after a five, whose stones are then dead.
    pub(super) is_continuous: bool,
}

impl RuleFlags {
    /// The value is a sum of bits, and one GUI offers each as a checkbox. Renju outranks the others.
    pub(super) fn from_bits(bits: u64) -> Option<Self> {
        const CONTINUOUS: u64 = 2;
        let rule = match bits & !CONTINUOUS {
            5 | 12 | 13 => Rule::Renju,
            code => Rule::from_code(u32::try_from(code).ok()?)?,
        };
        Some(Self { rule, is_continuous: bits & CONTINUOUS != 0 })
    }
}

/// Reads the lines of a block, and names the one that is refused.
pub(super) fn each_line(
    lines: &[Vec<i64>],
    mut read: impl FnMut(&[i64]) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    (1..).zip(lines).try_for_each(|(number, numbers)| {
        read(numbers).map_err(|cause| format!("line {number}: {cause}"))
    })
}
