//! How one method did on one machine.

use crate::library::limiter::Method;
use crate::library::time::Rate;
use crate::machine::ranking::{MethodResult, Ranking};

/// One method at one rate on one machine, in its worse condition.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    pub method: Method,
    pub rate: Rate,
    pub verdict: Verdict,
    /// The share on time that the goal asks for.
    pub goal_percent: f64,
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

    /// Its figures, and how they stand to the goal.
    pub fn describe(&self) -> String {
        self.describe_as(&format!("`{}`", self.method))
    }

    /// Its figures, in a sentence that starts with `subject`.
    pub fn describe_as(&self, subject: &str) -> String {
        let Self { on_time_percent, achieved_fps, frames, goal_percent, .. } = self;
        let when = if self.is_busy { "with the cores busy" } else { "on the idle machine" };
        let had = format!("{subject} had {on_time_percent:.1}% of {frames} frames on time {when}");
        let figures = match self.verdict {
            Verdict::Good => format!("{had}, for {:.1}% of a core.", self.cpu_percent),
            Verdict::Unsure => format!(
                "{had}, at {achieved_fps:.2} fps. That misses the goal, but on too few frames to \
                 be sure."
            ),
            Verdict::Uneven => format!("{had}, and the goal is {goal_percent}%."),
            Verdict::OffRate => format!("{had}, and ran at {achieved_fps:.2} fps."),
        };
        if self.is_modelled { format!("Modelled, not measured: {figures}") } else { figures }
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
            goal_percent: ranking.bar.percent,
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

pub fn cells<'a>(ranking: &'a Ranking) -> impl Iterator<Item = Cell> + 'a {
    ranking.methods.iter().filter_map(|result| Cell::of(result, ranking))
}
