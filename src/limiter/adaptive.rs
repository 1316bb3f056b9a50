//! The wait that learns the host.

use super::oversleep::Oversleeps;
use super::pace::{Tuning, Wait};
use crate::time::{Clock, Nanos, Primitive, Spin};

#[derive(Debug, Default)]
pub struct Adaptive {
    oversleeps: Oversleeps,
}

impl Wait for Adaptive {
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, period: Nanos, tuning: &Tuning) {
        let margin = self.oversleeps.worst().min((tuning.cpu_budget * period as f64) as Nanos);
        if deadline - clock.now() > margin {
            clock.begin_precise();
            clock.sleep_until(Primitive::Precise, deadline - margin);
            self.oversleeps.record(clock.now() - (deadline - margin));
            clock.end_precise();
        }
        clock.spin_until(deadline, Spin::Pause);
    }
}
