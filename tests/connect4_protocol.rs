//! `connect4-flagstone` as managers meet it. The manners that it shares with the Gomoku engine are
//! tested there.

mod common;

use common::{CONNECT4, Conversation, field};
use flagstone::connect4::{Column, Position};
use flagstone::game::Game;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// A search that only a command can end: this board is far too large to solve.
const ENDLESS: &str = "INFO timeout_turn 999999999\nSTART 11,10\nBEGIN";

#[test]
fn the_solver_can_be_interrupted() {
    let mut engine = Conversation::start(CONNECT4);
    assert_eq!(engine.ask(ENDLESS), "OK");
    engine.keep_sending("INFO timeout_turn 0");
    assert!(field(&engine.receive().unwrap(), "score").parse::<i32>().is_ok());
    assert!(engine.receive().unwrap().parse::<u8>().unwrap() < 11);

    let mut engine = Conversation::start(CONNECT4);
    assert_eq!(engine.ask(ENDLESS), "OK");
    engine.keep_sending("END");
    assert_eq!(engine.receive(), None);
}

#[test]
fn whole_games_are_legal_and_a_seed_repeats_them() {
    let mut engines = [(); 2].map(|()| Conversation::start(CONNECT4));
    for size in ["4,4", "7,6", "25,4", "4,31", "11,10"] {
        let mut game = || {
            for engine in &mut engines {
                assert_eq!(
                    engine.ask(&format!("INFO seed 5\nINFO max_node 2000\nSTART {size}")),
                    "OK"
                );
            }
            let mut position = Position::new(size.replace(',', "x").parse().unwrap());
            let mut request = String::from("BEGIN");
            while position.outcome().is_none() {
                let reply = engines[position.side_to_move()].ask(&request);
                position.play(Column(reply.parse().unwrap())).unwrap();
                request = format!("TURN {reply}");
            }
            position
        };
        assert_eq!(game(), game());
    }
}

#[test]
fn random_input_gets_only_protocol_replies() {
    let words = [
        "START", "RESTART", "BEGIN", "TURN", "TURN", "TURN", "TURN", "PLAY", "BOARD", "DONE",
        "TAKEBACK", "YXBOARD", "",
    ];
    let numbers =
        ["", "", "0", "1", "2", "3", "3", "4,4", "5,4", "7", "255", "256", "-1", "4,4294967295"];
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut script = b"INFO max_node 200\n".to_vec();
    for _ in 0..20_000 {
        script.extend(
            format!("{} {}", words.choose(&mut rng).unwrap(), numbers.choose(&mut rng).unwrap())
                .bytes(),
        );
        script.extend(rng.random_ratio(1, 30).then(|| rng.random::<u8>()));
        script.push(b'\n');
    }
    let replies = common::replies(CONNECT4, script);
    for line in &replies {
        let has_text =
            ["MESSAGE ", "ERROR ", "UNKNOWN "].iter().any(|start| line.starts_with(start));
        assert!(line == "OK" || line.parse::<u8>().is_ok() || has_text, "{line}");
    }
    assert!(replies.iter().filter(|line| line.starts_with("MESSAGE depth")).count() > 1000);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_stays_under_the_cap_over_many_games() {
    const CAP: u64 = 32_000_000;
    let mut engine = Conversation::start(CONNECT4);
    // The node limit makes each search spread over the whole table; the small board keeps it short.
    engine.send(&format!("INFO max_memory {CAP}\nINFO max_node 999999999"));
    for _ in 0..20 {
        assert_eq!(engine.ask("START 5,5"), "OK");
        assert!(engine.ask("BEGIN").parse::<u8>().is_ok());
    }
    let peak = engine.peak_memory();
    assert!((CAP / 3..CAP).contains(&peak), "{peak}");
}
