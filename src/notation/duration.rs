//! Times such as `500ms`, `1.5m` or `2m 30s`.

use std::time::Duration;

/// Reads a time from a millisecond to about a hundred days. A bare number is seconds.
pub(crate) fn parse(text: &str) -> Option<Duration> {
    let unit = if text.ends_with(char::is_alphabetic) { "" } else { "s" };
    // The zero lets a fraction begin with its point.
    let time = humantime::parse_duration(&format!("0{}{unit}", text.to_ascii_lowercase())).ok()?;
    let millis = time.as_secs_f64() * 1000.0;
    (1.0..1e10).contains(&millis).then(|| Duration::from_millis(millis.round() as u64))
}

/// The time in the largest unit that divides it, which is the form that every release reads.
pub(crate) fn format(time: Duration) -> String {
    let (millis, units) = (time.as_millis(), [("h", 3_600_000), ("m", 60_000), ("s", 1000)]);
    let (unit, size) = units.into_iter().find(|unit| millis % unit.1 == 0).unwrap_or(("ms", 1));
    format!("{}{unit}", millis / size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_take_units() {
        let read =
            ["90", "1.5M", "250 ms", ".5", "1m 30s"].map(|text| format(parse(text).unwrap()));
        assert_eq!(read, ["90s", "90s", "250ms", "500ms", "90s"]);
        assert_eq!(["-1", "soon", "1e99", "", "nan"].map(parse), [None; 5]);
    }
}
