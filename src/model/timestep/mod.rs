//! The modes and filters that the application compares.

mod filter;
mod mode;
mod phase_lock;
mod stepper;

pub use filter::Filter;
pub use mode::Mode;
pub use stepper::{FrameSteps, Stepper, Timing};
