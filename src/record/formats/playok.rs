//! `PlayOK`'s text: tags such as `[Black "name"]`, and then a numbered list of moves.
//!
//! Its names, ratings and results go by seat. `Black` is the player who opened, and who may have
//! ended up with the white stones.

use super::move_list::Line;
use super::pasted;
use super::reading::{Assumptions, Problem, Reading};
use super::replay::TOO_MANY_MOVES;
use crate::game::Outcome;
use crate::gomoku::Rule;
use crate::record::{Detail, Property};
use nom::character::complete::{alphanumeric1, char as symbol, space0};
use nom::sequence::delimited;
use nom::{IResult, Parser};

/// The first number of `GameType` for Gomoku. The second is the size.
const GOMOKU: &str = "61";

fn tag(line: &str) -> Option<(&str, &str)> {
    let start: IResult<_, _> =
        delimited(symbol('['), alphanumeric1, (space0, symbol('"'))).parse(line.trim());
    let (rest, name) = start.ok()?;
    Some((name, rest.strip_suffix(']')?.trim_end().strip_suffix('"')?))
}

pub(super) fn has_tags(text: &str) -> bool {
    text.lines().take(12).any(|line| tag(line).is_some())
}

pub(super) fn read(
    lines: impl Iterator<Item = Line>,
    assumptions: Assumptions,
) -> impl Iterator<Item = Reading> {
    let is_blank = |line: &Line| line.as_ref().is_ok_and(|(_, text)| text.trim().is_empty());
    let mut lines = lines.filter(move |line| !is_blank(line)).peekable();
    std::iter::from_fn(move || {
        if let Err(problem) = lines.next_if(Result::is_err).transpose() {
            return Some(Err(problem));
        }
        lines.peek()?;
        let (mut tags, mut moves) = (Vec::<(usize, String)>::new(), Vec::<(usize, String)>::new());
        // A game ends with its result, or where a tag follows its moves or comes a second time.
        while tags.len() + moves.len() < TOO_MANY_MOVES
            && moves.last().is_none_or(|(_, text)| !pasted::ends_game(text))
        {
            let is_new =
                |name: &str| tags.iter().filter_map(|line| tag(&line.1)).all(|it| it.0 != name);
            let belongs = |text: &str| tag(text).is_none_or(|it| moves.is_empty() && is_new(it.0));
            match lines.next_if(|line| line.as_ref().is_ok_and(|(_, text)| belongs(text))) {
                Some(Ok(line)) if tag(&line.1).is_some() => tags.push(line),
                Some(Ok(line)) => moves.push(line),
                _ => break,
            }
        }
        Some(game(&tags, &moves, assumptions))
    })
}

fn game(tags: &pasted::Lines, moves: &pasted::Lines, assumptions: Assumptions) -> Reading {
    let first = tags.iter().chain(moves).next().map_or(0, |line| line.0);
    if moves.is_empty() {
        return Err(Problem::at(first, "no moves follow these tags"));
    }
    // PGN, which this format copies, has `?` and `-` for what is not known.
    let tags = tags.iter().filter_map(|(_, line)| tag(line));
    let mut tags: Vec<_> = tags.filter(|(_, value)| !matches!(*value, "" | "?" | "-")).collect();
    let mut take = |name| {
        let value = tags.extract_if(.., |tag| tag.0 == name).next();
        value.map(|tag| tag.1.replace("\\\"", "\"").replace("\\\\", "\\"))
    };
    let size = match take("GameType") {
        None => assumptions.size,
        Some(kind) => {
            let side = kind.split(',').nth(1).and_then(|side| side.trim().parse().ok());
            let side = side.filter(|_| kind.split(',').next() == Some(GOMOKU));
            let side = side
                .ok_or_else(|| Problem::expected(first, "Gomoku, as in GameType 61,15", &kind))?;
            Some((side, side))
        }
    };
    let assumptions =
        Assumptions { rule: assumptions.rule.or(Some(Rule::Standard)), size, ..assumptions };
    let result = take("Result").and_then(|word| Outcome::from_word(&word));
    let pasted::Game { mut replay, has_swapped } = pasted::gomoku(moves, assumptions, result)?;

    let mut seats = ["Black", "White"].map(|seat| take(seat).unwrap_or_default());
    let mut ratings = ["BlackElo", "WhiteElo"].map(&mut take);
    if has_swapped {
        seats.reverse();
        ratings.reverse();
    }
    replay.record.players = seats;
    let [black_rank, white_rank] = ratings;
    let details = [
        (Detail::Event, take("Event")),
        (Detail::Place, take("Site")),
        (Detail::Date, take("Date").map(|date| date.replace('.', "-"))),
        (Detail::Round, take("Round")),
        (Detail::BlackRank, black_rank),
        (Detail::WhiteRank, white_rank),
    ];
    let has_choice = moves.iter().any(|(_, text)| text.contains("black") || text.contains("white"));
    let opener = format!("Opened by {}", ["Black", "White"][usize::from(has_swapped)]);
    let others = tags.iter().map(|(name, value)| format!("{name}: {value}"));
    let comment: Vec<_> = has_choice.then_some(opener).into_iter().chain(others).collect();
    let more = [
        (Detail::OpeningRule, has_choice.then(|| "swap2".into())),
        (Detail::Comment, (!comment.is_empty()).then(|| comment.join("\n"))),
    ];
    let details = details.into_iter().chain(more);
    Ok(replay.found_with(
        details.filter_map(|(detail, text)| Some(Property::Detail(detail, text?))).collect(),
    ))
}
