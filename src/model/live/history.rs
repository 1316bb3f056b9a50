//! A loop's recent frames, in bounded memory, and what can be read from them.

use std::collections::VecDeque;
use std::collections::vec_deque::Iter;

use crate::base::frames::{Evenness, count_on_time};
use crate::library::time::{Nanos, Rate, SECOND};
use crate::machine::measure::Spread;
use crate::model::motion::{Frame, LaneFrame, MotionFigures, MotionTotals, animation_error};

/// Frames are kept for this long, within the two counts.
const KEPT_FOR: Nanos = 10 * SECOND;
const MOST_FRAMES: usize = 2_048;
const FEWEST_FRAMES: usize = 64;

/// The figures of the recent frames: the last 10 seconds, or 2,048 frames if those are shorter.
#[derive(Debug, Clone, PartialEq)]
pub struct Readings {
    /// The number of intervals behind these figures.
    pub frames: usize,
    pub achieved_fps: f64,
    /// The absolute distance of the times between presents from the cap's period.
    pub error_us: Spread,
    pub on_time_percent: f64,
    /// Whether the frames are even by the rule that judges captures.
    pub is_even: bool,
    /// The mean time from the start of a frame's work to its present. None for a recording.
    pub input_age_ms: Option<f64>,
    /// CPU time while waiting, in percent of one core. None for a recording.
    pub cpu_percent: Option<f64>,
    /// None for a recording.
    pub wakeups_per_frame: Option<f64>,
    /// Each lane's motion. `judder_ms` is the timestep's own, and `beat_ms` the display's.
    pub lanes: Vec<MotionFigures>,
}

/// What one lane drew in one frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    /// The frame's number, which is also the count of renders before it.
    pub number: u64,
    pub lane: LaneFrame,
}

#[derive(Debug, Default)]
pub struct History {
    frames: VecDeque<Frame>,
    /// How many of the newest frames ran under the present knobs, and so count in figures.
    counted: usize,
}

impl History {
    pub fn push(&mut self, frame: &Frame) {
        // Figures across lost frames would be wrong.
        if self.newest().is_some_and(|last| last.number + 1 != frame.number) {
            self.clear();
        }
        while self.frames.len() >= MOST_FRAMES
            || self.frames.len() >= FEWEST_FRAMES && frame.start - self.frames[0].start > KEPT_FOR
        {
            self.frames.pop_front();
        }
        self.frames.push_back(*frame);
        self.counted = if frame.retimed { 1 } else { (self.counted + 1).min(self.frames.len()) };
    }

    pub fn clear(&mut self) {
        self.frames.clear();
        self.counted = 0;
    }

    pub fn oldest(&self) -> Option<&Frame> {
        self.frames.front()
    }

    pub fn newest(&self) -> Option<&Frame> {
        self.frames.back()
    }

    /// From each present to the next, oldest first.
    pub fn intervals(&self) -> impl DoubleEndedIterator<Item = Nanos> + ExactSizeIterator + Clone {
        self.counted().skip(1).map(|frame| frame.present_interval)
    }

    /// The first frame that is presented after `time`.
    pub fn after(&self, time: Nanos) -> Option<&Frame> {
        self.frames.get(self.count_until(time))
    }

    /// The frames that were presented by `time`, newest first.
    pub fn presented_by(&self, time: Nanos) -> impl Iterator<Item = &Frame> + Clone {
        self.frames.range(..self.count_until(time)).rev()
    }

    /// Those of them that the display shows: no later frame has the same refresh.
    pub fn displayed_by(&self, time: Nanos) -> impl Iterator<Item = &Frame> + Clone {
        let mut later = self.after(time).map(|frame| frame.displayed);
        self.presented_by(time)
            .filter(move |frame| later.replace(frame.displayed) != Some(frame.displayed))
    }

    /// Each displayed frame's age at `time` and its animation error, in nanoseconds, newest first.
    pub fn errors(&self, time: Nanos, lane: usize) -> impl Iterator<Item = (Nanos, f64)> {
        let shown = self.displayed_by(time);
        shown.clone().zip(shown.skip(1)).map(move |(later, earlier)| {
            (time - later.presented, animation_error(earlier, later, lane))
        })
    }

    pub fn readings(
        &self,
        lanes: usize,
        fps: Rate,
        tolerance: Nanos,
        waits: bool,
    ) -> Option<Readings> {
        let (first, last) = (self.counted().next()?, self.newest()?);
        let mut tallies: Vec<MotionTotals> =
            (0..lanes).map(|lane| MotionTotals::new(first, lane)).collect();
        let (period, frames) = (fps.period_ns(), self.counted - 1);
        let (mut intervals, mut cpu, mut wakeups, mut age) = (Vec::with_capacity(frames), 0, 0, 0);
        for frame in self.counted().skip(1) {
            for tally in &mut tallies {
                tally.add(frame);
            }
            intervals.push(frame.present_interval);
            cpu += frame.wait_cpu;
            age += frame.input_age();
            wakeups += frame.wakeups;
        }
        let elapsed = Some((last.time - first.time) as f64).filter(|&elapsed| elapsed > 0.0)?;
        let on_time = count_on_time(&intervals, period, tolerance);
        Some(Readings {
            frames,
            achieved_fps: frames as f64 * 1e9 / elapsed,
            error_us: Spread::of(intervals.iter().map(|interval| (interval - period).abs()))?,
            on_time_percent: on_time as f64 * 100.0 / frames as f64,
            is_even: Evenness::of(&intervals).is_some_and(|evenness| evenness.is_even()),
            input_age_ms: waits.then_some(age as f64 / 1e6 / frames as f64),
            cpu_percent: waits.then_some(cpu as f64 * 100.0 / elapsed),
            wakeups_per_frame: waits.then_some(wakeups as f64 / frames as f64),
            lanes: tallies.iter().filter_map(MotionTotals::figures).collect(),
        })
    }

    fn counted(&self) -> Iter<'_, Frame> {
        self.frames.range(self.frames.len() - self.counted..)
    }

    fn count_until(&self, time: Nanos) -> usize {
        self.frames.partition_point(|frame| frame.presented <= time)
    }
}
