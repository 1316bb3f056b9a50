//! What the phases of a run share, and how they report their progress.

use super::bench_host::BenchHost;
use super::cancel::Cancel;
use super::{BenchmarkPlan, Measurements};
use crate::time::Nanos;

#[derive(Debug, Clone, Default)]
pub struct Progress {
    pub phase: String,
    /// From 0 to 1.
    pub done: f32,
    pub seconds_left: f64,
}

/// Told of progress between rounds, never during one, and of the results so far when they grow.
pub type Observer<'a> = dyn FnMut(Progress, Option<&Measurements>) + 'a;

/// What the phases of a run share.
pub struct Session<'a> {
    pub plan: &'a BenchmarkPlan,
    pub host: &'a mut dyn BenchHost,
    pub cancel: &'a Cancel,
    pub rng: fastrand::Rng,
    pub measurements: Measurements,
    pub observer: &'a mut Observer<'a>,
    pub start: Nanos,
}

impl Session<'_> {
    pub fn now(&mut self) -> Nanos {
        self.host.clock().now()
    }

    fn progress(&mut self, phase: &str) -> Progress {
        let done = ((self.now() - self.start) as f64 / self.plan.duration() as f64).min(1.0);
        Progress {
            phase: phase.to_owned(),
            done: done as f32,
            seconds_left: (1.0 - done) * self.plan.seconds,
        }
    }

    pub fn report_progress(&mut self, phase: &str) {
        let progress = self.progress(phase);
        (self.observer)(progress, None);
    }

    pub fn report(&mut self, phase: &str) {
        let progress = self.progress(phase);
        (self.observer)(progress, Some(&self.measurements));
    }
}
