//! 95% intervals of confidence that treat a round, not a frame, as the independent unit.

/// A figure and the interval in which its true value probably lies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    /// The mean of several, with the mean of their bounds, which errs on the wide side.
    pub fn mean(estimates: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = estimates.len().max(1) as f64;
        let add = |a: Self, b: Self| Self {
            value: a.value + b.value,
            low: a.low + b.low,
            high: a.high + b.high,
        };
        estimates.fold(Self { value: 0.0, low: 0.0, high: 0.0 }, add).scaled(1.0 / count)
    }

    /// The least of several.
    pub fn least(estimates: impl Iterator<Item = Self>) -> Self {
        let lesser = |a: Self, b: Self| Self {
            value: a.value.min(b.value),
            low: a.low.min(b.low),
            high: a.high.min(b.high),
        };
        estimates.fold(Self { value: f64::MAX, low: f64::MAX, high: f64::MAX }, lesser)
    }

    /// Puts the value and its bounds through a function that rises.
    pub fn map(self, function: impl Fn(f64) -> f64) -> Self {
        Self { value: function(self.value), low: function(self.low), high: function(self.high) }
    }

    pub fn scaled(self, factor: f64) -> Self {
        self.map(|value| value * factor)
    }
}

const Z: f64 = 1.96;

/// Student's t at 97.5%. Past the table, the first term of its expansion is within 1%.
fn student(degrees: usize) -> f64 {
    const TABLE: [f64; 10] =
        [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];
    TABLE.get(degrees - 1).copied().unwrap_or(Z + 2.5 / degrees as f64)
}

/// The pooled ratio of `(part, whole)` pairs, and its variance where there are two rounds or more.
fn pooled(rounds: &[(f64, f64)]) -> Option<(f64, Option<f64>)> {
    let whole: f64 = rounds.iter().map(|round| round.1).sum();
    if whole <= 0.0 {
        return None;
    }
    let ratio = rounds.iter().map(|round| round.0).sum::<f64>() / whole;
    let squares: f64 = rounds.iter().map(|(part, whole)| (part - ratio * whole).powi(2)).sum();
    let count = rounds.len() as f64;
    Some((ratio, (rounds.len() > 1).then(|| squares * count / (count - 1.0) / whole.powi(2))))
}

/// A ratio that cannot be negative, such as CPU time over wall time, from each round's
/// `(part, whole)`. One round says nothing of the spread, so its interval has no upper end.
pub fn ratio_over_rounds(rounds: &[(f64, f64)]) -> Option<Estimate> {
    let (value, variance) = pooled(rounds)?;
    let reach =
        variance.map_or(f64::INFINITY, |variance| student(rounds.len() - 1) * variance.sqrt());
    Some(Estimate { value, low: (value - reach).max(0.0), high: value + reach })
}

/// A share from 0 to 1, from the `(hits, frames)` of each block of frames. The frames were taken at
/// so many separate `moments`.
///
/// This is Wilson's interval, on the number of independent frames that would spread as the blocks
/// do. That is never more than half the frames, since one late frame spoils two intervals. It is
/// less again if there were few moments, since the machine may be different at another.
pub fn share_over_blocks(blocks: &[(f64, f64)], moments: usize) -> Option<Estimate> {
    let (value, variance) = pooled(blocks)?;
    let most = blocks.iter().map(|block| block.1).sum::<f64>() / 2.0;
    let count = match variance {
        Some(variance) if variance > 1e-15 => {
            (value * (1.0 - value) / variance * (Z / student(blocks.len() - 1)).powi(2)).min(most)
        }
        _ => most,
    } / (1.0 + 0.5 / moments.max(1).pow(2) as f64);
    let pull = Z * Z / count;
    let middle = (value + pull / 2.0) / (1.0 + pull);
    let reach = (value * (1.0 - value) * pull + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Some(Estimate {
        value,
        low: (middle - reach).clamp(0.0, value),
        high: (middle + reach).min(1.0).max(value),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_rounds_give_the_textbook_t_interval() {
        let estimate = ratio_over_rounds(&[(9.0, 1.0), (10.0, 1.0), (11.0, 1.0)]).unwrap();
        assert!((estimate.high - (10.0 + 4.303 / 3_f64.sqrt())).abs() < 1e-9);
    }

    #[test]
    fn one_round_leaves_a_ratio_open() {
        assert!(ratio_over_rounds(&[(1.0, 2.0)]).unwrap().high.is_infinite());
        assert_eq!(ratio_over_rounds(&[]), None);
    }

    #[test]
    fn misses_that_come_together_widen_the_interval() {
        let spread = share_over_blocks(&[(90.0, 100.0); 8], 8).unwrap();
        let mut rounds = [(100.0, 100.0); 8];
        rounds[0].0 = 20.0;
        let bunched = share_over_blocks(&rounds, 8).unwrap();
        assert!((spread.value - bunched.value).abs() < 1e-12);
        assert!(bunched.high - bunched.low > 3.0 * (spread.high - spread.low));
    }

    #[test]
    fn a_few_perfect_frames_prove_little() {
        assert!(share_over_blocks(&[(10.0, 10.0); 2], 2).unwrap().low < 0.75);
        assert!(share_over_blocks(&[(100.0, 100.0); 8], 8).unwrap().low > 0.99);
    }

    #[test]
    fn the_interval_covers_the_truth_when_rounds_differ() {
        let mut rng = fastrand::Rng::with_seed(4);
        let covered = (0..400).filter(|_| {
            let rounds = [0; 8].map(|_| {
                let chance = 0.8 + 0.2 * rng.f64();
                ((0..50).filter(|_| rng.f64() < chance).count() as f64, 50.0)
            });
            let estimate = share_over_blocks(&rounds, 8).unwrap();
            (estimate.low..=estimate.high).contains(&0.9)
        });
        assert!(covered.count() >= 372);
    }
}
