//! The display that a game is shown on, and the cap that suits it.

use crate::library::time::Rate;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Monitor {
    pub hz: Rate,
    pub vrr: bool,
}

/// The highest cap that suits a display. With VRR it is `hz - hz x hz / 3600`, rounded down, which
/// makes a frame about 0.3 ms longer than the display's fastest refresh: 138 for 144 Hz.
pub fn cap_for(display: Monitor) -> Rate {
    // The formula has its top at 1,800 Hz.
    let hz = display.hz.as_f64().min(1_800.0);
    let below = Rate::new((hz - hz * hz / 3_600.0 + 1e-9) as u64, 1).ok().filter(|_| display.vrr);
    below.unwrap_or(display.hz)
}
