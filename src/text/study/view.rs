//! What the study board shows, in terms that suit either game and either front end.

use super::command::Command;
use super::state::{OpenTree, State, StudyGame};
use super::worth::Worth;
use crate::game::{Outcome, Side};
use crate::notation::moves::strings;
use crate::notation::printable;
use crate::record::database::Evaluation;
use crate::record::{NodeId, Property};
use crate::study::Analysis;
use crate::text::grid::{Grid, Spot};

/// A long proof may have every move of the board here.
const MOST_LISTED: usize = 40;

/// Words that can be clicked.
pub(in crate::text) struct Link {
    pub(in crate::text) text: String,
    pub(in crate::text) command: Command,
}

impl Link {
    fn to(node: NodeId, text: String) -> Self {
        Self { text, command: Command::Visit(node) }
    }
}

pub(in crate::text) struct View {
    /// The study's name, and its game.
    pub(in crate::text) title: String,
    pub(in crate::text) grid: Grid,
    /// What a board that does not fit keeps in sight.
    pub(in crate::text) focus: Spot,
    pub(in crate::text) is_setting_up: bool,
    /// Whose turn it is, and how the game stands.
    pub(in crate::text) status: String,
    /// What the engine and the prover are doing, or how a position is set up.
    pub(in crate::text) activity: Vec<String>,
    /// The engine's moves, best first, each with its worth and its line.
    pub(in crate::text) lines: Vec<Link>,
    /// The tree's moves from here, the main line's first.
    pub(in crate::text) next: Vec<Link>,
    /// The database's moves, best first.
    pub(in crate::text) known: Vec<Link>,
    /// Each node of the line. A `+` follows one that has a sibling.
    pub(in crate::text) line: Vec<Link>,
    /// The one on the board.
    pub(in crate::text) index: usize,
    /// For each of those that is rated, the first side's chance, and whether that is proven.
    pub(in crate::text) chances: Vec<Option<(f64, bool)>>,
    pub(in crate::text) colours: [&'static str; 2],
    /// The node's own, as it is edited.
    pub(in crate::text) comment: String,
    /// That, the labels and the database's comment, as lines that are safe to print.
    pub(in crate::text) notes: Vec<String>,
}

/// A count in three or four characters, such as `12k` or `1.2M`.
fn short(count: f64) -> String {
    match count {
        ..1e3 => format!("{count:.0}"),
        ..1e6 => format!("{:.0}k", count / 1e3),
        ..1e7 => format!("{:.1}M", count / 1e6),
        _ => format!("{:.0}M", count / 1e6),
    }
}

impl<G: StudyGame> State<G> {
    /// The database's moves: each with the evaluation after it and its label, best first.
    pub(super) fn known_moves(&self) -> Vec<(G::Move, Evaluation, Option<String>)> {
        let mut moves: Vec<_> =
            self.recalled.iter().flatten().flat_map(|it| it.moves.clone()).collect();
        moves.sort_by(|a, b| Worth::order(Worth::stored(a.1), Worth::stored(b.1)));
        moves
    }

    pub(super) fn describe(&self) -> View {
        let (tree, node) = (self.tree(), self.tree().node(self.here()));
        let (size, rule) = self.position.size_and_rule();
        let rule = if G::HAS_GRAVITY { String::new() } else { format!(", {rule}") };
        let unsaved = if self.is_saved() { "" } else { " (unsaved)" };
        let players =
            Some(tree.players.join(" - ")).filter(|_| tree.players.iter().any(|it| !it.is_empty()));
        let players = players.map(|names| format!(", {names}")).unwrap_or_default();
        let title =
            format!("{}{unsaved}: {} {size}{rule}{players}", self.origin.name, G::KIND.title());
        let last = tree.stones_at(self.here()).0.pop();
        let (width, height) = tree.board().sides();
        let (x, y) = last.map_or((width as u8 / 2, height as u8 / 2), |stone| stone.cell);
        let mut view = View {
            title: printable(&title).into(),
            grid: self.grid(),
            focus: Spot { x, y: y.min(height as u8 - 1) },
            is_setting_up: self.draft.is_some(),
            status: self.status(),
            activity: self.activity(),
            lines: self.lines(),
            next: self
                .branches(self.here())
                .take(MOST_LISTED)
                .map(|id| Link::to(id, self.name(id)))
                .collect(),
            known: self.known(),
            line: self.line(),
            index: self.index,
            chances: self.chances(),
            colours: G::KIND.colours(),
            comment: node.comment().unwrap_or_default(),
            notes: self.notes(),
        };
        if let Some(draft) = &self.draft {
            view.grid = tree.board().grid(false);
            view.grid.expects_labels = true;
            draft.draw(&mut view.grid);
            let ([first, second], mover) = (view.colours, view.colours[draft.mover()]);
            view.status = format!("Setting up, {mover} to move");
            view.activity = vec![format!(
                "A click changes a cell. Or type {first}, {second} or erase, and where. Also: clear, turn, done, cancel."
            )];
            (view.lines, view.next, view.known, view.notes) = Default::default();
        }
        view
    }

    fn name(&self, id: NodeId) -> String {
        let node = self.tree().node(id);
        match node.ply {
            Some(ply) => ply.played.map_or("pass".into(), |at| at.to_string()),
            None if id == NodeId::ROOT => "start".into(),
            None if node.sets_up() => "set-up".into(),
            None => "note".into(),
        }
    }

    fn line(&self) -> Vec<Link> {
        // With a full stop, a numbered column would read as a fraction.
        let dot = if G::HAS_GRAVITY { ':' } else { '.' };
        let link = |(&id, number): (&NodeId, usize)| {
            let has_sibling =
                self.tree().parent(id).is_some_and(|it| self.branches(it).nth(1).is_some());
            let number =
                self.tree().node(id).ply.map(|_| format!("{number}{dot}")).unwrap_or_default();
            Link::to(id, format!("{number}{}{}", self.name(id), if has_sibling { "+" } else { "" }))
        };
        self.line.iter().zip(self.move_numbers()).map(link).collect()
    }

    fn chances(&self) -> Vec<Option<(f64, bool)>> {
        let chance = |(id, &mover): (&NodeId, &Side)| {
            let (score, _) = *self.scores.get(id)?;
            let own = G::win_chance(score);
            Some((if mover == Side::First { own } else { 1.0 - own }, score.is_forced()))
        };
        self.line.iter().zip(&self.movers).map(chance).collect()
    }

    fn status(&self) -> String {
        let (mover, colours) = (self.position.side_to_move(), G::KIND.colours());
        let stored =
            self.recalled.iter().flatten().find_map(|it| Worth::decided::<G>(it.evaluation));
        let worth =
            stored.or(self.scores.get(&self.here()).map(|&(score, _)| Worth::of::<G>(score)));
        match (self.position.outcome(), worth) {
            (Some(Outcome::Win(side)), _) => format!("{} has won", colours[side]),
            (Some(Outcome::Draw), _) => "drawn".into(),
            (None, Some(worth)) => format!("{} to move: {}", colours[mover], worth.words()),
            (None, None) => format!("{} to move", colours[mover]),
        }
    }

    fn activity(&self) -> Vec<String> {
        let engine = match &self.analysis {
            _ if !self.settings.is_engine_on => "the engine is off".into(),
            None if self.analyst.is_busy() => "thinking".into(),
            None => String::new(),
            Some(_) if self.position.is_solved_exactly() => "solved".into(),
            Some(Analysis { depth, nodes, time, .. }) => {
                let speed = *nodes as f64 / time.as_secs_f64().max(0.001);
                format!("depth {depth}, {} nodes, {}/s", short(*nodes as f64), short(speed))
            }
        };
        let proving =
            self.proving.iter().map(|it| format!("proving: {} s", it.started.elapsed().as_secs()));
        [engine].into_iter().filter(|it| !it.is_empty()).chain(proving).collect()
    }

    /// The engine's moves, best first. Where the database has a result, that counts.
    pub(super) fn rated(&self) -> Vec<(&[G::Move], Worth)> {
        let (known, lines) = (self.known_moves(), self.analysis.iter().flat_map(|it| &it.lines));
        let mut rated: Vec<_> = lines
            .map(|line| {
                let stored = known
                    .iter()
                    .find(|it| it.0 == line.moves[0])
                    .and_then(|it| Worth::stored(it.1));
                let stored = stored.filter(|it| it.proven.is_some() && !line.score.is_forced());
                (&line.moves[..], stored.unwrap_or(Worth::of::<G>(line.score)))
            })
            .collect();
        rated.sort_by(|a, b| Worth::order(Some(a.1), Some(b.1)));
        rated
    }

    fn lines(&self) -> Vec<Link> {
        let link = |(moves, worth): (&[G::Move], Worth)| {
            let (first, rest) = (moves[0].to_string(), strings(&moves[1..]).join(" "));
            let text = format!("{first:<3} {}: {rest}", worth.words());
            Link { text: text.trim_end_matches([':', ' ']).into(), command: Command::Moves(first) }
        };
        self.rated().into_iter().map(link).collect()
    }

    fn known(&self) -> Vec<Link> {
        let link = |(at, after, label): (G::Move, Evaluation, Option<String>)| {
            let sign = after.tag().filter(|tag| tag.len() == 1 && after.proven().is_none());
            let words = [Some(at.to_string()), sign, Worth::stored(after).map(Worth::words), label];
            let text = printable(&words.into_iter().flatten().collect::<Vec<_>>().join(" ")).into();
            Link { text, command: Command::Moves(at.to_string()) }
        };
        self.known_moves().into_iter().take(MOST_LISTED).map(link).collect()
    }

    fn notes(&self) -> Vec<String> {
        let node = self.tree().node(self.here());
        let labels = node.properties.iter().filter_map(|property| match property {
            Property::Label(at, text) => Some(format!("{at} {text}")),
            _ => None,
        });
        let (own, labels) =
            (node.comment().unwrap_or_default(), labels.collect::<Vec<_>>().join(", "));
        let stored =
            self.recalled.iter().flatten().map(|it| it.comment.clone()).find(|it| it != own.trim());
        let before = || Some(self.tree().position_at(self.tree().parent(self.here())?));
        let fault = node.ply.and_then(|ply| {
            before().filter(|it| it.side_to_move() == ply.side)?.refusal(ply.played?)
        });
        let parts = [
            ("This move is against the rules: ", fault.unwrap_or_default()),
            ("", own),
            ("Labels: ", labels),
            ("Database: ", stored.unwrap_or_default()),
        ];
        let parts = parts.iter().filter(|(_, text)| !text.trim().is_empty());
        let text: Vec<_> = parts.map(|(lead, text)| format!("{lead}{}", text.trim())).collect();
        text.iter().flat_map(|part| part.lines()).map(|line| printable(line).into()).collect()
    }
}
