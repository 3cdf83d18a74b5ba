//! `RenjuNet`'s database in XML. Its games are read one at a time, and only the lists of players,
//! tournaments and rules that they refer to are held.

use super::pasted;
use super::reading::{Assumptions, Problem, Reading, rule_named};
use crate::game::Outcome;
use crate::gomoku::{BLACK, Point, Rule, WHITE};
use crate::notation::expected;
use crate::record::{AnyTree, Detail, Mark, Property};
use crate::storage::json::MAX_LINE_BYTES;
use encoding_rs::Encoding;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};
use std::collections::HashMap;
use std::error::Error;
use std::io::{BufReader, Read, Take};

/// The lists that games refer to, by the name of their elements.
const LISTS: [&str; 4] = ["rule", "tournament", "player", "opening"];
/// The most that one element, or the text of one game, may take.
const MAX_BYTES: usize = MAX_LINE_BYTES;

/// The encoding that the XML declaration names.
pub(super) fn declared_encoding(text: &str) -> Option<&'static Encoding> {
    let Ok(Event::Decl(declaration)) = Reader::from_str(text.trim_start()).read_event() else {
        return None;
    };
    let encoding = Encoding::for_label(declaration.encoding()?.ok()?.as_bytes());
    encoding.filter(|encoding| encoding.is_ascii_compatible())
}

/// The attributes of an element, and for a game, the text of each child by its name.
#[derive(Default)]
struct Fields(Vec<(String, String)>);

impl Fields {
    fn of(element: &BytesStart<'_>) -> Result<Self, Box<dyn Error>> {
        let mut fields = Self::default();
        for attribute in element.attributes() {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            fields.0.push((attribute.key.0.into(), value.into()));
        }
        Ok(fields)
    }

    fn get(&self, name: &str) -> &str {
        self.0.iter().find(|field| field.0 == name).map_or("", |field| field.1.trim())
    }
}

/// An entry of one of the [`LISTS`].
struct Entry {
    name: String,
    /// A tournament's.
    date: String,
}

pub(super) struct Games<R> {
    /// There is none after the end, or after an error in the XML.
    reader: Option<Reader<BufReader<Take<R>>>>,
    lists: [HashMap<String, Entry>; 4],
    /// How many elements are open.
    depth: usize,
    assumptions: Assumptions,
}

impl<R: Read> Games<R> {
    pub(super) fn new(utf8: R, assumptions: Assumptions) -> Self {
        let mut reader = Reader::from_reader(BufReader::new(utf8.take(0)));
        reader.config_mut().expand_empty_elements = true;
        Self { reader: Some(reader), lists: Default::default(), depth: 0, assumptions }
    }

    /// Reads on to the end of the next game.
    fn next_game(
        &mut self,
        reader: &mut Reader<BufReader<Take<R>>>,
    ) -> Result<Option<Fields>, Box<dyn Error>> {
        let (mut buffer, mut game) = (Vec::new(), None::<Fields>);
        // Whether text belongs to the game's last field.
        let mut is_in_child = false;
        loop {
            buffer.clear();
            if game.is_none() {
                reader.get_mut().get_mut().set_limit(MAX_BYTES as u64);
            }
            let event = reader.read_event_into(&mut buffer);
            if reader.get_ref().get_ref().limit() == 0 || self.depth > 100 {
                return Err("an element is too large, or nested too deep".into());
            }
            let text = match event? {
                Event::Start(element) => {
                    self.depth += 1;
                    is_in_child = game.is_some();
                    match (element.name().0, &mut game) {
                        (name, Some(game)) => game.0.push((name.into(), String::new())),
                        ("game", _) => game = Some(Fields::of(&element)?),
                        (name, _) => self.add_entry(name, &element)?,
                    }
                    continue;
                }
                Event::End(element) => {
                    (self.depth, is_in_child) = (self.depth - 1, false);
                    if element.name().0 == "game" {
                        return Ok(game);
                    }
                    continue;
                }
                Event::Text(text) => text.xml10_content().into_owned(),
                Event::CData(text) => text.xml10_content().into_owned(),
                Event::GeneralRef(name) => escape::unescape(&format!("&{};", &*name))?.into_owned(),
                // A few entities that are made of one another can expand to gigabytes.
                Event::DocType(text) if text.contains("<!ENTITY") => {
                    return Err("it declares entities of its own, which are not expanded".into());
                }
                Event::Eof if self.depth > 0 => return Err("it is cut short".into()),
                Event::Eof => return Ok(None),
                _ => continue,
            };
            if let Some(field) =
                game.as_mut().and_then(|game| game.0.last_mut()).filter(|_| is_in_child)
            {
                field.1 += &text;
            }
        }
    }

    fn add_entry(&mut self, kind: &str, element: &BytesStart<'_>) -> Result<(), Box<dyn Error>> {
        if let Some(list) = LISTS.iter().position(|&list| list == kind) {
            let fields = Fields::of(element)?;
            let name = format!("{} {}", fields.get("name"), fields.get("surname")).trim().into();
            let date =
                [fields.get("start"), fields.get("year")].into_iter().find(|it| !it.is_empty());
            let entry = Entry { name, date: date.unwrap_or_default().into() };
            self.lists[list].insert(fields.get("id").into(), entry);
        }
        Ok(())
    }

    fn game(&self, game: &Fields) -> Reading {
        let [rules, tournaments, players, openings] = &self.lists;
        let mut doubts = Vec::new();
        let mut name = |list: &HashMap<String, Entry>, field| {
            let entry = list.get(game.get(field));
            if entry.is_none() && !matches!(game.get(field), "" | "0") {
                doubts
                    .push(Problem::new(format!("a game's {field} is not listed before the games")));
            }
            entry.map(|entry| entry.name.clone()).unwrap_or_default()
        };
        let names = [name(players, "black"), name(players, "white")];
        let (rule_name, event) = (name(rules, "rule"), name(tournaments, "tournament"));
        // The database's Gomoku is exactly five, and all else in it is renju.
        let is_gomoku = rule_name.to_lowercase().contains("gomoku");
        let stated = if is_gomoku { Some(Rule::Standard) } else { rule_named(&rule_name) };
        let rule = stated.or(self.assumptions.rule).or(Some(Rule::Renju));
        let result = match game.get("bresult") {
            "" => None,
            "1" => Some(Outcome::Win(BLACK)),
            "0" => Some(Outcome::Win(WHITE)),
            "0.5" => Some(Outcome::Draw),
            other => return Err(Problem::new(expected("the result 1, 0.5 or 0", other))),
        };
        let assumptions = Assumptions { rule, size: None, ..self.assumptions };
        let mut replay =
            pasted::gomoku(&[(0, game.get("move").into())], assumptions, result)?.replay;
        replay.record.players = names;

        // The fifth moves that were not taken are mostly points, and are then marked on the board.
        let offers = Point::parse_list(game.get("alt")).ok().filter(|offers| {
            replay.record.moves().len() >= 5 && offers.iter().all(|at| at.x < 15 && at.y < 15)
        });
        let known = ["black", "white", "rule", "tournament", "round", "bresult", "move", "info"];
        let others = game.0.iter().filter(|(name, value)| {
            !(known.contains(&&**name)
                || value.trim().is_empty()
                || name == "alt" && offers.is_some())
        });
        let others = others.map(|(name, value)| {
            let opening = openings.get(value).filter(|_| name == "opening");
            format!("{name}: {}", opening.map_or(value, |entry| &entry.name))
        });
        let comment: Vec<_> = std::iter::once(game.get("info").into()).chain(others).collect();
        let date = tournaments.get(game.get("tournament")).map(|entry| entry.date.clone());
        let details = [
            (Detail::Event, event),
            (Detail::Date, date.unwrap_or_default()),
            (Detail::Round, game.get("round").into()),
            (Detail::OpeningRule, rule_name),
            (Detail::Comment, comment.join("\n").trim().into()),
        ];
        let details = details.into_iter().filter(|(_, text)| !text.is_empty());
        let details: Vec<_> =
            details.map(|(detail, text)| Property::Detail(detail, text)).collect();
        let is_damaged = |text: &String| text.contains(char::REPLACEMENT_CHARACTER);
        if replay.record.players.iter().chain(game.0.iter().map(|field| &field.1)).any(is_damaged) {
            doubts.push(Problem::new("some text cannot be read (--encoding names its encoding)"));
        }
        let mut found = replay.found_with(details);
        if let AnyTree::Gomoku(tree) = &mut found.tree
            && let Some(fifth) = { tree.main_line().nth(5) }
        {
            let marks =
                offers.into_iter().flatten().map(|at| Property::Mark(at, Mark::RejectedFifth));
            tree.node_mut(fifth).properties.extend(marks);
        }
        found.doubts = doubts;
        Ok(found)
    }
}

impl<R: Read> Iterator for Games<R> {
    type Item = Reading;

    fn next(&mut self) -> Option<Reading> {
        let mut reader = self.reader.take()?;
        let game = match self.next_game(&mut reader) {
            Ok(game) => game?,
            Err(cause) => {
                let byte = reader.buffer_position();
                return Some(Err(Problem::new(format!(
                    "the XML cannot be read at byte {byte}: {cause}"
                ))));
            }
        };
        self.reader = Some(reader);
        let named = |problem: Problem| {
            Problem::new(format!("game id {:.24}: {}", game.get("id"), problem.cause))
        };
        Some(self.game(&game).map_err(named).map(|mut found| {
            (found.dropped, found.cut) = (found.dropped.map(named), found.cut.map(named));
            found
        }))
    }
}
