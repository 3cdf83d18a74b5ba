//! The study board in the line front end.

use super::Study;
use super::command::{Command, HELP, LEGEND, on_one_line};
use super::view::{Link, View};
use crate::notation::printable;
use crate::text::report::chart::{Sample, chart};
use crate::text::report::paragraph;
use std::io::{self, Write};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(5);
/// How long `show` lets the engine think, unless it is told.
const USUAL_THOUGHT: Duration = Duration::from_secs(1);

/// Serves commands until the study is left, and returns whether that was for the menu. `ask` prompts
/// for a line, and gives `None` at the end of input.
pub(in crate::text) fn run(
    mut study: Study,
    mut ask: impl FnMut() -> io::Result<Option<String>>,
) -> io::Result<bool> {
    let served = serve(&mut study, &mut ask);
    study.close().iter().try_for_each(|text| writeln!(io::stdout(), "{text}"))?;
    served
}

fn serve(
    study: &mut Study,
    ask: &mut dyn FnMut() -> io::Result<Option<String>>,
) -> io::Result<bool> {
    let (mut out, mut shown) = (io::stdout(), String::new());
    writeln!(out, "Type a move or help. An empty line shows what the engine has found.")?;
    loop {
        if let Some(picker) = &study.picker {
            writeln!(out, "{}", picker.title)?;
            (1..)
                .zip(picker.lines())
                .try_for_each(|(number, line)| writeln!(out, "{number:>4}. {line}"))?;
            writeln!(out, "Type a number to open one, or an empty line to open none.")?;
        } else if std::mem::replace(&mut shown, picture(&study.view(), false)) != shown {
            write!(out, "\n{shown}")?;
        }
        study.take_said().iter().try_for_each(|text| writeln!(out, "{text}"))?;
        let Some(line) = ask()? else { return Ok(false) };
        let picked = line.trim().parse::<usize>().ok().filter(|_| study.picker.is_some());
        match picked
            .map_or_else(|| Command::parse(&line), |it| Ok(Command::Pick(it.wrapping_sub(1))))
        {
            Ok(command @ (Command::Quit | Command::Menu)) => return Ok(command == Command::Menu),
            Ok(Command::Help) => {
                HELP.iter()
                    .try_for_each(|(words, _, use_)| writeln!(out, "  {words:<21} {use_}"))?;
                write!(out, "{}", paragraph("", LEGEND))?;
            }
            Ok(Command::Show(_)) if study.picker.take().is_some() => {}
            Ok(Command::Show(time)) => {
                think(study, time.unwrap_or(USUAL_THOUGHT));
                write!(out, "\n{}", picture(&study.view(), true))?;
                shown = picture(&study.view(), false);
            }
            Ok(Command::Comment(None)) => {
                writeln!(out, "comment {}", printable(&on_one_line(&study.view().comment)))?;
            }
            Ok(command) => {
                if matches!(command, Command::Best | Command::Line(_)) {
                    think(study, USUAL_THOUGHT);
                }
                study.obey(command);
                while study.is_proving() {
                    think(study, TICK);
                }
            }
            Err(fault) => writeln!(out, "{fault}.")?,
        }
    }
}

/// Waits for so long, or until the engine and the prover have nothing more to do.
fn think(study: &mut Study, time: Duration) {
    let started = Instant::now();
    while (study.is_thinking() || study.is_proving()) && started.elapsed() < time {
        std::thread::sleep(TICK);
        study.tick();
    }
}

/// The position in words. The engine's work changes by the moment, and is told only on request.
pub(in crate::text) fn picture(view: &View, with_engine: bool) -> String {
    let listed = |lead: &str, links: &[Link]| {
        let words: Vec<_> = links.iter().map(|link| link.text.as_str()).collect();
        if words.is_empty() { String::new() } else { paragraph(lead, &words.join(", ")) }
    };
    let mut text = format!("{}\n{}\n", view.title, view.grid.lines().join("\n"));
    let samples = view.chances.iter().enumerate().map(|(index, it)| {
        it.map(|(chance, is_forced)| Sample { chance, is_forced, is_marked: index == view.index })
    });
    if let Some(samples) =
        samples.collect::<Option<Vec<_>>>().filter(|it| with_engine && it.len() > 1)
    {
        text += &chart(&samples, view.colours);
    }
    let line = view.line.iter().enumerate().map(|(index, Link { text, .. })| {
        if index == view.index { format!("[{text}]") } else { text.clone() }
    });
    text += &paragraph("Line: ", &line.collect::<Vec<_>>().join(" "));
    text += &(listed("Next: ", &view.next) + &listed("Known: ", &view.known));
    text.extend(view.notes.iter().map(|line| paragraph("", line)));
    text += &paragraph("", &view.status);
    if with_engine || view.is_setting_up {
        text.extend(view.activity.iter().map(|line| paragraph("", line)));
        text.extend(view.lines.iter().map(|line| paragraph("  ", &line.text)));
    }
    text
}
