//! The `.db` format: a count, and then each entry's key and record after their lengths. Numbers are
//! little-endian. The whole may be one LZ4 frame.

use super::key::{Key, MAX_SIDE, PASS, RULES};
use super::{Database, Entries, Entry, Evaluation};
use crate::storage::text::Decoder;
use encoding_rs::Encoding;
use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use nom::combinator::cond;
use nom::multi::length_data;
use nom::number::complete::{le_u16, le_u32};
use nom::{IResult, Parser};
use std::io::{self, Read, Write};
use std::path::Path;

const LZ4_MAGIC: [u8; 4] = [0x04, 0x22, 0x4d, 0x18];
/// The first entry, which is no position. A file without it has its text in some code page.
const HEADER: &[u8] = b"\x03\0\0\0\0\x14\0\0\0\0\0\0charset=\"UTF-8\"";
const EVALUATION_BYTES: usize = 5;
/// Some fifty million positions.
const MAX_BYTES: u64 = 2 << 30;

/// What a file holds, and how.
#[derive(Default)]
pub(crate) struct Contents {
    pub(super) entries: Entries,
    pub(crate) is_compressed: bool,
    /// How its text was read, if that was not UTF-8.
    pub(crate) code_page: Option<Decoder>,
}

impl From<Contents> for Database {
    fn from(contents: Contents) -> Self {
        contents.entries.into()
    }
}

/// Whether a file that begins with `head` is meant to be a database. The oldest have no signature.
pub(crate) fn is_database(path: &Path, head: &[u8]) -> bool {
    let is_named = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("db"));
    head.starts_with(&LZ4_MAGIC)
        || head.get(4..).is_some_and(|rest| rest.starts_with(HEADER))
        || is_named && head.contains(&0)
}

/// `encoding` is that of an old file's text, which is otherwise guessed.
pub(crate) fn read(
    input: impl Read,
    encoding: Option<&'static Encoding>,
) -> Result<Contents, String> {
    let mut bytes = read_all(input).map_err(|cause| cause.to_string())?;
    let is_compressed = bytes.starts_with(&LZ4_MAGIC);
    if is_compressed {
        let unpacked = read_all(FrameDecoder::new(&bytes[..]));
        bytes = unpacked.map_err(|cause| format!("the database cannot be unpacked: {cause}"))?;
    } else if bytes.is_empty() {
        return Ok(Contents::default());
    }
    let has_header = bytes.get(4..).is_some_and(|rest| rest.starts_with(HEADER));
    let mut entries = parse(&bytes).map_err(|(left, cause)| {
        let what =
            if has_header { "the database is" } else { "this is no position database, or it is" };
        format!("{what} damaged at byte {}: {cause}", bytes.len() - left)
    })?;
    let code_page = if has_header { None } else { recode(&mut entries, encoding) };
    Ok(Contents { entries, is_compressed, code_page })
}

fn read_all(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("it is over the limit of {} GiB", MAX_BYTES >> 30)));
    }
    Ok(bytes)
}

/// A key, and unless that is empty, a record.
type RawEntry<'a> = (&'a [u8], Option<&'a [u8]>);

fn key_and_record(input: &[u8]) -> IResult<&[u8], RawEntry<'_>> {
    let (rest, key) = length_data(le_u16).parse(input)?;
    cond(!key.is_empty(), length_data(le_u16)).map(|record| (key, record)).parse(rest)
}

/// An error has the number of bytes that were left.
fn parse(bytes: &[u8]) -> Result<Entries, (usize, &'static str)> {
    let cut_short = |rest: &[u8]| (rest.len(), "it is cut short");
    let (mut rest, count) = le_u32::<_, ()>(bytes).map_err(|_| cut_short(bytes))?;
    let mut entries = Vec::new();
    for _ in 0..count {
        let (after, (key, record)) = key_and_record(rest).map_err(|_| cut_short(rest))?;
        if let Some(record) = record.filter(|_| key != [0; 3]) {
            entries.push((checked_key(key).map_err(|cause| (rest.len(), cause))?, entry(record)));
        }
        rest = after;
    }
    if !rest.is_empty() {
        return Err((rest.len(), "it goes on after its last position"));
    }
    // A map is built in one pass from entries that are in order, as a file's are.
    Ok(entries.into_iter().collect())
}

fn checked_key(bytes: &[u8]) -> Result<Key, &'static str> {
    let [rule, width, height, ref stones @ ..] = *bytes else { return Err("a key has no board") };
    let (stones, odd_byte) = stones.as_chunks();
    if usize::from(rule) >= RULES.len() || width.max(height) > MAX_SIDE {
        Err("a key has an unknown rule or size")
    } else if !odd_byte.is_empty()
        || stones.iter().any(|&[x, y]| (x >= width || y >= height) && [x, y] != PASS)
    {
        Err("a stone is off the board")
    } else {
        Ok(Key(bytes.into()))
    }
}

/// Fields that a short record lacks are 0.
fn entry(record: &[u8]) -> Entry {
    let number =
        |at: usize| record.get(at..at + 2).map_or(0, |it| i16::from_le_bytes([it[0], it[1]]));
    let (label, both) = (record.first().map_or(0, |&label| label as i8), number(3));
    let evaluation =
        Evaluation { label, value: number(1), depth: both >> 2, bound: both as u8 & 3 };
    Entry { evaluation, text: record.get(EVALUATION_BYTES..).unwrap_or_default().into() }
}

/// Turns an old file's texts into UTF-8. One that makes no sense in the encoding stays as it is.
fn recode(entries: &mut Entries, named: Option<&'static Encoding>) -> Option<Decoder> {
    let texts = entries.values().map(|entry| &entry.text[..]).filter(|text| !text.is_ascii());
    let sample = [&b"\n"[..], &texts.collect::<Vec<_>>().join(&b'\n')].concat();
    let decoder = Decoder::choose(&sample, named, None);
    if decoder.encoding == encoding_rs::UTF_8 || sample.is_ascii() {
        return None;
    }
    for entry in entries.values_mut().filter(|entry| !entry.text.is_ascii()) {
        if let (text, false) = decoder.decode(&entry.text) {
            entry.recode(text);
        }
    }
    Some(decoder)
}

pub(super) fn write<'a>(
    entries: impl ExactSizeIterator<Item = (&'a Key, &'a Entry)>,
    is_compressed: bool,
) -> Vec<u8> {
    let mut bytes = [&(entries.len() as u32 + 1).to_le_bytes(), HEADER].concat();
    for (key, Entry { evaluation, text }) in entries {
        bytes.extend((key.0.len() as u16).to_le_bytes());
        bytes.extend(&key.0);
        if *evaluation == Evaluation::NULL && text.is_empty() {
            bytes.extend([0, 0]);
            continue;
        }
        bytes.extend(((EVALUATION_BYTES + text.len()) as u16).to_le_bytes());
        bytes.push(evaluation.label as u8);
        bytes.extend(evaluation.value.to_le_bytes());
        bytes.extend((evaluation.depth << 2 | i16::from(evaluation.bound)).to_le_bytes());
        bytes.extend(text);
    }
    if !is_compressed {
        return bytes;
    }
    let frame = FrameInfo::new().block_size(BlockSize::Max64KB).content_checksum(true);
    let mut packer = FrameEncoder::with_frame_info(frame, Vec::new());
    packer
        .write_all(&bytes)
        .ok()
        .and_then(|()| packer.finish().ok())
        .expect("a vector takes any bytes")
}

impl Database {
    /// The contents of a `.db` file.
    pub(crate) fn to_bytes(&self, is_compressed: bool) -> Vec<u8> {
        write(self.entries().into_iter(), is_compressed)
    }
}
