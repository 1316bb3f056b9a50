//! The figures of a run of frames.

use serde::Serialize;

use crate::base::stats::{Estimate, Percentile, share_over_blocks, sorted};
use crate::library::time::{MILLISECOND, Nanos};

/// A frame is judged against the median of its block of about this many.
const BLOCK: usize = 120;

/// The frames on each side that show whether a slow one is part of a slower scene, or of a lower cap.
const SCENE: usize = 60;

/// The sum of intervals, which from a file may pass what an integer holds.
pub fn total(intervals: &[Nanos]) -> f64 {
    intervals.iter().map(|&interval| i128::from(interval)).sum::<i128>() as f64
}

/// How many frames are within `tolerance` of the period.
pub fn count_on_time(intervals: &[Nanos], period: Nanos, tolerance: Nanos) -> usize {
    intervals.iter().filter(|interval| interval.abs_diff(period) <= tolerance as u64).count()
}

/// The same in percent, as uncertain as the rounds are varied. A few rounds say too little of how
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

/// A frame over one and a half times as long as those around it, and at least 2 ms longer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stutter {
    /// When it began, in nanoseconds from the first frame.
    pub at: f64,
    pub length: Nanos,
    /// The median of the frames around it.
    pub usual: Nanos,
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

fn stands_out(length: Nanos, usual: Nanos) -> bool {
    let excess = length.saturating_sub(usual);
    excess > usual / 2 && excess >= 2 * MILLISECOND
}

/// Whether most frames on either side of this one are about as slow. Its block may be mostly of
/// another scene.
fn is_in_slow_scene(intervals: &[Nanos], place: usize) -> bool {
    let before = place.checked_sub(SCENE).map(|start| &intervals[start..place]);
    let after = intervals.get(place + 1..=place + SCENE);
    before.into_iter().chain(after).any(|side| {
        let alike = side.iter().filter(|&&other| !stands_out(intervals[place], other)).count();
        // Frames that are slow by turns are stutter, so a bare majority is not enough.
        alike > SCENE * 3 / 4
    })
}

/// Every frame, with its start and the median of those around it.
pub fn with_usual(intervals: &[Nanos]) -> impl Iterator<Item = Stutter> {
    let frames =
        blocks(intervals).flat_map(|(block, usual)| block.iter().map(move |&l| (l, usual)));
    frames.scan(0.0, |now, (length, usual)| {
        Some(Stutter { at: std::mem::replace(now, *now + length as f64), length, usual })
    })
}

pub fn stutters(intervals: &[Nanos]) -> impl Iterator<Item = Stutter> {
    let is_stutter = |(place, frame): &(usize, Stutter)| {
        stands_out(frame.length, frame.usual) && !is_in_slow_scene(intervals, *place)
    };
    with_usual(intervals).enumerate().filter(is_stutter).map(|(_, frame)| frame)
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
    pub stutter_frames: Option<u64>,
    /// The share of the time that stutters took.
    pub stutter_percent: Option<f64>,
}

impl FrameFigures {
    /// The figures of these frames, if there are any.
    pub fn of(intervals: &[Nanos]) -> Option<Self> {
        let sorted = sorted(intervals.iter().copied());
        let ms = |percentile: Percentile| percentile.of(&sorted).map(|nanos| nanos as f64 / 1e6);
        let (frames, elapsed) = (intervals.len() as f64, total(intervals));
        let (count, lost) = stutters(intervals)
            .fold((0, 0.0), |(count, lost), stutter| (count + 1, lost + stutter.length as f64));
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

    #[test]
    fn a_slower_scene_is_no_stutter() {
        for before in 240..360 {
            let scenes = [(8, before), (20, 200), (8, 240)];
            let frames = scenes.map(|(ms, count)| vec![ms * MILLISECOND; count]).concat();
            assert_eq!(stutters(&frames).count(), 0, "after {before} frames");
        }
    }

    #[test]
    fn a_burst_of_slow_frames_counts_in_full_and_so_do_slow_frames_by_turns() {
        let mut frames = vec![8 * MILLISECOND; 480];
        frames[250..280].fill(20 * MILLISECOND);
        assert_eq!(stutters(&frames).count(), 30);
        assert_eq!(stutters(&[8 * MILLISECOND, 25 * MILLISECOND].repeat(300)).count(), 300);
    }
}
