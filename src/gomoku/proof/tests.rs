//! The prover against brute force under the referee, and the checker against damaged proofs.

use super::{Answer, Budget, Goal, Kind, Proof, Prover, check};
use crate::game::{Game, Outcome, Side, after};
use crate::gomoku::samples::{random_positions, set_up};
use crate::gomoku::{BLACK, Point, Position, Rule, Size, WHITE};
use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

static NEVER: AtomicBool = AtomicBool::new(false);

fn prover(nodes: u64, threads: u16) -> Prover<'static> {
    Prover::new(1 << 20, threads, Budget { nodes, deadline: None, interrupted: &NEVER }).unwrap()
}

fn with_mover(position: &Position, mover: Side) -> Position {
    Position::with_stones(position.size(), position.rule(), position.stones(), mover).unwrap()
}

/// The slow twin of the prover: the definitions of the three kinds, played out in full.
#[derive(Default)]
struct BruteForce(HashMap<Question, bool>);

/// The stones; and the mover, the attacker, the kind and the moves that are left.
type Question = (Vec<(Point, Side)>, [u16; 4]);

impl BruteForce {
    fn wins(&mut self, position: &Position, attacker: Side, kind: Kind, moves: u16) -> bool {
        if position.outcome().is_some() || moves == 0 {
            return position.outcome() == Some(Outcome::Win(attacker));
        }
        let side = position.side_to_move();
        let key = (position.stones().collect(), [side as u16, attacker as u16, kind as u16, moves]);
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let mut next = position.legal_moves().into_iter().map(|at| after(position, at).unwrap());
        let wins = if side == attacker {
            next.any(|next| self.wins(&next, attacker, kind, moves - 1))
        } else {
            let passed = with_mover(position, attacker);
            let is_allowed = match kind {
                Kind::Vcf => self.wins(&passed, attacker, Kind::Vcf, 1),
                Kind::Vct => self.wins(&passed, attacker, Kind::Vcf, moves),
                Kind::Any => {
                    position.rule() != Rule::Renju || self.wins(&passed, attacker, kind, moves)
                }
            };
            is_allowed && next.all(|next| self.wins(&next, attacker, kind, moves))
        };
        self.0.insert(key, wins);
        wins
    }
}

/// Positions with at most nine empty points, which brute force can play out. They are those of random
/// games in which the mover has a VCT, filled with stones wherever that leaves a win. Each comes
/// again with one more stone, which may spoil it.
fn endgames(rule: Rule) -> Vec<Position> {
    let is_won = |position: &Position| {
        let is_five = |at| Side::BOTH.iter().any(|&side| position.would_win(at, side));
        position.outcome().is_none()
            && !position.empty_points().any(is_five)
            && matches!(prover(300, 1).prove(position, Goal::new(Kind::Vct)), Answer::Win(..))
    };
    let filled = |mut position: Position| {
        let us = position.side_to_move();
        for at in position.size().points() {
            if position.stone_at(at).is_none() && position.empty_points().count() > 9 {
                let mut choices = [!us, us].into_iter().map(|side| with_stone(&position, at, side));
                position = choices.find(is_won).unwrap_or(position);
            }
        }
        position
    };
    let games = random_positions(Size::new(7, 7).unwrap(), &[rule], 12, 24);
    let won = games.into_iter().step_by(5).filter(is_won).map(filled);
    let pairs = won.filter(|it| it.empty_points().count() == 9).take(5).map(|won| {
        let at = won.empty_points().nth(4).unwrap();
        [with_stone(&won, at, !won.side_to_move()), won]
    });
    pairs.flatten().filter(|position| position.outcome().is_none()).collect()
}

fn with_stone(position: &Position, at: Point, side: Side) -> Position {
    let stones = position.stones().chain([(at, side)]);
    Position::with_stones(position.size(), position.rule(), stones, position.side_to_move())
        .unwrap()
}

#[test]
fn answers_and_lengths_agree_with_brute_force() {
    let (mut wins, mut others) = (0, 0);
    for &rule in Rule::ALL {
        for position in endgames(rule) {
            let (mut slow, us) = (BruteForce::default(), position.side_to_move());
            for kind in [Kind::Vcf, Kind::Vct, Kind::Any] {
                match prover(u64::MAX, 1).shortest(&position, Goal::new(kind)) {
                    (Answer::Win(proof, moves), true) => {
                        assert_eq!(check(&proof), Ok(()), "{kind} {position}");
                        assert!(slow.wins(&position, us, kind, moves), "{kind} {position}");
                        assert!(!slow.wins(&position, us, kind, moves - 1), "{kind} {position}");
                        wins += 1;
                    }
                    (Answer::None, _) => {
                        assert!(!slow.wins(&position, us, kind, 5), "{kind} {position}");
                        others += 1;
                    }
                    other => panic!("{kind} {position}: {other:?}"),
                }
            }
        }
    }
    assert!(wins > 10 && others > 10, "{wins} wins, {others} others");
}

#[test]
fn listings_agree_with_brute_force() {
    let mut partial_lists = 0;
    for position in random_positions(Size::new(7, 7).unwrap(), Rule::ALL, 2, 24).iter().step_by(12)
    {
        let (mut slow, us) = (BruteForce::default(), position.side_to_move());
        let (prover, goal) = (prover(u64::MAX, 1), Goal::new(Kind::Vcf).within(2));
        let mut expected = |attacker, moves| {
            let mut points = position.legal_moves();
            points.retain(|&at| {
                slow.wins(&after(position, at).unwrap(), attacker, Kind::Vcf, moves)
                    == (attacker == us)
            });
            points.sort();
            partial_lists += usize::from((1..10).contains(&points.len()));
            points
        };
        assert_eq!(prover.winning_moves(position, goal).moves, expected(us, 1), "{position}");
        assert_eq!(prover.defences(position, goal).moves, expected(!us, 2), "{position}");
    }
    assert!(partial_lists > 2, "{partial_lists}");
}

#[test]
fn the_checker_accepts_what_any_number_of_threads_proves() {
    let mut with_threats = 0;
    let positions = random_positions(Size::new(10, 10).unwrap(), Rule::ALL, 4, 40);
    for (position, threads) in positions.iter().step_by(3).zip([1, 2].into_iter().cycle()) {
        if let Answer::Win(proof, _) = prover(5000, threads).prove(position, Goal::new(Kind::Vct)) {
            assert_eq!(check(&proof), Ok(()), "{position}");
            with_threats +=
                usize::from((0..proof.nodes.len()).any(|at| proof.child(at, None).is_some()));
        }
    }
    assert!(with_threats > 10, "{with_threats}");
}

fn proof_of(position: &Position, kind: Kind) -> Proof {
    match prover(1_000_000, 1).prove(position, Goal::new(kind)) {
        Answer::Win(proof, _) => proof,
        other => panic!("{position}: {other:?}"),
    }
}

fn double_three() -> Proof {
    proof_of(&set_up(Rule::Freestyle, "f8 g8 h6 h7", "a1 a15 o1 o15", BLACK), Kind::Vct)
}

#[test]
fn a_win_may_end_in_a_foul() {
    let position = set_up(Rule::Renju, "f8 g8 h6 h7 c13", "d12 e11 f10", WHITE);
    let proof = proof_of(&position, Kind::Vcf);
    assert_eq!(proof.line(), ["g9", "h8"].map(|text| text.parse().ok()));
    assert_eq!(check(&proof), Ok(()));
    let start = set_up(Rule::Freestyle, "f8 g8 h6 h7 c13", "d12 e11 f10", WHITE);
    let flaw = check(&Proof { start, ..proof }).unwrap_err();
    assert_eq!(flaw.to_string(), "after g9, the defence h8 is not answered");
}

#[test]
fn a_proof_with_a_branch_cut_is_refused() {
    let proof = double_three();
    assert_eq!(check(&proof), Ok(()));
    let mut cuts = 0;
    for (index, node) in proof.nodes.iter().enumerate().filter(|(_, it)| it.branches.len() > 1) {
        for branch in 0..node.branches.len() {
            let mut damaged = proof.clone();
            damaged.nodes[index].branches.remove(branch);
            assert!(check(&damaged).unwrap_err().to_string().ends_with("is not answered"));
            cuts += 1;
        }
    }
    assert!(cuts > 2);
}

#[test]
fn a_proof_with_an_attacking_move_changed_is_refused() {
    let (proof, mut node) = (double_three(), Proof::ROOT);
    for ply in 0..proof.line().len() {
        let mut damaged = proof.clone();
        damaged.nodes[node].branches[0].0 = "c14".parse().ok();
        assert!(ply % 2 == 1 || check(&damaged).is_err(), "ply {ply}");
        node = proof.nodes[node].branches[0].1;
    }
}

#[test]
fn a_stone_added_far_away_gives_a_defence_that_the_tree_does_not_list() {
    let start = set_up(Rule::Freestyle, "f8 g8 h6 h7", "a1 a2 a15 o1 o15", BLACK);
    let proof = proof_of(&start, Kind::Vct);
    assert_eq!(check(&proof), Ok(()));
    let start = set_up(Rule::Freestyle, "f8 g8 h6 h7", "a1 a2 a3 a15 o1 o15", BLACK);
    let flaw = check(&Proof { start, ..proof }).unwrap_err().to_string();
    assert!(flaw.ends_with("the defence a4 is not answered"), "{flaw}");
}

#[test]
fn what_the_checker_accepts_on_another_position_is_a_win_there_too() {
    let (mut accepted, mut refused) = (0, 0);
    for position in Rule::ALL.iter().flat_map(|&rule| endgames(rule)) {
        let Answer::Win(proof, moves) = prover(u64::MAX, 1).prove(&position, Goal::new(Kind::Any))
        else {
            continue;
        };
        let us = position.side_to_move();
        for (at, side) in position.empty_points().flat_map(|at| Side::BOTH.map(|side| (at, side))) {
            let start = with_stone(&position, at, side);
            if check(&Proof { start: start.clone(), ..proof.clone() }).is_ok() {
                assert!(BruteForce::default().wins(&start, us, Kind::Any, moves), "{start}");
                accepted += 1;
            } else {
                refused += 1;
            }
        }
    }
    assert!(accepted > 10 && refused > 10, "{accepted} accepted, {refused} refused");
}

#[test]
fn a_snapshot_saves_the_work_that_was_done() {
    let (position, goal) = (set_up(Rule::Renju, "h8 i9", "h9 i8", BLACK), Goal::new(Kind::Vct));
    let [first, second] = [(); 2].map(|()| prover(1_000_000, 1));
    assert!(matches!(first.prove(&position, goal), Answer::None));
    second.restore(&first.snapshot(100));
    assert!(matches!(second.prove(&position, goal), Answer::None));
    assert!(second.nodes() < first.nodes() / 10);
    assert!(matches!(prover(10, 1).prove(&position, goal), Answer::Unknown));
}
