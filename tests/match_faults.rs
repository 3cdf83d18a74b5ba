//! `flagstone match` with engines that misbehave, played by a shell script.
#![cfg(all(feature = "cli", unix))]

#[path = "common/matches.rs"]
mod matches;

use matches::{Folder, Process, Run, mock, wait_until};
use serde_json::json;
use std::process::Command;

const OK: &str = "echo OK";
/// An empty board, and more time than the busiest machine needs.
const PLAIN: &str = "gomoku --opening-stones 0 --turn-ms 60000";

/// Plays down a column, and so wins if it begins.
fn steady(column: u8) -> String {
    format!("echo {column},$((row += 1))")
}

fn rival() -> String {
    mock(&["row=0; echo OK", &steady(9)]) + " -- --name rival"
}

#[test]
fn each_fault_loses_one_game_and_is_named() {
    for (action, limits, reason, detail) in [
        ("echo 15,0", PLAIN, "illegal", "played p1: p1 is off the board"),
        ("echo -1,99999999999", PLAIN, "illegal", "played -1,99999999999, which is off"),
        ("echo -1,-1", PLAIN, "illegal", "passed, which is not allowed"),
        ("exec sleep 600 <&-", PLAIN, "protocol", "it closed its input"),
        ("echo 0,1", PLAIN, "illegal", "a2 is occupied"),
        (
            "echo oh dear >&2; exit 3",
            "gomoku --opening-stones 0 --nodes 9",
            "crash",
            "exit status: 3, after writing: oh dear",
        ),
        ("sleep 600 & kill -9 $$", "gomoku --opening-stones 0 --nodes 9", "crash", "signal: 9"),
    ] {
        let folder = Folder::new();
        let once = format!("if [ -e failed ]; then {}; else : >failed; {action}; fi", steady(0));
        let faulty = mock(&["row=0; echo OK", &steady(0), &once]) + " -- --name faulty";
        let run = folder.play(&format!("{limits} --games 3"), &[&faulty, &rival()]);
        assert_eq!(folder.column("reason"), [reason, "line", "line"], "{run:?}");
        assert_eq!(folder.column("result"), ["0-1", "1-0", "1-0"]);
        assert!(run.messages.starts_with(&format!("Game 1: faulty loses ({reason})")), "{run:?}");
        assert!(run.messages.contains(detail), "{run:?}");
        assert!(run.table.contains(&format!("  1 {reason}\n")), "{run:?}");
        assert!(folder.column("transcript")[0].contains("> TURN 9,1"), "{:?}", folder.games());
    }
}

/// No move here has to beat the short clock, and what an engine says arrives together with its
/// `OK`. So the outcome is the same however slow the machine is.
#[test]
fn an_engine_that_never_moves_loses_when_its_time_is_up() {
    for (start, clock, reason, detail, heard) in [
        (OK, "--turn-ms 100", "timeout", "a limit of 100 ms and 200 ms", "> BEGIN"),
        // Starting may take longer than a move: the engine is still asked for one.
        ("sleep 1; echo OK", "--turn-ms 100", "timeout", "no move after", "> BEGIN"),
        (r"printf 'OK\njunk\n'; yes junk", "--match-ms 100", "timeout", "line was: junk", "< junk"),
        (OK, "--nodes 9 --hang-ms 0.1s", "timeout", "with no clock", "> BEGIN"),
        (
            r"printf 'OK\nERROR \033[31m\n'",
            "--turn-ms 100",
            "protocol",
            "answered: ERROR",
            "< ERROR",
        ),
    ] {
        let (folder, faulty) = (Folder::new(), mock(&[start, "sleep 600"]) + " -- --name faulty");
        let options = format!("gomoku --opening-stones 0 --games 1 --tolerance-ms 200 {clock}");
        let run = folder.play(&options, &[&faulty, &rival()]);
        assert_eq!([folder.column("reason"), folder.column("result")], [[reason], ["0-1"]]);
        assert!(run.messages.contains(&format!("Game 1: faulty loses ({reason})")), "{run:?}");
        assert!(run.messages.contains(detail) && !run.messages.contains('\x1b'), "{run:?}");
        assert!(run.table.contains(&format!("  1 {reason}\n")), "{run:?}");
        let transcript = &folder.column("transcript")[0];
        assert!(transcript.contains(heard) && transcript.len() < 100_000, "{transcript}");
    }
}

#[test]
fn a_foul_loses_and_stays_in_the_record() {
    let folder = Folder::new();
    folder.write("openings", "d8a1e8a3f8a5h8a7i8a9");
    folder.play(
        "gomoku --rule renju --games 1 --openings openings --nodes 9",
        &[&mock(&[OK, "echo 6,7"]), "random"],
    );
    let game = &folder.games()[0];
    assert_eq!(
        json!([game["result"], game["reason"], game["moves"][0]["move"]]),
        json!(["0-1", "foul", "g8"])
    );
}

#[test]
#[cfg(target_os = "linux")]
fn memory_counts_the_children_of_a_wrapper() {
    let folder = Folder::new();
    let greedy = mock(&[OK, "head -c 200000000 /dev/zero | { cat; sleep 600; } | tail"]);
    let run = folder.play(&format!("{PLAIN} --games 1 --memory-mb 40"), &[&greedy, &rival()]);
    assert!(
        run.messages.contains("loses (memory)") && run.messages.contains("limit of 40 MiB"),
        "{run:?}"
    );
}

#[test]
fn noise_is_no_fault() {
    let noise = r"head -c 3000000 /dev/zero >&2; head -c 3000000 /dev/zero; echo
        printf 'MESSAGE\nDEBUG 1,1\nUNKNOWN key\nERROR harmless\n1,2,3\nmessage \001 eval 12\r\n\377\000'
        printf '0, %s \r\n' $((row += 1))";
    let engine = mock(&["row=0; echo Welcome; echo ok - ready", noise]);
    let folder = Folder::new();
    let run = folder.play(&format!("{PLAIN} --games 2 --memory-mb 500"), &[&engine, &rival()]);
    assert_eq!(
        (folder.column("reason"), run.messages),
        (vec!["line".to_string(); 2], String::new())
    );
    assert_eq!(folder.games()[0]["moves"][0]["score"], 12);
}

#[test]
fn an_engine_hears_its_settings_and_runs_in_its_folder() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("home")).unwrap();
    let engine = mock(&["row=0; echo OK", "echo SUGGEST 0,0", "echo ${line#PLAY }", &steady(0)]);
    let engine =
        format!("env MOCK_LOG=heard {engine} -- --dir home --info style=a=b --info max_node=5");
    let options = "gomoku --size 12x10 --rule caro --opening-stones 0 --games 2 --max-moves 3 \
                   --turn-ms 60000 --tolerance-ms 60000 --nodes 7 --depth 8 --memory-mb 100";
    folder.play(options, &[&engine, &rival()]);
    let (memory, own) = ("INFO max_memory 104857600\n", "INFO style a=b\nINFO max_node 5\n");
    let settings = format!(
        "{memory}INFO timeout_match 0\nINFO timeout_turn 60000\nINFO game_type 1\n\
         INFO rule 8\nINFO max_depth 8\n{own}"
    );
    let clock = "INFO time_left 2147483647\n";
    let expected = format!(
        "{memory}{own}RECTSTART 12,10\n{settings}{clock}BEGIN\nPLAY 0,0\n{clock}TURN 9,1\n\
         RESTART\n{settings}{clock}BOARD\n9,1,2\nDONE\nPLAY 0,0\n"
    );
    // A slow engine is killed before it has logged the `END`.
    assert_eq!(folder.read("home/heard").trim_end_matches("END\n"), expected);
}

#[test]
#[cfg(target_os = "linux")]
fn an_engine_is_told_to_end() {
    // The `tee` is outside the engine's process group, so no kill keeps it from logging.
    let engine = format!("trap '' PIPE; setsid tee heard | {}", mock(&[OK, &steady(0)]));
    let (folder, engine) = (Folder::new(), shell_words::join(["sh", "-c", &engine]));
    folder.play(&format!("{PLAIN} --games 1"), &[&engine, &rival()]);
    wait_until("END was logged", || folder.read("heard").ends_with("\nEND\n"));
}

#[test]
fn an_engine_without_restart_gets_a_new_process() {
    for refusal in ["echo UNKNOWN", "exit", "true"] {
        let start =
            format!("if [ \"$line\" = RESTART ]; then {refusal}; else echo >>starts; echo OK; fi");
        let folder = Folder::new();
        folder.play(&format!("{PLAIN} --games 3"), &[&mock(&[&start, &steady(0)]), &rival()]);
        assert_eq!(
            (folder.column("reason"), folder.read("starts").len()),
            (vec!["line".into(); 3], 3)
        );
    }
}

#[test]
fn start_up_has_a_limit_of_its_own() {
    let refusal = Folder::new().refusal("gomoku --startup-ms 200", &[&mock(&["true"]), "random"]);
    assert!(refusal.contains("no OK after") && refusal.contains("limit of 200 ms"), "{refusal}");
}

#[test]
fn a_command_that_cannot_start_is_reported_once_and_nothing_is_scored() {
    for (engine, message) in [
        ("./missing".into(), "missing cannot start: cannot run ./missing: No such file"),
        ("true -- --dir nowhere".into(), "there is no folder nowhere"),
        (mock(&["echo no library >&2; exit 127"]), "exit status: 127, after writing: no library"),
        (mock(&["echo ERROR only 20x20"]), "it answered: ERROR only 20x20"),
    ] {
        let folder = Folder::new();
        let refusal = folder.refusal("gomoku --concurrency 4", &["random", &engine]);
        assert!(refusal.contains(message) && refusal.lines().count() == 1, "{refusal}");
        assert!(!folder.path("out").exists());
    }
}

#[test]
fn swap2_gives_each_choice_its_colour() {
    let three = "echo 7,7 8,8 0,0";
    for (second, third, black, stones, reason) in [
        ("echo swap", "echo 1,1", "b", 3, "draw"),
        ("echo 1,1", "echo 2,2", "a", 4, "draw"),
        ("echo 1,1 2,2", "echo SWAP", "a", 5, "draw"),
        ("echo 1,1 2,2", "echo 3,3", "b", 6, "draw"),
        ("echo 1,1 2,2 3,3 4,4", "", "a", 3, "protocol"),
        ("echo 7,7", "", "a", 3, "illegal"),
    ] {
        let a = mock(&[OK, three, third, &steady(12)]) + " -- --name a";
        let b = mock(&[OK, second, &steady(14)]) + " -- --name b";
        let folder = Folder::new();
        folder.play("gomoku --swap2 --games 1 --nodes 9 --max-moves 8", &[&a, &b]);
        let game = &folder.games()[0];
        let found =
            json!([game["players"][0], game["opening"].as_array().unwrap().len(), game["reason"]]);
        assert_eq!(found, json!([black, stones, reason]), "{game}");
        assert_eq!(game["result"], if reason == "draw" { "1/2-1/2" } else { "1-0" });
    }
}

#[test]
fn an_engine_that_missed_the_swap2_stones_is_asked_again_with_fields() {
    let (folder, three) = (Folder::new(), "echo 7,7 8,8 0,0");
    let second = format!("env MOCK_LOG=heard {}", mock(&[OK, three, "echo SWAP"]));
    let first = mock(&[OK, three, "echo 1,1"]);
    folder.play("gomoku --swap2 --games 1 --nodes 9 --max-moves 4", &[&first, &second]);
    let requests = "SWAP2BOARD\n7,7\n8,8\n0,0\nDONE\nSWAP2BOARD\n7,7,2\n8,8,1\n0,0,2\nDONE\n";
    assert!(folder.read("heard").contains(requests), "{}", folder.read("heard"));
    assert_eq!(folder.column("reason"), ["draw"]);
}

/// A process that has ended but that nobody has collected yet does not count.
fn is_running(id: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

#[test]
fn no_process_is_left_behind_however_the_match_ends() {
    for (signal, status) in
        [(None, Some(0)), (Some("-INT"), Some(130)), (Some("-TERM"), None), (Some("-KILL"), None)]
    {
        let folder = Folder::new();
        let start = "row=0; (trap '' HUP INT TERM; exec sleep 600) & echo $$ $! >>ids; echo OK";
        let hang =
            format!("if [ $((moves += 1)) = 7 ]; then : >hung; sleep 600; fi; {}", steady(0));
        let wrapper = mock(&[start, &if signal.is_some() { hang } else { steady(0) }]);
        let options = format!("{PLAIN} --games 2 --tolerance-ms 60000");
        let engines = [wrapper.as_str(), &rival()];
        let mut runner = Process::start(&mut folder.command(&options, &engines));
        if let Some(signal) = signal {
            wait_until("the second game is under way", || folder.path("hung").exists());
            assert!(folder.read("ids").split_whitespace().all(is_running));
            assert!(folder.refusal(&options, &engines).contains("another run is using"));
            let kill = format!("kill {signal} {}", runner.child.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        }
        let run = Run::from(runner.finish());
        assert_eq!(run.status, status, "{run:?}");
        assert_eq!(folder.column("reason"), vec!["line"; if signal.is_some() { 1 } else { 2 }]);
        wait_until("all have ended", || !folder.read("ids").split_whitespace().any(is_running));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_left_the_group_ends_with_an_engine_that_obeys_end() {
    let folder = Folder::new();
    let engine = shell_words::quote(env!("CARGO_BIN_EXE_pbrain-flagstone"));
    let wrapper = format!("setsid sleep 600 & echo $! >id; exec {engine}");
    folder.play(
        "gomoku --games 1 --nodes 99",
        &[&shell_words::join(["sh", "-c", &wrapper]), "random"],
    );
    let id = folder.read("id").trim().parse::<u32>().unwrap().to_string();
    wait_until("the child has ended", || !is_running(&id));
}

#[test]
fn a_game_during_which_the_runner_was_stopped_is_played_again() {
    // The engine stops its parent, the runner, for longer than it has for the move.
    let pause = "[ -e paused ] || { : >paused; kill -STOP $PPID; sleep 3; kill -CONT $PPID; }";
    let (folder, engine) =
        (Folder::new(), mock(&["row=0; echo OK", &format!("{pause}; {}", steady(0))]));
    let options = "gomoku --opening-stones 0 --games 1 --turn-ms 2s --tolerance-ms 500 --log logs";
    let run = folder.play(options, &[&engine, &rival()]);
    assert!(run.messages.starts_with("Game 1 is played again: the runner was paused"), "{run:?}");
    assert_eq!([folder.column("reason"), folder.column("result")], [["line"], ["1-0"]]);
    assert!(folder.read("logs/game-000001.log").contains("# Game 1: broken off"));
}

/// The values that an engine was sent under a key, in the log of the first game.
fn told(folder: &Folder, name: &str, key: &str) -> Vec<u64> {
    let (log, start) = (folder.read("logs/game-000001.log"), format!(" {name} > INFO {key} "));
    log.lines().filter_map(|line| line.split_once(&start)?.1.parse().ok()).collect()
}

#[test]
fn an_engine_is_judged_by_the_limits_that_it_was_sent() {
    let slow = mock(&[OK, "sleep 0.3; echo 0,0"]);
    for (limits, own, reason) in [
        ("--turn-ms 100", "--info timeout_turn=60000", "draw"),
        ("--turn-ms 100", "--odds 600", "draw"),
        ("--tc 0.1", "--info TIMEOUT_MATCH=60000", "draw"),
        ("--turn-ms 1m", "--info timeout_turn=100", "timeout"),
        ("--tc 100+1", "--odds 0.001", "timeout"),
    ] {
        let folder = Folder::new();
        let options = format!(
            "gomoku --opening-stones 0 --games 1 --max-moves 1 --tolerance-ms 150 {limits}"
        );
        folder.play(&options, &[&format!("{slow} -- {own}"), &rival()]);
        assert_eq!(folder.column("reason"), [reason], "{limits} {own}");
    }
}

#[test]
fn each_move_earns_the_increment_that_was_announced() {
    for (limits, own, factor) in [
        ("--tc 600+100", "", 1),
        ("--tc 600+100", "--odds 2", 2),
        ("--tc 600", "--info time_increment=100000", 1),
    ] {
        let (folder, engine) = (Folder::new(), mock(&["row=0; echo OK", &steady(0)]));
        let options = format!("gomoku --opening-stones 0 --games 1 --log logs --nodes 50 {limits}");
        folder.play(&options, &[&format!("{engine} -- --name own {own}"), &rival()]);
        let sent = ["timeout_match", "time_increment", "max_node"]
            .map(|key| told(&folder, "own", key).pop());
        assert_eq!(sent, [600_000, 100_000, 50].map(|limit| Some(limit * factor)));
        // Rounding up to whole increments leaves out the time that the moves took.
        let left = told(&folder, "own", "time_left").into_iter();
        let left: Vec<_> = left.map(|ms| ms.div_ceil(100_000 * factor)).collect();
        assert_eq!(left, [6, 7, 8, 9, 10]);
        assert_eq!(told(&folder, "rival", "timeout_match"), [600_000]);
    }
}

#[test]
fn the_log_has_both_engines_in_order_and_shows_the_pause() {
    let engine = mock(&["row=0; echo OK", &format!(r"printf 'DEBUG \033[2J\n'; {}", steady(0))]);
    let folder = Folder::new();
    let options = format!("{PLAIN} --games 2 --max-moves 2 --pause-ms 200 --log logs");
    folder.play(&options, &[&format!("{engine} -- --name own"), &rival()]);
    let log = folder.read("logs/game-000001.log");
    let lines = log.lines().filter(|line| !line.contains("INFO"));
    let (times, lines): (Vec<_>, Vec<_>) =
        lines.map(|line| line.trim().split_once(' ').unwrap()).unzip();
    let expected = "own > START 15, own < OK, rival > START 15, rival < OK, own > BEGIN, \
        own < DEBUG [2J, own < 0,1, rival > BOARD, rival > 0,1,2, rival > DONE, rival < 9,1, \
        Game 1: own - rival 1/2-1/2 (draw) the limit of 2 moves";
    assert!(lines.join(", ").ends_with(expected), "{log}");
    let [moved, asked] =
        [6, 5].map(|from_end| times[times.len() - from_end].parse::<f64>().unwrap());
    assert!(asked - moved > 0.198, "{log}");
    assert!(folder.read("logs/game-000002.log").contains("# Game 2: rival - own"));
}

#[test]
fn two_builds_of_an_engine_are_mixed_only_on_request() {
    let folder = Folder::new();
    let build =
        |mark| folder.write("bot.sh", format!("{}# {mark}", include_str!("common/mock-engine.sh")));
    let engine = shell_words::join(["sh", "bot.sh", "row=0; echo OK", &steady(0)]);
    let (engines, games) =
        ([engine.as_str(), &rival()], |options| format!("{PLAIN} --games {options}"));
    let shard = |part| {
        folder.play(&format!("{PLAIN} --games 4 --shard {part}/2"), &engines);
        std::fs::rename(folder.path("out"), folder.path(part)).unwrap();
    };
    build("first");
    shard("1");
    folder.play(&games("2"), &engines);
    build("second");
    let (settings, refusal) =
        (folder.read("out/match.json"), folder.refusal(&games("4"), &engines));
    assert!(refusal.contains("bot.sh is another build: bot.sh has changed"), "{refusal}");
    assert_eq!((folder.read("out/match.json"), folder.games().len()), (settings, 2));
    folder.play(&games("4 --allow-rebuilt"), &engines);
    folder.play(&games("6"), &engines);

    std::fs::remove_dir_all(folder.path("out")).unwrap();
    shard("2");
    let merged = folder.run("merge 1 2");
    assert!(
        merged.status == Some(1) && merged.messages.contains("2: bot.sh is another build"),
        "{merged:?}"
    );
    assert!(folder.succeed("rate 1 2").messages.contains("both are rated as one player"));
    folder.succeed("merge 1 2 --allow-rebuilt");

    // A folder from before fingerprints merges with any build, and gets them when it is resumed.
    let mut old: serde_json::Value = serde_json::from_str(&folder.read("1/match.json")).unwrap();
    old.as_object_mut().unwrap().retain(|key, value| key != "fingerprints" && !value.is_null());
    folder.write("1/match.json", old.to_string());
    folder.succeed("merge 1 2");
    std::fs::rename(folder.path("1"), folder.path("out")).unwrap();
    folder.play(&games("4 --shard 1/2"), &engines);
    build("third");
    assert!(folder.refusal(&games("4 --shard 1/2"), &engines).contains("another build"));
}
