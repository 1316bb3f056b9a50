//! A machine and the circumstances of a run, as labels and values for a person to read.

use crate::base::duration::format_duration;
use crate::base::system::TimerFacts;
use crate::machine::measure::{Host, Measurements};

/// The processor, cores and system on one line.
pub fn headline(host: &Host) -> String {
    let cores = host.cores.map(|cores| format!("{cores} cores")).unwrap_or_default();
    let layer = host
        .timers
        .compatibility_layer
        .as_ref()
        .map(|layer| format!("under {layer}"))
        .unwrap_or_default();
    let parts = [&host.cpu, &cores, &host.os, &layer].map(String::as_str);
    let known: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    if known.is_empty() { "an undescribed machine".to_owned() } else { known.join(", ") }
}

/// Whose machine a preset from outside was measured on, as far as that can be told.
pub fn whose(host: &Host, here: &Host) -> &'static str {
    if host.is_like(here) {
        "Recorded earlier, on this machine or on one of the same kind"
    } else {
        "Recorded on another machine"
    }
}

/// Each fact that is known about the machine.
pub fn host(host: &Host) -> Vec<(&'static str, String)> {
    let mut rows = vec![
        ("System", host.os.clone()),
        ("Kernel", host.kernel.clone()),
        ("Processor", host.cpu.clone()),
        ("Architecture", host.arch.clone()),
        ("Logical cores", host.cores.map(|cores| cores.to_string()).unwrap_or_default()),
        ("Physical cores", host.physical_cores.map(|cores| cores.to_string()).unwrap_or_default()),
        (
            "Memory",
            host.memory_mib
                .map(|mib| format!("{:.1} GiB", mib as f64 / 1024.0))
                .unwrap_or_default(),
        ),
        ("Load average", host.load_average.map(|load| format!("{load:.2}")).unwrap_or_default()),
    ];
    rows.retain(|(_, value)| !value.is_empty());
    rows.extend(timers(&host.timers));
    rows
}

fn timers(facts: &TimerFacts) -> Vec<(&'static str, String)> {
    let either = |fact: Option<bool>, yes: &str, no: &str| {
        fact.map(|holds| if holds { yes } else { no }.to_owned())
    };
    let millis = |fact: Option<u64>| fact.map(|ns| format!("{} ms", (ns / 1_000) as f64 / 1e3));
    [
        ("Running under", facts.compatibility_layer.clone()),
        ("Clocksource", facts.clocksource.clone()),
        ("Timer slack", facts.timer_slack_ns.map(|ns| format!("{} µs", ns as f64 / 1e3))),
        ("Governor", facts.governor.clone()),
        ("Energy preference", facts.energy_preference.clone()),
        ("Idle driver", facts.idle_driver.clone()),
        ("Slowest wake from idle", facts.idle_exit_latency_us.map(|us| format!("{us} µs"))),
        ("CPU quota", facts.cpu_quota_cores.map(|cores| format!("{cores:.2} cores"))),
        ("Claimed timer resolution", millis(facts.timer_resolution_ns)),
        ("Measured Sleep(1)", millis(facts.shortest_sleep_ns)),
        ("Default timer resolution", millis(facts.default_timer_resolution_ns)),
        ("Finest timer resolution", millis(facts.finest_timer_resolution_ns)),
        ("High-resolution timer", either(facts.high_resolution_timer, "available", "missing")),
        ("Global timer requests", either(facts.global_timer_requests, "on", "off")),
        ("Timer throttling opt-out", either(facts.timer_throttling_off, "granted", "refused")),
        ("Efficiency mode opt-out", either(facts.speed_throttling_off, "granted", "refused")),
        ("Mach tick", facts.timebase_ns.map(|ns| format!("{ns:.2} ns"))),
        ("Thread QoS", facts.thread_qos.clone()),
        ("App Nap", either(facts.app_nap_off, "turned off", "allowed")),
        ("Source of CPU time", facts.cpu_time_source.clone()),
        ("CPU time step", millis(facts.cpu_time_step_ns)),
        ("Hypervisor", facts.hypervisor.clone()),
        ("Power source", either(facts.on_battery, "battery", "mains")),
        ("Power plan", facts.power_plan.clone()),
        ("Low power mode", either(facts.low_power_mode, "on", "off")),
    ]
    .into_iter()
    .filter_map(|(label, value)| Some((label, value?)))
    .collect()
}

/// What else went on during the run.
pub fn run(run: &Measurements) -> Vec<(&'static str, String)> {
    let (conditions, of_a_core) =
        (run.conditions.as_ref(), |percent: f64| format!("{percent:.1}% of a core"));
    [
        ("Recorded", run.recorded.clone()),
        ("Length", conditions.map(|conditions| format_duration(conditions.seconds * 1e9))),
        (
            "Other programs",
            conditions.and_then(|conditions| conditions.other_cpu_percent).map(of_a_core),
        ),
        (
            "Taken by the hypervisor",
            conditions.and_then(|conditions| conditions.steal_percent).map(of_a_core),
        ),
        (
            "Cost of measuring",
            run.overhead
                .as_ref()
                .map(|own| format!("{} a frame", format_duration(own.per_frame_ns))),
        ),
    ]
    .into_iter()
    .filter_map(|(label, value)| Some((label, value?)))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_systems_facts_are_read_and_shown_on_this_one() {
        let facts: TimerFacts = serde_json::from_str(
            r#"{"timer_resolution_ns": 500000, "shortest_sleep_ns": 15625400,
                "timer_throttling_off": false, "thread_qos": "default"}"#,
        )
        .unwrap();
        let rows: Vec<_> =
            timers(&facts).iter().map(|(label, value)| format!("{label}: {value}")).collect();
        let expected = [
            "Claimed timer resolution: 0.5 ms",
            "Measured Sleep(1): 15.625 ms",
            "Timer throttling opt-out: refused",
            "Thread QoS: default",
        ];
        assert_eq!(rows, expected);
    }
}
