//! Many distinct openings that a deep search finds even, for a file that matches then share.

use super::openings::{fresh_score, random_opening};
use crate::gomoku::opening::generator::excess;
use crate::player::Playable;
use crate::run::{derived_seed, share_out};
use crate::search::StopSignal;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::num::NonZeroUsize;
use std::sync::Mutex;

/// After this many candidates in a row without a new opening, the board is taken to have no more.
const PATIENCE: usize = 20_000;
/// How many times longer each search of a candidate is than the one before.
const GROWTH: u64 = 6;
const SHORTEST_SEARCH: u64 = 100;
const MEMORY: u64 = 64 << 20;
const NO_PANIC: &str = "no worker has panicked";

pub(crate) struct OpeningSuite<'a, G> {
    pub(crate) empty: &'a G,
    pub(crate) count: usize,
    pub(crate) stones: usize,
    /// Those of the last and longest search.
    pub(crate) nodes: u64,
    pub(crate) seed: u64,
}

/// The candidates' verdicts, which count in the candidates' order, whichever thread finishes first.
struct Verdicts<G> {
    waiting: BTreeMap<usize, Option<G>>,
    next: usize,
    last_found: usize,
    found: HashSet<Vec<u16>>,
}

impl<G: Playable> OpeningSuite<'_, G> {
    /// Passes each opening to `keep`, and returns how many there were. They follow from the seed
    /// and the engine alone, and a larger count only adds to them.
    pub(crate) fn generate(
        &self,
        threads: NonZeroUsize,
        keep: impl FnMut(&G) -> io::Result<()> + Send,
    ) -> io::Result<usize> {
        let (searches, done) = (self.searches(), StopSignal::default());
        let (waiting, found) = Default::default();
        let shared = Mutex::new((Verdicts { waiting, next: 0, last_found: 0, found }, keep));
        let candidates = (0..usize::MAX).take_while(|_| !done.is_raised());
        share_out(
            candidates,
            threads,
            || G::engine(0),
            |engine, candidate| {
                let rng =
                    &mut Xoshiro256PlusPlus::seed_from_u64(derived_seed(self.seed, candidate));
                let opening = random_opening(self.empty, self.stones, rng);
                let key = opening.symmetry_key();
                let is_known = shared.lock().expect(NO_PANIC).0.found.contains(&key);
                let search = |nodes| fresh_score(&mut **engine, &opening, nodes, Some(MEMORY));
                let is_even = !is_known
                    && opening.moves().len() == self.stones
                    && excess(&searches, search).is_none();

                let (verdicts, keep) = &mut *shared.lock().expect(NO_PANIC);
                verdicts.waiting.insert(candidate, is_even.then_some(opening));
                while let Some(verdict) =
                    verdicts.waiting.remove(&verdicts.next).filter(|_| !done.is_raised())
                {
                    if let Some(opening) =
                        verdict.filter(|it| verdicts.found.insert(it.symmetry_key()))
                    {
                        verdicts.last_found = verdicts.next;
                        keep(&opening).inspect_err(|_| done.raise())?;
                    }
                    verdicts.next += 1;
                    if verdicts.found.len() == self.count
                        || verdicts.next - verdicts.last_found > PATIENCE
                    {
                        done.raise();
                    }
                }
                Ok::<(), io::Error>(())
            },
        )?;
        Ok(shared.into_inner().expect(NO_PANIC).0.found.len())
    }

    /// The nodes of each search, and the estimate that it lets pass. An opening must be even at
    /// every depth, since one whose value swings is likely to swing further in a game. Narrower
    /// margins would lie within the error of a search, and only cost time.
    fn searches(&self) -> Vec<(u64, u32)> {
        let shorter = |&nodes: &u64| Some(nodes / GROWTH).filter(|&nodes| nodes >= SHORTEST_SEARCH);
        let lengths = std::iter::successors(Some(self.nodes), shorter).enumerate();
        let margin = |from_last| G::EVEN * if from_last < 3 { 2 } else { 3 };
        let mut searches: Vec<_> =
            lengths.map(|(from_last, nodes)| (nodes, margin(from_last))).collect();
        searches.reverse();
        searches
    }
}
