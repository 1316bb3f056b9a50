//! A column of frame times: alone, or among others under a name such as `frame_time_ms`.

use super::{Headless, Reader, Recognised, boxed};
use crate::capture::error::Skip;
use crate::capture::header::{Header, Row, checked};
use crate::capture::{Capture, Format, Stream, number};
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

struct Plain {
    column: usize,
    name: String,
    unit: Option<Nanos>,
    values: Vec<f64>,
}

fn unit_named(word: &str) -> Option<Nanos> {
    UNITS.iter().find(|(_, words)| words.contains(&word)).map(|(unit, _)| *unit)
}

/// The reader for the first column that is named as a frame time.
fn named(header: &Header) -> Option<Plain> {
    header.keys.iter().enumerate().find_map(|(column, key)| {
        let rest = NAMES.iter().find_map(|name| key.strip_prefix(name))?;
        let unit = unit_named(rest.strip_prefix("in").unwrap_or(rest));
        let fits = unit.is_some() || (rest.is_empty() && key != "frame");
        fits.then(|| Plain { column, name: header.name(column), unit, values: Vec::new() })
    })
}

pub fn recognise(_above: &[Header], header: &Header) -> Recognised {
    // A lone column is left to `headless`, where commas are decimal marks and titles are passed.
    boxed(named(header).filter(|_| header.cells.len() > 1))
}

/// A lone column, found by its numbers. The line above them may name the unit.
pub fn headless(lines: &[Header]) -> Result<Option<Headless>, String> {
    let is_value = |line: &Header| match &line.cells[..] {
        [cell] => number::decimal(cell.as_bytes()).is_some() || parse_duration(cell).is_ok(),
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
    if title.cells.len() == 1 && title.any(&["fps", "framerate", "frame"]).is_some() {
        return Err("this column holds rates or frame numbers, not frame times; open the log with a row for \
                    each frame (from FRAPS, the file that ends in `frametimes.csv`)"
            .to_owned());
    }
    let last_word = title.cells.concat().to_lowercase().replace(['µ', 'μ'], "u");
    let last_word = last_word.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    let unit = named(&title).and_then(|plain| plain.unit).or(last_word.and_then(unit_named));
    let name = String::new();
    let header = Header { cells: vec!["the column".to_owned()], keys: vec![String::new()] };
    Ok(Some((at, header, Box::new(Plain { column: 0, name, unit, values: Vec::new() }))))
}

impl Plain {
    /// The unit in which the median is a likely frame time. Milliseconds get the benefit of the
    /// doubt.
    fn guess_unit(&self) -> (Nanos, &'static str) {
        let mut values = self.values.clone();
        let middle = values.len().saturating_sub(1) / 2;
        let median =
            (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1);
        match median.unwrap_or(1.0) {
            ..0.11 => (SECOND, "seconds"),
            ..=1e3 => (MILLISECOND, "milliseconds"),
            ..=5e5 => (MICROSECOND, "microseconds"),
            _ => (1, "nanoseconds"),
        }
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
        let again = named(header).filter(|again| again.unit == self.unit);
        again.map(|again| self.column = again.column).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        column == self.column
    }

    fn finish(self: Box<Self>) -> Capture {
        let mut capture = Capture::new(Format::Plain, &self.name, Vec::new());
        let unit = self.unit.unwrap_or_else(|| {
            let (unit, name) = self.guess_unit();
            capture.warnings.extend((unit != MILLISECOND).then(|| {
                format!(
                    "The column names no unit, and was read as {name} from the size of its \
                     values. To set the unit, give it a header such as frametime_ms."
                )
            }));
            unit
        });
        if self.values.len() >= 20 && self.values.is_sorted_by(|a, b| a < b) {
            let doubt = "Every value is larger than the one before. They were read as frame \
                         times; if they are timestamps, take their differences first.";
            capture.warnings.push(doubt.to_owned());
        }
        let rows = self.values.len();
        let frames = self.values.into_iter().filter_map(|value| number::frame_time(value, unit));
        capture.streams.push(Stream::of(frames.collect()));
        capture.skip_values(rows - capture.streams[0].presented.len());
        capture
    }
}
