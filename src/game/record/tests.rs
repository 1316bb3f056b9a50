//! Modelled games go through the ring, the file and its reader, on the virtual clock.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::caps::Turns;
use super::collector::Collector;
use super::*;
use crate::base::display::Display;
use crate::base::system::game::Launcher;
use crate::game::capture::{self, Capture, Input, Intent, Progress, Selection};
use crate::game::verdict::{Analysis, Outcome, Trials};
use crate::library::probe::ring::Ring;
use crate::library::probe::tests::{ModelGame, memory};
use crate::library::time::{Clock, Rate};
use crate::library::time::{MICROSECOND as US, MILLISECOND as MS, SECOND};

/// The file of a game that does `frame` before each present, for twelve seconds.
pub fn recording(
    notes: &RecordingNotes,
    mut frame: impl FnMut(&mut ModelGame<'_>, i64),
) -> Vec<u8> {
    let (memory, control, mut file) = (memory(), Control::default(), Vec::new());
    let (ring, length) = (Ring::new(&memory).unwrap(), Some(12 * SECOND));
    let mut collector = Collector::new(ring, &control, &mut file, notes, length).unwrap();
    let (mut game, mut turns) = (ModelGame::new(ring), Turns::new(notes.caps.clone(), length, 1));
    collector.set_cap(turns.cap(), game.clock.now());
    for count in 0.. {
        let now = game.clock.now();
        collector.collect(now).unwrap();
        if collector.countdown.is_complete(now) {
            break;
        }
        if collector.countdown.game().is_some_and(|window| turns.advance(window, now)) {
            collector.set_cap(turns.cap(), now);
        }
        frame(&mut game, count);
        game.present(100 * US);
    }
    file
}

/// Works for 3 ms, and for 11 ms on every other frame.
pub fn uneven(game: &mut ModelGame<'_>, count: i64) {
    game.clock.work(3 * MS + count % 2 * 8 * MS);
}

pub fn read(file: &[u8]) -> Capture {
    capture::read(Input::new("test", file, &Progress::default()).unwrap()).unwrap()
}

pub fn streams(capture: &Capture) -> Vec<Analysis> {
    Outcome::of(capture, Selection::default()).unwrap().with_every_stream(capture).streams
}

fn waits(fps: Option<u64>, frame: impl FnMut(&mut ModelGame<'_>, i64)) -> Value {
    let intent = Intent { fps: fps.map(Rate::whole), ..Intent::default() };
    let capture = read(&recording(&RecordingNotes { intent, ..RecordingNotes::default() }, frame));
    json!(streams(&capture)[0].waits)
}

#[test]
fn a_game_that_sleeps_whole_milliseconds_is_told_so() {
    let found = waits(Some(60), |game, _| {
        game.clock.work(840 * US);
        game.sleep(15 * MS, 60 * US);
    });
    let summary = found["summary"].as_str().unwrap();
    assert!(
        summary.starts_with("This game sleeps whole milliseconds, so its cap of 60 runs at 62.5."),
        "{summary}"
    );
    let figures =
        ["style", "sleeps_per_frame", "whole_ms", "requested_ms", "oversleep_us", "nearest_method"];
    let expected =
        json!(["one-sleep", 1.0, true, {"p50": 15.0}, {"p50": 60.0, "p99": 60.0}, "ms-truncated"]);
    assert_eq!(json!(figures.map(|key| &found[key])), expected);
}

#[test]
fn a_game_with_a_limiter_of_its_own_is_advised_the_cap_that_it_meant() {
    let file = recording(&RecordingNotes::default(), |game, count| {
        // Frames start every 16 ms, and their work takes from 1 to 5 ms.
        let work = |count: i64| MS + fastrand::Rng::with_seed(count as u64).i64(0..4 * MS);
        game.sleep(10 * MS, 0);
        game.clock.stall(5_900 * US - work(count - 1));
        game.clock.work(work(count));
    });
    let found = json!(streams(&read(&file))[0]);
    assert_eq!(
        (&found["advised_cap_fps"], &found["pacing"]),
        (&json!(60.0), &json!("poor")),
        "{found}"
    );
    assert!(found["findings"].to_string().contains("Its limiter does not keep"), "{found}");
}

#[test]
fn a_loading_picture_neither_uses_up_the_seconds_nor_enters_the_figures() {
    let file = recording(&RecordingNotes::default(), |game, count| {
        game.sleep(if count == 2 { 20 * SECOND } else { 9_900 * US }, 0);
    });
    let stream = &streams(&read(&file))[0];
    assert_eq!(
        (stream.start_up_frames, stream.figures.frames, stream.figures.max_ms),
        (Some(3), 1_199, 10.0)
    );
}

#[test]
fn each_way_of_waiting_gets_its_style() {
    type Frame = fn(&mut ModelGame<'_>, i64);
    let cases: [(&str, bool, Frame); 9] = [
        ("none", false, uneven),
        ("one-sleep", false, |game, _| game.sleep(16_500 * US, 66_667)),
        ("sliced", true, |game, _| (0..22).for_each(|_| game.sleep(MS, 80 * US))),
        ("sleep-spin", false, |game, _| (game.sleep(6_300 * US, 0), game.spin(540 * US)).0),
        ("spin", true, |game, _| game.spin(15_900 * US)),
        ("present", false, |game, _| (game.clock.stall(9 * MS), game.tally.driver_wait(9 * MS)).0),
        // A system call of its own, a clock of its own, and a pool of threads.
        ("not-seen", false, |game, count| (uneven(game, count), game.clock.stall(5 * MS)).0),
        ("not-seen", false, |game, _| game.clock.work(16 * MS)),
        ("not-seen", false, |game, count| {
            game.presenter.thread = count as u32 % 3;
            game.sleep(16 * MS, 0);
        }),
    ];
    for (style, whole_ms, frame) in cases {
        let found = waits(None, frame);
        assert_eq!(
            (&found["style"], &found["whole_ms"]),
            (&json!(style), &json!(whole_ms)),
            "{found}"
        );
    }
}

#[test]
fn whole_milliseconds_that_hold_the_rate_are_not_blamed() {
    let pattern =
        waits(None, |game, count| game.sleep(if count % 3 == 0 { 16 * MS } else { 17 * MS }, 0));
    let fifty = waits(None, |game, _| game.spin(19_900 * US));
    for found in [pattern, fifty] {
        assert!(
            found["whole_ms"] == true && !found["summary"].to_string().contains("runs at"),
            "{found}"
        );
    }
}

#[test]
fn our_cap_is_never_taken_for_the_games_wait() {
    let notes = RecordingNotes { caps: vec![Some(Rate::whole(50))], ..RecordingNotes::default() };
    let capture = read(&recording(&notes, uneven));
    let stream = &streams(&capture)[0];
    let found = json!(stream);
    assert!((stream.figures.average_fps.unwrap() - 50.0).abs() < 0.05, "{found}");
    let seen = [
        &found["application"],
        &found["pacing"],
        &found["waits"]["style"],
        &found["waits"]["whole_ms"],
    ];
    assert_eq!(json!(seen), json!(["=quake", "good", "none", false]));
}

fn trials(
    caps: &[u64],
    display: Option<u64>,
    frame: impl FnMut(&mut ModelGame<'_>, i64),
) -> Trials {
    let notes = RecordingNotes {
        caps: caps.iter().map(|&cap| (cap > 0).then(|| Rate::whole(cap))).collect(),
        intent: Intent { display: Display { hz: display.map(Rate::whole), vrr: true }, fps: None },
        ..RecordingNotes::default()
    };
    let capture = read(&recording(&notes, frame));
    Trials::of(&capture, &streams(&capture)).unwrap()
}

#[test]
fn a_trial_picks_the_highest_cap_that_is_smooth() {
    let found = trials(&[0, 40, 80, 141], None, uneven);
    let caps: Vec<_> = found.all.iter().map(|trial| (trial.cap_fps, trial.rounds)).collect();
    assert_eq!(caps, [(None, 6), (Some(40.0), 6), (Some(80.0), 6), (Some(141.0), 6)]);
    assert_eq!((found.best().unwrap().cap_fps, found.is_sure), (Some(80.0), true), "{found:?}");
    assert!(found.headline.starts_with("Smoother with a cap of 80 than with no cap"), "{found:?}");
    assert!(found.reason.starts_with("It runs at 80 fps "), "{found:?}");
}

#[test]
fn a_trial_advises_no_cap_that_changes_nothing_unless_the_display_needs_one() {
    let steady = |game: &mut ModelGame<'_>, _| game.clock.work(4 * MS);
    let best = |found: Trials| (found.best().unwrap().cap_fps, found.is_sure);
    assert_eq!(best(trials(&[0, 60, 500], None, steady)), (None, false));
    assert_eq!(best(trials(&[0, 60, 160], Some(165), steady)), (Some(160.0), false));
}

#[test]
fn a_frame_that_a_killed_game_left_half_written_is_counted_as_lost() {
    let capture = read(&recording(&RecordingNotes::default(), |game, count| {
        game.sleep(10 * MS, 0);
        (count == 100).then(|| game.ring.begin_a_frame_and_die());
    }));
    assert_eq!(capture.recording.unwrap().lost_frames, 1);
    assert_eq!(capture.streams[0].frames.intervals().len(), 1_189);
}

#[test]
fn a_programs_name_stays_text_and_a_resaved_file_reads_the_same() {
    let file = String::from_utf8(recording(&RecordingNotes::default(), uneven)).unwrap();
    assert!(file.contains(",'=quake,"));
    assert_eq!(
        read(file.replace(',', ";").replace('\n', "\r\n").as_bytes()),
        read(file.as_bytes())
    );
}

fn nothing_to_say(warning: &str) {
    panic!("{warning}");
}

/// Keeps these bytes as the recording of a typed command.
pub fn keep(folder: &RecordingsFolder, bytes: &[u8]) -> PathBuf {
    let launch = Launch::typed(vec!["./quake".into(), "-w".into()]);
    let mut file = RecordingFile::among(folder, &launch, &mut nothing_to_say).unwrap();
    (&file).write_all(bytes).unwrap();
    file.finish(Ok(()), &mut nothing_to_say).unwrap().unwrap()
}

#[test]
fn the_clean_up_deletes_only_what_we_wrote_and_nobody_touched_and_says_so() {
    let config = tempfile::tempdir().unwrap();
    let mut folder = RecordingsFolder::of(config.path());
    let [untouched, edited, titled, renamed] = [(); 4].map(|()| keep(&folder, b"frames"));
    let [copy, evidence, asked_for] = ["g (copy)", "g KEEP bug evidence", "g"]
        .map(|name| folder.folder.join(format!("2026-01-01_10-00-00_{name}.csv")));
    fs::copy(&untouched, &copy).unwrap();
    fs::rename(&renamed, &evidence).unwrap();
    fs::write(&edited, "frames and a note").unwrap();
    folder.rename(&titled, "Before the patch").unwrap();
    (&RecordingFile::at(&asked_for).unwrap()).write_all(b"frames").unwrap();
    let growing = RecordingFile::among(&folder, &Launch::default(), &mut nothing_to_say).unwrap();
    (&growing).write_all(b"frames").unwrap();
    folder.room = MOST_BYTES;
    let mut said = Vec::new();
    folder.prepare(&mut |warning| said.push(warning.to_owned())).unwrap();
    assert!(said.len() == 1 && said[0].contains(&*untouched.to_string_lossy()), "{said:?}");
    let spared = [&edited, &titled, &copy, &evidence, &asked_for, growing.path().unwrap()];
    assert!(!untouched.exists() && spared.iter().all(|path: &&Path| path.exists()));
}

#[test]
fn a_kept_recording_has_its_command_outside_the_file_and_can_be_renamed_and_deleted() {
    let config = tempfile::tempdir().unwrap();
    let folder = RecordingsFolder::of(config.path());
    let launch = Launch::typed(vec!["./secret".into()]);
    let bytes = recording(&RecordingNotes { launch, ..RecordingNotes::default() }, uneven);
    let path = keep(&folder, &bytes);
    assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
    assert_eq!(read(&bytes).recording.unwrap().launch.launcher, Some(Launcher::Typed));
    assert_eq!(folder.launch_of(&path).unwrap().command, ["./quake", "-w"]);
    assert_eq!(folder.list()[0].name(), "quake");
    folder.rename(&path, " With vsync ").unwrap();
    assert_eq!(folder.list()[0].name(), "With vsync");
    folder.delete(&path).unwrap();
    assert_eq!((folder.list(), folder.launch_of(&path)), (Vec::new(), None));
}

#[test]
fn a_killed_recorder_leaves_a_recording_with_its_games_name() {
    let config = tempfile::tempdir().unwrap();
    let folder = RecordingsFolder::of(config.path());
    let file = RecordingFile::among(&folder, &Launch::default(), &mut nothing_to_say).unwrap();
    (&file).write_all(&recording(&RecordingNotes::default(), uneven)).unwrap();
    assert_eq!(folder.list()[0].game, "");
    drop(file);
    assert_eq!(folder.list()[0].game, "=quake");
}

#[test]
fn an_older_file_is_replaced_only_by_a_whole_recording() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.csv");
    let held = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap_or_default();
    let begin = |text: &str| {
        let file = RecordingFile::at(&path).unwrap();
        (&file).write_all(text.as_bytes()).unwrap();
        file
    };
    drop(begin("first"));
    drop(begin("killed"));
    let failed = begin("").finish(Err(Failure::Plain(String::new())), &mut nothing_to_say);
    assert_eq!((failed.ok(), held("run.csv")), (None, "first".to_owned()));
    begin("whole").finish(Ok(()), &mut nothing_to_say).unwrap();
    assert_eq!([held("run.csv"), held("run.partial.csv")], ["whole", "killed"]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn the_game_is_the_window_that_lasts_and_not_the_one_with_most_frames() {
    let game_among = |windows: &[(u64, i64, i64, i64)]| {
        let file = String::from_utf8(recording(&RecordingNotes::default(), uneven)).unwrap();
        let (notes, rows) = file.split_at(file.find("at_ns,").unwrap());
        let header = rows.lines().next().unwrap();
        let mut text = format!("{notes}{header}\n");
        for &(window, from, until, frame) in windows {
            for at in (from * SECOND..until * SECOND).step_by(frame as usize) {
                let cell = |column| match column {
                    "at_ns" => at.to_string(),
                    "interval_ns" => frame.to_string(),
                    "window" | "process" => window.to_string(),
                    _ => String::new(),
                };
                text += &(header.split(',').map(cell).collect::<Vec<_>>().join(",") + "\n");
            }
        }
        read(text.as_bytes()).streams[0].process_id.unwrap()
    };
    assert_eq!(game_among(&[(1, 0, 3, 2 * MS), (2, 23, 25, 20 * MS)]), 2, "after a splash");
    assert_eq!(game_among(&[(1, 0, 200, 100 * MS), (2, 150, 190, 200 * MS)]), 2, "a launcher");
    assert_eq!(game_among(&[(1, 0, 60, 100 * MS), (2, 60, 63, 2 * MS)]), 1, "before a dialog");
}

#[test]
fn mangohuds_log_is_found_where_its_settings_put_it() {
    let home = tempfile::tempdir().unwrap();
    for (file, text) in [
        (".config/MangoHud/MangoHud.conf", "output_folder = ~/logs\n"),
        ("logs/my_game_2025-01-02_03-04-05.csv", ""),
        ("logs/my_game_2025-01-02_03-04-05_summary.csv", ""),
        ("taxes.csv", ""),
    ] {
        fs::create_dir_all(home.path().join(file).parent().unwrap()).unwrap();
        fs::write(home.path().join(file), text).unwrap();
    }
    assert_eq!(newest_mangohud_log(home.path()).unwrap().game, "my_game");
}
