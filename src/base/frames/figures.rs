//! The figures of a run of frames.

use serde::Serialize;

use super::columns::total;
use super::hitches::{Bar, long_frames};
use crate::base::stats::{Estimate, Percentile, share_over_blocks, sorted};
use crate::library::time::Nanos;

/// About two seconds of frames, over which a scene stays much the same.
const BLOCK: usize = 120;

/// How many frames are within `tolerance` of the period.
pub fn count_on_time(intervals: &[Nanos], period: Nanos, tolerance: Nanos) -> usize {
    intervals.iter().filter(|interval| interval.abs_diff(period) <= tolerance as u64).count()
}

/// The percentage of frames on time, as uncertain as the rounds are varied. A few rounds say too little of how
/// they vary, so their frames are then cut into equal blocks.
pub fn on_time(rounds: &[&[Nanos]], period: Nanos, tolerance: Nanos) -> Option<Estimate> {
    const LEAST_BLOCKS: usize = 8;
    let counts =
        |block: &[Nanos]| (count_on_time(block, period, tolerance) as f64, block.len() as f64);
    let blocks: Vec<_> = if rounds.len() >= LEAST_BLOCKS {
        rounds.iter().copied().map(counts).collect()
    } else {
        let all = rounds.concat();
        all.chunks(all.len().div_ceil(LEAST_BLOCKS).max(1)).map(counts).collect()
    };
    share_over_blocks(&blocks, rounds.len()).map(|share| share.scaled(100.0))
}

/// Consecutive blocks of frames with their medians. The last takes what would be left over.
pub fn blocks(mut intervals: &[Nanos]) -> impl Iterator<Item = (&[Nanos], Nanos)> {
    let mut scratch = Vec::new();
    std::iter::from_fn(move || {
        let length = if intervals.len() < 2 * BLOCK { intervals.len() } else { BLOCK };
        let block = intervals.split_off(..length).filter(|block| !block.is_empty())?;
        block.clone_into(&mut scratch);
        Some((block, *scratch.select_nth_unstable(Percentile::P50.index(length)).1))
    })
}

/// The three things that tools call a "low", in frames a second.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[expect(clippy::struct_field_names, reason = "they are JSON keys, which carry their unit")]
pub struct Lows {
    /// The rate of the frame at the percentile.
    pub percentile_fps: f64,
    /// The slowest frames, over their total time.
    pub average_of_worst_fps: f64,
    /// The rate of the frame at which the slowest frames have taken that share of the time.
    pub time_weighted_fps: f64,
}

impl Lows {
    /// The definitions' names, in the order of [`rates`](Self::rates).
    pub const NAMES: [&str; 3] = ["Percentile", "Average of worst", "Time-weighted"];

    pub fn rates(self) -> [f64; 3] {
        [self.percentile_fps, self.average_of_worst_fps, self.time_weighted_fps]
    }

    /// The lows of the slowest one in `one_in` frames, if there are that many.
    fn of(sorted: &[Nanos], one_in: usize, elapsed: f64) -> Option<Self> {
        if sorted.len() < one_in {
            return None;
        }
        let worst = &sorted[sorted.len() - sorted.len().div_ceil(one_in)..];
        let mut spent = 0.0;
        let reached = sorted.iter().rev().find(|&&interval| {
            spent += interval as f64;
            spent * one_in as f64 >= elapsed
        })?;
        // On a coarse clock, even that frame may seem to last no time.
        let at = Percentile(10_000 - 10_000 / one_in as u32).of(sorted).filter(|&at| at > 0)?;
        Some(Self {
            percentile_fps: 1e9 / at as f64,
            average_of_worst_fps: worst.len() as f64 * 1e9 / total(worst),
            time_weighted_fps: 1e9 / *reached as f64,
        })
    }
}

/// What a sampled log cannot tell, or too few frames cannot, is none.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FrameFigures {
    pub frames: u64,
    pub seconds: Option<f64>,
    /// Frames over total time.
    pub average_fps: Option<f64>,
    pub mean_ms: f64,
    pub median_ms: f64,
    pub p99_ms: f64,
    pub max_ms: f64,
    pub low_1_percent: Option<Lows>,
    pub low_0_1_percent: Option<Lows>,
    /// The frames in hitches, and their share of the time.
    pub stutter_frames: Option<u64>,
    pub stutter_percent: Option<f64>,
}

impl FrameFigures {
    /// The figures of these frames, if there are any.
    pub fn of(intervals: &[Nanos]) -> Option<Self> {
        let sorted = sorted(intervals.iter().copied());
        let ms = |percentile: Percentile| percentile.of(&sorted).map(|nanos| nanos as f64 / 1e6);
        let (frames, elapsed) = (intervals.len() as f64, total(intervals));
        let hitches = long_frames(intervals, Bar::HITCH);
        let count = hitches.iter().map(|hitch| hitch.places.len() as u64).sum();
        let lost = hitches.iter().fold(0.0, |lost, hitch| lost + hitch.length as f64);
        (elapsed > 0.0).then_some(Self {
            frames: intervals.len() as u64,
            seconds: Some(elapsed / 1e9),
            average_fps: Some(frames * 1e9 / elapsed),
            mean_ms: elapsed / frames / 1e6,
            median_ms: ms(Percentile::P50)?,
            p99_ms: ms(Percentile::P99)?,
            max_ms: ms(Percentile::MAX)?,
            low_1_percent: Lows::of(&sorted, 100, elapsed),
            low_0_1_percent: Lows::of(&sorted, 1_000, elapsed),
            stutter_frames: Some(count),
            stutter_percent: Some(lost * 100.0 / elapsed),
        })
    }

    /// Without what needs every frame.
    pub fn sampled(self, average_fps: Option<f64>) -> Self {
        Self {
            seconds: None,
            average_fps,
            low_1_percent: None,
            low_0_1_percent: None,
            stutter_frames: None,
            stutter_percent: None,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND;

    #[test]
    fn the_three_lows_follow_their_definitions() {
        let mut frames = vec![10 * MILLISECOND; 297];
        frames.extend([20, 30, 50].map(|ms| ms * MILLISECOND));
        let figures = FrameFigures::of(&frames).unwrap();
        let lows =
            Lows { percentile_fps: 100.0, average_of_worst_fps: 30.0, time_weighted_fps: 20.0 };
        assert_eq!((figures.low_1_percent, figures.low_0_1_percent), (Some(lows), None));
        assert_eq!(figures.stutter_frames, Some(3));
        assert!((figures.stutter_percent.unwrap() - 100.0 * 100.0 / 3_070.0).abs() < 1e-9);
        assert!((figures.average_fps.unwrap() - 300.0 / 3.07).abs() < 1e-9);
    }

    #[test]
    fn a_share_is_less_sure_from_fewer_rounds_but_never_wildly_so() {
        let mut frames = [MILLISECOND; 50];
        (frames[3], frames[4]) = (2 * MILLISECOND, 0);
        let shares = [50, 25, 17].map(|round| {
            on_time(&frames.chunks(round).collect::<Vec<_>>(), MILLISECOND, 1_000).unwrap()
        });
        assert!(shares.is_sorted_by(|fewer, more| fewer.high - fewer.low > more.high - more.low));
        assert!(shares.iter().all(|share| share.low > 60.0 && share.high > 96.0), "{shares:?}");
    }
}
