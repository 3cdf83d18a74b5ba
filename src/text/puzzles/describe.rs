//! Puts a puzzle into words.

use super::solving::{Solving, Stage};
use crate::game::{Side, after_all};
use crate::notation::moves::strings;
use crate::puzzle::Provable;
use crate::search::Score;
use crate::study::Line;
use crate::text::BoardGame;
use crate::text::view::{Banner, Mood, SideView, View, counted};

/// Of a refutation that is no forced line, later moves mean little.
const MOVES_OF_AN_ESTIMATE: usize = 4;

fn shown<M>(line: &Line<M>) -> &[M] {
    let most = if line.score.is_forced() { usize::MAX } else { MOVES_OF_AN_ESTIMATE };
    &line.moves[..line.moves.len().min(most)]
}

impl<G: BoardGame + Provable> Solving<G> {
    pub(super) fn describe(&self) -> View {
        let line = match &self.stage {
            Stage::Refuted(line) => shown(line),
            Stage::GivenUp(solution) => solution,
            _ => &[],
        };
        let position =
            after_all(&self.position, line.iter().copied()).expect("the judge's lines are legal");
        let mut grid = position.grid(self.shows_threats);
        grid.number_stones(position.played_spots().into_iter().skip(self.position.moves().len()));
        self.hint.iter().for_each(|hint| hint.mark(&mut grid));

        let (attacker, colours) = (self.problem.position.side_to_move(), G::KIND.colours());
        let played = &position.moves()[self.problem.position.moves().len()..];
        let moves = played.iter().enumerate().map(|(index, played)| {
            let side = if index % 2 == 0 { attacker } else { !attacker };
            format!("{:>3}. {:<5} {played}", index + 1, colours[side])
        });
        let you = self.rating.map_or("you".into(), |(_, it)| format!("you, rated {}", it.points));
        let (banner, choices) = self.banner();
        View {
            title: position.title(),
            opening: None,
            grid,
            sides: Side::BOTH.map(|side| SideView {
                colour: colours[side],
                name: if side == attacker { you.clone() } else { "best defence".into() },
                stones: position.stones_text(side),
                clock: String::new(),
            }),
            to_move: matches!(self.stage, Stage::Open).then_some(attacker),
            moves: moves.collect(),
            shown: played.len(),
            status: self.status(colours[attacker]),
            thought: self
                .rating
                .filter(|(_, it)| it.tried > 0)
                .map(|(_, it)| format!("{} of {} solved", it.solved, it.tried)),
            banner,
            choices: choices.iter().copied().map(String::from).collect(),
            buttons: vec!["hint", "threats", "undo", "solution", "skip", "menu", "help"],
        }
    }

    fn banner(&self) -> (Option<Banner>, &'static [&'static str]) {
        let (text, mood, choices): (_, _, &[_]) = match self.stage {
            _ if self.work.is_some() => return (None, &[]),
            Stage::Open => return (None, &[]),
            Stage::Empty => ("no more puzzles", Mood::Neutral, &["menu"]),
            Stage::Refuted(_) => ("that does not win", Mood::Lost, &["try again", "solution"]),
            Stage::Solved => ("solved", Mood::Won, &["next puzzle"]),
            Stage::GivenUp(_) => ("the solution", Mood::Neutral, &["next puzzle", "try again"]),
        };
        (Some(Banner { text: text.into(), mood }), choices)
    }

    fn status(&self, colour: &str) -> String {
        if let Some((status, _)) = &self.work {
            return (*status).into();
        }
        let (moves, rating) = (counted(self.problem.moves, "move"), self.problem.rating);
        match self.stage {
            Stage::Empty => "There are no more puzzles here".into(),
            Stage::Open if self.position == self.problem.position => {
                format!("{colour} to move and win in {moves} ({}, rated {rating})", self.origin)
            }
            Stage::Open => format!("{colour} to move, and finish the win"),
            Stage::Refuted(_) => {
                "The numbers show the refutation. Type retry, or another move".into()
            }
            Stage::Solved | Stage::GivenUp(_) => "Type next for another puzzle".into(),
        }
    }

    pub(super) fn in_words(moves: &[G::Move]) -> String {
        strings(moves).join(" ")
    }

    /// Why the first move of a line does not win.
    pub(super) fn refutation(&self, line: &Line<G::Move>) -> String {
        let (tried, defender) =
            (G::place_of(line.moves[0]), G::KIND.colours()[!self.position.side_to_move()]);
        let Some(&defence) = line.moves.get(1) else {
            return format!("{tried} ends the game without a win");
        };
        let result = match line.score {
            Score::Loss(plies) => format!("wins in {}", plies / 2),
            Score::Draw => "holds the draw".into(),
            _ => "no win is found after that".into(),
        };
        format!("{defender} answers {tried} with {}, and {result}", G::place_of(defence))
    }
}
