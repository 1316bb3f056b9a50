//! A column of frame times: alone, or among others under a name such as `frame_time_ms`.

use super::{Headless, Reader, Recognised, boxed};
use crate::capture::error::Skip;
use crate::capture::header::{Header, Row, ascii_units, checked};
use crate::capture::{Capture, Format, Stream, number};
use crate::stats::float_median;
use crate::time::{MICROSECOND, MILLISECOND, Nanos, SECOND, parse_duration};

const NAMES: [&str; 9] = [
    "frametimes",
    "frametime",
    "frameinterval",
    "intervals",
    "interval",
    "deltatime",
    "delta",
    "frame",
    "dt",
];
const UNITS: [(Nanos, &[&str]); 4] = [
    (MILLISECOND, &["ms", "msec", "milliseconds"]),
    (MICROSECOND, &["us", "usec", "microseconds"]),
    (1, &["ns", "nanoseconds"]),
    (SECOND, &["s", "sec", "seconds"]),
];

#[derive(Default)]
struct Plain {
    column: usize,
    name: String,
    unit: Option<Nanos>,
    /// The values since the unit last changed.
    values: Vec<f64>,
    /// The frames before that.
    frames: Vec<Nanos>,
    /// The values that those came from, some of which may have been no frame times.
    rows: usize,
    warnings: Vec<String>,
}

fn unit_named(word: &str) -> Option<Nanos> {
    UNITS.iter().find(|(_, words)| words.contains(&word)).map(|(unit, _)| *unit)
}

/// The reader for the column that is most plainly named as a frame time: by the word `frame`, then
/// by a unit, then by coming first.
fn named(header: &Header) -> Option<Plain> {
    let candidates = header.keys.iter().enumerate().filter_map(|(column, key)| {
        let rest = NAMES.iter().find_map(|name| key.strip_prefix(name))?;
        let unit = unit_named(rest.strip_prefix("in").unwrap_or(rest));
        let fits = unit.is_some() || (rest.is_empty() && key != "frame");
        fits.then_some((!key.starts_with("frame"), unit.is_none(), column, unit))
    });
    let (_, _, column, unit) = candidates.min()?;
    Some(Plain { column, name: header.name(column), unit, ..Plain::default() })
}

/// Whether a lone column's heading is that of rates or frame numbers. `Game at 60 fps` is a title.
fn names_rates(key: &str) -> bool {
    let has_rate = ["fps", "framerate", "framespersec"].iter().any(|word| key.contains(word));
    let has_time = ["time", "interval", "delta"].iter().any(|word| key.contains(word));
    let is_title = !key.starts_with("fps") && key.contains(|c: char| c.is_ascii_digit());
    key == "frame" || has_rate && !has_time && !is_title
}

/// The unit at the end of a heading such as `Time (µs)`, `time_us` or `Times in us`. After a bare
/// space it is the last word of a title, as in `Among Us` or `Over 60 s`.
fn closing_unit(heading: &str) -> Option<Nanos> {
    let heading = ascii_units(heading);
    let heading = heading.trim_end_matches(|c: char| !c.is_alphanumeric());
    let before = heading.trim_end_matches(char::is_alphanumeric);
    let lead = before.trim_end();
    let is_set_off = !lead.ends_with(char::is_alphanumeric) || lead.ends_with(" in");
    unit_named(&heading[before.len()..]).filter(|_| is_set_off)
}

pub fn recognise(_above: &[Header], header: &Header) -> Recognised {
    // A lone column is left to `headless`, where commas are decimal marks and titles are passed.
    boxed(named(header).filter(|_| header.cells.len() > 1))
}

/// A lone column, found by its numbers. The line above them may name the unit.
pub fn headless(lines: &[Header]) -> Result<Option<Headless>, String> {
    let is_value = |line: &Header| match &line.cells[..] {
        [cell] => {
            number::decimal(cell.as_bytes()).is_some() || parse_duration(&ascii_units(cell)).is_ok()
        }
        _ => false,
    };
    let Some(at) = lines.iter().position(is_value) else { return Ok(None) };
    if lines[at..].iter().filter(|line| is_value(line)).count() * 2 <= lines.len() - at {
        return Ok(None);
    }
    let title = lines[..at].last().cloned().unwrap_or_default();
    // Under `a,b`, the row `1,2` is two cells and not 1.2.
    let is_pair = |line: &Header| line.cells.concat().replace(", ", "").contains(',');
    if is_pair(&title) && is_pair(&lines[at]) {
        return Ok(None);
    }
    if matches!(&title.keys[..], [key] if names_rates(key)) {
        return Err("this column holds rates or frame numbers, not frame times; open the log with a row for \
                    each frame (from FRAPS, the file that ends in `frametimes.csv`)"
            .to_owned());
    }
    let unit = named(&title).and_then(|plain| plain.unit).or(closing_unit(&title.cells.concat()));
    let header = Header { cells: vec!["the column".to_owned()], keys: vec![String::new()] };
    Ok(Some((at, header, Box::new(Plain { unit, ..Plain::default() }))))
}

impl Plain {
    /// The unit in which the median is a likely frame time. Milliseconds get the benefit of the
    /// doubt.
    fn guess_unit(&self) -> (Nanos, &'static str) {
        match float_median(self.values.clone()).unwrap_or(1.0) {
            ..0.11 => (SECOND, "seconds"),
            ..=1e3 => (MILLISECOND, "milliseconds"),
            ..=5e5 => (MICROSECOND, "microseconds"),
            _ => (1, "nanoseconds"),
        }
    }

    fn warn_once(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Turns the values that share a unit into frames.
    fn settle(&mut self) {
        let unit = self.unit.unwrap_or_else(|| {
            let (unit, name) = self.guess_unit();
            if unit != MILLISECOND {
                self.warn_once(format!(
                    "The column names no unit, and was read as {name} from the size of its \
                     values. To set the unit, give it a header such as frametime_ms."
                ));
            }
            unit
        });
        if self.values.len() >= 20 && self.values.is_sorted_by(|a, b| a < b) {
            let doubt = "Every value is larger than the one before. They were read as frame \
                         times; if they are timestamps, take their differences first.";
            self.warn_once(doubt.to_owned());
        }
        self.rows += self.values.len();
        self.frames
            .extend(self.values.drain(..).filter_map(|value| number::frame_time(value, unit)));
    }
}

impl Reader for Plain {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        if self.values.is_empty() && self.unit.is_none() && row.number(self.column).is_err() {
            self.unit = row.own_unit(self.column).map(|_| MILLISECOND);
        }
        let value = match self.unit {
            Some(unit) => row.time(self.column, unit)?,
            None => row.number(self.column)?,
        };
        checked(value, self.unit.unwrap_or(if value < 1.0 { SECOND } else { 1 }), self.column)?;
        self.values.push(value);
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        let Some(again) = named(header) else { return false };
        if again.unit != self.unit {
            self.settle();
        }
        (self.column, self.unit) = (again.column, again.unit);
        true
    }

    fn needs(&self, column: usize) -> bool {
        column == self.column
    }

    fn finish(mut self: Box<Self>) -> Capture {
        self.settle();
        let Self { name, frames, rows, warnings, .. } = *self;
        let unread = rows - frames.len();
        let mut capture =
            Capture { warnings, ..Capture::new(Format::Plain, name, vec![Stream::of(frames)]) };
        capture.skip_values(unread);
        capture
    }
}
