//! One core's sleeper: it naps, and notes how late it woke and what the system says of that.

use super::{SHORTEST_STALL, Span};
use crate::base::system::ThreadCounts;
use crate::library::time::{Clock, MILLISECOND, Nanos};

/// A shorter delay than a stall still shows that its core took part in another core's stall.
const NOTED: Nanos = SHORTEST_STALL / 2;

const LONGEST_NAP: Nanos = 20 * MILLISECOND;

/// How closely the sleepers watch.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The share of one core that all of them together may use. Where there are many cores, or a
    /// wake-up is dear, they nap for longer.
    allowance: f64,
    shortest_nap: Nanos,
    /// The investigator looks this many times less often than in a full watch.
    pub sparseness: Nanos,
}

impl Effort {
    pub const FULL: Self = Self { allowance: 0.024, shortest_nap: MILLISECOND, sparseness: 1 };
    /// Enough for the stalls that make a frame late, within half of the 1% that a recorder may use.
    pub const LIGHT: Self = Self { allowance: 0.004, shortest_nap: 4 * MILLISECOND, sparseness: 8 };
}

/// The length of a nap is set again after this many.
const NAPS_PER_REVIEW: u64 = 64;

/// A time in which one sleeper should have run and did not.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Late {
    pub core: usize,
    pub(super) span: Span,
    /// The nap before it, in which the hold-up may have begun.
    pub nap: Nanos,
    /// Whether it spent most of that time ready to run, if the system says.
    pub queued: Option<bool>,
    /// Whether it was put to sleep more often than it asked for.
    pub stopped: bool,
    pub faulted: bool,
}

pub struct Sleeper {
    core: usize,
    sleepers: usize,
    effort: Effort,
    /// The last reading of the clock.
    awake_at: Nanos,
    nap: Nanos,
    /// The counts cost a quarter of a wake-up, so they are read only when they may have moved.
    counts: ThreadCounts,
    naps_since_counts: u64,
    late_since_counts: Nanos,
    /// The thread's CPU time at the last review, and what has since gone to other work.
    cpu_accounted: Nanos,
    naps: u64,
    napped: Nanos,
}

impl Sleeper {
    pub fn new(
        core: usize,
        sleepers: usize,
        effort: Effort,
        clock: &mut dyn Clock,
        counts: ThreadCounts,
    ) -> Self {
        Self {
            core,
            sleepers,
            awake_at: clock.now(),
            effort,
            nap: effort.shortest_nap,
            counts,
            naps_since_counts: 0,
            late_since_counts: 0,
            cpu_accounted: clock.cpu_time(),
            naps: 0,
            napped: 0,
        }
    }

    pub fn awake_at(&self) -> Nanos {
        self.awake_at
    }

    pub fn mean_nap(&self) -> Nanos {
        self.napped / self.naps.max(1) as Nanos
    }

    /// The nap counts from the last reading of the clock, so that no moment goes unwatched.
    pub fn nap(
        &mut self,
        clock: &mut dyn Clock,
        counts: impl FnOnce() -> ThreadCounts,
    ) -> Option<Late> {
        let from = self.awake_at + self.nap;
        clock.sleep_until(clock.best_wait(), from);
        self.awake_at = clock.now();
        let span = Span { from, to: self.awake_at };
        (self.naps, self.napped) = (self.naps + 1, self.napped + self.nap);
        self.naps_since_counts += 1;
        let late =
            if self.late_since_counts + span.length() < NOTED / 2 && self.naps_since_counts < 32 {
                self.late_since_counts += span.length().max(0);
                None
            } else {
                self.note(span, counts())
            };
        if self.naps.is_multiple_of(NAPS_PER_REVIEW) {
            self.review(clock.cpu_time());
        }
        late
    }

    /// Takes up the watch again after other work, which used this much CPU time.
    pub fn worked(
        &mut self,
        now: Nanos,
        used: Nanos,
        counts: impl FnOnce() -> ThreadCounts,
    ) -> Option<Late> {
        self.cpu_accounted += used;
        let span = Span { from: std::mem::replace(&mut self.awake_at, now) + used, to: now };
        if span.length() < NOTED / 8 {
            return None;
        }
        // Reading about another program can block on that program, which is no stall of the machine.
        self.note(span, counts())
            .filter(|late| late.queued.is_some_and(|queued| queued || !late.stopped))
    }

    fn note(&mut self, span: Span, counts: ThreadCounts) -> Option<Late> {
        let before = std::mem::replace(&mut self.counts, counts);
        let naps = std::mem::take(&mut self.naps_since_counts);
        let earlier = std::mem::take(&mut self.late_since_counts);
        let delay =
            counts.run_delay.zip(before.run_delay).map(|(now, then)| now - then - earlier / 2);
        (span.length() >= NOTED).then(|| Late {
            core: self.core,
            span,
            nap: self.nap,
            queued: delay.map(|delay| 2 * delay >= span.length()),
            stopped: counts.switches > before.switches + naps,
            faulted: counts.major_faults > before.major_faults,
        })
    }

    fn review(&mut self, cpu: Nanos) {
        let each =
            (cpu - std::mem::replace(&mut self.cpu_accounted, cpu)) as f64 / NAPS_PER_REVIEW as f64;
        let affordable = (each * self.sleepers as f64 / self.effort.allowance) as Nanos;
        // One dear stretch, or one step of a coarse CPU clock, moves it only a little.
        let pull = (self.naps / NAPS_PER_REVIEW).min(8) as Nanos;
        self.nap = (self.nap + (affordable - self.nap) / pull)
            .clamp(self.effort.shortest_nap, LONGEST_NAP);
    }
}
