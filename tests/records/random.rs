//! Random trees survive each format that is written, and random damage never crashes a reader.
//! `PROPTEST_CASES=100000` makes a fuzzing run of it.

use super::formats::{PLAYOK, RIF, lib};
use super::read;
use flagstone::game::Game;
use flagstone::record::{AnyTree, Node, NodeId, Property, Tree, save_tree};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::fmt::Write;

/// Text with all that the formats give a meaning to, and text that looks like our own notes.
const TEXT: &str = "(12ms|opening move|timeout: x|[a-c \\[\\]\\\\():;\"#é直😀\n\t]{1,8})";

fn point() -> impl Strategy<Value = String> {
    (b'a'..=b'o', 1..=15).prop_map(|(column, row)| format!("{}{row}", char::from(column)))
}

/// The properties of a node, as our JSON has them. The first four are those that a `.lib` holds.
fn properties(kinds: usize) -> impl Strategy<Value = Vec<Value>> {
    (point(), point(), TEXT, TEXT).prop_flat_map(move |(at, to, text, label)| {
        let all = [
            json!({"comment": text}),
            json!({"label": [at, label]}),
            json!("hotspot"),
            json!("start"),
            json!({"mark": [to, "triangle"]}),
            json!({"arrow": [at, to]}),
            json!({"set_up": [at, "second"]}),
            json!({"to_move": "first"}),
            json!("opening"),
            json!({"ms": 12}),
            json!({"score": "-M4"}),
            json!({"detail": ["event", text]}),
            json!({"sgf": ["XY", label]}),
        ];
        subsequence(all[..kinds].to_vec(), 0..=3)
    })
}

fn tree_of(game: &str, nodes: &[Value]) -> AnyTree {
    let (rule, size) = if game == "gomoku" { ("renju", "15x15") } else { ("standard", "7x6") };
    let text = json!({"version": 1, "game": game, "rule": rule, "size": size, "tree": nodes});
    read("a.json", text.to_string()).unwrap().remove(0).into_tree()
}

/// A tree in which the sides alternate, or else one with any sides and with nodes that are no move.
fn trees(kinds: usize, alternates: bool) -> impl Strategy<Value = AnyTree> {
    let turn = prop_oneof![9 => point(), 1 => Just("pass".to_owned())];
    let nodes = vec((any::<Index>(), turn, 0..5usize, properties(kinds)), 0..25);
    (properties(kinds), nodes).prop_map(move |(root, nodes)| {
        let (mut stored, mut depths) = (vec![json!({"properties": root})], vec![0]);
        for (parent, played, whim, properties) in nodes {
            let parent = parent.index(stored.len());
            let side = ["first", "second"][if alternates { depths[parent] } else { whim } % 2];
            let mut node = json!({"parent": parent, "properties": properties});
            if alternates || whim > 0 {
                (node["side"], node["move"]) = (side.into(), played.into());
            }
            stored.push(node);
            depths.push(depths[parent] + 1);
        }
        tree_of("gomoku", &stored)
    })
}

/// All that is in a tree's nodes, whatever the order of a node's properties.
fn contents(tree: &AnyTree) -> String {
    fn below<G: Game>(tree: &Tree<G>, id: NodeId, text: &mut String) {
        let Node { ply, properties, .. } = tree.node(id);
        let mut notes: Vec<_> =
            properties.iter().map(|it: &Property<_>| format!("{it:?}")).collect();
        notes.sort();
        let _ = write!(text, "({ply:?} {notes:?}");
        tree.children(id).for_each(|child| below(tree, child, text));
        text.push(')');
    }
    let mut text = String::new();
    match tree {
        AnyTree::Gomoku(tree) => below(tree, NodeId::ROOT, &mut text),
        AnyTree::Connect4(tree) => below(tree, NodeId::ROOT, &mut text),
    }
    text
}

/// The tree after it was written in a format and read again, if the format took it.
fn through(extension: &str, tree: &AnyTree) -> Option<AnyTree> {
    let (folder, name) = (tempfile::tempdir().unwrap(), format!("a.{extension}"));
    let path = folder.path().join(&name);
    save_tree(&path, tree).ok()?;
    Some(read(&name, std::fs::read(path).unwrap()).ok()?.remove(0).into_tree())
}

fn samples() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("a.lib", lib()),
        ("a.db", b"\x02\0\0\0\x05\0\x02\x0f\x0f\x07\x07\x10\0\xff\0\0\0\0@BTXT@76a\x08b\x07\0\x02\x0f\x0f\x07\x07\x06\x06\x05\0w\xd4\x8a\x03\0".into()),
        ("a.pos", b"\x04\x70\x62\xf0\x00".into()),
        ("a.sav", b"15\n15\n2\n7 7\n6 7\n".into()),
        ("a.rif", RIF.into()),
        ("a.txt", PLAYOK.into()),
        ("a.sgf", include_bytes!("../samples/tree-0.2.0.sgf").into()),
        ("a.sgf", b"(;CA[gbk]SZ[9:7]AB[aa:bc];W[ee]LB[ab:\xd6\xb1\xd6];B[tt]W[zz])".into()),
        ("a.json", include_bytes!("../samples/tree-v1.json").into()),
        ("a.txt", b"1. h8 i9 2.\npass j8 1-0\n7,7 (8, 8)\n4453 # x\n".into()),
        (
            "a.txt",
            b"renjuportal.com/?mv=7786\nplayok.com/?g=gm.W0EgImEiXQoxLiBoOA\ngomocalc.com/#/h8\n"
                .into(),
        ),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_tree_survives_sgf_and_json(tree in trees(13, false)) {
        for format in ["sgf", "json"] {
            prop_assert_eq!(contents(&through(format, &tree).unwrap()), contents(&tree));
        }
    }

    #[test]
    fn a_tree_of_alternating_turns_survives_a_lib(tree in trees(4, true)) {
        prop_assert_eq!(contents(&through("lib", &tree).unwrap()), contents(&tree));
    }

    #[test]
    fn a_connect_four_tree_survives_json(moves in vec((any::<Index>(), 1..=7, TEXT), 0..20)) {
        let node = |(index, (parent, column, text)): (usize, &(Index, i32, String))| json!({
            "parent": parent.index(index + 1),
            "side": "first",
            "move": column.to_string(),
            "properties": [{"comment": text}],
        });
        let nodes: Vec<_> = [json!({})].into_iter().chain(moves.iter().enumerate().map(node)).collect();
        let tree = tree_of("connect4", &nodes);
        prop_assert_eq!(contents(&through("json", &tree).unwrap()), contents(&tree));
    }

    #[test]
    fn the_main_line_survives_the_formats_of_one_line(points in vec(point(), 1..7), passes in 0..7usize) {
        let mut turns = points;
        turns.sort();
        turns.dedup();
        let plain = read("a.txt", turns.join(" ")).unwrap().remove(0).into_tree();
        for format in ["txt", "pos", "sav", "jsonl"] {
            prop_assert_eq!(contents(&through(format, &plain).unwrap()), contents(&plain));
        }
        // A .psq has a time for every move.
        let timed = through("psq", &plain).unwrap();
        prop_assert_eq!(contents(&timed).replace("\"Ms(0)\"", ""), contents(&plain));
        turns.insert(passes.min(turns.len()), "pass".into());
        let passing = read("a.txt", turns.join(" ")).unwrap().remove(0).into_tree();
        for format in ["txt", "pos"] {
            prop_assert_eq!(contents(&through(format, &passing).unwrap()), contents(&passing));
        }
    }

    #[test]
    fn a_damaged_file_is_refused_or_gives_trees_that_can_be_kept(
        (name, mut bytes) in select(samples()),
        edits in vec((any::<Index>(), any::<Index>(), any::<u8>(), 0..5), 1..4),
        format in select(&["lib", "sgf", "psq", "pos", "sav", "txt", "jsonl"][..]),
    ) {
        for (at, from, byte, kind) in edits {
            let (at, from) = (at.index(bytes.len()), from.index(bytes.len()));
            match kind {
                0 => bytes[at] = byte,
                1 => bytes[at] = bytes[from],
                2 => bytes.truncate(at + 1),
                3 => drop(bytes.drain(at + 1..bytes.len().min(at + 1 + usize::from(byte % 8)))),
                _ => drop(bytes.splice(at..at, bytes[from..].iter().take(9).copied().collect::<Vec<_>>())),
            }
        }
        match read(name, bytes) {
            Err(error) => prop_assert!(error.contains(name)),
            Ok(games) => {
                let tree = &games[0].clone().into_tree();
                through(format, tree);
                prop_assert_eq!(contents(&through("json", tree).unwrap()), contents(tree));
            }
        }
    }
}
