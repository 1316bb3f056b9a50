//! The lines of a table: a header whose columns are found by name, and the rows under it.

use csv::ByteRecord;

use super::error::Skip;
use super::number;
use crate::base::duration::parse_duration;
use crate::base::frames::{Sensor, SensorReading};
use crate::library::time::Nanos;

/// A line taken as the names of columns.
#[derive(Debug, Clone, Default)]
pub struct Header {
    /// The cells as they are written.
    pub cells: Vec<String>,
    /// The cells in lower case with only their letters and digits, so `Time (ms)` is `timems`.
    pub keys: Vec<String>,
}

impl Header {
    pub fn new(row: Row<'_>) -> Self {
        let cells: Vec<String> = (0..row.width()).map(|column| row.text(column)).collect();
        Self { keys: cells.iter().map(|cell| key(cell)).collect(), cells }
    }

    /// The first column with this key.
    pub fn find(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|known| known == key)
    }

    /// The column of the first of these keys that is there.
    pub fn any(&self, keys: &[&str]) -> Option<usize> {
        keys.iter().find_map(|key| self.find(key))
    }

    /// Each of these things that has a column under one of its keys, with that column.
    pub fn columns_of<T: Copy>(&self, things: &[(T, &[&str])]) -> Vec<(T, usize)> {
        things.iter().filter_map(|(thing, keys)| Some((*thing, self.any(keys)?))).collect()
    }

    /// The column with this heading, however it is spaced or capitalised.
    pub fn named(&self, heading: &str) -> Option<usize> {
        let exact = self.cells.iter().position(|cell| cell == heading.trim());
        exact.or_else(|| self.find(&key(heading)))
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    pub fn name(&self, column: usize) -> String {
        self.cells.get(column).cloned().unwrap_or_else(|| format!("column {}", column + 1))
    }
}

fn key(heading: &str) -> String {
    ascii_units(heading).replace(|c: char| !c.is_alphanumeric(), "")
}

/// The text in lower case, with `us` for `µs`. A Latin-1 file's `µ` arrives as `�`.
pub fn ascii_units(text: &str) -> String {
    text.to_lowercase().replace(['µ', 'μ'], "u").replace("\u{fffd}s", "us")
}

/// A line taken as values.
#[derive(Clone, Copy)]
pub struct Row<'a>(pub &'a ByteRecord);

impl<'a> Row<'a> {
    /// A cell without its padding. Past the end of the row it is empty.
    #[inline]
    pub fn cell(self, column: usize) -> &'a [u8] {
        let cell = self.0.get(column).unwrap_or_default().trim_ascii();
        // After a padded separator, a quote is not at the start of its cell and so is left in.
        match cell {
            [b'"', inner @ .., b'"'] => inner.trim_ascii(),
            _ => cell,
        }
    }

    /// The number of cells up to the last that holds anything.
    pub fn width(self) -> usize {
        (0..self.0.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A cell as a name. No name is longer than 200 letters.
    pub fn text(self, column: usize) -> String {
        String::from_utf8_lossy(self.cell(column)).trim().chars().take(200).collect()
    }

    /// A number that is not negative.
    pub fn number(self, column: usize) -> Result<f64, Skip> {
        let cell = self.cell(column);
        if number::is_missing(cell) {
            return Err(Skip::Missing(column));
        }
        number::decimal(cell).filter(|value| *value >= 0.0).ok_or(Skip::Unreadable(column))
    }

    /// A time in `unit`s, unless the cell names its own unit.
    pub fn time(self, column: usize, unit: Nanos) -> Result<f64, Skip> {
        self.number(column).or_else(|skip| {
            let own = matches!(skip, Skip::Unreadable(_)).then(|| self.own_unit(column));
            own.flatten().map(|nanos| nanos as f64 / unit as f64).ok_or(skip)
        })
    }

    /// The time in a cell such as `16.7 ms`.
    pub fn own_unit(self, column: usize) -> Option<Nanos> {
        parse_duration(&ascii_units(&self.text(column)).replace(',', ".")).ok()
    }

    /// The sensors in these columns, as a reading at the frame with this place.
    pub fn sensors(self, place: usize, columns: &[(Sensor, usize)]) -> Option<SensorReading> {
        let values = columns.iter().filter_map(|&(it, at)| Some((it, self.number(at).ok()?)));
        (!columns.is_empty()).then(|| SensorReading::new(place, values))
    }

    /// A frame's length.
    pub fn frame_time(self, column: usize, unit: Nanos) -> Result<Nanos, Skip> {
        checked(self.time(column, unit)?, unit, column)
    }
}

/// A frame's length from a value that was read in `column`.
pub fn checked(value: f64, unit: Nanos, column: usize) -> Result<Nanos, Skip> {
    let skip = if value == 0.0 { Skip::Missing(column) } else { Skip::Unreadable(column) };
    number::frame_time(value, unit).ok_or(skip)
}
