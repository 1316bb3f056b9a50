//! What a person wants from a limiter.

use crate::library::ids::enum_with_ids;
use crate::library::time::{MICROSECOND, Nanos};

enum_with_ids! {
    /// What a person wants from a limiter.
    #[derive(Default)]
    "goal" closed Goal {
        Smooth "smooth" "The steadiest frames, even at some cost in CPU: 95% of them within 50 µs."
        #[default]
        Balanced "balanced" "Steady enough that nobody could tell, for little CPU: 90% within 250 µs."
        Battery "battery" "The least CPU that still holds the rate: 90% within 1 ms."
    }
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
