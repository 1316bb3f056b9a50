//! Pacing under every method, in shuffled rounds, with the time going to the contenders.

use std::io;

use super::contenders::{self, Stage};
use super::round::{Loop, Samples};
use super::run::Session;
use super::{Extra, Pacing, Presenting, Spread, margin_from_curve, sleeps, standings};
use crate::limiter::{Method, Pace, Tuning};
use crate::time::{MILLISECOND, Nanos, Rate, SECOND};

/// Passes that every method takes part in. Two are the fewest that show a spread.
const OPENING_PASSES: u32 = 2;

/// The frames in which `adaptive` learns the host before it is first measured, given the time.
const LEARNING_FRAMES: Nanos = 30;

/// One method at one rate under one load. Its limiter lives on from round to round.
struct Entrant {
    method: Method,
    rate: Rate,
    load: u32,
    tuning: Tuning,
    pace: Box<dyn Pace>,
    samples: Samples,
    /// The length of its rounds, relative to the others'. A slow rate needs longer ones.
    weight: Nanos,
    active: bool,
    /// Whether its method sat out the last pass in every condition.
    resting: bool,
}

/// Paces until `end`, and keeps `session.measurements.pacing` up to date as it goes.
pub fn play(
    session: &mut Session,
    methods: &[Method],
    tuning: Tuning,
    end: Nanos,
) -> io::Result<()> {
    let plan = session.plan;
    let mut entrants = Vec::new();
    for &rate in &plan.rates {
        let tuning = Tuning {
            margin: margin_from_curve(&session.measurements, rate).unwrap_or(tuning.margin),
            ..tuning
        };
        for (&load, &method) in
            plan.loads.iter().flat_map(|load| methods.iter().map(move |method| (load, method)))
        {
            let pace = method.start(rate, session.rig.clock()).map_err(io::Error::other)?;
            let weight = plan.frame_time(rate).max(8 * MILLISECOND);
            let samples = Samples::default();
            entrants.push(Entrant {
                method,
                rate,
                load,
                tuning,
                pace,
                samples,
                weight,
                active: true,
                resting: false,
            });
        }
    }
    let whole = end - session.now();
    for pass in 0.. {
        let weight: Nanos =
            entrants.iter().filter(|entrant| entrant.active).map(|entrant| entrant.weight).sum();
        let left = end - session.now();
        if session.cancel.is_set() || weight == 0 || (pass > 0 && left < 2 * weight) {
            break;
        }
        let passes_left = passes_left(pass, left, whole, weight);
        let pass_end = session.now() + left / passes_left;
        if plan.loads.contains(&0) && passes_left > 1 {
            session.rig.set_load(0)?;
            sleeps::top_up(session, left / passes_left / 10);
        }
        play_pass(session, &mut entrants, pass, pass_end)?;
        if pass + 1 >= OPENING_PASSES && passes_left > 1 {
            let stage = if 2 * (end - session.now()) > whole {
                Stage::Heats
            } else {
                Stage::Final { pass }
            };
            for &rate in &plan.rates {
                let ranked = standings(&session.measurements, rate, plan.tolerance);
                for entrant in entrants.iter_mut().filter(|entrant| entrant.rate == rate) {
                    entrant.active =
                        contenders::goes_on(&ranked, entrant.method.id(), entrant.load, stage);
                }
            }
        }
    }
    Ok(())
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
    entrants: &mut [Entrant],
    pass: u32,
    end: Nanos,
) -> io::Result<()> {
    let mut order: Vec<usize> =
        (0..entrants.len()).filter(|&index| entrants[index].active).collect();
    session.rng.shuffle(&mut order);
    // The conditions take turns to go first, so that neither always follows the other's heat.
    order.sort_by_key(|&index| {
        if pass.is_multiple_of(2) { entrants[index].load } else { !entrants[index].load }
    });
    let going_on: Vec<_> =
        order.iter().map(|&index| (entrants[index].method, entrants[index].rate)).collect();
    for entrant in &mut *entrants {
        entrant.resting = !going_on.contains(&(entrant.method, entrant.rate));
    }
    let mut weight_left: Nanos = order.iter().map(|&index| entrants[index].weight).sum();
    for index in order {
        if session.cancel.is_set() {
            break;
        }
        let entrant = &mut entrants[index];
        session.rig.set_load(entrant.load)?;
        session.rig.reset();
        entrant.method.open(session.rig.clock()).map_err(io::Error::other)?;
        let (now, period) = (session.now(), entrant.rate.period_ns());
        let time =
            (i128::from(end - now) * i128::from(entrant.weight) / i128::from(weight_left)) as Nanos;
        weight_left -= entrant.weight;
        let learns = entrant.method == Method::Adaptive && pass == 0;
        let learning =
            (session.plan.duration() / 100).min(SECOND) / session.plan.frame_time(entrant.rate);
        let warm_up = if learns { learning.clamp(1, LEARNING_FRAMES) } else { 1 };
        Loop {
            clock: session.rig.clock(),
            pace: entrant.pace.as_mut(),
            tuning: &entrant.tuning,
            period,
            work: session.plan.work,
            rng: &mut session.rng,
            cancel: session.cancel,
        }
        .run(warm_up as u32, now + time + (warm_up - 1) * period, &mut entrant.samples);
        session.report_progress(&format!("Pacing: {}", entrant.method));
    }
    session.measurements.pacing =
        entrants.iter().filter_map(|entrant| entrant.row(session.plan.tolerance)).collect();
    session.report("Pacing");
    Ok(())
}

impl Entrant {
    fn row(&self, tolerance: Nanos) -> Option<Pacing> {
        let Samples { intervals, work_end_intervals, work_time, rounds } = &self.samples;
        let mut row = Pacing::new(
            self.method.id(),
            self.rate,
            self.load,
            intervals.clone(),
            rounds.clone(),
            tolerance,
        )?;
        row.dropped_early = self.resting;
        row.budget_limited = self.pace.budget_limited();
        if self.method == Method::Hybrid {
            row.margin_us = Some(self.tuning.margin as f64 / 1e3);
            row.spin = Some(self.tuning.spin.id().to_owned());
        }
        let period = self.rate.period_ns();
        row.presenting = Spread::of(
            work_end_intervals.iter().map(|interval| (interval - period).abs()),
        )
        .map(|error| Presenting {
            wait_after_error_us: error,
            wait_after_latency_ms: *work_time as f64 / 1e6 / intervals.len() as f64,
            wait_before_latency_ms: 1e3 / row.achieved_fps,
            wait_after_intervals_ns: work_end_intervals.clone(),
            extra: Extra::new(),
        });
        Some(row)
    }
}
