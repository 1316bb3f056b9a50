//! Advice on the display and the timestep: what the simulator chose, in words.

use crate::base::Extra;
use crate::base::display::Display;
use crate::base::duration::format_duration;
use crate::library::limiter::{Method, Placement};
use crate::library::time::Rate;
use crate::machine::advice::{DisplayAdvice, Recommendation, Simulated, TimestepAdvice};
use crate::machine::measure::Measurements;
use crate::model::choice::{Chosen, Game, Motion, beat_period_s, choose};
use crate::model::simulate::Machine;
use crate::model::timestep::Mode;
use crate::preset::file::Settings;

/// Where a program waits once the display sets its pace, unless the settings name a place. A later
/// start risks a missed refresh, which such a program never makes up for.
pub const LOCKED_PLACEMENT: Placement = Placement::AfterPresent;

/// Completes `advice` for a game with these settings that wants `fps`. The settings already have
/// the advised limiter and placement.
pub fn advise(advice: &mut Recommendation, settings: &Settings, fps: Rate, run: &Measurements) {
    // Unless another logic rate was asked for, a frame of such a program is one step of its logic.
    let has_own_rate = settings.fixed_rate && settings.timestep.logic_hz == Rate::whole(60);
    let mut game = Game {
        fps,
        fixed_rate: settings.fixed_rate,
        logic_hz: if has_own_rate { fps } else { settings.timestep.logic_hz },
        display: settings.display(),
        method: advice.method.parse().unwrap_or(Method::Adaptive),
        tuning: settings.limiter.tuning(),
        placement: settings.placement(),
        work: run.work.unwrap_or_default(),
    };
    if game.would_lock() && settings.placement.is_none() {
        game.placement = LOCKED_PLACEMENT;
    }
    let replayed = Machine::replay("", Some(run), None).ok().and_then(|it| choose(&game, &it));
    let ideal = || choose(&Game { method: Method::Adaptive, ..game }, &Machine::ideal());
    let simulated = if replayed.is_some() {
        "Simulated on this machine"
    } else {
        "Simulated on an ideal machine"
    };
    let Some(chosen) = replayed.or_else(ideal) else { return };
    advice.display = display(&game, &chosen);
    advice.timestep = Some(timestep(&game, &chosen, simulated));
}

fn seconds(seconds: f64) -> String {
    format_duration(seconds * 1e9)
}

fn display(game: &Game, chosen: &Chosen) -> Option<DisplayAdvice> {
    let (cap_fps, vsync) = (chosen.presentation.cap, chosen.presentation.vsync);
    let is_locked = game.fixed_rate && cap_fps != game.fps;
    let reason = match (game.rigid_hz(), game.display) {
        (Some(hz), _) if is_locked => locked(hz, game.fps, cap_fps),
        (Some(hz), _) if game.fixed_rate => at_its_own_rate(game, hz, vsync),
        (Some(hz), _) if vsync => on_fixed(hz, game.fps, cap_fps),
        (Some(hz), _) => format!(
            "Leave vsync off. In a simulation of this machine, too many frames missed a refresh of \
             your {hz} Hz display with it on."
        ),
        (None, Display { vrr: true, .. }) => on_variable(game, cap_fps),
        (None, _) => return None,
    };
    Some(DisplayAdvice { cap_fps, vsync, resample_sound: is_locked, reason, extra: Extra::new() })
}

fn on_variable(game: &Game, cap: Rate) -> String {
    match game.display.hz.zip(game.display.highest_cap()) {
        None => "A variable-refresh display shows this rate evenly, if it is a few fps under the \
                 display's highest rate. Give that rate to have it checked. Leave vsync on."
            .to_owned(),
        Some((hz, _)) if game.fixed_rate => format!(
            "The program must run at exactly {cap} fps. Your {hz} Hz variable-refresh display \
             shows that rate evenly. Leave vsync on."
        ),
        Some((hz, highest)) if cap < highest => format!(
            "This cap suits your {hz} Hz variable-refresh display. So does any cap up to \
             {highest} fps. Leave vsync on."
        ),
        Some((hz, _)) => format!(
            "This cap keeps the game just under the limit of your {hz} Hz variable-refresh \
             display, so frames do not tear or wait in a queue. Leave vsync on."
        ),
    }
}

fn on_fixed(hz: Rate, fps: Rate, cap: Rate) -> String {
    let refreshes = (hz.as_f64() / cap.as_f64()).round() as u64;
    let step = if refreshes == 1 {
        format!(
            "Turn vsync on. Your {hz} Hz display then sets the pace, and you need the cap only if \
             the game has no vsync."
        )
    } else {
        format!(
            "Turn vsync on. Each frame then stays for exactly {refreshes} refreshes of your {hz} \
             Hz display."
        )
    };
    let why = match beat_period_s(hz, fps) {
        Some(beat) if beat >= 1.0 && fps.as_f64() < 1.5 * hz.as_f64() => {
            format!(" At {fps} fps, motion would hitch every {}.", seconds(beat))
        }
        _ if cap.is_nearly(fps) => String::new(),
        _ if fps > hz => format!(" The display cannot show {fps} fps."),
        _ => format!(
            " At {fps} fps, some frames would stay longer than others. A cap of {} fps is smooth \
             too.",
            hz.divided(if cap > fps { refreshes + 1 } else { refreshes - 1 }).rounded()
        ),
    };
    step + &why
}

fn locked(hz: Rate, own: Rate, cap: Rate) -> String {
    let percent = (cap.as_f64() / own.as_f64() - 1.0) * 100.0;
    let way = if percent > 0.0 { "fast" } else { "slow" };
    let hitch = beat_period_s(hz, own).map(|beat| {
        format!(" At its own {} fps, motion would hitch every {}.", own.rounded(), seconds(beat))
    });
    format!(
        "Turn vsync on, and lock the program to your {hz} Hz display. It then runs {:.2}% {way}, \
         so it must resample its sound. Emulators call that dynamic rate control.{}",
        percent.abs(),
        hitch.unwrap_or_default()
    )
}

/// The rate cannot change, so the advice is about the display.
fn at_its_own_rate(game: &Game, hz: Rate, vsync: bool) -> String {
    let (fps, ratio) = (game.fps, hz.as_f64() / game.fps.as_f64());
    let must = format!("The program must run at exactly {fps} fps.");
    let stay = |refreshes: f64| seconds(refreshes / hz.as_f64());
    let judder = match beat_period_s(hz, fps) {
        None if vsync => {
            return format!(
                "{must} Your {hz} Hz display shows each frame for the same time, so motion is \
                 even. Turn vsync on."
            );
        }
        _ if ratio < 1.0 => {
            format!("a frame is lost every {}", seconds(1.0 / (fps.as_f64() - hz.as_f64())))
        }
        Some(beat) if beat > 1.0 => format!("motion will hitch every {}", seconds(beat)),
        _ => format!(
            "some frames stay for {} and others for {}, so motion judders",
            stay(ratio.floor()),
            stay(ratio.ceil())
        ),
    };
    let mode = (fps.as_f64() * ratio.floor().max(1.0) * 1e3).round() / 1e3;
    let variable =
        if game.display.vrr || ratio < 1.0 { "" } else { "turn on variable refresh or " };
    let otherwise =
        if vsync { "use the cap with vsync on" } else { "turn vsync off and use only the cap" };
    format!(
        "{must} On your {hz} Hz display, {judder}. For even motion, {variable}set the display to \
         {mode} Hz. If you cannot, {otherwise}."
    )
}

fn timestep(game: &Game, chosen: &Chosen, simulated: &str) -> TimestepAdvice {
    let (logic_hz, cap) = (game.logic_hz, chosen.presentation.cap);
    let Motion { error_ms, latency_ms, .. } = chosen.motion;
    let step = match chosen.mode {
        Mode::PerFrame if game.fixed_rate && cap != game.fps => {
            "Run one logic step in each frame, and resample the sound with `AudioSync`.".to_owned()
        }
        Mode::PerFrame if game.fixed_rate => {
            "Run one logic step in each frame. The limiter then sets the game's speed.".to_owned()
        }
        Mode::PerFrame => "Run one logic step in each frame (`per-frame`). Slow frames then slow \
                           the game down."
            .to_owned(),
        Mode::DisplayLocked => format!(
            "Run the same number of logic steps in each frame (`display-locked`), about {logic_hz} \
             a second."
        ),
        Mode::Interpolated => {
            format!("Run logic at {logic_hz} Hz and interpolate between its steps.")
        }
        _ => format!("Run logic at {logic_hz} Hz and draw its newest step (`fixed`)."),
    };
    let shows = format!("input reaches the display in {latency_ms:.1} ms");
    let evidence = match (chosen.other_timestep, chosen.other_presentation) {
        (Some(other), _) if chosen.mode == Mode::Interpolated => format!(
            "that cuts the animation error from {:.2} to {error_ms:.2} ms, and {shows} in place \
             of {:.1}",
            other.error_ms, other.latency_ms
        ),
        (Some(other), _) => format!(
            "the animation error is {error_ms:.2} ms, and {shows}. With interpolation, those are \
             {:.2} and {:.1} ms",
            other.error_ms, other.latency_ms
        ),
        (None, Some((presentation, other))) => format!(
            "the animation error is {error_ms:.2} ms, and {shows}. With vsync {}, those are {:.2} \
             and {:.1} ms",
            if presentation.vsync { "on" } else { "off" },
            other.error_ms,
            other.latency_ms
        ),
        (None, None) => format!("the animation error is {error_ms:.2} ms, and {shows}"),
    };
    TimestepAdvice {
        mode: chosen.mode.id().to_owned(),
        logic_hz,
        beat_period_s: beat_period_s(logic_hz, cap).filter(|_| chosen.mode == Mode::Interpolated),
        simulated: Some(Simulated {
            animation_error_ms: error_ms,
            input_to_display_ms: latency_ms,
            extra: Extra::new(),
        }),
        reason: format!("{step} {simulated}, {evidence}."),
        extra: Extra::new(),
    }
}
