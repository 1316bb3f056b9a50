//! A host that sleeps as a measured one did.

use super::Refusal;
use super::curve::{Curve, Dice};
use crate::base::stats::sorted;
use crate::library::time::{MILLISECOND, Nanos, Primitive};
use crate::machine::measure::Measurements;

/// A run measures about a hundred. The limit bounds the memory that stand-ins take.
const MOST_POINTS: usize = 5_000;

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
    /// Under `load_threads`, or else the lightest load under which limiters were measured. Every
    /// run also has idle sleeps, but those say little of a run that paced only under load.
    pub fn new(measured: &Measurements, load_threads: Option<u32>) -> Result<Self, Refusal> {
        if measured.sleep.len() > MOST_POINTS {
            return Err(Refusal::Host(
                "it holds more than 5,000 sets of measured sleeps, which is the limit".to_owned(),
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
        let paced = |load: &&u32| measured.pacing.iter().any(|row| row.load_threads == **load);
        let usual = *loads.iter().find(paced).or(loads.first()).ok_or_else(none)?;
        let load_threads = load_threads.unwrap_or(usual);
        if !loads.contains(&load_threads) {
            let known: Vec<String> = loads.iter().take(8).map(u32::to_string).collect();
            return Err(Refusal::Host(format!(
                "it holds no sleeps measured with {load_threads} busy threads; give `--load` one of \
                 these: {}",
                known.join(", ")
            )));
        }
        let curve = |primitive: Primitive| {
            Some((primitive, Curve::new(&measured.curve(primitive.id(), load_threads))?))
        };
        let curves: Vec<_> = Primitive::ALL.iter().copied().filter_map(curve).collect();
        let first = curves.first().ok_or_else(none)?.0;
        let best_wait =
            measured.best_wait.as_deref().and_then(|id| id.parse().ok()).unwrap_or(first);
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
        dice: &mut Dice,
    ) -> Nanos {
        let (_, curve) =
            self.curves.iter().find(|curve| curve.0 == primitive).expect("it was opened");
        // A limiter that sleeps in a loop must get somewhere, whatever the file says.
        curve.wake(now, deadline, dice).max(now.midpoint(deadline) + 1)
    }
}

/// The CPU time of a frame that is one plain sleep.
fn wake_cost(measured: &Measurements, load_threads: u32) -> Option<Nanos> {
    let mut rows = measured.pacing.iter();
    let row =
        rows.find(|row| row.method == "sleep-deadline" && row.load_threads == load_threads)?;
    Some(((row.cpu_percent * 1e7 / row.achieved_fps) as Nanos).clamp(0, MILLISECOND))
}
