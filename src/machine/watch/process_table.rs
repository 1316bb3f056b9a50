//! Every process of the machine: finding new ones, reading them, and booking stalls to them.

use std::collections::{BTreeMap, VecDeque};

use super::account::{Account, Evidence, Hit};
use super::causes::Group;
use super::process::{Fit, MEMORY, Process};
use super::sleeper::Late;
use super::{FAIR_WAIT, SHORTEST_STALL, Span, keep_latest};
use crate::base::system::{Pid, Programs};
use crate::library::time::{MILLISECOND, Nanos};

/// More new ids than this are found sooner by listing every process.
const MOST_NEW_IDS: Pid = 128;

/// Programs that have ended are kept by name. Beyond this many, the least suspicious is forgotten.
const MOST_CLOSED: usize = 200;

/// The step in which the CPU time of ended children is counted.
const CHILD_CPU_STEP: Nanos = 10 * MILLISECOND;

pub struct ProcessTable {
    pub programs: Box<dyn Programs>,
    /// Whether the sleepers stay on their cores, so that a thread's core says something.
    knows_cores: bool,
    processes: BTreeMap<Pid, Process>,
    /// Those that are read at every look, and those that are read between looks too.
    active: Vec<Pid>,
    young: Vec<Pid>,
    closed: Vec<Account>,
    /// The last id that was looked for, and when there was last none beyond it.
    newest: (Option<Pid>, Nanos),
    listed_at: Nanos,
    /// When an id was last given out for which there was no process to read.
    missed_at: Option<Nanos>,
    /// Parents whose children ended unseen during a hold-up, with the CPU time of those.
    bereaved: VecDeque<(Span, Pid, Nanos)>,
}

impl ProcessTable {
    pub fn new(mut programs: Box<dyn Programs>, knows_cores: bool, now: Nanos) -> Self {
        let (newest, pids) = ((programs.newest(), now), programs.list());
        let old =
            |pid| Some((pid, Process::old(pid, programs.describe(pid)?, programs.cpu(pid)?, now)));
        let processes = pids.into_iter().filter_map(old).collect();
        Self {
            programs,
            knows_cores,
            processes,
            active: Vec::new(),
            young: Vec::new(),
            closed: Vec::new(),
            newest,
            listed_at: now,
            missed_at: None,
            bereaved: VecDeque::new(),
        }
    }

    /// Whether a process has just begun, or may have.
    pub fn has_young(&mut self, now: Nanos) -> bool {
        if self.programs.newest() != self.newest.0 {
            return true;
        }
        self.newest.1 = now;
        !self.young.is_empty()
    }

    pub fn read_young(&mut self, now: Nanos) {
        for pid in &self.young {
            self.processes
                .entry(*pid)
                .and_modify(|process| process.read(*pid, &mut *self.programs, now));
        }
        self.young
            .retain(|pid| self.processes.get(pid).is_some_and(|process| process.is_young(now)));
        let newest = self.programs.newest();
        let (last, from) = std::mem::replace(&mut self.newest, (newest, now));
        match last.zip(newest) {
            Some((last, newest)) if (last..=last + MOST_NEW_IDS).contains(&newest) => {
                (last + 1..=newest).for_each(|pid| self.admit(pid, Span { from, to: now }));
            }
            Some(_) => self.list(now),
            None => {}
        }
    }

    pub fn read_active(&mut self, now: Nanos) {
        for pid in self.active.iter().filter(|pid| !self.young.contains(pid)) {
            self.processes
                .entry(*pid)
                .and_modify(|process| process.read(*pid, &mut *self.programs, now));
        }
        self.read_young(now);
    }

    /// `relist` also finds processes whose ids came out of order.
    pub fn read_all(&mut self, now: Nanos, relist: bool) {
        self.read_young(now);
        if relist {
            self.list(now);
        }
        self.active.clear();
        let mut ended = Vec::new();
        for (&pid, process) in &mut self.processes {
            process.read(pid, &mut *self.programs, now);
            match process.gone {
                Some(gone) if now - gone > MEMORY => ended.push(pid),
                None if process.is_active(now) => self.active.push(pid),
                _ => {}
            }
        }
        for pid in ended {
            self.close(pid);
        }
    }

    fn list(&mut self, now: Nanos) {
        let since = Span { from: std::mem::replace(&mut self.listed_at, now), to: now };
        for pid in self.programs.list() {
            self.admit(pid, since);
        }
    }

    fn admit(&mut self, pid: Pid, since: Span) {
        if self.processes.get(&pid).is_some_and(|known| known.gone.is_none()) {
            return;
        }
        let found =
            self.programs.cpu(pid).and_then(|cpu| Some((cpu, self.programs.describe(pid)?)));
        let Some((cpu, program)) = found else {
            self.missed_at = Some(since.to);
            return;
        };
        self.close(pid);
        let parent =
            self.processes.get(&program.parent).map(|parent| parent.account.program.name.clone());
        let mut process = Process::new(pid, program, cpu, since);
        process.account.started_by = parent;
        self.processes.insert(pid, process);
        self.young.push(pid);
        self.active.push(pid);
    }

    fn close(&mut self, pid: Pid) {
        let Some(account) = self.processes.remove(&pid).map(Process::close) else { return };
        let is_same = |closed: &&mut Account| {
            (&closed.program.name, closed.program.rank)
                == (&account.program.name, account.program.rank)
        };
        if let Some(closed) = self.closed.iter_mut().find(is_same) {
            return closed.absorb(&account);
        }
        let worth = |place: &usize| (self.closed[*place].stalled, self.closed[*place].cpu);
        match (0..self.closed.len()).min_by_key(worth).filter(|_| self.closed.len() >= MOST_CLOSED)
        {
            Some(least) => self.closed[least] = account,
            None => self.closed.push(account),
        }
    }

    /// Reads what will not last about those that ran during a hold-up that has just ended.
    pub fn inspect(&mut self, late: &Late, now: Nanos) {
        let (held, programs) = (late.span, &mut *self.programs);
        // Each parent costs a file, which a wait for one tick of the scheduler is not worth.
        let lost_child = late.queued == Some(true)
            && 2 * held.length() > FAIR_WAIT
            && self.missed_at.is_some_and(|at| at >= held.from);
        for (&pid, process) in &mut self.processes {
            if process.ran_at.is_none_or(|at| at <= held.from) {
                continue;
            }
            if lost_child {
                let program = &process.account.program;
                let (cpu, faults) = (program.children_cpu, program.children_faults);
                process.describe(pid, programs, now);
                let program = &process.account.program;
                let grown = program.children_cpu - cpu;
                if program.children_faults > faults && 2 * (grown + CHILD_CPU_STEP) >= held.length()
                {
                    keep_latest(&mut self.bereaved, (held, pid, grown), 64);
                }
            }
            if process.covers(held) {
                process.inspect(pid, programs, held, now);
            }
        }
    }

    /// Books each core of the stall to the process that fits it best, alone or with its copies.
    pub fn book(&mut self, group: &Group) {
        // Where cores stopped together, one program at most made them.
        let each = if group.0[0].queued == Some(false) { 1 } else { group.0.len() };
        for late in group.0.iter().take(each).filter(|late| late.span.length() >= SHORTEST_STALL) {
            let is_queue = late.queued == Some(true);
            // A program that stops the whole machine does so from any core.
            let core =
                Some(late.core).filter(|_| self.knows_cores && (is_queue || group.cores() == 1));
            let near = self
                .processes
                .iter()
                .filter(|(_, process)| process.ran_at.max(process.gone) > Some(late.span.from));
            let mut kin: Vec<_> = near.clone().map(|(&pid, process)| (pid, process)).collect();
            kin.sort_by_key(|(_, process)| &process.account.program.name);
            let together = kin
                .chunk_by(|a, b| a.1.account.program.name == b.1.account.program.name)
                .filter_map(|kin| Process::fit_together(kin, late.span).filter(|_| is_queue));
            let fits = near
                .filter_map(|(&pid, process)| Some((process.fit(late.span, core, is_queue)?, pid)));
            let parents =
                self.bereaved.iter().filter(|(held, ..)| is_queue && held.overlap(late.span) > 0);
            let parent = parents.max_by_key(|(.., cpu)| *cpu).and_then(|&(_, pid, _)| {
                let rank = self.processes.get(&pid)?.account.program.rank;
                Some((Fit::of_unseen_child(late.span.length(), rank), pid))
            });
            let best = fits
                .chain(together)
                .chain(parent)
                .reduce(|best, next| if next.0 > best.0 { next } else { best });
            let Some((Fit { outranked, evidence, cpu, .. }, pid)) = best else { continue };
            let Some(process) = self.processes.get_mut(&pid) else { continue };
            process.spend(late.span, cpu);
            let account = &mut process.account;
            if evidence != Evidence::Measured {
                account.cpu += cpu;
                account.exposure += cpu;
            }
            account.book(Hit { span: group.span(), cpu, evidence, outranked });
        }
    }

    /// The accounts of the living processes, and of the ended ones by name.
    pub fn accounts(&self) -> Vec<Account> {
        let living =
            self.processes.values().filter(|process| process.account.cpu > 0).map(|process| {
                Account {
                    pid: process.account.pid.filter(|_| process.gone.is_none()),
                    ..process.account.clone()
                }
            });
        living.chain(self.closed.iter().cloned()).collect()
    }
}
