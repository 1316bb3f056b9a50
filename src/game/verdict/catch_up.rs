//! Long frames that short ones repay.

use serde_json::json;

use super::usual_rate;
use crate::base::finding::{Finding, Kind};
use crate::base::frames::{blocks, total};
use crate::library::time::Nanos;

/// `catch-up`. `is_our_cap` says that Tickscope's own cap held the game.
pub fn catch_up(frames: &[Nanos], is_our_cap: bool) -> Option<Finding> {
    let mean = total(frames) / frames.len() as f64;
    let medians =
        blocks(frames).flat_map(|(block, median)| block.iter().map(move |_| median as f64));
    // When nearly every frame is long or short, only a mean that is a usual cap shows the period.
    let by_cap = |rule| usual_rate(mean).map(|_| Debts::of(frames, std::iter::repeat(mean), rule));
    let telling = |debts: &Debts| debts.are_telling(frames.len());
    let debts = Some(Debts::of(frames, medians, Rule::InFull))
        .filter(telling)
        .or_else(|| by_cap(Rule::Abruptly).filter(telling))
        .or_else(|| by_cap(Rule::InPart).filter(|d| telling(d) && keeps_schedule(frames, mean)))?;
    Some(Finding::of(
        Kind::CatchUp,
        json!({
            "repaid": debts.repaid, "long": debts.long, "average_fps": 1e9 / mean,
            "long_ns": debts.long_time / debts.repaid as f64,
            "short_ns": debts.short_time / debts.short as f64,
        }),
        "{repaid} of {long} long frames ({long_ns} on average) are followed at once by short \
         ones ({short_ns}) that make up the lost time. The average of {average_fps} fps looks \
         right, but motion stops and then jumps ahead.",
        if is_our_cap {
            "Tickscope's cap keeps its schedule after a late frame, so the long frames are the \
             fault. Try a lower cap, or lower the game's settings."
        } else {
            "Use the cap in the driver, MangoHud or RTSS instead. In the game's code, wake early \
             and spin until the deadline. After a late frame, restart the schedule instead of hurrying."
        },
    ))
}

/// Whether sixteen frames together vary far less than sixteen independent ones would.
pub fn keeps_schedule(frames: &[Nanos], mean: f64) -> bool {
    let squares = |length: usize| {
        frames.chunks(length).map(|run| (total(run) - run.len() as f64 * mean).powi(2)).sum::<f64>()
    };
    squares(16) < 0.2 * squares(1)
}

/// When a long frame counts as repaid.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    InFull,
    /// In full, and by few or very short frames. Any slow frames lift the mean above the rest, so
    /// against the mean a gentle repayment proves nothing.
    Abruptly,
    /// Abruptly, if only in part: where debts overlap, none is settled on its own.
    InPart,
}

#[derive(Default)]
struct Debts {
    long: usize,
    repaid: usize,
    /// The frames that did the repaying.
    short: usize,
    long_time: f64,
    short_time: f64,
}

impl Debts {
    /// Follows each long frame, given the period that each frame should have.
    fn of(frames: &[Nanos], periods: impl Iterator<Item = f64>, rule: Rule) -> Self {
        let mut debts = Self::default();
        for (at, (&frame, period)) in frames.iter().zip(periods).enumerate() {
            let debt = frame as f64 - period;
            if debt < (if rule == Rule::InPart { 0.5 } else { 0.3 } * period).max(2e6) {
                continue;
            }
            debts.long += 1;
            let after = &frames[at + 1..];
            let count =
                after.iter().take(32).take_while(|&&next| (next as f64) < 0.85 * period).count();
            let spent = total(&after[..count]);
            let paid = count as f64 * period - spent;
            let gentle = count > 2 && spent > 0.4 * period * count as f64;
            let enough =
                (paid - debt).abs() < 0.3 * debt || (rule == Rule::InPart && paid > debt / 4.0);
            if enough && (rule == Rule::InFull || !gentle) {
                debts.repaid += 1;
                debts.short += count;
                debts.long_time += frame as f64;
                debts.short_time += spent;
            }
        }
        debts
    }

    /// Chance repays a quarter at most, and even a good limiter is late now and then.
    fn are_telling(&self, frames: usize) -> bool {
        self.repaid >= 8 && self.repaid * 10 >= self.long * 6 && self.short * 125 >= frames
    }
}
