//! Which frames are play. A part is left out only where the log shows what else it is.

use std::borrow::Cow;
use std::ops::Range;

use serde::Serialize;

use super::catch_up::follows_a_pause;
use super::lengths::{Starts, is_near, mean, moments, typical};
use crate::base::frames::{Bar, Frames, Part, Sensor, SensorReading, long_frames, runs, total};
use crate::base::stats::{float_median, median};
use crate::game::capture::{Excerpt, Format};
use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// A hitch that begins this early in a log comes from the start of the game or of the logging.
const START_UP_FRAMES: usize = 10;
const START_UP_TIME: f64 = 0.2e9;
/// A notice stays on the screen for at most this many seconds.
const LONGEST_OVERLAY: f64 = 5.0;
/// Real logs are disturbed for so long before and after the present mode changes.
const MODE_CHANGE: [Nanos; 2] = [300 * MILLISECOND, 800 * MILLISECOND];
/// The caps that games and drivers set for a window in the background, a menu or a film.
const BACKGROUND_RATES: [f64; 8] = [5.0, 10.0, 15.0, 20.0, 24.0, 25.0, 30.0, 60.0];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Why {
    StartUp,
    Loading,
    Overlay,
    Background,
}

/// A part of a log that is not play.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LeftOut {
    pub from_s: f64,
    pub to_s: f64,
    pub why: Why,
}

/// The frames of play, joined end to end.
pub struct Play<'a> {
    pub frames: &'a Frames,
    /// The stretches of the stream that they come from.
    stretches: Vec<Range<usize>>,
    /// Where each stretch begins among the frames of play.
    offsets: Vec<usize>,
    pub presented: Cow<'a, [Nanos]>,
    pub displayed: Cow<'a, [Nanos]>,
    pub left_out: Vec<LeftOut>,
    pub starts: Starts<'a>,
}

impl<'a> Play<'a> {
    pub fn of(excerpt: &Excerpt<'a>) -> Self {
        let (frames, places) = (&excerpt.stream.frames, excerpt.places());
        let starts = Starts::of(frames.intervals());
        let shifted = |own: Range<usize>| own.start + excerpt.first..own.end + excerpt.first;
        let scenes = Scenes::of(excerpt.presented);
        let mut parts = vec![(excerpt.first - excerpt.start_up..start_up(excerpt), Why::StartUp)];
        parts.extend(scenes.loading().map(|own| (shifted(own), Why::Loading)));
        parts.extend(scenes.background(excerpt).map(|own| (shifted(own), Why::Background)));
        parts.extend(hidden(excerpt, &starts).map(|part| (part, Why::Background)));
        parts.extend(overlays(excerpt, &starts).map(|part| (part, Why::Overlay)));
        parts.retain(|part| !part.0.is_empty());
        parts.sort_by_key(|part| (part.0.start, usize::MAX - part.0.end));
        let (mut left_out, mut end) = (Vec::new(), 0);
        for (part, why) in &parts {
            let (from_s, to_s) = (starts.seconds(part.start.max(end)), starts.seconds(part.end));
            left_out.extend((part.end > end).then_some(LeftOut { from_s, to_s, why: *why }));
            end = end.max(part.end);
        }
        let stretches = without(&[places], parts.into_iter().map(|part| part.0));
        Self { left_out, ..Self::joined(frames, stretches) }
    }

    /// This play without these places of the stream, which come in order.
    pub fn without(&self, holes: impl Iterator<Item = Range<usize>>) -> Self {
        let stretches = self.stretches_without(holes);
        Self { left_out: self.left_out.clone(), ..Self::joined(self.frames, stretches) }
    }

    pub fn stretches_without(
        &self,
        holes: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Range<usize>> {
        without(&self.stretches, holes)
    }

    fn joined(frames: &'a Frames, stretches: Vec<Range<usize>>) -> Self {
        let join = |parts: Vec<&'a [Nanos]>| match parts[..] {
            [only] => Cow::Borrowed(only),
            _ => Cow::Owned(parts.concat()),
        };
        let shown = |places| &frames.displayed()[frames.displayed_of(places)];
        let offsets =
            stretches.iter().scan(0, |sum, it| Some(std::mem::replace(sum, *sum + it.len())));
        Self {
            frames,
            presented: join(stretches.iter().map(|it| &frames.intervals()[it.clone()]).collect()),
            displayed: join(stretches.iter().map(shown).collect()),
            offsets: offsets.collect(),
            stretches,
            left_out: Vec::new(),
            starts: Starts::of(frames.intervals()),
        }
    }

    pub fn stretches(&self) -> &[Range<usize>] {
        &self.stretches
    }

    /// The places of its frames in the stream.
    pub fn places(&self) -> impl Iterator<Item = usize> + Clone {
        self.stretches.iter().flat_map(Clone::clone)
    }

    /// The place in the stream of this frame of play.
    pub fn place(&self, at: usize) -> usize {
        let stretch = self.offsets.partition_point(|&offset| offset <= at) - 1;
        self.stretches[stretch].start + at - self.offsets[stretch]
    }

    /// When these frames of play began and ended, in seconds of the stream.
    pub fn span(&self, frames: &Range<usize>) -> [f64; 2] {
        [self.place(frames.start), self.place(frames.end - 1) + 1].map(|at| self.starts.seconds(at))
    }

    pub fn holds(&self, place: usize) -> bool {
        let stretch = self.stretches.partition_point(|stretch| stretch.end <= place);
        self.stretches.get(stretch).is_some_and(|stretch| stretch.contains(&place))
    }

    pub fn seconds(&self) -> f64 {
        total(&self.presented) / 1e9
    }

    /// How many of its frames never reached the screen, where the log says.
    pub fn dropped(&self) -> Option<usize> {
        Some(self.frames.dropped.as_ref()?.iter().filter(|&&at| self.holds(at as usize)).count())
    }

    /// The share of its frames that the desktop's compositor showed.
    pub fn composed_share(&self) -> f64 {
        let composed = self.frames.composed.iter().flat_map(Clone::clone);
        composed.filter(|&at| self.holds(at)).count() as f64 / self.presented.len().max(1) as f64
    }

    pub fn readings(&self) -> impl Iterator<Item = &'a SensorReading> + Clone {
        self.frames.sensors.iter().filter(|reading| self.holds(reading.place as usize))
    }

    pub fn usual_reading(&self, sensor: Sensor) -> Option<f64> {
        float_median(self.readings().filter_map(|reading| reading.get(sensor)).collect())
    }

    /// The median of a part, over a few thousand frames picked evenly.
    pub fn usual_part(&self, part: Part) -> Option<Nanos> {
        let picked = (0..self.presented.len()).step_by((self.presented.len() / 4_096) | 1);
        median(picked.filter_map(|at| self.frames.part(part, self.place(at))))
    }
}

/// The `stretches` without the `holes`. Both come in the order of their starts.
fn without(
    stretches: &[Range<usize>],
    holes: impl Iterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let (mut holes, mut kept, mut from) = (holes.peekable(), Vec::new(), 0);
    for stretch in stretches {
        from = stretch.start.max(from);
        while let Some(hole) = holes.next_if(|hole| hole.start < stretch.end) {
            kept.push(from..hole.start);
            from = hole.end.max(from);
        }
        kept.push(from..stretch.end);
    }
    kept.retain(|stretch| stretch.start < stretch.end);
    kept
}

/// The place at which the start-up ends.
fn start_up(excerpt: &Excerpt<'_>) -> usize {
    if excerpt.first > 0 || excerpt.format == Format::Tickscope {
        return excerpt.first;
    }
    let opening = &excerpt.presented[..excerpt.presented.len().min(200)];
    let hitches = long_frames(opening, Bar::HITCH);
    let early = hitches.iter().rfind(|hitch| {
        let before = &opening[..hitch.places.start];
        before.len() < START_UP_FRAMES || total(before) < START_UP_TIME
    });
    // MangoHud's first frame holds its own start-up.
    early.map_or(usize::from(excerpt.format == Format::MangoHud), |hitch| hitch.places.end)
}

/// Short stretches in which the compositor took over a game that it otherwise leaves alone.
fn overlays(excerpt: &Excerpt<'_>, starts: &Starts<'_>) -> impl Iterator<Item = Range<usize>> {
    let (frames, places) = (&excerpt.stream.frames, excerpt.places());
    let clipped = |it: &Range<usize>| it.start.max(places.start)..it.end.min(places.end);
    let composed: Vec<_> =
        frames.composed.iter().map(clipped).filter(|it| !it.is_empty()).collect();
    let (time, all) =
        (composed.iter().map(|it| starts.length(it)).sum::<f64>(), starts.length(&places));
    // A mode that changes back and forth all the time is a fault of the play itself.
    let is_rare = time < all / 2.0 && composed.len() as f64 <= 3.0 + all / 30.0;
    let short =
        composed.into_iter().filter(move |it| is_rare && starts.length(it) <= LONGEST_OVERLAY);
    short.map(move |stretch| {
        let before = frames.intervals()[places.start..stretch.start].iter().rev();
        let after = frames.intervals()[stretch.end..places.end].iter();
        stretch.start - count_within(before, MODE_CHANGE[0])
            ..stretch.end + count_within(after, MODE_CHANGE[1])
    })
}

/// How many of these frames begin within this time.
fn count_within<'a>(frames: impl Iterator<Item = &'a Nanos>, mut time: Nanos) -> usize {
    let is_inside = |frame: &&Nanos| {
        let left = time.saturating_sub(**frame);
        std::mem::replace(&mut time, left) > 0
    };
    frames.take_while(is_inside).count()
}

/// Stretches of two seconds or more in which the game made frames and none reached the screen.
fn hidden(excerpt: &Excerpt<'_>, starts: &Starts<'_>) -> impl Iterator<Item = Range<usize>> {
    let dropped = excerpt.stream.frames.dropped.iter().flatten().map(|&at| at as usize);
    let (places, all) = (excerpt.places(), starts.length(&excerpt.places()));
    let stretches = runs(dropped.filter(|at| places.contains(at))).into_iter();
    let long =
        stretches.filter(move |it| it.len() >= 10 && (2.0..all / 2.0).contains(&starts.length(it)));
    // The next frame ends the long interval at the screen.
    long.map(move |stretch| stretch.start..places.end.min(stretch.end + 1))
}

/// A log in moments of half a second, each with its median frame.
struct Scenes<'a> {
    frames: &'a [Nanos],
    moments: Vec<Range<usize>>,
    levels: Vec<f64>,
}

impl<'a> Scenes<'a> {
    fn of(frames: &'a [Nanos]) -> Self {
        let moments = moments(frames, SECOND / 2, 3);
        let levels = moments.iter().map(|moment| typical(&frames[moment.clone()])).collect();
        Self { frames, moments, levels }
    }

    /// Stretches of frames far faster than play: a game that draws next to nothing, and waits for
    /// nothing.
    fn loading(&self) -> impl Iterator<Item = Range<usize>> {
        let mut levels = self.levels.clone();
        levels.sort_by(f64::total_cmp);
        // Play is the slower side, and at least a fifth of the log. A game that plays at over 400 fps
        // cannot be told from a loading screen.
        let play = levels.get(levels.len() * 4 / 5).copied().filter(|play| *play >= 2.5e6);
        let slow = self.moments.iter().zip(&self.levels).filter(|it| Some(*it.1) >= play);
        let slow_mean = float_median(slow.map(|it| mean(&self.frames[it.0.clone()])).collect());
        let is_fast = move |level: f64, play: f64| {
            (level <= 2.5e6 && level * 3.0 <= play) || (level <= 3.5e6 && level * 5.0 <= play)
        };
        let fast =
            (0..levels.len()).filter(|&at| play.is_some_and(|it| is_fast(self.levels[at], it)));
        runs(fast).into_iter().filter_map(move |run| {
            let (play, own) = (play?, self.levels[run.start.midpoint(run.end - 1)]);
            let stretch = self.edges(&run, |frame| frame * frame < own * play);
            let is_race = follows_a_pause(self.frames, &stretch);
            let lasts = total(&self.frames[stretch.clone()]) >= 0.8e9;
            // Where long and short frames take turns, a median can be either.
            let is_faster = 2.0 * mean(&self.frames[stretch.clone()]) < slow_mean?;
            (lasts && is_faster && !is_race).then(|| self.with_its_hitches(stretch, play))
        })
    }

    /// Stretches held exactly at a low cap, with faster play on both sides.
    fn background(&self, excerpt: &Excerpt<'_>) -> impl Iterator<Item = Range<usize>> {
        let cap_of = |at: usize| {
            let fps = 1e9 / mean(&self.frames[self.moments[at].clone()]);
            BACKGROUND_RATES.into_iter().find(|&rate| is_near(fps, rate, 0.015))
        };
        let held = runs((0..self.moments.len()).filter(|&at| cap_of(at).is_some()));
        held.into_iter().filter(|run| run.len() >= 4).filter_map(move |run| {
            let sides =
                [*self.levels.get(run.start.checked_sub(2)?)?, *self.levels.get(run.end + 1)?];
            let (play, cap) = (sides[0].max(sides[1]), cap_of(run.start)?);
            let inner = self.moments[run.start].start..self.moments[run.end - 1].end;
            let times = 1e9 / cap / play;
            // Vsync gives a heavy scene exactly a half or a third of the rate, and a full GPU.
            let may_be_vsync = [2.0, 3.0].iter().any(|&it| is_near(times, it, 0.02));
            let readings = excerpt.stream.frames.sensors.iter();
            let inside = readings
                .filter(|it| inner.contains(&(it.place as usize).wrapping_sub(excerpt.first)));
            let load = float_median(inside.filter_map(|it| it.get(Sensor::GpuLoad)).collect());
            let is_idle =
                load.map_or(!may_be_vsync, |load| load < if may_be_vsync { 45.0 } else { 85.0 });
            let is_exact = is_near(1e9 / mean(&self.frames[inner]), cap, 0.004);
            (times >= 1.4 && is_idle && is_exact).then(|| {
                let stretch = self.edges(&run, |frame| frame * frame > play * 1e9 / cap);
                self.with_its_hitches(stretch, play)
            })
        })
    }

    /// The frames of a `run` of moments, with each end moved to where frames stop being `alike`.
    fn edges(&self, run: &Range<usize>, is_alike: impl Fn(f64) -> bool) -> Range<usize> {
        let furthest = |places: &mut dyn Iterator<Item = usize>| {
            let scores = places.scan(0, |score, at| {
                *score += if is_alike(self.frames[at] as f64) { 1 } else { -1 };
                Some((*score, at))
            });
            scores.max_by_key(|score| score.0).map(|score| score.1)
        };
        let (first, last) = (&self.moments[run.start], &self.moments[run.end - 1]);
        let from = self.moments[run.start.saturating_sub(1)].start;
        let to = self.moments.get(run.end).unwrap_or(last).end;
        let start = furthest(&mut (from..first.end).rev()).unwrap_or(first.start);
        start..furthest(&mut (last.start..to)).map_or(last.end, |at| at + 1).max(start)
    }

    /// The stretch with the long frames at its ends, which are the change from or to `play`.
    fn with_its_hitches(&self, stretch: Range<usize>, play: f64) -> Range<usize> {
        let is_long = |frame: &&Nanos| **frame as f64 > 1.5 * play;
        let before = self.frames[..stretch.start].iter().rev().take(5).take_while(is_long).count();
        let after = self.frames[stretch.end..].iter().take(5).take_while(is_long).count();
        stretch.start - before..stretch.end + after
    }
}
