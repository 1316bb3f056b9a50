use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::game::capture::RecordingNotes;
use crate::game::record::RecordingsFolder;
use crate::game::record::tests::{keep, recording, uneven};
use crate::library::time::{Clock, MILLISECOND as MS, Nanos, Rate};
use crate::preset::file::Store;
use crate::ui::gui::App;
use crate::ui::gui::shared::{Page, Request};
use crate::ui::gui::testing::{click, replace_text, window};

/// Steps until another thread has brought this text.
fn wait_for(harness: &mut Harness<App>, text: &str) {
    let found = (0..6_000).any(|_| {
        harness.step();
        std::thread::park_timeout(std::time::Duration::from_millis(10));
        harness.query_all_by_label_contains(text).next().is_some()
    });
    assert!(found, "`{text}` never appeared");
}

/// The Game page, showing the one recording that is kept.
fn showing(file: &[u8]) -> (Harness<'static, App>, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    keep(&RecordingsFolder::of(store.folder()), file);
    let mut harness = window(Page::Game, Some(store));
    harness.set_size(eframe::egui::vec2(1_240.0, 760.0));
    harness.get_by_label_contains("quake\n").click_accesskit();
    wait_for(&mut harness, "Next step");
    harness.run_steps(4);
    (harness, folder)
}

fn with_hitches() -> Vec<u8> {
    recording(&RecordingNotes::default(), |game, count| {
        game.clock.work(if count % 100 == 70 { 60 * MS + count as Nanos * 10_000 } else { 4 * MS });
        game.sleep_to_deadline(16_666_667);
    })
}

#[test]
fn a_result_fits_one_screen_in_its_order_and_a_click_zooms_to_a_hitch() {
    let (mut harness, _folder) = showing(&with_hitches());
    let parts = [
        " hitches in ",
        "Timeline of frame times",
        "Next step",
        "The longest come first",
        "For developers",
    ];
    let rects = parts.map(|part| harness.get_by_label_contains(part).rect());
    assert!(rects.map(|rect| rect.top()).is_sorted() && rects[4].bottom() < 760.0, "{rects:?}");
    assert!(rects[1].height() > 200.0 && harness.query_by_label("How the game waits").is_none());
    let second = harness.get_all_by_label_contains(" ms at ").nth(1).unwrap();
    let name = second.accesskit_node().label().unwrap();
    second.click_accesskit();
    harness.run_steps(3);
    let at = name.split(" at ").nth(1).unwrap().split(',').next().unwrap();
    harness.get_by_label_contains(&format!("The frame at {at}"));
    click(&mut harness, "Zoom out");
    assert!(harness.query_by_label_contains(&format!("The frame at {at}")).is_none());
}

#[test]
fn a_trial_ends_in_one_step_and_a_bug_report_that_opens_with_its_timelines() {
    let notes =
        RecordingNotes { caps: vec![None, Some(Rate::whole(80))], ..RecordingNotes::default() };
    let (mut harness, folder) = showing(&recording(&notes, uneven));
    harness.get_by_label_contains(" cap 80 -- ");
    harness.get_by_label("Save a shortcut");
    assert!(harness.query_by_label_contains("Try a cap").is_none());
    click(&mut harness, "Save bug report…");
    let suggested = harness.get_by_label("Path").value().unwrap();
    assert!(suggested.ends_with("quake-capped-at-80-fps.json"), "{suggested}");
    let path = folder.path().join("report.json");
    replace_text(&mut harness, "Path", path.to_str().unwrap());
    click(&mut harness, "Save");

    let mut reader = window(Page::Live, None);
    reader.state_mut().open(vec![path]);
    reader.run_steps(4);
    reader.get_by_label_contains("Smoother with a cap of 80 than with no cap");
    assert_eq!(reader.get_all_by_label("Timeline of frame times").count(), 2);
    click(&mut reader, "Export…");
    click(&mut reader, "Exports");
    reader.get_by_label("fps_limit=80");
}

#[test]
fn a_trial_starts_the_recordings_own_command_and_not_the_one_in_the_box() {
    let (mut harness, folder) = showing(&recording(&RecordingNotes::default(), uneven));
    "another-game".clone_into(&mut harness.state_mut().game.form.command);
    let kept = RecordingsFolder::of(folder.path());
    let launch = kept.launch_of(&kept.list()[0].path).unwrap();
    // The page is drawn alone, so that its request is seen and no game starts.
    let App { mut game, mut shared, .. } = harness.into_state();
    let builder = Harness::builder().with_size([1_240.0, 760.0]);
    let mut page = builder
        .with_context_setup(crate::ui::gui::theme::install)
        .build_ui(|ui| game.show(ui, &mut shared));
    let is_trial = |node: &egui_kittest::kittest::AccessKitNode<'_>| {
        node.label().is_some_and(|label| label.starts_with("Try a cap of"))
    };
    page.get_by(is_trial).click_accesskit();
    page.run_steps(2);
    drop(page);
    let [Request::Record { launch: started, caps }] = &shared.requests[..] else { panic!() };
    assert_eq!((started, caps.len()), (&launch, 2));
}

#[test]
fn a_recording_shows_its_result_in_the_list_and_is_renamed_and_deleted() {
    let (mut harness, folder) = showing(&with_hitches());
    // A system that cannot record would say that in place of the form.
    harness.state_mut().game.unavailable = None;
    wait_for(&mut harness, "just now: ");
    click(&mut harness, "Rename or delete quake");
    click(&mut harness, "Rename…");
    replace_text(&mut harness, "New name", "before the patch");
    click(&mut harness, "Rename");
    click(&mut harness, "Rename or delete before the patch");
    click(&mut harness, "Delete…");
    assert_eq!(RecordingsFolder::of(folder.path()).list().len(), 1);
    click(&mut harness, "Delete");
    assert_eq!(RecordingsFolder::of(folder.path()).list(), []);
    harness.get_by_label("Command");
}

#[test]
fn a_failure_under_steam_is_shown() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    RecordingsFolder::of(store.folder()).note_failure("quake is a 32-bit program");
    let mut harness = window(Page::Game, Some(store));
    // A system that cannot record would say that instead.
    harness.state_mut().game.unavailable = None;
    harness.run_steps(2);
    harness.get_by_label("The last recording failed: quake is a 32-bit program.");
}

#[test]
fn a_command_is_split_as_a_shell_would() {
    let words = |command| super::form::words(command).map(|words| words.join("|".as_ref()));
    assert_eq!(words("game --level 'two words'").unwrap(), "game|--level|two words");
    assert_eq!(words("FAST=1 game").unwrap(), "env|FAST=1|game");
    assert_eq!(words("game 'open"), None);
}

#[test]
fn the_display_is_asked_for_only_once() {
    let mut harness = window(Page::Game, None);
    let display = (Some(Rate::whole(165)), true);
    let app = harness.state_mut();
    (app.game.form.display_hz, app.game.form.vrr) = display;
    app.shared.ask(Request::Go(Page::Benchmark));
    harness.run_steps(3);
    let form = &harness.state().benchmark.form;
    assert_eq!((form.display_hz, form.vrr), display);
}
