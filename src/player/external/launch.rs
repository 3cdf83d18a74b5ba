//! How to start an engine.

use super::Tap;
use crate::protocol::wire::{InfoKey, info};
use serde::Serialize;
use std::io;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// An engine's command line, and how to treat its process.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Launch {
    /// The program and its arguments. Never empty.
    command: Vec<String>,
    /// The working folder, if not ours.
    pub(crate) folder: Option<PathBuf>,
    /// `INFO` keys and values, which replace the usual ones of the same key.
    pub(crate) info: Vec<(String, String)>,
    /// The bytes that its games will allow it, which it is told before `START`.
    #[serde(skip)]
    pub(crate) memory: Option<u64>,
    /// Whether each game gets a new process.
    #[serde(skip)]
    pub(crate) fresh: bool,
    /// Whether it may answer with a pass.
    #[serde(skip)]
    pub(crate) may_pass: bool,
    /// The time from starting the process to its `OK`.
    #[serde(skip)]
    pub(crate) start_up: Duration,
    /// How long past a limit to wait for a move.
    #[serde(skip)]
    pub(crate) tolerance: Duration,
    /// How long to wait for a move that has no clock.
    #[serde(skip)]
    pub(crate) hang_limit: Option<Duration>,
    /// Where its traffic is kept in full.
    #[serde(skip)]
    pub(crate) tap: Option<Tap>,
}

impl Launch {
    pub(crate) const START_UP_MS: u64 = 10_000;
    pub(crate) const TOLERANCE_MS: u64 = 1000;

    /// Splits a command into words as a shell would, and expands nothing.
    pub(crate) fn parse(line: &str) -> Result<Self, String> {
        // On Windows a backslash separates folders, so it is hidden from the splitting.
        let hidden = if cfg!(windows) { line.replace('\\', "\0") } else { line.into() };
        let words = shell_words::split(&hidden).map_err(|cause| format!("{line}: {cause}"))?;
        if words.is_empty() {
            return Err("an engine's command is empty".into());
        }
        Ok(Self {
            command: words.iter().map(|word| word.replace('\0', "\\")).collect(),
            folder: None,
            info: Vec::new(),
            memory: None,
            fresh: false,
            may_pass: false,
            start_up: Duration::from_millis(Self::START_UP_MS),
            tolerance: Duration::from_millis(Self::TOLERANCE_MS),
            hang_limit: None,
            tap: None,
        })
    }

    pub(crate) fn program(&self) -> &str {
        &self.command[0]
    }

    /// A name from the program's file, or from the script's if an interpreter runs one.
    pub(crate) fn default_name(&self) -> String {
        const INTERPRETERS: [&str; 8] =
            ["python", "py", "sh", "bash", "node", "java", "wine", "perl"];
        let file =
            |word: &String| Some(Path::new(word).file_name()?.to_string_lossy().into_owned());
        let mut files = self.command.iter().filter(|word| !word.starts_with('-')).filter_map(file);
        let program = files.next().unwrap_or_else(|| self.program().into());
        let unversioned =
            program.trim_end_matches(".exe").trim_end_matches(|c| matches!(c, '0'..='9' | '.'));
        let script = files.next().filter(|_| INTERPRETERS.contains(&unversioned));
        let name = script.unwrap_or(program);
        name.trim_start_matches("pbrain-").trim_end_matches(".exe").into()
    }

    /// The number that its own `INFO` lines give a key. The last line counts, as for the engine.
    pub(crate) fn own_number(&self, key: InfoKey) -> Option<u64> {
        let is_key = |own: &&(String, String)| own.0.eq_ignore_ascii_case(&key.to_string());
        self.info.iter().rfind(is_key)?.1.trim().parse().ok()
    }

    /// The files that make the engine what it is, each with the word that names it: the program,
    /// and any argument that is a file, such as a script or a network.
    pub(crate) fn files(&self) -> Vec<(&str, PathBuf)> {
        let program =
            self.command().ok().and_then(|command| which::which(command.get_program()).ok());
        let mut files = Vec::from_iter(program.map(|path| (self.program(), path)));
        for word in &self.command[1..] {
            let value = word.split_once('=').map(|(_, value)| value);
            for name in std::iter::once(word.as_str()).chain(value) {
                let path = self.folder.as_deref().unwrap_or(Path::new("")).join(name);
                files.extend(path.is_file().then_some((name, path)));
            }
        }
        files
    }

    /// The `INFO` lines for those of the `usual` keys that have a value, and then for its own.
    pub(super) fn info_lines(&self, usual: &[(InfoKey, Option<u64>)]) -> String {
        let is_replaced = |key: &str| self.info.iter().any(|own| own.0.eq_ignore_ascii_case(key));
        let usual = usual.iter().filter(|(key, _)| !is_replaced(&key.to_string()));
        let usual = usual.filter_map(|&(key, value)| Some(info(key, value?)));
        usual.chain(self.info.iter().map(|(key, value)| info(key, value))).collect()
    }

    /// Systems disagree on where a relative path starts when the folder changes. Here the engine's
    /// folder is tried first, and then ours.
    pub(super) fn command(&self) -> io::Result<Command> {
        let mut program = PathBuf::from(self.program());
        if let Some(folder) = &self.folder {
            if !folder.is_dir() {
                return Err(io::Error::other(format!("there is no folder {}", folder.display())));
            } else if folder.join(&program).is_file() {
                program = path::absolute(folder.join(program))?;
            } else if self.program().contains(path::is_separator) {
                program = path::absolute(program)?;
            }
        }
        let mut command = Command::new(program);
        command.args(&self.command[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Ok(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_split_but_not_expanded() {
        let launch = Launch::parse(r#"'my engine' "a b" $HOME;*"#).unwrap();
        assert_eq!(launch.command, ["my engine", "a b", "$HOME;*"]);
        assert!(Launch::parse("'open").is_err() && Launch::parse(" ").is_err());
    }

    #[test]
    fn the_default_name_is_the_engines_own_file() {
        for (line, name) in [
            ("engines/pbrain-rapfi.exe --quiet", "rapfi"),
            ("python3.11 -u bots/mine.py 3", "mine.py"),
            ("./wine2018", "wine2018"),
            ("./new-1.2 config.toml", "new-1.2"),
        ] {
            assert_eq!(Launch::parse(line).unwrap().default_name(), name);
        }
    }
}
