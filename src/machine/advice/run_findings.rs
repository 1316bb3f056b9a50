//! Findings about one run: what disturbed it, and what its pacing showed.

use serde_json::json;

use crate::base::display::Display;
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::text::one_line;
use crate::library::limiter::Method;
use crate::machine::measure::{BusyProgram, Measurements, Pacing};
use crate::machine::ranking::{self, Disturbance, MethodResult, Ranking};

/// Even a guest on an idle host loses less than this, so it is not worth a note.
const NOTABLE_STEAL_PERCENT: f64 = 0.5;

/// A limiter that sleeps uses 0.2 to 4% of a core. Twice the most of that is spinning.
const COSTLY_CPU_PERCENT: f64 = 8.0;

/// One frame in twenty is three a second at 60 fps. The finding also needs five such frames, so
/// that a short row cannot raise it by chance.
const MANY_TOO_SOON_PERCENT: f64 = 5.0;

pub fn findings(run: &Measurements, rankings: &[Ranking], display: Display) -> Vec<Finding> {
    let mut findings = disturbances(run);
    let steal = run.conditions.as_ref().and_then(|conditions| conditions.steal_percent);
    if let Some(percent) = steal.filter(|&percent| percent >= NOTABLE_STEAL_PERCENT)
        && !findings.iter().any(|finding| finding.is(Kind::StealTime))
    {
        findings
            .push(disturbance(Disturbance::Steal { percent }, &[]).with_severity(Severity::Note));
    }
    findings.extend(rankings.iter().filter_map(|ranking| rate_not_held(run, ranking)));
    // One rate's evidence is enough for these.
    let methods = || rankings.iter().flat_map(|ranking| &ranking.methods);
    findings.extend(rankings.iter().find_map(|ranking| vrr_headroom(ranking, display)));
    findings.extend(rankings.iter().find_map(|ranking| costly_pick(ranking.pick())));
    findings.extend(methods().find_map(short_frames));
    findings.extend(methods().find_map(yield_under_load));
    findings.extend(run.pacing.iter().find_map(budget_limited));
    findings
}

/// A finding for each thing that disturbed the run.
pub fn disturbances(run: &Measurements) -> Vec<Finding> {
    let busy = run.conditions.as_ref().map_or(&[][..], |conditions| &conditions.busy_programs);
    ranking::disturbances(run).into_iter().map(|found| disturbance(found, busy)).collect()
}

fn other_load(percent: f64, busy: &[BusyProgram]) -> Finding {
    let described = busy.iter().map(|program| {
        let whose = if program.through_children { "brief programs started by " } else { "" };
        format!("{whose}`{}` ({}%)", one_line(&program.name), program.cpu_percent)
    });
    let busiest = Some(described.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty());
    let message = "Other programs used {other_cpu_percent} of a core during the run, so the machine \
                   was never idle.";
    Finding::of(
        Kind::OtherLoad,
        json!({"other_cpu_percent": percent, "busiest": busiest}),
        &(message.to_owned() + if busy.is_empty() { "" } else { " The busiest: {busiest}." }),
        "Close them and measure again, unless they also run while you play. `tickscope watch` shows \
         whether one of them stalls the machine.",
    )
}

fn disturbance(disturbance: Disturbance, busy: &[BusyProgram]) -> Finding {
    match disturbance {
        Disturbance::Suspended { ms } => Finding::of(
            Kind::Suspended,
            json!({"suspended_ms": ms}),
            "The machine was suspended for {suspended_ms} during the run.",
            "Keep it awake and measure again.",
        ),
        Disturbance::Paused { ms } => Finding::of(
            Kind::Paused,
            json!({"paused_ms": ms}),
            "The whole run stood still for {paused_ms}. A stop signal, a debugger or a frozen \
             machine does that. It is no fault of the method that was running.",
            "Measure again, and let the run go on to its end.",
        ),
        Disturbance::Throttled { ms } => Finding::of(
            Kind::CpuThrottled,
            json!({"throttled_ms": ms}),
            "A CPU quota stopped the run for {throttled_ms}. A container or a service with such a \
             limit would stop a game in the same way.",
            "Raise or remove the CPU limit (cpu.max), and measure again.",
        ),
        Disturbance::OtherLoad { percent } => other_load(percent, busy),
        Disturbance::Steal { percent } => Finding::of(
            Kind::StealTime,
            json!({"steal_percent": percent}),
            "The hypervisor gave {steal_percent} of a core to other virtual machines during the \
             run. No limiter can hide that.",
            "For steadier figures, measure when the host is quieter, or give this machine cores \
             of its own.",
        ),
    }
}

fn rate_not_held(run: &Measurements, ranking: &Ranking) -> Option<Finding> {
    let rate = ranking.rate;
    if let Some(limit) = ranking.busy_limit_fps {
        return Some(Finding::of(
            Kind::RateNotHeld,
            json!({"target_fps": rate, "work": run.work, "busy_limit_fps": limit}),
            "With `{work}` of work in each frame, the idle machine keeps {target_fps} fps. When all \
             cores are busy, frames take longer: 9 in 10 are then fast enough for \
             {busy_limit_fps} fps.",
            "Keep a core free for the game. If you cannot, and the game may run at any rate, cap it \
             at {busy_limit_fps} fps.",
        ));
    }
    if ranking.methods.iter().any(MethodResult::holds_rate) {
        return None;
    }
    let error = |row: &Pacing| row.achieved_fps / rate.as_f64() - 1.0;
    let nearer = |a: &&Pacing, b: &&Pacing| error(a).abs().total_cmp(&error(b).abs());
    let worst_rows = ranking
        .methods
        .iter()
        .filter_map(|result| result.judged().iter().map(|one| one.row).max_by(nearer));
    let row = worst_rows.min_by(nearer)?;
    let other = "Measure a method that waits for a deadline, such as `adaptive`.";
    let (cause, next) = match run.work.filter(|work| work.most() >= rate.period_ns()) {
        _ if error(row).abs() <= 0.001 => return None,
        Some(_) if error(row) < 0.0 => (
            "Work of {work} does not fit in a frame of {period_ns}.",
            "Do less work in a frame, or lower the cap if the game allows it.",
        ),
        _ if row.method.starts_with("ms-") => ("It counts in whole milliseconds.", other),
        // Only the edge of a round makes any other method read too fast.
        _ if error(row) > 0.0 => return None,
        _ if row.method == Method::Sleep.id() => {
            ("Each of its sleeps ends late, and that makes every frame longer.", other)
        }
        _ if row.load_threads > 0 => (
            "It lost time while other threads had the cores.",
            "Leave a core free, or lower the cap if the game allows it.",
        ),
        _ => (
            "Its waits ended too late for frames of {period_ns}.",
            "Use a method that spins (keeps the CPU busy at the end of its wait), such as \
             `adaptive`. Or lower the cap, if the game allows it.",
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

/// A frame that is shorter than a VRR display's fastest refresh has to wait, or tears.
fn vrr_headroom(ranking: &Ranking, display: Display) -> Option<Finding> {
    let (cap, row) = (display.cap_for(ranking.rate), ranking.pick().worst().row);
    let headroom = Some(cap.period_ns() - display.hz?.period_ns()).filter(|_| display.vrr)?;
    let too_soon = row
        .intervals_ns
        .iter()
        .filter(|&frame| ranking.rate.period_ns() - frame > headroom)
        .count();
    let percent = too_soon as f64 * 100.0 / row.intervals_ns.len() as f64;
    let figures =
        json!({"too_soon_percent": percent, "headroom_ns": headroom, "condition": row.condition()});
    (percent >= MANY_TOO_SOON_PERCENT && too_soon >= 5).then(|| {
        Finding::of(
            Kind::VrrHeadroom,
            figures,
            "{too_soon_percent} of the frames ({condition}) were more than {headroom_ns} too \
             short, because they followed a late one. The display cannot refresh that soon, so \
             these frames have to wait.",
            "Find what delays the late frames, and keep vsync on so that nothing tears.",
        )
    })
}

fn costly_pick(pick: &MethodResult) -> Option<Finding> {
    (pick.cpu.value >= COSTLY_CPU_PERCENT).then(|| {
        Finding::of(
            Kind::SpinCost,
            json!({"method": pick.method, "cpu_percent": pick.cpu.value}),
            "The advised method, `{method}`, uses {cpu_percent} of a core even in an empty scene, \
             because it keeps the CPU busy while it waits, or wakes often.",
            "To use less CPU, choose a wider tolerance, or a lower cap if the game allows it.",
        )
    })
}

fn short_frames(result: &MethodResult) -> Option<Finding> {
    let idle = result
        .conditions
        .first()
        .filter(|idle| idle.row.load_threads == 0 && idle.row.frames >= 10)?;
    let (row, short) = (idle.row, idle.row.short_frames?);
    let right_on_average = (row.achieved_fps / row.target_fps.as_f64() - 1.0).abs() < 0.02;
    // One hold-up makes a short frame or two. One frame in eight is the method's own habit.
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

fn yield_under_load(result: &MethodResult) -> Option<Finding> {
    let yields =
        [Method::SpinSleep, Method::Yield].iter().any(|method| method.id() == result.method);
    let (idle, busy) = (result.judged().first()?, result.judged().last()?);
    (yields && busy.on_time.high < idle.on_time.low).then(|| {
        Finding::of(
            Kind::WorseUnderLoad,
            json!({
                "method": result.method,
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
             frames on time. Sleeps end so unevenly here that it needs more CPU than its budget \
             allows.",
            "Raise its CPU budget, or lower the cap if the game allows it.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::time::MILLISECOND as MS;
    use crate::machine::measure::testing::{FINE, Oversleep, measure, plan};
    use crate::machine::measure::{BenchmarkPlan, Conditions};

    fn found(run: &Measurements, display: Display) -> Vec<Finding> {
        let ranking = Ranking::of(run, run.rates()[0], ranking::Goal::Balanced.bar()).unwrap();
        findings(run, &[ranking], display)
    }

    fn ids(plan: &BenchmarkPlan, host: Oversleep) -> Vec<String> {
        found(&measure(plan, host), Display::default())
            .into_iter()
            .map(|finding| finding.id)
            .collect()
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
        assert!(
            found(&run, Display::default())[0]
                .message
                .ends_with("It counts in whole milliseconds.")
        );
    }

    #[test]
    fn a_little_steal_time_is_a_note_and_more_is_a_warning() {
        let severity = |percent| {
            let conditions = Conditions { steal_percent: Some(percent), ..Conditions::default() };
            let run = Measurements { conditions: Some(conditions), ..Measurements::default() };
            findings(&run, &[], Display::default()).first().map(Finding::severity)
        };
        assert_eq!(
            [0.2, 1.9, 2.0].map(severity),
            [None, Some(Severity::Note), Some(Severity::Warning)]
        );
    }

    #[test]
    fn a_noisy_machine_is_a_finding_for_a_vrr_display() {
        let run = measure(&idle(&[Method::SleepDeadline]), |_, _, rng| rng.i64(0..2 * MS));
        let is_raised = |hz| {
            let display = Display::variable(crate::Rate::whole(hz));
            found(&run, display).iter().any(|finding| finding.is(Kind::VrrHeadroom))
        };
        assert_eq!([60, 144].map(is_raised), [true, false]);
    }
}
