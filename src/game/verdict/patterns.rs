//! Frames whose length changes from one to the next, by turns or with no order.

use serde_json::json;

use super::judgement::Evidence;
use super::refresh::Refresh;
use super::{catch_up, mean, sample, usual_rate};
use crate::base::finding::{Finding, Kind};
use crate::base::frames::{Evenness, steps};
use crate::base::stats::{Percentile, median, sorted};
use crate::game::capture::Series;
use crate::library::time::Nanos;

/// Long frames that come less often than this are hitches, and not turns.
pub const MOST_FRAMES_IN_A_TURN: usize = 8;

/// Two lengths of frame that come in a regular order.
pub struct Levels {
    short: f64,
    long: f64,
    short_is_rarer: bool,
    /// The mean number of frames from one of the rarer length to the next.
    spacing: f64,
}

impl Levels {
    pub fn of(frames: &[Nanos]) -> Option<Self> {
        let lengths = sorted(sample(frames));
        let (mut short, mut long) =
            (Percentile(200).of(&lengths)?, Percentile(9_800).of(&lengths)?);
        // Starting from the mean keeps a few hitches from passing for the long frames.
        let mut split = (mean(&lengths) as Nanos).clamp(short, long);
        for _ in 0..3 {
            let (below, above) = lengths.split_at(lengths.partition_point(|&frame| frame <= split));
            (short, long) = (Percentile::P50.of(below)?, Percentile::P50.of(above)?);
            split = short.midpoint(long);
        }
        let gap = long - short;
        let strays = lengths
            .iter()
            .map(|frame| (frame - short).abs().min((frame - long).abs()).min(gap / 2));
        let are_apart =
            strays.map(|stray| stray as f64).sum::<f64>() * 6.0 < gap as f64 * lengths.len() as f64;
        let short_is_rarer = lengths.partition_point(|&frame| frame <= split) * 2 < lengths.len();
        let rare: Vec<usize> = (0..frames.len().min(20_000))
            .filter(|&at| (frames[at] <= split) == short_is_rarer)
            .collect();
        let spacings = sorted(rare.array_windows().map(|[before, after]| after - before));
        let usual =
            Percentile::P50.of(&spacings).filter(|&usual| usual > 1 && spacings.len() >= 6)?;
        let within = |least: usize, most: usize| {
            spacings.iter().filter(|&spacing| (least.max(2)..=most).contains(spacing)).count() * 5
                >= spacings.len() * 4
        };
        // Strict turns show through noise that blurs the two lengths.
        let is_regular =
            within(2, 2) || (are_apart && (within(usual - 1, usual) || within(usual, usual + 1)));
        let spacing = spacings.iter().sum::<usize>() as f64 / spacings.len() as f64;
        (is_regular && gap > 500_000 && (short_is_rarer || usual <= MOST_FRAMES_IN_A_TURN))
            .then_some(Self { short: short as f64, long: long as f64, short_is_rarer, spacing })
    }

    pub fn are_over_a_millisecond_apart(&self) -> bool {
        self.long - self.short > 1.5e6
    }

    fn is_on_steps(&self) -> bool {
        let steps = self.short / (self.long - self.short);
        steps > 0.5 && (steps - steps.round()).abs() < 0.1
    }

    /// Whether the long frames last one refresh of a usual display.
    pub fn follows_refresh(&self) -> bool {
        usual_rate(self.long).is_some_and(|hz| hz >= 50.0)
    }

    /// `alternating-frames`.
    pub fn finding(&self, average_fps: f64) -> Finding {
        let Self { short, long, spacing, .. } = *self;
        let (cause, advice) = if self.is_on_steps() {
            (
                "Both are multiples of {step_ns}, so something lets frames end only at steps of \
                 that length. It may be the audio, the display or a coarse timer. To find out, \
                 change the audio buffer's size and then the refresh rate, and see which one \
                 changes the step. If neither does, it is a timer.",
                "Turn off any sync to audio or make the audio buffer smaller, and use a cap that \
                 divides the display's rate. In the game's code, pace frames by a precise clock, \
                 and resample the audio to fit.",
            )
        } else if self.follows_refresh() {
            (
                "The long frames last one refresh at {long_hz} Hz. So the game probably waits \
                 for two different things in turn, such as vsync and its own timer or cap.",
                "Use only one of these: vsync, the game's cap, or the driver's cap. In the \
                 game's code, let only one source wake the loop, and draw once each time it \
                 wakes.",
            )
        } else {
            (
                "Either some frames do extra work, such as a logic step or a shadow update, or \
                 two limiters work against each other. To find out, turn off every cap and \
                 vsync. If the pattern stays, the cause is extra work.",
                "Use only one cap, at a rate that the long frames can hold. In the game's code, spread \
                 the extra work over all frames, and wait just before presenting.",
            )
        };
        let figures = json!({
            "short_ns": short, "long_ns": long, "step_ns": long - short, "long_hz": (1e9 / long).round(),
            "every_frames": (spacing * 10.0).round() / 10.0, "average_fps": average_fps,
            "rarer": if self.short_is_rarer { "short" } else { "long" },
        });
        let evidence = "Frames last either {short_ns} or {long_ns}, with a {rarer} one every \
                        {every_frames} frames. The average of {average_fps} fps hides that.";
        Finding::of(Kind::AlternatingFrames, figures, &[evidence, cause].join(" "), advice)
    }
}

/// `uneven-frames`: the ordinary frames differ, and not only the hitches. Where the hitches have a
/// finding of their own, it takes more to show that.
pub fn uneven(
    evidence: &Evidence<'_>,
    refresh: Option<Refresh>,
    has_hitches: bool,
) -> Option<Finding> {
    let Evidence { judged, evenness, excerpt, .. } = evidence;
    let limit = evenness.step_limit_ms * 1e6;
    let is_ordinary = |frame: &Nanos| *frame < evenness.usual.saturating_mul(3) / 2;
    let ordinary: Vec<Nanos> = judged.iter().copied().filter(is_ordinary).collect();
    let is_widespread = median(steps(&sample(judged).collect::<Vec<_>>()))? as f64 > limit / 2.0;
    let without_hitches =
        steps(&ordinary).map(|step| step as f64).sum::<f64>() > limit * ordinary.len() as f64;
    if !is_widespread && (has_hitches || !without_hitches) {
        return None;
    }
    let presents_are_even = evidence.series == Series::Displayed
        && Evenness::of(excerpt.presented).is_some_and(|presented| presented.has_even_steps());
    let is_composed = excerpt.stream.composed_frames * 2 > excerpt.stream.frames.intervals().len();
    let (cause, advice) = if refresh.is_some() {
        (
            "The display refreshes at a fixed {display_hz} Hz, and frames stay for different \
             numbers of refreshes.",
            "Turn on variable refresh, or turn on vsync with a cap that divides {display_hz} \
             evenly. In the game's code, offer such caps.",
        )
    } else if presents_are_even && is_composed {
        (
            "The game hands its frames over evenly, but they pass through the desktop's compositor.",
            "Play in full screen and close overlays. In the game's code, use a flip-model swap chain.",
        )
    } else if presents_are_even {
        (
            "The game hands its frames over evenly, so the GPU or the display makes them uneven.",
            "Lower the cap or the settings until the GPU has time to spare, and turn vsync on. In \
             the game's code, even out the GPU's work.",
        )
    } else if excerpt.stream.recorded.as_ref().is_some_and(|recorded| recorded.cap.is_some()) {
        (
            "Tickscope's cap was on, but it did not keep the frames even. They were not ready \
             in time, or the cap's method or placement lets them vary.",
            "Lower the cap or the game's settings, and close other programs. Leave the cap's \
             method and placement at their defaults.",
        )
    } else if evidence.limiter.is_some() {
        (
            "The game has a limiter of its own, but that does not keep its frames even. Its wait \
             ends at uneven times, or the work after the wait varies.",
            "Try Tickscope's cap, which holds each frame just before it goes to the display. In the \
             game's code, wait between the work and the present, until an exact deadline.",
        )
    } else if catch_up::keeps_schedule(excerpt.presented, mean(excerpt.presented)) {
        (
            "The average rate is steady, so a cap is at work. Two causes fit. The game may \
             present each frame as soon as its work is done, so that uneven work gives uneven \
             frames. Or its sleep may end at uneven times. To find out, look at a very simple \
             scene. If the frames become even, the cause is the work.",
            "Use a cap that waits just before each frame is presented, such as RTSS's front edge \
             sync, or MangoHud with fps_limit_method=early. In the game's code, wait between the \
             work and the present, and spin through the last part of the wait.",
        )
    } else {
        (
            "No cap is holding the frames steady, so each one lasts as long as its work takes. \
             Variable refresh does not hide that.",
            "Cap the game at a rate that nearly all of its frames can hold. In the game's code, \
             add a limiter, and find the work that varies from frame to frame.",
        )
    };
    let lengths = sorted(sample(judged));
    let figures = json!({
        "step_ms": evenness.step_ms, "step_percent": evenness.step_ms * evenness.average_fps / 10.0,
        "p5_ns": Percentile(500).of(&lengths), "p95_ns": Percentile(9_500).of(&lengths),
        "display_hz": refresh.map(Refresh::hz),
    });
    let seen = "90% of frames last between {p5_ns} and {p95_ns}. On average, each differs from \
        the one before by {step_percent}.";
    Some(Finding::of(Kind::UnevenFrames, figures, &[seen, cause].join(" "), advice))
}
