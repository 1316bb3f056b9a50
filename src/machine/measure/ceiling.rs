//! Each method's highest holdable rate: predicted from its sleep curve, then tried.

use super::cancel::Cancel;
use super::round::{Loop, Samples};
use super::session::Session;
use super::{HoldableRate, Measurements, Work, margin_from_curve};
use crate::base::Extra;
use crate::library::limiter::{Method, Tuning};
use crate::library::time::{Clock, HostModel, MILLISECOND, Nanos, Primitive, Rate, VirtualClock};

const USUAL_RATES: [u64; 11] = [10_000, 5_000, 2_000, 1_000, 500, 360, 240, 144, 120, 60, 30];

/// Looser than the recommendation's limit, because a trial this short cannot tell 0.1%.
const TOLERANCE: f64 = 0.01;

/// A host on which every sleep ends as late as the median of the nearest measured length.
struct Medians<'a> {
    measurements: &'a Measurements,
    best_wait: Primitive,
}

impl HostModel for Medians<'_> {
    fn wake(&mut self, primitive: Primitive, now: Nanos, deadline: Nanos) -> Nanos {
        let asked_us = (deadline - now).max(1) as f64 / 1e3;
        let curve = self
            .measurements
            .sleep
            .iter()
            .filter(|point| point.method == primitive.id() && point.load_threads == 0);
        let nearest = curve.min_by_key(|point| {
            (point.requested_us.max(asked_us) / point.requested_us.min(asked_us) * 1e3) as u64
        });
        deadline + nearest.map_or(0, |point| (point.error_us.p50 * 1e3) as Nanos)
    }

    fn best_wait(&self) -> Primitive {
        self.best_wait
    }
}

/// Finds the ceilings, stopping at `end`. A method that was not reached in time is left out.
pub fn find(
    session: &mut Session,
    methods: &[Method],
    tuning: Tuning,
    end: Nanos,
) -> Vec<HoldableRate> {
    let (measurements, cancel, best_wait) =
        (&session.measurements, session.cancel, session.host.clock().best_wait());
    let tuning_at = |rate: Rate| Tuning {
        margin: margin_from_curve(measurements, rate).unwrap_or(tuning.margin),
        ..tuning
    };
    let (mut ceilings, mut longest_delay) = (Vec::new(), 0);
    'methods: for &method in methods {
        let rates = USUAL_RATES.map(Rate::whole);
        let predicted = rates.iter().position(|&rate| {
            let mut model = VirtualClock::new(Medians { measurements, best_wait });
            holds(&mut model, method, rate, &tuning_at(rate), 60 * rate.period_ns(), cancel).0
        });
        if cancel.is_set() {
            break;
        }
        let mut confirmed = None;
        // A second try at each rate, since one stall spoils a trial.
        for &rate in rates[predicted.unwrap_or(rates.len())..].iter().flat_map(|rate| [rate, rate])
        {
            let time = (5 * rate.period_ns()).max(25 * MILLISECOND);
            session.host.reset();
            let clock = session.host.clock();
            if clock.now() + time > end || cancel.is_set() {
                continue 'methods;
            }
            let (held, delay) = holds(clock, method, rate, &tuning_at(rate), time, cancel);
            longest_delay = longest_delay.max(delay);
            if held {
                confirmed = Some(rate);
                break;
            }
        }
        ceilings.push(HoldableRate {
            method: method.id().to_owned(),
            predicted_fps: predicted.map(|index| rates[index]),
            confirmed_fps: confirmed,
            extra: Extra::new(),
        });
    }
    session.note_delay(longest_delay, 0);
    ceilings
}

/// Whether the method holds the rate for `time`, and the longest that a frame ran over.
fn holds(
    clock: &mut dyn Clock,
    method: Method,
    rate: Rate,
    tuning: &Tuning,
    time: Nanos,
    cancel: &Cancel,
) -> (bool, Nanos) {
    let Ok(mut pace) = method.start(rate, clock) else { return (false, 0) };
    let (end, period, mut samples) = (clock.now() + time, rate.period_ns(), Samples::default());
    let rng = &mut fastrand::Rng::with_seed(0);
    Loop {
        clock,
        pace: pace.as_mut(),
        tuning,
        period,
        work: Work::default(),
        rng,
        cancel,
        unhurried: false,
    }
    .run(1, 1, end, &mut samples);
    let expected = samples.frames.intervals().len() as f64 * period as f64;
    let error = samples.frames.intervals().iter().sum::<Nanos>() as f64 / expected - 1.0;
    (error.abs() <= TOLERANCE, samples.longest_delay)
}
