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

/// pygomo reads these lines, and converts their letters as it does those of any move.
#[test]
fn a_search_shows_its_progress_before_its_report() {
    for first in ["", "YXSHOWINFO", "INFO SHOW_DETAIL 0"] {
        let script = format!("{first}\nINFO MAX_NODE 9000\nSTART 15\nPLAY 2,9\nTURN 3,9\n");
        let lines = common::all_lines(GOMOKU, script);
        let [.., last, report, played] = &lines[..] else { panic!("{lines:?}") };
        let progress = lines.iter().filter(|line| common::is_progress(line));
        let nodes: Vec<u64> = progress.map(|line| field(line, "n").parse().unwrap()).collect();
        assert!(nodes.len() > 2 && nodes.is_sorted() && nodes.ends_with(&[9000]), "{lines:?}");
        assert_eq!(field(last, "ev"), field(report, "score"));
        assert_eq!(field(last, "depth").split('-').next(), Some(field(report, "depth")));
        let point: flagstone::gomoku::Point = field(last, "pv").parse().unwrap();
        assert_eq!(&format!("{},{}", point.x, point.y), played);
    }
    let lines = common::all_lines(GOMOKU, "INFO max_depth 1\nSTART 15\nPLAY 7,7\nYXNBEST 2\n");
    let progress = lines.iter().filter(|line| common::is_progress(line));
    assert_eq!(progress.map(|line| field(line, "multipv")).collect::<Vec<_>>(), ["1", "2"]);
}

/// That GUI takes any line for a move unless it knows its first word.
#[test]
fn the_yixin_board_of_2018_plays_on_a_wide_board_and_gets_only_what_it_can_parse() {
    let script = "info show_detail 1\nyxshowinfo\nSTART 15 10\nINFO max_depth 2\nyxboard\n\
        9,10,1\n0,0,2\n9,11,1\n0,2,2\n9,12,1\n0,4,2\n9,13,1\n9,9,2\ndone\nyxnbest 2\n";
    let (messages, others): (Vec<_>, Vec<_>) = common::all_lines(GOMOKU, script)
        .into_iter()
        .partition(|line| line.starts_with("MESSAGE "));
    assert_eq!(others, ["OK", "9,14"]);
    let [.., first, second, report] = &messages[..] else { panic!("{messages:?}") };
    assert!(first.starts_with("MESSAGE line 1: ") && second.starts_with("MESSAGE line 2: "));
    assert_eq!([field(first, "pv"), field(report, "pv")], ["o1"; 2]);
    assert!(!messages.iter().any(|line| common::is_progress(line)));
}

/// In renju six in a row wins for White alone, which shows what colour the engine thinks it has.
#[test]
fn a_pass_counts_as_a_move() {
    let stones = "0,7,1\n0,0,2\n1,7,1\n2,0,2\n2,7,1\n4,0,2\n4,7,1\n6,0,2\n5,7,1\n8,0,2";
    for (request, is_white) in [
        (format!("BOARD\n{stones}\nDONE"), false),
        (format!("BOARD\n-1,-1,2\n{stones}\nDONE"), true),
        (format!("YXBOARD\n{stones}\nDONE\nTURN -1,-1"), true),
        (format!("YXBOARD\n{stones}\nDONE\nPLAY -1,-1\nTURN 14,14"), false),
        (format!("YXBOARD\n-1,-1,2\n{stones}\nDONE\nTAKEBACK -1,-1\nBEGIN"), false),
    ] {
        let lines =
            common::replies(GOMOKU, format!("INFO rule 4\nINFO max_depth 1\nSTART 15\n{request}"));
        assert!(!lines.iter().any(|line| line.starts_with("ERROR")), "{lines:?}");
        assert_eq!(lines.last().unwrap() == "3,7", is_white, "{request}: {lines:?}");
    }
}
