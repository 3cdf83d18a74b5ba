//! Tools for working on the engines.

pub(crate) mod bench;
pub(crate) mod book;
pub(crate) mod detours;
mod games;
pub(crate) mod selfplay;
pub(crate) mod train;
pub(crate) mod tune;
mod workers;

/// Is told how a long computation goes.
pub(crate) trait Progress: Sync {
    /// A stage of this many steps begins.
    fn begin(&self, stage: &str, steps: usize);
    /// One step is done.
    fn advance(&self);
    /// A line that is worth keeping on the screen.
    fn note(&self, line: &str);
}

#[cfg(test)]
impl Progress for () {
    fn begin(&self, _: &str, _: usize) {}
    fn advance(&self) {}
    fn note(&self, _: &str) {}
}
