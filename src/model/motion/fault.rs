//! Mistakes that real games make in their limiters.

use crate::library::ids::enum_with_ids;
use crate::library::time::Nanos;

enum_with_ids! {
    /// A faulty limiter, which a simulation can run in place of a method.
    "fault" closed Fault {
        SleepAfterWork "sleep-after-work" "The game sleeps for a whole period after its work. So each frame is too long, by the time of the work."
        UnboundedCatchUp "unbounded-catch-up" "After a pause, the game runs every frame that it missed, as fast as it can."
        Float32Clock "float32-clock" "The game keeps its time in a 32-bit float. After hours of uptime, that clock moves in steps of several milliseconds."
        AudioBlocks "audio-blocks" "The game waits for the sound card, which takes one block of samples at a time. So each frame lasts a whole number of blocks."
        NaiveWrap "naive-wrap" "The game's 32-bit millisecond counter returns to 0 after 49.7 days of uptime. The game then races for a moment, and freezes."
    }
}

impl Fault {
    /// What a developer should do instead.
    pub const fn cure(self) -> &'static str {
        match self {
            Self::SleepAfterWork => "Sleep until the frame's deadline, as `sleep-deadline` does.",
            Self::UnboundedCatchUp => "Restart the schedule when a frame is a whole period late.",
            Self::Float32Clock => "Keep time in a 64-bit integer.",
            Self::AudioBlocks => "Pace the frames with a clock, and resample the sound to fit.",
            Self::NaiveWrap => "Compare the difference of two times, as `ms-pattern` does.",
        }
    }
}

/// A time as a game reads it back from a 32-bit float that holds seconds.
pub fn through_float32(time: Nanos) -> Nanos {
    (f64::from((time as f64 / 1e9) as f32) * 1e9).round() as Nanos
}
