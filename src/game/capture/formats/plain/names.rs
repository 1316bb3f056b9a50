//! What a table's headings say: which column holds the frames, and in which unit.

use crate::game::capture::Unit;
use crate::game::capture::header::{Header, ascii_units};

/// How plainly a heading names frame times. The plainest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    FrameTime,
    /// What a game loop calls its frame time.
    DeltaTime,
    /// A span of something. It is a frame's only beside a column that counts or dates the rows.
    Span,
    /// A point in time. It is a frame's only beside a column that counts frames.
    Timestamp,
}

/// Each may also be written in the plural.
const NAMES: [(Meaning, &[&str]); 4] = [
    (Meaning::FrameTime, &["frametime", "frameinterval", "frameduration", "frame"]),
    (Meaning::DeltaTime, &["deltatime", "dt"]),
    (Meaning::Span, &["interval", "delta", "duration", ""]),
    (Meaning::Timestamp, &["timestamp", "datetime", "time", "elapsedtime", "elapsed", "t"]),
];
const FRAME_COUNTERS: [&str; 7] =
    ["frame", "frames", "frameid", "frameno", "framenumber", "frameindex", "framecount"];
const ROW_COUNTERS: [&str; 6] = ["index", "id", "i", "n", "tick", "fps"];

/// A column whose heading names a time.
#[derive(Debug, Clone, Copy)]
pub struct Named {
    pub column: usize,
    pub meaning: Meaning,
    pub unit: Option<Unit>,
}

fn times(header: &Header) -> impl Iterator<Item = Named> {
    header.keys.iter().enumerate().filter_map(|(column, key)| {
        let mut names =
            NAMES.iter().flat_map(|(meaning, names)| names.iter().map(|name| (*meaning, *name)));
        names.find_map(|(meaning, name)| {
            let rest = key.strip_prefix(name)?;
            // `delta_s` is in seconds, and `deltas` is not.
            let is_plural = rest == "s" && closing_unit(&header.cells[column]).is_none();
            let rest = if is_plural { "" } else { rest };
            let unit_of = |rest: &str| rest.strip_prefix("in").unwrap_or(rest).parse().ok();
            let after_plural = rest.strip_prefix('s').filter(|_| !name.is_empty());
            let unit = unit_of(rest).or_else(|| unit_of(after_plural?));
            let is_bare = rest.is_empty() && !["", "frame"].contains(&name);
            (unit.is_some() || is_bare).then_some(Named { column, meaning, unit })
        })
    })
}

/// The column that is most plainly named as frame times: by its name, then by having a unit, then
/// by coming first.
pub fn frame_column(header: &Header) -> Option<Named> {
    let counts_frames = header.any(&FRAME_COUNTERS).is_some() || header.keys.len() == 1;
    let has_rows = counts_frames || header.any(&ROW_COUNTERS).is_some() || clock(header).is_some();
    let clear = times(header).filter(|named| match named.meaning {
        Meaning::FrameTime | Meaning::DeltaTime => true,
        Meaning::Span => has_rows,
        Meaning::Timestamp => counts_frames,
    });
    clear.min_by_key(|named| (named.meaning, named.unit.is_none()))
}

/// The column that numbers the frames whose times are in `frame_column`.
pub fn frame_counter(header: &Header, frame_column: usize) -> Option<usize> {
    header.any(&FRAME_COUNTERS).filter(|&column| column != frame_column)
}

/// What the heading of a column that the user chose says about it.
pub fn chosen_column(header: &Header, column: usize) -> Named {
    times(header).find(|named| named.column == column).unwrap_or_else(|| {
        let heading = header.name(column);
        let unit = closing_unit(&heading).or_else(|| joined_unit(&heading));
        Named { column, meaning: Meaning::Span, unit }
    })
}

/// The column that says when each row was written.
pub fn clock(header: &Header) -> Option<Named> {
    let other = || {
        let column = header.any(&["seconds", "secs", "sec", "date"])?;
        let unit = header.keys[column].starts_with("sec").then_some(Unit::Seconds);
        Some(Named { column, meaning: Meaning::Timestamp, unit })
    };
    times(header).find(|named| named.meaning == Meaning::Timestamp).or_else(other)
}

/// Whether a lone column's heading is that of a sensor's reading. A longer line is a title.
pub fn names_a_sensor(heading: &str) -> bool {
    const READINGS: [&str; 14] = [
        "temp",
        "temperature",
        "celsius",
        "power",
        "watts",
        "voltage",
        "mhz",
        "rpm",
        "usage",
        "load",
        "percent",
        "memory",
        "ping",
        "latency",
    ];
    let heading = heading.to_lowercase();
    let words = || heading.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words().count() <= 3 && words().any(|word| READINGS.contains(&word))
}

/// Whether a lone column's heading is that of rates or frame numbers. `Game at 60 fps` is a title.
pub fn names_rates(key: &str) -> bool {
    let has_rate = ["fps", "framerate", "framespersec"].iter().any(|word| key.contains(word));
    let has_time = ["time", "interval", "delta"].iter().any(|word| key.contains(word));
    let is_title = !key.starts_with("fps") && key.contains(|c: char| c.is_ascii_digit());
    key == "frame" || has_rate && !has_time && !is_title
}

/// The unit at the end of a heading such as `Time (µs)`, `time_us` or `Times in us`. After a bare
/// space it is the last word of a title, as in `Among Us` or `Over 60 s`.
pub fn closing_unit(heading: &str) -> Option<Unit> {
    let heading = ascii_units(heading);
    let heading = heading.trim_end_matches(|c: char| !c.is_alphanumeric());
    let before = heading.trim_end_matches(char::is_alphanumeric);
    let lead = before.trim_end();
    let is_set_off = !lead.ends_with(char::is_alphanumeric) || lead.ends_with(" in");
    heading[before.len()..].parse().ok().filter(|_| is_set_off)
}

/// The unit in a heading such as `RenderUs`.
fn joined_unit(heading: &str) -> Option<Unit> {
    let last_word = &heading[heading.rfind(char::is_uppercase)?..];
    last_word.parse().ok().filter(|_| last_word.len() > 1)
}
