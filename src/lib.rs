//! Frame pacing for games: a limiter that is both accurate and cheap, and a fixed timestep.
//!
//! With `default-features = false` this is a small library, whose only dependencies are
//! `spin_sleep` and the system's bindings. The default features add the Tickscope application.
//!
//! - [`Limiter`] holds a loop to a [`Rate`]. It learns how late this machine wakes a thread, and
//!   needs no tuning, no privilege and no background thread.
//! - [`Pacer`] is for a game whose work varies. It starts each frame just in time, so that presents
//!   are even and the input is fresh.
//! - [`Sleeper`] is the same wait, for a loop that keeps its own schedule.
//! - [`FixedTimestep`] turns frame times into logic steps and a blend weight.
//! - [`AudioSync`] keeps an emulator in step with an audio device whose clock drifts.
//!
//! The `capi` feature gives all five to C, with the header `assets/tickscope.h`.
//!
//! ```
//! use tickscope::{FixedTimestep, Limiter};
//!
//! let mut limiter = Limiter::new("144".parse()?);
//! let mut timestep = FixedTimestep::new("60".parse()?);
//! let (mut previous, mut current) = (0.0, 0.0);
//! for _ in 0..5 {
//!     for _ in 0..timestep.advance(limiter.wait()) {
//!         (previous, current) = (current, current + 1.0);
//!     }
//!     let drawn = previous + (current - previous) * timestep.blend();
//!     assert!(previous <= drawn && drawn <= current);
//! }
//! # Ok::<(), tickscope::RateError>(())
//! ```

// What `internal` reaches is public in name only. The library alone is checked for its docs.
#![cfg_attr(feature = "cli", allow(missing_docs))]
// The terminal uses only a part of the rooms. The builds with the window and with no features find dead code.
#![cfg_attr(all(feature = "cli", not(feature = "gui")), allow(dead_code, unused_imports))]

// The rooms. Each uses only those above it.
mod library;

/// cbindgen:ignore
#[cfg(feature = "cli")]
mod base;

/// cbindgen:ignore
#[cfg(feature = "cli")]
mod machine;

/// cbindgen:ignore
#[cfg(feature = "cli")]
mod model;

/// cbindgen:ignore
#[cfg(feature = "cli")]
mod game;

/// cbindgen:ignore
#[cfg(feature = "cli")]
mod preset;

/// cbindgen:ignore
#[cfg(feature = "cli")]
mod report;

/// cbindgen:ignore
#[cfg(feature = "cli")]
mod ui;

pub use library::audio_sync::{AudioStep, AudioSync};
pub use library::ids::UnknownId;
pub use library::limiter::{
    LatePolicy, Limiter, Method, Pacer, PacerStats, Placement, Sleeper, Stats, UnknownMethod,
};
pub use library::os::Unavailable;
pub use library::time::{Rate, RateError, Spin};
pub use library::timestep::FixedTimestep;

/// The way into the application for its binary, benchmarks and tests. Nothing here is promised.
#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod internal;
