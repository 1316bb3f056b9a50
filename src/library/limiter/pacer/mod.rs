//! Pacing a loop whose work varies, by choosing where in the frame it waits.

mod core;
mod forecast;
mod handle;
#[cfg(test)]
mod pause_tests;
mod placement;
#[cfg(test)]
mod tests;
mod vblank;

pub use self::core::{PacerCore, Present};
pub use handle::{Pacer, PacerStats};
pub use placement::Placement;
