//! Small questions about the lengths of frames, which every step of the verdict asks.

use std::ops::Range;

use crate::base::frames::total;
use crate::base::stats::median;
use crate::library::time::Nanos;

/// Fewer frames show no pattern.
pub const FEWEST_FRAMES: usize = 30;

/// Under this rate, even frames no longer look like motion. It leaves room for a cap of 20.
pub const LOWEST_SMOOTH_FPS: f64 = 19.8;

/// The rates that games are capped at and displays run at.
pub const USUAL_RATES: [f64; 21] = [
    20.0, 24.0, 25.0, 30.0, 40.0, 45.0, 48.0, 50.0, 60.0, 72.0, 75.0, 90.0, 100.0, 120.0, 144.0,
    165.0, 200.0, 240.0, 300.0, 360.0, 500.0,
];

/// The usual rate whose period is within half a percent of `period`, which takes in 59.94.
pub fn usual_rate(period: f64) -> Option<f64> {
    USUAL_RATES.into_iter().find(|rate| is_near(period * rate, 1e9, 0.005))
}

/// The share of frames, from 0 to 1, that pass `test`.
pub fn share(frames: &[Nanos], test: impl Fn(f64) -> bool) -> f64 {
    frames.iter().filter(|&&frame| test(frame as f64)).count() as f64 / frames.len() as f64
}

/// The mean of the frames within `reach` of `centre`. NaN, which passes no test, if there are none.
pub fn mean_near(frames: &[Nanos], centre: f64, reach: f64) -> f64 {
    let near = frames.iter().map(|&frame| frame as f64).filter(|f| (f - centre).abs() <= reach);
    let (sum, count) = near.fold((0.0, 0.0), |(sum, count), frame| (sum + frame, count + 1.0));
    sum / count
}

/// Whether `value` is within this share of `other`.
pub fn is_near(value: f64, other: f64, share: f64) -> bool {
    (value / other - 1.0).abs() <= share
}

pub fn mean(frames: &[Nanos]) -> f64 {
    total(frames) / frames.len() as f64
}

/// At most a few thousand frames, picked evenly.
pub fn sample(frames: &[Nanos]) -> impl Iterator<Item = Nanos> {
    // Runs of frames, since single frames at a fixed stride could fall in step with a pattern.
    frames.chunks(64).step_by(frames.len() / 4_096 + 1).flatten().copied()
}

/// The median of a [`sample`].
pub fn typical(frames: &[Nanos]) -> f64 {
    median(sample(frames)).unwrap_or_default() as f64
}

/// Cuts frames into moments of at least this `time` and `count` of frames. The last takes the rest.
pub fn moments(frames: &[Nanos], time: Nanos, count: usize) -> Vec<Range<usize>> {
    let (mut moments, mut start, mut length) = (Vec::<Range<usize>>::new(), 0, 0);
    for (at, &frame) in frames.iter().enumerate() {
        length = frame.saturating_add(length);
        if length >= time && at + 1 - start >= count {
            moments.push(start..at + 1);
            (start, length) = (at + 1, 0);
        }
    }
    let last = moments.pop().map_or(0, |last| last.start)..frames.len();
    moments.extend((!last.is_empty()).then_some(last));
    moments
}

/// Finds when any frame began, without holding a time for each.
pub struct Starts<'a> {
    frames: &'a [Nanos],
    /// The start of every `STRIDE`th frame.
    marks: Vec<f64>,
}

impl<'a> Starts<'a> {
    const STRIDE: usize = 64;

    pub fn of(frames: &'a [Nanos]) -> Self {
        let ends = frames.chunks_exact(Self::STRIDE).scan(0.0, |now, chunk| {
            *now += total(chunk);
            Some(*now)
        });
        Self { frames, marks: std::iter::once(0.0).chain(ends).collect() }
    }

    /// In seconds from the start of the first frame.
    pub fn seconds(&self, place: usize) -> f64 {
        let mark = place / Self::STRIDE;
        (self.marks[mark] + total(&self.frames[mark * Self::STRIDE..place])) / 1e9
    }

    pub fn length(&self, places: &Range<usize>) -> f64 {
        self.seconds(places.end) - self.seconds(places.start)
    }
}
