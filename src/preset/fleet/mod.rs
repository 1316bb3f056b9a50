//! Many people's presets at once: which limiter to ship, and for whom it will fail.

mod choice;
mod groups;
mod machine;
mod sources;
mod summary;
#[cfg(test)]
pub mod tests;

pub use choice::{COSTLY_PERCENT, MethodScore};
pub use groups::{Group, Trait};
pub use machine::{Cell, Reporter, Verdict, only_on};
pub use sources::{Source, gather};
pub use summary::{FindingCount, Question, Summary};
