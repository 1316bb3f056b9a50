//! Long frames that short ones repay: a few at once, or many in a race after a pause.

use std::ops::Range;

use serde_json::json;

use super::lengths::{is_near, share, usual_rate};
use crate::base::finding::{Finding, Kind};
use crate::base::frames::{blocks, total};
use crate::base::stats::median;
use crate::library::time::{MILLISECOND, Nanos};

/// `catch-up`.
pub fn catch_up(frames: &[Nanos]) -> Option<Finding> {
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
        "In the game's code, wake early and spin until the deadline. After a late frame, restart the \
         schedule instead of hurrying.",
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

/// Whether these fast frames only win back the time of a pause just before them.
pub fn follows_a_pause(frames: &[Nanos], fast: &Range<usize>) -> bool {
    let paused =
        (fast.start.saturating_sub(5).max(5)..fast.start).find_map(|at| Race::from(frames, at));
    paused.is_some_and(|race| is_near(race.frames as f64, fast.len() as f64, 0.25))
}

/// `fast-forward`: after a pause, many short frames win the lost time back.
pub fn fast_forward(frames: &[Nanos], seconds_at: impl Fn(usize) -> f64) -> Option<Finding> {
    let mut at = 5;
    let mut races = Vec::new();
    while at < frames.len() {
        let is_jump = frames[at] >= 30 * MILLISECOND && frames[at] / 3 > frames[at - 1];
        let race = is_jump.then(|| Race::from(frames, at)).flatten();
        at += race.as_ref().map_or(1, |race| race.frames + 1);
        races.extend(race);
    }
    let worst = races.iter().max_by(|a, b| a.pause.total_cmp(&b.pause))?;
    let figures = json!({
        "pause_ns": worst.pause, "at_seconds": (seconds_at(worst.at) * 10.0).round() / 10.0,
        "fast_frames": worst.frames, "fast_fps": (worst.frames as f64 * 1e9 / worst.length).round(),
        "usual_fps": (1e9 / worst.usual).round(), "times": races.len(),
    });
    Some(Finding::of(
        Kind::FastForward,
        figures,
        "After a pause of {pause_ns} at {at_seconds} s, {fast_frames} frames ran at {fast_fps} \
         fps instead of {usual_fps}. The limiter kept its old schedule, and hurried to make up \
         the lost time. If the game moves by a fixed amount each frame, it ran too fast during \
         that time.",
        "In the game's code, restart the schedule from the current time whenever the loop is more \
         than one frame late.",
    ))
}

struct Race {
    /// The place of the pause's first frame.
    at: usize,
    usual: f64,
    pause: f64,
    /// The short frames, and their time.
    frames: usize,
    length: f64,
}

impl Race {
    /// Shorter races are `catch-up`.
    const FEWEST_FRAMES: usize = 8;

    fn from(frames: &[Nanos], at: usize) -> Option<Self> {
        let before = &frames[at.saturating_sub(31)..at];
        let usual = median(before.iter().copied())? as f64;
        // Only a limiter has a schedule to return to.
        if share(before, |frame| is_near(frame, usual, 0.12)) < 0.75 {
            return None;
        }
        let paused = frames[at..].iter().take_while(|&&frame| frame as f64 > 2.0 * usual).count();
        let (pause, after) = frames[at..].split_at(paused);
        let debt = total(pause) - paused as f64 * usual;
        let is_short = |frame: Nanos| (frame as f64) < 0.85 * usual;
        // One ordinary frame does not end a race. Frames that stay short are a lighter scene.
        let (mut count, mut won) = (0, 0.0);
        while won < 1.5 * debt && after[count..].iter().take(2).any(|&frame| is_short(frame)) {
            won += usual - after[count] as f64;
            count += 1;
        }
        let length = total(&after[..count]);
        let is_race = count >= Self::FEWEST_FRAMES && length < 0.8 * usual * count as f64;
        let repays = won < 1.5 * debt && (won > 0.5 * debt || count >= 4 * Self::FEWEST_FRAMES);
        (debt > 5.0 * usual && is_race && repays).then(|| Self {
            at,
            usual,
            pause: total(pause),
            frames: count,
            length,
        })
    }
}
