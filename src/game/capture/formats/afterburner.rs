//! MSI Afterburner's hardware monitoring log, which has one row for each polling period.

use super::{Reader, Recognised, boxed};
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row, checked};
use crate::game::capture::{Capture, Format, Sampling, Stream};
use crate::library::time::{MILLISECOND, Nanos};

#[derive(Clone, Copy)]
struct Columns {
    /// The kind of each line: 2 names the columns, and 80 is a sample.
    code: usize,
    frametime: Option<usize>,
    framerate: Option<usize>,
}

impl Columns {
    fn new(header: &Header) -> Option<Self> {
        let (frametime, framerate) = (header.find("frametime"), header.find("framerate"));
        let code = header.any(&["02", "2"]).filter(|_| frametime.or(framerate).is_some())?;
        Some(Self { code, frametime, framerate })
    }
}

struct Afterburner {
    columns: Columns,
    samples: Vec<Nanos>,
    /// The sum and the number of the logged rates.
    rates: (f64, f64),
}

fn names_columns(above: &[Header], line: &Header) -> bool {
    let is_banner = |key: &String| key.starts_with("hardwaremonitoringlog");
    line.any(&["02", "2"]).is_some() && above.iter().flat_map(|line| &line.keys).any(is_banner)
}

pub fn recognise(above: &[Header], header: &Header) -> Recognised {
    let columns = Columns::new(header).filter(|_| names_columns(above, header));
    boxed(columns.map(|columns| Afterburner { columns, samples: Vec::new(), rates: (0.0, 0.0) }))
}

pub fn refusal(above: &[Header], line: &Header) -> Option<String> {
    let is_first = !above.iter().any(|earlier| earlier.any(&["02", "2"]).is_some());
    (is_first && names_columns(above, line) && Columns::new(line).is_none()).then(|| {
        "this Afterburner log has no Framerate or Frametime column; record with PresentMon, \
         CapFrameX or FrameView, which log every frame"
            .to_owned()
    })
}

impl Reader for Afterburner {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        let Columns { code, frametime, framerate } = self.columns;
        match row.number(code)? as u32 {
            80 => {}
            2 => return Err(Skip::Unreadable(code)),
            _ => return Ok(()),
        }
        let rate = framerate.and_then(|column| row.number(column).ok()).filter(|fps| *fps > 0.0);
        self.samples.push(match (frametime, rate) {
            (Some(column), _) => row.frame_time(column, MILLISECOND)?,
            (None, fps) => {
                checked(fps.map_or(0.0, |fps| 1e3 / fps), MILLISECOND, framerate.unwrap_or(code))?
            }
        });
        if let Some(fps) = rate {
            self.rates = (self.rates.0 + fps, self.rates.1 + 1.0);
        }
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        Columns::new(header).map(|columns| self.columns = columns).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        [self.columns.frametime, self.columns.framerate].contains(&Some(column))
    }

    /// The lines that describe a column have their own length.
    fn has_loose_cells(&self, _row: Row<'_>) -> bool {
        true
    }

    fn finish(self: Box<Self>) -> Capture {
        let column = if self.columns.frametime.is_some() { "Frametime" } else { "Framerate" };
        // Frametime runs well above the mean frame time of its period, so it gives no rate.
        let average_fps = (self.rates.1 > 0.0).then(|| self.rates.0 / self.rates.1);
        Capture {
            sampling: Some(Sampling { row_interval: None, average_fps }),
            ..Capture::new(Format::Afterburner, column, vec![Stream::of(self.samples)])
        }
    }
}
