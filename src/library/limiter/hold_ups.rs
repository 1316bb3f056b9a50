//! Wake-ups that came late because another thread had the core, and the defence against them.
//!
//! Such a thread keeps the core until the scheduler's next tick, so no affordable spin hides the
//! delay. But the shorter a sleep is, the less often it is held up. So the long sleep ends more than
//! a tick before the deadline, where a delay does no harm, and ever shorter ones follow it.

use crate::library::time::{MICROSECOND, Nanos, SECOND};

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

    /// With `left` to go in a wait of `length`, how long before the deadline the next early wake-up
    /// is, if there is one. A wait that is shorter than two ticks has none in its last 2 ms, because
    /// one there was measured to cost CPU time and to gain nothing.
    pub fn next_wake(&self, length: Nanos, left: Nanos) -> Option<Nanos> {
        let nearest = LEAST_REACH / if length < 2 * LEAST_REACH { 2 } else { 4 };
        std::iter::successors(Some(self.reach), |ahead| Some(ahead / 2))
            .take_while(|&ahead| ahead >= nearest)
            .find(|ahead| left - ahead >= SHORTEST_SLEEP)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND as MS;

    #[test]
    fn a_shorter_wait_has_fewer_early_wake_ups() {
        let mut hold_ups = HoldUps::default();
        let wakes = |hold_ups: &HoldUps, length: Nanos| -> Vec<Nanos> {
            let first = hold_ups.next_wake(length, length);
            std::iter::successors(first, |&left| hold_ups.next_wake(length, left)).collect()
        };
        hold_ups.record(4 * MS, 3 * MS);
        assert_eq!(wakes(&hold_ups, 16 * MS), [0; 0]);
        hold_ups.record(4 * MS, 3 * MS);
        assert_eq!(wakes(&hold_ups, 16 * MS), [4_300_000, 2_150_000, 1_075_000]);
        assert_eq!(wakes(&hold_ups, 7 * MS), [4_300_000, 2_150_000]);
        assert_eq!(wakes(&hold_ups, 4 * MS), [2_150_000]);
        assert_eq!(wakes(&hold_ups, 2 * MS), [0; 0]);
    }
}
