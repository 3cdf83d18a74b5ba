//! The page of the study board: the board and its comment, the panel, and the line for typing.

mod input;
mod panel;

use self::input::InputLine;
use self::panel::Panel;
use super::board::Placement;
use super::theme::Theme;
use super::{Input, Next, Page};
use crate::text::Home;
use crate::text::study::command::{Command, HELP, LEGEND, SetUp, on_one_line};
use crate::text::study::picker::Picker;
use crate::text::study::plain::picture;
use crate::text::study::{Settings, Study, Subject};
use ratatui::Frame;
use ratatui::crossterm::event::KeyCode;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Clear, List, ListState, Paragraph, Wrap};

const PANEL_WIDTH: u16 = 28;
const MOST_PANEL_WIDTH: u16 = 64;
/// Kept free below the board, for the comment.
const COMMENT_ROWS: u16 = 3;
const SHORTCUTS: [(char, &str); 9] = [
    ('e', "comment"),
    ('n', "numbers"),
    ('o', "open"),
    ('p', "prove"),
    ('r', "rotate"),
    ('s', "save"),
    ('t', "threats"),
    ('y', "redo"),
    ('z', "undo"),
];

pub(super) struct StudyPage {
    study: Study,
    typed: InputLine,
    message: String,
    /// Text that covers the page, and how many of its lines are scrolled past.
    overlay: Option<(String, u16)>,
    placement: Placement,
    /// What a click does, and where.
    links: Vec<(Rect, Command)>,
    /// The place in the picker, among the lines that have what is typed.
    list: ListState,
}

/// Opens the study board from another page.
pub(super) fn open(home: &Home, subject: Subject) -> Result<Next, String> {
    let study = Study::with_usual_database(Settings::new(home), subject)?;
    Ok(Next::Open(Box::new(StudyPage::new(study))))
}

impl StudyPage {
    pub(super) fn new(study: Study) -> Self {
        let (typed, message, placement, links, list) = Default::default();
        Self { study, typed, message, overlay: None, placement, links, list }
    }

    fn obey(&mut self, command: Result<Command, String>) -> Next {
        self.message.clear();
        self.list = ListState::default();
        match command {
            Ok(Command::Quit) => return Next::Quit,
            Ok(Command::Menu) => return Next::Menu(self.study.close().join(" ")),
            Ok(Command::Help) => {
                let rows = HELP.map(|(words, keys, use_)| format!("{words:<21}{keys:<11}{use_}"));
                self.overlay = Some((format!("{}\n\n{LEGEND}", rows.join("\n")), 0));
            }
            Ok(Command::Show(_)) => self.overlay = Some((picture(&self.study.view(), true), 0)),
            Ok(Command::Comment(None)) => {
                self.typed.insert(&format!("comment {}", on_one_line(&self.study.view().comment)));
            }
            Ok(command) => self.study.obey(command),
            Err(fault) => self.message = fault + ".",
        }
        self.listen();
        Next::Stay
    }

    fn listen(&mut self) {
        let said = self.study.take_said();
        if !said.is_empty() {
            self.message = said.join(" ");
        }
    }

    /// The picker's lines that have what is typed, each with its index.
    fn choices(&self) -> Vec<(usize, String)> {
        let (lines, wanted) =
            (self.study.picker.iter().flat_map(Picker::lines), self.typed.text().to_lowercase());
        lines.enumerate().filter(|(_, line)| line.to_lowercase().contains(&wanted)).collect()
    }

    fn draw_picker(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let choices = self.choices();
        self.list.select(self.list.selected().or(Some(0)));
        let list = List::new(choices.iter().map(|(_, line)| line.as_str()));
        let list = list.highlight_symbol("> ").highlight_style(Style::new().reversed());
        frame.render_stateful_widget(list, area, &mut self.list);
        let rows = area.rows().zip(&choices[self.list.offset().min(choices.len())..]);
        self.links.extend(rows.map(|(row, &(index, _))| (row, Command::Pick(index))));
    }

    /// What a key does in the picker, if it is not for the line being typed.
    fn pick(&mut self, key: KeyCode) -> Option<Result<Command, String>> {
        match key {
            KeyCode::Up => self.list.select_previous(),
            KeyCode::Down => self.list.select_next(),
            KeyCode::PageUp => self.list.scroll_up_by(10),
            KeyCode::PageDown => self.list.scroll_down_by(10),
            KeyCode::Esc => (self.study.picker, self.typed) = Default::default(),
            KeyCode::Enter => {
                let choices = self.choices();
                let chosen = choices.get(self.list.selected().unwrap_or(0)).or(choices.last());
                let typed = self.typed.take();
                // Text that no line has may be a file elsewhere.
                return Some(Ok(chosen.map_or(Command::Paste(typed), |it| Command::Pick(it.0))));
            }
            _ => {
                self.typed.edit(key);
                self.list = ListState::default();
            }
        }
        None
    }

    /// What a key does on the board. Most belong to the line for typing once that has any text.
    fn command_of(&mut self, key: KeyCode) -> Option<Result<Command, String>> {
        let word = match key {
            KeyCode::Enter if !self.typed.is_empty() => {
                return Some(Command::parse(&self.typed.take()));
            }
            KeyCode::Esc if !self.typed.is_empty() => {
                self.typed.take();
                return None;
            }
            _ if !self.typed.is_empty() => "",
            KeyCode::Esc if self.study.view().is_setting_up => {
                return Some(Ok(Command::SetUp(SetUp::Cancel)));
            }
            KeyCode::Esc => "menu",
            KeyCode::Left | KeyCode::PageUp => "back",
            KeyCode::Right | KeyCode::PageDown => "next",
            KeyCode::Home => "first",
            KeyCode::End => "last",
            KeyCode::Up => "up",
            KeyCode::Down => "down",
            KeyCode::Char(' ') => "best",
            KeyCode::Tab => "engine",
            KeyCode::Delete => "prune",
            KeyCode::Char('?') | KeyCode::F(1) => "help",
            _ => "",
        };
        if word.is_empty() {
            self.typed.edit(key);
        }
        (!word.is_empty()).then(|| Command::parse(word))
    }

    fn draw_board(&mut self, frame: &mut Frame<'_>, [title, middle]: [Rect; 2], theme: Theme) {
        let view = self.study.view();
        frame.render_widget(Line::from(view.title.as_str()).bold(), title);
        // In a small window the board comes first, and the panel and the comment get what is left.
        let least = (Placement::least_width(&view.grid), u16::from(view.grid.height) + 1);
        let width = middle.width.saturating_sub(PANEL_WIDTH + 2).max(least.0);
        let height = middle.height.saturating_sub(COMMENT_ROWS).max(least.1);
        let room = Rect { width, height, ..middle }.intersection(middle);
        self.placement = self.placement.refit(&view.grid, room, view.focus);
        self.placement.draw(frame.buffer_mut(), &view.grid, None, theme);

        let board = self.placement.area;
        let beside = Rect { x: board.right() + 2, width: MOST_PANEL_WIDTH, ..middle };
        let room = beside.intersection(middle);
        if !room.is_empty() {
            Panel { frame, theme, room, links: &mut self.links }.draw(&view);
        }
        let below = Rect {
            y: board.bottom(),
            height: middle.bottom().saturating_sub(board.bottom()),
            ..board
        };
        let notes = Paragraph::new(view.notes.join("\n")).wrap(Wrap { trim: false });
        let is_cut = notes.line_count(below.width) > below.height.into();
        frame.render_widget(notes, below);
        if let Some(last) = below.rows().next_back().filter(|_| is_cut) {
            frame.render_widget(Clear, last);
            frame.render_widget("... show has the rest".dim(), last);
            self.links.push((last, Command::Show(None)));
        }
    }
}

impl Page for StudyPage {
    fn draw(&mut self, frame: &mut Frame<'_>, theme: Theme) {
        let rows = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(1)];
        let [title, middle, prompt] = Layout::vertical(rows).areas(frame.area());
        self.links.clear();
        if let Some((text, scrolled)) = &mut self.overlay {
            let (text, body) =
                (Paragraph::new(text.as_str()).wrap(Wrap { trim: false }), middle.union(prompt));
            *scrolled =
                (*scrolled).min((text.line_count(body.width) as u16).saturating_sub(body.height));
            let advice = "The arrow keys scroll; any other key returns to the board";
            frame.render_widget(Line::styled(advice, theme.accent()), title);
            return frame.render_widget(text.scroll((*scrolled, 0)), body);
        }
        let advice = if let Some(picker) = &self.study.picker {
            frame.render_widget(
                Line::styled(format!("Open: {}", picker.title), theme.accent()),
                title,
            );
            self.draw_picker(frame, middle);
            " type to narrow the list; Enter opens, and Esc goes back"
        } else {
            self.draw_board(
                frame,
                [title, Rect { height: middle.height.saturating_sub(1), ..middle }],
                theme,
            );
            " type a move or a command; ? for help"
        };
        // A long message covers the last rows, so that the board does not move.
        let message =
            Paragraph::new(self.message.as_str()).style(theme.accent()).wrap(Wrap { trim: true });
        let height =
            if self.message.is_empty() { 0 } else { message.line_count(middle.width) as u16 };
        let place = Rect { y: middle.bottom().saturating_sub(height), height, ..middle }
            .intersection(middle);
        frame.render_widget(Clear, place);
        frame.render_widget(message, place);
        self.typed.draw(frame, prompt, advice);
    }

    fn handle(&mut self, input: Input, _: &Home) -> Next {
        if let Some((_, scrolled)) = &mut self.overlay {
            match input {
                Input::Key(KeyCode::Up | KeyCode::PageUp) => *scrolled = scrolled.saturating_sub(3),
                Input::Key(KeyCode::Down | KeyCode::PageDown) => *scrolled += 3,
                _ => self.overlay = None,
            }
            return Next::Stay;
        }
        let command = match input {
            Input::Click(at) => {
                let link =
                    self.links.iter().find(|link| link.0.contains(at)).map(|link| link.1.clone());
                let spot = self.placement.spot_at(at).filter(|_| self.study.picker.is_none());
                if matches!(link, Some(Command::Pick(_) | Command::Comment(_))) {
                    self.typed.take();
                }
                link.or(spot.map(Command::MoveAt)).map(Ok)
            }
            Input::Key(key) if self.study.picker.is_some() => self.pick(key),
            Input::Key(key) => self.command_of(key),
        };
        command.map_or(Next::Stay, |command| self.obey(command))
    }

    fn shortcut(&mut self, letter: char) -> Next {
        let word = SHORTCUTS.iter().find(|it| it.0 == letter).filter(|_| self.typed.is_empty());
        word.map_or(Next::Stay, |(_, word)| {
            self.overlay = None;
            self.obey(Command::parse(word))
        })
    }

    /// A game or a link opens at once, unless it is part of a line being typed.
    fn paste(&mut self, text: &str, _: &Home) -> Next {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.overlay = None;
        match Command::parse(&text) {
            Ok(Command::Moves(_) | Command::Paste(_)) if self.typed.is_empty() => {
                return self.obey(Ok(Command::Paste(text)));
            }
            _ if self.typed.text().starts_with("comment") => self.typed.insert(&on_one_line(&text)),
            _ => self.typed.insert(text.trim_end()),
        }
        Next::Stay
    }

    fn tick(&mut self) {
        self.study.tick();
        self.listen();
    }

    fn close(&mut self) -> Option<String> {
        Some(self.study.close().join("\n")).filter(|text| !text.is_empty())
    }
}
