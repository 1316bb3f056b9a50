//! The recommendation for someone who cannot change the game's code.

use super::{Recommendation, mangohud_options};
use crate::limiter::Placement;
use crate::measure::Host;

pub struct PlayerAdvice {
    pub headline: String,
    pub reason: String,
    /// One line that sets the cap from outside the game, on systems that have such a tool.
    pub config_line: Option<String>,
    /// Where the cap, or that line, goes.
    pub place: &'static str,
}

pub fn for_player(
    host: Option<&Host>,
    advice: &Recommendation,
    placement: Option<Placement>,
) -> PlayerAdvice {
    let cap = advice.cap();
    let decimal = cap.rounded();
    let mut reason = advice.display.as_ref().map_or_else(
        || {
            "That is the measured rate. Give your display's rate for a cap that suits it."
                .to_owned()
        },
        |display| display.reason.clone(),
    );
    if let Some(limit) = advice.busy_limit_fps {
        reason = format!("{reason} While every core is busy, only {limit} fps holds.");
    } else if advice.nearest_only {
        reason += " No limiter met the goal in this run, so a lower cap may feel smoother.";
    }
    let (config_line, place) = match host.map(|host| host.family.as_str()) {
        Some("linux") => (
            Some(format!(
                "MANGOHUD_CONFIG=read_cfg,{} mangohud %command%",
                mangohud_options(
                    cap,
                    placement,
                    advice.display.as_ref().map(|display| display.vsync)
                )
                .join(",")
            )),
            "Use the game's own frame limit if it has one. If not, install MangoHud and paste this into the game's launch options in Steam. On a Steam Deck in Game Mode, set the frame limit under Quick Access, Performance instead.",
        ),
        Some("windows") => (
            Some(format!("{decimal}")),
            "Use the game's own frame limit if it has one. If not, paste this into Framerate limit in RivaTuner (RTSS), or into your graphics driver's frame limit.",
        ),
        _ => (None, "Set it as the game's own frame limit."),
    };
    PlayerAdvice { headline: format!("Cap your game at {decimal} fps"), reason, config_line, place }
}
