//! The recommendation: a cap and a config line for a player, a limiter for a developer.

use eframe::egui::{Frame, Label, RichText, Sides, Ui};

use super::Action;
use crate::advice::{self, Recommendation};
use crate::benchmark;
use crate::gui::shared::Request;
use crate::gui::theme::{GAP, RADIUS, palette};
use crate::gui::widgets::{Tone, badge, banner, caption, card, facts, heading, title};
use crate::limiter::Method;
use crate::preset::Preset;
use crate::text::one_line;

pub fn show(ui: &mut Ui, preset: &Preset, advice: &Recommendation, actions: &mut Vec<Action>) {
    if preset.measurements.as_ref().is_some_and(|run| run.partial) {
        banner(ui, Tone::Caution, "Partial: this run was stopped before its end.", |_| {});
    }
    if let Some(finding) = preset.findings.iter().find(|finding| advice::is_disturbance(finding)) {
        let message = format!("This run was disturbed. {} {}", finding.message, finding.advice);
        banner(ui, Tone::Caution, &one_line(&message), |_| {});
    }
    card(ui, |ui| for_playing(ui, preset, advice));
    card(ui, |ui| for_building(ui, preset, advice, actions));
}

fn for_playing(ui: &mut Ui, preset: &Preset, advice: &Recommendation) {
    let tips = advice::for_player(preset.host.as_ref(), advice);
    title(ui, &tips.headline);
    ui.label(one_line(&tips.reason));
    let Some(line) = tips.config_line else {
        caption(ui, tips.place);
        return;
    };
    let frame = Frame::new()
        .fill(ui.visuals().faint_bg_color)
        .corner_radius(RADIUS)
        .inner_margin(GAP / 2.0);
    frame.show(ui, |ui| {
        let text =
            Label::new(RichText::new(format!(" {line}")).monospace().color(palette(ui).strong))
                .selectable(true);
        Sides::new().shrink_left().wrap().show(
            ui,
            |ui| ui.add(text),
            |ui| {
                let id = ui.make_persistent_id("copied");
                let copied =
                    ui.data(|data| data.get_temp::<String>(id)).is_some_and(|last| last == line);
                if ui.button(if copied { "Copied" } else { "Copy" }).clicked() {
                    ui.ctx().copy_text(line.clone());
                    ui.data_mut(|data| data.insert_temp(id, line.clone()));
                }
            },
        );
    });
    caption(ui, tips.place);
}

fn for_building(ui: &mut Ui, preset: &Preset, advice: &Recommendation, actions: &mut Vec<Action>) {
    let method = one_line(&advice.method);
    ui.horizontal(|ui| {
        let lead =
            if advice.nearest_only { "the nearest limiter is" } else { "the limiter to ship is" };
        let name =
            heading(ui, &format!("Building a game? At {} fps, {lead} {method}", advice.target_fps));
        if let Ok(known) = advice.method.parse::<Method>() {
            name.on_hover_text(known.summary());
        }
        if advice.provisional {
            badge(ui, Tone::Caution, "Provisional")
                .on_hover_text("The run was too short to rule out another pick.");
        }
    });
    ui.label(one_line(&advice.reason));
    let mut rows = advice.rows();
    rows.retain(|(label, _)| *label != "Display");
    facts(ui, 104.0, &rows);
    caption(ui, advice::SCOPE);
    ui.horizontal_wrapped(|ui| {
        let mut settings = preset.settings.clone();
        benchmark::adopt(&mut settings, advice);
        if ui.button("Try it live").clicked() {
            actions.push(Action::Ask(Request::TryLive(settings.clone())));
        }
        if ui
            .button("Get code or settings")
            .on_hover_text("Rust, C, or an engine's own settings")
            .clicked()
        {
            actions.push(Action::Ask(Request::Export(settings)));
        }
        if let Some(seconds) = preset
            .measurements
            .as_ref()
            .filter(|_| advice.provisional)
            .and_then(benchmark::longer_seconds)
        {
            let longer = ui.button(format!("Measure here for {seconds} s"));
            if longer.on_hover_text("More frames narrow the intervals of confidence").clicked() {
                actions.push(Action::RunFor(seconds));
            }
        }
    });
}
