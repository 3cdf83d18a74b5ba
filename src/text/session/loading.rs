//! Opens a game from a file, and keeps the rest of its tree for showing and for saving.

use super::state::State;
use super::{Context, Session};
use crate::game::Side;
use crate::notation;
use crate::player::PlayerSpec;
use crate::record::formats::{Source, fits_a_record, overruled, protect_source};
use crate::record::tree::{Board, TooLarge, with_tree};
use crate::record::{AnyRecord, AnyTree, Assumptions, NodeId, Note, Property, Record, Tree};
use crate::storage::text::encoding_named;
use crate::text::command::file_named;
use crate::text::games::BoardGame;
use crate::text::{Home, Setup};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// A game to open, and what the person has said about it.
pub(crate) struct Request {
    pub(crate) source: Source,
    pub(crate) game: Option<NonZeroUsize>,
    pub(crate) assumptions: Assumptions,
    /// Players in place of those that the file names.
    pub(crate) seats: [Option<PlayerSpec>; 2],
    /// Only its times count.
    pub(crate) setup: Setup,
    pub(crate) seed: Option<u64>,
}

impl Request {
    pub(crate) fn new(words: &[PathBuf]) -> Result<Self, String> {
        let source = match <[Source; 1]>::try_from(Source::all(words)) {
            Ok([Source::Stdin]) => {
                return Err("standard input is for the moves; name a file".into());
            }
            Ok([source]) => source,
            Err(_) => return Err("only one game can be opened".into()),
        };
        let (game, assumptions, seats, setup, seed) = Default::default();
        Ok(Self { source, game, assumptions, seats, setup, seed })
    }

    /// What follows `load`: a file, and perhaps options such as `--game 2`.
    pub(in crate::text) fn typed(mut file: PathBuf) -> Result<Self, String> {
        let mut options = Vec::new();
        while let Some((name, option)) = file.to_str().and_then(|text| text.rsplit_once(" --"))
            && let Some((option, value)) = option.split_once([' ', '='])
            && option.starts_with(char::is_alphabetic)
            && !file.is_file()
        {
            options.push((format!("--{option}"), value.trim().to_owned()));
            file = file_named(name).unwrap_or_default();
        }
        let mut request = Self::new(&[file])?;
        options.iter().try_for_each(|(option, value)| request.set(option, value)).map(|()| request)
    }

    pub(crate) fn set(&mut self, option: &str, value: &str) -> Result<(), String> {
        let assumed = &mut self.assumptions;
        match option {
            "--game" => value
                .parse()
                .map(|it| self.game = Some(it))
                .map_err(|_| "expected a number from 1".into()),
            "--rule" => {
                value.parse().map(|it| assumed.rule = Some(it)).map_err(|it| format!("{it}"))
            }
            "--size" => notation::size(value).map(|it| assumed.size = Some(it)),
            "--encoding" => encoding_named(value).map(|it| assumed.encoding = Some(it)),
            _ => Err("the options are --game, --rule, --size and --encoding".into()),
        }
        .map_err(|cause| format!("{option}: {cause}"))
    }

    pub(super) fn open(self, home: &Home) -> Result<Box<dyn Session>, String> {
        let number = self.game.map_or(1, NonZeroUsize::get);
        let found = self.source.open(self.assumptions).and_then(|games| games.only(number));
        let (mut game, has_others) = found.map_err(|error| error.to_string())?;
        with_tree!(&game.tree, |tree| overruled(tree.board(), self.assumptions))
            .map_or(Ok(()), Err)?;
        protect_source(&mut game, &self.source, !has_others, self.assumptions);

        let others = has_others
            .then(|| format!("This is game {number} of the file; --game N opens another."));
        let notes = others.into_iter().chain(game.doubts.iter().map(ToString::to_string)).collect();
        let cut = game.warning.map(|warning| warning.to_string());
        match (game.record, game.tree) {
            (AnyRecord::Gomoku(record), AnyTree::Gomoku(tree)) => {
                self.begin(home, record, tree, notes, cut)
            }
            (AnyRecord::Connect4(record), AnyTree::Connect4(tree)) => {
                self.begin(home, record, tree, notes, cut)
            }
            _ => unreachable!("a record is of its tree's game"),
        }
    }

    /// The game is paused, so that it can be stepped through. It could have come from anywhere, so
    /// playing on from it sets no record.
    fn begin<G: BoardGame>(
        self,
        home: &Home,
        mut record: Record<G>,
        tree: Tree<G>,
        mut notes: Vec<String>,
        cut: Option<String>,
    ) -> Result<Box<dyn Session>, String> {
        let path = matches!(self.source, Source::File(_)).then(|| self.source.name().into());
        let read = record.moves().len();
        play_on_through_passes(&mut record, &tree);
        notes.extend(cut.filter(|_| record.moves().len() == read));
        let library = Library { tree, main_line: record.clone(), path };
        let mut seats = record.players.each_ref().map(|name| PlayerSpec::for_recorded(name));
        for ((seat, name), chosen) in seats.iter_mut().zip(&mut record.players).zip(self.seats) {
            if let Some(chosen) = chosen {
                (*name, *seat) = (chosen.name(), chosen);
            }
        }
        let seats = Side::BOTH.map(|seat| seats[record.seat_of(seat)].clone());
        let fresh = Context::new(home, Setup { seats, ..self.setup }, self.seed);
        let context = Context { helped: true, scored: record.ending().is_some(), ..fresh };
        let mut state = State::new(record, context)?;
        let name = self.source.name().to_string_lossy();
        state.say(format!("Loaded {name:.200}. Step through it with back and next."));
        if library.tree.has_variations() {
            let moves = library.tree.nodes().filter_map(|id| library.tree.node(id).ply).count();
            state.say(format!(
                "It has {moves} moves in all. To follow a variation, undo and play it."
            ));
        }
        for note in notes {
            state.say(note);
        }
        (state.paused, state.library) = (true, Some(library));
        state.tell_notes();
        Ok(Box::new(state))
    }
}

/// A record that is read stops before a pass, for the sake of the engine's tools. Play need not.
fn play_on_through_passes<G: BoardGame>(record: &mut Record<G>, tree: &Tree<G>) {
    let nodes =
        tree.main_line().skip_while(|&id| id != tree.start()).skip(1).map(|id| tree.node(id));
    let plies = nodes.take_while(|node| !node.sets_up()).filter_map(|node| node.ply);
    let mut whole = record.clone();
    let is_legal = plies.skip(record.moves().len()).all(|ply| {
        let played =
            ply.played.or(G::pass()).filter(|_| ply.side == whole.position().side_to_move());
        played.is_some_and(|played| whole.play(played, Note::default()).is_ok())
    });
    if is_legal && whole.moves().len() > record.moves().len() {
        tree.ending.iter().for_each(|ending| whole.declare(ending.clone()));
        *record = whole;
    }
}

/// The tree that a game was loaded from.
pub(super) struct Library<G: Board> {
    tree: Tree<G>,
    main_line: Record<G>,
    pub(super) path: Option<PathBuf>,
}

impl<G: Board> Library<G> {
    pub(super) fn is_more_than_a_record(&self) -> bool {
        !fits_a_record(&self.tree)
    }

    /// The tree, with the game as it now stands for its main line.
    pub(super) fn with(&self, record: &Record<G>) -> Result<Tree<G>, TooLarge> {
        let (mut tree, old) = (self.tree.clone(), &self.main_line);
        tree.players.clone_from(&record.players);
        if (record.position(), record.ending(), record.ruled_opening())
            != (old.position(), old.ending(), old.ruled_opening())
        {
            tree.set_main_line(record)?;
        }
        Ok(tree)
    }

    /// The node of the position after a game's first `moves`, if the tree has it.
    fn node_after(&self, record: &Record<G>, moves: usize) -> Option<NodeId> {
        let mut moves = record.moves().take(moves);
        moves.try_fold(self.tree.start(), |at, (side, played, _)| self.tree.find(at, side, played))
    }
}

impl<G: BoardGame> State<G> {
    /// Tells what the loaded tree notes about the position that is shown.
    pub(super) fn tell_notes(&mut self) {
        let Some(library) = &self.library else { return };
        let Some(id) = library.node_after(&self.record, self.shown.unwrap_or(usize::MAX)) else {
            return;
        };
        let node = library.tree.node(id);
        let labels = node.properties.iter().filter_map(|property| match property {
            Property::Label(at, text) => Some(format!("{at} {text}")),
            _ => None,
        });
        let next = library.tree.continuations(id).into_iter();
        let next: Vec<_> =
            next.map(|(_, ply)| ply.played.map_or("pass".into(), |at| at.to_string())).collect();
        let notes = [
            ("Comment", node.comment().unwrap_or_default().trim().to_owned()),
            ("Labels", labels.collect::<Vec<_>>().join(", ")),
            ("Next", if library.tree.has_variations() { next.join(", ") } else { String::new() }),
        ];
        for (title, text) in notes.into_iter().filter(|(_, text)| !text.is_empty()) {
            self.say(format!("{title}: {text}"));
        }
    }
}
