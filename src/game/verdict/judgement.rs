//! The verdict on a game's frames: good, poor or unknown, whether or not a cause is found.

use serde::Serialize;

use super::causes::diagnose;
use super::slow_frames::SlowFrames;
use super::{FEWEST_FRAMES, Waits, cap, rate, timers};
use crate::base::duration::format_duration;
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{Evenness, Part, SLOW_PERCENT, is_slow, total};
use crate::game::capture::{Excerpt, Series};
use crate::library::time::{MILLISECOND, Nanos, Rate};

/// A log with fewer frames than this, and shorter than a second, is too little to clear a game.
const FEWEST_TO_CLEAR: usize = 100;

/// Display times that cover a smaller share of a log say too little about the rest to clear it.
const LEAST_COVERED: f64 = 0.8;

/// Faults with a pattern that a player sees even where the averages pass.
const ALWAYS_POOR: [Kind; 5] = [
    Kind::Slowdown,
    Kind::FastForward,
    Kind::PeriodicStutter,
    Kind::CapMismatch,
    Kind::AnimationError,
];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Good,
    Poor,
    #[default]
    Unknown,
}

/// The verdict, what it rests on, and what to do about it.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Judgement {
    pub pacing: Verdict,
    /// What was seen, in sentences, and the next step where no finding gives one.
    pub verdict: String,
    /// Which intervals were judged: the displayed ones, where the log has them.
    pub judged_series: Option<&'static str>,
    pub evenness: Option<Evenness>,
    pub meant_fps: Option<f64>,
    /// Whether the rate is within 1% of that.
    pub on_target: Option<bool>,
    /// The highest cap that the game held here and that suits the display.
    pub advised_cap_fps: Option<f64>,
    pub cap_advice: Option<String>,
    pub slow_frames: Option<SlowFrames>,
    /// The mean size of the animation error, where the log has it.
    pub animation_error_ms: Option<f64>,
    pub findings: Vec<Finding>,
}

/// What every diagnosis starts from.
pub(super) struct Evidence<'a> {
    pub excerpt: Excerpt<'a>,
    /// The frames that the verdict is about.
    pub judged: &'a [Nanos],
    pub series: Series,
    pub evenness: Evenness,
    /// The step of the log's clock, if it is a coarse one.
    pub clock_step: Option<f64>,
    pub animation_error: Option<f64>,
    /// The game's own limiter, where a recording has seen one.
    pub limiter: Option<Waits>,
}

impl<'a> Evidence<'a> {
    fn of(excerpt: Excerpt<'a>) -> Option<Self> {
        let (series, judged) = if excerpt.displayed.len() >= FEWEST_FRAMES {
            (Series::Displayed, excerpt.displayed)
        } else {
            (Series::Presented, excerpt.presented)
        };
        let errors = (0..excerpt.presented.len())
            .filter_map(|at| excerpt.stream.frames.part(Part::AnimationError, excerpt.first + at));
        let (sum, count) =
            errors.fold((0.0, 0), |(sum, count), e| (sum + e.abs() as f64, count + 1));
        Some(Self {
            excerpt,
            judged,
            series,
            evenness: Evenness::of(judged).filter(|_| judged.len() >= FEWEST_FRAMES)?,
            clock_step: excerpt.clock_step().filter(|_| series == Series::Presented),
            animation_error: (count >= FEWEST_FRAMES).then(|| sum / count as f64),
            limiter: Waits::of(&excerpt, None).filter(|waits| waits.nearest_method.is_some()),
        })
    }

    pub fn meant(&self) -> Option<f64> {
        self.excerpt.intent.fps.map(Rate::as_f64)
    }

    /// Whether the frames fail the rule, but by no more than a coarse clock makes even frames do.
    pub fn is_blurred(&self) -> bool {
        let Evenness { step_ms, step_limit_ms, usual, .. } = self.evenness;
        self.clock_step.is_some_and(|step| {
            let slow =
                |frame: &&Nanos| is_slow(**frame, usual) && (**frame - usual) as f64 > 1.5 * step;
            let slow_time: f64 = self.judged.iter().filter(slow).map(|&frame| frame as f64).sum();
            !self.evenness.is_even()
                && step_ms < step_limit_ms + step / 1e6
                && slow_time * 100.0 < SLOW_PERCENT * total(self.judged)
        })
    }
}

impl Judgement {
    pub fn unknown(why: impl Into<String>) -> Self {
        Self { verdict: why.into(), ..Self::default() }
    }

    /// Judges these frames against the excerpt's intent. The series that is on show plays no part.
    pub fn of(excerpt: Excerpt<'_>) -> Self {
        let excerpt = excerpt.of_the_game();
        let Some(evidence) = Evidence::of(excerpt) else {
            let generated = excerpt.generated.then(|| super::display::generated_frames(&excerpt));
            let findings = generated.or_else(|| timers::coarse_timer(excerpt.presented));
            return Self { findings: findings.into_iter().collect(), ..Self::unknown(TOO_FEW) };
        };
        let (mut findings, refresh) = diagnose(&evidence);
        let on_target = rate::is_on_target(&evidence);
        let (pacing, verdict) = decide(&evidence, on_target, &findings);
        if pacing != Verdict::Poor {
            let milder = |found: Finding| {
                let severity = found.severity().min(Severity::Warning);
                found.with_severity(severity)
            };
            findings = findings.into_iter().map(milder).collect();
        }
        let cap = (pacing != Verdict::Unknown).then(|| cap::advise(&evidence, refresh, &findings));
        let (advised_cap_fps, cap_advice) = cap.flatten().unzip();
        Self {
            pacing,
            verdict,
            judged_series: Some(evidence.series.id()),
            evenness: Some(evidence.evenness),
            meant_fps: evidence.meant(),
            on_target,
            advised_cap_fps,
            cap_advice,
            slow_frames: SlowFrames::of(&excerpt),
            animation_error_ms: evidence.animation_error.map(|error| error / 1e6),
            findings,
        }
    }

    /// A fault that makes the pacing poor, whatever the averages say.
    pub fn pattern_fault(&self) -> Option<&Finding> {
        self.findings.iter().find(|found| is_pattern_fault(found))
    }
}

fn is_pattern_fault(found: &Finding) -> bool {
    found.severity() == Severity::Problem && ALWAYS_POOR.iter().any(|&kind| found.is(kind))
}

const TOO_FEW: &str = "There are too few frames to judge. Record for ten seconds or more.";
const NO_CAUSE: &str = "The slow frames show no pattern. Loading, shader compilation and other \
    programs can all cause that. Play the same scene again. If the slow frames are gone, they \
    came from shaders or loading. If they stay, close other programs, and then lower the \
    settings. To leave out a loading screen, choose a range of time (`--range` in a terminal). \
    In the game's code, profile the slow frames.";

fn decide(
    evidence: &Evidence<'_>,
    on_target: Option<bool>,
    findings: &[Finding],
) -> (Verdict, String) {
    let Evidence { evenness, judged, excerpt, .. } = evidence;
    let blurred = evidence.is_blurred();
    let fails = !evenness.is_even() && !blurred;
    if fails || on_target == Some(false) || findings.iter().any(is_pattern_fault) {
        let is_explained =
            |found: &Finding| found.severity() > Severity::Note && !found.is(Kind::OffTarget);
        let next = (fails && !findings.iter().any(is_explained)).then_some(NO_CAUSE.to_owned());
        let sentences = ["The pacing is poor.".to_owned()].into_iter();
        let sentences = sentences.chain(faults(evidence, on_target, findings)).chain(next);
        return (Verdict::Poor, sentences.collect::<Vec<_>>().join(" "));
    }
    let is_unseen = match evidence.series {
        Series::Presented => excerpt.dropped.is_some_and(|dropped| dropped * 2 > judged.len()),
        Series::Displayed => total(judged) < LEAST_COVERED * total(excerpt.presented),
    };
    let why = if blurred {
        "The pacing cannot be judged, because the log's clock is too coarse to time single \
         frames."
    } else if is_unseen {
        "The pacing cannot be judged, because the log has no display times for many of its frames. \
         Record again, and keep the game's window in view."
    } else if judged.len() < FEWEST_TO_CLEAR && total(judged) < 1e9 {
        TOO_FEW
    } else {
        return (Verdict::Good, all_clear(evidence));
    };
    (Verdict::Unknown, why.to_owned())
}

fn place(series: Series) -> &'static str {
    if series == Series::Displayed { " on the screen" } else { "" }
}

/// A sentence for each part of the rule that the frames fail.
fn faults(evidence: &Evidence<'_>, on_target: Option<bool>, findings: &[Finding]) -> Vec<String> {
    let Evenness { average_fps, step_ms, step_limit_ms, slow_frames, slow_percent, usual, .. } =
        evidence.evenness;
    let (place, mut faults) = (place(evidence.series), Vec::new());
    if let Some(meant) = evidence.excerpt.intent.fps.filter(|_| on_target == Some(false)) {
        faults.push(format!(
            "The rate{place} is {average_fps:.1} fps, but the target is {meant} fps."
        ));
    }
    if !evidence.evenness.has_even_steps() && !evidence.is_blurred() {
        faults.push(format!(
            "On average, each frame{place} differs from the one before by {step_ms:.2} ms. Good \
             pacing needs less than {step_limit_ms:.2} ms."
        ));
    }
    if !evidence.evenness.has_few_slow_frames() && !evidence.is_blurred() {
        faults.push(format!(
            "{slow_frames} of {} frames{place} took much longer than the usual {}. They filled \
             {slow_percent:.1}% of the time, and good pacing needs less than {SLOW_PERCENT}%.",
            evidence.judged.len(),
            format_duration(usual as f64)
        ));
    }
    if faults.is_empty() {
        let patterns = findings.iter().filter(|found| is_pattern_fault(found));
        faults.extend(patterns.map(|found| format!("{}.", found.title)));
    }
    faults
}

fn all_clear(evidence: &Evidence<'_>) -> String {
    let Evenness { average_fps, usual, .. } = evidence.evenness;
    let worst = evidence.judged.iter().copied().max().unwrap_or(usual);
    let hitch = (worst > 2 * usual && worst - usual > 8 * MILLISECOND).then(|| {
        format!(" Slow frames are rare, but the worst took {}.", format_duration(worst as f64))
    });
    let rate = if evidence.meant().is_some() {
        ", which matches the target."
    } else {
        ". No target rate was given, so the rate was not checked."
    };
    let (place, made) = (place(evidence.series), evidence.excerpt.presented.len());
    let unseen = evidence.excerpt.dropped.filter(|dropped| dropped * 10 > made).map(|dropped| {
        format!(
            " The game makes more frames than the screen shows: {}% are never shown.",
            dropped * 100 / made
        )
    });
    format!(
        "The pacing is good. Frames come evenly{place} at {average_fps:.1} fps{rate}{}{}",
        hitch.unwrap_or_default(),
        unseen.unwrap_or_default()
    )
}
