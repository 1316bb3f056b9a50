//! What makes a run disturbed. Its figures are then worse than the machine's usual ones, and its
//! answer is never settled.

use crate::machine::measure::{Measurements, is_pause};

/// A guest on a calm host loses up to 1.5%. More than this shows in the share of frames on time.
const STEAL_PERCENT: f64 = 2.0;

/// An idle desktop stays well under this, and one busy program is well over it.
const OTHER_LOAD_PERCENT: f64 = 25.0;

/// Less than these is the noise of reading the system's counters.
const SUSPENDED_MS: f64 = 50.0;
const THROTTLED_MS: f64 = 1.0;

/// Each with its size, in milliseconds or in percent of one core.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Disturbance {
    Suspended { ms: f64 },
    Paused { ms: f64 },
    Throttled { ms: f64 },
    OtherLoad { percent: f64 },
    Steal { percent: f64 },
}

pub fn is_disturbed(run: &Measurements) -> bool {
    !disturbances(run).is_empty()
}

pub fn disturbances(run: &Measurements) -> Vec<Disturbance> {
    let conditions = run.conditions.clone().unwrap_or_default();
    let from = |least: f64, size: Option<f64>| size.filter(|&size| size >= least);
    let suspended = from(SUSPENDED_MS, conditions.suspended_ms);
    // On some systems a suspend shows as a long frame too.
    let paused =
        conditions.paused_ms.or_else(|| pause_in_samples(run)).filter(|_| suspended.is_none());
    let found = [
        suspended.map(|ms| Disturbance::Suspended { ms }),
        paused.map(|ms| Disturbance::Paused { ms }),
        from(THROTTLED_MS, conditions.throttled_ms).map(|ms| Disturbance::Throttled { ms }),
        from(OTHER_LOAD_PERCENT, conditions.other_cpu_percent)
            .map(|percent| Disturbance::OtherLoad { percent }),
        from(STEAL_PERCENT, conditions.steal_percent).map(|percent| Disturbance::Steal { percent }),
    ];
    found.into_iter().flatten().collect()
}

/// The longest pause that the stored frames and sleeps show, in milliseconds.
fn pause_in_samples(run: &Measurements) -> Option<f64> {
    let work = run.work.unwrap_or_default();
    let frames = run.pacing.iter().filter_map(|row| {
        let delay = row.intervals_ns.iter().max()? - row.target_fps.period_ns();
        Some((delay, row.load_threads))
    });
    let sleeps =
        run.sleep.iter().map(|point| ((point.error_us.max * 1e3) as i64, point.load_threads));
    let pauses = frames.chain(sleeps).filter(|&(delay, load)| is_pause(delay, load, work));
    pauses.map(|(delay, _)| delay).max().map(|delay| delay as f64 / 1e6)
}
