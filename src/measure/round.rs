//! One unbroken stretch of paced frames. Nothing in its loop allocates, locks or prints.

use super::run::Cancel;
use super::{Extra, Round, Work};
use crate::limiter::{Pace, Tuning};
use crate::time::{Clock, MICROSECOND, Nanos};

/// A frame this late is repaid by the next, and a round must not start or end between the two:
/// the half that it kept would pass for an error in the rate.
const LATE: Nanos = 250 * MICROSECOND;
const MOST_EXTRA_FRAMES: u32 = 2;

/// What one method's rounds have gathered.
#[derive(Default)]
pub struct Samples {
    pub intervals: Vec<Nanos>,
    /// With work: from the end of one frame's work to the end of the next's.
    pub work_end_intervals: Vec<Nanos>,
    /// With work: the total time from frames' starts to the ends of their work.
    pub work_time: Nanos,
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
        samples.intervals.reserve(room);
        samples.work_end_intervals.reserve(if self.work.is_none() { 0 } else { room });
        let frame_time = self.period.max(self.work.mean());
        let extra = if end - begun >= 6 * frame_time { MOST_EXTRA_FRAMES } else { 0 };
        // Part of a pattern such as 16, 17, 17 would pass for an error in the rate too.
        let cycle =
            Some(self.pace.cycle() as usize).filter(|&cycle| cycle <= room / 2).unwrap_or(1);
        let is_late = |frame: &Frame| cycle == 1 && frame.end - frame.start > frame_time + LATE;

        // A limiter that has been waiting for its turn is late, so this only restarts its schedule.
        self.pace.wait(self.clock, self.tuning);
        let start = self.clock.now();
        let mut last = self.frame(start);
        for done in 1..warm_up + extra {
            if (done >= warm_up && !is_late(&last)) || self.cancel.is_set() {
                break;
            }
            last = self.frame(last.end);
        }

        let (cpu, wakeups) = (self.clock.cpu_time(), self.clock.usage().wakeups);
        let (mut frames, mut work_cpu, mut overtime) = (0_usize, 0, 0);
        while frames < room && !self.cancel.is_set() {
            let frame = self.frame(last.end);
            samples.intervals.push(frame.end - frame.start);
            if !self.work.is_none() {
                samples.work_end_intervals.push(frame.work_end - last.work_end);
                samples.work_time += frame.work_end - frame.start;
            }
            (frames, work_cpu, last) = (frames + 1, work_cpu + frame.work_cpu, frame);
            if frames.is_multiple_of(cycle) && frame.end + cycle as Nanos * frame_time / 2 >= end {
                if overtime == extra || !is_late(&frame) {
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
