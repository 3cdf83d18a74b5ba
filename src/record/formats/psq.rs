//! Piskvork's `.psq`, as Piskvork and Gomocup's judge write it, and the older `.rec`.

use super::reading::{self, Assumptions, Problem, Reading};
use super::replay::{Listed, TOO_MANY_MOVES, as_moves, replay, rule_advice};
use crate::game::{Game, Outcome};
use crate::gomoku::{BLACK, Point, Position, Rule, Size, WHITE};
use crate::notation::printable;
use crate::record::{Ending, Note, Reason, Record};
use crate::storage::text;
use nom::bytes::complete::{is_a, tag_no_case};
use nom::character::complete::{i64 as integer, one_of, space0, u32 as number};
use nom::combinator::{all_consuming, opt};
use nom::sequence::preceded;
use nom::{IResult, Parser};
use std::fmt::Write;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

/// What Piskvork calls people. Any other name it takes for an engine's.
const PEOPLE: [&str; 2] = ["homo-1", "homo-2"];
/// Piskvork's status for a game lost on time.
const TIMEOUT_STATUS: &str = "15";
/// Begins our own last line, which holds the rule and result. Piskvork never reads that far.
const SIGNATURE: &str = "Flagstone 1,";

type Line<'a> = (usize, &'a str);

/// The width and height, and whether the second name is Black's.
fn header(line: &str) -> IResult<&str, (u32, u32, bool)> {
    let size = (tag_no_case("Piskvorky"), space0, number, space0, one_of("xX"), space0, number);
    let (rest, (_, _, width, _, _, _, height)) = { size }.parse(line)?;
    let second_began = rest.split(',').nth(2).is_some_and(|slot| slot.trim() == "1");
    Ok(("", (width, height, second_began)))
}

/// `x,y,ms`, in which the time may be missing.
fn stone(line: &str) -> Option<(i64, i64, Option<i64>)> {
    let next = || preceded(is_a(",; \t"), integer);
    let parsed: IResult<_, _> =
        all_consuming((integer, next(), opt(next()), opt(is_a(",; \t")))).parse(line);
    parsed.ok().map(|(_, (x, y, time, _))| (x, y, time))
}

pub(super) fn has_header(text: &str) -> bool {
    text::lines(text).next().is_some_and(|(_, line)| header(line).is_ok())
}

/// Whether two names, which are no lists of moves, come before a move.
pub(super) fn looks_like_rec(text: &str) -> bool {
    let mut lines = text::lines(text).map(|(_, line)| line);
    let is_name =
        |line: &str| line.starts_with(char::is_alphabetic) && Point::parse_list(line).is_err();
    lines.by_ref().take(2).all(is_name) && lines.next().and_then(stone).is_some()
}

pub(super) fn read(path: &Path, text: &str, assumptions: Assumptions) -> Reading {
    let lines: Vec<_> = text::lines(text).take(TOO_MANY_MOVES).collect();
    let (first, line) = lines[0];
    let (_, (width, height, second_began)) = header(line).map_err(|_| {
        Problem::expected(first, "a header such as Piskvorky 15x15, 11:11, 0", line)
    })?;
    let size = Size::new(width, height).map_err(|cause| Problem::at(first, cause))?;
    let (moves, rest) = moves(&lines[1..], size, 1)?;
    let trailer = Trailer::read(rest)?;

    let rule = trailer.rule.or(assumptions.rule).or(trailer.league_rule()).unwrap_or_default();
    let start = Position::new(size, rule);
    let advice = rule_advice(&start);
    let mut game = replay(start, moves, &advice).into_game()?;
    let (record, has_illegal_move) = (&mut game.record, game.fault.is_some());
    record.players = trailer.names.map(name);
    if second_began {
        record.players.reverse();
    }
    if let Some(ending) = trailer.ending(path, record.position(), has_illegal_move) {
        record.declare(ending);
    }
    Ok(game.found())
}

pub(super) fn read_rec(text: &str, assumptions: Assumptions) -> Reading {
    let lines: Vec<_> = text::lines(text).take(TOO_MANY_MOVES).collect();
    let usual = Size::new(20, 20).expect("20 is in range");
    let size = assumptions.gomoku_size(usual).map_err(|cause| Problem::at(1, cause))?;
    let names = lines.iter().take(2).take_while(|(_, line)| stone(line).is_none()).count();
    let (moves, rest) = moves(&lines[names..], size, 0)?;
    Trailer::read(rest)?;
    if moves.is_empty() {
        return Err(Problem::at(lines[names - 1].0, "no move follows the names"));
    }
    let start = Position::new(size, assumptions.rule.unwrap_or_default());
    let advice = rule_advice(&start);
    let mut game = replay(start, moves, &advice).into_game()?;
    for (player, (_, line)) in game.record.players.iter_mut().zip(&lines[..names]) {
        *player = name(line);
    }
    Ok(game.found())
}

fn name(line: &str) -> String {
    if PEOPLE.contains(&line) { String::new() } else { line.into() }
}

/// The leading moves, with coordinates that count from `origin`, and the lines after them.
fn moves<'a>(
    lines: &'a [Line<'a>],
    size: Size,
    origin: i64,
) -> Result<(Vec<Listed<Point>>, &'a [Line<'a>]), Problem> {
    let listed = |&(line, text): &Line| {
        let (x, y, time) = stone(text)?;
        let along = |at: i64| u8::try_from(at.checked_sub(origin)?).ok();
        let point = along(x).zip(along(y)).map(|(x, y)| Point::new(x, y));
        let played = point.filter(|&point| size.contains(point));
        let played = played.map(Some).ok_or_else(|| format!("{x},{y} is off the {size} board"));
        let time = time.and_then(|ms| ms.try_into().ok()).map(Duration::from_millis);
        Some(Listed { line, played, note: Some(Note { time, score: None }) })
    };
    let moves: Vec<_> = lines.iter().map_while(listed).collect();
    let rest = &lines[moves.len()..];
    // Taking a damaged move for a name would silently shorten the game.
    match rest.first() {
        Some(&(line, text))
            if begins_like_a_move(text) || rest.iter().any(|(_, later)| stone(later).is_some()) =>
        {
            Err(Problem::expected(line, "a move such as 8,8,1200", text))
        }
        _ => Ok((moves, rest)),
    }
}

fn begins_like_a_move(line: &str) -> bool {
    line.split_once(',').is_some_and(|(x, _)| x.trim().parse::<i64>().is_ok())
}

/// What follows the moves. Each writer has its own share of it.
#[derive(Default)]
struct Trailer<'a> {
    names: [&'a str; 2],
    status: &'a str,
    /// From the judge: whether the game was drawn, and the league.
    judged: Option<(bool, &'a str)>,
    rule: Option<Rule>,
    ending: Option<Ending>,
}

impl<'a> Trailer<'a> {
    fn read(lines: &[Line<'a>]) -> Result<Self, Problem> {
        let is_status = |line: &str| line.parse::<i32>().is_ok();
        let mut trailer = Self::default();
        let rest = match lines {
            [(_, black), (_, white), rest @ ..] => {
                trailer.names = [black, white];
                rest
            }
            _ => lines,
        };
        for &(line, text) in rest {
            if let Some(fields) = text.strip_prefix(SIGNATURE) {
                trailer.read_signed(fields).map_err(|cause| Problem::at(line, cause))?;
            } else if text.contains("Flagstone") {
                return Err(Problem::expected(line, &format!("{SIGNATURE} and the rule"), text));
            } else if let Some((result @ ("0" | "1" | "2"), league)) = text.split_once(',') {
                trailer.judged = Some((result == "0", league));
            } else if is_status(text) {
                trailer.status = text;
            } else if lines.len() == 1 {
                return Err(Problem::expected(line, "a move or a status", text));
            }
        }
        Ok(trailer)
    }

    fn read_signed(&mut self, fields: &str) -> Result<(), String> {
        let mut fields = fields.split(',').map(str::trim);
        self.rule = fields.next().map(Rule::from_str).transpose().map_err(|e| e.to_string())?;
        self.ending =
            fields.next().map(|result| reading::ending(result, fields.next())).transpose()?;
        Ok(())
    }

    fn league_rule(&self) -> Option<Rule> {
        let league = self.judged?.1.to_lowercase();
        let rules =
            [("renju", Rule::Renju), ("caro", Rule::StandardCaro), ("standard", Rule::Standard)];
        rules.into_iter().find_map(|(word, rule)| league.contains(word).then_some(rule))
    }

    /// The ending that the file tells of, where the board shows none.
    fn ending(&self, path: &Path, position: &Position, illegal_move: bool) -> Option<Ending> {
        if self.ending.is_some() || position.outcome().is_some() {
            return self.ending.clone();
        }
        let mover_lost = Outcome::Win(!position.side_to_move());
        match self.judged {
            Some((true, _)) => Some(Ending::new(Outcome::Draw, Reason::Draw)),
            // The judge's number counts from the first move after an opening of unknown length.
            // But a game that is won without a row was lost by the side that had to move.
            Some((false, _)) => Some(Ending::new(
                winner_in_name(path).unwrap_or(mover_lost),
                if illegal_move { Reason::Illegal } else { Reason::Unstated },
            )),
            None => {
                (self.status == TIMEOUT_STATUS).then(|| Ending::new(mover_lost, Reason::Timeout))
            }
        }
    }
}

/// The judge ends a file's name with four numbers, of which the last is the winning colour.
fn winner_in_name(path: &Path) -> Option<Outcome> {
    let numbers = path.file_stem()?.to_str()?.rsplit('_').map_while(|part| part.parse().ok());
    match numbers.take(4).collect::<Vec<u32>>()[..] {
        [1, _, _, _] => Some(Outcome::Win(BLACK)),
        [2, _, _, _] => Some(Outcome::Win(WHITE)),
        _ => None,
    }
}

pub(super) fn write(record: &Record<Position>) -> Result<String, &'static str> {
    let position = record.position();
    let mut text = format!("Piskvorky {}, 11:11, 0\n", position.size());
    for (point, note) in as_moves(record)? {
        // Piskvork reads the time into 32 bits.
        let time = note.time.unwrap_or_default().as_millis().min(i32::MAX as u128);
        let _ = writeln!(text, "{},{},{time}", point.x + 1, point.y + 1);
    }
    for (player, person) in record.players.iter().zip(PEOPLE) {
        let _ = match printable(player).trim() {
            "" => writeln!(text, "{person}"),
            name if begins_like_a_move(name) || stone(name).is_some() => writeln!(text, "_{name}"),
            name => writeln!(text, "{name}"),
        };
    }
    let ending = record.ending();
    let timed_out = ending.as_ref().is_some_and(|ending| ending.reason == Reason::Timeout);
    let status = if timed_out { TIMEOUT_STATUS } else { "0" };
    let _ = write!(text, "{status}\n{SIGNATURE} {}", position.rule());
    if let Some(Ending { outcome, reason, .. }) = ending {
        let _ = write!(text, ", {}, {reason}", outcome.word());
    }
    Ok((text + "\n").replace('\n', "\r\n"))
}
