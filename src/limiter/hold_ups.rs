//! Wake-ups that came late because another thread had the core, and the defence against them.
//!
//! Such a thread keeps the core until the scheduler's next tick, so no affordable spin hides the
//! delay. But the shorter a sleep is, the less often it is held up. So the long sleep ends more than
//! a tick before the deadline, where a delay does no harm, and ever shorter ones follow it.

use crate::time::{MICROSECOND, Nanos, SECOND};

/// With fine timers, or one that rounds to 0.5 ms, only a thread that waits for its core is this late.
pub const HELD_UP: Nanos = 600 * MICROSECOND;

/// The least distance of the first early wake-up from the deadline: over a tick at the usual 250 Hz.
const LEAST_REACH: Nanos = 4_300 * MICROSECOND;

/// The greatest: over a tick at 100 Hz, and over that of Windows.
const MOST_REACH: Nanos = 4 * LEAST_REACH;

/// An early wake-up is not worth its CPU time after a shorter sleep than this.
const SHORTEST_SLEEP: Nanos = 800 * MICROSECOND;

/// One hold-up may be chance. Two within this time start the early wake-ups, which then go on until
/// there has been none for [`QUIET`].
const TOGETHER: Nanos = 2 * SECOND;
const QUIET: Nanos = 4 * SECOND;

#[derive(Debug, Default)]
pub struct HoldUps {
    /// The time slept since the last hold-up. None before the first.
    slept_since: Option<Nanos>,
    /// How long before the deadline the first early wake-up is. Zero if there are none.
    reach: Nanos,
}

impl HoldUps {
    /// Learns from a sleep of `length` that ended `oversleep` late.
    pub fn record(&mut self, length: Nanos, oversleep: Nanos) {
        self.slept_since = self.slept_since.map(|slept| slept.saturating_add(length));
        if oversleep > HELD_UP {
            if self.reach > 0 || self.slept_since.is_some_and(|slept| slept < TOGETHER) {
                self.reach = self.reach.max(LEAST_REACH);
                if oversleep > self.reach {
                    self.reach = (2 * self.reach).min(MOST_REACH);
                }
            }
            self.slept_since = Some(0);
        } else if self.slept_since > Some(QUIET) {
            self.reach = 0;
        }
    }

    /// Whether a wake-up has ever been held up.
    pub fn seen(&self) -> bool {
        self.slept_since.is_some()
    }

    /// Whether a wait of `length` gets early wake-ups. In a wait that is shorter than a tick, even
    /// the first of them can make it late, so they are not worth their CPU time.
    pub fn defends(&self, length: Nanos) -> bool {
        self.reach > 0 && length >= LEAST_REACH
    }

    /// With `left` to go, how long before the deadline the next early wake-up is, if there is one.
    pub fn next_wake(&self, left: Nanos) -> Option<Nanos> {
        std::iter::successors(Some(self.reach), |ahead| Some(ahead / 2))
            .take_while(|&ahead| ahead >= LEAST_REACH / 4)
            .find(|ahead| left - ahead >= SHORTEST_SLEEP)
    }
}
