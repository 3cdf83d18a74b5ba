//! From a file's bytes to text with `\n` line ends, whatever saved it.

use super::FileError;
use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Room for about 100,000 games with their times and scores.
const MAX_FILE_BYTES: u64 = 256 << 20;

fn too_large(path: &Path) -> FileError {
    FileError::new(path, format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

pub(crate) fn read_file(path: &Path) -> Result<String, FileError> {
    let file = File::open(path).map_err(|cause| FileError::new(path, cause))?;
    if file.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        return Err(too_large(path));
    }
    read(path, file)
}

pub(crate) fn read(path: &Path, input: impl Read) -> Result<String, FileError> {
    let mut bytes = Vec::new();
    let result = input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    if result.map_err(|cause| FileError::new(path, cause))? as u64 > MAX_FILE_BYTES {
        return Err(too_large(path));
    }
    let (decoded, ..) = encoding_of(&bytes).decode(&bytes);
    // DOS ends a file with Ctrl-Z, and joining files leaves byte-order marks in the middle.
    let mut text = decoded.trim_end_matches('\x1a').replace("\r\n", "\n");
    for (mark, replacement) in [('\r', "\n"), ('\u{feff}', "")] {
        if text.contains(mark) {
            text = text.replace(mark, replacement);
        }
    }
    match text.split_once('\0') {
        Some((before, _)) => {
            Err(FileError::at(path, before.split('\n').count(), "this is binary data, not text"))
        }
        None => Ok(text),
    }
}

/// Files lie about their encoding, so a declared one counts only if the bytes are not UTF-8 and do
/// fit it.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let fits = |encoding: &&'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
    };
    match bytes {
        [1..0x80, 0, _, 0, ..] => UTF_16LE,
        [0, 1..0x80, 0, _, ..] => UTF_16BE,
        _ if fits(&UTF_8) => UTF_8,
        _ => declared_encoding(bytes)
            .filter(fits)
            .or(Some(GBK).filter(|_| looks_chinese(bytes)).filter(fits))
            .unwrap_or(WINDOWS_1252),
    }
}

/// The encoding that an SGF `CA` property names.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let label = bytes[start..].split(|&byte| byte == b']').next()?;
    Encoding::for_label(label).filter(|encoding| encoding.is_ascii_compatible())
}

/// Accented letters mostly stand alone inside words, while a Chinese character is mostly two high
/// bytes, and seldom sits inside a Latin word.
fn looks_chinese(bytes: &[u8]) -> bool {
    let (mut balance, mut start) = (0, 0);
    for run in bytes.chunk_by(|a, b| a.is_ascii() == b.is_ascii()) {
        let is_letter = |index| bytes.get(index).is_some_and(u8::is_ascii_alphabetic);
        if !run[0].is_ascii() {
            let inside_word = start > 0 && is_letter(start - 1) && is_letter(start + run.len());
            let is_accent = run.len() == 1 || (run.len() == 2 && inside_word);
            balance += if is_accent { -1 } else { run.len() as isize };
        }
        start += run.len();
    }
    balance > 0
}

/// The lines that are not blank, trimmed, each with its number from one.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// As [`lines`], less what follows a `#`, and a spreadsheet's rows of bare separators.
pub(crate) fn typed_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = lines(text).map(|(number, line)| {
        (number, line.split_once('#').map_or(line, |(before, _)| before.trim_end()))
    });
    lines.filter(|(_, line)| !line.trim_matches([',', ';', ' ', '\t']).is_empty())
}
