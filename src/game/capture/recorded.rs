//! What only our own recordings hold, and how they are written.

use std::io::{self, Write};

use strum::{EnumCount, IntoEnumIterator};

use super::header::Header;
use super::{Evidence, HoldUp, Intent};
use crate::base::display::Display;
use crate::base::system::game::Launch;
use crate::base::text;
use crate::library::limiter::{Method, Placement};
use crate::library::probe::ring::{Path, Sample, Translator};
use crate::library::time::{MICROSECOND, Nanos, Rate};

/// The facts about the machine that a recording keeps. The first four are `describe::host`'s.
pub(super) const MACHINE: [&str; 8] = [
    "System",
    "Kernel",
    "Processor",
    "Logical cores",
    "GPU",
    "Driver",
    "Display",
    "Display server",
];

/// The label of the note that says how a game ended, if it ended badly.
pub const GAME_ENDED: &str = "Game ended";
/// A shorter wait for a core is part of any wake-up, and is not written.
const LEAST_QUEUE: Nanos = 200 * MICROSECOND;

/// What a recording says about the whole run.
#[derive(Debug, Clone, PartialEq)]
pub struct RecordingNotes {
    /// How the game was started. Only its launcher enters the file.
    pub launch: Launch,
    pub intent: Intent,
    /// The caps that it began with, where none is the game's own pace. Several take turns.
    pub caps: Vec<Option<Rate>>,
    pub method: Method,
    pub placement: Placement,
    /// The limiter that the last benchmark advised on that machine, and the rate that it measured.
    pub advised: Option<(Method, Rate)>,
    pub machine: Vec<(&'static str, String)>,
    pub lost_frames: u64,
    /// Whether the names of other programs may enter the file.
    pub keeps_names: bool,
    /// As read from the file, in order of time.
    pub hold_ups: Vec<HoldUp>,
}

impl Default for RecordingNotes {
    fn default() -> Self {
        Self {
            launch: Launch::default(),
            intent: Intent::default(),
            caps: vec![None],
            method: Method::Adaptive,
            placement: Placement::default(),
            advised: None,
            machine: Vec::new(),
            lost_frames: 0,
            keeps_names: false,
            hold_ups: Vec::new(),
        }
    }
}

/// Reads a rate, or `off` for no cap.
pub fn parse_cap(text: &str) -> Result<Option<Rate>, crate::library::time::RateError> {
    if text.trim().eq_ignore_ascii_case("off") { Ok(None) } else { text.parse().map(Some) }
}

impl RecordingNotes {
    fn lines(&self) -> Vec<(&'static str, String)> {
        let Intent { fps, display: Display { hz: display_hz, vrr } } = self.intent;
        let cap = |cap: &Option<Rate>| cap.map_or("off".to_owned(), |cap| cap.to_string());
        let notes = [
            ("Tickscope recording", Some("1".to_owned())),
            ("Started by", self.launch.note()),
            ("Meant fps", fps.map(|fps| fps.to_string())),
            ("Display Hz", display_hz.map(|hz| hz.to_string())),
            ("Variable refresh", vrr.then(|| "yes".to_owned())),
            ("Caps", Some(self.caps.iter().map(cap).collect::<Vec<_>>().join(" "))),
            ("Cap method", Some(self.method.to_string())),
            ("Cap placement", Some(self.placement.to_string())),
            ("Advised method", self.advised.map(|advised| advised.0.to_string())),
            ("Advised at fps", self.advised.map(|advised| advised.1.to_string())),
        ];
        let machine = self.machine.iter().filter(|fact| MACHINE.contains(&fact.0));
        let notes = notes.into_iter().filter_map(|(name, value)| Some((name, value?)));
        notes.chain(machine.map(|(label, value)| (*label, text::spreadsheet_cell(value)))).collect()
    }

    /// A note that is missing or cannot be read keeps its default.
    pub(super) fn read(lines: &[Header]) -> Self {
        let note = |name: &str| {
            lines.iter().find(|line| line.named(name) == Some(0))?.cells.get(1).cloned()
        };
        let word = |name: &str| note(name).map(|value| value.to_lowercase().replace(',', "."));
        let rate = |name: &str| word(name)?.parse::<Rate>().ok();
        let method = |name: &str| word(name)?.parse::<Method>().ok();
        let caps = word("Caps").unwrap_or_default();
        Self {
            launch: Launch::from_note(&note("Started by").unwrap_or_default()),
            intent: Intent {
                fps: rate("Meant fps"),
                display: Display {
                    hz: rate("Display Hz"),
                    vrr: word("Variable refresh").is_some_and(|word| word == "yes"),
                },
            },
            caps: caps.split_whitespace().filter_map(|cap| parse_cap(cap).ok()).collect(),
            method: method("Cap method").unwrap_or(Method::Adaptive),
            placement: word("Cap placement").and_then(|id| id.parse().ok()).unwrap_or_default(),
            advised: method("Advised method").zip(rate("Advised at fps")),
            machine: MACHINE.into_iter().filter_map(|label| Some((label, note(label)?))).collect(),
            lost_frames: 0,
            keeps_names: false,
            hold_ups: Vec::new(),
        }
    }
}

/// What a recording knows about one stream, beside the parts of its frames.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recorded {
    pub window: u64,
    pub path: Option<Path>,
    /// What presents for the game. The frames' parts are then those of the game's own thread.
    pub translator: Option<Translator>,
    /// Our cap on these frames.
    pub cap: Option<Rate>,
    /// The frames at its start that are loading, and not play. The figures leave them out.
    pub start_up: usize,
    /// The place of the first frame in each of the cap's turns.
    pub blocks: Vec<usize>,
    /// One entry for each frame that slept.
    pub sleeps: Vec<Sleeps>,
    /// For the frames that were checked: the place, and how much of the work was time off the CPU.
    pub unseen: Vec<(usize, Nanos)>,
    /// For the frames in which the presenting thread waited for a core: the place, and for how long.
    pub queued: Vec<(usize, Nanos)>,
    /// For the slow frames: the place, and what was seen.
    pub evidence: Vec<(usize, Evidence)>,
}

/// The sleeps of one frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sleeps {
    pub frame: u32,
    pub count: u32,
    pub whole_ms: u32,
    pub to_deadline: u32,
    /// What one of them, picked at random, asked for and got.
    pub one_asked: Nanos,
    pub one_got: Nanos,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Column {
    AtNs,
    Program,
    Process,
    Window,
    Path,
    CapFps,
    Block,
    IntervalNs,
    WorkNs,
    PresentNs,
    SleepNs,
    SpinNs,
    CapNs,
    UnseenNs,
    SleepAskedNs,
    Sleeps,
    WholeMsSleeps,
    DeadlineSleeps,
    OneAskedNs,
    OneGotNs,
    /// Set in a row that is no frame. A count of 0 says that the file stopped growing there.
    LostFrames,
    /// These are set in a row that is a hold-up, and no frame.
    HeldAtNs,
    HeldSpanNs,
    HeldNs,
    HeldCause,
    HeldBy,
    /// The first release wrote none of the columns from here on.
    Translator,
    QueuedNs,
    Evidence,
    Thread,
    Code,
    /// These are set in a row that is a note, for a fact that was not known at the start.
    Note,
    NoteText,
}

impl Column {
    pub const COUNT: usize = <Self as EnumCount>::COUNT;

    pub fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    pub fn is_figure(self) -> bool {
        let is_text = matches!(
            self,
            Self::Program | Self::Path | Self::CapFps | Self::HeldCause | Self::HeldBy
        );
        self == Self::QueuedNs || (self.is_needed() && !is_text)
    }

    pub fn is_needed(self) -> bool {
        (self as usize) < Self::Translator as usize
    }
}

/// A frame on its way into the file.
pub struct RecordedFrame<'a> {
    pub sample: &'a Sample,
    /// When it began, counted from the start of the first frame.
    pub at: Nanos,
    pub cap: Option<Rate>,
    pub block: u64,
    pub work: Nanos,
    pub evidence: Option<Evidence>,
}

impl RecordedFrame<'_> {
    fn cell(&self, column: Column) -> Option<String> {
        let &Sample { spent, one_sleep, is_split, .. } = self.sample;
        let part = match column {
            Column::AtNs => return Some(self.at.to_string()),
            Column::Program => {
                let name = String::from_utf8_lossy(&self.sample.name);
                return Some(text::spreadsheet_cell(name.trim_end_matches(['\0', '\u{fffd}'])));
            }
            Column::Process => return Some(self.sample.process.to_string()),
            Column::Window => return Some(self.sample.stream.to_string()),
            Column::Path => return Some(self.sample.path.to_string()),
            Column::CapFps => return self.cap.map(|cap| cap.to_string()),
            Column::Block => return Some(self.block.to_string()),
            Column::IntervalNs => return Some(self.sample.interval.to_string()),
            Column::Translator => return self.sample.translator.map(|it| it.to_string()),
            Column::QueuedNs => {
                let queued = self.sample.counters?.queued;
                return (queued >= LEAST_QUEUE).then(|| queued.to_string());
            }
            Column::Evidence => return self.evidence.as_ref().map(Evidence::cell),
            Column::Thread => {
                return self.evidence.as_ref()?.thread.as_deref().map(text::spreadsheet_cell);
            }
            Column::Code => {
                return self.evidence.as_ref()?.code.as_deref().map(text::spreadsheet_cell);
            }
            Column::WorkNs => self.work,
            Column::PresentNs => spent.present,
            Column::SleepNs => spent.slept,
            Column::SpinNs => spent.spun,
            Column::CapNs => spent.held,
            Column::UnseenNs if spent.checks > 0 => spent.unseen.min(self.work),
            Column::SleepAskedNs => spent.asked,
            Column::Sleeps => spent.sleeps,
            Column::WholeMsSleeps => spent.whole_ms_sleeps,
            Column::DeadlineSleeps => spent.deadline_sleeps,
            Column::OneAskedNs => one_sleep[0],
            Column::OneGotNs => one_sleep[1],
            _ => return None,
        };
        is_split.then(|| part.max(0).to_string())
    }
}

/// Writes whole rows at a time, so that the file can be read while it grows and after a crash.
pub struct RecordingWriter<W> {
    file: W,
    bytes: u64,
}

impl<W: Write> RecordingWriter<W> {
    pub fn new(file: W, notes: &RecordingNotes) -> io::Result<Self> {
        let mut writer = Self { file, bytes: 0 };
        writer.add(notes.lines().iter().map(|(name, value)| [*name, value]))?;
        writer.add([Column::all().map(<&str>::from)])?;
        Ok(writer)
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn write(&mut self, frames: &[RecordedFrame<'_>], lost: u64) -> io::Result<()> {
        self.add(
            frames.iter().map(|frame| Column::all().map(|at| frame.cell(at).unwrap_or_default())),
        )?;
        if lost > 0 { self.note_loss(lost) } else { Ok(()) }
    }

    pub fn note_hold_ups(&mut self, hold_ups: &[HoldUp]) -> io::Result<()> {
        self.add(hold_ups.iter().map(|held| {
            Column::all().map(|column| match column {
                Column::HeldAtNs => held.at.to_string(),
                Column::HeldSpanNs => held.span.to_string(),
                Column::HeldNs => held.lost.to_string(),
                Column::HeldCause => held.cause.clone(),
                Column::HeldBy => {
                    held.program.as_deref().map(text::spreadsheet_cell).unwrap_or_default()
                }
                _ => String::new(),
            })
        }))
    }

    pub fn note(&mut self, label: &str, value: &str) -> io::Result<()> {
        self.add([Column::all().map(|column| match column {
            Column::Note => label.to_owned(),
            Column::NoteText => text::spreadsheet_cell(value),
            _ => String::new(),
        })])
    }

    /// Says that the file stops here, although the game does not.
    pub fn note_cut(&mut self) -> io::Result<()> {
        self.note_loss(0)
    }

    fn note_loss(&mut self, lost: u64) -> io::Result<()> {
        let cell =
            |column| if column == Column::LostFrames { lost.to_string() } else { String::new() };
        self.add([Column::all().map(cell)])
    }

    fn add<R>(&mut self, rows: impl IntoIterator<Item = R>) -> io::Result<()>
    where
        R: IntoIterator<Item: AsRef<[u8]>>,
    {
        let mut csv = csv::Writer::from_writer(Vec::new());
        rows.into_iter().try_for_each(|row| csv.write_record(row))?;
        let text = csv.into_inner().map_err(csv::IntoInnerError::into_error)?;
        self.bytes += text.len() as u64;
        self.file.write_all(&text)
    }
}
