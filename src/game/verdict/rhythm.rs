//! The ordinary frames, which are those of play between its hitches, and how even they are.

use std::ops::Range;

use serde::Serialize;

use super::lengths::{FEWEST_FRAMES, moments, share, typical};
use super::play::Play;
use crate::base::frames::{Evenness, LongFrames, total};
use crate::game::capture::Series;
use crate::library::time::{Nanos, SECOND};

/// The rhythm is poor if so many of ten seconds in a row are uneven. Fewer can be one busy moment.
/// The stretch is fixed, so that smooth play before or after it changes nothing.
const POOR_SECONDS: usize = 4;
const STRETCH: usize = 10;
/// A second is uneven too if this share of its pictures stay for half again as long as usual.
const MOST_REPEATED: f64 = 0.03;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rhythm {
    #[serde(flatten)]
    pub evenness: Evenness,
    /// The time for which the frames were uneven.
    pub uneven_s: f64,
    /// The frames in hitches, and their share of the time.
    pub slow_frames: usize,
    pub slow_percent: f64,
    #[serde(skip)]
    pub is_uneven: bool,
    /// Whether it is uneven, but no more than a coarse clock makes even frames look.
    #[serde(skip)]
    pub is_blurred: bool,
    /// The longest uneven stretch, as shares of the time of the ordinary frames.
    #[serde(skip)]
    worst: [f64; 2],
}

/// The frames of play in this series, without the hitches and the short frames that repay them.
pub fn ordinary(play: &Play<'_>, hitches: &[LongFrames], series: Series) -> Vec<Nanos> {
    let (frames, intervals) = (play.frames, play.frames.intervals());
    let holes = hitches.iter().map(|hitch| {
        let after = intervals[hitch.places.end..].iter().take(32);
        let repaying = after.take_while(|&&frame| (frame as f64) < 0.85 * hitch.usual as f64);
        // A hitch reaches the screen up to three frames later.
        let delay = if series == Series::Displayed { 3 } else { 0 };
        hitch.places.start..hitch.places.end + repaying.count() + delay
    });
    let of = |places: &Range<usize>| match series {
        Series::Presented => &intervals[places.clone()],
        Series::Displayed => &frames.displayed()[frames.displayed_of(places)],
    };
    play.stretches_without(holes).iter().map(of).collect::<Vec<_>>().concat()
}

pub fn evenness(frames: &[Nanos], series: Series) -> Option<Evenness> {
    match series {
        Series::Presented => Evenness::of(frames),
        Series::Displayed => Evenness::on_screen(frames),
    }
}

impl Rhythm {
    /// `clock_step` is that of the log's clock, if it is a coarse one.
    pub fn of(
        ordinary: &[Nanos],
        series: Series,
        clock_step: Option<f64>,
        hitches: &[LongFrames],
        play: &Play<'_>,
    ) -> Option<Self> {
        let whole = evenness(ordinary, series).filter(|_| ordinary.len() >= FEWEST_FRAMES / 2)?;
        let seconds = moments(ordinary, SECOND, 20);
        let uneven_by = |allowance_ms: f64| {
            let is_uneven = |second: &Range<usize>| {
                let frames = &ordinary[second.clone()];
                let repeats = series == Series::Displayed && {
                    let usual = typical(frames);
                    let repeated = share(frames, |frame| frame > (1.45 * usual).max(usual + 4e6));
                    repeated >= MOST_REPEATED && repeated * frames.len() as f64 > 1.5
                };
                let limit = |it: Evenness| it.step_limit_ms + allowance_ms;
                repeats || evenness(frames, series).is_some_and(|it| it.step_ms >= limit(it))
            };
            seconds.iter().map(is_uneven).collect::<Vec<bool>>()
        };
        let uneven = uneven_by(0.0);
        let worst = worst_stretch(&uneven);
        let is_blurred = worst.is_some()
            && clock_step.is_some_and(|step| worst_stretch(&uneven_by(step / 1e6)).is_none());
        let time = |second: &Range<usize>| total(&ordinary[second.clone()]) / 1e9;
        let lost = hitches.iter().fold(0.0, |sum, hitch| sum + hitch.length as f64);
        let along = |second: usize| second as f64 / seconds.len() as f64;
        Some(Self {
            evenness: whole,
            uneven_s: seconds
                .iter()
                .zip(&uneven)
                .filter(|it| *it.1)
                .fold(0.0, |sum, it| sum + time(it.0)),
            slow_frames: hitches.iter().map(|hitch| hitch.places.len()).sum(),
            slow_percent: lost / 1e7 / play.seconds(),
            is_uneven: worst.is_some() && !is_blurred,
            is_blurred,
            worst: worst.map_or([0.0, 1.0], |worst| [along(worst.start), along(worst.end)]),
        })
    }

    /// The places among any series of play that lie in the uneven stretch, or all if there is none.
    pub fn focus(&self, frames: &[Nanos]) -> Range<usize> {
        let (all, mut now) = (total(frames), 0.0);
        let mut ends = [0, 0];
        for &frame in frames {
            for (end, share) in ends.iter_mut().zip(self.worst) {
                *end += usize::from(now < share * all);
            }
            now += frame as f64;
        }
        Some(ends[0]..ends[1]).filter(|focus| focus.len() > 1).unwrap_or(0..frames.len())
    }
}

/// The longest run of seconds over which every ten hold enough uneven ones.
fn worst_stretch(uneven: &[bool]) -> Option<Range<usize>> {
    let (width, needed) = (STRETCH.min(uneven.len()), POOR_SECONDS.min(uneven.len().div_ceil(2)));
    let is_poor =
        |from: &usize| uneven[*from..from + width].iter().filter(|it| **it).count() >= needed;
    let poor = crate::base::frames::runs((0..=uneven.len() - width).filter(is_poor));
    let longest = poor.into_iter().max_by_key(ExactSizeIterator::len)?;
    let mut inside = (longest.start..longest.end - 1 + width).filter(|&at| uneven[at]);
    let first = inside.next()?;
    Some(first..inside.next_back().unwrap_or(first) + 1)
}
