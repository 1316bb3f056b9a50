//! The one thing to do next, chosen for the chief fault.

use serde::Serialize;

use super::diagnosis::Diagnosis;
use super::evidence::Evidence;
use super::lengths::{is_near, mean, share};
use super::limit::LimitedBy;
use super::patterns::is_uneven_only_on_screen;
use super::play::Why;
use super::refresh::Refresh;
use super::trend::Shape;
use super::two_lengths::Levels;
use crate::base::display::Display;
use crate::base::finding::Kind;
use crate::base::frames::{Bar, long_frames};
use crate::base::stats::Percentile;
use crate::game::capture::Format;
use crate::game::causes::Cause;
use crate::library::time::{Nanos, Rate};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Nothing,
    Cap,
    LowerSettings,
    DisplayMode,
    Cooling,
    /// Play on, since the fault should pass.
    PlayOn,
    FasterDisk,
    ClosePrograms,
    /// Tell the game's makers.
    Report,
    /// The cause is unknown, and another log would show it.
    #[default]
    Record,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct NextStep {
    pub id: Step,
    /// A few words, as on a button.
    pub title: String,
    pub message: String,
    /// The cap that is part of it.
    #[serde(skip)]
    pub cap: Option<Rate>,
    /// Whether the game has run under that cap, and was smoother.
    #[serde(skip)]
    pub is_proven: bool,
}

impl NextStep {
    pub fn new(id: Step, message: impl Into<String>) -> Self {
        let title = match id {
            Step::Nothing => "Nothing to do",
            Step::Cap => "Try a cap",
            Step::LowerSettings => "Lower the settings",
            Step::DisplayMode => "Change how the game is shown",
            Step::Cooling => "Improve the cooling",
            Step::PlayOn => "Play on",
            Step::FasterDisk => "Use a faster drive",
            Step::ClosePrograms => "Find what else is running",
            Step::Report => "Tell the game's makers",
            Step::Record => "Record again",
        };
        Self { id, title: title.to_owned(), message: message.into(), cap: None, is_proven: false }
    }

    fn cap(cap: Rate, message: String) -> Self {
        let title = format!("Try a cap of {}", cap.rounded());
        Self { title, cap: Some(cap), ..Self::new(Step::Cap, message) }
    }

    /// A cap under which the game has run well.
    pub fn keep(cap: Rate, why: &str) -> Self {
        let title = format!("Keep the cap of {}", cap.rounded());
        Self {
            is_proven: true,
            ..Self { title: title.clone(), ..Self::cap(cap, format!("{title}. {why}")) }
        }
    }

    pub fn of(evidence: &Evidence<'_>, diagnosis: &Diagnosis) -> Self {
        let advisor = Advisor { evidence, diagnosis };
        match (diagnosis.chief, evidence.our_cap()) {
            (Some(fault), _) => advisor.against(fault),
            (None, Some(cap)) if evidence.limit.by == LimitedBy::Cap => {
                Self::keep(cap, "The game runs smoothly under it.")
            }
            (None, _) => Self::new(Step::Nothing, "Nothing needs to change."),
        }
    }
}

struct Advisor<'a> {
    evidence: &'a Evidence<'a>,
    diagnosis: &'a Diagnosis,
}

impl Advisor<'_> {
    fn against(&self, fault: Kind) -> NextStep {
        let evidence = self.evidence;
        let fps = 1e9 / mean(&evidence.play.presented);
        let is_declining = self.diagnosis.trend.is_some_and(|trend| trend.shape == Shape::Decline);
        match fault {
            Kind::Throttling => NextStep::new(
                Step::Cooling,
                "Clean the fans and vents, raise the fans' speed, and give the machine room to breathe.",
            ),
            _ if self.comes_in_bursts() => NextStep::new(
                Step::LowerSettings,
                "If frame generation is on, turn it off. The frames come in bursts, as they do when \
                 it is badly paced.",
            ),
            Kind::Freeze | Kind::PeriodicStutter | Kind::Hitches => {
                let step = self.against_hitches(fault);
                if evidence.hitches.fit_a_slower_rate(evidence.play) {
                    return step;
                }
                NextStep { message: format!("{} A cap will not help.", step.message), ..step }
            }
            Kind::Slowdown if is_declining => NextStep::new(
                Step::Report,
                "Restart the game, and return to the same place. If the rate is high again, the game \
                 slows itself down over time, so tell its makers. If not, check the temperatures.",
            ),
            Kind::Slowdown | Kind::LowRate => self.for_more_speed(),
            Kind::OffTarget | Kind::CoarseTimer
                if evidence.meant().is_some_and(|it| fps < it * 0.99) =>
            {
                if evidence.limit.runs_free || evidence.our_cap().is_some() {
                    return self.for_more_speed();
                }
                NextStep::new(
                    Step::Record,
                    "Turn the game's own cap and vsync off, and record again. If it then passes the \
                     target, its limiter is at fault, and a cap from outside will cure that. If not, \
                     lower the settings.",
                )
            }
            Kind::VsyncHalving => NextStep::new(
                Step::DisplayMode,
                "Turn on variable refresh. Without it, lower the settings until the game holds the \
                 display's rate.",
            ),
            Kind::AnimationError => NextStep::new(Step::DisplayMode, "Turn vsync on."),
            _ => self.against_uneven_frames(),
        }
    }

    /// Whether the screen is uneven, and the frames look generated. A cap would only slow the bursts.
    fn comes_in_bursts(&self) -> bool {
        let Evidence { play, rhythm, excerpt, .. } = self.evidence;
        let short = 0.25 * mean(&play.presented);
        rhythm.is_uneven
            && !play.displayed.is_empty()
            && (excerpt.generated || share(&play.presented, |frame| frame < short) > 0.1)
    }

    fn against_hitches(&self, fault: Kind) -> NextStep {
        let evidence = self.evidence;
        if let Some(&(cause, _)) = evidence.hitches.causes().first() {
            let step = match cause {
                Cause::Shader => Step::PlayOn,
                Cause::Disk => Step::FasterDisk,
                Cause::Gpu => Step::LowerSettings,
                Cause::Machine => Step::ClosePrograms,
                Cause::Unknown => Step::Record,
                Cause::Memory | Cause::OtherThread | Cause::GameCode | Cause::OwnWait => {
                    Step::Report
                }
            };
            return NextStep::new(step, cause.for_players());
        }
        if fault == Kind::PeriodicStutter {
            return NextStep::new(
                Step::ClosePrograms,
                "Close hardware monitors, lighting tools and overlays one at a time. If the rhythm \
                 stays, it is the game's own, so tell its makers.",
            );
        }
        let again = "Play the same scene again. If the hitches are gone, they came from shaders or \
            loading. If they come back at the same places, tell the game's makers.";
        let how = match evidence.excerpt.format {
            Format::MangoHud => {
                "Record the game with `tickscope record`, which names the cause of each hitch."
            }
            _ => again,
        };
        NextStep::new(Step::Record, format!("The log does not show the cause. {how}"))
    }

    fn for_more_speed(&self) -> NextStep {
        let lower = |what: &str| NextStep::new(Step::LowerSettings, format!("Lower {what}."));
        match self.evidence.limit.by {
            LimitedBy::Gpu => {
                lower("the resolution or the graphics settings, or turn on upscaling")
            }
            LimitedBy::Cpu => {
                lower("the settings that load the CPU, such as view distance and crowds")
            }
            _ if self.evidence.our_cap().is_some() => lower("the game's settings, or the cap"),
            _ => NextStep::new(
                Step::LowerSettings,
                "Lower the graphics settings, and play the same part again. If the rate does not \
                 rise, the cause is the CPU or heat, which this log does not show.",
            ),
        }
    }

    fn against_uneven_frames(&self) -> NextStep {
        let evidence = self.evidence;
        let (play, refresh) = (evidence.play, evidence.refresh);
        let frame = mean(&play.presented);
        let is_mismatch = self.diagnosis.has(&[Kind::CapMismatch]);
        let is_screens = is_uneven_only_on_screen(evidence) || evidence.limit.runs_free;
        if self.diagnosis.has(&[Kind::Composited]) && is_screens {
            return NextStep::new(
                Step::DisplayMode,
                "Play in full screen at the display's own resolution, and close overlays, so that \
                 the game reaches the display directly.",
            );
        }
        let is_above_display = refresh.is_some_and(|refresh| 1e9 / frame > 0.95 * refresh.hz());
        let cap = self.cap().filter(|cap| Some(*cap) != evidence.our_cap());
        let needs_vsync = is_uneven_only_on_screen(evidence) && !is_above_display && !is_mismatch;
        match cap {
            Some(cap) if !needs_vsync => NextStep::cap(cap, self.cap_message(cap)),
            _ if is_mismatch || needs_vsync => NextStep::new(
                Step::DisplayMode,
                if evidence.fixed_refresh().is_some() {
                    "Turn on variable refresh, or set the display to a multiple of the game's rate."
                } else {
                    "Turn vsync on, together with variable refresh if the display has it."
                },
            ),
            _ if evidence.limit.held_fps.is_some() && evidence.our_cap().is_none() => {
                NextStep::new(
                    Step::Record,
                    "Turn the game's own cap off, and record again. That shows which cap it could hold evenly.",
                )
            }
            _ => self.for_more_speed(),
        }
    }

    /// The highest cap that the game reached and that suits the display, unless it costs too much.
    fn cap(&self) -> Option<Rate> {
        let evidence = self.evidence;
        let fps = 1e9 / mean(&evidence.play.presented);
        let bent = evidence.waits.and_then(|waits| waits.bent_cap_fps);
        let meant = evidence.meant().or(bent).filter(|meant| fps >= 0.99 * meant);
        // Under the game's own cap, the longest frames are the limiter's doing, and not the work's.
        // But frames that take turns with a whole refresh never held their average.
        let by_turns = Levels::of(&evidence.play.presented).is_some_and(|it| it.follows_refresh());
        let own = evidence.limit.held_fps.filter(|_| evidence.our_cap().is_none() && !by_turns);
        let reached = self.reached()?;
        // A game that runs evenly above its target has reached it.
        let has_limiter = own.is_some() || evidence.has_own_limiter() || !evidence.rhythm.is_uneven;
        let held = match meant.filter(|_| evidence.our_cap().is_none()) {
            Some(meant) if has_limiter => meant,
            meant => own.unwrap_or(reached.min(meant.unwrap_or(reached))),
        };
        let display = match evidence.refresh {
            Some(Refresh { hz, is_fixed, .. }) => Display { hz: Some(hz), vrr: !is_fixed },
            None => evidence.excerpt.intent.display,
        };
        let mut cap = display.cap_for(Rate::try_from(held).ok()?);
        // A cap that is clearly lower than the rate must be one that nearly every frame reached.
        if cap.as_f64() < 0.97 * fps && Some(held) != meant && cap.as_f64() > 1.01 * reached {
            cap = display.cap_for(Rate::try_from(reached).ok()?);
        }
        // Half of the rate is too high a price, unless what is left is still fast.
        let rate = cap.as_f64();
        (rate >= 59.0 || (rate >= 24.0 && rate >= 0.59 * fps)).then_some(cap)
    }

    /// The whole rate that 99% of the frames between hitches reach in the uneven stretch, and 96%
    /// of all frames.
    fn reached(&self) -> Option<f64> {
        let Evidence { play, rhythm, excerpt, .. } = self.evidence;
        let at = |mut frames: Vec<Nanos>, percentile: Percentile| {
            let place = percentile.index(frames.len());
            (!frames.is_empty()).then(|| *frames.select_nth_unstable(place).1)
        };
        let mut focus = play.presented[rhythm.focus(&play.presented)].to_vec();
        for hitch in long_frames(&focus, Bar::HITCH) {
            focus[hitch.places].fill(0);
        }
        focus.retain(|&frame| frame > 0);
        let ordinary = at(focus, Percentile::P99)?;
        let has_slow_part = play.left_out.iter().any(|part| part.why == Why::Background);
        let all = if has_slow_part { &play.presented } else { excerpt.presented };
        Some((1e9 / ordinary.max(at(all.to_vec(), Percentile(9_600))?) as f64).floor())
    }

    fn cap_message(&self, cap: Rate) -> String {
        let evidence = self.evidence;
        let (shown, fps) = (cap.rounded(), 1e9 / mean(&evidence.play.presented));
        let tool = match evidence.excerpt.format {
            Format::Recording => " with Tickscope's cap",
            Format::MangoHud => " with `tickscope cap`",
            Format::Tickscope | Format::Plain => " with a limiter outside the game",
            _ => " in the graphics driver or in RTSS",
        };
        let why = if is_near(cap.as_f64(), fps, 0.045) && !evidence.limit.runs_free {
            "Turn the game's own cap off.".to_owned()
        } else {
            "Nearly all of its frames were that fast.".to_owned()
        };
        let display = match evidence.refresh {
            Some(it) if it.is_fixed => {
                format!(" It divides the display's {} Hz evenly. Turn vsync on too.", it.hz())
            }
            Some(it) => format!(" It stays under the display's {} Hz.", it.hz()),
            None => String::new(),
        };
        format!("Cap the game at {shown} fps{tool}. {why}{display}")
    }
}
