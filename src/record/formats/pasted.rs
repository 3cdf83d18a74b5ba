//! One game as people type or paste it: `h8i9j8`, `1. h8 i9 2. j8 1-0`, `7,7 8,8` or `4453`.

use super::reading::{Assumptions, Found, Problem, Reading};
use super::replay::{Listed, Replay, replay, rule_advice};
use crate::connect4;
use crate::game::{Outcome, Side};
use crate::gomoku::{self, BLACK, Point, WHITE};
use crate::notation::moves::{check_length, is_separator, list};
use crate::record::tree::Board;
use crate::record::{Ending, Property, Reason};
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case};
use nom::character::complete::{char as symbol, digit1, satisfy, space0, u8 as number};
use nom::combinator::{not, recognize, value};
use nom::sequence::{delimited, separated_pair, terminated};
use nom::{IResult, Parser};

/// The lines of one game, each with its number.
pub(super) type Lines = [(usize, String)];

/// A move's number, such as `12.` or `12)`.
fn move_number(text: &str) -> IResult<&str, &str> {
    terminated(digit1, is_a(".)")).parse(text)
}

/// Whether the line begins with the number of a game's first move.
pub(super) fn begins_numbered(line: &str) -> bool {
    matches!(move_number(line.trim_start_matches(is_separator)), Ok((_, "1")))
}

/// The line up to a closing result, and that result. `*` closes a game that has none.
fn split_result(line: &str) -> (&str, Option<&str>) {
    let line = line.trim_end_matches(is_separator);
    let (before, last) = line.rsplit_once(is_separator).unwrap_or(("", line));
    if last == "*" || outcome(last).is_some() { (before, Some(last)) } else { (line, None) }
}

fn outcome(result: &str) -> Option<Outcome> {
    Outcome::from_word(result).or(matches!(result, "½-½" | "0.5-0.5").then_some(Outcome::Draw))
}

pub(super) fn ends_game(line: &str) -> bool {
    split_result(line).1.is_some()
}

/// What a list of Gomoku moves is made of.
#[derive(Clone, Copy)]
enum Item<'a> {
    Number,
    Point(&'a str),
    Pass,
    /// In swap2, a player takes this colour in place of a move.
    Choice(Side),
    /// `PlayOK` fills a turn that the opening leaves empty with `--`.
    Skip,
}

fn item(text: &str) -> IResult<&str, Item<'_>> {
    alt((
        value(Item::Number, move_number),
        value(Item::Pass, tag_no_case("pass")),
        value(Item::Choice(BLACK), tag_no_case("black")),
        value(Item::Choice(WHITE), tag_no_case("white")),
        value(Item::Skip, tag("--")),
        recognize((satisfy(|c| c.is_ascii_alphabetic()), digit1)).map(Item::Point),
    ))
    .parse(text)
}

/// The points on a line such as `7,7 6,6` or `(7, 7), (6, 6)`, if it holds nothing else. A run such
/// as `4,4,5,5` is no list of pairs.
fn pairs(line: &str) -> Option<Vec<Point>> {
    let bare = separated_pair(number, symbol(','), terminated(number, not((symbol(','), digit1))));
    let spaced = separated_pair(number, (symbol(','), space0), number);
    let pair = alt((bare, delimited(is_a("(["), spaced, is_a(")]"))));
    list(line, pair).map(|pair| pair.ok().map(|(x, y)| Point::new(x, y))).collect()
}

/// Whether the line is a single move, as each is in a game that is typed down the page.
pub(super) fn is_one_move(line: &str) -> bool {
    let line = line.trim_matches(is_separator);
    matches!(item(line), Ok(("", Item::Point(_) | Item::Pass)))
        || matches!(line.as_bytes(), [b'0'..=b'9'])
        || pairs(line).is_some_and(|points| points.len() == 1)
}

/// Whether the line goes on with a numbered list, and does not begin a game of its own.
pub(super) fn continues_numbered(line: &str) -> bool {
    let (moves, result) = split_result(line);
    let mut words = moves.split(is_separator).filter(|word| !word.is_empty());
    let is_short = words.clone().count() <= 2 + usize::from(result.is_some());
    let is_turn = |word| is_one_move(word) || matches!(item(word), Ok(("", _)));
    !begins_numbered(line)
        && (words.clone().any(|word| move_number(word).is_ok()) || is_short && words.all(is_turn))
}

/// Whether the line is made of what lists of moves are made of, be they legal or not.
pub(super) fn is_list(line: &str) -> bool {
    let moves = split_result(line).0;
    let is_numeric = |c: char| c.is_ascii_digit() || is_separator(c) || "-+x".contains(c);
    let numbers = without_numbers(moves, begins_numbered(moves));
    list(moves, item).all(|item| item.is_ok())
        || numbers.chars().all(is_numeric)
        || pairs(&numbers).is_some()
}

fn without_numbers(line: &str, is_numbered: bool) -> String {
    let bare = |word| move_number(word).ok().filter(|_| is_numbered).map_or(word, |(rest, _)| rest);
    line.split_whitespace().map(bare).collect::<Vec<_>>().join(" ").trim().into()
}

/// A Gomoku game, with its result by colour.
pub(super) struct Game {
    pub(super) replay: Replay<gomoku::Position>,
    /// Whether the player who opened ended up with the white stones.
    pub(super) has_swapped: bool,
}

/// Reads a game of either kind. `comment` is what was typed beside it.
pub(super) fn read(lines: &Lines, assumptions: Assumptions, comment: String) -> Reading {
    fn found<G: Board>(game: Replay<G>, comment: String) -> Found {
        game.found_with(Vec::from_iter((!comment.is_empty()).then_some(Property::Comment(comment))))
    }
    for (line, text) in lines {
        check_length(text).map_err(|cause| Problem::at(*line, cause))?;
    }
    let (first, is_numbered) = (lines[0].0, begins_numbered(&lines[0].1));
    let (moves, result) = moves_and_result(lines);
    let bare: Vec<_> =
        moves.iter().map(|(line, text)| (*line, without_numbers(text, is_numbered))).collect();
    let start = bare.iter().flat_map(|(_, text)| text.chars()).find(|&c| !is_separator(c));
    if !start.is_some_and(|c| c.is_ascii_digit() || "([".contains(c)) {
        return Ok(found(gomoku(lines, assumptions, None)?.replay, comment));
    }
    let points =
        bare.iter().map(|(line, text)| Some(pairs(text)?.into_iter().map(|at| (*line, at))));
    let points: Vec<_> =
        points.collect::<Option<Vec<_>>>().into_iter().flatten().flatten().collect();
    if are_points(&points, assumptions).map_err(|cause| Problem::at(first, cause))? {
        let named: Vec<_> = points.iter().map(|&(line, at)| (line, Some(at))).collect();
        return Ok(found(on_gomoku_board(named, result, assumptions, first)?, comment));
    }
    let size = assumptions.connect4_size().map_err(|cause| Problem::at(first, cause))?;
    let mut listed = Vec::new();
    for (line, text) in &bare {
        let columns = size.parse_columns(text).map_err(|cause| Problem::at(*line, cause))?;
        listed.extend(columns.into_iter().map(|column| Listed::bare(*line, Ok(Some(column)))));
    }
    let mut game = replay(connect4::Position::new(size), listed, "").into_game()?;
    game.state(result.map(ending));
    Ok(found(game, comment))
}

fn moves_and_result(lines: &Lines) -> (Vec<(usize, &str)>, Option<Outcome>) {
    let mut moves: Vec<_> = lines.iter().map(|(line, text)| (*line, text.as_str())).collect();
    let result = moves.last_mut().and_then(|(_, text)| {
        let (before, result) = split_result(text);
        *text = before;
        outcome(result?)
    });
    (moves, result)
}

fn ending(outcome: Outcome) -> Ending {
    Ending::new(outcome, if outcome == Outcome::Draw { Reason::Draw } else { Reason::Unstated })
}

/// Whether the options name a board that only Connect Four is commonly played on.
pub(super) fn means_connect4(assumptions: Assumptions) -> bool {
    let is_odd_for_gomoku = |(width, height)| width != height || width < 5;
    assumptions.rule.is_none()
        && assumptions.size.is_some_and(is_odd_for_gomoku)
        && assumptions.connect4_size().is_ok()
}

/// Whether pairs of numbers are Gomoku points, and not Connect Four columns.
fn are_points(pairs: &[(usize, Point)], assumptions: Assumptions) -> Result<bool, &'static str> {
    let is_column = |size: connect4::Size, number| (1..=size.width()).contains(&number);
    let fit = |size| pairs.iter().all(|(_, at)| is_column(size, at.x) && is_column(size, at.y));
    match assumptions.connect4_size() {
        _ if pairs.is_empty() => Ok(false),
        _ if assumptions.rule.is_some() => Ok(true),
        Err(_) => Ok(true),
        Ok(_) if pairs.len() == 1 || means_connect4(assumptions) => Ok(false),
        Ok(size) if !fit(size) => Ok(true),
        Ok(_) => Err("these may be Gomoku points as x,y, or Connect Four columns: \
            give --rule for the first, or --size 7x6 for the second"),
    }
}

/// Reads points by their letters. Turns alternate between the two seats, and a result names seats:
/// after a choice of colours, `1-0` is still a win for the player who opened. `stated` is a result
/// from elsewhere in the file.
pub(super) fn gomoku(
    lines: &Lines,
    assumptions: Assumptions,
    stated: Option<Outcome>,
) -> Result<Game, Problem> {
    let (moves, result) = moves_and_result(lines);
    let (mut points, mut seat, mut has_swapped) = (Vec::new(), Side::First, false);
    for &(line, text) in &moves {
        for item in list(text, item) {
            let no_point = |rest| Problem::expected(line, "a point such as h8", rest);
            match item.map_err(no_point)? {
                Item::Number => continue,
                Item::Point(name) => {
                    points.push((line, Some(name.parse().map_err(|_| no_point(name))?)));
                }
                Item::Pass => points.push((line, None)),
                Item::Choice(colour) => has_swapped = colour != seat,
                Item::Skip => {}
            }
            seat = !seat;
        }
    }
    let by_colour = |outcome| match outcome {
        Outcome::Win(seat) if has_swapped => Outcome::Win(!seat),
        outcome => outcome,
    };
    let first = lines.first().map_or(0, |line| line.0);
    let replay = on_gomoku_board(points, result.or(stated).map(by_colour), assumptions, first)?;
    Ok(Game { replay, has_swapped })
}

fn on_gomoku_board(
    turns: Vec<(usize, Option<Point>)>,
    result: Option<Outcome>,
    assumptions: Assumptions,
    first_line: usize,
) -> Result<Replay<gomoku::Position>, Problem> {
    let size = assumptions.gomoku_size(gomoku::Size::default());
    let size = size.map_err(|cause| Problem::at(first_line, cause))?;
    let on_board = |turn| match turn {
        Some(at) if !size.contains(at) => {
            Err(format!("{at} is off the {size} board (--size names another)"))
        }
        _ => Ok(turn),
    };
    let start = gomoku::Position::new(size, assumptions.rule.unwrap_or_default());
    let advice = rule_advice(&start);
    let moves = turns.into_iter().map(|(line, turn)| Listed::bare(line, on_board(turn)));
    let mut game = replay(start, moves, &advice).into_game()?;
    game.state(result.map(ending));
    Ok(game)
}
