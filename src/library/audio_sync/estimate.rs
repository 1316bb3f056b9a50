//! What the readings of an audio queue say about its true level and the device's drift.
//!
//! A device takes a block at a time, so each reading is off by up to half a block. A rule that
//! answers each reading turns that into a wobble of the pitch. This is a Kalman filter instead: it
//! learns fast while it knows little, and then hardly moves. Times are in seconds.

/// How far a reading is taken to be off: the standard deviation that a block of 28 ms gives.
const READING_NOISE: f64 = 0.008;

/// How large a drift is expected before the first reading.
const USUAL_DRIFT: f64 = 0.004;

/// How fast a settled estimate follows the readings, in radians a second. Where a block lasts about
/// as long as a frame, the readings jump by a whole frame now and then. At this pace, such a jump
/// moves the ratio by about 0.02% in a second.
const SETTLED_PACE: f64 = 0.025;

/// The readings' surprises are averaged over this long, in which the blocks cancel out.
const SURPRISE_MEMORY: f64 = 1.0;

#[derive(Debug, Clone, Copy)]
pub struct Estimate {
    /// The sound that is queued, without the ripple of the blocks.
    pub level: f64,
    /// How much faster the device plays than the game would feed it, as a share.
    pub drift: f64,
    /// By how much recent readings were above the level.
    pub surprise: f64,
    level_variance: f64,
    covariance: f64,
    drift_variance: f64,
}

impl Estimate {
    /// Starts from a level that is as good as one reading, and a first guess of the drift.
    pub fn new(level: f64, drift: f64) -> Self {
        Self {
            level,
            drift,
            surprise: 0.0,
            level_variance: READING_NOISE.powi(2),
            covariance: 0.0,
            drift_variance: USUAL_DRIFT.powi(2),
        }
    }

    /// The level has moved by about `change`, for a reason that says nothing of the drift.
    pub fn jump(&mut self, change: f64) {
        self.level += change;
        self.level_variance += (change / 4.0).powi(2).min(READING_NOISE.powi(2));
    }

    /// Takes the `reading` after one more `frame`, in which the game gave a share `correction` more.
    pub fn observe(&mut self, reading: f64, frame: f64, correction: f64) {
        let noise = READING_NOISE.powi(2);
        self.level += (correction - self.drift) * frame;
        self.level_variance += frame * (frame * self.drift_variance - 2.0 * self.covariance);
        self.covariance -= frame * self.drift_variance;
        self.drift_variance += SETTLED_PACE.powi(4) * noise * frame * frame;

        let (error, total) = (reading - self.level, self.level_variance + noise);
        self.level += error * self.level_variance / total;
        self.drift += error * self.covariance / total;
        self.drift_variance -= self.covariance.powi(2) / total;
        self.level_variance *= noise / total;
        self.covariance *= noise / total;
        self.surprise += (error - self.surprise) * (frame / SURPRISE_MEMORY).min(1.0);
    }
}
