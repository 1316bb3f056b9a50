//! From settings to a plan, and from a finished run back to a preset.

use crate::advice::{self, Goal, Monitor, Recommendation, Wishes};
use crate::limiter::Method;
use crate::measure::{BenchmarkPlan, DEFAULT_SECONDS, Host, Measurements, most_seconds};
use crate::preset::{Preset, Settings};
use crate::text;
use crate::time::{Nanos, SECOND, parse_duration};

/// The name of this machine's preset before its first run.
pub const UNMEASURED_NAME: &str = "My settings";

/// The goal in the settings, or the default if it is missing or from a later release.
pub fn goal(settings: &Settings) -> Goal {
    settings.goal.as_deref().and_then(Goal::from_id).unwrap_or_default()
}

pub fn tolerance(settings: &Settings) -> Nanos {
    settings
        .tolerance_us
        .map_or(goal(settings).tolerance(), |us| ((us * 1e3).round() as Nanos).clamp(1, SECOND))
}

pub fn parse_tolerance(text: &str) -> Result<Nanos, String> {
    let tolerance =
        Some(parse_duration(text)?).filter(|tolerance| (1_000..=SECOND).contains(tolerance));
    tolerance.ok_or_else(|| "a tolerance is from 1us to 1s".to_owned())
}

/// The tolerance by which a stored run was ranked.
pub fn ranked_tolerance(preset: &Preset) -> Nanos {
    let stored = preset.recommendation().and_then(|advice| advice.tolerance_us);
    stored.map_or(tolerance(&preset.settings), |us| (us * 1e3).round() as Nanos)
}

pub fn display(settings: &Settings) -> Option<Monitor> {
    settings
        .display
        .as_ref()
        .and_then(|display| Some(Monitor { hz: display.hz?, vrr: display.vrr }))
}

/// The method in the settings, or why this release cannot run it.
pub fn method(settings: &Settings) -> Result<Method, String> {
    parse_method(&settings.limiter.method)
}

/// A method's id. A misspelt one is answered with the nearest.
pub fn parse_method(id: &str) -> Result<Method, String> {
    let known: Vec<&str> = Method::ALL.iter().map(|method| method.id()).collect();
    id.trim().parse().map_err(|_| text::unknown("method", id, &known))
}

/// The standard run for these settings.
pub fn plan(settings: &Settings) -> BenchmarkPlan {
    BenchmarkPlan {
        work: settings.work.unwrap_or_default(),
        tolerance: tolerance(settings),
        tuning: settings.limiter.tuning(),
        ..BenchmarkPlan::standard(settings.fps)
    }
}

fn machine(host: &Host) -> &str {
    if host.cpu.is_empty() { &host.os } else { &host.cpu }
}

/// Gives a new run whatever a person added to the `earlier` preset that it replaces.
pub fn carry_over(earlier: &Preset, run: &mut Preset) {
    let given = earlier
        .host
        .as_ref()
        .is_some_and(|host| earlier.name.ends_with(&format!(" fps on {}", machine(host))));
    if !given && earlier.name != UNMEASURED_NAME && !earlier.name.is_empty() {
        run.name.clone_from(&earlier.name);
    }
    (run.notes, run.captures, run.extra) =
        (earlier.notes.clone(), earlier.captures.clone(), earlier.extra.clone());
    if let Some((earlier, run)) = earlier.measurements.as_ref().zip(run.measurements.as_mut()) {
        run.window.clone_from(&earlier.window);
    }
}

/// The preset of a run that was made with these settings.
pub fn preset(settings: &Settings, host: Host, measurements: Measurements) -> Preset {
    let mut preset =
        Preset::new(format!("{} fps on {}", settings.fps, machine(&host)), settings.clone());
    (preset.host, preset.measurements) = (Some(host), Some(measurements));
    rank(&mut preset);
    preset
}

/// Whether the preset has the raw frames from which shares on time can be counted again.
pub fn can_rank(preset: &Preset) -> bool {
    preset.measurements.iter().flat_map(|run| &run.pacing).all(|row| !row.intervals_ns.is_empty())
}

/// Works out the advice for the preset's settings from its measurements, with no new measuring,
/// and sets the limiter and timestep to it.
pub fn rank(preset: &mut Preset) {
    let Some(measurements) = &mut preset.measurements else { return };
    let settings = &preset.settings;
    let wishes = Wishes {
        tolerance: tolerance(settings),
        display: display(settings),
        logic_hz: settings.timestep.logic_hz,
    };
    measurements.pacing.iter_mut().for_each(|row| row.set_tolerance(wishes.tolerance));
    let recommend = |rate| advice::recommend(measurements, rate, &wishes);
    preset.recommendations = measurements.rates().into_iter().filter_map(recommend).collect();
    preset.findings =
        advice::findings(&preset.host.clone().unwrap_or_default(), measurements, &wishes);
    if let Some(advice) = preset.recommendation().cloned() {
        adopt(&mut preset.settings, &advice);
    }
}

/// Sets the cap, the limiter and the timestep to a recommendation.
pub fn adopt(settings: &mut Settings, advice: &Recommendation) {
    settings.fps = advice.target_fps;
    settings.limiter.method.clone_from(&advice.method);
    if let Some(hybrid) = &advice.hybrid {
        (settings.limiter.margin_us, settings.limiter.spin) =
            (Some(hybrid.margin_us), Some(hybrid.spin.clone()));
    }
    if let Some(timestep) = &advice.timestep {
        settings.timestep.mode.clone_from(&timestep.mode);
    }
}

/// The length of run to offer when a pick is provisional, if a longer one can be made. Four times
/// the data halves each interval.
pub fn longer_seconds(measurements: &Measurements) -> Option<f64> {
    let took = measurements.conditions.as_ref().map_or(0.0, |conditions| conditions.seconds);
    let wanted =
        if took < DEFAULT_SECONDS / 2.0 { DEFAULT_SECONDS } else { (took / 15.0).round() * 60.0 };
    Some(wanted.min(most_seconds(&measurements.rates()))).filter(|&seconds| seconds > 1.5 * took)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::testing::{measure, plan};

    #[test]
    fn a_new_run_keeps_what_a_person_wrote_but_not_a_given_name() {
        let host = Host { cpu: "Chip".to_owned(), ..Host::default() };
        let run = |fps| {
            preset(
                &Settings { fps: crate::Rate::whole(fps), ..Settings::default() },
                host.clone(),
                Measurements::default(),
            )
        };
        let (mut earlier, mut later) =
            (Preset { notes: "It stutters".to_owned(), ..run(60) }, run(144));
        carry_over(&earlier, &mut later);
        assert_eq!((later.name.as_str(), later.notes.as_str()), ("144 fps on Chip", "It stutters"));
        "Living room".clone_into(&mut earlier.name);
        carry_over(&earlier, &mut later);
        assert_eq!(later.name, "Living room");
    }

    #[test]
    fn a_longer_run_is_longer_and_within_the_limits() {
        let mut run = measure(&BenchmarkPlan { seconds: 1.0, ..plan(10_000) }, |_, _, _| 0);
        let offers = [1.0, 42.0, 90.0].map(|seconds| {
            run.conditions.as_mut().unwrap().seconds = seconds;
            longer_seconds(&run)
        });
        assert_eq!(offers, [Some(42.0), Some(100.0), None]);
    }

    #[test]
    fn a_new_goal_ranks_a_preset_anew_and_moves_its_settings() {
        let run = measure(&plan(60), |_, _, rng| rng.i64(0..200_000));
        let mut preset = preset(&Settings::default(), Host::default(), run);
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
}
