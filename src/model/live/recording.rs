//! Given intervals, played as the frames of a game.

use std::sync::Arc;

use crate::library::limiter::{Pace, Placement, Tuning};
use crate::library::time::{Clock, MICROSECOND, Nanos, Rate, SECOND};
use crate::model::motion::{Knobs, Refresh, Setup};
use crate::model::simulate::{Machine, Refusal, Simulation};

/// Intervals from a file may be anything. These are held to 100,000 fps and to a freeze of 10 s.
const SHORTEST: Nanos = 10 * MICROSECOND;
const LONGEST: Nanos = 10 * SECOND;

/// Each frame takes one interval from its start to its finish, and the next starts at once. So the
/// game learns of a long frame one frame late, as the captured one did.
pub struct Recording {
    intervals: Arc<[Nanos]>,
    next: usize,
}

struct Uncapped;

impl Pace for Uncapped {
    fn wait(&mut self, _: &mut dyn Clock, _: &Tuning) {}

    fn set_rate(&mut self, _: Rate) {}
}

impl Recording {
    pub fn start(
        intervals: &Arc<[Nanos]>,
        setup: &Setup,
        from: f64,
    ) -> Result<(Simulation, Self), Refusal> {
        if intervals.is_empty() {
            return Err(Refusal::Host("there are no frames to play".to_owned()));
        }
        let mut setup = Setup { knobs: Self::knobs(setup.knobs), ..setup.clone() };
        (setup.display.refresh, setup.placement) = (Refresh::Free, Placement::AfterPresent);
        let simulation =
            Simulation::paced(&setup, &Machine::ideal(), from, |_| Box::new(Uncapped))?;
        Ok((simulation, Self { intervals: Arc::clone(intervals), next: 0 }))
    }

    /// The knobs without those that would change the intervals.
    pub fn knobs(knobs: Knobs) -> Knobs {
        Knobs { speed: knobs.speed, ..Knobs::default() }
    }

    /// The next interval. After the last comes the first again.
    pub fn interval(&mut self) -> Nanos {
        let interval = self.intervals[self.next];
        self.next = (self.next + 1) % self.intervals.len();
        interval.clamp(SHORTEST, LONGEST)
    }
}
