//! Replays the habits of the real managers to an engine, and says which of them it would survive.

mod habits;
mod manager;
mod positions;
mod probe;
mod reading;
mod report;

pub(crate) use manager::Manager;
pub(crate) use probe::CheckSetup;
pub(crate) use report::{Finding, summary};

use self::habits::Habit;
use self::manager::Fault;
use self::probe::Probe;
use self::reading::Aspect;
use self::report::Verdict;
use crate::gomoku::{Rule, Size};
use crate::player::Playable;
use crate::player::external::session::Heard;
use crate::protocol::wire::{Reply, Wire};
use std::error::Error;
use std::io;
use std::time::Duration;
use strum::IntoEnumIterator;

/// Shows a finding as soon as it is made.
type Show<'a> = &'a mut dyn FnMut(&Finding) -> io::Result<()>;
type Findings = Result<Vec<Finding>, Box<dyn Error>>;

impl CheckSetup {
    /// Whether the engine refuses this Gomoku board, and accepts Connect Four's.
    pub(crate) fn plays_connect4(&self, size: Size) -> Result<bool, Box<dyn Error>> {
        let gomoku = positions::gomoku(size, Rule::default());
        let mut probe = Probe::launch(self, &gomoku, &[]).map_err(|forfeit| forfeit.detail)?;
        let mut answer_to = |command: String| {
            let answer = probe.ask(&command, Duration::ZERO, |line, _| {
                let is_answer = Reply::is_ok(line) || Reply::is_refusal(line);
                if is_answer { Heard::Answer(Ok(Reply::is_ok(line))) } else { Heard::Nothing }
            });
            answer.ok().map(|(is_ok, _)| is_ok)
        };
        // A complaint before an OK looks like a refusal, but then an OK follows whatever is asked.
        Ok(answer_to(gomoku.empty.start_command()) == Some(false)
            && answer_to(gomoku.empty.start_command()) == Some(false)
            && answer_to(positions::connect4().empty.start_command()) == Some(true))
    }

    /// The general habits are replayed on the first size and under the first rule.
    pub(crate) fn check_gomoku(&self, sizes: &[Size], rules: &[Rule], show: Show) -> Findings {
        let board = positions::gomoku;
        let mut habits = Habit::general(&board(sizes[0], rules[0]));
        habits.push(Habit::of_search_info(board(sizes[0], rules[0])));
        habits.extend(
            sizes[1..].iter().map(|&size| Habit::of_size(size.width(), board(size, rules[0]))),
        );
        habits.extend(rules.iter().map(|&rule| {
            Habit::of_rule(rule.to_string(), Manager::refereeing(rule), board(sizes[0], rule))
        }));
        self.check(habits, show)
    }

    pub(crate) fn check_connect4(&self, show: Show) -> Findings {
        let mut habits = Habit::general(&positions::connect4());
        habits.push(Habit::of_rule("four-in-a-row".into(), Manager::ALL, positions::connect4()));
        self.check(habits, show)
    }

    fn check<G: Playable>(&self, habits: Vec<Habit<G>>, show: Show) -> Findings {
        let mut examination =
            Examination { setup: self, says_ok: true, plays: true, remarks: Vec::new() };
        let mut findings = Vec::new();
        let mut publish = |finding| show(&finding).map(|()| findings.push(finding));
        for habit in habits {
            let has_it = |manager: &Manager| habit.managers.contains(manager);
            let managers: Vec<_> = self.managers.iter().copied().filter(has_it).collect();
            if !managers.is_empty() {
                let verdict = examination.replay(&habit, &managers)?;
                publish(Finding { name: habit.name, claim: habit.claim, verdict })?;
            }
        }
        for aspect in Aspect::iter() {
            if aspect.readers().iter().any(|reader| self.managers.contains(reader)) {
                let (name, claim) = aspect.name_and_claim();
                let verdict = examination.verdict_on(aspect);
                publish(Finding { name: name.into(), claim: claim.into(), verdict })?;
            }
        }
        Ok(findings)
    }
}

/// What the habits so far have shown of the engine.
struct Examination<'a> {
    setup: &'a CheckSetup,
    says_ok: bool,
    plays: bool,
    /// Each fault of the output, with the exchange that first showed it.
    remarks: Vec<(Aspect, Fault, Vec<String>)>,
}

impl Examination<'_> {
    const CANNOT_PLAY: Verdict = Verdict::Skip("it must pass play first");

    fn replay<G: Playable>(
        &mut self,
        habit: &Habit<G>,
        managers: &[Manager],
    ) -> Result<Verdict, String> {
        if !self.plays {
            return Ok(Self::CANNOT_PLAY);
        }
        let mut probe =
            Probe::launch(self.setup, &habit.positions, managers).map_err(|cause| cause.detail)?;
        probe.awaits_ok = self.says_ok;
        let result = (habit.replay)(&mut probe);
        let says_ok = probe.awaits_ok;
        let (exchange, remarks) = probe.finish();
        if habit.name == Habit::<G>::START {
            self.says_ok = says_ok;
        } else if habit.name == Habit::<G>::PLAY {
            self.plays = result.is_ok();
        }
        // The last words of an engine that has failed are no second fault.
        if result.is_ok() {
            self.remarks.extend(
                remarks.into_iter().map(|(aspect, fault)| (aspect, fault, exchange.clone())),
            );
        }
        Ok(match result.map_err(|fault| fault.among(managers)) {
            Ok(verdict) => verdict,
            Err(Some(fault)) => Verdict::Fail { fault, exchange },
            Err(None) => Verdict::Skip("not needed by these managers"),
        })
    }

    /// The first fault, minded by all who mind any.
    fn verdict_on(&self, aspect: Aspect) -> Verdict {
        let remarks = || self.remarks.iter().filter(|remark| remark.0 == aspect);
        let Some((_, first, exchange)) = remarks().next() else {
            return if self.plays { Verdict::Pass(None) } else { Self::CANNOT_PLAY };
        };
        let minds =
            |manager: &Manager| remarks().any(|remark| remark.1.minded_by.contains(manager));
        let minded_by = Manager::ALL.iter().copied().filter(minds).collect();
        Verdict::Fail { fault: Fault { minded_by, ..first.clone() }, exchange: exchange.clone() }
    }
}
