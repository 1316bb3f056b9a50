//! One unbroken stretch of paced frames. Nothing in its loop allocates, locks or prints.

use super::cancel::Cancel;
use super::{Extra, Round, Work};
use crate::frames::{Frames, Part};
use crate::limiter::{Pace, Tuning};
use crate::time::{Clock, MICROSECOND, Nanos};

/// A frame this late is repaid by the next, and a round must not start or end between the two:
/// the half that it kept would pass for an error in the rate.
const LATE: Nanos = 250 * MICROSECOND;
const MOST_EXTRA_FRAMES: u32 = 2;

/// What one method's rounds have gathered.
#[derive(Default)]
pub struct Samples {
    /// They have parts only if they have work. A frame is presented when its work ends.
    pub frames: Frames,
    pub rounds: Vec<Round>,
}

pub struct Loop<'a> {
    pub clock: &'a mut dyn Clock,
    pub pace: &'a mut dyn Pace,
    pub tuning: &'a Tuning,
    pub period: Nanos,
    pub work: Work,
    pub rng: &'a mut fastrand::Rng,
    pub cancel: &'a Cancel,
    /// Whether there is time for even a short round to wait for a late frame to be repaid.
    pub unhurried: bool,
}

/// The times of one frame.
#[derive(Clone, Copy)]
struct Frame {
    start: Nanos,
    work_end: Nanos,
    work_cpu: Nanos,
    end: Nanos,
}

impl Loop<'_> {
    fn frame(&mut self, start: Nanos) -> Frame {
        let (mut work_end, mut work_cpu) = (start, 0);
        if !self.work.is_none() {
            let before = self.clock.cpu_time();
            self.clock.work(self.work.draw(self.rng));
            work_cpu = self.clock.cpu_time() - before;
            work_end = self.clock.now();
        }
        self.pace.wait(self.clock, self.tuning);
        Frame { start, work_end, work_cpu, end: self.clock.now() }
    }

    /// Runs `warm_up` frames, at least one, and then records frames until about `end`, at least one.
    pub fn run(&mut self, warm_up: u32, end: Nanos, samples: &mut Samples) {
        let begun = self.clock.now();
        // The fastest method, `ms-truncated`, can run at up to twice the rate asked.
        let room = ((end - begun).max(0) / self.period * 2 + 8) as usize;
        let parts = [Part::Work, Part::BetweenPresents];
        samples.frames.reserve(room, if self.work.is_none() { &[] } else { &parts });
        let frame_time = self.work.frame_time(self.period);
        let patient = self.unhurried || end - begun >= 6 * frame_time;
        let extra = if patient { MOST_EXTRA_FRAMES } else { 0 };
        // Part of a pattern such as 16, 17, 17 would pass for an error in the rate too.
        let cycle =
            Some(self.pace.cycle() as usize).filter(|&cycle| cycle <= room / 2).unwrap_or(1);
        // Two late frames in a row are an ordinary interval apart, and the debt stands.
        let owes_after = |frame: &Frame, owed: bool| {
            let error = frame.end - frame.start - frame_time;
            cycle == 1 && (error > LATE || owed && error >= -LATE)
        };

        // A limiter that has been waiting for its turn is late, so this only restarts its schedule.
        self.pace.wait(self.clock, self.tuning);
        let start = self.clock.now();
        let mut last = self.frame(start);
        let mut owed = owes_after(&last, false);
        for done in 1..warm_up + extra {
            if (done >= warm_up && !owed) || self.cancel.is_set() {
                break;
            }
            last = self.frame(last.end);
            owed = owes_after(&last, owed);
        }

        let (cpu, wakeups) = (self.clock.cpu_time(), self.clock.usage().wakeups);
        let (mut frames, mut work_cpu, mut overtime) = (0_usize, 0, 0);
        samples.frames.restart_at(last.end);
        while frames < room && !self.cancel.is_set() {
            let frame = self.frame(last.end);
            samples.frames.push(frame.end - frame.start);
            if !self.work.is_none() {
                samples.frames.set(Part::BetweenPresents, frame.work_end - last.work_end);
                samples.frames.set(Part::Work, frame.work_end - frame.start);
            }
            (frames, work_cpu, last) = (frames + 1, work_cpu + frame.work_cpu, frame);
            owed = owes_after(&frame, owed);
            if frames.is_multiple_of(cycle) && frame.end + cycle as Nanos * frame_time / 2 >= end {
                if overtime == extra || !owed {
                    break;
                }
                overtime += 1;
            }
        }
        let cpu_ns = (self.clock.cpu_time() - cpu - work_cpu).max(0);
        if frames > 0 {
            let wakeups = self.clock.usage().wakeups - wakeups;
            samples.rounds.push(Round {
                frames: frames as u32,
                cpu_ns,
                wakeups,
                extra: Extra::new(),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limiter::Method;
    use crate::time::{MILLISECOND as MS, Rate, VirtualClock};

    #[test]
    fn late_frames_on_a_short_rounds_edge_do_not_pass_for_an_error_in_the_rate() {
        for (first, count) in (1..10).flat_map(|first| [(first, 1), (first, 2)]) {
            let late = first * 10 * MS..(first + count) * 10 * MS;
            let mut clock = VirtualClock::new(move |_: Nanos, deadline: Nanos| {
                deadline + if late.contains(&deadline) { 4 * MS } else { 0 }
            });
            let mut pace = Method::SleepDeadline.start(Rate::whole(100), &mut clock).unwrap();
            clock.stall(10 * MS);
            let mut samples = Samples::default();
            Loop {
                clock: &mut clock,
                pace: pace.as_mut(),
                tuning: &Tuning::default(),
                period: 10 * MS,
                work: Work::default(),
                rng: &mut fastrand::Rng::with_seed(1),
                cancel: &Cancel::default(),
                unhurried: true,
            }
            .run(1, 60 * MS, &mut samples);
            let drift: Nanos =
                samples.frames.intervals().iter().map(|interval| interval - 10 * MS).sum();
            assert_eq!(
                drift,
                0,
                "{count} late from frame {first}: {:?}",
                samples.frames.intervals()
            );
        }
    }
}
