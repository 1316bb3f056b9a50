//! The times in which the machine held a recorded game up.

use crate::library::time::Nanos;
use crate::machine::watch::Cause;

/// The first release's cause for a time in which the game's main thread was ready and had no core.
const QUEUED: &str = "queued";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HoldUp {
    /// Counted from the start of the first frame.
    pub at: Nanos,
    pub span: Nanos,
    /// The time that was lost somewhere within the span. A stall loses all of it.
    pub lost: Nanos,
    /// The cause of a stall, or [`QUEUED`].
    pub cause: String,
    /// The suspect's name, if the person asked for names.
    pub program: Option<String>,
}

impl HoldUp {
    /// Whether a core or the machine stood still, as against being used by somebody else.
    pub fn is_standstill(&self) -> bool {
        self.cause != QUEUED && Cause::of(&self.cause) != Cause::OtherProgram
    }

    /// The most of it that can lie between these two times.
    pub fn within(&self, [from, to]: [Nanos; 2]) -> Nanos {
        (to.min(self.at + self.span) - from.max(self.at)).min(self.lost).max(0)
    }
}
