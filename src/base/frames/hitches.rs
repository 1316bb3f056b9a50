//! The one definition of a hitch: a frame, or a short run of them, much longer than those around it.

use std::ops::Range;

use super::columns::total;
use crate::base::stats::median;
use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// Frames are looked at in groups of this many. A long frame in most groups is the game's rhythm.
const GROUP: usize = 5;
/// So many frames share one look at their neighbours, of which there are `REACH` on each side.
const STRIDE: usize = 30;
const REACH: usize = 50;
/// A slow run of more frames than this, which lasts a second, is a slower scene and no hitch.
const LONGEST_RUN: usize = 12;
/// Nobody misses a frame of this length, however rough the frames around it are.
const PLAIN_TO_SEE: Nanos = 100 * MILLISECOND;

/// How much longer than its neighbours a frame must be. Both must hold.
#[derive(Debug, Clone, Copy)]
pub struct Bar {
    pub times: f64,
    pub by: Nanos,
}

impl Bar {
    /// Half again as long is a missed refresh. Under 5 ms, no display or eye shows a single one.
    pub const HITCH: Self = Self { times: 1.5, by: 5 * MILLISECOND };
}

/// Long frames that follow each other.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LongFrames {
    pub places: Range<usize>,
    pub length: Nanos,
    /// The length of the frames around them.
    pub usual: Nanos,
}

impl LongFrames {
    /// The time by which they were too long.
    pub fn lost(&self) -> Nanos {
        self.length.saturating_sub(self.usual.saturating_mul(self.places.len() as Nanos))
    }
}

/// About the lower and the upper quartile of some frames, unmoved by a burst of long ones.
#[derive(Clone, Copy)]
struct Band {
    low: Nanos,
    high: Nanos,
}

impl Band {
    fn of(frames: &[Nanos]) -> Option<Self> {
        let (groups, _) = frames.as_chunks::<GROUP>();
        let ends = groups.iter().map(|group| {
            group
                .iter()
                .fold((Nanos::MAX, Nanos::MIN), |ends, &it| (ends.0.min(it), ends.1.max(it)))
        });
        let (mut shortest, mut longest): (Vec<_>, Vec<_>) = ends.unzip();
        let (quarter, last) = (groups.len() / 4, groups.len().checked_sub(1)?);
        let high = *longest.select_nth_unstable(quarter).1;
        Some(Self { low: high.min(*shortest.select_nth_unstable(last - quarter).1), high })
    }

    fn usual(self) -> Nanos {
        self.low.midpoint(self.high)
    }

    /// The longest frame that is no hitch. Among rough frames it is Tukey's far fence.
    fn limit(self, bar: Bar) -> Nanos {
        let (low, high) = (self.low as f64, self.high as f64);
        let fence = (high + 3.0 * (high - low)).min(2.5 * high);
        let limit = (bar.times * high).max(high + bar.by as f64).max(fence) as Nanos;
        limit.min(PLAIN_TO_SEE.max(self.usual().saturating_mul(4)))
    }
}

/// The runs of frames that pass the `bar`, in order.
pub fn long_frames(frames: &[Nanos], bar: Bar) -> Vec<LongFrames> {
    let around = |places: Range<usize>| {
        Band::of(&frames[places.start.saturating_sub(REACH)..frames.len().min(places.end + REACH)])
    };
    let suspects = (0..frames.len()).step_by(STRIDE).flat_map(|from| {
        let places = from..frames.len().min(from + STRIDE);
        let limit = around(places.clone()).map_or(Nanos::MAX, |band| band.limit(bar));
        places.filter(move |&at| frames[at] > limit)
    });
    runs(suspects).into_iter().flat_map(|run| confirmed(frames, run, bar)).collect()
}

/// The frames of a `run` that stand out from both sides. Otherwise the scene or the cap has changed.
fn confirmed(frames: &[Nanos], run: Range<usize>, bar: Bar) -> Vec<LongFrames> {
    let own = &frames[run.clone()];
    // Where the log ends, nothing shows that a few slower frames were not a new scene.
    let is_cut = run.end == frames.len() && (4..=LONGEST_RUN).contains(&own.len());
    if is_cut && own.iter().all(|&frame| frame < PLAIN_TO_SEE) {
        return Vec::new();
    }
    let is_at_an_end = run.start == 0 || run.end == frames.len();
    let lasts = total(own) >= SECOND as f64 && median(own.iter().copied()) < Some(PLAIN_TO_SEE);
    let is_scene = own.len() > LONGEST_RUN && (is_at_an_end || lasts);
    let sides = [
        &frames[run.start.saturating_sub(REACH)..run.start],
        &frames[run.end..frames.len().min(run.end + REACH)],
        if is_scene { own } else { &[] },
    ];
    let bands = sides.into_iter().filter(|side| side.len() >= 2 * GROUP).filter_map(Band::of);
    let Some(band) = bands.max_by_key(|band| band.limit(bar)) else { return Vec::new() };
    let found = |places: Range<usize>| LongFrames {
        length: total(&frames[places.clone()]) as Nanos,
        usual: band.usual(),
        places,
    };
    runs(run.filter(|&at| frames[at] > band.limit(bar))).into_iter().map(found).collect()
}

/// Rising places, joined where they follow each other.
pub fn runs(places: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in places {
        match runs.last_mut().filter(|run| run.end == at) {
            Some(run) => run.end += 1,
            None => runs.push(at..at + 1),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(scenes: &[(Nanos, usize)]) -> Vec<(usize, usize)> {
        let frames = scenes.iter().flat_map(|&(ms, count)| vec![ms * MILLISECOND; count]);
        let found = long_frames(&frames.collect::<Vec<_>>(), Bar::HITCH);
        found.iter().map(|hitch| (hitch.places.start, hitch.places.len())).collect()
    }

    #[test]
    fn a_slower_scene_is_no_hitch_but_may_begin_with_one() {
        for before in 240..280 {
            assert_eq!(found(&[(8, before), (20, 200), (8, 240)]), []);
            assert_eq!(found(&[(8, before), (20, 60), (8, 240)]), []);
            assert_eq!(found(&[(8, before), (90, 1), (20, 200)]), [(before, 1)]);
        }
    }

    #[test]
    fn a_short_run_of_long_frames_is_one_hitch() {
        assert_eq!(found(&[(8, 250), (20, 30), (8, 200)]), [(250, 30)]);
        assert_eq!(found(&[(16, 250), (300, 20), (16, 200)]), [(250, 20)]);
    }

    #[test]
    fn long_frames_by_turns_are_a_rhythm_among_which_a_hitch_still_shows() {
        let mut scenes = [(1, 1), (20, 1)].repeat(200);
        assert_eq!(found(&scenes), []);
        scenes[200] = (110, 1);
        assert_eq!(found(&scenes), [(200, 1)]);
    }
}
