//! What a capture holds, whichever tool wrote it.

use std::cmp::Reverse;

use super::{Problem, Recorded, RecordingNotes, Unit};
use crate::base::duration::format_duration;
use crate::base::frames::Frames;
use crate::base::text;
use crate::library::time::{Nanos, Rate};

/// The tool and layout of a capture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    PresentMon,
    Ocat,
    FrameView,
    #[strum(serialize = "capframex-json")]
    CapFrameXJson,
    #[strum(serialize = "capframex-csv")]
    CapFrameXCsv,
    MangoHud,
    Fraps,
    Afterburner,
    Tickscope,
    Recording,
    Plain,
}

impl Format {
    pub fn id(self) -> &'static str {
        self.into()
    }

    fn name(self) -> &'static str {
        match self {
            Self::PresentMon => "PresentMon",
            Self::Ocat => "OCAT",
            Self::FrameView => "FrameView",
            Self::CapFrameXJson | Self::CapFrameXCsv => "CapFrameX",
            Self::MangoHud => "MangoHud",
            Self::Fraps => "FRAPS",
            Self::Afterburner => "Afterburner",
            Self::Tickscope => "Tickscope",
            Self::Recording => "a Tickscope recording",
            Self::Plain => "a column of frame times",
        }
    }
}

/// One file of frame times.
#[derive(Debug, Clone, PartialEq)]
pub struct Capture {
    pub format: Format,
    /// The column that the presented intervals came from.
    pub column: String,
    /// The headings of all the table's columns.
    pub columns: Vec<String>,
    /// The unit in which a plain column was read.
    pub unit: Option<Unit>,
    /// Never empty. The first is the default: the longest that is not a compositor's.
    pub streams: Vec<Stream>,
    /// Set where rows were taken at an interval, so that most frames are missing.
    pub sampling: Option<Sampling>,
    /// What the log says of its machine, under the labels of `describe::host`.
    pub system: Vec<(&'static str, String)>,
    /// Whether `simulate` made these frames.
    pub simulated: bool,
    /// Whether a simulated game timed them with a faulty clock of its own.
    pub(super) by_game_clock: bool,
    /// Set for a file of `tickscope record`.
    pub recording: Option<RecordingNotes>,
    /// Whether the column's zeros were used, as on a clock too coarse for its frames.
    pub(super) keeps_zeros: bool,
    /// Rows that gave no frame.
    pub skipped_rows: u64,
    /// Which rows were skipped and why, and anything that had to be assumed.
    pub warnings: Vec<String>,
}

/// The frames of one swap chain, run or method.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stream {
    /// Empty where the log does not name it.
    pub application: String,
    pub process_id: Option<u64>,
    pub swap_chain: Option<String>,
    /// What else tells it from its neighbours, such as `run 2`.
    pub detail: Option<String>,
    /// The rate that was asked for, which only our own export knows.
    pub target: Option<Rate>,
    pub frames: Frames,
    /// Whether the log says that the game asked for vsync.
    pub has_vsync: bool,
    /// How many of its frames each real frame gives, where they include generated ones.
    pub multiplier: Option<f64>,
    /// Set for a stream of `tickscope record`.
    pub recorded: Option<Box<Recorded>>,
}

/// How a log that does not hold every frame was taken.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Sampling {
    /// The mean time from row to row.
    pub row_interval: Option<f64>,
    /// The rate, where samples over their total time would not give it.
    pub average_fps: Option<f64>,
}

impl Capture {
    pub(super) fn new(format: Format, column: impl Into<String>, streams: Vec<Stream>) -> Self {
        Self {
            format,
            column: column.into(),
            columns: Vec::new(),
            unit: None,
            keeps_zeros: false,
            streams,
            sampling: None,
            system: Vec::new(),
            simulated: false,
            by_game_clock: false,
            recording: None,
            skipped_rows: 0,
            warnings: Vec::new(),
        }
    }

    /// Notes a fact about the machine, if the log gave one.
    pub(super) fn describe(&mut self, label: &'static str, value: Option<String>) {
        let value = value.filter(|value| !super::number::is_missing(value.as_bytes()));
        self.system.extend(value.map(|value| (label, value)));
    }

    /// Counts values that were no frame times, where their lines are not known.
    pub(super) fn skip_values(&mut self, count: usize) {
        if count > 0 {
            self.skipped_rows += count as u64;
            self.warnings.push(format!("Skipped values that are not frame times: {count}."));
        }
    }

    /// Puts the default stream first, and refuses a capture with no frames.
    pub(super) fn finished(mut self) -> Result<Self, Problem> {
        self.streams.retain(|stream| !stream.frames.intervals().is_empty());
        if self.streams.is_empty() {
            return Err(Problem::new("there is a header, but no frame under it"));
        }
        // Where nothing at all was displayed, the tool did not watch the display.
        let is_unseen = |Stream { frames, .. }: &Stream| {
            let dropped = frames.dropped.as_ref().map(Vec::len);
            frames.displayed().is_empty()
                && dropped.is_none_or(|count| count == frames.intervals().len())
        };
        if self.streams.iter().all(is_unseen) {
            self.streams.iter_mut().for_each(|stream| stream.frames.dropped = None);
        }
        // Runs and methods are equals, and stay in their order. A recording has its own.
        if !matches!(self.format, Format::CapFrameXJson | Format::Tickscope | Format::Recording) {
            self.streams.sort_by_key(|stream| {
                (stream.is_compositor(), Reverse(stream.frames.intervals().len()))
            });
        }
        Ok(self)
    }

    /// The tool and the column.
    pub fn origin(&self) -> String {
        let tool = if self.simulated { "simulated frames" } else { self.format.name() };
        let column = Some(self.column.clone()).filter(|column| !column.is_empty());
        let read: Vec<String> =
            column.into_iter().chain(self.unit.map(|unit| format!("read in {unit}"))).collect();
        if read.is_empty() { tool.to_owned() } else { format!("{tool} ({})", read.join(", ")) }
    }

    /// For a sampled log: why it gets no verdict, and how to record one that does.
    pub fn sampling_notice(&self) -> Option<[String; 2]> {
        let every = self.sampling?.row_interval.map(format_duration);
        let remedy = match self.format {
            Format::MangoHud => {
                "Set log_interval=0 in MangoHud's configuration (0.6.0 or later) and record again."
            }
            _ => "Record with PresentMon, CapFrameX or FrameView, which log every frame.",
        };
        let why = format!(
            "This log is sampled: it has one row {}, not one for each frame, so it cannot show \
             lows, hitches or pacing.",
            every.map_or("for each polling period".to_owned(), |every| format!("every {every}"))
        );
        Some([why, remedy.to_owned()])
    }

    /// The stream with this number, counted from 1, or else the first whose label holds the text.
    pub fn find_stream(&self, wanted: &str) -> Result<usize, String> {
        let lower = wanted.trim().to_lowercase();
        let streams = || self.streams.iter();
        let found = match lower.parse::<usize>() {
            Ok(number) if (1..=self.streams.len()).contains(&number) => Some(number - 1),
            Ok(id) => streams().position(|stream| stream.process_id == Some(id as u64)),
            Err(_) => streams()
                .position(|stream| stream.application.to_lowercase() == lower)
                .or_else(|| streams().position(|s| s.label().to_lowercase().contains(&lower))),
        };
        found.ok_or_else(|| {
            let known = streams().take(12).zip(1..).map(|(s, n)| format!("{n} ({})", s.name()));
            let known: Vec<String> = known.collect();
            text::unknown("stream", wanted, &known.iter().map(String::as_str).collect::<Vec<_>>())
        })
    }
}

impl Stream {
    pub(super) fn of(intervals: Vec<Nanos>) -> Self {
        Self { frames: intervals.into(), ..Self::default() }
    }

    fn is_compositor(&self) -> bool {
        self.application.eq_ignore_ascii_case("dwm.exe")
    }

    /// The application, or a stand-in where the log names none.
    pub fn name(&self) -> &str {
        if self.application.is_empty() { "Unnamed program" } else { &self.application }
    }

    /// The name, with all that tells it from the other streams.
    pub fn label(&self) -> String {
        let parts = [
            Some(self.name().to_owned()),
            self.process_id.map(|id| format!("process {id}")),
            self.swap_chain.as_ref().map(|address| format!("swap chain {address}")),
            self.detail.clone(),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// A program's name without its folder, which may name a person.
pub(super) fn program_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}
