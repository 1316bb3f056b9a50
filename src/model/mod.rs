//! What would happen: a game loop under each timestep, on a modelled machine or on the real one.
//!
//! Start at `simulate`, which runs the loop of `motion` on the virtual clock. `live` runs that loop
//! while someone watches, and `choice` simulates a game's options to advise one.

pub mod choice;
pub mod live;
pub mod motion;
pub mod simulate;
pub mod timestep;
