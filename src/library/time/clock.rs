//! The operations from which every limiter is built.

use super::{Nanos, Primitive, Unavailable};
use crate::library::ids::enum_with_ids;

enum_with_ids! {
    /// What a busy-wait does between two readings of the clock.
    #[derive(Default)]
    "spin style" Spin {
        #[default]
        Pause "pause" "Runs the CPU's pause instruction. The thread keeps its core."
        Yield "yield" "Offers the core to another thread, which may keep it for a whole slice."
    }
}

/// Running totals of what waiting has cost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Sleeps that have ended.
    pub wakeups: u64,
    /// Wall time spent in busy-waits.
    pub spun: Nanos,
}

/// A source of time and of waits: the machine's own, or a virtual one.
///
/// Busy-waits are operations of the clock, so that a virtual one can jump to their end.
pub trait Clock {
    /// The monotonic time.
    fn now(&mut self) -> Nanos;

    /// The 32-bit millisecond counter, which wraps after 49.71 days.
    fn millis(&mut self) -> u32;

    /// The performance counter.
    fn counter(&mut self) -> u64;

    /// Ticks of the performance counter in a second.
    fn counter_hz(&self) -> u64;

    /// The host's most accurate sleep among those that need no thread settings.
    fn best_wait(&self) -> Primitive;

    /// Gets ready to sleep with `primitive`, for as long as this clock lives.
    fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable>;

    /// Sleeps once with an opened primitive. It usually ends late, and on some hosts early.
    fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos);

    /// Changes the thread's settings so that [`Primitive::Precise`] wakes promptly. Some stay
    /// until another sleep is used or this clock is dropped. More may be changed where other threads
    /// have `contended` for the core.
    fn begin_precise(&mut self, contended: bool);

    /// Restores the settings that last for one wait.
    fn end_precise(&mut self);

    /// Busy-waits until `deadline` has come, and returns the reading that showed it.
    fn spin_until(&mut self, deadline: Nanos, spin: Spin) -> Nanos;

    /// Polls until the millisecond counter is `span` past `since`, across a wrap too. Returns it.
    fn poll_millis(&mut self, since: u32, span: u32) -> u32;

    /// Polls until the performance counter reaches `target`. Returns it.
    fn poll_counter(&mut self, target: u64) -> u64;

    /// Waits with the `spin_sleep` crate's defaults. A virtual clock has a model of it.
    fn spin_sleep_until(&mut self, deadline: Nanos);

    /// Computes for `amount` of running time. Time without the core does not count.
    #[cfg(any(test, feature = "cli"))]
    fn work(&mut self, amount: Nanos);

    /// The CPU time that this thread has used.
    #[allow(dead_code, reason = "the recording library and the application ask for it")]
    fn cpu_time(&mut self) -> Nanos;

    /// What the waits on this clock have cost so far.
    fn usage(&self) -> Usage;
}
