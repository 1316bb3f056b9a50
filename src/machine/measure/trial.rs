//! One method at one rate under one load, and all that it carries from round to round.

use std::io;

use super::cancel::Cancel;
use super::round::{Loop, Samples};
use super::{Pacing, Presenting, Spread, Work};
use crate::base::Extra;
use crate::base::frames::Part;
use crate::library::limiter::{Method, Pace, Tuning};
use crate::library::time::{Clock, Nanos, Rate};

pub struct Trial {
    pub method: Method,
    pub rate: Rate,
    pub load: u32,
    pub tuning: Tuning,
    pub work: Work,
    pub pace: Box<dyn Pace>,
    pub rng: fastrand::Rng,
    pub samples: Samples,
    /// The frames in which it has yet to learn the host, unmeasured.
    pub learning: u32,
    /// The length of its rounds, relative to the others'. A slow rate needs longer ones.
    pub weight: Nanos,
    pub active: bool,
    /// Whether its method sat out the last pass in every condition.
    pub resting: bool,
}

/// The orders for one round.
pub struct RoundOrder {
    pub end: Nanos,
    /// It records this many frames, even past its end.
    pub least_frames: u32,
    /// See [`Loop::unhurried`].
    pub unhurried: bool,
    pub cancel: Cancel,
}

impl Trial {
    pub fn learning_time(&self) -> Nanos {
        Nanos::from(self.learning) * self.work.frame_time(self.rate.period_ns())
    }

    /// Paces one round. It goes by value, since the round may be on another thread.
    pub fn take(mut self, round: &RoundOrder, clock: &mut dyn Clock) -> io::Result<Self> {
        self.method.open(clock).map_err(io::Error::other)?;
        Loop {
            clock,
            pace: self.pace.as_mut(),
            tuning: &self.tuning,
            period: self.rate.period_ns(),
            work: self.work,
            rng: &mut self.rng,
            cancel: &round.cancel,
            unhurried: round.unhurried,
        }
        .run(
            1 + std::mem::take(&mut self.learning),
            round.least_frames,
            round.end,
            &mut self.samples,
        );
        Ok(self)
    }

    pub fn row(&self, tolerance: Nanos) -> Option<Pacing> {
        let Samples { frames, rounds, .. } = &self.samples;
        let mut row = Pacing::new(
            self.method.id(),
            self.rate,
            self.load,
            frames.intervals().to_vec(),
            rounds.clone(),
            tolerance,
        )?;
        row.dropped_early = self.resting;
        row.budget_limited = self.pace.budget_limited();
        if self.method == Method::Hybrid {
            row.margin_us = Some(self.tuning.margin as f64 / 1e3);
            row.spin = Some(self.tuning.spin.id().to_owned());
        }
        let period = self.rate.period_ns();
        let presents = frames.known(Part::BetweenPresents);
        let work: Nanos = frames.known(Part::Work).sum();
        row.presenting = Spread::of_errors(presents.clone(), period).map(|error| Presenting {
            wait_after_error_us: error,
            wait_after_latency_ms: work as f64 / 1e6 / row.frames as f64,
            wait_before_latency_ms: 1e3 / row.achieved_fps,
            wait_after_intervals_ns: presents.collect(),
            extra: Extra::new(),
        });
        Some(row)
    }
}
