//! Choosing how early to wake, by weighing the CPU that it costs against the chance of being late.

use super::hold_ups::HELD_UP;
use super::oversleep::{GRACE, MOST_BINS, Oversleeps};
use crate::library::time::{MICROSECOND, Nanos};

/// The longest nap. In so short a sleep a core stays out of its deep idle states, so on most hosts
/// it wakes more promptly than from a long one. Whether this host does is measured.
pub const NAP: Nanos = 400 * MICROSECOND;

/// Where sleeps end only at a timer's steps and the last one usually ends later than [`PROMPT`],
/// accuracy cannot be had cheaply. A late frame is then worth this many times the excess.
const COARSE_PRICE: Nanos = 200;
const PROMPT: Nanos = 25 * MICROSECOND;

/// About the default budget's allowance at 240 fps, where a wider margin soon costs as much as SDL3's.
const TIGHT_ALLOWANCE: Nanos = 400 * MICROSECOND;

/// What a wake-up is taken to cost at least. A busy core wakes a thread promptly, but the two
/// switches still took this long in a guest.
const LEAST_WAKE_COST: Nanos = 10 * MICROSECOND;

/// How to spend a wait.
#[derive(Debug, Clone, Copy, Default)]
pub struct WakeTimes {
    /// The long sleep ends this long before the deadline.
    pub lead: Nanos,
    /// How to nap from there, where naps have proved prompt.
    pub naps: Option<Naps>,
    /// Whether many wake-ups will be late all the same.
    pub outpriced: bool,
    /// Whether sleeps usually end so promptly that a very late one must have waited for its core.
    pub fine_timers: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Naps {
    /// The last nap ends this long before the deadline.
    pub margin: Nanos,
    /// A shorter nap would cost more than spinning through it.
    pub shortest: Nanos,
    /// The CPU time of one wake-up. About two thirds of a nap's usual lateness is that.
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
    /// `steps` says that even a nap of half the usual length ends late, so the timer has steps.
    ///
    /// One late frame is worth one allowance, and up to three where the allowance is not tight: with
    /// the default budget, one more wait in a hundred on time may cost 0.1 to 0.3% of a core. A price,
    /// unlike a percentile, does not chase the long delays of a busy machine, where spinning more
    /// only gets the thread preempted more.
    pub fn choose(long: &Oversleeps, short: &Oversleeps, steps: bool, allowance: Nanos) -> Self {
        // A nap that overruns by much of its own length has waited for a timer tick.
        let naps_are_prompt = short.count() >= 3.0 && short.quantile(0.8) <= NAP / 3;
        let last_sleep = if naps_are_prompt { short } else { long };
        let excess = if steps || !naps_are_prompt { last_sleep.quantile(0.5) - PROMPT } else { 0 };
        let price =
            (allowance + 2 * (allowance - TIGHT_ALLOWANCE).max(0)).max(COARSE_PRICE * excess);
        let naps = naps_are_prompt.then(|| {
            let best = best_margin(short, price, allowance, |left| left);
            let wake_cost = (short.quantile(0.5) * 2 / 3).max(LEAST_WAKE_COST);
            Naps {
                margin: best.margin,
                shortest: wake_cost + ((best.miss_chance * price as f32) as Nanos).min(NAP / 3),
                wake_cost,
                spin: best.cost,
            }
        });
        let best =
            best_margin(long, price, allowance, |left| naps.map_or(left, |naps| naps.cost(left)));
        Self {
            lead: best.margin,
            naps,
            fine_timers: has_fine_timers(long),
            outpriced: long.count() >= 4.0 && best.miss_chance > 0.2,
        }
    }
}

/// It goes by the median, since an overloaded machine holds up a third of all sleeps or more.
fn has_fine_timers(sleeps: &Oversleeps) -> bool {
    sleeps.count() >= 4.0 && sleeps.quantile(0.5) <= HELD_UP / 3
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
    // Hold-ups have a defence of their own, which costs less than a margin.
    let reach = if has_fine_timers(sleeps) { HELD_UP } else { Nanos::MAX };
    let margins = bins.iter().map(|(oversleep, _)| (oversleep - GRACE).max(0));
    for choice in margins.take_while(|&margin| margin <= reach).map(weigh) {
        if choice.cost > allowance || choice.cost as f32 > total(best) {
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
