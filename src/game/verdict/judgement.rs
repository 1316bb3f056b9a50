//! The verdict on one stream's frames: good, poor or unknown, whether or not a cause is found.

use serde::Serialize;

use super::change::Steadiness;
use super::diagnosis::Diagnosis;
use super::evidence::Evidence;
use super::hitches::{Hitches, Stretch};
use super::lengths::mean;
use super::limit::LimitedBy;
use super::next_step::{NextStep, Step};
use super::play::{LeftOut, Play, Why};
use super::refresh::Refresh;
use super::rhythm::Rhythm;
use super::trend::Shape;
use super::waits::Waits;
use super::{display, rate, timers, words};
use crate::base::finding::{Finding, Kind, Severity};
use crate::base::frames::{FrameFigures, Part, runs, total};
use crate::base::stats::{Percentile, sorted};
use crate::game::capture::{Excerpt, Series};
use crate::game::causes::Causes;
use crate::library::time::{MICROSECOND, Nanos};

/// A log with fewer frames than this, and shorter than a second, is too little to clear a game.
const FEWEST_TO_CLEAR: usize = 100;
/// Display times that cover a smaller share of a log say too little about the rest to clear it.
const LEAST_COVERED: f64 = 0.8;
/// A frame from which the machine took this much is no longer the game's own.
const DISTURBED: Nanos = 500 * MICROSECOND;

const TOO_FEW: [&str; 2] =
    ["There are too few frames to judge.", "Record for ten seconds or more."];

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Good,
    Poor,
    #[default]
    Unknown,
}

/// From input to the screen in milliseconds, as the log's own tool measured it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Latency {
    pub p50: f64,
    pub p99: f64,
}

/// The verdict, what it rests on, and what to do about it. All of it is about play.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Judgement {
    pub pacing: Verdict,
    /// The chief fault and its cause, or that there is none.
    pub headline: String,
    /// What else a player should know, in sentences.
    #[serde(skip)]
    pub notes: Vec<String>,
    /// The pacing, the headline and the notes as one text.
    pub verdict: String,
    pub next_step: NextStep,
    pub advised_cap_fps: Option<f64>,
    pub cap_advice: Option<String>,
    pub left_out: Vec<LeftOut>,
    pub hitches: Hitches,
    pub worst_stretch: Option<Stretch>,
    pub limited_by: LimitedBy,
    pub refresh_hz: Option<f64>,
    pub latency_ms: Option<Latency>,
    /// In a recording, one line on how to learn more about the causes.
    #[serde(skip)]
    pub hint: Option<&'static str>,
    /// The figures of the presented frames of play.
    pub play: Option<FrameFigures>,
    /// Which intervals the rhythm was judged by: the displayed ones, where the log has them.
    pub judged_series: Option<&'static str>,
    #[serde(rename = "evenness")]
    pub rhythm: Option<Rhythm>,
    pub meant_fps: Option<f64>,
    /// Whether the rate is within 1% of that.
    pub on_target: Option<bool>,
    /// The mean size of the animation error, where the log has it.
    pub animation_error_ms: Option<f64>,
    pub findings: Vec<Finding>,
    /// The kind of the finding that makes the pacing poor.
    #[serde(skip)]
    pub chief: Option<Kind>,
    /// What a comparison needs. None where the pacing is unknown.
    #[serde(skip)]
    pub steadiness: Option<Steadiness>,
}

impl Judgement {
    /// No verdict, with the reason and what to do about it.
    pub fn unknown([why, remedy]: [&str; 2]) -> Self {
        let mut unknown = Self { headline: why.to_owned(), ..Self::default() };
        unknown.verdict = format!("{why} {remedy}");
        unknown.advise(NextStep::new(Step::Record, remedy));
        unknown
    }

    /// Judges these frames against the excerpt's intent. The series that is on show plays no part.
    pub fn of(excerpt: Excerpt<'_>, waits: Option<&Waits>) -> Self {
        Self::of_play(excerpt, &Play::of(&excerpt), waits)
    }

    /// The verdict on a recorded game without the frames that the machine disturbed.
    pub fn without_the_machine(excerpt: Excerpt<'_>, waits: Option<&Waits>) -> Self {
        let (play, causes) = (Play::of(&excerpt), Causes::new(&excerpt));
        let (frames, usual) = (play.frames.intervals(), super::lengths::typical(&play.presented));
        // A hitch of the game's own stays, although the machine took a little from it too.
        let is_disturbed = |at: &usize| {
            let lost = causes.lost_to_machine(at - excerpt.first..at - excerpt.first + 1);
            lost >= DISTURBED && 3.0 * lost as f64 >= frames[*at] as f64 - usual
        };
        // A limiter repays a late frame in the next one.
        let with_next = |run: std::ops::Range<usize>| {
            let is_short = |frame: &&Nanos| (**frame as f64) < usual - DISTURBED as f64;
            run.start..run.end + frames[run.end..].iter().take(32).take_while(is_short).count()
        };
        let own = play.without(runs(play.places().filter(is_disturbed)).into_iter().map(with_next));
        let kept = own.seconds() / play.seconds();
        // A third of a run still shows its hitches, if that is a few seconds.
        if kept < 0.8 && (kept < 0.33 || own.seconds() < 3.0) {
            return Self::unknown([
                &format!(
                    "The machine disturbed {:.0}% of the recording, so too little is left to judge the game.",
                    (1.0 - kept) * 100.0
                ),
                "Run it again when the machine is quiet.",
            ]);
        }
        let mut judged = Self::of_play(excerpt, &own, waits);
        // A busy machine also slows the work itself, through the cores and caches that it shares.
        if let Some(steadiness) = &mut judged.steadiness {
            steadiness.is_disturbed = kept < 0.9;
            // The game's own hitches were kept, so they stand for all of its play.
            (steadiness.seconds, steadiness.fps) = (play.seconds(), 1e9 / mean(&play.presented));
        }
        judged
    }

    fn of_play(excerpt: Excerpt<'_>, play: &Play<'_>, waits: Option<&Waits>) -> Self {
        let figures = FrameFigures::of(&play.presented);
        let Some(evidence) = Evidence::of(excerpt, play, waits) else {
            let generated = excerpt.generated.then(|| display::generated_frames(&excerpt));
            let findings = generated.or_else(|| timers::coarse_timer(excerpt.presented));
            return Self { findings: findings.into_iter().collect(), ..Self::unknown(TOO_FEW) };
        };
        let diagnosis = Diagnosis::of(&evidence);
        let latency_ms = latency(&excerpt, play);
        let notes = notes(&evidence, &diagnosis, latency_ms);
        let mut judged = if let Some(why) = doubt(&evidence).filter(|_| diagnosis.chief.is_none()) {
            Self::unknown(why)
        } else {
            let pacing = if diagnosis.chief.is_some() { Verdict::Poor } else { Verdict::Good };
            let headline = headline(&evidence, &diagnosis);
            let verdict = format!("The pacing is {pacing}. {headline} {}", notes.join(" "));
            let steadiness =
                Some(Steadiness::of_play(&evidence, &diagnosis, latency_ms.map(|it| it.p50)));
            let mut judged = Self { pacing, headline, verdict, steadiness, ..Self::default() };
            judged.advise(NextStep::of(&evidence, &diagnosis));
            judged
        };
        judged.worst_stretch = worst_stretch(&evidence, &diagnosis);
        Self {
            notes,
            hint: evidence.hitches.hint,
            latency_ms,
            play: figures,
            left_out: play.left_out.clone(),
            limited_by: evidence.limit.by,
            refresh_hz: evidence.refresh.map(Refresh::hz),
            judged_series: Some(evidence.series.id()),
            meant_fps: evidence.meant(),
            on_target: rate::is_on_target(&evidence),
            animation_error_ms: evidence.animation_error.map(|error| error / 1e6),
            rhythm: Some(evidence.rhythm),
            hitches: evidence.hitches,
            chief: diagnosis.chief,
            findings: diagnosis.findings,
            ..judged
        }
    }

    /// Sets the next step, and the keys that repeat its cap.
    pub fn advise(&mut self, step: NextStep) {
        self.advised_cap_fps = step.cap.map(|cap| (cap.as_f64() * 100.0).round() / 100.0);
        self.cap_advice = step.cap.map(|_| step.message.clone());
        self.next_step = step;
    }
}

/// Why frames that show no fault still do not clear the game, and what to do about it.
fn doubt(evidence: &Evidence<'_>) -> Option<[&'static str; 2]> {
    let (play, judged) = (evidence.play, evidence.judged());
    let is_unseen = match evidence.series {
        Series::Presented => play.dropped().is_some_and(|dropped| dropped * 2 > judged.len()),
        Series::Displayed => total(judged) < LEAST_COVERED * total(&play.presented),
    };
    if evidence.rhythm.is_blurred {
        Some([
            "The pacing cannot be judged, because the log's clock is too coarse to time single frames.",
            "Record again with a tool that has a clock of its own.",
        ])
    } else if is_unseen {
        Some([
            "The pacing cannot be judged, because the log has no display times for many of its frames.",
            "Record again, and keep the game's window in view.",
        ])
    } else {
        (judged.len() < FEWEST_TO_CLEAR && total(judged) < 1e9).then_some(TOO_FEW)
    }
}

fn headline(evidence: &Evidence<'_>, diagnosis: &Diagnosis) -> String {
    let Some(chief) = diagnosis.chief_finding() else {
        let fps = evidence.rhythm.evenness.average_fps;
        let is_own_target = evidence.meant().is_some() && evidence.our_cap().is_none();
        let target = if is_own_target { ", which is its target" } else { "" };
        return format!("Smooth{} at {fps:.1} fps{target}.", words::place(evidence.series));
    };
    match words::cause(evidence) {
        Some(_) if chief.is(Kind::PeriodicStutter) => {
            let period = words::seconds(chief.period_s.unwrap_or_default());
            format!("{} They come every {period}.", words::hitches(evidence))
        }
        // With more hitches, the notes give their number and their causes.
        Some(cause) if chief.is(Kind::Freeze) && evidence.hitches.count == 1 => {
            format!("{} {cause}", chief.message)
        }
        _ => chief.message.clone(),
    }
}

fn notes(evidence: &Evidence<'_>, diagnosis: &Diagnosis, latency: Option<Latency>) -> Vec<String> {
    let is_about_hitches = matches!(diagnosis.chief, Some(Kind::Hitches | Kind::PeriodicStutter));
    let is_told =
        is_about_hitches || (diagnosis.chief == Some(Kind::Freeze) && evidence.hitches.count == 1);
    let hitches = (evidence.hitches.count > 0 && !is_told).then(|| {
        let few =
            if evidence.hitches.are_poor() { "" } else { " That is too little to spoil play." };
        words::hitches(evidence) + few
    });
    let others = diagnosis.findings.iter().filter_map(|found| {
        let is_chief = diagnosis.chief.is_some_and(|kind| found.is(kind));
        let is_slowed = found.is(Kind::Slowdown) && diagnosis.chief == Some(Kind::Throttling);
        if is_chief || is_slowed || found.is(Kind::Hitches) {
            None
        } else if [Kind::Composited, Kind::GeneratedFrames, Kind::Slowdown]
            .iter()
            .any(|&it| found.is(it))
        {
            Some(found.message.clone())
        } else if found.is(Kind::UnevenFrames) && diagnosis.chief.is_some() {
            Some("The ordinary frames are uneven too.".to_owned())
        } else {
            (found.severity() > Severity::Note).then(|| format!("{}.", found.title))
        }
    });
    let rise = diagnosis.trend.filter(|trend| trend.shape == Shape::Rise).map(|trend| {
        format!(
            "At about {:.0} s the rate rises from {:.0} to {:.0} fps.",
            trend.span[0], trend.from_fps, trend.to_fps
        )
    });
    let latency = latency
        .map(|it| format!("The log's latency from input to the screen is {:.0} ms.", it.p50));
    let last = [
        rise,
        Some(evidence.limit.sentence.clone()),
        latency,
        words::left_out(&evidence.play.left_out),
    ];
    hitches.into_iter().chain(others).chain(last.into_iter().flatten()).collect()
}

/// The stretch in which the chief fault is at its worst, or else that of the hitches.
fn worst_stretch(evidence: &Evidence<'_>, diagnosis: &Diagnosis) -> Option<Stretch> {
    let Evidence { play, rhythm, hitches, .. } = evidence;
    let [from_s, to_s] = match (diagnosis.chief, diagnosis.trend) {
        (Some(Kind::Slowdown | Kind::Throttling), Some(trend)) => trend.span,
        (None | Some(Kind::Hitches | Kind::Freeze | Kind::PeriodicStutter), _) => {
            return hitches.worst_stretch;
        }
        _ if rhythm.is_uneven => play.span(&rhythm.focus(&play.presented)),
        _ => return hitches.worst_stretch,
    };
    Some(Stretch { from_s, to_s })
}

/// With frame generation the latency has two values by turns, and its median jumps between them
/// when a few frames are taken away. So an overlay stays in, and the figure equals the tool's own.
fn latency(excerpt: &Excerpt<'_>, play: &Play<'_>) -> Option<Latency> {
    let is_all_alike = play.left_out.iter().all(|it| matches!(it.why, Why::StartUp | Why::Overlay));
    let places = excerpt.places().filter(|&at| is_all_alike || play.holds(at));
    let known = places.filter_map(|at| play.frames.part(Part::Latency, at));
    let known = sorted(known.filter(|&time| time > 0));
    let ms = |percentile: Percentile| percentile.of(&known).map(|time| time as f64 / 1e6);
    Some(Latency { p50: ms(Percentile::P50)?, p99: ms(Percentile::P99)? })
}
