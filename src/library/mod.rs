//! All that goes into a game: the library that it links, and the one that `record` loads into it.
//!
//! Start at `limiter`. It is written against the clock of `time`, which `os` gives on each system.
//! This room needs no feature, and no crate but `spin_sleep` and the system's bindings.

pub mod audio_sync;
#[cfg(any(feature = "capi", test))]
mod capi;
pub mod ids;
pub mod limiter;
/// cbindgen:ignore
pub mod os;
/// cbindgen:ignore
#[cfg(any(feature = "cli", probe))]
pub mod probe;
pub mod time;
pub mod timestep;
