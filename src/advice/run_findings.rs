//! Findings about one run: what disturbed it, and what its pacing showed.

use super::Finding;
use crate::limiter::Method;
use crate::measure::{Conditions, Measurements, Pacing, Standing, standings};
use crate::time::{Nanos, Rate, format_duration};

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
    let span = |ms: f64| format_duration(ms * 1e6);
    let evidence = [
        conditions.suspended_ms.filter(|&ms| ms >= 50.0).map(|ms| {
            (format!("The machine was suspended for {} during the run.", span(ms)), "Keep it awake and measure again.")
        }),
        conditions.throttled_ms.filter(|&ms| ms >= 1.0).map(|ms| {
            (
                format!("A CPU quota stopped the run for {}. A container or a service limit does that to a game too.", span(ms)),
                "Raise or remove the CPU limit (cpu.max), and measure again.",
            )
        }),
        conditions.other_cpu_percent.filter(|&percent| percent >= 25.0).map(|percent| {
            (
                format!("Other programs used {percent:.0}% of a core during the run, so the machine was never idle."),
                "Close them and measure again, unless they also run while you play.",
            )
        }),
        conditions.steal_percent.filter(|&percent| percent >= 0.5).map(|percent| {
            (
                format!(
                    "The hypervisor took {percent:.1}% of a core away during the run, to give to other virtual \
                     machines. No limiter can hide that."
                ),
                "Measure again when the host is quieter, or give this machine cores of its own.",
            )
        }),
    ];
    let finding = |(id, evidence): (&str, Option<(String, &str)>)| {
        evidence.map(|(text, next)| Finding::new(id, text, next))
    };
    DISTURBANCES.into_iter().zip(evidence).filter_map(finding).collect()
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
    let period = format_duration(rate.period_ns() as f64);
    let (cause, next) = match run.work.filter(|work| work.most() >= rate.period_ns()) {
        Some(work) => (
            format!("Work of {work} does not fit in a frame of {period}."),
            "Lower the cap, or lighten the frame.",
        ),
        None if row.method.starts_with("ms-") => {
            ("It counts in whole milliseconds.".to_owned(), other)
        }
        None if method == Ok(Method::Sleep) => {
            ("Each of its oversleeps adds to the period.".to_owned(), other)
        }
        None if row.load_threads > 0 => (
            "It lost time while other threads had the cores.".to_owned(),
            "Lower the cap, or leave a core free.",
        ),
        None => (
            format!("Its waits ended too late for frames of {period}."),
            "Lower the cap, or use a method whose highest rate is above it.",
        ),
    };
    let evidence =
        format!("{} reached {:.2} fps ({})", row.method, row.achieved_fps, row.condition());
    Some(Finding::new(
        "rate-not-held",
        format!("No method measured held {rate} fps within 0.1%. The nearest, {evidence}. {cause}"),
        next,
    ))
}

fn costly_pick(pick: &Standing) -> Option<Finding> {
    (pick.qualifies() && pick.cpu.value >= 8.0).then(|| {
        Finding::new(
            "spin-cost",
            format!(
                "The cheapest method that met the goal, {}, uses {:.0}% of a core even in an empty \
                 scene, by spinning or by waking often.",
                pick.method, pick.cpu.value
            ),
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
        Finding::new(
            "short-frames",
            format!(
                "{} averages {:.1} fps, yet {short} of its {} frames were far too short. It wakes late, then hurries to \
                 catch up.",
                row.method, row.achieved_fps, row.frames
            ),
            "Judge a limiter by its share on time, never by its average.",
        )
    })
}

fn yield_under_load(standing: &Standing) -> Option<Finding> {
    let yields =
        [Method::SpinSleep, Method::Yield].iter().any(|method| method.id() == standing.method);
    let (idle, busy) = (standing.cells.first()?, standing.cells.last()?);
    (yields && busy.on_time.high < idle.on_time.low).then(|| {
        Finding::new(
            "worse-under-load",
            format!(
                "{} had {:.0}% of frames on time when idle, but {:.0}% with the cores busy. A spin that offers its core \
                 to other threads does not get it back in time.",
                standing.method, idle.on_time.value, busy.on_time.value
            ),
            "Nothing, for a player. In code, keep a spin short and use the pause instruction, not a yield.",
        )
    })
}

fn budget_limited(row: &Pacing) -> Option<Finding> {
    (row.budget_limited && row.load_threads == 0).then(|| {
        Finding::new(
            "budget-limited",
            format!(
                "At {} fps, adaptive had {:.0}% of frames on time. Sleeps here vary by more than its CPU budget can hide.",
                row.target_fps, row.on_time_percent
            ),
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
