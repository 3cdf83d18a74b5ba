//! Tells a file's format from its first bytes. The extension counts only where they are unclear.

use super::{move_list, playok, pos, psq, renlib, sav};
use crate::record::database::codec;
use crate::storage::text;
use std::path::Path;

/// Follows the cause when a file is in none of them.
pub(super) const FORMATS: &str = "the formats that are read are SGF, RenLib's .lib and .pos, .psq, \
    .rec, .sav, .db, RenjuNet's XML, PlayOK's text, our JSON and JSON Lines, lists of moves and links";
/// A list of games may have a title above it, but not a whole page.
const MOST_LINES_BEFORE_A_GAME: usize = 11;

/// The formats that are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Db,
    Lib,
    Pos,
    Sgf,
    Psq,
    Rec,
    Sav,
    Rif,
    PlayOk,
    Json,
    Jsonl,
    Moves,
}

/// Whether the first lines are already sure to be those of a file that has a game on each line.
pub(super) fn has_game_on_a_line(head: &str) -> bool {
    let mut lines = head.split_inclusive('\n').filter(|line| line.ends_with('\n'));
    head.trim_start().starts_with("{\"") && head.trim().len() < head.trim_start().len()
        || !head.trim_start().starts_with(['(', '[', '<']) && lines.any(move_list::is_game)
}

/// `head` is the text of the `bytes`, which begin the file.
pub(super) fn kind(path: &Path, bytes: &[u8], head: &str) -> Option<Kind> {
    let extension = path.extension().and_then(|it| it.to_str()).map(str::to_ascii_lowercase);
    let extension = extension.as_deref().unwrap_or_default();
    let first_line = text::lines(head).next().map_or("", |(_, line)| line);
    let typed = head.lines().filter(|line| move_list::typed(line).is_some());
    let has_list = || {
        typed.clone().next().is_none()
            || typed.clone().take(MOST_LINES_BEFORE_A_GAME).any(move_list::is_game)
    };
    Some(match extension {
        _ if bytes.starts_with(renlib::MAGIC) => Kind::Lib,
        _ if codec::is_database(path, bytes) => Kind::Db,
        "lib" if bytes.first() == Some(&renlib::CENTRE) => Kind::Lib,
        "pos" if pos::fits(bytes) || !has_list() => Kind::Pos,
        _ if first_line.starts_with('{') => match first_line {
            "{" => head.contains("\"tree\"").then_some(Kind::Json)?,
            _ if first_line.contains("\"tree\":") => Kind::Json,
            _ => (extension == "jsonl" || head.contains("\"version\"")).then_some(Kind::Jsonl)?,
        },
        _ if first_line.starts_with('(') && !move_list::is_game(first_line) => Kind::Sgf,
        _ if first_line.starts_with('<') && head.contains("<database") => Kind::Rif,
        _ if psq::has_header(head) => Kind::Psq,
        _ if first_line.starts_with('[') && playok::has_tags(head) => Kind::PlayOk,
        _ if sav::has_header(head) => Kind::Sav,
        "rec" => Kind::Rec,
        "psq" => Kind::Psq,
        "sgf" => Kind::Sgf,
        "jsonl" if head.lines().any(|line| line.trim_start().starts_with("{\"")) => Kind::Jsonl,
        "rif" if first_line.starts_with('<') => Kind::Rif,
        "sav" if first_line.parse::<u8>().is_ok() => Kind::Sav,
        _ if psq::looks_like_rec(head) => Kind::Rec,
        _ if has_list() => Kind::Moves,
        _ if ["(;FF[", "(;GM[", "(;SZ[", "(;B["].iter().any(|start| head.contains(start)) => {
            Kind::Sgf
        }
        _ if pos::fits(bytes) && !bytes.iter().all(|&byte| (b'\t'..=b'~').contains(&byte)) => {
            Kind::Pos
        }
        _ => return None,
    })
}
