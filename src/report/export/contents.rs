//! What a preset's file tells whoever gets it.

use crate::machine::advice::describe;
use crate::machine::measure::Measurements;
use crate::preset::file::Preset;

/// Each part that the file has, as a label and what is in it.
pub fn contents(preset: &Preset) -> Vec<(&'static str, String)> {
    let list = |items: Vec<String>| Some(items.join(", ")).filter(|list| !list.is_empty());
    let fact = |(label, value): (&str, String)| format!("{} {value}", label.to_lowercase());
    let picks =
        preset.recommendations.iter().map(|r| format!("{} at {} fps", r.method, r.target_fps));
    let findings = preset.findings.iter().map(|finding| finding.title.clone());
    let programs = preset.captures.iter().map(|capture| capture.application.clone());
    [
        (
            "Game",
            preset
                .game
                .as_ref()
                .map(|it| format!("the verdict, timeline and hitches of {}", it.name)),
        ),
        (
            "System",
            preset
                .game
                .as_ref()
                .and_then(|it| list(it.system.iter().map(|it| it.name.clone()).collect())),
        ),
        ("Settings", list(preset.settings.rows().into_iter().map(fact).collect())),
        (
            "Machine",
            preset.host.as_ref().and_then(|host| {
                list(
                    describe::host(host)
                        .into_iter()
                        .map(|(label, _)| label.to_lowercase())
                        .collect(),
                )
            }),
        ),
        ("Run", preset.measurements.as_ref().map(run)),
        ("Advice", list(picks.chain(findings).collect())),
        ("Captures", list(programs.collect()).map(|names| format!("summaries of {names}"))),
        (
            "Stalls",
            preset
                .watches
                .last()
                .map(|last| format!("a watch that saw {}", last.watch.stall_count())),
        ),
        ("Names", preset.has_names().then(|| "those of other programs on this machine".to_owned())),
    ]
    .into_iter()
    .filter_map(|(label, text)| Some((label, text?)))
    .collect()
}

fn run(run: &Measurements) -> String {
    let frames: usize = run.pacing.iter().map(|row| row.intervals_ns.len()).sum();
    let sleeps: usize = run.sleep.iter().map(|point| point.errors_ns.len()).sum();
    let counted = |count, name| format!("{count} {name}{}", if count == 1 { "" } else { "s" });
    let when = run.recorded.as_ref().map(|time| format!(", recorded at {time}"));
    format!(
        "{}, {} and {}{}{}",
        counted(frames, "frame time"),
        counted(sleeps, "sleep"),
        counted(run.clocks.len(), "clock"),
        when.unwrap_or_default(),
        if run.partial { ", stopped before its end" } else { "" }
    )
}
