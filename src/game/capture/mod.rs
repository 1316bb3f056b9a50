//! Frame-time logs of real games: recognising them by content, reading them, and their figures.

mod choice;
mod error;
mod evidence;
mod formats;
mod header;
mod hold_ups;
mod input;
mod intent;
mod limits;
mod number;
mod recorded;
mod selection;
mod streams;
mod table;

use std::io::Read;

use crate::base::text::decode;

pub use choice::{ColumnChoice, Unit};
pub use error::{CaptureError, Problem};
pub use evidence::{CodeKind, Doing, Evidence, Surroundings};
pub use hold_ups::HoldUp;
pub use input::{Input, Progress};
pub use intent::Intent;
pub use recorded::{
    GAME_ENDED, Recorded, RecordedFrame, RecordingNotes, RecordingWriter, Sleeps, parse_cap,
};
pub use selection::{Excerpt, Range, Selection, Series};
pub use streams::{Capture, Format, Sampling, Stream};

/// Reads a capture in any known format, without ever holding its text in memory.
pub fn read(input: Input<'_>) -> Result<Capture, CaptureError> {
    let Input { name, head, rest, size, choice } = input;
    read_text(decode::reader(head.chain(rest)), size, &choice)
        .map_err(|problem| CaptureError { file: name, problem })
}

fn read_text(mut text: impl Read, size: u64, choice: &ColumnChoice) -> Result<Capture, Problem> {
    let mut head = Vec::new();
    text.by_ref().take(input::HEAD as u64).read_to_end(&mut head)?;
    let lossy = head.utf8_chunks().any(|chunk| chunk.valid().contains(char::REPLACEMENT_CHARACTER));
    let mut capture = if let Some(cause) = decode::unreadable(&head) {
        Err(Problem::new(cause))
    } else if head.trim_ascii().is_empty() && head.len() < input::HEAD {
        Err(Problem::new("the file is empty"))
    } else if let Some(start) = formats::json::start(&head) {
        formats::json::read(head, start, text, size)
    } else {
        table::read(&head, text, choice)
    }?;
    capture.warnings.extend(lossy.then(|| decode::LOSS.to_owned()));
    let unused = (choice.unit.is_some() && capture.format != Format::Plain)
        || (choice.column.is_some()
            && matches!(capture.format, Format::CapFrameXJson | Format::Tickscope));
    capture.warnings.extend(unused.then(|| {
        format!(
            "The chosen column or unit was not used, because this file's format sets its own: {}.",
            capture.origin()
        )
    }));
    capture.finished()
}
