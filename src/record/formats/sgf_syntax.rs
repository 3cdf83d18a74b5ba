//! SGF's syntax: each game tree, reduced to the properties along its main line.
//!
//! The SGF crates give no line with an error or a property, and set no limit on nesting. This
//! scanner does both, never recurses, and keeps nothing of a variation.

use super::reading::Problem;
use crate::notation::printable;

/// Some editors open a variation at every move, so this is more than any board has points.
const MAX_NESTING: usize = 1000;
/// The most values along one main line.
const MAX_VALUES: usize = 100_000;

/// One value of a property. A property with several values gives one of these for each.
pub(super) struct Property {
    pub(super) line: usize,
    /// Which node of the main line holds it.
    pub(super) node: usize,
    pub(super) name: String,
    pub(super) value: String,
}

/// The main line of each game in a text. It ends after an error, since no later bracket can be
/// trusted.
pub(super) struct MainLines<'a> {
    rest: std::str::Chars<'a>,
    line: usize,
}

impl<'a> MainLines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text.chars(), line: 1 }
    }

    fn advance(&mut self) -> Option<char> {
        self.rest.next().inspect(|&c| self.line += usize::from(c == '\n'))
    }

    /// Reads from just inside a game's opening bracket to its closing one.
    fn tree(&mut self) -> Result<Vec<Property>, Problem> {
        let (first_line, mut depth, mut node) = (self.line, 1, 0);
        let (mut properties, mut name, mut name_is_used) = (Vec::new(), String::new(), false);
        // The main line takes the first branch each time, so it ends at the first closing bracket.
        let mut on_main_line = true;
        while depth > 0 {
            let line = self.line;
            let unclosed = || Problem::at(first_line, "the game that begins here has no closing )");
            match self.advance().ok_or_else(unclosed)? {
                '(' if depth == MAX_NESTING => {
                    let cause = format!("variations are nested over the limit of {MAX_NESTING}");
                    return Err(Problem::at(line, cause));
                }
                '[' if name.is_empty() => return Err(Problem::at(line, "a value has no property")),
                '[' if properties.len() == MAX_VALUES => {
                    let cause = format!("the main line is over the limit of {MAX_VALUES} values");
                    return Err(Problem::at(line, cause));
                }
                '[' => {
                    let value = self.value()?;
                    name_is_used = true;
                    if on_main_line {
                        properties.push(Property { line, node, name: name.clone(), value });
                    }
                }
                mark @ ('(' | ')' | ';') => {
                    if !name.is_empty() && !name_is_used {
                        return Err(Problem::expected(line, "a property with a value", &name));
                    }
                    name.clear();
                    depth = depth + usize::from(mark == '(') - usize::from(mark == ')');
                    node += usize::from(mark == ';');
                    on_main_line &= mark != ')';
                }
                c if c.is_ascii_alphanumeric() && (name_is_used || name.len() < 32) => {
                    if std::mem::take(&mut name_is_used) {
                        name.clear();
                    }
                    name.push(c);
                }
                c if c.is_whitespace() => {}
                c => return Err(Problem::expected(line, "a property", &c.to_string())),
            }
        }
        for property in &mut properties {
            property.name = short_name(&property.name);
        }
        Ok(properties)
    }

    fn value(&mut self) -> Result<String, Problem> {
        let (line, mut value) = (self.line, String::new());
        let unclosed = || Problem::at(line, "the value that begins here has no closing ]");
        loop {
            match self.advance().ok_or_else(unclosed)? {
                ']' => return Ok(value),
                '\\' => value.extend(self.advance().filter(|&escaped| escaped != '\n')),
                c => value.push(c),
            }
        }
    }
}

/// Old files pad names with small letters, as in `AddBlack`, and typed ones may have no capitals.
fn short_name(name: &str) -> String {
    if name.contains(|c: char| c.is_ascii_uppercase()) {
        name.replace(|c: char| c.is_ascii_lowercase(), "")
    } else {
        name.to_ascii_uppercase()
    }
}

impl Iterator for MainLines<'_> {
    type Item = Result<Vec<Property>, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        // Text between games, such as a mail header, is allowed. A move there is a lost bracket.
        let tree = loop {
            let rest = self.rest.as_str();
            match self.advance()? {
                '(' if begins_game(self.rest.as_str()) => break self.tree(),
                ';' if rest.starts_with(";B[") || rest.starts_with(";W[") => {
                    break Err(Problem::at(self.line, "this move is outside any game's brackets"));
                }
                _ => {}
            }
        };
        if tree.is_err() {
            self.rest = "".chars();
        }
        Some(tree)
    }
}

/// Whether a node, or a property whose `;` was left out, follows an opening bracket.
fn begins_game(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(';')
        || text.trim_start_matches(|c: char| c.is_ascii_uppercase()).starts_with('[')
}

/// Text as the value of a property.
pub(super) fn escaped(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace(']', "\\]")
}
