//! How long before its present a frame must start.
//!
//! A frame's need is the time from its planned start to the end of its work, so it includes any
//! oversleep. The forecast is a moving level of the need, plus a margin that only the budgeted share
//! of recent frames went beyond.

use std::collections::VecDeque;

use crate::library::limiter::Tuning;
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos};

/// The frames whose departures from the level are remembered.
const HISTORY: usize = 600;

/// The level is never above all of this many last needs, so it drops at once in a lighter scene.
/// It is also the number of frames that start a whole period early, while nothing is known.
const RECENT: usize = 8;

/// The level is the mean of about this many frames.
const LEVEL_FRAMES: usize = 12;

/// The share of the budget that the margin aims at. The rest is for what it cannot foresee.
const AIM: f64 = 0.85;

/// Added to every margin. It costs little, and frames that differ only by noise are not missed.
const RESERVE: Nanos = 100 * MICROSECOND;

/// Where input age is spared, the margin grows past this only for departures that are [`COMMON`].
/// It then adds under 2 ms. On a busy machine, covering all but one frame in a hundred adds 7 ms.
const CHEAP_MARGIN: Nanos = 1_500 * MICROSECOND;
/// So many of the last [`LATELY`] frames. Work that is heavy on every second to fifth frame is more,
/// and is learnt within a third of a second.
const COMMON: usize = 5;
const LATELY: usize = 30;

/// This many frames in a row beyond the margin are a heavier scene, and not a hitch.
const HEAVIER_AFTER: usize = 3;

/// A rough stretch is forgotten after this much calm, if it had at least [`ROUGH`] rough frames.
const CALM: Nanos = 750 * MILLISECOND;
const ROUGH: usize = 4;

#[derive(Debug)]
pub struct Forecast {
    level: Nanos,
    /// How far above the level a frame may be, and still be an ordinary one.
    margin: Option<Nanos>,
    /// How far each frame's need was above the level. Newest first.
    departures: VecDeque<Nanos>,
    /// The last needs. Newest first.
    recent: [Nanos; RECENT],
    /// Frames in a row that needed more than the level and the margin.
    beyond: usize,
    /// Frames until a rough stretch may be forgotten again. Learning one anew costs some misses.
    keep_for: usize,
}

impl Default for Forecast {
    fn default() -> Self {
        Self {
            level: 0,
            margin: None,
            departures: VecDeque::with_capacity(HISTORY),
            recent: [0; RECENT],
            beyond: 0,
            keep_for: 0,
        }
    }
}

impl Forecast {
    /// Learns from one frame. It is quick, as it runs between the work and the present.
    pub fn record(&mut self, need: Nanos, period: Nanos) {
        let need = need.min(period);
        if self.departures.is_empty() {
            self.level = need;
        }
        self.recent.rotate_right(1);
        self.recent[0] = need;
        let departure = need - self.level;
        let is_beyond = self.margin.is_some_and(|margin| departure > margin);
        self.beyond = if is_beyond { self.beyond + 1 } else { 0 };

        // A wider margin would not have saved a frame that is longer than the period. And only the
        // first of several slow frames is missed, as the others start earlier.
        let teaches = need < period && self.beyond <= 1;
        self.departures.truncate(HISTORY - 1);
        self.departures.push_front(if teaches { departure } else { 0 });

        if !is_beyond {
            self.level += departure / self.departures.len().min(LEVEL_FRAMES) as Nanos;
        } else if self.beyond == HEAVIER_AFTER {
            let mut heavier = [self.recent[0], self.recent[1], self.recent[2]];
            heavier.sort_unstable();
            (self.level, self.beyond) = (heavier[1], 0);
        }
        self.level = self.level.min(self.highest_of_last(RECENT));
    }

    /// How long before its present the next frame should start. It is at most `period`.
    pub fn lead(&mut self, period: Nanos, tuning: &Tuning) -> Nanos {
        if self.departures.len() < RECENT || tuning.miss_budget <= 0.0 {
            return period;
        }
        self.forget_rough_stretch(period);
        let mut margin = self.departure_exceeded_by(tuning.miss_budget * AIM) + RESERVE;
        // The level learns from every frame within the whole margin. If it passed over the heavy ones
        // that a smaller margin misses, it would sink, and miss ever more of them.
        self.margin = Some(margin);
        if tuning.spares_input_age && margin > CHEAP_MARGIN {
            margin = (self.common_departure() + RESERVE).clamp(CHEAP_MARGIN, margin);
        }
        (self.level.max(self.highest_of_last(self.beyond)) + margin).clamp(0, period)
    }

    fn highest_of_last(&self, frames: usize) -> Nanos {
        self.recent[..frames].iter().copied().max().unwrap_or(0)
    }

    fn common_departure(&self) -> Nanos {
        let mut latest = [0; LATELY];
        latest.iter_mut().zip(&self.departures).for_each(|(to, from)| *to = *from);
        *latest.select_nth_unstable(LATELY - COMMON).1
    }

    /// The departure that `share` of frames will exceed.
    fn departure_exceeded_by(&self, share: f64) -> Nanos {
        let mut copy = [0; HISTORY];
        let count = copy.iter_mut().zip(&self.departures).map(|(to, from)| *to = *from).count();
        let mut largest =
            |rank: usize| *copy[..count].select_nth_unstable(count - rank.min(count)).1;
        // The next frame exceeds the r-th largest of n with a chance of r in n + 1.
        let rank = share * (count + 1) as f64;
        if rank >= 2.0 {
            return largest(rank as usize);
        }
        // There are too few frames for so small a share. The very largest may be a hitch, so go on
        // from the second largest, as if the tail were exponential.
        let body = (count / 3).max(5);
        let scale = (largest(3) - largest(body)) as f64 / (body as f64 / 3.0).ln();
        largest(2) + (scale * (2.0 / rank).ln()).min(f64::from(u32::MAX)) as Nanos
    }

    fn forget_rough_stretch(&mut self, period: Nanos) {
        self.keep_for = self.keep_for.saturating_sub(1);
        let calm = ((CALM / period) as usize).clamp(2 * RECENT, HISTORY / 2);
        let frames = || self.departures.iter().copied();
        let bar = 2 * frames().take(calm).max().unwrap_or(0).max(0) + RESERVE;
        if frames().skip(calm).take(calm).filter(|&departure| departure > bar).count() >= ROUGH {
            if self.keep_for == 0 {
                self.departures.truncate(calm);
            }
            self.keep_for = HISTORY;
        }
    }
}
