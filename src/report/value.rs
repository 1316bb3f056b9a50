//! A typed value, and the one way in which it is written.

use std::fmt;

use crate::base::duration::format_duration;
use crate::base::stats::Estimate;
use crate::base::text::one_line;
use crate::library::time::Rate;
use crate::machine::measure::Spread;

/// Stands for a figure that there is no data for.
pub const DASH: &str = "–";

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Value {
    #[default]
    Missing,
    Text(String),
    /// An id, such as a method's.
    Code(String),
    Count(u64),
    /// A number with this many decimals, whose unit is in its column's name.
    Number(f64, u8),
    /// A number with this many decimals, and its unit after it.
    Quantity(f64, u8, &'static str),
    /// Nanoseconds, in the unit that suits them.
    Time(f64),
    /// A share in percent, with its interval of confidence.
    Share(Estimate),
    /// A 99th percentile in microseconds. It is `thin` if it rests on too few samples.
    Tail {
        us: f64,
        thin: bool,
    },
}

impl Value {
    pub fn code(id: &str) -> Self {
        Self::Code(id.to_owned())
    }

    pub fn percent(percent: f64) -> Self {
        Self::Quantity(percent, 1, "%")
    }

    pub fn p99(spread: &Spread) -> Self {
        Self::Tail { us: spread.p99, thin: spread.p99_thin }
    }

    /// The number by which it sorts, if it is one.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Missing | Self::Text(_) | Self::Code(_) => None,
            Self::Count(count) => Some(count as f64),
            Self::Share(share) => Some(share.value),
            Self::Number(number, _)
            | Self::Quantity(number, ..)
            | Self::Time(number)
            | Self::Tail { us: number, .. } => Some(number),
        }
    }
}

/// What rounds to zero has no sign.
fn fixed(number: f64, decimals: u8) -> String {
    crate::model::motion::millis(number, decimals)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match *self {
            Self::Missing => DASH.to_owned(),
            Self::Text(ref text) | Self::Code(ref text) => one_line(text),
            Self::Count(count) => count.to_string(),
            Self::Number(number, decimals) => fixed(number, decimals),
            Self::Quantity(number, decimals, "%") => fixed(number, decimals) + "%",
            Self::Quantity(number, decimals, unit) => fixed(number, decimals) + " " + unit,
            Self::Time(nanos) => format_duration(nanos),
            // The ends are rounded outwards, so that they always hold the share.
            Self::Share(Estimate { value, low, high }) => {
                format!("{} ({}–{})", fixed(value, 1), low.floor(), (high - 1e-9).ceil().abs())
            }
            Self::Tail { us, thin } => fixed(us, 0) + if thin { "*" } else { "" },
        })
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Rate> for Value {
    fn from(rate: Rate) -> Self {
        Self::Number(rate.as_f64(), if rate.fraction().1 == 1 { 0 } else { 2 })
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}
