//! What a person wants from a limiter.

use crate::time::{MICROSECOND, Nanos};

/// A goal is a tolerance: how far from the period a frame may be and still count as on time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Goal {
    Smooth,
    #[default]
    Balanced,
    Battery,
}

impl Goal {
    pub const ALL: [Self; 3] = [Self::Smooth, Self::Balanced, Self::Battery];

    pub const fn id(self) -> &'static str {
        match self {
            Self::Smooth => "smooth",
            Self::Balanced => "balanced",
            Self::Battery => "battery",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|goal| goal.id() == id)
    }

    pub const fn tolerance(self) -> Nanos {
        MICROSECOND
            * match self {
                Self::Smooth => 50,
                Self::Balanced => 250,
                Self::Battery => 1_000,
            }
    }
}
