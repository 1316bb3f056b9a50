//! One process as the investigator follows it, and how well it fits a stall.

use std::collections::VecDeque;

use super::account::{Account, Evidence};
use super::{FAIR_WAIT, Span, keep_latest};
use crate::base::system::{Pid, Program, Programs, Rank, Thread};
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, SECOND};

/// A process is followed closely for this long after it began, since it may soon be gone.
const YOUTH: Nanos = 250 * MILLISECOND;

/// How long single readings are kept. Of a longer stall, only this much can be explained.
pub const MEMORY: Nanos = 2 * SECOND;

/// A process that was busy within this time is read at every look.
const STAYS_ACTIVE: Nanos = 30 * SECOND;

/// Less CPU time than this between two looks holds nobody up.
const BUSY: Nanos = 500 * MICROSECOND;

/// A running thread's CPU time is brought up to date at the scheduler's tick.
const TICK: Nanos = 4 * MILLISECOND;

/// Where its threads had run, as read just after a stall.
struct Sighting {
    at: Nanos,
    /// Each thread that had run since the last sighting.
    threads: Vec<Thread>,
    /// Whether these explain its CPU time. Threads that have ended are not seen.
    is_complete: bool,
}

/// How well a process explains that one core was held up. A greater one fits better.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Fit {
    pub outranked: bool,
    /// How much of the hold-up it covers, less what it would cover at any other time.
    score: f64,
    pub evidence: Evidence,
    pub cpu: Nanos,
}

pub struct Process {
    pub account: Account,
    born: Option<Nanos>,
    pub gone: Option<Nanos>,
    cpu: Nanos,
    read_at: Nanos,
    described_at: Nanos,
    /// When its CPU time last grew at all.
    pub ran_at: Option<Nanos>,
    /// Its CPU time between recent looks, where it was busy.
    recent: VecDeque<(Span, Nanos)>,
    /// The share of a core that it has used over the last few seconds.
    usual: f64,
    /// Its threads and its own CPU time at the last sighting.
    threads: (Vec<Thread>, Nanos),
    sightings: VecDeque<Sighting>,
}

impl Process {
    /// One that was there when the watch began.
    pub fn old(pid: Pid, program: Program, cpu: Nanos, now: Nanos) -> Self {
        Self {
            account: Account { program, pid: Some(pid), ..Account::default() },
            born: None,
            gone: None,
            cpu,
            read_at: now,
            described_at: now,
            ran_at: None,
            recent: VecDeque::new(),
            usual: 0.0,
            threads: (Vec::new(), 0),
            sightings: VecDeque::new(),
        }
    }

    /// One that began within `since`.
    pub(super) fn new(pid: Pid, program: Program, cpu: Nanos, since: Span) -> Self {
        let mut process = Self {
            born: Some(since.from),
            described_at: since.to,
            ..Self::old(pid, program, 0, since.from)
        };
        process.note(cpu, since.to);
        process
    }

    pub fn is_young(&self, now: Nanos) -> bool {
        self.gone.is_none() && self.born.is_some_and(|born| now - born < YOUTH)
    }

    pub fn is_active(&self, now: Nanos) -> bool {
        let busy_at = self.account.bursts.back().map(|burst| burst.span.to);
        self.is_young(now) || busy_at.is_some_and(|at| now - at < STAYS_ACTIVE)
    }

    pub fn read(&mut self, pid: Pid, programs: &mut dyn Programs, now: Nanos) {
        if self.gone.is_some() {
            return;
        }
        // A clock that went back is that of a new process with the same id.
        let Some(cpu) = programs.cpu(pid).filter(|&cpu| cpu >= self.cpu) else {
            self.gone = Some(now);
            return;
        };
        // A new process has its parent's name until it loads its own program.
        let is_due = self.born.is_some_and(|born| now - self.described_at >= (now - born) / 4);
        if is_due && cpu > self.cpu {
            self.describe(pid, programs, now);
        }
        self.note(cpu, now);
    }

    pub fn describe(&mut self, pid: Pid, programs: &mut dyn Programs, now: Nanos) {
        if let Some(program) = programs.describe(pid) {
            // A name that was completed from the command line is cut again once the process ends.
            let old = std::mem::replace(&mut self.account.program, program).name;
            if self.account.program.name.len() >= 15 && old.starts_with(&self.account.program.name)
            {
                self.account.program.name = old;
            }
        }
        self.described_at = now;
    }

    fn note(&mut self, cpu: Nanos, now: Nanos) {
        let between = Span { from: std::mem::replace(&mut self.read_at, now), to: now };
        let used = cpu - std::mem::replace(&mut self.cpu, cpu);
        self.account.cpu += used;
        self.usual =
            (self.usual * MEMORY as f64 + used as f64) / (MEMORY + between.length()) as f64;
        self.ran_at = (used > 0).then_some(now).or(self.ran_at);
        if used >= BUSY.min(between.length() / 4).max(1) {
            self.account.was_busy(between, used);
            self.recent.push_back((between, used));
        }
        while self.recent.front().is_some_and(|(span, _)| now - span.to > MEMORY + SECOND) {
            self.recent.pop_front();
        }
    }

    /// The CPU time that it can have used within `span`.
    fn cpu_within(&self, span: Span) -> Nanos {
        let touching = self.recent.iter().rev().take_while(|(between, _)| between.to > span.from);
        let most = |&(between, used): &(Span, Nanos)| {
            let held_back =
                if between.from > span.from && between.to >= span.to { TICK } else { 0 };
            let overlap = between.overlap(span);
            if overlap > 0 { used.min(overlap + held_back) } else { 0 }
        };
        touching.map(most).sum::<Nanos>().min(span.length())
    }

    /// Takes CPU time that has explained one stall away, so that it explains no other.
    pub(super) fn spend(&mut self, span: Span, mut cpu: Nanos) {
        for (_, used) in self.recent.iter_mut().filter(|(between, _)| between.overlap(span) > 0) {
            let taken = cpu.min(*used);
            (*used, cpu) = (*used - taken, cpu - taken);
        }
    }

    pub(super) fn covers(&self, span: Span) -> bool {
        2 * self.cpu_within(span) >= span.length().min(MEMORY)
    }

    /// Reads where its threads ran, and with what priority, just after a hold-up that it covers.
    pub(super) fn inspect(
        &mut self,
        pid: Pid,
        programs: &mut dyn Programs,
        held: Span,
        now: Nanos,
    ) {
        // A program that is always busy covers every short wait, and looks the same each time.
        let is_known = self.sightings.back().is_some_and(|last| now - last.at < 200 * MILLISECOND);
        if self.gone.is_some() || (is_known && held.length() < FAIR_WAIT) {
            return;
        }
        self.describe(pid, programs, now);
        let is_first = self.sightings.is_empty() && self.born.is_none();
        let (before, cpu_before) =
            std::mem::replace(&mut self.threads, (programs.threads(pid), self.cpu));
        let grown = self.threads.0.iter().map(|thread| {
            let earlier = before.iter().find(|earlier| earlier.id == thread.id);
            Thread { cpu: thread.cpu - earlier.map_or(0, |earlier| earlier.cpu), ..*thread }
        });
        let threads: Vec<_> = grown.filter(|thread| thread.cpu >= BUSY).collect();
        let urgent = threads.iter().filter(|thread| thread.rank == Rank::Higher);
        // The first sighting of an old process sees what it used before the watch too.
        let urgent_cpu: Nanos = urgent.map(|thread| thread.cpu).sum();
        self.account.urgent_cpu +=
            if is_first { urgent_cpu.min(held.length()) } else { urgent_cpu };
        let seen: Nanos = threads.iter().map(|thread| thread.cpu).sum();
        let is_complete = !threads.is_empty() && 2 * (self.cpu - cpu_before - seen) < held.length();
        keep_latest(&mut self.sightings, Sighting { at: now, threads, is_complete }, 8);
    }

    /// How well it explains that `core` was held up. `is_queue` says that some program had the core.
    pub(super) fn fit(&self, held: Span, core: Option<usize>, is_queue: bool) -> Option<Fit> {
        let length = held.length().min(MEMORY);
        let (evidence, cpu) = if self.covers(held) {
            (Evidence::Measured, self.cpu_within(held))
        } else {
            // What a process used after the last look ends with it.
            let unseen = Span { from: self.read_at - TICK, to: self.gone? };
            let was_young = held.from - self.born? < YOUTH;
            let cpu = (unseen.overlap(held) + self.cpu_within(held)).min(length);
            (is_queue && was_young && self.gone? > held.from && 2 * cpu >= length)
                .then_some((Evidence::Presumed, cpu))?
        };
        let after = Span { from: held.from, to: held.to + 20 * MILLISECOND };
        let fresh =
            || self.sightings.iter().filter(|seen| (after.from..=after.to).contains(&seen.at));
        let is_here = |thread: &&Thread| core.is_none_or(|core| core == thread.core);
        let rank_here =
            fresh().flat_map(|seen| &seen.threads).filter(is_here).map(|thread| thread.rank).max();
        if rank_here.is_none() && fresh().next().is_some() && fresh().all(|seen| seen.is_complete) {
            return None;
        }
        let last_seen = || self.sightings.back()?.threads.iter().map(|thread| thread.rank).max();
        let rank = rank_here.or_else(last_seen).unwrap_or(self.account.program.rank);
        let usual = self.usual;
        let weight = match (evidence, rank) {
            (_, Rank::Lower) => 0.2,
            (Evidence::Measured, _) => 1.0,
            _ => 0.5,
        };
        let score = weight * cpu as f64 / length as f64 * (1.0 - usual.min(0.9));
        Some(Fit { outranked: rank == Rank::Higher, score, evidence, cpu })
    }

    /// How well the processes of one program explain a wait together, where each had only a part of
    /// it. Gives the one that ran most, to which it is booked.
    pub(super) fn fit_together(kin: &[(Pid, &Self)], held: Span) -> Option<(Fit, Pid)> {
        let (length, parts) = (held.length().min(MEMORY), kin.iter());
        let cpu = parts.clone().map(|(_, process)| process.cpu_within(held)).sum::<Nanos>();
        let usual: f64 = parts.clone().map(|(_, process)| process.usual).sum();
        let (pid, busiest) = parts.max_by_key(|(_, process)| process.cpu_within(held))?;
        // Their cores were not seen, so this is weaker evidence than that of one process.
        let weight = if busiest.account.program.rank == Rank::Lower { 0.1 } else { 0.5 };
        let score = weight * (cpu as f64 / length as f64).min(1.0) * (1.0 - usual.min(0.9));
        let fit =
            Fit { outranked: false, score, evidence: Evidence::Measured, cpu: cpu.min(length) };
        (2 * cpu >= length && !busiest.covers(held)).then_some((fit, *pid))
    }

    /// Its account, once it is gone.
    pub fn close(self) -> Account {
        let life = self.born.zip(self.gone).map_or(0, |(born, gone)| (gone - born).min(YOUTH));
        Account { pid: None, exposure: self.account.exposure.max(life), ..self.account }
    }
}

impl Fit {
    /// That of a parent whose child came and went unseen.
    pub fn of_unseen_child(cpu: Nanos, parent: Rank) -> Self {
        Self { outranked: parent == Rank::Higher, score: 0.4, evidence: Evidence::Child, cpu }
    }
}
