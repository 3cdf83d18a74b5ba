//! What can be noted at a node of a tree.

use crate::game::Side;
use crate::search::Score;
use serde::{Deserialize, Serialize};

/// One note at a node. `M` is the game's move, which also names a place on the board.
// The JSON format stores these by their names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Property<M> {
    /// Free text, whose lines end in `\n`.
    Comment(String),
    /// A short text shown on the board.
    Label(M, String),
    /// A symbol shown on the board.
    Mark(M, Mark),
    /// An arrow from the first point to the second.
    Arrow(M, M),
    /// A line between two points.
    Line(M, M),
    /// A stone that is set up and not played, or with no side, one that is taken away.
    SetUp(M, Option<Side>),
    /// Whose turn it is after set-up stones.
    ToMove(Side),
    /// The move was given, and not chosen by its player.
    Opening,
    /// The move's thinking time, in milliseconds.
    Ms(u64),
    /// The move's worth to its player, as that player reported it.
    Score(#[serde(with = "score_as_text")] Score),
    /// The position deserves attention. `RenLib` calls its move marked.
    Hotspot,
    /// The position to show when the file is opened.
    Start,
    /// A fact about the whole game.
    Detail(Detail, String),
    /// The name and one value of an SGF property that is only carried through.
    Sgf(String, String),
}

/// A symbol on a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the shapes explain themselves")]
pub enum Mark {
    Circle,
    Square,
    Triangle,
    Cross,
    Selected,
    /// A fifth move that was offered in a renju opening, and not taken.
    RejectedFifth,
}

/// A kind of fact about a game. Its value is text, as the file had it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "most explain themselves")]
pub enum Detail {
    Event,
    Date,
    Round,
    Place,
    BlackRank,
    WhiteRank,
    /// Such as `Soosyrv-8`.
    OpeningRule,
    /// The name of a rule that is not known here.
    Rule,
    /// The result, where it says more than an [`Ending`](crate::record::Ending) can.
    Result,
    /// Free text about the whole game.
    Comment,
}

impl<M> Property<M> {
    /// The same note with each place replaced.
    pub(crate) fn try_map<N, E>(
        self,
        mut place: impl FnMut(M) -> Result<N, E>,
    ) -> Result<Property<N>, E> {
        Ok(match self {
            Self::Label(at, text) => Property::Label(place(at)?, text),
            Self::Mark(at, mark) => Property::Mark(place(at)?, mark),
            Self::Arrow(from, to) => Property::Arrow(place(from)?, place(to)?),
            Self::Line(from, to) => Property::Line(place(from)?, place(to)?),
            Self::SetUp(at, side) => Property::SetUp(place(at)?, side),
            Self::Comment(text) => Property::Comment(text),
            Self::ToMove(side) => Property::ToMove(side),
            Self::Opening => Property::Opening,
            Self::Ms(time) => Property::Ms(time),
            Self::Score(score) => Property::Score(score),
            Self::Hotspot => Property::Hotspot,
            Self::Start => Property::Start,
            Self::Detail(detail, text) => Property::Detail(detail, text),
            Self::Sgf(name, value) => Property::Sgf(name, value),
        })
    }

    pub(crate) fn map<N>(self, mut place: impl FnMut(M) -> N) -> Property<N> {
        let Ok(mapped) = self.try_map(|at| Ok::<_, std::convert::Infallible>(place(at)));
        mapped
    }

    /// Whether it tells how a move came to be played in one game, and nothing about the position.
    pub(crate) fn is_of_play(&self) -> bool {
        matches!(self, Self::Opening | Self::Ms(_) | Self::Score(_))
    }
}

mod score_as_text {
    use crate::notation::expected;
    use crate::search::Score;
    use serde::{Deserialize, Deserializer, Serializer, de};

    #[allow(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    pub(super) fn serialize<S: Serializer>(score: &Score, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(score)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Score, D::Error> {
        let text = String::deserialize(from)?;
        Score::parse(&text).ok_or_else(|| de::Error::custom(expected("a score", &text)))
    }
}
