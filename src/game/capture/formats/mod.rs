//! One reader per format. To add a table, give it a file here and a line in [`recognisers`].

mod afterburner;
mod fraps;
mod generated;
pub mod json;
mod mangohud;
mod own;
mod plain;
mod presentmon;
mod recording;
mod streams;
mod summaries;

use super::error::Skip;
use super::header::{Header, Row};
use super::{Capture, ColumnChoice, MAX_ROWS, MAX_STREAMS};

/// Turns the rows of one format into a capture.
pub trait Reader {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip>;

    /// Takes its columns from a header in the middle of the file, if that is one of its format.
    fn adopt(&mut self, header: &Header) -> bool;

    /// Whether a frame's length depends on this column.
    fn needs(&self, column: usize) -> bool;

    /// Whether this row may rightly run on past the header.
    fn has_loose_cells(&self, _row: Row<'_>) -> bool {
        false
    }

    fn stream_count(&self) -> usize {
        1
    }

    fn finish(self: Box<Self>) -> Capture;
}

/// A reader if the line is a header of the format.
type Recognised = Option<Box<dyn Reader>>;

/// It is given the lines above, and the line that may be its header.
type Recogniser<'a> = Box<dyn Fn(&[Header], &Header) -> Recognised + 'a>;

/// The first to answer wins. A column that the user chose is read as a plain one, except where rows
/// must be sorted into streams.
pub fn recognisers(choice: &ColumnChoice) -> Vec<Recogniser<'_>> {
    let presentmon = Box::new(|above: &[Header], header: &Header| {
        presentmon::recognise(above, header, choice.column.as_deref())
    });
    let plain = Box::new(|_: &[Header], header: &Header| plain::recognise(header, choice));
    if choice.column.is_some() {
        return vec![presentmon, Box::new(own::recognise), plain];
    }
    vec![
        Box::new(recording::recognise),
        Box::new(afterburner::recognise),
        presentmon,
        Box::new(mangohud::recognise),
        Box::new(own::recognise),
        Box::new(fraps::recognise),
        plain,
    ]
}

/// Why a file with this line is refused, if it is a known one that holds no frames.
pub fn refusal(above: &[Header], line: &Header) -> Option<String> {
    summaries::refusal(line).or_else(|| afterburner::refusal(above, line))
}

/// The place of the first row, names for the columns, and a reader.
type Headless = (usize, Header, Box<dyn Reader>);

/// Recognises a table by its rows, where no line names its columns.
pub fn headless(lines: &[Header], choice: &ColumnChoice) -> Result<Option<Headless>, String> {
    mangohud::headless(lines)
        .map_or_else(|| plain::headless(lines, choice), |found| Ok(Some(found)))
}

fn boxed(reader: Option<impl Reader + 'static>) -> Recognised {
    reader.map(|reader| Box::new(reader) as _)
}

pub fn too_many_rows() -> String {
    format!("a capture may have at most {} million rows; cut it down", MAX_ROWS / 1_000_000)
}

pub fn too_many_streams() -> String {
    format!("a capture may have at most {MAX_STREAMS} streams")
}
