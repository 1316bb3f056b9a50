//! A thread's CPU time from its cycle count.
//!
//! Windows charges CPU time to whichever thread runs at a clock tick, so a light thread can be
//! charged nothing. Its cycle count is exact but has no unit: a spin finds one.

use crate::library::os::Nanos;

const SPINS: usize = 16;
/// Long enough that the readings at its ends add under 1%, and short enough to keep the core.
const SPIN: Nanos = 250_000;

/// The length of a cycle in nanoseconds, or none if `cycles` fails or stands still.
pub fn cycle_length(
    mut now: impl FnMut() -> Nanos,
    mut cycles: impl FnMut() -> Option<u64>,
) -> Option<f64> {
    let mut lengths = [0.0; SPINS];
    for length in &mut lengths {
        let (start, first) = (now(), cycles()?);
        while now() - start < SPIN {}
        let counted = cycles()?.saturating_sub(first);
        *length = (now() - start) as f64 / counted as f64;
    }
    // Losing the core makes a spin's cycles look longer, and nothing makes them look shorter.
    lengths.sort_by(f64::total_cmp);
    Some(lengths[SPINS / 4]).filter(|length| length.is_finite())
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// A thread on which each reading of the time takes 100 ns.
    #[derive(Default)]
    struct Thread {
        wall: Cell<Nanos>,
        ran: Cell<Nanos>,
        /// It loses the core for 15 ms each time it has run this long.
        slice: Option<Nanos>,
    }

    impl Thread {
        fn now(&self) -> Nanos {
            self.ran.update(|ran| ran + 100);
            let preempted = self.slice.is_some_and(|slice| self.ran.get() % slice == 0);
            self.wall.update(|wall| wall + if preempted { 15_000_100 } else { 100 });
            self.wall.get()
        }
    }

    #[test]
    fn a_cycle_is_found_within_a_thousandth_although_half_the_spins_lose_the_core() {
        for slice in [None, Some(500_000)] {
            let thread = Thread { slice, ..Thread::default() };
            let at_4_ghz = || Some(thread.ran.get() as u64 * 4);
            let length = cycle_length(|| thread.now(), at_4_ghz).unwrap();
            assert!((length / 0.25 - 1.0).abs() < 1e-3, "{length}");
        }
    }

    #[test]
    fn a_count_that_fails_stands_or_moves_only_at_ticks_is_not_used() {
        let thread = Thread::default();
        assert_eq!(cycle_length(|| thread.now(), || None), None);
        assert_eq!(cycle_length(|| thread.now(), || Some(7)), None);
        let at_ticks = || Some(thread.ran.get() as u64 / 1_000_000);
        assert_eq!(cycle_length(|| thread.now(), at_ticks), None);
    }
}
