//! The whole window with no display, for the tests of every page.

use eframe::egui::{Event, Key, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::App;
use super::shared::Page;
use crate::machine::measure::Host;
use crate::machine::measure::testing::{FINE, measure, plan};
use crate::model::live::FrameSource;
use crate::model::simulate::Machine;
use crate::preset::file::{Preset, Settings, Store};

/// The window at its smallest, on a page. Live runs on the virtual clock, a quarter second a step.
pub fn window(page: Page, store: Option<Store>) -> Harness<'static, App> {
    let app = App::new(store, FrameSource::Simulated(Machine::ideal()));
    let builder = Harness::builder()
        .with_size(vec2(1_000.0, 640.0))
        .with_context_setup(super::theme::install);
    let mut harness = builder.build_ui_state(|ui, app: &mut App| app.show(ui), app);
    harness.state_mut().shared.ask(super::shared::Request::Go(page));
    harness.run_steps(3);
    harness
}

/// Uses the control with this name, even if it is scrolled out of sight, and lets the window settle.
pub fn click(harness: &mut Harness<App>, name: &str) {
    harness.get_by_label(name).click_accesskit();
    harness.run_steps(3);
}

pub fn replace_text(harness: &mut Harness<App>, field: &str, text: &str) {
    harness.get_by_label(field).focus();
    harness.run_steps(2);
    harness.key_press_modifiers(eframe::egui::Modifiers::COMMAND, Key::A);
    harness.event(Event::Text(text.to_owned()));
    harness.run_steps(3);
}

/// A preset with a whole run in it, from a modelled machine.
pub fn measured_preset() -> Preset {
    let host = Host {
        os: "Model".to_owned(),
        cpu: "Modelled CPU".to_owned(),
        cores: Some(4),
        ..Host::default()
    };
    crate::preset::benchmark::preset(&Settings::default(), (host, measure(&plan(60), FINE)), None)
}
