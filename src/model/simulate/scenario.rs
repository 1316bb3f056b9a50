//! A simulation from start to end, and its figures.

use serde::Serialize;

use super::{Machine, Refusal, Simulation};
use crate::base::frames::{Frames, Part, count_on_time};
use crate::library::limiter::Placement;
use crate::library::time::{MICROSECOND, Nanos, SECOND};
use crate::machine::measure::Spread;
use crate::model::motion::{Fault, Knobs, MotionFigures, MotionTotals, Setup, through_float32};
use crate::model::timestep::Mode;

/// These keep the longest run to seconds, and its frames to 320 MB.
const LONGEST_RUN: Nanos = 86_400 * SECOND;
const MOST_FRAMES: f64 = 20e6;
/// Forecasting the work costs more than all the rest of a frame.
const MOST_FRAMES_JUST_IN_TIME: f64 = 2e6;
const MOST_STEPS: f64 = 100e6;
const LONGEST_HITCH: Nanos = 60 * SECOND;

/// What to simulate. The figures are those of the setup's first lane.
///
/// A hitch that does not repeat comes once, half-way through.
#[derive(Debug, Clone)]
pub struct Scenario {
    pub setup: Setup,
    pub machine: Machine,
    /// It ends with the first frame that shows this time or a later one.
    pub length: Nanos,
}

/// The result of a run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub figures: MotionFigures,
    /// The absolute distance of intervals from the cap's period.
    pub error_us: Spread,
    /// The absolute distance from that period of the times between presents.
    pub present_error_us: Spread,
    /// The share of those that are within [`Outcome::TOLERANCE`].
    pub presents_on_time_percent: f64,
    /// CPU time while waiting, in percent of one core.
    pub cpu_percent: f64,
    pub wakeups_per_frame: f64,
    /// Whether, at the end, `adaptive` said that its CPU budget could not buy accuracy.
    pub budget_limited: bool,
    #[serde(rename = "intervals_ns", serialize_with = "Frames::serialize_intervals")]
    pub frames: Frames,
}

impl Outcome {
    pub const TOLERANCE: Nanos = 250 * MICROSECOND;
}

impl Scenario {
    pub fn new(setup: Setup, machine: Machine, length: Nanos) -> Self {
        Self { setup, machine, length }
    }

    pub fn simulate(&self) -> Result<Outcome, Refusal> {
        self.check()?;
        let mut simulation = Simulation::new(&self.setup, &self.machine, 0.0)?;
        let mut last = simulation.frame();
        // The frames in which the pacer learns the work are not typical of it.
        while last.retimed {
            last = simulation.frame();
        }
        let (mut tally, first) = (MotionTotals::new(&last, 0), last.time);
        let (mut frames, mut cpu, mut wakeups) = (Frames::default(), 0, 0);
        let Knobs { hitch, hitch_every, .. } = self.setup.knobs;
        let mut hitch = Some(hitch).filter(|_| hitch_every == 0);
        while last.time - first < self.length {
            let half_way = simulation.next_time() - first >= self.length / 2;
            if let Some(span) = hitch.take_if(|_| half_way) {
                simulation.hitch(span);
            }
            last = simulation.frame();
            tally.add(&last);
            frames.push(self.logged(last.start) - self.logged(last.start - last.interval));
            frames.set(Part::BetweenPresents, last.present_interval);
            cpu += last.wait_cpu;
            wakeups += last.wakeups;
        }
        let (period, count) = (self.setup.fps.period_ns(), frames.intervals().len() as f64);
        let errors = |times: &[Nanos]| {
            Spread::of_errors(times.iter().copied(), period).expect("a run has a frame")
        };
        let presents: Vec<Nanos> = frames.known(Part::BetweenPresents).collect();
        let on_time = count_on_time(&presents, period, Outcome::TOLERANCE);
        Ok(Outcome {
            figures: tally.figures().expect("a run has a length"),
            error_us: errors(frames.intervals()),
            present_error_us: errors(&presents),
            presents_on_time_percent: on_time as f64 * 100.0 / count,
            cpu_percent: cpu as f64 * 100.0 / (last.time - first) as f64,
            wakeups_per_frame: wakeups as f64 / count,
            budget_limited: last.budget_limited,
            frames,
        })
    }

    /// A time as the game would log it, from its own clock.
    fn logged(&self, time: Nanos) -> Nanos {
        let is_float = self.setup.fault == Some(Fault::Float32Clock);
        if is_float { through_float32(self.machine.uptime + time) } else { time }
    }

    fn check(&self) -> Result<(), Refusal> {
        let Setup { fps, logic, display, knobs, modes, audio_block, .. } = &self.setup;
        let seconds = self.length as f64 / 1e9;
        let stepping =
            if modes.contains(&Mode::DisplayLocked) { *logic.max(&display.hz) } else { *logic };
        let (frames, steps) = (seconds * fps.as_f64(), seconds * stepping.as_f64());
        let just_in_time = self.setup.wait_placement() == Placement::JustInTime;
        let too_many = |count: f64, what: &str, limit: &str| {
            format!(
                "that would be {count:.0} {what}, and the limit is {limit}; simulate fewer seconds"
            )
        };
        let limit = if !(1..=LONGEST_RUN).contains(&self.length) {
            "a simulation must last more than 0 and at most 86,400 seconds (a day)".to_owned()
        } else if just_in_time && frames > MOST_FRAMES_JUST_IN_TIME {
            too_many(frames, "frames", "2,000,000 with `just-in-time`")
        } else if frames > MOST_FRAMES {
            too_many(frames, "frames", "20,000,000")
        } else if steps > MOST_STEPS {
            too_many(steps, "logic steps", "100,000,000")
        } else if knobs.jitter > SECOND {
            "the jitter must be at most 1 s".to_owned()
        } else if knobs.logic_cost > SECOND {
            "a logic step must take at most 1 s".to_owned()
        } else if knobs.hitch > LONGEST_HITCH {
            "a hitch must be at most 60 s".to_owned()
        } else if !(1..=SECOND).contains(audio_block) {
            "a block of sound must last more than 0 and at most 1 s".to_owned()
        } else {
            return Ok(());
        };
        Err(Refusal::Limit(limit))
    }
}
