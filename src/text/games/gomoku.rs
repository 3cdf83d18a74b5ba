//! Gomoku, for people.

use super::BoardGame;
use crate::game::{Game, Side};
use crate::gomoku::{BLACK, Point, Position, Rule, Threat};
use crate::player::Playable;
use crate::text::Setup;
use crate::text::grid::{Content, Grid, Spot};
use crate::text::view::counted;

fn spot(point: Point) -> Spot {
    Spot { x: point.x, y: point.y }
}

fn how_to_win(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => "five or more in a row wins",
        Rule::Standard => "exactly five in a row wins",
        Rule::Renju => "five wins; black may not make 3-3, 4-4 or six",
        Rule::Caro => "six wins, or five not shut at both ends",
        Rule::StandardCaro => "exactly five wins, unless shut at both ends",
    }
}

impl BoardGame for Position {
    const MOVE_FORM: &str = "a point such as h8";

    fn empty_board(setup: &Setup) -> Self {
        Self::new(setup.gomoku_size, setup.rule)
    }

    fn describe_in(&self, setup: &mut Setup) {
        (setup.kind, setup.gomoku_size, setup.rule) = (Self::KIND, self.size(), self.rule());
    }

    fn title(&self) -> String {
        format!("Gomoku {}, {}: {}", self.size(), self.rule(), how_to_win(self.rule()))
    }

    fn grid(&self, with_threats: bool) -> Grid {
        let mut grid = Grid::new(self.size().width(), self.size().height(), false);
        let in_play = self.outcome().is_none();
        for point in self.size().points() {
            grid.at_mut(spot(point)).content = match self.stone_at(point) {
                Some(side) => Content::Stone(side),
                None if in_play && self.foul_at(point).is_some() => Content::Forbidden,
                None => Content::Empty,
            };
        }
        if let Some(&last) = self.moves().last().filter(|&&last| last != Point::PASS) {
            grid.at_mut(spot(last)).is_last = true;
        }
        for point in self.winning_row().unwrap_or_default() {
            grid.at_mut(spot(point)).is_winning = true;
        }
        for side in Side::BOTH.into_iter().filter(|_| with_threats) {
            for (point, threat) in self.threats(side) {
                let length =
                    3 + u8::from(threat >= Threat::Four) + u8::from(threat == Threat::Five);
                grid.add_threat(spot(point), side, length);
            }
        }
        grid
    }

    fn spot_of(&self, point: Point) -> Spot {
        spot(point)
    }

    fn stones_text(&self, side: Side) -> String {
        counted(self.stones().filter(|stone| stone.1 == side).count(), "stone")
    }

    fn parse_move(text: &str) -> Option<Point> {
        if text.eq_ignore_ascii_case("pass") {
            return Some(Point::PASS);
        }
        // Any row is read, so that one beyond the board is refused as that.
        let (letter, row) = text.split_at_checked(1)?;
        let row = row.trim().parse::<u8>().ok()?.checked_sub(1)?;
        format!("{letter}1").parse().ok().map(|point| Point { y: row, ..point })
    }

    fn move_at(spot: Spot) -> Point {
        Point::new(spot.x, spot.y)
    }

    fn refusal(&self, point: Point) -> Option<String> {
        match self.foul_at(point).filter(|_| self.side_to_move() == BLACK) {
            Some(foul) if !self.legal_moves().is_empty() => {
                Some(format!("{point} is forbidden to black: {foul}"))
            }
            _ => self.clone().play(point).err().map(|cause| cause.to_string()),
        }
    }

    fn remark(&self) -> Option<String> {
        let last = self.moves().last().filter(|_| self.outcome().is_none())?;
        match self.longest_row(*last) {
            ..5 => None,
            5 => Some("That five does not win: in caro it must not be shut at both ends.".into()),
            length => Some(format!(
                "{length} in a row is an overline and does not win: this rule needs exactly five."
            )),
        }
    }
}
