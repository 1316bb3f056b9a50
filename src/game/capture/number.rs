//! Numbers as tools and spreadsheets write them.

use crate::library::time::{Nanos, SECOND};

/// No frame lasts longer. A value past it is a timestamp or damage.
const LONGEST_FRAME: Nanos = 86_400 * SECOND;

/// A finite number. A lone comma or point is its decimal mark.
pub fn decimal(cell: &[u8]) -> Option<f64> {
    fast_float2::parse(cell)
        .ok()
        .or_else(|| localised(&String::from_utf8_lossy(cell)))
        .filter(|value: &f64| value.is_finite())
}

/// A number in a column of whole numbers, where `4,167` and `4.167` can only be thousands.
pub fn whole(cell: &[u8]) -> Option<f64> {
    let grouped = cell.len() > 4 && matches!(cell[cell.len() - 4], b',' | b'.');
    grouped
        .then(|| ungrouped(&String::from_utf8_lossy(cell))?.parse().ok())
        .flatten()
        .or_else(|| decimal(cell))
}

/// Whether a cell says that there is no value.
pub fn is_missing(cell: &[u8]) -> bool {
    ["", "na", "n/a", "-", "nan", "null"]
        .iter()
        .any(|none| cell.eq_ignore_ascii_case(none.as_bytes()))
}

/// The nanoseconds in `value` units, if a frame could last that long.
pub fn frame_time(value: f64, unit: Nanos) -> Option<Nanos> {
    Some((value * unit as f64).round() as Nanos).filter(|nanos| (1..=LONGEST_FRAME).contains(nanos))
}

/// The nanoseconds in a cell of milliseconds that may be zero or negative.
pub fn part_time(cell: &[u8]) -> Option<Nanos> {
    if is_missing(cell) {
        return None;
    }
    let (sign, size) = cell.strip_prefix(b"-").map_or((1.0, cell), |size| (-1.0, size));
    decimal(size)
        .map(|ms| (sign * ms * 1e6).round() as Nanos)
        .filter(|time| time.abs_diff(0) <= LONGEST_FRAME as u64)
}

fn localised(text: &str) -> Option<f64> {
    let text = text.trim();
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let mark = text.rfind([',', '.']).filter(|&at| !text[..at].contains(&text[at..=at]));
    let (before, after) = mark.map_or((text, "0"), |at| (&text[..at], &text[at + 1..]));
    format!("{}.{after}", ungrouped(before)?).parse().ok()
}

/// The digits of a whole number that may be set in groups of three.
fn ungrouped(text: &str) -> Option<String> {
    // A Latin-1 file's no-break space arrives as the replacement character.
    let groups: Vec<&str> =
        text.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}', '\u{fffd}']).collect();
    let digits = groups.concat();
    let in_threes = groups[1..].iter().all(|group| group.len() == 3 && groups[0].len() <= 3);
    (in_threes && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_number_reads_the_same() {
        for text in ["1234.5", "1234,5", "1,234.5", "1.234,5", "1\u{a0}234,5", "1,2345e3"] {
            assert_eq!(decimal(text.as_bytes()), Some(1234.5), "{text}");
        }
        for text in ["16666667", "16,666,667", "16.666.667", "16666667.000", "1.6666667E7"] {
            assert_eq!(whole(text.as_bytes()), Some(16_666_667.0), "{text}");
        }
        assert_eq!((decimal(b"4,167"), whole(b"4,167")), (Some(4.167), Some(4167.0)));
    }

    #[test]
    fn what_is_no_number_is_not_read_as_one() {
        for text in ["", "NA", "inf", "NaN", "1,16.667", "1.2.3", "about 16", "16 17"] {
            assert_eq!(decimal(text.as_bytes()), None, "{text}");
        }
    }
}
