//! One reporter's machine, reduced to what a summary needs.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::cell::{Cell, cells};
use super::{Trait, choice};
use crate::base::finding::Finding;
use crate::base::stats::sorted;
use crate::library::limiter::Method;
use crate::library::time::{Nanos, Rate};
use crate::machine::advice;
use crate::machine::measure::{Host, Measurements, Pacing, Round, margin_from_curve};
use crate::machine::ranking::{Bar, Ranking};
use crate::model::motion::Setup;
use crate::model::simulate::{Machine, Scenario};
use crate::model::timestep::Mode;
use crate::preset::benchmark;
use crate::preset::file::Preset;

/// About as many as a measured pick has.
const REPLAYED_FRAMES: Nanos = 200;

#[derive(Debug, Clone)]
pub struct Reporter {
    /// The place of its file among the sources.
    pub source: usize,
    pub file: String,
    /// Its system and processor, as the file gives them.
    pub machine: String,
    /// Its group under each of [`Trait::ALL`].
    pub groups: [&'static str; Trait::ALL.len()],
    /// Worked out from its figures. Those that the file stores are not read.
    pub findings: Vec<Finding>,
    /// Equal for every copy of one run, whatever its name, its notes and its advice.
    pub(super) fingerprint: u64,
    /// The methods that its system does not have.
    pub(super) lacks: Vec<Method>,
    pub(super) cells: Vec<Cell>,
}

impl Reporter {
    /// The error is the reason why the preset does not count.
    pub fn of(source: usize, file: &str, preset: &Preset, bar: Bar) -> Result<Self, String> {
        let run = usable_run(preset)?;
        let host = preset.host.clone().unwrap_or_default();
        let rankings = benchmark::rankings(run, bar);
        let mut findings = advice::findings(&host, run, &rankings, preset.settings.display());
        for finding in &mut findings {
            finding.figures.clear();
        }
        let named = [&host.os, &host.cpu].map(|text| text.chars().take(60).collect::<String>());
        Ok(Self {
            source,
            file: file.to_owned(),
            machine: named.join(", ").trim_matches([',', ' ']).to_owned(),
            groups: Trait::ALL.map(|one| one.group(&host, run)),
            findings,
            fingerprint: fingerprint(&host, run),
            lacks: Method::ALL
                .iter()
                .copied()
                .filter(|&method| lacks(&host, run, method))
                .collect(),
            cells: rankings.iter().flat_map(cells).collect(),
        })
    }

    /// Drops the cells at every rate but `fps`.
    pub fn keep_rate(&mut self, fps: Option<Rate>) {
        let mut rates = self.cells.iter().map(|cell| cell.rate);
        let own = rates.find(|&rate| fps.is_some_and(|fps| fps.is_nearly(rate)));
        self.cells.retain(|cell| Some(cell.rate) == own);
        self.cells.shrink_to_fit();
    }

    /// The method to use on this machine, if any that it measured is good. A summary and a reply
    /// both name this one.
    pub fn best(&self) -> Option<&Cell> {
        let best = choice::ranked(self.measured_cells()).first()?.method;
        self.measured(best).filter(|cell| cell.is_good())
    }

    pub fn measured_cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter().filter(|cell| !cell.is_modelled)
    }

    /// Call [`keep_rate`](Self::keep_rate) first.
    pub fn cell(&self, method: Method) -> Option<&Cell> {
        self.cells.iter().find(|cell| cell.method == method)
    }

    pub fn measured(&self, method: Method) -> Option<&Cell> {
        self.cell(method).filter(|cell| !cell.is_modelled)
    }

    pub fn has_measured(&self) -> bool {
        self.cells.iter().any(|cell| !cell.is_modelled)
    }

    pub fn lacks(&self, method: Method) -> bool {
        self.lacks.contains(&method)
    }
}

fn usable_run(preset: &Preset) -> Result<&Measurements, String> {
    let run = preset.measurements.as_ref().ok_or("It holds settings only, and no measurements.")?;
    if run.partial {
        return Err("Its run was interrupted before its end.".to_owned());
    }
    if run.pacing.is_empty() || !benchmark::can_rank(preset) {
        return Err("It has no measured frames to judge.".to_owned());
    }
    match advice::disturbances(run).first() {
        Some(finding) => Err(format!("Its run was disturbed. {}", finding.message)),
        None => Ok(run),
    }
}

fn fingerprint(host: &Host, run: &Measurements) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&host.os, &host.cpu, host.cores, host.memory_mib, &run.recorded).hash(&mut hasher);
    for row in &run.pacing {
        (&row.method, &row.intervals_ns).hash(&mut hasher);
    }
    hasher.finish()
}

fn lacks(host: &Host, run: &Measurements, method: Method) -> bool {
    let is_elsewhere = |family| !host.family.is_empty() && host.family != family;
    let is_missing = method.only_on().is_some_and(is_elsewhere)
        || run.unavailable.iter().any(|skipped| skipped.method == method.id());
    is_missing && !run.pacing.iter().any(|row| row.method == method.id())
}

/// What `methods` would do at `rate` with the sleeps of this run, under each load that it paced with.
pub(super) fn replayed(run: &Measurements, methods: &[Method], rate: Rate, bar: Bar) -> Vec<Cell> {
    let mut loads = sorted(run.pacing.iter().map(|row| row.load_threads));
    loads.dedup();
    let mut setup = Setup::new(rate, &[Mode::PerFrame]);
    let tuning = &mut setup.knobs.tuning;
    tuning.margin = margin_from_curve(run, rate).unwrap_or(tuning.margin);
    let mut pacing = Vec::new();
    for load in loads.into_iter().take(4) {
        let Ok(machine) = Machine::replay("", Some(run), Some(load)) else { continue };
        pacing.extend(methods.iter().filter_map(|&method| {
            let setup = Setup { method, ..setup.clone() };
            let length = REPLAYED_FRAMES * rate.period_ns();
            let outcome = Scenario::new(setup, machine.clone(), length).simulate().ok()?;
            // The first frame starts from rest. A measured round leaves it out too.
            let intervals = outcome.frames.intervals().get(1..)?.to_vec();
            let cpu_ns = outcome.cpu_percent / 100.0 * crate::base::frames::total(&intervals);
            let round = Round {
                frames: intervals.len() as u32,
                cpu_ns: cpu_ns as Nanos,
                ..Round::default()
            };
            Pacing::new(method.id(), rate, load, intervals, vec![round], bar.tolerance)
        }));
    }
    let replay = Measurements { pacing, ..Measurements::default() };
    let ranking = Ranking::of(&replay, rate, bar);
    ranking.iter().flat_map(cells).map(|cell| Cell { is_modelled: true, ..cell }).collect()
}
