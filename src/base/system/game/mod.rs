//! What recording a game asks of a system.

mod launch;

pub use launch::{Launch, Launcher};

cfg_select! {
    target_os = "linux" => {
        mod linux;
        pub use linux::*;
    }
    _ => {
        mod elsewhere;
        pub use elsewhere::*;
    }
}

/// How this system records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(dead_code, reason = "each system has one of them")]
pub enum Recorder {
    /// The game loads this library.
    Library(&'static [u8]),
    PresentMon,
    /// It cannot, and this says why and what to do.
    Missing(&'static str),
}

pub const RECORDER: Recorder = cfg_select! {
    has_probe => Recorder::Library(include_bytes!(env!("TICKSCOPE_PROBE"))),
    windows => Recorder::PresentMon,
    target_os = "macos" => Recorder::Missing(
        "Tickscope cannot record a game on macOS, which lets no program see another's frames. \
         Have the game log its frame times, one to a line, and open that file instead",
    ),
    _ => Recorder::Missing(
        "this build cannot record, because the recording library needs glibc on x86-64 or \
         AArch64. Log the game with MangoHud, and open that log instead",
    ),
};

/// One of a game's processes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Process {
    pub id: u32,
    /// Its id as it sees it, which differs in a container.
    pub own_id: u32,
    pub parent: u32,
    /// The start of its program's name.
    pub name: String,
    /// When it started, and the CPU time that it has used, in hundredths of a second.
    pub started: u64,
    pub cpu: u64,
    /// Whether it has left our session, as a program does that means to outlive its parent.
    pub is_detached: bool,
}

impl Process {
    /// Ids are used again, so the start must match too.
    pub fn is(&self, other: &Self) -> bool {
        (self.id, self.started) == (other.id, other.started)
    }
}

/// What can be seen of a running process from outside.
#[derive(Debug, Clone, Default)]
pub struct Interior {
    /// Paths at which its program, and the root of its files, can be read.
    pub program: std::path::PathBuf,
    pub root: std::path::PathBuf,
    /// The lines that name the files which it has mapped. None if it has another user's rights.
    pub mapped: Option<String>,
    /// The variables that it started with.
    pub environment: String,
}

/// How a process ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Code(i32),
    #[allow(dead_code, reason = "only Linux reports it")]
    Signal(i32),
}
