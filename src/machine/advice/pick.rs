//! The recommendation at one rate: the ranking's pick, its reason, and the advice that goes with it.

use super::{Recommendation, display, placement, setup};
use crate::base::Extra;
use crate::base::display::Display;
use crate::base::duration::format_duration;
use crate::library::time::Rate;
use crate::machine::measure::Measurements;
use crate::machine::ranking::{Bar, MethodResult, Rank, Ranking, is_disturbed};

/// What the advice is for.
#[derive(Debug, Clone, Copy)]
pub struct Requirements {
    pub bar: Bar,
    pub display: Display,
    pub logic_hz: Rate,
    /// Whether the program must run at exactly its rate.
    pub fixed_rate: bool,
    /// The measured rate whose cap should be the best for the display, as nobody chose that rate.
    pub follows_display: Option<Rate>,
}

pub fn recommend(
    run: &Measurements,
    ranking: &Ranking,
    requirements: &Requirements,
) -> Recommendation {
    let Ranking { rate, bar, .. } = *ranking;
    let ties = ranking.methods.iter().filter(|result| ranking.rank(result) == Rank::Tie);
    let display = display::advise(rate, requirements);
    let cap = display.as_ref().map_or(rate, |display| display.cap_fps);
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
        hybrid: setup::hybrid(run, ranking),
        timestep: Some(setup::timestep(requirements.logic_hz, cap, requirements.fixed_rate)),
        present: placement::advise(run, ranking),
        display,
        extra: Extra::new(),
    }
}

/// A method's figures in its worst condition. They are all from one row of the tables.
pub fn figures(result: &MethodResult, bar: Bar) -> String {
    let worst = result.worst();
    let condition =
        if worst.row.load_threads == 0 { "On the idle machine" } else { "With the cores busy" };
    let which = if result.judged().len() > 1 { ", where it did worst" } else { "" };
    format!(
        "{condition}{which}, {:.1}% of {} frames were on time (within {}). It ran at {:.2} fps and used {:.2}% of a core.",
        worst.on_time.value,
        worst.row.frames,
        format_duration(bar.tolerance as f64),
        worst.row.achieved_fps,
        worst.row.cpu_percent,
    )
}

pub fn reason(ranking: &Ranking) -> String {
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
    format!("{verdict} {}{stalls}", figures(pick, bar))
}
