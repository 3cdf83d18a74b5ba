//! Our own format: one JSON object a line, which holds all that a record does.

use super::error::{Problem, expected};
use super::replay::{Listed, replay, set_up_stones};
use super::{Reading, move_list, text, words};
use crate::connect4;
use crate::game::{Game, Outcome, Side};
use crate::gomoku::{self, BLACK, Point, WHITE};
use crate::record::{AnyRecord, Ending, Note, Reason, Record};
use crate::search::Score;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// Raised when a field changes its meaning. Readers ignore fields that they do not know.
const VERSION: u32 = 1;
/// Room for the longest game and a transcript made wholly of escapes.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A game as it is stored. Other files can hold one inside an object of their own.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Stored {
    version: u32,
    game: Kind,
    pub(crate) players: [String; 2],
    rule: String,
    size: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    setup: Option<SetUp>,
    pub(crate) opening: Vec<String>,
    pub(crate) moves: Vec<StoredMove>,
    result: Option<String>,
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    detail: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Gomoku,
    Connect4,
}

#[derive(Debug, Serialize, Deserialize)]
struct SetUp {
    black: Vec<String>,
    white: Vec<String>,
    white_to_move: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredMove {
    #[serde(rename = "move")]
    pub(crate) played: String,
    pub(crate) ms: Option<u64>,
    score: Option<StoredScore>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredScore {
    Estimate(i32),
    Proof(String),
}

impl Stored {
    pub(crate) fn of(record: &AnyRecord) -> Self {
        match record {
            AnyRecord::Gomoku(record) => {
                let start = record.position_after(0);
                let is_set_up = start != gomoku::Position::new(start.size(), start.rule());
                let setup = is_set_up.then(|| {
                    let [black, white] = set_up_stones(&start).map(|points| strings(&points));
                    SetUp { black, white, white_to_move: start.side_to_move() == WHITE }
                });
                let (rule, size) = (start.rule().to_string(), start.size().to_string());
                Self { setup, ..Self::with_moves(record, Kind::Gomoku, rule, size) }
            }
            AnyRecord::Connect4(record) => {
                let size = record.position().size().to_string();
                Self::with_moves(record, Kind::Connect4, "standard".into(), size)
            }
        }
    }

    fn with_moves<G: Game>(record: &Record<G>, game: Kind, rule: String, size: String) -> Self {
        let stored = |(_, played, note): (Side, G::Move, Note)| StoredMove {
            played: played.to_string(),
            ms: note.time.map(|time| time.as_millis() as u64),
            score: note.score.map(|score| match score {
                Score::Estimate(value) => StoredScore::Estimate(value),
                proof => StoredScore::Proof(proof.to_string()),
            }),
        };
        let ending = record.ending();
        Self {
            version: VERSION,
            game,
            players: record.players.clone(),
            rule,
            size,
            setup: None,
            opening: strings(&record.position().moves()[..record.opening_length()]),
            moves: record.moves().skip(record.opening_length()).map(stored).collect(),
            result: ending.as_ref().map(|ending| words::result_word(ending.outcome).into()),
            reason: ending.as_ref().map(|ending| ending.reason.to_string()),
            detail: ending.map(|ending| ending.detail).unwrap_or_default(),
        }
    }

    /// How the game ended, if it did.
    pub(crate) fn ending(&self) -> Result<Option<Ending>, String> {
        let Some(result) = &self.result else { return Ok(None) };
        let outcome: Outcome = words::result(result)?;
        let reason = self.reason.as_deref().map_or(Ok(Reason::Unstated), words::reason)?;
        Ok(Some(Ending { outcome, reason, detail: self.detail.clone() }))
    }

    /// The game, if every move in it can be played.
    pub(crate) fn record(&self) -> Result<AnyRecord, String> {
        match self.reading(1) {
            Ok((record, None)) => Ok(record),
            Ok((_, Some(problem))) | Err(problem) => Err(problem.into_cause()),
        }
    }

    fn reading(&self, line: usize) -> Reading {
        let problem = |cause: String| Problem::at(line, cause);
        let (width, height) = words::size(&self.size).map_err(problem)?;
        match self.game {
            Kind::Gomoku => {
                let start = self.gomoku_start(width, height).map_err(|e| Problem::at(line, e))?;
                self.replayed(line, start, |text| text.parse::<Point>().map_err(|e| e.to_string()))
            }
            Kind::Connect4 => {
                let size = connect4::Size::new(width, height).map_err(|e| Problem::at(line, e))?;
                self.replayed(
                    line,
                    connect4::Position::new(size),
                    |text| match &move_list::columns(size, text)?[..] {
                        [column] => column.clone(),
                        _ => Err(expected("one column", text)),
                    },
                )
            }
        }
    }

    fn gomoku_start(
        &self,
        width: u32,
        height: u32,
    ) -> Result<gomoku::Position, Box<dyn std::error::Error>> {
        let (size, rule) = (gomoku::Size::new(width, height)?, words::rule(&self.rule)?);
        let Some(setup) = &self.setup else { return Ok(gomoku::Position::new(size, rule)) };
        let mut stones = Vec::new();
        for (points, side) in [(&setup.black, BLACK), (&setup.white, WHITE)] {
            for point in points {
                stones.push((point.parse()?, side));
            }
        }
        let mover = if setup.white_to_move { WHITE } else { BLACK };
        Ok(gomoku::Position::with_stones(size, rule, stones, mover)?)
    }

    fn replayed<G: Game>(
        &self,
        line: usize,
        start: G,
        parse: impl Fn(&str) -> Result<G::Move, String>,
    ) -> Reading
    where
        AnyRecord: From<Record<G>>,
    {
        let opening = self.opening.iter().map(|text| (text, None));
        let moves = self.moves.iter().map(|stored| (&stored.played, Some(stored.note())));
        let listed =
            opening.chain(moves).map(|(text, note)| Listed { line, played: parse(text), note });
        let (mut record, warning) = replay(start, listed, "")?;
        record.players.clone_from(&self.players);
        if let Some(ending) = self.ending().map_err(|cause| Problem::at(line, cause))? {
            record.declare(ending);
        }
        Ok((record.into(), warning))
    }
}

impl StoredMove {
    fn note(&self) -> Note {
        let score = self.score.as_ref().and_then(|score| match score {
            StoredScore::Estimate(value) => Some(Score::Estimate(*value)),
            StoredScore::Proof(text) => words::score(text),
        });
        Note { time: self.ms.map(Duration::from_millis), score }
    }
}

pub(crate) fn strings(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// A value as one line of JSON, with its line end.
pub(crate) fn line(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("these types have only text for keys");
    // JSON allows the later control codes as they are, but terminals act on them.
    let is_raw_control = |c: &char| ('\u{7f}'..='\u{9f}').contains(c);
    if !json.chars().any(|c| is_raw_control(&c)) {
        return json + "\n";
    }
    let escaped =
        |c: char| if is_raw_control(&c) { format!("\\u{:04x}", c as u32) } else { c.into() };
    json.chars().map(escaped).collect::<String>() + "\n"
}

/// Reads one line. The version is checked first, since a newer one may have any shape.
pub(crate) fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20));
    }
    let cause = |error: serde_json::Error| {
        if error.is_eof() {
            "the line is cut short".to_string()
        } else {
            error.to_string().replace(" at line 1 column ", " at column ")
        }
    };
    match serde_json::from_slice::<Versioned>(line).map_err(cause)?.version {
        VERSION => serde_json::from_slice(line).map_err(cause),
        other => Err(format!("this is format version {other}, and this program reads {VERSION}")),
    }
}

pub(super) fn read(text: &str) -> impl Iterator<Item = Reading> {
    text::lines(text).map(|(line, text)| {
        parse::<Stored>(text.as_bytes()).map_err(|cause| Problem::at(line, cause))?.reading(line)
    })
}
