//! The opening rules, each as a table of steps. A step names the colour whose holder takes it.

use super::Branch;
use crate::game::Side;
use crate::gomoku::{BLACK, Point, Rule, Size, WHITE};
use crate::notation::expected;
use crate::notation::moves::strings;
use Region::{Anywhere, Inside, Outside};
use Step::{Declare, Keep, Offer, Place, Reply, Swap, SwapOr};
use std::str::FromStr;
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum OpeningRule {
    Pro,
    LongPro,
    Swap1,
    Swap,
    Swap2,
    Rif,
    Yamaguchi,
    #[strum(to_string = "soosyrv-8")]
    Soosyrv8,
    #[strum(to_string = "taraguchi-10")]
    Taraguchi10,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Odd stones are black and even ones white, whoever places them.
    Place(Side, Region),
    /// A player who has just chosen White places the next stone in the same turn. After the choice
    /// of Black this step is skipped.
    Reply,
    Swap(Side),
    /// The branch's steps take the place of all that follow.
    SwapOr(Side, Branch, &'static [Step]),
    /// A number of fifth moves, from one to this.
    Declare(Side, usize),
    /// Black offers so many fifth moves, or else as many as were declared.
    Offer(Option<usize>),
    /// White keeps one of them.
    Keep,
}

/// Where a stone may go. The number is the side of a square around the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Region {
    Anywhere,
    Inside(u8),
    Outside(u8),
}

/// Renju's openings begin with these three stones.
const FIRST: Step = Place(BLACK, Inside(1));
const SECOND: Step = Place(BLACK, Inside(3));
const THIRD: Step = Place(BLACK, Inside(5));
const BY_BLACK: Step = Place(BLACK, Anywhere);
const BY_WHITE: Step = Place(WHITE, Anywhere);

impl OpeningRule {
    /// The narrowest board with room for every region, and for every number of offers.
    const LEAST_SIDE: u8 = 9;

    #[rustfmt::skip]
    pub(super) fn steps(self) -> &'static [Step] {
        match self {
            Self::Pro => &[FIRST, BY_WHITE, Place(BLACK, Outside(5))],
            Self::LongPro => &[FIRST, BY_WHITE, Place(BLACK, Outside(7))],
            Self::Swap1 => &[BY_BLACK, Swap(WHITE), Reply],
            Self::Swap => &[BY_BLACK, BY_BLACK, BY_BLACK, Swap(WHITE), Reply],
            Self::Swap2 => &[
                BY_BLACK, BY_BLACK, BY_BLACK,
                SwapOr(WHITE, Branch::AddTwo, &[BY_WHITE, BY_WHITE, Swap(BLACK), Reply]),
                Reply,
            ],
            Self::Rif => &[FIRST, SECOND, THIRD, Swap(WHITE), BY_WHITE, Offer(Some(2)), Keep],
            // The rule itself sets no limit on the number.
            Self::Yamaguchi => &[
                FIRST, SECOND, THIRD, Declare(BLACK, 16), Swap(WHITE), BY_WHITE, Offer(None), Keep,
            ],
            Self::Soosyrv8 => &[
                FIRST, SECOND, THIRD, Swap(WHITE),
                BY_WHITE, Declare(WHITE, 8), Swap(BLACK),
                Offer(None), Keep,
            ],
            Self::Taraguchi10 => &[
                FIRST, Swap(WHITE),
                Place(WHITE, Inside(3)), Swap(BLACK),
                THIRD, Swap(WHITE),
                Place(WHITE, Inside(7)), SwapOr(BLACK, Branch::OfferTen, &[Offer(Some(10)), Keep]),
                Place(BLACK, Inside(9)), Swap(WHITE),
            ],
        }
    }

    /// The rule that it belongs to. The others go with any.
    pub(crate) fn implied_rule(self) -> Option<Rule> {
        matches!(self, Self::Rif | Self::Yamaguchi | Self::Soosyrv8 | Self::Taraguchi10)
            .then_some(Rule::Renju)
    }

    /// Refuses a game that it cannot open.
    pub(crate) fn check(self, size: Size, rule: Rule) -> Result<(), String> {
        let (least, has_regions) = (Self::LEAST_SIDE, self.steps()[0] == FIRST);
        match self.implied_rule() {
            Some(implied) if implied != rule => {
                Err(format!("{self} is an opening rule of {implied}, and not of {rule}"))
            }
            _ if has_regions && size.width().min(size.height()) < least => {
                Err(format!("{self} needs a board of at least {least}x{least}"))
            }
            _ => Ok(()),
        }
    }

    /// The stones that every opening under it has.
    pub(crate) fn least_stones(self) -> usize {
        self.steps().iter().filter(|step| matches!(step, Place(..) | Keep)).count()
    }

    pub(crate) fn names() -> Vec<String> {
        strings(Self::VARIANTS)
    }
}

/// Reads a name in any of its usual spellings, such as `Soosõrv 8` or `Taraguchi`.
impl FromStr for OpeningRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let letters = |name: &str| {
            let plain = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
            plain.replace('õ', "o").replace("soosorv", "soosyrv")
        };
        let is_named = |rule: &&Self| {
            let name = rule.to_string();
            let short = name.strip_suffix("-8").or(name.strip_suffix("-10"));
            letters(text) == letters(&name) || short == Some(&letters(text))
        };
        let named = Self::VARIANTS.iter().find(is_named).copied();
        named.ok_or_else(|| expected(&format!("one of {}", Self::names().join(", ")), text.trim()))
    }
}

impl Step {
    /// The colour whose holder takes it.
    pub(crate) fn colour(self) -> Side {
        match self {
            Place(by, _) | Swap(by) | SwapOr(by, ..) | Declare(by, _) => by,
            Offer(_) => BLACK,
            Reply | Keep => WHITE,
        }
    }

    pub(crate) fn is_swap(self) -> bool {
        matches!(self, Swap(_) | SwapOr(..))
    }
}

impl Region {
    pub(crate) fn contains(self, size: Size, point: Point) -> bool {
        let square = 2 * u16::from(point.distance(size.centre())) + 1;
        match self {
            Anywhere => true,
            Inside(width) => square <= width.into(),
            Outside(width) => square > width.into(),
        }
    }

    /// Such as "in the 3x3 square, g7 to i9".
    pub(crate) fn describe(self, size: Size) -> String {
        let centre = size.centre();
        let square = |width: u8| {
            let (x, y) = (centre.x - width / 2, centre.y - width / 2);
            let (low, high) = (Point::new(x, y), Point::new(x + width - 1, y + width - 1));
            format!("the {width}x{width} square, {low} to {high}")
        };
        match self {
            Anywhere => "anywhere".into(),
            Inside(1) => format!("on the centre, {centre}"),
            Inside(width) => format!("in {}", square(width)),
            Outside(width) => format!("outside {}", square(width)),
        }
    }
}
