//! One reporter's machine, reduced to what a summary needs.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Trait;
use crate::base::finding::Finding;
use crate::base::stats::sorted;
use crate::library::limiter::Method;
use crate::library::time::{Nanos, Rate};
use crate::machine::advice::{self};
use crate::machine::measure::{Host, Measurements, Pacing, Round, margin_from_curve};
use crate::machine::ranking::{Bar, MethodResult, Ranking};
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
    /// The same for every copy of one run, whatever its name, its notes and its advice.
    pub(super) fingerprint: u64,
    /// The methods that its system does not have.
    pub(super) lacks: Vec<Method>,
    pub(super) cells: Vec<Cell>,
}

/// One method at one rate on one machine, in its worse condition.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    pub method: Method,
    pub rate: Rate,
    pub verdict: Verdict,
    pub on_time_percent: f64,
    pub achieved_fps: f64,
    pub frames: u64,
    pub is_busy: bool,
    /// Whether no condition with busy cores was judged.
    pub is_idle_only: bool,
    /// The mean over the conditions.
    pub cpu_percent: f64,
    /// Whether it comes from a replay of the machine's sleeps, and so was not measured.
    pub is_modelled: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// It holds the rate and meets the goal.
    Good,
    /// It missed the goal, on too few frames to be sure.
    Unsure,
    Uneven,
    OffRate,
}

impl Cell {
    pub fn is_good(&self) -> bool {
        self.verdict == Verdict::Good
    }

    fn of(result: &MethodResult, ranking: &Ranking) -> Option<Self> {
        let verdict = match () {
            () if !result.is_complete => return None,
            () if result.meets(ranking.bar) => Verdict::Good,
            () if result.is_surely_off_rate() => Verdict::OffRate,
            () if result.steadiness.high < ranking.bar.percent => Verdict::Uneven,
            () => Verdict::Unsure,
        };
        let off_rate = result.judged().iter().find(|one| !one.holds_rate());
        let worst = off_rate.filter(|_| verdict != Verdict::Uneven).unwrap_or(result.worst());
        Some(Self {
            method: result.method.parse().ok()?,
            rate: ranking.rate,
            verdict,
            on_time_percent: worst.on_time.value,
            achieved_fps: worst.row.achieved_fps,
            frames: worst.row.frames,
            is_busy: worst.row.load_threads > 0,
            is_idle_only: result.judged().iter().all(|one| one.row.load_threads == 0),
            cpu_percent: result.cpu.value,
            is_modelled: false,
        })
    }
}

fn cells<'a>(ranking: &'a Ranking) -> impl Iterator<Item = Cell> + 'a {
    ranking.methods.iter().filter_map(|result| Cell::of(result, ranking))
}

impl Reporter {
    /// The error is the reason why the preset does not count.
    pub(super) fn of(source: usize, file: &str, preset: &Preset, bar: Bar) -> Result<Self, String> {
        let run = usable_run(preset)?;
        let host = preset.host.clone().unwrap_or_default();
        let rankings: Vec<_> =
            run.rates().into_iter().filter_map(|rate| Ranking::of(run, rate, bar)).collect();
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

    /// Once a summary is made, a reporter has only the cells at its rate.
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

/// The family of systems that has `method`, if only one does.
pub fn only_on(method: Method) -> Option<&'static str> {
    match method {
        Method::Timerfd => Some("linux"),
        Method::WinSleep | Method::WinSleep1ms | Method::WaitableTimer => Some("windows"),
        Method::MachWait => Some("macos"),
        _ => None,
    }
}

fn lacks(host: &Host, run: &Measurements, method: Method) -> bool {
    let is_elsewhere = |family| !host.family.is_empty() && host.family != family;
    let is_missing = only_on(method).is_some_and(is_elsewhere)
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
