//! The stalls of a watch: all of them counted, and the longest listed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};

use super::result::{millis, seconds};
use super::{Cause, CauseTotal, FAIR_WAIT, GRAIN, Stall, Suspect};
use crate::base::stats::{Recurrence, median};
use crate::library::time::{Nanos, SECOND};

/// As many as a list in a preset may hold.
pub const MOST_LISTED: usize = 2_000;

/// With no program to point at, a period is all the evidence, so it must show this often.
const LEAST_REPEATS: usize = 4;

const CROWDED_STALLS_PER_SECOND: Nanos = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub length: Nanos,
    pub at: Nanos,
    pub cause: Cause,
    pub cores: usize,
}

#[derive(Debug, Clone, Copy, Default)]
struct Total {
    stalls: u64,
    time: Nanos,
    longest: Nanos,
}

#[derive(Clone, Default)]
pub struct Log {
    longest: BinaryHeap<Reverse<Entry>>,
    totals: BTreeMap<Cause, Total>,
}

impl Total {
    fn of(self, cause: Cause) -> CauseTotal {
        CauseTotal {
            cause: cause.id().to_owned(),
            stalls: self.stalls,
            total_ms: millis(self.time),
            longest_ms: millis(self.longest),
            ..CauseTotal::default()
        }
    }
    fn add(&mut self, length: Nanos) {
        *self = Self {
            stalls: self.stalls + 1,
            time: self.time + length,
            longest: self.longest.max(length),
        };
    }
}

impl Log {
    pub fn add(&mut self, entry: Entry) {
        self.totals.entry(entry.cause).or_default().add(entry.length);
        self.longest.push(Reverse(entry));
        if self.longest.len() > MOST_LISTED {
            self.longest.pop();
        }
    }

    pub fn totals(&self) -> Vec<CauseTotal> {
        self.totals.iter().map(|(&cause, total)| total.of(cause)).collect()
    }

    /// The longest wait that sharing the cores explains. Where so many programs want them that waits
    /// never cease, that is more than `FAIR_WAIT`: each of them then runs in bursts that bring stalls.
    pub fn fair_wait(&self, watched: Nanos) -> Nanos {
        let waits = self.totals.get(&Cause::OtherProgram).copied().unwrap_or_default();
        let is_crowded = waits.stalls as Nanos * SECOND >= CROWDED_STALLS_PER_SECOND * watched;
        FAIR_WAIT.max(if is_crowded { 3 * waits.time / waits.stalls.max(1) as Nanos } else { 0 })
    }

    /// How many stalls were at least this long. Where that reaches past the list, all are counted.
    pub fn count_from(&self, length: Nanos) -> u64 {
        match self.longest.iter().filter(|entry| entry.0.length >= length).count() {
            MOST_LISTED => self.totals.values().map(|total| total.stalls).sum(),
            listed => listed as u64,
        }
    }

    /// The stalls and their totals. Each suspect comes with the starts of its latest stalls. Where the
    /// system does not say why a sleeper was late, `suspects_decide` the cause of those.
    pub fn results(
        mut self,
        start: Nanos,
        suspects: &[(Suspect, Vec<Nanos>)],
        suspects_decide: bool,
    ) -> (Vec<Stall>, Vec<CauseTotal>) {
        let places = suspects.iter().enumerate().rev();
        let owners: HashMap<Nanos, usize> = places
            .flat_map(|(place, (_, starts))| starts.iter().map(move |&at| (at, place)))
            .collect();
        let mut entries: Vec<Entry> = self.longest.iter().map(|entry| entry.0).collect();
        entries.sort_by_key(|entry| entry.at);
        for entry in
            entries.iter_mut().filter(|entry| suspects_decide && owners.contains_key(&entry.at))
        {
            let old = self.totals.entry(entry.cause).or_default();
            (old.stalls, old.time) = (old.stalls - 1, old.time - entry.length);
            entry.cause = Cause::OtherProgram;
            self.totals.entry(entry.cause).or_default().add(entry.length);
        }
        // Before this, a suspect's stalls are counted but no longer known one by one.
        let forgetful =
            suspects.iter().filter(|(suspect, starts)| suspect.stalls > starts.len() as u64);
        let known_from = forgetful.filter_map(|(_, starts)| starts.iter().min().copied()).max();
        let mut forgotten: u64 =
            suspects.iter().map(|(suspect, starts)| suspect.stalls - starts.len() as u64).sum();
        let mut totals = Vec::new();
        for (&cause, total) in self.totals.iter().filter(|(_, total)| total.stalls > 0) {
            let of_cause = || entries.iter().filter(|entry| entry.cause == cause);
            let mut named =
                of_cause().filter(|entry| owners.contains_key(&entry.at)).count() as u64;
            if named > 0 {
                let more = forgotten.min(total.stalls - named);
                (named, forgotten) = (named + more, forgotten - more);
            }
            let is_unnamed = |entry: &&Entry| {
                !owners.contains_key(&entry.at) && (named == 0 || Some(entry.at) >= known_from)
            };
            let unnamed: Vec<_> =
                of_cause().filter(is_unnamed).map(|entry| (entry.at, entry.length)).collect();
            let span = unnamed.last().zip(unnamed.first()).map_or(0, |(to, from)| to.0 - from.0);
            let beat = Recurrence::among_sized(&unnamed, span, GRAIN)
                .filter(|(beat, _)| beat.times.len() >= LEAST_REPEATS);
            let typical = beat
                .as_ref()
                .map(|beat| beat.1)
                .or_else(|| median(unnamed.iter().map(|stall| stall.1)));
            totals.push(CauseTotal {
                unnamed: total.stalls - named,
                typical_ms: typical.map(millis),
                period_s: beat.map(|(beat, _)| seconds(beat.period)),
                ..total.of(cause)
            });
        }
        let stall = |entry: &Entry| Stall {
            at_s: seconds((entry.at - start).max(0)),
            length_ms: millis(entry.length),
            cause: entry.cause.id().to_owned(),
            cores: entry.cores as u32,
            suspect: owners.get(&entry.at).copied(),
            ..Stall::default()
        };
        (entries.iter().map(stall).collect(), totals)
    }
}
