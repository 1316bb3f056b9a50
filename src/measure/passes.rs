//! Pacing under every method, in shuffled rounds, with the time going to the contenders.

use std::io;

use super::contenders::{self, Stage};
use super::round::Samples;
use super::session::Session;
use super::trial::{RoundOrder, Trial};
use super::{BenchmarkPlan, margin_from_curve, sleeps, standings};
use crate::limiter::{Method, Tuning};
use crate::time::{MILLISECOND, Nanos, Rate, SECOND};

/// Passes that every method takes part in. Two are the fewest that show a spread.
const OPENING_PASSES: u32 = 2;

/// The share of the time before [`Stage::Final`].
const HEATS_PERCENT: Nanos = 40;

/// The frames in which `adaptive` learns the host before it is first measured, given the time.
const LEARNING_FRAMES: Nanos = 30;

/// A run this many times the shortest possible can make up for rounds that run over.
const UNHURRIED: Nanos = 8;

/// Paces until `end`, and keeps `session.measurements.pacing` up to date as it goes.
pub fn play(
    session: &mut Session,
    methods: &[Method],
    tuning: Tuning,
    end: Nanos,
) -> io::Result<()> {
    let plan = session.plan;
    let mut trials = Vec::new();
    for &rate in &plan.rates {
        let tuning = Tuning {
            margin: margin_from_curve(&session.measurements, rate).unwrap_or(tuning.margin),
            ..tuning
        };
        for (&load, &method) in
            plan.loads.iter().flat_map(|load| methods.iter().map(move |method| (load, method)))
        {
            let pace = method.start(rate, session.host.clock()).map_err(io::Error::other)?;
            let weight = plan.frame_time(rate).max(8 * MILLISECOND);
            trials.push(Trial {
                method,
                rate,
                load,
                tuning,
                work: plan.work,
                pace,
                rng: session.rng.fork(),
                samples: Samples::default(),
                learning: if method == Method::Adaptive { learning_frames(plan, rate) } else { 0 },
                weight,
                active: true,
                resting: false,
            });
        }
    }
    let whole = end - session.now();
    for pass in 0.. {
        let weight: Nanos =
            trials.iter().filter(|trial| trial.active).map(|trial| trial.weight).sum();
        let left = end - session.now();
        if session.cancel.is_set() || weight == 0 || (pass > 0 && left < 2 * weight) {
            break;
        }
        let passes_left = passes_left(pass, left, whole, weight);
        let learning: Nanos = trials.iter().map(Trial::learning_time).sum();
        let pass_end = session.now() + learning + (left - learning) / passes_left;
        if plan.loads.contains(&0) && passes_left > 1 {
            session.host.set_load(0)?;
            sleeps::top_up(session, left / passes_left / 10);
        }
        play_pass(session, &mut trials, pass, pass_end)?;
        if pass + 1 >= OPENING_PASSES && passes_left > 1 {
            let played = whole - (end - session.now());
            let stage = if 100 * played < HEATS_PERCENT * whole {
                Stage::Heats
            } else {
                Stage::Final { pass }
            };
            for &rate in &plan.rates {
                let ranked = standings(&session.measurements, rate, plan.tolerance);
                for trial in trials.iter_mut().filter(|trial| trial.rate == rate) {
                    trial.active =
                        contenders::goes_on(&ranked, trial.method.id(), trial.load, stage);
                }
            }
        }
    }
    Ok(())
}

/// The frames of learning that the run can spare, beyond the warm-up that every round has.
fn learning_frames(plan: &BenchmarkPlan, rate: Rate) -> u32 {
    let learners = (plan.rates.len() * plan.loads.len()) as Nanos;
    let spare = (plan.duration() - plan.least_pacing()) / 4 / learners;
    let time = (plan.duration() / 100).min(SECOND).min(spare);
    (time / plan.frame_time(rate)).clamp(1, LEARNING_FRAMES) as u32 - 1
}

/// How many passes like the next would fill the time that is left. Opening rounds are about 8 frames
/// at 60 fps and later ones about 18; a long run has longer rounds, and a short one has fewer.
fn passes_left(pass: u32, left: Nanos, whole: Nanos, weight: Nanos) -> Nanos {
    let pass_time = if pass < OPENING_PASSES {
        (whole / 12).clamp(8 * weight, 30 * weight).min((whole / 3).max(3 * weight))
    } else {
        (whole / 24).clamp(18 * weight, 60 * weight)
    };
    ((left + pass_time / 2) / pass_time).max(1)
}

fn play_pass(
    session: &mut Session,
    trials: &mut Vec<Trial>,
    pass: u32,
    end: Nanos,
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
        session.host.set_load(trial.load)?;
        let (now, method) = (session.now(), trial.method);
        let shared = i128::from(end - now - learning_left);
        let time = (shared * i128::from(trial.weight) / i128::from(weight_left)) as Nanos;
        weight_left -= trial.weight;
        learning_left -= trial.learning_time();
        let turn = RoundOrder {
            thread: index,
            end: now + time + trial.learning_time(),
            unhurried: session.plan.duration() >= UNHURRIED * session.plan.least_pacing(),
            cancel: session.cancel.clone(),
        };
        trials.insert(index, session.host.play(trial, turn)?);
        session.report_progress(&format!("Pacing: {method}"));
    }
    session.measurements.pacing =
        trials.iter().filter_map(|trial| trial.row(session.plan.tolerance)).collect();
    session.report("Pacing");
    Ok(())
}
