//! The bitboards against the plain rules, and each static bound against minimax.

use super::{AnyLayout, Bitboard, Layout, Node, with_layout};
use crate::connect4::samples::{
    Oracle, check_endgames, check_games, columns_where, mirrored, size, winning_columns,
};
use crate::connect4::{Column, Position, Size};
use crate::game::Game;
use std::collections::HashMap;

fn columns_of<C: Bitboard, const N: usize>(cells: C, layout: &Layout<C, N>) -> Vec<Column> {
    cells.cells().map(|cell| layout.cell(cell).column).collect()
}

#[test]
fn wins_and_safe_moves_agree_with_the_referee_on_every_size() {
    let sizes =
        (4..=25).flat_map(|width| (4..=31).filter_map(move |height| Size::new(width, height).ok()));
    for size in sizes {
        with_layout!(&AnyLayout::new(size), |layout| {
            let property = |position: &Position| {
                let (node, wins) = (Node::new(position, layout), winning_columns(position));
                let columns = |cells| columns_of(cells, layout);
                assert_eq!(columns(node.playable(layout)), position.legal_moves(), "{position}");
                assert_eq!(columns(node.winning_moves(layout)), wins, "{position}");
                assert_eq!(node.key(), Node::new(&mirrored(position), layout).key(), "{position}");
                let safe = columns_where(position, |next| winning_columns(next).is_empty());
                assert!(!wins.is_empty() || columns(node.safe_moves(layout)) == safe, "{position}");
            };
            check_games(size, 1, |_| true, property);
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
        check_endgames(size, 1000, 8, |position| {
            let score = oracle.score(position);
            let first =
                seen.entry(Node::new(position, &layout).key()).or_insert_with(|| position.clone());
            assert_eq!(oracle.score(first), score, "{first} {position}");
            let same_stones = |other: &Position| {
                size.columns().all(|c| other.stones_in(c) == position.stones_in(c))
            };
            merged += usize::from(!same_stones(first) && !same_stones(&mirrored(first)));
        });
    }
    assert!(merged > 3000, "{merged}");
}

#[test]
fn static_bounds_hold_against_minimax() {
    // How often following up proved a draw and a loss, for each parity of the empty cells.
    let mut proofs = [[0; 2]; 2];
    for size in [size(5, 4), size(6, 4), size(5, 5), size(4, 7), size(6, 6), size(7, 6), size(9, 5)]
    {
        let (layout, mut oracle) = (Layout::<u64, 1>::new(size), Oracle::default());
        check_endgames(size, 200, 10, |position| {
            let node = Node::new(position, &layout);
            if (node.playable(&layout) & (node.us.threats | node.them.threats)).any() {
                return;
            }
            if let Some(bound) = node.follow_up_bound(&layout) {
                assert!(oracle.score(position) <= bound, "{position}");
                proofs[node.empty as usize % 2][usize::from(bound < 0)] += 1;
            }
            assert!(node.us.can_win() || oracle.score(position) <= 0, "{position}");
            assert!(node.them.can_win() || oracle.score(position) >= 0, "{position}");
        });
    }
    assert!(proofs[0][0] > 100 && proofs[0][1] > 100 && proofs[1][1] > 100, "{proofs:?}");
}
