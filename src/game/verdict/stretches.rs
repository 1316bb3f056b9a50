//! Stretches of time in which the game ran much slower, or much faster, than before.

use serde_json::json;

use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{SLOW_PERCENT, is_slow, total};
use crate::base::stats::median;
use crate::library::time::{MILLISECOND, Nanos};

/// A short run of frames.
#[derive(Clone, Copy)]
struct Moment {
    start: f64,
    length: f64,
    frames: usize,
    /// Its mean frame without the longest quarter, so that hitches do not make it slow.
    level: Nanos,
}

/// Runs of at least six frames, and of 0.4 s unless the log is very short.
fn moments(frames: &[Nanos]) -> Vec<Moment> {
    let least = (total(frames) / 12.0).min(0.4e9);
    let (mut moments, mut run, mut start, mut length) = (Vec::new(), Vec::new(), 0.0, 0.0);
    for &frame in frames {
        run.push(frame);
        length += frame as f64;
        if run.len() >= 6 && length >= least {
            let kept = run.len() - run.len() / 4;
            let shorter = run.select_nth_unstable(kept).0;
            let level = (total(shorter) / kept as f64) as Nanos;
            moments.push(Moment { start, length, frames: run.len(), level });
            (start, length) = (start + length, 0.0);
            run.clear();
        }
    }
    moments
}

/// `slowdown`: the rate falls, and stays down.
pub fn slowdown(frames: &[Nanos]) -> Option<Finding> {
    let moments = moments(frames);
    let mut by_level = moments.clone();
    by_level.sort_by_key(|moment| moment.level);
    let mut faster = 0;
    let is_middle = |moment: &&Moment| {
        faster += moment.frames;
        faster * 2 >= frames.len()
    };
    let usual = by_level.iter().find(is_middle)?.level;
    // Where most frames are slow, they are slow beside how the game began. Unless it began on a
    // cap, that may have been only a light scene, so the fall must be larger.
    let first = moments.iter().take(3).map(|moment| moment.level);
    let (fastest, opening) = first.clone().min().zip(first.take(2).max())?;
    let began_capped = moments.iter().take(3).all(|moment| moment.level - fastest < fastest / 100);
    let from_opening =
        || fall(&moments, opening, if began_capped { 1.25 } else { 1.4 }, total(frames));
    let has_fallen = usual as f64 > 1.1 * opening as f64;
    let from_usual = || fall(&moments, usual, 1.25, total(frames));
    // A game that also began slowly has fallen from the best rate that it kept for a while.
    let from_best = || {
        let levels = moments.windows(5).map(|run| run.iter().map(|moment| moment.level).max());
        let (best, at) = levels.flatten().zip(0..).min()?;
        let is_usual_slow = usual as f64 > 1.5 * best as f64;
        let after = fall(&moments[at..], best, 1.5, total(frames));
        // A later scene may only be lighter, so a slow start must be slower still.
        after.or_else(|| fall(&moments, best, 1.8, total(frames))).filter(|_| is_usual_slow)
    };
    has_fallen.then(from_opening).flatten().or_else(from_usual).or_else(from_best)
}

/// The finding for the longest stretch whose frames are so many `times` as long as `base`.
fn fall(moments: &[Moment], base: Nanos, times: f64, elapsed: f64) -> Option<Finding> {
    let is_fast = |moment: &Moment| {
        !is_slow(moment.level, base) || (moment.level as f64) < times * base as f64
    };
    let runs = moments.split(is_fast);
    // Two moments can be slow by chance, but not twice as slow.
    let lasting = |run: &&[Moment]| {
        run.len() >= 3 || (run.len() == 2 && run.iter().all(|m| m.level / 2 > base))
    };
    let runs: Vec<&[Moment]> = runs.filter(lasting).collect();
    let length = |run: &[Moment]| run.iter().map(|moment| moment.length).sum::<f64>();
    let rate = |moments: &mut dyn Iterator<Item = &Moment>| {
        let (count, time) =
            moments.fold((0, 0.0), |(count, time), m| (count + m.frames, time + m.length));
        count as f64 * 1e9 / time
    };
    let longest = *runs.iter().max_by(|a, b| length(a).total_cmp(&length(b)))?;
    let slow_percent = runs.iter().map(|run| length(run)).sum::<f64>() * 100.0 / elapsed;
    let reaches_end = longest.last()?.start >= moments.last()?.start;
    // The first moment may have begun at the old rate.
    let slow_fps = rate(&mut longest.iter().skip(1));
    let figures = json!({
        "usual_fps": rate(&mut moments.iter().filter(|moment| is_fast(moment))).round(),
        "slow_fps": (slow_fps * 10.0).round() / 10.0, "at_seconds": (longest[0].start / 1e8).round() / 10.0,
        "length_ns": length(longest), "slow_percent": slow_percent,
    });
    let fallen = "At about {at_seconds} s, the rate has fallen from {usual_fps} to {slow_fps} fps, and it stays low";
    let seen = if longest[0].start <= 0.0 {
        "The first {length_ns} of the log run at {slow_fps} fps, but later the game keeps {usual_fps} fps.".to_owned()
    } else {
        format!(
            "{fallen} {}",
            if reaches_end { "to the end of the log." } else { "for {length_ns}." }
        )
    };
    let message = [
        &seen,
        "Several causes fit. If it happens at the same place every time, it is a heavy scene, a \
         menu or a loading screen. If it happens after a while in any place, it is heat or full \
         video memory. If it ends when you click on the game, it is a cap for background \
         windows. If it starts with one hitch, the game may be running ever more logic steps to \
         catch up.",
    ];
    let found = Finding::of(
        Kind::Slowdown,
        figures,
        &message.join(" "),
        "Play that part again, and watch the temperatures and the video memory. If it was a menu or \
         a loading screen, choose a range of time without it (`--range` in a terminal). In the \
         game's code, limit the logic steps in one frame, and profile the slow part.",
    );
    Some(if slow_percent < SLOW_PERCENT { found.with_severity(Severity::Warning) } else { found })
}

/// `fast-forward`: after a pause, many short frames win the lost time back.
pub fn fast_forward(frames: &[Nanos]) -> Option<Finding> {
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
        "pause_ns": worst.pause, "at_seconds": (total(&frames[..worst.at]) / 1e8).round() / 10.0,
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
        "Add a cap in the driver, MangoHud or RTSS, so that the game cannot speed up. In the \
         game's code, restart the schedule from the current time whenever the loop is more than \
         one frame late.",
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
        let usual = median(frames[at.saturating_sub(31)..at].iter().copied())? as f64;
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
