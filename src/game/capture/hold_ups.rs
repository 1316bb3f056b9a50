//! The times in which the machine held a recorded game up.

use crate::library::time::Nanos;

/// The cause of a hold-up that the game's own main thread showed: it was ready, and had no core.
pub const QUEUED: &str = "queued";

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct HoldUp {
    /// Counted from the start of the first frame.
    pub at: Nanos,
    pub span: Nanos,
    /// The time that was lost somewhere within the span. A stall loses all of it.
    pub lost: Nanos,
    /// [`QUEUED`], or the cause of a stall.
    pub cause: String,
    /// The suspect's name, if the person asked for names.
    pub program: Option<String>,
}

impl HoldUp {
    /// The most of it that can lie between these two times.
    pub fn within(&self, [from, to]: [Nanos; 2]) -> Nanos {
        (to.min(self.at + self.span) - from.max(self.at)).min(self.lost).max(0)
    }
}
