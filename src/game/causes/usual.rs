//! A window's ordinary frames while it is recorded, against which a slow one is measured.

use std::collections::VecDeque;

use crate::base::stats::median;
use crate::game::capture::{Evidence, Surroundings};
use crate::library::probe::ring::{Counters, Sample};
use crate::library::time::{MICROSECOND, Nanos};

/// About a second, which is longer than a run of slow frames and shorter than a scene.
const REMEMBERED: usize = 64;
/// The median is worked out again after this many frames.
const REFRESH: u64 = 8;

#[derive(Default)]
pub struct Usual {
    intervals: VecDeque<Nanos>,
    /// Each reading, with the time that it covers.
    readings: VecDeque<(Nanos, Counters)>,
    since_reading: Nanos,
    pub frames: u64,
    pub interval: Nanos,
}

impl Usual {
    /// Takes in the window's next frame. If it is slow, this gives what its counters show. The bar is
    /// lower than a hitch's, so that every hitch has its evidence.
    pub fn add(&mut self, sample: &Sample) -> Option<Evidence> {
        let bar = self.interval + (self.interval / 5).max(1_500 * MICROSECOND);
        self.since_reading = self.since_reading.saturating_add(sample.interval);
        let reading = sample.counters.map(|it| (std::mem::take(&mut self.since_reading), it));
        let is_slow = sample.interval >= bar && !self.readings.is_empty();
        let evidence = reading.filter(|_| is_slow).map(|(span, it)| self.compare(sample, span, it));
        self.readings.extend(reading);
        self.readings.drain(..self.readings.len().saturating_sub(REMEMBERED));
        self.intervals.push_back(sample.interval);
        self.intervals.drain(..self.intervals.len().saturating_sub(REMEMBERED));
        self.frames += 1;
        if self.frames < REFRESH || self.frames.is_multiple_of(REFRESH) {
            self.interval = median(self.intervals.iter().copied()).unwrap_or(0);
        }
        evidence
    }

    fn compare(&self, sample: &Sample, span: Nanos, counters: Counters) -> Evidence {
        let all: Vec<_> = self.readings.iter().map(|reading| reading.1.to_array()).collect();
        let usual = std::array::from_fn(|at| median(all.iter().map(|it| it[at])).unwrap_or(0));
        let usual = Counters::from_array(usual);
        let usual_span = median(self.readings.iter().map(|reading| reading.0)).unwrap_or(0).max(1);
        let expected = usual.others_cpu as f64 * span as f64 / usual_span as f64;
        let own_sleeps = if sample.translator.is_some() { 0 } else { sample.spent.sleeps };
        Evidence {
            grown: Counters { blocks: counters.blocks - own_sleeps, ..counters.since(usual) },
            around: Surroundings {
                others_surge: (counters.others_cpu - expected as Nanos).max(0),
                ..Surroundings::default()
            },
            ..Evidence::default()
        }
    }
}
