//! Time spent suspended, from two coarse clocks of which only one counts it.

use std::sync::atomic::{AtomicI64, Ordering};

use crate::library::os::Nanos;

/// The clocks move at different moments, so their gap wobbles by a tick or two.
const WOBBLE: Nanos = 100_000_000;

/// A running total that moves only for a real suspend.
pub struct Suspension(AtomicI64);

impl Suspension {
    pub const fn new() -> Self {
        Self(AtomicI64::new(0))
    }

    /// The total, given the latest gap between the two clocks.
    pub fn total(&self, gap: Nanos) -> Nanos {
        if gap - self.0.load(Ordering::Relaxed) > WOBBLE {
            self.0.store(gap, Ordering::Relaxed);
        }
        self.0.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tick_of_wobble_is_no_suspend_and_a_minute_is() {
        let suspension = Suspension::new();
        let totals =
            [5_000, 5_016, 4_984, 65_000, 65_016].map(|ms| suspension.total(ms * 1_000_000));
        assert_eq!(totals.map(|ns| ns / 1_000_000), [5_000, 5_000, 5_000, 65_000, 65_000]);
    }
}
