//! This host's margin and spin style for `hybrid`.

use super::Measurements;
use crate::library::time::{Clock, MICROSECOND, Nanos, Primitive, Rate, Spin};

/// The margin that hides nearly every oversleep in a wait of up to one period, on an idle machine.
///
/// Each point of the curve asks for its 90th percentile, but for no more than twice its median, as
/// a long sleep has few samples and one accident must not set the margin. The largest request gets
/// a quarter more.
pub fn margin_from_curve(measurements: &Measurements, rate: Rate) -> Option<Nanos> {
    let curve = measurements.curve(measurements.best_wait.as_deref()?, 0);
    let period_us = rate.period_ns() as f64 / 1e3;
    let reach = curve.partition_point(|point| point.requested_us < period_us * 0.9);
    let needs = curve.iter().take(reach + 1).map(|point| &point.error_us);
    let need_us =
        needs.map(|error| error.p90.unwrap_or(error.p99).min(2.0 * error.p50)).reduce(f64::max)?;
    Some(
        ((need_us * 1.25 / 10.0).ceil().clamp(1.0, 1e5) as Nanos * 10 * MICROSECOND)
            .min(rate.period_ns()),
    )
}

/// Tries both spin styles for `time` in all, under the load that is running. Yielding is chosen only
/// when it is clearly more often on time, since it can give away a whole slice.
pub fn best_spin(clock: &mut dyn Clock, time: Nanos) -> Spin {
    const SPIN: Nanos = 200 * MICROSECOND;
    let mut on_time_share = |spin: Spin| {
        let (end, mut tries, mut hits) = (clock.now() + time / 2, 0.0, 0.0);
        while tries == 0.0 || clock.now() < end {
            // A spin in a limiter follows a sleep, which the scheduler gives it credit for.
            let wake = clock.now() + 5 * SPIN;
            clock.sleep_until(Primitive::Sleep, wake);
            let deadline = clock.now() + SPIN;
            hits += f64::from(clock.spin_until(deadline, spin) - deadline < SPIN / 4);
            tries += 1.0;
        }
        hits / tries
    };
    if on_time_share(Spin::Yield) > on_time_share(Spin::Pause) + 0.25 {
        Spin::Yield
    } else {
        Spin::Pause
    }
}
