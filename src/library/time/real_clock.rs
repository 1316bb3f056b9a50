//! The machine's own clock.

use std::hint::spin_loop;

use spin_sleep::SpinSleeper;

use super::{Clock, Nanos, Primitive, Spin, Unavailable, Usage, to_duration};
use crate::library::os;

/// A gap this long between two readings in a loop of microseconds means that the core was lost.
#[cfg(any(test, feature = "cli"))]
const PREEMPTED: Nanos = 50 * super::MICROSECOND;

/// The real clock. What it opens, a raised timer resolution included, ends when it is dropped.
#[derive(Debug, Default)]
pub struct RealClock {
    waits: os::Waits,
    usage: Usage,
    thread_settings_refused: bool,
}

impl RealClock {
    /// A clock with no sleep opened yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether waits may change the thread's settings. A refusal puts back what was changed.
    pub fn allow_thread_settings(&mut self, allowed: bool) {
        self.thread_settings_refused = !allowed;
        if !allowed {
            self.waits.release_thread();
        }
    }

    fn poll<T>(&mut self, spin: Spin, mut done: impl FnMut() -> Option<T>) -> T {
        let start = os::now();
        loop {
            if let Some(reading) = done() {
                self.usage.spun += os::now() - start;
                return reading;
            }
            match spin {
                Spin::Pause => spin_loop(),
                Spin::Yield => std::thread::yield_now(),
            }
        }
    }
}

impl Clock for RealClock {
    fn now(&mut self) -> Nanos {
        os::now()
    }

    fn millis(&mut self) -> u32 {
        os::millis()
    }

    fn counter(&mut self) -> u64 {
        os::counter()
    }

    fn counter_hz(&self) -> u64 {
        os::counter_hz()
    }

    fn best_wait(&self) -> Primitive {
        os::BEST_WAIT
    }

    fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        self.waits.open(primitive)
    }

    fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos) {
        self.waits.sleep_until(primitive, deadline);
        self.usage.wakeups += 1;
    }

    fn begin_precise(&mut self, contended: bool) {
        if !self.thread_settings_refused {
            self.waits.begin_precise(contended);
        }
    }

    fn end_precise(&mut self) {
        self.waits.end_precise();
    }

    fn spin_until(&mut self, deadline: Nanos, spin: Spin) -> Nanos {
        self.poll(spin, || Some(os::now()).filter(|&now| now >= deadline))
    }

    fn poll_millis(&mut self, since: u32, span: u32) -> u32 {
        self.poll(Spin::Pause, || Some(os::millis()).filter(|now| now.wrapping_sub(since) >= span))
    }

    fn poll_counter(&mut self, target: u64) -> u64 {
        self.poll(Spin::Pause, || Some(os::counter()).filter(|&now| now >= target))
    }

    fn spin_sleep_until(&mut self, deadline: Nanos) {
        let sleeper = SpinSleeper::default();
        let left = deadline - os::now();
        // The crate does not say how long it spun, only when it would sleep.
        self.usage.wakeups += u64::from(left > Nanos::from(sleeper.native_accuracy_ns()));
        sleeper.sleep(to_duration(left));
    }

    #[cfg(any(test, feature = "cli"))]
    fn work(&mut self, amount: Nanos) {
        let (mut done, mut last, mut state) = (0, os::now(), 1_u64);
        while done < amount {
            for _ in 0..64 {
                state = std::hint::black_box(
                    state.wrapping_mul(6_364_136_223_846_793_005).rotate_left(17) | 1,
                );
            }
            let now = os::now();
            done += (now - last).min(PREEMPTED);
            last = now;
        }
    }

    fn cpu_time(&mut self) -> Nanos {
        os::thread_cpu_time()
    }

    fn usage(&self) -> Usage {
        self.usage
    }
}
