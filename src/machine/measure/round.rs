//! One unbroken stretch of paced frames. Nothing in its loop allocates, locks or prints.

use super::cancel::Cancel;
use super::{Round, Work};
use crate::base::Extra;
use crate::base::frames::{Frames, Part};
use crate::library::limiter::{Pace, Tuning};
use crate::library::time::{Clock, MICROSECOND, Nanos, Primitive};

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
    /// The longest that any frame ran over, also one that was not recorded.
    pub longest_delay: Nanos,
    /// When the limiter last finished a frame, unless it has only just started.
    resting_since: Option<Nanos>,
}

impl Samples {
    /// For a limiter that starts `now`, and may have to wait for its first round.
    pub fn resting_since(now: Nanos) -> Self {
        Self { resting_since: Some(now), ..Self::default() }
    }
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

/// A place where the record of a round may begin, with the thread's totals up to there.
#[derive(Clone, Copy)]
struct Mark {
    frames: usize,
    cpu: Nanos,
    wakeups: u64,
}

impl Loop<'_> {
    /// Gives the limiter a new schedule, on which it owes nothing, and returns the time. Every
    /// limiter starts one when it is a whole period late.
    fn restart(&mut self, samples: &mut Samples) -> Nanos {
        let begun = self.clock.now();
        let late = samples.resting_since.map_or(begun, |since| since + 2 * self.period);
        if begun < late {
            self.clock.sleep_until(Primitive::Sleep, late);
        }
        self.pace.wait(self.clock, self.tuning);
        let now = self.clock.now();
        samples.longest_delay = samples.longest_delay.max(now - begun.max(late) - self.period);
        now
    }

    fn mark(&mut self, frames: usize) -> Mark {
        Mark { frames, cpu: self.clock.cpu_time(), wakeups: self.clock.usage().wakeups }
    }

    fn frame(&mut self, start: Nanos, samples: &mut Samples) -> Frame {
        let (mut work_end, mut work_cpu) = (start, 0);
        if !self.work.is_none() {
            let before = self.clock.cpu_time();
            self.clock.work(self.work.draw(self.rng));
            work_cpu = self.clock.cpu_time() - before;
            work_end = self.clock.now();
        }
        self.pace.wait(self.clock, self.tuning);
        let end = self.clock.now();
        samples.longest_delay = samples.longest_delay.max(end - start - self.period);
        samples.resting_since = Some(end);
        Frame { start, work_end, work_cpu, end }
    }

    /// Runs `warm_up` frames, at least one, and then records frames until about `end`, and at
    /// least `least_frames`.
    pub fn run(&mut self, warm_up: u32, least_frames: u32, end: Nanos, samples: &mut Samples) {
        let begun = self.clock.now();
        // The fastest method, `ms-truncated`, can run at up to twice the rate asked.
        let room = ((end - begun).max(0) / self.period * 2 + 8) as usize + least_frames as usize;
        let mut frames = Vec::with_capacity(room + (warm_up + MOST_EXTRA_FRAMES) as usize);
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

        let (mut start, mut owed) = (self.restart(samples), false);
        let (mut before_debt, mut debt) = (self.mark(0), 0);
        let mut first = before_debt;
        for turn in 0..warm_up + extra {
            if turn > 0 && self.cancel.is_set() || turn >= warm_up && !owed {
                break;
            }
            let frame = self.frame(start, samples);
            frames.push(frame);
            (start, owed, first) = (frame.end, owes_after(&frame, owed), self.mark(frames.len()));
            // A frame may repay only a part of what the earlier ones owe.
            debt = (debt + frame.end - frame.start - frame_time).max(0);
            before_debt = if debt > LATE { before_debt } else { first };
        }

        let (mut count, mut overtime) = (0_usize, 0);
        owed = false;
        while count < room && !self.cancel.is_set() {
            let frame = self.frame(start, samples);
            frames.push(frame);
            (count, start, owed) = (count + 1, frame.end, owes_after(&frame, owed));
            let is_over = count >= least_frames as usize
                && frame.end + cycle as Nanos * frame_time / 2 >= end;
            if is_over && count.is_multiple_of(cycle) {
                if overtime == extra || !owed {
                    break;
                }
                overtime += 1;
            }
        }
        let last = self.mark(frames.len());
        if let Some(opening) = frames.get(first.frames) {
            // If the round repaid a late frame of the warm-up, that frame belongs to it.
            let has_repaid = start - opening.start < count as Nanos * frame_time - LATE;
            self.record(&frames, if has_repaid { before_debt } else { first }, last, samples);
        }
    }

    fn record(&self, frames: &[Frame], first: Mark, last: Mark, samples: &mut Samples) {
        let kept = &frames[first.frames..];
        let mut earlier = frames[..first.frames].last();
        samples.frames.restart_at(kept[0].start);
        for frame in kept {
            samples.frames.push(frame.end - frame.start);
            if !self.work.is_none() {
                samples.frames.set(Part::Work, frame.work_end - frame.start);
                if let Some(earlier) = earlier.replace(frame) {
                    samples.frames.set(Part::BetweenPresents, frame.work_end - earlier.work_end);
                }
            }
        }
        let work_cpu: Nanos = kept.iter().map(|frame| frame.work_cpu).sum();
        samples.rounds.push(Round {
            frames: kept.len() as u32,
            cpu_ns: (last.cpu - first.cpu - work_cpu).max(0),
            wakeups: last.wakeups - first.wakeups,
            extra: Extra::new(),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::limiter::Method;
    use crate::library::time::{MILLISECOND as MS, Rate, VirtualClock};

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
            .run(1, 1, 60 * MS, &mut samples);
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

    #[test]
    fn a_round_never_reads_faster_than_its_cap_however_late_the_frames_before_it() {
        let cases = (0..6).flat_map(|late| (0..25).map(move |rest| (late, rest * MS)));
        for ((late_frames, rest), is_gradual) in
            cases.flat_map(|case| [(case, false), (case, true)])
        {
            let mut clock = VirtualClock::new(move |_: Nanos, deadline: Nanos| {
                let left = (rest + late_frames * 10 * MS - deadline).max(0);
                deadline + if is_gradual { left / 8 } else { left.signum() * 4 * MS }
            });
            let mut pace = Method::SleepDeadline.start(Rate::whole(100), &mut clock).unwrap();
            let mut samples = Samples::resting_since(0);
            clock.stall(rest);
            let (rng, cancel) = (&mut fastrand::Rng::with_seed(1), &Cancel::default());
            let (clock, pace, tuning) = (&mut clock, pace.as_mut(), &Tuning::default());
            Loop {
                clock,
                pace,
                tuning,
                period: 10 * MS,
                work: Work::default(),
                rng,
                cancel,
                unhurried: is_gradual,
            }
            .run(1, 8, 0, &mut samples);
            let intervals = samples.frames.intervals();
            assert!(
                intervals.len() >= 8
                    && intervals.iter().sum::<Nanos>() >= intervals.len() as Nanos * 10 * MS - LATE,
                "{intervals:?}"
            );
        }
    }
}
