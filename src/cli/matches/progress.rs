//! What standard error shows while a match runs: a bar on a terminal, and otherwise a line now and
//! then. Faults are named as they happen.

use crate::arena::standings::Standings;
use crate::arena::table::running_score;
use crate::game::Outcome;
use crate::notation::printable;
use crate::run::journal::Entry;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::time::{Duration, Instant};

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct Progress {
    bar: ProgressBar,
    games: usize,
    last_line: Instant,
}

impl Progress {
    pub(super) fn new(games: usize) -> Self {
        let style = ProgressStyle::with_template("[{bar:16}] {pos}/{len}, {eta} left  {wide_msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar =
            ProgressBar::new(games as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, games, last_line: Instant::now() }
    }

    /// `entry` is the game that has just ended, or `None` when the match begins.
    pub(super) fn show(&mut self, standings: &Standings, entry: Option<&Entry>) {
        let (played, games) = (standings.played(), self.games);
        if let Some(fault) = entry.and_then(fault) {
            self.say(&fault);
        }
        if !self.bar.is_hidden() {
            self.bar.set_position(played as u64);
            self.bar.set_message(running_score(standings));
        } else if self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            self.say(&format!("{played}/{games}  {}", running_score(standings)));
        }
        if entry.is_none() && played > 0 {
            self.bar.reset_eta();
            self.say(&format!("Resuming: {played} of {games} games are already played."));
        }
    }

    /// A closed standard error must not end the match.
    fn say(&self, line: &str) {
        let _ = self.bar.suspend(|| writeln!(io::stderr(), "{}", printable(line)));
    }
}

fn fault(entry: &Entry) -> Option<String> {
    let ending = entry.game.ending().ok()?.filter(|ending| ending.reason.is_fault())?;
    let Outcome::Win(winner) = ending.outcome else { return None };
    let (number, loser, reason) = (entry.number, &entry.game.players[!winner], ending.reason);
    let separator = if ending.detail.is_empty() { "" } else { ": " };
    Some(format!("Game {number}: {loser} loses ({reason}){separator}{}", ending.detail))
}
