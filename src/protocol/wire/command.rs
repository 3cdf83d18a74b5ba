//! What a manager says. This is syntax only: what the numbers mean is up to the dialect.

use super::DatabaseRequest;
use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::{char, digit1, one_of, space0, space1};
use nom::combinator::{all_consuming, opt, recognize, rest};
use nom::multi::separated_list0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use std::fmt::Display;

/// The longest line, in bytes. The rest of a longer one is skipped, not kept.
pub(crate) const MAX_LINE_BYTES: usize = 16_384;
/// The `time_left` of a game with no clock.
pub(crate) const UNLIMITED_MS: i32 = i32::MAX;
/// More numbers than any command takes.
const MAX_NUMBERS: usize = 8;

/// The first word of a command.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub(crate) enum Keyword {
    Start,
    RectStart,
    Restart,
    Begin,
    Turn,
    Board,
    Done,
    Takeback,
    Play,
    About,
    End,
    #[strum(to_string = "YXSTOP", serialize = "STOP")]
    YxStop,
    // The rest are for Gomoku only.
    Swap2Board,
    YxBoard,
    YxShowForbid,
    YxShowInfo,
    YxNBest,
    YxSearchDefend,
    YxBlock,
    YxBlockUndo,
    YxBlockReset,
    YxHashClear,
    YxBalanceOne,
    YxBalanceTwo,
    YxSwap2Step1,
    YxSwap2Step2,
    YxSwap2Step3,
    YxSoosorvStep1,
    YxSoosorvStep2,
    YxSoosorvStep3,
    YxSoosorvStep4,
    YxSoosorvStep5,
    YxSoosorvStep6,
}

impl Keyword {
    /// The command as a line, with no arguments.
    pub(crate) fn alone(self) -> String {
        format!("{self}\n")
    }

    /// The command as a line, with its arguments.
    pub(crate) fn with(self, arguments: impl Display) -> String {
        format!("{self} {arguments}\n")
    }

    /// The command, its lines of numbers, and `DONE`.
    pub(crate) fn block(self, lines: impl IntoIterator<Item = String>) -> String {
        lines.into_iter().fold(self.alone(), |text, line| text + &line + "\n") + &Self::Done.alone()
    }

    pub(crate) fn asks_for_move(self) -> bool {
        matches!(self, Self::Begin | Self::Turn | Self::Board | Self::Swap2Board)
            || matches!(self, Self::YxNBest | Self::YxSearchDefend)
            || matches!(self, Self::YxBalanceOne | Self::YxBalanceTwo)
            || matches!(self, Self::YxSwap2Step1 | Self::YxSwap2Step2 | Self::YxSwap2Step3)
            || self.is_soosyrv()
    }

    /// Whether lines of numbers follow, up to `DONE`.
    pub(crate) fn opens_block(self) -> bool {
        matches!(
            self,
            Self::Board | Self::Swap2Board | Self::YxBoard | Self::YxBlock | Self::YxBlockUndo
        ) || self.is_soosyrv() && self != Self::YxSoosorvStep1
    }

    /// Whether its block begins with a number, on the command's own line.
    pub(crate) fn takes_a_count(self) -> bool {
        matches!(self, Self::YxSoosorvStep4 | Self::YxSoosorvStep5)
    }

    pub(crate) fn is_soosyrv(self) -> bool {
        (Self::YxSoosorvStep1..=Self::YxSoosorvStep6).contains(&self)
    }

    pub(crate) fn is_for_gomoku(self) -> bool {
        self > Self::YxStop
    }
}

/// The keys of `INFO` that either end uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum InfoKey {
    TimeoutTurn,
    TimeoutMatch,
    TimeLeft,
    TimeIncrement,
    MaxMemory,
    MaxDepth,
    MaxNode,
    HashSize,
    ThreadNum,
    Pondering,
    GameType,
    Rule,
    Seed,
    ShowDetail,
    Usedatabase,
    DatabaseReadonly,
}

/// An `INFO` line. The key is an [`InfoKey`], or one of an engine's own.
pub(crate) fn info(key: impl Display, value: impl Display) -> String {
    format!("INFO {key} {value}\n")
}

/// A list of numbers whose sizes fit in 32 bits, or why the text is not one.
pub(crate) type Numbers = Result<Vec<i64>, String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    Blank,
    /// A known word and its arguments.
    Command(Keyword, Numbers),
    /// A command for the position database, in a build that has one.
    Database(DatabaseRequest),
    /// `INFO`, with its key in lower case, and its value if that is a whole number.
    Info {
        key: String,
        value: Option<i128>,
    },
    /// Anything else: a line of a block, or an unknown command.
    Other {
        word: String,
        numbers: Numbers,
    },
}

impl Line {
    /// Parses a line without its line end. `overlong` says that `bytes` is only its beginning.
    pub(crate) fn parse(bytes: &[u8], overlong: bool) -> Self {
        let text = String::from_utf8_lossy(bytes);
        // Windows shells begin piped text with a byte order mark.
        let text = text.trim_start_matches('\u{feff}').trim();
        let numbers = |text| {
            if overlong {
                Err(format!("the line is longer than {MAX_LINE_BYTES} bytes"))
            } else {
                numbers(text)
            }
        };
        let Ok((arguments, first)) = word(text) else { return Self::Blank };
        if first.eq_ignore_ascii_case("INFO") {
            let (value, key) = word(arguments).unwrap_or_default();
            let value = all_consuming(preceded(space0, integer)).parse(value).ok();
            let value = value.filter(|_| !overlong).map(|(_, (_, value))| value);
            Self::Info { key: key.chars().take(64).collect::<String>().to_ascii_lowercase(), value }
        } else if let Ok(keyword) = first.parse() {
            Self::Command(keyword, numbers(arguments))
        } else if let Some(word) = first.parse().ok().filter(|_| cfg!(feature = "records")) {
            Self::Database(DatabaseRequest { word, text: arguments.trim().into() })
        } else {
            Self::Other { word: quote(first), numbers: numbers(text) }
        }
    }

    pub(crate) fn is(&self, keyword: Keyword) -> bool {
        matches!(self, Self::Command(own, _) if *own == keyword)
    }
}

fn word(text: &str) -> IResult<&str, &str> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(text)
}

/// A whole number and its text. One too large to hold is read as the largest that fits.
fn integer(text: &str) -> IResult<&str, (&str, i128)> {
    let saturated = |text: &str| if text.starts_with('-') { i128::MIN } else { i128::MAX };
    recognize((opt(one_of("+-")), digit1))
        .map(|text: &str| (text, text.parse().unwrap_or_else(|_| saturated(text))))
        .parse(text)
}

/// Numbers with commas or spaces between them.
pub(crate) fn numbers(text: &str) -> Numbers {
    let separator = alt((recognize((space0, char(','), space0)), space1));
    let list = delimited(space0, separated_list0(separator, integer), space0);
    let (list, unread) = (list, rest).parse(text).map_or((Vec::new(), text), |(_, parsed)| parsed);
    if !unread.is_empty() {
        return Err(format!("expected numbers, found {}", quote(text.trim())));
    }
    if list.len() > MAX_NUMBERS {
        return Err(format!("{} numbers are too many", list.len()));
    }
    let in_range = |(text, value): (&str, i128)| {
        let fault = if value < 0 { "too far below zero" } else { "too large" };
        let fits = u32::try_from(value.unsigned_abs()).is_ok();
        fits.then_some(value as i64).ok_or_else(|| format!("the number {} is {fault}", quote(text)))
    };
    list.into_iter().map(in_range).collect()
}

/// Input as it may appear in a reply: short, and printable ASCII only.
fn quote(text: &str) -> String {
    const SHOWN: usize = 24;
    let printable = |c: char| if c == ' ' || c.is_ascii_graphic() { c } else { '?' };
    let shown: String = text.chars().take(SHOWN).map(printable).collect();
    let more = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    format!("'{shown}{more}'")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Line {
        Line::parse(text.as_bytes(), false)
    }

    #[test]
    fn every_keyword_reads_back_in_any_case() {
        for &keyword in <Keyword as strum::VariantArray>::VARIANTS {
            assert_eq!(parse(&keyword.alone().to_lowercase()), Line::Command(keyword, Ok(vec![])));
        }
    }

    #[test]
    fn spacing_is_free() {
        for text in ["TURN 7,8", "  turn\t7 , 8  ", "Turn 7 8", "\u{feff}TURN +7,08"] {
            assert_eq!(parse(text), Line::Command(Keyword::Turn, Ok(vec![7, 8])), "{text}");
        }
        assert_eq!(parse(" \t "), Line::Blank);
    }

    #[test]
    fn bad_numbers_name_their_fault() {
        let fault = |text| match parse(text) {
            Line::Command(_, Err(cause)) => cause,
            other => panic!("{other:?}"),
        };
        assert_eq!(fault("TURN -4294967296"), "the number '-4294967296' is too far below zero");
        assert_eq!(fault("TURN 1,4294967296"), "the number '4294967296' is too large");
        assert_eq!(fault("TURN 7,"), "expected numbers, found '7,'");
        assert_eq!(fault("TURN é\u{1b}"), "expected numbers, found '??'");
    }

    #[test]
    fn info_always_parses() {
        let info = |key: &str, value| Line::Info { key: key.into(), value };
        assert_eq!(parse("info TIME_left  -5 "), info("time_left", Some(-5)));
        assert_eq!(parse("INFO folder C:\\My Files"), info("folder", None));
        assert_eq!(parse("INFO"), info("", None));
        assert_eq!(Line::parse(b"INFO rule 1", true), info("rule", None));
    }
}
