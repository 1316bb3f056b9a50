//! Measuring this machine: its clocks, its sleeps, and its pacing under each method.

mod bench_host;
mod busy;
mod cancel;
mod ceiling;
mod clocks;
mod host;
mod hybrid;
mod load;
mod measurements;
mod pacing_row;
mod pacing_thread;
mod passes;
mod placement_row;
mod placements;
mod plan;
mod round;
mod run;
#[cfg(test)]
mod run_tests;
mod session;
mod sleeps;
mod spread;
#[cfg(test)]
pub mod testing;
mod trial;
pub mod window;
mod work;
mod worker;

pub use busy::BusyProgram;
#[cfg(test)]
pub use busy::BusyProgramCounter;
#[cfg(test)]
pub use cancel::Cancel;
pub use host::Host;
pub use hybrid::margin_from_curve;
pub use load::Load;
pub use measurements::{
    ClockReport, Conditions, HoldableRate, Measurements, Overhead, Skipped, SleepPoint,
    WindowFrames,
};
pub use pacing_row::{Pacing, Presenting, Round, condition_name};
pub use pacing_thread::PacingThread;
pub use placement_row::PlacementRow;
pub use placements::PLACEMENTS;
pub use plan::{BenchmarkPlan, Judge, NextPass, available_methods, most_seconds};
pub use session::{Progress, is_pause};
pub use spread::Spread;
pub use work::Work;
pub use worker::{Event, Worker};
