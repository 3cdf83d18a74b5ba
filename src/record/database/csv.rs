//! A database as a table for a spreadsheet, with the columns that Rapfi gives it.

use super::key::PASS;
use super::{Database, Entry, Evaluation, Stones};
use crate::gomoku::Point;
use std::fmt::Write;

/// A quoted cell on one line. An apostrophe keeps a spreadsheet from taking it for a formula.
fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = text.replace('\\', r"\\").replace('\u{8}', r"\b").replace('\n', r"\n");
    format!("\"{guard}{}\"", text.replace(char::is_control, " ").replace('"', "\"\""))
}

impl Database {
    /// The entries of one position's board and rule, or else all.
    pub(crate) fn to_csv(&self, like: Option<&Stones>) -> String {
        let board = like.map(|stones| stones.key().board());
        let mut entries = self.entries();
        entries.retain(|(key, _)| board.is_none_or(|board| key.board() == board));
        let mut table = String::from("index,key,label,value,depth,bound,text\n");
        for (index, (key, Entry { evaluation, text })) in entries.into_iter().enumerate() {
            let ([rule, width, height], pairs) = (key.board(), key.pairs());
            let [black, white]: [String; 2] = pairs.map(|pairs| {
                let stones = pairs.iter().filter(|&&pair| pair != PASS);
                stones.map(|&[x, y]| Point::new(x, y).to_string()).collect()
            });
            let rule = ['f', 's', 'r'][usize::from(rule)];
            let mover = ['b', 'w'][pairs[0].len() - pairs[1].len()];
            let label = match evaluation.letter() {
                Some(letter) if letter.is_alphabetic() => letter.into(),
                Some(sign) => cell(&sign.to_string()),
                None if evaluation.label == 0 => "(null)".into(),
                None => "(none)".into(),
            };
            let Evaluation { value, depth, bound, .. } = *evaluation;
            let bound = ["none", "upper", "lower", "exact"][usize::from(bound)];
            let _ = writeln!(
                table,
                "{index},{rule}-{width}-{height}-{black}-{white}-{mover},{label},{value},{depth},{bound},{}",
                cell(&String::from_utf8_lossy(text))
            );
        }
        table
    }
}
