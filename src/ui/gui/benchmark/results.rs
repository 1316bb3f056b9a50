//! The report of the preset on show, with the buttons that act on its advice.

use eframe::egui::{Ui, vec2};

use super::stalls::Stalls;
use crate::library::time::Rate;
use crate::machine::advice::Recommendation;
use crate::machine::measure::Measurements;
use crate::preset::benchmark;
use crate::preset::file::{Preset, Settings};
use crate::report::preset::{Reader, report};
use crate::report::{Anchor, Report};
use crate::ui::gui::report::{Event, ReportView};
use crate::ui::gui::shared::{Request, SharedState};
use crate::ui::gui::theme::CONTROL_HEIGHT;
use crate::ui::gui::widgets::choice;

#[derive(Default)]
pub struct Results {
    /// The rate that was chosen, in a run of several.
    rate: Option<Rate>,
    /// The preset and the rate that the report was made from.
    made_from: Option<(Preset, Option<Rate>)>,
    report: Report,
    view: ReportView,
}

impl Results {
    /// Returns the length in seconds of a longer run, if one was asked for.
    pub fn show(&mut self, ui: &mut Ui, shared: &mut SharedState, stalls: &Stalls) -> Option<f64> {
        let preset = &shared.preset;
        let rate = self.choose_rate(ui, preset);
        if self.made_from.as_ref().is_none_or(|made| (&made.0, made.1) != (preset, rate)) {
            self.report = report(&stalls.for_owner(shared), Reader { here: None, rate });
            self.made_from = Some((preset.clone(), rate));
        }
        let advice = preset.recommendations.iter().find(|advice| Some(advice.target_fps) == rate);
        let mut settings = preset.settings.clone();
        advice.inspect(|advice| benchmark::adopt(&mut settings, advice));
        let (mut request, mut longer) = (None, None);
        self.view.row_button = Some("Try live");
        let event = self.view.show(ui, &self.report, |ui, section| {
            if let Some(advice) = advice.filter(|_| section.anchor == Anchor::Limiter) {
                ui.horizontal_wrapped(|ui| {
                    request = use_advice(ui, &settings);
                    longer = measure_longer(ui, preset.measurements.as_ref(), advice);
                });
            }
        });
        if let Some(Event::Row(method)) = event {
            settings.limiter.method = method;
            request = Some(Request::TryLive(settings));
        }
        shared.requests.extend(request);
        longer
    }

    /// The rate to report on, with a list to choose from if the run has several.
    fn choose_rate(&mut self, ui: &mut Ui, preset: &Preset) -> Option<Rate> {
        let rates: Vec<Rate> =
            preset.recommendations.iter().map(|advice| advice.target_fps).collect();
        let main = preset.recommendation().map(|advice| advice.target_fps);
        let mut rate = self.rate.filter(|rate| rates.contains(rate)).or(main)?;
        if rates.len() > 1 {
            let labels: Vec<String> =
                rates.iter().map(|rate| format!("Measured at {rate} fps")).collect();
            let options: Vec<_> =
                rates.iter().zip(&labels).map(|(&rate, label)| (rate, &**label, "")).collect();
            let size = vec2(220.0, CONTROL_HEIGHT);
            if ui.allocate_ui(size, |ui| choice(ui, "Rate on show", &mut rate, &options)).inner {
                self.rate = Some(rate);
            }
        }
        Some(rate)
    }
}

fn use_advice(ui: &mut Ui, settings: &Settings) -> Option<Request> {
    let live = ui.button("Try it live").on_hover_text("Watch this limiter pace a moving object");
    let code = ui
        .button("Get code or settings")
        .on_hover_text("Code to paste, or an engine's own settings");
    let live = live.clicked().then(|| Request::TryLive(settings.clone()));
    live.or_else(|| code.clicked().then(|| Request::Export(settings.clone())))
}

fn measure_longer(ui: &mut Ui, run: Option<&Measurements>, advice: &Recommendation) -> Option<f64> {
    let seconds = benchmark::longer_seconds(run.filter(|_| advice.provisional)?)?;
    let button = ui.button(format!("Measure here for {seconds} s"));
    button.on_hover_text("More frames make the answer surer").clicked().then_some(seconds)
}
