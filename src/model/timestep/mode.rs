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
            Self::PerFrame => {
                "Moves the game by a fixed amount in each frame. So the frame rate sets its speed."
            }
            Self::Delta => "Takes one logic step in each frame, as long as the last frame lasted.",
            Self::Fixed => "Takes logic steps of a fixed length, and shows the newest one.",
            Self::FixedSingle => {
                "Takes at most one fixed step in each frame. So slow frames slow the game down."
            }
            Self::Interpolated => {
                "Shows a blend of the last two fixed steps. It is smooth, but one step behind."
            }
            Self::Extrapolated => {
                "Guesses ahead from the last fixed step. It is not behind, but the guess can be wrong."
            }
            Self::DisplayLocked => {
                "Takes a whole number of steps for each refresh of the display. The length of a step \
                 depends on the display."
            }
            Self::Threaded => {
                "Takes fixed steps on a second thread, and shows a blend of the last two."
            }
            Self::Predictive => {
                "Takes fixed steps ahead of time, and shows the moment at which the frame will be seen."
            }
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        id.parse().ok()
    }
}
