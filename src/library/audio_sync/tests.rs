//! An emulator that feeds a modelled audio device, on the virtual clock.

use std::collections::VecDeque;
use std::time::Duration;

use super::{AudioStep, AudioSync};
use crate::library::limiter::{Method, Tuning};
use crate::library::time::{
    Clock, Ideal, MILLISECOND as MS, Nanos, Rate, SECOND, VirtualClock, to_duration,
};

const SAMPLE_RATE: f64 = 48_000.0;
const RATE: Rate = Rate::whole(60);
const FRAME_SAMPLES: f64 = 800.0;
const HOUR: usize = 216_000;

/// The frames after a start or a disturbance in which the ratio may still move: half a minute.
const SETTLING: usize = 1_800;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Lead {
    Display,
    Audio,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Rule {
    Ours,
    /// The usual rule: the ratio is off by this share at an empty queue, and by none at the target.
    Proportional(f64),
}

#[derive(Debug, Clone, Copy)]
enum Event {
    /// The loop is held up for this long, while the device plays on.
    Stall(Nanos),
    /// The loop and the device both stop for this long.
    Pause(Nanos),
    /// The device alone stops for this long.
    DeviceStops(Nanos),
    Drift(f64),
}

/// A lost frame, and a pause of ten seconds.
const USUAL_EVENTS: &[(usize, Event)] =
    &[(HOUR / 3, Event::Stall(SECOND / 60)), (HOUR / 2, Event::Pause(10 * SECOND))];

#[derive(Debug, Clone, Copy)]
struct Setup {
    rule: Rule,
    lead: Lead,
    drift: f64,
    block: usize,
    frames: usize,
    events: &'static [(usize, Event)],
}

#[derive(Debug, Default)]
struct Outcome {
    /// Frames before which the device found less than a block.
    underruns: usize,
    skipped: usize,
    /// Once settled: the most that the ratio moved in a second, the most that a frame's length
    /// differed from the one before, and the farthest that a second's mean level was from the target.
    wobble: f64,
    frame_step: Nanos,
    level_error_ms: f64,
}

/// Takes a block at a time, by a clock of its own.
struct Device {
    queued: f64,
    block: f64,
    drift: f64,
    next_block_at: f64,
}

impl Device {
    /// Plays up to `now`, and says whether it ran short.
    fn play_until(&mut self, now: Nanos) -> bool {
        let mut ran_short = false;
        while self.next_block_at <= now as f64 {
            ran_short |= self.queued < self.block;
            self.queued = (self.queued - self.block).max(0.0);
            self.next_block_at += self.block * 1e9 / (SAMPLE_RATE * (1.0 + self.drift));
        }
        ran_short
    }
}

impl Setup {
    fn new(lead: Lead, drift: f64, block: usize) -> Self {
        Self { rule: Rule::Ours, lead, drift, block, frames: HOUR, events: USUAL_EVENTS }
    }

    fn run(self) -> Outcome {
        let (block, mut random) = (self.block as f64, fastrand::Rng::with_seed(1));
        let target = block + 2.0 * FRAME_SAMPLES;
        let mut sync = AudioSync::new(RATE, 48_000, Duration::from_secs_f64(target / SAMPLE_RATE));
        let mut device = Device { queued: target, block, drift: self.drift, next_block_at: 9e6 };
        let mut clock = VirtualClock::new(Ideal);
        let mut pace = Method::SleepDeadline.start(RATE, &mut clock).unwrap();
        let (mut outcome, mut calm_from) = (Outcome::default(), SETTLING);
        let (mut last_start, mut last_length, mut second) = (0, 0, VecDeque::new());
        for frame in 0..self.frames {
            if let Some((_, event)) = self.events.iter().find(|(at, _)| *at == frame) {
                calm_from = frame + SETTLING;
                match *event {
                    Event::Stall(length) => clock.work(RATE.period_ns() + length - 2 * MS),
                    Event::Pause(length) => {
                        clock.work(length);
                        device.next_block_at += length as f64;
                    }
                    Event::DeviceStops(length) => device.next_block_at += length as f64,
                    Event::Drift(drift) => device.drift = drift,
                }
            }
            pace.wait(&mut clock, &Tuning::default());
            let length = clock.now() - std::mem::replace(&mut last_start, clock.now());
            clock.work(random.i64(2 * MS..5 * MS));
            outcome.underruns += usize::from(device.play_until(clock.now()));

            let level = device.queued;
            let step = match self.rule {
                Rule::Ours => sync.update(level as usize, to_duration(length)),
                Rule::Proportional(most) => proportional(most, level / target),
            };
            if self.lead == Lead::Audio {
                pace.set_rate(step.frame_rate);
            }
            let ratio = if self.lead == Lead::Display { step.resample_ratio } else { 1.0 };
            device.queued +=
                step.silence as f64 + if step.skip { 0.0 } else { FRAME_SAMPLES * ratio };
            outcome.skipped += usize::from(step.skip);

            second.push_front((step.resample_ratio, level));
            second.truncate(61);
            if frame >= calm_from {
                outcome.frame_step = outcome.frame_step.max((length - last_length).abs());
                if frame % 30 == 0 {
                    outcome.add_second(&second, target);
                }
            }
            last_length = length;
        }
        outcome
    }
}

impl Outcome {
    /// Takes each frame's ratio and level.
    fn add_second(&mut self, frames: &VecDeque<(f64, f64)>, target: f64) {
        let (mut lowest, mut highest, mut sum) = (f64::MAX, f64::MIN, 0.0);
        for &(ratio, level) in frames {
            (lowest, highest, sum) = (lowest.min(ratio), highest.max(ratio), sum + level);
        }
        self.wobble = self.wobble.max(highest - lowest);
        let error = (sum / frames.len() as f64 - target).abs();
        self.level_error_ms = self.level_error_ms.max(error * 1e3 / SAMPLE_RATE);
    }

    #[track_caller]
    fn assert_steady(&self, setup: Setup) {
        let is_steady =
            self.wobble < 0.0005 && self.frame_step < 1_000 && self.level_error_ms < 17.0;
        assert!(is_steady, "{self:?} with {setup:?}");
    }
}

fn proportional(most: f64, fill: f64) -> AudioStep {
    let ratio = 1.0 + most * (1.0 - fill).max(-1.0);
    let frame_rate = Rate::try_from(RATE.as_f64() * ratio).unwrap();
    AudioStep { resample_ratio: ratio, frame_rate, silence: 0, skip: false }
}

fn holds_for_an_hour(lead: Lead) {
    // A block of one frame with a tiny drift is the hard case: its ripple is too slow to average out.
    for (drift, block) in
        [(-0.005, 128), (0.005, 128), (0.000_2, 800), (-0.005, 2_048), (0.005, 2_048)]
    {
        let setup = Setup::new(lead, drift, block);
        let outcome = setup.run();
        assert_eq!((outcome.underruns, outcome.skipped), (0, 0), "{setup:?}");
        outcome.assert_steady(setup);
    }
}

#[test]
fn where_the_display_leads_an_hour_has_no_underrun_and_a_steady_pitch() {
    holds_for_an_hour(Lead::Display);
}

#[test]
fn where_the_audio_leads_an_hour_has_no_underrun_and_even_frames() {
    holds_for_an_hour(Lead::Audio);
}

#[test]
fn the_proportional_rule_runs_dry_and_wobbles_where_ours_does_not() {
    let setup = Setup { frames: 7_200, ..Setup::new(Lead::Display, 0.005, 1_024) };
    let (ours, usual) = (setup.run(), Setup { rule: Rule::Proportional(0.005), ..setup }.run());
    assert!(ours.underruns == 0 && usual.underruns > 50, "{ours:?} {usual:?}");
    assert!(10.0 * ours.wobble < usual.wobble, "{ours:?} {usual:?}");
}

#[test]
fn a_stall_that_empties_the_queue_makes_one_gap() {
    for lead in [Lead::Display, Lead::Audio] {
        for block in [128, 1_024, 2_048] {
            let events = &[(3_000, Event::Stall(300 * MS)), (6_000, Event::Stall(60 * SECOND))];
            let setup = Setup { frames: 9_000, events, ..Setup::new(lead, 0.005, block) };
            let outcome = setup.run();
            assert_eq!((outcome.underruns, outcome.skipped), (2, 0), "{setup:?}");
            outcome.assert_steady(setup);
        }
    }
}

#[test]
fn a_device_that_stops_leaves_no_delay_behind() {
    let events = &[(3_000, Event::DeviceStops(2 * SECOND))];
    let setup = Setup { frames: 6_000, events, ..Setup::new(Lead::Display, -0.003, 512) };
    let outcome = setup.run();
    assert!(outcome.underruns == 0 && (115..=125).contains(&outcome.skipped), "{outcome:?}");
    outcome.assert_steady(setup);
}

#[test]
fn a_new_drift_is_learnt_without_an_underrun() {
    let events = &[(6_000, Event::Drift(0.005)), (12_000, Event::Drift(-0.005))];
    let setup = Setup { frames: 18_000, events, ..Setup::new(Lead::Display, -0.005, 512) };
    let outcome = setup.run();
    assert_eq!((outcome.underruns, outcome.skipped), (0, 0));
    outcome.assert_steady(setup);
}

#[test]
fn any_input_gives_a_ratio_in_range() {
    let mut random = fastrand::Rng::with_seed(2);
    for rate in ["0.001", "60", "10000"] {
        for target in [Duration::ZERO, Duration::from_millis(50), Duration::MAX] {
            let mut sync = AudioSync::new(rate.parse().unwrap(), random.u32(..3) * 24_000, target);
            for _ in 0..2_000 {
                let queued = usize::MAX.checked_shr(random.u32(..70)).unwrap_or(0);
                let step = sync.update(queued, Duration::from_nanos(u64::MAX >> random.u32(..64)));
                assert!((0.99..=1.01).contains(&step.resample_ratio), "{step:?}");
            }
        }
    }
}

#[test]
#[ignore = "it prints the manual's table, from 540 hours"]
fn audio_rules_side_by_side() {
    for rule in [Rule::Ours, Rule::Proportional(0.005), Rule::Proportional(0.01)] {
        let mut all = Vec::new();
        for lead in [Lead::Display, Lead::Audio] {
            for drift in [-0.005, -0.002, -0.000_5, -0.000_1, 0.0, 0.000_1, 0.000_5, 0.002, 0.005] {
                for block in [128, 256, 441, 480, 512, 800, 960, 1_024, 1_600, 2_048] {
                    all.push(Setup { rule, ..Setup::new(lead, drift, block) }.run());
                }
            }
        }
        let worst = |figure: fn(&Outcome) -> f64| all.iter().map(figure).fold(0.0, f64::max);
        println!(
            "| {rule:?} | {} of {} | {:.3}% | {:.1} µs | {:.0} ms |",
            all.iter().filter(|outcome| outcome.underruns > 0).count(),
            all.len(),
            worst(|outcome| outcome.wobble * 100.0),
            worst(|outcome| outcome.frame_step as f64 / 1e3),
            worst(|outcome| outcome.level_error_ms),
        );
    }
}
