//! Findings that only Windows or macOS can give rise to. They go by the host that was measured,
//! never by the one that runs them.

mod check;
mod macos;
#[cfg(test)]
mod tests;
mod windows;

use check::Check;
use serde_json::json;

use crate::base::finding::{Finding, Kind};
use crate::base::text::one_line;
use crate::machine::measure::{Host, Measurements};

const SHARED: &[Check] = &[compatibility_layer, coarse_cpu_time, low_power_mode];

pub fn findings(host: &Host, measurements: &Measurements) -> Vec<Finding> {
    let own = match host.family.as_str() {
        // Wine has none of the causes that these would name.
        "windows" if host.timers.compatibility_layer.is_none() => windows::CHECKS,
        "macos" => macos::CHECKS,
        _ => &[],
    };
    SHARED.iter().chain(own).filter_map(|check| check(host, measurements)).collect()
}

fn compatibility_layer(host: &Host, _: &Measurements) -> Option<Finding> {
    let layer = one_line(host.timers.compatibility_layer.as_deref()?);
    let (effect, advice) = if host.family == "windows" {
        (
            "It imitates the Windows timers on another system, so none of these figures is a \
             measurement of Windows.",
            "Use these figures only for a game that runs in the same way. To learn about Windows, \
             measure on Windows.",
        )
    } else {
        (
            "It translates Intel code and rescales the clocks, so a native game will differ in \
             its CPU use and in the time that it takes to read a clock.",
            "Measure with the Apple Silicon build, unless the game is translated too.",
        )
    };
    Some(Finding::of(
        Kind::CompatibilityLayer,
        json!({"layer": layer}),
        &["This ran under {layer}.", effect].join(" "),
        advice,
    ))
}

fn coarse_cpu_time(host: &Host, _: &Measurements) -> Option<Finding> {
    Some(Finding::of(
        Kind::CoarseCpuTime,
        json!({"step_ns": host.timers.cpu_time_step_ns?}),
        "A thread's CPU time moves in steps of {step_ns} here, because the system does not count \
         its cycles. A method that uses little CPU may show 0%.",
        "Compare such methods by their wake-ups per frame, or measure for longer with `--seconds`.",
    ))
}

fn low_power_mode(host: &Host, _: &Measurements) -> Option<Finding> {
    let name = if host.family == "macos" { "Low Power Mode" } else { "Battery saver" };
    host.timers.low_power_mode?.then(|| {
        Finding::of(
            Kind::LowPowerMode,
            json!({"name": name}),
            "{name} was on. It slows the processor and may cap the display's refresh rate, so \
             these figures hold only while it is on.",
            "Turn it off in the system's battery settings and measure again, unless this is how \
             you play.",
        )
    })
}
