//! The page of a game: the board, the panel beside it, and the line for typing.

use super::board::Placement;
use super::panel::{self, Buttons};
use super::theme::Theme;
use super::{Input, Next, Page, edit, game_page, study, tail};
use crate::text::command::{Command, LEGEND};
use crate::text::grid::{Content, Grid, Spot, columns};
use crate::text::session::{Event, Session, Waiting};
use crate::text::view::Banner;
use crate::text::{Home, Start};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use std::time::{Duration, Instant};

/// The columns between the board and the panel.
const GAP: u16 = 2;
/// The title, the message and the prompt.
const OTHER_ROWS: u16 = 3;
/// Between two computers each move stays on the screen this long, so that it can be followed.
const WATCHING_PACE: Duration = Duration::from_millis(350);

pub(super) struct GamePage {
    session: Box<dyn Session>,
    cursor: Spot,
    typed: String,
    message: String,
    shows_help: bool,
    /// A review that is on show, and how many of its lines are scrolled past.
    review: Option<(String, u16)>,
    /// The line for scripts, once the game has ended.
    result: Option<String>,
    last_move: Instant,
    placement: Placement,
    buttons: Buttons,
    asks_to_resign: bool,
    /// After a key that acted at once, an Enter out of habit must not make a move too.
    ignores_enter: bool,
}

impl GamePage {
    pub(super) fn new(mut session: Box<dyn Session>) -> Self {
        session.name_levels();
        let grid = session.view().grid;
        Self {
            message: format!(
                "Click, use the arrow keys and Enter, or type {}.",
                session.move_form()
            ),
            session,
            cursor: Spot { x: grid.width / 2, y: grid.height / 2 },
            typed: String::new(),
            shows_help: false,
            review: None,
            result: None,
            last_move: Instant::now(),
            placement: Placement::default(),
            buttons: Buttons::default(),
            asks_to_resign: false,
            ignores_enter: false,
        }
    }

    fn obey(&mut self, command: Result<Command, String>, home: &Home) -> Next {
        self.message.clear();
        match command {
            Ok(Command::Quit) => return Next::Quit,
            Ok(Command::Menu) => {
                let kept = self.session.leave();
                self.listen();
                return Next::Menu(if kept {
                    "The game is kept: Continue goes on with it.".into()
                } else {
                    self.message.clone()
                });
            }
            Ok(Command::Load(path)) => match game_page(Start::Load(path), home) {
                Ok(page) => return Next::Open(page),
                Err(fault) => self.message = format!("Not loaded: {fault}."),
            },
            Ok(Command::Study) => {
                match self.session.for_study().and_then(|it| study::open(home, it)) {
                    Ok(next) => {
                        self.session.leave();
                        return next;
                    }
                    Err(fault) => self.message = format!("Not opened: {fault}."),
                }
            }
            Ok(Command::Help) => self.shows_help = true,
            Ok(Command::Moves) => {
                self.message = "Page Up and Page Down go through the list.".into();
            }
            Ok(Command::Resign) if self.session.view().buttons.contains(&"resign") => {
                self.asks_to_resign = true;
            }
            Ok(command) => self.session.obey(command),
            Err(fault) => self.message = fault,
        }
        self.listen();
        Next::Stay
    }

    fn listen(&mut self) {
        let mut said = Vec::new();
        for event in self.session.take_events() {
            match event {
                Event::Changed => {}
                Event::Moved(_) => self.last_move = Instant::now(),
                Event::Reviewed(report) => {
                    self.review = Some((report, 0));
                    self.message.clear();
                }
                Event::Said(text) => said.push(text),
                Event::Ended(line) => {
                    self.result = Some(line);
                    self.message.clear();
                }
            }
        }
        if !said.is_empty() {
            self.message = said.join(" ");
        }
    }

    fn move_cursor(&mut self, dx: i8, dy: i8) {
        let grid = self.session.view().grid;
        self.cursor.x = self.cursor.x.saturating_add_signed(dx).min(grid.width - 1);
        self.cursor.y = self.cursor.y.saturating_add_signed(dy).min(grid.height - 1);
    }

    /// Puts the board, the panel and the lines above and below them in the middle of the window.
    /// Returns the whole, and the panel's place.
    fn lay_out(&mut self, window: Rect, grid: &Grid) -> (Rect, Rect) {
        // In a narrow window the board comes first, and the panel gets what is left.
        let least = Placement::least_width(grid).min(window.width);
        let width = window.width.saturating_sub(panel::LEAST_WIDTH + GAP).max(least);
        let room = Rect { width, height: window.height.saturating_sub(OTHER_ROWS), ..window };
        let board = self.placement.refit(grid, room, self.cursor).area;
        let whole = window.centered(
            Constraint::Length(board.width + GAP + panel::MOST_WIDTH),
            Constraint::Length(board.height.max(panel::LEAST_HEIGHT) + OTHER_ROWS),
        );
        let room = Rect { x: whole.x, y: whole.y + 1, ..room }.intersection(window);
        self.placement = self.placement.refit(grid, room, self.cursor);
        let (x, height) =
            (self.placement.area.right() + GAP, whole.height.saturating_sub(OTHER_ROWS));
        (whole, Rect::new(x, room.y, panel::MOST_WIDTH, height).intersection(whole))
    }

    /// A digit that is a move at once, where no column needs two. A 0 is one too, and is refused:
    /// left on the line, it would turn every later digit into text.
    fn column_of(&self, input: Input) -> Option<char> {
        let Input::Key(KeyCode::Char(digit @ '0'..='9')) = input else { return None };
        let grid = self.session.view().grid;
        (self.typed.is_empty() && grid.has_gravity && grid.width <= 9).then_some(digit)
    }

    /// Takes the answer to "Resign?". Anything but a yes is a no.
    fn answer(&mut self, input: Input) {
        self.message.clear();
        let is_yes = match input {
            Input::Key(key) => matches!(key, KeyCode::Char('y' | 'Y')),
            Input::Click(at) => self.buttons.at(at) == Some("yes"),
        };
        if is_yes {
            self.session.obey(Command::Resign);
            self.listen();
        }
        self.ignores_enter = true;
    }

    fn draw_help(&self, frame: &mut Frame<'_>, theme: Theme) {
        let mut lines = vec![
            Line::styled("Help (any key returns to the game)", theme.accent()),
            Line::from(format!(
                "To move, click, or use the arrow keys and Enter, or type {}.",
                self.session.move_form()
            )),
            Line::from(
                "Page Up, Page Down, Home and End step through the game. Esc opens the menu.",
            ),
            Line::default(),
        ];
        lines.extend(
            self.session
                .help()
                .iter()
                .map(|(words, use_)| Line::from(format!("  {words:<14} {use_}"))),
        );
        lines.extend([Line::default(), Line::from(LEGEND)]);
        if theme.has_discs() {
            lines.push(Line::from(
                "In colour, a threat is the length of the row that it would make.",
            ));
        }
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), frame.area());
    }
}

/// Draws a review from line `scrolled` on, which it keeps within the text.
fn draw_review(frame: &mut Frame<'_>, report: &str, scrolled: &mut u16, theme: Theme) {
    let [heading, body] =
        Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(frame.area());
    let text = Paragraph::new(report).wrap(Wrap { trim: false });
    *scrolled = (*scrolled).min((text.line_count(body.width) as u16).saturating_sub(body.height));
    let advice = "Review (the arrow keys scroll, s studies it, and any other key returns)";
    frame.render_widget(Line::styled(advice, theme.accent()), heading);
    frame.render_widget(text.scroll((*scrolled, 0)), body);
}

impl Page for GamePage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        if self.shows_help {
            return self.draw_help(frame, theme);
        } else if let Some((report, scrolled)) = &mut self.review {
            return draw_review(frame, report, scrolled, theme);
        }
        let mut view = self.session.view();
        if self.asks_to_resign {
            view.status = "Resign this game? Press y or n.".into();
            view.choices = vec!["yes".into(), "no".into()];
        }
        let grid = &view.grid;
        self.cursor =
            Spot { x: self.cursor.x.min(grid.width - 1), y: self.cursor.y.min(grid.height - 1) };
        if grid.has_gravity {
            let is_free =
                |&y: &u8| !matches!(grid.at(Spot { y, ..self.cursor }).content, Content::Stone(_));
            self.cursor.y = (0..grid.height).find(is_free).unwrap_or(grid.height - 1);
        }
        let (whole, beside) = self.lay_out(frame.area(), grid);
        let rows = [
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(1),
            Constraint::Length(1),
        ];
        let [title, _, remark, prompt] = Layout::vertical(rows).areas(whole);
        let heading = match &view.banner {
            Some(Banner { text, mood }) => {
                Line::styled(text.to_uppercase(), theme.banner(*mood).reversed()).centered()
            }
            None => Line::from(view.title.as_str()).bold(),
        };
        frame.render_widget(heading, title);
        let cursor = (self.session.waiting() == Waiting::Person && view.shown == view.moves.len())
            .then_some(self.cursor);
        self.placement.draw(frame.buffer_mut(), grid, cursor, theme);
        // A message has a line to itself, unless it needs more.
        let is_short = columns(&self.message) <= remark.width.into();
        let (short, long) = if is_short { (&*self.message, "") } else { ("", &*self.message) };
        frame.render_widget(Line::from(short).bold(), remark);
        self.buttons = panel::draw(frame, beside, &view, long, theme);

        let typed = tail(&self.typed, prompt.width.saturating_sub(3));
        let advice = if typed.is_empty() { " type a move or a command; ? for help" } else { "" };
        frame
            .render_widget(Line::from(vec![Span::raw(format!("> {typed}")), advice.dim()]), prompt);
        frame.set_cursor_position((prompt.x + 2 + Span::raw(typed).width() as u16, prompt.y));
    }

    fn handle(&mut self, input: Input, home: &Home) -> Next {
        if std::mem::take(&mut self.shows_help) {
            return Next::Stay;
        } else if let Some((_, scrolled)) = &mut self.review {
            match input {
                Input::Key(KeyCode::Up) => *scrolled = scrolled.saturating_sub(1),
                Input::Key(KeyCode::Down) => *scrolled += 1,
                Input::Key(KeyCode::PageUp) => *scrolled = scrolled.saturating_sub(10),
                Input::Key(KeyCode::PageDown) => *scrolled += 10,
                Input::Key(KeyCode::Char('s')) => return self.obey(Ok(Command::Study), home),
                _ => self.review = None,
            }
            return Next::Stay;
        }
        if std::mem::take(&mut self.ignores_enter) && input == Input::Key(KeyCode::Enter) {
            return Next::Stay;
        } else if std::mem::take(&mut self.asks_to_resign) {
            self.answer(input);
            return Next::Stay;
        } else if let Some(digit) = self.column_of(input) {
            self.ignores_enter = true;
            return self.obey(Ok(Command::Move(digit.into())), home);
        }
        let is_blank = self.typed.is_empty();
        let command = match input {
            Input::Click(at) => match (self.placement.spot_at(at), self.buttons.at(at)) {
                (Some(spot), _) => {
                    self.cursor = spot;
                    Ok(Command::MoveAt(spot))
                }
                (None, Some(word)) => Command::parse(word),
                (None, None) => return Next::Stay,
            },
            Input::Key(KeyCode::Enter | KeyCode::Char(' ')) if is_blank => {
                Ok(Command::MoveAt(self.cursor))
            }
            Input::Key(KeyCode::Enter) => Command::parse(&std::mem::take(&mut self.typed)),
            Input::Key(KeyCode::Char('?') | KeyCode::F(1)) if is_blank => Ok(Command::Help),
            Input::Key(KeyCode::Esc) if is_blank => Ok(Command::Menu),
            Input::Key(KeyCode::PageUp) => Command::parse("back"),
            Input::Key(KeyCode::PageDown) => Command::parse("next"),
            Input::Key(KeyCode::Home) => Command::parse("first"),
            Input::Key(KeyCode::End) => Command::parse("last"),
            Input::Key(key) => {
                match key {
                    KeyCode::Esc => self.typed.clear(),
                    KeyCode::Left => self.move_cursor(-1, 0),
                    KeyCode::Right => self.move_cursor(1, 0),
                    KeyCode::Up => self.move_cursor(0, 1),
                    KeyCode::Down => self.move_cursor(0, -1),
                    _ => drop(edit(&mut self.typed, key)),
                }
                return Next::Stay;
            }
        };
        self.obey(command, home)
    }

    fn tick(&mut self) {
        if self.session.has_person() || self.last_move.elapsed() >= WATCHING_PACE {
            self.session.advance();
        }
        self.listen();
    }

    fn close(&mut self) -> Option<String> {
        let kept = self
            .session
            .leave()
            .then(|| "The game is kept. To go on with it: flagstone play --continue".into());
        self.result.take().filter(|_| self.session.view().to_move.is_none()).or(kept)
    }
}
