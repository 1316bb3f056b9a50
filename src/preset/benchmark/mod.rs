//! From settings to a plan, and from a finished run back to a preset.

mod game_loop;
mod names;
#[cfg(test)]
mod tests;

pub use names::{forget_names, name_programs};

use crate::base::duration::parse_duration;
use crate::base::finding::Finding;
use crate::base::text;
use crate::library::limiter::Method;
use crate::library::time::{Nanos, Rate, SECOND};
use crate::machine::advice::{self, Recommendation};
use crate::machine::measure::{BenchmarkPlan, Host, Judge, Measurements, most_seconds};
use crate::machine::ranking::{self, Bar, Goal, Ranking};
use crate::preset::file::{Preset, Settings};

/// What a person may choose for a run, beyond the settings. What is left empty has its default.
#[derive(Debug, Clone, Default)]
pub struct RunChoices {
    /// Measured beside the rate in the settings.
    pub more_rates: Vec<Rate>,
    pub methods: Option<Vec<Method>>,
    pub load_threads: Option<u32>,
    /// With none, the run stops once it is decided.
    pub seconds: Option<f64>,
}

/// The name of this machine's preset before its first run.
pub const UNMEASURED_NAME: &str = "My settings";

/// The goal in the settings, or the default if it is missing or from a later release.
pub fn goal(settings: &Settings) -> Goal {
    settings.goal.as_deref().and_then(|id| id.parse().ok()).unwrap_or_default()
}

/// The goal's bar, with the tolerance in the settings if they have one.
pub fn bar(settings: &Settings) -> Bar {
    let bar = goal(settings).bar();
    let own = settings.tolerance_us.map(|us| ((us * 1e3).round() as Nanos).clamp(1, SECOND));
    Bar { tolerance: own.unwrap_or(bar.tolerance), ..bar }
}

pub fn tolerance(settings: &Settings) -> Nanos {
    bar(settings).tolerance
}

pub fn parse_tolerance(text: &str) -> Result<Nanos, String> {
    let tolerance =
        Some(parse_duration(text)?).filter(|tolerance| (1_000..=SECOND).contains(tolerance));
    tolerance.ok_or_else(|| "a tolerance is from 1us to 1s".to_owned())
}

/// The methods at `rate` as the preset ranked them: by its stored bar, and led by its stored pick.
pub fn stored_ranking(preset: &Preset, rate: Rate) -> Option<Ranking<'_>> {
    let advice = preset.recommendations.iter().find(|advice| advice.target_fps == rate);
    let mut bar = bar(&preset.settings);
    bar.tolerance = advice
        .and_then(|advice| advice.tolerance_us)
        .map_or(bar.tolerance, |us| (us * 1e3).round() as Nanos);
    bar.percent = advice.and_then(|advice| advice.bar_percent).unwrap_or(bar.percent);
    let ranking = Ranking::of(preset.measurements.as_ref()?, rate, bar)?;
    Some(match advice {
        Some(advice) => ranking.led_by(&advice.method),
        None => ranking,
    })
}

/// Sets the rate to measure: the one that was `chosen`, or else the best for the display.
pub fn aim(settings: &mut Settings, chosen: Option<Rate>) {
    settings.fps_follows_display = chosen.is_none() && !settings.fixed_rate;
    let best = settings.display().highest_cap().filter(|_| settings.fps_follows_display);
    settings.fps = chosen.or(best).unwrap_or(settings.fps);
}

/// Reads rates with commas between them. A comma inside an NTSC rate is asked about.
pub fn parse_rates(text: &str) -> Result<Vec<Rate>, String> {
    let parts: Vec<&str> = text.split(',').collect();
    let ntsc = [["23", "976"], ["29", "97"], ["59", "94"], ["119", "88"]];
    let number = |part: &str| part.trim_end_matches(|c: char| !c.is_ascii_digit()).to_owned();
    if let Some([whole, decimals]) = ntsc.into_iter().find(|[whole, decimals]| {
        parts.array_windows().any(|[a, b]| a.trim() == *whole && number(b) == *decimals)
    }) {
        return Err(format!(
            "did you mean one rate or two? Write {whole}.{decimals} for one rate, or {decimals},{whole} for two"
        ));
    }
    parts.iter().map(|part| part.parse::<Rate>().map_err(|error| error.to_string())).collect()
}

/// The method in the settings, or why this release cannot run it.
pub fn method(settings: &Settings) -> Result<Method, String> {
    text::parse_id(&settings.limiter.method)
}

/// The run for these settings and choices.
pub fn plan(settings: &Settings, choices: &RunChoices) -> BenchmarkPlan {
    fn distinct<T: Copy + Eq + std::hash::Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut seen = std::collections::HashSet::new();
        items.into_iter().filter(|&item| seen.insert(item)).collect()
    }
    let (standard, bar) = (BenchmarkPlan::standard(settings.fps), bar(settings));
    BenchmarkPlan {
        rates: distinct([&[settings.fps], &choices.more_rates[..]].concat()),
        methods: choices.methods.clone().map_or(standard.methods, distinct),
        loads: choices.load_threads.map_or(standard.loads, |threads| vec![threads]),
        seconds: choices.seconds.unwrap_or(standard.seconds),
        stops_when_decided: choices.seconds.is_none(),
        judge: Judge::new(move |run, rate| ranking::next_pass(run, rate, bar)),
        work: settings.work.unwrap_or_default(),
        tolerance: bar.tolerance,
        tuning: settings.limiter.tuning(),
    }
}

/// The name of a run whose author gave it none.
fn given_name(preset: &Preset) -> Option<String> {
    let host = preset.host.as_ref()?;
    Some(format!(
        "{} fps on {}",
        preset.settings.fps,
        if host.cpu.is_empty() { &host.os } else { &host.cpu }
    ))
}

fn has_given_name(preset: &Preset) -> bool {
    let after_rate = |name: &str| name.split_once(" fps on ").map(|parts| parts.1.to_owned());
    let machine = given_name(preset).and_then(|name| after_rate(&name));
    [UNMEASURED_NAME, ""].contains(&preset.name.as_str())
        || machine.is_some() && after_rate(&preset.name) == machine
}

/// The preset of a run that was made with these settings. It keeps whatever a person added to the
/// `earlier` preset that it replaces.
pub fn preset(
    settings: &Settings,
    (host, measurements): (Host, Measurements),
    earlier: Option<&Preset>,
) -> Preset {
    let mut preset = Preset::new("", settings.clone());
    (preset.host, preset.measurements) = (Some(host), Some(measurements));
    rank(&mut preset);
    let Some(earlier) = earlier else { return preset };
    if !has_given_name(earlier) {
        preset.name.clone_from(&earlier.name);
    }
    (preset.notes, preset.captures, preset.extra) =
        (earlier.notes.clone(), earlier.captures.clone(), earlier.extra.clone());
    preset.game.clone_from(&earlier.game);
    preset.watches.clone_from(&earlier.watches);
    if let Some((earlier, run)) = earlier.measurements.as_ref().zip(preset.measurements.as_mut()) {
        run.window.clone_from(&earlier.window);
    }
    preset
}

/// Whether the preset has the raw frames from which shares on time can be counted again.
pub fn can_rank(preset: &Preset) -> bool {
    preset.measurements.iter().flat_map(|run| &run.pacing).all(|row| !row.intervals_ns.is_empty())
}

/// The methods at each rate, by today's rule.
pub fn rankings(run: &Measurements, bar: Bar) -> Vec<Ranking<'_>> {
    run.rates().into_iter().filter_map(|rate| Ranking::of(run, rate, bar)).collect()
}

/// What the preset's measurements show today. Only a preset with no frames gives its stored findings.
pub fn findings(preset: &Preset, bar: Bar) -> Vec<Finding> {
    let Some(run) = preset.measurements.as_ref().filter(|_| can_rank(preset)) else {
        return preset.findings.clone();
    };
    let host = preset.host.clone().unwrap_or_default();
    advice::findings(&host, run, &rankings(run, bar), preset.settings.display())
}

/// Works out the advice for the preset's settings from its measurements, with no new measuring,
/// and sets the cap, the limiter and the timestep to it.
pub fn rank(preset: &mut Preset) {
    let settings = &preset.settings;
    let main = preset.recommendation().map_or(settings.fps, |advice| advice.target_fps);
    let Some(run) = &mut preset.measurements else { return };
    run.pacing.iter_mut().for_each(|row| row.set_tolerance(tolerance(settings)));
    let recommend = |ranking: &Ranking| {
        let mut advice = advice::recommend(run, ranking);
        let mut advised = settings.clone();
        adopt(&mut advised, &advice);
        let follows = settings.fps_follows_display && !settings.fixed_rate && ranking.rate == main;
        let best = settings.display().highest_cap().filter(|_| follows);
        game_loop::advise(&mut advice, &advised, best.unwrap_or(ranking.rate), run);
        advice
    };
    preset.recommendations = rankings(run, bar(settings)).iter().map(recommend).collect();
    preset.findings = findings(preset, bar(settings));
    let all = &preset.recommendations;
    if let Some(advice) = all.iter().find(|advice| advice.target_fps == main).or(all.first()) {
        adopt(&mut preset.settings, advice);
    }
    if has_given_name(preset)
        && let Some(name) = given_name(preset)
    {
        preset.name = name;
    }
}

/// Changes a preset's settings and ranks its run again. A preset that was at its display's limit
/// goes on following the display.
pub fn rank_with(preset: &mut Preset, change: impl FnOnce(&mut Settings)) {
    let measured = preset.recommendation().map(|advice| advice.target_fps);
    let settings = &mut preset.settings;
    let before = settings.display();
    let was_at_limit =
        before.highest_cap().is_some_and(|old| measured.unwrap_or(settings.fps) >= old);
    change(settings);
    if let Some(limit) = settings.display().highest_cap().filter(|_| settings.display() != before) {
        settings.fps_follows_display |= was_at_limit;
        // With no run, there is no advice that would move the cap.
        if measured.is_none() && !settings.fixed_rate {
            settings.fps =
                if settings.fps_follows_display { limit } else { settings.fps.min(limit) };
        }
    }
    rank(preset);
}

/// Sets the cap, the limiter, the timestep and the place of the wait to a recommendation.
pub fn adopt(settings: &mut Settings, advice: &Recommendation) {
    settings.fps = advice.cap();
    settings.limiter.method.clone_from(&advice.method);
    if let Some(hybrid) = &advice.hybrid {
        (settings.limiter.margin_us, settings.limiter.spin) =
            (Some(hybrid.margin_us), Some(hybrid.spin.clone()));
    }
    if let Some(timestep) = &advice.timestep {
        (settings.timestep.mode, settings.timestep.logic_hz) =
            (timestep.mode.clone(), timestep.logic_hz);
    }
    if let Some(placement) = advice.present.as_ref().and_then(|present| present.placement.clone()) {
        settings.placement = Some(placement);
    } else if advice.display.as_ref().is_some_and(|display| display.resample_sound) {
        settings.placement.get_or_insert_with(|| game_loop::LOCKED_PLACEMENT.id().to_owned());
    }
}

/// The length of run to offer when a pick is provisional, if a longer one can be made. Four times
/// the data halves each interval.
pub fn longer_seconds(measurements: &Measurements) -> Option<f64> {
    let took = measurements.conditions.as_ref().map_or(0.0, |conditions| conditions.seconds);
    let wanted = (took / 15.0).round().max(1.0) * 60.0;
    Some(wanted.min(most_seconds(&measurements.rates()))).filter(|&seconds| seconds > 1.5 * took)
}
