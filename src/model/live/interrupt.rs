//! A clock whose long waits can be cut short, so that a loop at 1 fps still answers at once.

use std::sync::atomic::{AtomicU8, Ordering};

use crate::library::time::{
    Clock, MILLISECOND, Nanos, Primitive, SECOND, Spin, Unavailable, Usage, to_duration,
};
use crate::model::motion::LoopClock;

/// The longest that the signal goes unseen. Waits up to this long, which is all of them from 20 fps
/// up, are passed on untouched.
const STRETCH: Nanos = 50 * MILLISECOND;

/// Longer than any period, so that every deadline has passed.
const LEAP: Nanos = 10_000 * SECOND;

/// What a loop's threads are asked to do, the mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Run,
    /// Finish the frame under way, but not the wait.
    Pause,
    /// Finish nothing.
    Stop,
}

#[derive(Debug, Default)]
pub struct Signal(AtomicU8);

impl Signal {
    /// An order is never taken back. A thread that may be in a long sleep must then be unparked.
    pub fn raise(&self, order: Order) {
        self.0.fetch_max(order as u8, Ordering::AcqRel);
    }

    pub fn is(&self, order: Order) -> bool {
        self.0.load(Ordering::Acquire) == order as u8
    }
}

pub struct Interruptible<'a, C> {
    inner: C,
    signal: &'a Signal,
    /// Once a wait has been cut, time leaps ahead, and the limiter is of no further use.
    cut: bool,
}

impl<'a, C: Clock> Interruptible<'a, C> {
    pub fn new(inner: C, signal: &'a Signal) -> Self {
        Self { inner, signal, cut: false }
    }

    /// Passes all but the last stretch before `deadline` by calling `pass` with the time that is
    /// left over. Returns whether the wait is still wanted.
    fn approach(&mut self, deadline: Nanos, mut pass: impl FnMut(&mut C, Nanos)) -> bool {
        loop {
            self.cut |= !self.signal.is(Order::Run);
            let spare = deadline - self.inner.now() - STRETCH;
            if self.cut || spare <= 0 {
                return !self.cut;
            }
            pass(&mut self.inner, spare);
        }
    }

    fn approach_asleep(&mut self, deadline: Nanos) -> bool {
        self.approach(deadline, |_, spare| std::thread::park_timeout(to_duration(spare)))
    }

    fn approach_awake(&mut self, left: Nanos, spin: Spin) -> bool {
        let deadline = self.inner.now() + left;
        self.approach(deadline, |clock, spare| {
            let until = clock.now() + spare.min(MILLISECOND);
            clock.spin_until(until, spin);
        })
    }
}

impl<C: Clock> Clock for Interruptible<'_, C> {
    fn now(&mut self) -> Nanos {
        self.inner.now() + if self.cut { LEAP } else { 0 }
    }

    fn millis(&mut self) -> u32 {
        self.inner.millis()
    }

    fn counter(&mut self) -> u64 {
        self.inner.counter()
    }

    fn counter_hz(&self) -> u64 {
        self.inner.counter_hz()
    }

    fn best_wait(&self) -> Primitive {
        self.inner.best_wait()
    }

    fn open(&mut self, primitive: Primitive) -> Result<(), Unavailable> {
        self.inner.open(primitive)
    }

    fn sleep_until(&mut self, primitive: Primitive, deadline: Nanos) {
        if self.approach_asleep(deadline) {
            self.inner.sleep_until(primitive, deadline);
        }
    }

    fn begin_precise(&mut self, contended: bool) {
        self.inner.begin_precise(contended);
    }

    fn end_precise(&mut self) {
        self.inner.end_precise();
    }

    fn spin_until(&mut self, deadline: Nanos, spin: Spin) -> Nanos {
        let left = deadline - self.inner.now();
        if self.approach_awake(left, spin) {
            self.inner.spin_until(deadline, spin)
        } else {
            self.now()
        }
    }

    fn poll_millis(&mut self, since: u32, span: u32) -> u32 {
        let missing = span.saturating_sub(self.millis().wrapping_sub(since));
        if self.approach_awake(Nanos::from(missing) * MILLISECOND, Spin::Pause) {
            self.inner.poll_millis(since, span)
        } else {
            since.wrapping_add(span)
        }
    }

    fn poll_counter(&mut self, target: u64) -> u64 {
        let left = target.saturating_sub(self.counter()) as f64 * 1e9 / self.counter_hz() as f64;
        if self.approach_awake(left as Nanos, Spin::Pause) {
            self.inner.poll_counter(target)
        } else {
            target
        }
    }

    fn spin_sleep_until(&mut self, deadline: Nanos) {
        if self.approach_asleep(deadline) {
            self.inner.spin_sleep_until(deadline);
        }
    }

    fn work(&mut self, amount: Nanos) {
        let mut left = amount;
        while left > 0 && !self.signal.is(Order::Stop) {
            self.inner.work(left.min(MILLISECOND));
            left -= MILLISECOND;
        }
    }

    fn cpu_time(&mut self) -> Nanos {
        self.inner.cpu_time()
    }

    fn usage(&self) -> Usage {
        self.inner.usage()
    }
}

impl<C: Clock> LoopClock for Interruptible<'_, C> {
    fn hold_until(&mut self, time: Nanos) {
        if self.now() < time {
            self.sleep_until(self.best_wait(), time);
        }
    }

    fn was_cut(&self) -> bool {
        self.cut
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::limiter::{Method, Tuning};
    use crate::library::time::{Ideal, Rate, VirtualClock};

    #[test]
    fn every_method_leaves_its_longest_wait_at_once_when_told_to() {
        let signal = Signal::default();
        signal.raise(Order::Pause);
        for &method in Method::ALL {
            let mut clock = Interruptible::new(VirtualClock::new(Ideal), &signal);
            let mut pace = method.start(Rate::new(1, 1_000).unwrap(), &mut clock).unwrap();
            pace.wait(&mut clock, &Tuning::default());
            assert!(clock.was_cut(), "{method}");
            assert_eq!(clock.inner.now(), 0, "{method}");
        }
    }

    #[test]
    fn a_wait_that_is_left_alone_ends_where_it_would_have() {
        let signal = Signal::default();
        for &method in Method::ALL {
            let mut clock = Interruptible::new(VirtualClock::new(Ideal), &signal);
            let mut pace = method.start(Rate::whole(20), &mut clock).unwrap();
            pace.wait(&mut clock, &Tuning::default());
            assert_eq!(clock.now(), 50 * MILLISECOND, "{method}");
        }
    }
}
