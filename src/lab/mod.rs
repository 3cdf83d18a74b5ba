//! Tools for working on the engines.

pub(crate) mod bench;
pub(crate) mod book;
pub(crate) mod detours;
mod games;
mod leagues;
pub(crate) mod learn;
pub(crate) mod selfplay;
pub(crate) mod train;
pub(crate) mod tune;

use crate::gomoku::nnue::Network;
use crate::storage::FileError;
use std::path::Path;

pub(crate) fn read_network(path: &Path) -> Result<Network, FileError> {
    Network::read(path).map_err(|cause| FileError::new(path, cause))
}

/// Names a network in settings and logs.
pub(crate) fn fingerprint(network: &Network) -> String {
    format!("{:016x}", checksum(network.bytes()))
}

/// The standard library's hash may change with the compiler, and a stored checksum must outlast that.
pub(crate) fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |sum, &byte| crate::run::derived_seed(sum, byte.into()))
}

/// Is told how a long computation goes.
pub(crate) trait Progress: Sync {
    /// A stage of this many steps begins.
    fn begin(&self, stage: &str, steps: usize);
    /// One step is done.
    fn advance(&self);
    /// A line that is worth keeping on the screen.
    fn note(&self, line: &str);
    /// Whether the computation should stop where it can later resume.
    fn is_out_of_time(&self) -> bool {
        false
    }
}

#[cfg(test)]
impl Progress for () {
    fn begin(&self, _: &str, _: usize) {}
    fn advance(&self) {}
    fn note(&self, _: &str) {}
}
