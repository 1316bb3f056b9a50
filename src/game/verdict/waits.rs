//! How a recorded game waits for its next frame. It is about the game's own waiting, never ours.

use serde::Serialize;

use super::{USUAL_RATES, is_near, mean_near};
use crate::base::frames::{Part, total};
use crate::base::stats::{Percentile, median, sorted};
use crate::game::capture::{Excerpt, Recorded, Sleeps};
use crate::library::limiter::Method;
use crate::library::probe::ring::Translator;
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, Rate};

const MS: f64 = MILLISECOND as f64;
/// A game that waits for less than this share of its time has no limiter at work.
const LEAST_WAIT: f64 = 0.02;
/// A spin after a sleep counts from this length.
const LEAST_SPIN: Nanos = 15 * MICROSECOND;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum WaitStyle {
    None,
    OneSleep,
    Sliced,
    SleepSpin,
    Spin,
    /// Held by vsync, or by something else below us.
    Present,
    /// Something holds it in a way that the library cannot see.
    NotSeen,
}

/// What shows that there is a wait which was not seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unseen {
    /// The presents do not come from one thread whose calls we see.
    NoThread,
    /// The thread is off the CPU for this long in a usual frame.
    OffCpu(Nanos),
    /// The frames are steadier than work alone would make them.
    Steady,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Requested {
    pub p50: Option<f64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Oversleep {
    pub p50: Option<f64>,
    pub p99: Option<f64>,
}

/// `waits` in `analyze --json`. A figure that was not seen is none.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Waits {
    pub style: WaitStyle,
    pub sleeps_per_frame: Option<f64>,
    /// Whether its sleeps or its period are whole milliseconds.
    pub whole_ms: bool,
    pub requested_ms: Requested,
    pub oversleep_us: Oversleep,
    /// These five are shares of all the time, and add up to 100.
    pub spin_percent: Option<f64>,
    pub sleep_percent: Option<f64>,
    pub work_percent: Option<f64>,
    pub present_percent: Option<f64>,
    pub cap_percent: Option<f64>,
    /// The id of the method of ours that it is most like.
    pub nearest_method: Option<&'static str>,
    /// The cap that was probably meant, where whole milliseconds have changed it.
    pub bent_cap_fps: Option<f64>,
    /// How it waits, and what follows from that.
    pub summary: String,
    /// What would do better.
    pub advice: Option<String>,
}

/// What the sentences are made from, beside the figures.
pub(super) struct WaitPattern {
    pub unseen: Option<Unseen>,
    pub whole_ms_sleeps: bool,
    pub to_deadline: bool,
    /// The mean length of the ordinary frames, where the game itself sets it.
    pub period: Option<f64>,
    /// The cap that whole milliseconds have bent into that period, and the method that does the same.
    pub bent_cap: Option<(f64, Method)>,
    /// The rate that the person said was meant.
    pub meant: Option<f64>,
    pub cap: Option<Rate>,
    pub translator: Option<Translator>,
}

/// The frames of an excerpt that are split into their parts.
struct Split<'a> {
    excerpt: &'a Excerpt<'a>,
    places: Vec<usize>,
    sleeps: &'a [Sleeps],
    time: f64,
}

impl<'a> Split<'a> {
    fn of(excerpt: &'a Excerpt<'a>, recorded: &'a Recorded) -> Self {
        let (frames, all) =
            (&excerpt.stream.frames, excerpt.first..excerpt.first + excerpt.presented.len());
        let before = |end: usize| recorded.sleeps.partition_point(|it| (it.frame as usize) < end);
        let sleeps = &recorded.sleeps[before(all.start)..before(all.end)];
        let places: Vec<usize> = all.filter(|&at| frames.part(Part::Work, at).is_some()).collect();
        let time = places.iter().map(|&at| frames.intervals()[at] as f64).sum();
        Self { excerpt, places, sleeps, time }
    }

    fn part(&self, part: Part, at: usize) -> Nanos {
        self.excerpt.stream.frames.part(part, at).unwrap_or(0)
    }

    fn share(&self, part: Part) -> f64 {
        self.places.iter().map(|&at| self.part(part, at) as f64).sum::<f64>() / self.time
    }

    fn usual(&self, part: Part) -> Nanos {
        median(self.places.iter().map(|&at| self.part(part, at))).unwrap_or(0)
    }

    /// The share of all sleeps that `count` counts.
    fn share_of_sleeps(&self, count: impl Fn(&Sleeps) -> u32) -> f64 {
        let sum = |count: &dyn Fn(&Sleeps) -> u32| {
            self.sleeps.iter().map(|it| f64::from(count(it))).sum::<f64>()
        };
        sum(&count) / sum(&|it| it.count)
    }

    /// A percentile over all sleeps. Each frame's kept sleep stands for all of that frame's.
    fn percentile(&self, percentile: Percentile, of: impl Fn(&Sleeps) -> Nanos) -> Option<f64> {
        let sorted = sorted(self.sleeps.iter().map(|it| (of(it), it.count as usize)));
        let mut before = percentile.index(sorted.iter().map(|it| it.1).sum());
        let is_reached =
            |it: &&(Nanos, usize)| before.checked_sub(it.1).map(|left| before = left).is_none();
        sorted.iter().find(is_reached).map(|it| it.0 as f64)
    }

    /// The style of the waits that were seen, if they amount to a limiter.
    fn own_style(&self) -> Option<WaitStyle> {
        let waited = |at: &&usize| {
            let length = self.excerpt.stream.frames.intervals()[**at] as f64;
            (self.part(Part::Sleep, **at) + self.part(Part::Spin, **at)) as f64
                > LEAST_WAIT * length
        };
        // A few long waits, as on a loading screen, are no limiter.
        if self.places.iter().filter(waited).count() * 4 < self.places.len() {
            return None;
        }
        if self.share(Part::Sleep) < LEAST_WAIT || self.sleeps.len() * 4 < self.places.len() {
            return Some(WaitStyle::Spin);
        }
        let count = median(self.sleeps.iter().map(|it| it.count))?;
        let is_short = self.percentile(Percentile::P50, |it| it.one_asked)? <= MS;
        let spin = median(self.sleeps.iter().map(|it| self.part(Part::Spin, it.frame as usize)))?;
        Some(match count {
            4.. => WaitStyle::Sliced,
            3 if is_short => WaitStyle::Sliced,
            _ if spin >= LEAST_SPIN => WaitStyle::SleepSpin,
            // A just-in-time loop sleeps to one deadline before its work, and to one after it.
            2.. if is_short && self.share_of_sleeps(|it| it.to_deadline) <= 0.5 => {
                WaitStyle::Sliced
            }
            _ => WaitStyle::OneSleep,
        })
    }

    fn style(&self, recorded: &Recorded) -> (WaitStyle, Option<Unseen>) {
        let frames = self.excerpt.presented;
        if self.places.len() * 2 < frames.len() {
            return (WaitStyle::NotSeen, Some(Unseen::NoThread));
        }
        let sorted = sorted(frames.iter().copied());
        let quartile = |which: usize| sorted[sorted.len() * which / 4];
        let usual = quartile(2) - self.usual(Part::Held);
        let checked = recorded.unseen.iter().filter(|it| self.places.binary_search(&it.0).is_ok());
        let off_cpu = median(checked.map(|it| it.1)).unwrap_or(0);
        let is_off_cpu = off_cpu >= (usual / 7).max(MILLISECOND / 2);
        // A busy machine takes the CPU from a spin too, so a clear wait stands.
        let mean = self.time / self.places.len() as f64;
        let seen = ((self.share(Part::Sleep) + self.share(Part::Spin)) * mean) as Nanos;
        let present = self.usual(Part::Present);
        match self.own_style() {
            Some(style) if seen * 4 >= off_cpu.max(present) || seen * 10 >= usual => (style, None),
            _ if present >= (usual / 4).max(3 * MILLISECOND / 2).max(off_cpu) => {
                (WaitStyle::Present, None)
            }
            _ if is_off_cpu => (WaitStyle::NotSeen, Some(Unseen::OffCpu(off_cpu))),
            Some(style) => (style, None),
            None if recorded.cap.is_none()
                && usual >= MILLISECOND
                && (quartile(3) - quartile(1)) * 500 < usual =>
            {
                (WaitStyle::NotSeen, Some(Unseen::Steady))
            }
            None => (WaitStyle::None, None),
        }
    }
}

impl Waits {
    /// None for frames that Tickscope did not record itself. `wait_words` fills in its sentences.
    pub(super) fn measure(excerpt: &Excerpt<'_>) -> Option<(Self, WaitPattern)> {
        let recorded = excerpt.stream.recorded.as_deref()?;
        let split = Split::of(excerpt, recorded);
        let (style, unseen) = split.style(recorded);
        let is_seen = unseen != Some(Unseen::NoThread);
        let percent = |part| is_seen.then(|| split.share(part) * 100.0);
        let has_limiter =
            !matches!(style, WaitStyle::None | WaitStyle::Present | WaitStyle::NotSeen);
        let whole_ms_sleeps = has_limiter
            && style != WaitStyle::Spin
            && split.share_of_sleeps(|it| it.whole_ms) >= 0.9;
        let is_own_pace = recorded.cap.is_none() || split.share(Part::Held) < LEAST_WAIT;
        let period = is_own_pace.then(|| period(excerpt.presented));
        let is_whole =
            |period: f64| period >= 1.5 * MS && (period - (period / MS).round() * MS).abs() < 25e3;
        let whole_ms = whole_ms_sleeps || (has_limiter && period.is_some_and(is_whole));
        let meant = excerpt.intent.fps.filter(|_| recorded.cap.is_none()).map(Rate::as_f64);
        let pattern = WaitPattern {
            unseen,
            whole_ms_sleeps,
            to_deadline: split.share_of_sleeps(|it| it.to_deadline) > 0.5,
            period,
            bent_cap: period.filter(|_| whole_ms).and_then(|period| bent_cap(period, meant)),
            meant,
            cap: recorded.cap,
            translator: recorded.translator,
        };
        let oversleep =
            |at| split.percentile(at, |it| it.one_got - it.one_asked).map(|ns| ns / 1e3);
        let sleeps: f64 = split.sleeps.iter().map(|it| f64::from(it.count)).sum();
        let waits = Self {
            style,
            sleeps_per_frame: is_seen.then(|| sleeps.abs() / split.places.len() as f64),
            whole_ms,
            requested_ms: Requested {
                p50: split.percentile(Percentile::P50, |it| it.one_asked).map(|ns| ns / MS),
            },
            oversleep_us: Oversleep {
                p50: oversleep(Percentile::P50),
                p99: oversleep(Percentile::P99),
            },
            spin_percent: percent(Part::Spin),
            sleep_percent: percent(Part::Sleep),
            work_percent: percent(Part::Work),
            present_percent: percent(Part::Present),
            cap_percent: percent(Part::Held),
            nearest_method: None,
            bent_cap_fps: pattern.bent_cap.map(|bent| bent.0),
            summary: String::new(),
            advice: None,
        };
        Some((waits, pattern))
    }
}

/// The length of the ordinary frames. Over several frames the unevenness of the presents cancels,
/// and so does a pattern of whole milliseconds.
fn period(frames: &[Nanos]) -> f64 {
    let length = 12.min(frames.len());
    let runs = frames.chunks_exact(length).map(|run| (total(run) / length as f64) as Nanos);
    let runs: Vec<Nanos> = runs.collect();
    let usual = median(runs.iter().copied()).unwrap_or(0) as f64;
    mean_near(&runs, usual, MS / length as f64 * 1.2)
}

/// The cap that has this period once its own is counted in whole milliseconds.
fn bent_cap(period: f64, meant: Option<f64>) -> Option<(f64, Method)> {
    // Each sleep ends a little late, which adds to the whole number.
    let whole = (period / MS + 0.05).floor();
    let fps = 1e9 / period;
    let is_exact = |cap: &f64| is_near(fps, *cap, 0.003) || is_near(*cap, 1e3 / whole, 1e-6);
    let caps = meant.map_or(USUAL_RATES.to_vec(), |meant| vec![meant]);
    if period / MS - whole > 0.4 || caps.iter().any(is_exact) {
        return None;
    }
    let bends = caps.into_iter().filter_map(|cap| match 1e3 / cap - whole {
        0.0..1.0 => Some((cap, Method::MsTruncated)),
        -0.5..0.0 => Some((cap, Method::MsRounded)),
        _ => None,
    });
    bends.min_by(|a, b| (a.0 - fps).abs().total_cmp(&(b.0 - fps).abs()))
}
