//! PresentMon in all its layouts, and the tools that build on its columns: OCAT, FrameView and
//! CapFrameX's CSV.

use super::generated::GeneratedRows;
use super::streams::Streams;
use super::{Reader, Recognised, boxed};
use crate::base::frames::{Part, Sensor, SensorReading};
use crate::game::capture::error::Skip;
use crate::game::capture::header::{Header, Row, checked};
use crate::game::capture::streams::program_name;
use crate::game::capture::{Capture, Format, Stream, number};
use crate::library::time::{MILLISECOND, Nanos};

/// Each fact about the machine, and the keys under which the tools give it.
const FACTS: [(&str, &[&str]); 4] = [
    ("System", &["os"]),
    ("Processor", &["processor", "cpu"]),
    ("Graphics", &["gpu"]),
    ("Resolution", &["resolution"]),
];

/// Each part of a frame, and the keys under which the releases give it.
const PARTS: [(Part, &[&str]); 6] = [
    (Part::Work, &["mscpubusy", "cpubusy"]),
    (Part::Gpu, &["msgpubusy", "gpubusy", "msgpuactive"]),
    (Part::Present, &["msinpresentapi"]),
    (Part::AnimationError, &["msanimationerror", "animationerror"]),
    (Part::Compile, &["mspsocompiletime"]),
    (Part::Latency, &["mspclatency", "pclatency"]),
];

/// Each sensor, and its keys in FrameView and in PresentMon's capture application.
const SENSORS: [(Sensor, &[&str]); 6] = [
    (Sensor::GpuLoad, &["gpu0util", "gpuutilization"]),
    (Sensor::GpuClock, &["gpu0clkmhz", "gpufrequency"]),
    (Sensor::GpuTemperature, &["gpu0tempc", "gputemperature"]),
    (Sensor::CpuLoad, &["cpuutil", "cpuutilization"]),
    (Sensor::CpuClock, &["cpuclkmhz", "cpufrequency"]),
    (Sensor::CpuTemperature, &["cpupackagetempc", "cputemperature"]),
];

struct Columns {
    /// The application, the process and the swap chain.
    naming: [Option<usize>; 3],
    time: usize,
    /// Release 2.0 has no frame time: `time` is the busy part, and this is the rest.
    wait: Option<usize>,
    displayed: Option<usize>,
    dropped: Option<usize>,
    /// Without a `dropped` column, the one that has no value for a dropped frame.
    shown: Option<usize>,
    frame_type: Option<usize>,
    multiplier: Option<usize>,
    present_mode: Option<usize>,
    sync_interval: Option<usize>,
    /// The latency from any input, for a game that does not mark its frames for the first kind.
    input_latency: Option<usize>,
    parts: Vec<(Part, usize)>,
    sensors: Vec<(Sensor, usize)>,
}

impl Columns {
    fn new(header: &Header, chosen: Option<&str>) -> Option<Self> {
        let naming = ["application", "processid", "swapchainaddress"].map(|key| header.find(key));
        let named = naming.iter().any(Option::is_some);
        let whole = header
            .any(&["msbetweenpresents", "msbetweenapppresents"])
            .or(header.any(&["frametime", "msbetweenappstart"]).filter(|_| named));
        let (time, wait) = match (chosen, whole) {
            (Some(name), _) => (header.named(name).filter(|_| named)?, None),
            (None, Some(time)) => (time, None),
            (None, None) => (header.find("cpubusy")?, Some(header.find("cpuwait")?)),
        };
        Some(Self {
            naming,
            time,
            wait,
            displayed: header.any(&["msbetweendisplaychange", "displayedtime"]),
            dropped: header.find("dropped"),
            shown: header.any(&["displayedtime", "msuntildisplayed"]),
            frame_type: header.find("frametype"),
            multiplier: header.find("framegenmultiplier"),
            present_mode: header.find("presentmode"),
            sync_interval: header.find("syncinterval"),
            input_latency: header.any(&["msallinputtophotonlatency", "allinputtophotonlatency"]),
            parts: header.columns_of(&PARTS),
            sensors: header.columns_of(&SENSORS),
        })
    }

    fn presented(&self, row: Row<'_>) -> Result<Nanos, Skip> {
        let wait = self.wait.map_or(Ok(0.0), |wait| row.time(wait, MILLISECOND))?;
        checked(row.time(self.time, MILLISECOND)? + wait, MILLISECOND, self.time)
    }

    fn is_dropped(&self, row: Row<'_>) -> Option<bool> {
        let flag = self.dropped.filter(|&flag| !number::is_missing(row.cell(flag)));
        let is_set = |flag| {
            row.number(flag).is_ok_and(|flag| flag > 0.0)
                || row.cell(flag).eq_ignore_ascii_case(b"true")
        };
        let is_empty = |shown| matches!(row.frame_time(shown, MILLISECOND), Err(Skip::Missing(_)));
        flag.map(is_set).or_else(|| self.shown.map(is_empty))
    }

    /// Whether the row is a frame that a driver made.
    fn is_generated(&self, row: Row<'_>) -> bool {
        let maker = self.frame_type.and_then(|column| row.cell(column).get(..3));
        maker.is_some_and(|maker| {
            [b"AMD", b"Int", b"NVI"].iter().any(|m| maker.eq_ignore_ascii_case(*m))
        })
    }

    /// FrameView does not mark generated rows, but says how many pictures each real frame gives.
    fn multiplier(&self, row: Row<'_>) -> Option<f64> {
        row.number(self.multiplier?).ok().filter(|by| *by > 1.0)
    }

    fn stream(&self, row: Row<'_>) -> (String, Stream) {
        let [application, process, chain] = self.naming;
        let application = program_name(&application.map(|at| row.text(at)).unwrap_or_default());
        let process_id = process.and_then(|at| number::whole(row.cell(at))).map(|id| id as u64);
        let swap_chain = chain.map(|at| row.text(at)).filter(|address| !address.is_empty());
        // Releases pad the address differently.
        let address = swap_chain.as_deref().unwrap_or_default().to_lowercase();
        let address = address.trim_start_matches("0x").trim_start_matches('0');
        let identity = format!("{}\n{process_id:?}\n{address}", application.to_lowercase());
        (identity, Stream { application, process_id, swap_chain, ..Stream::default() })
    }
}

struct PresentMon {
    columns: Columns,
    chosen: Option<String>,
    streams: Streams,
    /// One for each stream.
    generated: Vec<GeneratedRows>,
    capture: Capture,
    /// Facts about the machine that the first row holds.
    facts: Vec<(&'static str, usize)>,
}

pub fn recognise(above: &[Header], header: &Header, chosen: Option<&str>) -> Recognised {
    boxed(Columns::new(header, chosen).map(|columns| {
        let notes: Vec<(String, String)> = above.iter().filter_map(note).collect();
        let format = if notes.iter().any(|(key, _)| key == "gamename" || key == "processname") {
            Format::CapFrameXCsv
        } else if header.has("resolution") && header.has("gpu") && header.has("cpu") {
            Format::FrameView
        } else if header.has("motherboard") || header.has("msbetweenapppresents") {
            Format::Ocat
        } else if columns.naming[0].is_none() && header.find("msbetweenpresents") == Some(0) {
            Format::CapFrameXCsv
        } else {
            Format::PresentMon
        };
        let names = [Some(columns.time), columns.wait].into_iter().flatten();
        let column = names.map(|at| header.name(at)).collect::<Vec<_>>().join("+");
        let mut capture = Capture::new(format, column, Vec::new());
        let mut facts = Vec::new();
        for (label, keys) in FACTS {
            // `GPU #` has the key of `GPU`, so here the name itself is compared.
            let is_it = |name: &String| keys.iter().any(|key| key.eq_ignore_ascii_case(name));
            match notes.iter().find(|note| is_it(&note.0)) {
                Some((_, value)) => capture.describe(label, Some(value.clone())),
                None => facts.extend(header.cells.iter().position(is_it).map(|at| (label, at))),
            }
        }
        let (chosen, streams) = (chosen.map(str::to_owned), Streams::default());
        PresentMon { columns, chosen, streams, generated: Vec::new(), capture, facts }
    }))
}

/// The key and value of one of CapFrameX's `//key=value` lines.
fn note(line: &Header) -> Option<(String, String)> {
    let text = line.cells.iter().find_map(|cell| cell.strip_prefix("//"))?;
    text.split_once('=').map(|(key, value)| (key.trim().to_lowercase(), value.trim().to_owned()))
}

impl Reader for PresentMon {
    fn row(&mut self, row: Row<'_>) -> Result<(), Skip> {
        let columns = &self.columns;
        let presented = columns.presented(row);
        let dropped = columns.is_dropped(row);
        let displayed = columns.displayed.filter(|_| dropped != Some(true));
        let displayed = displayed.and_then(|column| row.frame_time(column, MILLISECOND).ok());
        let is_generated = columns.is_generated(row);
        if displayed.is_none() && !is_generated {
            presented?;
        }
        let place = self.streams.place(row, columns.naming, || columns.stream(row));
        self.generated.resize_with(self.streams.all.len(), GeneratedRows::default);
        let (stream, generated) = (&mut self.streams.all[place], &mut self.generated[place]);
        let frames = &mut stream.frames;
        // CapFrameX does not always fill in its flag. The first frame shown has no interval either.
        let unshown = self.capture.format == Format::CapFrameXCsv
            && displayed.is_none()
            && !frames.displayed().is_empty();
        displayed.inspect(|&interval| frames.push_displayed(interval));
        let multiplier = columns.multiplier(row);
        stream.multiplier = multiplier.or(stream.multiplier);
        if is_generated || multiplier.is_some() {
            frames.generated.push(frames.intervals().len() as u32);
        }
        if is_generated {
            generated.add(presented.ok(), displayed, frames);
            return Ok(());
        }
        frames.push(generated.frame_time(presented?, displayed));
        dropped.inspect(|&dropped| frames.set_dropped(dropped || unshown));
        for &(part, column) in &columns.parts {
            number::part_time(row.cell(column)).inspect(|&time| frames.set(part, time));
        }
        let newest = frames.intervals().len() - 1;
        if frames.part(Part::Latency, newest).is_none() {
            let latency = columns.input_latency.and_then(|at| number::part_time(row.cell(at)));
            latency.inspect(|&time| frames.set(Part::Latency, time));
        }
        if columns.present_mode.is_some_and(|column| row.cell(column).starts_with(b"Composed")) {
            frames.set_composed();
        }
        if newest % SensorReading::EVERY == 0 {
            frames.sensors.extend(row.sensors(newest, &columns.sensors));
            let interval = columns.sync_interval.and_then(|column| row.number(column).ok());
            stream.has_vsync = interval.is_some_and(|interval| interval >= 1.0);
        }
        for (label, column) in self.facts.drain(..) {
            self.capture.describe(label, Some(row.text(column)));
        }
        Ok(())
    }

    fn adopt(&mut self, header: &Header) -> bool {
        Columns::new(header, self.chosen.as_deref()).map(|columns| self.columns = columns).is_some()
    }

    fn needs(&self, column: usize) -> bool {
        let Columns { time, wait, displayed, .. } = self.columns;
        [Some(time), wait, displayed].contains(&Some(column))
    }

    /// OCAT's first row describes the hardware, and does not always quote it.
    fn has_loose_cells(&self, _row: Row<'_>) -> bool {
        self.capture.format == Format::Ocat && self.streams.all.is_empty()
    }

    fn stream_count(&self) -> usize {
        self.streams.all.len()
    }

    fn finish(self: Box<Self>) -> Capture {
        Capture { streams: self.streams.all, ..self.capture }
    }
}
