//! The engine, the prover and the database, which all work while the user moves about.

use super::state::{State, StudyGame};
use crate::record::NodeId;
use crate::record::database::Unfit;
use crate::record::tree::Edit;
use crate::search::{Limits, Score, StopSignal};
use crate::study::{Job, Proven, Unproven};
use crate::text::command::file_named;
use crate::text::report::verdict;
use crate::text::view::counted;
use std::num::NonZeroUsize;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::{Duration, Instant};

/// The search for each point of the graph.
const SURVEY_NODES: u64 = 20_000;
const SURVEY_TABLE_BYTES: u64 = 16 << 20;
const USUAL_PROOF_TIME: Duration = Duration::from_secs(30);

/// A proof being looked for. Dropping it stops the search, and does not wait for it.
pub(super) struct Proving<G: StudyGame> {
    node: NodeId,
    position: G,
    pub(super) started: Instant,
    stop: StopSignal,
    result: Receiver<Result<Proven<G>, Unproven>>,
}

impl<G: StudyGame> Drop for Proving<G> {
    fn drop(&mut self) {
        self.stop.raise();
    }
}

impl<G: StudyGame> State<G> {
    /// Turns the engine to the position on the board.
    pub(super) fn analyse(&mut self) {
        self.analyst.cancel();
        self.analysis = None;
        self.recall();
        if self.settings.is_engine_on && self.position.outcome().is_none() {
            let recalled = self.recalled.as_ref().and_then(|it| it.as_ref().ok());
            self.analyst.ask(Job {
                node: self.here(),
                position: self.position.clone(),
                limits: Limits {
                    threads: self.settings.threads,
                    hash_size: Some(self.settings.table_bytes),
                    ..Limits::default()
                },
                lines: self.settings.lines.map_or(G::USUAL_LINES, NonZeroUsize::get),
                excluded: recalled.map(|it| it.excluded.clone()).unwrap_or_default(),
                database: self.settings.database.clone(),
            });
        }
    }

    /// Has each position of the line rated that is not yet, from the last to the first: the engine
    /// then knows how the game went on.
    pub(super) fn survey(&mut self) {
        self.surveyor.cancel();
        let positions: Vec<_> = self.editor.tree().positions_along(&self.line).collect();
        self.movers = positions.iter().map(G::side_to_move).collect();
        for (&node, position) in self.line.iter().zip(positions).rev() {
            if position.outcome().is_some() {
                self.scores.insert(node, (Score::at_the_end(&position), u64::MAX));
            } else if self.settings.is_engine_on && !self.scores.contains_key(&node) {
                let limits =
                    Limits { hash_size: Some(SURVEY_TABLE_BYTES), ..Limits::nodes(SURVEY_NODES) };
                self.surveyor.ask(Job {
                    node,
                    position,
                    limits,
                    lines: 1,
                    excluded: Vec::new(),
                    database: None,
                });
            }
        }
    }

    pub(super) fn think_again(&mut self) {
        self.survey();
        self.analyse();
    }

    fn recall(&mut self) {
        let database = self.settings.database.as_ref();
        self.recalled = database.map(|file| self.position.recall(&file.database()));
        let known = self.recalled.as_ref().and_then(|it| it.as_ref().ok()?.evaluation.proven());
        if let Some(score) = known {
            self.rate(self.here(), score, 0);
        }
    }

    /// Notes a node's score, unless a proof or a longer search has given one.
    fn rate(&mut self, node: NodeId, score: Score, nodes: u64) {
        let weight = if score.is_forced() { u64::MAX } else { nodes };
        if self.scores.get(&node).is_none_or(|&(_, old)| old <= weight) {
            self.scores.insert(node, (score, weight));
        }
    }

    pub(super) fn take_results(&mut self) {
        let live = self.analyst.take_results();
        for (node, analysis) in self.surveyor.take_results().iter().chain(&live) {
            if let Some(best) = analysis.lines.first() {
                self.rate(*node, best.score, analysis.nodes);
            }
        }
        if let Some((_, latest)) = live.into_iter().next_back() {
            self.analysis = Some(latest);
            self.recall();
        }
        self.take_proof();
        let warning = self.settings.database.as_ref().and_then(|file| file.take_warning());
        self.said.extend(warning.map(|warning| warning.to_string()));
    }

    /// A stored win comes before the engine's choice, since the engine may not see that far.
    pub(super) fn best_move(&self) -> Result<G::Move, String> {
        let known =
            self.known_moves().into_iter().filter_map(|(at, it, _)| Some((at, it.proven()?)));
        let known = known.map(|(at, after)| (at, after.a_move_earlier()));
        let lines = self.analysis.iter().flat_map(|analysis| &analysis.lines);
        let moves = known.filter(|(_, score)| matches!(score, Score::Win(_)));
        let moves = moves.chain(lines.take(1).map(|line| (line.moves[0], line.score)));
        let best = moves.max_by_key(|(_, score)| score.sort_key());
        best.map(|(at, _)| at).ok_or("the engine has no move to offer yet".into())
    }

    /// Adds one of the engine's lines as a variation.
    pub(super) fn add_line(&mut self, rank: usize) -> Result<(), String> {
        let line = self.analysis.as_ref().and_then(|analysis| analysis.lines.get(rank));
        let moves = &line.ok_or("the engine has no such line yet")?.moves;
        let turns: Vec<_> = moves.iter().copied().map(Some).collect();
        // A line may end with the foul that Black cannot avoid.
        let nodes = self.nodes_of(&turns).or_else(|_| self.nodes_of(&turns[..turns.len() - 1]))?;
        self.say(format!("The line that begins with {} is in the tree", moves[0]));
        self.edit(&Edit::Graft(nodes))
    }

    /// Starts the search for a proof, or stops it.
    pub(super) fn prove(&mut self, time: Option<Duration>) -> Result<(), String> {
        if self.proving.take().is_some() {
            self.say("The search for a proof is stopped");
            return Ok(());
        } else if self.position.outcome().is_some() {
            return Err("the game is over".into());
        }
        let ((sender, result), stop) = (channel(), StopSignal::default());
        let (position, signal) = (self.position.clone(), stop.clone());
        let (time, database) = (time.unwrap_or(USUAL_PROOF_TIME), self.settings.database.clone());
        std::thread::spawn(move || {
            let proven = position.prove(time, &signal, database.as_deref());
            let changed = database.filter(|_| proven.is_ok());
            drop(sender.send(proven));
            // A proof may have taken long, so it does not wait for the next regular save. That
            // one reports any fault.
            drop(changed.map(|file| file.save_changes()));
        });
        let (node, position) = (self.here(), self.position.clone());
        self.proving = Some(Proving { node, position, started: Instant::now(), stop, result });
        Ok(())
    }

    fn take_proof(&mut self) {
        let result = match self.proving.as_ref().map(|proving| proving.result.try_recv()) {
            None | Some(Err(TryRecvError::Empty)) => return,
            Some(result) => result.unwrap_or(Err(Unproven::Fault("the prover has failed".into()))),
        };
        let Some(proving) = self.proving.take() else { return };
        let mover = G::KIND.colours()[proving.position.side_to_move()];
        let news = match result {
            Ok(proven) => self.graft_proof(&proving, &proven),
            Err(Unproven::NoWin) => format!("Proven: {mover} has no forced win"),
            Err(Unproven::NoWinByThreats) => {
                format!("{mover} has no win by fours and threats, and no other was found in time")
            }
            Err(Unproven::OutOfTime) => {
                "No proof was found in time; prove 5m looks for longer".into()
            }
            Err(Unproven::Fault(cause)) => format!("There is no proof: {cause}"),
        };
        self.say(news);
        self.recall();
    }

    fn graft_proof(&mut self, proving: &Proving<G>, Proven { score, tree }: &Proven<G>) -> String {
        let Proving { node, position, .. } = proving;
        let found = format!("Proven: {}", verdict(position, position.side_to_move(), *score));
        // The user may have turned the board meanwhile.
        if self.tree().position_at(*node) != *position {
            return found + ", but its position has changed";
        }
        self.rate(*node, *score, 0);
        let nodes = self.end_of_game(*node);
        let grafted = self.edit_at(*node, &Edit::graft(nodes, tree));
        let first = tree.main_line().find_map(|id| tree.node(id).ply?.played);
        match grafted.map(|()| first) {
            Ok(first) => {
                let first = first.map(|at| format!(" from {at} on")).unwrap_or_default();
                format!("{found}. The tree has its {}{first}", counted(tree.len() - 1, "move"))
            }
            Err(cause) => format!("{found}, but {cause}"),
        }
    }

    pub(super) fn change_database(&mut self, words: &str) -> Result<(), String> {
        let changed = match words {
            "" => Ok(()),
            "off" => self.settings.close_database(),
            "on" => self.settings.open_database(None),
            name => self.settings.open_database(file_named(name).as_deref()),
        };
        if !words.is_empty() {
            self.analyse();
        }
        changed?;
        self.say(self.database_in_words());
        Ok(())
    }

    pub(super) fn database_in_words(&self) -> String {
        match (&self.settings.database, self.unfit()) {
            (None, _) => "No database is open".into(),
            (_, Some(unfit)) => format!("Nothing is stored here: {unfit}"),
            (Some(file), None) => {
                let size = counted(file.database().len(), "position");
                format!("Results are stored in {}, which has {size}", file.path().display())
            }
        }
    }

    /// Why the database can hold nothing of this position, if it cannot.
    pub(super) fn unfit(&self) -> Option<Unfit> {
        self.recalled.as_ref()?.as_ref().err().copied()
    }
}
