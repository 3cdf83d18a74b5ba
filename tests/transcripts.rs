//! Replays every transcript in protocol.md against the real executables.

mod common;

/// Whether `line` fits `pattern`, in which `…` stands for any text.
fn fits(line: &str, pattern: &str) -> bool {
    match pattern.split_once('…') {
        None => line == pattern,
        Some((start, rest)) => line
            .strip_prefix(start)
            .is_some_and(|line| (0..=line.len()).any(|skip| fits(&line[skip..], rest))),
    }
}

/// The node limit takes the place of the default second a move, so that a transcript without a
/// limit of its own reads the same on a slow machine.
fn replay(language: &str, program: &str, nodes: u32) -> usize {
    let manual = include_str!("../protocol.md").replace('\r', "");
    let fence = format!("```{language}\n");
    let transcripts = manual.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut replayed = 0;
    for transcript in transcripts {
        let marked = |mark| transcript.lines().filter_map(move |line| line.strip_prefix(mark));
        let expected: Vec<&str> = marked("< ").collect();
        for line_end in ["\n", "\r\n"] {
            let script = marked("> ").collect::<Vec<_>>().join(line_end);
            let replies = common::replies(program, format!("INFO max_node {nodes}\n{script}"));
            let all_fit = replies.iter().zip(&expected).all(|(line, pattern)| fits(line, pattern));
            assert!(all_fit && replies.len() == expected.len(), "{transcript}\ngot {replies:#?}");
        }
        replayed += 1;
    }
    replayed
}

#[test]
fn the_gomoku_transcripts_are_true() {
    assert!(replay("gomoku", common::GOMOKU, 50_000) >= 11);
}

#[test]
fn the_connect_four_transcripts_are_true() {
    assert!(replay("connect4", common::CONNECT4, 1_000_000) >= 3);
}
