//! Times such as `500ms`, `1.5m` or `2m 30s`.

use std::ops::RangeInclusive;
use std::time::Duration;

/// Reads a time from a millisecond to about a hundred days. A bare number is seconds.
pub(crate) fn parse(text: &str) -> Option<Duration> {
    let seconds = |text: &str| Some(humantime::parse_duration(text).ok()?.as_secs_f64());
    let text =
        text.to_ascii_lowercase() + if text.ends_with(char::is_alphabetic) { "" } else { "s" };
    // With one unit any decimal number is read, though `humantime` refuses some, such as `.5`.
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let scaled = number.trim().parse::<f64>().ok().zip(seconds(&format!("1{unit}")));
    let millis = 1000.0 * scaled.map(|(number, unit)| number * unit).or_else(|| seconds(&text))?;
    (1.0..1e10).contains(&millis).then(|| Duration::from_millis(millis.round() as u64))
}

/// As [`parse`], where no time at all is a value too.
pub(crate) fn parse_or_zero(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    if number.trim().parse() == Ok(0.0) {
        return parse(&format!("1{unit}")).map(|_| Duration::ZERO);
    }
    parse(text)
}

/// The parser of an option that counts milliseconds, unless its value has a unit.
pub(crate) fn millis(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        let with_unit = || parse_or_zero(text).filter(|_| text.ends_with(char::is_alphabetic));
        match text.parse().ok().or_else(|| Some(with_unit()?.as_millis() as u64)) {
            Some(millis) if range.contains(&millis) => Ok(millis),
            Some(millis) => Err(format!("{millis} ms is not in {range:?}")),
            None => Err("expected whole milliseconds, or a time such as 500ms or 10s".into()),
        }
    }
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
        let read = ["90", "1.5M", "250 ms", ".5", "+5.", "1m 30s"]
            .map(|text| format(parse(text).unwrap()));
        assert_eq!(read, ["90s", "90s", "250ms", "500ms", "5s", "90s"]);
        assert_eq!(["-1", "soon", "1e99", "", "nan"].map(parse), [None; 5]);
    }

    #[test]
    fn an_option_in_milliseconds_takes_units_too() {
        let read = |text| millis(0..=60_000)(text).ok();
        let times = ["250", "250ms", "1.5s", "1m", "0", "0s"].map(read);
        assert_eq!(times, [250, 250, 1500, 60_000, 0, 0].map(Some));
        assert_eq!(["0.5", "61s", "-1", "0 apples", ""].map(read), [None; 5]);
    }
}
