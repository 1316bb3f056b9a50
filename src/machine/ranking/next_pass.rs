//! Which methods get the next pass of a run. It is asked after every pass, so one can come back.

use super::{Bar, MethodResult, Rank, Ranking};
use crate::library::time::Rate;
use crate::machine::measure::{Measurements, NextPass};

/// A run does not stop on a lucky start: the pick gets this many frames in each condition.
const PICK_FRAMES: u64 = 200;

/// The methods that can lead get this many, so that the run can be ranked for another goal.
const LEADER_FRAMES: u64 = 60;

/// More challengers at once would only share the time more thinly.
const CHALLENGERS: usize = 2;

pub fn next_pass(run: &Measurements, rate: Rate, bar: Bar) -> NextPass {
    let Some(ranking) = Ranking::of(run, rate, bar) else { return NextPass::default() };
    let pick = ranking.pick();
    let has =
        |result: &MethodResult, frames| result.judged().iter().all(|one| one.row.frames >= frames);
    let in_the_running = |result: &&MethodResult| ranking.rank(result) < Rank::Uneven;
    let leaders = ranking
        .methods
        .iter()
        .filter(|result| result.simplicity().is_some())
        .filter(in_the_running);
    let mut wanted: Vec<&MethodResult> =
        leaders.clone().filter(|one| !has(one, LEADER_FRAMES)).collect();
    let is_decided = wanted.is_empty() && has(pick, PICK_FRAMES) && ranking.is_decided();
    if is_decided {
        wanted.extend(leaders);
    }
    wanted.extend(ranking.simpler_in_doubt());
    // While the pick is well above the bar, its own frames settle the matter soonest.
    let is_safe = pick.meets(bar) && pick.steadiness.value > bar.percent + 3.0;
    let challengers = ranking
        .possibly_better()
        .filter(|other| !is_safe || other.cpu.value < pick.cpu.value - 1.0);
    wanted.extend(challengers.take(CHALLENGERS));
    wanted.push(pick);
    let conditions = wanted.iter().flat_map(|result| result.judged()).map(|one| one.row);
    NextPass {
        trials: conditions.map(|row| (row.method.clone(), row.load_threads)).collect(),
        pick: pick.method.parse().ok(),
        is_decided,
    }
}
