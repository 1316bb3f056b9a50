//! What tells kinds of machine apart.

use crate::base::stats::float_median;
use crate::machine::measure::{Host, Measurements};

/// What machines can be grouped by. A program finds the earlier ones out more easily.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    #[strum(serialize = "system")]
    System,
    #[strum(serialize = "timer resolution")]
    TimerResolution,
    #[strum(serialize = "source of power")]
    Battery,
    #[strum(serialize = "kind of machine")]
    VirtualMachine,
}

impl Trait {
    pub const ALL: [Self; 4] =
        [Self::System, Self::TimerResolution, Self::Battery, Self::VirtualMachine];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn group(self, host: &Host, run: &Measurements) -> &'static str {
        match self {
            Self::System => match host.family.as_str() {
                "linux" => "Linux",
                "windows" => "Windows",
                "macos" => "macOS",
                _ => "Another system",
            },
            // The limits lie between the ticks that systems have: none, 0.5 or 1 ms, and 15.6 ms.
            Self::TimerResolution => match plain_oversleep_us(run) {
                Some(..400.0) => "Fine timer",
                Some(..2_500.0) => "Timer of about 1 ms",
                Some(_) => "Coarse timer",
                None => "Timer not measured",
            },
            Self::Battery if host.timers.on_battery == Some(true) => "On battery",
            Self::Battery => "Not on battery",
            Self::VirtualMachine if host.timers.hypervisor.is_some() => "Virtual machine",
            Self::VirtualMachine => "Real machine",
        }
    }
}

/// How late the system's oldest sleep usually ends when it is short. What a system claims about its
/// resolution need not hold for a process, so this is measured.
fn plain_oversleep_us(run: &Measurements) -> Option<f64> {
    ["win-sleep", "sleep"].into_iter().find_map(|sleep| {
        let idle =
            run.sleep.iter().filter(|point| point.method == sleep && point.load_threads == 0);
        let short = idle.filter(|point| (500.0..=4_000.0).contains(&point.requested_us));
        float_median(short.map(|point| point.error_us.p50).collect())
    })
}
