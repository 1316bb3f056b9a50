//! A report's timelines, from which a person can drag out a range.

use eframe::egui::{Color32, CursorIcon, Mesh, Rect, Role, Sense, Ui, WidgetInfo};
use egui_plot::{PlotTransform, Span};

use crate::base::duration::format_duration;
use crate::base::frames::{Peak, Timeline};
use crate::game::capture::Range;
use crate::library::time::Nanos;
use crate::report::Series;
use crate::ui::gui::theme::palette;
use crate::ui::gui::widgets::{caption, legend, plot};

const HEIGHT: f32 = 150.0;

/// Stacks the series on the same axes. Gives the range that has just been dragged out, if any.
pub fn show(ui: &mut Ui, all: &[Series<Timeline>], takes_range: bool) -> Option<Range> {
    let (extent, mut range) = (Series::extent(all), None);
    for (at, series) in all.iter().enumerate() {
        let colour = palette(ui).nth(series.colour);
        legend(ui, &[(colour, &series.name)]);
        let drawn = ui.push_id(at, |ui| timeline(ui, &series.data, extent, colour, takes_range));
        range = range.or(drawn.inner);
    }
    if takes_range {
        caption(ui, "Drag across a stretch to count only that, and leave out a loading screen.");
    }
    range
}

fn timeline(
    ui: &mut Ui,
    timeline: &Timeline,
    ([from, to], longest): ([f64; 2], Nanos),
    colour: Color32,
    takes_range: bool,
) -> Option<Range> {
    let (palette, id) = (palette(ui), ui.make_persistent_id("drag start"));
    let shown = plot(ui, "capture timeline")
        .height(HEIGHT)
        .sense(if takes_range { Sense::DRAG } else { Sense::hover() })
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
                let start = plot.ctx().input(|input| input.pointer.press_origin()).map(seconds);
                plot.ctx().data_mut(|data| data.insert_temp(id, start));
            }
            let anchor: Option<f64> = plot.ctx().data(|data| data.get_temp(id))?;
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
