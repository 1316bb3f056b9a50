//! The hitches in play: how many, how long, when, why, and whether they spoil it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::lengths::{FEWEST_FRAMES, mean};
use super::play::Play;
use crate::base::frames::{Bar, LongFrames, Part, long_frames, runs, total};
use crate::game::capture::Excerpt;
use crate::game::causes::{Cause, Causes, Explanation};
use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// Pacing is poor if hitches take this much from any one minute. That is three clear ones. The
/// stretch is fixed, so that smooth play before or after it changes nothing.
pub const POOR_LOSS: Nanos = 120 * MILLISECOND;
const STRETCH_S: f64 = 60.0;
/// One hitch counts for at most this much, so that it does not spoil a log alone.
const MOST_FROM_ONE: Nanos = 100 * MILLISECOND;
/// Unless it loses this much, which is long enough to lose a fight in.
const POOR_ALONE: Nanos = 250 * MILLISECOND;
/// Display times carry the noise of their measuring, and single dropped frames are the screen's
/// rhythm. So a hitch that only the screen shows must be larger.
const ON_SCREEN_ONLY: Bar = Bar { times: 2.5, by: 25 * MILLISECOND };
/// Of more hitches than this, only the longest get a cause, so that memory stays bounded. Ten hours
/// with five hitches in every second are still under it.
const MOST_KEPT: usize = 200_000;
/// Of more hitches than this, JSON lists the longest.
const MOST_LISTED: usize = 5_000;

/// Which side a hitch's time went to, as far as the parts of any log's frames show it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum HeldBy {
    Cpu,
    Gpu,
    /// Neither was busy for longer: the game waited, in its present call or elsewhere.
    Wait,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hitch {
    /// Its start.
    pub at_s: f64,
    pub length_ms: f64,
    /// By how much it was too long.
    pub lost_ms: f64,
    pub cause: Cause,
    pub detail: Option<String>,
    pub held_by: HeldBy,
    /// The parts of its longest frame.
    pub cpu_ms: Option<f64>,
    pub gpu_ms: Option<f64>,
    pub present_ms: Option<f64>,
    /// The place of that frame in the stream.
    #[serde(skip)]
    pub longest: usize,
}

/// A stretch of a log, in seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Stretch {
    pub from_s: f64,
    pub to_s: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Hitches {
    pub count: usize,
    pub per_minute: f64,
    pub worst_ms: Option<f64>,
    /// What they count for in the worst minute.
    pub worst_minute_ms: f64,
    /// The time by which all of them together were too long.
    #[serde(skip)]
    pub lost_ms: f64,
    /// In order of time. The copies of a verdict share the list, which can be long.
    #[serde(serialize_with = "serialize_longest")]
    pub list: Arc<[Hitch]>,
    #[serde(skip)]
    pub worst_stretch: Option<Stretch>,
    /// From the first to the end of the last.
    #[serde(skip)]
    pub span: Option<Stretch>,
    #[serde(skip)]
    pub hint: Option<&'static str>,
}

/// The hitches of play, with their places in the stream. Frames up to `explained` belong to the
/// game's rhythm.
pub fn find(play: &Play<'_>, explained: Nanos) -> Vec<LongFrames> {
    let mut found = in_stream(play, long_frames(&play.presented, Bar::HITCH));
    let (frames, intervals) = (play.frames, play.frames.intervals());
    found.retain(|hitch| intervals[hitch.places.clone()].iter().any(|&frame| frame > explained));
    if play.displayed.len() < FEWEST_FRAMES {
        return found;
    }
    // A queue of frames may hide a short hitch from the screen.
    found.retain(|hitch| {
        let near = hitch.places.start..intervals.len().min(hitch.places.end + 4);
        let shown = &frames.displayed()[frames.displayed_of(&near)];
        hitch.length >= MOST_FROM_ONE
            || shown.iter().max().is_none_or(|&it| it > hitch.usual + hitch.usual / 4)
    });
    let known = found.len();
    for shown in play.stretches().iter().map(|stretch| frames.displayed_of(stretch)) {
        for hitch in long_frames(&frames.displayed()[shown.clone()], ON_SCREEN_ONLY) {
            let by = |at: usize| frames.displayed_by(shown.start + at);
            let from = hitch.places.start.checked_sub(1).map_or(by(0), |before| by(before) + 1);
            let end = by(hitch.places.end - 1) + 1;
            let next = found[..known].partition_point(|known| known.places.end + 4 <= from);
            if found[..known].get(next).is_none_or(|known| known.places.start >= end + 2) {
                let usual =
                    hitch.usual * hitch.places.len() as Nanos / (end - from.min(end - 1)) as Nanos;
                found.push(LongFrames { places: from.min(end - 1)..end, usual, ..hitch });
            }
        }
    }
    found.sort_by_key(|hitch| hitch.places.start);
    found
}

/// Long frames of play, with their places changed to those in the stream. A run that spans a part
/// that was left out becomes one run on each side of it.
pub fn in_stream(play: &Play<'_>, found: Vec<LongFrames>) -> Vec<LongFrames> {
    let pieces = found.into_iter().flat_map(|LongFrames { places, usual, .. }| {
        runs(places.map(|at| play.place(at))).into_iter().map(move |places| {
            let length = total(&play.frames.intervals()[places.clone()]) as Nanos;
            LongFrames { places, length, usual }
        })
    });
    pieces.filter(|piece| piece.lost() > 0).collect()
}

impl Hitches {
    pub fn of(found: &[LongFrames], play: &Play<'_>, excerpt: &Excerpt<'_>) -> Self {
        let at_s = |hitch: &LongFrames| play.starts.seconds(hitch.places.start);
        let span = |some: &[LongFrames]| {
            let last = some.last()?;
            Some(Stretch { from_s: at_s(&some[0]), to_s: at_s(last) + last.length as f64 / 1e9 })
        };
        let harms = found.iter().map(|hitch| (at_s(hitch), harm(hitch.lost())));
        let (worst, harm) = worst_minute(&harms.collect::<Vec<_>>());
        let mut kept: Vec<&LongFrames> = found.iter().collect();
        kept.sort_by_key(|hitch| std::cmp::Reverse(hitch.length));
        kept.truncate(MOST_KEPT);
        kept.sort_by_key(|hitch| hitch.places.start);
        let explainer = Explainer::of(play, excerpt);
        Self {
            count: found.len(),
            per_minute: found.len() as f64 * 60.0 / play.seconds(),
            worst_ms: found.iter().map(|hitch| hitch.length).max().map(|ns| ns as f64 / 1e6),
            worst_minute_ms: harm as f64 / 1e6,
            lost_ms: found.iter().fold(0.0, |sum, hitch| sum + hitch.lost() as f64 / 1e6),
            list: kept.into_iter().map(|hitch| explainer.explain(hitch)).collect(),
            worst_stretch: span(&found[worst]),
            span: span(found),
            hint: explainer.recorded.as_ref().and_then(Causes::hint).filter(|_| !found.is_empty()),
        }
    }

    /// A count that was taken from the list, which may not hold every hitch.
    pub fn counted(&self, count: usize) -> String {
        format!("{}{count}", if self.list.len() < self.count { "at least " } else { "" })
    }

    pub fn are_poor(&self) -> bool {
        self.worst_minute_ms * 1e6 >= POOR_LOSS as f64
    }

    /// Whether those with such a cause would make the pacing poor without the others.
    pub fn are_poor_by(&self, counts: impl Fn(Cause) -> bool) -> bool {
        let own = self.list.iter().filter(|hitch| counts(hitch.cause));
        let harms = own.map(|hitch| (hitch.at_s, harm((hitch.lost_ms * 1e6) as Nanos)));
        worst_minute(&harms.collect::<Vec<_>>()).1 >= POOR_LOSS
    }

    /// Whether they would not spoil play at 60 fps, whose frames are long enough to hold most of them.
    pub fn fit_a_slower_rate(&self, play: &Play<'_>) -> bool {
        const FRAME: Nanos = SECOND / 60;
        let frames = self.list.iter().map(|it| (it.at_s, play.frames.intervals()[it.longest]));
        let harms = frames.filter(|it| 2 * it.1 >= 3 * FRAME).map(|it| (it.0, harm(it.1 - FRAME)));
        mean(&play.presented) < 0.67 * FRAME as f64
            && worst_minute(&harms.collect::<Vec<_>>()).1 < POOR_LOSS
    }

    pub fn freezes(&self) -> impl Iterator<Item = &Hitch> + Clone {
        self.list.iter().filter(|hitch| hitch.length_ms * 1e6 >= SECOND as f64)
    }

    /// The known causes with their hitches, the costliest first. There are none unless together they
    /// explain a third of the lost time.
    pub fn causes(&self) -> Vec<(Cause, Vec<&Hitch>)> {
        let mut by_cause = BTreeMap::<Cause, Vec<&Hitch>>::new();
        for hitch in self.list.iter() {
            by_cause.entry(hitch.cause).or_default().push(hitch);
        }
        let lost = |some: &[&Hitch]| some.iter().map(|hitch| hitch.lost_ms).sum::<f64>();
        let unknown = lost(&by_cause.remove(&Cause::Unknown).unwrap_or_default());
        let mut known = Vec::from_iter(by_cause);
        known.sort_by(|a, b| lost(&b.1).total_cmp(&lost(&a.1)));
        let explained: f64 = known.iter().map(|it| lost(&it.1)).sum();
        if 2.0 * explained >= unknown { known } else { Vec::new() }
    }

    /// `slow_frames` in JSON, for a log that has the parts of its frames.
    pub fn by_side(&self) -> Option<serde_json::Value> {
        let count = |side| self.list.iter().filter(|hitch| hitch.held_by == side).count();
        (count(HeldBy::Unknown) < self.list.len()).then(|| {
            serde_json::json!({
                "cpu": count(HeldBy::Cpu), "gpu": count(HeldBy::Gpu), "wait": count(HeldBy::Wait),
                "unknown": count(HeldBy::Unknown), "longest": longest(&self.list, 1_000),
            })
        })
    }

    /// `late_frames` in JSON, for a recording.
    pub fn by_owner(&self) -> Option<serde_json::Value> {
        let of = |cause| self.list.iter().filter(move |hitch| hitch.cause == cause);
        let [wait, machine, present, unknown] =
            [Cause::OwnWait, Cause::Machine, Cause::Gpu, Cause::Unknown].map(|it| of(it).count());
        let mut programs =
            crate::base::stats::sorted(of(Cause::Machine).filter_map(|it| it.detail.as_ref()));
        programs.dedup();
        (self.count > 0).then(|| {
            serde_json::json!({
                "work": self.list.len() - wait - machine - present - unknown, "wait": wait,
                "machine": machine, "present": present, "unknown": unknown, "programs": programs,
            })
        })
    }
}

/// At most this many hitches, the longest first.
fn longest(all: &[Hitch], most: usize) -> Vec<&Hitch> {
    let mut longest: Vec<&Hitch> = all.iter().collect();
    longest.sort_by(|a, b| b.length_ms.total_cmp(&a.length_ms));
    longest.truncate(most);
    longest
}

fn serialize_longest<S: Serializer>(all: &[Hitch], to: S) -> Result<S::Ok, S::Error> {
    let mut listed = longest(all, MOST_LISTED);
    listed.sort_by(|a, b| a.at_s.total_cmp(&b.at_s));
    to.collect_seq(listed)
}

/// What a hitch that lost this time counts for.
fn harm(lost: Nanos) -> Nanos {
    if lost >= POOR_ALONE { lost } else { lost.min(MOST_FROM_ONE) }
}

/// Among hitches given by time and harm, those of the worst minute, and their harm.
fn worst_minute(hitches: &[(f64, Nanos)]) -> (Range<usize>, Nanos) {
    let (mut worst, mut first, mut sum) = ((0..0, 0), 0, 0);
    for (last, &(at_s, harm)) in hitches.iter().enumerate() {
        sum = harm.saturating_add(sum);
        while hitches[first].0 < at_s - STRETCH_S {
            sum -= hitches[first].1;
            first += 1;
        }
        if sum > worst.1 {
            worst = (first..last + 1, sum);
        }
    }
    worst
}

/// Finds causes: in a recording from what it saw inside the game, and otherwise from the parts.
struct Explainer<'a> {
    play: &'a Play<'a>,
    first: usize,
    recorded: Option<Causes<'a>>,
    /// The CPU's usual work, and the usual present call.
    usual: [Option<Nanos>; 2],
}

impl<'a> Explainer<'a> {
    fn of(play: &'a Play<'a>, excerpt: &Excerpt<'a>) -> Self {
        Self {
            play,
            first: excerpt.first,
            recorded: excerpt.stream.recorded.as_ref().map(|_| Causes::new(excerpt)),
            usual: [Part::Work, Part::Present].map(|part| play.usual_part(part)),
        }
    }

    fn explain(&self, hitch: &LongFrames) -> Hitch {
        let frames = self.play.frames;
        let at = hitch.places.clone().max_by_key(|&at| frames.intervals()[at]).unwrap_or_default();
        // A present call falls in the interval after it, and the GPU runs behind the CPU.
        let recent = |part, back: usize| {
            (at.saturating_sub(back)..=at).filter_map(|at| frames.part(part, at)).max()
        };
        let [cpu, gpu, present] =
            [recent(Part::Work, 0), recent(Part::Gpu, 2), recent(Part::Present, 1)];
        let (length, half) = (frames.intervals()[at], (frames.intervals()[at] - hitch.usual) / 2);
        let grew = |now: Option<Nanos>, usual| {
            now.zip(usual).is_some_and(|(now, usual): (_, Nanos)| now - usual >= half)
        };
        let fills = |gpu: Option<Nanos>| gpu.is_some_and(|gpu| gpu >= length / 4 * 3);
        let is_presented =
            total(&frames.intervals()[hitch.places.clone()]) as Nanos == hitch.length;
        // A CPU that waits for the GPU counts as busy, so a full GPU comes first.
        let held_by = match () {
            () if !is_presented => HeldBy::Unknown,
            () if fills(frames.part(Part::Gpu, at)) => HeldBy::Gpu,
            () if grew(cpu, self.usual[0]) => HeldBy::Cpu,
            () if fills(gpu) => HeldBy::Gpu,
            () if grew(present, self.usual[1]) || cpu.and(gpu).is_some() => HeldBy::Wait,
            () => HeldBy::Unknown,
        };
        let logged =
            |cause, detail: Option<&str>| Explanation { cause, detail: detail.map(String::from) };
        let Explanation { cause, detail } = match (&self.recorded, held_by) {
            (Some(causes), _) => {
                causes.of(hitch.places.start - self.first..hitch.places.end - self.first)
            }
            _ if !is_presented => logged(Cause::Unknown, Some("only on the screen")),
            _ if recent(Part::Compile, 1).is_some_and(|time| time >= half) => {
                logged(Cause::Shader, None)
            }
            (_, HeldBy::Gpu) => logged(Cause::Gpu, None),
            // The log counts a wait for the disk, a lock or a sleep as the CPU's work too.
            (_, HeldBy::Cpu) => logged(Cause::Unknown, Some("on the CPU's side")),
            _ => logged(Cause::Unknown, None),
        };
        let [cpu_ms, gpu_ms, present_ms] =
            [cpu, gpu, present].map(|it| it.map(|ns| ns as f64 / 1e6));
        Hitch {
            at_s: self.play.starts.seconds(hitch.places.start),
            length_ms: hitch.length as f64 / 1e6,
            lost_ms: hitch.lost() as f64 / 1e6,
            cause,
            detail,
            held_by,
            cpu_ms,
            gpu_ms,
            present_ms,
            longest: at,
        }
    }
}
