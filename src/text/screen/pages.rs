//! The pages around a game: the menu, the form of choices, the file prompt and the scores.

use super::theme::Theme;
use super::{Input, Next, Page, edit, game_page, study, tail};
use crate::player::{BuiltIn, PlayerSpec};
use crate::text::command::file_named;
use crate::text::menu::{Item, store_setup, stored_setup};
use crate::text::study::Subject;
use crate::text::{Field, Home, Puzzles, Setup, Start, scores};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

/// A title, rows of which one is selected, and a note below, in the middle of the screen.
#[derive(Default)]
struct Chooser {
    selected: usize,
    /// Where the rows were drawn.
    area: Rect,
}

impl Chooser {
    fn draw(
        &mut self,
        frame: &mut Frame<'_>,
        theme: Theme,
        title: &str,
        rows: &[String],
        note: &str,
    ) {
        let area = frame.area().centered(Constraint::Length(56), Constraint::Length(18));
        let mut lines = vec![Line::styled(title, theme.accent()), Line::default()];
        lines.extend(rows.iter().enumerate().map(|(index, row)| {
            let (mark, style) = if index == self.selected {
                ('>', Style::new().reversed())
            } else {
                (' ', Style::new())
            };
            Line::styled(format!("{mark} {row} "), style)
        }));
        let below = |rows: usize, height: usize| {
            Rect { y: area.y + rows as u16, height: height as u16, ..area }.intersection(area)
        };
        frame.render_widget(Paragraph::new(lines), area);
        frame.render_widget(
            Paragraph::new(note).wrap(Wrap { trim: true }),
            below(rows.len() + 3, 18),
        );
        self.area = below(2, rows.len());
    }

    /// Moves the selection among so many rows, and returns whether the selected one was picked.
    fn handle(&mut self, input: Input, rows: usize) -> bool {
        match input {
            Input::Key(KeyCode::Up | KeyCode::BackTab) => {
                self.selected = (self.selected + rows - 1) % rows;
            }
            Input::Key(KeyCode::Down | KeyCode::Tab) => self.selected = (self.selected + 1) % rows,
            Input::Click(at) if self.area.contains(at) => {
                self.selected = usize::from(at.y - self.area.y).min(rows - 1);
                return true;
            }
            _ => return input == Input::Key(KeyCode::Enter),
        }
        false
    }
}

/// Opens the game that `start` begins, or stays and says why not.
fn open_game(start: Start, home: &Home, message: &mut String) -> Next {
    game_page(start, home).map_err(|fault| *message = fault + ".").map_or(Next::Stay, Next::Open)
}

pub(super) struct MenuPage {
    chooser: Chooser,
    message: String,
}

impl MenuPage {
    pub(super) fn new(message: String) -> Self {
        Self { chooser: Chooser::default(), message }
    }
}

impl Page for MenuPage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let rows = Item::ALL.map(|item| format!("{}. {:<10}", item as usize + 1, item.label()));
        let note = if self.message.is_empty() {
            "Click, press a number, or use the arrow keys and Enter."
        } else {
            &self.message
        };
        self.chooser.draw(frame, theme, "Flagstone: Gomoku and Connect Four", &rows, note);
    }

    fn handle(&mut self, input: Input, home: &Home) -> Next {
        let item = match input {
            Input::Key(KeyCode::Char(key)) => Item::named(&key.to_string()),
            _ => self
                .chooser
                .handle(input, Item::ALL.len())
                .then(|| Item::ALL[self.chooser.selected]),
        };
        match item {
            None => Next::Stay,
            Some(Item::New) => Next::Open(Box::new(FormPage::new(FormPurpose::NewGame, home))),
            Some(Item::Continue) => open_game(Start::Continue, home, &mut self.message),
            Some(Item::Load) => Next::Open(Box::new(LoadPage::default())),
            Some(Item::Puzzles) => Next::Open(Box::new(PuzzlesPage::default())),
            Some(Item::Study) => study::open(home, Subject::Latest).unwrap_or_else(Next::Menu),
            Some(Item::Scores) => {
                let text = scores::report(home).unwrap_or_else(|fault| fault + ".");
                Next::Open(Box::new(TextPage { text, scrolled: 0 }))
            }
            Some(Item::Settings) => {
                Next::Open(Box::new(FormPage::new(FormPurpose::Settings, home)))
            }
            Some(Item::Quit) => Next::Quit,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FormPurpose {
    NewGame,
    Settings,
}

/// A row that confirms, a row for each field, and a row that goes back.
struct FormPage {
    purpose: FormPurpose,
    setup: Setup,
    chooser: Chooser,
    /// The new value of the selected field, while it is being typed.
    typed: String,
    message: String,
}

impl FormPage {
    fn new(purpose: FormPurpose, home: &Home) -> Self {
        let (setup, fault) = stored_setup(home);
        Self {
            purpose,
            setup,
            chooser: Chooser::default(),
            typed: String::new(),
            message: fault.unwrap_or_default(),
        }
    }

    fn field(&self) -> Option<Field> {
        self.setup.fields().get(self.chooser.selected.checked_sub(1)?).copied()
    }

    fn confirm(&mut self, home: &Home) -> Next {
        match self.purpose {
            FormPurpose::NewGame => {
                open_game(Start::New(self.setup.clone(), None), home, &mut self.message)
            }
            FormPurpose::Settings => Next::Menu(store_setup(home, &self.setup)),
        }
    }
}

impl Page for FormPage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let (title, verb) = match self.purpose {
            FormPurpose::NewGame => ("New game", "Start"),
            FormPurpose::Settings => ("Settings: what a new game begins with", "Save"),
        };
        let fields = self.setup.fields().into_iter().map(|field| {
            let is_typing = self.field() == Some(field) && !self.typed.is_empty();
            let value = if is_typing {
                tail(&self.typed, 34) + "_"
            } else {
                format!("< {} >", self.setup.get(field))
            };
            let name = match (field, &self.setup.seats) {
                (Field::First, [PlayerSpec::BuiltIn(BuiltIn::Level(level)), _])
                | (Field::Second, [_, PlayerSpec::BuiltIn(BuiltIn::Level(level))])
                    if !is_typing =>
                {
                    level.name()
                }
                _ => "",
            };
            format!("{:<15}{value} {name}", field.label()).trim_end().to_owned()
        });
        let rows: Vec<_> = [verb.into()].into_iter().chain(fields).chain(["Back".into()]).collect();
        let note = match self.field() {
            _ if !self.message.is_empty() => self.message.clone(),
            Some(field) => {
                format!("Change it with Left and Right or a click, or type it: {}.", field.advice())
            }
            None => "Up and Down choose a row, and Enter picks it.".into(),
        };
        self.chooser.draw(frame, theme, title, &rows, &note);
    }

    fn handle(&mut self, input: Input, home: &Home) -> Next {
        self.message.clear();
        match (self.field(), input) {
            (_, Input::Key(KeyCode::Esc)) if self.typed.is_empty() => {
                return Next::Menu(String::new());
            }
            (_, Input::Key(KeyCode::Esc)) => self.typed.clear(),
            (Some(_), Input::Key(key)) if edit(&mut self.typed, key) => {}
            (Some(field), _) if !self.typed.is_empty() => {
                match self.setup.set(field, &self.typed) {
                    Ok(()) => {
                        self.typed.clear();
                        if matches!(
                            input,
                            Input::Key(KeyCode::Up | KeyCode::Down) | Input::Click(_)
                        ) {
                            return self.handle(input, home);
                        }
                    }
                    Err(cause) => self.message = format!("Not accepted: {cause}."),
                }
            }
            (Some(field), Input::Key(key @ (KeyCode::Left | KeyCode::Right))) => {
                self.setup.cycle(field, key == KeyCode::Right);
            }
            _ if self.chooser.handle(input, self.setup.fields().len() + 2) => match self.field() {
                Some(field) => {
                    let on_left_arrow = matches!(input, Input::Click(at) if (16..=18).contains(&(at.x - self.chooser.area.x)));
                    self.setup.cycle(field, !on_left_arrow);
                }
                None if self.chooser.selected == 0 => return self.confirm(home),
                None => return Next::Menu(String::new()),
            },
            _ => {}
        }
        Next::Stay
    }
}

#[derive(Default)]
struct PuzzlesPage {
    chooser: Chooser,
    message: String,
}

impl Page for PuzzlesPage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let labels = Puzzles::offered().into_iter().map(|(label, _)| label).chain(["Back"]);
        let rows: Vec<_> =
            (1..).zip(labels).map(|(number, label)| format!("{number}. {label}")).collect();
        let note = if self.message.is_empty() {
            "Find the win, against the best defence."
        } else {
            &self.message
        };
        self.chooser.draw(frame, theme, "Puzzles", &rows, note);
    }

    fn handle(&mut self, input: Input, home: &Home) -> Next {
        let offered = Puzzles::offered();
        let index = match input {
            Input::Key(KeyCode::Esc) => offered.len(),
            Input::Key(KeyCode::Char(key @ '1'..='9')) => key as usize - '1' as usize,
            _ if self.chooser.handle(input, offered.len() + 1) => self.chooser.selected,
            _ => return Next::Stay,
        };
        match offered.into_iter().nth(index) {
            Some((_, puzzles)) => open_game(Start::Puzzles(puzzles), home, &mut self.message),
            None => Next::Menu(String::new()),
        }
    }
}

#[derive(Default)]
struct LoadPage {
    chooser: Chooser,
    typed: String,
    message: String,
}

impl Page for LoadPage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let advice = "Type the name of a file of games, such as .sgf, .lib or .psq, or paste moves or a link. Esc goes back.";
        let note = if self.message.is_empty() { advice } else { &self.message };
        let rows = [format!("File: {}_", tail(&self.typed, 44)), "Back".into()];
        self.chooser.draw(frame, theme, "Load a game", &rows, note);
    }

    fn handle(&mut self, input: Input, home: &Home) -> Next {
        match input {
            Input::Key(KeyCode::Esc) => Next::Menu(String::new()),
            Input::Key(key) if edit(&mut self.typed, key) => Next::Stay,
            _ if !self.chooser.handle(input, 2) => Next::Stay,
            _ if self.chooser.selected == 1 => Next::Menu(String::new()),
            _ => file_named(&self.typed)
                .map_or(Next::Stay, |path| open_game(Start::Load(path), home, &mut self.message)),
        }
    }
}

struct TextPage {
    text: String,
    scrolled: u16,
}

impl Page for TextPage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let title = [
            Line::styled("Scores (Up and Down scroll; any other key returns)", theme.accent()),
            Line::default(),
        ];
        let lines: Vec<_> = title
            .into_iter()
            .chain(self.text.lines().skip(self.scrolled.into()).map(Line::from))
            .collect();
        frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: false }), frame.area());
    }

    fn handle(&mut self, input: Input, _: &Home) -> Next {
        let last = self.text.lines().count().saturating_sub(1) as u16;
        match input {
            Input::Key(KeyCode::Up | KeyCode::PageUp) => {
                self.scrolled = self.scrolled.saturating_sub(1);
            }
            Input::Key(KeyCode::Down | KeyCode::PageDown) => {
                self.scrolled = (self.scrolled + 1).min(last);
            }
            _ => return Next::Menu(String::new()),
        }
        Next::Stay
    }
}
