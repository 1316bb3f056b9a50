//! Runs on modelled hosts, from their settings to all that is said about them.

use super::*;
use crate::base::display::Display;
use crate::machine::measure::testing::{FINE, measure, plan};

fn variable(hz: u64) -> Display {
    Display::variable(Rate::whole(hz))
}

fn on(display: Display) -> Settings {
    let mut settings = Settings::default();
    settings.set_display(display);
    settings
}

#[test]
fn a_new_run_keeps_what_a_person_wrote_but_not_a_given_name() {
    let host = Host { cpu: "Chip".to_owned(), ..Host::default() };
    let run = |fps, earlier| {
        let settings = Settings { fps: Rate::whole(fps), ..Settings::default() };
        preset(&settings, (host.clone(), Measurements::default()), earlier)
    };
    let earlier = Preset { notes: "It stutters".to_owned(), ..run(60, None) };
    let later = run(144, Some(&earlier));
    assert_eq!((later.name.as_str(), later.notes.as_str()), ("144 fps on Chip", "It stutters"));
    let named = Preset { name: "Living room".to_owned(), ..earlier.clone() };
    assert_eq!(run(144, Some(&named)).name, "Living room");
}

#[test]
fn an_ntsc_rate_with_a_comma_is_asked_about_and_other_lists_are_read() {
    for text in ["59,94", "23,976", "29,97hz", "30,119,88"] {
        assert!(parse_rates(text).unwrap_err().contains("one rate or two"), "{text}");
    }
    for (text, rates) in [("94,59", [94, 59]), ("59, 94", [59, 94]), ("60,144hz", [60, 144])] {
        assert_eq!(parse_rates(text).unwrap(), rates.map(Rate::whole));
    }
}

#[test]
fn the_cap_follows_a_new_display_only_if_nobody_chose_a_lower_one() {
    for (chosen, first, then) in [(None, 157, 224), (Some(165), 157, 224), (Some(90), 90, 90)] {
        let mut settings = on(variable(165));
        aim(&mut settings, chosen.map(Rate::whole));
        let run =
            measure(&BenchmarkPlan { rates: vec![settings.fps], seconds: 2.0, ..plan(60) }, FINE);
        let mut preset = preset(&settings, (Host::default(), run), None);
        assert_eq!(
            (preset.settings.fps, preset.recommendations[0].cap()),
            (Rate::whole(first), Rate::whole(first))
        );
        rank_with(&mut preset, |settings| settings.set_display(variable(240)));
        assert_eq!(
            (preset.settings.fps, preset.recommendations[0].cap()),
            (Rate::whole(then), Rate::whole(then))
        );
    }
}

#[test]
fn a_longer_run_is_longer_and_within_the_limits() {
    let mut run = measure(&BenchmarkPlan { seconds: 1.0, ..plan(10_000) }, |_, _, _| 0);
    let offers = [1.0, 42.0, 90.0].map(|seconds| {
        run.conditions.as_mut().unwrap().seconds = seconds;
        longer_seconds(&run)
    });
    assert_eq!(offers, [Some(60.0), Some(100.0), None]);
}

#[test]
fn a_new_goal_ranks_a_preset_anew_and_moves_its_settings() {
    let run = measure(&plan(60), |_, _, rng| rng.i64(0..200_000));
    let mut preset = preset(&Settings::default(), (Host::default(), run), None);
    let (balanced, intervals) =
        (preset.settings.limiter.method.clone(), preset.measurements.clone().unwrap().pacing);
    preset.settings.goal = Some("smooth".to_owned());
    rank(&mut preset);
    assert_ne!(preset.settings.limiter.method, balanced);
    assert_eq!(preset.settings.limiter.method, preset.recommendations[0].method);
    for (row, before) in preset.measurements.unwrap().pacing.iter().zip(intervals) {
        let within = row
            .intervals_ns
            .iter()
            .filter(|&&interval| (interval - 16_666_667).abs() <= 50_000)
            .count();
        assert!((row.on_time_percent - within as f64 * 100.0 / row.frames as f64).abs() < 1e-9);
        assert_eq!(row.intervals_ns, before.intervals_ns);
    }
}

#[test]
fn the_cap_of_a_preset_with_no_run_suits_a_new_display_unless_its_rate_is_fixed() {
    let cases =
        [(138, false, 120, 116), (138, false, 165, 157), (90, false, 165, 90), (90, false, 60, 59)];
    for (fps, fixed_rate, hz, cap) in cases.into_iter().chain([(138, true, 120, 138)]) {
        let fps = Rate::whole(fps);
        let settings = Settings { fps, fixed_rate, ..on(variable(144)) };
        let mut preset = Preset::new("", settings);
        rank_with(&mut preset, |settings| settings.set_display(variable(hz)));
        assert_eq!(preset.cap(), Rate::whole(cap), "{fps} fps on {hz} Hz");
    }
}

#[test]
fn the_advice_on_the_display_says_what_the_rates_do_to_each_other() {
    for (hz, vrr, fps, fixed_rate, cap, words) in [
        ("144", false, "60", false, "48", "72 fps is smooth too"),
        ("59.94", false, "60", false, "59.94", "hitch every 16.7 s"),
        ("60", false, "144", false, "60", "cannot show 144 fps"),
        ("", true, "77", false, "77", "Give that rate"),
        ("144", false, "59.94", true, "59.94", "13.9 ms and others for 20.8 ms, so motion judders"),
        ("144", false, "59.94", true, "59.94", "set the display to 119.88 Hz"),
        ("60", false, "50", true, "50", "set the display to 50 Hz"),
        ("60", false, "60.0988", true, "60", "0.16% slow, so it must resample its sound"),
        ("60", true, "60.0988", true, "60", "lock the program"),
        ("119.88", false, "60000/1001", true, "60000/1001", "motion is even"),
        ("60", true, "59.94", true, "59.94", "shows that rate evenly"),
    ] {
        let fps: Rate = fps.parse().unwrap();
        let settings = Settings { fps, fixed_rate, ..on(Display { hz: hz.parse().ok(), vrr }) };
        let methods = vec![Method::SleepDeadline];
        let run =
            measure(&BenchmarkPlan { rates: vec![fps], methods, seconds: 2.0, ..plan(60) }, FINE);
        let mut preset = preset(&settings, (Host::default(), run), None);
        let advice = preset.recommendations[0].display.clone().unwrap();
        assert_eq!(advice.cap_fps.to_string(), cap, "{}", advice.reason);
        assert!(advice.vsync && advice.reason.contains(words), "{}", advice.reason);
        let once = preset.clone();
        rank(&mut preset);
        assert_eq!(preset, once, "ranking again changes nothing");
    }
}
