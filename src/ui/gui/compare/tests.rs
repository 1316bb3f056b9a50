use std::path::PathBuf;

use eframe::egui::{Key, Role, pos2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use tempfile::TempDir;

use crate::preset::file::to_json;
use crate::ui::gui::App;
use crate::ui::gui::shared::Page;
use crate::ui::gui::testing::{measured_preset, window};

/// Steps until every thread of the page has delivered.
fn settle(harness: &mut Harness<App>) {
    let mut quiet = 0;
    while quiet < 3 {
        harness.step();
        let page = &harness.state().compare;
        let capture_shown =
            page.files.shown.and_then(|id| page.files.get(id)?.entry.capture()).is_some();
        let busy = page.files.is_loading()
            || page.summary.as_ref().is_some_and(super::SummaryView::is_working)
            || (page.files.shown.is_none()
                && page.files.all.len() > 1
                && page.side_by_side.is_working())
            || (capture_shown && page.capture.is_working());
        quiet = if busy && harness.state().page == Page::Compare { 0 } else { quiet + 1 };
    }
}

fn click(harness: &mut Harness<App>, name: &str) {
    harness.get_by_label(name).click_accesskit();
    settle(harness);
}

fn choose(harness: &mut Harness<App>, list: &str, option: &str) {
    harness.get_by_role_and_label(Role::ComboBox, list).click();
    harness.run_steps(2);
    click(harness, option);
}

fn type_into(harness: &mut Harness<App>, field: &str, text: &str) {
    harness.get_by_role_and_label(Role::TextInput, field).focus();
    harness.run_steps(2);
    harness.key_press_modifiers(eframe::egui::Modifiers::COMMAND, Key::A);
    harness.get_by_role_and_label(Role::TextInput, field).type_text(text);
    harness.key_press(Key::Enter);
    settle(harness);
}

/// The page with these files opened together.
fn opened(files: &[(&str, &str)]) -> (Harness<'static, App>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let write = |(name, text): &(&str, &str)| -> PathBuf {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let mut harness = window(Page::Compare, None);
    harness.state_mut().open(files.iter().map(write).collect());
    settle(&mut harness);
    (harness, folder)
}

/// A loading screen of 2 s, then a game at 17 ms a frame beside a compositor at 10 ms.
fn game() -> String {
    "Application,MsBetweenPresents,MsBetweenDisplayChange\n".to_owned()
        + &"game.exe,500,500\n".repeat(4)
        + &"game.exe,17,20\ndwm.exe,10,10\n".repeat(400)
}

fn shows(harness: &Harness<App>, text: &str) -> bool {
    harness.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn a_capture_shows_its_cause_and_follows_the_stream_series_and_range() {
    let (mut harness, _folder) = opened(&[("game.csv", &game())]);
    assert!(shows(&harness, "The limiter counts in whole milliseconds"));
    type_into(&mut harness, "Range", "5.4s..");
    assert!(shows(&harness, "200 frames of play"));
    click(&mut harness, "Displayed");
    click(&mut harness, "Show the evidence");
    assert!(shows(&harness, "20.00"));
    choose(&mut harness, "Stream", "2. dwm.exe, 400 frames");
    assert!(shows(&harness, "100.0 fps") && !shows(&harness, "The limiter counts"));
    // A page that is still asks for no repaint, or this would not return.
    harness.run();
}

#[test]
fn dragging_across_the_timeline_judges_only_that_stretch() {
    let (mut harness, _folder) = opened(&[("game.csv", &game())]);
    let plot = harness.get_all_by_label("Timeline of frame times").next().unwrap().rect();
    let [from, to] = [0.5, 0.9].map(|x| pos2(plot.lerp_inside([x, 0.0]).x, plot.top() + 20.0));
    harness.hover_at(from);
    harness.drag_at(from);
    harness.run_steps(2);
    harness.hover_at(to);
    harness.run_steps(2);
    harness.drop_at(to);
    settle(&mut harness);
    assert!(shows(&harness, " frames of play") && !shows(&harness, "400 frames of play"));
    click(&mut harness, "Whole");
    assert!(shows(&harness, "400 frames of play"));
}

#[test]
fn a_capture_goes_beside_this_machine_and_onto_the_live_page() {
    let (mut harness, _folder) = opened(&[("game.csv", &game())]);
    harness.state_mut().shared.preset = measured_preset();
    settle(&mut harness);
    click(&mut harness, "Show the evidence");
    assert!(shows(&harness, "% of the game's frames are within"));
    click(&mut harness, "More");
    click(&mut harness, "Play on the Live page");
    assert!(shows(&harness, "Playing the frame times captured in game.csv"));
}

#[test]
fn two_presets_and_a_capture_show_what_differs_and_lead_to_a_replay() {
    let mut theirs = measured_preset();
    theirs.host.as_mut().unwrap().cores = Some(64);
    let files = [
        ("mine.json", to_json(&measured_preset())),
        ("theirs.json", to_json(&theirs)),
        ("game.csv", "17\n".repeat(400)),
    ];
    let (mut harness, _folder) =
        opened(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    assert!(shows(&harness, "Logical cores") && !shows(&harness, "Modelled CPU"));
    assert!(shows(&harness, "theirs.json is about as smooth as mine.json"));
    assert!(shows(&harness, "It runs at 58.8 fps instead of 60.0."));
    click(&mut harness, "List what is the same");
    assert!(shows(&harness, "Modelled CPU"));
    choose(&mut harness, "Method", "sleep");
    assert!(shows(&harness, "sleep at 60 fps, idle"));
    click(&mut harness, "Remove C: game.csv");
    assert!(!shows(&harness, "It runs at 58.8 fps"));
    harness.run();
    click(&mut harness, "Replay its machine: B");
    assert!(shows(&harness, "Replaying the sleeps measured in"));
}

#[test]
fn a_sampled_log_explains_itself_and_cannot_be_played() {
    let log = include_str!("../../../../tests/fixtures/captures/mangohud-sampled.csv");
    let (mut harness, _folder) = opened(&[("sampled.csv", log)]);
    assert!(shows(&harness, "log_interval=0") && !shows(&harness, "Timeline"));
    click(&mut harness, "More");
    assert!(harness.get_by_label("Play on the Live page").accesskit_node().is_disabled());
}

#[test]
fn a_file_that_cannot_be_read_says_why_and_the_others_still_open() {
    let (mut harness, _folder) =
        opened(&[("notes.txt", "hello"), ("frames.txt", "16\nNA\n17\n18\n")]);
    assert!(shows(&harness, "notes.txt: line 1: no frame times found"));
    assert!(shows(&harness, "3 frames") && shows(&harness, "Skipped 1 row"));
    click(&mut harness, "Remove A: frames.txt");
    assert!(shows(&harness, "Nothing to compare yet"));
}

#[test]
fn the_same_preset_is_listed_once() {
    let mut harness = window(Page::Compare, None);
    harness.state_mut().shared.preset = measured_preset();
    harness.step();
    click(&mut harness, "Add this machine");
    harness
        .state_mut()
        .compare
        .add(crate::preset::compare::Entry::under_own_name(measured_preset()));
    settle(&mut harness);
    assert_eq!(harness.state().compare.files.all.len(), 1);
    assert!(shows(&harness, "Cap your game") && !shows(&harness, "Add this machine"));
}

#[test]
fn the_target_rate_and_the_display_change_the_verdict() {
    let (mut harness, _folder) = opened(&[("game.csv", &"16.6667\n".repeat(400))]);
    assert!(shows(&harness, "Smooth at 60.0 fps"));
    type_into(&mut harness, "Display rate", "144");
    assert!(shows(&harness, "does not divide the display's 144 Hz") && shows(&harness, "48 fps"));
    click(&mut harness, "G-SYNC or FreeSync was on");
    assert!(shows(&harness, "Smooth at 60.0 fps"));
    type_into(&mut harness, "Target rate", "72");
    assert!(shows(&harness, "under the target of 72 fps"));
}

#[test]
fn two_captures_lead_with_the_answer_above_their_timelines() {
    let before = ("4.1\n".repeat(49) + "30.3\n").repeat(20);
    let (mut harness, _folder) =
        opened(&[("before.csv", &before), ("after.csv", &"7.09\n".repeat(650))]);
    let answer = "after.csv is smoother than before.csv: hitches fell from 20 to 0.";
    let top = |name| harness.get_all_by_label(name).next().unwrap().rect().top();
    assert!([answer, "Timeline of frame times", "Figures"].map(top).is_sorted());
    assert!(shows(&harness, "Verdict: smoother") && shows(&harness, "(better) 141.0 fps"));
    type_into(&mut harness, "Target rate", "144");
    assert!(shows(&harness, "Its pacing is still poor."));
}

#[test]
fn a_table_with_no_clear_column_asks_for_one_and_can_be_read_again() {
    let table = "sim,gpu\n".to_owned() + &"12.5,4.1\n".repeat(200);
    let (mut harness, _folder) = opened(&[("own.csv", &table)]);
    choose(&mut harness, "Column", "sim");
    click(&mut harness, "Read the file");
    assert!(shows(&harness, "80.0 fps") && !shows(&harness, "Which column"));
    click(&mut harness, "Column and unit…");
    choose(&mut harness, "Column", "gpu");
    click(&mut harness, "Read the file");
    assert!(shows(&harness, "243.9 fps"));
    assert_eq!(harness.state().compare.files.all.len(), 1);
}

#[test]
fn more_than_four_presets_are_summarized_and_a_reporter_gets_a_reply() {
    let texts: Vec<_> = crate::preset::fleet::tests::fifteen()
        .iter()
        .map(|source| (source.file.clone(), to_json(&*source.open().unwrap())))
        .collect();
    let files: Vec<_> = texts.iter().map(|(name, text)| (&**name, &**text)).collect();
    assert!(opened(&files[..4]).0.state().compare.summary.is_none());
    let (mut harness, folder) = opened(&files);
    harness.get_by_label("Ship hybrid");
    click(&mut harness, "Close the summary");
    harness.state_mut().open(vec![folder.path().to_owned()]);
    settle(&mut harness);
    harness.get_all_by_label("Choose: 14.json").next().unwrap().click_accesskit();
    settle(&mut harness);
    harness.get_by_label_contains("The default does not suit them.");
    click(&mut harness, "Copy a reply");
    harness.get_by_label_contains("The reply was copied.");
}
