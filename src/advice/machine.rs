//! Findings about the machine itself: its clocks, its timers and its power settings.

use super::Finding;
use crate::measure::{Host, Measurements};
use crate::time::{Primitive, format_duration};

type Check = fn(&Host, &Measurements) -> Option<Finding>;

pub fn findings(host: &Host, measurements: &Measurements) -> Vec<Finding> {
    let checks: [Check; 9] = [
        slow_clock,
        coarse_clock,
        clock_steps_back,
        resolution_overstated,
        counter_near_wrap,
        on_battery,
        power_saving_governor,
        deep_idle,
        timer_slack,
    ];
    checks.iter().filter_map(|check| check(host, measurements)).collect()
}

/// A clock that is read in user space takes tens of nanoseconds; one behind a system call, far more.
fn slow_clock(host: &Host, run: &Measurements) -> Option<Finding> {
    let clock = run.clocks.first().filter(|clock| clock.read_cost_ns > 400.0)?;
    let cause = match host.timers.clocksource.as_deref() {
        Some(source @ ("hpet" | "acpi_pm")) => {
            format!(
                "The kernel uses {source}, usually because it found the CPU's own counter unreliable."
            )
        }
        _ => "The system is not using the CPU's own counter.".to_owned(),
    };
    Some(Finding::new(
        "slow-clock",
        format!(
            "Reading {} takes {}, where a fast clock takes under 50 ns. {cause} Games that read it often lose CPU time.",
            clock.name,
            format_duration(clock.read_cost_ns)
        ),
        if host.family == "windows" {
            "If `bcdedit` lists useplatformclock, remove that setting and restart."
        } else {
            "Restart, and look for a firmware update if it comes back. Do not force the TSC: it was dropped for a reason."
        },
    ))
}

fn coarse_clock(_: &Host, run: &Measurements) -> Option<Finding> {
    let clock = run.clocks.first()?;
    let step = clock.observed_step_ns.filter(|&step| step > 20_000.0)?;
    Some(Finding::new(
        "coarse-clock",
        format!(
            "{} moves in steps of {}, because no finer timer is in use. Games see noisy frame times, and no figure \
             in this run is finer than that.",
            clock.name,
            format_duration(step)
        ),
        "Check that the firmware, or the virtual machine, offers a high-resolution timer.",
    ))
}

/// Calendar clocks may be set back; the one that games time frames with may not.
fn clock_steps_back(_: &Host, run: &Measurements) -> Option<Finding> {
    let clock = run.clocks.first()?;
    let steps = clock.backward_steps.filter(|&steps| steps > 0)?;
    Some(Finding::new(
        "clock-steps-back",
        format!(
            "{} went backward {steps} times, as happens when the cores' counters disagree.",
            clock.name
        ),
        "Update the firmware. In a game, treat a negative frame time as zero.",
    ))
}

/// No step can be seen that is shorter than a reading takes, so only longer ones are evidence.
fn resolution_overstated(_: &Host, run: &Measurements) -> Option<Finding> {
    let overstated = run.clocks.iter().filter_map(|clock| {
        let least = (2.0 * clock.claimed_resolution_ns).max(10.0 * clock.read_cost_ns).max(5_000.0);
        let step = format_duration(clock.observed_step_ns.filter(|&step| step > least)?);
        Some(format!(
            "{} claims {} but moves in steps of {step}",
            clock.name,
            format_duration(clock.claimed_resolution_ns)
        ))
    });
    let evidence = overstated.reduce(|all, next| format!("{all}; {next}"))?;
    Some(Finding::new(
        "resolution-overstated",
        format!("{evidence}. The claim is the unit of the reading, not how often it changes."),
        "Time frames with the performance counter or the monotonic clock.",
    ))
}

fn counter_near_wrap(_: &Host, run: &Measurements) -> Option<Finding> {
    let soon = run.clocks.iter().filter_map(|clock| Some((clock, clock.wraps_in_s?)));
    let (clock, seconds) =
        soon.filter(|(_, seconds)| *seconds < 2.0 * 86_400.0).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Finding::new(
        "counter-near-wrap",
        format!(
            "{} wraps to zero in {}, as a 32-bit millisecond count does after 49.7 days. A game that compares its \
             readings directly will then race or freeze.",
            clock.name,
            format_duration(seconds * 1e9)
        ),
        "Restart the machine before a long session. In code, compare differences of readings, never the readings.",
    ))
}

fn on_battery(host: &Host, _: &Measurements) -> Option<Finding> {
    host.timers.on_battery?.then(|| {
        Finding::new(
            "on-battery",
            "The machine ran on its battery, where systems slow the CPU and group wake-ups to save power.",
            "Plug it in and measure again, unless this is how you play.",
        )
    })
}

/// With an energy preference, `powersave` is only the name of the driver's ordinary mode.
fn power_saving_governor(host: &Host, _: &Measurements) -> Option<Finding> {
    let governor = host
        .timers
        .governor
        .as_deref()
        .filter(|name| ["powersave", "conservative"].contains(name))?;
    let preference = match host.timers.energy_preference.as_deref() {
        Some(name) if !name.contains("power") => return None,
        Some(name) => format!(" with the preference {name}"),
        None => String::new(),
    };
    Some(Finding::new(
        "power-saving-governor",
        format!(
            "The CPU governor is {governor}{preference}. A core that has slept is slow when the next frame begins."
        ),
        "Choose the performance power profile while you play, or start the game with GameMode.",
    ))
}

fn deep_idle(host: &Host, run: &Measurements) -> Option<Finding> {
    let latency = host.timers.idle_exit_latency_us.filter(|&us| us >= 200)?;
    let curve = run.curve(Primitive::Precise.id(), 0);
    let (short, long) = (curve.first()?, curve.last()?);
    (long.error_us.p50 - short.error_us.p50 >= 100.0).then(|| {
        Finding::new(
            "deep-idle",
            format!(
                "A sleep of {} ends {} late, but one of {} only {}. In a long sleep the core enters an idle state that \
                 takes up to {latency} µs to leave.",
                format_duration(long.requested_us * 1e3),
                format_duration(long.error_us.p50 * 1e3),
                format_duration(short.requested_us * 1e3),
                format_duration(short.error_us.p50 * 1e3),
            ),
            "Use a limiter that wakes early, such as adaptive or hybrid.",
        )
    })
}

fn timer_slack(host: &Host, run: &Measurements) -> Option<Finding> {
    let slack = host.timers.timer_slack_ns.filter(|&ns| ns >= 25_000)? as f64;
    let late = |primitive: Primitive| {
        let curve = run.curve(primitive.id(), 0);
        curve.iter().find(|point| point.requested_us >= 1e3).map(|point| point.error_us.p50 * 1e3)
    };
    let (with, without) = (late(Primitive::Deadline)?, late(Primitive::Precise)?);
    (with - without >= slack / 2.0).then(|| {
        Finding::new(
            "timer-slack",
            format!(
                "A 1 ms sleep ends {} late, and {} late with no timer slack. Linux may delay each wake-up by {} here{}.",
                format_duration(with),
                format_duration(without),
                format_duration(slack),
                if slack <= 50_000.0 { ", which is its default" } else { "" },
            ),
            "Nothing, for a player. In code, sleep to absolute deadlines so that it does not add up; timerfd and \
             adaptive avoid it altogether.",
        )
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn point(method: &str, requested_us: u32, p50: u32) -> Value {
        json!({"method": method, "requested_us": requested_us, "error_us": {"p50": p50, "p99": p50, "max": p50}})
    }

    /// The findings for a healthy machine with these values put in.
    fn ids(changes: &[(&str, Value)]) -> Vec<String> {
        let clock = |name, claimed, step| {
            json!({"name": name, "claimed_resolution_ns": claimed, "observed_step_ns": step, "read_cost_ns": 20,
                   "backward_steps": 0, "wraps_in_s": 4e6})
        };
        let mut machine = json!({
            "timers": {"clocksource": "tsc", "governor": "schedutil", "energy_preference": null, "on_battery": false,
                       "idle_exit_latency_us": 900, "timer_slack_ns": 50_000},
            "clocks": [clock("monotonic", 1, 20), clock("ticks", 1_000_000, 1_000_000)],
            "sleep": [point("precise", 50, 10), point("precise", 1000, 15), point("precise", 16_000, 40),
                      point("sleep-deadline", 1000, 20)],
        });
        for (path, value) in changes {
            *machine.pointer_mut(path).unwrap() = value.clone();
        }
        let (host, run) = (
            serde_json::from_value(machine.clone()).unwrap(),
            serde_json::from_value(machine).unwrap(),
        );
        findings(&host, &run).into_iter().map(|finding| finding.id).collect()
    }

    #[test]
    fn a_healthy_machine_raises_nothing() {
        assert_eq!(ids(&[]), [""; 0]);
    }

    #[test]
    fn each_fault_raises_its_own_finding_and_no_other() {
        for (id, path, value) in [
            ("slow-clock", "/clocks/0/read_cost_ns", json!(1_200)),
            ("clock-steps-back", "/clocks/0/backward_steps", json!(2)),
            ("resolution-overstated", "/clocks/1/observed_step_ns", json!(15_625_000)),
            ("counter-near-wrap", "/clocks/1/wraps_in_s", json!(3_600)),
            ("on-battery", "/timers/on_battery", json!(true)),
            ("power-saving-governor", "/timers/governor", json!("powersave")),
            ("deep-idle", "/sleep/2", point("precise", 16_000, 400)),
            ("timer-slack", "/sleep/3", point("sleep-deadline", 1000, 65)),
        ] {
            assert_eq!(ids(&[(path, value)]), [id]);
        }
        let jiffies = [
            ("/clocks/0/observed_step_ns", json!(4e6)),
            ("/clocks/0/claimed_resolution_ns", json!(4e6)),
        ];
        assert_eq!(ids(&jiffies), ["coarse-clock"]);
    }

    #[test]
    fn powersave_with_a_performance_preference_is_no_fault() {
        let pstate = [
            ("/timers/governor", json!("powersave")),
            ("/timers/energy_preference", json!("balance_performance")),
        ];
        assert_eq!(ids(&pstate), [""; 0]);
    }
}
