//! `pbrain-flagstone` in swap2, in the continuous game, under Yixin-Board, and pondering.

mod common;

use common::deadline::wait_until;
use common::{Conversation, GOMOKU, field};

/// Replies to a script whose lines are separated by ` / `.
fn replies(script: &str) -> Vec<String> {
    common::replies(GOMOKU, script.replace(" / ", "\n"))
}

/// Lines of a block: each of the points, with this field.
fn stones(points: &str, field: u8) -> String {
    points.split(' ').map(|point| format!("{point},{field}")).collect::<Vec<_>>().join("\n")
}

fn last_report(lines: &[String]) -> &str {
    lines.iter().rfind(|line| line.starts_with("MESSAGE depth ")).unwrap()
}

/// The first move and the score of each line of play that was shown last.
fn shown(lines: &[String]) -> Vec<(&str, &str)> {
    let latest = &lines[lines.iter().rposition(|line| line == "INFO PV 0").unwrap()..];
    let values = |key| latest.iter().filter_map(move |line| line.strip_prefix(key));
    let moves = values("INFO BESTLINE ").map(|line| line.split(' ').next().unwrap());
    moves.zip(values("INFO EVAL ")).collect()
}

#[test]
fn swap2_stones_may_come_with_fields_of_either_meaning() {
    for block in [
        "7,7 / 0,0 / 8,7",
        "0,0,1 / 7,7,2 / 8,7,2",
        "7,7,1 / 8,7,1 / 0,0,2",
        "7,7,1 / 0,0,1 / 8,7,1",
    ] {
        let lines =
            replies(&format!("INFO max_node 9000 / START 15 / SWAP2BOARD / {block} / DONE"));
        assert_eq!(lines[2], "SWAP", "{block}");
    }
}

#[test]
fn after_a_swap_the_engine_plays_the_black_stones() {
    let script = "INFO max_node 9000 / START 15 / SWAP2BOARD / 7,7 / 0,0 / 8,7 / 0,14 / 9,7 / DONE";
    let lines = replies(&format!("{script} / TURN 14,14"));
    assert_eq!((lines[2].as_str(), field(&lines[3], "score")), ("SWAP", "+M3"));
}

#[test]
fn after_its_own_opening_the_engine_plays_whichever_colour_is_left_to_it() {
    let start =
        "INFO seed 3 / INFO max_node 9000 / START 15 / SWAP2BOARD / DONE / INFO max_depth 1";
    let opening = replies(start).pop().unwrap();
    let [black, white, second_black] = opening.split(' ').collect::<Vec<_>>()[..] else { panic!() };
    let free = ["5,5", "5,6", "5,7", "5,8"].into_iter().find(|p| !opening.contains(p)).unwrap();
    let score = |request: &str| {
        let lines = replies(&format!("{start} / YXHASHCLEAR / {request}"));
        field(last_report(&lines), "score").to_owned()
    };
    let as_white = format!("BOARD / {black},2 / {white},1 / {second_black},2 / DONE");
    let as_black = format!("BOARD / {black},1 / {white},2 / {second_black},1 / {free},2 / DONE");
    assert_eq!(score("BEGIN"), score(&as_white));
    assert_eq!(score(&format!("TURN {free}")), score(&as_black));
}

#[test]
fn yixin_board_gets_swap2_in_its_own_words() {
    let ask = |block: &str, step| {
        let script = format!("INFO max_node 9000 / START 15 / yxboard / {block} / done");
        replies(&format!("{script} / yxswap2step{step}")).split_off(2)
    };
    assert_eq!(ask("7,7,2 / 0,0,1 / 8,7,2", 2), ["MESSAGE SWAP2 SWAP1 YES"]);
    assert_eq!(ask("0,0,2 / 7,7,1 / 14,14,2", 2), ["MESSAGE SWAP2 SWAP1 NO"]);
    assert_eq!(ask("7,7,2 / 0,0,1 / 8,7,2 / 0,14,1 / 9,7,2", 3), ["MESSAGE SWAP2 SWAP2 YES"]);
    assert_eq!(ask("0,0,2 / 7,7,1 / 14,0,2 / 8,7,1 / 0,14,2", 3), ["MESSAGE SWAP2 SWAP2 NO"]);
    let proposal = ask("7,7,2", 1);
    let words: Vec<Vec<_>> = proposal.iter().map(|line| line.split(' ').collect()).collect();
    assert_eq!(words.iter().map(|line| line[2]).collect::<Vec<_>>(), ["MOVE1", "MOVE2", "MOVE3"]);
    assert!(words.iter().all(|line| line.len() == 5), "{proposal:?}");
}

#[test]
fn a_five_in_the_continuous_game_is_dead_until_it_is_taken_back() {
    let (theirs, ours) = (stones("0,0 1,0 2,0 3,0", 2), stones("5,5 6,5 7,5 8,5", 1));
    let set_up =
        format!("INFO rule 2 / INFO max_depth 2 / START 15 / YXBOARD / {theirs} / {ours} / DONE");
    // The opponent's five ends nothing, and a sixth stone beside it makes no second one.
    let lines = replies(&format!("{set_up} / TURN 4,0 / TURN 5,0"));
    assert_eq!(field(&lines[1], "score"), "+M1");
    assert!(!field(&lines[3], "score").contains('M'), "{lines:?}");

    let lines = replies(&format!("{set_up} / PLAY 9,5 / TAKEBACK 9,5 / BEGIN"));
    assert_eq!(field(last_report(&lines), "score"), "+M1");
}

#[test]
fn a_foul_in_continuous_renju_kills_only_its_own_stone() {
    let (black, white) =
        (stones("5,7 6,7 7,5 7,6 4,7 7,4", 2), stones("3,7 7,3 0,0 0,14 14,0 14,14", 1));
    let set_up =
        format!("INFO max_depth 2 / START 15 / YXBOARD / {black} / {white} / DONE / TURN 7,7");
    assert_eq!(field(&replies(&format!("INFO rule 4 / {set_up}"))[1], "score"), "-M2");
    let lines = replies(&format!("INFO rule 6 / {set_up}"));
    assert!(!field(&lines[1], "score").contains('M'), "{lines:?}");
}

#[test]
fn two_engines_fill_the_board_in_the_continuous_game() {
    let mut engines = [(); 2].map(|()| Conversation::start(GOMOKU));
    for (engine, nodes) in engines.iter_mut().zip([3000, 1]) {
        assert_eq!(engine.ask(&format!("INFO rule 2\nINFO max_node {nodes}\nSTART 10")), "OK");
    }
    // The first engine has an open three, so that there is a five however well the other defends.
    let stones = |first, second| {
        format!(
            "3,3,{first}\n0,9,{second}\n4,3,{first}\n9,9,{second}\n5,3,{first}\n9,0,{second}\nDONE"
        )
    };
    engines[1].send(&format!("YXBOARD\n{}", stones(2, 1)));
    let (mut request, mut fives) = (format!("BOARD\n{}", stones(1, 2)), 0);
    for turn in 6..100 {
        let engine = &mut engines[turn % 2];
        engine.send(&request);
        let report = engine.receive().unwrap();
        fives += usize::from(field(&report, "score") == "+M1");
        request = format!("TURN {}", engine.receive().unwrap());
    }
    assert!(engines[0].ask(&request).starts_with("ERROR the board is full"));
    assert!(fives > 0);
}

#[test]
fn rule_two_is_renju_only_to_yixin_board_whichever_comes_first() {
    let board = format!("START 15 / YXBOARD / {} / DONE", stones("5,7 6,7 7,5 7,6", 1));
    let board = board.replace("DONE", &format!("{} / DONE", stones("0,0 0,2 0,4 0,6", 2)));
    let forbidden = |start: &str| replies(&format!("{start} / {board} / YXSHOWFORBID")).pop();
    for start in ["INFO rule 2 / info show_detail 0", "yxshowinfo / INFO rule 2"] {
        assert_eq!(forbidden(start).unwrap(), "FORBID 0707.");
    }
    assert_eq!(forbidden("INFO rule 2 / YXSTOP").unwrap(), "FORBID .");
}

#[test]
fn details_are_sent_only_as_asked() {
    let kinds = |start: &str| {
        let lines = replies(&format!("{start} / INFO max_depth 3 / START 15 / TURN 7,7"));
        ["MESSAGE REALTIME ", "INFO "].map(|kind| lines.iter().any(|line| line.starts_with(kind)))
    };
    assert_eq!(kinds("INFO rule 2 / YXSTOP / YXHASHCLEAR"), [false, false]);
    assert_eq!(kinds("INFO show_detail 1"), [true, false]);
    assert_eq!(kinds("INFO show_detail 2"), [false, true]);
}

#[test]
fn all_defences_are_found_and_the_rest_are_marked_once() {
    let board =
        format!("start 15 / yxboard / {} / 0,0,1 / 0,14,1 / done", stones("7,7 8,7 9,7", 2));
    let lines =
        replies(&format!("info show_detail 3 / info max_depth 3 / {board} / yxsearchdefend"));
    let rated = shown(&lines);
    let mut holding: Vec<_> = rated.iter().filter(|it| it.1 != "-M4").map(|it| it.0).collect();
    assert_eq!((rated.len(), holding[0]), (220, lines.last().unwrap().as_str()));
    holding.sort_unstable();
    assert_eq!(holding, ["10,7", "6,7"]);
    let marked =
        |point| lines.iter().filter(|l| **l == format!("MESSAGE REALTIME LOSE {point}")).count();
    assert!(rated[2..].iter().all(|it| marked(it.0) == 1));
}

#[test]
fn blocked_wins_are_left_out_until_the_blocks_are_reset() {
    let board = format!(
        "start 15 / yxboard / {} / {} / done",
        stones("7,7 8,7 9,7", 1),
        stones("0,0 0,6 14,14", 2)
    );
    let blocked = format!("info max_depth 4 / yxblock / 6,7 / 10,7 / done / {board} / yxnbest 3");
    let lines = replies(&blocked);
    assert_eq!((shown(&lines).len(), field(last_report(&lines), "depth")), (3, "4"));
    assert!(shown(&lines).iter().all(|it| !["6,7", "10,7"].contains(&it.0) && it.1 != "+M3"));
    let lines = replies(&format!("{blocked} / yxblockreset / {board} / yxnbest 1"));
    assert_eq!(shown(&lines)[0].1, "+M3");
}

#[test]
fn a_board_that_is_wholly_blocked_still_gets_a_move() {
    let points: Vec<_> = (0..25).map(|at| format!("{},{}", at / 5, at % 5)).collect();
    let lines = replies(&format!("START 5 / YXBLOCK / {} / DONE / BEGIN", points.join(" / ")));
    assert!(lines[1].contains("every legal point is blocked") && lines[3] == "2,2", "{lines:?}");
}

#[test]
fn balancing_aims_above_or_below_even() {
    for (command, stones) in [("yxbalanceone", 1), ("yxbalancetwo", 2)] {
        let [low, high] = [-5000, 5000].map(|aim| {
            let start =
                "info seed 1 / info max_node 300000 / start 15 / yxboard / 7,7,1 / 7,8,2 / done";
            let lines = replies(&format!("{start} / {command} {aim}"));
            assert_eq!(lines[2].split(' ').count(), stones);
            let score = field(&lines[1], "score");
            score.parse().unwrap_or(if score.starts_with('+') { i32::MAX } else { i32::MIN })
        });
        assert!(low < 0 && high > 0, "{command} {low} {high}");
    }
}

#[test]
fn every_search_can_be_stopped_and_still_answers() {
    let start = "INFO timeout_turn 999999999\nSTART 20\nYXBOARD\n7,7,2\n8,9,1\n3,3,2\nDONE";
    for request in
        ["YXNBEST 5", "YXSEARCHDEFEND", "YXBALANCEONE 0", "YXBALANCETWO 0", "SWAP2BOARD\nDONE"]
    {
        let piped = replies(&format!("{start}\n{request}\nYXSTOP"));
        let mut engine = Conversation::start(GOMOKU);
        assert_eq!(engine.ask(&format!("{start}\n{request}")), "OK");
        engine.keep_sending("YXSTOP");
        let is_moves = |line: &String| line.starts_with(|c: char| c.is_ascii_digit());
        assert!(piped.last().is_some_and(is_moves), "{request}");
        assert!(std::iter::from_fn(|| engine.receive()).any(|line| is_moves(&line)), "{request}");
    }
}

#[test]
fn the_table_outlasts_start_for_yixin_board_until_it_is_cleared() {
    let nodes = |start: &str, between: &str| {
        let request = "start 15 / board / 7,7,2 / 7,8,1 / 8,8,2 / 6,6,1 / 9,7,2 / done";
        let lines =
            replies(&format!("{start} / info max_depth 8 / {request} / {between} / {request}"));
        field(last_report(&lines), "nodes").parse::<u64>().unwrap()
    };
    let cold = nodes("", "");
    assert_eq!(nodes("yxshowinfo", "yxhashclear"), cold);
    assert_ne!(nodes("yxshowinfo", ""), cold);
}

#[test]
fn a_comment_for_the_database_is_not_taken_for_commands() {
    let long = format!(r#"yxedittextdatabase "{}"done"#, "x".repeat(60_000));
    for text in [
        r#"yxedittextdatabase "The / end of it / start here"7,7 / 8,8 / done"#,
        r#"yxedittextdatabase "a \" / end / Begin / done / stop / INFO max_depth 1 / \\"done"#,
        &long,
        "yxhashload / end / INFO rule 0 / done",
    ] {
        let lines = replies(&format!("INFO max_depth 2 / START 15 / {text} / hello / TURN 7,7"));
        assert_eq!((lines.len(), lines[2].as_str()), (5, "UNKNOWN command 'hello'"), "{lines:?}");
        assert_eq!(field(&lines[3], "depth"), "2");
    }
}

/// An engine that has just moved, and the file that it logs to.
fn after_a_move(name: &str, setting: &str) -> (Conversation, String) {
    let log = format!("{}/{name}-{}.log", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    let mut command = common::command(GOMOKU);
    command.env("FLAGSTONE_LOG", &log);
    let mut engine = Conversation::of(command);
    assert_eq!(engine.ask(&format!("{setting}\nINFO max_node 2000\nSTART 20")), "OK");
    engine.ask("TURN 0,0");
    (engine, log)
}

#[test]
fn the_engine_ponders_only_if_asked_and_any_input_stops_it() {
    let ponderings =
        |log: &str| std::fs::read_to_string(log).unwrap().matches("] pondering").count();
    let (mut idle, idle_log) = after_a_move("idle", "INFO pondering 1\nINFO pondering 0");
    let (mut engine, log) = after_a_move("ponder", "INFO pondering 1");
    // Pondering has no limit of its own here, so each reply shows that the line stopped it.
    for (count, request, reply) in [(1, "ABOUT", "name="), (2, "TURN 19,19", ",")] {
        wait_until("the engine ponders", || ponderings(&log) >= count);
        assert!(engine.ask(request).contains(reply) && idle.ask(request).contains(reply));
    }
    wait_until("the engine ponders", || ponderings(&log) >= 3);
    drop(engine.process.child.stdin.take());
    assert!(engine.receive().is_none() && engine.process.finish().status.success());
    assert_eq!(ponderings(&idle_log), 0);
    drop(idle);
    [log, idle_log].iter().try_for_each(std::fs::remove_file).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn the_hash_size_bounds_the_table() {
    let peak = |kibibytes| {
        let mut engine = Conversation::start(GOMOKU);
        let limits =
            format!("INFO hash_size {kibibytes}\nINFO max_node 999999999\nINFO max_depth 9");
        engine.ask(&format!("{limits}\nSTART 20"));
        engine.ask("TURN 5,5");
        engine.peak_memory()
    };
    assert!(peak(1024) + (4 << 20) < peak(64 * 1024));
}

#[test]
fn a_bad_soosyrv_command_gets_one_error() {
    let four = "7,7 / 6,7 / 5,7 / 8,7";
    for (command, cause) in [
        ("yxsoosorvstep2 / 7,7 / 6,7".into(), "takes 3 stones, not 2"),
        ("yxsoosorvstep3 / 7,7 / 0,0 / 5,7".into(), "stone 2 must be in the 3x3 square"),
        (format!("yxsoosorvstep4 / {four}"), "a number is missing"),
        (format!("yxsoosorvstep5 9 / {four}"), "1 to 8"),
        (format!("yxsoosorvstep6 / {four}"), "and the offers"),
        (format!("yxsoosorvstep6 / {four} / 7,7"), "a point that is taken"),
    ] {
        let lines = replies(&format!("START 15 / {command} / done"));
        assert!(
            lines.len() == 2 && lines[1].starts_with("ERROR") && lines[1].contains(cause),
            "{lines:?}"
        );
    }
}
