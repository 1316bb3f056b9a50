//! Watching the machine for stalls, and finding what causes them.
//!
//! A sleeper on each core notes when it wakes late. Between naps, one sleeper at a time visits the
//! investigator, which reads what other programs have used, joins late wake-ups into stalls, gives each
//! a cause, and books it to the program that fits best. Who is named is decided at the end.

mod account;
mod causes;
mod investigator;
mod log;
#[cfg(test)]
pub mod model;
mod process;
mod process_table;
mod result;
mod session;
mod sleeper;
mod suspects;
#[cfg(test)]
mod tests;

pub use result::{Cause, CauseTotal, Stall, Suspect, Watch};
pub use session::{Session, check_seconds};

use crate::library::time::{MILLISECOND, Nanos};

/// A wake-up that is this late is a stall.
pub const SHORTEST_STALL: Nanos = 2 * MILLISECOND;

/// Programs of equal priority that share a core keep each other waiting for up to two ticks of the
/// scheduler. That is the fault of none of them.
pub const FAIR_WAIT: Nanos = 8 * MILLISECOND;

/// Stalls or runs that follow each other this closely belong to one burst. It is over a tick of the
/// scheduler, for which a program may have lost its core.
const SAME_BURST: Nanos = 6 * MILLISECOND;

/// How exactly the start of a stall is known: a sleeper may have napped through it.
const GRAIN: Nanos = 2 * MILLISECOND;

/// From one instant to a later one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Span {
    from: Nanos,
    to: Nanos,
}

impl Span {
    fn length(self) -> Nanos {
        self.to - self.from
    }

    /// The time that the two share. It is negative if they are apart.
    fn overlap(self, other: Self) -> Nanos {
        self.to.min(other.to) - self.from.max(other.from)
    }
}

/// Adds an item, and drops the oldest if there are more than `most`.
fn keep_latest<T>(items: &mut std::collections::VecDeque<T>, item: T, most: usize) {
    if items.len() >= most {
        items.pop_front();
    }
    items.push_back(item);
}
