//! How the rate moves over a log: a step down, a slow decline, or a speed-up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use serde_json::json;

use super::lengths::{mean, moments};
use super::play::Play;
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{runs, total};
use crate::base::stats::median;
use crate::library::time::{MILLISECOND, Nanos};

/// Scenes of one game differ by up to a third without anybody minding. A game that held a cap has
/// plainly lost it sooner.
const FALL: f64 = 1.4;
const FALL_FROM_A_CAP: f64 = 1.25;
/// Above this rate a fall is felt only if it is to about a half.
const FAST_ENOUGH_FPS: f64 = 100.0;
const LARGE_FALL: f64 = 1.8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Step,
    Decline,
    Rise,
}

#[derive(Debug, Clone, Copy)]
pub struct Trend {
    pub shape: Shape,
    pub from_fps: f64,
    pub to_fps: f64,
    /// The time at the new rate, or that of the decline, in seconds.
    pub span: [f64; 2],
    lasts_to_the_end: bool,
}

/// Play in moments, each with its mean frame without the longest quarter, so that hitches do not
/// make it slow.
struct Levels<'a> {
    play: &'a Play<'a>,
    moments: Vec<Range<usize>>,
    lengths: Vec<Nanos>,
}

impl Trend {
    pub fn of(play: &Play<'_>) -> Option<Self> {
        let frames = &play.presented;
        let moments = moments(frames, (total(frames) / 12.0).min(0.4e9) as Nanos, 6);
        let level = |moment: &Range<usize>| {
            let mut own = frames[moment.clone()].to_vec();
            let kept = own.len() - own.len() / 4;
            own.select_nth_unstable(kept - 1);
            mean(&own[..kept]) as Nanos
        };
        let levels = Levels { play, lengths: moments.iter().map(level).collect(), moments };
        levels.decline().or_else(|| levels.step()).or_else(|| levels.rise())
    }

    /// `slowdown`. A speed-up is no fault.
    pub fn finding(&self) -> Option<Finding> {
        let (length, times) = (self.span[1] - self.span[0], self.from_fps / self.to_fps);
        let figures = json!({
            "usual_fps": self.from_fps.round(), "slow_fps": (self.to_fps * 10.0).round() / 10.0,
            "at_seconds": (self.span[0] * 10.0).round() / 10.0, "length_s": length,
            "is_gradual": self.shape == Shape::Decline,
        });
        let (message, advice) = match self.shape {
            Shape::Rise => return None,
            Shape::Decline => (
                "The rate declines slowly, from {usual_fps} to {slow_fps} fps over {length_s}.",
                "In the game's code, look for something that grows: objects, memory or a list.",
            ),
            Shape::Step => (
                if self.lasts_to_the_end {
                    "At about {at_seconds} s the rate falls from {usual_fps} to {slow_fps} fps, and stays there."
                } else {
                    "At about {at_seconds} s the rate falls from {usual_fps} to {slow_fps} fps for {length_s}."
                },
                "In the game's code, profile the slow part, and limit the logic steps in one frame.",
            ),
        };
        let found = Finding::of(Kind::Slowdown, figures, message, advice);
        let is_felt = times >= LARGE_FALL || (self.to_fps < FAST_ENOUGH_FPS && length >= 3.0);
        Some(if is_felt { found } else { found.with_severity(Severity::Warning) })
    }
}

impl Levels<'_> {
    fn level(&self, moments: Range<usize>) -> f64 {
        median(self.lengths[moments].iter().copied()).unwrap_or(0) as f64
    }

    /// The rate in these moments: that of the middle one, without its hitches.
    fn fps(&self, moments: Range<usize>) -> f64 {
        let level = self.level(moments.clone());
        let usual = moments.filter(|&at| (self.lengths[at] as f64 / level - 1.0).abs() < 0.05);
        let means = usual.map(|at| {
            let mut frames = self.play.presented[self.moments[at].clone()].to_vec();
            // Frames that take turns stay in, and those differ by less than this.
            frames.retain(|&frame| (frame as f64) < 2.5 * level);
            mean(&frames) as Nanos
        });
        1e9 / median(means).map_or(level, |mean| mean as f64)
    }

    fn trend(&self, shape: Shape, [from, to]: [Range<usize>; 2], over: Range<usize>) -> Trend {
        let frames = self.moments[over.start].start..self.moments[over.end - 1].end;
        Trend {
            shape,
            from_fps: self.fps(from),
            to_fps: self.fps(to),
            span: self.play.span(&frames),
            lasts_to_the_end: over.end == self.moments.len(),
        }
    }

    fn eighth(&self, at: usize) -> Range<usize> {
        at * self.lengths.len() / 8..(at + 1) * self.lengths.len() / 8
    }

    /// Each eighth of the log is slower than the one before, and no quarter holds most of the fall.
    fn decline(&self) -> Option<Trend> {
        let count = Some(self.lengths.len()).filter(|count| *count >= 48)?;
        let logs: [f64; 8] = std::array::from_fn(|at| self.level(self.eighth(at)).ln());
        let fall = logs[7] - logs[0];
        let is_steady = logs.array_windows().all(|[a, b]| b - a > -0.03)
            && logs.array_windows().all(|[a, _, c]| c - a < 0.6 * fall);
        let ends = [0..count / 24, count - count / 24..count];
        (is_steady && fall >= 1.2_f64.ln()).then(|| self.trend(Shape::Decline, ends, 0..count))
    }

    /// The stretch that lost the most beside the faster quarter of all that came before it.
    fn step(&self) -> Option<Trend> {
        let (mut earlier, mut slow, mut bases) = (LowerQuartile::default(), Vec::new(), Vec::new());
        let mut is_capped = true;
        for (at, &level) in self.lengths.iter().enumerate() {
            let base = earlier.get().filter(|_| at >= 2).unwrap_or(Nanos::MAX);
            let times = if is_capped && at >= 3 { FALL_FROM_A_CAP } else { FALL };
            if level as f64 >= times * base as f64 && level - base >= 2 * MILLISECOND {
                slow.push(at);
            } else {
                is_capped &= (level - self.lengths[0]).abs() < self.lengths[0] / 100;
                earlier.add(level);
            }
            bases.push(base as f64);
        }
        let times = |run: &Range<usize>| self.level(run.clone()) / bases[run.start];
        // Two moments can be slow by chance, but not twice as slow. And a short opening may only
        // have been a light scene or a menu.
        let counts = |run: &Range<usize>| {
            let is_sure = times(run) >= 2.0;
            (run.len() >= 3 || (run.len() == 2 && is_sure))
                && (run.start * 10 >= run.len() || times(run) >= 2.5)
        };
        let lost = |run: &Range<usize>| run.len() as f64 * times(run).ln();
        let worst = runs(slow.into_iter())
            .into_iter()
            .filter(counts)
            .max_by(|a, b| lost(a).total_cmp(&lost(b)))?;
        let off = |at: &usize| (self.lengths[*at] as f64 - bases[worst.start]).abs() as Nanos;
        let before = (0..worst.start).min_by_key(off)?;
        Some(self.trend(Shape::Step, [before..before + 1, worst.clone()], worst))
    }

    fn rise(&self) -> Option<Trend> {
        let count = Some(self.lengths.len()).filter(|count| *count >= 16)?;
        let (first, last) = (self.level(self.eighth(0)), self.level(self.eighth(7)));
        let is_fast = |level: &Nanos| (*level as f64).powi(2) < first * last;
        let from = self.lengths.iter().position(is_fast).filter(|_| first >= FALL * last)?;
        Some(self.trend(Shape::Rise, [self.eighth(0), self.eighth(7)], from..count))
    }
}

/// The lower quartile of the values that were added so far.
#[derive(Default)]
struct LowerQuartile {
    below: BinaryHeap<Nanos>,
    above: BinaryHeap<Reverse<Nanos>>,
}

impl LowerQuartile {
    fn get(&self) -> Option<Nanos> {
        self.below.peek().copied()
    }

    fn add(&mut self, value: Nanos) {
        self.below.push(value);
        self.above.extend(self.below.pop().map(Reverse));
        if self.below.len() * 3 <= self.above.len() {
            self.below.extend(self.above.pop().map(|least| least.0));
        }
    }
}
