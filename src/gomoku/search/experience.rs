//! What one thread learns in the searches of a game, besides what goes into the hash table.

use super::corrections::Corrections;
use super::history::History;

pub(super) struct Experience {
    pub(super) history: Box<History>,
    pub(super) corrections: Box<Corrections>,
}

impl Experience {
    pub(super) fn new() -> Self {
        Self { history: Box::new(History::new()), corrections: Box::new(Corrections::new()) }
    }
}
