//! Intervals that sit on the steps of a clock.

use serde_json::{Value, json};

use super::lengths::{USUAL_RATES, mean_near, share, typical, usual_rate};
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::total;
use crate::base::stats::median;
use crate::library::time::Nanos;

const MS: f64 = 1e6;
/// The period of Windows' default timer.
pub const TICK: f64 = 15.625 * MS;

pub const FINER_CLOCK: &str = "In the game's code, keep the deadline in nanoseconds, and add the exact frame time to it each frame.";

pub const FINER_TIMER: &str =
    "In the game's code, wait on a high-resolution waitable timer, or call timeBeginPeriod(1).";

/// Whether many frames last exactly one tick of Windows' default timer, or all end on its ticks.
pub fn on_ticks(frames: &[Nanos]) -> bool {
    share(frames, |frame| (frame - TICK).abs() < 5e4) > 0.3 || coarse_timer(frames).is_some()
}

/// `quantised-clock`: every frame is an exact multiple of one step.
pub fn quantised_clock(step: f64, average_fps: f64, is_blurred: bool) -> Option<Finding> {
    let is_whole_ms = step % MS == 0.0;
    // A float has 23 bits under its first, so its step shows how large it has grown.
    let hours = (!is_whole_ms).then(|| (step / 1e9 * f64::from(1 << 23) / 360.0).round() / 10.0);
    let cause = if is_whole_ms {
        "The clock, or the log, counts in whole steps of that length."
    } else if step < TICK {
        "A clock that keeps seconds in a 32-bit float has such steps after {hours} hours."
    } else {
        "A clock that keeps seconds in a 32-bit float has such steps after {hours} hours. \
         Windows' tick count has steps of 15.625 ms too. If a restart helps, the float is the \
         cause."
    };
    let message = [
        "Every frame lasts an exact multiple of {step_ns}. Real frames vary more than that, so a \
         coarse clock timed them.",
        cause,
        "The average of {average_fps} fps is right, but the times of single frames are not. If \
         the game moves things by this clock, its motion jitters too.",
    ];
    let found = Finding::of(
        Kind::QuantisedClock,
        json!({"step_ns": step, "hours": hours, "average_fps": average_fps}),
        &message.join(" "),
        "In the game's code, keep time as 64-bit nanoseconds, and convert only differences to floats.",
    );
    let is_small = step < 0.1 * 1e9 / average_fps;
    if is_blurred || !is_small {
        Some(found)
    } else {
        // Rounding that small changes no verdict. It is worth a word only if it will grow.
        (!is_whole_ms).then(|| found.with_severity(Severity::Note))
    }
}

/// `coarse-timer`: frames end on the ticks of a 15.625 ms timer.
pub fn coarse_timer(frames: &[Nanos]) -> Option<Finding> {
    // Frames that keep their place in the tick for long are known through much more noise.
    let locked = keeps_phase(frames, TICK);
    let reach = if locked { 2.5 * MS } else { 0.6 * MS };
    // A limiter that catches up fits a few uneven frames between two ticks.
    let miss = |group: &[Nanos]| {
        let (span, longest, shortest) = (total(group), group.iter().max()?, group.iter().min()?);
        let ticks = (span / TICK).round();
        // Only one of them holds the sleep.
        let long = group.iter().filter(|&&frame| frame as f64 > 0.8 * *longest as f64).count();
        let uneven = group.len() == 1 || (long == 1 && *longest as f64 > 1.5 * *shortest as f64);
        let miss = span - ticks * TICK;
        (uneven && ticks >= 1.0 && miss.abs() < reach).then_some((miss / ticks) as Nanos)
    };
    let (mut at, mut off, mut misses) = (0, 0, Vec::new());
    while at < frames.len() {
        let group = (1..=6).find_map(|length| Some((length, miss(frames.get(at..at + length)?)?)));
        misses.extend(group.map(|group| group.1));
        off += usize::from(group.is_none());
        at += group.map_or(1, |group| group.0);
        if off * 100 > frames.len() * 15 {
            return None;
        }
    }
    let singles = misses.len() + off == frames.len();
    let centred = (median(misses.iter().copied())? as f64).abs() < 0.045 * MS;
    ((centred || locked) && misses.len() >= 16).then(|| {
        Finding::of(
            Kind::CoarseTimer,
            json!({
                "on_tick_percent": 100.0 - (off * 100) as f64 / frames.len() as f64,
                "average_fps": frames.len() as f64 * 1e9 / total(frames),
            }),
            &[
                "{on_tick_percent} of frames",
                if singles { "last" } else { "last, alone or with their neighbours," },
                "a multiple of 15.625 ms, and the rate is {average_fps} fps. That is the tick of \
             Windows' default timer: each sleep is rounded up to it.",
            ]
            .join(" "),
            FINER_TIMER,
        )
    })
}

/// `whole-ms-limiter`: the period is counted in whole milliseconds.
pub fn whole_ms_limiter(frames: &[Nanos]) -> Option<Finding> {
    let whole = (typical(frames) / MS).round();
    let (figures, mut message) = pattern(frames, whole).or_else(|| steady(frames, whole))?;
    if frames.iter().all(|frame| frame % 1_000_000 == 0) {
        message += " A log that rounds its times to milliseconds would look the same.";
    }
    Some(Finding::of(Kind::WholeMsLimiter, figures, &message, FINER_CLOCK))
}

/// Two neighbouring whole numbers by turns, with next to nothing between them.
fn pattern(frames: &[Nanos], whole: f64) -> Option<(Value, String)> {
    let is_on = |frame: f64, ms: f64| (frame - ms * MS).abs() < 0.2 * MS;
    let on = |ms: f64| share(frames, |frame| is_on(frame, ms));
    let (below, above) = (on(whole - 1.0), on(whole + 1.0));
    let (other, minority, opposite) =
        if below > above { (whole - 1.0, below, above) } else { (whole + 1.0, above, below) };
    let both = on(whole) + minority;
    if whole.min(other) < 2.0 || both < 0.8 || minority < 0.025 || opposite > minority / 2.0 {
        return None;
    }
    // Work and a sleep that ticks in milliseconds leave this mark too, but hold no rate.
    let mean = mean_near(frames, whole.midpoint(other) * MS, MS);
    let parts = frames.as_chunks::<30>().0;
    let holding = parts.iter().filter(|part| (total(*part) - 30.0 * mean).abs() < 1.5 * MS).count();
    if usual_rate(mean).is_none() && holding * 5 < parts.len() * 4 {
        return None;
    }
    let between = share(frames, |frame| is_on(frame, whole.midpoint(other)));
    let turns =
        frames.array_windows().filter(|&&[a, b]| is_on(a as f64, other) && is_on(b as f64, whole));
    let turns = turns.count() as f64;
    (between < minority / 4.0 && turns >= (minority * frames.len() as f64 / 3.0).max(5.0)).then(|| {
        (json!({"share_percent": both * 100.0, "shorter": whole.min(other), "longer": whole.max(other)}), "{share_percent} of frames last either \
            {shorter} or {longer} ms, and almost none lie between. The limiter or its sleep \
            counts in whole milliseconds. The average may be right, but neighbouring frames \
            differ by 1 ms.".to_owned())
    })
}

/// One whole number, which is no usual cap's period but is what one becomes when rounded.
fn steady(frames: &[Nanos], whole: f64) -> Option<(Value, String)> {
    let period = whole * MS;
    let gap = |rate: &f64| (1e9 / rate - period).abs();
    let rounds_to = |rate: &f64| [(1e3 / rate).round(), (1e3 / rate).floor()].contains(&whole);
    let cap = USUAL_RATES.into_iter().filter(rounds_to).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    let on = share(frames, |frame| (frame - period).abs() < 0.25 * MS);
    if gap(&cap) < 1.0 || on < 0.8 {
        return None;
    }
    // Far nearer to the whole number than to the cap, from start to end: a game that merely runs
    // at about this speed wanders.
    let reach = gap(&cap) / 12.0;
    let off = |frames: &[Nanos]| (mean_near(frames, period, 0.5 * MS) - period).abs();
    let holding = frames.chunks(frames.len().div_ceil(4)).filter(|part| off(part) < 3.0 * reach);
    // A plain sleep that ends a little late can land here too: 144 fps and 56 µs make 7 ms.
    let could_be_late = (0.0..0.2 * MS).contains(&(period - 1e9 / cap));
    (off(frames) < reach && holding.count() >= 3 && (!could_be_late || keeps_phase(frames, MS)))
        .then(|| {
            let meant = (1e3 % whole == 0.0)
                .then_some(" If {average_fps} fps is what you asked for, all is well.");
            (
                json!({
                    "share_percent": on * 100.0, "frame_ms": whole, "average_fps": 1e3 / whole,
                    "cap_fps": cap, "needed": 1e3 / cap,
                }),
                "{share_percent} of frames last {frame_ms}, which is {average_fps} fps. A cap of \
                 {cap_fps} needs frames of {needed} ms. A limiter or a sleep that counts in whole \
                 milliseconds makes them {frame_ms}."
                    .to_owned()
                    + meant.unwrap_or_default(),
            )
        })
}

/// Whether frames keep starting at the same point of a clock's `step`.
fn keeps_phase(frames: &[Nanos], step: f64) -> bool {
    let strength = |run: &[Nanos]| {
        let (mut phase, mut x, mut y) = (0, 0.0, 0.0);
        for frame in run {
            phase = (phase + frame) % step as Nanos;
            let (sin, cos) = (phase as f64 / step * std::f64::consts::TAU).sin_cos();
            (x, y) = (x + cos, y + sin);
        }
        f64::hypot(x, y)
    };
    // Twenty thousand frames tell as much as millions.
    let runs = || frames.chunks(1_000).step_by(frames.len() / 20_000 + 1);
    frames.len() >= 200 && runs().map(strength).sum::<f64>() > 0.8 * runs().flatten().count() as f64
}
