//! Filters that take the noise out of the time between frames.

use crate::library::ids::enum_with_ids;
use crate::library::time::{MICROSECOND, Nanos, Rate, SECOND, Steps};

/// How near a whole number of refreshes a delta must be to snap to it.
const SNAP_WITHIN: Nanos = 200 * MICROSECOND;
const SNAP_REFRESHES: Nanos = 8;
const AVERAGED: usize = 4;

enum_with_ids! {
    /// What is done to a frame's delta before the timestep sees it.
    #[derive(Default)]
    "filter" closed Filter {
        #[default]
        None "none" "Uses each frame's time as measured."
        Snap "snap" "Rounds a frame time to whole refreshes of the display, if it is within 0.2 ms."
        Average "average" "Uses the mean of the last four frames' times."
        Buffer "buffer" "Uses whole refreshes only, and saves the rest for later frames. It needs vsync."
    }
}

/// A running filter.
#[derive(Debug, Clone)]
pub struct Smoother {
    filter: Filter,
    refresh: Nanos,
    refreshes: Steps,
    recent: [Nanos; AVERAGED],
    /// Time taken in and not yet paid out.
    carried: Nanos,
}

impl Smoother {
    pub fn new(filter: Filter, display: Rate, frames: Rate) -> Self {
        let refresh = display.period_ns();
        Self {
            filter,
            refresh,
            refreshes: Steps::new(display, SECOND as u64),
            recent: [frames.period_ns(); AVERAGED],
            // A buffer comes to rest one refresh in debt. Starting there saves a double step.
            carried: if filter == Filter::Buffer { -refresh } else { 0 },
        }
    }

    pub fn apply(&mut self, delta: Nanos) -> Nanos {
        match self.filter {
            Filter::None => delta,
            Filter::Snap => {
                let count = (delta + self.refresh / 2) / self.refresh;
                let near = (delta - count * self.refresh).abs() <= SNAP_WITHIN;
                if near && (1..=SNAP_REFRESHES).contains(&count) { self.pay(count) } else { delta }
            }
            Filter::Average => {
                self.recent.rotate_left(1);
                self.recent[AVERAGED - 1] = delta;
                let sum = self.recent.iter().sum::<Nanos>() + self.carried;
                self.carried = sum % AVERAGED as Nanos;
                sum / AVERAGED as Nanos
            }
            Filter::Buffer => {
                let due = delta + self.carried;
                let paid = self.pay(due.max(0) / self.refresh + 1);
                self.carried = due - paid;
                paid
            }
        }
    }

    fn pay(&mut self, refreshes: Nanos) -> Nanos {
        (0..refreshes).map(|_| self.refreshes.step() as Nanos).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Deltas in microseconds, filtered for a display and a cap of 100 Hz.
    fn filtered<const N: usize>(filter: Filter, deltas: [Nanos; N]) -> [Nanos; N] {
        let mut smoother = Smoother::new(filter, Rate::whole(100), Rate::whole(100));
        deltas.map(|delta| smoother.apply(delta * MICROSECOND) / MICROSECOND)
    }

    #[test]
    fn snapping_rounds_only_what_is_near_one_to_eight_refreshes() {
        assert_eq!(
            filtered(Filter::Snap, [10_200, 9_799, 19_900, 80_100, 90_100, 100]),
            [10_000, 9_799, 20_000, 80_000, 90_100, 100]
        );
    }

    #[test]
    fn averaging_spreads_a_long_frame_over_four() {
        assert_eq!(
            filtered(Filter::Average, [18_000, 10_000, 10_000, 10_000, 10_000]),
            [12_000, 12_000, 12_000, 12_000, 10_000]
        );
    }

    #[test]
    fn buffering_pays_whole_refreshes_and_loses_no_time() {
        assert_eq!(
            filtered(Filter::Buffer, [13_000, 6_000, 11_000, 21_000, 9_000]),
            [10_000, 10_000, 10_000, 20_000, 10_000]
        );
    }
}
