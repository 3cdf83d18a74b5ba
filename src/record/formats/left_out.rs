//! What a format cannot hold of a tree, counted so that the user can be told.

use crate::game::Game;
use crate::record::database::EVALUATION_PROPERTY;
use crate::record::tree::STEPS;
use crate::record::{Property, Tree};
use std::collections::BTreeMap;
use std::fmt;

/// A kind of thing that a tree holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Variation,
    /// A move of the main line that is a pass, is illegal, or follows such a one.
    LaterMove,
    /// A position that a database has no key for.
    OutOfTurn,
    Comment,
    Label,
    Mark,
    /// A hotspot, or the position to show first.
    Highlight,
    SetUp,
    /// That the sides do not simply alternate.
    Order,
    Opening,
    /// Those of an opening rule.
    Steps,
    Time,
    Score,
    /// What a database knew of a position.
    Evaluation,
    Name,
    Result,
    /// How the result came about, in words.
    Cause,
    Detail,
    Rule,
    Size,
    Sgf,
    OtherFields,
    Characters,
}

impl Part {
    /// Its words. A `#` stands for the count, and a `~` for the plural's s.
    fn words(self) -> &'static str {
        match self {
            Self::Variation => "# variation~",
            Self::LaterMove => "# move~ from a pass, a set-up or an illegal move on",
            Self::OutOfTurn => "# position~ after a pass or with stones out of turn",
            Self::Comment => "# comment~",
            Self::Label => "# label~",
            Self::Mark => "# mark~",
            Self::Highlight => "# marked position~",
            Self::SetUp => "the set-up of # stone~",
            Self::Order => {
                "the order of play (moves and passes stand for set-ups and turns missed)"
            }
            Self::Opening => "which moves were given",
            Self::Steps => "the swaps and other steps of # opening~",
            Self::Time => "# time~",
            Self::Score => "# score~",
            Self::Evaluation => "the exact value and depth of # position~",
            Self::Name => "# name~",
            Self::Result => "# result~",
            Self::Cause => "the cause of # result~",
            Self::Detail => "# detail~ such as event and date",
            Self::Rule => "the rule",
            Self::Size => "the board's size",
            Self::Sgf => "# other SGF value~",
            Self::OtherFields => "further JSON fields, such as a match's",
            Self::Characters => "characters that the encoding lacks, in # text~",
        }
    }

    fn of<M>(property: &Property<M>) -> Option<Self> {
        Some(match property {
            Property::Comment(_) => Self::Comment,
            Property::Label(..) => Self::Label,
            Property::Mark(..) | Property::Arrow(..) | Property::Line(..) => Self::Mark,
            Property::Hotspot | Property::Start => Self::Highlight,
            Property::SetUp(..) => Self::SetUp,
            Property::Opening => Self::Opening,
            // `.psq` has 0 for a time that is not known, and the moves show whose turn it is.
            Property::Ms(0) | Property::ToMove(_) => return None,
            Property::Ms(_) => Self::Time,
            Property::Score(_) => Self::Score,
            Property::Detail(..) => Self::Detail,
            Property::Sgf(name, _) if name == EVALUATION_PROPERTY => Self::Evaluation,
            Property::Sgf(name, _) if name == STEPS => Self::Steps,
            Property::Sgf(..) => Self::Sgf,
        })
    }
}

/// How many there are of each [`Part`]. It displays as `3 variations, 1 comment, the rule`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Parts(BTreeMap<Part, usize>);

impl Parts {
    /// The variations, properties, names and result of a tree.
    pub(crate) fn of<G: Game>(tree: &Tree<G>) -> Self {
        let (mut parts, mut leaves) = (Self::default(), 0);
        for id in tree.nodes() {
            leaves += usize::from(tree.children(id).next().is_none());
            tree.node(id)
                .properties
                .iter()
                .filter_map(Part::of)
                .for_each(|part| parts.add(part, 1));
        }
        parts.add(Part::Variation, leaves - 1);
        parts.add(Part::Name, tree.players.iter().filter(|name| !name.is_empty()).count());
        parts.add(Part::Result, tree.ending.iter().count());
        parts.add(Part::Cause, tree.ending.iter().filter(|it| !it.detail.is_empty()).count());
        parts
    }

    pub(crate) fn add(&mut self, part: Part, count: usize) {
        if count > 0 {
            *self.0.entry(part).or_default() += count;
        }
    }

    pub(crate) fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|(&part, &count)| self.add(part, count));
    }

    pub(crate) fn without(mut self, held: &[Part]) -> Self {
        self.0.retain(|part, _| !held.contains(part));
        self
    }

    pub(crate) fn only(mut self, wanted: Part) -> Self {
        self.0.retain(|&part, _| part == wanted);
        self
    }

    /// What these have more of than `other`.
    pub(crate) fn less(mut self, other: &Self) -> Self {
        self.0.retain(|part, count| {
            *count = count.saturating_sub(other.0.get(part).copied().unwrap_or(0));
            *count > 0
        });
        self
    }

    pub(crate) fn has(&self, part: Part) -> bool {
        self.0.contains_key(&part)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Parts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.0.iter().map(|(part, &count)| {
            part.words()
                .replace('#', &count.to_string())
                .replace('~', if count == 1 { "" } else { "s" })
        });
        f.write_str(&words.collect::<Vec<_>>().join(", "))
    }
}
