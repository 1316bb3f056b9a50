//! Findings about the hitches, and about ordinary frames that differ with no order.

use serde_json::json;

use super::catch_up::keeps_schedule;
use super::evidence::Evidence;
use super::lengths::{is_near, mean, sample, usual_rate};
use super::periodic::{LONGEST_REFRESH, Periodic};
use super::refresh::Refresh;
use super::rhythm::evenness;
use super::{timers, words};
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{Evenness, is_slow};
use crate::base::stats::{Percentile, sorted};
use crate::game::capture::Series;

/// `hitches` and `freeze`, where they make the pacing poor.
pub fn hitches(evidence: &Evidence<'_>) -> Vec<Finding> {
    let hitches = &evidence.hitches;
    let freezes = hitches.freezes();
    let advice = hitches
        .causes()
        .first()
        .map_or("In the game's code, profile the frames at the listed times.", |chief| {
            chief.0.for_developers()
        });
    let freeze = freezes.clone().max_by(|a, b| a.length_ms.total_cmp(&b.length_ms)).map(|worst| {
        let figures = json!({
            "length_ms": worst.length_ms, "at_seconds": worst.at_s.round(), "times": freezes.clone().count(),
        });
        let message = "The picture stands still for {length_ms} at {at_seconds} s. Loading a level \
            looks the same. If that is what happened, nothing is wrong.";
        Finding::of(Kind::Freeze, figures, message, advice)
    });
    let others = (hitches.are_poor() && hitches.count > freezes.count()).then(|| {
        let figures = json!({
            "count": hitches.count, "worst_ms": hitches.worst_ms, "summary": words::hitches(evidence),
        });
        Finding::of(Kind::Hitches, figures, "{summary}", advice)
    });
    freeze.into_iter().chain(others).collect()
}

/// `periodic-stutter`, or `alternating-frames` where the period is the display's or the limiter's.
pub fn periodic(evidence: &Evidence<'_>) -> Option<Finding> {
    let periodic @ Periodic { period, length, usual, repeats } = evidence.periodic?;
    let figures = json!({
        "period_s": period / 1e9, "hitch_ns": length, "usual_ns": usual, "repeats": repeats,
        "hitches": evidence.hitches.count, "average_fps": 1e9 / mean(&evidence.play.presented),
    });
    if let Some((cause, advice)) = own_period(periodic, evidence) {
        let seen =
            "A frame of about {hitch_ns} comes every {period_s}, among frames of {usual_ns}.";
        return Some(Finding::of(
            Kind::AlternatingFrames,
            figures,
            &[seen, cause].join(" "),
            advice,
        ));
    }
    let mut finding = Finding::of(
        Kind::PeriodicStutter,
        figures,
        "A hitch of about {hitch_ns} comes every {period_s}, among frames of {usual_ns}. \
         {repeats} of {hitches} hitches keep that rhythm. So something runs on a timer, in this \
         game or in another program.",
        "In the game's code, suspect autosave, garbage collection and polling for devices.",
    );
    finding.period_s = Some(period / 1e9);
    // A hitch is hard to see if it is both short and rare.
    let shows = (length - usual) as f64 >= 8e6 || length as f64 >= 0.01 * period;
    let is_problem = shows && is_slow(length, usual);
    Some(if is_problem { finding } else { finding.with_severity(Severity::Warning) })
}

/// The cause and what to change, if the game's own pacing sets this period.
fn own_period(found: Periodic, evidence: &Evidence<'_>) -> Option<(&'static str, &'static str)> {
    if found.period < LONGEST_REFRESH {
        return Some((
            "A rhythm that fast comes from the display's refresh, the game's logic step or the \
             system's timer.",
            "In the game's code, draw no more frames than the display shows, or spread each logic \
             step over several frames.",
        ));
    }
    let (usual, mean) = (mean(&evidence.ordinary), mean(evidence.judged()));
    let rate = evidence.meant().or(usual_rate(mean))?;
    let steps = usual / (found.length as f64 - usual);
    let repays =
        is_near(mean * rate, 1e9, 0.002) && usual_rate(usual).is_none() && usual < 0.995 * mean;
    (repays && steps > 0.5 && (steps - steps.round()).abs() < 0.1).then_some((
        "The limiter causes this: most frames are a little too short, and one long frame brings \
         the average back to {average_fps} fps. That happens when frames can end only at coarse \
         steps, such as audio blocks or a timer's ticks.",
        timers::FINER_CLOCK,
    ))
}

/// Whether the game hands its frames over evenly, and only the screen is uneven.
pub fn is_uneven_only_on_screen(evidence: &Evidence<'_>) -> bool {
    let presented = &evidence.play.presented;
    let is_even =
        |it: Evenness| it.is_even() || it.step_ms < 0.6 * evidence.rhythm.evenness.step_ms;
    evidence.series == Series::Displayed
        && Evenness::of(&presented[evidence.rhythm.focus(presented)]).is_some_and(is_even)
}

/// `uneven-frames`.
pub fn uneven(evidence: &Evidence<'_>) -> Option<Finding> {
    let Evidence { ordinary, rhythm, play, .. } = evidence;
    let frames = &ordinary[rhythm.focus(ordinary)];
    let presented = &play.presented[rhythm.focus(&play.presented)];
    let dropped = play.dropped().unwrap_or(0) as f64 * 100.0 / play.presented.len() as f64;
    let wait_first =
        "In the game's code, wait between the work and the present, until an exact deadline.";
    let (cause, advice) = if evidence.fixed_refresh().is_some_and(|refresh| refresh.is_seen) {
        (
            "The display refreshes at a fixed {display_hz} Hz, and frames stay for different \
             numbers of refreshes.",
            "In the game's code, offer caps that divide the display's rate.",
        )
    } else if dropped >= 2.0 {
        (
            "{dropped_percent} of the game's frames never reach the screen, and motion jumps at each.",
            "In the game's code, offer vsync, and a cap under the display's rate.",
        )
    } else if is_uneven_only_on_screen(evidence) {
        (
            "The game hands its frames over evenly, so the GPU or the display makes them uneven.",
            "In the game's code, even out the GPU's work.",
        )
    } else if evidence.our_cap().is_some() {
        (
            "Tickscope's cap was on, but the frames were not ready in time for it.",
            "In the game's code, find the work that varies from frame to frame.",
        )
    } else if evidence.has_own_limiter() {
        ("Its limiter does not keep the frames even.", wait_first)
    } else if !evidence.limit.runs_free
        && (evidence.limit.held_fps.is_some() || keeps_schedule(presented, mean(presented)))
    {
        (
            "The average rate is steady, so a cap is at work. But the game's work varies, or its \
             sleep ends at uneven times.",
            wait_first,
        )
    } else {
        (
            "No cap holds the frames steady, so each one lasts as long as its work takes.",
            "In the game's code, add a limiter, and find the work that varies from frame to frame.",
        )
    };
    let (lengths, own) = (sorted(sample(frames)), evenness(frames, evidence.series)?);
    let figures = json!({
        "step_ms": own.step_ms, "step_percent": (own.step_ms * own.average_fps / 10.0).round(),
        "p5_ns": Percentile(500).of(&lengths), "p95_ns": Percentile(9_500).of(&lengths),
        "display_hz": evidence.refresh.map(Refresh::hz), "dropped_percent": dropped.round(),
        "place": words::place(evidence.series), "when": words::uneven_time(evidence),
    });
    let seen = "Frames come unevenly{place}{when}: they last from {p5_ns} to {p95_ns}, and \
        neighbours differ by {step_ms} on average.";
    Some(Finding::of(Kind::UnevenFrames, figures, &[seen, cause].join(" "), advice))
}
