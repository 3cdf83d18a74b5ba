//! Writes the tree to a file of the person's choice.

use super::journal::{Entry, Origin};
use super::state::{OpenTree, State, StudyGame};
use crate::record::database::{DatabaseFile, Unfit};
use crate::record::formats::{Format, NOT_WHOLE};
use crate::record::{AnyTree, Assumptions, PartOf};
use crate::storage::replace_file;
use crate::study::diagram;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

impl Origin {
    /// The same tree, as the only or the numbered game of a file.
    pub(super) fn in_file(self, path: &Path, game: Option<usize>) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = game.map_or(name.to_string(), |number| format!("{name}, game {number}"));
        Self { name, file: PartOf::file(path).0, game, modified: modified(path), ..self }
    }
}

impl<G: StudyGame> State<G> {
    pub(super) fn any_tree(&self) -> AnyTree {
        self.tree().clone().into_any()
    }

    pub(super) fn save(&mut self, path: Option<PathBuf>, replace: bool) -> Result<(), String> {
        let whole = if G::HAS_GRAVITY { Format::Json } else { Format::Sgf };
        let mut path =
            path.or(self.origin.file.clone()).ok_or(format!("Name a file: save NAME.{whole}"))?;
        if path.extension().is_none() && !path.exists() {
            path.set_extension(whole.to_string());
        }
        let news = self.write(&path, replace, whole);
        self.say(news.map_err(|cause| format!("Not saved to {}: {cause}", path.display()))?);
        Ok(())
    }

    /// `whole` is a format that holds all of a tree.
    fn write(
        &mut self,
        path: &Path,
        replace: bool,
        whole: Format,
    ) -> Result<String, Box<dyn Error>> {
        let is_named = |name| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let is_own = PartOf(self.origin.file.clone()).is(path);
        if is_named("db") {
            return self.add_to_database(path);
        } else if PartOf(self.origin.part_of.clone()).is(path) {
            return Err(NOT_WHOLE.into());
        } else if !replace && is_own && modified(path) != self.origin.modified {
            return Err("another program has changed it; save! replaces it".into());
        } else if !replace && !is_own && path.exists() {
            return Err("it exists; save! replaces it".into());
        } else if is_named("svg") && !is_own {
            replace_file(path, diagram::svg(self.tree(), self.here()).as_bytes())?;
            return Ok(format!("A diagram of this position is in {}", path.display()));
        }
        let unknown = || format!("the name must end in one of {}, .db, .svg", Format::extensions());
        let format = Format::of_extension(path).ok_or_else(unknown)?;
        // Its own file will be opened again with the rule and the size that it was this time.
        let assumptions = if is_own { self.assumptions() } else { Assumptions::default() };
        let written = format.write(&self.any_tree(), assumptions, None)?;
        let (left_out, advice) = (written.left_out, format!("A .{whole} file keeps everything"));
        if is_own && !left_out.is_empty() {
            return Err(format!("it cannot hold {left_out}. {advice}").into());
        }
        let encoding = self.tree().encoding;
        if is_own && !replace && written.needs_code_page && encoding != encoding_rs::UTF_8 {
            let cause = format!("its code page, {}, lacks some of the text", encoding.name());
            return Err(format!("{cause}; save! writes all in UTF-8, which RenLib garbles").into());
        }
        replace_file(path, &written.bytes)?;
        if !left_out.is_empty() {
            return Ok(format!("Written to {}, without {left_out}. {advice}", path.display()));
        }
        self.origin = self.origin.clone().in_file(path, None);
        self.editor.mark_saved();
        self.write_down(Entry::Saved(self.origin.clone()));
        let garbled = if written.needs_code_page {
            ". Its text is in UTF-8, which RenLib garbles"
        } else {
            ""
        };
        Ok(format!("Saved to {}{garbled}", path.display()))
    }

    /// A database is added to, and never replaced.
    fn add_to_database(&mut self, path: &Path) -> Result<String, Box<dyn Error>> {
        let AnyTree::Gomoku(tree) = self.any_tree() else { return Err(Unfit::Game.into()) };
        let open = self
            .settings
            .database
            .clone()
            .filter(|file| file.path() == path || PartOf::file(file.path()).is(path));
        let file = open.map_or_else(|| DatabaseFile::open(path).map(Into::into), Ok);
        let file = file.map_err(|error| error.cause().to_owned())?;
        for (position, note) in &self.retracted {
            position.retract(&mut file.database(), note);
        }
        let left_out = file.database().add_tree(&tree)?;
        file.save().map_err(|error| error.cause().to_owned())?;
        self.retracted.clear();
        self.analyse();
        let without =
            if left_out.is_empty() { String::new() } else { format!(", without {left_out}") };
        Ok(format!("The tree's positions are added to {}{without}", path.display()))
    }
}
