use eframe::egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::library::limiter::{Method, Placement};
use crate::model::live::Live;
use crate::preset::file::Store;
use crate::ui::gui::App;
use crate::ui::gui::shared::{Page, Request};
use crate::ui::gui::testing::{click, measured_preset, window};

fn live<'a>(harness: &'a Harness<App>) -> &'a Live {
    harness.state().live.live.as_ref().unwrap()
}

fn choose_limiter(harness: &mut Harness<App>, id: &str) {
    harness.get_by_role_and_label(eframe::egui::Role::ComboBox, "Limiter").click();
    harness.run_steps(2);
    click(harness, id);
}

#[test]
fn it_opens_moving_with_a_plain_difference_between_the_lanes() {
    let harness = window(Page::Live, None);
    assert!(live(&harness).main().is_moving());
    assert!(
        live(&harness).judder_ms(1).unwrap() > 10.0 && live(&harness).judder_ms(0).unwrap() < 0.01
    );
    harness.get_by_label("60.00 fps");
}

#[test]
fn another_limiter_changes_the_figures_and_comes_back_at_the_next_start() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = window(Page::Live, Some(Store::at(folder.path())));
    choose_limiter(&mut harness, "ms-truncated");
    harness.get_by_label("62.50 fps");
    harness.state_mut().remember().unwrap();
    assert_eq!(
        live(&window(Page::Live, Some(Store::at(folder.path())))).settings.method,
        Method::MsTruncated
    );
}

#[test]
fn another_placement_changes_the_input_age_and_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let mut harness = window(Page::Live, Some(Store::at(folder.path())));
    harness.get_by_label("Steady: 100% of frames are on time.");
    harness.get_by_role_and_label(eframe::egui::Role::ComboBox, "Place of the wait").click();
    harness.run_steps(2);
    click(&mut harness, "before-present");
    harness.get_by_label("16.7 ms");
    harness.state_mut().remember().unwrap();
    let again = window(Page::Live, Some(Store::at(folder.path())));
    assert_eq!(live(&again).settings.placement, Placement::BeforePresent);
}

#[test]
fn a_cap_that_is_no_rate_is_explained_and_not_taken() {
    let mut harness = window(Page::Live, None);
    harness.get_by_label("Frame cap").focus();
    harness.run_steps(2);
    harness.get_by_label("Frame cap").type_text("000");
    harness.key_press(Key::Enter);
    harness.run_steps(3);
    harness.get_by_label_contains("from 0.001 to 10,000");
    assert_eq!(live(&harness).settings.fps.to_string(), "60");
}

#[test]
fn a_paused_page_asks_for_no_repaint() {
    let mut harness = window(Page::Live, None);
    assert!(harness.run_ok().is_none());
    harness.key_press(Key::Space);
    harness.run();
    harness.get_by_label("Resume");
}

#[test]
fn a_replay_says_that_it_is_simulated_and_leaving_the_page_ends_the_loop() {
    let mut harness = window(Page::Live, None);
    harness.state_mut().shared.ask(Request::Replay(Box::new(measured_preset())));
    harness.run_steps(3);
    harness.get_by_label_contains("Replaying the sleeps measured in");
    choose_limiter(&mut harness, "sleep");
    assert!((live(&harness).main().readings().unwrap().achieved_fps - 59.78).abs() < 0.02);
    click(&mut harness, "Benchmark");
    assert!(harness.state().live.live.is_none());
}

#[test]
fn two_placements_are_compared_with_work_that_shows_their_difference() {
    let mut harness = window(Page::Live, None);
    harness.get_by_role_and_label(eframe::egui::Role::ComboBox, "Compare with").click();
    harness.run_steps(2);
    click(&mut harness, "before-present");
    harness.get_by_label("With before-present: 60.00 fps, 100.0% on time, input age 16.7 ms.");
    harness.get_by_label_contains("The work varies, so try just-in-time");
}

#[test]
fn an_opened_preset_runs_here_until_it_leaves_the_show() {
    let mut harness = window(Page::Live, None);
    choose_limiter(&mut harness, "spin");
    let mut opened = measured_preset();
    (opened.measurements, opened.settings.fps) = (None, "40".parse().unwrap());
    harness.state_mut().shared.show_opened(opened);
    harness.run_steps(3);
    harness.get_by_label("40.00 fps");
    harness.state_mut().shared.show_own();
    harness.run_steps(3);
    harness.get_by_label("60.00 fps");
    assert_eq!(live(&harness).settings.method, Method::Spin);
    click(&mut harness, "My game stutters");
    assert_eq!(harness.state().page, Page::Game);
}
