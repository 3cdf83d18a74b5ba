//! The 7x6 opening book: its format, and the copy that is built in.
//!
//! A book is a header and a sorted list of entries. All numbers are little-endian.
//!
//! | Bytes | Field |
//! |---|---|
//! | 8 | `FLAGBOOK` |
//! | 4 | The format's version: 1 |
//! | 8 each | An entry: the position's code times 512, plus 64 times a best column, plus the score and 32 |
//!
//! A position's code has 7 bits for each column, the leftmost highest: a one, followed by a bit for
//! each stone from the bottom, set if it is pink. A position and its mirror image share the entry
//! with the lower code, and the column is given for that image.

use super::{Column, Position, Size};

const MAGIC: &[u8; 8] = b"FLAGBOOK";
const VERSION: u32 = 1;
const LAST_COLUMN: u8 = 6;

/// What a book knows of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) score: i32,
    pub(crate) best_move: Column,
}

/// A 7x6 position, named the same as its mirror image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Code(u64);

impl Code {
    /// The code of a 7x6 position, and whether it is that of the mirror image.
    pub(crate) fn of(position: &Position) -> (Self, bool) {
        let append = |code: u64, column| {
            let stones = position.stones_in(column).iter();
            code << 7 | stones.fold(1, |bits, &side| bits << 1 | side as u64)
        };
        let columns = || position.size().columns();
        let (plain, mirrored) = (columns().fold(0, append), columns().rev().fold(0, append));
        (Self(plain.min(mirrored)), mirrored < plain)
    }
}

/// An entry as it is stored. Records sort by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Record(pub(crate) u64);

impl Record {
    pub(crate) fn code(self) -> Code {
        Code(self.0 >> 9)
    }

    /// The entry, for the image that has the code or else for its mirror.
    pub(crate) fn entry(self, mirrored: bool) -> Entry {
        let column = (self.0 >> 6 & 7) as u8;
        let best_move = Column(if mirrored { LAST_COLUMN.saturating_sub(column) } else { column });
        Entry { score: (self.0 & 63) as i32 - 32, best_move }
    }

    pub(crate) fn new(position: &Position, entry: Entry) -> Self {
        let (code, mirrored) = Code::of(position);
        let column = if mirrored { LAST_COLUMN - entry.best_move.0 } else { entry.best_move.0 };
        Self(code.0 << 9 | u64::from(column) << 6 | (entry.score + 32) as u64)
    }
}

/// A book, read in place.
#[derive(Clone, Copy)]
pub(crate) struct Book<'a>(&'a [[u8; 8]]);

impl<'a> Book<'a> {
    /// Every position with at most this many stones is in a complete book.
    pub(crate) const ALL_THROUGH: usize = 8;
    /// With at most this many stones, the engine chooses at random among equally good moves. A
    /// complete book covers every such choice.
    pub(crate) const VARIED_THROUGH: usize = 3;

    pub(crate) fn embedded() -> Self {
        Self::read(include_bytes!("book.bin")).expect("the built-in book has a valid header")
    }

    /// The bytes that a book begins with.
    pub(crate) fn header() -> Vec<u8> {
        [MAGIC.as_slice(), &VERSION.to_le_bytes()].concat()
    }

    /// Reads the header. A last entry that is cut short is left out.
    pub(crate) fn read(bytes: &'a [u8]) -> Result<Self, String> {
        let header = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (version, entries) = header.ok_or("it is not a Flagstone book")?;
        match u32::from_le_bytes(*version) {
            VERSION => Ok(Self(entries.as_chunks().0)),
            other => {
                Err(format!("its format is version {other}, and this program reads {VERSION}"))
            }
        }
    }

    pub(crate) fn records(self) -> impl Iterator<Item = Record> {
        self.0.iter().map(|&bytes| Record(u64::from_le_bytes(bytes)))
    }

    pub(crate) fn get(self, position: &Position) -> Option<Entry> {
        let (code, mirrored) = (position.size() == Size::default()).then(|| Code::of(position))?;
        let record = |&bytes: &[u8; 8]| Record(u64::from_le_bytes(bytes));
        let index = self.0.binary_search_by_key(&code, |bytes| record(bytes).code()).ok()?;
        Some(record(&self.0[index]).entry(mirrored))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::connect4::Solver;
    use crate::connect4::samples::mirrored;
    use crate::connect4::score::win_now;
    use crate::game::Game;
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;

    /// The unfinished positions after each number of stones, one of each pair of mirror images.
    fn levels() -> Vec<Vec<Position>> {
        let next = |level: &Vec<Position>| {
            let mut seen = std::collections::HashSet::new();
            let children = level.iter().flat_map(Position::children).map(|child| child.1);
            Some(children.filter(|p| p.outcome().is_none() && seen.insert(Code::of(p).0)).collect())
        };
        let start = vec![Position::new(Size::default())];
        std::iter::successors(Some(start), next).take(Book::ALL_THROUGH + 1).collect()
    }

    #[test]
    fn a_version_1_book_reads_as_it_did() {
        let book = Book::read(b"FLAGBOOK\x01\0\0\0\xb2\x02\x81\x42\x21\x10\x08\x00").unwrap();
        let position = |moves| Position::parse(Size::default(), moves).unwrap();
        assert_eq!(book.get(&position("4455")), Some(Entry { score: 18, best_move: Column(2) }));
        assert_eq!(book.get(&position("4433")), Some(Entry { score: 18, best_move: Column(4) }));
        assert_eq!(book.get(&position("4466")), None);
    }

    #[test]
    fn the_built_in_book_is_sorted_and_small() {
        let codes: Vec<Code> = Book::embedded().records().map(Record::code).collect();
        assert!(codes.is_sorted_by(|a, b| a < b));
        assert!(codes.len() * 8 < 1_500_000);
    }

    #[test]
    fn every_shallow_position_is_there_and_agrees_with_its_children() {
        let book = Book::embedded();
        for position in levels().concat() {
            let entry = book.get(&position).unwrap_or_else(|| panic!("{position} is missing"));
            let score_of = |next: &Position| match next.outcome() {
                Some(_) => Some(win_now(position.empty_cells())),
                None => book.get(next).map(|child| -child.score),
            };
            for (column, next) in position.children() {
                // Only some of the last level's children are in the book.
                let Some(score) = score_of(&next) else { continue };
                assert!(score <= entry.score, "{next}");
                assert!(column != entry.best_move || score == entry.score, "{next}");
            }
        }
    }

    /// A position with this code. The order of the moves is found by taking stones off the top.
    fn position_of(code: Code) -> Position {
        fn unwind(columns: &mut [u64; 7], stones: u32) -> Option<Position> {
            if stones == 0 {
                return Some(Position::new(Size::default()));
            }
            (0..7).find_map(|x| {
                let stack = columns[x];
                (stack > 1 && stack & 1 == u64::from(stones - 1) % 2).then_some(())?;
                columns[x] >>= 1;
                let before = unwind(columns, stones - 1);
                columns[x] = stack;
                before
                    .and_then(|mut position| position.play(Column(x as u8)).ok().map(|()| position))
            })
        }
        let mut columns = [6, 5, 4, 3, 2, 1, 0].map(|place| code.0 >> (7 * place) & 127);
        let stones = columns.iter().map(|stack| stack.ilog2()).sum();
        unwind(&mut columns, stones).unwrap()
    }

    #[test]
    fn a_sample_of_the_searched_entries_solves_the_same() {
        let (book, mut solver) = (Book::embedded(), Solver::new(32 << 20).unwrap());
        solver.set_book(false);
        let all: Vec<Position> =
            book.records().step_by(20).map(|record| position_of(record.code())).collect();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for stones in [Book::ALL_THROUGH..=Book::ALL_THROUGH, Book::ALL_THROUGH + 1..=42] {
            let part: Vec<_> = all.iter().filter(|p| stones.contains(&p.moves().len())).collect();
            assert!(part.len() > 10);
            for &position in part.sample(&mut rng, 8) {
                for mut position in [position.clone(), mirrored(position)] {
                    let entry = book.get(&position).unwrap();
                    assert_eq!(solver.solve(&position), entry.score, "{position}");
                    position.play(entry.best_move).unwrap();
                    assert_eq!(-solver.solve(&position), entry.score, "{position}");
                }
            }
        }
    }
}
