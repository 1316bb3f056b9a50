//! What a system says about itself, in terms that are the same on every system.

use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Nanos;

/// The system's own account of its timers and power settings. What it does not say is left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TimerFacts {
    /// Linux: the hardware behind the monotonic clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clocksource: Option<String>,
    /// Linux: how late the kernel may choose to end a sleep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timer_slack_ns: Option<u64>,
    /// Linux: the CPU frequency governor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub governor: Option<String>,
    /// Linux: the energy preference, on drivers where it counts for more than the governor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub energy_preference: Option<String>,
    /// Linux: the driver that picks idle states.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_driver: Option<String>,
    /// Linux: the time to wake from the deepest idle state that is enabled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle_exit_latency_us: Option<u64>,
    /// Linux: the tightest CPU quota on this process, in cores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_quota_cores: Option<f64>,
    /// The hypervisor, when this is a virtual machine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hypervisor: Option<String>,
    /// Whether the machine runs on its battery.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_battery: Option<bool>,
    /// Keys that this release does not know, kept as they are.
    #[serde(flatten)]
    pub extra: serde_json::Map<String, serde_json::Value>,
}

impl TimerFacts {
    /// Each fact that is known, as a label and a value for a person to read.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let power = |battery: bool| if battery { "battery" } else { "mains" }.to_owned();
        [
            ("Clocksource", self.clocksource.clone()),
            ("Timer slack", self.timer_slack_ns.map(|ns| format!("{} µs", ns as f64 / 1e3))),
            ("Governor", self.governor.clone()),
            ("Energy preference", self.energy_preference.clone()),
            ("Idle driver", self.idle_driver.clone()),
            ("Deepest idle exit", self.idle_exit_latency_us.map(|us| format!("{us} µs"))),
            ("CPU quota", self.cpu_quota_cores.map(|cores| format!("{cores:.2} cores"))),
            ("Hypervisor", self.hypervisor.clone()),
            ("Power source", self.on_battery.map(power)),
        ]
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
        .collect()
    }
}

/// A clock that the system offers.
#[derive(Debug, Clone, Copy)]
pub struct SystemClock {
    pub name: &'static str,
    /// Reads it, in its own ticks.
    pub read: fn() -> u64,
    /// The length of one tick.
    pub tick_ns: f64,
    /// The resolution that the system gives for it.
    pub claimed_resolution_ns: f64,
    /// The reading wraps to zero at two to this power.
    pub bits: u32,
}

/// Running totals whose growth across a run shows that something disturbed it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Activity {
    /// CPU time used by every process, over all cores.
    pub system_cpu: Option<Nanos>,
    /// CPU time used by this process.
    pub own_cpu: Option<Nanos>,
    /// Time that a hypervisor gave to someone else, over all cores.
    pub stolen: Option<Nanos>,
    /// Time for which a CPU quota stopped this process.
    pub throttled: Option<Nanos>,
    /// Time for which the machine was suspended.
    pub suspended: Option<Nanos>,
}

/// The date and time of day.
pub fn calendar_time() -> SystemTime {
    SystemTime::now()
}
