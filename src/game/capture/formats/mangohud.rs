//! MangoHud's logs. The header says neither the unit nor whether every frame is there.

use super::{Headless, Reader, Recognised, boxed};
use crate::base::duration::format_duration;
use crate::base::frames::{Sensor, SensorReading, total};
use crate::base::stats::{float_median, median};
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row, checked};
use crate::game::capture::{Capture, Format, Sampling, Stream, number};
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos};

/// The rows from which the unit, and the usual step of the clock, are judged.
const JUDGED_ROWS: usize = 10_000;

const SENSORS: [(Sensor, &[&str]); 6] = [
    (Sensor::GpuLoad, &["gpuload"]),
    (Sensor::GpuClock, &["gpucoreclock"]),
    (Sensor::GpuTemperature, &["gputemp"]),
    (Sensor::CpuLoad, &["cpuload"]),
    (Sensor::CpuClock, &["cpumhz"]),
    (Sensor::CpuTemperature, &["cputemp"]),
];

struct Columns {
    fps: Option<usize>,
    /// Releases before 0.6 have only the rate.
    frametime: Option<usize>,
    /// The one of those two that frame times come from.
    source: usize,
    elapsed: usize,
    sensors: Vec<(Sensor, usize)>,
}

impl Columns {
    fn new(header: &Header) -> Option<Self> {
        let (fps, frametime) = (header.find("fps"), header.find("frametime"));
        let (source, elapsed) = (frametime.or(fps)?, header.find("elapsed")?);
        Some(Self { fps, frametime, source, elapsed, sensors: header.columns_of(&SENSORS) })
    }
}

struct MangoHud {
    columns: Columns,
    capture: Capture,
    /// Frame times, taken for milliseconds until the end.
    frames: Vec<f64>,
    sensors: Vec<SensorReading>,
    /// Rate times frame time: about a thousand in milliseconds, and a million in microseconds.
    products: Vec<f64>,
    /// Frame times with the steps of the clock, which are equal where no frame is missing.
    pairs: Vec<(f64, f64)>,
    clock: Option<f64>,
    /// The number and the sum of the clock's steps, and the sum of their rows' frame times.
    steps: (f64, f64, f64),
}

impl MangoHud {
    fn new(above: &[Header], columns: Columns) -> Self {
        let column = if columns.frametime.is_some() { "frametime" } else { "fps" };
        let mut capture = Capture::new(Format::MangoHud, column, Vec::new());
        if let Some([names, values]) = above.array_windows().find(|[names, _]| is_system(names)) {
            let facts =
                [("System", "os"), ("Kernel", "kernel"), ("Processor", "cpu"), ("Graphics", "gpu")];
            // The values are not quoted, so a comma in one would shift the rest.
            for (label, key) in facts.into_iter().filter(|_| values.keys.len() <= names.keys.len())
            {
                capture
                    .describe(label, names.find(key).and_then(|at| values.cells.get(at).cloned()));
            }
        }
        let (frames, products, pairs) = (Vec::new(), Vec::new(), Vec::new());
        let (sensors, steps) = (Vec::new(), (0.0, 0.0, 0.0));
        Self { columns, capture, frames, sensors, products, pairs, clock: None, steps }
    }
}

fn is_system(line: &Header) -> bool {
    line.has("os") && line.has("kernel") && line.has("gpu")
}

pub fn recognise(above: &[Header], header: &Header) -> Recognised {
    let columns = Columns::new(header).filter(|c| c.fps.is_some() || above.iter().any(is_system));
    boxed(columns.map(|columns| MangoHud::new(above, columns)))
}

/// Up to 0.4.1, four unnamed columns follow the description of the system.
pub fn headless(lines: &[Header]) -> Option<Headless> {
    let at = lines.iter().position(is_system)? + 2;
    lines.get(at).filter(|row| row.cells.len() == 4)?;
    let names = ["fps", "cpu", "gpu", "elapsed"].map(String::from).to_vec();
    let header = Header { cells: names.clone(), keys: names };
    let reader = MangoHud::new(&lines[..at], Columns::new(&header)?);
    Some((at, header, Box::new(reader)))
}

impl Reader for MangoHud {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        let Columns { fps, frametime, source, elapsed, .. } = self.columns;
        let now = number::whole(row.cell(elapsed));
        let before = std::mem::replace(&mut self.clock, now);
        let frame = match frametime {
            Some(column) => row.time(column, MILLISECOND)?,
            None => Some(1e3 / row.number(source)?).filter(|ms| ms.is_finite()).unwrap_or(0.0),
        };
        checked(frame, MICROSECOND, source)?;
        let step = now.zip(before).map(|(now, before)| now - before).filter(|step| *step > 0.0);
        if let Some(step) = step {
            self.steps = (self.steps.0 + 1.0, self.steps.1 + step, self.steps.2 + frame);
        }
        if self.frames.len() < JUDGED_ROWS {
            let rate = fps.and_then(|fps| row.number(fps).ok()).filter(|fps| *fps > 0.0);
            self.products.extend(rate.map(|fps| fps * frame));
            self.pairs.extend(step.map(|step| (frame, step)));
        }
        // The first row may be dropped at the end, so the readings are placed as if it were.
        if self.frames.len() % SensorReading::EVERY == 1 {
            self.sensors.extend(row.sensors(self.frames.len() - 1, &self.columns.sensors));
        }
        self.frames.push(frame);
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        Columns::new(header).map(|columns| self.columns = columns).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        self.columns.source == column
    }

    fn finish(self: Box<Self>) -> Capture {
        let Self { columns, mut capture, frames, sensors, products, pairs, steps, .. } = *self;
        let in_microseconds = float_median(products).map_or_else(
            || float_median(frames.clone()).is_some_and(|frame| frame > 500.0),
            |product| product > 30_000.0,
        );
        let unit = if in_microseconds { MICROSECOND } else { MILLISECOND } as f64;
        let (count, span, covered) = steps;
        let near_one = |ratio: f64| (ratio * unit - 1.0).abs() < 0.02;
        // A pause in a full log spoils the sum, but not the median.
        let keeps_pace = float_median(pairs.iter().map(|(frame, step)| frame / step).collect())
            .is_none_or(|ratio| near_one(ratio) || near_one(covered / span));
        // Rows taken at about the frame rate keep pace too, but their clock does not stop for a hitch.
        let is_unfelt = |[before, own, after]: &[(f64, f64); 3]| {
            own.0 * unit > 1.5 * own.1.max(before.1).max(after.1) + MILLISECOND as f64
        };
        let complete =
            keeps_pace && pairs.array_windows().filter(|rows| is_unfelt(rows)).count() < 2;
        let mut intervals: Vec<_> =
            frames.into_iter().map(|frame| (frame * unit).round() as Nanos).collect();
        if has_junk_start(&intervals) {
            let first = format_duration(intervals.remove(0) as f64);
            capture.skipped_rows += 1;
            capture.warnings.push(format!(
                "Skipped the first row. Its value of {first} is not a frame time, because \
                 MangoHud had no earlier frame to count from."
            ));
        }
        if !complete || columns.frametime.is_none() {
            let clock_unit = if columns.frametime.is_some() { 1.0 } else { 1e3 };
            let row_interval = (count > 0.0).then(|| span / count * clock_unit);
            capture.sampling =
                Some(Sampling { row_interval, average_fps: rate_over_scenes(&intervals) });
        }
        let mut stream = Stream::of(intervals);
        stream.frames.sensors = sensors;
        capture.streams.push(stream);
        capture
    }
}

/// A log that starts with the game may count its first frame from when the machine started.
fn has_junk_start(frames: &[Nanos]) -> bool {
    let usual = median(frames.iter().skip(1).take(30).copied());
    usual.is_some_and(|usual| frames[0] / 20 > usual || frames[0] < usual / 30)
}

/// Samples come evenly in time, so a slow scene has more than its share of them, and samples over
/// their total time is too low. This is the mean rate of short stretches, where that matters.
fn rate_over_scenes(samples: &[Nanos]) -> Option<f64> {
    let rate = |stretch: &[Nanos]| stretch.len() as f64 * 1e9 / total(stretch);
    let weighed = samples.chunks(10).map(|stretch| rate(stretch) * stretch.len() as f64);
    Some(weighed.sum::<f64>() / samples.len() as f64).filter(|&mean| mean > 1.01 * rate(samples))
}
