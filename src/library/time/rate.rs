//! Rates as exact fractions, and the whole-number steps that follow one without drift.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::{Nanos, SECOND, to_duration};

/// Decimals are exact to nine places, and a fraction's denominator may be as large.
const MAX_DENOMINATOR: u64 = 1_000_000_000;

/// A number of frames or steps per second, as an exact fraction from 0.001 to 10,000.
///
/// ```
/// use tickscope::Rate;
///
/// let ntsc: Rate = "60000/1001".parse()?;
/// assert_eq!(ntsc, Rate::new(60_000, 1_001)?);
/// assert_ne!(ntsc, "59.94".parse()?);
/// assert!("0".parse::<Rate>().is_err());
/// # Ok::<(), tickscope::RateError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rate {
    numerator: u64,
    denominator: u64,
}

/// Why a value is not a [`Rate`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RateError {
    /// It is neither a decimal number nor a fraction of whole numbers.
    Malformed,
    /// It is below 0.001 or above 10,000.
    OutOfRange,
    /// Its denominator, in lowest terms, is above a billion.
    TooFine,
}

impl Rate {
    /// `numerator / denominator` per second.
    pub const fn new(numerator: u64, denominator: u64) -> Result<Self, RateError> {
        let (wide, below) = (numerator as u128, denominator as u128);
        if denominator == 0 || wide * 1_000 < below || wide > below * 10_000 {
            return Err(RateError::OutOfRange);
        }
        let divisor = common_divisor(numerator, denominator);
        if denominator / divisor > MAX_DENOMINATOR {
            return Err(RateError::TooFine);
        }
        Ok(Self { numerator: numerator / divisor, denominator: denominator / divisor })
    }

    /// The rate as a float, for display and arithmetic that need not be exact.
    pub fn as_f64(self) -> f64 {
        self.numerator as f64 / self.denominator as f64
    }

    /// The time from one frame to the next, to the nearest nanosecond.
    pub fn period(self) -> Duration {
        to_duration(self.period_ns())
    }

    /// A whole number per second. It cannot fail: 0 becomes 1, and more than 10,000 becomes 10,000.
    ///
    /// ```
    /// use tickscope::Rate;
    ///
    /// const LOGIC: Rate = Rate::whole(60);
    /// assert_eq!("60".parse(), Ok(LOGIC));
    /// assert_eq!((Rate::whole(0), Rate::whole(u64::MAX)), (Rate::whole(1), Rate::whole(10_000)));
    /// ```
    pub const fn whole(per_second: u64) -> Self {
        let numerator = match per_second {
            0 => 1,
            10_000.. => 10_000,
            _ => per_second,
        };
        Self { numerator, denominator: 1 }
    }

    /// The numerator and denominator, in lowest terms.
    pub(crate) const fn fraction(self) -> (u64, u64) {
        (self.numerator, self.denominator)
    }

    pub(crate) fn period_ns(self) -> Nanos {
        self.rounded_period(SECOND as u64) as Nanos
    }

    /// The period in ticks of a counter, to the nearest tick.
    pub(crate) fn rounded_period(self, ticks_per_second: u64) -> u64 {
        let ticks = u128::from(ticks_per_second) * u128::from(self.denominator);
        let per = u128::from(self.numerator);
        ((2 * ticks + per) / (2 * per)) as u64
    }

    /// Whether nine decimal places or fewer write it exactly.
    pub(crate) const fn is_decimal(self) -> bool {
        MAX_DENOMINATOR.is_multiple_of(self.denominator)
    }
}

const fn common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

/// The float is rounded to nine decimal places, so that 59.94 is exactly 5994/100.
impl TryFrom<f64> for Rate {
    type Error = RateError;

    fn try_from(per_second: f64) -> Result<Self, RateError> {
        if per_second.is_nan() {
            return Err(RateError::Malformed);
        }
        Self::new((per_second * MAX_DENOMINATOR as f64).round() as u64, MAX_DENOMINATOR)
    }
}

/// Reads `60`, `59.94` or `60000/1001`, with or without `Hz` or `fps` after it.
impl FromStr for Rate {
    type Err = RateError;

    fn from_str(text: &str) -> Result<Self, RateError> {
        let number = text.trim_end().trim_end_matches(char::is_alphabetic);
        let is_unit = |unit: &&str| text[number.len()..].trim().eq_ignore_ascii_case(unit);
        let text = if ["hz", "fps"].iter().any(is_unit) { number } else { text };
        let whole = |part: &str| part.trim().parse::<u64>().map_err(|_| RateError::Malformed);
        match text.split_once('/') {
            Some((above, below)) => Self::new(whole(above)?, whole(below)?),
            None => text.trim().parse::<f64>().map_err(|_| RateError::Malformed)?.try_into(),
        }
    }
}

/// Writes a decimal where that is exact, and a fraction otherwise.
impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_decimal() {
            self.as_f64().fmt(f)
        } else {
            f.pad(&format!("{}/{}", self.numerator, self.denominator))
        }
    }
}

impl Ord for Rate {
    fn cmp(&self, other: &Self) -> Ordering {
        let cross = |a: &Self, b: &Self| u128::from(a.numerator) * u128::from(b.denominator);
        cross(self, other).cmp(&cross(other, self))
    }
}

impl PartialOrd for Rate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for RateError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => {
                "a rate is a number such as 60 or 59.94, or a fraction such as 60000/1001"
            }
            Self::OutOfRange => "a rate must be from 0.001 to 10,000 per second",
            Self::TooFine => "a rate's denominator must be at most 1,000,000,000",
        })
    }
}

impl std::error::Error for RateError {}

/// After a change of rate, the carried part of a tick is counted in about this many pieces.
const FINE_DIVISOR: u64 = 1 << 40;

/// Periods in whole ticks, some a tick longer than others, whose mean is exactly a rate's period.
#[derive(Debug, Clone, Copy)]
pub struct Steps {
    whole: u64,
    remainder: u64,
    divisor: u64,
    carried: u64,
}

impl Steps {
    pub fn new(rate: Rate, ticks_per_second: u64) -> Self {
        let ticks = u128::from(ticks_per_second) * u128::from(rate.denominator);
        let divisor = u128::from(rate.numerator);
        Self {
            whole: (ticks / divisor) as u64,
            remainder: (ticks % divisor) as u64,
            divisor: rate.numerator,
            carried: 0,
        }
    }

    /// Changes the rate. The part of a tick that was carried stays, so that the mean is still
    /// right when the rate changes on every frame.
    pub fn set_rate(&mut self, rate: Rate, ticks_per_second: u64) {
        let mut new = Self::new(rate, ticks_per_second);
        // A whole rate's divisor is small, and would round the carried part coarsely.
        let finer = (FINE_DIVISOR / new.divisor).max(1);
        (new.remainder, new.divisor) = (new.remainder * finer, new.divisor * finer);
        let carried = u128::from(self.carried) * u128::from(new.divisor) / u128::from(self.divisor);
        *self = Self { carried: carried as u64, ..new };
    }

    /// The length that the next period will have.
    pub fn peek(mut self) -> u64 {
        self.step()
    }

    /// The number of periods after which they repeat.
    #[cfg(feature = "cli")]
    pub fn cycle(&self) -> u64 {
        self.divisor / common_divisor(self.divisor, self.remainder)
    }

    /// The length of the next period.
    pub fn step(&mut self) -> u64 {
        self.carried += self.remainder;
        if self.carried < self.divisor {
            return self.whole;
        }
        self.carried -= self.divisor;
        self.whole + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_and_fractions_are_exact_and_print_as_written() {
        for (text, fraction) in [
            ("60", (60, 1)),
            ("59.94", (2997, 50)),
            ("60000/1001", (60_000, 1_001)),
            ("0.001", (1, 1000)),
        ] {
            let rate: Rate = text.parse().unwrap();
            assert_eq!((rate.fraction(), rate.to_string().as_str()), (fraction, text));
        }
    }

    #[test]
    fn what_is_no_rate_is_refused_with_its_cause() {
        for text in ["0", "-60", "10000.001", "inf", "1e300", "60/0", "0/5"] {
            assert_eq!(text.parse::<Rate>(), Err(RateError::OutOfRange), "{text}");
        }
        for text in ["", "NaN", "fast", "60/", "1.5/2", "60/1/1"] {
            assert_eq!(text.parse::<Rate>(), Err(RateError::Malformed), "{text}");
        }
        assert_eq!(Rate::new(u64::MAX, u64::MAX - 1), Err(RateError::TooFine));
    }

    #[test]
    fn steps_add_up_to_the_exact_time() {
        let mut steps = Steps::new(Rate::new(60_000, 1_001).unwrap(), SECOND as u64);
        assert_eq!((0..60_000).map(|_| steps.step()).sum::<u64>(), 1_001 * SECOND as u64);
    }
}
