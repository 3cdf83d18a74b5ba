//! The full-screen front end: its terminal, its event loop and its pages.

mod board;
mod disc;
mod game;
mod pages;
mod panel;
mod study;
mod theme;

use self::game::GamePage;
use self::pages::MenuPage;
use self::theme::Theme;
use super::study::Study;
use super::{Home, Start};
use once_cell::sync::Lazy;
use ratatui::crossterm::event::{
    self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::crossterm::execute;
use ratatui::layout::Position;
use ratatui::{DefaultTerminal, Frame};
use std::error::Error;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// How often the clocks and the computer's thoughts are redrawn.
const TICK: Duration = Duration::from_millis(40);

/// Set by Ctrl-C as a signal, and by `kill`, so that the program can restore the
/// terminal first.
static TERMINATED: Lazy<Arc<AtomicBool>> = Lazy::new(Arc::default);

/// What a person did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Key(KeyCode),
    Click(Position),
}

/// What follows an input.
enum Next {
    Stay,
    /// The menu, with something to say.
    Menu(String),
    Open(Box<dyn Page>),
    Quit,
}

trait Page {
    /// Draws the page, and notes where things lie for the next click.
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme);

    fn handle(&mut self, input: Input, home: &Home) -> Next;

    /// A letter pressed with Ctrl.
    fn shortcut(&mut self, _letter: char) -> Next {
        Next::Stay
    }

    /// Text that the terminal says was pasted. Unless a page knows better, it counts as typed.
    fn paste(&mut self, text: &str, home: &Home) -> Next {
        let key =
            |typed| if "\r\n".contains(typed) { KeyCode::Enter } else { KeyCode::Char(typed) };
        let text = text.replace("\r\n", "\n");
        let mut results = text.chars().map(|typed| self.handle(Input::Key(key(typed)), home));
        results.find(|next| !matches!(next, Next::Stay)).unwrap_or(Next::Stay)
    }

    /// Lets time pass.
    fn tick(&mut self) {}

    /// Called before the program ends. Returns what to print once the screen is gone.
    fn close(&mut self) -> Option<String> {
        None
    }
}

/// The game that `start` begins.
fn game_page(start: Start, home: &Home) -> Result<Box<dyn Page>, String> {
    start.begin(home).map(|session| Box::new(GamePage::new(session)) as Box<dyn Page>)
}

/// Plays a game if `start` names one, and otherwise shows the menu.
pub(crate) fn run(home: &Home, start: Option<Start>) -> Result<(), Box<dyn Error>> {
    match start {
        Some(start) => run_from(game_page(start, home)?, home),
        None => run_from(Box::new(MenuPage::new(String::new())), home),
    }
}

pub(crate) fn run_study(home: &Home, study: Study) -> Result<(), Box<dyn Error>> {
    run_from(Box::new(study::StudyPage::new(study)), home)
}

fn run_from(mut page: Box<dyn Page>, home: &Home) -> Result<(), Box<dyn Error>> {
    let _ = ctrlc::set_handler(|| TERMINATED.store(true, Ordering::Relaxed));
    // `ctrlc` can catch this too, but then also the hang-up that a match under `nohup` must ignore.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&TERMINATED));
    let shown = Screen::open().and_then(|mut screen| screen.show(&mut page, home));
    if let Some(farewell) = page.close() {
        writeln!(io::stdout(), "{farewell}")?;
    }
    Ok(shown?)
}

/// The terminal in full-screen mode. It is restored when this is dropped, and by a panic.
struct Screen(DefaultTerminal);

impl Screen {
    fn open() -> io::Result<Self> {
        let screen = Self(ratatui::try_init()?);
        // The hook that ratatui has just set restores the rest, but knows nothing of the mouse.
        let restore_the_rest = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            release_mouse();
            restore_the_rest(panic);
        }));
        // An old Windows console cannot tell pasted text from typed text, and need not.
        let _ = execute!(io::stdout(), event::EnableBracketedPaste);
        execute!(io::stdout(), event::EnableMouseCapture).map(|()| screen)
    }

    fn show(&mut self, page: &mut Box<dyn Page>, home: &Home) -> io::Result<()> {
        let theme = Theme::from_environment();
        while !TERMINATED.load(Ordering::Relaxed) {
            page.tick();
            self.0.draw(|frame| page.draw(frame, theme))?;
            // A resize needs no answer: the next frame is drawn to fit.
            if !event::poll(TICK)? {
                continue;
            }
            match answer(&mut **page, event::read()?, home) {
                Next::Stay => {}
                Next::Menu(message) => *page = Box::new(MenuPage::new(message)),
                Next::Open(next) => *page = next,
                Next::Quit => break,
            }
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        release_mouse();
        let _ = ratatui::try_restore();
    }
}

fn release_mouse() {
    let _ = execute!(io::stdout(), event::DisableMouseCapture);
    let _ = execute!(io::stdout(), event::DisableBracketedPaste);
}

/// Passes an event of the terminal's to a page.
fn answer(page: &mut dyn Page, event: Event, home: &Home) -> Next {
    let input = match event {
        Event::Key(key) if key.kind == KeyEventKind::Release => return Next::Stay,
        Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => match key.code {
            KeyCode::Char('c' | 'd') => return Next::Quit,
            // What some terminals send for these two keys.
            KeyCode::Char('h') => Input::Key(KeyCode::Backspace),
            KeyCode::Char('j') => Input::Key(KeyCode::Enter),
            KeyCode::Char(letter) => return page.shortcut(letter),
            _ => return Next::Stay,
        },
        Event::Key(key) => Input::Key(key.code),
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                Input::Click(Position::new(mouse.column, mouse.row))
            }
            MouseEventKind::ScrollUp => Input::Key(KeyCode::PageUp),
            MouseEventKind::ScrollDown => Input::Key(KeyCode::PageDown),
            _ => return Next::Stay,
        },
        Event::Paste(text) => return page.paste(&text, home),
        _ => return Next::Stay,
    };
    page.handle(input, home)
}

/// Applies a key to a line being typed, and returns whether it was one that edits.
fn edit(line: &mut String, key: KeyCode) -> bool {
    const MAX_BYTES: usize = 4096;
    match key {
        KeyCode::Char(typed) if !typed.is_control() && line.len() < MAX_BYTES => line.push(typed),
        KeyCode::Backspace => drop(line.pop()),
        _ => return false,
    }
    true
}

/// The end of a line being typed, as much as fits.
fn tail(line: &str, width: u16) -> String {
    line.chars().skip(line.chars().count().saturating_sub(width.into())).collect()
}
