//! What there is to learn from a game: for each position, its value and its best move.

use super::dataset::{GameSamples, Sample, Target};
use crate::game::{Game, Outcome, Side};
use crate::gomoku::flags::Cell;
use crate::gomoku::search::{Bound, Choices, Replay, TreeLabel};
use crate::gomoku::{Position, win_chance};
use crate::record::Record;
use crate::search::Score;

/// TD(lambda): a position's value is its own score, and for this share the next position's value.
/// At 1 it would be the game's result, which is true but noisy. Only the result checks the
/// network's confidence, since every score comes from the network itself.
const LAMBDA: f32 = 0.85;

/// The samples of a game's own positions, and of its `labels` from inside the search trees.
pub(super) fn samples_of(
    record: &Record<Position>,
    labels: &[String],
) -> Result<GameSamples, String> {
    let (position, opening) = (record.position(), record.opening_length());
    let refusal = |label: &str| format!("{label:.40} is not a label of this game");
    let parse = |text: &String| text.parse::<TreeLabel>().map_err(|()| refusal(text));
    let mut labels = labels.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    labels.sort_by_key(|label| label.root);
    let mut labels = labels.iter().peekable();

    let mut current = record.position_after(opening);
    let stones = current.stones().map(|(point, side)| (point.into(), side)).collect();
    let (size, rule) = (position.size(), position.rule());
    let mut game = GameSamples { size, rule, stones, cells: Vec::new(), samples: Vec::new() };
    let (mut turns, mut replay) = (Vec::new(), Replay::new(&current));
    for (mover, point, note) in record.moves().skip(opening) {
        while let Some(label) = labels.next_if(|label| label.root == current.moves().len()) {
            game.add_label(label, mover, &mut replay).ok_or_else(|| refusal(&label.to_string()))?;
        }
        // The longest way to lose is no example of good play.
        let best_move = (!matches!(note.score, Some(Score::Loss(_)))).then_some(point.into());
        let target = Target { value: 0.5, bound: Bound::Exact, best_move };
        let sample = replay.choices().map(|choices| game.sample(mover, &[], &choices, target));
        turns.push((mover, note.score, sample));
        game.stones.push((point.into(), mover));
        current.play(point).expect("a record's moves are legal");
        replay.play(point);
        if turns.len() % Replay::ROOM == 0 && current.outcome().is_none() {
            replay = Replay::new(&current);
        }
    }
    if let Some(label) = labels.next() {
        return Err(refusal(&label.to_string()));
    }
    game.samples.extend(with_values(turns, record.ending().map(|ending| ending.outcome)));
    Ok(game)
}

/// The samples of a game's turns with their values, from the last turn to the first.
fn with_values(
    turns: Vec<(Side, Option<Score>, Option<Sample>)>,
    outcome: Option<Outcome>,
) -> impl Iterator<Item = Sample> {
    let for_side = |side, black: f32| if side == Side::First { black } else { 1.0 - black };
    // A detour has no result, so its last score stands alone.
    let mut black_value = outcome.map(|outcome| match outcome {
        Outcome::Win(side) => for_side(side, 1.0),
        Outcome::Draw => 0.5,
    });
    turns.into_iter().rev().filter_map(move |(mover, score, sample)| {
        // A forced move is played at a glance, so its estimate would only blur the others.
        let score = score.filter(|score| score.is_forced() || sample.is_some())?;
        let lambda = if score.is_forced() { 0.0 } else { LAMBDA };
        let own = for_side(mover, win_chance(score) as f32);
        let value = *black_value.insert(own + lambda * (black_value.unwrap_or(own) - own));
        let mut sample = sample?;
        sample.target.value = for_side(mover, value);
        Some(sample)
    })
}

impl GameSamples {
    /// Adds a label from the search of the latest position, unless it does not fit that position.
    fn add_label(
        &mut self,
        label: &TreeLabel,
        root_mover: Side,
        replay: &mut Replay,
    ) -> Option<()> {
        let branch: Vec<Cell> = label.branch.iter().map(|&point| point.into()).collect();
        let choices = replay.choices_after(&branch)?;
        let (bound, best_move) = match (label.score(), label.bound) {
            // "At most a win" and "at least a loss" say nothing.
            (Score::Win(_), Bound::Upper) | (Score::Loss(_), Bound::Lower) => return Some(()),
            (Score::Loss(_), _) => (Bound::Exact, None),
            (Score::Win(_), _) => (Bound::Exact, label.best_move),
            (_, bound) => (bound, label.best_move),
        };
        let (value, best_move) = (win_chance(label.score()) as f32, best_move.map(Cell::from));
        let mover = if branch.len().is_multiple_of(2) { root_mover } else { !root_mover };
        let sample = self.sample(mover, &branch, &choices, Target { value, bound, best_move });
        self.samples.push(sample);
        Some(())
    }

    /// The sample for the stones so far, and `branch` after them.
    fn sample(
        &mut self,
        mover: Side,
        branch: &[Cell],
        choices: &Choices,
        target: Target,
    ) -> Sample {
        let first = self.cells.len();
        self.cells.extend(branch);
        if let Some(defences) = &choices.under_threat {
            self.cells.extend(defences.iter());
        }
        let defences = (self.cells.len() - first - branch.len()) as u16;
        // With no defence at all, the move played teaches nothing.
        let is_hopeless = defences == 0 && choices.under_threat.is_some();
        let target = Target { best_move: target.best_move.filter(|_| !is_hopeless), ..target };
        let (stones, cells, branch) = (self.stones.len() as u16, first as u32, branch.len() as u8);
        Sample { game: 0, stones, mover, bucket: choices.bucket, cells, branch, defences, target }
    }
}
