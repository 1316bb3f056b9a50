//! The code that ran in a slow frame, and not in ordinary ones.

use std::collections::{BTreeMap, VecDeque};
use std::io::ErrorKind;

use crate::base::system::sampling::{Code, CodeMap, CodeSample, SAMPLE_PERIOD, Sampler};
use crate::game::capture::CodeKind;
use crate::library::probe::libraries::{is_driver, is_shader_compiler};
use crate::library::time::Nanos;

/// The presenting thread, and the latest others that a frame has waited for.
const MOST_THREADS: usize = 4;
/// A second of a busy thread.
const REMEMBERED: usize = 512;
/// How many samples stand for a slow frame, and how many for the ordinary ones.
const ENOUGH: usize = 64;
/// Fewer than this could be anywhere by chance.
const FEWEST: f64 = 2.5;

struct Profile {
    thread: u32,
    sampler: Sampler,
    /// Those of slow frames are taken out once they have been explained.
    samples: VecDeque<CodeSample>,
}

pub struct Profiles {
    all: Vec<Profile>,
    code: CodeMap,
    is_forbidden: bool,
    is_running: bool,
    resumed_at: Nanos,
}

impl Profiles {
    pub fn new(process: u32, presenter: u32) -> Self {
        let mut profiles = Self {
            all: Vec::new(),
            code: CodeMap::new(process),
            is_forbidden: false,
            is_running: true,
            resumed_at: 0,
        };
        profiles.add(presenter);
        profiles
    }

    /// Samples this thread from now on.
    pub fn add(&mut self, thread: u32) {
        if self.is_forbidden || self.all.iter().any(|profile| profile.thread == thread) {
            return;
        }
        match Sampler::open(thread) {
            Ok(sampler) => {
                sampler.set_running(self.is_running);
                self.all.push(Profile { thread, sampler, samples: VecDeque::new() });
            }
            Err(why) => self.is_forbidden = why.kind() == ErrorKind::PermissionDenied,
        }
        if self.all.len() > MOST_THREADS {
            self.all.remove(1);
        }
    }

    pub fn set_running(&mut self, is_running: bool, now: Nanos) {
        if std::mem::replace(&mut self.is_running, is_running) != is_running {
            self.all.iter().for_each(|profile| profile.sampler.set_running(is_running));
            self.resumed_at = if is_running { now } else { self.resumed_at };
        }
    }

    pub fn catch_up(&mut self) {
        for Profile { sampler, samples, .. } in &mut self.all {
            samples.extend(sampler.take());
            samples.drain(..samples.len().saturating_sub(REMEMBERED));
        }
    }

    /// The code in which a thread spent its `extra_cpu` in a frame, where frames are `usual`ly shorter.
    pub fn culprit(
        &mut self,
        thread: u32,
        [from, to]: [Nanos; 2],
        usual: Nanos,
        extra_cpu: Nanos,
    ) -> (Option<CodeKind>, Option<String>) {
        let Some(Profile { samples, .. }) = self.all.iter_mut().find(|it| it.thread == thread)
        else {
            return (self.is_forbidden.then_some(CodeKind::Forbidden), None);
        };
        let [first, end] = [from, to].map(|time| samples.partition_point(|it| it.at < time));
        let inside: Vec<_> = samples.drain(first..end).collect();
        let missed = if (from..to).contains(&self.resumed_at) { self.resumed_at - from } else { 0 };
        let extra_cpu = extra_cpu - missed;
        // The kernel's time is not sampled, and what little is left says nothing about it.
        if 5 * inside.len().min(REMEMBERED) as Nanos * SAMPLE_PERIOD
            < 2 * extra_cpu.min(REMEMBERED as Nanos * SAMPLE_PERIOD)
        {
            return (None, None);
        }
        let ordinary = samples.range(first.saturating_sub(ENOUGH)..first);
        let lasted = ordinary.clone().next().map_or(0, |oldest| from - oldest.at).max(usual).max(1);
        let step = inside.len().div_ceil(ENOUGH).max(1);
        let mut counts = BTreeMap::<Code, [f64; 2]>::new();
        for code in inside.iter().step_by(step).filter_map(|it| self.code.place(it)) {
            counts.entry(code).or_default()[0] += step as f64;
        }
        for code in ordinary.filter_map(|it| self.code.place(it)) {
            counts.entry(code).and_modify(|count| count[1] += usual as f64 / lasted as f64);
        }
        standing_out(&counts).map_or((None, None), |(kind, name)| (Some(kind), Some(name)))
    }
}

/// Each count is the samples in the slow frame, and those in an ordinary one.
fn standing_out(counts: &BTreeMap<Code, [f64; 2]>) -> Option<(CodeKind, String)> {
    let extra = |count: &[f64; 2]| (count[0] - count[1]).max(0.0);
    let extra_in = |is_it: &dyn Fn(Option<&str>) -> bool| -> f64 {
        counts.iter().filter(|it| is_it(it.0.file.as_deref())).map(|it| extra(it.1)).sum()
    };
    let heaviest = |is_it: &dyn Fn(Option<&str>) -> bool| {
        let files = counts.keys().map(|code| code.file.as_deref()).filter(|file| is_it(*file));
        let weighed = files.map(|file| (file, extra_in(&|other| other == file)));
        weighed.max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let all = Some(extra_in(&|_| true)).filter(|&all| all >= FEWEST)?;
    // A driver does much of a compiler's work itself, so a smaller share shows that one.
    let is_compiler: fn(&str) -> bool = is_shader_compiler;
    let kinds = [(CodeKind::Compiler, is_compiler, 0.25), (CodeKind::Driver, is_driver, 0.5)];
    for (kind, is_kind, share) in kinds {
        let is_it = |file: Option<&str>| file.is_some_and(is_kind);
        if extra_in(&is_it) >= share * all {
            return Some((kind, heaviest(&is_it)?.0?.to_owned()));
        }
    }
    let (file, _) = heaviest(&|_| true).filter(|it| it.1 >= 0.4 * all)?;
    let Some(name) = file else { return Some((CodeKind::Generated, "generated code".to_owned())) };
    let in_file = counts.iter().filter(|it| it.0.file.as_deref() == file);
    let (code, count) = in_file.max_by(|a, b| extra(a.1).total_cmp(&extra(b.1)))?;
    let kind = if count[1] * 20.0 < count[0] { CodeKind::Rare } else { CodeKind::Usual };
    Some(match code.function.as_ref().filter(|_| extra(count) >= (0.4 * all).max(FEWEST)) {
        Some(function) if code.is_program => (kind, function.clone()),
        Some(function) => (kind, format!("{function} in {name}")),
        None => (kind, name.to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(counts: &[(&str, &str, f64, f64)]) -> Option<(CodeKind, String)> {
        let counts = counts.iter().map(|&(file, function, slow, ordinary)| {
            let function = (!function.is_empty()).then(|| function.to_owned());
            (
                Code { file: Some(file.to_owned()), is_program: file == "game", function },
                [slow, ordinary],
            )
        });
        standing_out(&counts.collect())
    }

    #[test]
    fn the_code_that_ordinary_frames_do_not_run_is_named() {
        let found = named(&[("game", "draw", 14.0, 13.0), ("game", "find_paths", 9.0, 0.0)]);
        assert_eq!(found, Some((CodeKind::Rare, "find_paths".to_owned())));
        let spread = ["a", "b", "c"].map(|function| ("libmono.so", function, 4.0, 0.0));
        assert_eq!(named(&spread), Some((CodeKind::Rare, "libmono.so".to_owned())));
        let found = named(&[("swrast_dri.so", "", 10.0, 1.0), ("libLLVM-15.so.1", "", 5.0, 0.0)]);
        assert_eq!(found, Some((CodeKind::Compiler, "libLLVM-15.so.1".to_owned())));
        assert_eq!(named(&[("game", "by_chance", 2.0, 0.0)]), None);
    }
}
