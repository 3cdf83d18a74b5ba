//! The line front end: a printed board and a prompt, for pipes, dumb terminals and screen readers.

use super::command::{Command, LEGEND, file_named};
use super::grid::{Content, Spot};
use super::menu::{Item, store_setup, stored_setup};
use super::session::{Event, Session, Waiting};
use super::study::{self, Settings, Study, Subject};
use super::view::View;
use super::{Field, Home, Puzzles, Setup, Start, scores};
use crate::game::Side;
use crate::notation::printable;
use std::error::Error;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

/// How often a thinking player is looked in on.
const TICK: Duration = Duration::from_millis(2);
/// A line that comes this long after a computer began to think was typed, not piped in ahead.
const TYPING_DELAY: Duration = Duration::from_millis(100);

/// Input, read on a thread of its own so that clocks and computers go on meanwhile.
struct Keyboard {
    lines: Receiver<(String, Instant)>,
    /// A line that was read, but whose turn has not come.
    held: Option<(String, Instant)>,
}

impl Keyboard {
    fn new(lines: impl Iterator<Item = String> + Send + 'static) -> Self {
        let (sender, receiver) = sync_channel(1024);
        std::thread::spawn(move || {
            lines.map(|line| (line, Instant::now())).try_for_each(|line| sender.send(line))
        });
        Self { lines: receiver, held: None }
    }

    /// The next line, left in place. It waits for one a short while only.
    fn peek(&mut self) -> Result<&(String, Instant), RecvTimeoutError> {
        let line = self.held.take().map_or_else(|| self.lines.recv_timeout(TICK), Ok)?;
        Ok(self.held.insert(line))
    }

    fn next(&mut self) -> Option<String> {
        self.held.take().or_else(|| self.lines.recv().ok()).map(|(line, _)| line)
    }
}

/// Where to go when a game is left.
#[derive(PartialEq, Eq)]
enum Exit {
    Menu,
    Quit,
}

struct Plain<'a> {
    home: &'a Home,
    keyboard: Keyboard,
    /// Whether a person types the input, and so the terminal echoes it.
    is_typed: bool,
    out: io::Stdout,
}

/// Plays a game if `start` names one, and otherwise shows the menu.
pub(crate) fn run(
    home: &Home,
    start: Option<Start>,
    lines: impl Iterator<Item = String> + Send + 'static,
    is_typed: bool,
) -> Result<(), Box<dyn Error>> {
    let session = start.map(|start| start.begin(home)).transpose()?;
    let mut plain = Plain { home, keyboard: Keyboard::new(lines), is_typed, out: io::stdout() };
    let mut exit = session.map_or(Ok(Exit::Menu), |session| plain.play(session, true))?;
    while exit == Exit::Menu {
        exit = plain.menu()?;
    }
    Ok(())
}

/// Shows the study board, and then the menu if it is asked for.
pub(crate) fn run_study(
    home: &Home,
    study: Study,
    lines: impl Iterator<Item = String> + Send + 'static,
    is_typed: bool,
) -> io::Result<()> {
    let mut plain = Plain { home, keyboard: Keyboard::new(lines), is_typed, out: io::stdout() };
    if plain.study(study)? == Exit::Menu {
        while plain.menu()? == Exit::Menu {}
    }
    Ok(())
}

impl Plain<'_> {
    fn study(&mut self, study: Study) -> io::Result<Exit> {
        let wants_menu = study::plain::run(study, || self.ask("study"))?;
        Ok(if wants_menu { Exit::Menu } else { Exit::Quit })
    }

    fn prompt(&mut self, text: &str) -> io::Result<()> {
        write!(self.out, "{text}> ").and_then(|()| self.out.flush())
    }

    /// Takes the line that answers a prompt. Where no terminal has echoed it, this does.
    fn answer(&mut self) -> io::Result<Option<String>> {
        let line = self.keyboard.next();
        if !self.is_typed || line.is_none() {
            writeln!(self.out, "{}", printable(line.as_deref().unwrap_or_default()))?;
        }
        Ok(line)
    }

    fn ask(&mut self, text: &str) -> io::Result<Option<String>> {
        self.prompt(text)?;
        self.answer()
    }

    fn menu(&mut self) -> io::Result<Exit> {
        writeln!(self.out, "\nFlagstone: Gomoku and Connect Four")?;
        for (number, item) in (1..).zip(Item::ALL) {
            writeln!(self.out, "  {number}. {}", item.label())?;
        }
        let Some(line) = self.ask("menu")? else { return Ok(Exit::Quit) };
        let start = match Item::named(&line) {
            Some(Item::Quit) => return Ok(Exit::Quit),
            Some(Item::New) => self.form()?.map(|setup| Start::New(setup, None)),
            Some(Item::Continue) => Some(Start::Continue),
            Some(Item::Load) => {
                self.ask("file")?.and_then(|name| file_named(&name)).map(Start::Load)
            }
            Some(Item::Puzzles) => self.choose_puzzles()?.map(Start::Puzzles),
            Some(Item::Study) => {
                match Study::with_usual_database(Settings::new(self.home), Subject::Latest) {
                    Ok(study) => return self.study(study),
                    Err(fault) => writeln!(self.out, "{fault}.").map(|()| None)?,
                }
            }
            Some(Item::Scores) => {
                let report = scores::report(self.home).unwrap_or_else(|fault| fault + ".\n");
                write!(self.out, "{report}").map(|()| None)?
            }
            Some(Item::Settings) => {
                let outcome = self.form()?.map(|setup| store_setup(self.home, &setup));
                outcome.map_or(Ok(()), |outcome| writeln!(self.out, "{outcome}")).map(|()| None)?
            }
            None => {
                let last = Item::ALL.len();
                writeln!(self.out, "Type a number from 1 to {last}, or an item's name.")?;
                None
            }
        };
        match start.map(|start| start.begin(self.home)) {
            Some(Ok(session)) => self.play(session, false),
            Some(Err(fault)) => writeln!(self.out, "{fault}.").map(|()| Exit::Menu),
            None => Ok(Exit::Menu),
        }
    }

    fn choose_puzzles(&mut self) -> io::Result<Option<Puzzles>> {
        let mut offered = Puzzles::offered();
        for (number, (label, _)) in (1..).zip(&offered) {
            writeln!(self.out, "  {number}. {label}")?;
        }
        let line = self.ask("puzzles")?.unwrap_or_default();
        match line.trim().parse().ok().filter(|number| (1..=offered.len()).contains(number)) {
            Some(number) => Ok(Some(offered.swap_remove(number - 1).1)),
            None => writeln!(self.out, "That is not one of these numbers.").map(|()| None),
        }
    }

    /// Asks for each choice in turn, beginning from the stored ones. `None` if it is abandoned.
    fn form(&mut self) -> io::Result<Option<Setup>> {
        let (mut setup, fault) = stored_setup(self.home);
        fault.map_or(Ok(()), |fault| writeln!(self.out, "{fault}."))?;
        writeln!(self.out, "An empty line keeps the value in brackets.")?;
        let mut index = 0;
        // The opening rule has no question of its own, which would put a script's answers out of step.
        while let Some(field) =
            setup.fields().into_iter().filter(|&it| it != Field::OpeningRule).nth(index)
        {
            let (label, mut advice, mut value) = (field.label(), field.advice(), setup.get(field));
            if field == Field::Rule {
                advice = format!(
                    "{advice}; then perhaps an opening rule: {}",
                    Field::OpeningRule.advice()
                );
                value = setup.rules();
            }
            let line = self.ask(&format!("{label} ({advice}) [{value}]"))?;
            let leaves =
                |line: &String| matches!(Command::parse(line), Ok(Command::Menu | Command::Quit));
            let Some(line) = line.filter(|line| !leaves(line)) else { return Ok(None) };
            let accepted = match field {
                _ if line.trim().is_empty() => Ok(()),
                Field::Rule => setup.set_rules(&line),
                _ => setup.set(field, &line),
            };
            match accepted {
                Ok(()) => index += 1,
                Err(cause) => writeln!(self.out, "Not accepted: {}.", printable(&cause))?,
            }
        }
        Ok(Some(setup))
    }

    /// With `ends_by_itself`, a game between two computers asks for no input when it is over.
    fn play(&mut self, mut session: Box<dyn Session>, ends_by_itself: bool) -> io::Result<Exit> {
        writeln!(self.out, "Type {} to move, or help.", session.move_form())?;
        let (mut prompted, mut last_event) = (false, Instant::now());
        let exit = loop {
            session.advance();
            let events = session.take_events();
            if !events.is_empty() {
                if std::mem::take(&mut prompted) {
                    writeln!(self.out)?;
                }
                self.tell(&events, &*session)?;
                last_event = Instant::now();
            }
            if ends_by_itself
                && !session.has_person()
                && events.iter().any(|e| matches!(e, Event::Ended(_)))
            {
                return Ok(Exit::Quit);
            }
            let thinking = session.waiting() == Waiting::Computer;
            if !thinking && !std::mem::replace(&mut prompted, true) {
                self.prompt("")?;
            }
            match self.keyboard.peek() {
                Err(RecvTimeoutError::Timeout) => continue,
                Ok((line, at))
                    if !thinking
                        || *at > last_event + TYPING_DELAY && interrupts(line, self.is_typed) => {}
                Err(_) if !thinking => {}
                _ => {
                    std::thread::sleep(TICK);
                    continue;
                }
            }
            prompted = false;
            let Some(line) = self.answer()? else { break Exit::Quit };
            if let Some(exit) = self.obey(&line, &mut session)? {
                break exit;
            }
        };
        let kept = session.leave();
        self.tell(&session.take_events(), &*session)?;
        if kept {
            writeln!(self.out, "The game is kept. To go on with it: flagstone play --continue")?;
        }
        Ok(exit)
    }

    fn obey(&mut self, line: &str, session: &mut Box<dyn Session>) -> io::Result<Option<Exit>> {
        match Command::parse(line) {
            _ if line.trim().is_empty() => {}
            Ok(Command::Quit) => return Ok(Some(Exit::Quit)),
            Ok(Command::Menu) => return Ok(Some(Exit::Menu)),
            Ok(Command::Help) => {
                writeln!(self.out, "To move, type {}. The commands are:", session.move_form())?;
                session
                    .help()
                    .iter()
                    .try_for_each(|(words, use_)| writeln!(self.out, "  {words:<14} {use_}"))?;
                writeln!(self.out, "[ ] marks the winning line. {LEGEND}")?;
            }
            Ok(Command::Moves) => match session.view().moves.as_slice() {
                [] => writeln!(self.out, "No move has been played.")?,
                moves => writeln!(self.out, "{}", moves.join("\n"))?,
            },
            Ok(Command::Load(path)) => match Start::Load(path).begin(self.home) {
                Ok(loaded) => *session = loaded,
                Err(fault) => writeln!(self.out, "Not loaded: {}.", printable(&fault))?,
            },
            Ok(Command::Study) => {
                let open = |game| Study::with_usual_database(Settings::new(self.home), game);
                match session.for_study().and_then(open) {
                    Ok(study) => {
                        session.leave();
                        return self.study(study).map(Some);
                    }
                    Err(fault) => writeln!(self.out, "Not opened: {fault}.")?,
                }
            }
            Ok(command) => session.obey(command),
            Err(fault) => writeln!(self.out, "{fault}")?,
        }
        Ok(None)
    }

    fn tell(&mut self, events: &[Event], session: &dyn Session) -> io::Result<()> {
        for event in events {
            match event {
                Event::Changed => write!(self.out, "{}", picture(&session.view()))?,
                Event::Reviewed(report) => write!(self.out, "\n{report}")?,
                Event::Moved(text) | Event::Said(text) | Event::Ended(text) => {
                    writeln!(self.out, "{text}")?;
                }
            }
        }
        Ok(())
    }
}

/// Whether a line is carried out while a computer thinks. A script's lines wait their turn, so that
/// it plays the same on every run.
fn interrupts(line: &str, is_typed: bool) -> bool {
    match Command::parse(line) {
        Ok(Command::Quit) => true,
        Ok(Command::Move(_)) => false,
        _ => is_typed,
    }
}

fn picture(view: &View) -> String {
    let grid = &view.grid;
    let mut lines = vec![String::new(), view.title.clone()];
    lines.extend(view.opening.iter().map(|opening| format!("Opening: {opening}")));
    lines.extend(grid.lines());
    let top = |x| grid.at(Spot { x, y: grid.height - 1 }).content;
    let full = (0..grid.width).filter(|&x| grid.has_gravity && matches!(top(x), Content::Stone(_)));
    lines.extend(
        full.map(|x| format!("column {} is full", x + 1)).reduce(|all, next| all + ", " + &next),
    );
    for (side, shown) in Side::BOTH.into_iter().zip(&view.sides) {
        lines.push(format!(
            "{} {} ({}): {}",
            grid.letter(side),
            shown.colour,
            shown.name,
            shown.details()
        ));
    }
    lines.push(view.status.clone());
    lines.join("\n") + "\n"
}
