//! The figures of one lane's motion, gathered frame by frame in constant memory.

use serde::Serialize;

use super::scene::{FRAMES_PER_CELL, SPRITE_FPS};
use super::{Frame, LaneFrame, Scene};
use crate::library::time::Nanos;

/// The size of an error, in milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Magnitude {
    pub rms: f64,
    pub max: f64,
}

/// A signed time, in milliseconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Level {
    pub mean: f64,
    pub max: f64,
}

/// How a lane moved. The first frame is only the point from which the rest are counted.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct MotionFigures {
    pub achieved_fps: f64,
    /// Simulated time over real time.
    pub speed_ratio: f64,
    pub updates: u64,
    pub renders: u64,
    pub zero_step_frames: u64,
    pub multi_step_frames: u64,
    /// The step in the time shown less the step in display time, between displayed frames.
    pub animation_error_ms: Option<Magnitude>,
    /// How far the time shown is behind the frame's start, apart from time that was dropped.
    pub lag_ms: Option<Level>,
    /// How long before a step's own time it ran, and so read its input.
    pub input_lead_ms: Option<Level>,
    /// From the start of a frame's work to its present.
    pub input_age_ms: Option<Level>,
    /// The age of the input that a frame shows, when it reaches the display.
    pub input_to_display_ms: Option<Level>,
    /// The part of that age that comes from blending with an older step.
    pub interpolation_adds_ms: Option<Level>,
    /// Time that the cap on catch-up dropped.
    pub dropped_ms: f64,
    /// The longest interval. A freeze is no animation error, if the game moves on by as much.
    #[serde(skip)]
    pub longest_frame: Nanos,
    /// The animation error if each frame were shown the moment it is presented.
    #[serde(skip)]
    pub judder_ms: Option<Magnitude>,
    /// The animation error that the display's own rhythm causes, whatever the timestep.
    #[serde(skip)]
    pub beat_ms: Option<Magnitude>,
    /// The animation error of whatever is drawn at the newest step, with no blending.
    #[serde(skip)]
    pub unblended_ms: Option<Magnitude>,
    /// Overshoots, blow-ups or tunnels since the loop started, as the scene has them.
    #[serde(skip)]
    pub faults: u32,
}

/// A figure that one scene sets out to show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SceneFigure {
    pub key: &'static str,
    pub label: &'static str,
    pub value: Option<f64>,
    /// Empty for a count.
    unit: &'static str,
}

impl SceneFigure {
    pub fn text(&self) -> String {
        match (self.value, self.unit) {
            (None, _) => "-".to_owned(),
            (Some(count), "") => count.to_string(),
            (Some(value), unit) => format!("{value:.2} {unit}"),
        }
    }
}

impl MotionFigures {
    pub fn of_scene(&self, scene: Scene) -> Vec<SceneFigure> {
        let figure = |key, label, value, unit| SceneFigure { key, label, value, unit };
        let faults = |key, label| vec![figure(key, label, Some(f64::from(self.faults)), "")];
        let error = |key, label, error: Option<Magnitude>| {
            figure(key, label, error.map(|error| error.rms), "ms")
        };
        let pace = |key, label, fps| figure(key, label, Some(fps), "fps");
        match scene {
            Scene::Steady => Vec::new(),
            Scene::Bounce => faults("overshoots", "Overshoots"),
            Scene::Spring => faults("blow_ups", "Blow-ups"),
            Scene::Wall => faults("tunnels", "Jumps through the wall"),
            Scene::Camera => vec![
                error("parented_error_ms", "Camera on the step", self.unblended_ms),
                error("following_error_ms", "Camera on the blend", self.animation_error_ms),
            ],
            Scene::Sprite => vec![
                pace("by_count_fps", "By frame count", self.achieved_fps / FRAMES_PER_CELL as f64),
                pace("by_time_fps", "By elapsed time", self.speed_ratio * SPRITE_FPS),
            ],
        }
    }
}

/// A signed figure as text. What rounds to zero has no sign.
pub fn millis(value: f64, decimals: u8) -> String {
    let scale = 10_f64.powi(decimals.into());
    format!("{:.*}", decimals.into(), (value * scale).round() / scale + 0.0)
}

/// The animation error of a lane between two displayed frames, in nanoseconds.
pub fn animation_error(earlier: &Frame, later: &Frame, lane: usize) -> f64 {
    Moment::of(later, lane).error_since(&Moment::of(earlier, lane))
}

#[derive(Debug, Clone, Copy, Default)]
struct Moment {
    time: Nanos,
    presented: Nanos,
    displayed: Nanos,
    lane: LaneFrame,
}

impl Moment {
    fn of(frame: &Frame, lane: usize) -> Self {
        let Frame { time, presented, displayed, .. } = *frame;
        Self { time, presented, displayed, lane: frame.lanes[lane] }
    }

    fn error_since(&self, earlier: &Self) -> f64 {
        self.lane.shown - earlier.lane.shown - (self.displayed - earlier.displayed) as f64
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Sums {
    count: f64,
    sum: f64,
    squares: f64,
    max: f64,
}

impl Sums {
    fn add(&mut self, nanos: f64) {
        self.max = if self.count == 0.0 { nanos } else { self.max.max(nanos) };
        self.count += 1.0;
        self.sum += nanos;
        self.squares += nanos * nanos;
    }

    fn magnitude(self) -> Option<Magnitude> {
        let rms = (self.squares / self.count).sqrt() / 1e6;
        (self.count > 0.0).then_some(Magnitude { rms, max: self.max / 1e6 })
    }

    fn level(self) -> Option<Level> {
        (self.count > 0.0)
            .then_some(Level { mean: self.sum / self.count / 1e6, max: self.max / 1e6 })
    }
}

#[derive(Debug, Clone, Default)]
pub struct MotionTotals {
    lane: usize,
    first: Moment,
    last: Moment,
    /// The newest frame that is known to have reached the display.
    seen: Option<Moment>,
    renders: u64,
    updates: u64,
    zero_step_frames: u64,
    multi_step_frames: u64,
    faults: u32,
    longest_frame: Nanos,
    error: Sums,
    judder: Sums,
    beat: Sums,
    unblended: Sums,
    lag: Sums,
    input_lead: Sums,
    input_age: Sums,
    input_to_display: Sums,
    held_back: Sums,
}

impl MotionTotals {
    pub fn new(first: &Frame, lane: usize) -> Self {
        let first = Moment::of(first, lane);
        Self { lane, first, last: first, ..Self::default() }
    }

    /// Counts the frame after the last.
    pub fn add(&mut self, frame: &Frame) {
        let (now, lane) = (Moment::of(frame, self.lane), &frame.lanes[self.lane]);
        let last = std::mem::replace(&mut self.last, now);
        self.renders += 1;
        self.updates += u64::from(lane.steps);
        self.zero_step_frames += u64::from(lane.steps == 0);
        self.multi_step_frames += u64::from(lane.steps > 1);
        self.faults = lane.faults;
        self.longest_frame = self.longest_frame.max(frame.interval);
        self.judder.add(
            (now.lane.shown - last.lane.shown - (now.presented - last.presented) as f64).abs(),
        );
        self.lag.add(lane.lag);
        self.input_age.add(frame.input_age() as f64);
        if lane.steps > 0 {
            self.input_lead.add(lane.newest - lane.shown - lane.lag);
        }
        if now.displayed > last.displayed
            && let Some(seen) = self.seen.replace(last)
        {
            self.input_to_display
                .add((last.displayed - last.lane.input_read) as f64 + last.lane.held_back);
            self.held_back.add(last.lane.held_back);
            let on_screen = (last.displayed - seen.displayed) as f64;
            self.error.add(last.error_since(&seen).abs());
            self.unblended.add((last.lane.newest - seen.lane.newest - on_screen).abs());
            self.beat.add(((last.presented - seen.presented) as f64 - on_screen).abs());
        }
    }

    /// None until some time has passed.
    pub fn figures(&self) -> Option<MotionFigures> {
        let elapsed = (self.last.time - self.first.time) as f64;
        (elapsed > 0.0).then(|| MotionFigures {
            achieved_fps: self.renders as f64 * 1e9 / elapsed,
            speed_ratio: (self.last.lane.shown - self.first.lane.shown) / elapsed,
            updates: self.updates,
            renders: self.renders,
            zero_step_frames: self.zero_step_frames,
            multi_step_frames: self.multi_step_frames,
            animation_error_ms: self.error.magnitude(),
            lag_ms: self.lag.level(),
            input_lead_ms: self.input_lead.level(),
            input_age_ms: self.input_age.level(),
            input_to_display_ms: self.input_to_display.level(),
            interpolation_adds_ms: self.held_back.level(),
            dropped_ms: (self.last.lane.dropped - self.first.lane.dropped) / 1e6,
            judder_ms: self.judder.magnitude(),
            beat_ms: self.beat.magnitude(),
            unblended_ms: self.unblended.magnitude(),
            faults: self.faults,
            longest_frame: self.longest_frame,
        })
    }
}
