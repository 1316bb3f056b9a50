//! A game loop on any clock: its scenes, its display, and the figures of the motion that results.

mod display;
mod fault;
mod figures;
mod frame;
mod game_loop;
mod lane;
mod scene;
mod setup;

pub use display::{DisplayModel, Refresh};
pub use fault::{Fault, through_float32};
pub use figures::{Level, Magnitude, MotionFigures, MotionTotals, animation_error, millis};
pub use frame::{Frame, LaneFrame};
pub use game_loop::{GameLoop, LoopClock};
pub use lane::{Logic, Snapshot};
pub use scene::{SPRITE_CELLS, Scene, WALL, sprite_cells};
pub use setup::{Knobs, Setup};
