//! The Live page's frames, arranged for its plots.

use super::{FrameSource, Live, Player};
use crate::stats::{Histogram, median};
use crate::time::{Nanos, Rate};

impl Live {
    /// Empty bins around the cap's period that hold the on-time band and most frames of both loops.
    pub fn bins(&self) -> Histogram {
        let players = [self.main()].into_iter().chain(self.overlay());
        let usual =
            players.filter_map(Player::readings).filter_map(|readings| readings.error_us.p90);
        let reach =
            ((usual.fold(0.0, f64::max) * 1.2e3) as Nanos).max(self.settings.tolerance * 6 / 5);
        Histogram::centred(self.settings.fps.period_ns(), reach, 18)
    }

    /// `[seconds before now, milliseconds]` of the recent frames, oldest first. Past `columns`
    /// frames, each group of them is its longest and its shortest.
    pub fn timeline(&self, columns: usize) -> Vec<[f64; 2]> {
        let intervals = self.main().intervals();
        let mut time = -intervals.clone().sum::<Nanos>();
        let frames: Vec<(Nanos, Nanos)> = intervals
            .map(|interval| {
                time += interval;
                (time, interval)
            })
            .collect();
        let extremes = |group: &[(Nanos, Nanos)]| {
            let ends = [
                group.iter().min_by_key(|frame| frame.1),
                group.iter().max_by_key(|frame| frame.1),
            ];
            let mut ends = ends.map(|frame| frame.copied().unwrap_or_default());
            ends.sort_unstable();
            ends.map(|(time, interval)| [time as f64 / 1e9, interval as f64 / 1e6])
        };
        let mut points: Vec<_> = frames
            .chunks(frames.len().div_ceil(columns.max(1)).max(1))
            .flat_map(extremes)
            .collect();
        points.dedup();
        points
    }
}

impl FrameSource {
    /// The rate of a recording's median frame, to two decimals: what stands for its cap.
    pub fn usual_rate(intervals: &[Nanos]) -> Option<Rate> {
        let usual = median(intervals.iter().copied())?;
        Rate::try_from((1e11 / usual as f64).round() / 100.0).ok()
    }
}
