//! Joining the late wake-ups of all cores into stalls, and giving each stall its cause.

use std::collections::VecDeque;

use super::sleeper::Late;
use super::{Cause, SHORTEST_STALL, Span, keep_latest};
use crate::base::system::Losses;
use crate::library::time::{MILLISECOND, Nanos, SECOND};

/// Firmware, drivers and hypervisors stop a machine for far less than this.
const PAUSE: Nanos = SECOND;

/// The late wake-ups that make one stall. The longest comes first.
pub struct Group(pub Vec<Late>);

/// Late wake-ups that wait for the other cores to report.
#[derive(Default)]
pub struct Pending(Vec<Late>);

impl Pending {
    pub fn add(&mut self, late: Late) {
        self.0.push(late);
    }

    /// Takes the longest stall that ended before `horizon`.
    pub fn next(&mut self, horizon: Nanos) -> Option<Group> {
        let touches = |a: &Late, b: &Late| a.span.overlap(b.span) > 0;
        let leads = |late: &&Late| {
            let is_part_of =
                |other: &Late| touches(late, other) && other.span.length() > late.span.length();
            late.span.length() >= SHORTEST_STALL
                && late.span.to < horizon
                && !self.0.iter().any(is_part_of)
        };
        let Some(&lead) = self.0.iter().filter(leads).max_by_key(|late| late.span.length()) else {
            self.0.retain(|late| {
                late.span.length() >= SHORTEST_STALL || late.span.to + 50 * MILLISECOND > horizon
            });
            return None;
        };
        let mut group: Vec<_> = self.0.extract_if(.., |late| touches(late, &lead)).collect();
        group.sort_by_key(|late| -late.span.length());
        Some(Group(group))
    }
}

impl Group {
    pub fn span(&self) -> Span {
        self.0[0].span
    }

    /// The cores that were held up for much of it. Each may have slept through its start.
    pub fn cores(&self) -> usize {
        let held =
            self.0.iter().filter(|late| 2 * late.span.length() + late.nap >= self.span().length());
        let mut cores = crate::base::stats::sorted(held.map(|late| late.core));
        cores.dedup();
        cores.len()
    }

    /// `lost` is what the system's totals grew by around it, and `watched` counts the sleepers.
    pub fn cause(&self, lost: Losses, watched: usize) -> Cause {
        let (lead, held) = (self.0[0], self.cores());
        let explains = |time: Nanos| 2 * time >= lead.span.length();
        let is_everywhere = 4 * held >= 3 * watched;
        // Sleepers that wait for the page that another one is fetching count no fault of their own.
        let has_faulted = self.0.iter().any(|late| late.faulted && explains(late.span.length()));
        let was_stopped = !has_faulted
            && self.0.iter().any(|late| {
                late.stopped && late.queued != Some(true) && explains(late.span.length())
            });
        match lead.queued {
            _ if explains(lost.suspended) => Cause::Paused,
            // A sleeper that a stop signal holds uses no quota, but its neighbours may go on using it.
            _ if was_stopped && is_everywhere => Cause::Paused,
            _ if explains(lost.throttled) => Cause::Quota,
            Some(true) => Cause::OtherProgram,
            _ if has_faulted => Cause::Paging,
            _ if was_stopped || (is_everywhere && lead.span.length() >= PAUSE) => Cause::Paused,
            _ if explains(lost.paging) => Cause::Paging,
            _ if is_everywhere && watched > 1 => Cause::WholeMachine,
            // Two cores that the system counts may be one in the hardware.
            Some(false) if held <= 2 && watched > 1 => Cause::OneCore,
            _ => Cause::Unknown,
        }
    }
}

/// The latest readings of the system's totals.
#[derive(Default)]
pub struct LossHistory(VecDeque<(Nanos, Losses)>);

impl LossHistory {
    pub fn add(&mut self, now: Nanos, losses: Losses) {
        keep_latest(&mut self.0, (now, losses), 512);
    }

    /// Whether a quota or paging has cost any time within these readings.
    pub fn has_moved(&self) -> bool {
        let ends = self.0.front().zip(self.0.back());
        ends.is_some_and(|((_, first), (_, last))| {
            (first.throttled, first.paging) != (last.throttled, last.paging)
        })
    }

    /// Their growth from the last reading before `span` to the first one after it.
    pub fn around(&self, span: Span) -> Losses {
        let before = self.0.iter().rfind(|(at, _)| *at <= span.from).or(self.0.front());
        let after = self.0.iter().find(|(at, _)| *at >= span.to).or(self.0.back());
        before.zip(after).map_or_else(Losses::default, |((_, before), (_, after))| Losses {
            throttled: after.throttled - before.throttled,
            paging: after.paging - before.paging,
            suspended: after.suspended - before.suspended,
        })
    }
}
