//! The kinds of machine that behave alike, and the simplest rule that tells them apart.

use std::collections::BTreeMap;

use super::{MethodScore, Reporter, choice};
use crate::base::stats::float_median;
use crate::library::limiter::Method;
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

/// The machines that share one trait and measured the rate.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Group {
    pub by: Trait,
    pub name: &'static str,
    pub machines: usize,
    pub default_good_on: usize,
    pub best: MethodScore,
}

pub fn groups(reporters: &[Reporter], default: Method) -> Vec<Group> {
    let mut groups = Vec::new();
    for (at, by) in Trait::ALL.into_iter().enumerate() {
        let mut members: BTreeMap<_, Vec<&Reporter>> = BTreeMap::new();
        for reporter in reporters.iter().filter(|reporter| reporter.has_measured()) {
            members.entry(reporter.groups[at]).or_default().push(reporter);
        }
        groups.extend(members.into_iter().filter_map(|(name, members)| {
            let tallies = choice::measured(members.iter().copied());
            let usual = tallies.iter().find(|tally| tally.method == default);
            let best = *tallies.first()?;
            Some(Group {
                by,
                name,
                machines: members.len(),
                default_good_on: usual.map_or(0, |tally| tally.good_on),
                // A rule changes the method only where that helps.
                best: usual.copied().filter(|usual| usual.good_on >= best.good_on).unwrap_or(best),
            })
        }));
    }
    groups
}

/// The trait to choose a method by, if the default alone is good on fewer than 9 machines in 10.
/// It is the first that reaches 9 in 10, or else the one that comes nearest.
pub fn rule(groups: &[Group], machines: usize, default: &MethodScore) -> Option<Trait> {
    let served = |by| {
        groups.iter().filter(|group| group.by == by).map(|group| group.best.good_on).sum::<usize>()
    };
    let enough = (machines * 9).div_ceil(10);
    // One machine is an exception, not a kind.
    let helpful =
        Trait::ALL.into_iter().filter(|&by| served(by) >= default.good_on + 2.max(machines / 20));
    let best = helpful.min_by_key(|&by| enough.saturating_sub(served(by)));
    best.filter(|_| default.good_on < enough)
}
