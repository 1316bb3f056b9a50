//! From many presets to one conclusion.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::num::NonZero;

use serde::{Serialize, Serializer};

use super::{Group, MethodScore, Reporter, Source, Trait, choice, groups, machine};
use crate::base::finding::Severity;
use crate::library::limiter::Method;
use crate::library::time::Rate;
use crate::machine::measure::Measurements;
use crate::machine::ranking::{Goal, simplicity};

/// The columns of the table of machines, and so the methods that replay fills in.
const LEADING: usize = 5;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Question {
    /// With none, the rate that most machines measured.
    pub fps: Option<Rate>,
    pub goal: Goal,
}

#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub fps: Option<Rate>,
    #[serde(serialize_with = "goal_id")]
    pub goal: Goal,
    /// How many were counted.
    pub machines: usize,
    /// How many of those measured the rate.
    pub measured_machines: usize,
    pub default_method: Option<&'static str>,
    pub exceptions: Vec<Remark>,
    /// The trait to choose a method by, where one default cannot serve. `groups` has the methods.
    pub rule: Option<Trait>,
    /// The default first. Only what was measured counts.
    pub methods: Vec<MethodScore>,
    /// How the methods did in the cells that replay filled in.
    pub modelled_methods: Vec<MethodScore>,
    pub groups: Vec<Group>,
    pub findings: Vec<FindingCount>,
    pub skipped: Vec<Remark>,
    /// Each measured rate with its number of machines, the most usual first.
    #[serde(skip)]
    pub rates: Vec<(Rate, usize)>,
    /// The methods that are shown beside one another.
    #[serde(skip)]
    pub leading: Vec<Method>,
    #[serde(skip)]
    pub reporters: Vec<Reporter>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Remark {
    pub file: String,
    pub reason: String,
    /// For a file that was set aside, the rates that its run measured.
    #[serde(skip)]
    pub rates: Vec<Rate>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct FindingCount {
    pub id: String,
    pub title: String,
    #[serde(skip)]
    pub severity: Severity,
    pub machines: usize,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn goal_id<S: Serializer>(goal: &Goal, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(goal.id())
}

impl Summary {
    pub fn of(sources: &[Source], question: Question) -> Self {
        let (mut reporters, skipped) = read(sources, question.goal);
        let rates = rates(&reporters);
        let fps = question.fps.or(rates.first().map(|usual| usual.0));
        let known = choice::ranked(reporters.iter().flat_map(Reporter::measured_cells));
        for reporter in &mut reporters {
            reporter.keep_rate(fps);
        }
        let methods = choice::ranked(reporters.iter().flat_map(Reporter::measured_cells));
        let leading = leading(&methods, &known);
        if let Some(fps) = fps {
            fill_by_replay(&mut reporters, sources, &leading, fps, question.goal);
        }
        let cells = reporters.iter().flat_map(|reporter| &reporter.cells);
        let measured_machines = reporters.iter().filter(|reporter| reporter.has_measured()).count();
        let default = methods.first().copied();
        let groups =
            default.map_or_else(Vec::new, |default| groups::groups(&reporters, default.method));
        let mut summary = Self {
            fps,
            goal: question.goal,
            machines: reporters.len(),
            measured_machines,
            default_method: default.map(|default| default.method.id()),
            exceptions: Vec::new(),
            rule: default.and_then(|default| groups::rule(&groups, measured_machines, &default)),
            methods,
            modelled_methods: choice::ranked(cells.filter(|cell| cell.is_modelled)),
            groups,
            findings: findings(&reporters),
            skipped,
            rates,
            leading,
            reporters,
        };
        let exception = |reporter: &Reporter| {
            let reason = summary.exception(reporter)?;
            Some(Remark { file: reporter.file.clone(), reason, rates: Vec::new() })
        };
        summary.exceptions = summary.reporters.iter().filter_map(exception).collect();
        summary
    }

    /// Why the default is not good on this machine, if what it measured says so.
    pub fn exception(&self, reporter: &Reporter) -> Option<String> {
        let default = self.methods.first()?.method;
        let fault = match reporter.measured(default) {
            Some(cell) if cell.is_good() => return None,
            Some(cell) => cell.describe(),
            None if reporter.lacks(default) && reporter.has_measured() => {
                format!("Its system does not have `{default}`.")
            }
            None => return None,
        };
        let cause = reporter.findings.iter().filter(|finding| finding.severity() > Severity::Note);
        let cause = cause
            .max_by_key(|finding| finding.severity())
            .map(|finding| format!(" {}.", finding.title));
        let remedy = match reporter.best() {
            Some(best) => {
                format!("`{}` is good there, for {:.1}% of a core.", best.method, best.cpu_percent)
            }
            None => "No method that it measured is good there.".to_owned(),
        };
        Some(format!("{fault}{} {remedy}", cause.unwrap_or_default()))
    }
}

/// Does `work` on each item, on every core.
fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    // Each thread holds one whole preset, so more threads would need more memory.
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get).min(8);
    std::thread::scope(|scope| {
        let parts = items.chunks(items.len().div_ceil(threads).max(1));
        let running: Vec<_> =
            parts.map(|part| scope.spawn(|| part.iter().map(&work).collect::<Vec<_>>())).collect();
        running
            .into_iter()
            .flat_map(|thread| thread.join().expect("reading does not panic"))
            .collect()
    })
}

fn read(sources: &[Source], goal: Goal) -> (Vec<Reporter>, Vec<Remark>) {
    let numbered: Vec<_> = sources.iter().enumerate().collect();
    let outcomes = in_parallel(&numbered, |&(at, source)| {
        let preset = match source.open() {
            Ok(preset) => preset,
            Err(error) => {
                // The summary names each file its own way, and gives away no folder.
                let path = source.path().map(|path| path.display().to_string()).unwrap_or_default();
                let error = error.to_string().replacen(&path, &source.file, 1);
                return (Err(format!("It could not be read: {error}.")), Vec::new());
            }
        };
        let rates = preset.measurements.iter().flat_map(Measurements::rates).collect();
        (Reporter::of(at, &source.file, &preset, goal.bar()), rates)
    });
    let (mut reporters, mut skipped, mut first) = (Vec::new(), Vec::new(), HashMap::new());
    for (Source { file, .. }, (outcome, rates)) in sources.iter().zip(outcomes) {
        let counted = outcome.and_then(|reporter| match first.entry(reporter.fingerprint) {
            Entry::Occupied(original) => {
                Err(format!("It is a copy of the run in {}.", original.get()))
            }
            Entry::Vacant(place) => {
                place.insert(file);
                Ok(reporter)
            }
        });
        match counted {
            Ok(reporter) => reporters.push(reporter),
            Err(reason) => skipped.push(Remark { file: file.clone(), reason, rates }),
        }
    }
    (reporters, skipped)
}

fn rates(reporters: &[Reporter]) -> Vec<(Rate, usize)> {
    let mut exact: BTreeMap<Rate, usize> = BTreeMap::new();
    for reporter in reporters {
        let mut own: Vec<Rate> = reporter.cells.iter().map(|cell| cell.rate).collect();
        own.sort();
        own.dedup_by(|a, b| a.is_nearly(*b));
        for rate in own {
            *exact.entry(rate).or_default() += 1;
        }
    }
    let exact: Vec<_> = exact.into_iter().collect();
    let alike = exact.chunk_by(|a, b| a.0.is_nearly(b.0));
    let mut rates: Vec<_> =
        alike.map(|alike| (alike[0].0, alike.iter().map(|one| one.1).sum())).collect();
    rates.sort_by_key(|&(_, machines)| std::cmp::Reverse(machines));
    rates
}

/// The default, then the best of the methods that can lead, then such as only other rates measured.
fn leading(methods: &[MethodScore], known: &[MethodScore]) -> Vec<Method> {
    let can_lead =
        methods.iter().chain(known).filter(|tally| simplicity(tally.method.id()).is_some());
    let mut leading = Vec::new();
    for tally in methods.iter().take(1).chain(can_lead).chain(methods) {
        if leading.len() < LEADING && !leading.contains(&tally.method) {
            leading.push(tally.method);
        }
    }
    leading
}

fn fill_by_replay(
    reporters: &mut [Reporter],
    sources: &[Source],
    methods: &[Method],
    fps: Rate,
    goal: Goal,
) {
    let filled = in_parallel(reporters, |reporter| {
        let is_missing =
            |method: &Method| reporter.cell(*method).is_none() && !reporter.lacks(*method);
        let missing: Vec<Method> = methods.iter().copied().filter(is_missing).collect();
        let preset = missing.first().and_then(|_| sources[reporter.source].open().ok())?;
        Some(machine::replayed(preset.measurements.as_ref()?, &missing, fps, goal.bar()))
    });
    for (reporter, cells) in reporters.iter_mut().zip(filled) {
        reporter.cells.extend(cells.into_iter().flatten());
    }
}

fn findings(reporters: &[Reporter]) -> Vec<FindingCount> {
    let mut counts: BTreeMap<&str, FindingCount> = BTreeMap::new();
    for reporter in reporters {
        let own: BTreeMap<_, _> =
            reporter.findings.iter().map(|finding| (&*finding.id, finding)).collect();
        for (id, finding) in own {
            let new = || FindingCount {
                id: id.to_owned(),
                title: finding.title.clone(),
                severity: finding.severity(),
                machines: 0,
            };
            counts.entry(id).or_insert_with(new).machines += 1;
        }
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|count| std::cmp::Reverse((count.severity, count.machines)));
    counts
}
