//! A host that sleeps as a measured one did.

use super::Refusal;
use super::models::next_tick;
use crate::measure::{Measurements, SleepPoint, condition_name};
use crate::stats::{Percentile, sorted};
use crate::time::{MICROSECOND, MILLISECOND, Nanos, Primitive, SECOND};

/// A figure from a file may be anything. No sleep that says something about pacing is longer.
const LONGEST: Nanos = 10 * SECOND;
/// How many samples stand in for a point that has only its percentiles.
const STAND_INS: u32 = 1_000;
/// A run measures about a hundred. The limit bounds the memory that stand-ins take.
const MOST_POINTS: usize = 5_000;
/// A shortest sleep under this is a slow wake-up, and not a timer's tick.
const FINEST_TICK: Nanos = 400 * MICROSECOND;
/// The usual ticks of 0.5, 1 and 15.625 ms are multiples of this.
const TICK_UNIT: Nanos = 125 * MICROSECOND;

/// The sleeps of one run under one load.
#[derive(Debug, Clone, PartialEq)]
pub struct Replay {
    curves: Vec<(Primitive, Curve)>,
    pub best_wait: Primitive,
    pub read_cost: Nanos,
    pub wake_cost: Nanos,
    pub load_threads: u32,
}

impl Replay {
    /// Under `load_threads`, or else the lightest load that was measured.
    pub fn new(measured: &Measurements, load_threads: Option<u32>) -> Result<Self, Refusal> {
        if measured.sleep.len() > MOST_POINTS {
            return Err(Refusal::Host(
                "it holds more than 5,000 points of sleep curves".to_owned(),
            ));
        }
        let mut loads = sorted(measured.sleep.iter().map(|point| point.load_threads));
        loads.dedup();
        let none = || {
            Refusal::Host(
                "it holds no measured sleeps; `tickscope bench -o FILE` makes a preset that does"
                    .to_owned(),
            )
        };
        let load_threads = load_threads
            .or(loads.first().copied())
            .filter(|_| !loads.is_empty())
            .ok_or_else(none)?;
        if !loads.contains(&load_threads) {
            let known: Vec<String> = loads.iter().take(8).map(u32::to_string).collect();
            return Err(Refusal::Host(format!(
                "it holds no sleeps for the condition `{}`; its numbers of busy threads are: {}",
                condition_name(load_threads),
                known.join(", ")
            )));
        }
        let curve = |primitive: Primitive| {
            Some((primitive, Curve::new(&measured.curve(primitive.id(), load_threads))?))
        };
        let curves: Vec<_> = Primitive::ALL.into_iter().filter_map(curve).collect();
        let first = curves.first().ok_or_else(none)?.0;
        let best_wait = measured.best_wait.as_deref().and_then(Primitive::from_id).unwrap_or(first);
        let read_cost = measured.clocks.first().map_or(0, |clock| clock.read_cost_ns as Nanos);
        Ok(Self {
            curves,
            best_wait,
            read_cost: read_cost.clamp(0, MILLISECOND),
            wake_cost: wake_cost(measured, load_threads).unwrap_or(0),
            load_threads,
        })
    }

    pub fn offers(&self, primitive: Primitive) -> bool {
        self.curves.iter().any(|curve| curve.0 == primitive)
    }

    pub fn wake(
        &self,
        primitive: Primitive,
        now: Nanos,
        deadline: Nanos,
        rng: &mut fastrand::Rng,
    ) -> Nanos {
        let (_, curve) =
            self.curves.iter().find(|curve| curve.0 == primitive).expect("it was opened");
        // A limiter that sleeps in a loop must get somewhere, whatever the file says.
        curve.wake(now, deadline, rng).max(now.midpoint(deadline) + 1)
    }
}

/// The CPU time of a frame that is one plain sleep.
fn wake_cost(measured: &Measurements, load_threads: u32) -> Option<Nanos> {
    let mut rows = measured.pacing.iter();
    let row =
        rows.find(|row| row.method == "sleep-deadline" && row.load_threads == load_threads)?;
    Some(((row.cpu_percent * 1e7 / row.achieved_fps) as Nanos).clamp(0, MILLISECOND))
}

/// One primitive's errors, by the length that was asked for.
#[derive(Debug, Clone, PartialEq)]
struct Curve {
    /// Each request, shortest first, with its errors in rising order.
    points: Vec<(Nanos, Vec<Nanos>)>,
    /// The timer's tick, if sleeps end on one. The errors then count from the tick.
    tick: Option<Nanos>,
    /// The rare, very late sleeps of every length, and their share of all sleeps. One among a dozen
    /// sleeps of its own length would otherwise come back in every twelfth.
    stalls: Vec<Nanos>,
    stall_share: f64,
}

impl Curve {
    fn new(measured: &[&SleepPoint]) -> Option<Self> {
        let mut points: Vec<(Nanos, Vec<Nanos>)> = Vec::new();
        for point in measured.iter().filter(|point| point.requested_us > 0.0) {
            let request = ((point.requested_us * 1e3) as Nanos).clamp(1, LONGEST);
            let errors = errors(point).into_iter().map(|error| error.clamp(-request, LONGEST));
            match points.last_mut() {
                Some(last) if last.0 == request => last.1.extend(errors),
                _ => points.push((request, errors.collect())),
            }
        }
        for (_, errors) in &mut points {
            errors.sort_unstable();
        }
        let tick = find_tick(&points);
        if let Some(tick) = tick {
            for (request, errors) in &mut points {
                *errors = sorted(errors.iter().map(|error| off_tick(*request + error, tick)));
            }
        }
        let samples: usize = points.iter().map(|point| point.1.len()).sum();
        let mut stalls = Vec::new();
        for (_, errors) in &mut points {
            let usual = (10 * Percentile::P50.of(errors)?).max(MILLISECOND);
            stalls.extend(errors.drain(errors.partition_point(|&error| error <= usual)..));
        }
        let stall_share = stalls.len() as f64 / samples as f64;
        (samples > 0).then_some(Self { points, tick, stalls, stall_share })
    }

    fn wake(&self, now: Nanos, deadline: Nanos, rng: &mut fastrand::Rng) -> Nanos {
        let error = if rng.f64() < self.stall_share {
            self.stalls[rng.usize(..self.stalls.len())]
        } else {
            self.usual_error(deadline - now, rng.f64())
        };
        self.tick.map_or(deadline, |tick| next_tick(deadline, tick)) + error
    }

    /// Takes the error at one `rank` from the requests on either side, and blends the two.
    fn usual_error(&self, request: Nanos, rank: f64) -> Nanos {
        let after = self.points.partition_point(|point| point.0 < request);
        let [(shorter, low), (longer, high)] =
            [after.saturating_sub(1), after.min(self.points.len() - 1)]
                .map(|index| &self.points[index])
                .map(|(request, errors)| (*request, errors[(rank * errors.len() as f64) as usize]));
        let weight = (request - shorter) as f64 / (longer - shorter).max(1) as f64;
        low + ((high - low) as f64 * weight) as Nanos
    }
}

/// A point's own samples, or else samples that have its percentiles.
fn errors(point: &SleepPoint) -> Vec<Nanos> {
    if !point.errors_ns.is_empty() {
        return point.errors_ns.clone();
    }
    let spread = &point.error_us;
    // With no p90, the tail is taken to be thin: a tenth of the way from the median to p99.
    let p90 = spread.p90.unwrap_or(spread.p50 + (spread.p99 - spread.p50) / 10.0);
    // With no minimum, the lower half is taken to mirror the upper, short of ending early.
    let min = spread.min.unwrap_or((2.0 * spread.p50 - p90).max(spread.p50.min(0.0)));
    let knots = [(0.0, min), (0.5, spread.p50), (0.9, p90), (0.99, spread.p99), (1.0, spread.max)];
    let at = |rank: f64| {
        let upper = knots.partition_point(|knot| knot.0 < rank).clamp(1, knots.len() - 1);
        let (low, high) = (knots[upper - 1], knots[upper]);
        low.1 + (high.1 - low.1) * (rank - low.0) / (high.0 - low.0)
    };
    (1..=STAND_INS)
        .map(|rank| (at(f64::from(rank) / f64::from(STAND_INS)) * 1e3) as Nanos)
        .collect()
}

/// Between two steps of a staircase, blending errors would be wrong by up to a tick. Sleeps taken
/// back to back on such a timer all last whole ticks, and the shortest lasts one.
fn find_tick(points: &[(Nanos, Vec<Nanos>)]) -> Option<Nanos> {
    let median =
        |(request, errors): &(Nanos, Vec<Nanos>)| Some(request + Percentile::P50.of(errors)?);
    let lengths: Vec<Nanos> = points.iter().filter_map(median).collect();
    let rough = *lengths.first()?;
    if rough < FINEST_TICK.max(2 * points[0].0) || lengths.len() < 3 {
        return None;
    }
    // Each longer sleep holds more ticks, and so gives the tick more exactly.
    let refine = |tick: Nanos, &length: &Nanos| {
        let ticks = (length + tick / 2) / tick;
        (ticks > 0 && off_tick(length, tick) <= tick / 8).then(|| length / ticks)
    };
    let tick = lengths.iter().try_fold(rough, refine).filter(|&tick| tick >= FINEST_TICK)?;
    let usual = next_tick(tick - TICK_UNIT / 2, TICK_UNIT);
    Some(if (tick - usual).abs() <= tick / 200 { usual } else { tick })
}

/// The distance from the nearest whole number of ticks.
fn off_tick(length: Nanos, tick: Nanos) -> Nanos {
    ((length + tick / 2) % tick - tick / 2).abs()
}
