//! The Motion page, as a person uses it.

use eframe::egui::{Key, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::own::Own;
use crate::base::display::Display;
use crate::library::limiter::{Method, Placement};
use crate::model::live::Experiment;
use crate::model::motion::Refresh;
use crate::model::simulate::JudderMap;
use crate::model::timestep::Mode;
use crate::preset::file::Preset;
use crate::ui::gui::App;
use crate::ui::gui::shared::Page;
use crate::ui::gui::testing::{click, measured_preset, window};

/// On the first experiment.
fn motion() -> Harness<'static, App> {
    let mut harness = window(Page::Motion, None);
    choose(&mut harness, "Experiment", Experiment::ALL[0].name);
    harness
}

fn press(harness: &mut Harness<App>, role: Role, name: &str) {
    harness.get_by_role_and_label(role, name).click_accesskit();
    harness.run_steps(3);
}

fn choose(harness: &mut Harness<App>, list: &str, option: &str) {
    press(harness, Role::ComboBox, list);
    press(harness, Role::Button, option);
    harness.key_press(Key::Escape);
    harness.run_steps(2);
}

fn frame_on_show(harness: &Harness<App>) -> u64 {
    harness.state().motion.lab.lanes()[0].marks().next().unwrap().number
}

#[test]
fn an_experiment_moves_and_is_labelled_as_a_slowed_simulation() {
    let mut harness = motion();
    harness.get_by_label("Simulated on “ideal” (model)");
    harness.get_by_label("Shown at 0.42×");
    assert_eq!(harness.query_all_by_label("Interpolation adds").count(), 4);
    assert_eq!(harness.query_all_by_label("1.00×").count(), 4);
    let before = frame_on_show(&harness);
    harness.run_steps(4);
    assert!((59..=61).contains(&(frame_on_show(&harness) - before)));
}

#[test]
fn the_own_lanes_have_vsync_only_where_it_was_advised() {
    for (hz, fixed_rate, refresh) in [(120, false, Refresh::Vsync), (50, true, Refresh::Free)] {
        let mut preset = measured_preset();
        crate::preset::benchmark::rank_with(&mut preset, |settings| {
            settings.set_display(Display::fixed(crate::Rate::whole(hz)));
            settings.fixed_rate = fixed_rate;
        });
        assert_eq!(Own::new(preset.settings.clone(), &preset).lab.setup.display.refresh, refresh);
    }
}

#[test]
fn it_opens_on_the_persons_own_settings_and_follows_them() {
    let mut harness = window(Page::Benchmark, None);
    let mut preset = measured_preset();
    let settings = &mut preset.settings;
    (settings.fps, settings.work) = ("144".parse().unwrap(), "3ms..5ms".parse().ok());
    (settings.limiter.method, settings.timestep.mode) = ("hybrid".into(), "predictive".into());
    settings.placement = Some("just-in-time".into());
    harness.state_mut().shared.preset = preset.clone();
    press(&mut harness, Role::Button, "Motion");
    harness.get_by_label("predictive (yours)");
    harness.get_by_label_contains("(replay)");
    let setup = harness.state().motion.lab.settings.setup.clone();
    assert_eq!((setup.method, setup.placement), (Method::Hybrid, Placement::JustInTime));
    assert_eq!((setup.fps, Some(setup.knobs.work)), (preset.settings.fps, preset.settings.work));

    // An experiment outlasts a visit to another page, unless the settings change there.
    choose(&mut harness, "Experiment", Experiment::ALL[1].name);
    click(&mut harness, "Live");
    press(&mut harness, Role::Button, "Motion");
    assert!(Experiment::ALL[1].is(&harness.state().motion.lab.settings));
    click(&mut harness, "Live");
    choose(&mut harness, "Place of the wait", "before-present");
    press(&mut harness, Role::Button, "Motion");
    let setup = &harness.state().motion.lab.settings.setup;
    assert_eq!((setup.placement, setup.logic.to_string()), (Placement::BeforePresent, "60".into()));

    harness.state_mut().shared.preset.settings.timestep.mode = "future".into();
    harness.run_steps(3);
    harness.get_by_label_contains("does not know the setting “future”");
    assert_eq!(harness.state().motion.lab.settings.setup.placement, Placement::JustInTime);
}

#[test]
fn any_lanes_can_be_picked_and_none_is_an_empty_state() {
    let mut harness = motion();
    for mode in Mode::ALL {
        press(&mut harness, Role::Button, mode.id());
    }
    assert_eq!(harness.query_all_by_label_contains(" animation error").count(), 5);
    harness.get_by_label("threaded scene");
    for mode in harness.state().motion.lab.settings.setup.modes.clone() {
        press(&mut harness, Role::Button, mode.id());
    }
    harness.get_by_label("No lanes");
    harness.run();
}

#[test]
fn paused_it_stops_repainting_and_steps_one_frame_at_a_time() {
    let mut harness = motion();
    harness.key_press(Key::Space);
    harness.run();
    let before = frame_on_show(&harness);
    click(&mut harness, "Step");
    assert_eq!(frame_on_show(&harness), before + 1);
    click(&mut harness, "Resume");
    assert!(frame_on_show(&harness) > before + 10);
}

#[test]
fn keeping_previews_still_pauses_it_until_it_is_resumed() {
    let mut harness = motion();
    harness.state_mut().shared.still = true;
    harness.run();
    click(&mut harness, "Resume");
    assert!(harness.state().motion.lab.is_moving());
}

#[test]
fn a_hitch_widens_the_plots_and_a_reset_forgets_it() {
    let mut harness = motion();
    click(&mut harness, "Hitch");
    assert_eq!(harness.state().motion.lab.error_scale(), 500_000_000);
    click(&mut harness, "Reset");
    assert_eq!(harness.state().motion.lab.error_scale(), 10_000_000);
}

#[test]
fn every_experiment_draws_and_its_scene_tells_its_figures() {
    let mut harness = motion();
    for experiment in Experiment::ALL.iter().rev() {
        choose(&mut harness, "Experiment", experiment.name);
        assert!(experiment.is(&harness.state().motion.lab.settings), "{}", experiment.name);
        harness.get_by_label(&experiment.look_for.replace('`', ""));
    }
    choose(&mut harness, "Scene", "sprite");
    harness
        .get_by_label("interpolated scene. By frame count: 28.80 fps. By elapsed time: 12.00 fps");
}

#[test]
fn a_limiter_that_the_host_lacks_says_why() {
    let mut harness = motion();
    click(&mut harness, "Machine");
    choose(&mut harness, "Host", "macos (model)");
    choose(&mut harness, "Limiter", Method::Timerfd.id());
    harness.get_by_label_contains("timerfd cannot run on macos: it exists only on Linux");
    harness.run();
}

#[test]
fn the_preset_on_show_can_be_replayed() {
    let mut harness = motion();
    harness.state_mut().shared.preset = Preset { name: "theirs".to_owned(), ..measured_preset() };
    click(&mut harness, "Machine");
    choose(&mut harness, "Host", "theirs (replay)");
    harness.get_by_label("Simulated on “theirs” (replay)");
}

#[test]
fn the_map_fills_in_lists_the_safe_rates_and_then_holds_still() {
    let mut harness = motion();
    click(&mut harness, "Judder map");
    harness.run_steps(JudderMap::DISPLAY_HZ.len());
    harness.run();
    harness.get_by_label("60, 120, 180, 240");
    harness.get_by_label("Judder map of fixed").click();
    harness.run_steps(3);
    let setup = &harness.state().motion.lab.settings.setup;
    assert!(setup.modes.contains(&Mode::Fixed) && setup.logic.as_f64() > 100.0, "{setup:?}");
}
