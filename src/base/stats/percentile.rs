//! Nearest-rank percentiles.

/// A percentile in hundredths of a percent, so that its rank is found in whole numbers:
/// a floating-point `ceil(p * n)` can be off by one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Percentile(pub u32);

impl Percentile {
    pub const P50: Self = Self(5_000);
    pub const P90: Self = Self(9_000);
    pub const P99: Self = Self(9_900);
    pub const MAX: Self = Self(10_000);

    /// Its place, counted from 0, among `count` sorted samples.
    pub fn index(self, count: usize) -> usize {
        ((count as u64 * u64::from(self.0)).div_ceil(10_000) as usize).clamp(1, count.max(1)) - 1
    }

    /// Its value among samples in rising order.
    pub fn of<T: Copy>(self, sorted: &[T]) -> Option<T> {
        sorted.get(self.index(sorted.len())).copied()
    }

    /// Whether fewer than three of `count` samples lie beyond it, so that one or two decide it.
    pub fn is_thin(self, count: usize) -> bool {
        count.saturating_sub(self.index(count) + 1) < 3
    }
}

/// The values in rising order.
pub fn sorted<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort_unstable();
    values
}

/// The nearest-rank median: of an even count, the lower of the middle two.
pub fn median<T: Ord + Copy>(values: impl IntoIterator<Item = T>) -> Option<T> {
    Percentile::P50.of(&sorted(values))
}

/// The median of numbers that are not whole.
pub fn float_median(mut values: Vec<f64>) -> Option<f64> {
    let middle = Percentile::P50.index(values.len());
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentile_is_the_value_at_the_nearest_rank() {
        let values = sorted((1..=200).rev());
        assert_eq!(Percentile::P50.of(&values), Some(100));
        assert_eq!(Percentile::P99.of(&values), Some(198));
        assert_eq!(Percentile::MAX.of(&values), Some(200));
        assert_eq!(Percentile(700).of(&values[..100]), Some(7));
        assert_eq!(Percentile::P50.of::<i64>(&[]), None);
    }

    #[test]
    fn a_median_is_one_of_the_samples() {
        assert_eq!([median([9, 1, 5]), median([9, 1, 5, 7]), median([])], [Some(5), Some(5), None]);
    }

    #[test]
    fn p99_needs_three_hundred_samples() {
        assert!(Percentile::P99.is_thin(299));
        assert!(!Percentile::P99.is_thin(300));
    }
}
