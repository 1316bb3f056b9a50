//! Host models, and a limiter and a scene on the virtual clock.

mod curve;
mod faults;
mod judder_map;
mod machine;
mod models;
mod replay;
mod scenario;
mod simulation;

pub use faults::WRAP;
pub use judder_map::JudderMap;
pub use machine::Machine;
pub use scenario::{Outcome, Scenario};
pub use simulation::Simulation;

/// Why something cannot be simulated.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    /// What was asked is past a limit, which the message names.
    #[error("{0}")]
    Limit(String),
    /// The host lacks what it needs.
    #[error("{0}")]
    Host(String),
}
