//! Recording a real game: starting it, collecting its frames into a file, capping it and ending it.
//!
//! The file is the only result. Everything that is said about a recording is read from it.

mod capped;
mod caps;
mod collector;
mod countdown;
mod details;
mod file;
mod folder;
mod game;
mod install;
mod instructions;
mod machine_watch;
mod obstacle;
mod presentmon;
mod process_watch;
mod session;
mod shortcut;
#[cfg(test)]
pub mod tests;
mod view;

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use capped::become_capped_game;
pub use collector::LiveFrame;
pub use file::RecordingFile;
pub use folder::{KeptRecording, RecordingsFolder, newest_mangohud_log};
pub use instructions::{Instruction, Purpose, instructions};
pub use shortcut::save_shortcut;
pub use view::{Bar, LiveView};

use crate::base::system::MeasuringGuard;
pub use crate::base::system::game::Launch;
use crate::base::system::game::{RECORDER, Recorder, display_facts};
use crate::game::capture::RecordingNotes;
pub use crate::library::probe::ring::Cap;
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
    /// The time from the first frame until the game is asked to end.
    pub length: Option<Nanos>,
    /// The game's launch, the caps, and what the file should say about the run.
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// The game has ended.
    ByItself,
    /// The recording is complete, or has been stopped, and the game is to end.
    Asked,
    /// The game runs on.
    Left,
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
        machine: [describe::host(&here), display_facts()].concat(),
        ..RecordingNotes::default()
    }
}

/// Runs the game until it or the recording ends, and writes its frames to `file`. A game that cannot
/// be recorded runs too.
pub fn record(
    request: &Request,
    control: &Control,
    file: &RecordingFile,
    warn: &mut dyn FnMut(&str),
) -> Result<(), Failure> {
    match RECORDER {
        Recorder::Library(library) => session::run(library, request, control, file, warn),
        Recorder::PresentMon => match presentmon::find() {
            Ok(tool) => presentmon::run(&tool, request, control, file, warn),
            Err(why) => session::unrecorded(request, control, &why, warn),
        },
        Recorder::Missing(why) => session::unrecorded(request, control, why, warn),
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
