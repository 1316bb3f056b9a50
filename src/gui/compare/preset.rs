//! One preset, and what can be done with it.

use eframe::egui::{Button, Ui};

use super::header;
use crate::gui::shared::{Request, SharedState};
use crate::gui::widgets::{Tone, badge, caption, card, facts, findings, heading};
use crate::preset::Preset;
use crate::text::one_line;

/// The buttons that hand a preset to the other pages. `of` tells them from another preset's.
pub fn actions(ui: &mut Ui, of: &str, preset: &Preset, shared: &mut SharedState) {
    let sleeps = preset.measurements.as_ref().is_some_and(|run| !run.sleep.is_empty());
    let mut button = |label: &str, tip: &str, possible: bool| {
        let response = ui.add_enabled(possible, Button::new(label));
        let response = response.accessible_name(format!("{label}: {of}")).on_hover_text(tip);
        response.on_disabled_hover_text("This preset does not hold those measurements.").clicked()
    };
    if button(
        "Show its run",
        "Shows the whole benchmark as its author saw it.",
        preset.measurements.is_some(),
    ) {
        shared.ask(Request::Show(Box::new(preset.clone())));
    }
    if button(
        "Replay its machine",
        "Lets you try any limiter on its measured sleeps, in the preview.",
        sleeps,
    ) {
        shared.ask(Request::Replay(Box::new(preset.clone())));
    }
    if button("Run its settings here", "Benchmarks the same settings on this machine.", true) {
        shared.ask(Request::RunHere(preset.settings.clone()));
    }
}

pub fn show(ui: &mut Ui, name: &str, preset: &Preset, alone: bool, shared: &mut SharedState) {
    header(ui, name, |ui| {
        match &preset.host {
            _ if preset.measurements.is_none() => badge(ui, Tone::Neutral, "Settings only"),
            Some(host) if host.is_like(&shared.here) => {
                badge(ui, Tone::Neutral, "Measured on a machine like this one")
            }
            _ => badge(ui, Tone::Info, "Measured on another machine"),
        };
    });
    card(ui, |ui| {
        let settings = &preset.settings;
        let mut rows = vec![
            ("Limiter", format!("{} at {} fps", settings.limiter.method, settings.fps)),
            (
                "Timestep",
                format!("{} at {} Hz", settings.timestep.mode, settings.timestep.logic_hz),
            ),
        ];
        rows.extend(
            preset
                .recommendation()
                .map(|advice| ("Recommended", format!("{}: {}", advice.method, advice.reason))),
        );
        rows.extend(
            Some(("Notes", preset.notes.chars().take(2_000).collect()))
                .filter(|_| !preset.notes.is_empty()),
        );
        facts(ui, 130.0, &rows);
        ui.horizontal_wrapped(|ui| actions(ui, &one_line(name), preset, shared));
        if alone {
            caption(ui, "Add another preset or a capture to see them side by side.");
        }
        findings(ui, &preset.findings);
    });
    for summary in &preset.captures {
        card(ui, |ui| {
            heading(ui, &format!("Capture of {}", one_line(&summary.application)));
            ui.label(summary.figures());
            findings(ui, &summary.findings);
        });
    }
    if let Some(host) = &preset.host {
        card(ui, |ui| {
            heading(ui, "Its machine");
            facts(ui, 130.0, &host.rows());
        });
    }
}
