//! What every reader of a table has in common.

use crate::game::capture::Capture;
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row};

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
pub type Recognised = Option<Box<dyn Reader>>;

/// The place of the first row, names for the columns, and a reader.
pub type Headless = (usize, Header, Box<dyn Reader>);

pub fn boxed(reader: Option<impl Reader + 'static>) -> Recognised {
    reader.map(|reader| Box::new(reader) as _)
}
