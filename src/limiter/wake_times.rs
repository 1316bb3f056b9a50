//! Choosing how early to wake, by weighing the CPU that it costs against the chance of being late.

use super::oversleep::{GRACE, MOST_BINS, Oversleeps};
use crate::time::{MICROSECOND, Nanos};

/// The longest nap. In so short a sleep a core stays out of its deep idle states, so on most hosts
/// it wakes more promptly than from a long one. Whether this host does is measured.
pub const NAP: Nanos = 400 * MICROSECOND;

/// The CPU time that one late frame is worth, in usual oversleeps of the long sleep. An oversleep is
/// near what a wake-up costs, so a point of on-time share may cost a wake-up or two a frame.
///
/// A price, unlike a percentile, does not chase the long delays of a busy machine, where spinning
/// more only gets the thread preempted more.
const PRICE: Nanos = 140;

/// Once nine waits in ten are on time, a wait may cost at most the price over this. With the sleep
/// itself, that comes to about three times what a plain sleep costs.
const LAVISH: Nanos = 100;

/// Where wake-ups are very prompt, as on a busy core, those two would forgo accuracy that costs
/// next to nothing. So a late frame is worth at least this many waits' allowance, and the allowance
/// over [`TRIFLE`] is never lavish.
const LEAST_PRICE: Nanos = 4;
const TRIFLE: Nanos = 32;

/// No timer is this much later than usual, but a thread that waits for its core is.
const HELD_UP: Nanos = 1_000 * MICROSECOND;

/// How to spend a wait.
#[derive(Debug, Clone, Copy, Default)]
pub struct WakeTimes {
    /// The long sleep ends this long before the deadline.
    pub lead: Nanos,
    /// How to nap from there, where naps have proved prompt.
    pub naps: Option<Naps>,
    /// Whether many wake-ups will be late all the same.
    pub outpriced: bool,
    /// Whether wake-ups are now and then held up as they are by other threads.
    pub contended: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Naps {
    /// The last nap ends this long before the deadline.
    pub margin: Nanos,
    /// A shorter nap would cost more than spinning through it.
    pub shortest: Nanos,
    /// The CPU time of one wake-up. A nap's usual lateness is mostly that, so it stands in for it.
    wake_cost: Nanos,
    /// The spin after the last nap, on average.
    spin: Nanos,
}

impl Naps {
    /// The number of naps to take with `left` to go.
    pub fn count(&self, left: Nanos) -> Nanos {
        let span = left - self.margin;
        if span < self.shortest { 0 } else { (span + NAP - 1) / NAP }
    }

    fn cost(&self, left: Nanos) -> Nanos {
        match self.count(left) {
            0 => left,
            naps => (naps * self.wake_cost + self.spin).min(left),
        }
    }
}

impl WakeTimes {
    /// The best wake times for these sleeps, spending at most `allowance` on a wait on average.
    pub fn choose(long: &Oversleeps, short: &Oversleeps, allowance: Nanos) -> Self {
        let price = (PRICE * long.quantile(0.5).max(short.quantile(0.5)))
            .max(LEAST_PRICE.saturating_mul(allowance));
        // A nap that overruns by much of its own length has waited for a timer tick.
        let naps = (short.count() >= 3.0 && short.quantile(0.8) <= NAP / 3).then(|| {
            let best = best_margin(short, price, allowance, |left| left);
            let wake_cost = short.quantile(0.5).max(GRACE);
            Naps {
                margin: best.margin,
                shortest: wake_cost + ((best.miss_chance * price as f32) as Nanos).min(NAP / 3),
                wake_cost,
                spin: best.cost,
            }
        });
        let best =
            best_margin(long, price, allowance, |left| naps.map_or(left, |naps| naps.cost(left)));
        // A longer nap costs no more than a shorter one, so a usual wake-up's naps are filled out.
        let usual = long.quantile(0.25);
        let filled = naps.map_or(0, |naps| match naps.count(best.margin - usual) {
            0 => 0,
            count => usual + naps.margin + count * NAP - GRACE,
        });
        // One such delay in a few hundred sleeps is worth a thread setting, given the CPU to spare.
        let contended =
            long.quantile(0.997) > long.quantile(0.5) + HELD_UP && allowance >= HELD_UP / 4;
        Self {
            lead: best.margin.max(filled),
            naps,
            contended,
            outpriced: long.count() >= 4.0 && best.miss_chance > 0.2,
        }
    }
}

#[derive(Clone, Copy)]
struct Choice {
    margin: Nanos,
    cost: Nanos,
    miss_chance: f32,
}

/// The affordable margin with the least sum of CPU time and priced lateness. `cost_of` gives the
/// CPU time of waiting out what is left after a wake-up.
fn best_margin(
    sleeps: &Oversleeps,
    price: Nanos,
    allowance: Nanos,
    cost_of: impl Fn(Nanos) -> Nanos,
) -> Choice {
    let mut bins = [(0, 0.0); MOST_BINS];
    let used = bins.iter_mut().zip(sleeps.bins()).map(|(slot, bin)| *slot = bin).count();
    let bins = &bins[..used];
    let weigh = |margin: Nanos| {
        let hits = bins.iter().take_while(|(oversleep, _)| *oversleep <= margin + GRACE);
        let (cost, hit_chance) =
            hits.fold((0.0, 0.0), |(cost, hit_chance), &(oversleep, chance)| {
                (cost + chance * cost_of((margin - oversleep).max(0)) as f32, hit_chance + chance)
            });
        Choice { margin, cost: cost as Nanos, miss_chance: 1.0 - hit_chance }
    };
    let total = |choice: Choice| choice.cost as f32 + choice.miss_chance * price as f32;
    let mut best = weigh(0);
    for choice in bins.iter().map(|(oversleep, _)| weigh((oversleep - GRACE).max(0))) {
        let lavish =
            choice.cost > (price / LAVISH).max(allowance / TRIFLE) && best.miss_chance < 0.1;
        if lavish || choice.cost > allowance || choice.cost as f32 > total(best) {
            break;
        }
        if total(choice) < total(best) {
            best = choice;
        }
    }
    // A few samples understate the latest wake-up, so a young memory gets some room.
    let padded = weigh(best.margin + (best.margin as f32 * 4.0 / (sleeps.count() + 4.0)) as Nanos);
    if padded.cost <= allowance { padded } else { best }
}
