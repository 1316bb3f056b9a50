//! Our own CSV export. Each method, rate and load is a stream.

use super::streams::Streams;
use super::{Reader, Recognised, boxed};
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row, checked};
use crate::game::capture::{Capture, Format, Stream, number};
use crate::library::time::Rate;
use crate::machine::measure::condition_name;

#[derive(Clone, Copy)]
struct Columns {
    method: usize,
    target: usize,
    load: Option<usize>,
    interval: usize,
}

impl Columns {
    fn new(header: &Header) -> Option<Self> {
        Some(Self {
            method: header.find("method")?,
            target: header.find("targetfps")?,
            load: header.find("loadthreads"),
            interval: header.find("intervalns")?,
        })
    }

    fn stream(self, row: Row<'_>) -> (String, Stream) {
        let rate = row.text(self.target).replace(',', ".");
        let target = rate.parse::<Rate>().ok();
        let rate = target.map_or(rate, |target| target.to_string());
        let load = self.load.and_then(|column| row.number(column).ok()).unwrap_or(0.0);
        let detail = Some(format!("{rate} fps, {}", condition_name(load as u32)));
        let application = row.text(self.method).to_lowercase();
        let stream = Stream { application, detail, target, ..Stream::default() };
        (stream.label(), stream)
    }
}

struct Own {
    columns: Columns,
    streams: Streams,
}

pub fn recognise(_above: &[Header], header: &Header) -> Recognised {
    boxed(Columns::new(header).map(|columns| Own { columns, streams: Streams::default() }))
}

impl Reader for Own {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        let columns @ Columns { method, target, load, interval } = self.columns;
        let nanos = number::whole(row.cell(interval)).map_or_else(|| row.time(interval, 1), Ok)?;
        let nanos = checked(nanos, 1, interval)?;
        let naming = [Some(method), Some(target), load];
        let place = self.streams.place(row, naming, || columns.stream(row));
        self.streams.all[place].frames.push(nanos);
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        Columns::new(header).map(|columns| self.columns = columns).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        column == self.columns.interval
    }

    fn stream_count(&self) -> usize {
        self.streams.all.len()
    }

    fn finish(self: Box<Self>) -> Capture {
        Capture::new(Format::Tickscope, "interval_ns", self.streams.all)
    }
}
