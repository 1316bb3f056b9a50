//! What a recording is asked to do, how it is steered while it runs, and how it can end.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::game::capture::RecordingNotes;
use crate::library::time::{Clock, Nanos, Rate, RealClock};

/// A recording stops growing at this size, which is over a million frames.
pub const MOST_BYTES: u64 = 100_000_000;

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

/// A frame, for a view of the running game.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LiveFrame {
    pub window: u64,
    pub cap: Option<Rate>,
    /// When it ended, counted from the start of the first frame.
    pub end: Nanos,
    pub interval: Nanos,
    /// The work, the present, the game's own wait and our cap, where they are known.
    pub parts: Option<[Nanos; 4]>,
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
pub enum Ending {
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

/// Sleeps, and returns the time.
pub fn rest(span: Nanos) -> Nanos {
    let (mut clock, sleep) = (RealClock::new(), crate::library::time::Primitive::Sleep);
    let deadline = clock.now() + span;
    clock.open(sleep).expect("every system has a plain sleep");
    clock.sleep_until(sleep, deadline);
    clock.now()
}
