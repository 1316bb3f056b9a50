//! The files that people share, and answers from several of them.
//!
//! Start at `file`, which reads and writes a preset. `benchmark` makes one from a run, `compare`
//! puts a few files side by side, and `fleet` finds one default for many.

pub mod benchmark;
pub mod compare;
pub mod file;
pub mod fleet;
