//! The bit sets against the referee, and each cut-off against plain search.

use super::{AnyLayout, Cells, Layout, Node, with_layout};
use crate::connect4::samples::{Oracle, endgames, mirrored, random_game, size};
use crate::connect4::{Column, Position, Size};
use crate::game::{Game, Outcome};
use std::collections::HashMap;

fn columns_of<C: Cells, const N: usize>(cells: C, layout: &Layout<C, N>) -> Vec<Column> {
    cells.cells().map(|cell| layout.cell(cell).column).collect()
}

fn winning_columns(position: &Position) -> Vec<Column> {
    let wins =
        position.children().filter(|child| matches!(child.1.outcome(), Some(Outcome::Win(_))));
    let mut columns: Vec<_> = wins.map(|child| child.0).collect();
    columns.sort_unstable();
    columns
}

#[test]
fn wins_and_safe_moves_agree_with_the_referee_on_every_size() {
    let sizes =
        (4..=25).flat_map(|width| (4..=31).filter_map(move |height| Size::new(width, height).ok()));
    for (seed, size) in (0..).zip(sizes) {
        with_layout!(&AnyLayout::new(size), |layout| {
            for position in random_game(size, seed).iter().step_by(3) {
                let node = Node::new(position, layout);
                let wins = winning_columns(position);
                assert_eq!(columns_of(node.playable(layout), layout), position.legal_moves());
                assert_eq!(
                    columns_of(node.winning_moves(layout), layout),
                    wins,
                    "{size} {position}"
                );
                assert_eq!(node.key(), Node::new(&mirrored(position), layout).key());
                if wins.is_empty() {
                    let safe =
                        position.children().filter(|child| winning_columns(&child.1).is_empty());
                    let mut safe: Vec<_> = safe.map(|child| child.0).collect();
                    safe.sort_unstable();
                    assert_eq!(
                        columns_of(node.safe_moves(layout), layout),
                        safe,
                        "{size} {position}"
                    );
                }
            }
        });
    }
}

fn perft(node: &Node<u64, 1>, layout: &Layout<u64, 1>, depth: u32) -> u64 {
    if depth == 1 {
        return node.playable(layout).count() as u64;
    }
    let moves = node.playable(layout) & !node.winning_moves(layout);
    moves.cells().map(|cell| perft(&node.play(cell, layout), layout, depth - 1)).sum()
}

fn check_perft(first_depth: u32, counts: &[u64]) {
    let layout = Layout::new(Size::default());
    let root = Node::new(&Position::new(Size::default()), &layout);
    for (depth, &count) in (first_depth..).zip(counts) {
        assert_eq!(perft(&root, &layout, depth), count);
    }
}

#[test]
fn perft_gives_the_known_counts() {
    check_perft(1, &[7, 49, 343, 2401, 16_807, 117_649, 823_536, 5_673_234, 39_394_572]);
}

#[test]
#[ignore = "takes half a minute even in a release build"]
fn deep_perft_gives_the_known_counts() {
    check_perft(10, &[268_031_646, 1_844_590_828, 12_418_296_244]);
}

#[test]
fn positions_that_share_a_key_share_a_score() {
    let mut merged = 0;
    for size in [size(4, 4), size(5, 4), size(4, 5)] {
        let (layout, mut oracle, mut seen) =
            (Layout::<u64, 1>::new(size), Oracle::default(), HashMap::new());
        for position in endgames(size, 1000, 8) {
            let score = oracle.score(&position);
            let first =
                seen.entry(Node::new(&position, &layout).key()).or_insert_with(|| position.clone());
            assert_eq!(oracle.score(first), score, "{size} {first} {position}");
            let same_stones = |other: &Position| {
                size.columns().all(|c| other.stones_in(c) == position.stones_in(c))
            };
            merged += usize::from(!same_stones(first) && !same_stones(&mirrored(first)));
        }
    }
    assert!(merged > 3000, "{merged}");
}

#[test]
fn static_bounds_hold_against_plain_search() {
    // How often following up proved a draw and a loss, for each parity of the empty cells.
    let mut proofs = [[0; 2]; 2];
    for size in [size(5, 4), size(6, 4), size(5, 5), size(4, 7), size(6, 6), size(7, 6), size(9, 5)]
    {
        let (layout, mut oracle) = (Layout::<u64, 1>::new(size), Oracle::default());
        for position in endgames(size, 200, 10) {
            let node = Node::new(&position, &layout);
            if (node.playable(&layout) & (node.us.threats | node.them.threats)).any() {
                continue;
            }
            if let Some(bound) = node.follow_up_bound(&layout) {
                assert!(oracle.score(&position) <= bound, "{size} {position}");
                proofs[node.left as usize % 2][usize::from(bound < 0)] += 1;
            }
            assert!(node.us.can_win() || oracle.score(&position) <= 0, "{size} {position}");
            assert!(node.them.can_win() || oracle.score(&position) >= 0, "{size} {position}");
        }
    }
    assert!(proofs[0][0] > 100 && proofs[0][1] > 100 && proofs[1][1] > 100, "{proofs:?}");
}
