//! From a file's bytes to text with `\n` line ends, whatever saved it.

use super::FileError;
use super::json::MAX_LINE_BYTES;
use crate::notation::lines::LineSplitter;
use crate::notation::moves::is_separator;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

/// The most that is held in memory at once. Files that are read as a stream have no limit.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// The detector is slow, and this many bytes tell it all that more would.
const SAMPLE_BYTES: usize = 1 << 18;
pub(crate) const BINARY: &str = "this is binary data, not text";

/// The encoding in which some bytes are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decoder {
    pub(crate) encoding: &'static Encoding,
    pub(crate) is_guess: bool,
}

impl Decoder {
    /// The user may have `named` an encoding, and the file may have `declared` one. Files get that
    /// wrong, so it counts only if the bytes are not UTF-8 and do fit it.
    pub(crate) fn choose(
        bytes: &[u8],
        named: Option<&'static Encoding>,
        declared: Option<&'static Encoding>,
    ) -> Self {
        let unicode = match bytes {
            [1..0x80, 0, _, 0, ..] => Some(UTF_16LE),
            [0, 1..0x80, 0, _, ..] => Some(UTF_16BE),
            _ => Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
        };
        let fits = |encoding: &&'static Encoding| {
            encoding.is_ascii_compatible()
                && encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
        };
        let known = unicode.or(named).or_else(|| [UTF_8].into_iter().chain(declared).find(fits));
        Self { encoding: known.unwrap_or_else(|| guess(bytes)), is_guess: known.is_none() }
    }

    /// The text, and whether some bytes made no sense in this encoding.
    pub(crate) fn decode(self, bytes: &[u8]) -> (String, bool) {
        let (decoded, is_damaged) = self.encoding.decode_without_bom_handling(bytes);
        // DOS ends a file with Ctrl-Z, and joining files leaves byte-order marks in the middle.
        let mut text = decoded.trim_end_matches('\x1a').to_owned();
        for (mark, replacement) in [("\r\n", "\n"), ("\r", "\n"), ("\u{feff}", "")] {
            if text.contains(mark) {
                text = text.replace(mark, replacement);
            }
        }
        (text, is_damaged)
    }

    /// A stream in this encoding, as one in UTF-8.
    pub(crate) fn stream(self, input: impl Read + 'static) -> Box<dyn Read> {
        let mut builder = DecodeReaderBytesBuilder::new();
        Box::new(builder.encoding(Some(self.encoding)).strip_bom(true).build(input))
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let from = Encoding::ascii_valid_up_to(bytes).saturating_sub(16);
    let sample = &bytes[from..bytes.len().min(from + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The bytes may stop in the middle of a character, so the detector is not told of an end.
    detector.feed(sample, false);
    // One accent, or names of two characters, are too little to guess from. The first release read
    // those as Latin-1 and as GBK, so the detector is given a country that expects the same.
    let runs = sample.split(u8::is_ascii).map(<[u8]>::len).filter(|&length| length > 0);
    let country = match runs.take(3).collect::<Vec<_>>()[..] {
        [1] => Some(&b"fr"[..]),
        [4] | [4, 4] => Some(&b"cn"[..]),
        _ => None,
    };
    detector.guess(country, Utf8Detection::Allow)
}

/// The encoding with a name such as `gbk` or `windows-1251`.
pub(crate) fn encoding_named(name: &str) -> Result<&'static Encoding, String> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        "expected an encoding such as utf-8, gbk, big5, shift_jis, euc-kr or windows-1251".into()
    })
}

pub(crate) fn read_all(input: impl Read) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let result = input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if result.map_err(|cause| cause.to_string())? as u64 > MAX_FILE_BYTES {
        return Err(format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
    }
    Ok(bytes)
}

/// The number of the first line that holds a zero byte, which no text does.
pub(crate) fn binary_line(text: &str) -> Option<usize> {
    text.split_once('\0').map(|(before, _)| before.split('\n').count())
}

pub(crate) fn read_file(path: &Path) -> Result<String, FileError> {
    let file = File::open(path).map_err(|cause| FileError::new(path, cause))?;
    let bytes = read_all(file).map_err(|cause| FileError::new(path, cause))?;
    let (text, _) = Decoder::choose(&bytes, None, None).decode(&bytes);
    binary_line(&text).map_or(Ok(text), |line| Err(FileError::at(path, line, BINARY)))
}

/// The lines of a stream as they arrive, each with its number from one, and not yet decoded. They
/// end after one that cannot be read.
pub(crate) fn raw_lines(
    input: impl Read,
) -> impl Iterator<Item = (usize, Result<Vec<u8>, String>)> {
    let (mut input, mut splitter) =
        (Some(BufReader::new(input)), LineSplitter::new(MAX_LINE_BYTES));
    (1..).zip(std::iter::from_fn(move || {
        // The reader is put back only after a whole line of text.
        let mut reader = input.take()?;
        let line = match splitter.next(&mut reader) {
            Ok(Some(line)) => {
                input = (!line.bytes.contains(&0)).then_some(reader);
                line
            }
            Ok(None) => splitter.take_unfinished()?,
            Err(cause) => return Some(Err(cause.to_string())),
        };
        Some(match line {
            _ if line.bytes.contains(&0) => Err(BINARY.into()),
            _ if line.is_cut => {
                Err(format!("the line is over the limit of {} MiB", MAX_LINE_BYTES >> 20))
            }
            _ => Ok(line.bytes),
        })
    }))
}

/// The lines that are not blank, trimmed, each with its number from one.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// A line less what follows a `#`, unless that leaves nothing, or a spreadsheet's bare separators.
pub(crate) fn typed(line: &str) -> Option<&str> {
    let line = line.split_once('#').map_or(line, |(before, _)| before).trim();
    Some(line).filter(|line| !line.chars().all(is_separator))
}

/// What is [`typed`] on each of the [`lines`].
pub(crate) fn typed_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    lines(text).filter_map(|(number, line)| Some((number, typed(line)?)))
}
