//! Findings about one run: what disturbed it, and what its pacing showed.

use serde_json::json;

use super::{Finding, Kind};
use crate::limiter::Method;
use crate::measure::{Conditions, Measurements, Pacing, Standing, standings};
use crate::time::{Nanos, Rate};

const DISTURBANCES: [&str; 4] = ["suspended", "cpu-throttled", "other-load", "steal-time"];

/// Whether a finding means that the run's figures are worse than the machine's usual ones.
pub fn is_disturbance(finding: &Finding) -> bool {
    DISTURBANCES.contains(&finding.id.as_str())
}

pub fn findings(run: &Measurements, tolerance: Nanos) -> Vec<Finding> {
    let mut findings = run.conditions.as_ref().map(disturbances).unwrap_or_default();
    let ranked: Vec<_> =
        run.rates().into_iter().map(|rate| (rate, standings(run, rate, tolerance))).collect();
    findings.extend(ranked.iter().filter_map(|(rate, ranked)| rate_not_held(run, *rate, ranked)));
    // One rate's evidence is enough for these.
    findings.extend(ranked.iter().find_map(|(_, ranked)| costly_pick(ranked.first()?)));
    findings.extend(ranked.iter().find_map(|(_, ranked)| ranked.iter().find_map(short_frames)));
    findings.extend(ranked.iter().find_map(|(_, ranked)| ranked.iter().find_map(yield_under_load)));
    findings.extend(run.pacing.iter().find_map(budget_limited));
    findings
}

fn disturbances(conditions: &Conditions) -> Vec<Finding> {
    let found = [
conditions.suspended_ms.filter(|&ms| ms >= 50.0).map(|ms| Finding::of(
Kind::Suspended,
json!({"suspended_ms": ms}),
"The machine was suspended for {suspended_ms} during the run.",
"Keep it awake and measure again.",
)),
conditions.throttled_ms.filter(|&ms| ms >= 1.0).map(|ms| Finding::of(
Kind::CpuThrottled,
json!({"throttled_ms": ms}),
"A CPU quota stopped the run for {throttled_ms}. The limit of a container or a \
             service does that to a game too.",
"Raise or remove the CPU limit (cpu.max), and measure again.",
)),
conditions.other_cpu_percent.filter(|&percent| percent >= 25.0).map(|percent| Finding::of(
Kind::OtherLoad,
json!({"other_cpu_percent": percent}),
"Other programs used {other_cpu_percent} of a core during the run, so the machine was \
             never idle.",
"Close them and measure again, unless they also run while you play.",
)),
conditions.steal_percent.filter(|&percent| percent >= 0.5).map(|percent| Finding::of(
Kind::StealTime,
json!({"steal_percent": percent}),
"The hypervisor gave {steal_percent} of a core to other virtual machines during the \
             run. No limiter can hide that.",
"Measure again when the host is quieter, or give this machine cores of its own.",
)),
];
    found.into_iter().flatten().collect()
}

fn rate_not_held(run: &Measurements, rate: Rate, ranked: &[Standing]) -> Option<Finding> {
    if ranked.iter().any(Standing::holds_rate) {
        return None;
    }
    let cells = &ranked.first()?.cells;
    let row = cells.iter().find(|cell| !cell.holds_rate())?.row;
    let (method, other) = (
        row.method.parse::<Method>(),
        "Measure a method that waits for a deadline, such as adaptive.",
    );
    let (cause, next) = match run.work.filter(|work| work.most() >= rate.period_ns()) {
        Some(_) => (
            "Work of {work} does not fit in a frame of {period_ns}.",
            "Lower the cap, or lighten the frame.",
        ),
        None if row.method.starts_with("ms-") => ("It counts in whole milliseconds.", other),
        None if method == Ok(Method::Sleep) => {
            ("Each of its oversleeps adds to the period.", other)
        }
        None if row.load_threads > 0 => (
            "It lost time while other threads had the cores.",
            "Lower the cap, or leave a core free.",
        ),
        None => (
            "Its waits ended too late for frames of {period_ns}.",
            "Lower the cap, or use a method whose highest rate is above it.",
        ),
    };
    let evidence = "No method held {target_fps} fps. The nearest, `{method}`, reached {achieved_fps} fps ({condition}).";
    Some(Finding::of(
        Kind::RateNotHeld,
        json!({
            "target_fps": rate, "period_ns": rate.period_ns(), "work": run.work,
            "method": row.method, "achieved_fps": row.achieved_fps, "condition": row.condition(),
        }),
        &[evidence, cause].join(" "),
        next,
    ))
}

fn costly_pick(pick: &Standing) -> Option<Finding> {
    (pick.qualifies() && pick.cpu.value >= 8.0).then(|| {
        Finding::of(
            Kind::SpinCost,
            json!({"method": pick.method, "cpu_percent": pick.cpu.value}),
            "The advised method, `{method}`, uses {cpu_percent} of a core even in an empty scene, \
             because it spins or wakes often.",
            "A wider tolerance or a lower cap costs less.",
        )
    })
}

fn short_frames(standing: &Standing) -> Option<Finding> {
    let cell = standing
        .cells
        .first()
        .filter(|cell| cell.row.load_threads == 0 && cell.row.frames >= 10)?;
    let (row, short) = (cell.row, cell.row.short_frames?);
    let right_on_average = (row.achieved_fps / row.target_fps.as_f64() - 1.0).abs() < 0.02;
    (right_on_average && short >= 4 && short.saturating_mul(8) >= row.frames).then(|| {
        Finding::of(
            Kind::ShortFrames,
            json!({
                "method": row.method, "achieved_fps": row.achieved_fps,
                "short": short, "frames": row.frames,
            }),
            "`{method}` averages {achieved_fps} fps, but {short} of its {frames} idle frames were \
             far too short. It wakes late, and then hurries to catch up.",
            "Judge a limiter by its share of frames on time, never by its average.",
        )
    })
}

fn yield_under_load(standing: &Standing) -> Option<Finding> {
    let yields =
        [Method::SpinSleep, Method::Yield].iter().any(|method| method.id() == standing.method);
    let (idle, busy) = (standing.cells.first()?, standing.cells.last()?);
    (yields && busy.on_time.high < idle.on_time.low).then(|| {
        Finding::of(
            Kind::WorseUnderLoad,
            json!({
                "method": standing.method,
                "idle_percent": idle.on_time.value, "busy_percent": busy.on_time.value,
            }),
            "`{method}` had {idle_percent} of its frames on time on the idle machine, but \
             {busy_percent} with the cores busy. It offers its core to other threads, and does \
             not get it back in time.",
            "In a game's code, keep a busy-wait short, and use the pause instruction in place of \
             a yield.",
        )
    })
}

fn budget_limited(row: &Pacing) -> Option<Finding> {
    (row.budget_limited && row.load_threads == 0).then(|| {
        Finding::of(
            Kind::BudgetLimited,
            json!({"target_fps": row.target_fps, "on_time_percent": row.on_time_percent}),
            "At {target_fps} fps on the idle machine, `adaptive` had {on_time_percent} of its \
             frames on time. Sleeps here vary by more than its CPU budget can hide.",
            "Raise its CPU budget, or lower the cap.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::BenchmarkPlan;
    use crate::measure::testing::{FINE, Oversleep, measure, plan};
    use crate::time::MILLISECOND as MS;

    fn ids(plan: &BenchmarkPlan, host: Oversleep) -> Vec<String> {
        findings(&measure(plan, host), 250_000).into_iter().map(|finding| finding.id).collect()
    }

    fn idle(methods: &[Method]) -> BenchmarkPlan {
        BenchmarkPlan { methods: methods.to_vec(), loads: vec![0], seconds: 10.0, ..plan(60) }
    }

    #[test]
    fn a_clean_run_raises_nothing() {
        assert_eq!(ids(&idle(&plan(60).methods), FINE), [""; 0]);
        assert_eq!(
            ids(&BenchmarkPlan { loads: vec![0, 4], ..idle(&[Method::Hybrid]) }, FINE),
            [""; 0]
        );
    }

    #[test]
    fn each_pacing_fault_raises_its_own_finding() {
        let coarse: Oversleep = |_, _, rng| rng.i64(0..15 * MS);
        assert_eq!(ids(&idle(&[Method::Sleep]), FINE), ["rate-not-held"]);
        assert_eq!(
            ids(&BenchmarkPlan { work: "20ms".parse().unwrap(), ..idle(&[Method::Spin]) }, FINE),
            ["rate-not-held"]
        );
        assert_eq!(ids(&idle(&[Method::Spin]), FINE), ["spin-cost"]);
        assert!(ids(&idle(&[Method::SleepDeadline]), coarse).contains(&"short-frames".to_owned()));
        assert!(ids(&idle(&[Method::Adaptive]), coarse).contains(&"budget-limited".to_owned()));
        let both =
            BenchmarkPlan { loads: vec![0, 4], ..idle(&[Method::SpinSleep, Method::Hybrid]) };
        assert_eq!(ids(&both, FINE), ["worse-under-load"]);
    }

    #[test]
    fn a_rounded_period_is_not_blamed_on_the_machine() {
        let run = measure(&BenchmarkPlan { loads: vec![4], ..idle(&[Method::MsTruncated]) }, FINE);
        assert!(findings(&run, 250_000)[0].message.ends_with("It counts in whole milliseconds."));
    }

    #[test]
    fn each_disturbance_is_raised_above_its_threshold_only() {
        let calm = Conditions {
            suspended_ms: Some(0.0),
            throttled_ms: Some(0.0),
            other_cpu_percent: Some(10.0),
            steal_percent: Some(0.2),
            ..Conditions::default()
        };
        assert_eq!(disturbances(&calm), []);
        for (id, conditions) in [
            ("suspended", Conditions { suspended_ms: Some(9e3), ..calm.clone() }),
            ("cpu-throttled", Conditions { throttled_ms: Some(300.0), ..calm.clone() }),
            ("other-load", Conditions { other_cpu_percent: Some(80.0), ..calm.clone() }),
            ("steal-time", Conditions { steal_percent: Some(4.0), ..calm.clone() }),
        ] {
            let raised = disturbances(&conditions);
            assert!(
                matches!(&raised[..], [only] if only.id == id && is_disturbance(only)),
                "{raised:?}"
            );
        }
    }
}
