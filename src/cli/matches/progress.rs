//! What standard error shows while a match runs: a bar on a terminal, and otherwise a line now and
//! then. Faults are named as they happen.

use crate::arena::runner::Event;
use crate::arena::standings::Standings;
use crate::arena::table::running_score;
use crate::game::Outcome;
use crate::notation::printable;
use crate::run::journal::Entry;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::time::{Duration, Instant};

const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct Progress {
    bar: ProgressBar,
    games: usize,
    last_line: Instant,
    /// When this run began to play, and how many games there were by then.
    began: (Instant, usize),
}

impl Progress {
    pub(super) fn new(games: usize) -> Self {
        let style = ProgressStyle::with_template("[{bar:8}] {pos}/{len}{prefix}  {msg}");
        let style = style.expect("the template is valid").progress_chars("=> ");
        let bar =
            ProgressBar::new(games as u64).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, games, last_line: Instant::now(), began: (Instant::now(), 0) }
    }

    pub(super) fn show(&mut self, standings: &Standings, event: Event) {
        let (played, games) = (standings.played(), self.games);
        match event {
            Event::Ready if played > 0 => {
                self.began = (Instant::now(), played);
                self.say(&format!("Resuming: {played} of {games} games are already played."));
                if standings.is_decided_early() {
                    self.say("The SPRT has decided. Without --sprt, the match goes on to --games.");
                }
            }
            Event::Ready => self.began.0 = Instant::now(),
            Event::Played(entry) => fault(entry).iter().for_each(|fault| self.say(fault)),
            Event::Replayed(number) => {
                self.say(&format!("Game {number} is played again: the runner was paused."));
            }
        }
        if !self.bar.is_hidden() {
            self.bar.set_position(played as u64);
            self.bar.set_prefix(self.time_left(standings));
            self.bar.set_message(running_score(standings));
        } else if self.last_line.elapsed() >= LINE_INTERVAL {
            self.last_line = Instant::now();
            let (score, left) = (running_score(standings), self.time_left(standings));
            self.say(&format!("{played}/{games}  {score}{left}"));
        }
    }

    /// At the pace of this run, once it has one.
    fn time_left(&self, standings: &Standings) -> String {
        let (since, before) = self.began;
        let pace = since.elapsed().checked_div((standings.played() - before) as u32);
        let left = pace.map(|pace| pace.saturating_mul(standings.games_to_go() as u32));
        left.map(|left| format!(", about {:#} left", HumanDuration(left))).unwrap_or_default()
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
