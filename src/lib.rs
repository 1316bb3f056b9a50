//! Frame pacing for games: a limiter that is both accurate and cheap, and a fixed timestep.
//!
//! With `default-features = false` this is a small library, whose only dependencies are
//! `spin_sleep` and the system's bindings. The default features add the Tickscope application.
//!
//! - [`Limiter`] holds a loop to a [`Rate`]. It learns how late this machine wakes a thread, and
//!   needs no tuning, no privilege and no background thread.
//! - [`Sleeper`] is the same wait, for a loop that keeps its own schedule.
//! - [`FixedTimestep`] turns frame times into logic steps and a blend weight.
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
// The library shares its modules with the application, which uses more of them.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

// A module may use those above it in this list, never those below.
mod os;

mod time;

#[cfg(feature = "cli")]
mod stats;

mod limiter;

mod timestep;

#[cfg(feature = "cli")]
mod text;

#[cfg(feature = "cli")]
mod measure;

#[cfg(feature = "cli")]
mod motion;

#[cfg(feature = "cli")]
mod simulate;

#[cfg(feature = "cli")]
mod live;

#[cfg(feature = "cli")]
mod capture;

#[cfg(feature = "cli")]
mod advice;

#[cfg(feature = "cli")]
mod preset;

#[cfg(feature = "cli")]
mod benchmark;

#[cfg(feature = "cli")]
mod compare;

#[cfg(feature = "cli")]
mod export;

#[cfg(feature = "gui")]
mod gui;

#[cfg(feature = "cli")]
mod cli;

pub use limiter::{LatePolicy, Limiter, Method, Sleeper, Stats, UnknownMethod};
pub use os::Unavailable;
pub use time::{Rate, RateError};
pub use timestep::FixedTimestep;

/// The way into the application for its binary, benchmarks and tests. Nothing here is promised.
#[doc(hidden)]
#[cfg(feature = "cli")]
pub mod internal;
