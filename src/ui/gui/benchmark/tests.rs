use eframe::egui::Event;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::preset::file::{Store, to_json};
use crate::ui::gui::App;
use crate::ui::gui::shared::Page;
use crate::ui::gui::testing::{click, measured_preset, window};

fn with_own_run(store: Option<Store>) -> Harness<'static, App> {
    let mut harness = window(Page::Benchmark, store);
    harness.state_mut().shared.preset = measured_preset();
    harness.run();
    harness
}

#[test]
fn before_a_run_the_page_explains_itself_and_stays_still() {
    let mut harness = window(Page::Benchmark, None);
    harness.run();
    harness.get_by_label("Nothing measured yet");
    assert!(harness.query_by_label("Show the evidence").is_none());
}

#[test]
fn a_vrr_display_changes_the_cap_with_no_new_run() {
    let mut harness = with_own_run(None);
    harness.get_by_label("Cap your game at 60 fps");
    harness.get_by_label("Display rate: common rates").click();
    harness.run_steps(2);
    click(&mut harness, "60");
    harness.get_by_label_contains("Turn vsync on");
    click(&mut harness, "It has G-SYNC or FreeSync");
    harness.get_by_label("Cap your game at 59 fps");
    assert!(!harness.state().benchmark.is_running());
}

#[test]
fn another_goal_ranks_the_run_again() {
    let mut harness = with_own_run(None);
    click(&mut harness, "Smooth");
    assert_eq!(harness.state().shared.preset.recommendations[0].tolerance_us, Some(50.0));
    harness.get_by_label_contains("(on time: error up to 50 µs)");
}

#[test]
fn a_column_sorts_the_table_both_ways() {
    let mut harness = with_own_run(None);
    let above = |harness: &Harness<App>| {
        harness.get_by_label("Try live: sleep-deadline").rect().top()
            < harness.get_by_label("Try live: timerfd").rect().top()
    };
    click(&mut harness, "Method");
    assert!(above(&harness));
    click(&mut harness, "Method");
    assert!(!above(&harness));
}

#[test]
fn a_row_can_be_tried_live() {
    let mut harness = with_own_run(None);
    click(&mut harness, "Show the evidence");
    harness.get_all_by_label("Try live: ms-rounded").last().unwrap().click_accesskit();
    harness.run_steps(3);
    assert_eq!(harness.state().page, Page::Live);
    harness.get_by_label("58.82 fps");
}

#[test]
fn a_pasted_preset_is_marked_as_another_machines_and_the_own_run_is_kept() {
    let mut harness = window(Page::Live, None);
    harness.event(Event::Paste(format!(
        "It stutters:\n```json\n{}\n```",
        to_json(&measured_preset())
    )));
    harness.run_steps(3);
    harness.get_by_label_contains("Recorded on another machine: Modelled CPU");
    harness.get_by_label("Show the evidence");
    click(&mut harness, "Back to my run");
    harness.get_by_label("Nothing measured yet");
}

#[test]
fn a_broken_file_gets_a_message_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("broken.json");
    std::fs::write(
        &path,
        r#"{"format": "tickscope-preset", "version": 1, "settings": {"fps": 0}}"#,
    )
    .unwrap();
    let mut harness = with_own_run(None);
    harness.state_mut().open(vec![path]);
    harness.run();
    harness.get_by_label_contains("settings.fps");
    assert!(!harness.state().shared.opened);
}

#[test]
fn the_last_run_comes_back_and_can_be_exported_by_a_typed_path() {
    let folder = tempfile::tempdir().unwrap();
    with_own_run(Some(Store::at(folder.path()))).state_mut().remember().unwrap();
    let mut harness = window(Page::Benchmark, Some(Store::at(folder.path())));
    click(&mut harness, "Export preset…");
    let path = folder.path().join("out.json");
    harness.get_by_label("Path").set_text_value_accesskit(path.to_str().unwrap());
    harness.run_steps(2);
    click(&mut harness, "Save");
    assert_eq!(crate::preset::file::open_path(&path).unwrap().preset, measured_preset());
}

#[test]
fn a_stopped_run_does_not_displace_a_whole_one() {
    let mut harness = with_own_run(None);
    let mut stopped = measured_preset();
    stopped.measurements.as_mut().unwrap().partial = true;
    super::adopt(stopped, &mut harness.state_mut().shared);
    harness.run();
    harness.get_by_label_contains("Partial run");
    assert_eq!(*harness.state().shared.own(), measured_preset());
}

#[test]
fn notes_outlive_the_window_and_a_second_window_does_not_undo_them() {
    let folder = tempfile::tempdir().unwrap();
    let open = || window(Page::Benchmark, Some(Store::at(folder.path())));
    let (mut first, mut second) = (open(), open());
    first.state_mut().shared.preset.notes.push_str("It stutters");
    first.state_mut().remember().unwrap();
    second.state_mut().remember().unwrap();
    assert_eq!(open().state().shared.preset.notes, "It stutters");
}

#[test]
fn the_verdict_leads_straight_to_code() {
    let mut harness = with_own_run(None);
    click(&mut harness, "Get code or settings");
    harness.get_by_label("main.rs");
}

#[test]
fn a_measuring_thread_that_dies_is_reported_and_the_next_success_takes_the_error_away() {
    let mut harness = with_own_run(None);
    let worker = crate::machine::measure::Worker {
        events: std::sync::mpsc::channel().1,
        cancel: crate::machine::measure::Cancel::default(),
    };
    let (settings, progress, so_far, view) = Default::default();
    harness.state_mut().benchmark.running =
        Some(super::Running { worker, settings, progress, so_far, view });
    harness.run_steps(3);
    harness.get_by_label_contains("the measuring thread ended without a result");
    harness.event(Event::Paste(to_json(&measured_preset())));
    harness.run_steps(3);
    assert!(harness.query_by_label_contains("the measuring thread").is_none());
}
