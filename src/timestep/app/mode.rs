//! The list of timestep modes.

use strum::{EnumString, IntoStaticStr, VariantArray};

/// A way of advancing a game.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Mode {
    PerFrame,
    Delta,
    Fixed,
    FixedSingle,
    Interpolated,
    Extrapolated,
    DisplayLocked,
    Threaded,
    Predictive,
}

impl Mode {
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.as_array().unwrap();

    pub fn id(self) -> &'static str {
        self.into()
    }

    /// What it does, in a sentence.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::PerFrame => "Moves a fixed amount each frame, so the frame rate sets the speed.",
            Self::Delta => "Takes one step a frame, as long as the time since the last.",
            Self::Fixed => "Runs as many fixed steps as are due, and shows the newest state.",
            Self::FixedSingle => {
                "Runs at most one fixed step a frame, so slow frames slow the game."
            }
            Self::Interpolated => "Blends the last two fixed steps: smooth, and one step behind.",
            Self::Extrapolated => "Carries the last fixed step forward: no lag, but it overshoots.",
            Self::DisplayLocked => {
                "Runs a whole number of steps for each refresh, scaled to keep the designed speed."
            }
            Self::Threaded => "Runs fixed steps on a second thread, and blends the last two.",
            Self::Predictive => {
                "Runs fixed steps just past the time when the frame will be seen, and blends to it."
            }
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        id.parse().ok()
    }
}
