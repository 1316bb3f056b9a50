//! One measured sleep curve, from which a sleep of any length can be drawn.

use super::models::next_tick;
use crate::base::stats::{median, sorted};
use crate::library::time::{MICROSECOND, MILLISECOND, Nanos, SECOND};
use crate::machine::measure::SleepPoint;

/// A figure from a file may be anything. No sleep that says something about pacing is longer.
const LONGEST: Nanos = 10 * SECOND;
/// How many samples stand in for a point that has only its percentiles.
const STAND_INS: u32 = 1_000;
/// A shortest sleep under this is a slow wake-up, and not a timer's tick.
const FINEST_TICK: Nanos = 400 * MICROSECOND;
/// The usual ticks of 0.5, 1 and 15.625 ms are multiples of this.
const TICK_UNIT: Nanos = 125 * MICROSECOND;

/// Neighbouring sleeps are alike, and a limiter's error is their difference. So samples are drawn
/// in the order of their measuring, in runs of this mean length.
const MEAN_RUN: u32 = 12;

/// The source of chance in a machine's sleeps.
#[derive(Debug, Clone)]
pub struct Dice {
    pub rng: fastrand::Rng,
    /// The place of the next sample in the order of measuring.
    place: u32,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), place: 0 }
    }

    fn next_place(&mut self) -> usize {
        let jump = self.rng.u32(..MEAN_RUN) == 0;
        self.place = if jump { self.rng.u32(..) } else { self.place.wrapping_add(1) };
        self.place as usize
    }
}

/// The usual errors at one length of sleep.
#[derive(Debug, Clone, PartialEq)]
struct Point {
    request: Nanos,
    /// In rising order.
    errors: Vec<Nanos>,
    /// Each one's rank from 0 to 1, in the order of measuring.
    ranks: Vec<f64>,
}

impl Point {
    fn new(request: Nanos, measured: &[Nanos]) -> Self {
        let errors = sorted(measured.iter().copied());
        let rank = |error: &Nanos| {
            (errors.partition_point(|other| other < error) as f64 + 0.5) / errors.len() as f64
        };
        Self { request, ranks: measured.iter().map(rank).collect(), errors }
    }

    fn at(&self, rank: f64) -> Nanos {
        self.errors[(rank * self.errors.len() as f64) as usize]
    }
}

/// One primitive's errors, by the length that was asked for.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    /// Shortest first.
    points: Vec<Point>,
    /// The timer's tick, if sleeps end on one. The errors then count from the tick.
    tick: Option<Nanos>,
    /// The rare, very late sleeps of every length, and their share of all sleeps. One among a dozen
    /// sleeps of its own length would otherwise come back in every twelfth.
    stalls: Vec<Nanos>,
    stall_share: f64,
}

impl Curve {
    /// From points in rising order of length, if any of them is of use.
    pub fn new(measured: &[&SleepPoint]) -> Option<Self> {
        let mut sweeps: Vec<(Nanos, Vec<Nanos>)> = Vec::new();
        for point in measured.iter().filter(|point| point.requested_us > 0.0) {
            let request = ((point.requested_us * 1e3) as Nanos).clamp(1, LONGEST);
            let errors = errors(point).into_iter().map(|error| error.clamp(-request, LONGEST));
            match sweeps.last_mut() {
                Some(last) if last.0 == request => last.1.extend(errors),
                _ => sweeps.push((request, errors.collect())),
            }
        }
        let tick = find_tick(&sweeps);
        let samples: usize = sweeps.iter().map(|sweep| sweep.1.len()).sum();
        let (mut points, mut stalls) = (Vec::new(), Vec::new());
        for (request, mut errors) in sweeps {
            if let Some(tick) = tick {
                errors = errors.iter().map(|error| off_tick(request + error, tick)).collect();
            }
            let usual = (10 * median(errors.iter().copied())?).max(MILLISECOND);
            stalls.extend(errors.extract_if(.., |error| *error > usual));
            points.push(Point::new(request, &errors));
        }
        let stall_share = stalls.len() as f64 / samples as f64;
        (samples > 0).then_some(Self { points, tick, stalls, stall_share })
    }

    pub fn wake(&self, now: Nanos, deadline: Nanos, dice: &mut Dice) -> Nanos {
        let error = if dice.rng.f64() < self.stall_share {
            self.stalls[dice.rng.usize(..self.stalls.len())]
        } else {
            self.usual_error(deadline - now, dice.next_place())
        };
        self.tick.map_or(deadline, |tick| next_tick(deadline, tick)) + error
    }

    /// Takes a sample from the nearest length, and blends it with the one of the same rank from the
    /// length on the other side.
    fn usual_error(&self, request: Nanos, place: usize) -> Nanos {
        let after = self.points.partition_point(|point| point.request < request);
        let shorter = &self.points[after.saturating_sub(1)];
        let longer = self.points.get(after).unwrap_or(shorter);
        let weight =
            (request - shorter.request) as f64 / (longer.request - shorter.request).max(1) as f64;
        let ranks = if weight < 0.5 { &shorter.ranks } else { &longer.ranks };
        let rank = ranks[place % ranks.len()];
        shorter.at(rank) + ((longer.at(rank) - shorter.at(rank)) as f64 * weight) as Nanos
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
    let stand_in = |rank| (at(f64::from(rank) / f64::from(STAND_INS)) * 1e3) as Nanos;
    let mut errors: Vec<Nanos> = (1..=STAND_INS).map(stand_in).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut errors);
    errors
}

/// Between two steps of a staircase, blending errors would be wrong by up to a tick. Sleeps taken
/// back to back on such a timer all last whole ticks, and the shortest lasts one.
fn find_tick(points: &[(Nanos, Vec<Nanos>)]) -> Option<Nanos> {
    let lengths: Vec<Nanos> = points
        .iter()
        .filter_map(|(request, errors)| Some(request + median(errors.iter().copied())?))
        .collect();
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
