//! Which build of each engine played a folder's games.

use crate::storage::FileError;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// By the engine's name: the SHA-256 of each of its files, by the word that names the file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fingerprints(BTreeMap<String, BTreeMap<String, String>>);

impl Fingerprints {
    /// Their key in a file of settings.
    pub(crate) const KEY: &str = "fingerprints";

    /// Those that stored settings hold. Older folders have none.
    pub(crate) fn in_settings(settings: &Value) -> Self {
        Self::deserialize(&settings[Self::KEY]).unwrap_or_default()
    }

    pub(crate) fn add(&mut self, engine: &str, word: &str, path: &Path) -> Result<(), FileError> {
        let digest = sha256(path).map_err(|cause| FileError::new(path, cause))?;
        self.0.entry(engine.into()).or_default().insert(word.into(), digest);
        Ok(())
    }

    /// Takes on the engines that only `later` knows. One that is another build there is refused,
    /// unless that is allowed: then the later build counts from now on.
    ///
    /// A file that only one side has is passed over. It is no part of the build, but something
    /// that the engine writes, such as its log.
    pub(crate) fn join(&mut self, later: Self, allow_rebuilt: bool) -> Result<(), String> {
        for (engine, files) in later.0 {
            let known = self.0.entry(engine.clone()).or_insert_with(|| files.clone());
            for (word, digest) in files {
                match known.get_mut(&word) {
                    Some(old) if *old != digest && !allow_rebuilt => {
                        return Err(format!("{engine} is another build: {word} has changed"));
                    }
                    Some(old) => *old = digest,
                    None => {}
                }
            }
        }
        Ok(())
    }
}

fn sha256(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    Ok(hasher.finalize().iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    }))
}
