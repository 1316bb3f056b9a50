//! The recording library, which `tickscope record` and `tickscope cap` load into a game.
//!
//! `build.rs` builds it with `--cfg probe`. The application shares only the ring with it. Apart
//! from `hooks`, it is safe code that reads no clock of its own, so tests run it on the virtual one.

pub mod companions;
pub mod figures;
#[cfg(any(probe, test))]
mod game_thread;
#[cfg(probe)]
mod hooks;
pub mod libraries;
#[cfg(any(probe, test))]
mod name;
#[allow(dead_code, reason = "each side uses its own end of the ring")]
pub mod ring;
#[allow(dead_code, reason = "each side uses its own half of a sample")]
mod sample;
#[cfg(any(probe, test))]
mod surface;
#[cfg(test)]
pub mod tests;
#[cfg(any(probe, test))]
#[cfg_attr(test, allow(dead_code, reason = "the hooks use the rest"))]
mod thread_times;

/// The variable that tells the library where the ring is.
pub const RING_VARIABLE: &str = "TICKSCOPE_RING";
/// The variable that names the socket at which the recorder hands the ring over.
pub const HANDOVER_VARIABLE: &str = "TICKSCOPE_HANDOVER";
/// The variable that holds a [`ring::Cap`] as text. That cap needs no recorder.
pub const CAP_VARIABLE: &str = "TICKSCOPE_CAP";
/// The library's file name.
pub const LIBRARY_NAME: &str = "libtickscope-recorder.so";
