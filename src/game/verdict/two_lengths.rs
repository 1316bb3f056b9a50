//! Frames that have one of two lengths: by turns, or as vsync makes them.

use serde_json::json;

use super::lengths::{mean, mean_near, sample, share, typical, usual_rate};
use crate::base::finding::{Finding, Kind};
use crate::base::frames::is_slow;
use crate::base::stats::{Percentile, sorted};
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

    /// Whether the two differ enough to be seen, although the rarer one is too rare for a high mean step.
    pub fn are_far_apart(&self) -> bool {
        is_slow(self.long as Nanos, self.short as Nanos)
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
                "In the game's code, pace frames by a precise clock, and resample the audio to fit.",
            )
        } else if self.follows_refresh() {
            (
                "The long frames last one refresh at {long_hz} Hz. So the game probably waits \
                 for two different things in turn, such as vsync and its own timer or cap.",
                "In the game's code, let only one source wake the loop, and draw once each time it \
                 wakes.",
            )
        } else {
            (
                "Some frames may do extra work, such as a logic step, or two limiters may work \
                 against each other. Frame generation with no pacing looks like this too.",
                "In the game's code, spread the extra work over all frames, and wait just before \
                 presenting.",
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

/// Frames that last one refresh or two, and nothing between.
pub struct Halving {
    pub refresh: f64,
    hz: f64,
    /// The shares of frames that last one refresh, and two.
    shares: [f64; 2],
}

impl Halving {
    pub fn of(frames: &[Nanos]) -> Option<Self> {
        let usual = typical(frames);
        [usual, usual / 2.0].into_iter().find_map(|guess| {
            let refresh = mean_near(frames, guess, 0.1 * guess);
            let hz = usual_rate(refresh).filter(|hz| *hz >= 50.0)?;
            let near =
                |count: f64| share(frames, |it| (it - count * refresh).abs() < 0.08 * refresh);
            let [single, double] = [near(1.0), near(2.0)];
            let is_on =
                |frame: Nanos, count: f64| (frame as f64 - count * refresh).abs() < 0.08 * refresh;
            // One change is a menu or a cutscene with a cap of its own.
            let drops =
                frames.array_windows().filter(|&&[a, b]| is_on(a, 1.0) && is_on(b, 2.0)).count();
            (single + double >= 0.9 && single.min(double) > 0.12 && drops >= 3).then_some(Self {
                refresh,
                hz,
                shares: [single, double],
            })
        })
    }

    /// `vsync-halving`.
    pub fn finding(&self) -> Finding {
        Finding::of(
            Kind::VsyncHalving,
            json!({
                "single_percent": self.shares[0] * 100.0, "double_percent": self.shares[1] * 100.0,
                "refresh_ns": self.refresh, "display_hz": self.hz, "half_fps": self.hz / 2.0,
            }),
            "The rate jumps between {display_hz} and {half_fps} fps. {single_percent} of frames last \
             {refresh_ns}, {double_percent} last twice as long, and almost none lie between. With \
             vsync, a frame that just misses a refresh waits for the next one.",
            "In the game's code, offer adaptive vsync or triple buffering.",
        )
    }
}
