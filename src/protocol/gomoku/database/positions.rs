//! The commands that ask about one position, or edit it.

use super::for_gui;
use crate::game::Game;
use crate::gomoku::{BLACK, Point, Position};
use crate::protocol::dialect::Refusal;
use crate::protocol::wire::{DatabaseRequest, DatabaseWord as Word, Reply, Wire, command};
use crate::record::database::{Database, Entry, Evaluation, Filter, KnownMove, Stones};

/// The GUI reads this much of a board text.
const SHOWN_BYTES: usize = 6;

/// The position that a command is about.
pub(super) struct Here<'a> {
    pub(super) database: &'a mut Database,
    pub(super) stones: Stones,
    pub(super) position: &'a Position,
}

/// The answer to a query, about a position of which nothing is known.
pub(super) fn nothing_known(word: Word) -> Vec<String> {
    answer(word, &[], None)
}

/// `word` is a query. Any other gets no answer.
fn answer(word: Word, moves: &[KnownMove], entry: Option<&Entry>) -> Vec<String> {
    let mut lines = Vec::new();
    if matches!(word, Word::YxQueryDatabaseAll | Word::YxQueryDatabaseAllT) {
        lines.push("REFRESH".into());
        lines.extend(moves.iter().map(move_line));
        lines.push("DONE".into());
    }
    if matches!(word, Word::YxQueryDatabaseText | Word::YxQueryDatabaseAllT) {
        let comment = entry.map(Entry::comment).unwrap_or_default();
        lines.push(format!("TEXT \"{}\"", comment.replace('\\', r"\\").replace('"', "\\\"")));
    }
    if word == Word::YxQueryDatabaseOne {
        let evaluation = entry.map_or(Evaluation::NULL, |entry| entry.evaluation);
        lines.push(format!("ONE {evaluation} {}", evaluation.tag().unwrap_or_default()));
    }
    lines.iter().map(|line| for_gui(line.trim_end())).collect()
}

fn move_line(KnownMove { at, evaluation, has_comment, board_text }: &KnownMove) -> String {
    let packed = |tag: String| tag.bytes().take(4).fold(0, |all, byte| all << 8 | i32::from(byte));
    let (tag, Evaluation { value, depth, bound, .. }) =
        (evaluation.tag().map_or(-1, packed), evaluation);
    let mut text = board_text.clone().unwrap_or_default();
    // The GUI must not be left with half a character.
    while text.len() > SHOWN_BYTES && !text.is_char_boundary(SHOWN_BYTES) {
        text.pop();
    }
    format!("{} {} {tag} {value} {depth} {bound} {} {text}", at.x, at.y, u8::from(*has_comment))
}

impl Here<'_> {
    /// Notes that the user has been here, which is how the GUI's tree grows.
    pub(super) fn browse(&mut self, word: Word) {
        if matches!(word, Word::YxQueryDatabaseAll | Word::YxQueryDatabaseAllT) {
            self.database.visit(&self.stones);
        }
    }

    pub(super) fn obey(&mut self, request: &DatabaseRequest) -> Result<Vec<String>, Refusal> {
        let text = request.text.as_str();
        match request.word {
            Word::YxEditTvdDatabase => {
                self.set_evaluation(text)?;
                return Ok(self.query(Word::YxQueryDatabaseOne));
            }
            Word::YxEditTextDatabase => {
                let edited = self.database.edit(&self.stones, |entry| entry.set_comment(text));
                edited.map_err(|cause| format!("is refused: {cause}"))?;
            }
            Word::YxEditLabelDatabase => self.set_board_text(text)?,
            Word::YxDeleteDatabaseOne => self.database.delete(&self.stones),
            Word::YxDeleteDatabaseAll => {
                let (filter, is_recursive) = filter(text)?;
                let count = self.database.delete_below(&self.stones, filter, is_recursive);
                let told =
                    Reply::Message.with(format_args!("Flagstone: positions deleted: {count}"));
                return Ok([vec![told], self.query(Word::YxQueryDatabaseAll)].concat());
            }
            query => return Ok(self.query(query)),
        }
        Ok(Vec::new())
    }

    fn query(&self, word: Word) -> Vec<String> {
        let mut moves = self.database.known_moves(&self.stones);
        let is_black = self.position.side_to_move() == BLACK;
        moves.retain(|known| !is_black || self.position.foul_at(known.at).is_none());
        answer(word, &moves, self.database.entry(&self.stones))
    }

    /// The mask's bits choose the label, the value and the depth.
    fn set_evaluation(&mut self, arguments: &str) -> Result<(), Refusal> {
        let usage = "takes a mask, a label from -1 to 127, a value of 16 bits and a depth of 14";
        let [mask, label @ -1..=127, value, depth] = command::numbers(arguments)?[..] else {
            return Err(usage.into());
        };
        let depth = i16::try_from(depth).ok().filter(|depth| depth.checked_mul(4).is_some());
        let (value, depth) = i16::try_from(value).ok().zip(depth).ok_or(usage)?;
        let label = match label as u8 {
            0 => Evaluation::NO_LABEL,
            letter @ (b'W' | b'L' | b'D' | b'X') => letter.to_ascii_lowercase() as i8,
            other => other as i8,
        };
        self.database.edit(&self.stones, |Entry { evaluation, .. }| {
            if mask & 1 != 0 || evaluation.label == 0 {
                evaluation.label = label;
            }
            if mask & 2 != 0 {
                evaluation.value = value;
            }
            if mask & 4 != 0 {
                (evaluation.depth, evaluation.bound) = (depth, Evaluation::EXACT);
            }
        });
        Ok(())
    }

    fn set_board_text(&mut self, arguments: &str) -> Result<(), Refusal> {
        let (point, text) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let at: Option<Point> = Position::read_move(point).and_then(Result::ok);
        let at =
            at.filter(|&at| self.stones.is_free(at)).ok_or("takes an empty point, and a text")?;
        let edited = self.database.set_board_text(&self.stones, at, text);
        edited.map_err(|cause| format!("is refused: {cause}"))
    }
}

/// Reads what follows `yxdeletedatabaseall`, such as `wlinsteprecursive 9`.
fn filter(arguments: &str) -> Result<(Filter, bool), Refusal> {
    let arguments = arguments.to_ascii_lowercase();
    let (word, number) = arguments.split_once(' ').unwrap_or((&arguments, ""));
    let name = word.strip_suffix("recursive");
    let filter = match (name.unwrap_or(word).parse(), number.trim().parse()) {
        (Ok(Filter::Within(_)), Ok(plies)) => Filter::Within(plies),
        (Ok(filter), _) if number.is_empty() && filter != Filter::Within(0) => filter,
        _ => return Err("takes w, l, wl, nonwl, wld, nonwld, wlnostep or wlinstep n".into()),
    };
    Ok((filter, name.is_some()))
}
