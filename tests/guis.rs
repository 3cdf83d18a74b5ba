//! What the real GUIs were seen to send, where it once went wrong.

mod common;

use common::{Conversation, GOMOKU, field};

/// Yixin-Board's first lines at its default level, with a turn too long for any test to wait out.
const YIXIN_BOARD: &str = "info show_detail 3\nyxshowinfo\nSTART 15\nINFO max_node -1\n\
    INFO timeout_turn 999999999\nINFO max_depth 225\nINFO rule 0";

/// The next line that is neither a message nor part of a line of play.
fn reply(engine: &mut Conversation) -> String {
    let is_reply = |line: &String| !line.starts_with("MESSAGE ") && !line.starts_with("INFO ");
    std::iter::from_fn(|| engine.receive()).find(is_reply).unwrap()
}

/// Game > New sends no `yxstop`. The GUI discards the next move, and then waits for the new game's.
#[test]
fn a_new_game_ends_the_search_of_the_old_one() {
    for new_game in ["start 15", "RECTSTART 9,8", "RESTART"] {
        let mut engine = Conversation::start(GOMOKU);
        assert_eq!(engine.ask(YIXIN_BOARD), "OK");
        assert_eq!(engine.ask("start 15\nboard\n7,7,2\ndone"), "OK");
        engine.keep_sending(new_game);
        assert!(reply(&mut engine).contains(','), "the move that the GUI counts on");
        assert_eq!(reply(&mut engine), "OK");
    }
}

#[test]
fn a_new_game_in_a_script_cuts_no_search_short() {
    let script = "INFO max_node 60000\nSTART 15\nTURN 7,7\nSTART 15\n";
    assert_eq!(field(&common::replies(GOMOKU, script)[1], "nodes"), "60000");
}

/// A GUI that is killed sends no `END`: both pipes just close.
#[cfg(target_os = "linux")]
#[test]
fn the_engines_do_not_outlive_a_killed_gui() {
    use common::CONNECT4;
    use common::deadline::{Process, join};
    use std::io::{BufRead, BufReader, Write};

    for (program, game) in [(GOMOKU, "START 15\r\nTURN 7,7"), (CONNECT4, "START 12,9\r\nTURN 5")] {
        let mut engine = Process::start_for_reading(&mut common::command(program));
        let mut input = engine.child.stdin.take().unwrap();
        let output = BufReader::new(engine.child.stdout.take().unwrap());
        write!(input, "INFO timeout_turn 999999999\r\n{game}\r\n").unwrap();
        let first_line = std::thread::spawn(|| output.lines().next());
        assert_eq!(join("the engine answered", first_line).unwrap().unwrap(), "OK");
        drop(input);
        assert!(engine.finish().status.success());
    }
}
