//! The Live page's frames, arranged for its plots.

use super::player::{FrameSource, Player};
use super::preview::Live;
use crate::base::frames::{Timeline, total};
use crate::base::stats::{Histogram, median};
use crate::library::time::{Nanos, Rate};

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

    /// `[seconds before now, milliseconds]` of the recent frames, oldest first. Each of the
    /// `columns` is its longest frame and its shortest.
    pub fn timeline(&self, columns: usize) -> Vec<[f64; 2]> {
        let intervals: Vec<Nanos> = self.main().intervals().collect();
        let peaks = Timeline::of(&intervals, -total(&intervals), columns).peaks.into_iter();
        let mut points: Vec<_> = peaks
            .flat_map(|peak| [peak.shortest, peak.longest].map(|end| [peak.at_s, end as f64 / 1e6]))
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
