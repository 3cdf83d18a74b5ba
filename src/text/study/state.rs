//! The tree that is open, the place in it, and what the engine and the database say of that place.

use super::Settings;
use super::command::Command;
use super::draft::Draft;
use super::journal::{Journal, Origin};
use super::thinking::Proving;
use super::view::View;
use crate::game::Side;
use crate::record::database::Unfit;
use crate::record::tree::{Edit, Editor, Symmetry};
use crate::record::{Assumptions, NodeId, Property, Tree};
use crate::search::Score;
use crate::study::{Analysis, Analyst, Explored, Recalled};
use crate::text::BoardGame;
use std::collections::HashMap;

/// Either game.
pub(super) trait StudyGame: BoardGame + Explored {}

impl<G: BoardGame + Explored> StudyGame for G {}

/// A [`State`] of either game.
pub(super) trait OpenTree {
    fn view(&self) -> View;

    /// An error says why nothing was done.
    fn obey(&mut self, command: Command) -> Result<(), String>;

    fn tick(&mut self);

    fn tell(&mut self, text: String);

    fn take_said(&mut self) -> Vec<String>;

    fn is_thinking(&self) -> bool;

    fn is_proving(&self) -> bool;

    fn is_saved(&self) -> bool;

    fn origin(&self) -> &Origin;

    fn settings(&self) -> &Settings;

    /// The tree's rule and size. A Connect Four tree has no rule.
    fn assumptions(&self) -> Assumptions;

    /// Stops all work, and returns whether unsaved work was kept.
    fn leave(&mut self, keeps_work: bool) -> bool;
}

pub(super) struct State<G: StudyGame> {
    pub(super) editor: Editor<G>,
    pub(super) origin: Origin,
    /// There is none if it cannot be written.
    pub(super) journal: Option<Journal>,
    pub(super) settings: Settings,
    /// From the root to a leaf. Going back leaves it as it is, so that `next` retraces it.
    pub(super) line: Vec<NodeId>,
    /// The side to move at each of those.
    pub(super) movers: Vec<Side>,
    /// The node on the board, as an index into `line`.
    pub(super) index: usize,
    pub(super) position: G,
    /// The position being set up, which the board shows in place of the node's.
    pub(super) draft: Option<Draft>,
    pub(super) recalled: Option<Result<Recalled<G::Move>, Unfit>>,
    /// The comments and labels that the user has replaced or removed, each with its position. A
    /// database that the tree is saved into loses them too.
    pub(super) retracted: Vec<(G, Property<G::Move>)>,
    /// Analyses the position on the board.
    pub(super) analyst: Analyst<G>,
    pub(super) analysis: Option<Analysis<G::Move>>,
    /// Takes a quick look at each position of the line, for the graph.
    pub(super) surveyor: Analyst<G>,
    /// Each node's score for its side to move, and the nodes of the search that gave it.
    pub(super) scores: HashMap<NodeId, (Score, u64)>,
    pub(super) proving: Option<Proving<G>>,
    pub(super) said: Vec<String>,
}

impl<G: StudyGame> State<G> {
    /// It has no journal yet, and is nowhere until it has been told to `go_to` a node.
    pub(super) fn new(tree: Tree<G>, origin: Origin, settings: Settings) -> Self {
        Self {
            position: tree.board().clone(),
            editor: Editor::new(tree),
            origin,
            journal: None,
            line: Vec::new(),
            movers: Vec::new(),
            index: 0,
            draft: None,
            recalled: None,
            retracted: Vec::new(),
            analyst: Analyst::new(settings.network.clone()),
            analysis: None,
            surveyor: Analyst::new(settings.network.clone()),
            scores: HashMap::new(),
            proving: None,
            settings,
            said: Vec::new(),
        }
    }

    pub(super) fn tree(&self) -> &Tree<G> {
        self.editor.tree()
    }

    pub(super) fn here(&self) -> NodeId {
        self.line[self.index]
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.said.push(text.into());
    }
}

impl<G: StudyGame> OpenTree for State<G> {
    fn view(&self) -> View {
        self.describe()
    }

    fn obey(&mut self, command: Command) -> Result<(), String> {
        match command {
            Command::SetUp(command) => return self.set_up(command),
            command if self.draft.is_some() => return self.obey_while_setting_up(command),
            Command::Moves(text) => self.play(&self.typed_moves(&text)?)?,
            Command::MoveAt(spot) => self.play(&[Some(G::move_at(spot))])?,
            Command::Pass => self.play(&[None])?,
            Command::Step(nodes) => self.step(nodes),
            Command::Goto(moves) => self.go_to_move(moves)?,
            Command::Visit(node) => self.go_to(node),
            Command::Variation { is_next } => self.change_variation(is_next)?,
            Command::Best => self.play(&[Some(self.best_move()?)])?,
            Command::Line(rank) => self.add_line(rank)?,
            Command::Promote => {
                self.edit_at(self.line[self.line.len() - 1], &Edit::Promote)?;
                self.say("This is the main line");
            }
            Command::Prune => {
                self.edit(&Edit::Prune)?;
                self.say("Pruned; undo brings it back");
            }
            Command::Undo => {
                // A retraction may be meant, and a text too many is better than one lost.
                self.retracted.clear();
                self.edit(&Edit::Undo)?;
            }
            Command::Redo => self.edit(&Edit::Redo)?,
            Command::Rotate => self.edit(&Edit::Transform(Symmetry::rotation(1)))?,
            Command::Mirror => self.edit(&Edit::Transform(Symmetry::MIRROR))?,
            Command::Comment(Some(text)) => self.set_comment(text)?,
            Command::Label(words) => self.set_label(&words)?,
            Command::Prove(time) => self.prove(time)?,
            Command::Engine => {
                self.settings.is_engine_on ^= true;
                self.think_again();
            }
            Command::Lines(count) => {
                self.settings.lines = Some(count);
                self.think_again();
            }
            Command::Numbers => self.settings.shows_numbers ^= true,
            Command::Threats => self.settings.shows_threats ^= true,
            Command::Save { path, replace } => self.save(path, replace)?,
            Command::Database(words) => self.change_database(&words)?,
            // The rest are not about this tree.
            _ => {}
        }
        Ok(())
    }

    fn tick(&mut self) {
        self.take_results();
    }

    fn tell(&mut self, text: String) {
        self.say(text);
    }

    fn take_said(&mut self) -> Vec<String> {
        std::mem::take(&mut self.said)
    }

    fn is_thinking(&self) -> bool {
        self.analyst.is_busy() || self.surveyor.is_busy()
    }

    fn is_proving(&self) -> bool {
        self.proving.is_some()
    }

    fn is_saved(&self) -> bool {
        self.editor.is_saved() && self.draft.is_none()
    }

    fn origin(&self) -> &Origin {
        &self.origin
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }

    fn assumptions(&self) -> Assumptions {
        let board = self.tree().board();
        Assumptions { rule: board.gomoku_rule(), size: Some(board.sides()), encoding: None }
    }

    fn leave(&mut self, keeps_work: bool) -> bool {
        self.analyst.cancel();
        self.surveyor.cancel();
        self.proving = None;
        let is_wanted = keeps_work && !self.is_saved();
        let closed = self.journal.take().map(|journal| journal.close(is_wanted));
        if let Some(Err(fault)) = &closed {
            self.say(fault);
        }
        is_wanted && closed == Some(Ok(()))
    }
}
