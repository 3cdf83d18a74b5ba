//! A board to be shown: its stones and its marks, in terms that suit either game and either front end.
//!
//! [`BoardGame::grid`](super::BoardGame::grid) makes one from any position, and marks are then added.

use crate::game::Side;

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

/// What a label says of its point, which a terminal with colours shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tone {
    Plain,
    Best,
    Good,
    Bad,
}

/// Text on a point or on a stone, such as a letter, a chance of winning or a move's number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub(super) text: String,
    pub(super) tone: Tone,
}

impl Label {
    /// As many columns as a cell of the plain board has.
    const MOST_COLUMNS: usize = 3;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Square {
    pub(super) content: Content,
    /// It takes the place of any mark, and is written on a stone.
    pub(super) label: Option<Label>,
    pub(super) is_last: bool,
    pub(super) is_winning: bool,
    /// Whether the opening rule keeps the next stone from here.
    pub(super) is_barred: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(super) width: u8,
    pub(super) height: u8,
    /// Whether stones fall to the bottom, so that a move is a column.
    pub(super) has_gravity: bool,
    /// Whether labels come and go, so that the board must keep room for them and not change size.
    pub(super) expects_labels: bool,
    squares: Vec<Square>,
}

impl Grid {
    pub(super) fn new(width: u8, height: u8, has_gravity: bool) -> Self {
        let squares = vec![Square::default(); usize::from(width) * usize::from(height)];
        Self { width, height, has_gravity, expects_labels: false, squares }
    }

    fn index(&self, spot: Spot) -> usize {
        usize::from(spot.y) * usize::from(self.width) + usize::from(spot.x)
    }

    pub(super) fn at(&self, spot: Spot) -> &Square {
        &self.squares[self.index(spot)]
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

    /// Writes the start of `text` on a cell. It may come from a file, so any text is safe, and a
    /// spot beyond the board is ignored.
    pub(super) fn label(&mut self, spot: Spot, text: &str, tone: Tone) {
        let mut shown = String::new();
        for next in text.trim().chars().filter(|next| !next.is_control()) {
            shown.push(next);
            if columns(&shown) > Label::MOST_COLUMNS {
                shown.pop();
                break;
            }
        }
        if spot.x < self.width && spot.y < self.height && columns(&shown) > 0 {
            self.at_mut(spot).label = Some(Label { text: shown, tone });
        }
    }

    /// Writes 1, 2, 3 and so on on these stones.
    pub(super) fn number_stones(&mut self, stones: impl IntoIterator<Item = Spot>) {
        for (number, spot) in (1..).zip(stones) {
            self.label(spot, &u16::to_string(&number), Tone::Plain);
        }
    }

    /// Whether a label needs more than one column.
    pub(super) fn has_long_labels(&self) -> bool {
        let mut labels = self.squares.iter().flat_map(|square| &square.label);
        self.expects_labels || labels.any(|label| columns(&label.text) > 1)
    }

    /// The marked points of a board: its centre, and one near each corner.
    pub(super) fn is_star(&self, Spot { x, y }: Spot) -> bool {
        let from_edge = if self.width.min(self.height) < 12 { 2 } else { 3 };
        let is_outer = |at: u8, all: u8| all > 7 && at.min(all - 1 - at) == from_edge;
        let is_middle = |at: u8, all: u8| 2 * at + 1 == all;
        is_outer(x, self.width) && is_outer(y, self.height)
            || is_middle(x, self.width) && is_middle(y, self.height)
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

    /// The board in plain text: the column labels, then the rows from the top.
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
            match &square.label {
                Some(Label { text, .. }) => match columns(text) {
                    1 => row.extend([open].into_iter().chain(text.chars()).chain([close])),
                    2 => row.extend(text.chars().chain([' '])),
                    _ => row += text,
                },
                None => row.extend([open, self.symbol(square.content), close]),
            }
        }
        row.trim_end().into()
    }
}

/// How many columns of a terminal the text takes.
pub(super) fn columns(text: &str) -> usize {
    ratatui::text::Span::raw(text).width()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_label_keeps_the_columns_in_line() {
        let mut grid = Grid::new(5, 1, false);
        for (x, text) in (0..).zip(["A", "57", "\x1b[2Jtoo long", "黑必胜", " ", "beyond"]) {
            grid.label(Spot { x, y: 0 }, text, Tone::Plain);
        }
        assert_eq!(grid.lines(), ["    a  b  c  d  e", " 1  A 57 [2J黑  ."]);
    }

    #[test]
    fn the_usual_board_has_the_five_star_points_of_renju() {
        let grid = Grid::new(15, 15, false);
        let spots = (0..15).flat_map(|x| (0..15).map(move |y| Spot { x, y }));
        let stars: Vec<_> =
            spots.filter(|&spot| grid.is_star(spot)).map(|it| (it.x, it.y)).collect();
        assert_eq!(stars, [(3, 3), (3, 11), (7, 7), (11, 3), (11, 11)]);
    }
}
