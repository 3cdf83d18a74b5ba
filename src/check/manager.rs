//! The managers: the rules that each knows, and how late each lets a move be.

use crate::gomoku::Rule;
use std::time::Duration;

/// A GUI, a referee or a client library that drives engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, strum::Display)]
pub(crate) enum Manager {
    Piskvork,
    #[value(name = "gomocupjudge")]
    #[strum(to_string = "GomocupJudge")]
    Judge,
    #[strum(to_string = "c-gomoku-cli")]
    CGomokuCli,
    #[strum(to_string = "qpiskvork")]
    Qpiskvork,
    #[strum(to_string = "Yixin-Board")]
    YixinBoard,
    #[strum(to_string = "pygomo")]
    Pygomo,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clock {
    Turn,
    Match,
}

impl Manager {
    pub(crate) const ALL: &[Self] = &[
        Self::Piskvork,
        Self::Judge,
        Self::CGomokuCli,
        Self::Qpiskvork,
        Self::YixinBoard,
        Self::Pygomo,
    ];
    /// Those that count unless others are named. A script may rely on an engine passing with
    /// them, so a manager that is added later is not among them.
    pub(crate) const USUAL: &[Self] =
        &[Self::Piskvork, Self::Judge, Self::CGomokuCli, Self::Qpiskvork, Self::YixinBoard];
    /// The largest of the tolerances. c-gomoku-cli also allows it for `OK` and for `ABOUT`.
    pub(super) const MOST_TOLERANCE: Duration = Duration::from_secs(3);

    /// Those that send this rule by its protocol number. Yixin-Board has its own for renju.
    pub(super) fn refereeing(rule: Rule) -> &'static [Self] {
        match rule {
            Rule::Freestyle | Rule::Standard => Self::ALL,
            Rule::Renju => {
                &[Self::Piskvork, Self::Judge, Self::CGomokuCli, Self::Qpiskvork, Self::Pygomo]
            }
            Rule::Caro | Rule::StandardCaro => &[Self::Piskvork, Self::Judge, Self::Qpiskvork],
        }
    }

    /// How far past a limit a move may come by default, if the manager enforces that clock.
    /// Yixin-Board only shows a notice.
    fn tolerance(self, clock: Clock) -> Option<Duration> {
        match self {
            Self::Piskvork | Self::Judge => Some(Duration::from_secs(1)),
            Self::CGomokuCli => Some(Self::MOST_TOLERANCE),
            Self::Qpiskvork => (clock == Clock::Match).then_some(Duration::ZERO),
            Self::YixinBoard | Self::Pygomo => None,
        }
    }

    /// Those under which a move loses that comes this long after the limit.
    pub(super) fn outwaited(clock: Clock, lateness: Duration) -> Vec<Self> {
        let is_outwaited = |manager: &Self| manager.tolerance(clock).is_some_and(|t| lateness > t);
        Self::ALL.iter().copied().filter(is_outwaited).collect()
    }
}

/// What is wrong, and who would mind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fault {
    pub(super) cause: String,
    pub(super) minded_by: Vec<Manager>,
}

impl Fault {
    pub(super) fn new(cause: impl Into<String>, minded_by: &[Manager]) -> Self {
        Self { cause: cause.into(), minded_by: minded_by.to_vec() }
    }

    /// The fault as far as it concerns these managers, if it does.
    pub(super) fn among(mut self, managers: &[Manager]) -> Option<Self> {
        self.minded_by.retain(|manager| managers.contains(manager));
        (!self.minded_by.is_empty()).then_some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::Manager::{CGomokuCli, Judge, Piskvork, Qpiskvork};
    use super::*;

    #[test]
    fn the_later_a_move_the_more_managers_mind() {
        let minded_by = |clock, ms| Manager::outwaited(clock, Duration::from_millis(ms));
        assert_eq!(minded_by(Clock::Match, 0), []);
        assert_eq!(minded_by(Clock::Match, 1), [Qpiskvork]);
        assert_eq!(minded_by(Clock::Turn, 1000), []);
        assert_eq!(minded_by(Clock::Turn, 1001), [Piskvork, Judge]);
        assert_eq!(minded_by(Clock::Turn, 3001), [Piskvork, Judge, CGomokuCli]);
    }
}
