//! FRAPS's `frametimes.csv`, which holds the time of each frame since the first.

use super::{Reader, Recognised, boxed};
use crate::capture::error::Skip;
use crate::capture::header::{Header, Row};
use crate::capture::{Capture, Format, Stream, number};
use crate::time::{MILLISECOND, Nanos};

struct Fraps {
    time: usize,
    before: Option<f64>,
    intervals: Vec<Nanos>,
}

fn time_column(header: &Header) -> Option<usize> {
    header.find("timems").filter(|_| header.has("frame"))
}

pub fn recognise(_above: &[Header], header: &Header) -> Recognised {
    boxed(time_column(header).map(|time| Fraps { time, before: None, intervals: Vec::new() }))
}

impl Reader for Fraps {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        // The frame after a bad row has no known start, and must not pass for a hitch.
        let before = self.before.take();
        let now = row.time(self.time, MILLISECOND)?;
        if let Some(before) = before {
            let interval = number::frame_time(now - before, MILLISECOND);
            self.intervals.push(interval.ok_or(Skip::Unreadable(self.time))?);
        }
        self.before = Some(now);
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        time_column(header).map(|time| self.time = time).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        column == self.time
    }

    fn finish(self: Box<Self>) -> Capture {
        Capture::new(Format::Fraps, "Time (ms)", vec![Stream::of(self.intervals)])
    }
}
