//! What is booked to one program over a whole watch, in bounded memory.

use std::collections::VecDeque;

use super::{SAME_BURST, Span, keep_latest};
use crate::base::system::{Pid, Program};
use crate::library::time::Nanos;

/// The latest stalls and bursts are kept. They give the period and the typical length.
const MOST_KEPT: usize = 256;

/// How a program is known to have run during a stall. The later ones are surer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// A child of it came and went unseen.
    Child,
    /// It began just before the stall and was gone after it.
    Presumed,
    /// Its CPU time grew.
    Measured,
}

/// One stall, as booked to one program.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// The whole stall's. Its start tells it from any other.
    pub(super) span: Span,
    /// The program's CPU time inside it.
    pub cpu: Nanos,
    pub evidence: Evidence,
    /// Whether a thread of higher priority than ours did the running.
    pub outranked: bool,
}

/// A stretch in which a program was busy at every look.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Burst {
    pub(super) span: Span,
    pub cpu: Nanos,
}

#[derive(Debug, Clone, Default)]
pub struct Account {
    pub program: Program,
    /// While it lives.
    pub pid: Option<Pid>,
    /// Its parent's name, if it began during the watch.
    pub started_by: Option<String>,
    pub cpu: Nanos,
    /// Of which, in threads of higher priority than ours.
    pub urgent_cpu: Nanos,
    /// The time in which it was seen to be busy. A stall in that time could line up by chance.
    pub exposure: Nanos,
    pub burst_count: u64,
    pub bursts: VecDeque<Burst>,
    pub stalls: u64,
    /// The lengths of those, and its CPU time inside them.
    pub stalled: Nanos,
    pub cpu_in_stalls: Nanos,
    pub hits: VecDeque<Hit>,
}

impl Account {
    /// Notes that it was busy between two looks.
    pub(super) fn was_busy(&mut self, between: Span, cpu: Nanos) {
        self.exposure += between.length();
        if let Some(burst) = self.bursts.back_mut().filter(|burst| burst.span.to == between.from) {
            (burst.span.to, burst.cpu) = (between.to, burst.cpu + cpu);
        } else {
            let span = Span { from: between.from.max(between.to - cpu), ..between };
            keep_latest(&mut self.bursts, Burst { span, cpu }, MOST_KEPT);
            self.burst_count += 1;
        }
    }

    pub fn book(&mut self, hit: Hit) {
        self.cpu_in_stalls += hit.cpu;
        // One stall may be booked for each of its cores.
        if let Err(place) = self.hits.binary_search_by_key(&hit.span.from, |hit| hit.span.from) {
            (self.stalls, self.stalled) = (self.stalls + 1, self.stalled + hit.span.length());
            self.hits.insert(place, hit);
            self.hits.drain(..self.hits.len().saturating_sub(MOST_KEPT));
        }
    }

    /// Adds another process of the same program. A stall that both had counts once.
    pub fn absorb(&mut self, other: &Self) {
        self.cpu += other.cpu;
        self.urgent_cpu += other.urgent_cpu;
        self.cpu_in_stalls += other.cpu_in_stalls;
        self.absorb_bursts(other);
        self.pid = self.pid.filter(|_| other.stalls == 0);
        if self.stalls == 0 && other.stalls > 0 {
            (self.program.rank, self.pid) = (other.program.rank, other.pid);
            self.started_by.clone_from(&other.started_by);
        }
        (self.stalls, self.stalled) = (self.stalls + other.stalls, self.stalled + other.stalled);
        for hit in &other.hits {
            match self.hits.binary_search_by_key(&hit.span.from, |hit| hit.span.from) {
                Ok(_) => {
                    (self.stalls, self.stalled) =
                        (self.stalls - 1, self.stalled - hit.span.length());
                }
                Err(place) => self.hits.insert(place, *hit),
            }
        }
        self.hits.drain(..self.hits.len().saturating_sub(MOST_KEPT));
    }

    /// Processes that burst together make one burst, and are exposed to chance only once.
    fn absorb_bursts(&mut self, other: &Self) {
        let mut apart = 0;
        for burst in &other.bursts {
            let place =
                self.bursts.partition_point(|kept| kept.span.to + SAME_BURST < burst.span.from);
            match self.bursts.get_mut(place) {
                Some(kept) if kept.span.overlap(burst.span) >= -SAME_BURST => {
                    kept.span.from = kept.span.from.min(burst.span.from);
                    kept.span.to = kept.span.to.max(burst.span.to);
                    kept.cpu += burst.cpu;
                }
                _ => {
                    self.bursts.insert(place, *burst);
                    apart += 1;
                }
            }
        }
        let new = if other.bursts.is_empty() {
            1.0
        } else {
            f64::from(apart) / other.bursts.len() as f64
        };
        self.exposure = other.exposure.max(self.exposure + (other.exposure as f64 * new) as Nanos);
        self.burst_count += (other.burst_count as f64 * new).round() as u64;
        self.bursts.drain(..self.bursts.len().saturating_sub(MOST_KEPT));
    }

    /// Whether most of its latest stalls are of this kind.
    pub fn mostly(&self, is: impl Fn(&Hit) -> bool) -> bool {
        2 * self.hits.iter().filter(|hit| is(hit)).count() > self.hits.len()
    }
}
