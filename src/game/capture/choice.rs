//! What a user may say about a table that does not say it itself.

use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, SECOND};

/// The unit of a column of times.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(ascii_case_insensitive)]
pub enum Unit {
    #[strum(to_string = "s", serialize = "sec", serialize = "seconds")]
    Seconds,
    #[strum(to_string = "ms", serialize = "msec", serialize = "milliseconds")]
    Milliseconds,
    #[strum(to_string = "us", serialize = "µs", serialize = "usec", serialize = "microseconds")]
    Microseconds,
    #[strum(to_string = "ns", serialize = "nanoseconds")]
    Nanoseconds,
}

impl Unit {
    pub const ALL: [Self; 4] =
        [Self::Seconds, Self::Milliseconds, Self::Microseconds, Self::Nanoseconds];

    pub fn nanos(self) -> Nanos {
        match self {
            Self::Seconds => SECOND,
            Self::Milliseconds => MILLISECOND,
            Self::Microseconds => MICROSECOND,
            Self::Nanoseconds => 1,
        }
    }
}

/// The column of frame times and its unit. What is left out is worked out from the file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ColumnChoice {
    pub column: Option<String>,
    pub unit: Option<Unit>,
}
