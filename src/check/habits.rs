//! What the managers do to an engine, one habit at a time, each on a new process.

use super::manager::Fault;
use super::manager::Manager::{self, CGomokuCli, Judge, Piskvork, Pygomo, Qpiskvork, YixinBoard};
use super::positions::{Positions, holds};
use super::probe::{AMPLE_MS, Clocks, Probe};
use super::reading::{is_search_info, quoted};
use super::report::Verdict;
use crate::player::Playable;
use crate::player::external::session::Heard;
use crate::protocol::wire::{InfoKey, Keyword, Reply, UNLIMITED_MS, trimmed};
use crate::record::Reason;
use crate::sys::process::MEASURES_MEMORY;
use std::time::Duration;

/// A time for the turn that no check waits out.
const LONG_TURN: Duration = Duration::from_secs(60);
/// How long an engine lives after `END` under the quickest manager.
const TIME_TO_QUIT: Duration = Duration::from_millis(500);
const NO_LIMIT: i64 = UNLIMITED_MS as i64;

const PASS: Verdict = Verdict::Pass(None);

type Replayed = Result<Verdict, Fault>;

pub(super) struct Habit<G: Playable> {
    pub(super) name: String,
    pub(super) claim: String,
    /// Those that have this habit.
    pub(super) managers: &'static [Manager],
    pub(super) positions: Positions<G>,
    pub(super) replay: fn(&mut Probe<G>) -> Replayed,
}

impl<G: Playable> Habit<G> {
    /// Every other habit waits for `OK` only if this one gets it.
    pub(super) const START: &str = "start";
    /// No other habit is worth trying if this one fails.
    pub(super) const PLAY: &str = "play";

    /// All but those that differ by board and rule, in the order of the report.
    pub(super) fn general(positions: &Positions<G>) -> Vec<Self> {
        const ALL: &[Manager] = Manager::ALL;
        const STRICT: &[Manager] = &[Piskvork, Judge];
        const REFEREES: &[Manager] = &[Piskvork, Judge, CGomokuCli];
        const TIMEKEEPERS: &[Manager] = &[Piskvork, Judge, CGomokuCli, Qpiskvork];
        let habit = |name: &str, claim: &str, managers, replay| Self {
            name: name.into(),
            claim: claim.into(),
            managers,
            positions: positions.clone(),
            replay,
        };
        vec![
            habit(Self::START, "START gets OK", ALL, start),
            habit(Self::PLAY, "BOARD and TURN get legal moves", ALL, play),
            habit("begin", "BEGIN opens a game", &[Piskvork, CGomokuCli, Qpiskvork, Pygomo], begin),
            habit("first-turn", "TURN opens a game", &[Piskvork, Qpiskvork, Pygomo], first_turn),
            habit(
                "empty-board",
                "BOARD with no stones opens a game",
                &[Judge, YixinBoard],
                empty_board,
            ),
            habit("crowded", "BOARD may be nearly full", ALL, crowded),
            habit("crlf", "commands may end in CRLF", &[Piskvork, Judge, Qpiskvork], crlf),
            habit("about", "ABOUT is answered before START", &[CGomokuCli], about),
            habit("no-wait", "a move comes in time with no wait for OK", &[Judge], no_wait),
            habit("burst", "START, ABOUT, INFO and BEGIN may come at once", &[Qpiskvork], burst),
            habit("instant", "TURN may follow its move at once", REFEREES, instant),
            habit("odd-info", "INFO may have huge values and rare keys", &[Piskvork], odd_info),
            habit(
                "start-again",
                "a second START clears the board",
                &[CGomokuCli, YixinBoard],
                start_again,
            ),
            habit(
                "restart",
                "RESTART clears the board, or is refused",
                &[Piskvork, Pygomo],
                restart,
            ),
            habit(
                "takeback",
                "TAKEBACK removes the stone, or is refused",
                &[Piskvork, Pygomo],
                takeback,
            ),
            habit("lower-case", "commands may be in lower case", &[YixinBoard], lower_case),
            habit("yxstop", "yxstop ends a long search with a move", &[YixinBoard], yxstop),
            habit("stop", "STOP ends a long search, and RESTART may follow", &[Pygomo], stop),
            habit("upper-case", "the keys of INFO may be in upper case", &[Pygomo], upper_case),
            habit("turn-clock", "moves keep to timeout_turn", REFEREES, turn_clock),
            habit("zero-turn", "timeout_turn 0 means at once", STRICT, zero_turn),
            habit("match-clock", "moves keep to a short time_left", TIMEKEEPERS, match_clock),
            habit("overdrawn", "a time_left below 0 means at once", STRICT, overdrawn),
            habit("memory", "the peak stays under max_memory", STRICT, memory),
            habit("end", "END ends the process", REFEREES, end),
            habit("input-closed", "so does the end of input", &[Piskvork], input_closed),
        ]
    }

    pub(super) fn of_rule(
        name: String,
        managers: &'static [Manager],
        positions: Positions<G>,
    ) -> Self {
        let claim = "it wins, blocks and avoids fouls by this rule".into();
        Self { name, claim, managers, positions, replay: puzzles }
    }

    pub(super) fn of_search_info(positions: Positions<G>) -> Self {
        let claim = "a MESSAGE gives the depth, the score and the line".into();
        Self {
            name: "search-info".into(),
            claim,
            managers: &[Pygomo],
            positions,
            replay: search_info,
        }
    }

    pub(super) fn of_size(side: u8, positions: Positions<G>) -> Self {
        let (name, claim) = (format!("size-{side}"), format!("it plays on all of {side}x{side}"));
        Self { name, claim, managers: Manager::ALL, positions, replay: crowded }
    }
}

/// Piskvork and pygomo wait long for `OK`, c-gomoku-cli briefly, and the others not at all.
fn start<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    let (command, limit) = (probe.positions.empty.start_command(), probe.setup.launch.start_up);
    let answer = probe.confirm(&command, limit);
    probe.awaits_ok = answer.is_ok();
    match answer {
        Ok((_, time)) if time > Manager::MOST_TOLERANCE + probe.setup.slack => {
            Err(Fault::new(format!("OK came after {} ms", time.as_millis()), &[CGomokuCli]))
        }
        Ok(_) => Ok(PASS),
        Err(forfeit) if forfeit.reason == Reason::Timeout => {
            let cause = format!("{}; is each line ended and flushed?", forfeit.detail);
            Err(Fault::new(cause, &[Piskvork, CGomokuCli, Pygomo]))
        }
        Err(forfeit) => Err(probe.fault(forfeit.detail)),
    }
}

/// Ends a habit with one more move, to see that the engine still follows the game.
fn play_on<G: Playable>(probe: &mut Probe<G>, wishes: &[G::Move]) -> Replayed {
    probe.turn(wishes).map(|_| PASS)
}

fn play<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.open()?;
    play_on(probe, &[])
}

fn begin<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.new_game()?;
    probe.begin()?;
    play_on(probe, &[])
}

fn first_turn<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.new_game()?;
    play_on(probe, &[])
}

fn empty_board<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.new_game()?;
    probe.board(probe.positions.empty.clone())?;
    play_on(probe, &[])
}

fn crowded<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.new_game()?;
    probe.board(probe.positions.crowded.clone()).map(|_| PASS)
}

fn crlf<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.spelling = |lines| lines.replace('\n', "\r\n");
    play(probe)
}

/// c-gomoku-cli takes any line for the answer but a message or a refusal.
fn about<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    let answer =
        probe.ask(&Keyword::About.alone(), Duration::ZERO, |line, _| match trimmed(line) {
            line if line.is_empty() || Reply::is_message(line) => Heard::Nothing,
            line => Heard::Answer(Ok(line.to_string())),
        });
    match answer.map_err(|forfeit| probe.fault(forfeit.detail))? {
        (line, _) if Reply::is_refusal(&line) => {
            Err(probe.fault(format!("it answered {}", quoted(&line))))
        }
        _ => probe.start().map(|()| PASS),
    }
}

/// The time that the process takes to start falls on its first move.
fn no_wait<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.awaits_ok = false;
    let first = probe.open()?;
    probe.in_time(&first).map_err(|fault| probe.fault(fault.cause + ", start-up included"))?;
    play_on(probe, &[])
}

fn burst<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.awaits_ok = false;
    probe.start()?;
    probe.about_without_waiting();
    probe.settings();
    probe.begin()?;
    play_on(probe, &[])
}

fn instant<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.pause = Duration::ZERO;
    probe.open()?;
    probe.turn(&[])?;
    play_on(probe, &[])
}

fn odd_info<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    let Ok(folder) = tempfile::Builder::new().prefix("engine data ").tempdir() else {
        return Ok(Verdict::Skip("there is no temporary folder for INFO folder"));
    };
    probe.new_game()?;
    probe.info(InfoKey::MaxMemory, NO_LIMIT);
    probe.info(InfoKey::TimeoutMatch, 0);
    probe.info("folder", folder.path().display());
    probe.info(InfoKey::TimeLeft, NO_LIMIT);
    probe.position = probe.positions.opening.clone();
    // It may take a while to allocate that much, and no clock is being checked.
    let limit = probe.clocks.turn + probe.setup.launch.start_up;
    let first = probe.expect_move(&probe.position.board_request(), limit)?;
    probe.info("evaluate", G::wire(first.chosen));
    probe.clocks.left_ms = NO_LIMIT;
    play_on(probe, &[])
}

/// A second game in which the opponent plays where the first game had stones.
fn reuse_points<G: Playable>(probe: &mut Probe<G>, used: &[G::Move]) -> Replayed {
    probe.position = probe.positions.empty.clone();
    probe.clocks.left_ms = AMPLE_MS;
    probe.settings();
    probe.turn(used)?;
    play_on(probe, used)
}

fn start_again<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.open()?;
    let used = probe.position.moves().to_vec();
    probe.start()?;
    reuse_points(probe, &used)
}

fn restart<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.open()?;
    if !probe.obeys(&Keyword::Restart.alone())? {
        return Ok(Verdict::Pass(Some("refused, so each game gets a new process".into())));
    }
    let used = probe.position.moves().to_vec();
    reuse_points(probe, &used)
}

/// Takes back a move of each side, and has the opponent play where the engine had.
fn takeback<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.open()?;
    probe.turn(&[])?;
    let undone: Vec<_> = std::iter::from_fn(|| probe.position.undo()).take(2).collect();
    for &stone in &undone {
        if !probe.obeys(&Keyword::Takeback.with(G::wire(stone)))? {
            return Ok(Verdict::Pass(Some("refused, so undo sends the whole board".into())));
        }
    }
    probe.turn(&undone)?;
    play_on(probe, &undone)
}

/// Yixin-Board sends its settings once, and `start` again before each position.
fn lower_case<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.awaits_ok = false;
    probe.spelling = str::to_ascii_lowercase;
    probe.info(InfoKey::ShowDetail, 3);
    probe.tell(&Keyword::YxShowInfo.alone());
    probe.new_game()?;
    probe.start()?;
    probe.board(probe.positions.opening.clone())?;
    play_on(probe, &[])
}

/// Begins a long search, and ends it with `command`.
fn interrupt<G: Playable>(probe: &mut Probe<G>, command: &str) -> Replayed {
    probe.clocks = Clocks { turn: LONG_TURN, left_ms: NO_LIMIT };
    probe.new_game()?;
    probe.position = probe.positions.opening.clone();
    probe.info(InfoKey::TimeLeft, NO_LIMIT);
    probe.tell(&probe.position.board_request());
    probe.flush()?;
    std::thread::sleep(Duration::from_millis(200));
    probe.expect_move(command, Duration::ZERO).map(|_| PASS)
}

fn yxstop<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    interrupt(probe, &Keyword::YxStop.alone().to_lowercase())
}

/// pygomo takes an answer to `STOP` for that of its next command, and each later answer too is then
/// one behind. Here such an answer looks like a refusal of `RESTART`, which is tried once more.
fn stop<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    interrupt(probe, "STOP\n")?;
    let restart = Keyword::Restart.alone();
    if !probe.obeys(&restart)? && probe.obeys(&restart)? {
        return Err(probe.fault("it answered STOP, which shifts every later reply"));
    }
    Ok(PASS)
}

/// An engine that misses the second limit keeps to the first, which is far too long.
fn upper_case<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.start()?;
    probe.info(InfoKey::TimeoutTurn, LONG_TURN.as_millis());
    probe.flush()?;
    probe.spelling = str::to_ascii_uppercase;
    probe.settings();
    probe.board(probe.positions.opening.clone()).map(|_| PASS)
}

fn search_info<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.open()?;
    let exchange = probe.session.transcript.lines();
    let mut messages =
        exchange.iter().filter_map(|line| Reply::Message.text_in(line.strip_prefix("< ")?));
    if messages.any(is_search_info) {
        return Ok(PASS);
    }
    Err(probe.fault("no MESSAGE had the form: depth D-S ev V n N n/ms R tm T pv h8 i9"))
}

/// Opens a game and plays on, with each of so many moves held against the clocks.
fn timed_moves<G: Playable>(probe: &mut Probe<G>, moves: usize) -> Replayed {
    let first = probe.open()?;
    probe.in_time(&first)?;
    for _ in 1..moves {
        let Some(next) = probe.turn(&[])? else { break };
        probe.in_time(&next)?;
    }
    Ok(PASS)
}

fn turn_clock<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    timed_moves(probe, 3)
}

fn zero_turn<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.clocks.turn = Duration::ZERO;
    timed_moves(probe, 2)
}

fn match_clock<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    let left_ms = (4 * probe.setup.turn.as_millis() as i64).max(1000);
    probe.clocks = Clocks { turn: LONG_TURN, left_ms };
    timed_moves(probe, 8)
}

/// An engine that reads the number as unsigned believes that it has all the time in the world.
fn overdrawn<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.clocks.turn = LONG_TURN;
    probe.new_game()?;
    probe.clocks.left_ms = -20;
    let first = probe.board(probe.positions.opening.clone())?;
    probe.in_time(&first).map(|()| PASS)
}

/// The turns are longer, since a table may take memory only as it fills.
fn memory<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    const UNMEASURED: Verdict = Verdict::Skip("this system does not tell a process's peak");
    if !MEASURES_MEMORY {
        return Ok(UNMEASURED);
    }
    probe.clocks.turn *= 3;
    probe.open()?;
    probe.turn(&[])?;
    let (peak, limit) = (probe.session.process.peak_memory(), probe.setup.memory);
    let usage = format!("{} of {} MiB", peak.div_ceil(1 << 20), limit >> 20);
    match peak {
        0 => Ok(UNMEASURED),
        _ if peak > limit => Err(probe.fault(format!("it used {usage}"))),
        _ => Ok(Verdict::Pass(Some(usage))),
    }
}

fn quits_after<G: Playable>(probe: &mut Probe<G>, event: &str) -> Replayed {
    let limit = TIME_TO_QUIT + probe.setup.slack;
    match probe.session.process.exit_status(limit) {
        Some(_) => Ok(PASS),
        None => Err(probe.fault(format!("it still ran {} ms after {event}", limit.as_millis()))),
    }
}

/// The input stays open, so that only the command can end the engine.
fn end<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.open()?;
    probe.tell(&Keyword::End.alone());
    probe.flush()?;
    quits_after(probe, "END")
}

/// Piskvork leaves a game that was started from its command line without `END`.
fn input_closed<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    probe.open()?;
    probe.session.process.close_input();
    quits_after(probe, "its input was closed")
}

/// Each puzzle gets a new process, so that no fault in clearing the board is blamed on the rule.
fn puzzles<G: Playable>(probe: &mut Probe<G>) -> Replayed {
    for (index, puzzle) in probe.positions.puzzles.iter().enumerate() {
        if index > 0 {
            probe.relaunch()?;
        }
        probe.new_game()?;
        let chosen = probe.board(puzzle.clone())?.chosen;
        if !holds(puzzle, chosen) {
            let right: Vec<_> =
                puzzle.legal_moves().into_iter().filter(|&next| holds(puzzle, next)).collect();
            let how = match (probe.position.outcome(), &right[..]) {
                (Some(_), _) => "is a foul".into(),
                (None, [only]) => {
                    format!("loses at once under this rule; {} does not", G::wire(*only))
                }
                (None, _) => "loses at once under this rule".into(),
            };
            return Err(probe.fault(format!("it played {}, which {how}", G::wire(chosen))));
        }
    }
    Ok(PASS)
}
