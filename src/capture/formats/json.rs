//! Captures in JSON: CapFrameX's, where each run is a stream, and the output of `simulate --json`.

use std::fmt;
use std::io::{self, BufReader, Read};
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};
use serde_json::Value;

use crate::capture::record::program_name;
use crate::capture::{Capture, Format, MAX_LINE, MAX_ROWS, MAX_STREAMS, Problem, Stream, number};
use crate::time::MILLISECOND;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Document {
    info: Option<Info>,
    runs: Option<Bounded<CapFrameXRun>>,
    #[serde(rename = "intervals_ns")]
    intervals_ns: Option<Bounded<Cell>>,
    #[serde(rename = "format")]
    format: Option<Text>,
    #[serde(rename = "speed_ratio")]
    speed_ratio: Option<Cell>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Info {
    process_name: Option<Text>,
    game_name: Option<Text>,
    processor: Option<Text>,
    #[serde(rename = "GPU")]
    gpu: Option<Text>,
    #[serde(rename = "OS")]
    os: Option<Text>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct CapFrameXRun {
    capture_data: Option<Frames>,
}

/// Parallel arrays.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Frames {
    ms_between_presents: Option<Bounded<Cell>>,
    ms_between_display_change: Option<Bounded<Cell>>,
    dropped: Option<Bounded<Cell>>,
}

/// Where an object begins, if one does so on the first few lines: a fence or a comment may come first.
pub fn start(head: &[u8]) -> Option<usize> {
    let at = head.iter().position(|&byte| byte == b'{')?;
    let lines: Vec<&[u8]> = head[..at].split(|&byte| byte == b'\n').collect();
    let begins_line = lines.last()?.trim_ascii().is_empty();
    (begins_line && lines.iter().filter(|line| !line.trim_ascii().is_empty()).count() <= 3)
        .then_some(at)
}

pub fn read(mut head: Vec<u8>, start: usize, rest: impl Read) -> Result<Capture, Problem> {
    let wrapped = !head[..start].trim_ascii().is_empty();
    // What comes first is blanked and not cut, so that every line keeps its number.
    head[..start].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    let text = head[..].chain(rest);
    let text = BufReader::with_capacity(
        64 << 10,
        ShortTokens { text, quoted: false, escaped: false, length: 0 },
    );
    let mut parser = serde_json::Deserializer::from_reader(text);
    let document = Document::deserialize(&mut parser);
    let document =
        document.and_then(|whole| if wrapped { Ok(whole) } else { parser.end().map(|()| whole) });
    let document = document.map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let cause =
            if error.is_eof() { "the JSON is cut short".to_owned() } else { error.to_string() };
        let line = Some(error.line() as u64).filter(|&line| line > 0);
        Problem { line, cause: cause.replace(&place, &format!(" (column {})", error.column())) }
    })?;
    match document {
        Document { runs: Some(runs), info, .. } => capframex(info.unwrap_or_default(), runs.0),
        Document { intervals_ns: Some(Bounded(cells)), speed_ratio, .. } => {
            let frames = cells.iter().filter_map(|cell| number::frame_time(cell.0, 1));
            let mut capture =
                Capture::new(Format::Tickscope, "intervals_ns", vec![Stream::of(frames.collect())]);
            capture.simulated = speed_ratio.is_some();
            capture.skip_values(cells.len() - capture.streams[0].presented.len());
            Ok(capture)
        }
        Document { format: Some(Text(format)), .. } if format == "tickscope-preset" => {
            Err(Problem::new("this is a preset, not a capture; use `show` or `compare`"))
        }
        _ => Err(Problem::new("this JSON is no CapFrameX capture: it has no `Runs`")),
    }
}

fn capframex(info: Info, runs: Vec<CapFrameXRun>) -> Result<Capture, Problem> {
    let mut capture = Capture::new(Format::CapFrameXJson, "MsBetweenPresents", Vec::new());
    let facts = [("System", info.os), ("Processor", info.processor), ("Graphics", info.gpu)];
    for (label, value) in facts {
        capture.describe(label, value.map(|text| text.0));
    }
    let name = info.process_name.or(info.game_name);
    let application = name.map(|name| program_name(&name.0)).unwrap_or_default();
    let (several, mut skipped) = (runs.len() > 1, 0);
    for (run, number) in runs.into_iter().zip(1..) {
        let frames = run.capture_data.unwrap_or_default();
        let [presents, changes, drops] =
            [frames.ms_between_presents, frames.ms_between_display_change, frames.dropped]
                .map(|cells| cells.map(|cells| cells.0).unwrap_or_default());
        let detail = several.then(|| format!("run {number}"));
        let mut stream = Stream { application: application.clone(), detail, ..Stream::default() };
        for (index, present) in presents.iter().enumerate() {
            let dropped = drops.get(index).map(|flag| flag.0 > 0.0);
            let change = changes.get(index).filter(|_| dropped != Some(true));
            stream.displayed.extend(change.and_then(|ms| number::frame_time(ms.0, MILLISECOND)));
            match number::frame_time(present.0, MILLISECOND) {
                Some(interval) => stream.present(interval, dropped),
                None => skipped += 1,
            }
        }
        capture.streams.push(stream);
    }
    if capture.streams.iter().all(|stream| stream.presented.is_empty()) {
        return Err(Problem::new("no run has frame times in CaptureData.MsBetweenPresents"));
    }
    capture.skip_values(skipped);
    Ok(capture)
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

/// A name, cut to 200 letters.
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self(String::new()))
    }
}

impl Visitor<'_> for Text {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes).trim().chars().take(200).collect()))
    }
}

/// What an array's item counts for against the limit on rows.
trait Weight {
    fn rows(&self) -> usize;
}

impl Weight for Cell {
    fn rows(&self) -> usize {
        1
    }
}

impl Weight for CapFrameXRun {
    fn rows(&self) -> usize {
        let arrays = self.capture_data.iter().flat_map(|frames| {
            [&frames.ms_between_presents, &frames.ms_between_display_change, &frames.dropped]
        });
        // The least weight holds the number of runs to the limit on streams.
        arrays.flatten().map(|cells| cells.0.len()).fold(MAX_ROWS / MAX_STREAMS, usize::max)
    }
}

/// An array that is refused as soon as it passes the limit.
struct Bounded<T>(Vec<T>);

impl<'de, T: Deserialize<'de> + Weight> Deserialize<'de> for Bounded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Items(PhantomData))
    }
}

struct Items<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Weight> Visitor<'de> for Items<T> {
    type Value = Bounded<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Bounded<T>, A::Error> {
        let (mut items, mut rows) = (Vec::new(), 0);
        while let Some(item) = array.next_element::<T>()? {
            rows += item.rows();
            if rows > MAX_ROWS {
                return Err(A::Error::custom(super::too_many_rows()));
            }
            items.push(item);
        }
        Ok(Bounded(items))
    }
}

/// Refuses a string, number or gap with no end. JSON needs no line ends, so lines are no measure.
struct ShortTokens<R> {
    text: R,
    quoted: bool,
    escaped: bool,
    length: usize,
}

impl<R: Read> Read for ShortTokens<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.length > MAX_LINE {
            return Err(io::Error::other(format!("a value runs past {} MiB", MAX_LINE >> 20)));
        }
        let count = self.text.read(buffer)?;
        for &byte in &buffer[..count] {
            self.quoted ^= byte == b'"' && !self.escaped;
            self.escaped = byte == b'\\' && !self.escaped;
            self.length = if byte == b',' && !self.quoted { 0 } else { self.length + 1 };
        }
        Ok(count)
    }
}
