//! The page of a game: the board, the panel beside it, and the line for typing.

use super::board::Placement;
use super::theme::Theme;
use super::{Input, Next, Page, edit, game_page, tail};
use crate::game::Side;
use crate::text::command::{Command, HELP, LEGEND};
use crate::text::grid::{Content, Spot};
use crate::text::session::{Event, Session, Waiting};
use crate::text::view::View;
use crate::text::{Home, Start};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use std::time::{Duration, Instant};

const PANEL_WIDTH: u16 = 30;
const BUTTONS: [&str; 11] =
    ["hint", "threats", "undo", "redo", "back", "next", "resign", "review", "new", "menu", "help"];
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
    buttons: Vec<(Rect, &'static str)>,
}

impl GamePage {
    pub(super) fn new(session: Box<dyn Session>) -> Self {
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
            buttons: Vec::new(),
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
            Ok(Command::Help) => self.shows_help = true,
            Ok(Command::Moves) => {
                self.message = "Page Up and Page Down go through the list.".into();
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
                Event::Ended(line) => self.result = Some(line),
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

    fn draw_panel(&mut self, frame: &mut Frame<'_>, area: Rect, view: &View, theme: Theme) {
        let mut lines = Vec::new();
        for (side, shown) in Side::BOTH.into_iter().zip(&view.sides) {
            let stone = if theme.has_discs() { '●' } else { view.grid.letter(side) };
            let name = Span::raw(format!(" {} ({})", shown.colour, shown.name));
            lines.push(Line::from(vec![
                Span::styled(if view.to_move == Some(side) { ">" } else { " " }, theme.accent()),
                Span::styled(format!(" {stone} "), theme.stone(&view.grid, side)),
                if view.to_move == Some(side) { name.bold() } else { name },
            ]));
            lines.push(Line::from(format!(" {}, {}", shown.stones, shown.clock)));
        }
        lines.push(Line::default());
        lines.push(Line::styled(view.status.clone(), theme.accent()));
        lines.extend(view.thought.clone().map(Line::from));
        lines.extend((!self.message.is_empty()).then(|| Line::from(self.message.clone())));

        let text = Paragraph::new(lines).wrap(Wrap { trim: false });
        let rows = [
            Constraint::Length((text.line_count(area.width) as u16 + 1).max(10)),
            Constraint::Fill(1),
            Constraint::Length(4),
        ];
        let [top, list, buttons] = Layout::vertical(rows).areas(area);
        frame.render_widget(text, top);
        draw_moves(frame, Rect { height: list.height.saturating_sub(1), ..list }, view);
        self.draw_buttons(frame, buttons);
    }

    fn draw_buttons(&mut self, frame: &mut Frame<'_>, area: Rect) {
        self.buttons.clear();
        let mut at = area.as_position();
        for word in BUTTONS {
            let width = word.len() as u16 + 2;
            if at.x + width > area.right() {
                at = Position::new(area.x, at.y + 1);
            }
            let place = Rect::new(at.x, at.y, width, 1).intersection(area);
            frame.render_widget(format!("[{word}]"), place);
            self.buttons.push((place, word));
            at.x += width + 1;
        }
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
        lines.extend(HELP.iter().map(|(words, use_)| Line::from(format!("  {words:<14} {use_}"))));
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
    let advice = "Review (the arrow keys scroll; any other key returns to the game)";
    frame.render_widget(Line::styled(advice, theme.accent()), heading);
    frame.render_widget(text.scroll((*scrolled, 0)), body);
}

/// The part of the move list that holds the move on the board.
fn draw_moves(frame: &mut Frame<'_>, area: Rect, view: &View) {
    let rows = usize::from(area.height);
    let first =
        view.shown.saturating_sub(rows.div_ceil(2)).min(view.moves.len().saturating_sub(rows));
    let lines = view.moves.iter().enumerate().skip(first).take(rows).map(|(index, text)| {
        Line::styled(
            text.as_str(),
            if index + 1 == view.shown { Style::new().reversed() } else { Style::new() },
        )
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()), area);
}

impl Page for GamePage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        if self.shows_help {
            return self.draw_help(frame, theme);
        } else if let Some((report, scrolled)) = &mut self.review {
            return draw_review(frame, report, scrolled, theme);
        }
        let view = self.session.view();
        let grid = &view.grid;
        let [title, middle, prompt] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)])
                .areas(frame.area());
        frame.render_widget(Line::from(view.title.as_str()).bold(), title);

        if grid.has_gravity {
            let is_free =
                |&y: &u8| !matches!(grid.at(Spot { y, ..self.cursor }).content, Content::Stone(_));
            self.cursor.y = (0..grid.height).find(is_free).unwrap_or(grid.height - 1);
        }
        // In a narrow window the board comes first, and the panel gets what is left.
        let least = Placement::least_width(grid).min(middle.width);
        let room =
            Rect { width: middle.width.saturating_sub(PANEL_WIDTH + 2).max(least), ..middle };
        self.placement = self.placement.refit(grid, room, self.cursor);
        let cursor = (self.session.waiting() == Waiting::Person && view.shown == view.moves.len())
            .then_some(self.cursor);
        self.placement.draw(frame.buffer_mut(), grid, cursor, theme);

        let panel = Rect {
            x: self.placement.area.right() + 2,
            y: middle.y + 1,
            width: PANEL_WIDTH + 14,
            height: middle.height.min(40),
        };
        self.draw_panel(frame, panel.intersection(middle), &view, theme);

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
                _ => self.review = None,
            }
            return Next::Stay;
        }
        let is_blank = self.typed.is_empty();
        let command = match input {
            Input::Click(at) => {
                match (self.placement.spot_at(at), self.buttons.iter().find(|b| b.0.contains(at))) {
                    (Some(spot), _) => {
                        self.cursor = spot;
                        Ok(Command::MoveAt(spot))
                    }
                    (None, Some((_, word))) => Command::parse(word),
                    (None, None) => return Next::Stay,
                }
            }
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
