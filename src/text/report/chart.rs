//! The course of a game as a small chart.

const ROWS: usize = 9;
const MOST_COLUMNS: usize = 64;
const MARGIN: usize = 11;

/// One position.
#[derive(Clone, Copy)]
pub(in crate::text) struct Sample {
    /// The first player's chance of winning.
    pub(in crate::text) chance: f64,
    pub(in crate::text) is_forced: bool,
    /// Whether the move that led here is commented on.
    pub(in crate::text) is_marked: bool,
}

/// `samples` begin with the position before the first move. Where a column stands for several,
/// it shows the last.
pub(in crate::text) fn chart(samples: &[Sample], [first, second]: [&str; 2]) -> String {
    let step = samples.len().div_ceil(MOST_COLUMNS).max(1);
    let columns: Vec<&[Sample]> = samples[..1].chunks(1).chain(samples[1..].chunks(step)).collect();
    let mut lines = Vec::new();
    for row in 0..ROWS {
        let (label, blank) = match row {
            0 => (format!("{first} wins"), ' '),
            _ if row == ROWS / 2 => ("even".into(), '-'),
            _ if row == ROWS - 1 => (format!("{second} wins"), ' '),
            _ => (String::new(), ' '),
        };
        let cell = |column: &&[Sample]| match column[column.len() - 1] {
            sample if ((1.0 - sample.chance) * (ROWS - 1) as f64).round() as usize != row => blank,
            Sample { is_forced: true, .. } => '#',
            _ => '*',
        };
        lines.push(format!("{label:>MARGIN$} |{}", columns.iter().map(cell).collect::<String>()));
    }
    let tick = |(index, column): (usize, &&[Sample])| match index % 10 {
        _ if column.iter().any(|sample| sample.is_marked) => '^',
        0 => '+',
        _ => '-',
    };
    lines.push(format!(
        "{:>MARGIN$}  {}",
        "",
        columns.iter().enumerate().map(tick).collect::<String>()
    ));
    let numbers = (0..samples.len()).step_by(10 * step).map(|moves| format!("{moves:<10}"));
    lines.push(format!("{:>MARGIN$}  {}", "move", numbers.collect::<String>()));
    lines.push(format!("{:>MARGIN$}  * estimate   # forced   ^ see below", ""));
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(chance: f64) -> Sample {
        Sample { chance, is_forced: !(0.01..=0.99).contains(&chance), is_marked: chance < 0.01 }
    }

    #[test]
    fn each_position_is_drawn_at_its_height() {
        let drawn = chart(&[0.5, 0.75, 1.0, 0.0].map(sample), ["black", "white"]);
        let lines: Vec<_> = drawn.lines().map(str::trim_start).collect();
        let expected = [
            "black wins |  #",
            "|",
            "| *",
            "|",
            "even |*---",
            "|",
            "|",
            "|",
            "white wins |   #",
            "+--^",
        ];
        assert_eq!(lines[..10], expected);
    }

    #[test]
    fn a_game_of_any_length_fits_and_keeps_its_last_position() {
        for moves in 0..=676 {
            let samples = [vec![sample(0.5); moves], vec![sample(1.0)]].concat();
            let drawn = chart(&samples, ["black", "white"]);
            assert!(drawn.lines().all(|line| line.len() < 80), "{drawn}");
            assert!(drawn.lines().next().unwrap().ends_with('#'), "{drawn}");
        }
    }
}
