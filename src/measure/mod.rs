//! Measuring this machine: its clocks, its sleeps, and its pacing under each method.

mod host;
mod load;
mod pacing_row;
mod record;
mod work;

pub use host::Host;
pub use load::Load;
pub use pacing_row::{Pacing, Presenting, Round, condition_name};
pub use record::{
    ClockReport, Conditions, Extra, HoldableRate, Measurements, Overhead, Skipped, SleepPoint,
    Spread, WindowFrames,
};
pub use work::Work;
