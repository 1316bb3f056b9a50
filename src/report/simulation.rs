//! The reports of a simulation and of a judder map.

use super::{Histograms, Plot, Report, Section, Series, Shape, Table, Tone, Value, method_colour};
use crate::base::duration::format_duration;
use crate::base::frames::Part;
use crate::base::stats::Histogram;
use crate::library::time::Nanos;
use crate::model::motion::{Fault, Knobs, Level, MotionFigures, Refresh, millis};
use crate::model::simulate::{JudderMap, Outcome, Scenario};

pub const INPUT_TO_DISPLAY: &str = "Input to display is the time from when the game reads input \
    until the display shows the result. The GPU and the display's own delay are not included.";

pub const OVER_BUDGET: &str = "This machine wakes from sleep too unevenly. `adaptive` would need \
    more CPU than its budget allows to keep every frame on time.";

const VSYNC: &str = "With vsync, uneven presents are not seen unless they miss their refresh.";

pub fn report(scenario: &Scenario, outcome: &Outcome) -> Report {
    let length = format_duration(scenario.length as f64);
    let mut report = Report::new(format!("Simulated, not measured: {length} of a game loop"));
    report.add(setting(scenario));
    report.add(pacing(scenario, outcome));
    report.add(latency(&outcome.figures));
    report.add(motion(scenario, outcome));
    report
}

fn setting(Scenario { setup, machine, .. }: &Scenario) -> Section {
    let time = |time: Nanos| format_duration(time as f64);
    let Knobs { work, hitch, hitch_every, .. } = setup.knobs;
    let limiter = match setup.fault {
        Some(fault) => format!("the fault `{}`, at {} fps", fault.id(), setup.fps),
        None => format!("`{}` at {} fps, waiting `{}`", setup.method, setup.fps, setup.placement),
    };
    let again = match hitch_every {
        0 => "once".to_owned(),
        every => format!("every {}", time(every)),
    };
    let (mode, filter) = (setup.modes[0].id(), setup.filter.id());
    let facts = [
        ("Host", Some(format!("{} ({}). {}", machine.name(), machine.kind(), machine.summary()))),
        ("Uptime", (machine.uptime > 0).then(|| time(machine.uptime))),
        ("Limiter", Some(limiter)),
        ("Sound block", (setup.fault == Some(Fault::AudioBlocks)).then(|| time(setup.audio_block))),
        ("Frame work", (!work.is_none()).then(|| work.to_string())),
        ("Hitch", (hitch > 0).then(|| format!("{}, {again}", time(hitch)))),
        ("Display", Some(format!("{} Hz, {}", setup.display.hz, setup.display.refresh.name()))),
        ("Timestep", Some(format!("`{mode}` at {} Hz, filter `{filter}`", setup.logic))),
    ];
    let fault = setup.fault.map(|fault| format!("{} {}", fault.summary(), fault.cure()));
    Section::default()
        .facts(facts.into_iter().filter_map(|(label, value)| Some((label, value?))))
        .say(Tone::Plain, fault)
}

fn pacing(Scenario { setup, .. }: &Scenario, outcome: &Outcome) -> Section {
    let Outcome { figures, present_error_us: error, cpu_percent, wakeups_per_frame, .. } = outcome;
    let [p50, p99, max] = [error.p50, error.p99, error.max].map(|us| format_duration(us * 1e3));
    let (target, name) = (setup.fps.period_ns(), setup.fault.map_or(setup.method.id(), Fault::id));
    let bins = Histogram::centred(target, (error.p99 * 1e3).max(1e4) as Nanos, 6);
    let counts = bins.with(outcome.frames.known(Part::BetweenPresents));
    let series = vec![Series::new(name, method_colour(name), counts)];
    let on_time = format!(
        "{:.1}% are within {} of the period",
        outcome.presents_on_time_percent,
        format_duration(Outcome::TOLERANCE as f64)
    );
    Section::new("Pacing")
        .facts([
            ("Frame rate", format!("{:.4} fps", figures.achieved_fps)),
            ("Presents on time", on_time),
            ("Their error", format!("median {p50}, p99 {p99}, worst {max}")),
            (
                "CPU",
                format!("{cpu_percent:.1}% of a core, {wakeups_per_frame:.1} wake-ups a frame"),
            ),
        ])
        .say(Tone::Aside, (setup.display.refresh == Refresh::Vsync).then_some(VSYNC))
        .say(Tone::Caution, outcome.budget_limited.then_some(OVER_BUDGET))
        .plot(Plot::new(
            "Time between presents",
            "",
            Shape::Histograms(Histograms { series, target, tolerance: 0 }),
        ))
}

fn pair(first: &str, values: Option<(f64, f64)>) -> String {
    let text =
        |(usual, worst)| format!("{first} {} ms, worst {} ms", millis(usual, 3), millis(worst, 3));
    Value::from(values.map(text)).to_string()
}

fn level(level: Option<Level>) -> String {
    pair("mean", level.map(|level| (level.mean, level.max)))
}

fn latency(figures: &MotionFigures) -> Section {
    let blending = figures.interpolation_adds_ms.map(|adds| match millis(adds.mean, 1).as_str() {
        "0.0" => "Interpolation adds nothing to it.".to_owned(),
        ms => {
            format!("Interpolation adds {ms} ms of it, because it blends in an older logic step.")
        }
    });
    let total = figures.input_to_display_ms.zip(blending).map(|(total, blending)| {
        let [mean, max] = [total.mean, total.max].map(|ms| millis(ms, 1));
        format!("Input to display takes {mean} ms on average, and {max} ms at worst. {blending}")
    });
    Section::new("Latency").say(Tone::Plain, total).explained(INPUT_TO_DISPLAY)
}

fn motion(Scenario { setup, .. }: &Scenario, Outcome { figures, .. }: &Outcome) -> Section {
    let share =
        |frames: u64| format!("{frames} ({:.1}%)", frames as f64 * 100.0 / figures.renders as f64);
    let mut facts = vec![
        ("Game speed", format!("{:.4} times real time", figures.speed_ratio)),
        (
            "Animation error",
            pair("rms", figures.animation_error_ms.map(|error| (error.rms, error.max))),
        ),
        ("Lag", level(figures.lag_ms)),
        ("Logic steps", figures.updates.to_string()),
        ("Frames", figures.renders.to_string()),
        ("Frames with no step", share(figures.zero_step_frames)),
        ("Frames with 2 or more", share(figures.multi_step_frames)),
    ];
    facts.extend(
        (figures.dropped_ms > 0.0)
            .then(|| ("Game time skipped", format_duration(figures.dropped_ms * 1e6))),
    );
    facts.extend(figures.of_scene(setup.scene).iter().map(|figure| (figure.label, figure.text())));
    Section::new("Motion").facts(facts).explained(
        "Animation error is how far the game's movement in a frame differs from the time that \
         passed on the display. Zero is smooth. Lag is how far the picture is behind the game's \
         clock.",
    )
}

pub fn judder_map(map: &JudderMap) -> Report {
    let ((lowest, highest), mode) = (JudderMap::LOGIC_HZ.into_inner(), map.mode.id());
    let mut report = Report::new(format!(
        "Simulated: logic rates from {lowest} to {highest} Hz at which `{mode}` is smooth"
    ));
    let table = Table::of(&map.rows)
        .column("Display Hz", "", |row| Value::Count(row.display_hz))
        .column("Smooth logic rates, Hz", "", |row| row.safe_rates());
    report.add(Section::default().table(table.build()));
    report
}
