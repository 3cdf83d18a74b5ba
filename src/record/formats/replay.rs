//! Plays a file's moves under the rules, and the reverse: finds moves for a position's stones.

use super::reading::{Found, Problem};
use crate::game::{Game, Outcome, Side};
use crate::gomoku::{Point, Position, Rule};
use crate::record::tree::Board;
use crate::record::{Ending, Node, NodeId, Note, Ply, Property, Reason, Record, Tree};
use std::collections::HashMap;
use std::time::Duration;

/// More moves than any board holds. A reader need not look further to find a game wrong.
pub(super) const TOO_MANY_MOVES: usize = 1000;

/// How the warning about a last move ends.
pub(super) const KEPT: &str = "; kept without it";

/// How the warning about a record that is shorter than its tree's main line ends.
const STOPS: &str = "; the main line stops before that";

/// A move as a file lists it.
pub(super) struct Listed<M> {
    pub(super) line: usize,
    /// The move, `None` for a pass, or why the entry is none that could be played.
    pub(super) played: Result<Option<M>, String>,
    /// `None` marks a move of the opening.
    pub(super) note: Option<Note>,
}

impl<M> Listed<M> {
    /// A move of which nothing more is known.
    pub(super) fn bare(line: usize, played: Result<Option<M>, String>) -> Self {
        Self { line, played, note: Some(Note::default()) }
    }
}

/// A line of moves, as far as it is legal.
pub(super) struct Replay<G: Game> {
    /// It stops before the first pass, which a record cannot hold.
    pub(super) record: Record<G>,
    /// That pass, and the turns after it.
    pub(super) rest: Vec<Ply<G::Move>>,
    /// The ending that the board shows after all of those.
    pub(super) shown: Option<Ending>,
    /// The ending that the file states.
    stated: Option<Ending>,
    /// Why the record stops before the line does.
    cut: Option<Problem>,
    pub(super) fault: Option<Fault>,
}

/// The first move that cannot be played.
pub(super) struct Fault {
    pub(super) problem: Problem,
    /// Whether it is the last move, and not the only one.
    ends_a_game: bool,
}

/// Plays the moves. `advice` follows the cause when the game is over early.
pub(super) fn replay<G: Board>(
    start: G,
    moves: impl IntoIterator<Item = Listed<G::Move>>,
    advice: &str,
) -> Replay<G> {
    let mut moves = (1..).zip(moves).peekable();
    let (mut record, mut rest, mut cut, mut fault) = (Record::new(start), Vec::new(), None, None);
    // From the first pass on, the game goes on here.
    let mut passed: Option<G> = None;
    while let Some((number, Listed { line, played, note })) = moves.next() {
        let result = played.and_then(|played| {
            let position = passed.as_ref().unwrap_or(record.position());
            let side = position.side_to_move();
            match played {
                _ if number > TOO_MANY_MOVES => return Err("the game is too long".into()),
                None => passed = Some(position.after_pass()?),
                Some(played) => match &mut passed {
                    Some(position) => position.play(played),
                    None => record.play(played, note.unwrap_or_default()),
                }
                .map_err(|cause| cause.to_string())?,
            }
            rest.extend(passed.is_some().then_some(Ply { side, played }));
            Ok(())
        });
        if let Err(cause) = result {
            let is_over = passed.as_ref().unwrap_or(record.position()).outcome().is_some();
            let advice = if is_over { advice } else { "" };
            let problem = Problem::at(line, format!("move {number}: {cause}{advice}"));
            fault = Some(Fault { problem, ends_a_game: number > 1 && moves.peek().is_none() });
            break;
        } else if rest.len() == 1 {
            cut = Some(Problem::at(line, format!("move {number} is a pass{STOPS}")));
        } else if note.is_none() && rest.is_empty() && record.opening_length() == number - 1 {
            record.end_opening();
        }
    }
    let last = passed.as_ref().unwrap_or(record.position());
    let both_passed = matches!(rest[..], [.., Ply { played: None, .. }, Ply { played: None, .. }]);
    let is_drawn = both_passed && last.gomoku_rule() == Some(Rule::Renju);
    let shown =
        Ending::on_board(last).or(is_drawn.then(|| Ending::new(Outcome::Draw, Reason::Draw)));
    Replay { record, rest, shown, stated: None, cut, fault }
}

impl<G: Board> Replay<G> {
    /// Refuses an illegal game. Referees keep the move that lost a game by being illegal, so a bad
    /// last move is only a warning.
    pub(super) fn into_game(mut self) -> Result<Self, Problem> {
        if let Some(fault) = self.fault.take_if(|fault| !fault.ends_a_game) {
            return Err(fault.problem);
        }
        self.fault.iter_mut().for_each(|fault| fault.problem.cause += KEPT);
        Ok(self)
    }

    /// Takes the result that the file states. Where that gives no reason, the board may.
    pub(super) fn state(&mut self, ending: Option<Ending>) {
        let outcome = self.shown.as_ref().map(|shown| shown.outcome);
        self.stated =
            ending.filter(|it| it.reason != Reason::Unstated || Some(it.outcome) != outcome);
        // A record that lacks some of the game's stones has not reached its end.
        if let Some(ending) = self.ending()
            && self.rest.iter().all(|ply| ply.played.is_none())
        {
            self.record.declare(ending);
        }
    }

    fn ending(&self) -> Option<Ending> {
        self.stated.clone().or_else(|| self.record.ending()).or_else(|| self.shown.clone())
    }

    /// The game of a format that holds one line.
    pub(super) fn found(self) -> Found {
        self.found_with(Vec::new())
    }

    /// The same, with some notes about the whole game.
    pub(super) fn found_with(self, notes: Vec<Property<G::Move>>) -> Found {
        let mut tree = Tree::of(&self.record);
        let mut last = tree.main_line().last().unwrap_or(NodeId::ROOT);
        for &ply in &self.rest {
            last = tree.add(last, Some(ply)).expect("a longer game was refused");
        }
        tree.node_mut(NodeId::ROOT).properties.extend(notes);
        tree.ending = self.ending();
        self.found_in(tree)
    }

    fn found_in(self, tree: Tree<G>) -> Found {
        let (record, tree) = G::any(self.record, tree);
        let dropped = self.fault.map(|fault| fault.problem);
        let is_whole = dropped.is_none();
        let (cut, doubts) = (self.cut, Vec::new());
        Found { record, tree, dropped, cut, doubts, is_whole, has_other_fields: false }
    }
}

/// Replays a tree's main line. `lines` has the place in the file of each of its moves, if known.
pub(super) fn main_line<G: Board>(
    tree: &Tree<G>,
    lines: &[usize],
    advice: &str,
) -> Result<Replay<G>, Problem> {
    let nodes = tree.main_line().map(|id| tree.node(id));
    let before = nodes.clone().take_while(|node| node.ply.is_none());
    let after = nodes.skip(before.clone().count());
    let first_mover = after.clone().find_map(|node| node.ply).map(|ply| ply.side);
    let start = set_up(tree.board(), before, first_mover).map_err(Problem::new)?;

    let mut turn = start.side_to_move();
    let plain = after.clone().take_while(|node| !node.sets_up());
    let plies = plain.filter_map(|node| Some((node.ply?, note(node))));
    let moves = plies.enumerate().map(|(index, (Ply { side, played }, note))| {
        let is_in_turn = std::mem::replace(&mut turn, !side) == side;
        let twice = || format!("{} moves twice running", ["B", "W"][side]);
        let played = if is_in_turn { Ok(played) } else { Err(twice()) };
        Listed { line: lines.get(index).copied().unwrap_or(0), played, note }
    });
    let mut game = replay(start, moves, advice);
    game.record.players.clone_from(&tree.players);
    // Steps that do not fit the main line stay in the tree, as any other note does.
    let _ = tree.noted_opening().map(|opening| game.record.adopt_opening(opening));
    if after.clone().any(Node::sets_up) {
        game.cut.get_or_insert(Problem::new(format!("stones are set up after a move{STOPS}")));
    } else if game.fault.as_ref().is_none_or(|fault| fault.ends_a_game) {
        game.state(tree.ending.clone());
    }
    Ok(game)
}

/// The game in a tree that was read. A library is kept whole whatever its main line is, but a
/// single game must be legal.
pub(super) fn judged<G: Board>(
    mut tree: Tree<G>,
    lines: &[usize],
    advice: &str,
    is_library: bool,
) -> Result<Found, Problem> {
    let mut game = main_line(&tree, lines, advice)?;
    if is_library || tree.has_variations() {
        if let Some(Fault { problem, .. }) = game.fault.take() {
            game.cut.get_or_insert(Problem { cause: problem.cause + STOPS, ..problem });
        }
    } else if game.fault.is_some() {
        game = game.into_game()?;
        let illegal = tree.main_line().filter(|&id| tree.node(id).ply.is_some()).last();
        tree.truncate(illegal.and_then(|id| tree.parent(id)).unwrap_or(NodeId::ROOT));
    }
    // The end of a library's first line is not its result.
    if tree.ending.is_some() || !tree.has_variations() {
        tree.ending = game.ending().or(tree.ending);
    }
    Ok(game.found_in(tree))
}

/// The position that some nodes with no move lead to.
fn set_up<'a, G: Board<Move: 'a>>(
    board: &G,
    nodes: impl Iterator<Item = &'a Node<G::Move>>,
    first_mover: Option<Side>,
) -> Result<G, String> {
    let (mut stones, mut stated_mover) = (HashMap::new(), None);
    for property in nodes.flat_map(|node| &node.properties) {
        match *property {
            Property::SetUp(at, Some(side)) => drop(stones.insert(at, side)),
            Property::SetUp(at, None) => drop(stones.remove(&at)),
            Property::ToMove(side) => stated_mover = Some(side),
            _ => {}
        }
    }
    let first = stones.values().filter(|&&side| side == Side::First).count();
    let behind = if 2 * first > stones.len() { Side::Second } else { Side::First };
    board.set_up(stones.into_iter().collect(), first_mover.or(stated_mover).unwrap_or(behind))
}

fn note<M>(node: &Node<M>) -> Option<Note> {
    node.properties.iter().try_fold(Note::default(), |note, property| match *property {
        Property::Opening => None,
        Property::Ms(time) => Some(Note { time: Some(Duration::from_millis(time)), ..note }),
        Property::Score(score) => Some(Note { score: Some(score), ..note }),
        _ => Some(note),
    })
}

/// The advice for a Gomoku game whose file does not give the rule.
pub(super) fn rule_advice(start: &Position) -> String {
    format!(" under the {} rule (--rule names another)", start.rule())
}

/// The whole game as moves from an empty board, for the formats that know no set-up stones.
pub(super) fn as_moves(record: &Record<Position>) -> Result<Vec<(Point, Note)>, &'static str> {
    let start = record.position_after(0);
    let [black, white] = start.set_up_stones();
    let mut replayed = Position::new(start.size(), start.rule());
    for (index, &point) in black.iter().enumerate() {
        for &point in std::iter::once(&point).chain(white.get(index)) {
            // A refused stone is missing from the comparison below.
            let _ = replayed.play(point);
        }
    }
    let state = |position: &Position| (position.side_to_move(), position.outcome());
    if !replayed.stones().eq(start.stones()) || state(&replayed) != state(&start) {
        return Err("the set-up stones cannot be written as alternating moves; use sgf or jsonl");
    }
    let set_up = replayed.moves().iter().map(|&point| (point, Note::default()));
    Ok(set_up.chain(record.moves().map(|(_, point, note)| (point, note))).collect())
}
