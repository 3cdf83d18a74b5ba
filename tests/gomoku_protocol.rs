//! `pbrain-flagstone` as managers meet it.

mod common;

use common::{Conversation, GOMOKU, field};
use flagstone::game::Game;
use flagstone::gomoku::{Point, Position, Rule, Size};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::fmt::Write;

/// A search that only a command can end, so that a test that passes has not merely waited.
const ENDLESS: &str = "INFO timeout_turn 999999999\nSTART 20\n";

fn replies(script: impl AsRef<[u8]>) -> Vec<String> {
    common::replies(GOMOKU, script)
}

fn as_move(reply: &str) -> Option<Point> {
    let (x, y) = reply.split_once(',')?;
    Some(Point::new(x.parse().ok()?, y.parse().ok()?))
}

fn without_messages(mut replies: Vec<String>) -> Vec<String> {
    replies.retain(|line| !line.starts_with("MESSAGE "));
    replies
}

#[test]
fn a_piped_script_gets_every_answer_in_full() {
    for ending in ["END\n", ""] {
        let lines = replies(format!("INFO max_node 60000\nSTART 15\nTURN 7,7\nTURN 0,0\n{ending}"));
        assert_eq!(lines.len(), 5, "{lines:?}");
        assert_eq!([field(&lines[1], "nodes"), field(&lines[3], "nodes")], ["60000"; 2]);
        assert_eq!(as_move(&lines[2]), field(&lines[1], "pv").parse().ok());
    }
}

#[test]
fn move_now_ends_a_search_whenever_it_comes() {
    for stop in ["YXSTOP", "STOP", "info timeout_turn 0"] {
        let mut engine = Conversation::start(GOMOKU);
        assert_eq!(engine.ask(&format!("{ENDLESS}TURN 3,3\nABOUT")), "OK");
        engine.keep_sending(stop);
        assert!(engine.receive().unwrap().starts_with("MESSAGE depth "));
        assert!(as_move(&engine.receive().unwrap()).is_some());
        assert!(engine.receive().unwrap().starts_with("name="), "ABOUT waited its turn");

        assert_eq!(replies(format!("{ENDLESS}TURN 3,3\n{stop}\n")).len(), 3);
    }
}

#[test]
fn a_late_end_quits_without_a_move() {
    let mut engine = Conversation::start(GOMOKU);
    assert_eq!(engine.ask(&format!("{ENDLESS}TURN 3,3")), "OK");
    engine.keep_sending("END");
    assert_eq!(engine.receive(), None);
    assert!(engine.process.finish().status.success());
}

#[test]
fn a_spent_clock_binds_whatever_the_turn_limit() {
    for clock in
        ["time_left 1", "time_left -40", "timeout_match 1", "timeout_match 0\nINFO time_left 0"]
    {
        let lines = replies(format!("INFO {clock}\n{ENDLESS}PLAY 4,4\nTURN 5,5\n"));
        assert!(field(&lines[2], "nodes").parse::<u64>().unwrap() <= 256, "{lines:?}");
        assert!(![None, as_move("4,4"), as_move("5,5")].contains(&as_move(&lines[3])));
    }
}

#[test]
fn a_forced_move_is_answered_at_once() {
    let lines = replies(format!("{ENDLESS}BOARD\n0,0,2\n1,0,2\n2,0,2\n3,0,2\n9,9,1\nDONE\n"));
    assert_eq!((field(&lines[1], "depth"), lines[2].as_str()), ("1", "4,0"));
}

#[test]
fn every_rule_and_size_gets_a_move() {
    let mut script = String::from("info max_depth 2\n");
    for rule in Rule::ALL {
        for side in 5..=26 {
            write!(script, "start {side}\ninfo rule {}\nboard\n4,4,2\ndone\n", rule.code())
                .unwrap();
        }
    }
    let lines = without_messages(replies(script));
    assert_eq!(lines.len(), 2 * 22 * Rule::ALL.len());
    assert!(lines.chunks(2).all(|pair| pair[0] == "OK" && as_move(&pair[1]).is_some()));
}

/// Two engine processes play a game under the referee, and the moves are returned.
fn whole_game(engines: &mut [Conversation; 2], size: Size, rule: Rule) -> Vec<Point> {
    let (width, height, code) = (size.width(), size.height(), rule.code());
    for engine in engines.iter_mut() {
        assert_eq!(engine.ask(&format!("RECTSTART {width},{height}\nINFO rule {code}")), "OK");
    }
    let mut position = Position::new(size, rule);
    let mut request = String::from("BEGIN");
    while position.outcome().is_none() {
        let reply = engines[position.side_to_move()].ask(&request);
        let (point, legal) = (as_move(&reply).unwrap(), position.legal_moves());
        assert!(legal.contains(&point) || legal.is_empty(), "{reply} in {position:?}");
        position.play(point).unwrap();
        request = format!("TURN {reply}");
    }
    position.moves().to_vec()
}

#[test]
fn whole_games_are_legal_and_a_seed_repeats_them() {
    let mut engines = [(); 2].map(|()| Conversation::start(GOMOKU));
    for engine in &mut engines {
        engine.send("INFO max_node 1500\nINFO seed 7");
    }
    for &rule in Rule::ALL {
        for size in [Size::default(), Size::new(26, 6).unwrap()] {
            assert_eq!(whole_game(&mut engines, size, rule), whole_game(&mut engines, size, rule));
        }
    }
}

#[test]
fn the_order_of_a_board_block_is_irrelevant() {
    let stones = ["7,7,1", "8,8,2", "7,8,1", "7,9,2", "9,7,1", "6,7,2"];
    let answer = |order: &[&str]| {
        let lines = replies(format!(
            "INFO rule 4\nINFO max_node 5000\nSTART 15\nBOARD\n{}\nDONE",
            order.join("\n")
        ));
        (field(&lines[1], "score").to_owned(), lines[2].clone())
    };
    assert_eq!(answer(&stones), answer(&[1, 3, 5, 4, 2, 0].map(|index| stones[index])));
}

#[test]
fn limits_on_lines_and_blocks_are_enforced() {
    let long = "9".repeat(1 << 20);
    let block = "1,1,1\n".repeat(5000);
    let script = format!(
        "START 15\nTURN 1,{long}\nINFO rule {long}\nx{long}\nBOARD\n{block}DONE\nPLAY 1,1\n"
    );
    let expected = [
        "OK",
        "ERROR the line is longer than 16384 bytes",
        "UNKNOWN command 'x99999999999999999999999...'",
        "ERROR BOARD has more than 4096 lines",
        "1,1",
    ];
    assert_eq!(replies(script), expected);
}

const BAD_INPUT: &[&[u8]] = &[
    b"TURN 7,7",
    b"TURN 15,0",
    b"TURN 300,1",
    b"TURN -1,2",
    b"TURN 1",
    b"TURN",
    b"TURN 1,2,3",
    b"TURN 99999999999999999999999999999999999999999999,1",
    b"TURN a,b",
    b"TURN \xff,\x00",
    b"START",
    b"START 4",
    b"START 27",
    b"START 15.5",
    b"RECTSTART 15",
    b"RECTSTART 15,99",
    b"TAKEBACK 1,1",
    b"PLAY 7,7",
    b"DONE",
    b"BEGIN 1",
    b"RESTART now",
    b"\xfe\xffhello",
    b"7,7",
    b"BOARD\n1,1,1\n1,1,2\nDONE",
    b"BOARD\n1,1\nDONE",
    b"BOARD\n1,1,7\nDONE",
    b"BOARD 3\nDONE",
    b"SWAP2BOARD\n1,1\nDONE",
    b"SWAP2BOARD\n1,1\n2,2\n1,1\nDONE",
    b"SWAP2BOARD\n1,1,3\n2,2,1\n3,3,2\nDONE",
    b"YXBLOCK\n8,8\n1,99\nDONE",
    b"YXBLOCKUNDO\n1\nDONE",
    b"YXNBEST",
    b"YXNBEST 0",
    b"YXNBEST -2",
    b"YXBALANCEONE 1,2",
    b"YXSWAP2STEP2",
    b"YXSWAP2STEP3",
    b"YXHASHCLEAR 1",
    b"YXBOARD\n1,99,1\nDONE",
    b"BOARD\nnonsense\n1,1,1\nmore\nDONE",
];

#[test]
fn bad_input_gets_one_line_and_changes_nothing() {
    let game = |interruption: &[u8]| {
        let opening = b"INFO seed 1\nINFO max_node 800\nSTART 15\nTURN 7,7\n";
        without_messages(replies(
            [opening, interruption, b"\nINFO \xff\xfe 3\nTURN 2,2\n"].concat(),
        ))
    };
    let undisturbed = game(b"");
    for bad in BAD_INPUT {
        let mut lines = game(bad);
        let refusal = lines.remove(2);
        assert!(refusal.starts_with("ERROR ") || refusal.starts_with("UNKNOWN "), "{refusal}");
        assert_eq!(lines, undisturbed, "{}", bad.escape_ascii());
    }
}

#[test]
fn random_input_gets_only_protocol_replies() {
    let words = "START RECTSTART RESTART BEGIN TURN TURN TURN BOARD DONE DONE TAKEBACK PLAY ABOUT \
                 YXBOARD YXSHOWFORBID YXSTOP INFO info\trule info\ttime_left info\tmax_memory \
                 info\ttimeout_match info\tseed 1, 2, 3, 4, SWAP2BOARD YXBLOCK YXBLOCKRESET \
                 YXBALANCEONE YXBALANCETWO YXSWAP2STEP1 YXSWAP2STEP2 YXSWAP2STEP3 YXHASHCLEAR yxdraw";
    let words: Vec<&str> = words.split(' ').collect();
    let numbers =
        ["0", "1", "1", "2", "2", "3", "4", "5", "6", "9", "26", "-1", "18446744073709551616"];
    let mut moves = 0;
    for seed in 0..12 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut script = b"INFO max_node 300\n".to_vec();
        for _ in 0..3000 {
            let count = rng.random_range(0..=2);
            let arguments: Vec<&str> =
                (0..count).map(|_| *numbers.choose(&mut rng).unwrap()).collect();
            let mut line = format!("{} {}\n", words.choose(&mut rng).unwrap(), arguments.join(","))
                .into_bytes();
            if rng.random_ratio(1, 12) {
                let index = rng.random_range(0..line.len());
                line[index] = rng.random();
            }
            script.extend(line);
        }
        for line in replies(script) {
            let starts = ["MESSAGE ", "ERROR ", "UNKNOWN ", "FORBID ", "name=\""];
            let has_text = |start: &&str| line.len() > start.len() && line.starts_with(start);
            assert!(
                ["OK", "SWAP", "-1,-1"].contains(&line.as_str())
                    || line.split(' ').all(|word| as_move(word).is_some())
                    || starts.iter().any(has_text),
                "{line}"
            );
            assert!(line.bytes().all(|byte| (b' '..=b'~').contains(&byte)), "{line}");
            moves += usize::from(line.starts_with("MESSAGE depth"));
        }
    }
    assert!(moves > 400, "{moves}");
}

#[test]
fn a_closed_output_ends_the_engine_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = common::feed(common::command(GOMOKU).stdout(writer), b"START 15\nBEGIN\n");
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn arguments_are_ignored_except_help_and_version() {
    let run = |argument| {
        let output = common::feed(common::command(GOMOKU).arg(argument), b"START 15\n");
        String::from_utf8(output.stdout).unwrap()
    };
    assert_eq!(run("--force-utf8"), "OK\n");
    assert_eq!(run("--version"), format!("pbrain-flagstone {}\n", env!("CARGO_PKG_VERSION")));
    assert!(run("--help").contains("FLAGSTONE_LOG"));
}

#[test]
fn the_log_goes_where_the_environment_says() {
    let script = b"INFO max_depth 2\nINFO colour blue\nSTART 15\nTURN 7,7\n";
    let run = |key, value: &str| common::feed(common::command(GOMOKU).env(key, value), script);
    let path = format!("{}/engine-{}.log", env!("CARGO_TARGET_TMPDIR"), std::process::id());
    assert_eq!(run("FLAGSTONE_LOG", &path).stderr, b"");
    let log = std::fs::read_to_string(&path).unwrap();
    std::fs::remove_file(&path).unwrap();
    for text in ["< START 15", "> OK", "ignored INFO \"colour\"", "depth 1 score"] {
        assert!(log.contains(text), "{text} in {log}");
    }
    assert!(String::from_utf8_lossy(&run("RUST_LOG", "info").stderr).contains("> OK"));

    let unwritable = run("FLAGSTONE_LOG", &format!("{path}/no/such/folder"));
    assert!(unwritable.stdout.starts_with(b"MESSAGE cannot open FLAGSTONE_LOG"));
    assert!(unwritable.status.success() && unwritable.stderr.is_empty());
}

#[cfg(target_os = "linux")]
fn assert_memory_stays_under(cap: u64, mut engine: Conversation, games: usize) {
    // The node limit makes each search spread over the whole table; the depth limit keeps it short.
    engine.ask(&format!(
        "INFO max_memory {cap}\nINFO max_node 999999999\nINFO max_depth 6\nSTART 20"
    ));
    for rule in Rule::ALL.iter().cycle().take(games) {
        assert_eq!(engine.ask(&format!("INFO rule {}\nRESTART", rule.code())), "OK");
        assert!(as_move(&engine.ask("TURN 5,5")).is_some());
    }
    let peak = engine.peak_memory();
    assert!((cap / 4..cap).contains(&peak), "{peak}");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_under_the_cap_over_many_games() {
    assert_memory_stays_under(32_000_000, Conversation::start(GOMOKU), 20);
}

#[cfg(target_os = "linux")]
#[test]
fn the_table_leaves_room_for_the_widest_network() {
    for (version, length, cap) in [(8, 8_434_442, 64_000_000), (10, 19_841_386, 96_000_000)] {
        let mut network = [b"FLAGNET".as_slice(), &[version, 128, 0]].concat();
        network.resize(length, 0);
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("widest.bin");
        std::fs::write(&path, network).unwrap();
        let mut command = common::command(GOMOKU);
        command.arg("--network").arg(path);
        assert_memory_stays_under(cap, Conversation::of(command), Rule::ALL.len());
    }
}

#[test]
fn a_tournament_game_of_renju_is_drawn_with_25_points_left() {
    // On this board the game ends with the second move from here, and White's three needs three.
    let black = "0,0,2\n5,0,2\n0,5,2\n5,5,2\n3,0,2\n";
    let white = "1,2,1\n2,2,1\n3,2,1\n2,5,1\n";
    let score = |settings: &str| {
        let script = format!("INFO max_node 500\n{settings}START 6\nBOARD\n{black}{white}DONE\n");
        field(&replies(script)[1], "score").to_string()
    };
    assert_eq!(score("INFO game_type 3\nINFO rule 4\n"), "0");
    assert_eq!(score("INFO game_type 1\nINFO rule 4\n"), "+M3");
    assert_eq!(score("INFO game_type 3\nINFO rule 1\n"), "+M3");
}
