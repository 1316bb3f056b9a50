//! Frames, whether measured, simulated or read from a capture: their record, figures and plots.

mod columns;
mod compact;
mod evenness;
mod figures;
mod hitches;
mod plots;
mod sensors;

pub use columns::total;
pub use columns::{Frames, Part};
pub use evenness::{Evenness, clock_step, is_slow, parts};
pub use figures::{FrameFigures, Lows, blocks, count_on_time, on_time};
pub use hitches::{Bar, LongFrames, long_frames, runs};
pub use plots::{Distribution, Timeline, histogram, landmarks, peaks, percentile_curve};
pub use sensors::{Sensor, SensorReading};
