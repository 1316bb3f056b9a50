//! Ways of advancing a game: pure functions of the times they are given.

#[cfg(feature = "cli")]
mod filter;
mod fixed;
#[cfg(feature = "cli")]
mod mode;
#[cfg(feature = "cli")]
mod phase_lock;
#[cfg(feature = "cli")]
mod stepper;

#[cfg(feature = "cli")]
pub use filter::Filter;
pub use fixed::FixedTimestep;
#[cfg(feature = "cli")]
pub use mode::Mode;
#[cfg(feature = "cli")]
pub use stepper::{FrameSteps, Stepper, Timing};
