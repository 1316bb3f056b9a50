use eframe::egui::OutputCommand;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::preset::file::{Store, open_path};
use crate::report::export::Target;
use crate::ui::gui::App;
use crate::ui::gui::shared::Page;
use crate::ui::gui::testing::{click, measured_preset, replace_text, window};

fn measured(store: Option<Store>) -> Harness<'static, App> {
    let mut harness = window(Page::Share, store);
    harness.state_mut().shared.preset = measured_preset();
    harness.run_steps(2);
    harness
}

/// What the button with this name puts on the clipboard.
fn copied_by(harness: &mut Harness<App>, button: &str) -> String {
    harness.get_by_label(button).click_accesskit();
    harness.step();
    let copied =
        harness.output().platform_output.commands.iter().find_map(|command| match command {
            OutputCommand::CopyText(text) => Some(text.clone()),
            _ => None,
        });
    harness.run_steps(2);
    copied.unwrap()
}

#[test]
fn notes_reach_the_preview_the_summary_and_the_file() {
    let mut harness = measured(None);
    replace_text(&mut harness, "Preset notes", "Stutters in town");
    harness.get_by_role_and_label(eframe::egui::Role::Label, "Stutters in town");
    let summary = copied_by(&mut harness, "Copy summary");
    assert!(summary.contains("> Stutters in town") && summary.contains("Modelled CPU"));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json");
    click(&mut harness, "Save file to attach…");
    replace_text(&mut harness, "Path", path.to_str().unwrap());
    click(&mut harness, "Save");
    assert_eq!(open_path(&path).unwrap().preset, harness.state().shared.preset);
}

#[test]
fn every_target_copies_what_the_terminal_would_write_and_shows_its_warnings() {
    let mut harness = measured(None);
    click(&mut harness, "Exports");
    for target in Target::ALL {
        click(&mut harness, target.title);
        let export = target.export(&harness.state().shared.preset).unwrap();
        for remark in
            export.warnings.iter().chain(&export.notes).map(String::as_str).chain([target.place])
        {
            harness.get_by_label(&remark.replace('`', ""));
        }
        assert_eq!(copied_by(&mut harness, "Copy"), export.text);
    }
}

#[test]
fn a_shipped_preset_changes_the_export_until_one_goes_back() {
    let mut harness = measured(None);
    click(&mut harness, "Exports");
    click(&mut harness, "Open vrr-144");
    harness.get_by_label("fps_limit=138");
    click(&mut harness, "CSV of frames");
    harness.get_by_label("This preset holds no measured frames.");
    assert!(harness.query_by_label("Copy").is_none());
    click(&mut harness, "Back to my own");
    harness.get_by_label("method,target_fps,load_threads,round,frame,interval_ns");
    // `run` panics on a page that goes on repainting.
    harness.run();
}

#[test]
fn presets_are_saved_renamed_and_deleted_and_nothing_goes_without_asking() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::at(folder.path());
    let mut harness = measured(Some(store.clone()));
    replace_text(&mut harness, "Preset name", "tower");
    click(&mut harness, "Save this preset");
    replace_text(&mut harness, "Preset notes", "second");
    click(&mut harness, "Save this preset");
    assert_eq!(store.open("tower").unwrap().preset.notes, "");
    click(&mut harness, "Replace it");
    assert_eq!(store.open("tower").unwrap().preset.notes, "second");

    click(&mut harness, "Rename or delete tower");
    click(&mut harness, "Rename…");
    replace_text(&mut harness, "New name", "desktop-60");
    click(&mut harness, "Rename");
    harness.get_by_label_contains("is the name of a shipped preset");
    replace_text(&mut harness, "New name", "desk");
    click(&mut harness, "Rename");
    click(&mut harness, "Open desk");
    harness.get_by_label("Recorded on another machine");

    click(&mut harness, "Rename or delete desk");
    click(&mut harness, "Delete…");
    assert!(store.holds("desk"));
    click(&mut harness, "Delete");
    assert!(store.list().unwrap().is_empty() && harness.query_by_label("Open desk").is_none());
}
