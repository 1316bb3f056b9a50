//! What would happen: a game loop under each timestep, on a modelled machine or on the real one.
//!
//! Start at `simulate`, which runs the loop of `motion` on the virtual clock. `live` runs that loop
//! while someone watches.

pub mod live;
pub mod motion;
pub mod simulate;
pub mod timestep;
