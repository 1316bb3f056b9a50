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
    /// Windows: the timer resolution in force, as the system claims it. Since Windows 10 2004 it
    /// need not hold for this process.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timer_resolution_ns: Option<u64>,
    /// Windows: the timer resolution when no program asks for a finer one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_timer_resolution_ns: Option<u64>,
    /// Windows: the finest timer resolution that a program can ask for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finest_timer_resolution_ns: Option<u64>,
    /// Windows: the measured median length of `Sleep(1)` in this process, which asked for nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortest_sleep_ns: Option<u64>,
    /// Windows: whether a high-resolution waitable timer can be created.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub high_resolution_timer: Option<bool>,
    /// Windows: whether `GlobalTimerResolutionRequests` is set in the registry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub global_timer_requests: Option<bool>,
    /// Windows: whether the system agreed to keep a raised resolution while the window is hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timer_throttling_off: Option<bool>,
    /// Windows: whether the system agreed not to run this process in its efficiency mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_throttling_off: Option<bool>,
    /// Windows: the active power plan. One that a user or a maker named is `custom`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub power_plan: Option<String>,
    /// macOS: the length of one tick of the mach clocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timebase_ns: Option<f64>,
    /// macOS: the measuring thread's QoS class, which sets how late its sleeps may end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub thread_qos: Option<String>,
    /// macOS: whether App Nap was held off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_nap_off: Option<bool>,
    /// Windows and macOS: whether battery saver or Low Power Mode is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub low_power_mode: Option<bool>,
    /// Windows and macOS: how a thread's CPU time was obtained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_time_source: Option<String>,
    /// The step in which a thread's CPU time moves, where only a coarse source is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_time_step_ns: Option<u64>,
    /// Wine or Rosetta, when one stands between this program and the real system.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compatibility_layer: Option<String>,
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

impl SystemClock {
    /// The 32-bit counter that the `ms-` methods poll.
    pub(super) fn milliseconds(name: &'static str, claimed_resolution_ns: f64) -> Self {
        let read = || u64::from(super::millis());
        Self { name, read, tick_ns: 1e6, claimed_resolution_ns, bits: 32 }
    }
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
