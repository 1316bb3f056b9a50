//! Runs every diagnosis, and leaves out those that another one already explains.

use super::evidence::Evidence;
use super::trend::Trend;
use super::two_lengths::{Halving, Levels};
use super::{catch_up, display, heat, patterns, rate, timers};
use crate::base::finding::{Finding, Kind, Severity};
use crate::game::capture::{Format, Series};
use crate::game::causes::Cause;

/// The findings that can make pacing poor. Where there are several, the first is the one to cure.
const FAULTS: [Kind; 15] = [
    Kind::Throttling,
    Kind::Freeze,
    Kind::PeriodicStutter,
    Kind::Hitches,
    Kind::LowRate,
    Kind::Slowdown,
    Kind::FastForward,
    Kind::CoarseTimer,
    Kind::VsyncHalving,
    Kind::CapMismatch,
    Kind::AlternatingFrames,
    Kind::OffTarget,
    Kind::UnevenFrames,
    Kind::CatchUp,
    Kind::AnimationError,
];

pub struct Diagnosis {
    pub findings: Vec<Finding>,
    pub trend: Option<Trend>,
    /// The kind of the finding that the headline and the next step are about, if the pacing is poor.
    pub chief: Option<Kind>,
}

impl Diagnosis {
    pub fn of(evidence: &Evidence<'_>) -> Self {
        let Evidence { excerpt, play, rhythm, .. } = evidence;
        let trend = Trend::of(play);
        let mut found = Self { findings: patterns::hitches(evidence), trend, chief: None };
        found.add(heat::throttling(play));
        found.add(rate::off_target(evidence));
        let fps = rhythm.evenness.average_fps;
        found.add(
            evidence.clock_step.and_then(|it| timers::quantised_clock(it, fps, rhythm.is_blurred)),
        );
        if excerpt.generated {
            // Presents then come in bursts by design, and say nothing of the game's limiter.
            found.add(Some(display::generated_frames(excerpt)));
        } else {
            found.add_limiter_and_display(evidence);
        }
        if !found.has(&[Kind::AlternatingFrames]) {
            found.add(patterns::periodic(evidence));
        }
        if !found.has(&[Kind::VsyncHalving, Kind::FastForward]) {
            found.add(trend.and_then(|trend| trend.finding()));
        }
        if !found.has(&[Kind::Slowdown]) {
            found.add(rate::low_rate(evidence));
        }
        let on_steps =
            [Kind::CoarseTimer, Kind::VsyncHalving, Kind::CapMismatch, Kind::AlternatingFrames];
        let is_explained = on_steps.iter().any(|&kind| found.problem(kind).is_some());
        if rhythm.is_uneven && !is_explained {
            found.add(patterns::uneven(evidence));
        } else if !rhythm.is_uneven {
            found.add(display::animation_error(evidence));
        }
        found.add(display::composited(evidence));
        found.conclude(evidence)
    }

    pub fn chief_finding(&self) -> Option<&Finding> {
        self.problem(self.chief?)
    }

    pub fn has(&self, kinds: &[Kind]) -> bool {
        self.findings.iter().any(|found| kinds.iter().any(|&kind| found.is(kind)))
    }

    fn problem(&self, kind: Kind) -> Option<&Finding> {
        self.findings.iter().find(|found| found.is(kind) && found.severity() == Severity::Problem)
    }

    fn add(&mut self, finding: Option<Finding>) {
        self.findings.extend(finding);
    }

    fn add_limiter_and_display(&mut self, evidence: &Evidence<'_>) {
        let Evidence { play, rhythm, clock_step, .. } = evidence;
        let frames = &*play.presented;
        // A game that runs as fast as it can has no limiter, and our own cap is not the game's.
        let may_have_limiter = !evidence.limit.runs_free && evidence.our_cap().is_none();
        let levels = Levels::of(&frames[rhythm.focus(frames)]).filter(|levels| {
            rhythm.is_uneven || (evidence.series == Series::Presented && levels.are_far_apart())
        });
        // A clock that steps by more than a millisecond leaves marks of its own on every frame.
        if may_have_limiter && clock_step.is_none_or(|step| step <= 1.1e6) {
            // A rate of 64 or 125 fps looks like a coarse timer's doing, unless it is what was meant.
            let is_as_meant = rate::is_on_target(evidence) == Some(true) && !rhythm.is_uneven;
            let is_flat = is_as_meant && rhythm.evenness.step_ms < 0.3;
            let takes_turns = levels.as_ref().is_some_and(Levels::are_over_a_millisecond_apart);
            let is_linux = matches!(evidence.excerpt.format, Format::MangoHud | Format::Recording);
            let coarse = timers::coarse_timer(frames).filter(|_| !is_as_meant && !is_linux);
            let whole_ms = || timers::whole_ms_limiter(frames).filter(|_| !takes_turns && !is_flat);
            self.add(coarse.or_else(whole_ms));
        }
        if may_have_limiter {
            self.add(catch_up::fast_forward(frames, |at| play.starts.seconds(play.place(at))));
        }
        if rhythm.is_blurred {
            return;
        }
        if !evidence.limit.runs_free {
            self.add(display::beat(play));
        }
        if !self.has(&[Kind::DisplayBeat]) || rhythm.is_uneven {
            self.add(display::cap_mismatch(evidence));
        }
        let on_steps =
            [Kind::CoarseTimer, Kind::WholeMsLimiter, Kind::CapMismatch, Kind::DisplayBeat];
        let levels = levels.filter(|_| !self.has(&on_steps));
        let follows_refresh = levels.as_ref().is_some_and(Levels::follows_refresh);
        self.add(levels.map(|levels| levels.finding(rhythm.evenness.average_fps)));
        if !self.has(&[Kind::CapMismatch]) {
            self.add(evidence.halving.as_ref().map(Halving::finding));
        }
        let is_unseen =
            self.has(&[Kind::VsyncHalving, Kind::CapMismatch]) || display::is_even(play);
        if may_have_limiter && !is_unseen && !follows_refresh {
            self.add(catch_up::catch_up(frames));
        }
    }

    /// Picks the chief fault. Without one, nothing is a problem.
    fn conclude(mut self, evidence: &Evidence<'_>) -> Self {
        let Evidence { hitches, rhythm, play, .. } = evidence;
        // In frames that are rough throughout, small hitches with no cause in the game are only the
        // roughest. And a limiter's own long frames are cured at the limiter.
        let is_games = |cause| !matches!(cause, Cause::Unknown | Cause::Machine | Cause::Gpu);
        // A game that holds its cap between them is not rough, unless a recording shows otherwise.
        let is_capped = evidence.limit.held_fps.is_some() && evidence.waits.is_none();
        let is_rough = rhythm.is_uneven && rhythm.uneven_s * 2.0 > play.seconds() && !is_capped;
        // A cap that evens out a fast game also takes in the short hitches.
        let is_fast = rhythm.is_uneven
            && evidence.limit.held_fps.is_none()
            && hitches.fit_a_slower_rate(play);
        let hitches_wait = (is_rough || is_fast || self.has(&[Kind::AlternatingFrames]))
            && hitches.worst_ms < Some(100.0)
            && !hitches.are_poor_by(is_games);
        let counts = |kind: &Kind| {
            // These name a cause, and harm only through uneven frames.
            let is_harmless =
                [Kind::CoarseTimer, Kind::CatchUp].contains(kind) && !rhythm.is_uneven;
            self.problem(*kind).is_some() && !is_harmless
        };
        let mut faults = FAULTS.into_iter().filter(counts);
        let first = faults.clone().next();
        self.chief = faults.find(|kind| *kind != Kind::Hitches || !hitches_wait).or(first);
        if self.chief.is_none() {
            let milder = |found: Finding| {
                let severity = found.severity().min(Severity::Warning);
                found.with_severity(severity)
            };
            self.findings = self.findings.into_iter().map(milder).collect();
        }
        self
    }
}
