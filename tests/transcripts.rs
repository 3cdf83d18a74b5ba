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

fn replay(language: &str, program: &str) -> usize {
    let manual = include_str!("../protocol.md").replace('\r', "");
    let fence = format!("```{language}\n");
    let transcripts = manual.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut replayed = 0;
    for transcript in transcripts {
        let marked = |mark| transcript.lines().filter_map(move |line| line.strip_prefix(mark));
        let expected: Vec<&str> = marked("< ").collect();
        for line_end in ["\n", "\r\n"] {
            let replies = common::replies(program, marked("> ").collect::<Vec<_>>().join(line_end));
            let all_fit = replies.iter().zip(&expected).all(|(line, pattern)| fits(line, pattern));
            assert!(all_fit && replies.len() == expected.len(), "{transcript}\ngot {replies:#?}");
        }
        replayed += 1;
    }
    replayed
}

#[test]
fn the_gomoku_transcripts_are_true() {
    assert!(replay("gomoku", common::GOMOKU) >= 11);
}

#[test]
fn the_connect_four_transcripts_are_true() {
    assert!(replay("connect4", common::CONNECT4) >= 3);
}
