//! `flagstone check`: our engines pass, and an engine with a fault fails on that fault's line.
#![cfg(feature = "cli")]

mod common;

use common::{CONNECT4, GOMOKU};

const FLAGSTONE: &str = env!("CARGO_BIN_EXE_flagstone");
/// Enough for the busiest machine. Only a failure takes it all.
const AMPLE: &str = "--slack-ms 60000";

#[derive(Debug)]
struct Report {
    status: Option<i32>,
    text: String,
    errors: String,
}

impl Report {
    /// With every manager, unless the options name some.
    fn of(engine: &str, options: &str) -> Self {
        const ALL: &str =
            "--manager piskvork,gomocupjudge,c-gomoku-cli,qpiskvork,yixin-board,pygomo";
        let managers = if options.contains("--manager") { "" } else { ALL };
        Self::with_options(engine, &format!("{options} {managers}"))
    }

    fn with_options(engine: &str, options: &str) -> Self {
        let mut command = common::command(FLAGSTONE);
        command.args(["check", engine, "--turn-ms", "5"]).args(options.split_whitespace());
        let output = common::feed(&mut command, b"");
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            text: text(output.stdout),
            errors: text(output.stderr),
        }
    }

    /// The names of the checks with this verdict.
    fn names(&self, verdict: &str) -> Vec<&str> {
        let lines = self.text.lines().filter_map(|line| line.strip_prefix(verdict));
        lines.map(|rest| rest.split_whitespace().next().unwrap()).collect()
    }

    /// Asserts which checks fail, and that the report holds each piece of evidence.
    fn fails(&self, names: &[&str], evidence: &[&str]) {
        assert_eq!(self.names("FAIL"), names, "{}", self.text);
        assert_eq!((self.status, self.errors.as_str()), (Some((!names.is_empty()).into()), ""));
        for piece in evidence {
            assert!(self.text.contains(piece), "{piece:?} is not in:\n{}", self.text);
        }
    }
}

#[test]
fn our_gomoku_engine_passes_every_check_in_the_manual() {
    let report = Report::of(&shell_words::quote(GOMOKU), AMPLE);
    report.fails(&[], &["\nGomocupJudge  no fault found\n"]);
    let mut checked = [report.names("pass"), report.names("skip")].concat();
    let rows = include_str!("../docs/check.md").split("## The checks").nth(1).unwrap().lines();
    let cells = rows.filter(|row| row.starts_with("| `")).map(|row| row.split('|').nth(1).unwrap());
    let mut listed: Vec<_> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    checked.sort_unstable();
    listed.sort_unstable();
    assert_eq!(checked, listed);
    assert!(
        report.names("skip").iter().all(|&name| name == "memory" && !cfg!(target_os = "linux"))
    );
}

#[test]
fn our_connect_four_engine_is_recognised_and_passes() {
    let report = Report::of(&shell_words::quote(CONNECT4), AMPLE);
    report.fails(&[], &["pass  four-in-a-row", "pass  takeback"]);
}

#[test]
fn bad_arguments_are_named() {
    for (engine, options, message) in [
        ("./no-such-engine", "", "cannot run ./no-such-engine"),
        ("./no-such-engine", "--game gomoku", "cannot run ./no-such-engine"),
        (" ", "", "command is empty"),
        ("x", "--dir no-such-folder", "there is no folder no-such-folder"),
        ("x", "--size 9", "9 is not in 15..=26"),
        ("x", "--rule go", "one of freestyle (0)"),
        ("x", "--manager arena", "piskvork, gomocupjudge, c-gomoku-cli, qpiskvork, yixin-board"),
        ("x", "--game connect4 --rule renju", "for Gomoku only"),
    ] {
        let report = Report::of(engine, options);
        assert!(matches!(report.status, Some(1 | 2)) && report.text.is_empty(), "{report:?}");
        assert!(report.errors.contains(message), "{report:?}");
    }
}

#[cfg(unix)]
mod faulty {
    use super::*;

    /// Makes the engine's next move one that is off the board, which needs no waiting.
    const BREAK_DOWN: &str = "say 99,99";

    fn engine(program: &str, on_input: &str, on_output: &str) -> String {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/common/faulty-engine.sh");
        shell_words::join(["sh", script, program, on_input, on_output])
    }

    /// Checks our Gomoku engine with `action` taken on each input line that fits `pattern`.
    fn mishearing(pattern: &str, action: &str, options: &str) -> Report {
        Report::of(
            &engine(GOMOKU, &format!("case $line in {pattern}) {action};; esac"), ""),
            options,
        )
    }

    fn misspeaking(on_output: &str) -> Report {
        Report::of(&engine(GOMOKU, "", on_output), &format!("{AMPLE} --rule 0 --size 15"))
    }

    #[test]
    fn a_command_that_breaks_it_fails_only_the_habits_that_send_it() {
        let options = format!("{AMPLE} --rule freestyle");
        for (pattern, names, managers) in [
            ("BEGIN", &["begin", "burst"][..], "Piskvork, c-gomoku-cli, qpiskvork, pygomo"),
            ("TURN*[!0-9]", &["crlf"], "Piskvork, GomocupJudge, qpiskvork"),
            ("turn*", &["lower-case"], "Yixin-Board"),
            ("'INFO evaluate'*", &["odd-info"], "Piskvork"),
            ("'INFO time_left -'*", &["overdrawn"], "Piskvork, GomocupJudge"),
            (
                "19,0,?",
                &["size-20"],
                "Piskvork, GomocupJudge, c-gomoku-cli, qpiskvork, Yixin-Board, pygomo",
            ),
            ("'INFO TIMEOUT_TURN'*", &["upper-case"], "pygomo"),
        ] {
            let evidence = ["it played 99,99", &format!("would mind: {managers}\n"), "< 99,99\n"];
            mishearing(pattern, BREAK_DOWN, &options).fails(names, &evidence);
        }
    }

    #[test]
    fn an_empty_board_is_tried() {
        let fault = format!("[ \"$last $line\" != 'BOARD DONE' ] || {BREAK_DOWN}; last=$line");
        let report =
            Report::of(&engine(GOMOKU, &fault, ""), &format!("{AMPLE} --manager gomocupjudge"));
        let evidence =
            ["> BOARD\n      > DONE\n      < 99,99\n", "GomocupJudge  fails empty-board\n"];
        report.fails(&["empty-board"], &evidence);
        assert!(!report.text.contains("Piskvork") && !report.text.contains("takeback"));
    }

    #[test]
    fn an_ignored_rule_fails_that_rule() {
        let options = format!("{AMPLE} --manager gomocupjudge --size 15");
        mishearing("'INFO rule'*", "continue", &options).fails(
            &["standard", "renju", "caro", "standard-caro"],
            &["6,7, which loses at once under this rule; 6,1 does not", "6,7, which is a foul"],
        );
        mishearing("'INFO rule 8'", "line='INFO rule 9'", &options).fails(&["caro"], &[]);
    }

    #[test]
    fn commands_that_a_manager_can_do_without_may_be_refused() {
        let options = format!("{AMPLE} --rule 0 --size 15");
        mishearing("RESTART|TAKEBACK*", "line=WHAT", &options)
            .fails(&[], &["each game gets a new process", "undo sends the whole board"]);
        mishearing("ABOUT", "line=WHAT", &options).fails(
            &["about", "chatter"],
            &["c-gomoku-cli  fails about\n", "qpiskvork     fails chatter\n"],
        );
    }

    #[test]
    fn careless_output_fails_one_line_for_those_who_misread_it() {
        for (fault, name, managers) in [
            ("[ \"$line\" != OK ] || line=ok", "replies", "c-gomoku-cli"),
            (
                "case $line in [0-9]*) line=\"$line good\";; esac",
                "replies",
                "GomocupJudge, c-gomoku-cli, pygomo",
            ),
            ("case $line in *score*) line=MESSAGE;; esac", "chatter", "Piskvork"),
            ("[ \"$line\" != OK ] || say Welcome", "chatter", "Piskvork, qpiskvork, pygomo"),
            ("case $line in *n/ms*) continue;; esac", "search-info", "pygomo"),
            ("echo thinking >&2", "stderr", "Piskvork"),
            ("printf '%s\\r' \"$line\"; continue", "line-ends", "GomocupJudge, c-gomoku-cli"),
            ("[ \"$line\" != OK ] || { printf 'OK\\r\\n'; continue; }", "line-ends", "qpiskvork"),
        ] {
            misspeaking(fault).fails(&[name], &[&format!("would mind: {managers}\n")]);
        }
    }

    #[test]
    fn an_answer_to_stop_is_found() {
        let on_output = "say \"$line\"; case $line in [0-9]*) [ ! -e \"$MARK\" ] || say UNKNOWN; rm -f \"$MARK\";; esac; continue";
        let engine = engine(GOMOKU, "[ \"$line\" != STOP ] || : >\"$MARK\"", on_output);
        let folder = tempfile::tempdir().unwrap();
        let mark = format!("MARK={}", folder.path().join("stopped").display());
        let engine = format!("env {} {engine}", shell_words::quote(&mark));
        Report::of(&engine, &format!("{AMPLE} --manager pygomo --rule 0 --size 15"))
            .fails(&["stop"], &["shifts every later reply"]);
        // Release 0.1.0 passed such an engine, and so does the same command today.
        Report::with_options(&engine, &format!("{AMPLE} --rule 0 --size 15")).fails(&[], &[]);
    }

    #[test]
    fn a_board_that_is_not_cleared_is_found() {
        let start_once = "[ -z \"$again\" ] || { say OK; continue; }; again=1";
        for (pattern, action, manager, name) in [
            ("RESTART", "say OK; continue", "piskvork", "restart"),
            ("TAKEBACK*", "say OK; continue", "piskvork", "takeback"),
            ("START*", start_once, "c-gomoku-cli", "start-again"),
        ] {
            let on_input = format!("case $line in {pattern}) {action};; esac");
            // A refusal alone would be waited out, in case a move still followed.
            let on_output =
                format!("case $line in ERROR*) say \"$line\"; {BREAK_DOWN}; continue;; esac");
            let options = format!("{AMPLE} --manager {manager} --rule 0 --size 15");
            Report::of(&engine(GOMOKU, &on_input, &on_output), &options)
                .fails(&[name], &["is occupied"]);
        }
    }

    /// Checks a fault that shows only once a deadline has passed, which the test must wait out.
    /// A short slack keeps that brief. On a machine too slow for it, sound habits fail as well,
    /// and only then is the check repeated with an ample one. The engine finds in `$LATE` the
    /// seconds that put a move just past its deadline.
    fn outwait(engine: &str, manager: &str, names: &[&str], evidence: &[&str]) {
        let with_slack = |seconds: u32| {
            let options = format!("--slack-ms {seconds}000 --manager {manager} --rule 0 --size 15");
            Report::of(&format!("env LATE={}.1 {engine}", seconds + 1), &options)
        };
        let report = with_slack(2);
        let is_too_slow = report.names("FAIL").iter().any(|name| !names.contains(name));
        if is_too_slow { with_slack(60) } else { report }.fails(names, evidence);
    }

    #[test]
    fn silence_and_lateness_are_found() {
        let deaf = "[ \"$line\" = yxstop ] || sleep 600";
        // The cases run at once, since each spends most of its time waiting.
        std::thread::scope(|scope| {
            for (pattern, action, manager, name, cause) in [
                ("ABOUT", "continue", "c-gomoku-cli", "about", "no answer to ABOUT"),
                ("END", "continue", "gomocupjudge", "end", "500 ms after END"),
                ("'INFO timeout_turn 0'", "sleep $LATE", "piskvork", "zero-turn", " ms"),
                ("'INFO timeout_match 1000'", "sleep $LATE", "qpiskvork", "match-clock", " ms"),
                (
                    "'INFO time_left 2147483647'",
                    deaf,
                    "yixin-board",
                    "yxstop",
                    "no answer to yxstop",
                ),
            ] {
                let engine =
                    engine(GOMOKU, &format!("case $line in {pattern}) {action};; esac"), "");
                scope.spawn(move || outwait(&engine, manager, &[name], &[cause]));
            }
            scope.spawn(|| {
                let lingers = format!("{} ; sleep 600", engine(GOMOKU, "", ""));
                let lingers = shell_words::join(["sh", "-c", &lingers]);
                outwait(&lingers, "piskvork", &["end", "input-closed"], &["its input was closed"]);
            });
            let mute = engine(GOMOKU, "", "[ \"$line\" != OK ] || continue");
            outwait(&mute, "gomocupjudge", &[], &["skip  start", "pass  no-wait"]);
        });
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn the_memory_of_child_processes_counts() {
        let hoard = "hoard=$(head -c 40000000 /dev/zero | tr '\\0' x)";
        let options = format!("{AMPLE} --manager gomocupjudge --rule 0 --size 15 --memory-mb 32");
        mishearing("'INFO timeout_turn 15'", hoard, &options).fails(&["memory"], &["of 32 MiB"]);
    }

    #[test]
    fn an_engine_that_cannot_play_is_not_tried_further() {
        let report = Report::of("sh -c 'echo no book >&2; exit 3'", AMPLE);
        report.fails(&["start", "play"], &["exit status: 3, after writing: no book"]);
        assert!(report.names("pass").is_empty() && report.names("skip").contains(&"renju"));
    }
}
