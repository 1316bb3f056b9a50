//! Measuring this machine: its clocks, its sleeps, and its pacing under each method.

mod ceiling;
mod clocks;
mod contenders;
mod entrant;
mod host;
mod hybrid;
mod load;
mod pacing_row;
mod plan;
mod record;
mod rig;
mod round;
mod run;
#[cfg(test)]
mod run_tests;
mod seat;
mod sleeps;
mod standing;
#[cfg(test)]
pub mod testing;
mod tournament;
pub mod window;
mod work;
mod worker;

pub use host::Host;
pub use hybrid::margin_from_curve;
pub use load::Load;
pub use pacing_row::{Pacing, Presenting, Round, condition_name, frontier};
pub use plan::{DEFAULT_SECONDS, Plan, available_methods, most_seconds};
pub use record::{
    ClockReport, Conditions, Extra, HoldableRate, Measurements, Overhead, Skipped, SleepPoint,
    Spread, WindowFrames,
};
pub use run::Progress;
pub use seat::Seat;
pub use standing::{Cell, Standing, standings};
pub use work::Work;
pub use worker::{Event, Worker};
