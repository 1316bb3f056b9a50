//! Choosing a game's cap, its vsync and its timestep, by simulating the choices on a machine.
//!
//! Start at [`choose`]. The choices are in an order of preference, and only a clear result of the
//! simulation passes one over.

mod choose;
mod game;
#[cfg(test)]
mod tests;
mod trial;

pub use choose::{Chosen, choose};
pub use game::{Game, UNNOTICED_SPEED};
pub use trial::{Motion, beat_period_s};
