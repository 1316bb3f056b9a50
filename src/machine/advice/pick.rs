//! The recommendation at one rate: the ranking's pick, its reason, and the advice that goes with it.

use super::{Recommendation, hybrid, placement};
use crate::base::Extra;
use crate::machine::measure::Measurements;
use crate::machine::ranking::{MethodResult, Rank, Ranking, is_disturbed};

/// The advice on the display and the timestep is left empty, because it needs the simulator.
pub fn recommend(run: &Measurements, ranking: &Ranking) -> Recommendation {
    let Ranking { rate, bar, .. } = *ranking;
    let ties = ranking.methods.iter().filter(|result| ranking.rank(result) == Rank::Tie);
    Recommendation {
        target_fps: rate,
        method: ranking.pick().method.to_owned(),
        reason: reason(ranking),
        ties: ties.map(|tie| tie.method.to_owned()).collect(),
        tolerance_us: Some(bar.tolerance as f64 / 1e3),
        bar_percent: Some(bar.percent),
        nearest_only: !ranking.methods.iter().any(|result| result.meets(bar)),
        provisional: run.partial || is_disturbed(run) || !ranking.is_decided(),
        busy_limit_fps: ranking.busy_limit_fps,
        hybrid: hybrid::advise(run, ranking),
        timestep: None,
        present: placement::advise(run, ranking),
        display: None,
        extra: Extra::new(),
    }
}

fn reason(ranking: &Ranking) -> String {
    let (pick, bar) = (ranking.pick(), ranking.bar);
    let when = if ranking.busy_limit_fps.is_some() { " while the machine is idle" } else { "" };
    let goal = format!("the goal of {}% on time at {} fps{when}", bar.percent, ranking.rate);
    let is_simpler = |other: &MethodResult| {
        other.meets(bar)
            && other
                .simplicity()
                .is_some_and(|place| pick.simplicity().is_none_or(|own| place < own))
    };
    let verdict = if !ranking.methods.iter().any(|result| result.meets(bar)) {
        format!("No method met {goal}. This one came closest, as far as this run can tell.")
    } else if !pick.meets(bar) {
        format!("It missed {goal} in this run, but no other method was surely better.")
    } else if pick.simplicity().is_none() || ranking.methods.iter().any(is_simpler) {
        format!("It meets {goal}.")
    } else {
        format!("It is the simplest method that meets {goal}.")
    };
    let stalls = if pick.worst().stalls > 0 {
        " These figures include a stall of the whole machine, which the choice of method ignores."
    } else {
        ""
    };
    format!("{verdict} {}{stalls}", pick.describe(bar))
}
