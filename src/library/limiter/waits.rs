//! The waits that keep no state.

use super::pace::{Tuning, Wait};
use crate::library::time::{Clock, Nanos, Primitive, Spin};

/// One sleep to the deadline.
pub struct Plain(pub Primitive);

impl Wait for Plain {
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, _: Nanos, _: &Tuning) {
        clock.sleep_until(self.0, deadline);
    }
}

/// A busy-wait all the way.
pub struct Busy(pub Spin);

impl Wait for Busy {
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, _: Nanos, _: &Tuning) {
        clock.spin_until(deadline, self.0);
    }
}

/// The `spin_sleep` crate.
pub struct SpinSleep;

impl Wait for SpinSleep {
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, _: Nanos, _: &Tuning) {
        clock.spin_sleep_until(deadline);
    }
}

/// One sleep that ends a fixed margin early, then a spin.
pub struct Hybrid;

impl Wait for Hybrid {
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, _: Nanos, tuning: &Tuning) {
        if deadline - clock.now() > tuning.margin {
            clock.sleep_until(clock.best_wait(), deadline - tuning.margin);
        }
        clock.spin_until(deadline, tuning.spin);
    }

    fn roughly_until(&mut self, clock: &mut dyn Clock, instant: Nanos, _: Nanos, _: &Tuning) {
        clock.sleep_until(clock.best_wait(), instant);
    }
}
