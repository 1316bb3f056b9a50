//! What the simulator shows of placements, latency and faulty limiters.
#![cfg(feature = "cli")]

use tickscope::internal::motion::{
    Fault, MILLISECOND, Machine, Mode, Outcome, Refresh, SECOND, Scenario, Setup, Work,
};
use tickscope::{Placement, Rate};

/// Ten seconds on the ideal host, with logic at 60 Hz.
fn simulate(fps: u64, mode: Mode, change: impl FnOnce(&mut Scenario)) -> Outcome {
    let setup = Setup::new(Rate::new(fps, 1).unwrap(), &[mode]);
    let mut run = Scenario::new(setup, Machine::ideal(), 10 * SECOND);
    change(&mut run);
    run.simulate().unwrap()
}

fn latency(outcome: &Outcome) -> f64 {
    outcome.figures.input_to_display_ms.unwrap().mean
}

#[track_caller]
fn assert_near(value: f64, expected: f64, within: f64) {
    assert!((value - expected).abs() <= within, "{value} is not within {within} of {expected}");
}

/// The different lengths of frame, in tenths of a millisecond.
fn lengths(outcome: &Outcome) -> Vec<i64> {
    let intervals = &outcome.frames.intervals()[1..];
    let mut tenths: Vec<i64> = intervals.iter().map(|time| (time + 50_000) / 100_000).collect();
    tenths.sort_unstable();
    tenths.dedup();
    tenths
}

#[test]
fn each_placement_has_its_price_on_each_kind_of_display() {
    let period = 1e3 / 60.0;
    for (refresh, expected) in [
        (Refresh::Free, [4.0 + period / 2.0, period * 1.5, 5.4 + period / 2.0]),
        (Refresh::Vsync, [period, period, 5.4 + 1.0]),
        (Refresh::Vrr, [4.0, period, 5.4]),
    ] {
        for (&placement, expected) in Placement::ALL.iter().zip(expected) {
            let outcome = simulate(60, Mode::Delta, |run| {
                (run.setup.placement, run.setup.display.refresh) = (placement, refresh);
                run.setup.knobs.work = Work::between(3 * MILLISECOND, 5 * MILLISECOND);
                if refresh == Refresh::Vrr {
                    run.setup.display.hz = Rate::new(144, 1).unwrap();
                }
            });
            assert_near(latency(&outcome), expected, 0.3);
            assert_near(outcome.figures.achieved_fps, 60.0, 0.11);
            assert_near(outcome.figures.speed_ratio, 1.0, 1e-6);
            let even = outcome.presents_on_time_percent > 98.0;
            assert_eq!(even, placement != Placement::AfterPresent, "{placement} {refresh:?}");
        }
    }
}

#[test]
fn the_frames_in_which_just_in_time_learns_are_left_out() {
    let outcome = simulate(60, Mode::Interpolated, |run| {
        run.setup.placement = Placement::JustInTime;
        run.setup.knobs.work = Work::between(4 * MILLISECOND, 4 * MILLISECOND);
    });
    assert!(outcome.figures.input_age_ms.unwrap().max < 4.5 && outcome.error_us.max < 1.0);
    assert_near(outcome.figures.animation_error_ms.unwrap().max, 0.0, 1e-5);
}

#[test]
fn what_interpolation_adds_is_the_difference_from_showing_the_newest_step() {
    for (fps, expected) in [(60, 1e3 / 60.0), (144, 9.03), (30, 1e3 / 60.0)] {
        let [fixed, interpolated, extrapolated] =
            [Mode::Fixed, Mode::Interpolated, Mode::Extrapolated]
                .map(|mode| simulate(fps, mode, |_| {}));
        let adds = |outcome: &Outcome| outcome.figures.interpolation_adds_ms.unwrap().mean;
        assert_near(adds(&interpolated), expected, 0.02);
        assert_near(latency(&interpolated) - latency(&fixed), adds(&interpolated), 1e-6);
        assert_near(latency(&extrapolated), latency(&fixed), 1e-6);
        assert_near(adds(&fixed) + adds(&extrapolated), 0.0, 0.0);
    }
}

#[test]
fn running_ahead_does_not_answer_input_sooner() {
    let [interpolated, predictive] = [Mode::Interpolated, Mode::Predictive]
        .map(|mode| simulate(144, mode, |run| run.setup.display.refresh = Refresh::Vsync));
    // They differ only in which frame runs a step that falls exactly between two.
    assert_near(latency(&predictive), latency(&interpolated), 1.0);
}

#[test]
fn a_period_slept_after_the_work_makes_every_frame_longer_by_the_work() {
    let outcome = simulate(30, Mode::Delta, |run| {
        run.setup.fault = Some(Fault::SleepAfterWork);
        run.setup.knobs.work = Work::between(10 * MILLISECOND, 10 * MILLISECOND);
    });
    assert_eq!(lengths(&outcome), [433]);
}

#[test]
fn a_hitch_repeats_at_its_period() {
    let outcome = simulate(100, Mode::Delta, |run| {
        (run.setup.knobs.hitch, run.setup.knobs.hitch_every) = (15 * MILLISECOND, SECOND / 2);
    });
    let long = outcome.frames.intervals().iter().enumerate();
    let places = long.filter(|(_, time)| **time > 10 * MILLISECOND).map(|(place, _)| place);
    assert!(places.eq((50..1_000).step_by(50)));
}

#[test]
fn catching_up_without_a_bound_runs_every_missed_frame() {
    let [sound, faulty] = [None, Some(Fault::UnboundedCatchUp)].map(|fault| {
        simulate(60, Mode::PerFrame, |run| {
            (run.setup.fault, run.setup.knobs.hitch) = (fault, 3 * SECOND);
            run.setup.knobs.work = Work::between(2 * MILLISECOND, 2 * MILLISECOND);
        })
    });
    assert_eq!((sound.figures.renders, faulty.figures.renders), (421, 600));
    let raced = faulty.frames.intervals().iter().filter(|&&time| time < 3 * MILLISECOND).count();
    // 3 s are owed, and each frame of 2.1 ms pays back 14.6 ms.
    assert!((203..=207).contains(&raced), "{raced}");
}

#[test]
fn a_float_clock_gets_coarser_with_the_uptime() {
    for (hours, expected) in [(0, &[167][..]), (10, &[156, 195]), (30, &[156, 234])] {
        let outcome = simulate(60, Mode::Delta, |run| {
            (run.setup.fault, run.machine.uptime) =
                (Some(Fault::Float32Clock), hours * 3_600 * SECOND);
        });
        assert_eq!(lengths(&outcome), expected, "{hours} h");
        assert_near(outcome.figures.achieved_fps, 60.0, 0.05);
    }
}

#[test]
fn audio_blocks_keep_the_average_and_make_frames_last_whole_blocks() {
    for (fps, expected) in [(30, [232, 348]), (60, [116, 232])] {
        let outcome = simulate(fps, Mode::Delta, |run| run.setup.fault = Some(Fault::AudioBlocks));
        assert_eq!(lengths(&outcome), expected);
        assert_near(outcome.figures.achieved_fps, fps as f64, 0.07);
    }
}
