//! Which other programs used the CPU during a run.
//!
//! They are only counted, between rounds. A watch's sleepers would keep the cores awake, and so make
//! every method look better than it is.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Extra;
use crate::base::system::{Pid, Program, Programs};
use crate::library::time::{Nanos, SECOND};

/// Listing every process takes milliseconds, so it is done seldom, and only between rounds.
const COUNT_EVERY: Nanos = 2 * SECOND;
const LEAST_PERCENT: f64 = 5.0;
const MOST_NAMED: usize = 3;

/// Another program that was busy during the run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct BusyProgram {
    pub name: String,
    /// In percent of one core, over the whole run.
    pub cpu_percent: f64,
    /// Whether that was used by its children, which ended before their names could be read.
    pub through_children: bool,
    #[serde(flatten)]
    pub extra: Extra,
}

pub struct BusyProgramCounter {
    programs: Box<dyn Programs>,
    start: Nanos,
    counted_at: Nanos,
    known: HashMap<Pid, (Program, Nanos)>,
    /// What each parent will inherit from ended children that is already counted, or came before the run.
    counted_for: HashMap<Pid, Nanos>,
    /// By name, and by whether it was the children's.
    used: HashMap<(String, bool), Nanos>,
}

impl BusyProgramCounter {
    pub fn start(programs: Box<dyn Programs>, now: Nanos) -> Self {
        let (known, counted_for, used) = Default::default();
        let mut program_counter =
            Self { programs, start: now, counted_at: now, known, counted_for, used };
        program_counter.count();
        program_counter.used.clear();
        program_counter
    }

    pub fn count_if_due(&mut self, now: Nanos) {
        if now - self.counted_at >= COUNT_EVERY {
            self.counted_at = now;
            self.count();
        }
    }

    /// The busiest come first.
    pub fn finish(mut self, now: Nanos) -> Vec<BusyProgram> {
        self.count();
        let busy = |((name, through_children), cpu): ((String, bool), Nanos)| {
            let cpu_percent = (cpu as f64 * 100.0 / (now - self.start).max(1) as f64).round();
            BusyProgram { name, cpu_percent, through_children, extra: Extra::new() }
        };
        let mut all: Vec<_> = self
            .used
            .into_iter()
            .map(busy)
            .filter(|one| one.cpu_percent >= LEAST_PERCENT)
            .collect();
        all.sort_by(|a, b| b.cpu_percent.total_cmp(&a.cpu_percent).then(a.name.cmp(&b.name)));
        all.truncate(MOST_NAMED);
        all
    }

    fn count(&mut self) {
        let before = std::mem::take(&mut self.known);
        for pid in self.programs.list() {
            let Some(cpu) = self.programs.cpu(pid) else { continue };
            let unchanged =
                before.get(&pid).filter(|known| known.1 == cpu).map(|known| known.0.clone());
            self.known.extend(
                unchanged
                    .or_else(|| self.programs.describe(pid))
                    .map(|program| (pid, (program, cpu))),
            );
        }
        for (_, (ended, cpu)) in before.iter().filter(|(pid, _)| !self.known.contains_key(pid)) {
            let line =
                std::iter::successors(Some(ended.parent), |pid| Some(before.get(pid)?.0.parent));
            if let Some(heir) = line.take(64).find(|pid| self.known.contains_key(pid)) {
                *self.counted_for.entry(heir).or_default() += cpu + ended.children_cpu;
            }
        }
        for (pid, (program, cpu)) in &self.known {
            let (own, children) =
                before.get(pid).map_or((0, 0), |(program, cpu)| (*cpu, program.children_cpu));
            let inherited =
                program.children_cpu - children - self.counted_for.remove(pid).unwrap_or(0);
            for (used, through_children) in [(cpu - own, false), (inherited, true)] {
                if used > 0 {
                    *self.used.entry((program.name.clone(), through_children)).or_default() += used;
                }
            }
        }
    }
}
