//! Mistakes that real games make in their limiters.

use strum::{EnumString, IntoStaticStr, VariantArray};

use crate::library::time::Nanos;

/// A faulty limiter, which a simulation can run in place of a method.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum Fault {
    SleepAfterWork,
    UnboundedCatchUp,
    #[strum(serialize = "float32-clock")]
    Float32Clock,
    AudioBlocks,
    NaiveWrap,
}

impl Fault {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.as_array().unwrap();

    pub fn id(self) -> &'static str {
        self.into()
    }

    /// What the game does wrong, and what follows from it.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::SleepAfterWork => {
                "The game sleeps for a whole period after its work. So each frame is too long, by \
                 the time of the work."
            }
            Self::UnboundedCatchUp => {
                "After a pause, the game runs every frame that it missed, as fast as it can."
            }
            Self::Float32Clock => {
                "The game keeps its time in a 32-bit float. After hours of uptime, that clock moves \
                 in steps of several milliseconds."
            }
            Self::AudioBlocks => {
                "The game waits for the sound card, which takes one block of samples at a time. So \
                 each frame lasts a whole number of blocks."
            }
            Self::NaiveWrap => {
                "The game's 32-bit millisecond counter returns to 0 after 49.7 days of uptime. The \
                 game then races for a moment, and freezes."
            }
        }
    }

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
