//! Lists of moves, and Connect Four's column numbers.

use nom::Parser;
use nom::bytes::complete::take_while_m_n;

/// The index that a number too large or too small for any board is read as.
pub(crate) const NO_COLUMN: u8 = u8::MAX;
/// Far more than the longest game needs, however it is spaced.
const MAX_LINE_BYTES: usize = 16_000;

/// What people, spreadsheets and Chinese keyboards put between moves.
pub(crate) fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '，')
}

/// The items of a list, with or without separators between them. The first thing that is no
/// item ends the list with an error, which holds the text from there on.
pub(crate) fn list<'a, T>(
    mut rest: &'a str,
    mut item: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
) -> impl Iterator<Item = Result<T, &'a str>> {
    std::iter::from_fn(move || {
        let text = std::mem::take(&mut rest).trim_start_matches(is_separator);
        let parsed = (!text.is_empty()).then(|| item.parse(text))?;
        Some(parsed.inspect(|(after, _)| rest = after).map(|(_, item)| item).map_err(|_| text))
    })
}

pub(crate) fn check_length(line: &str) -> Result<(), String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("the line is over the limit of {MAX_LINE_BYTES} bytes"));
    }
    Ok(())
}

/// The line with a plain space for each separator.
pub(crate) fn spaced(line: &str) -> Result<String, String> {
    check_length(line).map(|()| line.replace(is_separator, " "))
}

pub(crate) fn strings(moves: &[impl ToString]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

/// The index, from zero, of a column that is counted from one. Any number is read, so that one
/// beyond the board can be refused as that.
pub(crate) fn column(word: &str) -> Option<u8> {
    Some(u8::try_from(word.parse::<i64>().ok()?).map_or(NO_COLUMN, |number| number.wrapping_sub(1)))
}

/// Whether a column's number can have two digits, so that moves need something between them.
pub(crate) fn needs_separators(width: u8) -> bool {
    width > 9
}

/// A [`list`] of columns, each with its digits.
pub(crate) fn columns(width: u8, text: &str) -> impl Iterator<Item = Result<(u8, &str), &str>> {
    let most_digits = if needs_separators(width) { usize::MAX } else { 1 };
    let digits = take_while_m_n(1, most_digits, |c: char| c.is_ascii_digit());
    list(text, digits.map(|digits| (column(digits).unwrap_or(NO_COLUMN), digits)))
}
