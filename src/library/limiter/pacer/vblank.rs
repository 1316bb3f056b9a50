//! The rhythm of a display, from the vblank times that a game reports.

use crate::library::time::{Nanos, Rate, SECOND};

/// A report moves the phase fully if it is this many refreshes after the last one. A nearer report
/// moves it less, which smooths the noise of reports that come on every frame.
const SMOOTHING: f64 = 4.0;

/// How far a period may be from whole refreshes, as a share of it. 60 fps fits 59.94 Hz.
const MISMATCH: f64 = 0.02;

/// With no report for this long, the display may have changed, and the lock ends.
pub const FORGET_AFTER: Nanos = 5 * SECOND;

#[derive(Debug, Clone, Copy)]
pub struct Vblanks {
    /// The time of the last reported vblank, smoothed.
    latest: Nanos,
    refresh: f64,
}

impl Vblanks {
    /// What is known once `reported` is added to what was known.
    pub fn follow(known: Option<Self>, reported: Nanos, refresh: Rate) -> Self {
        let refresh = 1e9 / refresh.as_f64();
        let latest = known.map_or(reported, |known| {
            let expected = Self { refresh, ..known }.round(reported);
            let gain = ((expected - known.latest).abs() as f64 / refresh / SMOOTHING).min(1.0);
            expected + ((reported - expected) as f64 * gain) as Nanos
        });
        Self { latest, refresh }
    }

    /// Whether `period` is near a whole number of refreshes.
    pub fn divide(self, period: Nanos) -> bool {
        let refreshes = period as f64 / self.refresh;
        (refreshes - refreshes.round()).abs() <= refreshes * MISMATCH
    }

    /// The vblank nearest to `deadline`, if frames of this period can be locked to it.
    pub fn nearest(self, deadline: Nanos, period: Nanos) -> Option<Nanos> {
        (self.divide(period) && deadline - self.latest < FORGET_AFTER).then(|| self.round(deadline))
    }

    fn round(self, time: Nanos) -> Nanos {
        let refreshes = ((time - self.latest) as f64 / self.refresh).round();
        self.latest + (refreshes * self.refresh).round() as Nanos
    }
}
