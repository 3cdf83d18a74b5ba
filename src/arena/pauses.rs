//! Notices when the runner itself stood still: after Ctrl-Z, or on a machine that slept or stalled.
//! The engines' clocks run on meanwhile, so a game that was in progress cannot count.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

const TICK: Duration = Duration::from_millis(20);

/// Counts the gaps between the ticks of a thread that does nothing else, and that ends with this.
pub(super) struct Pauses(Arc<Mutex<Watch>>);

struct Watch {
    shortest: Duration,
    /// By both clocks: the steady one stops while the machine sleeps, and the other can be set.
    last_tick: (Instant, SystemTime),
    count: u64,
}

impl Watch {
    fn tick(&mut self, now: (Instant, SystemTime)) -> u64 {
        let (steady, calendar) = std::mem::replace(&mut self.last_tick, now);
        let gap = (now.0 - steady).max(now.1.duration_since(calendar).unwrap_or_default());
        self.count += u64::from(gap > self.shortest);
        self.count
    }
}

impl Pauses {
    /// A pause counts well before it could use up the `tolerance`.
    pub(super) fn watch(tolerance: Duration) -> std::io::Result<Self> {
        let shortest = (tolerance / 2).clamp(5 * TICK, Duration::from_secs(1));
        let last_tick = (Instant::now(), SystemTime::now());
        let watch = Arc::new(Mutex::new(Watch { shortest, last_tick, count: 0 }));
        let shared = Arc::downgrade(&watch);
        thread::Builder::new().spawn(move || {
            while shared.upgrade().map(|watch| Self(watch).count()).is_some() {
                thread::sleep(TICK);
            }
        })?;
        Ok(Self(watch))
    }

    /// The result of `work`, unless there was a pause while it ran.
    pub(super) fn unless_paused<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let before = self.count();
        Some(work()).filter(|_| self.count() == before)
    }

    /// This is a tick too, since after a pause the caller may well wake before the thread does.
    fn count(&self) -> u64 {
        let mut watch = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        watch.tick((Instant::now(), SystemTime::now()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gap_by_either_clock_is_a_pause() {
        let (start, second) = ((Instant::now(), SystemTime::now()), Duration::from_secs(1));
        let pauses = |now| Watch { shortest: second, last_tick: start, count: 0 }.tick(now);
        assert_eq!(pauses((start.0 + TICK, start.1 + TICK)), 0);
        assert_eq!(pauses((start.0 + TICK, start.1 + 60 * second)), 1, "the machine slept");
        assert_eq!(pauses((start.0 + 2 * second, start.1 - second)), 1);
    }
}
