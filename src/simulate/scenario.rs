//! A simulation from start to end, and its figures.

use serde::Serialize;

use super::{Machine, Refusal, Simulation};
use crate::frames::Frames;
use crate::measure::Spread;
use crate::motion::{MotionFigures, Setup, Tally};
use crate::time::{Nanos, SECOND};
use crate::timestep::Mode;

/// These keep the longest run to seconds, and its intervals to 160 MB.
const LONGEST_RUN: Nanos = 86_400 * SECOND;
const MOST_FRAMES: f64 = 20e6;
const MOST_STEPS: f64 = 100e6;
const LONGEST_HITCH: Nanos = 60 * SECOND;

/// What to simulate. The figures are those of the setup's first lane.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub setup: Setup,
    pub machine: Machine,
    /// It ends with the first frame that starts at or after this.
    pub length: Nanos,
    /// Added to one frame, half-way through.
    pub hitch: Nanos,
}

/// The result of a run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub figures: MotionFigures,
    /// The absolute distance of intervals from the cap's period.
    pub error_us: Spread,
    /// CPU time while waiting, in percent of one core.
    pub cpu_percent: f64,
    pub wakeups_per_frame: f64,
    /// Whether, at the end, `adaptive` said that its CPU budget could not buy accuracy.
    pub budget_limited: bool,
    #[serde(rename = "intervals_ns", serialize_with = "Frames::serialize_intervals")]
    pub frames: Frames,
}

impl Scenario {
    pub fn new(setup: Setup, machine: Machine, length: Nanos) -> Self {
        Self { setup, machine, length, hitch: 0 }
    }

    pub fn simulate(&self) -> Result<Outcome, Refusal> {
        self.check()?;
        let mut simulation = Simulation::new(&self.setup, &self.machine, 0.0)?;
        let mut last = simulation.frame();
        let mut tally = Tally::new(&last, 0);
        let (mut frames, mut cpu, mut wakeups) = (Frames::default(), 0, 0);
        let mut hitch = Some(self.hitch);
        while last.start < self.length {
            if let Some(span) = hitch.take_if(|_| simulation.next_start() >= self.length / 2) {
                simulation.hitch(span);
            }
            last = simulation.frame();
            tally.add(&last);
            frames.push(last.interval);
            cpu += last.wait_cpu;
            wakeups += last.wakeups;
        }
        let period = self.setup.fps.period_ns();
        let errors = frames.intervals().iter().map(|interval| (interval - period).abs());
        Ok(Outcome {
            figures: tally.figures().expect("a run has a length"),
            error_us: Spread::of(errors).expect("a run has a frame"),
            cpu_percent: cpu as f64 * 100.0 / last.start as f64,
            wakeups_per_frame: wakeups as f64 / frames.intervals().len() as f64,
            budget_limited: last.budget_limited,
            frames,
        })
    }

    fn check(&self) -> Result<(), Refusal> {
        let Setup { fps, logic, display, knobs, modes, .. } = &self.setup;
        let seconds = self.length as f64 / 1e9;
        let stepping =
            if modes.contains(&Mode::DisplayLocked) { *logic.max(&display.hz) } else { *logic };
        let (frames, steps) = (seconds * fps.as_f64(), seconds * stepping.as_f64());
        let limit = if !(1..=LONGEST_RUN).contains(&self.length) {
            "a simulation must last more than 0 and at most 86,400 seconds (a day)".to_owned()
        } else if frames > MOST_FRAMES {
            format!("that is {frames:.0} frames, and the limit is 20,000,000")
        } else if steps > MOST_STEPS {
            format!("that is {steps:.0} logic steps, and the limit is 100,000,000")
        } else if knobs.jitter > SECOND {
            "the jitter must be at most 1 s".to_owned()
        } else if knobs.logic_cost > SECOND {
            "a logic step's cost must be at most 1 s".to_owned()
        } else if self.hitch > LONGEST_HITCH {
            "a hitch must be at most 60 s".to_owned()
        } else {
            return Ok(());
        };
        Err(Refusal::Limit(limit))
    }
}
