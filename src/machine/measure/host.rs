//! The description of a machine. It names no person, and nothing that picks out one machine.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::base::Extra;
use crate::base::system::{self, MeasuringGuard, TimerFacts};

/// The machine that was measured.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Host {
    /// The system's name and version.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub os: String,
    /// `linux`, `windows` or `macos`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub family: String,
    /// The kernel's version number.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kernel: String,
    /// The processor's architecture.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub arch: String,
    /// The processor's model.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cpu: String,
    /// Logical cores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cores: Option<u32>,
    /// Physical cores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub physical_cores: Option<u32>,
    /// Installed memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_mib: Option<u64>,
    /// The one-minute load average as the run began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub load_average: Option<f64>,
    pub timers: TimerFacts,
    #[serde(flatten)]
    pub extra: Extra,
}

impl Host {
    /// This machine, as it is while `guard` is held.
    pub fn here(guard: &MeasuringGuard) -> Self {
        let wanted = RefreshKind::nothing()
            .with_cpu(CpuRefreshKind::nothing())
            .with_memory(MemoryRefreshKind::nothing().with_ram());
        let system = System::new_with_specifics(wanted).ok();
        let cpus = system.as_ref().map_or(&[][..], System::cpus);
        let family = std::env::consts::OS;
        Self {
            os: System::long_os_version().unwrap_or_else(|_| family.to_owned()),
            family: family.to_owned(),
            kernel: version_number(&System::kernel_version().unwrap_or_default()).to_owned(),
            arch: std::env::consts::ARCH.to_owned(),
            cpu: cpus.first().map(|cpu| cpu.brand().trim().to_owned()).unwrap_or_default(),
            cores: Some(cpus.len() as u32).filter(|&cores| cores > 0),
            physical_cores: System::physical_core_count().ok().map(|cores| cores as u32),
            memory_mib: system.as_ref().map(|system| system.total_memory() >> 20),
            // Windows keeps no load average; sysinfo would start one at zero.
            load_average: (family != "windows")
                .then(System::load_average)
                .and_then(Result::ok)
                .map(|load| load.one),
            timers: system::timer_facts(guard),
            extra: Extra::new(),
        }
    }

    /// Whether the two could be one machine. A preset holds nothing that could prove it.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.os, &self.cpu, self.cores, self.memory_mib)
            == (&other.os, &other.cpu, other.cores, other.memory_mib)
    }
}

/// A home-built kernel's suffix often names its builder or machine, so only the number is kept.
fn version_number(release: &str) -> &str {
    release.split(|c: char| !c.is_ascii_digit() && c != '.').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_kernels_private_suffix_is_not_shared() {
        assert_eq!(super::version_number("6.12.4-mylaptop+"), "6.12.4");
    }
}
