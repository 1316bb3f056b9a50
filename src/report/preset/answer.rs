//! The answer: a cap and a line to paste for a player, and a limiter for a developer.

use crate::library::time::Rate;
use crate::machine::advice::{self, Recommendation};
use crate::machine::ranking::is_disturbed;
use crate::preset::benchmark;
use crate::preset::file::Preset;
use crate::report::{Anchor, Block, Section, Table, Tone, Value};

const SCOPE: &str = "The run tested only how exactly the CPU waits. It did not test the GPU, or any cap that a \
     driver or a compositor sets.";

pub fn for_player(preset: &Preset, advice: &Recommendation) -> Section {
    let tips = advice::for_player(preset.host.as_ref(), advice, preset.placement());
    Section::new(tips.headline)
        .text(tips.reason)
        .text(tips.place)
        .with(tips.config_line.map(Block::Paste))
}

pub fn for_developer(preset: &Preset, advice: &Recommendation) -> Section {
    let ties: Vec<String> = advice.ties.iter().map(|tie| format!("`{tie}`")).collect();
    let facts = [
        ("Just as good", Some(ties.join(", ")).filter(|ties| !ties.is_empty())),
        ("Timestep", advice.timestep.as_ref().map(|advice| advice.reason.clone())),
        ("Where to wait", advice.present.as_ref().map(|advice| advice.reason.clone())),
    ];
    let (tone, certainty) = certainty(preset, advice);
    Section::new(format!("In a game's code, use `{}`", advice.method))
        .at(Anchor::Limiter)
        .text(&advice.reason)
        .say(tone, [certainty])
        .facts(facts.into_iter().filter_map(|(label, text)| Some((label, text?))))
        .aside(SCOPE)
}

fn certainty(preset: &Preset, advice: &Recommendation) -> (Tone, String) {
    let run = preset.measurements.as_ref();
    let doubt = if run.is_some_and(is_disturbed) {
        "the run was disturbed. Remove the cause, and measure again.".to_owned()
    } else if advice.provisional {
        let next = run
            .and_then(benchmark::longer_seconds)
            .map(|seconds| format!(" Measure for {seconds} seconds to check."));
        format!("another method may be better.{}", next.unwrap_or_default())
    } else {
        return (
            Tone::Good,
            "Settled: the run shows that no other method is much better.".to_owned(),
        );
    };
    (Tone::Caution, format!("Provisional: {doubt}"))
}

pub fn without_library(preset: &Preset, rate: Rate) -> Section {
    let advice = preset.recommendations.iter().find(|advice| advice.target_fps == rate);
    let reason = advice.and_then(|advice| advice.hybrid.as_ref()).map(|hybrid| &hybrid.reason);
    Section::detail(format!("An accurate limiter that needs no library, at {rate} fps"))
        .say(Tone::Plain, reason)
}

pub fn every_rate(preset: &Preset) -> Section {
    let table = Table::of(&preset.recommendations)
        .column("Measured at fps", "", |advice| advice.target_fps)
        .column("Cap fps", "The cap that suits the display.", |advice| advice.cap())
        .column("Limiter", "", |advice| Value::code(&advice.method))
        .column("Meets the goal", "", |advice| if advice.nearest_only { "no" } else { "yes" })
        .column("Answer", "", |advice| if advice.provisional { "provisional" } else { "settled" });
    Section::new("The answer at each rate").table(table.build())
}
