//! Animation error over logic rate and display rate, each cell from a simulation of its own.

use std::ops::RangeInclusive;

use serde::Serialize;

use super::{Machine, Scenario};
use crate::library::limiter::Method;
use crate::library::time::{Rate, SECOND};
use crate::model::motion::{Magnitude, Refresh, Setup};
use crate::model::timestep::Mode;

/// A logic rate is safe on a display if no frame's animation error is above this, in milliseconds:
/// a quarter of a pixel at 1,000 pixels a second.
const SAFE_ERROR: f64 = 0.25;

/// One timestep's judder with vsync on the ideal host. It is filled a row at a time.
#[derive(Debug, Clone, PartialEq)]
pub struct JudderMap {
    pub mode: Mode,
    pub rows: Vec<Row>,
}

/// One display.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Row {
    pub display_hz: u64,
    pub safe_logic_hz: Vec<u64>,
    /// One for each of [`JudderMap::LOGIC_HZ`].
    pub animation_error_ms: Vec<Magnitude>,
}

impl JudderMap {
    pub const LOGIC_HZ: RangeInclusive<u64> = 20..=250;
    pub const DISPLAY_HZ: [u64; 14] =
        [30, 40, 50, 60, 72, 75, 90, 100, 120, 144, 165, 180, 200, 240];

    pub fn empty(mode: Mode) -> Self {
        Self { mode, rows: Vec::new() }
    }

    /// Simulates the next row. Returns whether there was one.
    pub fn grow(&mut self) -> bool {
        let Some(&display_hz) = Self::DISPLAY_HZ.get(self.rows.len()) else { return false };
        let errors: Vec<Magnitude> =
            Self::LOGIC_HZ.map(|logic| self.cell(logic, display_hz)).collect();
        let safe = Self::LOGIC_HZ.zip(&errors).filter(|(_, error)| error.max <= SAFE_ERROR);
        let safe_logic_hz = safe.map(|(logic, _)| logic).collect();
        self.rows.push(Row { display_hz, safe_logic_hz, animation_error_ms: errors });
        true
    }

    fn cell(&self, logic_hz: u64, display_hz: u64) -> Magnitude {
        let display = Rate::whole(display_hz);
        let mut setup = Setup::new(display, &[self.mode]);
        (setup.method, setup.logic) = (Method::Spin, Rate::whole(logic_hz));
        setup.display.refresh = Refresh::Vsync;
        // Whole rates repeat every second. A frame is judged once the next has been drawn.
        let outcome = Scenario::new(setup, Machine::ideal(), SECOND + 1).simulate();
        outcome
            .ok()
            .and_then(|outcome| outcome.figures.animation_error_ms)
            .expect("a second holds frames")
    }
}

impl Row {
    /// The safe logic rates, with runs of them written as ranges.
    pub fn safe_rates(&self) -> String {
        let runs = self.safe_logic_hz.chunk_by(|low, high| low + 1 == *high).map(|run| match run {
            [first, .., last] => format!("{first} to {last}"),
            _ => run[0].to_string(),
        });
        let runs: Vec<String> = runs.collect();
        if runs.is_empty() { "none".to_owned() } else { runs.join(", ") }
    }
}
