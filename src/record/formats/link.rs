//! Links that hold a game's moves. Nothing is ever fetched.

use crate::gomoku::{Point, Rule};
use crate::notation::expected;
use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

const SITES: [&str; 3] = ["gomocalc.com", "playok.com", "renjuportal.com"];

/// What a link holds.
pub(super) enum Content {
    /// A list of moves, and the rule that the site plays.
    Moves(String, Option<Rule>),
    /// A whole game as `PlayOK`'s text.
    PlayOk(String),
}

pub(super) fn is_link(line: &str) -> bool {
    let line = line.trim_start_matches(['<', '"']);
    let host = line.split_once('/').map_or("", |(host, _)| host).to_ascii_lowercase();
    matches!(&*host, "http:" | "https:") || SITES.iter().any(|site| host.ends_with(site))
}

pub(super) fn content(link: &str) -> Result<Content, String> {
    let link = percent_decode_str(link.trim_matches(['<', '>', '"', ',', ';'])).decode_utf8_lossy();
    let (address, fragment) = link.split_once('#').unwrap_or((&link, ""));
    let (page, query) = address.split_once('?').unwrap_or((address, ""));
    let parameter = |name| query.split('&').find_map(|pair| pair.strip_prefix(name));
    let is_at = |site| page.to_ascii_lowercase().contains(site);
    match (SITES.map(is_at), parameter("g=gm"), parameter("mvs=").or_else(|| parameter("mv="))) {
        ([true, ..], ..) if fragment.len() > 1 => {
            Ok(Content::Moves(fragment.trim_matches('/').into(), None))
        }
        ([_, true, _], Some(game), _) => match game.split_at_checked(1) {
            Some(("+" | " ", moves)) => Ok(Content::Moves(moves.into(), Some(Rule::Standard))),
            Some((".", text)) => STANDARD_PAD_INDIFFERENT
                .decode(text.replace('-', "+").replace('_', "/"))
                .map(|bytes| Content::PlayOk(String::from_utf8_lossy(&bytes).into()))
                .map_err(|_| "the link is cut short or damaged".into()),
            _ => Err("this link names a game, but does not hold its moves".into()),
        },
        ([.., true], _, Some(digits)) => Ok(Content::Moves(hex_points(digits)?, Some(Rule::Renju))),
        _ => Err(format!("this link holds no moves; those of {} do", SITES.join(", "))),
    }
}

/// A hexadecimal digit for the column and one for the row from the top, for each move on 15x15.
fn hex_points(digits: &str) -> Result<String, String> {
    let along = |digit: u8| char::from(digit).to_digit(15).map(|index| index as u8);
    let point = |pair: &[u8]| Some(Point::new(along(pair[0])?, 14 - along(*pair.get(1)?)?));
    let points = digits.as_bytes().chunks(2).map(|pair| point(pair).map(|at| at.to_string()));
    points
        .collect::<Option<_>>()
        .ok_or_else(|| expected("two digits from 0 to e for each move", digits))
}
