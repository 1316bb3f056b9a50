//! A report's lines and points.

use eframe::egui::{FontId, Rect, Stroke, Ui, pos2};
use egui_plot::{GridMark, HoverPosition, Line, LineStyle, PlotPoint, PlotTransform, Points};

use crate::report::{Chart, Series, place_labels};
use crate::ui::gui::theme::{SMALL, palette};
use crate::ui::gui::widgets::{legend, plot};

pub const HEIGHT: f32 = 190.0;

/// Labelled points need more room than lines.
const SCATTER_HEIGHT: f32 = 280.0;

pub fn show(ui: &mut Ui, name: &str, chart: &Chart) {
    let (palette, [across, up]) = (palette(ui), chart.axes);
    let entry = |(colour, name): (usize, String)| {
        (palette.nth(colour), name + if colour < 4 { "" } else { " (dashed)" })
    };
    legend(ui, &chart.key().into_iter().map(entry).collect::<Vec<_>>());
    let bounds = [0, 1].map(|axis| chart.bounds(axis));
    // A large step has every mark drawn at full strength.
    let marks = |axis: usize| {
        let marks = chart.axes[axis].marks(bounds[axis]).into_iter();
        marks
            .map(|value| GridMark { value, step_size: bounds[axis][1] - bounds[axis][0] })
            .collect()
    };
    let is_scatter = chart.series.iter().all(|series| series.data.len() == 1);
    let shown = plot(ui, name)
        .height(if is_scatter { SCATTER_HEIGHT } else { HEIGHT })
        .y_axis_min_width(52.0)
        .x_grid_spacer(|_| marks(0))
        .y_grid_spacer(|_| marks(1))
        .x_axis_formatter(|mark, _| across.label(mark.value))
        .y_axis_formatter(|mark, _| up.label(mark.value))
        .label_formatter(|position| match position {
            HoverPosition::NearDataPoint { plot_name, position, .. } => Some(format!(
                "{plot_name}\n{} at {}",
                up.label(position.y),
                across.label(position.x)
            )),
            HoverPosition::Elsewhere { .. } => None,
        })
        .show(ui, |plot| {
            plot.set_plot_bounds_x(bounds[0][0]..=bounds[0][1]);
            plot.set_plot_bounds_y(bounds[1][0]..=bounds[1][1]);
            for (at, Series { name, colour, data }) in chart.series.iter().enumerate() {
                let points: Vec<_> = data.iter().map(|&point| chart.place(point)).collect();
                if points.len() == 1 {
                    let radius = if chart.chosen == Some(at) { 7.0 } else { 3.5 };
                    plot.points(
                        Points::new(name, points).color(palette.nth(*colour)).radius(radius),
                    );
                } else {
                    let style =
                        if *colour < 4 { LineStyle::Solid } else { LineStyle::dashed_dense() };
                    plot.line(
                        Line::new(name, points).color(palette.nth(*colour)).style(style).width(1.8),
                    );
                }
            }
        });
    if is_scatter {
        labels(ui, chart, &shown.transform);
    }
    shown.response.accessible_name(format!("Chart: {name}"));
}

/// Each point's name, with a line to it.
fn labels(ui: &Ui, chart: &Chart, transform: &PlotTransform) {
    let (palette, painter) = (palette(ui), ui.painter());
    let names = chart.series.iter().enumerate().map(|(at, series)| {
        let (size, colour) = if chart.chosen == Some(at) {
            (SMALL + 2.0, palette.strong)
        } else {
            (SMALL, palette.text)
        };
        let point = transform.position_from_point(&PlotPoint::from(chart.place(series.data[0])));
        (point, painter.layout_no_wrap(series.name.clone(), FontId::proportional(size), colour))
    });
    let names: Vec<_> = names.collect();
    let labels: Vec<_> = names.iter().map(|(at, name)| (at.into(), name.size().into())).collect();
    let Rect { min, max } = *transform.frame();
    for (corner, (point, name)) in
        place_labels(&labels, [min.x, min.y, max.x, max.y]).into_iter().zip(names)
    {
        let Some(corner) = corner else { continue };
        let rect = Rect::from_min_size(corner.into(), name.size());
        let near = pos2(point.x.clamp(rect.left() - 2.0, rect.right() + 2.0), rect.center().y);
        painter.line_segment([point, near], Stroke::new(0.5, palette.weak));
        painter.galley(rect.min, name, palette.text);
    }
}
