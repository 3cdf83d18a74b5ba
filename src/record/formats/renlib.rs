//! `RenLib`'s `.lib`: a tree on 15x15, with comments and labels, in which the colours alternate.
//!
//! After a header, the nodes follow in pre-order. Each is a point, flags, and the texts that the
//! flags announce. A label belongs to a node, and is shown on its point before that is played.

use super::reading::{Assumptions, Problem, Reading};
use super::replay::{judged, rule_advice};
use crate::game::Side;
use crate::gomoku::{Point, Position, Rule, Size};
use crate::record::{NodeId, Ply, Property, Tree};
use crate::storage::text::Decoder;
use encoding_rs::Encoding;
use nom::bytes::complete::{take, take_till};
use nom::combinator::cond;
use nom::number::complete::{be_u16, u8 as byte};
use nom::{IResult, Parser};
use std::collections::{BTreeMap, VecDeque};

pub(super) const MAGIC: &[u8] = b"\xffRenLib\xff";
const HEADER_BYTES: usize = 20;
const NEWEST_VERSION: [u8; 2] = [3, 4];
/// The point h8, with which the oldest files begin, having no header.
pub(super) const CENTRE: u8 = 0x78;
const PASS: u8 = 0;

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_START: u8 = 0x04;
/// The node is no move, and only carries a label.
const IS_NO_MOVE: u8 = 0x02;
const HAS_MORE_FLAGS: u8 = 0x01;
/// Among those further flags.
const HAS_LABEL: u16 = 0x0001;
/// Divides a comment's one-line title from its body, as its first line end does here.
const END_OF_TITLE: &str = "\u{8}";

/// How much text the encoding is guessed from.
const SAMPLE_BYTES: usize = 4096;

/// A node as the file has it.
struct Entry<'a> {
    point: u8,
    flags: u8,
    comment: Option<&'a [u8]>,
    label: Option<&'a [u8]>,
}

/// Bytes up to the first for which `ends` holds, padded to an even number with that one.
fn string(ends: fn(u8) -> bool) -> impl Fn(&[u8]) -> IResult<&[u8], &[u8]> {
    move |input| {
        let (rest, text) = take_till(ends).parse(input)?;
        take(2 - text.len() % 2).map(|_| text).parse(rest)
    }
}

fn entry(input: &[u8]) -> IResult<&[u8], Entry<'_>> {
    let (rest, (point, flags)) = (byte, byte).parse(input)?;
    let (rest, more) = cond(flags & HAS_MORE_FLAGS != 0, be_u16).parse(rest)?;
    let is_old = flags & HAS_COMMENT == 0;
    let ends: fn(u8) -> bool =
        if is_old { |byte| byte == 0 || byte >= 0x80 } else { |byte| byte == 0 };
    let (rest, comment) =
        cond(flags & (HAS_COMMENT | HAS_OLD_COMMENT) != 0, string(ends)).parse(rest)?;
    let has_label = more.is_some_and(|more| more & HAS_LABEL != 0);
    let (rest, label) = cond(has_label, string(|byte| byte == 0)).parse(rest)?;
    Ok((rest, Entry { point, flags, comment, label }))
}

/// Sixteen times the row from the top, and the column from one.
fn point(code: u8) -> Result<Option<Point>, String> {
    match (code % 16, code / 16) {
        _ if code == PASS => Ok(None),
        (column @ 1.., row @ ..15) => Ok(Some(Point::new(column - 1, 14 - row))),
        _ => Err(format!("{code:#04x} is no point of the board")),
    }
}

fn code(played: Option<Point>) -> u8 {
    played.map_or(PASS, |at| 16 * (14 - at.y) + at.x + 1)
}

/// A text that waits for the encoding to be known: a node's comment, or its label on a point.
type Text<'a> = (NodeId, Option<Point>, &'a [u8]);

/// The tree, as far as the file has been read.
struct Builder<'a> {
    tree: Tree<Position>,
    texts: Vec<Text<'a>>,
    /// The parent of the next node, and the side to move there. There is none after the tree's end.
    parent: Option<(NodeId, Side)>,
    /// The same for each sibling that is still to come.
    forks: Vec<(NodeId, Side)>,
    ends_in_leaf: bool,
}

impl<'a> Builder<'a> {
    fn add(&mut self, entry: &Entry<'a>, is_first: bool) -> Result<(), String> {
        let (parent, side) = self.parent.ok_or("the tree has ended, but the file goes on")?;
        let (played, has) = (point(entry.point)?, |flag| entry.flags & flag != 0);
        self.texts.extend(played.zip(entry.label).map(|(at, text)| (parent, Some(at), text)));
        let is_bare_label = has(IS_NO_MOVE) && has(IS_LEAF) && entry.comment.is_none();
        let here = if is_bare_label || is_first && played.is_none() {
            (parent, side)
        } else {
            let added = self.tree.add(parent, Some(Ply { side, played }));
            (added.map_err(|cause| cause.to_string())?, !side)
        };
        self.texts.extend(entry.comment.map(|text| (here.0, None, text)));
        for (flag, property) in [(IS_MARKED, Property::Hotspot), (IS_START, Property::Start)] {
            if has(flag) && !is_bare_label {
                self.tree.node_mut(here.0).add(property);
            }
        }
        self.forks.extend(has(HAS_SIBLING).then_some((parent, side)));
        self.ends_in_leaf = has(IS_LEAF);
        self.parent = if has(IS_LEAF) { self.forks.pop() } else { Some(here) };
        Ok(())
    }

    /// The file does not name its encoding. A library has many authors, and one stray byte would
    /// rule out the right guess, so that is made from the longest texts alone.
    fn decoder(&self, named: Option<&'static Encoding>) -> Decoder {
        let texts = self.texts.iter().map(|text| text.2);
        let mut texts: Vec<_> = texts.filter(|text| str::from_utf8(text).is_err()).collect();
        texts.sort_by_key(|text| std::cmp::Reverse(text.len()));
        let mut sample = Vec::new();
        for text in texts {
            if sample.len() < SAMPLE_BYTES {
                sample.extend([b"\n", text].concat());
            }
        }
        Decoder::choose(&sample, named, None)
    }
}

/// The library, its encoding, and whether some text made no sense in that.
pub(super) fn read(
    bytes: &[u8],
    assumptions: Assumptions,
) -> Result<(Reading, Decoder, bool), Problem> {
    let cut_short = || Problem::new("the library is cut short");
    let mut rest = bytes;
    if let Some(after) = bytes.strip_prefix(MAGIC) {
        rest = bytes.get(HEADER_BYTES..).ok_or_else(cut_short)?;
        if after[..2] > NEWEST_VERSION[..] {
            let version = format!("{}.{}", after[0], after[1]);
            return Err(Problem::new(format!("this is RenLib format {version}, and 3.4 is read")));
        }
    }
    let board = Position::new(Size::default(), assumptions.rule.unwrap_or(Rule::Renju));
    let (advice, first) = (rule_advice(&board), rest.len());
    let (tree, parent) = (Tree::new(board), Some((NodeId::ROOT, Side::First)));
    let mut builder = Builder { tree, texts: vec![], parent, forks: vec![], ends_in_leaf: false };
    // Some files have a stray byte after the tree's end.
    while rest.len() > usize::from(builder.parent.is_none()) {
        let (after, entry) = entry(rest).map_err(|_| cut_short())?;
        builder.add(&entry, rest.len() == first).map_err(|cause| {
            Problem::new(format!(
                "the library is damaged at byte {}: {cause}",
                bytes.len() - rest.len()
            ))
        })?;
        rest = after;
    }
    // Some writers leave the last node unmarked, and some promise a sibling that never comes. A
    // file with both habits at once has lost its end.
    if first == 0 || !builder.ends_in_leaf && !builder.forks.is_empty() {
        return Err(cut_short());
    }
    let lacks_sibling = builder.ends_in_leaf && builder.parent.is_some();

    let (decoder, mut is_damaged) = (builder.decoder(assumptions.encoding), false);
    let Builder { mut tree, texts, .. } = builder;
    for (id, label_at, bytes) in texts.into_iter().filter(|text| !text.2.is_empty()) {
        let (text, has_damage) = decoder.decode(bytes);
        is_damaged |= has_damage;
        tree.node_mut(id).add(match label_at {
            Some(at) => Property::Label(at, text),
            None => Property::Comment(text.replace(END_OF_TITLE, "\n")),
        });
    }
    let mut reading = judged(tree, &[], &advice, true);
    if lacks_sibling && let Ok(found) = &mut reading {
        found
            .doubts
            .push(Problem::new("the library may be cut short: it promises more variations"));
        found.is_whole = false;
    }
    Ok((reading, decoder, is_damaged))
}

/// A file's bytes, and what became of its texts.
pub(super) struct Library {
    pub(super) bytes: Vec<u8>,
    encoding: &'static Encoding,
    pub(super) is_ascii: bool,
    /// How many texts have a character that the encoding lacks.
    pub(super) misfits: usize,
    /// Whether moves or passes were added, to stand for set-up stones or for a turn that is missed.
    pub(super) has_stand_ins: bool,
}

impl Library {
    fn push_text(&mut self, text: &str) {
        // A character that could not be read in the first place is no new loss.
        let text = text.replace('\u{fffd}', "?");
        let (bytes, _, is_misfit) = self.encoding.encode(&text);
        self.bytes.extend_from_slice(&bytes);
        self.bytes.extend(std::iter::repeat_n(0, 2 - bytes.len() % 2));
        self.misfits += usize::from(is_misfit);
        self.is_ascii &= text.is_ascii();
    }

    fn push(&mut self, point: u8, flags: u8, comment: Option<String>, label: Option<&str>) {
        let flag = |is_set: bool, flag| if is_set { flag } else { 0 };
        let texts = flag(comment.is_some(), HAS_COMMENT) | flag(label.is_some(), HAS_MORE_FLAGS);
        self.bytes.extend([point, flags | texts]);
        self.bytes.extend(label.iter().flat_map(|_| HAS_LABEL.to_be_bytes()));
        let plain = |text: &str| text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "");
        if let Some(text) = comment {
            self.push_text(&plain(&text).replacen('\n', END_OF_TITLE, 1).replace('\n', "\r\n"));
        }
        if let Some(text) = label {
            self.push_text(&plain(text));
        }
    }
}

/// A node that is still to be written. One with no `id` only carries its label.
struct Pending<'a> {
    id: Option<NodeId>,
    played: Option<Point>,
    label: Option<&'a str>,
    has_sibling: bool,
}

/// Adds what follows a node to a stack, from which the first child will come first.
fn push_children<'a>(tree: &'a Tree<Position>, id: NodeId, stack: &mut Vec<Pending<'a>>) {
    let from = stack.len();
    let pending = |id, played| Pending { id, played, label: None, has_sibling: true };
    let played = |child| tree.node(child).ply.and_then(|ply| ply.played);
    stack.extend(tree.children(id).map(|child| pending(Some(child), played(child))));
    let children = from..stack.len();
    for property in &tree.node(id).properties {
        let Property::Label(at, text) = property else { continue };
        let is_free = |child: &&mut Pending<'_>| child.played == Some(*at) && child.label.is_none();
        match stack[children.clone()].iter_mut().find(is_free) {
            Some(child) => child.label = Some(text),
            None => stack.push(Pending { label: Some(text), ..pending(None, Some(*at)) }),
        }
    }
    stack[from..].reverse();
    if let Some(youngest) = stack.get_mut(from) {
        youngest.has_sibling = false;
    }
}

pub(super) fn write(tree: &Tree<Position>, encoding: &'static Encoding) -> Result<Library, String> {
    if tree.board().size() != Size::default() {
        return Err("a .lib file holds only a 15x15 board; use sgf".into());
    }
    let rearranged = (!alternates(tree)).then(|| alternating(tree)).transpose()?;
    let turns = |tree: &Tree<Position>| tree.nodes().filter_map(|id| tree.node(id).ply).count();
    let has_stand_ins = rearranged.as_ref().is_some_and(|image| turns(image) > turns(tree));
    let tree = rearranged.as_ref().unwrap_or(tree);
    let flags_of = |id| {
        let has = |property| u8::from(tree.node(id).properties.contains(&property));
        (has(Property::Hotspot) * IS_MARKED) | (has(Property::Start) * IS_START)
    };
    // RenLib keeps to version 3.0, which has no root and no pass, for a tree that needs neither.
    let mut stack = Vec::new();
    push_children(tree, NodeId::ROOT, &mut stack);
    let is_old = matches!(&stack[..], [Pending { id: Some(_), played, .. }] if code(*played) == CENTRE)
        && (flags_of(NodeId::ROOT), tree.node(NodeId::ROOT).comment()) == (0, None)
        && tree.nodes().all(|id| tree.node(id).ply.is_none_or(|ply| ply.played.is_some()));
    if !is_old {
        stack =
            vec![Pending { id: Some(NodeId::ROOT), played: None, label: None, has_sibling: false }];
    }
    let mut bytes = [MAGIC, if is_old { &[3, 0] } else { &NEWEST_VERSION }].concat();
    bytes.resize(HEADER_BYTES, 0xff);
    let mut library = Library { bytes, encoding, is_ascii: true, misfits: 0, has_stand_ins };
    while let Some(Pending { id, played, label, has_sibling }) = stack.pop() {
        let waiting = stack.len();
        if let Some(id) = id {
            push_children(tree, id, &mut stack);
        }
        let shape =
            (u8::from(has_sibling) * HAS_SIBLING) | (u8::from(stack.len() == waiting) * IS_LEAF);
        let comment = id.and_then(|id| tree.node(id).comment());
        library.push(code(played), shape | id.map_or(IS_NO_MOVE, flags_of), comment, label);
    }
    Ok(library)
}

/// Whether each node but the root is the turn of the side whose turn it is, and sets up no stones.
fn alternates(tree: &Tree<Position>) -> bool {
    tree.nodes().all(|id| {
        let due = tree.parent(id).map(|it| tree.node(it).ply.map_or(Side::First, |ply| !ply.side));
        tree.node(id).ply.map(|ply| ply.side) == due && !tree.node(id).sets_up()
    })
}

/// The same positions, reached by alternating turns. Set-up stones become moves, and a side that
/// has no stone to add passes, as in `RenLib`'s own problems.
fn alternating(tree: &Tree<Position>) -> Result<Tree<Position>, String> {
    let mut image = Tree::new(tree.board().clone());
    // For each node, the node of the image that has its position, and the side to move there.
    let mut reached = vec![(NodeId::ROOT, Side::First); tree.len()];
    for id in tree.nodes() {
        let node = tree.node(id);
        let (mut at, mut turn) = reached[tree.parent(id).unwrap_or(id).index()];
        let mut queues = [VecDeque::new(), VecDeque::new()];
        node.ply.into_iter().for_each(|ply| queues[ply.side].push_back(ply.played));
        let set_up = node.properties.iter().filter_map(|property| match *property {
            Property::SetUp(point, side) => Some((point, side)),
            _ => None,
        });
        for (point, side) in set_up.collect::<BTreeMap<_, _>>() {
            match side {
                Some(side) => queues[side].push_back(Some(point)),
                None if id == NodeId::ROOT => {}
                None => return Err("a .lib file cannot take a stone away; use sgf".into()),
            }
        }
        while queues.iter().any(|queue| !queue.is_empty()) {
            let ply = Ply { side: turn, played: queues[turn].pop_front().flatten() };
            (at, turn) = (image.add(at, Some(ply)).map_err(|cause| cause.to_string())?, !turn);
        }
        image.node_mut(at).properties.extend_from_slice(&node.properties);
        reached[id.index()] = (at, turn);
    }
    Ok(image)
}
