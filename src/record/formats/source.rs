//! Where games come from: a file, standard input, or text in place of a file's name.

use super::detect::{self, FORMATS, Kind};
use super::move_list::{self, Line};
use super::reading::{Assumptions, Found, Problem, Reading};
use super::replay::KEPT;
use super::{db, json, jsonl, link, pasted, playok, pos, psq, renlib, rif, sav, sgf};
use crate::record::database::codec;
use crate::record::tree::{Board, with_tree};
use crate::record::{AnyRecord, AnyTree, PartOf};
use crate::storage::text::{self, BINARY, Decoder};
use crate::storage::{FileError, read_if_present};
use encoding_rs::{Encoding, UTF_8};
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

/// How much of a file its format is told from.
const HEAD_BYTES: usize = 1 << 16;

/// One game of a source, as both its main line and its tree.
pub(crate) struct Entry {
    pub(crate) record: AnyRecord,
    /// Why the record is shorter than the file's main line.
    pub(crate) warning: Option<FileError>,
    pub(crate) tree: AnyTree,
    /// What had to be guessed, or could not be read.
    pub(crate) doubts: Vec<FileError>,
    /// Whether the warning is about the record alone, and the tree has the rest.
    pub(crate) tree_goes_on: bool,
    /// Whether the tree has all that the file says of this game.
    pub(crate) is_whole: bool,
    /// Whether it is a line of JSON with fields that no tree holds, such as a match's.
    pub(crate) has_other_fields: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    File(PathBuf),
    Stdin,
    Typed(String),
}

impl Source {
    /// The words as typed games, unless they name files or look as if they were meant to.
    pub(crate) fn all(words: &[PathBuf]) -> Vec<Self> {
        let texts = words
            .iter()
            .map(|word| word.to_str().filter(|&it| it != "-" && (word.is_dir() || !word.exists())));
        let is_typed = |text: &str| {
            let is_game = text.starts_with("(;")
                || playok::has_tags(text)
                || text.lines().any(move_list::is_game);
            let is_numbered = pasted::begins_numbered(text) && text.contains(' ');
            is_game || is_numbered || !text.contains(['.', '/', '\\'])
        };
        match texts.collect::<Option<Vec<_>>>() {
            Some(links) if links.iter().all(|text| link::is_link(text)) => {
                links.into_iter().map(|text| Self::Typed(text.into())).collect()
            }
            Some(texts) if is_typed(&texts.join(" ")) => vec![Self::Typed(texts.join(" "))],
            _ => words.iter().map(|word| Self::named(word)).collect(),
        }
    }

    fn named(word: &Path) -> Self {
        match word.to_str() {
            Some("-") => Self::Stdin,
            Some(text) if link::is_link(text) && !word.exists() => Self::Typed(text.into()),
            _ => Self::File(word.into()),
        }
    }

    /// What reports and messages call it.
    pub(crate) fn name(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Stdin => Path::new("stdin"),
            Self::Typed(text) => Path::new(text),
        }
    }

    /// The file behind it, to be protected when only a part has been read.
    pub(crate) fn file(&self) -> PartOf {
        match self {
            Self::File(path) => PartOf::file(path),
            Self::Stdin => PartOf::file(Path::new("/dev/stdin")),
            Self::Typed(_) => PartOf::default(),
        }
    }

    fn error(&self, problem: Problem) -> FileError {
        match self {
            Self::Typed(text) => FileError::new(Path::new(&format!("{text:.40?}")), problem.cause),
            _ => problem.in_file(self.name()),
        }
    }

    fn refusal(&self, problem: Problem) -> FileError {
        let Self::Typed(text) = self else { return self.error(problem) };
        let subject = format!("{text:.40?} is neither a file nor a position");
        FileError::new(Path::new(&subject), problem.cause.trim_end_matches(KEPT))
    }

    /// Whether it is a file that is meant to be a position database.
    pub(crate) fn is_database(&self) -> bool {
        let head = |path| read_if_present(path, HEAD_BYTES as u64).ok().flatten();
        matches!(self, Self::File(path) if path.is_file() && head(path).is_some_and(|it| codec::is_database(path, &it)))
    }

    /// Reads such a file whole, with no tree made of it.
    pub(crate) fn read_database(
        &self,
        encoding: Option<&'static Encoding>,
    ) -> Result<codec::Contents, FileError> {
        let file = File::open(self.name()).map_err(|cause| cause.to_string());
        let contents = file.and_then(|file| codec::read(file, encoding));
        contents.map_err(|cause| FileError::new(self.name(), cause))
    }

    pub(crate) fn open(&self, assumptions: Assumptions) -> Result<Games<'_>, FileError> {
        let (input, path, assumptions): (Box<dyn Read>, _, _) = match self {
            Self::File(path) => {
                let file = File::open(path).map_err(|cause| FileError::new(path, cause))?;
                (Box::new(file), path.as_path(), assumptions)
            }
            Self::Stdin => (Box::new(io::stdin()), self.name(), assumptions),
            Self::Typed(text) => {
                let assumptions = Assumptions { encoding: None, ..assumptions };
                (Box::new(Cursor::new(text.clone())), Path::new(""), assumptions)
            }
        };
        let head =
            Head::read(input, assumptions).map_err(|cause| self.error(Problem::new(cause)))?;
        let is_regular = !matches!(self, Self::Stdin) && (path.is_file() || !path.exists());
        let may_wait = !is_regular
            && !head.has_ended
            && head.text.lines().filter_map(move_list::typed).count() < 2;
        let Opened { readings, decoder, is_damaged } =
            head.open(path, assumptions).map_err(|problem| self.refusal(problem))?;
        Ok(Games { source: self, readings, assumptions, decoder, is_damaged, may_wait, count: 0 })
    }
}

/// The beginning of an input, and the rest.
struct Head {
    bytes: Vec<u8>,
    text: String,
    decoder: Decoder,
    rest: Box<dyn Read>,
    has_ended: bool,
}

/// The games of an input whose format is known.
struct Opened {
    readings: Box<dyn Iterator<Item = Reading>>,
    decoder: Decoder,
    /// Whether some of its text could not be decoded.
    is_damaged: bool,
}

impl Head {
    /// Reads enough to tell the format, but does not wait on a pipe that has given a whole game.
    fn read(mut rest: Box<dyn Read>, assumptions: Assumptions) -> io::Result<Self> {
        let (mut bytes, mut length) = (vec![0; HEAD_BYTES], 0);
        loop {
            let added = rest.read(&mut bytes[length..])?;
            length += added;
            let decoder = Decoder::choose(&bytes[..length], assumptions.encoding, None);
            let (text, _) = decoder.decode(&bytes[..length]);
            if added == 0 || length == HEAD_BYTES || detect::has_game_on_a_line(&text) {
                bytes.truncate(length);
                // A terminal that has said it has no more would wait again if it were asked.
                let rest = if added == 0 { Box::new(io::empty()) } else { rest };
                return Ok(Self { bytes, text, decoder, rest, has_ended: added == 0 });
            }
        }
    }

    fn input(self) -> impl Read {
        Cursor::new(self.bytes).chain(self.rest)
    }

    fn open(self, path: &Path, assumptions: Assumptions) -> Result<Opened, Problem> {
        let one = |reading| Box::new(std::iter::once(reading));
        let plain = Decoder { encoding: UTF_8, is_guess: false };
        let opened = |readings, decoder| Opened { readings, decoder, is_damaged: false };
        let Some(kind) = detect::kind(path, &self.bytes, &self.text) else {
            return Err(self.unknown(assumptions));
        };
        let decoder = self.decoder;
        Ok(match kind {
            Kind::Moves => {
                opened(Box::new(move_list::Games::new(self.lines(), assumptions)), plain)
            }
            Kind::PlayOk => opened(Box::new(playok::read(self.lines(), assumptions)), decoder),
            Kind::Jsonl => {
                let lines = self
                    .lines()
                    .filter(|line| !line.as_ref().is_ok_and(|it| it.1.trim().is_empty()));
                opened(
                    Box::new(lines.map(|line| line.and_then(|it| jsonl::read(it.0, &it.1)))),
                    decoder,
                )
            }
            Kind::Rif => {
                let decoder = self.xml_decoder(assumptions);
                opened(
                    Box::new(rif::Games::new(decoder.stream(self.input()), assumptions)),
                    decoder,
                )
            }
            Kind::Pos => opened(one(pos::read(&self.all()?, assumptions)), plain),
            Kind::Db => {
                let (readings, code_page) = db::read(self.input(), assumptions)?;
                opened(Box::new(readings.into_iter()), code_page.unwrap_or(plain))
            }
            Kind::Lib => {
                let (reading, decoder, is_damaged) = renlib::read(&self.all()?, assumptions)?;
                Opened { readings: one(reading), decoder, is_damaged }
            }
            Kind::Sgf | Kind::Json | Kind::Psq | Kind::Rec | Kind::Sav => {
                let bytes = self.all()?;
                let declared =
                    (kind == Kind::Sgf).then(|| sgf::declared_encoding(&bytes)).flatten();
                let decoder = Decoder::choose(&bytes, assumptions.encoding, declared);
                let (text, is_damaged) = decoder.decode(&bytes);
                text::binary_line(&text).map_or(Ok(()), |line| Err(Problem::at(line, BINARY)))?;
                let readings: Box<dyn Iterator<Item = Reading>> = match kind {
                    _ if text.trim().is_empty() => Box::new(std::iter::empty()),
                    Kind::Sgf => Box::new(sgf::read(text, decoder.encoding, assumptions)),
                    Kind::Json => Box::new(json::read(text)),
                    Kind::Psq => one(psq::read(path, &text, assumptions)),
                    Kind::Rec => one(psq::read_rec(&text, assumptions)),
                    _ => one(sav::read(&text, assumptions)),
                };
                Opened { readings, decoder, is_damaged }
            }
        })
    }

    fn all(self) -> Result<Vec<u8>, Problem> {
        text::read_all(self.input()).map_err(Problem::new)
    }

    /// The lines as they arrive. The head may have been plain ASCII, so each is decoded by itself.
    fn lines(self) -> impl Iterator<Item = Line> {
        let Decoder { encoding, is_guess } = self.decoder;
        let is_wide = !encoding.is_ascii_compatible();
        let named = Some(encoding).filter(|&it| !is_guess && !is_wide && it != UTF_8);
        let input =
            if is_wide { self.decoder.stream(self.input()) } else { Box::new(self.input()) };
        text::raw_lines(input).map(move |(number, bytes)| {
            let bytes = bytes.map_err(|cause| Problem::at(number, cause))?;
            match Decoder::choose(&bytes, named, Some(encoding)).decode(&bytes) {
                (text, false) => Ok((number, text)),
                _ => Err(Problem::at(number, format!("this is not text in {}", encoding.name()))),
            }
        })
    }

    /// XML is in the encoding that it declares, or else in UTF-8. The head alone can overrule that
    /// only if it fits another for certain, or is the whole file.
    fn xml_decoder(&self, assumptions: Assumptions) -> Decoder {
        let declared = rif::declared_encoding(&self.text);
        let chosen = Decoder::choose(&self.bytes, assumptions.encoding, declared);
        let is_open = if chosen.is_guess {
            !self.has_ended
        } else {
            chosen.encoding == UTF_8 && self.bytes.is_ascii()
        };
        if is_open {
            Decoder { encoding: declared.unwrap_or(UTF_8), is_guess: false }
        } else {
            chosen
        }
    }

    /// The one error for a file in no known format. It may be a list with a slip in it, so the
    /// error also says what is wrong with its first line as that.
    fn unknown(&self, assumptions: Assumptions) -> Problem {
        let lines = (1..).zip(self.text.lines()).map(|(number, line)| Ok((number, line.into())));
        let Problem { line, cause } = match move_list::Games::new(lines, assumptions).next() {
            _ if self.text.contains('\0') => Problem::new(BINARY),
            Some(Err(problem)) => problem,
            _ => Problem::new("this is not a game"),
        };
        Problem::at(line, format!("{cause}; {FORMATS}"))
    }
}

/// The games of a source: at least one item. They are made one at a time, and a damaged one does
/// not hide those after it, where they can be found.
pub(crate) struct Games<'a> {
    source: &'a Source,
    readings: Box<dyn Iterator<Item = Reading>>,
    assumptions: Assumptions,
    decoder: Decoder,
    is_damaged: bool,
    /// Whether asking for a second game may wait for someone to send it.
    pub(crate) may_wait: bool,
    count: usize,
}

impl Games<'_> {
    /// Takes the game of this number, from one, and tells whether the source has others.
    pub(crate) fn only(mut self, number: usize) -> Result<(Entry, bool), FileError> {
        let Some(game) = self.nth(number - 1) else {
            let cause = format!("there is no game {number}: the last is {}", self.count);
            return Err(self.source.error(Problem::new(cause)));
        };
        Ok((game?, number > 1 || !self.may_wait && self.next().is_some()))
    }

    fn entry(&self, found: Found) -> Result<Entry, FileError> {
        let Found { record, mut tree, mut dropped, cut, mut doubts, is_whole, has_other_fields } =
            found;
        // No referee wrote what was typed, so a bad last move is an error like any other.
        if let Some(problem) = dropped.take_if(|_| matches!(self.source, Source::Typed(_))) {
            return Err(self.source.refusal(problem));
        }
        let (Decoder { encoding, is_guess }, advice) = (self.decoder, "(--encoding names another)");
        if self.is_damaged {
            doubts.push(Problem::new(format!(
                "some text cannot be read as {} {advice}",
                encoding.name()
            )));
        } else if is_guess && encoding != UTF_8 {
            doubts.push(Problem::new(format!(
                "the text is taken to be in {} {advice}",
                encoding.name()
            )));
        }
        doubts.extend(with_tree!(&mut tree, |tree| {
            tree.encoding = encoding.output_encoding();
            overruled(tree.board(), self.assumptions).map(Problem::new)
        }));
        let tree_goes_on = cut.is_some();
        doubts.extend(dropped.take_if(|_| tree_goes_on));
        Ok(Entry {
            record,
            warning: cut.or(dropped).map(|problem| self.source.error(problem)),
            tree,
            doubts: doubts.into_iter().map(|problem| self.source.error(problem)).collect(),
            tree_goes_on,
            is_whole: is_whole && !self.is_damaged,
            has_other_fields,
        })
    }
}

/// Says so if a game is not on the board, or under the rule, that the user asked for.
pub(crate) fn overruled(board: &impl Board, assumptions: Assumptions) -> Option<String> {
    let (width, height) = board.sides();
    match (assumptions.rule, board.gomoku_rule()) {
        (Some(_), None) => Some("--rule does not apply to a game of Connect Four".into()),
        (Some(asked), Some(rule)) if asked != rule => {
            Some(format!("--rule does not apply, since the game names its own: {rule}"))
        }
        _ if assumptions.size.is_some_and(|asked| asked != (width, height)) => {
            Some(format!("--size does not apply, since the game has its own: {width}x{height}"))
        }
        _ => None,
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Entry, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let empty = (self.count == 0).then(|| Err(Problem::at(1, "there is no game here")));
        let reading = self.readings.next().or(empty)?;
        self.count += 1;
        Some(reading.map_err(|problem| self.source.refusal(problem)).and_then(|it| self.entry(it)))
    }
}
