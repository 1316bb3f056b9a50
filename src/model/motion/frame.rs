//! The record of one frame. It holds no pointer, so that it can leave a thread by a ring.

use crate::library::time::Nanos;
use crate::model::timestep::Mode;

/// One frame of a loop. Times count from the start of the first, and leave out pauses.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Frame {
    /// Counted from 0. The first frame has no interval and no wait.
    pub number: u64,
    pub start: Nanos,
    /// Since the start of the frame before.
    pub interval: Nanos,
    /// The time that the game is told to show. It is the start if the loop waits after the present.
    /// Otherwise it moves from one planned present to the next.
    pub time: Nanos,
    pub presented: Nanos,
    /// Since the present of the frame before.
    pub present_interval: Nanos,
    /// When the modelled display shows it, unless the next frame has the same time.
    pub displayed: Nanos,
    /// The CPU time of its waits: before its start, and before its present.
    pub wait_cpu: Nanos,
    pub wakeups: u64,
    pub budget_limited: bool,
    /// Whether figures start again from it: the knobs have changed, or the pacer is still learning.
    pub retimed: bool,
    /// In the order of the setup's modes. The rest are unused.
    pub lanes: [LaneFrame; Mode::ALL.len()],
}

/// What one timestep made of a frame. Times are in nanoseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct LaneFrame {
    /// Where the object is drawn, in lengths of the track. On an open track it grows without
    /// end, and its fraction is the place on the track.
    pub position: f64,
    /// Where the newest logic step left it.
    pub body: f64,
    /// The simulated time that is shown.
    pub shown: f64,
    /// The simulated time of the newest step.
    pub newest: f64,
    /// How far the time that is shown is behind the frame's own, apart from time that was dropped.
    pub lag: f64,
    /// When the newest step ran, and so read its input.
    pub input_read: Nanos,
    /// How far blending holds the picture behind the newest step.
    pub held_back: f64,
    /// All the time that the cap on catch-up has dropped so far.
    pub dropped: f64,
    /// The weight of the newest state against the one before.
    pub blend: f64,
    /// Logic steps since the frame before.
    pub steps: u32,
    /// Overshoots, blow-ups or tunnels so far, as the scene has them.
    pub faults: u32,
    /// Logic steps so far.
    pub updates: u64,
}

impl Frame {
    /// From the start of its work, where input is read, to its present.
    pub fn input_age(&self) -> Nanos {
        self.presented - self.start
    }
}
