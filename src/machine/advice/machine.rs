//! Findings about the machine itself: its clocks, its timers and its power settings.

use serde_json::json;

use crate::base::finding::{Finding, Kind};
use crate::library::time::Primitive;
use crate::machine::measure::{Host, Measurements};

type Check = fn(&Host, &Measurements) -> Option<Finding>;

/// A clock in the processor reads in 20 to 100 ns, and one behind a system call in about 1,000.
const SLOW_READ_NS: f64 = 400.0;

/// A step this large uses up much of the 50 µs that the goal `smooth` allows.
const COARSE_STEP_NS: f64 = 20_000.0;

/// Two days: near enough that a machine which stays on will meet it during a game.
const NEAR_WRAP_S: f64 = 2.0 * 86_400.0;

/// Most of the default tolerance of 250 µs. Half of it must also show in the measured sleeps.
const SLOW_IDLE_EXIT_US: u64 = 200;

/// Half of Linux's default. With less, someone has already tuned it.
const NOTABLE_SLACK_NS: u64 = 25_000;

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
    let clock = run.clocks.first().filter(|clock| clock.read_cost_ns > SLOW_READ_NS)?;
    let source =
        host.timers.clocksource.as_deref().filter(|name| ["hpet", "acpi_pm"].contains(name));
    let cause = if source.is_some() {
        "The kernel uses {clocksource}, usually because it found the CPU's own counter unreliable."
    } else {
        "The system is not using the CPU's own counter."
    };
    Some(Finding::of(
        Kind::SlowClock,
        json!({"clock": clock.name, "read_cost_ns": clock.read_cost_ns, "clocksource": source}),
        &[
            "Reading {clock} takes {read_cost_ns}. A fast clock takes under 50 ns.",
            cause,
            "Games that read it often lose CPU time.",
        ]
        .join(" "),
        if host.family == "windows" {
            "Run `bcdedit` as an administrator. If it lists `useplatformclock`, remove that \
             setting and restart."
        } else {
            "Restart the machine. If the clock is still slow, look for a firmware (BIOS) update. \
             Do not force the kernel to use the CPU's counter (TSC), because it may give wrong \
             times."
        },
    ))
}

fn coarse_clock(_: &Host, run: &Measurements) -> Option<Finding> {
    let clock = run.clocks.first()?;
    let step = clock.observed_step_ns.filter(|&step| step > COARSE_STEP_NS)?;
    Some(Finding::of(
        Kind::CoarseClock,
        json!({"clock": clock.name, "step_ns": step}),
        "{clock} moves in steps of {step_ns}, because no finer timer is in use. Games then \
         measure their frame times badly, and no figure in this run is more exact than one step.",
        "Check that the firmware, or the virtual machine, offers a high-resolution timer.",
    ))
}

/// Calendar clocks may be set back; the one that games time frames with may not.
fn clock_steps_back(_: &Host, run: &Measurements) -> Option<Finding> {
    let clock = run.clocks.first()?;
    let steps = clock.backward_steps.filter(|&steps| steps > 0)?;
    Some(Finding::of(
        Kind::ClockStepsBack,
        json!({"clock": clock.name, "steps": steps}),
        "{clock} went backward {steps} times. This happens when the cores' counters disagree.",
        "Update the firmware (BIOS). In a game's code, treat a negative frame time as zero.",
    ))
}

/// No step can be seen that is shorter than a reading takes, so only longer ones are evidence.
fn resolution_overstated(_: &Host, run: &Measurements) -> Option<Finding> {
    run.clocks.iter().find_map(|clock| {
        let claimed = clock.claimed_resolution_ns;
        let least = (2.0 * claimed).max(10.0 * clock.read_cost_ns).max(5_000.0);
        let step = clock.observed_step_ns.filter(|&step| step > least)?;
        Some(Finding::of(
            Kind::ResolutionOverstated,
            json!({"clock": clock.name, "claimed_ns": claimed, "step_ns": step}),
            "{clock} claims a resolution of {claimed_ns}, but moves in steps of {step_ns}. A game \
             that times its frames with this clock can be wrong by one step.",
            "In a game's code, time the frames with the performance counter or the monotonic \
             clock.",
        ))
    })
}

fn counter_near_wrap(_: &Host, run: &Measurements) -> Option<Finding> {
    let soon = run.clocks.iter().filter_map(|clock| Some((clock, clock.wraps_in_s?)));
    let (clock, seconds) =
        soon.filter(|(_, seconds)| *seconds < NEAR_WRAP_S).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Finding::of(
        Kind::CounterNearWrap,
        json!({"clock": clock.name, "wraps_in_s": seconds}),
        "{clock} returns to zero in {wraps_in_s}, as a 32-bit count of milliseconds does after \
         49.7 days. A game that compares two readings directly will then run too fast or freeze.",
        "Restart the machine before a long game. In a game's code, subtract the readings first: \
         write `now - start >= wait`, not `now >= start + wait`.",
    ))
}

fn on_battery(host: &Host, _: &Measurements) -> Option<Finding> {
    host.timers.on_battery?.then(|| {
        Finding::of(
            Kind::OnBattery,
            json!({}),
            "The machine ran on its battery. Systems then slow the CPU and delay wake-ups to save \
             power.",
            "Plug it in and measure again, unless this is how you play.",
        )
    })
}

/// With an energy preference, `powersave` is only the name of the driver's ordinary mode.
fn power_saving_governor(host: &Host, _: &Measurements) -> Option<Finding> {
    let saving = |name: &&str| ["powersave", "conservative"].contains(name);
    let governor = host.timers.governor.as_deref().filter(saving)?;
    let preference = host.timers.energy_preference.as_deref();
    preference.is_none_or(|name| name.contains("power")).then(|| {
        Finding::of(
            Kind::PowerSavingGovernor,
            json!({"governor": governor, "energy_preference": preference}),
            "The CPU governor, which sets the CPU's speed, is `{governor}`. It slows a core down \
             while the game waits, so the next frame starts on a slow core.",
            "Choose the performance power profile while you play, or start the game with \
             GameMode.",
        )
    })
}

fn deep_idle(host: &Host, run: &Measurements) -> Option<Finding> {
    let latency = host.timers.idle_exit_latency_us.filter(|&us| us >= SLOW_IDLE_EXIT_US)?;
    let curve = run.curve(Primitive::Precise.id(), 0);
    let (short, long) = (curve.first()?, curve.last()?);
    (long.error_us.p50 - short.error_us.p50 >= SLOW_IDLE_EXIT_US as f64 / 2.0).then(|| {
        Finding::of(
            Kind::DeepIdle,
            json!({
                "long_us": long.requested_us, "long_late_us": long.error_us.p50,
                "short_us": short.requested_us, "short_late_us": short.error_us.p50,
                "exit_us": latency,
            }),
            "A sleep of {long_us} ends {long_late_us} late, but one of {short_us} ends only \
             {short_late_us} late. In a long sleep the core enters an idle state that takes up to \
             {exit_us} to leave.",
            "For the steadiest frames, use a limiter that wakes early, such as `adaptive` or \
             `hybrid`.",
        )
    })
}

fn timer_slack(host: &Host, run: &Measurements) -> Option<Finding> {
    let slack = host.timers.timer_slack_ns.filter(|&ns| ns >= NOTABLE_SLACK_NS)? as f64;
    let late = |primitive: Primitive| {
        let curve = run.curve(primitive.id(), 0);
        curve.iter().find(|point| point.requested_us >= 1e3).map(|point| point.error_us.p50 * 1e3)
    };
    let (with, without) = (late(Primitive::Deadline)?, late(Primitive::Precise)?);
    (with - without >= slack / 2.0).then(|| {
        Finding::of(
            Kind::TimerSlack,
            json!({"late_ns": with, "late_without_slack_ns": without, "slack_ns": slack}),
            "To save power, Linux may delay each wake-up by {slack_ns} here. This is called timer \
             slack, and its default is 50 µs. A sleep of 1 ms ends {late_ns} late with it, and \
             {late_without_slack_ns} late without it.",
            "In a game's code, sleep until each frame's deadline, as `sleep-deadline` does, so \
             that the delays do not add up. `timerfd` and `adaptive` have no timer slack.",
        )
    })
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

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
