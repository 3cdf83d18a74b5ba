//! Puts a tree on the study board: a new one with a new journal, or the one of an old journal.

use super::Settings;
use super::journal::{Entry, Journal, Origin};
use super::opening::Opened;
use super::state::{OpenTree, State, StudyGame};
use crate::record::database::Unfit;
use crate::record::formats::{self, Source, protect_source};
use crate::record::tree::with_tree;
use crate::record::{AnyTree, Assumptions, NodeId, Property, Tree};
use crate::storage::FileError;
use crate::storage::text::encoding_named;
use std::path::Path;

/// A tree up to this size is in its journal before the board shows it.
const QUICKLY_WRITTEN_NODES: usize = 100_000;

/// `number` is the game's, if its source has others.
pub(super) fn start_game(
    mut game: formats::Entry,
    source: &Source,
    number: Option<usize>,
    assumptions: Assumptions,
    settings: Settings,
) -> Box<dyn OpenTree> {
    protect_source(&mut game, source, number.is_none(), assumptions);
    let origin = match source {
        Source::File(path) => Origin::default().in_file(path, number),
        _ => Origin { name: "pasted game".into(), ..Origin::default() },
    };
    let mut opened = start(game.tree, origin, settings, None);
    for doubt in game.warning.iter().filter(|_| !game.tree_goes_on).chain(&game.doubts) {
        opened.tell(doubt.cause().into());
    }
    opened
}

/// `moves` is how many of the main line's to show. With none, a game opens at its end and a library
/// at its start, unless the file names a position.
pub(super) fn start(
    tree: AnyTree,
    origin: Origin,
    settings: Settings,
    moves: Option<usize>,
) -> Box<dyn OpenTree> {
    fn start<G: StudyGame>(
        tree: Tree<G>,
        origin: Origin,
        settings: Settings,
        moves: Option<usize>,
    ) -> State<G> {
        let origin = Origin {
            part_of: tree.part_of.0.clone(),
            encoding: tree.encoding.name().into(),
            ..origin
        };
        let turns = || tree.main_line().filter(|&id| tree.node(id).ply.is_some());
        let named = || tree.nodes().find(|&id| tree.node(id).properties.contains(&Property::Start));
        let node = match moves {
            Some(moves) => turns().take(moves).last(),
            None if tree.has_variations() => named(),
            None => named().or(turns().last()),
        };
        let (node, is_small) = (node.unwrap_or(tree.start()), tree.len() <= QUICKLY_WRITTEN_NODES);
        let mut state = State::new(tree, origin.clone(), settings);
        let journal = Journal::create(&state.settings.home, origin, state.any_tree());
        match journal.and_then(|mut it| if is_small { it.wait().map(|()| it) } else { Ok(it) }) {
            Ok(journal) => state.journal = Some(journal),
            Err(fault) => state.say(format!("{fault}. Unsaved work will not outlast this run")),
        }
        state.go_to(node);
        if let Some(Unfit::Rule(_) | Unfit::Size(_)) = state.unfit() {
            state.say(state.database_in_words());
        }
        state
    }
    with_tree!(tree, |tree| Box::new(start(tree, origin, settings, moves)))
}

/// Makes a journal's edits again, and goes on with it.
pub(super) fn resume(path: &Path, settings: Settings) -> Result<Opened, String> {
    fn replay<G: StudyGame>(
        mut tree: Tree<G>,
        entries: Vec<Entry>,
        settings: Settings,
    ) -> Result<State<G>, String> {
        if let Some(Entry::Saved(origin)) = entries.first() {
            tree.encoding = encoding_named(&origin.encoding)?;
        }
        let (mut state, mut node) = (State::new(tree, Origin::default(), settings), NodeId::ROOT);
        for entry in entries {
            match entry {
                Entry::Saved(origin) => {
                    state.origin = origin;
                    state.editor.mark_saved();
                }
                Entry::Edit { at, edit } => {
                    let at =
                        state.tree().at_address(&at).ok_or("an edit is of no move of the tree")?;
                    node = state.editor.apply(at, &edit)?;
                }
                Entry::Draft(draft) => state.draft = draft,
            }
        }
        state.go_to(node);
        state.say("This is your unsaved work. To drop it, type discard; new begins another study");
        Ok(state)
    }
    let (journal, tree, entries) = Journal::resume(path)?;
    with_tree!(tree, |tree| {
        let state = replay(tree, entries, settings)
            .map_err(|cause| FileError::new(path, cause).to_string())?;
        Ok(Opened::Tree(Box::new(State { journal: Some(journal), ..state })))
    })
}
