//! The report of a real window's frames.

use super::{Report, Section};
use crate::base::duration::format_duration;
use crate::machine::measure::{Measurements, WindowFrames};

/// Why a window's frames say so little under Wayland.
pub const WAYLAND: &str = "Under Wayland the compositor decides when a window draws, so a window cannot test vsync or a \
     limiter. To test them under XWayland, start Tickscope with WAYLAND_DISPLAY unset.";

pub fn report(frames: &WindowFrames) -> Report {
    let mut report = Report::new(format!("Window frames, {}, measured", frames.mode));
    report.add(Section::default().text(describe(frames, None)));
    report
}

/// What the frames show, beside the same method in a `run` that drew nothing.
pub fn describe(frames: &WindowFrames, run: Option<&Measurements>) -> String {
    let (fps, time) = (frames.achieved_fps, |us: f64| format_duration(us * 1e3));
    let verdict = match (frames.refresh_hz, frames.target_fps) {
        _ if frames.paced_by_compositor => format!("The window drew {fps:.1} fps. {WAYLAND}"),
        (Some(hz), _) => format!("Vsync works: the display refreshes at {hz:.2} Hz."),
        (None, _) if frames.mode == "vsync" => {
            format!(
                "Vsync does not limit this window: it drew {fps:.1} fps, so no refresh rate was \
                 measured."
            )
        }
        (None, Some(target)) => {
            format!("The window drew {fps:.2} fps. Its target was {target} fps.")
        }
        (None, None) => format!("The window asked for no vsync, and drew {fps:.1} fps."),
    };
    let errors = frames.error_us().map(|error| {
        let (count, median, worst) = (frames.intervals_ns.len(), time(error.p50), time(error.max));
        format!(" Over {count} frames, the median error was {median} and the worst {worst}.")
    });
    let in_loop = frames.target_fps.zip(run).and_then(|(rate, run)| run.row(&frames.mode, rate, 0));
    let beside = in_loop.map(|row| {
        format!(
            " In the benchmark, which draws nothing, the median error was {}.",
            time(row.error_us.p50)
        )
    });
    verdict + &errors.unwrap_or_default() + &beside.unwrap_or_default()
}
