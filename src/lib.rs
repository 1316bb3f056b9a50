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
//!
//! The `capi` feature gives all four to C, with the header `assets/tickscope.h`.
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

// The library. A module may use those above it in these two lists, never those below.
// In `os`, `time` and `timestep`, what only the application needs is in a folder named `app`.
mod ids;

/// cbindgen:ignore
mod os;

mod time;

mod limiter;

mod timestep;

#[cfg(any(feature = "capi", test))]
mod capi;

/// cbindgen:ignore
#[cfg(any(feature = "cli", probe))]
mod probe;

/// The application. Its modules are in `src/` too, and are named as `crate::measure` and so on.
///
/// cbindgen:ignore
#[cfg(feature = "cli")]
// The terminal uses only part of it. The build with the window finds the code that nothing uses.
#[cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]
#[path = ""]
mod application {
    pub mod stats;

    pub mod frames;

    pub mod text;

    pub mod measure;

    pub mod ranking;

    pub mod watch;

    pub mod motion;

    pub mod simulate;

    pub mod live;

    pub mod capture;

    pub mod advice;

    pub mod preset;

    pub mod record;

    pub mod benchmark;

    pub mod compare;

    pub mod fleet;

    pub mod report;

    pub mod export;

    #[cfg(feature = "gui")]
    pub mod gui;

    pub mod cli;
}

#[cfg(feature = "cli")]
// Clippy raises this in the library, but not in its tests.
#[allow(clippy::wildcard_imports, reason = "adding a module is then one line")]
use application::*;
pub use ids::UnknownId;
pub use limiter::{
    LatePolicy, Limiter, Method, Pacer, PacerStats, Placement, Sleeper, Stats, UnknownMethod,
};
pub use os::Unavailable;
pub use time::{Rate, RateError, Spin};
pub use timestep::FixedTimestep;

/// The way into the application for its binary, benchmarks and tests. Nothing here is promised.
#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod internal;

/// The parts that the library is made of, for Tickscope's own programs. Nothing here is promised.
/// The application uses more of them than the library does, so without this they would be dead code there.
#[doc(hidden)]
pub mod parts {
    pub use crate::limiter::{Pace, PacerCore, Present, Tuning};
    pub use crate::os::PRIMITIVES;
    pub use crate::time::{Clock, HostModel, Ideal, Nanos, Primitive, RealClock, VirtualClock};
}
