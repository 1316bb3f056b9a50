//! What every exported loop has: its rates, the place of its wait, and its timestep.

use crate::library::limiter::Placement;
use crate::library::time::Rate;
use crate::model::choice::UNNOTICED_SPEED;
use crate::report::export::builder::ExportBuilder;

pub struct GameLoop {
    pub fps: Rate,
    pub logic_hz: Rate,
    pub placement: Placement,
    /// Whether elapsed time is paid out in fixed steps.
    pub accumulates: bool,
    /// The steps of every frame and their seconds, where time does not decide them.
    pub each_frame: Option<(u64, f64)>,
    /// The comment above the steps.
    pub about_steps: &'static str,
    mode: &'static str,
}

/// The timestep modes that the templates can write. The first stands in for any other.
const MODES: [(&str, &str); 6] = [
    ("interpolated", "Update in fixed steps, and draw a blend of the last two states."),
    ("extrapolated", "Update in fixed steps, and draw a state predicted from the last two."),
    ("fixed", "Update in fixed steps, and draw the newest state."),
    ("delta", "Update once, by the time that has passed since the last frame."),
    ("per-frame", "One fixed step in each frame, so the game's speed follows the frame rate."),
    ("display-locked", "The same number of steps in each frame. Together they last one frame."),
];

impl GameLoop {
    pub fn of(builder: &mut ExportBuilder) -> Self {
        builder.check_mode(&MODES.map(|(mode, _)| mode));
        let (fps, timestep) = (builder.settings.fps, &builder.settings.timestep);
        let (mode, about_steps) =
            MODES.into_iter().find(|(mode, _)| *mode == timestep.mode).unwrap_or(MODES[0]);
        let logic_hz = timestep.logic_hz;
        let each_frame = match mode {
            "per-frame" => Some((1, 1.0 / logic_hz.as_f64())),
            "display-locked" => {
                let steps = (logic_hz.as_f64() / fps.as_f64()).round().max(1.0);
                Some((steps as u64, 1.0 / (fps.as_f64() * steps)))
            }
            _ => None,
        };
        let speed = fps.as_f64() / logic_hz.as_f64();
        let is_unnoticed = (speed - 1.0).abs() <= UNNOTICED_SPEED;
        if mode == "per-frame" && !is_unnoticed {
            builder.warn(format!(
                "`per-frame` runs one step in each frame. At {fps} fps, logic made for {logic_hz} \
                 Hz runs at {:.0}% of its speed.",
                speed * 100.0
            ));
        } else if mode == "per-frame" && !fps.is_nearly(logic_hz) {
            builder.note(format!(
                "Logic made for {logic_hz} Hz runs at {:.2}% of its speed. Resample its sound to \
                 match, as the library's `AudioSync` does.",
                speed * 100.0
            ));
        }
        let accumulates = each_frame.is_none() && mode != "delta";
        let placement = builder.placement();
        Self { fps, logic_hz, placement, accumulates, each_frame, about_steps, mode }
    }

    /// The weight of the newest state, given the expression for the share of a step that is owed.
    pub fn blend(&self, owed: &str) -> String {
        match self.mode {
            "interpolated" => owed.to_owned(),
            "extrapolated" => format!("(1.0 + {owed})"),
            _ => "1.0".to_owned(),
        }
    }
}
