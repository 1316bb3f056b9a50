//! The sleep curve: how late each primitive ends, for each length of sleep.

use super::session::Session;
use super::{SleepPoint, Spread};
use crate::base::Extra;
use crate::library::time::{MICROSECOND, Nanos, Primitive};

pub const IDLE_SWEEP_US: &[Nanos] =
    &[50, 100, 250, 500, 1_000, 2_000, 4_000, 8_000, 16_000, 33_000];
pub const LOADED_SWEEP_US: &[Nanos] = &[100, 1_000, 8_000];

/// Enough for a p99, and few enough to keep a preset small.
const MOST_SAMPLES: usize = 300;

/// Points take turns this many times, so that a noisy moment is spread over all of them.
const PASSES: Nanos = 4;

struct Point {
    primitive: Primitive,
    requested: Nanos,
    weight: Nanos,
    spent: Nanos,
    errors: Vec<Nanos>,
}

/// The length nearest a frame's own wait. It gets most time, as the margin and replay rest on it.
fn frame_length(session: &Session, lengths_us: &[Nanos]) -> Nanos {
    let wait = session.plan.rates[0].period_ns() - session.plan.work.mean();
    lengths_us
        .iter()
        .map(|us| us * MICROSECOND)
        .min_by_key(|length| (length - wait).abs())
        .unwrap_or(wait)
}

/// Adds about `time` of sleeps to the idle curves' frame-length points. A host drifts, so those
/// points describe the pacing only if they are sampled among its rounds.
pub fn top_up(session: &mut Session, time: Nanos) {
    let (requested, primitives) = (frame_length(session, IDLE_SWEEP_US), session.host.primitives());
    let share = time / primitives.len() as Nanos;
    for &primitive in primitives.iter().filter(|_| share >= requested) {
        let mut more = Point {
            primitive,
            requested,
            weight: 1,
            spent: 0,
            errors: Vec::with_capacity(MOST_SAMPLES),
        };
        sample(session, &mut more, share, MOST_SAMPLES / 10);
        session.note_delay(more.errors.iter().copied().max().unwrap_or(0), 0);
        let same = |point: &&mut SleepPoint| {
            point.method == primitive.id()
                && point.load_threads == 0
                && (point.requested_us * 1e3) as Nanos == requested
        };
        if let Some(point) = session.measurements.sleep.iter_mut().find(same) {
            point.errors_ns.append(&mut more.errors);
            point.error_us =
                Spread::of(point.errors_ns.iter().copied()).unwrap_or(point.error_us.clone());
        }
    }
}

/// Sweeps every primitive over `lengths_us` in about `time`, under the load that is running.
pub fn sweep(
    session: &mut Session,
    lengths_us: &[Nanos],
    load_threads: u32,
    time: Nanos,
) -> Vec<SleepPoint> {
    let nearest = frame_length(session, lengths_us);
    let mut points = Vec::new();
    for &primitive in session.host.primitives() {
        points.extend(lengths_us.iter().map(|us| Point {
            primitive,
            requested: us * MICROSECOND,
            weight: if us * MICROSECOND == nearest { 3 } else { 1 },
            spent: 0,
            errors: Vec::with_capacity(MOST_SAMPLES),
        }));
    }
    let share = time / points.iter().map(|point| point.weight).sum::<Nanos>().max(1);
    let end = session.now() + time;
    let mut order: Vec<usize> = (0..points.len()).collect();
    for pass in 1..=PASSES {
        session.rng.shuffle(&mut order);
        for &index in &order {
            let point = &mut points[index];
            if pass == 1 || session.now() < end {
                sample(
                    session,
                    point,
                    share * point.weight * pass / PASSES,
                    MOST_SAMPLES * pass as usize / PASSES as usize,
                );
            }
        }
        session.report("Sleep accuracy");
    }
    let errors = points.iter().flat_map(|point| &point.errors);
    session.note_delay(errors.copied().max().unwrap_or(0), load_threads);
    let finish = |point: Point| {
        Some(SleepPoint {
            method: point.primitive.id().to_owned(),
            requested_us: point.requested as f64 / 1e3,
            load_threads,
            error_us: Spread::of(point.errors.iter().copied())?,
            errors_ns: point.errors,
            extra: Extra::new(),
        })
    };
    points.into_iter().filter_map(finish).collect()
}

/// Sleeps until the point has had `time` in all, or has `most` samples, but at least once.
fn sample(session: &mut Session, point: &mut Point, time: Nanos, most: usize) {
    session.host.reset();
    let (clock, cancel) = (session.host.clock(), session.cancel);
    if clock.open(point.primitive).is_err() {
        return;
    }
    if point.primitive == Primitive::Precise {
        clock.begin_precise(false);
    }
    while (point.errors.is_empty() || point.spent + point.requested <= time)
        && point.errors.len() < most
        && !cancel.is_set()
    {
        let start = clock.now();
        clock.sleep_until(point.primitive, start + point.requested);
        let slept = clock.now() - start;
        point.errors.push(slept - point.requested);
        point.spent += slept;
    }
    if point.primitive == Primitive::Precise {
        clock.end_precise();
        // Its settings outlast the sleep, and the threads that this one starts would inherit them.
        session.host.reset();
    }
}
