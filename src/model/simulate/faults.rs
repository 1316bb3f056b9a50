//! Limiters as games really write them, each with one mistake.

use super::models::next_tick;
use crate::library::limiter::{Pace, Tuning};
use crate::library::time::{
    Clock, MICROSECOND, MILLISECOND, Nanos, Primitive, Rate, SECOND, Spin, Steps,
};
use crate::model::motion::{Fault, Setup, through_float32};

/// The uptime at which the 32-bit millisecond counter returns to zero.
pub const WRAP: Nanos = (1 << 32) * MILLISECOND;

/// The least that a frame lasts when nothing holds it back: the period of the highest rate.
const UNCAPPED_FRAME: Nanos = 100 * MICROSECOND;

/// A deadline missed just before the wrap is waited for until the next one, 49 days on. A minute
/// makes the point.
const LONGEST_FREEZE_MS: u32 = 60_000;

/// The sleep that a fault needs from a host whose best wait is `best_wait`.
pub fn primitive(fault: Fault, best_wait: Primitive) -> Option<Primitive> {
    match fault {
        Fault::SleepAfterWork | Fault::UnboundedCatchUp => Some(Primitive::Sleep),
        Fault::AudioBlocks => Some(best_wait),
        Fault::Float32Clock | Fault::NaiveWrap => None,
    }
}

/// Starts the first frame now.
pub fn start(fault: Fault, setup: &Setup, clock: &mut dyn Clock) -> Box<dyn Pace> {
    let (rate, now) = (setup.fps, clock.now());
    let schedule = |reach| Box::new(Scheduled { reach, steps: nanos(rate), deadline: now });
    match fault {
        Fault::SleepAfterWork => Box::new(SleepAfterWork(rate)),
        Fault::UnboundedCatchUp => schedule(Reach::SleepAndNeverRestart),
        Fault::Float32Clock => schedule(Reach::PollFloat32),
        Fault::AudioBlocks => schedule(Reach::NextBlock(setup.audio_block)),
        Fault::NaiveWrap => {
            Box::new(NaiveWrap { steps: Steps::new(rate, 1_000), deadline: clock.millis() })
        }
    }
}

fn nanos(rate: Rate) -> Steps {
    Steps::new(rate, SECOND as u64)
}

/// `work(); sleep(period);`
struct SleepAfterWork(Rate);

impl Pace for SleepAfterWork {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let deadline = clock.now() + self.0.period_ns();
        clock.sleep_until(Primitive::Sleep, deadline);
    }

    fn set_rate(&mut self, rate: Rate) {
        self.0 = rate;
    }
}

/// How a deadline is waited for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    SleepAndNeverRestart,
    PollFloat32,
    /// The sound card asks for more at multiples of this time.
    NextBlock(Nanos),
}

/// `deadline += period; wait(deadline);`
struct Scheduled {
    reach: Reach,
    steps: Steps,
    deadline: Nanos,
}

impl Pace for Scheduled {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let period = self.steps.step() as Nanos;
        self.deadline += period;
        let end = match self.reach {
            Reach::SleepAndNeverRestart => self.deadline,
            Reach::PollFloat32 => float32_reaches(self.deadline),
            Reach::NextBlock(block) => next_tick(self.deadline, block),
        };
        let now = clock.now();
        if now >= end {
            clock.work(UNCAPPED_FRAME);
        } else if self.reach == Reach::PollFloat32 {
            clock.spin_until(end, Spin::Pause);
        } else {
            // A sound card wakes the game by an interrupt, as promptly as any timer does.
            let plain = self.reach == Reach::SleepAndNeverRestart;
            clock.sleep_until(if plain { Primitive::Sleep } else { clock.best_wait() }, end);
        }
        if now - end >= period && self.reach != Reach::SleepAndNeverRestart {
            self.deadline = now;
        }
    }

    fn set_rate(&mut self, rate: Rate) {
        self.steps.set_rate(rate, SECOND as u64);
    }
}

/// The first instant at which a 32-bit float of seconds reads `deadline` or more.
fn float32_reaches(deadline: Nanos) -> Nanos {
    let nearest = (deadline as f64 / 1e9) as f32;
    let enough = if through_float32(deadline) < deadline { nearest.next_up() } else { nearest };
    // A time is rounded to the nearest float, so the reading changes half-way between two.
    let change = f64::from(enough).midpoint(f64::from(enough.next_down()));
    (change * 1e9) as Nanos + MICROSECOND
}

/// `deadline += period; while (now < deadline);` in 32 bits, with the periods of `ms-pattern`.
///
/// The deadline wraps first, so frames run uncapped. Then the counter wraps, and the loop freezes
/// until it has caught up with the deadline.
struct NaiveWrap {
    steps: Steps,
    deadline: u32,
}

impl Pace for NaiveWrap {
    fn wait(&mut self, clock: &mut dyn Clock, _: &Tuning) {
        let span = self.steps.step() as u32;
        self.deadline = self.deadline.wrapping_add(span);
        let now = clock.millis();
        if now < self.deadline {
            clock.poll_millis(now, (self.deadline - now).min(span + LONGEST_FREEZE_MS));
        } else {
            clock.work(UNCAPPED_FRAME);
        }
    }

    fn set_rate(&mut self, rate: Rate) {
        self.steps.set_rate(rate, 1_000);
    }
}
