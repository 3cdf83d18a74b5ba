use super::RatingList;
use super::pool::PoolBuilder;
use crate::arena::elo::expected_score;
use crate::game::{Outcome, Side};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The list for encounters given as players and the first one's wins, draws and losses.
fn list(encounters: &[(&str, &str, [usize; 3])], anchors: &[&str]) -> RatingList {
    let mut pool = PoolBuilder::default();
    for &(first, second, counts) in encounters {
        let outcomes = [Outcome::Win(Side::First), Outcome::Draw, Outcome::Win(Side::Second)];
        for (outcome, count) in outcomes.into_iter().zip(counts) {
            (0..count).for_each(|_| pool.add(&[first.into(), second.into()], "", outcome));
        }
    }
    let anchors: Vec<_> = anchors.iter().map(|anchor| anchor.parse().unwrap()).collect();
    RatingList::fit(&pool.finish(), &anchors).unwrap()
}

fn elos(list: &RatingList) -> String {
    let shown = list.ratings.iter().map(|it| format!("{} {}", it.name, it.elo.round() as i64));
    shown.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_chain_of_matches_adds_up() {
    // Three points in four are 190.8 Elo.
    let chain = [("b", "c", [2, 2, 0]), ("a", "b", [30, 0, 10])];
    assert_eq!(elos(&list(&chain, &[])), "a 191, b 0, c -191");
    assert_eq!(elos(&list(&chain, &["c=2000"])), "a 2382, b 2191, c 2000");
    let between = [("a", "b", [1, 0, 1]), ("b", "c", [1, 0, 1])];
    assert_eq!(elos(&list(&between, &["a=3000", "c=2000"])), "a 3000, b 2500, c 2000");
}

#[test]
fn a_sweep_counts_as_it_is_only_where_other_games_tie_the_two() {
    let alone = list(&[("a", "b", [0, 0, 4])], &["a=0"]);
    assert_eq!(elos(&alone), "b 382, a 0");
    assert!(alone.table().contains("b took every point from a."));
    let circle = list(&[("a", "b", [4, 0, 0]), ("b", "c", [4, 0, 0]), ("c", "a", [4, 0, 0])], &[]);
    assert_eq!(elos(&circle), "a 0, b 0, c 0");
    assert!(circle.ratings.iter().all(|rating| rating.swept.is_empty()));
}

#[test]
fn players_whom_no_game_links_get_lists_of_their_own() {
    let list = list(&[("a", "b", [3, 0, 1]), ("c", "d", [1, 0, 3])], &["d=1000"]);
    assert_eq!(elos(&list), "a 95, b -95, d 1000, c 809");
    assert_eq!(list.ratings.iter().map(|it| it.group).collect::<Vec<_>>(), [1, 1, 2, 2]);
    assert!(list.table().contains("no game links these lists"));
}

/// In the last case each opening decides three pairs in five, by colour. That brings every score
/// nearer to a half, and makes the two games of a pair far from independent.
#[test]
fn the_intervals_hold_the_true_ratings_95_times_in_100() {
    for (truth, is_gauntlet, pairs, decided) in [
        (&[250.0, 50.0, 0.0, -300.0][..], false, 30, 0.0),
        (&[100.0, 200.0, -150.0, -150.0], true, 50, 0.0),
        (&[40.0, 20.0, 0.0, -10.0, -20.0, -30.0], false, 2, 0.0),
        (&[10.0, 0.0, -10.0], false, 100, 0.6),
    ] {
        let (mut held, mut total) = (0, 0);
        for seed in 0..300 {
            let (mut rng, mut pool) =
                (Xoshiro256PlusPlus::seed_from_u64(seed), PoolBuilder::default());
            let firsts = 0..if is_gauntlet { 1 } else { truth.len() };
            let pairings = firsts.flat_map(|a| (a + 1..truth.len()).map(move |b| [a, b]));
            for [a, b] in pairings.flat_map(|pairing| std::iter::repeat_n(pairing, pairs)) {
                let is_decided = rng.random_bool(decided);
                for [first, second] in [[a, b], [b, a]] {
                    let edge =
                        (expected_score(truth[first] - truth[second]) - 0.5) / (1.0 - decided);
                    let wins = is_decided || rng.random_bool(0.5 + edge);
                    let outcome = Outcome::Win(if wins { Side::First } else { Side::Second });
                    pool.add(&[first.to_string(), second.to_string()], "", outcome);
                }
            }
            for rating in RatingList::fit(&pool.finish(), &[]).unwrap().ratings {
                let elo = truth[rating.name.parse::<usize>().unwrap()];
                held += usize::from((rating.low..=rating.high).contains(&elo));
                total += 1;
            }
        }
        println!("{truth:?}, {pairs} pairs: {held} of {total}");
        assert!((930..=985).contains(&(1000 * held / total)), "{truth:?}: {held} of {total}");
    }
}
