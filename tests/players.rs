//! The built-in players and the referee, through the public interface.

use flagstone::connect4::{self, Column};
use flagstone::game::{Game, Outcome, Side};
use flagstone::gomoku::{self, BLACK, Point, Rule, Size, WHITE};
use flagstone::player::{BuiltIn, Choice, Forfeit, Observer, Player, Terms, play_game, take_turn};
use flagstone::record::{Note, Reason, Record};
use flagstone::search::{Limits, StopSignal};
use std::collections::HashSet;
use std::time::Duration;

fn five(rule: Rule, moves: &str) -> gomoku::Position {
    let mut position = gomoku::Position::new(Size::default(), rule);
    Point::parse_list(moves).unwrap().into_iter().for_each(|point| position.play(point).unwrap());
    position
}

fn four(moves: &str) -> connect4::Position {
    connect4::Position::parse(connect4::Size::default(), moves).unwrap()
}

fn choice<G: Game>(player: &mut dyn Player<G>, position: &G) -> String {
    player.choose(position, &Limits::nodes(2000), &mut |_| {}).unwrap().chosen.to_string()
}

fn game<G: Game>(start: &G, players: [&mut dyn Player<G>; 2]) -> Record<G> {
    let mut terms = Terms::default();
    // White is lost from the empty board, and with far fewer nodes even minimax sometimes shows it.
    terms.nodes = Some(20_000);
    let mut record = Record::new(start.clone());
    play_game(&mut record, players, [terms; 2], &StopSignal::default());
    record
}

#[test]
fn all_but_random_win_when_they_can_and_block_when_they_must() {
    for &kind in &BuiltIn::ALL[1..] {
        let (gomoku, connect4) = (&mut *kind.player(0), &mut *kind.player(0));
        assert_eq!(choice(gomoku, &five(Rule::Freestyle, "a1h1a2h2a3h3a4h4")), "a5", "{kind}");
        assert_eq!(choice(gomoku, &five(Rule::Freestyle, "a1h1a2h2a3h3a4")), "a5", "{kind}");
        assert_eq!(choice(gomoku, &five(Rule::Freestyle, "")), "h8", "{kind}");
        // g8 would make six, which is no win under this rule.
        let overline = five(Rule::Standard, "d8c3e8d4f8e5h8f6i8o15b2o1");
        assert_eq!(choice(gomoku, &overline), "g7", "{kind}");
        assert_eq!(choice(connect4, &four("121212")), "1", "{kind}");
        assert_eq!(choice(connect4, &four("17171")), "1", "{kind}");
    }
}

#[test]
fn greedy_blocks_an_open_three() {
    let reply = choice(&mut *BuiltIn::Greedy.player(0), &five(Rule::Freestyle, "h8a1i8a15j8"));
    assert!(["g8", "k8"].contains(&reply.as_str()), "{reply}");
}

#[test]
fn every_rule_is_played_to_the_end_without_a_fault() {
    for (seed, &rule) in (0..).zip(Rule::ALL) {
        for &kind in BuiltIn::ALL {
            let start = gomoku::Position::new(Size::new(7, 6).unwrap(), rule);
            let record =
                game(&start, [&mut *kind.player(seed), &mut *BuiltIn::Greedy.player(seed)]);
            assert!(matches!(record.ending().unwrap().reason, Reason::Line | Reason::Draw));
            assert!(record.moves().all(|(_, _, note)| note.time.is_some()));
        }
    }
}

#[test]
fn looking_further_wins_more() {
    use BuiltIn::{Engine, Greedy, Minimax, Random};
    let second_wins = Outcome::Win(Side::Second);
    for (weak, strong) in [(Random, Greedy), (Random, Minimax), (Minimax, Engine)] {
        let (mut fives, mut fours) = (0, 0);
        for seed in 0..6 {
            let record = game(
                &five(Rule::Freestyle, ""),
                [&mut *weak.player(seed), &mut *strong.player(seed)],
            );
            fives += usize::from(record.ending().unwrap().outcome == second_wins);
            let record = game(&four("1"), [&mut *weak.player(seed), &mut *strong.player(seed)]);
            fours += usize::from(record.ending().unwrap().outcome == second_wins);
        }
        assert!(fives >= 5 && fours >= 5, "{strong} against {weak}: {fives} and {fours}");
    }
}

#[test]
fn replies_vary_but_a_seed_repeats_them() {
    let moves = |seed| {
        let players =
            [&mut *BuiltIn::Greedy.player(seed) as _, &mut *BuiltIn::Minimax.player(seed) as _];
        game(&five(Rule::Freestyle, ""), players).position().moves().to_vec()
    };
    assert_eq!(moves(1), moves(1));
    assert!((0..10).map(moves).collect::<HashSet<_>>().len() >= 5);
}

/// Plays one column for ever, after a wait.
struct Stubborn(Column, Duration);

impl Player<connect4::Position> for Stubborn {
    fn choose(
        &mut self,
        _: &connect4::Position,
        _: &Limits,
        _: Observer<Column>,
    ) -> Result<Choice<Column>, Forfeit> {
        std::thread::sleep(self.1);
        Ok(Choice::new(self.0))
    }
}

#[test]
fn an_illegal_move_loses() {
    let [mut first, mut second] = [(); 2].map(|()| Stubborn(Column(3), Duration::ZERO));
    let ending = game(&four(""), [&mut first, &mut second]).ending().unwrap();
    assert_eq!((ending.outcome, ending.reason), (Outcome::Win(Side::Second), Reason::Illegal));
    assert_eq!(ending.detail, "played 4: column full");
}

#[test]
fn the_tolerance_on_the_game_clock_is_given_once() {
    let mut terms = Terms::default();
    (terms.game_time, terms.tolerance) = (Some(Duration::from_secs(1)), Duration::from_secs(60));
    let mut record = Record::new(four(""));
    record.play(Column(0), Note::timed(Duration::from_secs(61))).unwrap();
    let mut slow = Stubborn(Column(1), Duration::from_millis(2));
    play_game(
        &mut record,
        [&mut slow, &mut Stubborn(Column(2), Duration::ZERO)],
        [terms; 2],
        &StopSignal::default(),
    );
    let ending = record.ending().unwrap();
    assert_eq!((ending.outcome, ending.reason), (Outcome::Win(Side::Second), Reason::Timeout));
    assert_eq!(record.position().to_string(), "13");
}

#[test]
fn the_engine_reports_as_it_thinks_and_moves_when_told_to() {
    let (mut record, mut terms) = (Record::new(five(Rule::Freestyle, "h8i9")), Terms::default());
    terms.turn_time = Some(Duration::from_secs(3600));
    let (stop, mut depths) = (StopSignal::default(), Vec::new());
    take_turn(&mut record, &mut *BuiltIn::Engine.player(0), &terms, &stop, &mut |report| {
        depths.push(report.depth);
        if report.depth == 3 {
            stop.raise();
        }
    });
    assert_eq!(depths, [1, 2, 3]);
    assert!(matches!(record.moves().last(), Some((BLACK, _, Note { score: Some(_), .. }))));
}

#[test]
fn a_foul_is_told_from_a_row_and_undo_leaves_no_trace() {
    let mut record = Record::new(five(Rule::Renju, "d8a1e8a3f8a5h8a7i8a9"));
    let before = record.clone();
    record.play("g8".parse().unwrap(), Note::timed(Duration::from_secs(2))).unwrap();
    let ending = record.ending().unwrap();
    assert_eq!((ending.outcome, ending.reason), (Outcome::Win(WHITE), Reason::Foul));
    assert_eq!(Side::BOTH.map(|side| record.time_spent(side).as_secs()), [2, 0]);
    record.undo();
    assert_eq!(record, before);
}

#[test]
fn a_much_higher_level_wins_both_games() {
    fn wins_of_six<G: Game>(
        start: &G,
        make: impl Fn(u8, u64) -> Box<dyn Player<G> + Send>,
    ) -> usize {
        let won = |&seed: &u64| {
            let mut record = Record::new(start.clone());
            let players = [&mut *make(2, seed) as &mut dyn Player<G>, &mut *make(7, seed)];
            play_game(&mut record, players, [Terms::default(); 2], &StopSignal::default());
            record.ending().unwrap().outcome == Outcome::Win(Side::Second)
        };
        (0..6).filter(won).count()
    }
    let level = |number| BuiltIn::from_name(&format!("level:{number}")).unwrap();
    let five = gomoku::Position::new(gomoku::Size::default(), gomoku::Rule::Renju);
    let four = connect4::Position::new(connect4::Size::default());
    assert_eq!(wins_of_six(&five, |number, seed| level(number).player(seed)), 6);
    assert_eq!(wins_of_six(&four, |number, seed| level(number).player(seed)), 6);
    assert_eq!([0, 11].map(|number| BuiltIn::from_name(&format!("level:{number}"))), [None; 2]);
}
