//! Captures in JSON: CapFrameX's, where each run is a stream, and the output of `simulate --json`.

use std::collections::BTreeMap;
use std::io::{BufReader, Read};

use serde::Deserialize;
use serde_json::Value;

use crate::base::frames::{Frames, Part, Sensor, SensorReading};
use crate::game::capture::limits::{MAX_STREAMS, too_many_streams};
use crate::game::capture::streams::program_name;
use crate::game::capture::{Capture, Format, Problem, Stream, number};
use crate::library::time::MILLISECOND;
use crate::model::motion::Fault;

/// The largest file. Its arrays are held whole, so this is what bounds the memory.
const MAX_BYTES: u64 = 256 << 20;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Document {
    info: Option<Info>,
    runs: Option<Vec<CapFrameXRun>>,
    #[serde(rename = "intervals_ns")]
    intervals_ns: Option<Vec<Cell>>,
    #[serde(rename = "present_intervals_ns")]
    present_intervals_ns: Option<Vec<Cell>>,
    #[serde(rename = "fault")]
    fault: Value,
    #[serde(rename = "format")]
    format: Option<String>,
    #[serde(rename = "speed_ratio")]
    speed_ratio: Option<Cell>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Info {
    process_name: Option<String>,
    game_name: Option<String>,
    processor: Option<String>,
    #[serde(rename = "GPU")]
    gpu: Option<String>,
    #[serde(rename = "OS")]
    os: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct CapFrameXRun {
    capture_data: Option<Box<Arrays>>,
    sensor_data2: Option<BTreeMap<String, SensorValues>>,
}

/// One sensor's values, at the times that the entry `MeasureTime` holds in seconds.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct SensorValues {
    name: Option<String>,
    r#type: Option<String>,
    values: Option<Vec<Cell>>,
}

/// Each sensor, with CapFrameX's name and type for it.
const SENSORS: [(Sensor, &str, &str); 6] = [
    (Sensor::GpuLoad, "GPU Core", "Load"),
    (Sensor::GpuClock, "GPU Core", "Clock"),
    (Sensor::GpuTemperature, "GPU Core", "Temperature"),
    (Sensor::CpuLoad, "CPU Total", "Load"),
    (Sensor::CpuClock, "CPU Max", "Clock"),
    (Sensor::CpuTemperature, "CPU Package", "Temperature"),
];

/// Parallel arrays.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Arrays {
    ms_between_presents: Option<Vec<Cell>>,
    ms_between_display_change: Option<Vec<Cell>>,
    dropped: Option<Vec<Cell>>,
    cpu_active: Option<Vec<Cell>>,
    gpu_active: Option<Vec<Cell>>,
    pc_latency: Option<Vec<Cell>>,
}

/// Where an object begins, if one does so on the first few lines: a fence or a comment may come first.
pub fn start(head: &[u8]) -> Option<usize> {
    let at = head.iter().position(|&byte| byte == b'{')?;
    let lines: Vec<&[u8]> = head[..at].split(|&byte| byte == b'\n').collect();
    let begins_line = lines.last()?.trim_ascii().is_empty();
    (begins_line && lines.iter().filter(|line| !line.trim_ascii().is_empty()).count() <= 3)
        .then_some(at)
}

/// Reads a file of `size` bytes, which for a pipe is 0.
pub fn read(
    mut head: Vec<u8>,
    start: usize,
    rest: impl Read,
    size: u64,
) -> Result<Capture, Problem> {
    let wrapped = !head[..start].trim_ascii().is_empty();
    // What comes first is blanked and not cut, so that every line keeps its number.
    head[..start].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    let mut text = head[..].chain(rest).take(if size > MAX_BYTES { 0 } else { MAX_BYTES + 1 });
    let mut parser =
        serde_json::Deserializer::from_reader(BufReader::with_capacity(64 << 10, &mut text));
    let document = Document::deserialize(&mut parser);
    let document =
        document.and_then(|whole| if wrapped { Ok(whole) } else { parser.end().map(|()| whole) });
    if text.limit() == 0 {
        let most = MAX_BYTES >> 20;
        return Err(Problem::new(format!(
            "a capture in JSON may be at most {most} MiB; cut it down"
        )));
    }
    let document = document.map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let cause =
            if error.is_eof() { "the JSON is cut short".to_owned() } else { error.to_string() };
        let line = Some(error.line() as u64).filter(|&line| line > 0);
        let cause = cause.replace(&place, &format!(" (column {})", error.column()));
        Problem { line, ..Problem::new(cause) }
    })?;
    match document {
        Document { runs: Some(runs), info, .. } => capframex(info.unwrap_or_default(), runs),
        Document {
            intervals_ns: Some(starts),
            present_intervals_ns: presents,
            fault,
            speed_ratio,
            ..
        } => {
            // Frames that start evenly may still be presented unevenly, and that is what is seen.
            let column = if presents.is_some() { "present_intervals_ns" } else { "intervals_ns" };
            let cells = presents.unwrap_or(starts);
            // A coarse clock gives frames of no length.
            let time = |cell: &Cell| number::frame_time(cell.0, 1).or((cell.0 == 0.0).then_some(0));
            let frames = cells.iter().filter_map(time);
            let mut capture =
                Capture::new(Format::Tickscope, column, vec![Stream::of(frames.collect())]);
            capture.simulated = speed_ratio.is_some();
            capture.by_game_clock = fault == Fault::Float32Clock.id();
            capture.skip_values(cells.len() - capture.streams[0].frames.intervals().len());
            Ok(capture)
        }
        Document { format: Some(format), .. } if format == "tickscope-preset" => {
            Err(Problem::new("this is a preset, not a capture; use `show` or `compare`"))
        }
        _ => Err(Problem::new("this JSON is not a CapFrameX capture: it has no `Runs`")),
    }
}

fn capframex(info: Info, runs: Vec<CapFrameXRun>) -> Result<Capture, Problem> {
    if runs.len() > MAX_STREAMS {
        return Err(Problem::new(too_many_streams()));
    }
    let mut capture = Capture::new(Format::CapFrameXJson, "MsBetweenPresents", Vec::new());
    let short = |text: String| text.trim().chars().take(200).collect::<String>();
    let facts = [("System", info.os), ("Processor", info.processor), ("Graphics", info.gpu)];
    for (label, value) in facts {
        capture.describe(label, value.map(short));
    }
    let name = info.process_name.or(info.game_name);
    let application = name.map(|name| program_name(&short(name))).unwrap_or_default();
    let (several, mut skipped) = (runs.len() > 1, 0);
    for (run, number) in runs.into_iter().zip(1..) {
        let frames = run.capture_data.unwrap_or_default();
        let [presents, changes, drops] =
            [frames.ms_between_presents, frames.ms_between_display_change, frames.dropped]
                .map(Option::unwrap_or_default);
        let parts = [
            (Part::Work, frames.cpu_active),
            (Part::Gpu, frames.gpu_active),
            (Part::Latency, frames.pc_latency),
        ];
        let detail = several.then(|| format!("run {number}"));
        let mut stream = Stream { application: application.clone(), detail, ..Stream::default() };
        // CapFrameX writes `false` for every frame where it was not told of drops.
        let is_flagged = drops.iter().any(|flag| flag.0 > 0.0);
        let has_changes = changes.iter().any(|change| change.0 > 0.0);
        for (index, present) in presents.iter().enumerate() {
            let dropped = if is_flagged {
                drops.get(index).map(|flag| flag.0 > 0.0)
            } else {
                // The first frame has no interval at the screen even if it was shown.
                let is_unshown =
                    |change: &Cell| index > 0 && (change.0 == 0.0 || change.0.is_nan());
                changes.get(index).filter(|_| has_changes).map(is_unshown)
            };
            let change = changes.get(index).filter(|_| dropped != Some(true));
            let change = change.and_then(|ms| number::frame_time(ms.0, MILLISECOND));
            change.inspect(|&interval| stream.frames.push_displayed(interval));
            let Some(interval) = number::frame_time(present.0, MILLISECOND) else {
                skipped += 1;
                continue;
            };
            stream.frames.push(interval);
            dropped.inspect(|&dropped| stream.frames.set_dropped(dropped));
            for (part, cells) in &parts {
                let cell = cells.as_ref().and_then(|cells| cells.get(index));
                let time = cell.and_then(|ms| number::frame_time(ms.0, MILLISECOND));
                time.inspect(|&time| stream.frames.set(*part, time));
            }
        }
        stream.frames.sensors = readings(&run.sensor_data2.unwrap_or_default(), &stream.frames);
        capture.streams.push(stream);
    }
    if capture.streams.iter().all(|stream| stream.frames.intervals().is_empty()) {
        return Err(Problem::new("no run has frame times in CaptureData.MsBetweenPresents"));
    }
    capture.skip_values(skipped);
    Ok(capture)
}

/// The sensors' values, each at the frame in which it was measured.
fn readings(all: &BTreeMap<String, SensorValues>, frames: &Frames) -> Vec<SensorReading> {
    let values_of = |&(sensor, name, kind): &(Sensor, &str, &str)| {
        let is_it = |it: &&SensorValues| {
            it.name.as_deref() == Some(name) && it.r#type.as_deref() == Some(kind)
        };
        Some((sensor, all.values().find(is_it)?.values.as_deref()?))
    };
    let known: Vec<_> = SENSORS.iter().filter_map(values_of).collect();
    let times = all.get("MeasureTime").and_then(|it| it.values.as_deref()).unwrap_or_default();
    let mut starts = frames.starts().enumerate().peekable();
    let reading = |(at, seconds): (usize, &Cell)| {
        while starts.next_if(|start| (start.1 as f64) < seconds.0 * 1e9).is_some() {}
        let values = known.iter().filter_map(|(sensor, values)| Some((*sensor, values.get(at)?.0)));
        Some(SensorReading::new(starts.peek()?.0, values))
    };
    times.iter().enumerate().map_while(reading).collect()
}

/// A number or a flag. Anything else is NaN, and so no frame time.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct Cell(f64);

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        let number = match value {
            Value::Bool(flag) => Some(flag.into()),
            Value::String(text) => number::decimal(text.trim().as_bytes()),
            other => other.as_f64(),
        };
        Self(number.unwrap_or(f64::NAN))
    }
}
