//! The wait of SDL3's `SDL_DelayPrecise`: sleeps of a millisecond, then a spin.

use super::pace::{Tuning, Wait};
use crate::library::time::{Clock, MILLISECOND, Nanos, Primitive, Spin};

const SLICE: Nanos = MILLISECOND;

pub struct Sliced;

impl Wait for Sliced {
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, _: Nanos, _: &Tuning) {
        let mut now = clock.now();
        let mut sleep_until = |until: Nanos| {
            clock.sleep_until(Primitive::Sleep, until);
            clock.now()
        };
        let mut longest = SLICE;
        while now + longest < deadline {
            let woke = sleep_until(now + SLICE);
            longest = longest.max(woke - now);
            now = woke;
        }
        let overshoot = longest - SLICE;
        if deadline - now > overshoot {
            now = sleep_until(deadline - overshoot);
        }
        // It would rather be late than spin for long.
        while deadline - now > SLICE {
            now = sleep_until(now + SLICE);
        }
        clock.spin_until(deadline, Spin::Pause);
    }
}
