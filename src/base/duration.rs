//! Durations as people read and type them.

use crate::library::time::Nanos;

const DAY: f64 = 86_400e9;

/// Each unit's length in nanoseconds and its spellings, the printed one first.
const UNITS: [(f64, &[&str]); 8] = [
    (1.0, &["ns"]),
    (1e3, &["µs", "μs", "us"]),
    (1e6, &["ms"]),
    (1e9, &["s", "sec"]),
    (60e9, &["min", "m"]),
    (3_600e9, &["h"]),
    (DAY, &["days", "d"]),
    (365.25 * DAY, &["years", "y"]),
];

/// Writes nanoseconds to three figures, in the unit that suits them: `250 µs`, `16.7 ms`.
pub fn format_duration(nanos: f64) -> String {
    if nanos == 0.0 {
        return "0 µs".to_owned();
    }
    // From 999.5 up, three figures would round to the next unit anyway.
    let fits = |unit: &&(f64, &[&str])| nanos.abs() >= unit.0 * 0.9995;
    let (length, names) = UNITS.iter().rfind(fits).unwrap_or(&UNITS[0]);
    let value = nanos / length;
    let decimals = usize::from(value.abs() < 99.95) + usize::from(value.abs() < 9.995);
    let digits = format!("{value:.decimals$}");
    let digits =
        if decimals == 0 { &digits } else { digits.trim_end_matches('0').trim_end_matches('.') };
    format!("{digits} {}", names[0])
}

/// Reads a duration with its unit, such as `250us`, `4ms` or `49.7d`. Only zero needs no unit.
pub fn parse_duration(text: &str) -> Result<Nanos, String> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    let value = number.trim().parse::<f64>().ok().filter(|value| value.is_finite());
    let length = UNITS.iter().find(|(_, names)| names.contains(&unit.as_str())).map(|unit| unit.0);
    match (value, length) {
        (Some(value), _) if value < 0.0 => Err("a duration cannot be negative".to_owned()),
        (Some(0.0), None) if unit.is_empty() => Ok(0),
        (Some(value), Some(length)) if value * length > 36_525.0 * DAY => {
            Err("a duration must be at most 100 years".to_owned())
        }
        (Some(value), Some(length)) => Ok((value * length).round() as Nanos),
        _ => {
            Err("a duration is a number with a unit (ns, us, ms, s, min, h, d), such as 4ms"
                .to_owned())
        }
    }
}

/// Reads a number of seconds, or a duration with its unit: `90` or `2m`.
pub fn parse_seconds(text: &str) -> Result<f64, String> {
    text.trim().parse().or_else(|_| Ok(parse_duration(text)? as f64 / 1e9))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_print_to_three_figures() {
        for (nanos, text) in [
            (23.4, "23.4 ns"),
            (250_000.0, "250 µs"),
            (999_700.0, "1 ms"),
            (16_666_667.0, "16.7 ms"),
            (-1_500.0, "-1.5 µs"),
            (100e6, "100 ms"),
            (4_294_967_296e6, "49.7 days"),
        ] {
            assert_eq!(format_duration(nanos), text);
        }
    }

    #[test]
    fn a_duration_needs_its_unit() {
        assert_eq!(parse_duration("250us"), Ok(250_000));
        assert_eq!(parse_duration("0.5 ms"), Ok(500_000));
        assert_eq!(parse_duration("250µs"), Ok(250_000));
        assert_eq!(parse_duration("0"), Ok(0));
        for text in ["4", "ms", "-1ms", "NaNms", "4 parsecs", "1e30d", ""] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
