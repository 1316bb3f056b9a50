//! The Motion page's view model.
#![cfg(feature = "cli")]

use tickscope::Rate;
use tickscope::internal::motion::{
    Experiment, Lab, LabSettings, MILLISECOND, MotionFigures, SECOND,
};

fn rate(per_second: u64) -> Rate {
    Rate::new(per_second, 1).unwrap()
}

/// The experiment after `seconds`, in a window that is fast enough for it.
fn run(name: &str, seconds: u32) -> Lab {
    let mut lab = Lab::default();
    lab.settings =
        Experiment::ALL.iter().find(|experiment| experiment.name == name).unwrap().settings();
    for _ in 0..seconds {
        lab.update(SECOND, rate(1_000));
    }
    lab
}

fn each<T>(lab: &Lab, read: impl Fn(&MotionFigures) -> T) -> Vec<T> {
    lab.lanes().iter().map(|lane| read(lane.figures().unwrap())).collect()
}

fn frames_on_show(lab: &Lab) -> Vec<u64> {
    lab.lanes().iter().map(|lane| lane.marks().next().unwrap().number).collect()
}

#[test]
fn each_experiment_breaks_the_lanes_that_it_sets_out_to() {
    let judders: fn(&MotionFigures) -> bool = |lane| lane.animation_error_ms.unwrap().rms > 0.5;
    let faults: fn(&MotionFigures) -> bool = |lane| lane.faults > 0;
    for (name, broken, expected) in [
        ("60 Hz logic on 144 Hz", judders, &[true, false, false, false][..]),
        ("A game tied to its frames", |lane| lane.speed_ratio > 1.9, &[true, false, false]),
        ("61 Hz logic on 60 Hz", |lane| lane.multi_step_frames > 0, &[true, false, true]),
        ("Noisy frame times", judders, &[true, true, false, false]),
        ("Logic too slow to keep up", |lane| lane.achieved_fps < 59.0, &[true, true, false]),
        ("Overshooting a bounce", faults, &[false, true, false]),
        ("A spring blows up", faults, &[true, false]),
        ("Through the wall", faults, &[true, false]),
        (
            "The price in latency",
            |lane| lane.input_to_display_ms.unwrap().mean > 30.0,
            &[false, true],
        ),
        ("A hitch that repeats", judders, &[true, true]),
        (
            "Sleeping after the work",
            |lane| (22.5..23.5).contains(&lane.achieved_fps),
            &[false, true],
        ),
        ("Racing after a pause", |lane| lane.speed_ratio > 0.99, &[false, true]),
        (
            "A float clock after 30 hours",
            |lane| lane.longest_frame > 23 * MILLISECOND,
            &[false, true],
        ),
        ("Paced by audio blocks", |lane| lane.longest_frame > 23 * MILLISECOND, &[false, true]),
        ("The 49-day wrap", |lane| lane.longest_frame > SECOND, &[false, true]),
    ] {
        assert_eq!(each(&run(name, 7), broken), expected, "{name}");
    }
    assert_eq!(Experiment::ALL[0].settings(), LabSettings::default());
}

#[test]
fn just_in_time_gains_what_the_experiment_promises() {
    let mut lab = run("The price in latency", 2);
    let latency = |lane: &MotionFigures| lane.input_to_display_ms.unwrap().mean;
    let before = each(&lab, latency);
    lab.settings.setup.placement = tickscope::Placement::JustInTime;
    for _ in 0..10 {
        lab.update(SECOND, rate(1_000));
    }
    for (before, after) in before.iter().zip(each(&lab, latency)) {
        assert!((before - after - 11.0).abs() < 0.5, "{before} to {after}");
    }
}

#[test]
fn the_counter_is_seen_to_wrap() {
    assert_eq!(run("The 49-day wrap", 2).millisecond_counter(), Some(u32::MAX - 499));
    assert_eq!(run("The 49-day wrap", 3).millisecond_counter(), Some(500));
}

#[test]
fn a_display_faster_than_the_window_gets_one_repaint_for_each_refresh() {
    let mut lab = Lab::default();
    lab.update(0, rate(50));
    for _ in 0..10 {
        lab.update(20 * MILLISECOND + 3, rate(50));
    }
    assert_eq!(frames_on_show(&lab), [82; 4]);
}

#[test]
fn a_single_step_pauses_and_moves_every_lane_by_one_frame() {
    let mut lab = run("60 Hz logic on 144 Hz", 1);
    lab.step();
    lab.update(SECOND, rate(1_000));
    assert_eq!((frames_on_show(&lab), lab.is_moving()), (vec![217; 4], false));
}

#[test]
fn a_hitch_shows_in_every_lanes_errors() {
    let mut lab = run("60 Hz logic on 144 Hz", 1);
    lab.hitch(100 * MILLISECOND);
    lab.update(SECOND, rate(1_000));
    assert!(lab.lanes().iter().all(|lane| lane.errors().any(|(_, error)| error < -80e6)));
}
