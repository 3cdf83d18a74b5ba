//! The full-screen front end, through a real pseudo-terminal.
#![cfg(all(feature = "cli", unix))]

#[path = "common/deadline.rs"]
mod deadline;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;
use tempfile::TempDir;

const UP: &str = "\x1b[A";
const DOWN: &str = "\x1b[B";
const RIGHT: &str = "\x1b[C";
const LEFT: &str = "\x1b[D";
const PAGE_UP: &str = "\x1b[5~";
const TWO_PEOPLE: &str = "--first human:Ann --second human:Bob";

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, pixel_width: 0, pixel_height: 0 }
}

struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    emulator: vt100::Parser,
    _home: TempDir,
}

impl Terminal {
    /// Runs `flagstone` in 80x24. Unless `environment` says otherwise, it has only ASCII.
    fn run(arguments: &str, environment: &[(&str, &str)]) -> Self {
        let (pty, home) =
            (native_pty_system().openpty(size(80, 24)).unwrap(), TempDir::new().unwrap());
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_flagstone"));
        command.args(arguments.split_whitespace());
        command.env_clear();
        command.env("FLAGSTONE_HOME", home.path());
        for (key, value) in [("TERM", "xterm"), ("LANG", "C")].iter().chain(environment) {
            command.env(key, value);
        }
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pty.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (keys, emulator) = (pty.master.take_writer().unwrap(), vt100::Parser::new(24, 80, 0));
        Self { child, master: pty.master, keys, output, emulator, _home: home }
    }

    fn press(&mut self, keys: &str) {
        self.keys.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits until the screen shows `text`, and returns its column and row.
    #[track_caller]
    fn see(&mut self, text: &str) -> (usize, usize) {
        let began = Instant::now();
        loop {
            let screen = self.emulator.screen();
            let mut rows = screen.rows(0, screen.size().1).enumerate();
            if let Some(place) =
                rows.find_map(|(y, row)| Some((row[..row.find(text)?].chars().count(), y)))
            {
                return place;
            }
            drop(rows);
            let what = format!("{text:?} appeared in:\n{}", screen.contents());
            self.read(began, &what).unwrap_or_else(|| panic!("the program ended before {what}"));
        }
    }

    /// Passes the next output to the emulator, and returns it. `None` once the program has ended.
    #[track_caller]
    fn read(&mut self, began: Instant, what: &str) -> Option<Vec<u8>> {
        deadline::receive(&self.output, began, what).inspect(|bytes| self.emulator.process(bytes))
    }

    fn click(&mut self, (x, y): (usize, usize)) {
        self.press(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", x + 1, y + 1));
    }

    #[track_caller]
    fn click_on(&mut self, text: &str) {
        let place = self.see(text);
        self.click(place);
    }

    /// Waits until the program has noticed the new size, which it shows by clearing the screen.
    fn resize(&mut self, columns: u16, rows: u16) {
        self.emulator.screen_mut().set_size(rows, columns);
        self.master.resize(size(columns, rows)).unwrap();
        let (began, mut output) = (Instant::now(), Vec::new());
        while !output.windows(4).any(|bytes| bytes == b"\x1b[2J") {
            output.extend(self.read(began, "the screen was cleared").unwrap());
        }
    }

    /// Waits for a good end, and checks that the terminal is as it was found.
    fn assert_ends_restored(&mut self, modes_before: &str) {
        let began = Instant::now();
        while self.read(began, "the output ended").is_some() {}
        deadline::wait_until("the program ended", || self.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success());
        let screen = self.emulator.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(modes(&*self.master), modes_before);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

/// The terminal driver's modes, such as echo and line editing.
fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().unwrap().local_flags)
}

fn fresh_modes() -> String {
    modes(&*native_pty_system().openpty(size(80, 24)).unwrap().master)
}

#[test]
fn gomoku_is_played_by_mouse_arrows_and_typing_on_20x20() {
    let mut terminal =
        Terminal::run(&format!("play gomoku --size 20 {TWO_PEOPLE}"), &[("NO_COLOR", "1")]);
    let ((a, _), (_, top), (_, bottom)) =
        (terminal.see("a b c"), terminal.see("20 ."), terminal.see(" 1 ."));
    assert_eq!(bottom - top, 19);
    terminal.click((a, bottom));
    terminal.press("T20\r");
    terminal.see("2. white t20");
    for white in ["t18", "t16", "t14"] {
        terminal.press(&format!("{RIGHT}{UP}{DOWN}\r{white}\r"));
    }
    terminal.press("t20\r");
    terminal.see("t20 is occupied");
    terminal.click((a + 8, bottom));
    terminal.see("black (Ann) wins");
    let first_stone = terminal.emulator.screen().cell(bottom as u16, a as u16).unwrap();
    assert!(
        first_stone.inverse()
            && first_stone.contents() == "X"
            && first_stone.bgcolor() == vt100::Color::Default
    );

    terminal.press(PAGE_UP);
    terminal.see("After move 8 of 9");
    terminal.press("\x1b[Fquit\r");
    terminal.assert_ends_restored(&fresh_modes());
    terminal.see("Result: Ann wins");
}

#[test]
fn the_menu_leads_to_a_game_and_its_score() {
    let mut terminal = Terminal::run("", &[("TERM", "xterm-256color"), ("LANG", "C.UTF-8")]);
    terminal.click_on("New game");
    terminal.click_on("gomoku >");
    terminal.see("connect4");
    terminal.press(&format!("{DOWN}human:Ann{DOWN}{}{UP}{UP}{UP}\r", LEFT.repeat(5)));
    terminal.see("21 stones left");
    terminal.press("0");
    terminal.see("Refused");
    // A digit needs no Enter, and one out of habit drops no second disc.
    terminal.press(&format!("1{RIGHT} 1\r 1 1"));
    terminal.see("green (Ann) wins");
    terminal.see("GREEN WINS");
    // The buttons move when a game ends, and this frame may be only half drawn.
    terminal.press("menu\r");
    terminal.click_on("Scores");
    terminal.see("green 1 win, pink 0 wins");
}

#[test]
fn the_screen_is_live_during_a_search_and_restored_after_ctrl_c() {
    let mut terminal =
        Terminal::run("play gomoku --size 20 --second engine --turn-time 9h", &[("TERM", "linux")]);
    terminal.see("to move");
    terminal.press("c3\r");
    terminal.see("(X)");
    terminal.see("depth ");
    terminal.press("?");
    terminal.see("suggest a move");
    terminal.press(" \x03");
    terminal.assert_ends_restored(&fresh_modes());
    terminal.see("The game is kept");
}

#[test]
#[cfg(unix)]
fn the_terminal_is_restored_after_a_request_to_terminate() {
    let mut terminal = Terminal::run(&format!("play gomoku {TWO_PEOPLE}"), &[]);
    terminal.see("to move");
    terminal.press("c3\r");
    terminal.see("(X)");
    let kill = format!("kill {}", terminal.child.process_id().unwrap());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    terminal.assert_ends_restored(&fresh_modes());
    terminal.see("The game is kept");
}

#[test]
fn the_board_follows_a_resize_and_scrolls_when_it_must() {
    let mut terminal = Terminal::run(&format!("play gomoku --size 26 {TWO_PEOPLE}"), &[]);
    terminal.see(" 1 .");
    terminal.press(&UP.repeat(26));
    terminal.see("26 .");
    for (columns, rows) in [(2, 2), (5, 3), (30, 8), (400, 120)] {
        terminal.resize(columns, rows);
    }
    terminal.see("a       b       c");
}

#[test]
fn a_small_stone_keeps_to_one_column_where_the_terminal_would_cut_it() {
    for (xterm, row) in [("", "8 ├─┼─┼─┼─┼─┼─┼─●─⬤ ┼"), ("XTerm(379)", "8 ├─┼─┼─┼─┼─┼─┼─╋─●─┼")]
    {
        let environment =
            [("TERM", "xterm-256color"), ("LANG", "C.UTF-8"), ("XTERM_VERSION", xterm)];
        let mut terminal = Terminal::run(&format!("play gomoku {TWO_PEOPLE}"), &environment);
        terminal.press("i8\r");
        terminal.see(row);
    }
}

#[test]
fn barred_points_are_dim_where_there_is_no_colour() {
    let arguments = format!("play gomoku --opening-rule rif {TWO_PEOPLE}");
    let mut terminal = Terminal::run(&arguments, &[("NO_COLOR", "1")]);
    terminal.press("h8\r");
    terminal.see("place stone 2");
    let (x, y) = terminal.see("[X]");
    terminal.see("1. black h8");
    let is_dim = |up| terminal.emulator.screen().cell(y as u16 - up, x as u16 + 1).unwrap().dim();
    assert_eq!([1, 2].map(is_dim), [false, true]);
}

#[test]
fn a_dumb_terminal_gets_plain_lines() {
    let mut terminal = Terminal::run("play connect4", &[("TERM", "dumb")]);
    terminal.see("or help.");
    assert!(!terminal.emulator.screen().alternate_screen());
}

#[test]
fn a_review_fills_the_screen_scrolls_and_returns_to_the_game() {
    let mut terminal = Terminal::run(&format!("play connect4 --size 5x4 {TWO_PEOPLE}"), &[]);
    terminal.press("1\r2\r1\r2\r1\r3\r4\r3\r1\r");
    terminal.see("[rematch]");
    terminal.click_on("[review]");
    terminal.see("The game was lost by move 8");
    terminal.press(&DOWN.repeat(99));
    terminal.see("Move 8, pink in column 3: ");
    terminal.press("x");
    terminal.click_on("[review]");
    terminal.see("s studies it");
    terminal.press("s");
    terminal.see("8:3+");
}

#[test]
fn an_opening_rule_is_played_by_mouse_and_resigning_asks_first() {
    let mut terminal =
        Terminal::run(&format!("play gomoku --opening-rule soosyrv-8 {TWO_PEOPLE}"), &[]);
    let ((a, _), (_, bottom)) = (terminal.see("a b c"), terminal.see(" 1 ."));
    let point = |column: u8, row: usize| (a + 2 * usize::from(column - b'a'), bottom + 1 - row);
    for row in [8, 9, 10] {
        terminal.click(point(b'h', row));
    }
    terminal.see("Kansei (D1)");
    terminal.see("[next] [resign]");
    terminal.click_on("[swap]");
    terminal.click(point(b'h', 7));
    terminal.click_on("[2]");
    terminal.click(point(b'g', 8));
    terminal.click(point(b'i', 8));
    terminal.see("i8 is symmetric to g8");
    terminal.click(point(b'i', 9));
    terminal.see("white (Ann) to keep one");
    terminal.click(point(b'i', 9));
    terminal.see("5. black i9");
    terminal.see("[next] [pass] [resign]");

    terminal.click_on("[resign]");
    terminal.click_on("[no]");
    terminal.press("a1\r");
    terminal.see("black (Bob) to move");
    terminal.press("resign\ry");
    terminal.see("WHITE WINS");
    terminal.click_on("[rematch]");
    terminal.see("black (Bob) to place stone 1");
}

#[test]
fn levels_have_names_and_the_menu_leads_to_puzzles() {
    let mut terminal = Terminal::run("play gomoku --second level:6", &[]);
    terminal.see("white (level 6 Club player)");
    terminal.click_on("[menu]");
    terminal.click_on("Puzzles");
    terminal.click_on("3. Connect Four");
    terminal.see("to move and win in");
    terminal.click_on("[solution]");
    terminal.click_on("[next puzzle]");
    terminal.see("0 of 1 solved");
}

#[test]
fn the_study_board_takes_keys_clicks_and_pasted_text() {
    let mut terminal = Terminal::run("study gomoku --no-database", &[]);
    terminal.see("depth ");
    terminal.press("\x1b[200~(;GM[4];B[hh]\r(;W[hg]C[first])(;W[ig]))\x1b[201~");
    terminal.see("pasted game");
    terminal.press(&format!("{RIGHT}{RIGHT}\x05{LEFT}{LEFT}{LEFT}{LEFT}{LEFT}the \r"));
    terminal.see("(unsaved)");
    terminal.see("the first");
    terminal.press(DOWN);
    let (x, y) = terminal.see("2.i9+");
    terminal.click((4, 2));
    terminal.see("3.a15");
    terminal.click((x, y));
    terminal.see("Next: a15");
    terminal.press("\x1a\x1a\x19\x0f");
    terminal.see("Open: ");
    for (columns, rows) in [(2, 2), (40, 9), (80, 24)] {
        terminal.resize(columns, rows);
    }
    terminal.press("\r\x03");
    terminal.assert_ends_restored(&fresh_modes());
    terminal.see("The unsaved work is kept");
}
