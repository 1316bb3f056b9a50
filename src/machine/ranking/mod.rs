//! Deciding: which method a run picks, how sure that is, and which methods need more frames.

mod disturbance;
mod goal;
mod next_pass;
mod result;
mod rule;
#[cfg(test)]
pub mod tests;

pub use disturbance::{Disturbance, disturbances, is_disturbed};
pub use goal::{Bar, Goal};
pub use next_pass::next_pass;
pub use result::{ConditionResult, MethodResult, simplicity};
pub use rule::{CPU_SAVING, Rank, Ranking, sure_gain};
