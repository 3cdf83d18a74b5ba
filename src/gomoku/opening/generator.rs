//! Random openings that a search finds even. The caller brings the positions and the engine, so
//! Connect Four's matches use this too.

use crate::search::Score;

/// Draws openings until one passes every search.
pub(crate) struct OpeningGenerator<'a> {
    /// The nodes of each search, and the largest estimate that passes it. A short search comes
    /// first: it rejects most openings, so that few need a longer one.
    pub(crate) searches: &'a [(u64, u32)],
    /// Some boards have no even opening. The most even of this many then serves.
    pub(crate) attempts: usize,
}

impl OpeningGenerator<'_> {
    /// `propose` draws an opening, and `search` scores one with so many nodes.
    pub(crate) fn generate<G>(
        &self,
        mut propose: impl FnMut() -> G,
        mut search: impl FnMut(&G, u64) -> Option<Score>,
    ) -> G {
        let mut rejected = Vec::new();
        for _ in 0..self.attempts {
            let opening = propose();
            let excess = excess(self.searches, |nodes| search(&opening, nodes));
            let Some(imbalance) = excess else { return opening };
            rejected.push((imbalance, opening));
        }
        // Of equals the last is taken. Seeded matches depend on that.
        let best = rejected.into_iter().rev().min_by_key(|(imbalance, _)| *imbalance);
        best.map_or_else(propose, |(_, opening)| opening)
    }
}

/// How uneven the first of the [`searches`](OpeningGenerator::searches) that an opening fails finds it.
pub(crate) fn excess(
    searches: &[(u64, u32)],
    mut search: impl FnMut(u64) -> Option<Score>,
) -> Option<u32> {
    searches.iter().find_map(|&(nodes, margin)| {
        let imbalance = match search(nodes) {
            Some(Score::Draw) => 0,
            Some(Score::Estimate(value)) => value.unsigned_abs(),
            _ => u32::MAX,
        };
        (imbalance > margin).then_some(imbalance)
    })
}
