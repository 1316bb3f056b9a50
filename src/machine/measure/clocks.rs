//! A clock's observed step, the cost of reading it, and whether it ever runs backward.

use super::ClockReport;
use crate::base::Extra;
use crate::base::stats::median;
use crate::base::system::SystemClock;
use crate::library::time::{MILLISECOND, Nanos};

/// Readings between two looks at the reference clock, so that those add under 1% to the cost.
const BATCH: u32 = 200;

/// How long to wait for a coarse clock to move twice: over three of Windows' default ticks.
const PATIENCE: Nanos = 50 * MILLISECOND;

/// Reads `subject` for `time`, or until it has moved twice, timing the readings with `now`.
pub fn examine(
    subject: &SystemClock,
    mut read: impl FnMut() -> u64,
    mut now: impl FnMut() -> Nanos,
    time: Nanos,
) -> ClockReport {
    let mask = u64::MAX >> (64 - subject.bits);
    let (mut smallest, mut steps, mut backward) = (u64::MAX, 0_u64, 0);
    let mut batches = Vec::with_capacity(16_384);
    let (mut last, start) = (read(), now());
    loop {
        let before = now();
        for _ in 0..BATCH {
            let reading = read();
            // A step of more than half the range is a step backward; a wrap is not.
            match reading.wrapping_sub(last) & mask {
                0 => {}
                step if step > mask / 2 => backward += 1,
                step => (smallest, steps) = (smallest.min(step), steps + 1),
            }
            last = reading;
        }
        let after = now();
        batches.push(after - before);
        if after - start >= if steps < 2 { time.max(PATIENCE) } else { time } {
            break;
        }
    }
    // The median, because a batch in which the thread lost its core says nothing of the clock.
    let batch = median(batches).unwrap_or(0);
    ClockReport {
        name: subject.name.to_owned(),
        claimed_resolution_ns: subject.claimed_resolution_ns,
        observed_step_ns: (steps > 0).then_some(smallest as f64 * subject.tick_ns),
        read_cost_ns: batch as f64 / f64::from(BATCH),
        backward_steps: Some(backward),
        wraps_in_s: Some(((mask - (last & mask)) as f64 * subject.tick_ns / 1e9).round()),
        extra: Extra::new(),
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    const MILLIS: SystemClock = SystemClock {
        name: "test",
        read: || 0,
        tick_ns: 1e6,
        claimed_resolution_ns: 1e6,
        bits: 32,
    };

    /// Each reading takes a microsecond.
    fn report(reading_at: impl Fn(Nanos) -> u64) -> ClockReport {
        let time = Cell::new(0);
        let read = || reading_at(time.replace(time.get() + 1_000));
        examine(&MILLIS, read, || time.get(), 5 * MILLISECOND)
    }

    #[test]
    fn a_coarse_clock_shows_its_true_step_across_a_wrap() {
        let report =
            report(|time| (u64::from(u32::MAX) - 15 + (time / 16_000_000 * 16) as u64) % (1 << 32));
        assert_eq!((report.observed_step_ns, report.read_cost_ns), (Some(16e6), 1_000.0));
        assert_eq!((report.backward_steps, report.wraps_in_s), (Some(0), Some(4_294_967.0)));
    }

    #[test]
    fn a_step_backward_is_counted_and_a_stopped_clock_has_no_step() {
        let jumpy = report(|time| (time / 1_000_000) as u64 + if time < 2_500_000 { 9 } else { 0 });
        assert_eq!((jumpy.backward_steps, jumpy.observed_step_ns), (Some(1), Some(1e6)));
        assert_eq!(report(|_| 7).observed_step_ns, None);
    }
}
