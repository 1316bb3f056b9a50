//! Hitches that come back on time.

use super::hitches::in_stream;
use super::lengths::mean;
use super::play::Play;
use super::two_lengths::MOST_FRAMES_IN_A_TURN;
use crate::base::frames::{Bar, LongFrames, long_frames};
use crate::base::stats::{Recurrence, median};
use crate::library::time::{MICROSECOND, Nanos, SECOND};

/// The eye finds a rhythm in frames that it would miss one by one.
const SMALL: Bar = Bar { times: 1.2, by: 1_500 * MICROSECOND };

/// Displays and logic steps run at 30 Hz or more. Other programs' timers are far slower.
pub const LONGEST_REFRESH: f64 = 35e6;

#[derive(Debug, Clone, Copy)]
pub struct Periodic {
    pub period: f64,
    /// The median length of the hitches that keep it, and that of the frames around them.
    pub length: Nanos,
    pub usual: Nanos,
    pub repeats: usize,
}

impl Periodic {
    /// The period that most `hitches` keep. Smaller long frames that keep one are added to them.
    /// Frames up to `explained` belong to the game's rhythm.
    pub fn among(play: &Play<'_>, hitches: &mut Vec<LongFrames>, explained: Nanos) -> Option<Self> {
        if let Some((periodic, _)) = Self::of(play, hitches) {
            return Some(periodic);
        }
        let mut small = in_stream(play, long_frames(&play.presented, SMALL));
        small.retain(|frames| frames.length > explained);
        let (periodic, on_time) = Self::of(play, &small)?;
        if periodic.period < LONGEST_REFRESH {
            return Some(periodic);
        }
        let is_new = |frames: &LongFrames| {
            let next = hitches.partition_point(|known| known.places.end <= frames.places.start);
            hitches.get(next).is_none_or(|known| known.places.start >= frames.places.end)
        };
        let new: Vec<_> = on_time.into_iter().filter(is_new).collect();
        hitches.extend(new);
        hitches.sort_by_key(|hitch| hitch.places.start);
        Some(periodic)
    }

    /// The period, and the long frames that keep it.
    fn of(play: &Play<'_>, all: &[LongFrames]) -> Option<(Self, Vec<LongFrames>)> {
        let at = |it: &LongFrames| (play.starts.seconds(it.places.start) * SECOND as f64) as Nanos;
        let events: Vec<_> = all.iter().map(|it| (at(it), it.length)).collect();
        let frame = mean(&play.presented);
        // Smooth play before or after them takes nothing from their rhythm.
        let watched = (events.last()?.0 - events[0].0).min(60 * SECOND);
        let (found, length) = Recurrence::among_sized(&events, watched, (1.5 * frame) as Nanos)?;
        let on_time = all.iter().filter(|it| found.times.binary_search(&at(it)).is_ok());
        let on_time: Vec<LongFrames> = on_time.cloned().collect();
        let lost = |some: &[LongFrames]| some.iter().map(|it| it.lost() as f64).sum::<f64>();
        let periodic = Self {
            period: found.period as f64,
            length,
            usual: median(on_time.iter().map(|it| it.usual))?,
            repeats: on_time.len(),
        };
        let is_slow_enough = periodic.period >= MOST_FRAMES_IN_A_TURN as f64 * frame;
        (is_slow_enough && 2.0 * lost(&on_time) >= lost(all)).then_some((periodic, on_time))
    }
}
