//! The files that people share, and answers from several of them.
//!
//! Start at `file`, which reads and writes a preset. `benchmark` makes one from a run, and
//! `bug_report` from a game's result. `compare` puts a few files side by side, and `fleet` finds one
//! default for many.

pub mod benchmark;
pub mod bug_report;
pub mod compare;
pub mod file;
pub mod fleet;
