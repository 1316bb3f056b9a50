//! The sections that give the verdict on a game's frames, and what it rests on.

use super::{Cell, Section, Table, Tone, Value};
use crate::base::frames::SLOW_PERCENT;
use crate::game::verdict::{HeldBy, Judgement, RATE_TOLERANCE, SlowFrames, Verdict};

const MOST_SLOW_FRAMES: usize = 5;

pub fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Good => Tone::Good,
        Verdict::Poor => Tone::Bad,
        Verdict::Unknown => Tone::Caution,
    }
}

pub fn verdict(judgement: &Judgement) -> Section {
    headline(Section::new("Verdict"), judgement)
        .findings(&judgement.findings)
        .say(Tone::Plain, &judgement.cap_advice)
}

/// Adds the verdict's sentences to a section.
pub fn headline(section: Section, judgement: &Judgement) -> Section {
    // Only the first sentence is coloured, so that the rest stays easy to read.
    let end = judgement.verdict.find(". ").map_or(judgement.verdict.len(), |at| at + 1);
    let (headline, rest) = judgement.verdict.split_at(end);
    section.say(tone(judgement.pacing), [headline]).text(rest.trim())
}

/// The three tests of good pacing, each with its figure and its limit.
pub fn rule(judgement: &Judgement) -> Section {
    let Some(evenness) = judgement.evenness else { return Section::default() };
    let ms = |ms| Value::Quantity(ms, 2, "ms");
    let rows = [
        (
            "Rate",
            Value::Quantity(evenness.average_fps, 2, "fps"),
            judgement.meant_fps.map_or("no target was given".to_owned(), |fps| {
                format!("within {}% of {}", RATE_TOLERANCE * 100.0, Value::Quantity(fps, 2, "fps"))
            }),
            judgement.on_target,
        ),
        (
            "Frame to frame",
            ms(evenness.step_ms),
            format!("under {}", ms(evenness.step_limit_ms)),
            Some(evenness.has_even_steps()),
        ),
        (
            "Time in slow frames",
            Value::percent(evenness.slow_percent),
            format!("under {SLOW_PERCENT}%"),
            Some(evenness.has_few_slow_frames()),
        ),
    ];
    let is_judged = judgement.pacing != Verdict::Unknown;
    let table = Table::of(rows)
        .column("Test", "", |row| row.0)
        .column("This log", "", |row| row.1.clone())
        .column("Good is", "", |row| row.2.clone())
        .column("Result", "", |row| match row.3.filter(|_| is_judged) {
            Some(true) => Cell::new("passes", Tone::Good, ""),
            Some(false) => Cell::new("fails", Tone::Bad, ""),
            None => Cell::default(),
        });
    let error = judgement
        .animation_error_ms
        .map(|error| format!(" The log's animation error is {} on average.", ms(error)));
    Section::detail("The tests of good pacing").table(table.build()).aside(format!(
        "The tests use the {} frames. A frame is slow if it is at least 25% longer and at least \
         2 ms longer than the median.{}",
        judgement.judged_series.unwrap_or_default(),
        error.unwrap_or_default()
    ))
}

pub fn slow_frames(slow: &SlowFrames) -> Section {
    let causes = [
        (
            slow.cpu,
            "by the CPU",
            "Lower the settings that load the CPU, such as view distance and crowds, and close \
             other programs. The log counts a game's own sleep as CPU time, so its limiter may \
             be the cause too.",
        ),
        (slow.gpu, "by the GPU", "Lower the resolution or the graphics settings."),
        (
            slow.wait,
            "by a wait",
            "Neither the CPU nor the GPU was the limit, so look at vsync, the cap and overlays.",
        ),
        (slow.unknown, "by something that the log does not show", ""),
    ];
    let counts =
        causes.iter().filter(|cause| cause.0 > 0).map(|cause| format!("{} {}", cause.0, cause.1));
    let advice = causes[..3].iter().max_by_key(|cause| cause.0).map_or("", |cause| cause.2);
    let ms = |ms: Option<f64>| ms.map(|ms| Value::Number(ms, 1));
    let table = Table::of(slow.longest.iter().take(MOST_SLOW_FRAMES))
        .column("At", "", |frame| Value::Quantity(frame.at_s, 2, "s"))
        .column("Frame ms", "", |frame| ms(Some(frame.length_ms)))
        .column("CPU ms", "The CPU's work on the frame.", |frame| ms(frame.cpu_ms))
        .column("GPU ms", "The GPU's longest work on it, or on the two before it.", |frame| {
            ms(frame.gpu_ms)
        })
        .column(
            "Present ms",
            "The time in the present call before or after the frame, whichever \
            is longer.",
            |frame| ms(frame.present_ms),
        )
        .column("Held by", "", |frame| match frame.held_by {
            HeldBy::Cpu => Some("the CPU"),
            HeldBy::Gpu => Some("the GPU"),
            HeldBy::Wait => Some("a wait"),
            HeldBy::Unknown => None,
        });
    let all: usize = causes.iter().map(|cause| cause.0).sum();
    let frames = if all == 1 { "frame" } else { "frames" };
    Section::new("What held up the slow frames")
        .text(format!(
            "The game presented {all} slow {frames}, held up as follows: {}. {advice}",
            counts.collect::<Vec<_>>().join(", ")
        ))
        .table(table.build())
        .say(Tone::Aside, (all > MOST_SLOW_FRAMES).then_some("These are the longest."))
}
