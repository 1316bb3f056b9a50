//! The causes of hitches, and what we say about each.

use serde::{Deserialize, Serialize};

/// What made a hitch.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    Shader,
    Disk,
    Memory,
    OtherThread,
    GameCode,
    OwnWait,
    Gpu,
    Machine,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Explanation {
    pub cause: Cause,
    /// The thread, function, library or program, or how much was read.
    pub detail: Option<String>,
}

impl Cause {
    /// A few words for a table or a legend.
    pub fn label(self) -> &'static str {
        match self {
            Self::Shader => "shaders",
            Self::Disk => "disk",
            Self::Memory => "memory",
            Self::OtherThread => "another thread",
            Self::GameCode => "the game's code",
            Self::OwnWait => "the game's own wait",
            Self::Gpu => "GPU or driver",
            Self::Machine => "the machine",
            Self::Unknown => "unknown",
        }
    }

    /// Completes "9 came".
    pub fn clause(self) -> &'static str {
        match self {
            Self::Shader => "while shaders were compiled",
            Self::Disk => "while the game waited for its files",
            Self::Memory => "while the system found memory for the game",
            Self::OtherThread => "while the game waited for another of its threads",
            Self::GameCode => "while the game ran its own code",
            Self::OwnWait => "because the game itself chose to wait",
            Self::Gpu => "while the game waited for the GPU, its driver or the display",
            Self::Machine => "while the machine held the game up",
            Self::Unknown => "with no cause that could be seen",
        }
    }

    /// The next step for a player. It does not mention caps.
    pub fn for_players(self) -> &'static str {
        match self {
            Self::Shader => {
                "These hitches should stop once each effect has been seen. If they come back in \
                 every session, check that the driver's shader cache is on."
            }
            Self::Disk => "Move the game to a faster drive, and pause downloads while you play.",
            Self::Memory => {
                "If memory is short, close other programs or lower the texture quality. If it is \
                 not, send this recording to the game's developer."
            }
            Self::OtherThread | Self::GameCode | Self::OwnWait => {
                "The cause is inside the game, so send this recording to its developer."
            }
            Self::Gpu => "Lower the graphics settings, starting with effects and textures.",
            Self::Machine => {
                "Close other programs. To learn which one it is, watch for stalls (`tickscope watch`) while you play."
            }
            Self::Unknown => "Record the same scene again, to see whether they come back.",
        }
    }

    /// The next step for the game's developer.
    pub fn for_developers(self) -> &'static str {
        match self {
            Self::Shader => {
                "Build shaders and pipelines while loading, or on a thread that no frame waits for."
            }
            Self::Disk => "Read and write files on a thread that no frame waits for.",
            Self::Memory => "Allocate and touch that memory while loading, and then reuse it.",
            Self::OtherThread => {
                "Let the frame go on without that thread's result, or hold the lock for less time."
            }
            Self::GameCode => "Spread that work over several frames, or move it to another thread.",
            Self::OwnWait => "Find the sleep or the timeout in the frame's path, and remove it.",
            Self::Gpu => "Look in a GPU profiler for a heavy pass, a large upload or a read-back.",
            Self::Machine => "These are not the game's doing. Measure again on a quiet machine.",
            Self::Unknown => {
                "Export the recording as a trace, to see which part of the frame grew."
            }
        }
    }
}
