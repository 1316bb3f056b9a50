//! Ways of advancing a game: pure functions of the times they are given.

#[cfg(feature = "cli")]
mod app;
mod fixed;

#[cfg(feature = "cli")]
pub use app::*;
pub use fixed::FixedTimestep;
