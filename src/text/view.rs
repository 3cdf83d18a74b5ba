//! What a game looks like, in terms that suit either game and either front end.

use crate::game::Side;
use std::time::Duration;

/// A cell, counted from zero at the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(super) x: u8,
    pub(super) y: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Content {
    #[default]
    Empty,
    Stone(Side),
    /// Black may not play here.
    Forbidden,
    /// The suggested move.
    Hint,
    /// A stone here would make a threat: whose (`None` for both), and of how many in a row.
    Threat(Option<Side>, u8),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Square {
    pub(super) content: Content,
    pub(super) is_last: bool,
    pub(super) is_winning: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(super) width: u8,
    pub(super) height: u8,
    /// Whether stones fall to the bottom, so that a move is a column.
    pub(super) has_gravity: bool,
    squares: Vec<Square>,
}

impl Grid {
    pub(super) fn new(width: u8, height: u8, has_gravity: bool) -> Self {
        let squares = vec![Square::default(); usize::from(width) * usize::from(height)];
        Self { width, height, has_gravity, squares }
    }

    fn index(&self, spot: Spot) -> usize {
        usize::from(spot.y) * usize::from(self.width) + usize::from(spot.x)
    }

    pub(super) fn at(&self, spot: Spot) -> Square {
        self.squares[self.index(spot)]
    }

    pub(super) fn at_mut(&mut self, spot: Spot) -> &mut Square {
        let index = self.index(spot);
        &mut self.squares[index]
    }

    /// Marks a threat on a cell that shows nothing more important.
    pub(super) fn add_threat(&mut self, spot: Spot, side: Side, length: u8) {
        let content = &mut self.at_mut(spot).content;
        *content = match *content {
            Content::Empty => Content::Threat(Some(side), length),
            Content::Threat(_, other) => Content::Threat(None, length.max(other)),
            other => other,
        };
    }

    pub(super) fn column_label(&self, x: u8) -> String {
        if self.has_gravity { (x + 1).to_string() } else { char::from(b'a' + x).to_string() }
    }

    /// The letter that stands for a side's stones where there is no colour.
    pub(super) fn letter(&self, side: Side) -> char {
        if self.has_gravity { ['G', 'P'][side] } else { ['X', 'O'][side] }
    }

    /// A cell in ASCII. A threat is its owner's letter in lower case, or `+` if both have one.
    pub(super) fn symbol(&self, content: Content) -> char {
        match content {
            Content::Empty => '.',
            Content::Stone(side) => self.letter(side),
            Content::Forbidden => '#',
            Content::Hint => '?',
            Content::Threat(Some(side), _) => self.letter(side).to_ascii_lowercase(),
            Content::Threat(None, _) => '+',
        }
    }

    /// The board in ASCII: the column labels, then the rows from the top.
    pub(super) fn lines(&self) -> Vec<String> {
        let labels: Vec<_> =
            (0..self.width).map(|x| format!("{:>2}", self.column_label(x))).collect();
        let rows = (0..self.height).rev().map(|y| self.row(y));
        [format!("   {}", labels.join(" "))].into_iter().chain(rows).collect()
    }

    fn row(&self, y: u8) -> String {
        let mut row = if self.has_gravity { "   ".into() } else { format!("{:>2} ", y + 1) };
        for square in (0..self.width).map(|x| self.at(Spot { x, y })) {
            let (open, close) = match square {
                _ if square.is_winning => ('[', ']'),
                _ if square.is_last => ('(', ')'),
                _ => (' ', ' '),
            };
            row.extend([open, self.symbol(square.content), close]);
        }
        row.trim_end().into()
    }
}

pub(super) struct SideView {
    pub(super) colour: &'static str,
    pub(super) name: String,
    /// Such as "3 stones" or "18 stones left".
    pub(super) stones: String,
    /// The time used, and what is left of any limit.
    pub(super) clock: String,
}

pub(super) struct View {
    /// The game, its size and its rule.
    pub(super) title: String,
    pub(super) grid: Grid,
    pub(super) sides: [SideView; 2],
    /// Whose turn it is, unless the game is over.
    pub(super) to_move: Option<Side>,
    /// Every move, as a line of the move list.
    pub(super) moves: Vec<String>,
    /// How many of them are on the board.
    pub(super) shown: usize,
    /// Whose turn it is, or how the game ended.
    pub(super) status: String,
    /// The computer's latest depth and evaluation.
    pub(super) thought: Option<String>,
}

/// A time as `m:ss`.
pub(super) fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}

/// A count and its noun, such as "1 stone" or "2 stones".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
