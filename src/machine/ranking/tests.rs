//! The rule, on rows that are made up and on whole runs of modelled hosts.

use std::cell::Cell;

use super::*;
use crate::library::time::{MICROSECOND as US, MILLISECOND as MS, Nanos, Primitive, Rate};
use crate::machine::measure::testing::{FINE, Oversleep, measure, measure_seeded, plan};
use crate::machine::measure::{BenchmarkPlan, Conditions, Judge, Measurements, Pacing, Round};

const BALANCED: Bar = Goal::Balanced.bar();

/// What `tickscope bench` does with no flags, on the modelled host.
pub fn default_plan(fps: u64, bar: Bar) -> BenchmarkPlan {
    let judge = Judge::new(move |run, rate| next_pass(run, rate, bar));
    BenchmarkPlan {
        seconds: BenchmarkPlan::standard(Rate::whole(fps)).seconds,
        stops_when_decided: true,
        judge,
        tolerance: bar.tolerance,
        ..plan(fps)
    }
}

/// Rounds of 20 frames at 100 fps, each with so many late wake-ups, for `cpu` percent of a core.
fn row(method: &str, rounds: usize, late: usize, cpu: f64) -> Pacing {
    let mut frames = [10 * MS; 20];
    for pair in frames.chunks_mut(2).take(late) {
        (pair[0], pair[1]) = (14 * MS, 6 * MS);
    }
    let round = Round { frames: 20, cpu_ns: (cpu * 2e6) as Nanos, ..Round::default() };
    Pacing::new(method, Rate::whole(100), 0, frames.repeat(rounds), vec![round; rounds], MS)
        .unwrap()
}

fn verdict(pacing: Vec<Pacing>) -> (String, bool) {
    let run = Measurements { pacing, ..Measurements::default() };
    let ranking = Ranking::of(&run, Rate::whole(100), BALANCED).unwrap();
    (ranking.pick().method.to_owned(), ranking.is_decided())
}

#[test]
fn the_simplest_leads_until_evidence_displaces_it() {
    let beside_adaptive = |rounds, late| {
        verdict(vec![row("adaptive", 50, 0, 0.5), row("sleep-deadline", rounds, late, 0.3)])
    };
    assert_eq!(beside_adaptive(50, 0), ("sleep-deadline".into(), true));
    assert_eq!(beside_adaptive(2, 2), ("sleep-deadline".into(), false));
    assert_eq!(beside_adaptive(10, 2), ("adaptive".into(), false));
    assert_eq!(beside_adaptive(50, 3), ("adaptive".into(), true));
}

#[test]
fn a_lucky_row_does_not_raise_the_bar() {
    let rows = vec![
        row("sleep-deadline", 100, 1, 0.3),
        row("spin", 100, 0, 99.0),
        row("timerfd", 1, 0, 0.2),
    ];
    assert_eq!(verdict(rows), ("sleep-deadline".into(), true));
}

#[test]
fn only_a_saving_that_matters_displaces_a_simpler_method() {
    let pick = |cpu| verdict(vec![row("hybrid", 50, 0, cpu), row("adaptive", 50, 0, 1.0)]).0;
    assert_eq!([pick(1.5), pick(12.0)], ["hybrid", "adaptive"]);
}

#[test]
fn a_stall_stays_in_the_figures_and_is_not_held_against_the_method() {
    let mut stalled = row("sleep-deadline", 20, 0, 0.3);
    stalled.intervals_ns[77] += 200 * MS;
    let result = ConditionResult::new(&stalled, MS);
    assert!(stalled.rate().value < 96.0 && result.on_time.value < 100.0 && result.holds_rate());
    assert_eq!(
        verdict(vec![stalled.clone(), row("timerfd", 20, 0, 0.3)]),
        ("sleep-deadline".into(), true)
    );
    stalled.intervals_ns.iter_mut().step_by(4).for_each(|frame| *frame += 30 * MS);
    assert_eq!(verdict(vec![stalled, row("timerfd", 20, 0, 0.3)]).0, "timerfd");
}

#[test]
fn a_method_is_called_uneven_only_on_enough_frames() {
    let pacing = vec![
        row("spin", 50, 0, 1.0),
        row("brief", 1, 2, 1.0),
        row("long", 50, 2, 1.0),
        row("sliced", 50, 0, 1.0),
    ];
    let run = Measurements { pacing, ..Measurements::default() };
    let ranking = Ranking::of(&run, Rate::whole(100), BALANCED).unwrap();
    let ranks: Vec<_> = ranking.methods.iter().map(|one| (one.method, ranking.rank(one))).collect();
    assert_eq!(
        ranks,
        [
            ("sliced", Rank::Pick),
            ("spin", Rank::Tie),
            ("brief", Rank::Unsure),
            ("long", Rank::Uneven)
        ]
    );
}

#[test]
fn a_run_is_disturbed_from_each_threshold_on() {
    let with = |conditions| {
        is_disturbed(&Measurements { conditions: Some(conditions), ..Measurements::default() })
    };
    let calm = Conditions {
        other_cpu_percent: Some(24.0),
        steal_percent: Some(1.9),
        ..Conditions::default()
    };
    assert!(!with(calm.clone()));
    assert!(with(Conditions { steal_percent: Some(2.0), ..calm.clone() }));
    assert!(with(Conditions { other_cpu_percent: Some(25.0), ..calm.clone() }));
    assert!(with(Conditions { throttled_ms: Some(30.0), ..calm.clone() }));
    assert!(with(Conditions { suspended_ms: Some(9e3), ..calm.clone() }));
    assert!(with(Conditions { paused_ms: Some(1e3), ..calm }));
}

#[test]
fn a_pause_anywhere_in_a_run_is_seen() {
    thread_local!(static SLEEPS_LEFT: Cell<i32> = const { Cell::new(0) });
    let host: Oversleep = |primitive, load, rng| {
        let is_paused = SLEEPS_LEFT.replace(SLEEPS_LEFT.get() - 1) == 0;
        FINE(primitive, load, rng) + if is_paused { 900 * MS } else { 0 }
    };
    for sleeps in (0..1_500).step_by(37) {
        SLEEPS_LEFT.set(sleeps);
        let found = disturbances(&measure(&BenchmarkPlan { seconds: 8.0, ..plan(144) }, host));
        let is_seen =
            matches!(found[..], [Disturbance::Paused { ms }] if (880.0..920.0).contains(&ms));
        assert!(is_seen, "{found:?} after {sleeps} sleeps");
    }
    assert!(!is_disturbed(&measure(
        &BenchmarkPlan { work: "300ms".parse().unwrap(), ..plan(60) },
        FINE
    )));
}

const NONE: Oversleep = |_, _, _| 0;

fn prompt_if(is_prompt: bool, latest: Nanos, rng: &mut fastrand::Rng) -> Nanos {
    rng.i64(0..if is_prompt { 20 * US } else { latest })
}

/// Modelled hosts, each with the method that should win on it.
const HOSTS: [(&str, [Oversleep; 2]); 8] = [
    ("sleep-deadline", [FINE, NONE]),
    // A guest on a busy host: one wake-up in fifty is late, and now and then everything stalls.
    (
        "sleep-deadline",
        [FINE, |_, _, rng| match rng.u32(..1_000) {
            0 => 40 * MS,
            1..=20 => rng.i64(300 * US..4 * MS),
            _ => 0,
        }],
    ),
    // A guest beside other programs: with the cores busy, one wake-up in thirty is a tick late.
    (
        "sleep-deadline",
        [FINE, |_, load, rng| if load > 0 && rng.u32(..30) == 0 { 3 * MS } else { 0 }],
    ),
    ("timerfd", [|sleep, _, rng| prompt_if(sleep == Primitive::Timerfd, 900 * US, rng), NONE]),
    ("sleep-carry", [|sleep, _, rng| prompt_if(sleep == Primitive::Sleep, 900 * US, rng), NONE]),
    ("hybrid", [|_, _, rng| rng.i64(0..550 * US), NONE]),
    (
        "adaptive",
        [|sleep, load, rng| prompt_if(load == 0 || sleep == Primitive::Precise, 3 * MS, rng), NONE],
    ),
    (
        "sliced",
        [
            |sleep, load, rng| prompt_if(load == 0 || sleep == Primitive::Sleep, 6 * MS, rng),
            |_, load, rng| prompt_if(load == 0, 6 * MS, rng),
        ],
    ),
];

/// For each host: how many of the runs were right, settled, and settled yet wrong.
fn on_modelled_hosts(seeds: u64) {
    for (winner, host) in HOSTS {
        let (mut right, mut settled, mut misled, mut lengths) = (0, 0, 0, Vec::new());
        for seed in 0..seeds {
            let run = measure_seeded(&default_plan(60, BALANCED), host, seed);
            let ranking = Ranking::of(&run, Rate::whole(60), BALANCED).unwrap();
            let is_right = ranking.pick().method == winner;
            right += u64::from(is_right);
            settled += u64::from(ranking.is_decided());
            misled += u64::from(ranking.is_decided() && !is_right);
            lengths.push(run.conditions.as_ref().unwrap().seconds);
            assert!(run.pacing.iter().all(|row| row.frames >= 30));
        }
        lengths.sort_by(f64::total_cmp);
        let (median, longest) = (lengths[lengths.len() / 2], lengths[lengths.len() - 1]);
        println!(
            "| `{winner}` | {right} | {settled} | {misled} | {median:.1} s | {longest:.0} s |"
        );
        assert!(
            100 * right >= 95 * seeds && 100 * misled <= 2 * seeds && longest < 58.0,
            "{winner}"
        );
    }
}

#[test]
fn each_modelled_host_gets_its_own_winner() {
    on_modelled_hosts(3);
}

#[test]
#[ignore = "1,600 whole runs: it takes about a minute without --release"]
fn each_modelled_host_gets_its_own_winner_on_200_seeds() {
    on_modelled_hosts(200);
}

#[test]
fn a_default_run_stops_once_it_is_settled_and_a_timed_one_does_not() {
    for fps in [30, 60, 144, 1_000] {
        let run = measure(&default_plan(fps, BALANCED), FINE);
        let frames = |method| run.row(method, Rate::whole(fps), 4).unwrap().frames;
        assert!(run.pacing.iter().all(|row| row.frames >= 30), "{fps}");
        assert!(
            fps == 30 || frames("sleep-deadline") >= 120 && run.conditions.unwrap().seconds < 27.0
        );
    }
    let timed =
        measure(&BenchmarkPlan { stops_when_decided: false, ..default_plan(60, BALANCED) }, FINE);
    assert!((timed.conditions.as_ref().unwrap().seconds - 56.0).abs() < 1.0);
    let row = |method| timed.row(method, Rate::whole(60), 0).unwrap();
    assert!(
        row("ms-rounded").dropped_early && row("adaptive").frames > 3 * row("ms-rounded").frames
    );
}

#[test]
fn a_tight_tolerance_picks_a_method_that_spins() {
    let bar = Bar { tolerance: 10 * US, ..BALANCED };
    let run = measure(&default_plan(60, bar), |_, _, rng| rng.i64(50 * US..90 * US));
    assert_eq!(Ranking::of(&run, Rate::whole(60), bar).unwrap().pick().method, "hybrid");
}

#[test]
fn work_that_fits_only_on_the_idle_machine_gets_the_idle_answer_and_the_rate_that_holds() {
    let slow = |method| {
        let rounds = vec![Round { frames: 50, ..Round::default() }; 4];
        Pacing::new(method, Rate::whole(100), 2, [12 * MS, 16 * MS].repeat(100), rounds, MS)
            .unwrap()
    };
    let pacing = vec![
        row("sleep-deadline", 50, 4, 0.3),
        row("hybrid", 50, 0, 1.0),
        slow("sleep-deadline"),
        slow("hybrid"),
    ];
    let run = Measurements { pacing, work: "8ms".parse().ok(), ..Measurements::default() };
    let ranking = Ranking::of(&run, Rate::whole(100), BALANCED).unwrap();
    assert_eq!((ranking.pick().method, ranking.busy_limit_fps), ("hybrid", Some(62.0)));
    assert!(ranking.pick().meets(BALANCED) && ranking.is_decided());
}

#[test]
fn one_method_that_keeps_up_on_busy_cores_shows_that_the_work_fits() {
    let busy = |method, frames: [Nanos; 2]| {
        let rounds = vec![Round { frames: 50, ..Round::default() }; 4];
        Pacing::new(method, Rate::whole(100), 2, frames.repeat(100), rounds, MS).unwrap()
    };
    let mut pacing =
        vec![row("sleep-deadline", 50, 0, 0.3), busy("sleep-deadline", [7 * MS, 13 * MS])];
    pacing.extend(["yield", "spin", "counter"].map(|method| busy(method, [12 * MS, 16 * MS])));
    let run = Measurements { pacing, work: "8ms".parse().ok(), ..Measurements::default() };
    assert_eq!(Ranking::of(&run, Rate::whole(100), BALANCED).unwrap().busy_limit_fps, None);
}
