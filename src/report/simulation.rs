//! The reports of a simulation and of a judder map.

use super::{Histograms, Plot, Report, Section, Series, Shape, Table, Tone, Value, method_colour};
use crate::motion::millis;
use crate::simulate::{JudderMap, Outcome, Scenario};
use crate::stats::Histogram;
use crate::time::{Nanos, format_duration};

pub fn report(scenario: &Scenario, outcome: &Outcome) -> Report {
    let Scenario { setup, machine, length, .. } = scenario;
    let mut report =
        Report::new(format!("Simulated, not measured: {}", format_duration(*length as f64)));
    let comparison = if setup.naive_wrap { ", with the naive comparison" } else { "" };
    let (mode, filter) = (setup.modes[0].id(), setup.filter.id());
    report.add(Section::default().facts([
        ("Host", format!("{} ({}). {}", machine.name(), machine.kind(), machine.summary())),
        ("Limiter", format!("{} at {} fps{comparison}", setup.method, setup.fps)),
        ("Display", format!("{} Hz, {}", setup.display.hz, setup.display.refresh.name())),
        ("Timestep", format!("{mode} at {} Hz, filter {filter}", setup.logic)),
    ]));
    report.add(pacing(scenario, outcome));
    report.add(motion(scenario, outcome));
    report
}

fn pacing(Scenario { setup, .. }: &Scenario, outcome: &Outcome) -> Section {
    let Outcome { figures, error_us, cpu_percent, wakeups_per_frame, .. } = outcome;
    let [p50, p99, max] =
        [error_us.p50, error_us.p99, error_us.max].map(|us| format_duration(us * 1e3));
    let (target, method) = (setup.fps.period_ns(), setup.method.id());
    let bins = Histogram::centred(target, (error_us.p99 * 1e3).max(1e4) as Nanos, 6);
    let counts = bins.with(outcome.frames.intervals().iter().copied());
    let series = vec![Series::new(method, method_colour(method), counts)];
    let coarse = "This host's timers are too coarse for the CPU budget to buy accuracy.";
    Section::new("Pacing")
        .facts([
            ("Achieved", format!("{:.4} fps", figures.achieved_fps)),
            ("Error", format!("median {p50}, p99 {p99}, worst {max}")),
            (
                "CPU",
                format!("{cpu_percent:.1}% of a core, {wakeups_per_frame:.1} wake-ups a frame"),
            ),
        ])
        .say(Tone::Caution, outcome.budget_limited.then_some(coarse))
        .plot(Plot::new(
            "Frame times",
            "",
            Shape::Histograms(Histograms { series, target, tolerance: 0 }),
        ))
}

fn motion(Scenario { setup, .. }: &Scenario, Outcome { figures, .. }: &Outcome) -> Section {
    let pair = |first: &str, values: Option<(f64, f64)>| {
        let text = |(usual, worst)| {
            format!("{first} {} ms, worst {} ms", millis(usual, 3), millis(worst, 3))
        };
        Value::from(values.map(text)).to_string()
    };
    let share =
        |frames: u64| format!("{frames} ({:.1}%)", frames as f64 * 100.0 / figures.renders as f64);
    let mut facts = vec![
        ("Speed", format!("{:.4} times real time", figures.speed_ratio)),
        (
            "Animation error",
            pair("rms", figures.animation_error_ms.map(|error| (error.rms, error.max))),
        ),
        ("Lag", pair("mean", figures.lag_ms.map(|lag| (lag.mean, lag.max)))),
        (
            "Input read early by",
            pair("mean", figures.input_lead_ms.map(|lead| (lead.mean, lead.max))),
        ),
        ("Updates", figures.updates.to_string()),
        ("Renders", figures.renders.to_string()),
        ("Frames with no step", share(figures.zero_step_frames)),
        ("Frames with several", share(figures.multi_step_frames)),
    ];
    facts.extend(
        (figures.dropped_ms > 0.0)
            .then(|| ("Time dropped", format_duration(figures.dropped_ms * 1e6))),
    );
    facts.extend(figures.of_scene(setup.scene).iter().map(|figure| (figure.label, figure.text())));
    Section::new("Motion").facts(facts)
}

pub fn judder_map(map: &JudderMap) -> Report {
    let ((lowest, highest), mode) = (JudderMap::LOGIC_HZ.into_inner(), map.mode.id());
    let mut report = Report::new(format!(
        "Simulated: logic rates from {lowest} to {highest} Hz at which `{mode}` is smooth"
    ));
    let table = Table::of(&map.rows)
        .column("Display Hz", "", |row| Value::Count(row.display_hz))
        .column("Safe logic rates", "", |row| row.safe_rates());
    report.add(Section::default().table(table.build()));
    report
}
