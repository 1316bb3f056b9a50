//! Which methods get the next pass of a run. It is asked after every pass, so one can come back.

use super::{Bar, CPU_SAVING, ConditionResult, Ranking};
use crate::library::time::Rate;
use crate::machine::measure::{Measurements, NextPass};

/// A run does not stop on a lucky start: the pick gets this many frames in each condition. A method
/// that is only 80% on time then shows 90% in under one run in twenty.
const PICK_FRAMES: u64 = 120;

/// More challengers at once would only share the time more thinly.
const CHALLENGERS: usize = 2;

pub fn next_pass(run: &Measurements, rate: Rate, bar: Bar) -> NextPass {
    let Some(ranking) = Ranking::of(run, rate, bar) else { return NextPass::default() };
    let pick = ranking.pick();
    let has_enough = |one: &ConditionResult| one.row.frames >= PICK_FRAMES;
    let has_its_frames = pick.judged().iter().all(has_enough);
    let is_decided = has_its_frames && ranking.is_decided();
    let mut rivals = Vec::new();
    if is_decided {
        // A run with a set length goes on. It gives these the frames to be ranked for another goal.
        rivals.extend(ranking.contenders());
    }
    rivals.extend(ranking.simpler_in_doubt());
    // While the pick meets the bar, no method can be steadier, and its own frames prove that soonest.
    // Two late wake-ups in the opening put a good pick below the bar, so it first gets its frames.
    let may_meet = pick.steadiness.high >= bar.percent && !pick.is_surely_off_rate();
    let goes_alone = pick.meets(bar) || may_meet && !has_its_frames;
    let challengers = ranking
        .possibly_better()
        .filter(|other| !goes_alone || other.cpu.value < pick.cpu.value - CPU_SAVING);
    rivals.extend(challengers.take(CHALLENGERS));
    // A condition in which the pick is surely steady enough has nothing more to tell.
    let is_open = |one: &&ConditionResult| !has_enough(one) || ranking.leaves_doubt(one);
    let only_some = rivals.is_empty() && pick.judged().iter().any(|one| is_open(&one));
    let own = pick.judged().iter().filter(|one| !only_some || is_open(one));
    let rows = rivals.iter().flat_map(|result| result.judged()).chain(own).map(|one| one.row);
    NextPass {
        trials: rows.map(|row| (row.method.clone(), row.load_threads)).collect(),
        pick: pick.method.parse().ok(),
        is_decided,
        is_idle_only: ranking.busy_limit_fps.is_some(),
    }
}
