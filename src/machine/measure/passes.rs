//! Pacing under every method, in shuffled rounds. After the opening, the time goes to the methods
//! that the plan's judge asks for.

use std::io;

use super::bench_host::on_thread;
use super::round::Samples;
use super::session::Session;
use super::trial::{RoundOrder, Trial};
use super::{BenchmarkPlan, NextPass, margin_from_curve, placements, sleeps};
use crate::library::limiter::{Method, Tuning};
use crate::library::time::{MILLISECOND, Nanos, Rate, SECOND};

/// Passes that every method takes part in, and the frames in each of their rounds, given the time.
const OPENING_PASSES: u32 = 3;
const OPENING_FRAMES: u32 = 10;

/// The frames that such a round takes, with its warm-up.
const OPENING_ROUND: Nanos = 12;

/// The frames in which `adaptive` learns the host before it is first measured, given the time.
const LEARNING_FRAMES: Nanos = 30;

/// A run this many times the shortest possible can make up for rounds that run over.
const UNHURRIED: Nanos = 8;

/// With work in the frames, the places for the wait get a quarter of the time, and at most this.
const MOST_FOR_PLACEMENTS: Nanos = 60 * SECOND;

/// Paces until `end`, or until the run is decided if the plan allows that. It keeps
/// `session.measurements.pacing` up to date as it goes.
pub fn play(
    session: &mut Session,
    methods: &[Method],
    tuning: Tuning,
    end: Nanos,
) -> io::Result<()> {
    let plan = session.plan;
    let mut trials = start_trials(session, methods, tuning)?;
    let spare = (end - session.now() - plan.least_pacing()).max(0);
    let (rate, quarter) = (plan.rates[0], (spare / 4).min(MOST_FOR_PLACEMENTS));
    // With fewer frames than this, the placements could not be told apart.
    let is_enough = quarter >= 30 * plan.loads.len() as Nanos * plan.frame_time(rate);
    let reserved = if is_enough && !plan.work.is_none() { quarter } else { 0 };
    let verdict = compare_methods(session, &mut trials, end - reserved)?.swap_remove(0);
    let picked = |trial: &&Trial| Some(trial.method) == verdict.pick && trial.rate == rate;
    let pick = trials.iter().find(picked).filter(|_| reserved > 0 && !session.cancel.is_set());
    let Some(pick) = pick else { return Ok(()) };
    let loads = if verdict.is_idle_only { vec![0] } else { plan.loads.clone() };
    let end = end.min(session.now() + reserved);
    placements::measure(session, (pick.method, rate, pick.tuning), &loads, trials.len(), end)
}

fn start_trials(
    session: &mut Session,
    methods: &[Method],
    tuning: Tuning,
) -> io::Result<Vec<Trial>> {
    let (plan, mut trials) = (session.plan, Vec::new());
    for &rate in &plan.rates {
        let margin = margin_from_curve(&session.measurements, rate).unwrap_or(tuning.margin);
        for (&load, &method) in
            plan.loads.iter().flat_map(|load| methods.iter().map(move |method| (load, method)))
        {
            trials.push(Trial {
                method,
                rate,
                load,
                tuning: Tuning { margin, ..tuning },
                work: plan.work,
                pace: method.start(rate, session.host.clock()).map_err(io::Error::other)?,
                rng: session.rng.fork(),
                samples: Samples::resting_since(session.now()),
                learning: if method == Method::Adaptive { learning_frames(plan, rate) } else { 0 },
                weight: plan.frame_time(rate).max(8 * MILLISECOND),
                active: true,
                resting: false,
            });
        }
    }
    Ok(trials)
}

/// Gives the judge's last word on each rate.
fn compare_methods(
    session: &mut Session,
    trials: &mut Vec<Trial>,
    end: Nanos,
) -> io::Result<Vec<NextPass>> {
    let (plan, whole) = (session.plan, end - session.now());
    let frames_time: Nanos = trials.iter().map(|trial| plan.frame_time(trial.rate)).sum();
    let affords_opening = Nanos::from(OPENING_PASSES) * (OPENING_ROUND + 1) * frames_time <= whole;
    let mut verdicts = vec![NextPass::default(); plan.rates.len()];
    for pass in 0.. {
        let weight: Nanos =
            trials.iter().filter(|trial| trial.active).map(|trial| trial.weight).sum();
        let left = end - session.now();
        if session.cancel.is_set() || weight == 0 || (pass > 0 && left < 2 * weight) {
            break;
        }
        let passes_left = passes_left(plan, pass, left, whole, weight);
        let learning: Nanos = trials.iter().map(Trial::learning_time).sum();
        let pass_end = session.now() + learning + (left - learning) / passes_left;
        if plan.loads.contains(&0) && passes_left > 1 {
            session.host.set_load(0)?;
            sleeps::top_up(session, left / passes_left / 12);
        }
        let full_rounds_until = (pass < OPENING_PASSES && affords_opening).then_some(end);
        play_pass(session, trials, pass, pass_end, full_rounds_until)?;
        for (&rate, verdict) in plan.rates.iter().zip(&mut verdicts) {
            *verdict = (plan.judge.0)(&session.measurements, rate);
            let is_over = plan.stops_when_decided && verdict.is_decided;
            for trial in
                trials.iter_mut().filter(|trial| trial.rate == rate && pass + 1 >= OPENING_PASSES)
            {
                let mut wanted = verdict.trials.iter();
                trial.active = !is_over
                    && (verdict.trials.is_empty()
                        || wanted.any(|(method, load)| {
                            method == trial.method.id() && *load == trial.load
                        }));
            }
        }
    }
    Ok(verdicts)
}

/// The frames of learning that the run can spare, beyond the warm-up that every round has.
fn learning_frames(plan: &BenchmarkPlan, rate: Rate) -> u32 {
    let learners = (plan.rates.len() * plan.loads.len()) as Nanos;
    let spare = (plan.duration() - plan.least_pacing()) / 4 / learners;
    let time = (plan.duration() / 100).min(SECOND).min(spare);
    (time / plan.frame_time(rate)).clamp(1, LEARNING_FRAMES) as u32 - 1
}

/// How many passes like the next would fill the time that is left. At 60 fps, opening rounds are
/// about 10 frames and later ones about 20. A long run has longer rounds, and a short one fewer.
fn passes_left(plan: &BenchmarkPlan, pass: u32, left: Nanos, whole: Nanos, weight: Nanos) -> Nanos {
    let most = if plan.stops_when_decided { 24 } else { 60 };
    let pass_time = if pass < OPENING_PASSES {
        (whole / 16)
            .clamp(OPENING_ROUND * weight, most / 2 * weight)
            .min((whole / 4).max(3 * weight))
    } else {
        (whole / 24).clamp(18 * weight, most * weight)
    };
    ((left + pass_time / 2) / pass_time).max(1)
}

/// Until `full_rounds_until`, a round gets its [`OPENING_FRAMES`] even if the pass runs over.
fn play_pass(
    session: &mut Session,
    trials: &mut Vec<Trial>,
    pass: u32,
    end: Nanos,
    full_rounds_until: Option<Nanos>,
) -> io::Result<()> {
    let mut order: Vec<usize> = (0..trials.len()).filter(|&index| trials[index].active).collect();
    session.rng.shuffle(&mut order);
    // The conditions take turns to go first, so that neither always follows the other's heat.
    order.sort_by_key(|&index| {
        if pass.is_multiple_of(2) { trials[index].load } else { !trials[index].load }
    });
    let going_on: Vec<_> =
        order.iter().map(|&index| (trials[index].method, trials[index].rate)).collect();
    for trial in &mut *trials {
        trial.resting = !going_on.contains(&(trial.method, trial.rate));
    }
    let mut weight_left: Nanos = order.iter().map(|&index| trials[index].weight).sum();
    let mut learning_left: Nanos = trials.iter().map(Trial::learning_time).sum();
    for index in order {
        if session.cancel.is_set() {
            break;
        }
        let trial = trials.remove(index);
        let before = session.now();
        session.host.set_load(trial.load)?;
        let now = session.now();
        session.note_delay(now - before, session.plan.loads.iter().copied().max().unwrap_or(0));
        let shared = i128::from(end - now - learning_left);
        let time = (shared * i128::from(trial.weight) / i128::from(weight_left)) as Nanos;
        weight_left -= trial.weight;
        learning_left -= trial.learning_time();
        let is_full = full_rounds_until.is_some_and(|until| now < until);
        let round = RoundOrder {
            end: now + time + trial.learning_time(),
            least_frames: if is_full { OPENING_FRAMES } else { 1 },
            unhurried: session.plan.duration() >= UNHURRIED * session.plan.least_pacing(),
            cancel: session.cancel.clone(),
        };
        let round_end = round.end;
        let trial = on_thread(session.host, index, move |clock| trial.take(&round, clock))??;
        // A pause may also come while the round is handed to its thread, where no frame sees it.
        let longest_round = Nanos::from(4 * OPENING_FRAMES) * session.plan.frame_time(trial.rate);
        let overrun =
            session.now() - round_end.max(now) - Nanos::from(trial.load + 1) * longest_round;
        session.note_delay(trial.samples.longest_delay.max(overrun), trial.load);
        session.report_progress(&format!("Pacing: {}", trial.method));
        trials.insert(index, trial);
    }
    session.measurements.pacing =
        trials.iter().filter_map(|trial| trial.row(session.plan.tolerance)).collect();
    session.report("Pacing");
    Ok(())
}
