//! Recording a real game: starting it, collecting its frames into a file, capping it and ending it.
//!
//! The file is the only result. Everything that is said about a recording is read from it.

mod caps;
mod collector;
mod folder;
mod game;
mod install;
mod machine_watch;
mod obstacle;
mod presentmon;
mod session;
#[cfg(test)]
pub mod tests;
mod view;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::File;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use collector::LiveFrame;
pub use folder::{KeptRecording, RecordingsFolder, newest_mangohud_log};
pub use install::launch_option;
pub use view::{Bar, LiveView};

use crate::base::system::MeasuringGuard;
use crate::base::system::game::{RECORDER, Recorder};
use crate::game::capture::RecordingNotes;
use crate::library::time::{Clock, Nanos, Rate, RealClock};
use crate::machine::advice::{Recommendation, describe};
use crate::machine::measure::Host;

/// A recording stops growing at this size, which is over a million frames.
pub const MOST_BYTES: u64 = 100_000_000;

pub const ANTI_CHEAT: &str = "Recording loads a library into the game. Anti-cheat may refuse to \
    start the game, or ban the account. Do not record a game that uses anti-cheat.";

/// What to record, and how.
#[derive(Debug, Clone)]
pub struct Request {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// The time from the first frame until the game is asked to end.
    pub length: Option<Nanos>,
    /// The caps, and what the file should say about the run.
    pub notes: RecordingNotes,
    /// Whether the game's standard output goes to standard error.
    pub keeps_stdout_free: bool,
}

/// How another thread follows and steers a recording.
#[derive(Debug, Default)]
pub struct Control {
    /// Ends the game, and with it the recording.
    pub stop: AtomicBool,
    /// Ends the recording, and lets the game run on without a cap.
    pub leave: AtomicBool,
    live: Mutex<Live>,
}

#[derive(Debug, Default)]
pub struct Live {
    /// The newest frames of all windows, oldest first.
    pub frames: VecDeque<LiveFrame>,
    pub lost_frames: u64,
    /// Caps to change to, which the recording takes from here. Several take turns.
    pub next_caps: Option<Vec<Option<Rate>>>,
}

impl Control {
    pub const fn new() -> Self {
        let live = Live { frames: VecDeque::new(), lost_frames: 0, next_caps: None };
        Self { stop: AtomicBool::new(false), leave: AtomicBool::new(false), live: Mutex::new(live) }
    }

    pub fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Why nothing was recorded.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Plain(String),
    /// The game ran, but out of our reach. MangoHud may still be able to log it.
    #[error(
        "{0}. MangoHud may be able to log it: put `{MANGOHUD_LOGGING}` before its command, and open the log that appears in your home folder"
    )]
    OutOfReach(String),
}

/// Starts a game so that MangoHud logs every frame.
pub const MANGOHUD_LOGGING: &str =
    "MANGOHUD_CONFIG=autostart_log=1,log_interval=0,output_folder=$HOME mangohud";

/// Why this system cannot record, if it cannot.
pub fn unavailable() -> Option<String> {
    match RECORDER {
        Recorder::Library(_) => None,
        Recorder::PresentMon => presentmon::find().err(),
        Recorder::Missing(why) => Some(why.to_owned()),
    }
}

/// Whether recording enters the game here. Only then can it cap the game and see its waits.
pub fn enters_games() -> bool {
    matches!(RECORDER, Recorder::Library(_))
}

pub fn uses_presentmon() -> bool {
    RECORDER == Recorder::PresentMon
}

/// Notes that describe this machine, with what its last `benchmark` advised.
pub fn notes_about_this_machine(benchmark: Option<(&Host, &[Recommendation])>) -> RecordingNotes {
    let here = Host::here(&MeasuringGuard::hold());
    let own = benchmark.filter(|(host, _)| host.is_like(&here));
    let advice = own.and_then(|(_, advice)| advice.iter().find(|advice| !advice.nearest_only));
    RecordingNotes {
        advised: advice.and_then(|advice| Some((advice.method.parse().ok()?, advice.target_fps))),
        machine: describe::host(&here),
        ..RecordingNotes::default()
    }
}

/// Runs the game until it or the recording ends, and writes its frames to `file`.
pub fn record(
    request: &Request,
    control: &Control,
    file: &File,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    match RECORDER {
        Recorder::Library(library) => session::run(library, request, control, file, warn),
        Recorder::PresentMon => {
            let tool = presentmon::find().map_err(Failure::Plain)?;
            presentmon::run(&tool, request, control, file, warn)
        }
        Recorder::Missing(why) => Err(Failure::Plain(why.to_owned())),
    }
}

/// Sleeps, and returns the time.
fn rest(span: Nanos) -> Nanos {
    let (mut clock, sleep) = (RealClock::new(), crate::library::time::Primitive::Sleep);
    let deadline = clock.now() + span;
    clock.open(sleep).expect("every system has a plain sleep");
    clock.sleep_until(sleep, deadline);
    clock.now()
}

/// How long a recording of a given length waits for its first frame.
fn patience(length: Nanos) -> Nanos {
    30 * crate::library::time::SECOND + 2 * length
}
