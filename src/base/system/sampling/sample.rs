//! One sample of a thread, and the code that it was found in.

use crate::library::time::{MILLISECOND, Nanos};

/// A thread is sampled each time that it has run for this long. The shortest hitch that matters then
/// gets a handful of samples, and each costs the thread a few microseconds.
pub const SAMPLE_PERIOD: Nanos = 2 * MILLISECOND;

#[derive(Debug, Clone, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux takes samples"))]
pub struct CodeSample {
    /// On the monotonic clock.
    pub at: Nanos,
    pub(super) instruction: u64,
    pub(super) stack_pointer: u64,
    pub(super) frame_pointer: u64,
    /// The top of the stack. It is read only to find the caller, and is never stored.
    pub(super) stack: Vec<u8>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code {
    /// The file's name, with no folder. None for code that the process has generated.
    pub file: Option<String>,
    /// Whether that file is the program itself.
    pub is_program: bool,
    pub function: Option<String>,
}
