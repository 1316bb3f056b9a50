//! Each kind of fault is called poor and named, at many rates, lengths and levels of noise. Clean
//! logs are cleared.
#![cfg(feature = "cli")]

mod logs;

use assert_cmd::Command;
use logs::{Game, analyse, column, display, games, ids, meant, on_display, table};
use tickscope::internal::captures::{Analysis, Intent, Step, Verdict};

const RATES: [f64; 8] = [30.0, 50.0, 59.94, 75.0, 120.0, 141.0, 165.0, 240.0];

fn plain(frames: &[f64]) -> Analysis {
    analyse(&column(frames), Intent::default())
}

/// The pacing is poor, with this finding and none but those that `may` stand beside it.
#[track_caller]
fn assert_poor(game: &Game, analysis: &Analysis, id: &str, may: &[&str]) {
    let found = ids(analysis);
    let is_named = found.contains(&id) && found.iter().all(|one| *one == id || may.contains(one));
    let said = &analysis.judgement.verdict;
    assert!(
        analysis.judgement.pacing == Verdict::Poor && is_named,
        "{}: {found:?} {said}",
        game.name
    );
}

#[track_caller]
fn assert_clean(game: &Game, analysis: &Analysis) {
    let said = (analysis.judgement.pacing, ids(analysis));
    assert_eq!(said, (Verdict::Good, vec![]), "{}: {}", game.name, analysis.judgement.verdict);
}

fn message<'a>(analysis: &'a Analysis, id: &str) -> &'a str {
    &analysis.judgement.findings.iter().find(|found| found.id == id).unwrap().message
}

#[test]
fn a_steady_cap_is_cleared_and_left_alone_even_with_rare_late_wake_ups() {
    for mut game in games(&[24.0, 30.0, 59.94, 64.0, 72.0, 117.0, 125.0, 144.0, 240.0, 500.0]) {
        let (period, fps) = (game.period, game.fps);
        let late = game.scheduled(|rng| if rng.f64() < 0.003 { 1.5 * rng.f64() } else { 0.0 });
        for frames in [late, game.frames(|_, _| period)] {
            let analysis = analyse(&column(&frames), meant(fps));
            assert_clean(&game, &analysis);
            let advice = (analysis.judgement.next_step.id, analysis.judgement.advised_cap_fps);
            assert_eq!(advice, (Step::Nothing, None), "{}", game.name);
        }
    }
}

#[test]
fn a_cap_that_divides_the_display_is_cleared() {
    for (fps, hz) in [(72.0, 144.0), (60.0, 60.0), (40.0, 120.0), (55.0, 165.0), (60.0, 240.0)] {
        for mut game in games(&[fps]) {
            let frames = game.scheduled(|_| 0.0);
            for intent in [Intent::default(), display(hz, false)] {
                assert_clean(&game, &analyse(&on_display(&frames, hz), intent));
                assert_clean(&game, &analyse(&column(&frames), intent));
            }
            assert_clean(&game, &analyse(&column(&frames), display(hz + 21.0, true)));
        }
    }
}

#[test]
fn an_uncapped_game_that_drifts_gently_is_cleared() {
    for mut game in games(&RATES) {
        let (period, mut scene) = (game.period, 0.0);
        let frames = game.frames(|_, rng| {
            scene = 0.995 * scene + (rng.f64() - 0.5) * 0.012;
            period * (1.0 + scene)
        });
        assert_clean(&game, &plain(&frames));
    }
}

#[test]
fn a_rate_that_is_not_the_one_meant_is_poor_and_its_likely_cause_is_given() {
    for mut game in games(&[30.0, 60.0, 90.0, 120.0, 165.0]) {
        let period = game.period;
        for (frame, cause) in [
            (period.ceil(), "whole milliseconds"),
            ((period * 0.985 - 0.1).floor() + 0.1, "whole milliseconds"),
            (period * 1.45, "Two causes fit"),
            (period * 0.5, "probably off"),
        ] {
            let analysis = analyse(&column(&game.frames(|_, _| frame)), meant(game.fps));
            assert_poor(&game, &analysis, "off-target", &["whole-ms-limiter"]);
            let is_near_whole = period - frame >= 0.9 && frame > period * 0.6;
            let said = message(&analysis, "off-target");
            assert!(said.contains(cause) || is_near_whole, "{}: {said}", game.name);
        }
    }
}

#[test]
fn a_small_regular_hitch_is_poor_and_given_its_period() {
    for mut game in games(&RATES) {
        let (period, every) = (game.period, (game.fps / 2.0) as usize);
        let hitch = period + (0.42 * period).max(3.0);
        let analysis = plain(&game.frames(|at, _| if at % every == 9 { hitch } else { period }));
        assert_poor(&game, &analysis, "periodic-stutter", &["hitches"]);
        let seconds = analysis.judgement.findings.last().unwrap().period_s.unwrap();
        assert!((seconds - 0.5).abs() < 0.03, "{}: {seconds}", game.name);
    }
}

#[test]
fn the_displays_or_the_limiters_own_period_is_not_blamed_on_other_programs() {
    for mut game in games(&[60.0]) {
        // A game far above the display's rate, whose present waits once in each refresh.
        let blocked = game.frames(|at, _| if at % 12 == 0 { 1e3 / 60.0 - 11.0 } else { 1.0 });
        assert_poor(&game, &plain(&blocked), "alternating-frames", &["uneven-frames"]);
        let blocks = game.on_steps(16.1);
        let frames = game.frames(|at, _| blocks[at]);
        assert_poor(&game, &plain(&frames), "alternating-frames", &["hitches"]);
    }
}

#[test]
fn a_cap_that_does_not_divide_the_display_is_a_mismatch_whether_seen_or_modelled() {
    for (fps, hz, cap) in [
        (60.0, 144.0, 48.0),
        (60.0, 165.0, 55.0),
        (50.0, 60.0, 30.0),
        (90.0, 240.0, 80.0),
        (100.0, 144.0, 72.0),
        (30.0, 75.0, 25.0),
        (80.0, 60.0, 60.0),
    ] {
        for mut game in games(&[fps]) {
            let frames = game.scheduled(|_| 0.0);
            let seen = analyse(&on_display(&frames, hz), Intent::default());
            let modelled = analyse(&column(&frames), display(hz, false));
            for analysis in [&seen, &modelled] {
                assert_poor(&game, analysis, "cap-mismatch", &[]);
                // A cap that would halve the rate is too high a price.
                let cap = Some(cap).filter(|cap| *cap > 0.59 * fps);
                assert_eq!(analysis.judgement.advised_cap_fps, cap, "{} on {hz}", game.name);
            }
            let is_modelled = |analysis| message(analysis, "cap-mismatch").contains("modelled");
            assert!(is_modelled(&modelled) && !is_modelled(&seen));
        }
    }
}

#[test]
fn frames_that_end_on_audio_blocks_or_take_turns_are_alternating() {
    for (fps, block) in [
        (30.0, 11.61),
        (60.0, 5.333),
        (60.0, 11.61),
        (50.0, 23.22 / 2.0),
        (30.0, 10.0),
        (25.0, 23.22),
    ] {
        for mut game in games(&[fps]) {
            let blocks = game.on_steps(block);
            let analysis = plain(&game.frames(|at, _| blocks[at]));
            assert_poor(&game, &analysis, "alternating-frames", &["catch-up"]);
        }
    }
    for mut game in games(&[60.0, 75.0, 120.0, 144.0]) {
        let period = game.period;
        let analysis = plain(&game.frames(|at, _| [period, 3.3][at % 2]));
        assert_poor(&game, &analysis, "alternating-frames", &[]);
    }
}

#[test]
fn a_coarse_clock_is_named_keeps_its_rate_and_clears_nothing() {
    for (fps, step) in [
        (60.0, 7.8125),
        (144.0, 7.8125),
        (60.0, 15.625),
        (30.0, 7.8125),
        (120.0, 3.906_25),
        (165.0, 3.906_25),
        (2500.0, 1.0),
        (1400.0, 1.0),
        (700.0, 1.0),
        (220.0, 10.0),
    ] {
        let game = &games(&[fps])[0];
        let analysis = plain(&game.on_steps(step));
        assert_eq!(ids(&analysis), ["quantised-clock"], "{fps} on {step}");
        assert!(
            (analysis.figures.average_fps.unwrap() / fps - 1.0).abs() < 0.005,
            "{fps} on {step}"
        );
        assert_ne!(analysis.judgement.pacing, Verdict::Poor, "{fps} on {step}");
    }
    let mut frames = games(&[60.0])[0].on_steps(7.8125);
    assert_eq!(plain(&frames).judgement.pacing, Verdict::Unknown);
    frames[100] = 500.0;
    assert_eq!(plain(&frames).judgement.pacing, Verdict::Poor);
}

#[test]
fn a_lasting_fall_is_a_slowdown_however_early_it_comes() {
    for mut game in games(&RATES) {
        for (share, times) in [(0.75, 8.7), (0.25, 2.0), (0.5, 1.9), (0.9, 4.0)] {
            let (period, from) = (game.period, (game.count as f64 * share) as usize);
            let analysis =
                plain(&game.frames(|at, _| if at < from { period } else { period * times }));
            assert_poor(&game, &analysis, "slowdown", &["whole-ms-limiter"]);
            let slow =
                analysis.judgement.findings.last().unwrap().figures["slow_fps"].as_f64().unwrap();
            assert!((slow * times / game.fps - 1.0).abs() < 0.03, "{}: {slow}", game.name);
        }
    }
}

#[test]
fn a_race_after_a_pause_is_fast_forward_and_a_pause_alone_is_not() {
    for mut game in games(&RATES) {
        for (pause, speed) in [(3_000.0, 8.0), (500.0, 3.0), (1_050.0, 1.6)] {
            let (period, from) = (game.period, game.count / 5);
            let racing = ((pause - period) / (period - period / speed)) as usize;
            let mut log = |racing: usize| {
                plain(&game.frames(|at, _| match at.checked_sub(from) {
                    Some(0) => pause,
                    Some(since) if since <= racing => period / speed,
                    _ => period,
                }))
            };
            let (raced, paused) = (log(racing), log(0));
            let stall = if pause < 1e3 { "hitches" } else { "freeze" };
            assert_poor(&game, &raced, "fast-forward", &[stall]);
            assert_poor(&game, &paused, stall, &[]);
        }
    }
}

#[test]
fn presents_that_follow_uneven_work_are_uneven_under_a_cap_that_holds() {
    for mut game in games(&RATES) {
        for share in [0.3, 0.7] {
            let work = (game.period * share).max(2.0);
            let analysis =
                analyse(&column(&game.scheduled(|rng| rng.f64() * work)), meant(game.fps));
            assert_poor(&game, &analysis, "uneven-frames", &["catch-up"]);
            assert!(
                message(&analysis, "uneven-frames").contains("a cap is at work"),
                "{}",
                game.name
            );
            assert_eq!(analysis.judgement.advised_cap_fps, Some(game.fps), "{}", game.name);
        }
    }
}

#[test]
fn a_game_that_swings_is_uneven_and_is_advised_a_cap_that_it_holds() {
    for mut game in games(&[40.0, 60.0, 87.0, 140.0, 280.0]) {
        let (least, most) = (game.period * 0.7, game.period * 1.3);
        let log = column(&game.frames(|_, rng| least + rng.f64() * (most - least)));
        let analysis = analyse(&log, display(165.0, true));
        assert_poor(&game, &analysis, "uneven-frames", &[]);
        let (cap, held) = (analysis.judgement.advised_cap_fps.unwrap(), (1e3 / most).min(157.0));
        assert!((0.93..1.04).contains(&(cap / held)), "{}: {cap}", game.name);
        let fixed = analyse(&log, display(120.0, false)).judgement.advised_cap_fps;
        let suits = |cap: f64| 120.0 % cap == 0.0 && cap <= 1.04e3 / most;
        assert!(fixed.is_none_or(suits), "{}: {fixed:?}", game.name);
    }
}

#[test]
fn hitches_with_no_pattern_are_poor_all_the_same_and_get_a_next_step() {
    for mut game in games(&RATES) {
        let period = game.period;
        let analysis =
            plain(&game.frames(
                |_, rng| if rng.f64() < 0.04 { period * (4.0 + rng.f64()) } else { period },
            ));
        assert_poor(&game, &analysis, "hitches", &[]);
        assert!(analysis.judgement.next_step.message.contains("Play the same scene again"));
    }
}

#[test]
fn each_hitch_is_put_down_to_the_cpu_the_gpu_or_a_wait() {
    let rows = (0..600).map(|at| {
        let (frame, cpu, gpu, present) = match at {
            100 | 130 => (60.0, 52.0, 8.0, 0.2),
            // The GPU's long frame delays the next present.
            200 => (16.7, 6.0, 45.0, 0.2),
            201 => (50.0, 6.0, 8.0, 35.0),
            300 => (40.0, 6.0, 8.0, 24.0),
            _ => (16.7, 6.0, 8.0, 0.2),
        };
        format!("game.exe,{frame},{cpu},{gpu},{present}")
    });
    let log = table("Application,MsBetweenPresents,MsCPUBusy,MsGPUBusy,MsInPresentAPI", rows);
    let found = serde_json::json!(analyse(&log, Intent::default()));
    let listed = |key: &str| -> Vec<_> {
        found["hitches"]["list"].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
    };
    assert_eq!(listed("held_by"), ["cpu", "cpu", "gpu", "wait"]);
    assert_eq!(listed("cause"), ["unknown", "unknown", "gpu", "unknown"]);
    assert_eq!(found["slow_frames"]["cpu"], 2);
    assert_eq!(listed("at_s")[0], 1.67);
}

#[test]
fn even_frames_that_show_uneven_moments_are_not_cleared() {
    let judged = |error: f64| {
        let rows = (0..300).map(|at| format!("game.exe,16.67,16.67,{}", [error, -error][at % 2]));
        let header = "Application,MsBetweenPresents,MsBetweenDisplayChange,MsAnimationError";
        analyse(&table(header, rows), Intent::default())
    };
    let game = &games(&[60.0])[0];
    assert_poor(game, &judged(6.0), "animation-error", &[]);
    assert_clean(game, &judged(0.8));
}

#[test]
fn the_check_exits_with_3_on_poor_pacing_and_1_where_it_cannot_judge() {
    let run = |frames: usize, flags: &str| {
        let mut analyze = Command::new(env!("CARGO_BIN_EXE_tickscope"));
        analyze.args(["analyze", "-", "--json"]).args(flags.split(' '));
        let output = analyze.write_stdin(column(&vec![16.6667; frames])).output().unwrap();
        let printed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        (
            output.status.code().unwrap(),
            printed["streams"][0]["pacing"].as_str().unwrap().to_owned(),
        )
    };
    assert_eq!(run(300, "--check --fps 60000/1001"), (0, "good".into()));
    assert_eq!(run(300, "--check --fps 62"), (3, "poor".into()));
    assert_eq!(run(300, "--fps 62"), (0, "poor".into()));
    assert_eq!(run(300, "--check --display-hz 144"), (3, "poor".into()));
    assert_eq!(run(300, "--check --display-hz 144 --vrr"), (0, "good".into()));
    assert_eq!(
        [run(20, "--check"), run(40, "--check")],
        [(1, "unknown".into()), (1, "unknown".into())]
    );
}

#[test]
fn a_fall_is_seen_in_a_game_that_also_began_slowly() {
    for mut game in games(&[60.0, 144.0]) {
        let (period, fast) = (game.period, (3.0 * game.fps) as usize);
        game.count = 4 * fast;
        let frames = game.frames(|at, _| period * if at / fast == 1 { 1.0 } else { 2.1 });
        assert_poor(&game, &plain(&frames), "slowdown", &[]);
    }
}

#[test]
fn display_times_for_only_a_part_of_the_log_clear_nothing() {
    let judged = |shown: usize| {
        let rows =
            (0..1_000).map(|at| if at < shown { "game,16.67,16.67" } else { "game,16.67,NA" });
        let log =
            table("Application,MsBetweenPresents,MsBetweenDisplayChange", rows.map(String::from));
        analyse(&log, Intent::default()).judgement.pacing
    };
    assert_eq!([judged(200), judged(990)], [Verdict::Unknown, Verdict::Good]);
}

#[test]
fn the_cause_of_a_missed_rate_agrees_with_the_usual_frame() {
    let log = column(&[vec![16.667; 49], vec![1.1]].concat().repeat(20));
    let said = analyse(&log, meant(60.0));
    assert!(message(&said, "off-target").contains("some frames are much shorter"));
    let log = column(&[vec![16.667; 49], vec![100.1]].concat().repeat(20));
    assert_eq!(analyse(&log, meant(60.0)).judgement.on_target, Some(true));
}
