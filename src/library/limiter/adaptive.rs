//! The wait that learns the host: one long sleep, naps where they wake more promptly, a short spin.
//! Where other threads hold it up, the long sleep is taken in a few parts.

use super::hold_ups::HoldUps;
use super::oversleep::{GRACE, Oversleeps};
use super::pace::{Tuning, Wait};
use super::wake_times::{NAP, WakeTimes};
use crate::library::time::{Clock, Nanos, Primitive, Spin};

/// A memory with fewer samples than this changes fast, so wake times follow it wait by wait.
const YOUNG: f32 = 32.0;

/// Waits between two choices of wake times after that, and the most between two naps.
const REVIEW_EVERY: u32 = 32;

/// Unspent budget is saved up for this many waits.
const SAVINGS: Nanos = 16;

/// Long waits without a sleep after which all that was learnt is dropped.
const FORGET_AFTER: u32 = 120;

/// Ends the napping on a host whose sleeps return at once.
const MOST_NAPS: u32 = 64;

#[derive(Debug, Default)]
pub struct Adaptive {
    long: Oversleeps,
    short: Oversleeps,
    hold_ups: HoldUps,
    /// Whether each of the last two trial naps ended promptly. A host whose wake-ups are only slow
    /// passes that test. One that rounds a sleep up to half a millisecond does not.
    prompt_probes: [bool; 2],
    wake_times: WakeTimes,
    /// The allowance for which the wake times were chosen.
    allowance: Nanos,
    waits_since_review: u32,
    waits_since_nap: u32,
    /// Spinning done beyond the allowance. Past [`SAVINGS`] waits' worth, it must sleep instead.
    debt: Nanos,
    /// Long waits in a row that were all spin.
    sleepless: u32,
    /// Counts down from the last wait that the budget cut short.
    cut_lately: u32,
}

impl Adaptive {
    /// Runs before the sleep, where the time that it takes delays nothing.
    fn review(&mut self, allowance: Nanos) {
        self.waits_since_review += 1;
        let young = self.long.count() + self.short.count() < YOUNG
            || self.short.count() < 8.0 && self.waits_since_nap == 0;
        if young
            || self.waits_since_review >= REVIEW_EVERY
            || (allowance - self.allowance).abs() > self.allowance / 4
        {
            self.long.settle();
            self.short.settle();
            let steps = !self.prompt_probes.contains(&true);
            self.wake_times = WakeTimes::choose(&self.long, &self.short, steps, allowance);
            (self.allowance, self.waits_since_review) = (allowance, 0);
        }
    }

    /// Sleeps from `now` to `until`, learns from it, and returns the time.
    fn sleep(&mut self, clock: &mut dyn Clock, now: Nanos, until: Nanos) -> Nanos {
        clock.begin_precise(self.hold_ups.seen());
        clock.sleep_until(Primitive::Precise, until);
        // Restoring takes a moment, which is learnt as part of the oversleep.
        clock.end_precise();
        let woke = clock.now();
        if self.wake_times.fine_timers {
            self.hold_ups.record(until - now, woke - until);
        }
        let changed = if until - now <= NAP {
            self.waits_since_nap = 0;
            self.short.record(woke - until)
        } else {
            let changed = self.long.record(woke - until);
            if changed {
                (self.short, self.wake_times.naps) = (Oversleeps::default(), None);
            }
            changed
        };
        if changed || woke - until > self.wake_times.lead + GRACE && self.long.count() < 4.0 * YOUNG
        {
            self.waits_since_review = REVIEW_EVERY;
        }
        woke
    }

    /// Takes the early wake-ups on the way to `deadline`, if there are any, and returns the time.
    fn approach(&mut self, clock: &mut dyn Clock, mut now: Nanos, deadline: Nanos) -> Nanos {
        if !self.wake_times.fine_timers {
            return now;
        }
        let length = deadline - now;
        let mut left = length;
        while let Some(ahead) = self.hold_ups.next_wake(length, left) {
            now = self.sleep(clock, now, deadline - ahead);
            // A sleep that ends early must not be repeated for ever.
            left = ahead.min(deadline - now);
        }
        now
    }

    /// Whether to try a nap now, at the start of a wait, where waking late from it does no harm.
    fn should_probe(&self, left: Nanos) -> bool {
        let wanted = self.short.count() < 8.0 || self.waits_since_nap >= REVIEW_EVERY;
        wanted && left > self.wake_times.lead + 2 * (NAP + self.long.quantile(0.9))
    }
}

impl Wait for Adaptive {
    fn until(&mut self, clock: &mut dyn Clock, deadline: Nanos, period: Nanos, tuning: &Tuning) {
        let allowance = (tuning.cpu_budget * period as f64) as Nanos;
        self.review(allowance);
        self.waits_since_nap = self.waits_since_nap.saturating_add(1);
        self.cut_lately = self.cut_lately.saturating_sub(1);

        let start = clock.now();
        let mut now = start;
        if self.long.count() > 0.0 && self.should_probe(deadline - now) {
            now = self.sleep(clock, now, start + NAP / 2);
            self.prompt_probes = [now - start < NAP * 3 / 4, self.prompt_probes[0]];
        }
        now = self.approach(clock, now, deadline);
        let untried = self.long.count() == 0.0;
        let wake_at = deadline
            - if untried { allowance.min((deadline - now) / 2) } else { self.wake_times.lead };
        if wake_at - now > self.wake_times.naps.map_or(GRACE, |_| NAP) {
            now = self.sleep(clock, now, wake_at);
        }
        for _ in 0..MOST_NAPS {
            let Some(naps) = self.wake_times.naps.filter(|naps| naps.count(deadline - now) > 0)
            else {
                break;
            };
            let left = deadline - now;
            now = self.sleep(clock, now, now + (left - naps.margin) / naps.count(left));
        }
        if self.debt + (deadline - now) > SAVINGS.saturating_mul(allowance)
            && deadline - now > allowance + GRACE
        {
            now = self.sleep(clock, now, deadline - allowance);
            self.cut_lately = REVIEW_EVERY;
        }

        // What is never tried is never learnt again, so a long time spent spinning starts it afresh.
        self.sleepless =
            if now == start && deadline - now > 2 * NAP { self.sleepless + 1 } else { 0 };
        if self.sleepless >= FORGET_AFTER {
            *self = Self::default();
        }
        self.debt = (self.debt + (deadline - now).max(0) - allowance).max(0);
        clock.spin_until(deadline, Spin::Pause);
    }

    fn roughly_until(&mut self, clock: &mut dyn Clock, instant: Nanos, _: Nanos, _: &Tuning) {
        let start = clock.now();
        let now = self.approach(clock, start, instant);
        if now < instant {
            self.sleep(clock, now, instant);
        }
    }

    fn budget_limited(&self) -> bool {
        self.wake_times.outpriced || self.cut_lately > 0
    }
}
