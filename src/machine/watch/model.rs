//! A modelled machine with planted faults, watched by the real sleepers and investigator on virtual clocks.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::investigator::StallInvestigator;
use super::sleeper::{Effort, Sleeper};
use super::{Span, Watch};
use crate::base::system::{Losses, Pid, Program, Programs, Rank, Thread, ThreadCounts};
use crate::library::time::{Ideal, MICROSECOND, MILLISECOND, Nanos, VirtualClock};

const MS: Nanos = MILLISECOND;

/// Why a core does not run its sleeper.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    /// The process with this id has it.
    Queue(Pid),
    /// Several processes have it by turns.
    Crowd,
    Hardware,
    Quota,
    Fault,
    Stop,
    Suspend,
}

#[derive(Clone)]
struct Process {
    program: Program,
    life: Span,
    /// When it wants each core. It gets none while something else holds that core.
    runs: Vec<(usize, Span)>,
}

/// Times are given in milliseconds. A process's id is its place, from 1.
#[derive(Clone)]
pub struct Machine {
    cores: usize,
    end: Nanos,
    processes: Vec<Process>,
    holds: Vec<(usize, Span, Hold)>,
    /// Whether it shows only what Windows and macOS show.
    pub is_opaque: bool,
    pub wake_cost: Nanos,
}

fn span(from: Nanos, length: Nanos) -> Span {
    Span { from: from * MS + 300 * MICROSECOND, to: (from + length) * MS + 300 * MICROSECOND }
}

impl Machine {
    pub fn new(cores: usize, seconds: Nanos) -> Self {
        Self {
            cores,
            end: seconds * 1_000 * MS,
            processes: Vec::new(),
            holds: Vec::new(),
            is_opaque: false,
            wake_cost: 5 * MICROSECOND,
        }
    }

    /// The starts of something that comes at this period.
    pub fn every(&self, period: Nanos) -> Vec<Nanos> {
        (370..self.end / MS - 100).step_by(period as usize).collect()
    }

    pub fn program(&mut self, name: &str, rank: Rank) -> Pid {
        let program = Program { name: name.to_owned(), rank, ..Program::default() };
        self.processes.push(Process {
            program,
            life: Span { from: -1, to: Nanos::MAX },
            runs: Vec::new(),
        });
        self.processes.len() as Pid
    }

    /// Children must be added after all else, and in order of birth.
    pub fn child(
        &mut self,
        name: &str,
        rank: Rank,
        parent: Pid,
        from: Nanos,
        length: Nanos,
    ) -> Pid {
        let pid = self.program(name, rank);
        let child = &mut self.processes[pid as usize - 1];
        (child.life, child.program.parent) = (span(from, length), parent);
        // The parent starts it, and collects it.
        for at in [child.life.from, child.life.to] {
            self.processes[parent as usize - 1]
                .runs
                .push((0, Span { from: at - 50 * MICROSECOND, to: at }));
        }
        pid
    }

    /// Runs without holding a sleeper up.
    pub fn run(&mut self, pid: Pid, core: usize, starts: &[Nanos], length: Nanos) {
        let runs = starts.iter().map(|&from| (core, span(from, length)));
        self.processes[pid as usize - 1].runs.extend(runs);
    }

    pub fn hold(&mut self, hold: Hold, cores: &[usize], starts: &[Nanos], length: Nanos) {
        for &core in cores {
            self.holds.extend(starts.iter().map(|&from| (core, span(from, length), hold)));
        }
    }

    /// Runs, and keeps the sleepers of these cores waiting.
    pub fn hog(&mut self, pid: Pid, cores: &[usize], starts: &[Nanos], length: Nanos) {
        self.hold(Hold::Queue(pid), cores, starts, length);
        for &core in cores {
            self.run(pid, core, starts, length);
        }
    }

    /// Always busy, and now and then keeps the core until the scheduler's next tick.
    pub fn spinner(&mut self, name: &str, core: usize) {
        let (pid, mut random) = (self.program(name, Rank::Same), fastrand::Rng::with_seed(7));
        self.run(pid, core, &[0], self.end / MS);
        for slot in 0..self.end / (40 * MS) {
            let wait = span(slot * 40 + random.i64(0..30), random.i64(3..=5));
            if !self
                .holds
                .iter()
                .any(|(held, other, _)| *held == core && other.overlap(wait) > -2 * MS)
            {
                self.holds.push((core, wait, Hold::Queue(pid)));
            }
        }
    }

    /// Its programs, and a function that sets the time at which they are read.
    pub fn programs(&self) -> (Box<dyn Programs>, impl Fn(Nanos) + use<>) {
        let now = Arc::new(AtomicI64::new(0));
        (Box::new(View::new(self, Arc::clone(&now))), move |time| now.store(time, Relaxed))
    }

    pub fn watch(&self) -> Watch {
        self.watch_with(Effort::FULL)
    }

    pub fn watch_beside_a_game(&self) -> Watch {
        self.watch_with(Effort::LIGHT)
    }

    fn watch_with(&self, effort: Effort) -> Watch {
        let (programs, set_time) = self.programs();
        let open = !self.is_opaque;
        let mut investigator = StallInvestigator::new(
            programs,
            self.cores,
            true,
            open,
            effort,
            &mut VirtualClock::new(Ideal),
        );
        let start = ThreadCounts { run_delay: open.then_some(0), ..ThreadCounts::default() };
        let counts = vec![Cell::new(start); self.cores];
        let read = |core: usize| if open { counts[core].get() } else { start };
        let mut cores: Vec<_> = (0..self.cores)
            .map(|core| {
                let mut holds: Vec<_> = self
                    .holds
                    .iter()
                    .filter(|hold| hold.0 == core)
                    .map(|hold| (hold.1, hold.2))
                    .collect();
                holds.sort_by_key(|hold| hold.0.from);
                let mut clock = VirtualClock::new(Core {
                    holds,
                    counts: &counts[core],
                    wake_cost: self.wake_cost,
                });
                let mut sleeper = Sleeper::new(core, self.cores, effort, &mut clock, start);
                let late = sleeper.nap(&mut clock, || read(core));
                (sleeper, clock, late)
            })
            .collect();
        let mut heard = vec![0; self.cores];
        loop {
            let core = (0..self.cores).min_by_key(|&core| cores[core].0.awake_at()).unwrap();
            let (sleeper, clock, late) = &mut cores[core];
            heard[core] = sleeper.awake_at();
            if heard[core] > self.end {
                break;
            }
            set_time(heard[core]);
            late.inspect(|&late| investigator.report(late));
            investigator.visit(clock, heard[core], *heard.iter().min().unwrap());
            *late = sleeper.nap(clock, || read(core));
        }
        investigator.finish(self.end);
        let cpu =
            cores.iter_mut().map(|core| crate::library::time::Clock::cpu_time(&mut core.1)).sum();
        investigator.snapshot(self.end, cpu, cores[0].0.mean_nap()).judge()
    }
}

struct Core<'a> {
    holds: Vec<(Span, Hold)>,
    counts: &'a Cell<ThreadCounts>,
    wake_cost: Nanos,
}

impl crate::library::time::HostModel for Core<'_> {
    fn wake(&mut self, _: crate::library::time::Primitive, _: Nanos, deadline: Nanos) -> Nanos {
        let (mut wake, mut counts) = (deadline + 20 * MICROSECOND, self.counts.get());
        counts.switches += 1;
        let begun = self.holds.partition_point(|(span, _)| span.from <= wake);
        for &(span, hold) in &self.holds[begun.saturating_sub(3)..begun] {
            if span.to > wake {
                match hold {
                    Hold::Queue(_) | Hold::Crowd | Hold::Quota => {
                        counts.run_delay = counts.run_delay.map(|delay| delay + span.to - wake);
                    }
                    Hold::Fault => {
                        (counts.switches, counts.major_faults) =
                            (counts.switches + 1, counts.major_faults + 1);
                    }
                    Hold::Stop => counts.switches += 1,
                    Hold::Hardware | Hold::Suspend => {}
                }
                wake = span.to;
            }
        }
        self.counts.set(counts);
        wake
    }

    fn wake_cost(&self) -> Nanos {
        self.wake_cost
    }
}

/// The machine's programs at the time in `now`.
struct View {
    machine: Machine,
    /// What each process loses of its runs to the holds of others.
    lost: Vec<Vec<Span>>,
    now: Arc<AtomicI64>,
}

impl View {
    fn new(machine: &Machine, now: Arc<AtomicI64>) -> Self {
        let lost = |(place, process): (usize, &Process)| {
            let others = machine
                .holds
                .iter()
                .filter(|hold| matches!(hold.2, Hold::Queue(pid) if pid as usize != place + 1));
            let shared = others.flat_map(|&(core, held, _)| {
                let runs =
                    process.runs.iter().filter(move |run| run.0 == core && run.1.overlap(held) > 0);
                runs.map(move |(_, run)| Span {
                    from: run.from.max(held.from),
                    to: run.to.min(held.to),
                })
            });
            shared.collect()
        };
        Self {
            lost: machine.processes.iter().enumerate().map(lost).collect(),
            machine: machine.clone(),
            now,
        }
    }

    fn so_far<'a>(&self, spans: impl Iterator<Item = &'a Span>) -> Nanos {
        let past = Span { from: 0, to: self.now.load(Relaxed) };
        spans.map(|span| span.overlap(past).max(0)).sum()
    }

    fn living(&self, pid: Pid) -> Option<&Process> {
        let process = self.machine.processes.get((pid as usize).checked_sub(1)?)?;
        (process.life.from..process.life.to).contains(&self.now.load(Relaxed)).then_some(process)
    }
}

impl Programs for View {
    fn is_live(&self) -> bool {
        !self.machine.is_opaque
    }

    fn list(&mut self) -> Vec<Pid> {
        (1..=self.machine.processes.len() as Pid)
            .filter(|&pid| self.living(pid).is_some())
            .collect()
    }

    fn cpu(&mut self, pid: Pid) -> Option<Nanos> {
        let wanted = self.so_far(self.living(pid)?.runs.iter().map(|run| &run.1));
        Some(wanted - self.so_far(self.lost[pid as usize - 1].iter()))
    }

    fn describe(&mut self, pid: Pid) -> Option<Program> {
        let now = self.now.load(Relaxed);
        let ended = self
            .machine
            .processes
            .iter()
            .filter(|child| child.program.parent == pid && child.life.to <= now);
        let cpu = self.so_far(ended.clone().flat_map(|child| &child.runs).map(|run| &run.1));
        let program = self.living(pid)?.program.clone();
        let rank = if self.is_live() { program.rank } else { Rank::Same };
        Some(Program {
            children_cpu: cpu - cpu % (10 * MS),
            children_faults: ended.count() as u64,
            rank,
            ..program
        })
    }

    fn newest(&mut self) -> Option<Pid> {
        let born = self
            .machine
            .processes
            .iter()
            .filter(|process| process.life.from <= self.now.load(Relaxed));
        self.is_live().then(|| born.count() as Pid)
    }

    fn threads(&mut self, pid: Pid) -> Vec<Thread> {
        let Some(process) = self.living(pid).filter(|_| self.is_live()) else { return Vec::new() };
        let thread = |core| {
            let cpu =
                self.so_far(process.runs.iter().filter(|run| run.0 == core).map(|run| &run.1));
            Thread { id: core as Pid, cpu, core, rank: process.program.rank }
        };
        (0..self.machine.cores).map(thread).collect()
    }

    fn losses(&mut self) -> Losses {
        let total = |kind| {
            self.so_far(self.machine.holds.iter().filter(|hold| hold.2 == kind).map(|hold| &hold.1))
        };
        let suspended = total(Hold::Suspend);
        let throttled = if self.is_live() { total(Hold::Quota) } else { 0 };
        Losses { throttled, paging: 0, suspended }
    }
}
