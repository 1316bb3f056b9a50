//! Frames reduced to what a plot can show, with no slow frame lost on the way.

use super::columns::total;
use crate::base::stats::{Histogram, Percentile, sorted};
use crate::library::time::{MICROSECOND, Nanos};

/// The percentiles that stand for the curve in a table.
const LANDMARKS: [Percentile; 7] = [
    Percentile::P50,
    Percentile(7_500),
    Percentile::P90,
    Percentile(9_500),
    Percentile::P99,
    Percentile(9_990),
    Percentile::MAX,
];

/// Each of the landmarks in percent, with its value in microseconds.
pub fn landmarks(sorted: &[Nanos]) -> Vec<(f64, f64)> {
    let point = |at: Percentile| Some((f64::from(at.0) / 100.0, at.of(sorted)? as f64 / 1e3));
    LANDMARKS.into_iter().filter_map(point).collect()
}

/// The frames that begin in one column of a timeline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Peak {
    /// When the longest of them began, in seconds.
    pub at_s: f64,
    pub longest: Nanos,
    pub shortest: Nanos,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Timeline {
    /// The start of the first frame and the end of the last, in seconds.
    pub span: [f64; 2],
    pub peaks: Vec<Peak>,
}

impl Timeline {
    /// The frames, of which the first begins at `start` nanoseconds, in so many columns.
    pub fn of(intervals: &[Nanos], start: f64, columns: usize) -> Self {
        let span = [start / 1e9, (start + total(intervals)) / 1e9];
        let frames = intervals.iter().scan(start, |now, &interval| {
            Some((std::mem::replace(now, *now + interval as f64) / 1e9, interval))
        });
        Self { span, peaks: peaks(frames, span, columns) }
    }
}

/// How long frames took, whenever they came.
#[derive(Debug, Clone, PartialEq)]
pub struct Distribution {
    pub histogram: Histogram,
    /// Percentiles in percent with their values in microseconds: a few, and enough to draw.
    pub landmarks: Vec<(f64, f64)>,
    pub curve: Vec<(f64, f64)>,
}

impl Distribution {
    pub fn of(intervals: &[Nanos], side_bins: usize) -> Self {
        let sorted = sorted(intervals.iter().copied());
        Self {
            histogram: histogram([&sorted[..]], side_bins).with(intervals.iter().copied()),
            landmarks: landmarks(&sorted),
            curve: percentile_curve(&sorted),
        }
    }
}

/// The extremes of each of `columns` equal stretches of `span` that has a value. The values come
/// in order of their times, which are in seconds.
pub fn peaks(
    values: impl Iterator<Item = (f64, Nanos)>,
    span: [f64; 2],
    columns: usize,
) -> Vec<Peak> {
    let width = (span[1] - span[0]) / columns as f64;
    let (mut peaks, mut current) = (Vec::<Peak>::new(), None);
    for (at_s, interval) in values {
        let column = Some((((at_s - span[0]) / width) as usize).min(columns.saturating_sub(1)));
        match peaks.last_mut().filter(|_| column == current) {
            Some(peak) if interval > peak.longest => (peak.at_s, peak.longest) = (at_s, interval),
            Some(peak) => peak.shortest = peak.shortest.min(interval),
            None => peaks.push(Peak { at_s, longest: interval, shortest: interval }),
        }
        current = column;
    }
    peaks
}

/// Empty bins that hold the middle 95% of each set of sorted frames, with `side_bins` either side.
pub fn histogram<'a>(sorted: impl IntoIterator<Item = &'a [Nanos]>, side_bins: usize) -> Histogram {
    let ends =
        sorted.into_iter().filter_map(|set| Percentile(250).of(set).zip(Percentile(9_750).of(set)));
    let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    let reach = (high.saturating_sub(low) / 5 * 3).max(10 * MICROSECOND);
    // The centre moves to a round number, which the bins' half a width to spare allows.
    let width = Histogram::centred(0, reach, side_bins).bin_width;
    Histogram::centred(
        low.midpoint(high).saturating_add(width / 2) / width * width,
        reach,
        side_bins,
    )
}

/// Percentiles in percent with their values in microseconds, from the median to the longest frame,
/// at points ever closer together.
pub fn percentile_curve(sorted: &[Nanos]) -> Vec<(f64, f64)> {
    let mut ranks: Vec<usize> = (0..240)
        .map(|step| 0.5 * 0.93_f64.powi(step) * sorted.len() as f64)
        .map(|beyond| sorted.len() - beyond as usize)
        .collect();
    ranks.dedup();
    let point = |rank: usize| {
        Some((
            rank as f64 * 100.0 / sorted.len() as f64,
            *sorted.get(rank.checked_sub(1)?)? as f64 / 1e3,
        ))
    };
    ranks.into_iter().filter_map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND;

    #[test]
    fn every_column_keeps_its_worst_frame() {
        let mut frames = vec![MILLISECOND; 100_000];
        (frames[123], frames[77_777], frames[77_778]) = (3 * MILLISECOND, 9 * MILLISECOND, 5);
        let peaks = Timeline::of(&frames, 0.0, 50).peaks;
        let tall: Vec<_> = peaks.iter().filter(|peak| peak.longest > MILLISECOND).collect();
        assert_eq!((peaks.len(), tall.len()), (50, 2));
        assert_eq!(*tall[1], Peak { at_s: 77.779, longest: 9 * MILLISECOND, shortest: 5 });
    }

    #[test]
    fn the_curve_runs_from_the_median_to_the_longest_frame() {
        let sorted: Vec<Nanos> = (1..=1_000).collect();
        let curve = percentile_curve(&sorted);
        assert_eq!((curve[0], curve[curve.len() - 1]), ((50.0, 0.5), (100.0, 1.0)));
    }
}
