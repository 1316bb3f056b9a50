//! The one line that says what the Live page's picture shows.

use super::tone::Tone;
use crate::base::duration::format_duration;
use crate::library::limiter::Placement;
use crate::model::live::{FrameSource, LiveSettings, Readings};

/// Frames are steady if this percentage of them is on time.
const STEADY: f64 = 95.0;
/// A rate is held if it is within this share of the cap.
const RATE_WITHIN: f64 = 0.01;
/// Fewer frames than this say nothing about a rate.
const FEWEST_FRAMES: usize = 5;
/// A real loop is not judged before this many seconds. `adaptive` is still learning, and a window
/// that has just opened disturbs it.
const SETTLING_S: f64 = 5.0;
/// A fast loop keeps fewer seconds than that, so this many frames are enough too.
const SETTLING_FRAMES: usize = 2_000;

pub fn headline(settings: &LiveSettings, readings: Option<&Readings>) -> (Tone, String) {
    let Some(readings) = readings.filter(|readings| readings.frames >= FEWEST_FRAMES) else {
        let why = if settings.paused { "Paused. Press Resume to see" } else { "Waiting for" };
        return (Tone::Plain, format!("{why} the first frames."));
    };
    let LiveSettings { fps, work, placement, .. } = *settings;
    // Rounding up would call 99.6% all of them.
    let on_time = format!("{}% of frames are on time", readings.on_time_percent.floor());
    // A capture has no cap of ours, and its work is not the one in the settings.
    let paced = !matches!(settings.source, FrameSource::Recorded(_));
    let off_target = (readings.achieved_fps / fps.as_f64() - 1.0).abs() > RATE_WITHIN;
    let steady = readings.is_even && readings.on_time_percent >= STEADY;
    let follows_work = paced && work.varies() && placement == Placement::AfterPresent;
    let is_settling = settings.source == FrameSource::Real
        && readings.frames < SETTLING_FRAMES
        && (readings.frames as f64) < SETTLING_S * readings.achieved_fps;
    if paced && work.mean() > fps.period_ns() {
        let [work, period] =
            [work.mean(), fps.period_ns()].map(|time| format_duration(time as f64));
        (Tone::Caution, format!("Too slow: the work takes {work}, but a frame has only {period}."))
    } else if is_settling {
        (Tone::Plain, "Measuring. The figures settle in a few seconds.".to_owned())
    } else if paced && off_target {
        let what = if readings.is_even { "Off target" } else { "Uneven and off target" };
        let achieved = readings.achieved_fps;
        (Tone::Caution, format!("{what}: the loop runs at {achieved:.1} fps instead of {fps}."))
    } else if steady {
        (Tone::Good, format!("Steady: {on_time}."))
    } else if follows_work && readings.on_time_percent < STEADY {
        (Tone::Caution, format!("Uneven: {on_time}. The work varies, so try `just-in-time`."))
    } else if readings.is_even {
        (Tone::Plain, format!("Almost steady: {on_time}, and most errors are small."))
    } else if readings.on_time_percent >= STEADY {
        (Tone::Caution, format!("Stutters: {on_time}, but some others are very late."))
    } else {
        (Tone::Caution, format!("Uneven: only {on_time}."))
    }
}

/// The figures of the second loop, whose name is `id`.
pub fn beside(id: &str, readings: &Readings) -> String {
    let Readings { achieved_fps, on_time_percent, input_age_ms, .. } = readings;
    let age = input_age_ms.map(|ms| format!(", input age {ms:.1} ms")).unwrap_or_default();
    format!("With `{id}`: {achieved_fps:.2} fps, {on_time_percent:.1}% on time{age}.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::limiter::Method;
    use crate::library::time::{MILLISECOND, Rate, SECOND};
    use crate::model::live::Live;
    use crate::model::simulate::Machine;

    fn said(change: impl FnOnce(&mut LiveSettings)) -> String {
        let source = FrameSource::Simulated(Machine::ideal());
        let mut settings = LiveSettings { source, ..LiveSettings::new(Rate::whole(60)) };
        change(&mut settings);
        let mut live = Live::new(settings);
        live.update(SECOND);
        live.update(SECOND);
        headline(&live.settings, live.main().readings()).1
    }

    fn recorded(millis: impl IntoIterator<Item = i64>) -> String {
        let intervals = millis.into_iter().map(|time| time * MILLISECOND).collect();
        said(|live| (live.source, live.fps) = (FrameSource::Recorded(intervals), Rate::whole(100)))
    }

    #[test]
    fn a_real_loop_is_not_judged_before_it_has_settled() {
        let real = LiveSettings::new(Rate::whole(60));
        let source = FrameSource::Simulated(Machine::ideal());
        let mut live = Live::new(LiveSettings { source, ..real.clone() });
        let mut after = |seconds| {
            (0..seconds).for_each(|_| live.update(SECOND));
            headline(&real, live.main().readings()).1
        };
        assert!(after(4).starts_with("Measuring"));
        assert!(after(1).starts_with("Steady"));
    }

    #[test]
    fn it_names_what_is_wrong_and_calls_only_even_frames_steady() {
        assert_eq!(said(|_| {}), "Steady: 100% of frames are on time.");
        assert_eq!(
            said(|live| live.method = Method::MsTruncated),
            "Off target: the loop runs at 62.5 fps instead of 60."
        );
        assert!(said(|live| live.method = Method::MsPattern).starts_with("Almost steady: 0%"));
        assert!(said(|live| live.work = "20ms".parse().unwrap()).starts_with("Too slow"));
        let varied = "3ms..5ms".parse().unwrap();
        assert!(said(|live| live.work = varied).ends_with("so try `just-in-time`."));
        let cured = said(|live| (live.work, live.placement) = (varied, Placement::JustInTime));
        assert!(cured.starts_with("Steady"), "{cured}");
        assert_eq!(recorded([8, 12]), "Uneven: only 0% of frames are on time.");
        assert!(recorded([10; 49].into_iter().chain([60])).starts_with("Stutters: 98%"));
    }
}
