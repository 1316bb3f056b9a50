//! Tables that look like frame times and are not, and frame times that do not look it.
#![cfg(feature = "cli")]

mod logs;

use logs::{analyse, capture, ids, table};
use tickscope::internal::captures::{
    Capture, ColumnChoice, Input, Intent, Progress, Unit, Verdict, read,
};

const RATES: [f64; 6] = [24.0, 60.0, 144.0, 500.0, 980.0, 1_500.0];

/// 300 frames at about this rate, in milliseconds, each with its number and its end.
fn rows(fps: f64, row: impl Fn(usize, f64, f64) -> String) -> Vec<String> {
    let (mut rng, mut now) = (fastrand::Rng::with_seed(1), 0.0);
    let next = |at| {
        let frame = 1e3 / fps * (0.96 + 0.08 * rng.f64());
        now += frame;
        row(at, frame, now)
    };
    (0..300).map(next).collect()
}

fn chosen(log: &str, column: Option<&str>, unit: Option<Unit>) -> Result<Capture, String> {
    let progress = Progress::default();
    let input = Input::new("log", log.as_bytes(), &progress).unwrap();
    let choice = ColumnChoice { column: column.map(str::to_owned), unit };
    read(Input { choice, ..input }).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_rate(capture: &Capture, fps: f64, frames: usize) {
    let intervals = capture.streams[0].frames.intervals();
    let rate = intervals.len() as f64 * 1e9 / intervals.iter().sum::<i64>() as f64;
    assert!((rate / fps - 1.0).abs() < 0.005, "{rate} is not {fps}");
    assert_eq!((intervals.len(), capture.sampling), (frames, None), "{fps}");
}

fn thousands(number: f64, mark: char) -> String {
    let digits = format!("{number:.0}");
    let starts_group = |at: usize| at > 0 && (digits.len() - at).is_multiple_of(3);
    digits
        .char_indices()
        .flat_map(|(at, digit)| starts_group(at).then_some(mark).into_iter().chain([digit]))
        .collect()
}

#[test]
fn frame_times_are_found_under_many_headings() {
    for fps in RATES {
        for header in ["frame,ms", "Frame,time_ms", "index,duration_ms", "frame,delta", "x,dt"] {
            assert_rate(
                &capture(&table(header, rows(fps, |at, ms, _| format!("{at},{ms:.4}")))),
                fps,
                300,
            );
        }
        for per_ms in [1e-3, 1.0, 1e4, 1e6] {
            let dated = rows(fps, |_, ms, now| format!("{},{ms:.4}", now * per_ms));
            assert_rate(&capture(&table("timestamp,frametime_ms", dated)), fps, 300);
        }
    }
}

#[test]
fn the_s_of_a_plural_is_not_seconds() {
    for fps in [5.0, 60.0, 500.0] {
        for (header, per_ms) in [
            ("frames,frametime_ms", 1.0),
            ("frames,ms", 1.0),
            ("frame,deltas", 1.0),
            ("frame,Durations", 1.0),
            ("x,frame_intervals", 1.0),
            ("x,frametimes_us", 1e3),
            ("x,Frame times in s", 1e-3),
            ("x,frametime_s", 1e-3),
            ("frame,delta (s)", 1e-3),
        ] {
            let lines = rows(fps, |at, ms, _| format!("{at},{:.7}", ms * per_ms));
            assert_rate(&capture(&table(header, lines)), fps, 300);
        }
        let dated = rows(fps, |at, _, now| format!("{at},{now:.4}"));
        assert_rate(&capture(&table("frame,ts", dated)), fps, 299);
    }
}

#[test]
fn timestamps_give_their_differences_and_a_bad_row_makes_no_hitch() {
    for fps in RATES {
        for (header, per_ms, start) in [
            ("timestamp_ms", 1.0, 0.0),
            ("time_s", 1e-3, 86_400.0 * 20_000.0),
            ("t", 1e6, 5e9),
            ("My game", 1.0, 500.0),
            ("frametime_ms", 1.0, 0.0),
        ] {
            let mut lines = rows(fps, |_, _, now| format!("{:.7}", start + now * per_ms));
            let whole = capture(&table(header, lines.clone()));
            assert_rate(&whole, fps, 299);
            assert!(whole.warnings[0].contains("timestamps"));
            lines[150] = "oops".to_owned();
            assert_rate(&capture(&table(header, lines)), fps, 297);
        }
        assert_rate(
            &capture(&table(
                "frame,timestamp_us",
                rows(fps, |at, _, now| format!("{at},{:.0}", now * 1e3)),
            )),
            fps,
            299,
        );
    }
    let slowing =
        table("frametime_ms", (0..300).map(|at| format!("{}", 10.0 + f64::from(at) / 30.0)));
    assert_eq!(capture(&slowing).streams[0].frames.intervals()[0], 10_000_000);
}

#[test]
fn gaps_in_the_frame_numbers_are_told_and_many_make_a_log_sampled() {
    for fps in RATES {
        let timed = rows(fps, |at, ms, _| format!("{at},{ms:.5}"));
        let dated = rows(fps, |at, _, now| format!("{at},{now:.5}"));
        for (header, mut lines) in [("frame,frametime_ms", timed), ("frame,timestamp_ms", dated)] {
            let gaps = |lines: &[String]| {
                let read = capture(&table(header, lines.to_vec()));
                assert_eq!(read.sampling, None);
                read.warnings.into_iter().find(|warning| warning.contains("frame numbers"))
            };
            assert_eq!(gaps(&lines), None);

            let samples = table(header, lines.iter().step_by(3).cloned());
            let analysis = analyse(&samples, Intent::default());
            assert!(capture(&samples).sampling.is_some(), "{header}");
            assert_eq!(analysis.judgement.pacing, Verdict::Unknown);
            assert!((analysis.figures.average_fps.unwrap() / fps - 1.0).abs() < 0.01, "{header}");

            lines.drain(200..205);
            lines.drain(100..101);
            assert!(gaps(&lines).unwrap().contains("have 2 gaps"));
        }
        for mark in [',', '.'] {
            let number = |at: usize| thousands((at + 1_900 + at / 200 * 3) as f64, mark);
            let lines = rows(fps, |at, ms, _| format!("{};{:.0}", number(at), ms * 1e3));
            let read = capture(&table("frame;frametime_us", lines));
            assert!(read.warnings[0].contains("have 1 gap."), "{:?}", read.warnings);
        }
        let with_decimals = rows(fps, |at, ms, _| format!("{at}.000,{ms:.5}"));
        assert_rate(&capture(&table("frame,frametime_ms", with_decimals)), fps, 300);
        // These are the frames of the last second, and no frame numbers.
        let counted = rows(fps, |at, ms, _| format!("{},{ms:.5}", 50 + at * 7 % 20));
        assert_rate(&capture(&table("frames,frametime_ms", counted)), fps, 300);
    }
}

#[test]
fn whole_microseconds_keep_their_thousands_and_decimal_ones_their_decimals() {
    for fps in RATES {
        for (header, per_ms) in [("frametime_us", 1e3), ("frametime_ns", 1e6)] {
            for mark in [',', '.'] {
                let lines = rows(fps, |_, ms, _| format!("\"{}\"", thousands(ms * per_ms, mark)));
                assert_rate(&capture(&table(header, lines)), fps, 300);
            }
            assert_rate(
                &capture(&table(header, rows(fps, |_, ms, _| format!("{:.3}", ms * per_ms)))),
                fps,
                300,
            );
        }
    }
}

#[test]
fn rows_may_gain_columns_whose_names_come_last() {
    let mut lines = rows(60.0, |at, ms, _| format!(",{ms:.4},5.1{}", ",1".repeat(at / 100)));
    lines.push("EVENTS,FrameTime,GameThreadTime,A,B".to_owned());
    lines.push("[HasHeaderRowAtEnd],1,[platform],Windows,[config],Test".to_owned());
    let capture = capture(&table("EVENTS,FrameTime,GameThreadTime", lines));
    assert_rate(&capture, 60.0, 300);
    assert_eq!(capture.skipped_rows, 0);
}

#[test]
fn a_log_whose_clock_outruns_its_frames_is_sampled() {
    for (fps, every) in [(60.0, 2.0), (144.0, 1.0), (30.0, 0.1), (100.0, 1.0), (240.0, 0.5)] {
        let of_day = |at: usize| {
            let seconds = 86_340.0 + at as f64 * every;
            format!(
                "{}:{}:{:06.3}",
                (seconds / 3_600.0) as u32 % 24,
                (seconds / 60.0) as u32 % 60,
                seconds % 60.0
            )
        };
        for log in [
            table(
                "Date,Time,Frame Time [ms]",
                rows(fps, |at, ms, _| format!("5.2.2026,{},{ms:.1}", of_day(at))),
            ),
            table(
                "timestamp,frametime",
                rows(fps, |at, ms, _| format!("2026-02-05T{}Z,{ms:.1}", of_day(at))),
            ),
            table(
                "Time (s),frametime",
                rows(fps, |at, ms, _| format!("{},{ms:.1}", at as f64 * every)),
            ),
        ] {
            let interval = capture(&log).sampling.unwrap().row_interval.unwrap();
            assert!((interval / 1e9 - every).abs() < 0.01, "{interval}");
            assert_eq!(analyse(&log, Intent::default()).judgement.pacing, Verdict::Unknown);
        }
    }
    let whole_seconds = rows(30.0, |_, ms, now| format!("12:00:{:02},{ms:.2}", (now / 1e3) as u32));
    assert_rate(&capture(&table("time,frametime", whole_seconds)), 30.0, 300);
}

#[test]
fn a_table_with_no_clear_column_is_refused_until_one_is_named() {
    for header in
        ["ResolutionMs,DeltaMs", "requested_ms,interval_ms", "celsius,timestamp", "a,RenderMs"]
    {
        let log = table(header, rows(60.0, |at, ms, _| format!("{at},{ms:.4}")));
        let refusal = chosen(&log, None, None).unwrap_err();
        assert!(refusal.contains("--column") && refusal.contains("--unit"), "{refusal}");
        let name = header.split(',').nth(1).unwrap().to_uppercase();
        assert_rate(&chosen(&log, Some(&name), None).unwrap(), 60.0, 300);
        let slower = chosen(&log, Some(&name), Some(Unit::Seconds)).unwrap();
        assert_rate(&slower, 0.06, 300);
        assert!(slower.origin().ends_with("read in s)"), "{}", slower.origin());
    }
    assert!(
        chosen("a,render\n1,2\n", Some("rendr"), None)
            .unwrap_err()
            .contains("did you mean `render`")
    );
}

#[test]
fn a_column_chosen_from_presentmon_keeps_its_programs_apart() {
    let log = table(
        "Application,MsBetweenPresents,MsGPUBusy",
        (0..20).map(|at| format!("{},16,4", at % 2)),
    );
    let capture = chosen(&log, Some("MsGPUBusy"), None).unwrap();
    assert_eq!(
        (capture.streams.len(), capture.streams[0].frames.intervals()),
        (2, &[4_000_000; 10][..])
    );
}

#[test]
fn drops_are_counted_only_from_what_the_log_really_says() {
    let dropped = |log: &str| analyse(log, Intent::default()).dropped_percent;
    let header = "Application,MsBetweenPresents,MsBetweenDisplayChange,MsUntilDisplayed";
    assert_eq!(dropped(&table(header, rows(60.0, |_, ms, _| format!("game,{ms},NA,NA")))), None);
    let json = |changes: [f64; 4]| {
        let (presents, flags, changes) =
            ([12.5].repeat(40), [false].repeat(40), changes.repeat(10));
        let data = serde_json::json!({"MsBetweenPresents": presents, "Dropped": flags, "MsBetweenDisplayChange": changes});
        serde_json::json!({"Runs": [{"CaptureData": data}]}).to_string()
    };
    assert_eq!(dropped(&json([16.7, 16.7, 16.7, 0.0])), Some(25.0));
    assert_eq!([dropped(&json([12.5; 4])), dropped(&json([0.0; 4]))], [Some(0.0), None]);
    let lines =
        rows(80.0, |at, ms, _| format!("game,0,{ms},{}", if at % 4 == 3 { 0.0 } else { 16.7 }));
    assert_eq!(
        dropped(&table(
            "//GameName=game\nApplication,Dropped,MsBetweenPresents,MsBetweenDisplayChange",
            lines
        )),
        Some(25.0)
    );
}

#[test]
fn mangohuds_first_row_is_skipped_where_it_is_junk_and_never_judged() {
    let log = |first: f64| {
        let row = |at, ms: f64, now: f64| {
            let ms = if at == 0 { first } else { ms };
            format!("{},{ms},{:.0}", 1e3 / ms, now * 1e6)
        };
        table("fps,frametime,elapsed", rows(60.0, row))
    };
    for junk in [20_000_000.0, 900.0, 0.002] {
        let capture = capture(&log(junk));
        assert_rate(&capture, 60.0, 299);
        assert!(capture.warnings[0].starts_with("Skipped the first row"));
    }
    let slow_start = analyse(&log(200.0), logs::meant(60.0));
    assert_eq!((slow_start.figures.frames, slow_start.judgement.pacing), (300, Verdict::Good));
}

#[test]
fn generated_rows_are_pictures_on_the_screen_and_not_frames_of_the_game() {
    // The generated row repeats the game's frame time, has none, or is a present of its own.
    for (generated, own) in [("20", "20"), ("NA", "20"), ("0", "20"), ("19.5", "0.5"), ("10", "10")]
    {
        let pair = format!("game,Intel XeSS-FG,{generated},10\ngame,Application,{own},10");
        let log = table(
            "Application,FrameType,MsBetweenPresents,MsBetweenDisplayChange",
            vec![pair; 100],
        );
        assert_rate(&capture(&log), 50.0, 100);
        assert_eq!(capture(&log).skipped_rows, 0);
        let analysis = analyse(&log, logs::meant(50.0));
        assert_eq!(
            (analysis.judgement.pacing, ids(&analysis)),
            (Verdict::Good, vec!["generated-frames"])
        );
        assert_eq!(analysis.displayed.unwrap().average_fps, Some(100.0));
    }
}

#[test]
fn a_sensors_readings_are_not_taken_for_frames() {
    for header in ["temperature_c", "GPU Power [W]", "ping_ms"] {
        let log = table(header, rows(60.0, |_, ms, _| format!("{ms:.2}")));
        assert!(chosen(&log, None, None).unwrap_err().contains("--column"), "{header}");
        assert_rate(&chosen(&log, Some(header), Some(Unit::Milliseconds)).unwrap(), 60.0, 300);
    }
    for clock in ["seconds", "elapsed_time"] {
        let lines = rows(60.0, |at, ms, _| format!("{},{ms:.2}", 2 * at));
        assert!(capture(&table(&format!("{clock},frametime_ms"), lines)).sampling.is_some());
    }
    // A step of 7 would also fit these frames if it were in milliseconds.
    let lines = rows(144.0, |at, ms, _| format!("{},{ms:.2}", 7 * at));
    assert!(capture(&table("seconds,frametime_ms", lines)).sampling.is_some());
}

#[test]
fn timestamps_in_microseconds_keep_their_thousands_however_short_the_log() {
    for fps in RATES {
        let lines = rows(fps, |_, _, now| format!("\"{}\"", thousands(now * 1e3, ',')));
        assert_rate(&capture(&table("timestamp_us", lines)), fps, 299);
    }
}
