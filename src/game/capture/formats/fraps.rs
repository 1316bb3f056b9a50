//! FRAPS's `frametimes.csv`, which holds the time of each frame since the first.

use super::{Reader, Recognised, boxed};
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row};
use crate::game::capture::{Capture, Format, Stream, number};
use crate::library::time::{MILLISECOND, Nanos};

#[derive(Clone, Copy)]
struct Columns {
    frame: usize,
    time: usize,
}

impl Columns {
    fn new(header: &Header) -> Option<Self> {
        // Other logs call a frame's own length `time_ms`, or have it in another column.
        let time = header.find("timems").filter(|&at| header.cells[at].contains('('))?;
        let has_lengths = header.keys.iter().any(|key| key.starts_with("frametime"));
        Some(Self { frame: header.find("frame")?, time }).filter(|_| !has_lengths)
    }
}

struct Fraps {
    columns: Columns,
    /// The number, if it could be read, and the time of the row above.
    before: Option<(Option<f64>, f64)>,
    intervals: Vec<Nanos>,
    /// Places where the frames' numbers do not follow on.
    gaps: u64,
}

pub fn recognise(_above: &[Header], header: &Header) -> Recognised {
    boxed(Columns::new(header).map(|columns| Fraps {
        columns,
        before: None,
        intervals: Vec::new(),
        gaps: 0,
    }))
}

impl Reader for Fraps {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        let Columns { frame, time } = self.columns;
        // The frame after a bad or lost row has no known start, and must not pass for a hitch.
        let before = self.before.take();
        let (count, now) = (number::whole(row.cell(frame)), row.time(time, MILLISECOND)?);
        if let Some((last_count, last_time)) = before {
            if count.zip(last_count).is_some_and(|(count, last)| count > last + 1.0) {
                self.gaps += 1;
            } else {
                let interval = number::frame_time(now - last_time, MILLISECOND);
                self.intervals.push(interval.ok_or(Skip::Unreadable(time))?);
            }
        }
        self.before = Some((count, now));
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        Columns::new(header).map(|columns| self.columns = columns).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        column == self.columns.time
    }

    fn finish(self: Box<Self>) -> Capture {
        let mut capture =
            Capture::new(Format::Fraps, "Time (ms)", vec![Stream::of(self.intervals)]);
        capture.warnings.extend((self.gaps > 0).then(|| {
            format!("Gaps in the frame numbers, whose time was left out: {}.", self.gaps)
        }));
        capture
    }
}
