//! The sections that give the verdict on a game's frames, and what it rests on.

use super::{Cell, Section, Table, Tone, Value};
use crate::game::verdict::{Judgement, POOR_LOSS, RATE_TOLERANCE, Verdict};

pub fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Good => Tone::Good,
        Verdict::Poor => Tone::Bad,
        Verdict::Unknown => Tone::Caution,
    }
}

/// Adds the verdict's sentences to a section.
pub fn headline(section: Section, judgement: &Judgement) -> Section {
    section.say(tone(judgement.pacing), [&judgement.headline]).text(judgement.notes.join(" "))
}

/// The three tests of good pacing, each with its figure and its limit.
pub fn rule(judgement: &Judgement) -> Section {
    let Some(rhythm) = &judgement.rhythm else { return Section::default() };
    let evenness = rhythm.evenness;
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
            format!("under {} in 7 of any 10 seconds", ms(evenness.step_limit_ms)),
            Some(!rhythm.is_uneven),
        ),
        (
            "Hitches in the worst minute",
            Value::Quantity(judgement.hitches.worst_minute_ms, 0, "ms"),
            format!("under {}", Value::Time(POOR_LOSS as f64)),
            Some(!judgement.hitches.are_poor()),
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
        "The tests use play alone, and the first two use its {} frames between the hitches. A hitch \
         is half again as long as the frames around it, and at least 5 ms longer.{}",
        judgement.judged_series.unwrap_or_default(),
        error.unwrap_or_default()
    ))
}
