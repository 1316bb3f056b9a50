//! A preset that holds a recorded game.

use super::{Preset, Settings, parse, to_json};
use crate::game::capture::RecordingNotes;
use crate::game::record::tests::{read, recording, streams};
use crate::library::time::{Clock, MILLISECOND as MS, Rate};

#[test]
fn a_preset_opens_with_no_warning_about_the_recordings_that_were_added_to_it() {
    let caps = vec![None, Some(Rate::whole(80))];
    let file = recording(&RecordingNotes { caps, ..RecordingNotes::default() }, |game, count| {
        game.sleep(2 * MS, 0);
        game.clock.work(if count % 20 == 0 { 30 * MS } else { 5 * MS });
    });
    let (capture, mut preset) = (read(&file), Preset::new("mine", Settings::default()));
    for stream in streams(&capture) {
        stream.summary(&capture).unwrap().add_to(&mut preset.captures);
    }
    let text = to_json(&preset);
    let opened = parse(text.as_bytes(), "mine.json").unwrap();
    assert!(opened.warnings.is_empty(), "{:?}", opened.warnings);
    assert_eq!(opened.preset.captures, preset.captures);
    assert!(
        ["cap_fps", "waits", "periodic-stutter"].iter().all(|key| text.contains(key)),
        "{text}"
    );
}
