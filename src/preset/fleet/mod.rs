//! Many people's presets at once: which limiter to ship, and for whom it will fail.

mod cell;
mod choice;
mod groups;
mod machine;
mod sources;
mod summary;
#[cfg(test)]
pub mod tests;
mod traits;

pub use cell::{Cell, Verdict};
pub use choice::{COSTLY_PERCENT, MethodScore};
pub use groups::Group;
pub use machine::Reporter;
pub use sources::{Source, gather};
pub use summary::{FindingCount, Question, Summary};
pub use traits::Trait;
