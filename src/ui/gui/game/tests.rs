use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::game::capture::RecordingNotes;
use crate::game::record::RecordingsFolder;
use crate::game::record::tests::{keep, recording, uneven};
use crate::library::time::Rate;
use crate::preset::file::Store;
use crate::ui::gui::App;
use crate::ui::gui::shared::{Page, Request};
use crate::ui::gui::testing::{click, window};

/// Steps until another thread has brought this text.
fn wait_for(harness: &mut Harness<App>, text: &str) {
    let found = (0..100_000).any(|_| {
        harness.step();
        harness.query_all_by_label_contains(text).next().is_some()
    });
    assert!(found, "`{text}` never appeared");
}

#[test]
fn an_earlier_trial_ends_in_a_sentence_a_line_and_the_preset() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    let notes =
        RecordingNotes { caps: vec![None, Some(Rate::whole(80))], ..RecordingNotes::default() };
    keep(&RecordingsFolder::of(store.folder()), &recording(&notes, uneven));
    let mut harness = window(Page::Game, Some(store));
    harness.get_by_label_contains("quake\n").click_accesskit();
    wait_for(&mut harness, "Smoother with a cap of 80 than with no cap");
    wait_for(&mut harness, " cap 80 -- ");
    click(&mut harness, "Add to preset");
    let captures = &harness.state().shared.preset.captures;
    let added: Vec<_> = captures.iter().map(|it| (it.cap_fps, &it.pacing)).collect();
    assert_eq!(serde_json::json!(added), serde_json::json!([[null, "poor"], [80.0, "good"]]));
    assert!(captures[0].figures().contains("This game does not wait"));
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
