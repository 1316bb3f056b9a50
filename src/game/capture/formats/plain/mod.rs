//! A column of frame times or timestamps: alone, or among others under a name such as
//! `frame_time_ms`.

mod frame_numbers;
mod names;
mod row_clock;
mod values;

use self::names::{Meaning, Named};
use self::row_clock::RowClock;
use self::values::Values;
use super::{Headless, Reader, Recognised, boxed};
use crate::base::duration::parse_duration;
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row, ascii_units};
use crate::game::capture::{Capture, ColumnChoice, Format, Sampling, Stream, Unit, number};
use crate::library::time::Nanos;

/// After this many good rows, the decimal mark is known not to be the separator.
const TRUSTED_ROWS: usize = 10;

struct Plain {
    named: Named,
    choice: ColumnChoice,
    clock: Option<RowClock>,
    /// The column that numbers the frames.
    counter: Option<usize>,
    /// The values since the unit last changed.
    values: Values,
    /// The frames before that.
    frames: Vec<Nanos>,
    keeps_zeros: bool,
    capture: Capture,
}

impl Plain {
    fn new(header: &Header, named: Named, choice: &ColumnChoice) -> Self {
        let clock = names::clock(header).filter(|clock| clock.column != named.column);
        let name = header.cells.get(named.column).cloned().unwrap_or_default();
        Self {
            named: Named { unit: choice.unit.or(named.unit), ..named },
            choice: choice.clone(),
            clock: clock.map(RowClock::new),
            counter: names::frame_counter(header, named.column),
            values: Values::default(),
            frames: Vec::new(),
            keeps_zeros: false,
            capture: Capture::new(Format::Plain, name, Vec::new()),
        }
    }

    /// Turns the values that share a unit into frames.
    fn settle(&mut self) {
        let settled = std::mem::take(&mut self.values).settle(self.named.meaning, self.named.unit);
        self.frames.extend(settled.frames);
        self.keeps_zeros |= settled.keeps_zeros;
        if settled.is_sampled {
            self.capture.sampling = Some(Sampling::default());
        }
        self.capture.unit = Some(settled.unit);
        self.capture.skip_values(settled.unread);
        for warning in settled.warnings {
            if !self.capture.warnings.contains(&warning) {
                self.capture.warnings.push(warning);
            }
        }
    }
}

fn find(header: &Header, choice: &ColumnChoice) -> Option<Named> {
    match &choice.column {
        Some(name) => header.named(name).map(|column| names::chosen_column(header, column)),
        None => names::frame_column(header),
    }
}

pub fn recognise(header: &Header, choice: &ColumnChoice) -> Recognised {
    // A lone column is left to `headless`, where commas are decimal marks and titles are passed.
    let named = find(header, choice).filter(|_| header.cells.len() > 1);
    boxed(named.map(|named| Plain::new(header, named, choice)))
}

/// A lone column, found by its numbers. The line above them may name it and its unit.
pub fn headless(lines: &[Header], choice: &ColumnChoice) -> Result<Option<Headless>, String> {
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
    let named = find(&title, choice).filter(|_| title.cells.len() == 1);
    if (is_pair(&title) && is_pair(&lines[at])) || (choice.column.is_some() && named.is_none()) {
        return Ok(None);
    }
    if named.is_none() && matches!(&title.keys[..], [key] if names::names_rates(key)) {
        return Err(
            "this column holds rates or frame numbers, not frame times; open the log with \
                    a row for each frame (from FRAPS, the file that ends in `frametimes.csv`)"
                .to_owned(),
        );
    }
    if named.is_none() && names::names_a_sensor(&title.cells.concat()) {
        return Ok(None);
    }
    let unit = names::closing_unit(&title.cells.concat());
    let reader = match named {
        Some(named) => Plain::new(&title, named, choice),
        None => Plain::new(
            &Header::default(),
            Named { column: 0, meaning: Meaning::Span, unit },
            choice,
        ),
    };
    let header = Header { cells: vec!["the column".to_owned()], keys: vec![String::new()] };
    Ok(Some((at, header, Box::new(reader))))
}

impl Reader for Plain {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        let Named { column, unit, .. } = &mut self.named;
        let column = *column;
        if self.values.len() == 0 && unit.is_none() && row.number(column).is_err() {
            *unit = row.own_unit(column).map(|_| Unit::Milliseconds);
        }
        let value = unit.map_or_else(|| row.number(column), |unit| row.time(column, unit.nanos()));
        // The timestamp after a bad row has no known start, and must not pass for a hitch.
        self.values.push(value.unwrap_or(f64::NAN), row.cell(column));
        if let Some(counter) = self.counter {
            let number = row.number(counter).unwrap_or(f64::NAN);
            self.values.frame_numbers.push(number, row.cell(counter));
        }
        if let Some(clock) = &mut self.clock {
            clock.read(row);
        }
        if value? == 0.0 { Err(Skip::Zero(column)) } else { Ok(()) }
    }

    fn adopt(&mut self, header: &Header) -> bool {
        let Some(mut again) = find(header, &self.choice) else { return false };
        again.unit = self.choice.unit.or(again.unit);
        let counter = names::frame_counter(header, again.column);
        if again.unit != self.named.unit || counter.is_some() != self.counter.is_some() {
            self.settle();
        }
        (self.named, self.counter) = (again, counter);
        true
    }

    fn needs(&self, column: usize) -> bool {
        column == self.named.column
    }

    /// Unreal's profiler adds columns as it runs, and writes their names at the end.
    fn has_loose_cells(&self, row: Row<'_>) -> bool {
        let follows_title = self.capture.column.is_empty();
        let has_point = row.cell(self.named.column).contains(&b'.');
        has_point || (self.values.len() >= TRUSTED_ROWS && !follows_title)
    }

    fn finish(mut self: Box<Self>) -> Capture {
        self.settle();
        let Self { clock, frames, keeps_zeros, capture, .. } = *self;
        let sampling = clock.and_then(|clock| clock.sampling(&frames)).or(capture.sampling);
        Capture { sampling, keeps_zeros, streams: vec![Stream::of(frames)], ..capture }
    }
}
