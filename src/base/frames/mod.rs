//! Frames, whether measured, simulated or read from a capture: their record, figures and plots.

mod columns;
mod evenness;
mod figures;
mod plots;

pub use columns::{Frames, Part};
pub use evenness::{Evenness, SLOW_PERCENT, clock_step, is_slow, parts, steps};
pub use figures::{
    FrameFigures, Lows, Stutter, blocks, count_on_time, on_time, stutters, total, with_usual,
};
pub use plots::{Distribution, Peak, Timeline, histogram, landmarks, peaks, percentile_curve};
