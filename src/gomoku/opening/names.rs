//! The 26 named openings of renju.

use super::symmetry::turned;
use crate::game::Game;
use crate::gomoku::{BLACK, Point, Position};

type Offset = (i16, i16);

/// With the second stone straight above the first: the third, from the centre, and the name.
#[rustfmt::skip]
const DIRECT: [(Offset, &str); 13] = [
    ((0, 2), "Kansei"), ((1, 2), "Keigetsu"), ((2, 2), "Sosei"), ((1, 1), "Kagetsu"),
    ((2, 1), "Zangetsu"), ((1, 0), "Ugetsu"), ((2, 0), "Kinsei"), ((0, -1), "Shogetsu"),
    ((1, -1), "Kyugetsu"), ((2, -1), "Shingetsu"), ((0, -2), "Zuisei"), ((1, -2), "Sangetsu"),
    ((2, -2), "Yusei"),
];

/// The same, with the second stone up and to the right.
#[rustfmt::skip]
const INDIRECT: [(Offset, &str); 13] = [
    ((2, 2), "Chosei"), ((2, 1), "Kyogetsu"), ((2, 0), "Kosei"), ((2, -1), "Suigetsu"),
    ((2, -2), "Ryusei"), ((1, 0), "Ungetsu"), ((1, -1), "Hogetsu"), ((1, -2), "Rangetsu"),
    ((0, -1), "Gingetsu"), ((0, -2), "Myojo"), ((-1, -1), "Shagetsu"), ((-1, -2), "Meigetsu"),
    ((-2, -2), "Suisei"),
];

/// The name of a game's first three moves, such as "Kagetsu (D4)", if they are one of the 26.
pub(crate) fn opening_name(position: &Position) -> Option<String> {
    let (&[first, second, third], centre) =
        (position.moves().first_chunk()?, position.size().centre());
    let has_set_up = position.set_up_stones().iter().any(|stones| !stones.is_empty());
    if first != centre || has_set_up || position.stone_at(first) != Some(BLACK) {
        return None;
    }
    let images = |at: Point| {
        turned((i16::from(at.x) - i16::from(centre.x), i16::from(at.y) - i16::from(centre.y)))
    };
    images(second).into_iter().zip(images(third)).find_map(|(second, third)| {
        let (letter, names) = match second {
            (0, 1) => ('D', DIRECT),
            (1, 1) => ('I', INDIRECT),
            _ => return None,
        };
        let index = names.iter().position(|named| named.0 == third)?;
        Some(format!("{} ({letter}{})", names[index].1, index + 1))
    })
}
