//! What this machine can do.
//!
//! Start at `measure`, which runs a benchmark. `ranking` picks a method from its results, `watch`
//! finds stalls, and `advice` turns both into recommendations and findings.

pub mod advice;
pub mod measure;
pub mod ranking;
pub mod watch;
