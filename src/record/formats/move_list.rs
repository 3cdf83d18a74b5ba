//! Files of typed games, mostly one a line: where each begins and ends.

use super::link::{self, Content};
use super::reading::{Assumptions, Problem, Reading};
use super::replay::TOO_MANY_MOVES;
use super::{pasted, playok};
use crate::gomoku::Point;
use crate::storage::json::MAX_LINE_BYTES;
use crate::storage::text;
use std::iter::Peekable;

/// The comment that begins a file of mined puzzles, with the format's version. The game, the board
/// and the rule follow it, as in `: gomoku 15x15 renju, from 90 games`.
pub(crate) const PUZZLES_HEADER: &str = "Flagstone puzzles 1";

/// A line of a file with its number, or why it cannot be read.
pub(super) type Line = Result<(usize, String), Problem>;

/// What a line says, less any comment. A link may have a `#` of its own.
pub(super) fn typed(line: &str) -> Option<&str> {
    if link::is_link(line.trim()) { line.split_whitespace().next() } else { text::typed(line) }
}

/// Whether a line holds a game, or a part of one.
pub(super) fn is_game(line: &str) -> bool {
    typed(line).is_some_and(|line| link::is_link(line) || pasted::is_list(line))
}

/// Takes the board and the rule of a mined file, if the comment is its first line.
fn with_header(assumed: Assumptions, comment: &str) -> Option<Assumptions> {
    let mut words = comment.strip_prefix(PUZZLES_HEADER)?.strip_prefix(": ")?.split([' ', ',']);
    let (game, (width, height)) = (words.next()?, words.next()?.split_once('x')?);
    let size = (width.parse().ok()?, height.parse().ok()?);
    let rule = words.next()?.parse().ok().filter(|_| game == "gomoku");
    Some(Assumptions { rule: rule.or(assumed.rule), size: Some(size), ..assumed })
}

/// The games in some lines. It looks past a game's last line only if the game may go on there, so
/// that a pipe gets each answer at once.
pub(super) struct Games<I: Iterator> {
    lines: Peekable<I>,
    assumptions: Assumptions,
    /// Single moves from the top of the file, which have turned out to be games of their own.
    held: std::vec::IntoIter<(usize, String)>,
    is_at_top: bool,
    /// What has followed a `#` since the last game.
    comments: String,
}

impl<I: Iterator<Item = Line>> Games<I> {
    pub(super) fn new(lines: I, assumptions: Assumptions) -> Self {
        let (held, comments) = Default::default();
        Self { lines: lines.peekable(), assumptions, held, is_at_top: true, comments }
    }

    /// The next line that says something, if it is `wanted`.
    fn next_if(&mut self, wanted: impl Fn(&str) -> bool) -> Option<(usize, String)> {
        let is_taken =
            |line: &Line| line.as_ref().is_ok_and(|(_, text)| typed(text).is_none_or(&wanted));
        while let Some(Ok((number, line))) = self.lines.next_if(is_taken) {
            let said = typed(&line);
            let after = &line.trim_start()[said.map_or(0, str::len)..];
            if let Some((_, comment)) = after.split_once('#')
                && self.comments.len() < MAX_LINE_BYTES
            {
                self.comments.extend([comment.trim(), "\n"]);
            }
            if let Some(said) = said {
                return Some((number, said.into()));
            }
        }
        None
    }

    fn game(&mut self, lines: &pasted::Lines) -> Reading {
        let comment: String = std::mem::take(&mut self.comments).trim().into();
        self.assumptions = with_header(self.assumptions, &comment).unwrap_or(self.assumptions);
        let (number, text) = &lines[0];
        if !link::is_link(text) {
            return pasted::read(lines, self.assumptions, comment);
        }
        match link::content(text).map_err(|cause| Problem::at(*number, cause))? {
            Content::Moves(moves, rule) => {
                let assumptions =
                    Assumptions { rule: self.assumptions.rule.or(rule), ..self.assumptions };
                pasted::read(&[(*number, moves)], assumptions, comment)
            }
            Content::PlayOk(text) => {
                let lines = text.lines().map(|line| Ok((*number, line.into())));
                let empty = || Err(Problem::at(*number, "the link holds no game"));
                playok::read(lines, self.assumptions).next().unwrap_or_else(empty)
            }
        }
    }
}

impl<I: Iterator<Item = Line>> Iterator for Games<I> {
    type Item = Reading;

    fn next(&mut self) -> Option<Reading> {
        if let Some(line) = self.held.next() {
            return Some(self.game(&[line]));
        }
        let Some(first) = self.next_if(|_| true) else {
            return self.lines.next()?.err().map(Err);
        };
        let is_at_top = std::mem::take(&mut self.is_at_top);
        let mut lines = vec![first];
        if pasted::begins_numbered(&lines[0].1) {
            while lines.len() <= TOO_MANY_MOVES
                && !pasted::ends_game(&lines[lines.len() - 1].1)
                && let Some(line) = self.next_if(pasted::continues_numbered)
            {
                lines.push(line);
            }
        } else if is_at_top && pasted::is_one_move(&lines[0].1) {
            // Nobody keeps a file of one-move games: that is one game, typed down the page.
            while let Some(line) = self.next_if(pasted::is_one_move) {
                // What is kept of a longer run is enough to have it refused.
                lines.extend((lines.len() < 2 * TOO_MANY_MOVES).then_some(line));
            }
            let is_two_columns = |(_, text): &(usize, String)| {
                pasted::means_connect4(self.assumptions) && text.trim_matches(',').contains(',')
            };
            let are_games = self.lines.peek().is_some() || lines.iter().any(is_two_columns);
            if are_games && lines.len() <= TOO_MANY_MOVES {
                self.held = lines.split_off(1).into_iter();
            }
        }
        Some(self.game(&lines))
    }
}

/// Gomoku's turns as a line. A pass needs spaces around it to be legible.
pub(super) fn write(turns: &[Option<Point>]) -> String {
    let words: Vec<_> =
        turns.iter().map(|turn| turn.map_or("pass".into(), |at| at.to_string())).collect();
    words.join(if turns.contains(&None) { " " } else { "" }) + "\n"
}
