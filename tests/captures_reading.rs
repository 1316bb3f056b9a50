//! Every format, as its tool writes it and as people re-save it. Each fixture holds the same
//! fifteen frames.
#![cfg(feature = "cli")]

use std::fmt::Write;
use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tickscope::internal::captures::{Analysis, Capture, Input, Progress, Selection, read};

const FRAMES: [i64; 5] = [10_000_000, 12_500_000, 8_250_000, 20_000_000, 9_250_000];

/// Each per-frame fixture, its format, and whether it says what was displayed.
const FIXTURES: [(&str, &str, bool); 15] = [
    ("presentmon-1.6.csv", "presentmon", true),
    ("presentmon-1.10.csv", "presentmon", true),
    ("presentmon-2.0.csv", "presentmon", true),
    ("presentmon-2.1.csv", "presentmon", true),
    ("presentmon-2.3.1.csv", "presentmon", true),
    ("presentmon-application.csv", "presentmon", true),
    ("ocat.csv", "ocat", true),
    ("frameview.csv", "frameview", true),
    ("capframex.csv", "capframex-csv", true),
    ("capframex.json", "capframex-json", true),
    ("mangohud-ms.csv", "mangohud", false),
    ("mangohud-us.csv", "mangohud", false),
    ("fraps.csv", "fraps", false),
    ("tickscope.csv", "tickscope", false),
    ("plain.txt", "plain", false),
];

fn fixture(name: &str) -> String {
    let path = format!("{}/tests/fixtures/captures/{name}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

fn stream(bytes: impl Read) -> Result<Capture, String> {
    Input::new("log", bytes, &Progress::default()).and_then(read).map_err(|error| error.to_string())
}

fn parse(text: impl AsRef<[u8]>) -> Capture {
    stream(text.as_ref()).unwrap()
}

fn refusal(text: impl AsRef<[u8]>) -> String {
    stream(text.as_ref()).unwrap_err()
}

#[test]
fn every_format_gives_the_games_frames_first() {
    for (name, format, displays) in FIXTURES {
        let capture = parse(fixture(name));
        let game = &capture.streams[0];
        assert_eq!(
            (capture.format.id(), capture.sampling, &capture.warnings[..]),
            (format, None, &[][..]),
            "{name}"
        );
        assert_eq!(game.frames.intervals(), FRAMES.repeat(3), "{name}");
        assert_eq!(
            game.frames.displayed(),
            vec![15_000_000; if displays { 12 } else { 0 }],
            "{name}"
        );
        assert_eq!(game.frames.dropped, displays.then(|| vec![2, 7, 12]), "{name}");
        assert!(!displays || game.application == "game.exe", "{name}");
    }
}

#[test]
fn a_latin_1_log_gives_the_same_figures_and_one_warning() {
    for text in [
        &b"Relev\xe9\nFrame time (\xb5s)\n2000\n3\xa0000\n"[..],
        b"Dur\xe9e (\xb5s)\n2000\n3000\n",
        b"2000 \xb5s\n3000 \xb5s\n",
    ] {
        let capture = stream(text).unwrap();
        assert_eq!(capture.streams[0].frames.intervals(), [2_000_000, 3_000_000]);
        assert!(matches!(&capture.warnings[..], [only] if only.contains("UTF-8")));
    }
    let unmarked: Vec<u8> = "16.6\n16.7\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(stream(&unmarked[..]).unwrap_err().contains("its encoding"));
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    let by_line = |text: &str, change: &dyn Fn(&str) -> String| -> Vec<u8> {
        text.lines().flat_map(|line| (change(line) + "\n").into_bytes()).collect()
    };
    for (name, ..) in FIXTURES {
        let text = fixture(name).replace("Board, rev", "Board rev");
        let mut shapes = vec![
            format!("\u{feff}{text}").into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', "\n \n\n").into_bytes(),
            text.trim_end().into(),
        ];
        if text.starts_with('{') {
            shapes.push(format!("My capture:\n```json\n{text}```\n").into_bytes());
        } else {
            let width = text.lines().map(|line| line.split(',').count()).max().unwrap();
            let european = |cell: &str| {
                if cell.trim().parse::<f64>().is_ok() {
                    cell.replace('.', ",")
                } else {
                    cell.into()
                }
            };
            shapes.extend([
                ["Relevé du soir\n\n".as_bytes(), text.as_bytes()].concat(),
                text.replace(',', "\t").into_bytes(),
                text.replace(',', ", ").into_bytes(),
                by_line(&text, &|line| line.split(',').map(european).collect::<Vec<_>>().join(";")),
                by_line(&text, &|line| format!("{line},")),
                by_line(&text, &|line| {
                    let mut cells: Vec<&str> = line.split(',').collect();
                    cells.resize(width, "");
                    cells.reverse();
                    cells.join(",")
                }),
            ]);
        }
        let clean = parse(&text);
        for (index, shape) in shapes.iter().enumerate() {
            let capture =
                stream(&shape[..]).unwrap_or_else(|error| panic!("{name} {index}: {error}"));
            assert_eq!(
                (&capture.streams, capture.skipped_rows),
                (&clean.streams, 0),
                "{name} {index}"
            );
        }
    }
}

#[test]
fn streams_are_told_apart_and_found_by_number_process_or_name() {
    let capture = parse(fixture("presentmon-1.6.csv"));
    assert_eq!(capture.streams[1].label(), "dwm.exe, process 8, swap chain 0x0");
    assert_eq!((capture.streams.len(), capture.streams[1].frames.intervals().len()), (2, 30));
    assert_eq!(
        ["2", "8", "DWM", "40"].map(|name| capture.find_stream(name).unwrap()),
        [1, 1, 1, 0]
    );
    assert!(capture.find_stream("3").unwrap_err().contains("2 (dwm.exe)"));
    assert_eq!(parse(fixture("capframex.json")).streams[1].label(), "game.exe, run 2");
    let own = parse(fixture("tickscope.csv"));
    assert_eq!(parse(fixture("tickscope.csv").replacen("sleep", "Sleep", 1)), own);
    assert_eq!(own.streams[1].label(), "sleep, 60000/1001 fps, 2 busy threads");
}

#[test]
fn the_machine_that_a_log_describes_is_kept() {
    for name in ["ocat.csv", "frameview.csv", "capframex.csv", "capframex.json", "mangohud-us.csv"]
    {
        assert!(parse(fixture(name)).system.contains(&("Processor", "Some CPU".into())), "{name}");
    }
    assert!(parse(fixture("ocat.csv")).system.contains(&("Graphics", "Some GPU".into())));
}

#[test]
fn a_sampled_log_gets_no_verdict_and_is_told_what_to_change() {
    for (name, fps, remedy) in [
        ("mangohud-sampled.csv", 83.33, "every 100 ms"),
        ("mangohud-0.4.csv", 83.33, "log_interval=0"),
        ("afterburner.hml", 100.0, "PresentMon"),
    ] {
        let capture = parse(fixture(name));
        let analysis = Analysis::of(&capture, Selection::default()).unwrap();
        assert_eq!(
            (analysis.figures.frames, analysis.figures.stutter_percent),
            (15, None),
            "{name}"
        );
        assert!((analysis.figures.average_fps.unwrap() - fps).abs() < 0.01, "{name}");
        assert!(
            analysis.judgement.verdict.contains(remedy) && analysis.summary(&capture).is_err(),
            "{name}"
        );
    }
}

/// MangoHud's log of these frames, with a row for each, or with the newest `every` so many ms.
fn mangohud(frames: &[f64], every: Option<f64>) -> Capture {
    let (mut text, mut now, mut due) = ("fps,frametime,elapsed\n".to_owned(), 0.0, frames[0]);
    for [frame, next] in frames.array_windows() {
        now += frame;
        while due < now + next - 1e-6 {
            writeln!(text, "{:.3},{frame},{:.0}", 1e3 / frame, due * 1e6).unwrap();
            due += every.unwrap_or(*next);
        }
    }
    parse(text)
}

#[test]
fn a_log_sampled_near_the_frame_rate_is_known_by_its_hitches() {
    let frames: Vec<f64> = (0..600).map(|at| if at % 60 == 30 { 50.0 } else { 16.667 }).collect();
    assert!(mangohud(&frames, None).sampling.is_none());
    for every in [16.0, 16.667, 17.0, 18.0] {
        assert!(mangohud(&frames, Some(every)).sampling.is_some(), "{every}");
    }
}

#[test]
fn a_sampled_logs_slow_scene_weighs_as_long_as_it_lasted_and_it_takes_no_range() {
    // Ten seconds at 125 fps and ten at 25 are 75 fps.
    let capture = mangohud(&[vec![8.0; 1_250], vec![40.0; 251]].concat(), Some(100.0));
    let figures = Analysis::of(&capture, Selection::default()).unwrap().figures;
    assert!((figures.average_fps.unwrap() - 75.0).abs() < 2.0, "{figures:?}");
    let part = Selection { range: "1s..".parse().unwrap(), ..Selection::default() };
    assert!(Analysis::of(&capture, part).unwrap_err().contains("leave the range out"));
}

#[test]
fn a_mangohud_log_that_lost_its_rate_column_is_still_known_to_be_sampled() {
    let capture = parse(fixture("mangohud-sampled.csv").replace("fps,", "").replace("83.3,", ""));
    assert!(capture.sampling.is_some());
    assert_eq!(capture.streams[0].frames.intervals(), FRAMES.repeat(3));
}

#[test]
fn a_summary_is_refused_with_the_file_to_open_instead() {
    for (text, instead) in [
        ("0.1% Min FPS,1% Min FPS,97% Percentile FPS,Average FPS\n1,2,3,4\n", "without `_summary`"),
        ("TimeStamp,Application,Log Name\n1,game.exe,a\n", "_Log.csv"),
        ("Duration,Total Frames,Average FPS\n1,2,3\n", "without `-stats`"),
        ("Frames, Time (ms), Min, Max, Avg\n600, 10000, 50, 70, 60\n", "frametimes.csv"),
        ("00, t, Hardware monitoring log v1.6\n02, t, Power\n80, t, 5\n", "PresentMon"),
        ("Frame\n1\n2\n", "frametimes.csv"),
        ("FPS\n60\n59\n", "frametimes.csv"),
        ("Framerate (fps)\n141\n144\n", "holds rates"),
        ("FPS (avg)\n141\n144\n", "holds rates"),
        ("Frames per second\n60\n59\n", "holds rates"),
    ] {
        assert!(refusal(text).contains(instead), "{text}");
    }
}

#[test]
fn a_column_takes_its_unit_from_its_name_its_cells_or_its_size() {
    for (text, guessed) in [
        ("frame_time_us\n12500\n", false),
        ("Time (µs)\n12500\n", false),
        ("frame,dt_s\n1,0.0125\n", false),
        ("Frame;Frametime [ms]\n1;12,5\n", false),
        ("12.5 ms\n12500 us\n", false),
        ("12,5\n", false),
        ("Durations in us\n12500\n", false),
        ("Among Us\n12.5\n", false),
        ("Frame times over 60 s\n12.5\n", false),
        ("Game at 80 fps\n12.5\n", false),
        ("frame,interval,frametime_ms\n1,1,12.5\n", false),
        ("delta,dt_us\n1,12500\n", false),
        ("frametime_ms\n12.5\nframetime_us\n12500\nframetime\n12.5\n", false),
        ("0.0125\n", true),
        ("12500000\n", true),
    ] {
        let capture = parse(text);
        assert!(
            capture.streams[0].frames.intervals().iter().all(|&frame| frame == 12_500_000),
            "{text}"
        );
        assert_eq!(capture.warnings.len(), usize::from(guessed), "{text}");
    }
}

#[test]
fn a_last_row_cut_short_is_reported_and_skipped() {
    for (name, lost) in
        [("presentmon-1.10.csv", 10), ("mangohud-us.csv", 17), ("fraps.csv", 5), ("plain.txt", 3)]
    {
        let text = fixture(name);
        let capture = parse(&text[..text.len() - lost]);
        assert_eq!(capture.streams[0].frames.intervals(), &FRAMES.repeat(3)[..14], "{name}");
        let line = text.lines().count();
        assert_eq!(
            capture.warnings,
            [format!("Skipped 1 row, at line {line}: the last row is cut short.")]
        );
    }
}

#[test]
fn rows_without_a_frame_are_counted_by_cause_with_their_line() {
    let capture = parse(
        "id,frametime\r\n1,10\r\n\r\n2,NA\r\n3,0\r\n4,-5\r\n5,11\r\nid,frametime\r\n6,12\r\nTotal,33\r\n",
    );
    assert_eq!(capture.streams[0].frames.intervals(), [10_000_000, 11_000_000, 12_000_000]);
    assert_eq!(capture.skipped_rows, 4);
    assert_eq!(
        capture.warnings,
        [
            "Skipped 1 row, at line 4: frametime is empty, NA or zero.",
            "Skipped 1 row, at line 5: frametime is zero.",
            "Skipped 1 row, at line 6: `-5` in frametime gives no frame time.",
            "Skipped 1 row, at line 10: the row holds totals.",
        ]
    );
}

#[test]
fn a_bad_row_in_a_cumulative_log_makes_no_hitch() {
    let capture = parse("Frame, Time (ms)\n1,0\n2,10\n3,oops\n4,30\n5,40\n");
    assert_eq!(
        (capture.streams[0].frames.intervals(), capture.skipped_rows),
        (&[10_000_000; 2][..], 1)
    );
}

#[test]
fn a_lost_row_in_a_cumulative_log_makes_no_hitch() {
    for lost in ["", "\n", "3,20,extra\n"] {
        let capture = parse(format!("Frame, Time (ms)\n1,0\n2,10\n{lost}4,30\n5,40\n"));
        assert_eq!(capture.streams[0].frames.intervals(), [10_000_000; 2], "{lost}");
        assert!(capture.warnings.last().unwrap().starts_with("Gaps in the frame numbers"));
    }
}

#[test]
fn what_cannot_be_read_gets_its_file_line_and_cause() {
    for (text, message) in [
        ("", "log: the file is empty"),
        ("a,b\n1,2\n", "log: line 1: no frame times found"),
        ("Application,MsBetweenPresents\n", "log: there is a header, but no frame"),
        ("Application,MsBetweenPresents\na,fast\n", "log: line 2: `fast` in MsBetweenPresents"),
        ("Application,MsBetweenPresents\na,16,7\n", "log: line 2: the row has more cells"),
        (
            "Application,MsBetweenPresents\na,1\n\"a,2\na,3\n",
            "log: line 3: a quote is never closed",
        ),
        ("{\n\"Runs\": [{\"CaptureData\": {", "log: line 2: the JSON is cut short"),
        ("{\"Runs\": 4}", "log: line 1: invalid type"),
        ("{\"name\": 4}", "log: this JSON is not a CapFrameX capture"),
    ] {
        assert!(refusal(text).starts_with(message), "{}", refusal(text));
    }
}

#[test]
fn an_endless_line_is_refused() {
    for (start, filler, message) in [
        ("", b'x', "no frame times found"),
        ("", b'7', "line 1: no row ends"),
        ("Application,MsBetweenPresents\na,1\n", b',', "line 3: no row ends within 1 MiB"),
        ("Application,MsBetweenPresents\n", b'\n', "no row ends within 1 MiB"),
    ] {
        let error = stream(start.as_bytes().chain(io::repeat(filler))).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn json_past_its_limit_is_refused_before_it_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{\"Runs\": [").unwrap();
    file.as_file().set_len(257 << 20).unwrap();
    let error = read(Input::open(file.path(), &Progress::default()).unwrap()).unwrap_err();
    assert!(error.to_string().contains("at most 256 MiB"), "{error}");
}

#[test]
fn too_many_streams_are_refused() {
    let rows: Vec<String> = (0..10_001).map(|process| format!("{process},1")).collect();
    let error = refusal(format!("ProcessID,MsBetweenPresents\n{}", rows.join("\n")));
    assert_eq!(error, "log: line 10002: a capture may have at most 10000 streams");
}

#[test]
fn reading_shows_its_progress_and_can_be_cancelled() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "16.5\n".repeat(100_000)).unwrap();
    let progress = Progress::default();
    let input = Input::open(file.path(), &progress).unwrap();
    assert!((0.1..0.2).contains(&progress.fraction().unwrap()));
    progress.cancel();
    assert!(read(input).unwrap_err().to_string().ends_with("cancelled"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_gives_finite_figures_or_an_error_that_names_it(
        which in 0..FIXTURES.len(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[,;\"\n.e9 -]{0,3}|e300|e-300|µ"), 1..6),
    ) {
        let mut bytes = fixture(FIXTURES[which].0).into_bytes();
        for (at, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..=at, text.bytes());
        }
        match stream(&bytes[..]) {
            Ok(capture) => {
                let figures = Analysis::of(&capture, Selection::default()).unwrap().figures;
                prop_assert!(figures.median_ms > 0.0 && figures.mean_ms.is_finite());
            }
            Err(error) => prop_assert!(error.starts_with("log: ")),
        }
    }
}
