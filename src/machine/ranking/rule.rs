//! The rule. The simplest method leads, and only evidence displaces it.

use std::collections::BTreeMap;

use super::{Bar, ConditionResult, MethodResult};
use crate::base::stats::{Estimate, Percentile, sorted};
use crate::library::time::Rate;
use crate::machine::measure::{Measurements, Pacing};

/// The points of the share on time that matter. A few hundred frames cannot tell less, and runs
/// on one machine differ by as much.
const STEADINESS_THAT_MATTERS: f64 = 5.0;

/// The points of one core that a method must surely save to displace a simpler one. Twice this is
/// the amount that matters.
pub const CPU_SAVING: f64 = 1.0;

/// The methods at one rate.
#[derive(Debug, Clone)]
pub struct Ranking<'a> {
    pub rate: Rate,
    pub bar: Bar,
    /// The pick first, then the rest by their rank. There is at least one.
    pub methods: Vec<MethodResult<'a>>,
    /// If the work does not fit in a frame under load: the rate at which it does. The methods are
    /// then ranked on the idle machine alone.
    pub busy_limit_fps: Option<f64>,
}

/// How a method stands to the pick, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Pick,
    /// It meets the goal, as the pick does, for about the same CPU.
    Tie,
    /// It meets the goal and may be better than the pick, but the frames do not prove it.
    Rival,
    /// It meets the goal, for more CPU.
    Costly,
    /// It is below the bar, on too few frames to be sure.
    Unsure,
    Uneven,
    OffRate,
    /// It was not measured in every condition.
    Partial,
}

/// The points by which `other` is surely steadier than `own`, counted only up to the bar.
pub fn sure_gain(own: Estimate, other: Estimate, bar: Bar) -> f64 {
    other.low.min(bar.percent) - own.high
}

/// The points by which `other` may be steadier than `own`, counted only up to the bar.
fn possible_gain(own: Estimate, other: Estimate, bar: Bar) -> f64 {
    other.high.min(bar.percent) - own.low
}

impl<'a> Ranking<'a> {
    /// None if nothing was measured at `rate`.
    pub fn of(run: &'a Measurements, rate: Rate, bar: Bar) -> Option<Self> {
        let mut by_method: BTreeMap<&str, BTreeMap<u32, &Pacing>> = BTreeMap::new();
        for row in run.pacing.iter().filter(|row| row.target_fps == rate) {
            // A file may repeat a row, which is no second condition.
            by_method.entry(&row.method).or_default().entry(row.load_threads).or_insert(row);
        }
        let results = |rows: BTreeMap<u32, &'a Pacing>| -> Vec<_> {
            rows.into_values().map(|row| ConditionResult::new(row, bar.tolerance)).collect()
        };
        let all: Vec<_> = by_method.into_values().map(results).collect();
        let busy_limit_fps = busy_limit(&all).filter(|_| run.work.is_some());
        let loads = if busy_limit_fps.is_some() { vec![0] } else { run.loads(rate) };
        let mut methods: Vec<_> =
            all.into_iter().map(|one| MethodResult::new(one, &loads)).collect();
        methods.sort_by(MethodResult::order);
        let ranking = Self { rate, bar, methods, busy_limit_fps };
        let pick = ranking.last_leader()?.method;
        Some(ranking.led_by(pick))
    }

    /// Puts `method` first, and sorts the rest by how they stand to it.
    pub fn led_by(mut self, method: &str) -> Self {
        let place = self.methods.iter().position(|result| result.method == method);
        self.methods.swap(0, place.unwrap_or(0));
        let mut others = self.methods.split_off(1);
        others.sort_by(|a, b| {
            let by_figures = match self.rank(a) {
                Rank::Tie | Rank::Rival => a.order(b),
                Rank::Costly => a.cpu.value.total_cmp(&b.cpu.value),
                _ => b.steadiness.value.total_cmp(&a.steadiness.value),
            };
            self.rank(a).cmp(&self.rank(b)).then(by_figures)
        });
        self.methods.append(&mut others);
        self
    }

    /// The simplest method leads first. The simplest that displaces the leader leads next.
    fn last_leader(&self) -> Option<&MethodResult<'a>> {
        let mut leaders = vec![self.methods.first()?];
        while let Some(next) = self.methods.iter().find(|other| {
            let has_led = leaders.iter().any(|leader| leader.method == other.method);
            !has_led && self.displaces(other, leaders[leaders.len() - 1], 0.0)
        }) {
            leaders.push(next);
        }
        leaders.pop()
    }

    /// Whether `other` is surely better than `leader`. A `firmness` of 0 asks for any amount, and
    /// 1 for an amount that matters.
    fn displaces(&self, other: &MethodResult, leader: &MethodResult, firmness: f64) -> bool {
        if !other.is_complete || !other.holds_rate() && !leader.is_surely_off_rate() {
            return false;
        }
        let (theirs, ours) = (other.steadiness, leader.steadiness);
        let is_steadier = sure_gain(ours, theirs, self.bar) > firmness * STEADINESS_THAT_MATTERS;
        let is_as_steady = possible_gain(theirs, ours, self.bar) <= STEADINESS_THAT_MATTERS
            && sure_gain(theirs, ours, self.bar) <= 0.0;
        let is_cheaper = leader.cpu.low - other.cpu.high > (1.0 + firmness) * CPU_SAVING;
        leader.is_surely_off_rate() && other.holds_rate()
            || is_steadier
            || is_as_steady && is_cheaper
    }

    pub fn pick(&self) -> &MethodResult<'a> {
        &self.methods[0]
    }

    pub fn rank(&self, result: &MethodResult) -> Rank {
        let (pick, meets) = (self.pick(), result.meets(self.bar));
        match result.cpu.value - pick.cpu.value {
            _ if result.method == pick.method => Rank::Pick,
            extra if meets && (!pick.meets(self.bar) || extra < -CPU_SAVING) => Rank::Rival,
            extra if meets && extra > CPU_SAVING => Rank::Costly,
            _ if meets => Rank::Tie,
            _ if !result.is_complete => Rank::Partial,
            _ if result.is_surely_off_rate() => Rank::OffRate,
            _ if result.steadiness.high < self.bar.percent => Rank::Uneven,
            _ => Rank::Unsure,
        }
    }

    /// The methods that can lead, and that are not surely below the bar.
    pub(super) fn contenders(&self) -> impl Iterator<Item = &MethodResult<'a>> {
        let can_lead = self.methods.iter().filter(|result| result.simplicity().is_some());
        can_lead.filter(|result| self.rank(result) < Rank::Uneven)
    }

    /// Whether these figures may be off their rate, or below the bar by an amount that matters.
    pub(super) fn leaves_doubt(&self, one: &ConditionResult) -> bool {
        self.bar.percent - one.steadiness.low > STEADINESS_THAT_MATTERS || !one.holds_rate()
    }

    /// The methods that are simpler than the pick, and that it does not beat by an amount that
    /// matters. Another run might leave one of them in the lead.
    pub(super) fn simpler_in_doubt(&self) -> impl Iterator<Item = &MethodResult<'a>> {
        self.methods[1..].iter().filter(|other| {
            other.simplicity().is_some()
                && other.order(self.pick()).is_lt()
                && !other.is_surely_off_rate()
                && !self.displaces(self.pick(), other, 1.0)
        })
    }

    /// The methods that may be better than the pick by an amount that matters.
    pub(super) fn possibly_better(&self) -> impl Iterator<Item = &MethodResult<'a>> {
        let pick = self.pick();
        self.methods[1..].iter().filter(move |other| {
            let (ours, theirs) = (pick.steadiness, other.steadiness);
            let may_be_steadier = possible_gain(ours, theirs, self.bar) > STEADINESS_THAT_MATTERS;
            let may_be_cheaper = pick.cpu.high - other.cpu.low > 2.0 * CPU_SAVING
                && sure_gain(theirs, ours, self.bar) <= 0.0;
            !other.is_surely_off_rate() && (may_be_steadier || may_be_cheaper || !pick.holds_rate())
        })
    }

    /// Whether the frames leave no doubt that matters. A run that was disturbed or stopped early is
    /// still not settled.
    pub fn is_decided(&self) -> bool {
        self.simpler_in_doubt().chain(self.possibly_better()).next().is_none()
    }
}

/// The rate that holds under load, if the idle machine holds the measured rate and no method
/// does on the busy one.
fn busy_limit(all: &[Vec<ConditionResult>]) -> Option<f64> {
    let (idle, busy): (Vec<_>, Vec<_>) =
        all.iter().flatten().partition(|one| one.row.load_threads == 0);
    // The rate at which nine frames in ten would have fitted.
    let fitting = |one: &ConditionResult| {
        let long = Percentile::P90.of(&sorted(one.row.intervals_ns.iter().copied()));
        long.map_or(one.row.achieved_fps, |long| one.row.achieved_fps.min(1e9 / long as f64))
    };
    // The median method speaks for the machine. The best would be the luckiest.
    let fair = busy.iter().filter(|one| one.row.method.parse().is_ok_and(aims_at_the_rate));
    let limit = crate::base::stats::float_median(fair.map(|one| fitting(one)).collect())?;
    // One method that keeps up proves that the work fits, whatever the others did.
    let fits = busy.iter().any(|one| one.keeps_up());
    (!fits && idle.iter().any(|one| one.holds_rate())).then_some(limit.floor())
}

/// Whether a method that is off its rate under load is so for lack of time.
fn aims_at_the_rate(method: crate::Method) -> bool {
    use crate::Method::{MsRounded, MsTruncated, Sleep, WinSleep};
    !matches!(method, MsRounded | MsTruncated | Sleep | WinSleep)
}
