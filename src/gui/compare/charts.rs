//! The timeline and the percentile curve.

use eframe::egui::{Color32, CursorIcon, Sense, Ui};
use egui_plot::{GridMark, HoverPosition, Line, Span};

use crate::capture::{Range, Timeline};
use crate::gui::theme::palette;
use crate::gui::widgets::plot;
use crate::time::{Nanos, format_duration};

pub const HEIGHT: f32 = 170.0;

/// Draws the frames, and gives the range that has just been dragged out, if any.
pub fn timeline(
    ui: &mut Ui,
    timeline: &Timeline,
    colour: Color32,
    anchor: &mut Option<f64>,
) -> Option<Range> {
    let ([from, to], palette) = (timeline.span, palette(ui));
    let ends = |peak: &crate::capture::Peak| {
        [peak.longest, peak.shortest].map(|n| [peak.at_s, n as f64 / 1e6])
    };
    let mut points: Vec<[f64; 2]> = timeline.peaks.iter().flat_map(ends).collect();
    points.dedup();
    let top = points.iter().map(|point| point[1]).fold(0.0, f64::max) * 1.08;
    let shown = plot(ui, "capture timeline")
        .height(HEIGHT - 20.0)
        .sense(Sense::DRAG)
        .show_grid([false, true])
        .y_axis_min_width(52.0)
        .x_axis_formatter(|mark, _| format!("{} s", (mark.value * 1e3).round() / 1e3))
        .y_axis_formatter(|mark, _| format!("{} ms", (mark.value * 1e3).round() / 1e3))
        .label_formatter(|position| match position {
            HoverPosition::NearDataPoint { position, .. } => {
                Some(format!("{:.2} ms at {:.2} s", position.y, position.x))
            }
            HoverPosition::Elsewhere { .. } => None,
        })
        .show(ui, |plot| {
            plot.set_plot_bounds_x(from..=to);
            plot.set_plot_bounds_y(0.0..=top);
            plot.line(Line::new("Frames", points).color(colour).width(1.0));
            let seconds = |at| plot.plot_from_screen(at).x.clamp(from, to);
            let response = plot.response();
            if response.drag_started() {
                *anchor = plot.ctx().input(|input| input.pointer.press_origin()).map(seconds);
            }
            let (start, now) = anchor.zip(response.interact_pointer_pos().map(seconds))?;
            let (ends, stopped) = ([start.min(now), start.max(now)], response.drag_stopped());
            plot.span(
                Span::new("", ends[0]..=ends[1])
                    .fill(palette.link.gamma_multiply(0.2))
                    .border_width(0.0),
            );
            // A slip of the hand selects nothing.
            (stopped && ends[1] - ends[0] > (to - from) / 100.0).then_some(ends)
        });
    shown
        .response
        .accessible_name("Timeline of frame times")
        .on_hover_cursor(CursorIcon::Crosshair);
    let nanos = |seconds: f64| (seconds * 1e3).round() as Nanos * 1_000_000;
    shown.inner.map(|[start, end]| Range { from: nanos(start), to: Some(nanos(end)) })
}

/// Percentiles in percent, each with its value in microseconds.
pub struct Curve<'a> {
    pub name: &'a str,
    pub colour: Color32,
    pub frames: u64,
    pub points: &'a [(f64, f64)],
}

/// Each further nine of a percentile gets the same width, since stutter lives in the last ones.
pub fn percentiles(ui: &mut Ui, id: &str, curves: &[Curve], log: bool) {
    let scaled = move |us: f64| if log { us.max(0.1).log10() } else { us };
    let nanos = move |y: f64| if log { 10_f64.powf(y) * 1e3 } else { y * 1e3 };
    let percent = |x: f64| ((100.0 - 100.0 / 10_f64.powf(x)) * 1e6).round() / 1e6;
    let placed = |curve: &Curve| -> Vec<[f64; 2]> {
        let nines = |percent: f64| -(1.0 - percent / 100.0).max(0.5 / curve.frames as f64).log10();
        curve.points.iter().map(|&(percent, us)| [nines(percent), scaled(us)]).collect()
    };
    let lines: Vec<Vec<[f64; 2]>> = curves.iter().map(placed).collect();
    let all = || lines.iter().flatten();
    let right = all().map(|point| point[0]).fold(1.0, f64::max);
    let (low, high) =
        all().fold((f64::MAX, f64::MIN), |(low, high), p| (low.min(p[1]), high.max(p[1])));
    let heights = if log {
        low.floor() - 0.1..=high.max(low.floor() + 1.0) + 0.25
    } else {
        0.0..=high * 1.08
    };
    let marks = |values: Vec<f64>| {
        values.into_iter().map(|value| GridMark { value, step_size: 1e3 }).collect()
    };
    let mut chart = plot(ui, id)
        .height(HEIGHT)
        .y_axis_min_width(52.0)
        .x_grid_spacer(move |_| {
            let nines = (1..8).step_by(if right > 5.0 { 2 } else { 1 }).map(f64::from);
            marks(std::iter::once(2_f64.log10()).chain(nines).collect())
        })
        .x_axis_formatter(move |mark, _| format!("{}%", percent(mark.value)))
        .y_axis_formatter(move |mark, _| format_duration(nanos(mark.value)))
        .label_formatter(move |position| match position {
            HoverPosition::NearDataPoint { plot_name, position, .. } => Some(format!(
                "{plot_name}\n{:.2}% are within {}",
                percent(position.x),
                format_duration(nanos(position.y))
            )),
            HoverPosition::Elsewhere { .. } => None,
        });
    if log {
        chart = chart.y_grid_spacer(move |_| marks((-1..12).map(f64::from).collect()));
    }
    let shown = chart.show(ui, |plot| {
        plot.set_plot_bounds_x(0.1..=right + 0.15);
        plot.set_plot_bounds_y(heights);
        for (curve, points) in curves.iter().zip(lines) {
            plot.line(Line::new(curve.name, points).color(curve.colour).width(1.8));
        }
    });
    shown.response.accessible_name("Percentile curve");
}
