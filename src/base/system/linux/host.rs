//! What Linux says of itself in `/sys` and `/proc`.

use std::fs;
use std::path::{Path, PathBuf};

#[cfg(target_arch = "x86_64")]
use crate::base::system::hypervisor::hypervisor;
use crate::base::system::posix::statistics_tick;
use crate::base::system::{Activity, TimerFacts};
use crate::library::os::Nanos;
use crate::library::os::linux::slack::timer_slack;
use crate::library::os::posix::read;

/// Keeps the system from slowing this process while it measures. Linux needs nothing for that.
#[derive(Debug)]
pub struct MeasuringGuard;

impl MeasuringGuard {
    pub fn hold() -> Self {
        Self
    }
}

/// The facts as they are for the calling thread, while the guard is held.
pub fn timer_facts(_guard: &MeasuringGuard) -> TimerFacts {
    TimerFacts {
        #[allow(clippy::useless_conversion, reason = "32 bits on some targets")]
        timer_slack_ns: timer_slack().map(u64::from),
        hypervisor: hypervisor(),
        ..facts_under(Path::new("/"))
    }
}

fn facts_under(root: &Path) -> TimerFacts {
    let system = root.join("sys/devices/system");
    TimerFacts {
        clocksource: line(system.join("clocksource/clocksource0/current_clocksource")),
        governor: line(system.join("cpu/cpu0/cpufreq/scaling_governor")),
        energy_preference: line(system.join("cpu/cpu0/cpufreq/energy_performance_preference")),
        idle_driver: line(system.join("cpu/cpuidle/current_driver")),
        idle_exit_latency_us: children(&system.join("cpu/cpu0/cpuidle"))
            .filter(|state| line(state.join("disable")).as_deref() != Some("1"))
            .filter_map(|state| line(state.join("latency"))?.parse().ok())
            .max(),
        cpu_quota_cores: cgroups(root).iter().filter_map(|group| quota(group)).reduce(f64::min),
        on_battery: on_battery(&root.join("sys/class/power_supply")),
        ..TimerFacts::default()
    }
}

/// The running totals as they are now.
pub fn activity() -> Activity {
    let tick = statistics_tick();
    let times = line("/proc/stat").and_then(|stat| busy_and_stolen_ticks(&stat));
    Activity {
        system_cpu: times.map(|(busy, _)| busy * tick),
        own_cpu: Some(read(libc::CLOCK_PROCESS_CPUTIME_ID)),
        stolen: times.map(|(_, stolen)| stolen * tick),
        throttled: total_throttled(),
        suspended: Some(suspended()),
    }
}

pub(super) fn total_throttled() -> Option<Nanos> {
    cgroups(Path::new("/")).iter().filter_map(|group| throttled(group)).reduce(|a, b| a + b)
}

/// The boot clock counts through a suspend, and the monotonic one does not.
pub(super) fn suspended() -> Nanos {
    read(libc::CLOCK_BOOTTIME) - read(libc::CLOCK_MONOTONIC)
}

fn line(path: impl AsRef<Path>) -> Option<String> {
    Some(fs::read_to_string(path).ok()?.lines().next()?.trim().to_owned())
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn busy_and_stolen_ticks(cpu_line: &str) -> Option<(Nanos, Nanos)> {
    let ticks: Vec<Nanos> = cpu_line.split_whitespace().filter_map(|n| n.parse().ok()).collect();
    let &[user, nice, system, _idle, _iowait, irq, softirq, stolen, ..] = ticks.as_slice() else {
        return None;
    };
    Some((user + nice + system + irq + softirq, stolen))
}

/// The folders of this process's CPU cgroup and of its parents, whose quotas bind it too.
fn cgroups(root: &Path) -> Vec<PathBuf> {
    let listing = fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let mut folders = Vec::new();
    for entry in listing.lines() {
        let mut parts = entry.splitn(3, ':').skip(1);
        let (Some(controllers), Some(group)) = (parts.next(), parts.next()) else { continue };
        if controllers.is_empty() || controllers.split(',').any(|name| name == "cpu") {
            let mount = root.join("sys/fs/cgroup").join(controllers);
            folders.extend(
                Path::new(group.trim_start_matches('/')).ancestors().map(|up| mount.join(up)),
            );
        }
    }
    folders
}

fn quota(group: &Path) -> Option<f64> {
    let pair = line(group.join("cpu.max")).or_else(|| {
        let (quota, period) = (group.join("cpu.cfs_quota_us"), group.join("cpu.cfs_period_us"));
        Some(format!("{} {}", line(quota)?, line(period)?))
    })?;
    let (quota, period) = pair.split_once(' ')?;
    let cores = quota.parse::<f64>().ok()? / period.parse::<f64>().ok()?;
    (cores > 0.0 && cores.is_finite()).then_some(cores)
}

fn throttled(group: &Path) -> Option<Nanos> {
    fs::read_to_string(group.join("cpu.stat")).ok()?.lines().find_map(|entry| {
        match entry.split_once(' ')? {
            ("throttled_usec", value) => Some(value.parse::<Nanos>().ok()? * 1_000),
            ("throttled_time", value) => value.parse().ok(),
            _ => None,
        }
    })
}

fn on_battery(supplies: &Path) -> Option<bool> {
    children(supplies)
        .filter(|supply| line(supply.join("type")).as_deref() == Some("Battery"))
        // A mouse or a gamepad has a battery too.
        .filter(|supply| line(supply.join("scope")).as_deref() != Some("Device"))
        .map(|battery| line(battery.join("status")).as_deref() == Some("Discharging"))
        .reduce(|a, b| a || b)
}

#[cfg(not(target_arch = "x86_64"))]
fn hypervisor() -> Option<String> {
    line("/sys/hypervisor/type")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        root
    }

    #[test]
    fn a_laptop_in_a_container_is_read_in_full() {
        let root = tree(&[
            ("sys/devices/system/clocksource/clocksource0/current_clocksource", "hpet"),
            ("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "powersave"),
            ("sys/devices/system/cpu/cpu0/cpuidle/state1/latency", "120"),
            ("sys/devices/system/cpu/cpu0/cpuidle/state2/latency", "890"),
            ("sys/devices/system/cpu/cpu0/cpuidle/state2/disable", "1"),
            ("sys/class/power_supply/BAT0/type", "Battery"),
            ("sys/class/power_supply/BAT0/status", "Discharging"),
            ("proc/self/cgroup", "0::/games/one"),
            ("sys/fs/cgroup/games/one/cpu.max", "max 100000"),
            ("sys/fs/cgroup/games/cpu.max", "150000 100000"),
        ]);
        let facts = facts_under(root.path());
        assert_eq!(facts.clocksource.as_deref(), Some("hpet"));
        assert_eq!(facts.governor.as_deref(), Some("powersave"));
        assert_eq!(facts.idle_exit_latency_us, Some(120));
        assert_eq!(facts.cpu_quota_cores, Some(1.5));
        assert_eq!(facts.on_battery, Some(true));
    }

    #[test]
    fn a_gamepad_battery_and_an_unlimited_group_say_nothing() {
        let root = tree(&[
            ("sys/class/power_supply/pad/type", "Battery"),
            ("sys/class/power_supply/pad/scope", "Device"),
            ("sys/class/power_supply/pad/status", "Discharging"),
            ("proc/self/cgroup", "3:cpu,cpuacct:/"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"),
        ]);
        assert_eq!(facts_under(root.path()), TimerFacts::default());
    }

    #[test]
    fn idle_time_is_not_busy_time() {
        assert_eq!(busy_and_stolen_ticks("cpu  10 1 5 900 7 2 3 4 0 0"), Some((21, 4)));
    }
}
