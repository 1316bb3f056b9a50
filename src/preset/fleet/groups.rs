//! The kinds of machine that behave alike, and the simplest rule that tells them apart.

use std::collections::BTreeMap;

use super::{MethodScore, Reporter, Trait, choice};
use crate::library::limiter::Method;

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
            let tallies = choice::ranked(members.iter().flat_map(|member| member.measured_cells()));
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
