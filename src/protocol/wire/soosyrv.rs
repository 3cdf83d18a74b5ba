//! Soosyrv-8 in Yixin-Board's words, in both directions.

use super::{Keyword, Reply, Wire};
use crate::game::Game;
use crate::gomoku::opening::{Action, Opening, Step};
use crate::gomoku::{Point, Position};
use crate::notation::expected;

const TOPIC: &str = "SOOSORV";

/// The command that asks for the present step. There is none for the middle of a turn.
pub(crate) fn request(opening: &Opening) -> Option<String> {
    let (stones, offers) = (opening.position().moves(), opening.offers());
    let keyword = match (stones.len(), opening.step()?) {
        (0, _) => return Some(Keyword::YxSoosorvStep1.alone()),
        (3, Step::Swap(_)) => Keyword::YxSoosorvStep2,
        (3, Step::Place(..)) => Keyword::YxSoosorvStep3,
        (4, Step::Swap(_)) => Keyword::YxSoosorvStep4,
        (4, Step::Offer(_)) if offers.is_empty() => Keyword::YxSoosorvStep5,
        (4, Step::Keep) => Keyword::YxSoosorvStep6,
        _ => return None,
    };
    let count = opening.fifth_moves().filter(|_| keyword.takes_a_count());
    let first = count.map_or(keyword.alone(), |count| keyword.with(count.end()));
    let points = stones.iter().chain(&offers).map(|&point| Position::wire(point) + "\n");
    Some(first + &points.collect::<String>() + &Keyword::Done.alone())
}

/// The answer to a command, from the actions of a turn that begins with its step.
pub(crate) fn replies(keyword: Keyword, actions: &[Action]) -> Vec<String> {
    let spaced = |Point { x, y }| format!("{x} {y}");
    let swaps = if actions.first() == Some(&Action::Swap) { "YES" } else { "NO" };
    let texts = match (keyword, actions) {
        (Keyword::YxSoosorvStep2, _) => vec![format!("SWAP1 {swaps}")],
        (Keyword::YxSoosorvStep4, _) => vec![format!("SWAP2 {swaps}")],
        (_, &[Action::Place(point), Action::Declare(count)]) => {
            vec![format!("MOVE4 {} {count}", spaced(point))]
        }
        (_, &[Action::Keep(point)]) => vec![format!("MOVE5C {}", spaced(point))],
        _ => {
            let moves = (1..).zip(actions).filter_map(|(number, action)| match *action {
                Action::Place(point) => Some(format!("MOVE{number} {}", spaced(point))),
                Action::Offer(point) => Some(format!("MOVE5 {}", spaced(point))),
                _ => None,
            });
            let bracket =
                |word| (keyword == Keyword::YxSoosorvStep5).then(|| format!("MOVE5 {word}"));
            bracket("REFRESH").into_iter().chain(moves).chain(bracket("DONE")).collect()
        }
    };
    texts.iter().map(|text| Reply::Message.with(format_args!("{TOPIC} {text}"))).collect()
}

/// Adds what the text of a `MESSAGE` says to an answer, and returns whether that is now complete.
pub(crate) fn read(text: &str, actions: &mut Vec<Action>) -> Result<bool, String> {
    /// More than any answer has, which bounds memory.
    const MOST_ACTIONS: usize = 16;
    let upper = text.to_ascii_uppercase();
    let words: Vec<_> = upper.split_whitespace().collect();
    let [TOPIC, word, ref rest @ ..] = words[..] else { return Ok(false) };
    let number = |word: &str| word.parse::<u8>().map_err(|_| expected("a number", word));
    let point = |x, y| Ok::<_, String>(Point::new(number(x)?, number(y)?));
    match (word, rest) {
        ("MOVE1" | "MOVE2" | "MOVE3", [x, y]) => actions.push(Action::Place(point(x, y)?)),
        ("MOVE4", [x, y, count]) => {
            actions.extend([Action::Place(point(x, y)?), Action::Declare(number(count)?.into())]);
        }
        ("SWAP1" | "SWAP2", ["YES"]) => actions.push(Action::Swap),
        ("SWAP1" | "SWAP2", ["NO"]) => actions.push(Action::Stay),
        ("MOVE5", ["REFRESH"]) => actions.clear(),
        ("MOVE5", ["DONE"]) if !actions.is_empty() => return Ok(true),
        ("MOVE5", [x, y]) => actions.push(Action::Offer(point(x, y)?)),
        ("MOVE5C", [x, y]) => actions.push(Action::Keep(point(x, y)?)),
        _ => return Err(expected("a step of Soosyrv-8", text)),
    }
    Ok(!matches!(word, "MOVE1" | "MOVE2" | "MOVE5") || actions.len() > MOST_ACTIONS)
}
