//! Runs every diagnosis, and leaves out those that another one already explains.

use super::judgement::Evidence;
use super::refresh::Refresh;
use super::{catch_up, display, patterns, periodic, rate, refresh, share, stretches, timers};
use crate::base::finding::{Finding, Kind, Severity};
use crate::game::capture::Series;

/// The findings, and the display's refresh where the frames show it.
pub fn diagnose(evidence: &Evidence<'_>) -> (Vec<Finding>, Option<Refresh>) {
    let Evidence { excerpt, judged, evenness, .. } = evidence;
    let mut found = Findings(Vec::new());
    found.add(rate::off_target(evidence));
    found.add(timers::quantised_clock(evidence));
    found.add(
        stretches::fast_forward(judged).or_else(|| stretches::fast_forward(excerpt.presented)),
    );
    let refresh = Refresh::of(evidence);
    if excerpt.generated {
        // Presents then come in bursts by design, and say nothing of the game's limiter.
        found.add(Some(display::generated_frames(excerpt)));
        found.add(periodic::stutter(excerpt.displayed, 0.0, evidence));
    } else {
        limiter_and_display(evidence, refresh, &mut found);
    }
    if !found.has(&[Kind::VsyncHalving, Kind::FastForward]) {
        found.add(stretches::slowdown(judged));
    }
    let on_steps = [
        Kind::CoarseTimer,
        Kind::VsyncHalving,
        Kind::CapMismatch,
        Kind::DisplayBeat,
        Kind::AlternatingFrames,
    ];
    if !found.has(&on_steps) {
        if !evenness.has_even_steps() && !evidence.is_blurred() {
            let has_hitches =
                found.has(&[Kind::PeriodicStutter, Kind::CatchUp, Kind::WholeMsLimiter]);
            found.add(patterns::uneven(evidence, refresh, has_hitches));
        }
        if evenness.is_even() {
            found.add(display::animation_error(evidence));
        }
    }
    (found.0, refresh)
}

fn limiter_and_display(evidence: &Evidence<'_>, refresh: Option<Refresh>, found: &mut Findings) {
    let Evidence { excerpt, judged, evenness, clock_step, .. } = evidence;
    let frames = excerpt.presented;
    // A rate of 64 or 125 fps looks like a coarse timer's doing, unless it is what was meant.
    let is_as_meant = rate::is_on_target(evidence) == Some(true) && evenness.is_even();
    // A clock that steps by more than a millisecond leaves marks of its own on every frame.
    let is_marked = clock_step.is_some_and(|step| step > 1.1e6);
    let levels = patterns::Levels::of(judged).filter(|_| !evenness.is_even());
    let takes_turns = levels.as_ref().is_some_and(patterns::Levels::are_over_a_millisecond_apart);
    if !is_marked {
        let is_flat = is_as_meant && evenness.step_ms < 0.3;
        let whole_ms = || timers::whole_ms_limiter(frames).filter(|_| !takes_turns && !is_flat);
        found.add(timers::coarse_timer(frames).filter(|_| !is_as_meant).or_else(whole_ms));
    }
    let mut step = *clock_step;
    if !evidence.is_blurred() {
        found.add(display::beat(excerpt));
        if !found.has(&[Kind::DisplayBeat]) || !evenness.is_even() {
            found.add(refresh::cap_mismatch(evidence, refresh));
        }
        let mut follows_refresh = false;
        if !found.has(&[
            Kind::CoarseTimer,
            Kind::WholeMsLimiter,
            Kind::CapMismatch,
            Kind::DisplayBeat,
        ]) {
            follows_refresh = levels.as_ref().is_some_and(patterns::Levels::follows_refresh);
            found.add(levels.map(|levels| levels.finding(evenness.average_fps)));
        }
        if !found.has(&[Kind::CapMismatch]) {
            let (period, halving) = display::vsync_halving(frames).unzip();
            step = period.or(step);
            found.add(halving);
        }
        let is_unseen =
            found.has(&[Kind::VsyncHalving, Kind::CapMismatch]) || display::is_even(excerpt);
        if !is_unseen && !follows_refresh {
            let is_our_cap = excerpt.stream.recorded.as_ref().is_some_and(|it| it.cap.is_some());
            found.add(catch_up::catch_up(frames, is_our_cap));
        }
    }
    if found.has(&[Kind::AlternatingFrames]) {
        return;
    }
    // One tick or refresh too many is already explained, however regularly it comes.
    let ticks = found.has(&[Kind::CoarseTimer])
        || share(frames, |frame| (frame - timers::TICK).abs() < 5e4) > 0.3;
    let explained = 1.5 * if ticks { timers::TICK } else { step.unwrap_or(0.0) };
    let on_screen = evidence.series == Series::Displayed;
    let by_display = found.has(&[Kind::CapMismatch, Kind::DisplayBeat]);
    let explained = explained.max(refresh.filter(|_| by_display).map_or(0.0, |r| 1.5 * r.period));
    let seen = periodic::stutter(judged, explained, evidence);
    // A hitch that a queue of frames hid from the screen does no harm yet.
    let hidden = || {
        let hitch = on_screen.then(|| periodic::stutter(frames, explained, evidence)).flatten()?;
        Some(if evenness.is_even() { hitch.with_severity(Severity::Note) } else { hitch })
    };
    found.add(seen.or_else(hidden));
}

struct Findings(Vec<Finding>);

impl Findings {
    fn add(&mut self, finding: Option<Finding>) {
        self.0.extend(finding);
    }

    fn has(&self, kinds: &[Kind]) -> bool {
        self.0.iter().any(|found| kinds.iter().any(|&kind| found.is(kind)))
    }
}
