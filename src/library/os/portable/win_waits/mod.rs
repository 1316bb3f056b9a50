//! Which Windows call each primitive makes, with what timeout, and under what settings.

#[cfg(test)]
mod tests;

use std::io;

use super::wait_tables::{Call, WINDOWS};
use crate::library::os::{Nanos, Primitive, Unavailable};

/// The sleeps that this system has.
pub const PRIMITIVES: &[Primitive] = WINDOWS.primitives;

/// `THREAD_PRIORITY_HIGHEST`. The end of a timer gives no boost, so among busy threads of its own
/// priority a woken thread waits for one of them to use up its quantum.
const PROMPT_PRIORITY: i32 = 2;

/// The calls that waiting makes.
pub trait Calls {
    type Timer;

    fn now(&self) -> Nanos;
    /// The standard library's sleep.
    fn standard_sleep(&self, span: Nanos);
    /// `Sleep`.
    fn sleep(&self, millis: u32);
    /// Creates a high-resolution waitable timer.
    fn create_timer(&self) -> io::Result<Self::Timer>;
    /// Sets the timer to so many units of 100 ns, and waits for it.
    fn wait(&self, timer: &Self::Timer, units: i64);
    /// `timeBeginPeriod(1)`, and whether it was granted.
    fn begin_period(&self) -> bool;
    /// `timeEndPeriod(1)`.
    fn end_period(&self);
    /// The calling thread's priority.
    fn priority(&self) -> i32;
    fn set_priority(&self, priority: i32) -> bool;
}

/// The timer that sleeps need, and the settings to restore after them.
#[derive(Debug)]
pub struct Waits<C: Calls> {
    calls: C,
    timer: Option<C::Timer>,
    raised: bool,
    saved_priority: Option<i32>,
}

impl<C: Calls + Default> Default for Waits<C> {
    fn default() -> Self {
        Self::new(C::default())
    }
}

impl<C: Calls> Waits<C> {
    fn new(calls: C) -> Self {
        Self { calls, timer: None, raised: false, saved_priority: None }
    }

    /// Gets ready to sleep with `primitive`, until this value is dropped.
    pub fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        if !PRIMITIVES.contains(&primitive) {
            return Err(primitive.missing());
        }
        if WINDOWS.call(primitive) == Some(Call::HighResolutionTimer) && self.timer.is_none() {
            match self.calls.create_timer() {
                Ok(timer) => self.timer = Some(timer),
                // Where there is no such timer, the best wait is `Sleep` at a raised resolution.
                Err(_) if primitive == Primitive::Precise => {}
                Err(cause) => {
                    return Err(Unavailable::new(format!(
                        "high-resolution timers need Windows 10 1803 or later: {cause}"
                    )));
                }
            }
        }
        self.suit_resolution_to(primitive);
        if primitive == Primitive::WinSleep1ms && !self.raised {
            return Err(Unavailable::new("Windows refused a timer resolution of 1 ms"));
        }
        Ok(())
    }

    /// Sleeps with a primitive that has been opened. Timeouts are rounded up to the call's unit.
    pub fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos) {
        self.suit_resolution_to(primitive);
        let left = deadline.saturating_sub(self.calls.now());
        if left <= 0 {
            // `Sleep(0)` would give the core away.
            return;
        }
        match (self.call(primitive), &self.timer) {
            (Some(Call::Standard), _) => self.calls.standard_sleep(left),
            (Some(Call::HighResolutionTimer), Some(timer)) => {
                self.calls.wait(timer, (left as u64).div_ceil(100) as i64);
            }
            (Some(Call::WinSleep | Call::WinSleepRaised), _) => {
                // The largest timeout of all means for ever.
                let longest = u64::from(u32::MAX - 1);
                self.calls.sleep((left as u64).div_ceil(1_000_000).min(longest) as u32);
            }
            _ => unreachable!("{} was not opened", primitive.id()),
        }
    }

    /// Lifts the calling thread above ordinary ones. An unusual priority is its owner's business.
    pub fn begin_precise(&mut self, _contended: bool) {
        let priority = self.calls.priority();
        if (-2..PROMPT_PRIORITY).contains(&priority) && self.calls.set_priority(PROMPT_PRIORITY) {
            self.saved_priority = Some(priority);
        }
    }

    /// Puts back what `begin_precise` changed, unless someone has set another priority since.
    pub fn end_precise(&mut self) {
        if let Some(priority) = self.saved_priority.take()
            && self.calls.priority() == PROMPT_PRIORITY
        {
            self.calls.set_priority(priority);
        }
    }

    /// No setting outlasts a wait, so this is the same.
    pub fn release_thread(&mut self) {
        self.end_precise();
    }

    /// The table's call, or its stand-in on a Windows that is too old for it.
    fn call(&self, primitive: Primitive) -> Option<Call> {
        if primitive == Primitive::Precise && self.timer.is_none() {
            return Some(Call::WinSleepRaised);
        }
        WINDOWS.call(primitive)
    }

    /// The resolution follows the primitive in use, so that it never flatters another.
    fn suit_resolution_to(&mut self, primitive: Primitive) {
        self.raise(self.call(primitive) == Some(Call::WinSleepRaised));
    }

    fn raise(&mut self, wanted: bool) {
        if wanted && !self.raised {
            self.raised = self.calls.begin_period();
        } else if !wanted && self.raised {
            self.calls.end_period();
            self.raised = false;
        }
    }
}

impl<C: Calls> Drop for Waits<C> {
    fn drop(&mut self) {
        self.raise(false);
    }
}
