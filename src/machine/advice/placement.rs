//! Where in the frame to wait, and what that costs in latency.

use super::PresentAdvice;
use crate::base::Extra;
use crate::base::duration::format_duration;
use crate::base::stats::Estimate;
use crate::library::limiter::Placement;
use crate::machine::measure::{Measurements, PLACEMENTS, PlacementRow, Work};
use crate::machine::ranking::{Ranking, sure_gain};

/// One placement, in the condition in which its presents were least even.
struct Measured<'a> {
    placement: Placement,
    row: &'a PlacementRow,
    on_time: Estimate,
}

/// The placement with the least latency leads. As with methods, only evidence displaces it.
pub fn advise(run: &Measurements, ranking: &Ranking) -> Option<PresentAdvice> {
    let measured = |placement: Placement| {
        let rows = run.placements.iter().filter(|row| {
            let counts = row.load_threads == 0 || ranking.busy_limit_fps.is_none();
            counts && row.target_fps == ranking.rate && row.placement.parse() == Ok(placement)
        });
        let results = rows.filter_map(|row| {
            Some(Measured { placement, row, on_time: row.on_time(ranking.bar.tolerance)? })
        });
        results.min_by(|a, b| a.on_time.value.total_cmp(&b.on_time.value))
    };
    let Some(all) = PLACEMENTS.into_iter().map(measured).collect::<Option<Vec<_>>>() else {
        return from_frame_starts(run, ranking);
    };
    let holds = |one: &&Measured| {
        all.iter().all(|other| sure_gain(one.on_time, other.on_time, ranking.bar) <= 0.0)
    };
    let (chosen, after) = (all.iter().find(holds)?, &all[0]);
    let later = if chosen.placement == after.placement { &all[2] } else { chosen };
    let added_latency_ms = (later.row.input_age_ms - after.row.input_age_ms).max(0.0);
    let figures = |one: &Measured| {
        format!(
            "{:.1}% of frames were presented on time, with input {:.1} ms old",
            one.on_time.value, one.row.input_age_ms
        )
    };
    let condition =
        if chosen.row.load_threads == 0 { "on the idle machine" } else { "with the cores busy" };
    let price = (chosen.placement != after.placement)
        .then(|| format!(" With `after-present`, {}.", figures(after)));
    let reason = format!(
        "Use `{}`: {condition}, {}.{}",
        chosen.placement,
        figures(chosen),
        price.unwrap_or_default()
    );
    Some(advice(chosen.placement, added_latency_ms, reason))
}

/// Where the placements were not measured, the frames' starts and the ends of their work still
/// show two of them.
fn from_frame_starts(run: &Measurements, ranking: &Ranking) -> Option<PresentAdvice> {
    let row = ranking.pick().conditions[0].row;
    let presenting = row.presenting.as_ref().filter(|_| run.work.is_some_and(Work::varies))?;
    let added_ms = (presenting.wait_before_latency_ms - presenting.wait_after_latency_ms).max(0.0);
    let (after, before) = (presenting.wait_after_error_us.p50 * 1e3, row.error_us.p50 * 1e3);
    let is_uneven = after > before.max(ranking.bar.tolerance as f64);
    let placement = if is_uneven { Placement::BeforePresent } else { Placement::AfterPresent };
    let reason = format!(
        "Use `{placement}`. A frame is usually presented {} early or late with `after-present`, \
         and {} with `before-present`. But `before-present` adds {added_ms:.1} ms of input delay. \
         This run did not try `just-in-time`.",
        format_duration(after),
        format_duration(before),
    );
    Some(advice(placement, added_ms, reason))
}

fn advice(placement: Placement, added_latency_ms: f64, reason: String) -> PresentAdvice {
    let wait = if placement == Placement::AfterPresent { "after" } else { "before" }.to_owned();
    PresentAdvice {
        placement: Some(placement.to_string()),
        wait,
        added_latency_ms,
        reason,
        extra: Extra::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::limiter::Method;
    use crate::machine::measure::BenchmarkPlan;
    use crate::machine::measure::testing::{FINE, measure};
    use crate::machine::ranking::Goal;
    use crate::machine::ranking::tests::default_plan;

    fn run(work: &str) -> Measurements {
        let plan = default_plan(60, Goal::Balanced.bar());
        measure(
            &BenchmarkPlan {
                work: work.parse().unwrap(),
                methods: vec![Method::SleepDeadline],
                ..plan
            },
            FINE,
        )
    }

    fn advised(run: &Measurements) -> Option<(String, f64)> {
        let ranking = Ranking::of(run, run.rates()[0], Goal::Balanced.bar()).unwrap();
        advise(run, &ranking).map(|advice| (advice.placement.unwrap(), advice.added_latency_ms))
    }

    #[test]
    fn uneven_work_is_started_just_in_time_for_a_small_price() {
        let run = run("3ms..5ms");
        let (placement, price_ms) = advised(&run).unwrap();
        assert!(
            placement == "just-in-time" && (0.5..3.0).contains(&price_ms),
            "{placement} {price_ms}"
        );
        let age = |id| run.placements.iter().find(|row| row.placement == id).unwrap().input_age_ms;
        assert!(
            (age("after-present") - 4.0).abs() < 0.3 && (age("before-present") - 16.7).abs() < 0.3
        );
    }

    #[test]
    fn steady_work_waits_after_the_present_and_no_work_needs_no_advice() {
        assert_eq!(advised(&run("4ms")).unwrap().0, "after-present");
        assert_eq!(advised(&run("0")), None);
    }

    #[test]
    fn a_run_without_placements_still_tells_before_from_after() {
        let side = |work| advised(&Measurements { placements: Vec::new(), ..run(work) }).unwrap().0;
        assert_eq!([side("2ms..6ms"), side("4ms..4.1ms")], ["before-present", "after-present"]);
    }
}
