//! What a person wants from a limiter.

use crate::library::time::{MICROSECOND, Nanos};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Goal {
    Smooth,
    #[default]
    Balanced,
    Battery,
}

/// What a method must reach. Beyond it, more accuracy counts for nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bar {
    /// How far from the period a frame may be and still be on time.
    pub tolerance: Nanos,
    /// The share of frames that must be on time, in every condition.
    pub percent: f64,
}

impl Goal {
    pub const ALL: [Self; 3] = [Self::Smooth, Self::Balanced, Self::Battery];

    pub fn id(self) -> &'static str {
        self.into()
    }

    /// One late wake-up spoils two intervals, so 90% on time allows one late wake-up in twenty.
    pub const fn bar(self) -> Bar {
        let (micros, percent) = match self {
            Self::Smooth => (50, 95.0),
            Self::Balanced => (250, 90.0),
            Self::Battery => (1_000, 90.0),
        };
        Bar { tolerance: micros * MICROSECOND, percent }
    }
}
