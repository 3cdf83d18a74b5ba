//! Positions and openings as text.

use super::point::{Point, Size};
use super::position::Position;
use super::rule::{BLACK, Rule, WHITE};
use crate::game::{Game, Side};
use crate::notation::expected;
use crate::notation::moves::{is_separator, spaced, strings};
use std::error::Error;
use std::fmt;
use std::str::FromStr;

const SET_UP_LABELS: [&str; 2] = ["black:", "white:"];
const WHITE_FIRST: &str = "white-first";

/// The size, the rule and the moves: `15x15 renju h8i9`. Set-up stones come before the moves, as
/// in `black:h8i8 white:a1 white-first`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = vec![self.size().to_string(), self.rule().to_string()];
        for (label, stones) in SET_UP_LABELS.into_iter().zip(self.set_up_stones()) {
            words.extend(
                (!stones.is_empty()).then(|| label.to_owned() + &strings(&stones).concat()),
            );
        }
        let white_began = self.side_to_move() != Side::after(self.moves().len());
        words.extend(white_began.then(|| WHITE_FIRST.into()));
        words.push(strings(self.moves()).concat());
        f.write_str(words.join(" ").trim_end())
    }
}

/// Reads what `Display` writes. The size and the rule may be left out, for 15x15 and freestyle.
impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let read = || -> Result<Self, Box<dyn Error>> {
            let mut words = text.split_whitespace().peekable();
            let size = words.next_if(|word| word.starts_with(char::is_numeric));
            let size = size.map_or(Ok(Size::default()), str::parse)?;
            let rule = words.next_if(|word| word.parse::<Rule>().is_ok());
            let rule = rule.map_or(Ok(Rule::default()), str::parse)?;
            let mut stones = Vec::new();
            for (label, side) in SET_UP_LABELS.into_iter().zip(Side::BOTH) {
                let list = words.next_if(|word| word.starts_with(label)).unwrap_or(label);
                stones.extend(
                    Point::parse_list(&list[label.len()..])?.into_iter().map(|p| (p, side)),
                );
            }
            let first = words.next_if_eq(&WHITE_FIRST).map_or(BLACK, |_| WHITE);
            let mut position = Self::with_stones(size, rule, stones, first)?;
            for word in words {
                Point::parse_list(word)?.into_iter().try_for_each(|point| position.play(point))?;
            }
            Ok(position)
        };
        read().map_err(|cause| PositionError(cause.to_string()))
    }
}

/// Text that is not a position. It displays the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PositionError(String);

impl Size {
    /// Points such as `h8i9`, or offsets from the centre such as `0,0, 1,-1`.
    pub(crate) fn parse_opening(self, line: &str) -> Result<Vec<Point>, String> {
        if line.contains(char::is_alphabetic) {
            return Point::parse_list(&spaced(line)?).map_err(|cause| cause.to_string());
        }
        let number = |word: &str| {
            word.replace('−', "-").parse::<i32>().map_err(|_| expected("a whole number", word))
        };
        let line = spaced(line)?;
        let offsets: Vec<_> = line.split_whitespace().map(number).collect::<Result<_, _>>()?;
        let (pairs, []) = offsets.as_chunks() else {
            return Err("the last offset has an x but no y".into());
        };
        let along = |side: u8, offset: i32| {
            (side / 2).checked_add_signed(offset.try_into().ok()?).filter(|&at| at < side)
        };
        let point = |&[x, y]: &[i32; 2]| match (along(self.width(), x), along(self.height(), y)) {
            (Some(x), Some(y)) => Ok(Point::new(x, y)),
            _ => Err(format!("the offset {x},{y} is off the {self} board; write points as h8")),
        };
        pairs.iter().map(point).collect()
    }

    /// Whether a line of offsets would lie nearer the centre if it were the protocol's points.
    pub(crate) fn looks_like_points(self, line: &str) -> bool {
        let words = line.split(is_separator).filter(|word| !word.is_empty());
        let Ok(numbers) = words.map(str::parse::<u8>).collect::<Result<Vec<_>, _>>() else {
            return false;
        };
        let centre = [self.width() / 2, self.height() / 2].into_iter().cycle();
        let as_points = numbers.iter().zip(centre).map(|(at, centre)| at.abs_diff(centre));
        as_points.map(u32::from).sum::<u32>() < numbers.iter().copied().map(u32::from).sum()
    }
}
