//! The limits that `INFO` sets, and the match clock that runs down between them.

use super::wire::{InfoKey, UNLIMITED_MS};
use crate::search::{Limits, StopSignal};
use std::num::NonZeroUsize;
use std::time::Duration;

#[derive(Debug, Default)]
pub(super) struct InfoLimits {
    /// All but the match clock.
    search: Limits,
    whole_match: Option<Duration>,
    time_left: Option<Duration>,
    /// Thinking time since `time_left` was sent or the game began, whichever was later.
    spent: Duration,
    /// The increments over the same span.
    earned: Duration,
    pub(super) pondering: bool,
}

impl InfoLimits {
    /// Takes one setting, and returns whether its key is known and its value usable.
    pub(super) fn set(&mut self, key: &str, value: i128) -> bool {
        // A century stands in for any longer time, so that no sum of times can overflow.
        let millis = Duration::from_millis(value.clamp(0, 3_000_000_000_000) as u64);
        let unless_zero = (value > 0).then(|| u64::try_from(value).unwrap_or(u64::MAX));
        match key.parse() {
            Ok(InfoKey::TimeoutTurn) if value >= 0 => self.search.turn_time = Some(millis),
            Ok(InfoKey::TimeoutMatch) if value >= 0 => {
                self.whole_match = unless_zero.and(Some(millis));
                // A `time_left` from before may be that of another game. Only with increments can
                // the clock be past the time that the game began with.
                if self.whole_match.is_some() && self.search.increment.is_zero() {
                    self.time_left = self.time_left.min(self.whole_match);
                }
            }
            Ok(InfoKey::TimeLeft) => {
                self.time_left = (value < UNLIMITED_MS.into()).then_some(millis);
                self.wind_clock();
            }
            Ok(InfoKey::TimeIncrement) if value >= 0 => self.search.increment = millis,
            Ok(InfoKey::HashSize) if value >= 0 => {
                self.search.hash_size = unless_zero.map(|kibibytes| kibibytes.saturating_mul(1024));
            }
            Ok(InfoKey::Pondering) if matches!(value, 0 | 1) => self.pondering = value == 1,
            Ok(InfoKey::ThreadNum) if value >= 1 => {
                self.search.threads = NonZeroUsize::new(value.min(1024) as usize);
            }
            Ok(InfoKey::MaxMemory) if value >= 0 => self.search.memory = unless_zero,
            // Yixin-Board lifts these two with -1.
            Ok(InfoKey::MaxDepth) if value >= -1 => {
                self.search.depth = unless_zero.map(|depth| depth.min(1000) as u32);
            }
            Ok(InfoKey::MaxNode) if value >= -1 => self.search.nodes = unless_zero,
            _ => return false,
        }
        true
    }

    pub(super) fn wind_clock(&mut self) {
        (self.spent, self.earned) = (Duration::ZERO, Duration::ZERO);
    }

    pub(super) fn charge(&mut self, thinking_time: Duration) {
        self.spent += thinking_time;
        self.earned = self.earned.saturating_add(self.search.increment);
    }

    pub(super) fn limits(&self) -> Limits {
        // A manager may add increments that it never announces, so its `time_left` is believed.
        let clock = self.time_left.or(self.whole_match);
        let time_left =
            clock.map(|clock| clock.saturating_add(self.earned).saturating_sub(self.spent));
        Limits { time_left, stop: StopSignal::default(), ..self.search.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(settings: &[(&str, i128)]) -> InfoLimits {
        let mut result = InfoLimits::default();
        for &(key, value) in settings {
            assert!(result.set(key, value), "{key} {value}");
        }
        result
    }

    fn millis_left(settings: &InfoLimits) -> Option<u128> {
        settings.limits().time_left.map(|left| left.as_millis())
    }

    #[test]
    fn a_time_left_that_was_sent_binds() {
        assert_eq!(millis_left(&with(&[("timeout_match", 0)])), None);
        assert_eq!(millis_left(&with(&[("timeout_match", 0), ("time_left", 2_147_483_647)])), None);
        assert_eq!(millis_left(&with(&[("time_left", 0), ("timeout_match", 0)])), Some(0));
        assert_eq!(millis_left(&with(&[("timeout_match", 9000), ("time_left", -7)])), Some(0));
        assert_eq!(millis_left(&with(&[("timeout_match", 9000), ("time_left", 500)])), Some(500));
        assert_eq!(millis_left(&with(&[("timeout_match", 90), ("time_left", 500)])), Some(500));
        assert_eq!(millis_left(&with(&[("time_left", 500), ("timeout_match", 90)])), Some(90));
    }

    #[test]
    fn the_match_clock_runs_down_without_time_left() {
        let mut settings = with(&[("timeout_match", 1000)]);
        settings.charge(Duration::from_millis(300));
        assert_eq!(millis_left(&settings), Some(700));
        settings.wind_clock();
        assert_eq!(millis_left(&settings), Some(1000));
    }

    #[test]
    fn each_move_earns_the_increment() {
        let mut settings = with(&[("timeout_match", 1000), ("time_increment", 500)]);
        settings.charge(Duration::from_millis(300));
        assert_eq!(millis_left(&settings), Some(1200));
        assert!(settings.set("time_left", 4000));
        assert_eq!(millis_left(&settings), Some(4000));
    }

    #[test]
    fn the_hash_size_yields_to_the_memory_cap() {
        let bytes = |settings| with(settings).limits().table_bytes();
        assert_eq!(bytes(&[("hash_size", 4096)]), 4 << 20);
        assert_eq!(bytes(&[("hash_size", 1 << 99)]), 1 << 30);
        assert_eq!(bytes(&[("hash_size", 1 << 20), ("max_memory", 22 << 20)]), 7 << 20);
    }

    #[test]
    fn unusable_values_change_nothing() {
        let mut settings = with(&[("timeout_turn", 50), ("max_node", 9), ("max_node", -1)]);
        assert!(!settings.set("timeout_turn", -1) && !settings.set("colour", 1));
        assert_eq!(settings.limits().turn_time, Some(Duration::from_millis(50)));
        assert_eq!(settings.limits().nodes, None);
    }
}
