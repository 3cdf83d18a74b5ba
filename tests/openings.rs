//! `flagstone openings`, and the order in which a match takes a file of them.
#![cfg(feature = "cli")]

#[path = "common/matches.rs"]
mod matches;

use flagstone::gomoku::{Engine, Position};
use flagstone::search::{Limits, Score};
use matches::Folder;
use std::collections::HashSet;

#[test]
fn openings_are_even_and_follow_the_seed_whatever_the_threads() {
    let (folder, words) = (Folder::new(), "openings --preset renju --nodes 700");
    let openings = |options| folder.succeed(&format!("{words} {options}")).table;
    let six = openings("--count 6 --threads 1");
    assert!(openings("--count 8 --threads 3").starts_with(&six));
    assert_eq!((six + &openings("--count 6 --seed 2")).lines().collect::<HashSet<_>>().len(), 12);
    for line in openings("--count 6").lines() {
        let position: Position = format!("renju {line}").parse().unwrap();
        let score = Engine::with_seed(0).search(&position, &Limits::nodes(700)).unwrap().score;
        assert!(matches!(score, Score::Estimate(-80..=80)), "{line}: {score}");
    }
}

#[test]
fn mirror_images_count_once_and_a_board_that_runs_out_says_so() {
    // Of the seven first moves, only the two beside the centre draw.
    let run = Folder::new().run("openings connect4 --stones 1 --count 2 --nodes 99");
    assert!(matches!(run.table.as_str(), "3\n" | "5\n"), "{run:?}");
    assert!(run.status == Some(1) && run.messages.contains("only 1 of 2"), "{run:?}");
}

#[test]
fn a_file_is_kept_unless_forced_and_a_match_shuffles_it_by_the_seed() {
    let (folder, words) = (Folder::new(), "openings --nodes 200 --count 8 --out list");
    folder.write("list", "mine");
    assert!(folder.run(words).messages.contains("--force") && folder.read("list") == "mine");
    folder.succeed(&format!("{words} --force"));
    let order = |options| {
        folder.play(
            &format!("gomoku --games 16 --nodes 9 --openings list{options}"),
            &["greedy", "random"],
        );
        let openings = folder.column("opening").into_iter().step_by(2);
        std::fs::remove_dir_all(folder.path("out")).unwrap();
        openings
            .map(|opening| opening.replace(|c: char| !c.is_alphanumeric(), ""))
            .collect::<Vec<_>>()
    };
    let [plain, first, again, second] =
        ["", " --shuffle", " --shuffle", " --shuffle --seed 2"].map(order);
    assert_eq!(plain, folder.read("list").lines().collect::<Vec<_>>());
    assert!(first == again && first != plain && first != second);
    assert_eq!(HashSet::<String>::from_iter(second), HashSet::from_iter(plain));
}
