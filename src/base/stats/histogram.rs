//! Histograms with equal bins, and a count of what falls outside them.

use crate::library::time::Nanos;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Histogram {
    /// The lower edge of the first bin.
    pub start: Nanos,
    pub bin_width: Nanos,
    pub counts: Vec<u64>,
    /// Samples before the first bin.
    pub below: u64,
    /// Samples after the last bin.
    pub above: u64,
}

impl Histogram {
    /// An empty histogram of `2 * side_bins + 1` bins that reaches at least `reach` either side of
    /// `centre`, which is the middle of the middle bin.
    ///
    /// Widths are 1, 2 or 5 times a power of ten, so the bins hold still while `reach` wobbles.
    pub fn centred(centre: Nanos, reach: Nanos, side_bins: usize) -> Self {
        let sides = side_bins.max(1) as Nanos;
        let needed = (reach.max(1) - 1) / sides + 1;
        let widths = (0..15).flat_map(|power| [1, 2, 5].map(|digit| digit * Nanos::pow(10, power)));
        let bin_width =
            widths.reduce(|width, wider| if width < needed { wider } else { width }).unwrap_or(1);
        Self {
            start: centre.saturating_sub(sides * bin_width + bin_width / 2),
            bin_width,
            counts: vec![0; 2 * sides as usize + 1],
            below: 0,
            above: 0,
        }
    }

    /// Adds `samples` to the bins.
    pub fn with(mut self, samples: impl IntoIterator<Item = Nanos>) -> Self {
        for sample in samples {
            let bin = sample.saturating_sub(self.start).div_euclid(self.bin_width);
            match usize::try_from(bin).map(|bin| self.counts.get_mut(bin)) {
                Ok(Some(count)) => *count += 1,
                Ok(None) => self.above += 1,
                Err(_) => self.below += 1,
            }
        }
        self
    }

    /// The number of samples, in the bins and outside them.
    pub fn total(&self) -> u64 {
        self.counts.iter().sum::<u64>() + self.below + self.above
    }

    /// The upper edge of the last bin.
    pub fn end(&self) -> Nanos {
        self.start.saturating_add(self.bin_width * self.counts.len() as Nanos)
    }

    /// The middle and the count of each bin.
    pub fn bins(&self) -> impl Iterator<Item = (Nanos, u64)> + '_ {
        let middle = |bin: usize| {
            self.start.saturating_add(self.bin_width * bin as Nanos + self.bin_width / 2)
        };
        self.counts.iter().enumerate().map(move |(bin, &count)| (middle(bin), count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_is_counted_once() {
        let histogram = Histogram::centred(1_000, 170, 2).with([
            1_000,
            1_049,
            1_050,
            750,
            749,
            1_250,
            Nanos::MAX,
        ]);
        assert_eq!((histogram.start, histogram.bin_width, histogram.end()), (750, 100, 1_250));
        assert_eq!(histogram.counts, [1, 0, 2, 1, 0]);
        assert_eq!((histogram.below, histogram.above), (1, 2));
        assert_eq!(histogram.bins().nth(2), Some((1_000, 2)));
    }
}
