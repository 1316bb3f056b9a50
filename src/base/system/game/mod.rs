//! What recording a game asks of a system.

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
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Process {
    pub id: u32,
    pub parent: u32,
    /// A path at which its program can be read.
    pub program: std::path::PathBuf,
}
