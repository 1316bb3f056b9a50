//! What the phases of a run share, and how they report their progress.

use super::bench_host::BenchHost;
use super::cancel::Cancel;
use super::{BenchmarkPlan, Measurements, Work};
use crate::library::time::{MILLISECOND, Nanos};

/// Whether a frame that ran over by `delay` shows that the whole program was stopped: by a quarter
/// of a second more than its work, and its waiting behind the busy threads, can explain. A scheduler
/// lets each busy thread run for under 10 ms, and the longest stalls of a guest stay under 250 ms.
pub fn is_pause(delay: Nanos, load_threads: u32, work: Work) -> bool {
    let threads = Nanos::from(load_threads);
    delay - (threads + 1) * work.most() - threads * 10 * MILLISECOND >= 250 * MILLISECOND
}

#[derive(Debug, Clone, Default)]
pub struct Progress {
    pub phase: String,
    /// From 0 to 1.
    pub done: f32,
    /// A run that stops once it is decided may need less.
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
    /// The longest pause so far.
    pub paused: Option<Nanos>,
}

impl Session<'_> {
    pub fn now(&mut self) -> Nanos {
        self.host.clock().now()
    }

    /// Takes note of the longest that a frame or a sleep ran over.
    pub fn note_delay(&mut self, delay: Nanos, load_threads: u32) {
        if is_pause(delay, load_threads, self.plan.work) {
            self.paused = self.paused.max(Some(delay));
        }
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
