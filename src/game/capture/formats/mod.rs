//! One reader per format. To add a table, give it a file here and a line in [`recognisers`].

mod afterburner;
mod fraps;
mod generated;
pub mod json;
mod mangohud;
mod own;
mod plain;
mod presentmon;
mod reader;
mod recording;
mod streams;
mod summaries;

pub use reader::Reader;
use reader::{Headless, Recognised, boxed};

use super::ColumnChoice;
use super::header::Header;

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

/// Recognises a table by its rows, where no line names its columns.
pub fn headless(lines: &[Header], choice: &ColumnChoice) -> Result<Option<Headless>, String> {
    mangohud::headless(lines)
        .map_or_else(|| plain::headless(lines, choice), |found| Ok(Some(found)))
}
