//! The recommendation for someone who cannot change the game's code.

use super::{Recommendation, mangohud_options};
use crate::library::limiter::Placement;
use crate::machine::measure::Host;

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
    placement: Placement,
) -> PlayerAdvice {
    let cap = advice.cap();
    let decimal = cap.rounded();
    let mut reason = advice.display.as_ref().map_or_else(
        || {
            "The run tested this rate. For a better cap, give your display's refresh rate."
                .to_owned()
        },
        |display| display.reason.clone(),
    );
    if let Some(limit) = advice.busy_limit_fps {
        reason = format!(
            "{reason} With all cores busy, 9 frames in 10 were fast enough for {limit} fps. If \
             they are busy while you play, and the game allows it, cap at {limit}."
        );
    } else if advice.nearest_only {
        reason += " No limiter met the goal in this run. If the game allows it, try a lower cap.";
    }
    if cap.as_f64() > 1.01 * advice.target_fps.as_f64() {
        reason = format!(
            "{reason} This run tested {} fps. Measure again to test this cap.",
            advice.target_fps
        );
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
            "Use the game's own frame limit if it has one. On a Steam Deck in Game Mode, use the \
             frame limit under Quick Access, Performance. Otherwise, install MangoHud and paste \
             this line into the game's launch options in Steam.",
        ),
        Some("windows") => (
            Some(format!("{decimal}")),
            "Use the game's own frame limit if it has one. If not, paste this number into the \
             Framerate limit field of RivaTuner (RTSS), or into your graphics driver's frame \
             limit.",
        ),
        _ => (None, "Set this rate as the frame limit in the game's own settings."),
    };
    PlayerAdvice { headline: format!("Cap your game at {decimal} fps"), reason, config_line, place }
}
