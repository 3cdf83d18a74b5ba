//! Our own format: one JSON object a line, which holds all that a record does.

use super::reading::{self, Found, Problem, Reading};
use super::replay::{Listed, Replay, replay};
use crate::connect4;
use crate::game::{Game, GameKind, Side};
use crate::gomoku::opening::{Opening, Taken};
use crate::gomoku::{self, BLACK, Point, WHITE};
use crate::notation::moves::strings;
use crate::notation::{self, expected};
use crate::record::tree::Board;
use crate::record::{AnyRecord, Ending, Note, Record};
use crate::search::Score;
use crate::storage::json::{VERSION, parse};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::time::Duration;

/// A game as it is stored. Other files can hold one inside an object of their own.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredGame {
    version: u32,
    game: GameKind,
    pub(crate) players: [String; 2],
    rule: String,
    size: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    setup: Option<SetUp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) opening_rule: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) steps: Vec<StoredStep>,
    pub(crate) opening: Vec<String>,
    pub(crate) moves: Vec<StoredMove>,
    result: Option<String>,
    reason: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    detail: String,
}

#[derive(Debug, Serialize, Deserialize)]
struct SetUp {
    black: Vec<String>,
    white: Vec<String>,
    white_to_move: bool,
}

/// An action under the opening rule.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredStep {
    pub(crate) seat: Side,
    step: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ms: Option<u64>,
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

impl StoredGame {
    pub(crate) fn of(record: &AnyRecord) -> Self {
        match record {
            AnyRecord::Gomoku(record) => {
                let start = record.position_after(0);
                let is_set_up = start != gomoku::Position::new(start.size(), start.rule());
                let setup = is_set_up.then(|| {
                    let [black, white] = start.set_up_stones().map(|points| strings(&points));
                    SetUp { black, white, white_to_move: start.side_to_move() == WHITE }
                });
                let (rule, size) = (start.rule().to_string(), start.size().to_string());
                Self { setup, ..Self::with_moves(record, GameKind::Gomoku, rule, size) }
            }
            AnyRecord::Connect4(record) => {
                let size = record.position().size().to_string();
                Self::with_moves(record, GameKind::Connect4, "standard".into(), size)
            }
        }
    }

    fn with_moves<G: Game>(record: &Record<G>, game: GameKind, rule: String, size: String) -> Self {
        let stored = |(_, played, note): (Side, G::Move, Note)| StoredMove {
            played: played.to_string(),
            ms: note.time.map(|time| time.as_millis() as u64),
            score: note.score.map(|score| match score {
                Score::Estimate(value) => StoredScore::Estimate(value),
                proof => StoredScore::Proof(proof.to_string()),
            }),
        };
        let step = |&Taken { seat, action, time }: &Taken| StoredStep {
            seat,
            step: action.to_string(),
            ms: time.map(|time| time.as_millis() as u64),
        };
        let (ending, ruled) = (record.ending(), record.ruled_opening());
        Self {
            version: VERSION,
            game,
            players: record.players.clone(),
            rule,
            size,
            setup: None,
            opening_rule: ruled.map(|opening| opening.rule().to_string()),
            steps: ruled.iter().flat_map(|opening| opening.history()).map(step).collect(),
            opening: strings(&record.position().moves()[..record.opening_length()]),
            moves: record.moves().skip(record.opening_length()).map(stored).collect(),
            result: ending.as_ref().map(|ending| ending.outcome.word().into()),
            reason: ending.as_ref().map(|ending| ending.reason.to_string()),
            detail: ending.map(|ending| ending.detail).unwrap_or_default(),
        }
    }

    /// How the game ended, if it did.
    pub(crate) fn ending(&self) -> Result<Option<Ending>, String> {
        let ending =
            self.result.as_ref().map(|result| reading::ending(result, self.reason.as_deref()));
        Ok(ending.transpose()?.map(|ending| Ending { detail: self.detail.clone(), ..ending }))
    }

    /// The game, if every move in it can be played.
    pub(crate) fn record(&self) -> Result<AnyRecord, String> {
        fn whole<G: Board>(game: Replay<G>) -> Result<Record<G>, String> {
            game.fault.map_or(Ok(game.record), |fault| Err(fault.problem.cause))
        }
        match self.game {
            GameKind::Gomoku => whole(self.gomoku(Some(Point::PASS))?).map(AnyRecord::from),
            GameKind::Connect4 => whole(self.connect4()?).map(AnyRecord::from),
        }
    }

    fn found(&self) -> Result<Found, String> {
        Ok(match self.game {
            GameKind::Gomoku => self.gomoku(None)?.found(),
            GameKind::Connect4 => self.connect4()?.found(),
        })
    }

    /// With `pass`, the record goes on through passes. Without, only the tree does.
    fn gomoku(&self, pass: Option<Point>) -> Result<Replay<gomoku::Position>, String> {
        let (width, height) = notation::size(&self.size)?;
        let start = self.gomoku_start(width, height).map_err(|cause| cause.to_string())?;
        let mut game = self.replayed(start, |text| match text {
            "pass" => Ok(pass),
            _ => text.parse::<Point>().map(Some).map_err(|cause| cause.to_string()),
        })?;
        if let Some(rule) = &self.opening_rule {
            let mut opening = Opening::new(rule.parse()?, game.record.position())?;
            for (number, StoredStep { step, ms, .. }) in (1..).zip(&self.steps) {
                let taken =
                    step.parse().and_then(|it| opening.act(it, ms.map(Duration::from_millis)));
                taken.map_err(|cause| format!("step {number}: {cause}"))?;
            }
            game.record.adopt_opening(opening)?;
        }
        Ok(game)
    }

    fn connect4(&self) -> Result<Replay<connect4::Position>, String> {
        let size = self.size.parse::<connect4::Size>().map_err(|cause| cause.to_string())?;
        let one_column = |text: &str| match size.parse_columns(text)?[..] {
            [column] => Ok(Some(column)),
            _ => Err(expected("one column", text)),
        };
        self.replayed(connect4::Position::new(size), one_column)
    }

    fn gomoku_start(
        &self,
        width: u32,
        height: u32,
    ) -> Result<gomoku::Position, Box<dyn std::error::Error>> {
        let (size, rule) = (gomoku::Size::new(width, height)?, self.rule.parse()?);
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

    fn replayed<G: Board>(
        &self,
        start: G,
        parse: impl Fn(&str) -> Result<Option<G::Move>, String>,
    ) -> Result<Replay<G>, String> {
        let opening = self.opening.iter().map(|text| (text, None));
        let moves = self.moves.iter().map(|stored| (&stored.played, Some(stored.note())));
        let listed = opening.chain(moves);
        let listed = listed.map(|(text, note)| Listed { line: 0, played: parse(text), note });
        let mut game = replay(start, listed, "").into_game().map_err(|problem| problem.cause)?;
        game.record.players.clone_from(&self.players);
        if let Some(ending) = self.ending()? {
            game.record.declare(ending);
        }
        Ok(game)
    }
}

impl StoredMove {
    fn note(&self) -> Note {
        let score = self.score.as_ref().and_then(|score| match score {
            StoredScore::Estimate(value) => Some(Score::Estimate(*value)),
            StoredScore::Proof(text) => Score::parse(text),
        });
        Note { time: self.ms.map(Duration::from_millis), score }
    }
}

pub(super) fn read(line: usize, text: &str) -> Reading {
    #[derive(Deserialize)]
    #[allow(clippy::zero_sized_map_values, reason = "serde can flatten a map, but not a set")]
    struct Entry {
        #[serde(flatten)]
        game: StoredGame,
        #[serde(flatten)]
        others: BTreeMap<String, IgnoredAny>,
    }
    let at_line = |cause| Problem::at(line, cause);
    let Entry { game, others } = parse(text.as_bytes()).map_err(at_line)?;
    let found = game.found().map_err(at_line)?;
    Ok(Found {
        dropped: found.dropped.map(|problem| at_line(problem.cause)),
        has_other_fields: !others.is_empty(),
        is_whole: found.is_whole && others.is_empty(),
        ..found
    })
}
