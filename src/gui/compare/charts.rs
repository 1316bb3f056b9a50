//! The timeline and the percentile curve.

use eframe::egui::{Color32, CursorIcon, Mesh, Rect, Role, Sense, Ui, WidgetInfo};
use egui_plot::{GridMark, HoverPosition, Line, PlotTransform, Span};

use crate::capture::Range;
use crate::frames::{Peak, Timeline};
use crate::gui::theme::palette;
use crate::gui::widgets::plot;
use crate::time::{Nanos, format_duration};

pub const HEIGHT: f32 = 170.0;

pub fn log_toggle(ui: &mut Ui, log: &mut bool) {
    ui.checkbox(log, "Log scale").on_hover_text("Makes rare frames visible in the histogram.");
}

/// Draws the frames, and gives the range that has just been dragged out, if any.
pub fn timeline(
    ui: &mut Ui,
    timeline: &Timeline,
    colour: Color32,
    anchor: &mut Option<f64>,
) -> Option<Range> {
    let ([from, to], palette) = (timeline.span, palette(ui));
    let longest = timeline.peaks.iter().map(|peak| peak.longest).max().unwrap_or(1);
    let shown = plot(ui, "capture timeline")
        .height(HEIGHT - 20.0)
        .sense(Sense::DRAG)
        .show_grid([false, true])
        .y_axis_min_width(52.0)
        .x_axis_formatter(|mark, _| format!("{} s", (mark.value * 1e3).round() / 1e3))
        .y_axis_formatter(|mark, _| height_label(mark.value * 1e6))
        .show(ui, |plot| {
            plot.set_plot_bounds_x(from..=to);
            plot.set_plot_bounds_y(0.0..=longest as f64 / 1e6 * 1.08);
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
    bars(ui, timeline, &shown.transform, colour);
    let name = "Timeline of frame times";
    shown.response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    let distance =
        |x: f32, peak: &Peak| (shown.transform.position_from_point_x(peak.at_s) - x).abs();
    let hovered = shown.response.hover_pos().and_then(|at| {
        let under = timeline
            .peaks
            .iter()
            .rfind(|peak| peak.at_s <= shown.transform.value_from_position(at).x);
        let near = timeline.peaks.iter().filter(|peak| distance(at.x, peak) < 4.0);
        near.chain(under).max_by_key(|peak| peak.longest)
    });
    if let Some(peak) = hovered {
        let text = format!("{:.2} ms at {:.2} s", peak.longest as f64 / 1e6, peak.at_s);
        shown.response.on_hover_cursor(CursorIcon::Crosshair).on_hover_text_at_pointer(text);
    }
    let nanos = |seconds: f64| (seconds * 1e3).round() as Nanos * 1_000_000;
    shown.inner.map(|[start, end]| Range { from: nanos(start), to: Some(nanos(end)) })
}

/// A bar for each column, solid from its shortest frame to its longest. They are painted on whole
/// pixels, where a plot's line would blur or overshoot a lone spike.
fn bars(ui: &Ui, timeline: &Timeline, transform: &PlotTransform, colour: Color32) {
    let (scale, mut mesh, mut washes) = (ui.pixels_per_point(), Mesh::default(), Mesh::default());
    let wash = palette(ui).card.lerp_to_gamma(colour, 0.35);
    let x = |seconds| (transform.position_from_point_x(seconds) * scale).floor() / scale;
    let y = |nanos: Nanos| transform.position_from_point_y(nanos as f64 / 1e6);
    let ends = timeline.peaks.iter().skip(1).map(|next| next.at_s).chain([timeline.span[1]]);
    for (peak, end) in timeline.peaks.iter().zip(ends) {
        let across = x(peak.at_s)..=x(end).max(x(peak.at_s) + 1.0 / scale);
        let (top, floor) = (y(peak.longest), y(0));
        let solid = y(peak.shortest).max(top + 1.5);
        mesh.add_colored_rect(Rect::from_x_y_ranges(across.clone(), top..=solid), colour);
        let below = Rect::from_x_y_ranges(across, solid..=floor.max(solid));
        washes.add_colored_rect(below, wash);
    }
    ui.painter().with_clip_rect(*transform.frame()).extend([washes.into(), mesh.into()]);
}

/// Zero has no label, which would run into the other axis.
fn height_label(nanos: f64) -> String {
    if nanos > 0.0 { format_duration(nanos) } else { String::new() }
}

/// Marks that are all drawn at full strength.
fn marks(values: impl Iterator<Item = f64>) -> Vec<GridMark> {
    values.map(|value| GridMark { value, step_size: 1e3 }).collect()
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
    let mut chart = plot(ui, id)
        .height(HEIGHT)
        .y_axis_min_width(52.0)
        .x_grid_spacer(move |_| {
            let nines = (1..=right as u32).step_by(1 + right as usize / 5).map(f64::from);
            marks(std::iter::once(2_f64.log10()).chain(nines))
        })
        .x_axis_formatter(move |mark, _| format!("{}%", percent(mark.value)))
        .y_axis_formatter(move |mark, _| height_label(nanos(mark.value)))
        .label_formatter(move |position| match position {
            HoverPosition::NearDataPoint { plot_name, position, .. } => Some(format!(
                "{plot_name}\n{:.2}% are within {}",
                percent(position.x),
                format_duration(nanos(position.y))
            )),
            HoverPosition::Elsewhere { .. } => None,
        });
    if log {
        let decades = heights.start().ceil() as i32..=heights.end().floor() as i32;
        let step = 1 + decades.clone().count() / 8;
        chart = chart.y_grid_spacer(move |_| marks(decades.clone().step_by(step).map(f64::from)));
    }
    let shown = chart.show(ui, |plot| {
        plot.set_plot_bounds_x(0.1..=right * 1.08);
        plot.set_plot_bounds_y(heights);
        for (curve, points) in curves.iter().zip(lines) {
            plot.line(Line::new(curve.name, points).color(curve.colour).width(1.8));
        }
    });
    shown.response.accessible_name("Percentile curve");
}
