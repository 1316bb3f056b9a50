//! A memory of how late one kind of sleep ends.
//!
//! It is long, so that it knows the rare late wake-ups, but it starts afresh when the host changes.

use super::hold_ups::HELD_UP;
use crate::library::time::{MICROSECOND, Nanos};

/// Bins are a microsecond wide up to 16 µs, then eight to a doubling, up to 131 ms.
const BINS: usize = 120;

/// At this many samples every weight is halved, so that old ones fade.
const MEMORY: f32 = 512.0;

/// The lateness that counts as none, and the least change in it that counts as a change. With the
/// time that returning takes, an interval is then still within 10 µs.
pub const GRACE: Nanos = 7 * MICROSECOND;

/// The points that show a change for the worse: four far later sleeps, of which each ordinary one
/// cancels two. A sleep that may have been held up counts less, since those come in runs on a busy
/// machine, where spinning to hide them would bring more.
const WORSE_AFTER: usize = 4 * FAR_LATER;
const FAR_LATER: usize = 3;
const MAYBE_HELD_UP: usize = 1;

/// Far earlier sleeps in a row that show a change for the better.
const BETTER_AFTER: usize = 8;

fn bin_of(oversleep: Nanos) -> usize {
    let micros = (oversleep / MICROSECOND).max(0) as u64;
    let shift = micros.max(8).ilog2() - 3;
    ((8 * u64::from(shift) + (micros >> shift)) as usize).min(BINS - 1)
}

/// The least oversleep that is too late for a bin.
fn top_of(bin: usize) -> Nanos {
    let shift = (bin / 8).saturating_sub(1);
    (((bin - 8 * shift + 1) as Nanos) << shift) * MICROSECOND
}

#[derive(Debug, Clone)]
pub struct Oversleeps {
    weights: [f32; BINS],
    total: f32,
    recent: [Nanos; BETTER_AFTER],
    recorded: usize,
    /// Outside this range, a sample is a sign of change. It holds still while signs gather.
    ordinary: (Nanos, Nanos),
    worse: usize,
    better: usize,
}

impl Default for Oversleeps {
    fn default() -> Self {
        Self {
            weights: [0.0; BINS],
            total: 0.0,
            recent: [0; BETTER_AFTER],
            recorded: 0,
            ordinary: (Nanos::MIN, Nanos::MAX),
            worse: 0,
            better: 0,
        }
    }
}

impl Oversleeps {
    /// Adds a sample. Returns whether it showed that the host has changed.
    pub fn record(&mut self, oversleep: Nanos) -> bool {
        self.recent[self.recorded % BETTER_AFTER] = oversleep;
        self.recorded += 1;
        self.worse = if oversleep <= self.ordinary.1 {
            self.worse.saturating_sub(2 * FAR_LATER)
        } else if oversleep > HELD_UP {
            self.worse + MAYBE_HELD_UP
        } else {
            self.worse + FAR_LATER
        };
        self.better = if oversleep < self.ordinary.0 { self.better + 1 } else { 0 };
        if self.worse >= WORSE_AFTER || self.better >= BETTER_AFTER {
            let old = std::mem::take(self);
            for age in 1..=(old.worse / FAR_LATER).max(old.better) {
                self.record(old.recent[(old.recorded - age) % BETTER_AFTER]);
            }
            return true;
        }
        self.weights[bin_of(oversleep)] += 1.0;
        self.total += 1.0;
        if self.total >= MEMORY {
            // Dropping the faintest weights keeps the list of bins short.
            self.weights = self.weights.map(|weight| if weight > 0.2 { weight / 2.0 } else { 0.0 });
            self.total = self.weights.iter().sum();
        }
        false
    }

    /// Takes what has been seen so far as the measure of what is ordinary.
    pub fn settle(&mut self) {
        if self.worse == 0 && self.better == 0 && self.total > 0.0 {
            self.ordinary = (self.quantile(0.5) / 2 - GRACE, self.quantile(0.9) * 2 + GRACE);
        }
    }

    /// How many samples the memory is worth.
    pub fn count(&self) -> f32 {
        self.total
    }

    /// The oversleep that `share` of sleeps stay under. With no samples, zero.
    pub fn quantile(&self, share: f32) -> Nanos {
        let mut seen = 0.0;
        let reached = self.bins().find(|(_, chance)| {
            seen += chance;
            seen >= share
        });
        reached.map_or(0, |(oversleep, _)| oversleep)
    }

    /// Each oversleep that has been seen, rounded up, with its chance. Shortest first.
    pub fn bins(&self) -> impl Iterator<Item = (Nanos, f32)> + '_ {
        let seen = self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
        seen.map(|(bin, weight)| (top_of(bin), weight / self.total))
    }
}

/// The most entries that [`Oversleeps::bins`] can have.
pub const MOST_BINS: usize = BINS;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bins_top_is_just_above_its_samples() {
        for oversleep in (0..130_000_000).step_by(997) {
            let top = top_of(bin_of(oversleep));
            assert!(
                top > oversleep && top <= oversleep + oversleep / 8 + MICROSECOND,
                "{oversleep}"
            );
        }
        assert_eq!((bin_of(-5_000), bin_of(Nanos::MAX)), (0, BINS - 1));
    }

    #[test]
    fn stray_late_sleeps_are_remembered_and_a_run_of_them_is_a_change() {
        let mut memory = Oversleeps::default();
        for sample in 0..100 {
            assert!(!memory.record(if sample % 25 == 24 { 900_000 } else { 20_000 }));
            memory.settle();
        }
        assert_eq!((memory.quantile(0.5), memory.quantile(0.99)), (22_000, 960_000));
        assert!(!memory.record(20_000));
        for (oversleep, run, median) in [(200_000, 4, 208_000), (900_000, 12, 960_000)] {
            let mut memory = memory.clone();
            assert_eq!((1..99).find(|_| memory.record(oversleep)), Some(run));
            assert_eq!(memory.quantile(0.5), median);
        }
    }
}
