//! Conversion between a counter's ticks and nanoseconds.

use crate::library::os::Nanos;

const SECOND: u64 = 1_000_000_000;

/// The length of a tick, as an exact fraction: so many `ticks` last so many `nanos`.
#[derive(Debug, Clone, Copy)]
pub struct Timebase {
    nanos: u64,
    ticks: u64,
}

impl Timebase {
    pub fn new(nanos: u64, ticks: u64) -> Self {
        Self { nanos: nanos.max(1), ticks: ticks.max(1) }
    }

    /// Ticks in a second.
    pub fn hz(self) -> u64 {
        self.first_tick_at(SECOND as Nanos)
    }

    /// The length of one tick.
    #[cfg(any(test, feature = "cli"))]
    pub fn tick_ns(self) -> f64 {
        self.nanos as f64 / self.ticks as f64
    }

    /// The time at a reading. In 64 bits, the product would overflow after half an hour at 10 MHz.
    pub fn to_nanos(self, reading: u64) -> Nanos {
        (u128::from(reading) * u128::from(self.nanos) / u128::from(self.ticks)) as Nanos
    }

    /// The first reading at which `instant` has come, so that a wait for it never ends early.
    pub fn first_tick_at(self, instant: Nanos) -> u64 {
        (instant.max(0) as u128 * u128::from(self.ticks)).div_ceil(u128::from(self.nanos)) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn apple_silicon_counts_at_24_mhz() {
        let timebase = Timebase::new(125, 3);
        assert_eq!(timebase.hz(), 24_000_000);
        assert_eq!(timebase.to_nanos(24_000), 1_000_000);
        assert_eq!(format!("{:.2}", timebase.tick_ns()), "41.67");
    }

    #[test]
    fn years_of_uptime_convert_exactly_at_every_usual_frequency() {
        let seconds = 10 * 365 * 86_400;
        for hz in [3_579_545, 10_000_000, 14_318_180, 24_000_000, 3_400_000_000] {
            let timebase = Timebase::new(SECOND, hz);
            assert_eq!(timebase.hz(), hz);
            assert_eq!(timebase.to_nanos(seconds * hz), (seconds * SECOND) as Nanos);
        }
    }

    #[test]
    fn a_deadline_becomes_the_first_tick_that_is_not_before_it() {
        let timebase = Timebase::new(125, 3);
        for instant in 1..1_000 {
            let tick = timebase.first_tick_at(instant);
            assert!(timebase.to_nanos(tick) >= instant && timebase.to_nanos(tick - 1) < instant);
        }
        assert_eq!(timebase.first_tick_at(-5), 0);
    }
}
