//! A report's histograms: on top of one another while colours can tell them apart, and else in rows.

use eframe::egui::{
    Align2, Checkbox, FontId, Rangef, Rect, RichText, Role, Sense, Stroke, Ui, WidgetInfo, pos2,
    remap_clamp, vec2,
};

use super::charts::HEIGHT;
use crate::library::time::Nanos;
use crate::report::{Axis, Histograms, Series};
use crate::ui::gui::theme::{GAP, SMALL, palette};
use crate::ui::gui::widgets::{self, histogram, legend};

const ROW: f32 = 22.0;
const NAME_WIDTH: f32 = 124.0;
const COUNT_WIDTH: f32 = 34.0;

pub fn show(ui: &mut Ui, name: &str, all: &Histograms, log: &mut bool) {
    let colours = all.series.iter().map(|series| series.colour % 4);
    if colours.collect::<std::collections::HashSet<_>>().len() < all.series.len() {
        return rows(ui, name, all);
    }
    let drawn = all.series.iter().map(|Series { name, colour, data }| widgets::Series {
        name,
        colour: palette(ui).nth(*colour),
        bins: data.clone(),
        p99: None,
    });
    let drawn: Vec<_> = drawn.collect();
    legend(ui, &drawn.iter().map(|one| (one.colour, one.caption())).collect::<Vec<_>>());
    histogram(ui, name, HEIGHT - 26.0, &drawn, all.target, all.tolerance, *log);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.add(Checkbox::new(log, RichText::new("Log scale").size(SMALL)))
        .on_hover_text("Makes rare frames visible.");
}

fn rows(ui: &mut Ui, name: &str, Histograms { series, target, tolerance }: &Histograms) {
    let size = vec2(ui.available_width(), ROW * (series.len() + 1) as f32);
    let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Histograms: {name}")));
    let (painter, palette, bins) = (ui.painter_at(rect), palette(ui), &series[0].data);
    let across = Rangef::new(rect.left() + NAME_WIDTH, rect.right() - COUNT_WIDTH);
    let edges = [bins.start as f64, bins.end() as f64];
    let x = |at: Nanos| {
        remap_clamp(at as f64, edges[0]..=edges[1], f64::from(across.min)..=f64::from(across.max))
            as f32
    };
    let text = |x, y, anchor, text: String, colour| {
        painter.text(pos2(x, y), anchor, text, FontId::proportional(SMALL), colour);
    };
    let down = Rangef::new(rect.top(), rect.bottom() - ROW);
    let band = Rect::from_x_y_ranges(x(target - tolerance)..=x(target + tolerance), down);
    painter.rect_filled(band, 0, palette.weak.gamma_multiply(0.13));
    for mark in Axis::Time.marks(edges) {
        text(
            x(mark as Nanos),
            rect.bottom(),
            Align2::CENTER_BOTTOM,
            format!("{} ms", mark / 1e6),
            palette.weak,
        );
    }
    let half = 0.44 * across.span() / bins.counts.len() as f32;
    for (place, Series { name, colour, data }) in series.iter().enumerate() {
        let foot = rect.top() + ROW * (place + 1) as f32;
        painter.hline(rect.x_range(), foot, Stroke::new(1.0, palette.faint));
        for (middle, count) in data.bins().filter(|bin| bin.1 > 0) {
            let top = foot - (ROW - 3.0) * (count as f32).ln_1p() / (data.total() as f32).ln_1p();
            let bar = Rect::from_x_y_ranges(x(middle) - half..=x(middle) + half, top..=foot);
            painter.rect_filled(bar, 0, palette.nth(*colour));
        }
        text(
            rect.left(),
            foot - 3.0,
            Align2::LEFT_BOTTOM,
            name.chars().take(15).collect(),
            palette.text,
        );
        text(
            across.min - GAP,
            foot - 3.0,
            Align2::RIGHT_BOTTOM,
            data.below.to_string(),
            palette.weak,
        );
        text(
            across.max + GAP,
            foot - 3.0,
            Align2::LEFT_BOTTOM,
            data.above.to_string(),
            palette.weak,
        );
    }
}
