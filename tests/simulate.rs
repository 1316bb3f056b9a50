//! What the simulator shows of each limiter, timestep and scene.
#![cfg(feature = "cli")]

use tickscope::internal::motion::{
    Fault, Filter, JudderMap, METHODS, MILLISECOND, Machine, Mode, MotionFigures, Outcome, Refresh,
    SECOND, Scenario, Scene, Setup, WRAP, Work,
};
use tickscope::{Method, Placement, Rate};

fn rate(per_second: u64) -> Rate {
    Rate::new(per_second, 1).unwrap()
}

/// Ten seconds on the ideal host, with logic at 60 Hz unless `change` says otherwise.
fn simulate(fps: u64, mode: Mode, change: impl FnOnce(&mut Scenario)) -> Outcome {
    let mut run = Scenario::new(Setup::new(rate(fps), &[mode]), Machine::ideal(), 10 * SECOND);
    change(&mut run);
    run.simulate().unwrap()
}

fn paced(method: Method, fps: u64, change: impl FnOnce(&mut Scenario)) -> Outcome {
    simulate(fps, Mode::Delta, |run| {
        run.setup.method = method;
        change(run);
    })
}

fn moved(fps: u64, mode: Mode, change: impl FnOnce(&mut Scenario)) -> MotionFigures {
    simulate(fps, mode, change).figures
}

fn rms(figures: &MotionFigures) -> f64 {
    figures.animation_error_ms.unwrap().rms
}

fn jittery_vsync(run: &mut Scenario) {
    run.setup.display.refresh = Refresh::Vsync;
    run.setup.knobs.jitter = MILLISECOND / 2;
}

#[track_caller]
fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

#[test]
fn whole_millisecond_periods_miss_the_rate() {
    for (method, fps, expected) in [
        (Method::MsRounded, 60, 58.8235),
        (Method::MsRounded, 240, 250.0),
        (Method::MsTruncated, 60, 62.5),
    ] {
        assert_near(paced(method, fps, |_| {}).figures.achieved_fps, expected, 5e-5);
    }
}

#[test]
fn a_millisecond_pattern_holds_the_exact_rate_across_the_wrap_too() {
    for (fps, pattern) in [(60, &[16, 17, 17][..]), (120, &[8, 8, 9]), (240, &[4, 4, 4, 4, 4, 5])] {
        for uptime in [0, WRAP - 5 * SECOND] {
            let outcome = paced(Method::MsPattern, fps, |run| run.machine.uptime = uptime);
            assert_near(outcome.figures.achieved_fps, fps as f64, 0.0);
            let expected: Vec<i64> = pattern.iter().map(|millis| millis * MILLISECOND).collect();
            assert!(
                outcome.frames.intervals().chunks(pattern.len()).all(|chunk| chunk == expected),
                "{fps}"
            );
        }
    }
}

#[test]
fn the_naive_comparison_races_and_then_freezes_at_the_wrap() {
    let [safe, naive] = [false, true].map(|naive| {
        let near_the_wrap = |run: &mut Scenario| {
            (run.machine.uptime, run.setup.fault) =
                (WRAP - SECOND, naive.then_some(Fault::NaiveWrap));
        };
        paced(Method::MsPattern, 60, near_the_wrap).frames.intervals().to_vec()
    });
    assert!(safe.iter().all(|interval| (16 * MILLISECOND..=17 * MILLISECOND).contains(interval)));
    assert_eq!(safe[..59], naive[..59]);
    assert!(naive[59..159].iter().all(|&interval| interval < MILLISECOND));
    assert!(naive.iter().any(|&interval| interval > SECOND));
}

#[test]
fn a_counter_rounds_the_period_to_its_ticks() {
    for (hz, expected) in [(100_000, 59.988), (3_318_408, 59.9998)] {
        let outcome = paced(Method::Counter, 60, |run| run.machine.counter_hz = hz);
        assert_near(outcome.figures.achieved_fps, expected, 5e-5);
    }
}

#[test]
fn only_per_frame_and_fixed_single_let_the_frame_rate_set_the_speed() {
    for mode in Mode::ALL {
        for fps in [30, 60, 120] {
            let expected = match (mode, fps) {
                (Mode::PerFrame, _) | (Mode::FixedSingle, 30) => fps as f64 / 60.0,
                _ => 1.0,
            };
            assert_near(moved(fps, mode, |_| {}).speed_ratio, expected, 1e-6);
        }
    }
}

#[test]
fn logic_at_the_frame_rate_takes_one_step_a_frame_in_every_mode() {
    for mode in Mode::ALL {
        let figures = moved(60, mode, |_| {});
        assert_eq!(
            (figures.updates, figures.renders, figures.zero_step_frames),
            (600, 600, 0),
            "{mode:?}"
        );
        assert_near(rms(&figures), 0.0, 1e-5);
    }
}

#[test]
fn logic_at_61_hz_on_60_takes_one_double_step_a_second() {
    let figures = moved(60, Mode::Fixed, |run| run.setup.logic = rate(61));
    assert_eq!(
        (figures.multi_step_frames, figures.zero_step_frames, figures.updates),
        (10, 0, 610)
    );
}

#[test]
fn faster_fixed_logic_buys_less_lag_with_more_updates() {
    for logic in [120, 240, 1_000] {
        let figures = moved(144, Mode::Fixed, |run| run.setup.logic = rate(logic));
        let (lag, tick) = (figures.lag_ms.unwrap().max, 1e3 / logic as f64);
        assert!(lag <= tick && lag > tick / 2.0, "{logic} Hz lags {lag} ms");
        assert_eq!(figures.updates, 10 * logic);
    }
}

#[test]
fn on_144_hz_blending_cures_the_repeats_of_60_hz_logic() {
    let [fixed, interpolated, extrapolated] =
        [Mode::Fixed, Mode::Interpolated, Mode::Extrapolated].map(|mode| moved(144, mode, |_| {}));
    assert_eq!((fixed.zero_step_frames, fixed.renders), (840, 1_440));
    assert!(rms(&interpolated) < 0.02 * rms(&fixed));
    assert_near(interpolated.lag_ms.unwrap().mean, 1e3 / 60.0, 1e-5);
    assert_near(extrapolated.lag_ms.unwrap().max, 0.0, 1e-5);
}

#[test]
fn predictive_removes_delta_noise_and_lag_and_reads_input_early() {
    for seed in 0..8 {
        let [interpolated, predictive] = [Mode::Interpolated, Mode::Predictive].map(|mode| {
            moved(144, mode, |run| {
                jittery_vsync(run);
                run.setup.seed = seed;
            })
        });
        // Two independent delays of 0.5 ms differ by the square root of two times that.
        assert_near(rms(&interpolated), 0.707, 0.05);
        let [noisy, smooth] =
            [&interpolated, &predictive].map(|figures| figures.animation_error_ms.unwrap());
        assert!(smooth.rms <= noisy.rms / 10.0 && smooth.max <= noisy.max / 10.0, "{smooth:?}");
        assert!(predictive.lag_ms.unwrap().mean.abs() < interpolated.lag_ms.unwrap().mean);
        assert!(interpolated.input_lead_ms.unwrap().max <= 1e-5);
        assert!(predictive.input_lead_ms.unwrap().mean > 1e3 / 60.0);
    }
}

#[test]
fn display_locked_runs_a_whole_multiple_of_the_display_at_the_designed_speed() {
    let figures = moved(144, Mode::DisplayLocked, |run| {
        jittery_vsync(run);
        run.setup.logic = rate(300);
    });
    assert_eq!(
        (figures.updates, figures.multi_step_frames),
        (2 * figures.renders, figures.renders)
    );
    assert_near(rms(&figures), 0.0, 1e-5);
    assert_near(figures.speed_ratio, 1.0, 1e-3);
}

#[test]
fn each_filter_takes_noise_out_of_the_delta() {
    let error = |filter, jitter| {
        rms(&moved(144, Mode::Interpolated, |run| {
            jittery_vsync(run);
            (run.setup.filter, run.setup.knobs.jitter) = (filter, jitter);
        }))
    };
    assert_near(error(Filter::Average, 500_000) / error(Filter::None, 500_000), 0.25, 0.03);
    assert_near(error(Filter::Buffer, 500_000), 0.0, 1e-5);
    assert_near(error(Filter::Snap, 50_000), 0.0, 1e-5);
    assert!(error(Filter::Snap, 500_000) > 0.6);
}

#[test]
fn buffering_without_vsync_runs_the_game_too_fast() {
    let figures = moved(120, Mode::Delta, |run| {
        (run.setup.filter, run.setup.display.hz) = (Filter::Buffer, rate(60));
    });
    assert_near(figures.speed_ratio, 2.0, 1e-6);
}

#[test]
fn a_long_hitch_drops_time_unless_logic_has_its_own_thread() {
    let [fixed, threaded] = [Mode::Fixed, Mode::Threaded]
        .map(|mode| moved(60, mode, |run| run.setup.knobs.hitch = SECOND));
    assert_near(fixed.dropped_ms, 750.0, 0.01);
    assert_eq!((fixed.updates, threaded.updates), (555, 600));
}

#[test]
fn logic_that_cannot_keep_up_slows_the_game_and_does_not_spiral() {
    let costly = |run: &mut Scenario| run.setup.knobs.logic_cost = 20 * MILLISECOND;
    let fixed = simulate(60, Mode::Fixed, costly);
    assert_eq!(fixed.frames.intervals().iter().max(), Some(&(300 * MILLISECOND)));
    assert_near(fixed.figures.speed_ratio, 0.85, 0.02);
    assert_near(moved(60, Mode::Threaded, costly).achieved_fps, 60.0, 1e-6);
}

#[test]
fn vsync_halves_a_slow_loop_and_vrr_does_not() {
    for (refresh, expected) in [(Refresh::Vsync, 30.0), (Refresh::Vrr, 50.0), (Refresh::Free, 50.0)]
    {
        let figures = moved(60, Mode::Interpolated, |run| {
            run.setup.display.refresh = refresh;
            run.setup.knobs.work = Work::between(20 * MILLISECOND, 20 * MILLISECOND);
        });
        assert_near(figures.achieved_fps, expected, 0.01);
        assert_eq!(rms(&figures) > 1.0, refresh == Refresh::Free, "{refresh:?}");
    }
}

#[test]
fn a_cap_off_the_displays_rate_is_the_displays_beat_and_not_the_lanes_judder() {
    let figures = moved(60, Mode::Interpolated, |run| run.setup.display.hz = rate(144));
    assert_near(figures.judder_ms.unwrap().rms, 0.0, 1e-5);
    assert_near(figures.beat_ms.unwrap().rms, 3.402, 0.01);
    assert_near(rms(&figures), 3.402, 0.01);
}

#[test]
fn long_frames_break_the_spring_and_the_wall_only_under_a_variable_step() {
    for scene in [Scene::Spring, Scene::Wall] {
        let faults = |mode| {
            let slow = Work::between(0, 200 * MILLISECOND);
            moved(60, mode, |run| (run.setup.scene, run.setup.knobs.work) = (scene, slow)).faults
        };
        assert!(faults(Mode::Delta) > 0, "{scene:?}");
        assert_eq!(faults(Mode::Fixed), 0, "{scene:?}");
        assert_eq!(moved(60, Mode::Delta, |run| run.setup.scene = scene).faults, 0, "{scene:?}");
    }
}

#[test]
fn only_extrapolation_overshoots_a_bounce() {
    for mode in Mode::ALL {
        let overshoots = moved(144, mode, |run| run.setup.scene = Scene::Bounce).faults;
        assert_eq!(overshoots > 0, mode == Mode::Extrapolated, "{mode:?}");
    }
}

#[test]
fn a_parented_camera_stutters_and_a_counted_sprite_races() {
    let figures = moved(144, Mode::Interpolated, |_| {});
    let values = |scene| -> Vec<String> {
        figures
            .of_scene(scene)
            .iter()
            .map(|figure| format!("{}: {}", figure.label, figure.text()))
            .collect()
    };
    assert_eq!(
        values(Scene::Camera),
        ["Camera on the step: 8.22 ms", "Camera on the blend: 0.00 ms"]
    );
    assert_eq!(values(Scene::Sprite), ["By frame count: 28.80 fps", "By elapsed time: 12.00 fps"]);
}

#[test]
fn the_map_finds_that_only_multiples_of_the_display_are_safe_without_blending() {
    let first_row = |mode| {
        let mut map = JudderMap::empty(mode);
        map.grow();
        (map.rows[0].display_hz, map.rows[0].safe_rates())
    };
    assert_eq!(first_row(Mode::Fixed), (30, "30, 60, 90, 120, 150, 180, 210, 240".to_owned()));
    assert_eq!(first_row(Mode::Interpolated), (30, "20 to 250".to_owned()));
}

#[test]
fn each_model_shows_what_its_users_report() {
    let on =
        |host, method, fps| paced(method, fps, |run| run.machine = Machine::model(host).unwrap());
    assert_near(on("windows-default", Method::Sleep, 144).figures.achieved_fps, 64.0, 0.01);
    assert_near(on("windows-default", Method::Sleep, 60).figures.achieved_fps, 32.0, 0.01);
    assert_near(on("windows-1ms", Method::Sleep, 60).figures.achieved_fps, 58.82, 0.01);
    assert_near(on("windows-hires", Method::Sleep, 120).figures.achieved_fps, 117.65, 0.01);
    assert_near(on("macos", Method::Sleep, 60).error_us.p50, 1_015.0, 5.0);
    assert!(on("hpet", Method::Sliced, 60).cpu_percent > 0.1);
}

#[test]
fn limiters_get_the_timer_that_their_real_back_end_uses() {
    let on = |host, method| paced(method, 144, |run| run.machine = Machine::model(host).unwrap());
    for method in [Method::Adaptive, Method::Hybrid, Method::SpinSleep, Method::Sliced] {
        let outcome = on("windows-default", method);
        assert_near(outcome.figures.achieved_fps, 144.0, 0.01);
        assert_eq!(outcome, on("windows-hires", method), "{method}");
    }
    assert_near(on("windows-hires", Method::WinSleep).figures.achieved_fps, 64.0, 0.01);
    // The critical timer has no leeway, so there is little to spin away.
    let adaptive = on("macos", Method::Adaptive);
    assert!(adaptive.cpu_percent < 1.0 && adaptive.error_us.p99 < 10.0, "{:?}", adaptive.error_us);
    assert!(on("macos", Method::MachWait).error_us.max > 500.0);
}

#[test]
fn every_method_runs_on_every_model_or_says_why_not() {
    for machine in Machine::models() {
        for &method in METHODS {
            let setup = Setup { method, ..Setup::new(rate(60), &[Mode::Threaded]) };
            match Scenario::new(setup, machine.clone(), SECOND).simulate() {
                Ok(outcome) => assert_near(outcome.figures.speed_ratio, 1.0, 0.04),
                Err(refusal) => {
                    assert!(refusal.to_string().contains("it exists only on"), "{refusal}");
                }
            }
        }
    }
}

#[test]
fn the_same_seed_gives_the_same_result_and_another_does_not() {
    let with_seed = |seed| {
        simulate(144, Mode::Threaded, |run| {
            jittery_vsync(run);
            (run.machine, run.setup.seed) = (Machine::model("macos").unwrap(), seed);
        })
    };
    assert_eq!(with_seed(7), with_seed(7));
    assert_ne!(with_seed(7).frames.intervals(), with_seed(8).frames.intervals());
}

#[test]
fn any_mix_of_settings_gives_finite_figures() {
    let mut rng = fastrand::Rng::with_seed(5);
    let rates = ["0.5", "7", "59.94", "60000/1001", "144", "1000", "10000"];
    for _ in 0..400 {
        let [fps, logic, display] = [(); 3].map(|()| rng.choice(rates).unwrap().parse().unwrap());
        let mut setup = Setup::new(fps, &[rng.choice(Mode::ALL).unwrap()]);
        (setup.logic, setup.display.hz) = (logic, display);
        setup.method = *rng.choice(&METHODS[..13]).unwrap();
        setup.display.refresh = rng.choice(Refresh::ALL).unwrap();
        setup.filter = rng.choice(Filter::ALL).unwrap();
        setup.scene = rng.choice(Scene::ALL).unwrap();
        let mut span = || rng.choice([0, 0, 0, 1, MILLISECOND, SECOND]).unwrap();
        (setup.knobs.jitter, setup.knobs.logic_cost) = (span(), span());
        setup.knobs.work = Work::between(0, span());
        let mut run = Scenario::new(setup, rng.choice(Machine::models()).unwrap(), SECOND / 5);
        run.machine.uptime = rng.choice([0, WRAP - SECOND / 10]).unwrap();
        run.machine.counter_hz = rng.choice([1, 32_768, 10_000_000_000]).unwrap();
        run.setup.fault = rng.choice(Fault::ALL).filter(|_| rng.u8(..4) == 0);
        run.setup.placement = *rng.choice(Placement::ALL).unwrap();
        let figures = run.simulate().unwrap().figures;
        assert!((figures.speed_ratio + figures.lag_ms.unwrap().mean).is_finite(), "{run:?}");
    }
}
