//! SGF's syntax: brackets, nodes and values, one at a time.
//!
//! The SGF crates refuse what renju programs write, such as moves with no `;` between them. They
//! also give no line with an error, and recurse without limit. This scanner never recurses.

use crate::record::formats::reading::Problem;
use crate::record::tree::MAX_DEPTH;
use encoding_rs::Encoding;
use std::borrow::Cow;

pub(super) enum Token<'a> {
    /// A variation begins.
    Open,
    Close,
    Node,
    Value(Value<'a>),
}

/// One value of a property. A property with several values gives one of these for each.
pub(super) struct Value<'a> {
    /// Its place in the text, which tells it from any other.
    pub(super) offset: usize,
    pub(super) line: usize,
    pub(super) name: Cow<'a, str>,
    pub(super) text: Cow<'a, str>,
    /// Whether it begins with a backslash, which our writer puts before text that only looks like
    /// one of its own notes.
    pub(super) is_quoted: bool,
    /// Whether it ended in half a character, which was dropped.
    pub(super) was_cut: bool,
}

/// A place in the text, between games or within one.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a> {
    text: &'a str,
    /// What the text was decoded from.
    encoding: &'static Encoding,
    pub(super) offset: usize,
    pub(super) line: usize,
    /// The line on which the game began, and how many of its brackets are open.
    first_line: usize,
    depth: u16,
    /// The property that a further value would belong to.
    name: &'a str,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(
        text: &'a str,
        encoding: &'static Encoding,
        offset: usize,
        line: usize,
    ) -> Self {
        Self { text, encoding, offset, line, first_line: line, depth: 0, name: "" }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn advance(&mut self) -> Option<char> {
        let next = self.rest().chars().next()?;
        self.offset += next.len_utf8();
        self.line += usize::from(next == '\n');
        Some(next)
    }

    /// Goes on to just inside the next game's opening bracket, and returns whether there is one.
    pub(super) fn find_game(&mut self) -> Result<bool, Problem> {
        // Text between games, such as a mail header, is allowed. A move there is a lost bracket.
        while let Some(next) = self.advance() {
            let rest = self.rest();
            if next == '(' && begins_game(rest) {
                (self.first_line, self.depth, self.name) = (self.line, 1, "");
                return Ok(true);
            } else if next == ';' && (rest.starts_with("B[") || rest.starts_with("W[")) {
                return Err(Problem::at(self.line, "this move is outside any game's brackets"));
            }
        }
        Ok(false)
    }

    /// The next token of this game, or `None` after its closing bracket.
    pub(super) fn token(&mut self) -> Result<Option<Token<'a>>, Problem> {
        while self.depth > 0 {
            let (rest, line, first_line) = (self.rest(), self.line, self.first_line);
            let unclosed = || Problem::at(first_line, "the game that begins here has no closing )");
            let token = match self.advance().ok_or_else(unclosed)? {
                '[' if self.name.is_empty() => {
                    return Err(Problem::at(line, "a value has no property"));
                }
                '[' => return self.value().map(|value| Some(Token::Value(value))),
                '(' if self.depth > MAX_DEPTH => {
                    let cause = format!("variations are nested over the limit of {MAX_DEPTH}");
                    return Err(Problem::at(line, cause));
                }
                '(' => Token::Open,
                ')' => Token::Close,
                ';' => Token::Node,
                c if c.is_ascii_alphanumeric() => {
                    let length =
                        rest.bytes().take(32).take_while(u8::is_ascii_alphanumeric).count();
                    let (name, after) = rest.split_at(length);
                    if !after.trim_start().is_empty() && !after.trim_start().starts_with('[') {
                        return Err(Problem::expected(line, "a property with a value", name));
                    }
                    (self.name, self.offset) = (name, self.offset + length - 1);
                    continue;
                }
                c if c.is_whitespace() => continue,
                c => return Err(Problem::expected(line, "a property", &c.to_string())),
            };
            self.name = "";
            self.depth += u16::from(matches!(token, Token::Open));
            self.depth -= u16::from(matches!(token, Token::Close));
            return Ok((self.depth > 0).then_some(token));
        }
        Ok(None)
    }

    fn value(&mut self) -> Result<Value<'a>, Problem> {
        let (offset, line, rest) = (self.offset, self.line, self.rest());
        let mut bytes = rest.bytes().enumerate();
        let (length, closer) = loop {
            let unclosed = || Problem::at(line, "the value that begins here has no closing ]");
            match bytes.next().ok_or_else(unclosed)? {
                (length, b']') => break (length, ']'),
                (_, b'\\') => drop(bytes.next()),
                (index, b'[') => {
                    if let Some(end) = self.swallowed_bracket(&rest[..index]) {
                        break end;
                    }
                }
                _ => {}
            }
        };
        let raw = &rest[..length];
        self.offset += length + closer.len_utf8();
        self.line += raw.matches('\n').count();
        let (name, text) = (short_name(self.name), unescaped(raw));
        Ok(Value {
            offset,
            line,
            name,
            text,
            is_quoted: raw.starts_with('\\'),
            was_cut: closer != ']',
        })
    }

    /// Some programs cut a label to a number of bytes. The half character that is left then pairs
    /// with the closing bracket, and the value would run on over the next move. Given what comes
    /// before the next opening bracket, this finds such a pair.
    fn swallowed_bracket(&self, before: &str) -> Option<(usize, char)> {
        let unnamed = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
        let value = unnamed.trim_end_matches(['(', ')', ';', ' ', '\t', '\n']);
        let (index, last) = value.char_indices().next_back().filter(|last| !last.1.is_ascii())?;
        self.encoding.encode(&value[index..]).0.ends_with(b"]").then_some((index, last))
    }
}

fn unescaped(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\\') {
        return raw.into();
    }
    let (mut text, mut chars) = (String::new(), raw.chars());
    while let Some(next) = chars.next() {
        // An escaped line end is only there to keep the file's lines short.
        text.extend(if next == '\\' { chars.next().filter(|&c| c != '\n') } else { Some(next) });
    }
    text.into()
}

/// Old files pad names with small letters, as in `AddBlack`, and typed ones may have no capitals.
fn short_name(name: &str) -> Cow<'_, str> {
    if !name.contains(|c: char| c.is_ascii_lowercase()) {
        name.into()
    } else if name.contains(|c: char| c.is_ascii_uppercase()) {
        name.replace(|c: char| c.is_ascii_lowercase(), "").into()
    } else {
        name.to_ascii_uppercase().into()
    }
}

/// Whether a node, or a property whose `;` was left out, follows an opening bracket.
fn begins_game(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(';')
        || text.trim_start_matches(|c: char| c.is_ascii_uppercase()).starts_with('[')
}

/// The encoding that a `CA` property names.
pub(in crate::record::formats) fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    Encoding::for_label(bytes[start..].split(|&byte| byte == b']').next()?)
}

/// Text as the value of a property. Control codes go, since the file may be shown in a terminal.
pub(super) fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
    text.replace('\\', "\\\\").replace(']', "\\]")
}
